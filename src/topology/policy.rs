//! A policy, as it is declared.

use super::{Extras, Name, Table};

/// Settings for every exchange or queue whose name matches a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    /// Its name.
    pub name: Name,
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
            pattern: pattern.into(),
            apply_to: "all".into(),
            priority: 0,
            definition: Table::default(),
            extras: Extras::default(),
        }
    }

    /// The values that `apply_to` may have.
    pub const TARGETS: [&str; 6] =
        ["all", "queues", "exchanges", "classic_queues", "quorum_queues", "streams"];
}
