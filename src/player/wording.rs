//! What the publish bar says of the messages that it suggests.

use crate::routing::Route;
use crate::topology::plural;

/// Stands in a list of exchanges that has none.
pub const NO_SUCH_EXCHANGE: &str = "No exchange has that in its name.";
/// Ends a list that is cut short.
pub const MORE_SUGGESTIONS: &str = "There are more. Type to find them.";
/// The forecast, until there is a key.
pub const NO_KEY_FORECAST: &str = "type a key";
/// Why's answer, until there is a key.
pub const NO_KEY_ANSWER: &str = "Type a routing key to see where it goes, and why.";

/// Where a message ends up, in a word or two.
pub fn reach(route: &Route) -> String {
    match &route.queues[..] {
        _ if !route.is_certain() => "route unknown".into(),
        _ if !route.by_chance.is_empty() => "at random".into(),
        _ if route.wait().is_some() => "delayed".into(),
        [only] => only.to_string(),
        queues => plural(queues.len(), "queue"),
    }
}

/// For a value that was refused, once its field is gone.
pub fn not_kept(typed: &str, cause: &str) -> String {
    format!("“{typed}” was not kept. {cause}")
}
