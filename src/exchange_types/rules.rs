//! The questions that the other layers ask of an exchange type.

use super::{Address, BindingError, Gauge, Index, Ring};
use crate::topology::{Binding, Exchange, Message};
use std::rc::Rc;

/// All that depends on the type of an exchange. No method has a default, so that a new type has to
/// make each decision.
pub(crate) trait Rules {
    /// What this exchange reads of a message.
    fn reads(&self, exchange: &Exchange) -> Reads;

    /// Which part of a binding its author fills in.
    fn terms(&self) -> Terms;

    /// What the analysis can tell from one binding alone.
    fn matching(&self) -> Matching;

    /// The type's help texts.
    fn wording(&self) -> &Wording;

    /// An empty index for the bindings of this exchange. `None` if the type is not simulated.
    fn index(&self, exchange: &Exchange) -> Option<Box<dyn Index>>;

    /// What compares this exchange's bindings with one message, and agrees with its index. `ring` is
    /// that of the index, if it has one. `None` if the type is not simulated.
    fn gauge<'a>(
        &self,
        exchange: &'a Exchange,
        ring: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>>;

    /// Why a broker refuses the binding's key or arguments.
    fn check_binding(&self, binding: &Binding) -> Result<(), BindingError>;

    /// A message that matches the binding, if any can.
    fn sample_message(&self, binding: &Binding) -> Message;

    /// Fills in a blank binding so that this message matches it. `None` if none is sure to.
    fn binding_for(&self, blank: Binding, address: Address) -> Option<Binding>;

    /// Fills in a blank binding so that it works as it is and, where the type allows, is not taken.
    fn new_binding(&self, blank: Binding, is_taken: &dyn Fn(&Binding) -> bool) -> Binding;
}

/// The part of a message that decides where an exchange sends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reads {
    Key,
    /// Its headers or its properties.
    Headers,
    Nothing,
    /// The type is not simulated.
    Unknown,
}

/// The part of a binding that the editor asks for, and that the diagram shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terms {
    /// Its key, whatever that means to the type.
    Key,
    /// Its key, which is a number of slots.
    Weight,
    /// Its arguments, which are `x-match` and conditions on headers.
    Conditions,
    /// Neither counts.
    Nothing,
}

impl Terms {
    /// What a form calls the binding's key.
    pub fn key_label(self) -> &'static str {
        if self == Terms::Weight { "Weight" } else { "Binding key" }
    }
}

/// The set of messages that one binding matches. The analysis has a way to compare sets of each
/// shape, to find redundant bindings and dropped messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Matching {
    /// Those with the binding's key.
    EqualKey,
    /// Those whose key fits the binding's pattern.
    Pattern,
    /// Those whose headers meet the binding's conditions.
    Conditions,
    /// All of them.
    Everything,
    /// Any of them, when it is the one binding that is picked at random.
    Chance,
    /// It is unknown, or depends on the other bindings. The analysis claims nothing.
    Opaque,
}

/// The texts about a type that do not depend on a message.
pub(crate) struct Wording {
    /// The rule, for the inspector of an exchange.
    pub how_it_routes: &'static str,
    /// The help for a binding's key in the inspector.
    pub key_help: &'static str,
    /// The short hint while a key is typed on the canvas. It may be empty.
    pub key_hint: &'static str,
    /// Why two bindings that differ can still do the same, if the type has such a reason.
    pub why_redundant: Option<&'static str>,
}

impl Wording {
    /// The `key_help` of a type to which binding keys mean nothing.
    pub const KEY_IS_UNUSED: &str = "This type of exchange does not route by it.";
}
