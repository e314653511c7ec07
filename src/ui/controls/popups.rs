//! Menus, popovers and dialogs. Their content is built only while they are open.

use super::{Icon, icon_button};
use crate::editor::Popup;
use crate::ui::{Ui, aria, browser};
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

pub fn popup(ui: Ui, popup: Popup, label: &str, content: impl FnOnce() -> Html) -> Html {
    anchored(ui, popup, "popup", html!(label), (ui.editor.popup == Some(popup)).then(content))
}

pub fn menu(ui: Ui, popup: Popup, label: &str, items: impl FnOnce() -> Html) -> Html {
    let label = html! { <>{label}{Icon::Down.view()}</> };
    anchored(ui, popup, "popup menu", label, (ui.editor.popup == Some(popup)).then(items))
}

/// A menu behind three dots.
pub fn more_menu(ui: Ui, popup: Popup, label: &str, items: impl FnOnce() -> Html) -> Html {
    let label = html! { <>{Icon::More.view()}<span class="unseen">{label}</span></> };
    anchored(ui, popup, "popup menu", label, (ui.editor.popup == Some(popup)).then(items))
}

fn anchored(ui: Ui, popup: Popup, class: &'static str, label: Html, content: Option<Html>) -> Html {
    html! {
        <div class="has-popup anchor" onkeydown={move_in_menu}>
            <button
                type="button"
                data-popup={(popup as u8).to_string()}
                aria-expanded={aria(content.is_some())}
                onclick={ui.handle.click(move |editor| editor.toggle(popup))}
            >
                {label}
            </button>
            {content.map(|content| html! { <div {class}>{content}</div> }).unwrap_or_default()}
        </div>
    }
}

fn move_in_menu(event: KeyboardEvent) {
    let Some(here) = browser::target(&event) else { return };
    let anchor = here.closest(".anchor").ok().flatten();
    let Some(menu) = anchor.and_then(|it| browser::find(&it, ".menu")) else { return };
    let within = Some(here).filter(|it| menu.contains(Some(it)));
    let next = match &*event.key() {
        "ArrowDown" => {
            within.and_then(|it| it.next_element_sibling()).or(menu.first_element_child())
        }
        "ArrowUp" => {
            within.and_then(|it| it.previous_element_sibling()).or(menu.last_element_child())
        }
        _ => return,
    };
    event.prevent_default();
    next.map(|it| it.unchecked_into::<web_sys::HtmlElement>().focus());
}

/// From a search field, Enter takes the first result, and the arrows move through them.
fn move_to_links(event: KeyboardEvent) {
    let Some(here) = browser::target(&event).filter(|_| !event.is_composing()) else { return };
    let first =
        here.closest("dialog").ok().flatten().and_then(|it| browser::find(&it, ".links button"));
    let (is_field, is_link) = (here.tag_name() == "INPUT", browser::is_within(&event, ".links"));
    let next = match &*event.key() {
        "Enter" | "ArrowDown" if is_field => first,
        "ArrowDown" if is_link => here.next_element_sibling().map(JsCast::unchecked_into),
        "ArrowUp" if is_link => here.previous_element_sibling().map(JsCast::unchecked_into),
        _ => None,
    };
    if let Some(next) = next {
        event.prevent_default();
        if event.key() == "Enter" { next.click() } else { _ = next.focus() }
    }
}

pub fn dialog(
    ui: Ui,
    popup: Popup,
    title: &'static str,
    content: impl FnOnce() -> Html,
) -> Option<Html> {
    let on_close = ui.handle.on(move |editor, ()| _ = editor.popup.take_if(|it| *it == popup));
    (ui.editor.popup == Some(popup))
        .then(|| html! { <Dialog key={title} {title} {on_close}>{content()}</Dialog> })
}

#[derive(PartialEq, Properties)]
struct DialogProps {
    title: &'static str,
    on_close: Callback<()>,
    children: Html,
}

#[component]
fn Dialog(DialogProps { title, on_close, children }: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            dialog.show_modal().ok();
            browser::find(&dialog, ".dialog-body :is(input, textarea, select, button)")
                .iter()
                .for_each(browser::focus);
        }
    });
    // Closing it natively gives the focus back to where it came from.
    let close = {
        let node = node.clone();
        Callback::from(move |_| node.cast::<HtmlDialogElement>().iter().for_each(|it| it.close()))
    };
    let on_backdrop = close.filter_reform(|event: MouseEvent| {
        browser::target(&event).is_some_and(|it| it.tag_name() == "DIALOG").then_some(event)
    });
    html! {
        <dialog
            ref={node}
            aria-label={*title}
            onclose={on_close.reform(|_| ())}
            onclick={move |event| _ = on_backdrop.emit(event)}
        >
            <div class="dialog-head"><h2>{*title}</h2>{icon_button(Icon::Close, "Close", close)}</div>
            <div class="dialog-body" tabindex="0" onkeydown={move_to_links}>{children.clone()}</div>
        </dialog>
    }
}
