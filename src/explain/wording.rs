//! Routes, verdicts, offers and breaks in plain words.

use super::{Alternate, Amendment, Break, Delay, Explanation, Reason, Stop, Verdict, WhyNot};
use crate::exchange_types::Reads;
use crate::topology::{Binding, Exchange, duration, listed, plural};

impl Explanation {
    /// The outcome in one line, such as “a.b reaches audit”.
    pub fn headline(&self) -> String {
        let ignores_keys = |stop: &Stop| match stop.exchange.reads() {
            Reads::Headers | Reads::Nothing => true,
            Reads::Key | Reads::Unknown => false,
        };
        let key = match &*self.key {
            "" if self.stops.iter().all(ignores_keys) => "The message",
            "" => "The empty key",
            key => key,
        };
        match (self.route.reach_in_words(), self.route.is_certain()) {
            (None, true) => format!("{key} reaches no queue"),
            (None, false) => format!("{key} takes an unknown route"),
            (Some(reach), true) => format!("{key} {reach}"),
            (Some(reach), false) => format!("{key} {reach}, and perhaps more"),
        }
    }

    /// What becomes of a published message that reaches no queue.
    pub fn fate(&self, is_mandatory: bool) -> Option<&'static str> {
        let is_only_held = self.route.wait().is_some() && self.route.possible_queues().is_empty();
        if is_only_held && is_mandatory {
            Some(
                "Returned at once, because it is mandatory and in no queue yet. It waits all the same.",
            )
        } else if !self.route.is_lost() {
            None
        } else if is_mandatory {
            Some("Returned to the publisher, because it is mandatory.")
        } else {
            Some("Dropped, and without mandatory the publisher is not told.")
        }
    }
}

impl Stop {
    /// What happens at this exchange, in one sentence.
    pub fn heading(&self) -> String {
        if self.exchange.kind.is_unknown() {
            return format!("At {}, the type is unknown, and so is the route.", self.exchange.name);
        }
        let at = format!(
            "At {} ({})",
            Exchange::title(&self.exchange.name),
            self.exchange.kind.as_str()
        );
        if !self.exchange.routing_type().is_simulated() {
            let plugin = self.exchange.routing_type().plugin().unwrap_or("a plugin");
            return format!("{at}, routing is up to {plugin}, and is not simulated.");
        }
        let is_default = self.exchange.name.is_empty();
        match self.delay {
            Delay::For(wait) => {
                let wait = duration(wait);
                return format!("{at}, it waits {wait}. The bindings of that time then route it.");
            }
            Delay::Unreadable => {
                return format!(
                    "{at}, x-delay is text that is no whole number. The plugin fails on that, \
                     and the broker closes the connection."
                );
            }
            Delay::None => {}
        }
        match (self.matched, self.total) {
            (_, total) if self.has_choice => {
                format!("{at}, one of these {total} bindings is picked at random.")
            }
            (0, _) if is_default => format!("{at}, no queue has the key as its name."),
            _ if is_default => format!("{at}, the key names a queue."),
            (_, 0) => format!("{at}, there are no bindings."),
            (0, 1) => format!("{at}, the one binding does not match."),
            (1, 1) => format!("{at}, the one binding matches."),
            (0, total) => format!("{at}, none of {total} bindings matches."),
            (1, total) => format!("{at}, 1 of {total} bindings matches."),
            (matched, total) => format!("{at}, {matched} of {total} bindings match."),
        }
    }
}

impl Verdict {
    /// A tick, a cross, or a question mark where the answer is unknown.
    pub fn mark(&self) -> &'static str {
        if self.matched {
            "✓"
        } else if self.is_open() {
            "?"
        } else {
            "✕"
        }
    }

    /// Why the binding matches, or why it does not.
    pub fn sentence(&self) -> String {
        let mut text = match (self.is_copy_key, &*self.key) {
            (false, _) => String::new(),
            (true, "") => "By the CC or BCC key empty: ".into(),
            (true, key) => format!("By the CC or BCC key “{key}”: "),
        };
        text += &match &self.reason {
            Reason::Compared(comparison) => comparison.sentence(&self.binding, &self.key),
            Reason::OnlyChoice => "There is no other destination to pick.".into(),
            Reason::Chance => "It may be picked, whatever the keys.".into(),
            Reason::Picked if self.matched => "It was picked this time, by chance.".into(),
            Reason::Picked => "Another was picked this time, by chance.".into(),
            Reason::Unknown => "Unknown: the exchange's rules are not simulated.".into(),
            Reason::NoKey => "The file gives this binding no routing_key, and an import then \
                              binds it with a key that no message has."
                .into(),
            Reason::Absent(Some(end)) => format!(
                "The broker does not have this binding, because it has no {} “{}”.",
                end.type_name(),
                end.name()
            ),
            Reason::Absent(None) => "The broker does not have this binding.".into(),
        };
        if self.is_repeat {
            text += &format!(
                " {} has the message already, and gets only one copy, however many ways lead to it.",
                self.binding.destination.name()
            );
        }
        text
    }
}

impl Alternate {
    /// A tick if it is used, a cross if it is missing, and otherwise a dash.
    pub fn mark(self) -> &'static str {
        match self {
            Alternate::Used | Alternate::UsedMeanwhile => "✓",
            Alternate::NotNeeded | Alternate::RuledOut => "–",
            Alternate::Missing => "✕",
        }
    }

    /// Why it is used, or is not.
    pub fn reason(self) -> &'static str {
        match self {
            Alternate::Used => "Used, because no binding matched.",
            Alternate::UsedMeanwhile => {
                "Used at once as well, because a message that waits counts as unrouted."
            }
            Alternate::NotNeeded => "Not used, because a binding matched.",
            Alternate::RuledOut => {
                "Not used, because a binding matched, even though that leads to no queue."
            }
            Alternate::Missing => "No binding matched, but the alternate exchange does not exist.",
        }
    }
}

impl Amendment {
    /// The text of a button that makes the change.
    pub fn label(&self) -> String {
        match self {
            Amendment::Key(key) if key.is_empty() => "Try an empty key".into(),
            Amendment::Key(key) => format!("Try {key}"),
            Amendment::Headers(headers) => format!("Try {headers}"),
            Amendment::Widen(binding) => format!("Change the binding to {}", terms(binding)),
            Amendment::Add(binding) => format!("Also bind with {}", terms(binding)),
        }
    }
}

/// What a binding asks for, in a few words.
fn terms(binding: &Binding) -> String {
    if !binding.key.is_empty() {
        binding.key.to_string()
    } else if binding.arguments.is_empty() {
        "an empty key".into()
    } else {
        binding.arguments.to_string()
    }
}

impl WhyNot {
    /// Where the path breaks, in words. `exchange` is where the message starts.
    pub fn sentence(&self, exchange: &str) -> String {
        let (queue, exchange) = (&self.queue, Exchange::title(exchange));
        let mut text = match &self.at {
            Break::Nowhere => format!("It does reach {queue}."),
            Break::Chance => format!("It may reach {queue}: a random exchange picks the way."),
            Break::Delayed(at) => format!("It waits at {at}, and is routed from there later."),
            Break::Unknown(at) => {
                format!("Whether it gets past {at} is unknown, since its routing is not simulated.")
            }
            Break::Binding(verdict) => format!(
                "The nearest path breaks between {} and {}.",
                Exchange::title(&verdict.binding.source),
                verdict.binding.destination.name()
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
