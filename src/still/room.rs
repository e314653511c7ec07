//! The room that a live element gives its diagram, on each kind of screen. The lengths are those of
//! `www/styles/`, and `tests/browser/still.spec.js` holds the two together.

use crate::document::Document;
use crate::player::Failure;

/// Around the whole element.
pub const BORDER: f64 = 1.0;
/// The widths of a column of documentation, and of one on a phone.
pub const COLUMN: u32 = 690;
pub const PHONE: u32 = 358;

/// What the height of the element, and that of its controls, depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub is_narrow: bool,
    /// Its controls are larger.
    pub is_touched: bool,
}

impl Screen {
    /// The most usual ones first.
    pub const ALL: [Screen; 4] = [
        Screen { is_narrow: false, is_touched: false },
        Screen { is_narrow: true, is_touched: true },
        Screen { is_narrow: true, is_touched: false },
        Screen { is_narrow: false, is_touched: true },
    ];

    /// Its media query.
    pub fn query(self) -> String {
        let pointer = if self.is_touched { "(pointer:coarse)" } else { "(not (pointer:coarse))" };
        format!("{} and {pointer}", self.width_query())
    }

    /// That of all screens which are as wide.
    pub fn width_query(self) -> &'static str {
        if self.is_narrow { "(max-width:559.99px)" } else { "(min-width:560px)" }
    }

    /// The widths that an element is drawn for, with the most usual one first.
    pub fn widths(self) -> &'static [u32] {
        if self.is_narrow {
            &[PHONE, 328, 398, 288, 520]
        } else {
            &[COLUMN, 800, 600, 960, 480, PHONE, 1280]
        }
    }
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
pub fn bar(screen: Screen, has_offers: bool) -> f64 {
    let control = if screen.is_touched { 38.0 } else { 32.0 };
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
