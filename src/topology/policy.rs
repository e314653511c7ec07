use super::{Name, Table};

/// Settings for every exchange or queue whose name matches a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    pub name: Name,
    /// A regular expression, which may match any part of a name.
    pub pattern: String,
    pub apply_to: Name,
    pub priority: i64,
    pub definition: Table,
}

impl Policy {
    pub const TARGETS: [&str; 6] =
        ["all", "queues", "exchanges", "classic_queues", "quorum_queues", "streams"];
}
