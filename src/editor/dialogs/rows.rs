//! What the dialogs that hand out text share.

use crate::editor::{DialogMsg, Effect, Msg};
use crate::form::{Button, Content, Row};

/// More than this is only for copying or downloading, not for reading in a dialog.
const PREVIEW_BYTES: usize = 20_000;

/// A button that asks something of the browser.
pub(super) fn asking(label: &str, effect: Effect) -> Button<Msg> {
    Button::new(label, DialogMsg::Ask(effect))
}

pub(super) fn preview(label: &'static str, text: &str) -> Row<Msg> {
    let shown = &text[..text.floor_char_boundary(PREVIEW_BYTES)];
    if shown.len() < text.len() {
        Content::Output(label, format!("{shown}… (the copy has it all)")).into()
    } else {
        Content::Output(label, text.into()).into()
    }
}
