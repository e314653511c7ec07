//! The diagram as a page of documentation shows it: to publish into, and to ask why.

use super::{form, publish_bar, toolbars};
use crate::editor::actions::{OPEN_IN_SITE, RESET};
use crate::ui::controls::{self, Icon};
use crate::ui::{Ui, aria, tone_class};
use yew::{Html, classes, html};

pub fn view(ui: Ui, canvas: Html) -> Html {
    let editor = ui.editor;
    let (tone, why) = editor.why_in_brief();
    html! {
        <>
            <div class="board-frame">
                <div class="board">{canvas}</div>
                {toolbars::notice(ui).unwrap_or_default()}
                if editor.panel_open {
                    <div class="reasons" role="group" aria-label="Why" tabindex="0">{form::view(ui, editor.why())}</div>
                }
            </div>
            {form::buttons(ui, "offers", editor.offers())}
            {publish_bar::view(ui)}
            <div class="footer">
                <button
                    type="button"
                    class={classes!("quiet", "brief", tone_class(tone))}
                    aria-expanded={aria(editor.panel_open)}
                    onclick={ui.handle.click(|editor| editor.panel_open ^= true)}
                >
                    <b>{"Why?"}</b><span>{why}</span>{Icon::Up.view()}
                </button>
                if editor.runs_by_itself() {
                    {toolbars::pause(ui)}
                }
                {controls::action(ui, &RESET, Icon::Reset)}
                if editor.has_site() {
                    {controls::action(ui, &OPEN_IN_SITE, Icon::Outside)}
                }
            </div>
        </>
    }
}
