//! Long names in narrow places.

use yew::{Html, html};

/// Lets a name that is too long for a line break after a dot, not in the middle of a word.
pub fn wrapping(text: String) -> Html {
    const LINE: usize = 36;
    if text.split(' ').all(|word| word.len() <= LINE) {
        return text.into();
    }
    let parts = text.split_inclusive('.').map(|part| html! { <>{part}<wbr /></> });
    html! { <span>{parts.collect::<Html>()}</span> }
}
