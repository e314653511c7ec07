//! The tabs beside the canvas, or under it on a narrow screen.

use super::{form, log};
use crate::editor::Tab;
use crate::ui::controls::{self, Icon};
use crate::ui::{Ui, aria, browser};
use wasm_bindgen::JsCast;
use yew::{Html, KeyboardEvent, classes, html};

pub fn view(ui: Ui) -> Html {
    let editor = ui.editor;
    let content = match editor.tab {
        Tab::Inspect => form::view(ui, editor.inspector()),
        Tab::Log => log::view(ui),
        Tab::Text => form::view(ui, editor.text_sections()),
        Tab::Why => form::view(ui, editor.why()),
        Tab::Problems => form::view(ui, editor.problem_sections()),
    };
    let (icon, label) = if editor.panel_open {
        (Icon::Down, "Hide the panel")
    } else {
        (Icon::Up, "Show the panel")
    };
    html! {
        <section class={classes!("panel", editor.panel_open.then_some("open"))} aria-label="Details">
            <div class="tabs">
                <div role="tablist" onkeydown={move_between_tabs}>
                    {for Tab::ALL.map(|it| tab(ui, it))}
                </div>
                {controls::icon_button(icon, label, ui.handle.click(|it| it.panel_open ^= true))}
            </div>
            <div role="tabpanel" tabindex="0" aria-label={editor.tab.label()}>
                <div key={editor.panel_subject()}>{content}</div>
            </div>
        </section>
    }
}

fn tab(ui: Ui, tab: Tab) -> Html {
    let is_shown = ui.editor.tab == tab;
    let count = if tab == Tab::Problems { ui.editor.problem_count() } else { 0 };
    html! {
        <button
            type="button"
            role="tab"
            aria-selected={aria(is_shown)}
            tabindex={if is_shown { "0" } else { "-1" }}
            onclick={ui.handle.click(move |editor| editor.show_tab(tab))}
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
