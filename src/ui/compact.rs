//! The diagram as a page of documentation shows it: to publish into, and to ask why.

use super::controls::{self, Icon};
use super::views::{self, form, many_keys, publish_bar};
use super::{Handle, Host, Page, aria, click, tone_class};
use crate::formats::{self, Reader};
use crate::player::{ChromeMsg, DiagramMsg, Effect, Msg, Player, offers};
use yew::{Callback, Classes, Html, classes, html};

impl Page for Player {
    const READ: Reader = formats::import_diagram;

    fn view(&self, handle: &Handle<Player>, canvas: Html, _: u64) -> (Classes, Html) {
        let send = &handle.sender();
        let content = html! {
            <>
                <div class="board-frame">
                    <div class="board">{canvas}</div>
                    {views::notice(self, send, Html::default())}
                    if self.chrome().is_panel_open() {
                        <div class="reasons" role="group" aria-label="Why" tabindex="0">
                            {form::view(send, self.why().answer(true).sections())}
                        </div>
                    }
                </div>
                {form::buttons(send, "offers", offers(self.playback(), self.scene()))}
                {publish_bar::view(self, send)}
                {footer(self, send)}
                {many_keys::view(self, send).unwrap_or_default()}
            </>
        };
        (classes!("compact"), content)
    }

    fn perform(effect: Effect, _: &Host) -> Option<Effect> {
        Some(effect)
    }

    fn key(&self, chord: &str, _: bool) -> Option<Msg> {
        let has_something_open = self.chrome().popup().is_some() || self.chrome().is_panel_open();
        (chord == "Escape" && has_something_open).then_some(Msg::Escape)
    }
}

fn footer(player: &Player, send: &Callback<Msg>) -> Html {
    let (tone, why) = player.why().in_brief();
    html! {
        <div class="footer">
            <button
                type="button"
                class={classes!("quiet", "brief", tone_class(tone))}
                aria-expanded={aria(player.chrome().is_panel_open())}
                onclick={click(send, ChromeMsg::TogglePanel)}
            >
                <b>{"Why?"}</b><span>{why}</span>{Icon::Up.view()}
            </button>
            {groups_button(player, send)}
            if player.runs_by_itself() {
                {views::pause(player, send)}
            }
            {controls::shrinking_button(Icon::Reset, "Reset", click(send, Msg::Reset))}
            if !player.embed().site().is_empty() {
                {controls::shrinking_button(Icon::Outside, "Open in Hoplab", click(send, Msg::OpenInSite))}
            }
        </div>
    }
}

/// A tap opens one group. This is for the keyboard, and for all at once.
fn groups_button(player: &Player, send: &Callback<Msg>) -> Option<Html> {
    let groups = &player.scene().groups;
    let are_open = groups.iter().all(|group| !group.is_closed);
    let (icon, label) =
        if are_open { (Icon::Minus, "Close groups") } else { (Icon::Plus, "Open groups") };
    let onclick = click(send, DiagramMsg::SetAllGroupsClosed(are_open));
    (!groups.is_empty()).then(|| controls::shrinking_button(icon, label, onclick))
}
