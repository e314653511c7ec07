//! The room that a live element gives its diagram. The lengths are those of
//! `www/styles/`, and `tests/browser/still.spec.js` holds the two together.

use crate::document::Document;
use crate::player::Failure;

/// Around the whole element.
pub const BORDER: f64 = 1.0;
/// The widths of a column of documentation, and of one on a phone.
pub const COLUMN: u32 = 690;
pub const PHONE: u32 = 328;
/// The others that a diagram is drawn for, with the most usual one first.
pub const OTHER_WIDTHS: [u32; 6] = [800, 358, 580, 940, 440, 280];

/// Whether an element of this width is most likely on a phone, where it is higher.
pub fn is_phone(width: u32) -> bool {
    width < 480
}

/// What surrounds the diagram in an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Compact,
    Editor,
}

impl Frame {
    pub fn of(document: &Document, is_editable: bool) -> Frame {
        if is_editable || !document.steps.is_empty() { Frame::Editor } else { Frame::Compact }
    }
}

/// The height of all that is under a compact diagram.
pub fn bar(is_touched: bool, has_offers: bool) -> f64 {
    let control = if is_touched { 38.0 } else { 32.0 };
    let offers = if has_offers { 8.0 + control } else { 0.0 };
    let (publish, footer) = (12.0 + control, 4.0 + control);
    BORDER + offers + publish + footer
}

/// A `height` attribute as CSS, and in pixels if those do not depend on the page.
pub fn asked_height(asked: &str) -> Result<(String, Option<f64>), Failure> {
    let asked = asked.trim();
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " .,%()+-".contains(letter);
    let is_length = asked.chars().all(is_plain)
        && asked.contains(|letter: char| letter.is_ascii_digit())
        && asked.matches('(').count() == asked.matches(')').count()
        && !asked.starts_with('-');
    if !is_length {
        return Err(
            format!("height: “{asked}” is no length. Give pixels, as in 400, or 30rem").into()
        );
    }
    let number = asked.trim_end_matches(char::is_alphabetic);
    let pixels = number.parse::<f64>().ok().filter(|pixels| *pixels < 1e6);
    Ok(match &asked[number.len()..] {
        "" if pixels.is_some() => (format!("{asked}px"), pixels),
        "px" => (asked.into(), pixels),
        "em" | "rem" => (asked.into(), pixels.map(|ems| 16.0 * ems)),
        _ => (asked.into(), None),
    })
}
