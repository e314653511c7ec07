use super::{Extras, Name, Table};

/// Settings for every exchange or queue whose name matches a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    pub name: Name,
    /// A regular expression, which may match any part of a name.
    pub pattern: String,
    pub apply_to: Name,
    pub priority: i64,
    pub definition: Table,
    pub extras: Extras,
}

impl Policy {
    pub fn new(name: &str, pattern: &str) -> Policy {
        let (definition, extras) = Default::default();
        Policy {
            name: name.into(),
            pattern: pattern.into(),
            apply_to: "all".into(),
            priority: 0,
            definition,
            extras,
        }
    }

    pub const TARGETS: [&str; 6] =
        ["all", "queues", "exchanges", "classic_queues", "quorum_queues", "streams"];
}
