//! Rows and buttons that several dialogs have.

use crate::editor::Request;
use crate::editor::form::{Button, Row};

/// More than this is only for copying or downloading, not for reading in a dialog.
const PREVIEW_BYTES: usize = 20_000;

pub(super) fn asking(label: &str, request: Request) -> Button {
    Button::new(label, move |editor| editor.requests.push(request.clone()))
}

pub(super) fn preview(label: &'static str, text: &str) -> Row {
    let shown = &text[..text.floor_char_boundary(PREVIEW_BYTES)];
    Row::Output(
        label,
        if shown.len() < text.len() {
            format!("{shown}… (the copy has it all)")
        } else {
            text.into()
        },
    )
}
