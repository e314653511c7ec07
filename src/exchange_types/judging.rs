//! How an explanation compares one binding with one message.

use super::headers::Condition;
use super::topic::Alignment;
use crate::topology::{Binding, Name, Table};
use std::fmt;
use std::rc::Rc;

/// Compares bindings with one message. `key_at` is a position among the message's keys.
pub(crate) trait Gauge {
    /// How far the binding is from matching, where 0 is a match. It must be cheap, since it runs
    /// for every binding at each keystroke.
    fn distance(&mut self, binding: &Binding, key_at: usize) -> usize;

    /// The full comparison, for the few bindings that are shown.
    fn compare(&self, binding: &Binding, key_at: usize) -> Rc<dyn Comparison>;
}

/// What an exchange type found when it compared a binding with a message. The methods take the
/// binding and the key that were compared.
pub trait Comparison {
    /// Why they match, or why they do not.
    fn sentence(&self, binding: &Binding, key: &Name) -> String;

    /// For a miss, the changes of which any one would make it a match.
    fn amendments(&self, binding: &Binding, key: &Name) -> Vec<Amendment>;

    /// The parts that were compared one by one.
    fn details(&self) -> Details<'_>;
}

/// Not a bound of the trait, which would bring each type's `Debug` into the wasm.
impl fmt::Debug for dyn Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.details().fmt(f)
    }
}

/// The parts of a comparison, to be shown as a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Details<'a> {
    /// The sentence says it all.
    None,
    /// The words of a pattern, beside those of the key.
    Words(&'a Alignment),
    /// The conditions of a binding, beside the headers.
    Conditions(&'a [Condition]),
}

/// A change that makes a miss match.
#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    /// Another routing key for the message.
    Key(Name),
    /// Headers to set on the message.
    Headers(Table),
    /// A binding in place of the old one, which matches all that the old one did, and more.
    Widen(Binding),
    /// A binding to add beside the old one.
    Add(Binding),
}
