//! Buttons, fields and popups that know nothing of what they edit.

mod buttons;
mod combo_box;
mod icons;
mod popups;
mod select;
mod table_editor;
pub mod text_box;
mod wrapping;

pub use buttons::{button, icon_button, shrinking_button};
pub use combo_box::combo_box;
pub use icons::Icon;
pub use popups::Popups;
pub use select::Select;
pub use table_editor::TableEditor;
pub use text_box::TextBox;

use crate::broker::MessageId;
use yew::{Html, classes, html};

/// A message's number on its colour.
pub fn message_badge(id: MessageId) -> Html {
    html! { <span class={classes!("badge", super::colour_class(id))}>{id}</span> }
}
pub use wrapping::wrapping;
