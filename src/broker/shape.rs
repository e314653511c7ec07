//! What an argument or a policy key may hold.

use super::reason::Reason;
use crate::topology::Value;

/// The values that the broker takes for one argument or policy key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The broker does not check the value.
    Any,
    /// A string.
    Text,
    /// A boolean.
    Flag,
    /// From the first to the second.
    Whole(i64, i64),
    /// One of these strings.
    OneOf(&'static [&'static str]),
    /// As in `7D`.
    Age,
}

impl Shape {
    pub(super) const INTEGER: Shape = Shape::Whole(i64::MIN, i64::MAX);
    pub(super) const COUNT: Shape = Shape::Whole(0, i64::MAX);
    pub(super) const POSITIVE: Shape = Shape::Whole(1, i64::MAX);
    pub(super) const SEGMENT_SIZE: Shape = Shape::Whole(0, 3_000_000_000);
    pub(super) const FILTER_SIZE: Shape = Shape::Whole(16, 255);
    pub(super) const OVERFLOW: Shape =
        Shape::OneOf(&["drop-head", "reject-publish", "reject-publish-dlx"]);
    pub(super) const DEAD_LETTER_STRATEGY: Shape = Shape::OneOf(&["at-most-once", "at-least-once"]);
    pub(super) const QUEUE_MODE: Shape = Shape::OneOf(&["default", "lazy"]);
    pub(super) const LOCATOR: Shape =
        Shape::OneOf(&["client-local", "balanced", "random", "least-leaders", "min-masters"]);

    /// Whether the broker takes this value.
    pub fn fits(self, value: &Value) -> bool {
        match (self, value) {
            (Shape::Any, _) | (Shape::Text, Value::Text(_)) | (Shape::Flag, Value::Bool(_)) => true,
            (Shape::Whole(low, high), Value::Int(number)) => (low..=high).contains(number),
            (Shape::OneOf(names), Value::Text(text)) => names.contains(&text.as_str()),
            (Shape::Age, Value::Text(text)) => is_age(text),
            _ => false,
        }
    }

    pub(super) fn check(self, name: &str, value: &Value) -> Result<(), Reason> {
        if self.fits(value) {
            return Ok(());
        }
        Err(Reason::WrongValue { name: name.into(), value: value.clone(), wanted: self })
    }

    /// What some release has taken for a setting, named without its `x-`, that has this shape now.
    ///
    /// The oldest settings have always been checked, though their upper limits came later. Any
    /// other was once unknown, and so could hold anything, or may gain values in a later release.
    pub(super) fn in_any_release(self, setting: &str) -> Shape {
        const OLDEST: [&str; 7] = [
            "alternate-exchange",
            "dead-letter-exchange",
            "dead-letter-routing-key",
            "expires",
            "max-length",
            "max-length-bytes",
            "message-ttl",
        ];
        match self {
            _ if !OLDEST.contains(&setting) => Shape::Any,
            Shape::Whole(low, _) => Shape::Whole(low, i64::MAX),
            other => other,
        }
    }
}

/// The broker reads the first line only.
fn is_age(text: &str) -> bool {
    let line = text.split('\n').next().unwrap_or_default();
    let Some(digits) = line.strip_suffix(['Y', 'M', 'D', 'h', 'm', 's']) else { return false };
    is_positive_number(digits)
}

/// Whether these are digits, however many, and not all of them 0.
pub(super) fn is_positive_number(digits: &str) -> bool {
    digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.bytes().any(|byte| byte != b'0')
}
