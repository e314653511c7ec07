//! A text field that keeps what is being typed while the page redraws around it.

use super::combo_box::{LIST, ListState, line_id};
use crate::ui::aria;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct TextBoxProps {
    #[prop_or_default]
    pub id: Option<AttrValue>,
    /// For one that has no `<label>`.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub described_by: Option<AttrValue>,
    #[prop_or_default]
    pub placeholder: &'static str,
    #[prop_or_default]
    pub has_lines: bool,
    #[prop_or_default]
    pub is_number: bool,
    #[prop_or_default]
    pub is_invalid: bool,
    /// Commits every keystroke, not only on Enter or leaving.
    #[prop_or_default]
    pub is_live: bool,
    /// Hears every keystroke of a field that is not live.
    #[prop_or_default]
    pub on_type: Option<Callback<String>>,
    /// For one that has a list of suggestions.
    #[prop_or_default]
    pub list: Option<ListState>,
    pub value: String,
    pub on_commit: Callback<String>,
}

/// What a text field or a text area holds.
pub fn text_of(node: &NodeRef, has_lines: bool) -> Option<String> {
    if has_lines {
        node.cast::<HtmlTextAreaElement>().map(|area| area.value())
    } else {
        node.cast::<HtmlInputElement>().map(|input| input.value())
    }
}

/// Has it hold this text.
pub fn show(node: &NodeRef, has_lines: bool, text: &str) {
    if text_of(node, has_lines).as_deref() == Some(text) {
        return;
    }
    if has_lines && let Some(area) = node.cast::<HtmlTextAreaElement>() {
        area.set_value(text);
    } else if let Some(input) = node.cast::<HtmlInputElement>() {
        input.set_value(text);
    }
}

#[component]
pub fn TextBox(props: &TextBoxProps) -> Html {
    let (node, has_lines, is_live) = (use_node_ref(), props.has_lines, props.is_live);
    // The value that follows a keystroke is that keystroke's echo, perhaps spelt another way.
    let was_typed = use_mut_ref(|| false);
    let shown = use_mut_ref(|| None::<String>);
    use_effect({
        let (node, was_typed, value) = (node.clone(), was_typed.clone(), props.value.clone());
        move || {
            let is_new = shown.replace(Some(value.clone())).as_ref() != Some(&value);
            if !was_typed.take() && is_new {
                show(&node, has_lines, &value);
            }
        }
    });
    let commit = {
        let (node, on_commit) = (node.clone(), props.on_commit.clone());
        Callback::from(move |()| on_commit.emit(text_of(&node, has_lines).unwrap_or_default()))
    };
    let onchange = (!is_live).then(|| commit.reform(|_: Event| ()));
    let oninput = match props.on_type.clone() {
        Some(on_type) => {
            let node = node.clone();
            Some(on_type.reform(move |_| text_of(&node, has_lines).unwrap_or_default()))
        }
        None => is_live.then(|| commit.reform(move |_: InputEvent| _ = was_typed.replace(true))),
    };
    html! {
        <@{if has_lines { "textarea" } else { "input" }}
            ref={node}
            id={&props.id}
            aria-label={&props.label}
            aria-describedby={&props.described_by}
            aria-invalid={aria(props.is_invalid)}
            role={props.list.map(|_| "combobox")}
            aria-autocomplete={props.list.map(|_| "list")}
            aria-expanded={props.list.map(|list| aria(list.is_open))}
            aria-controls={props.list.filter(|list| list.is_open).map(|_| LIST)}
            aria-activedescendant={props.list.and_then(|list| list.active).map(line_id)}
            placeholder={props.placeholder}
            inputmode={props.is_number.then_some("numeric")}
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            {onchange}
            {oninput}
        />
    }
}
