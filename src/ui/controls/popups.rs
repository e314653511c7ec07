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
                data-popup={popup.name()}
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

pub fn dialog(
    ui: Ui,
    popup: Popup,
    title: &'static str,
    content: impl FnOnce() -> Html,
) -> Option<Html> {
    let on_close = ui.handle.on(move |editor, ()| _ = editor.popup.take_if(|it| *it == popup));
    (ui.editor.popup == Some(popup))
        .then(|| html! { <Dialog {title} {on_close}>{content()}</Dialog> })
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
        node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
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
            <div class="dialog-body" tabindex="0">{children.clone()}</div>
        </dialog>
    }
}
