//! What the overview says.

use crate::document::Vhost;
use crate::player::{self, Sample};
use crate::topology::plural;

pub const CHECKING: &str = "Checking…";
pub const NO_PROBLEMS: &str = "✓ No errors or warnings";
pub const FILTER: &str = "Filter by name or key";
pub const ENTRANCES: &str = "Messages enter at";
pub const FAILURES: &str = "And fail into";
pub const KEYS: &str = "Try a key";
pub const MORE_KEYS: &str = "More keys";
pub const FINDINGS: &str = "Look at";
pub const FILE: &str = "When the file was opened";
pub const OPEN_ALL: &str = "Open all groups";
pub const CLOSE_ALL: &str = "Close all";
pub const OUTLINE: &str = "Outline";

/// The heading.
pub fn contents(vhost: &Vhost) -> String {
    let exchanges = plural(vhost.exchanges.len(), "exchange");
    let queues = plural(vhost.queues.len(), "queue");
    format!("{exchanges}, {queues}, {}", plural(vhost.bindings.len(), "binding"))
}

/// The count of problems, for a file that a broker refuses.
pub fn refused(problems: usize) -> String {
    format!("{} · the file would not import", plural(problems, "problem"))
}

/// What fails into a node.
pub fn sources(queues: usize, exchanges: usize) -> String {
    match (queues, exchanges) {
        (_, 0) => format!("from {}", plural(queues, "queue")),
        (0, _) => format!("from {}", plural(exchanges, "exchange")),
        _ => format!("from {} and {}", plural(queues, "queue"), plural(exchanges, "exchange")),
    }
}

/// Where a message is published, and where it ends up.
pub fn way(sample: &Sample) -> String {
    if sample.message.exchange.is_empty() {
        return "to the queue of that name".into();
    }
    between(&sample.message.exchange, &player::wording::reach(&sample.route))
}

pub fn between(from: &str, to: &str) -> String {
    format!("{from} → {to}")
}

/// Stands beside a queue that holds this many messages.
pub fn queue(ready: usize) -> String {
    if ready == 0 { "queue".into() } else { plural(ready, "message") }
}

/// Adds the mark of an error or a warning.
pub fn marked(name: &str, has_problem: bool) -> String {
    if has_problem { format!("{name}\u{a0}⚠") } else { name.into() }
}

pub fn more(left: usize) -> String {
    format!("Show more ({left} left)")
}

pub fn more_of(left: usize, group: &str) -> String {
    format!("Show more of {group} ({left} left)")
}

/// The heading of what the filter finds.
pub fn matches(count: usize) -> String {
    if count == 0 { "Nothing in this vhost matches".into() } else { plural(count, "result") }
}

pub fn left_out(parts: &[String]) -> String {
    format!("Left out: {}.", parts.join(", "))
}
