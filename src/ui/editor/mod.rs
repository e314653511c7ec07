//! The page of an editor: all that stands around its canvas.

mod buttons;
mod changes;
mod gesture;
mod header;
mod help;
mod inline;
mod lesson;
mod log;
mod minimap;
mod panel;
mod timers;
mod toolbars;

use super::canvas::Marks;
use super::controls::{self, Popups};
use super::views::{self, form, many_keys, publish_bar};
use super::{Handle, Host, Page, click};
use crate::editor::{Editor, Effect, Msg};
use crate::formats::{self, Reader};
use crate::player::{self, Model};
use timers::Timers;
use yew::{Callback, Classes, Html, classes, html};

/// What an editor's view is given: the editor to read, and where to send messages.
#[derive(Clone, Copy)]
struct Ui<'a> {
    editor: &'a Editor,
    send: &'a Callback<Msg>,
    /// The same, for the views that know only a player.
    to_player: &'a Callback<player::Msg>,
}

impl<'a> Ui<'a> {
    fn popups(self) -> Popups<'a> {
        Popups::new(self.editor.player(), self.to_player)
    }
}

impl Page for Editor {
    const READ: Reader = formats::import_unjudged;

    fn view(&self, handle: &Handle<Editor>, canvas: Html, version: u64) -> (Classes, Html) {
        let ui = Ui { editor: self, send: &handle.sender(), to_player: &handle.player_sender() };
        let class = classes!(
            self.storage().is_none().then_some("embedded"),
            self.lesson().is_some().then_some("with-lesson"),
            (!self.canvas().selection().items().is_empty()).then_some("with-selection"),
            self.canvas().selects_many().then_some("selecting"),
        );
        let content = html! {
            <>
                {header::view(ui)}
                {banner(ui).unwrap_or_default()}
                {workspace(ui, handle, canvas)}
                {dialog(ui).unwrap_or_default()}
                <Timers handle={handle.clone()} {version} />
            </>
        };
        (class, content)
    }

    fn perform(effect: Effect, host: &Host) -> Option<player::Effect> {
        match effect {
            Effect::Player(effect) => return Some(effect),
            Effect::PickFile => host.pick_file(),
            Effect::Download { name, text } => host.download(&name, &text),
            Effect::DownloadPng { name, svg } => host.download_png(&name, &svg),
            Effect::Copy(text) => host.copy(&text),
            Effect::MakeLink { document, message, focus } => {
                host.make_link(&document, &message, &focus)
            }
            Effect::RunJob { ticket, job } => {
                let runner = if job.is_picture() { "painter" } else { "engine" };
                host.run_job(&ticket.to_string(), runner, &job.into_json())
            }
            Effect::OpenLesson(id) => host.open_fragment(&format!("lesson={id}")),
            Effect::OpenExample(id) => host.open_fragment(&format!("example={id}")),
            Effect::OpenLink(fragment) => host.open_fragment(&fragment),
            Effect::ShowFragment(fragment) => host.show_fragment(&fragment),
        }
        None
    }

    fn key(&self, chord: &str, on_canvas: bool) -> Option<Msg> {
        self.message_for_key(chord, on_canvas)
    }

    fn panel_subject(&self) -> u64 {
        Editor::panel_subject(self)
    }

    fn marks(&self) -> Marks<'_> {
        Marks::new(self.canvas(), self.problems())
    }

    fn overlays(&self, handle: &Handle<Editor>) -> [Html; 3] {
        let beside = html! { <>{minimap::view(self, handle)}{inline::view(self, handle)}</> };
        let in_svg = html! { <>{changes::view(self)}{gesture::shape(self)}</> };
        [Some(in_svg), gesture::hint(self), Some(beside)].map(Option::unwrap_or_default)
    }
}

fn workspace(ui: Ui, handle: &Handle<Editor>, canvas: Html) -> Html {
    let player = ui.editor.player();
    let offers = ui.editor.offers().into_iter().map(|action| buttons::offer(ui, action));
    let offers = html! { <div class="notice-actions">{for offers}</div> };
    html! {
        // The page around an embedded one has a main part of its own.
        <@{if ui.editor.storage().is_some() { "main" } else { "div" }} class="workspace">
            <div class="stage">
                {lesson::view(ui).unwrap_or_default()}
                <div class="board-frame">
                    <div class="board">
                        {toolbars::palette(ui, handle)}
                        {canvas}
                        {toolbars::focus(ui).unwrap_or_default()}
                        {toolbars::peek(ui).unwrap_or_default()}
                        {toolbars::clock(ui)}
                        {toolbars::view_tools(ui)}
                    </div>
                    {views::notice(player, ui.to_player, offers)}
                </div>
                {publish_bar::view(player, ui.to_player)}
            </div>
            {panel::view(ui)}
        </@>
    }
}

fn banner(ui: Ui) -> Option<Html> {
    let banner = ui.editor.storage()?.banner(ui.editor.workspace())?;
    let buttons = banner.buttons.into_iter();
    let buttons = buttons.map(|button| controls::button(&button.label, click(ui.send, button.msg)));
    Some(html! { <div class="banner" role="alert"><p>{banner.text}</p>{for buttons}</div> })
}

fn dialog(ui: Ui) -> Option<Html> {
    let popup = ui.editor.player().chrome().popup()?;
    if let Some((title, sections)) = ui.editor.dialog() {
        return ui.popups().dialog(popup, title, || form::view(ui.send, sections));
    }
    help::view(ui).or_else(|| many_keys::view(ui.editor.player(), ui.to_player))
}
