//! A headers exchange compares a binding's arguments with the message's headers.

mod conditions;
mod index;
mod wording;

pub use conditions::{Condition, ConditionResult};

use super::{Address, BindingError, Gauge, Index, Matching, Reads, Ring, Rules, Terms, Wording};
use crate::topology::{Binding, Exchange, Message, Table, Value};
use std::rc::Rc;

pub(super) struct Headers;

impl Rules for Headers {
    fn reads(&self, _: &Exchange) -> Reads {
        Reads::Headers
    }

    fn terms(&self) -> Terms {
        Terms::Conditions
    }

    fn matching(&self) -> Matching {
        Matching::Conditions
    }

    fn wording(&self) -> &'static Wording {
        &wording::WORDING
    }

    fn index(&self, _: &Exchange) -> Option<Box<dyn Index>> {
        Some(Box::<index::Buckets>::default())
    }

    fn gauge<'a>(
        &self,
        exchange: &'a Exchange,
        _: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Some(Box::new(conditions::HeadersGauge { exchange, headers: address.headers }))
    }

    fn check_binding(&self, binding: &Binding) -> Result<(), BindingError> {
        if let Some(value) = binding.arguments.get(X_MATCH)
            && Mode::of(&binding.arguments).is_none()
        {
            return Err(BindingError::UnknownMode(value.clone()));
        }
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        let (_, headers) = compared_conditions(binding);
        Message { headers, ..Message::new(&binding.source, &binding.key) }
    }

    fn binding_for(&self, blank: Binding, address: Address) -> Option<Binding> {
        let mut arguments = address.headers.clone();
        arguments.insert(X_MATCH, "all");
        Some(Binding { arguments, ..blank })
    }

    fn new_binding(&self, blank: Binding, _: &dyn Fn(&Binding) -> bool) -> Binding {
        let mut arguments = Table::default();
        arguments.insert(X_MATCH, "all");
        Binding { arguments, ..blank }
    }
}

/// The argument of a binding that says how its conditions combine.
pub(crate) const X_MATCH: &str = "x-match";

/// What a binding's `x-match` argument asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mode {
    /// One condition is enough.
    pub any: bool,
    /// Arguments that start with `x-` are conditions too.
    pub with_x: bool,
}

impl Mode {
    /// The values that `x-match` may have.
    pub const NAMES: [&str; 4] = ["all", "any", "all-with-x", "any-with-x"];

    /// `None` if `x-match` holds something that the broker refuses.
    pub fn of(arguments: &Table) -> Option<Mode> {
        let Some(value) = arguments.get(X_MATCH) else { return Some(Mode::default()) };
        let name = value.as_text().filter(|name| Self::NAMES.contains(name))?;
        Some(Mode { any: name.starts_with("any"), with_x: name.ends_with("with-x") })
    }

    /// The value of `x-match` that asks for it.
    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.any) + 2 * usize::from(self.with_x)]
    }

    /// Whether the argument of this name is compared with the headers.
    pub fn counts(self, name: &str) -> bool {
        name != X_MATCH && (self.with_x || !name.starts_with("x-"))
    }
}

/// A null in a binding only asks that the header be there.
fn satisfies(wanted: &Value, header: Option<&Value>) -> bool {
    header.is_some_and(|value| *wanted == Value::Null || wanted == value)
}

/// A binding's mode, and those of its arguments that are compared with headers.
pub(crate) fn compared_conditions(binding: &Binding) -> (Mode, Table) {
    let mode = Mode::of(&binding.arguments).unwrap_or_default();
    let counted = binding.arguments.iter().filter(|(name, _)| mode.counts(name));
    (mode, counted.map(|(name, value)| (name, value.clone())).collect())
}

/// A binding's arguments without `x-match`, as its author wrote them.
pub(crate) fn written_conditions(binding: &Binding) -> Table {
    let mut conditions = binding.arguments.clone();
    conditions.remove(X_MATCH);
    conditions
}
