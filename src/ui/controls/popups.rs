//! Menus, popovers and dialogs. Their content is built only while they are open.

use super::{Icon, icon_button};
use crate::player::{ChromeMsg, Msg, Player, Popup};
use crate::ui::{aria, browser, click};
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

/// Knows which popup is open, and how to open or close one.
#[derive(Clone, Copy)]
pub struct Popups<'a> {
    open: Option<Popup>,
    send: &'a Callback<Msg>,
}

impl<'a> Popups<'a> {
    pub fn new(player: &Player, send: &'a Callback<Msg>) -> Popups<'a> {
        Popups { open: player.chrome().popup(), send }
    }

    pub fn popover(self, popup: Popup, label: Html, content: impl FnOnce() -> Html) -> Html {
        self.anchored(popup, "popup", label, (self.open == Some(popup)).then(content))
    }

    pub fn menu(self, popup: Popup, label: &str, items: impl FnOnce() -> Html) -> Html {
        let label = html! { <>{label}{Icon::Down.view()}</> };
        self.anchored(popup, "popup menu", label, (self.open == Some(popup)).then(items))
    }

    /// A menu behind three dots.
    pub fn more_menu(self, popup: Popup, label: &str, items: impl FnOnce() -> Html) -> Html {
        let label = html! { <>{Icon::More.view()}<span class="unseen">{label}</span></> };
        self.anchored(popup, "popup menu", label, (self.open == Some(popup)).then(items))
    }

    pub fn dialog(
        self,
        popup: Popup,
        title: &'static str,
        content: impl FnOnce() -> Html,
    ) -> Option<Html> {
        if self.open != Some(popup) {
            return None;
        }
        let on_close = self.send.reform(move |()| ChromeMsg::Close(popup).into());
        Some(html! { <Dialog key={popup.0} {title} {on_close}>{content()}</Dialog> })
    }

    fn anchored(
        self,
        popup: Popup,
        class: &'static str,
        label: Html,
        content: Option<Html>,
    ) -> Html {
        html! {
            <div class="has-popup anchor" onkeydown={move_in_menu}>
                <button
                    type="button"
                    data-popup={popup.0}
                    aria-expanded={aria(content.is_some())}
                    onclick={click(self.send, ChromeMsg::Toggle(popup))}
                >
                    {label}
                </button>
                if let Some(content) = content {
                    <div {class}>{content}</div>
                }
            </div>
        }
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
    let Some(here) = browser::target(&event).filter(|_| !browser::is_composing(&event)) else {
        return;
    };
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
            let first = browser::find(&dialog, ".dialog-body :is(input, textarea, select, button)");
            if let Some(control) = first {
                browser::focus(&control);
            }
        }
    });
    // Closing it natively gives the focus back to where it came from.
    let close = {
        let node = node.clone();
        Callback::from(move |_| {
            if let Some(dialog) = node.cast::<HtmlDialogElement>() {
                dialog.close();
            }
        })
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
