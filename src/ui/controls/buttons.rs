//! Buttons that need no form.

use super::Icon;
use yew::{Callback, Html, MouseEvent, html};

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {onclick}>{label}</button> }
}

pub fn icon_button(icon: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="quiet square" aria-label={label} title={label} {onclick}>
            {icon.view()}
        </button>
    }
}

/// Shows its label, or its icon where there is little room.
pub fn shrinking_button(icon: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="quiet shrinks" aria-label={label} title={label} {onclick}>
            {icon.view()}<span>{label}</span>
        </button>
    }
}
