//! The tabs beside the canvas, or under it on a narrow screen.

use super::{Ui, log};
use crate::editor::{PanelMsg, Tab};
use crate::player::{ChromeMsg, Model};
use crate::ui::controls::{self, Icon};
use crate::ui::views::form;
use crate::ui::{aria, browser, click};
use wasm_bindgen::JsCast;
use yew::{Html, KeyboardEvent, classes, html};

pub fn view(ui: Ui) -> Html {
    let editor = ui.editor;
    let content = match editor.tab() {
        Tab::Log => log::view(ui),
        other => form::view(ui.send, editor.sections(other)),
    };
    let is_open = editor.player().chrome().is_panel_open();
    let is_overview = editor.tab() == Tab::Overview;
    let (icon, label) =
        if is_open { (Icon::Down, "Hide the panel") } else { (Icon::Up, "Show the panel") };
    html! {
        <section class={classes!("panel", is_open.then_some("open"), is_overview.then_some("overview"))} aria-label="Details">
            <div class="tabs">
                <div role="tablist" onkeydown={move_between_tabs}>
                    {for editor.tabs().into_iter().map(|one| tab(ui, one))}
                </div>
                {controls::icon_button(icon, label, click(ui.send, ChromeMsg::TogglePanel))}
            </div>
            <div role="tabpanel" tabindex="0" aria-label={editor.tab().label()}>
                <div key={editor.panel_subject()}>{content}</div>
            </div>
        </section>
    }
}

fn tab(ui: Ui, tab: Tab) -> Html {
    let is_shown = ui.editor.tab() == tab;
    let count = if tab == Tab::Problems { ui.editor.problems().count() } else { 0 };
    html! {
        <button
            type="button"
            role="tab"
            aria-selected={aria(is_shown)}
            tabindex={if is_shown { "0" } else { "-1" }}
            onclick={click(ui.send, PanelMsg::Show(tab))}
        >
            {tab.label()}
            if count > 0 {
                <span class="tally-mark">{count}</span>
            }
        </button>
    }
}

fn move_between_tabs(event: KeyboardEvent) {
    let Some(tab) = browser::target(&event) else { return };
    let list = tab.parent_element();
    let next = match &*event.key() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| list?.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| list?.last_element_child()),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<web_sys::HtmlElement>) {
        event.prevent_default();
        browser::focus(&next);
        next.click();
    }
}
