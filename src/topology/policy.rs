//! A policy, as it is declared.

use super::{Extras, Name, Table};
use std::fmt;

/// Settings for every exchange or queue whose name matches a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    /// Its name.
    pub name: Name,
    /// An operator policy caps a queue's limits. One applies beside the queue's other policy.
    pub is_operator: bool,
    /// A regular expression, which may match any part of a name.
    pub pattern: String,
    /// What it applies to. A broker takes one of [`Policy::TARGETS`].
    pub apply_to: Name,
    /// Of the policies that match a name, only the one with the highest priority applies.
    pub priority: i64,
    /// The settings, such as `message-ttl`.
    pub definition: Table,
    /// The fields of its file that a broker ignores.
    pub extras: Extras,
}

impl Policy {
    /// A policy for all exchanges and queues that match, with priority 0 and no settings.
    pub fn new(name: &str, pattern: &str) -> Policy {
        Policy {
            name: name.into(),
            is_operator: false,
            pattern: pattern.into(),
            apply_to: "all".into(),
            priority: 0,
            definition: Table::default(),
            extras: Extras::default(),
        }
    }

    /// What tells it from the other policies of its vhost.
    pub fn id(&self) -> PolicyId {
        PolicyId { name: self.name.clone(), is_operator: self.is_operator }
    }

    /// The values that `apply_to` may have.
    pub const TARGETS: [&str; 6] =
        ["all", "queues", "exchanges", "classic_queues", "quorum_queues", "streams"];
}

/// Names a policy. Operator policies have names of their own. It prints as `operator policy cap`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PolicyId {
    /// The policy's name.
    pub name: Name,
    /// Whether it is an operator policy.
    pub is_operator: bool,
}

impl PolicyId {
    /// What a sentence calls its kind.
    pub fn noun(&self) -> &'static str {
        if self.is_operator { "operator policy" } else { "policy" }
    }

    /// What the text form and saved documents call its kind.
    pub fn keyword(&self) -> &'static str {
        if self.is_operator { "operator-policy" } else { "policy" }
    }
}

/// The policy of this name that is no operator policy.
impl From<&str> for PolicyId {
    fn from(name: &str) -> PolicyId {
        PolicyId { name: name.into(), is_operator: false }
    }
}

impl fmt::Display for PolicyId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.noun(), self.name)
    }
}
