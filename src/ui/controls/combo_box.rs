//! A field of the publish bar, with the list of suggestions that opens over it.

use super::{TextBox, wrapping};
use crate::player::{BarField, SuggestionList, SuggestionsMsg};
use crate::ui::{aria, browser};
use wasm_bindgen::JsCast;
use yew::{Callback, Html, KeyboardEvent, MouseEvent, classes, html};

/// The id of the list. Only one is open at a time.
pub(super) const LIST: &str = "suggestions";

/// What a field says of its list to a screen reader.
#[derive(Clone, Copy, PartialEq)]
pub struct ListState {
    pub is_open: bool,
    pub active: Option<usize>,
}

pub(super) fn line_id(position: usize) -> String {
    format!("suggestion-{position}")
}

/// The keyboard's focus stays in the field, also while a line of the list is marked or pressed.
pub fn combo_box(
    field: BarField,
    value: String,
    list: Option<&SuggestionList>,
    send: &Callback<SuggestionsMsg>,
) -> Html {
    let (id, placeholder, described_by) = match field {
        BarField::Exchange => ("to", "exchange", None),
        BarField::Key => ("routing-key", "routing key", Some("forecast")),
    };
    let state = ListState { is_open: list.is_some(), active: list.and_then(|list| list.active) };
    let neighbours = [false, true].map(|is_down| list?.neighbour(is_down));
    let on_key = send.filter_reform(move |event: KeyboardEvent| {
        let msg = press_key(&event, field, state)?;
        if let SuggestionsMsg::Move { is_down, .. } = msg {
            scroll_to(neighbours[usize::from(is_down)], &event);
        }
        Some(msg)
    });
    let on_click = send.filter_reform(move |event: MouseEvent| {
        let input = browser::closest(&event, "input")?;
        if field == BarField::Exchange && !state.is_open {
            // It selects the name, so that typing starts a new search.
            browser::focus(input.unchecked_ref());
        }
        Some(SuggestionsMsg::Press(field))
    });
    let on_leave =
        send.filter_reform(move |_| state.is_open.then_some(SuggestionsMsg::Leave(field)));
    html! {
        <div
            class="combo"
            onkeydown={move |event| _ = on_key.emit(event)}
            onclick={move |event| _ = on_click.emit(event)}
            onfocusout={move |event| _ = on_leave.emit(event)}
        >
            <TextBox
                {id} {placeholder} {described_by} {value}
                is_live=true
                list={state}
                on_commit={send.reform(move |text| SuggestionsMsg::Type(field, text))}
            />
            // Always one child, or Yew would make the field anew and it would lose the focus.
            {list.map(|list| lines(list, send)).unwrap_or_default()}
        </div>
    }
}

fn press_key(event: &KeyboardEvent, field: BarField, list: ListState) -> Option<SuggestionsMsg> {
    if browser::is_composing(event) {
        return None;
    }
    let msg = match (&*event.key(), list.active) {
        ("ArrowDown", _) => SuggestionsMsg::Move { field, is_down: true },
        ("ArrowUp", _) => SuggestionsMsg::Move { field, is_down: false },
        ("Escape", _) if list.is_open => SuggestionsMsg::Close,
        ("Enter", Some(active)) => SuggestionsMsg::Choose(active),
        // It would publish to an exchange other than the one that the field names.
        ("Enter", None) if field == BarField::Exchange && list.is_open => SuggestionsMsg::Close,
        _ => return None,
    };
    event.prevent_default();
    Some(msg)
}

/// Scrolls the list alone, and never the page around it.
fn scroll_to(position: Option<usize>, event: &KeyboardEvent) -> Option<()> {
    let popup = browser::find(&browser::closest(event, ".combo")?, ".popup")?;
    let line = browser::find(&popup, &format!("#{}", line_id(position?)))?;
    popup.set_scroll_top(line.offset_top() - popup.client_height() / 2);
    Some(())
}

fn lines(list: &SuggestionList, send: &Callback<SuggestionsMsg>) -> Html {
    let mut lines = Vec::new();
    for (position, line) in list.lines.iter().enumerate() {
        lines.push(html! {
            <li
                id={line_id(position)}
                role="option"
                aria-selected={aria(list.active == Some(position))}
                onclick={send.reform(move |_| SuggestionsMsg::Choose(position))}
            >
                <code>{wrapping(line.label.clone())}</code><small>{&line.aside}</small>
            </li>
        });
    }
    let class = classes!("popup", "suggestions", (list.field == BarField::Key).then_some("keys"));
    html! {
        <div {class} tabindex="-1" onmousedown={|event: MouseEvent| event.prevent_default()}>
            <ul id={LIST} role="listbox" aria-label="Suggestions">{lines}</ul>
            <p class="note" role="status">{list.remark}</p>
        </div>
    }
}
