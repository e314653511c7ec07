//! Routes, offers and breaks in plain words.

use super::{Alternate, Amendment, Break, Explanation, Stop, WhyNot};
use crate::topology::{Exchange, ExchangeType, listed, plural};

impl Explanation {
    pub fn headline(&self) -> String {
        let ignores_keys =
            |it: &Stop| matches!(it.exchange.kind, ExchangeType::Fanout | ExchangeType::Headers);
        let key = match &*self.key {
            "" if self.stops.iter().all(ignores_keys) => "The message",
            "" => "The empty key",
            key => key,
        };
        match (&self.route.queues[..], self.route.is_certain()) {
            ([], true) => format!("{key} reaches no queue"),
            ([], false) => format!("{key} takes an unknown route"),
            (queues, true) => format!("{key} reaches {}", listed(queues)),
            (queues, false) => format!("{key} reaches {}, and perhaps more", listed(queues)),
        }
    }

    /// What becomes of a published message that reaches no queue.
    pub fn fate(&self, is_mandatory: bool) -> Option<&'static str> {
        self.route.is_lost().then_some(match is_mandatory {
            true => "Returned to the publisher, because it is mandatory.",
            false => "Dropped, and without mandatory the publisher is not told.",
        })
    }
}

impl Stop {
    pub fn heading(&self) -> String {
        if self.exchange.kind.is_unknown() {
            return format!("At {}, the type is unknown, and so is the route.", self.exchange.name);
        }
        let at = format!(
            "At {} ({})",
            Exchange::title(&self.exchange.name),
            self.exchange.kind.as_str()
        );
        match (&self.exchange.kind, self.matched, self.total) {
            (ExchangeType::Other(_), ..) => format!(
                "{at}, routing is up to {}, and is not simulated.",
                self.exchange.kind.plugin().unwrap_or("a plugin")
            ),
            (_, 0, _) if self.exchange.name.is_empty() => {
                format!("{at}, no queue has the key as its name.")
            }
            _ if self.exchange.name.is_empty() => format!("{at}, the key names a queue."),
            (_, _, 0) => format!("{at}, there are no bindings."),
            (_, 0, 1) => format!("{at}, the one binding does not match."),
            (_, 1, 1) => format!("{at}, the one binding matches."),
            (_, 0, total) => format!("{at}, none of {total} bindings matches."),
            (_, 1, total) => format!("{at}, 1 of {total} bindings matches."),
            (_, matched, total) => format!("{at}, {matched} of {total} bindings match."),
        }
    }
}

impl Alternate {
    pub fn mark(self) -> &'static str {
        match self {
            Alternate::Used => "✓",
            Alternate::NotNeeded | Alternate::RuledOut => "–",
            Alternate::Missing => "✕",
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Alternate::Used => "Used, because no binding matched.",
            Alternate::NotNeeded => "Not used, because a binding matched.",
            Alternate::RuledOut => {
                "Not used, because a binding matched, even though that leads to no queue."
            }
            Alternate::Missing => "No binding matched, but the alternate exchange does not exist.",
        }
    }
}

impl Amendment {
    pub fn label(&self) -> String {
        let terms = |it: &crate::topology::Binding| match (&*it.key, it.arguments.is_empty()) {
            ("", true) => "an empty key".into(),
            ("", false) => it.arguments.to_string(),
            (key, _) => key.into(),
        };
        match self {
            Amendment::Key(key) if key.is_empty() => "Try an empty key".into(),
            Amendment::Key(key) => format!("Try {key}"),
            Amendment::Headers(headers) => format!("Try {headers}"),
            Amendment::Widen(binding) => format!("Change the binding to {}", terms(binding)),
            Amendment::Add(binding) => format!("Also bind with {}", terms(binding)),
        }
    }
}

impl WhyNot {
    /// `exchange` is where the message starts.
    pub fn sentence(&self, exchange: &str) -> String {
        let (queue, exchange) = (&self.queue, Exchange::title(exchange));
        let mut text = match &self.at {
            Break::Nowhere => format!("It does reach {queue}."),
            Break::Unknown(at) => {
                format!("Whether it gets past {at} is unknown, since its routing is not simulated.")
            }
            Break::Binding(it) => format!(
                "The nearest path breaks between {} and {}.",
                Exchange::title(&it.binding.source),
                it.binding.destination.name()
            ),
            Break::Alternate(at) => format!(
                "The nearest path is the alternate route of {at}, which is not used because a binding of {at} matched."
            ),
            Break::NoPath(feeders) if feeders.is_empty() => format!(
                "{queue} has no bindings. Only the default exchange reaches it, by its name."
            ),
            Break::NoPath(feeders) => format!(
                "No path leads there from {exchange}. {queue} is bound to {}.",
                listed(feeders)
            ),
        };
        if !self.onward.is_empty() {
            text += &format!(" The path goes on through {}", listed(&self.onward));
            text += &match self.further_misses {
                0 => ", and the rest of it matches.".into(),
                count => format!(", where {} would miss too.", plural(count, "step")),
            };
        }
        text
    }
}
