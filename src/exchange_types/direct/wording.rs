//! What Hoplab says about a direct exchange.

use crate::exchange_types::difference::Difference;
use crate::exchange_types::{Wording, quoted};

pub const WORDING: Wording = Wording {
    how_it_routes: "A binding matches when its key equals the routing key exactly.",
    key_help: "Must equal the routing key exactly.",
    key_hint: "",
    why_redundant: Some("A direct exchange ignores arguments."),
};

pub fn sentence(difference: Difference, wanted: &str, found: &str) -> String {
    let why = match difference {
        Difference::None => return "The keys are equal.".into(),
        Difference::Empty => " An empty key is no broadcast: it matches only an empty binding key.",
        Difference::WantsEmpty => " An empty binding key is no catch-all.",
        Difference::Case => " Case counts.",
        Difference::WhiteSpace => " They differ only in white space, which counts.",
        Difference::Wildcard => {
            " A direct exchange has no wildcards: * and # need a topic exchange."
        }
        Difference::Other => "",
    };
    format!("The key must be {}, but is {}.{why}", quoted(wanted), quoted(found))
}
