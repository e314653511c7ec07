//! Why an edit is refused, and its words.

use crate::broker::Refusal;
use crate::topology::{Kind, Name};
use std::fmt;

/// Why an edit is refused.
#[derive(Clone, Debug, PartialEq)]
pub enum EditError {
    /// The broker would not take the result.
    Refused(Refusal),
    NodeNeedsName(Kind),
    NameIsBuiltIn(Name),
    NodeNameIsTaken(Kind, Name),
    ClientNameIsTaken(Name),
    PolicyNeedsName,
    PolicyNameIsTaken(Name),
    AlreadyBound,
}

impl From<Refusal> for EditError {
    fn from(refusal: Refusal) -> EditError {
        EditError::Refused(refusal)
    }
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            EditError::Refused(refusal) => refusal.fmt(f),
            EditError::NodeNeedsName(kind) => write!(f, "The {} needs a name.", kind.noun()),
            EditError::NameIsBuiltIn(name) => {
                write!(f, "“{name}” is built in. Choose it under “To” and it appears.")
            }
            EditError::NodeNameIsTaken(kind, name) => {
                write!(f, "Another {} is named “{name}”.", kind.noun())
            }
            EditError::ClientNameIsTaken(name) => write!(f, "Another client is named “{name}”."),
            EditError::PolicyNeedsName => f.write_str("The policy needs a name."),
            EditError::PolicyNameIsTaken(name) => write!(f, "Another policy is named “{name}”."),
            EditError::AlreadyBound => f.write_str("These two are already bound in just this way."),
        }
    }
}

impl std::error::Error for EditError {}
