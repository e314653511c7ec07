//! What the buttons of mends say.

use crate::document::{Change, Mend};
use crate::topology::ExchangeType;

/// What a mend does, as its reader is told.
pub(in crate::analysis) enum Remedy<'a> {
    RemoveBinding,
    RemoveKeys,
    RemoveArgument(&'a str),
    /// Spell a key, a name or a value this way.
    Write(&'a str),
    Retype(&'a ExchangeType),
    SetMode(&'a str),
    MoveModeToBindings,
    LeaveOutOfPolicy(&'a str),
    AddDeadLetterQueue,
}

impl Remedy<'_> {
    pub fn by(self, changes: Vec<Change>) -> Mend {
        let label = match self {
            Remedy::RemoveBinding => "Remove the binding".into(),
            Remedy::RemoveKeys => "Remove the keys".into(),
            Remedy::RemoveArgument(name) => format!("Remove {name}"),
            Remedy::Write(spelling) => format!("Write {spelling}"),
            Remedy::Retype(kind) => format!("Make it a {} exchange", kind.as_str()),
            Remedy::SetMode(mode) => format!("Set x-match to {mode}"),
            Remedy::MoveModeToBindings => "Move it to the bindings".into(),
            Remedy::LeaveOutOfPolicy(policy) => format!("Leave it out of {policy}"),
            Remedy::AddDeadLetterQueue => "Add a dead-letter queue".into(),
        };
        Mend { label, changes }
    }
}

/// The label of a mend that is made in this many places at once.
pub(in crate::analysis) fn repeated(label: &str, places: usize) -> String {
    if places > 1 { format!("{label} ({places} places)") } else { label.into() }
}
