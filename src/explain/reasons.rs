//! One verdict in plain words.

use super::{
    Alignment, Condition, ConditionResult, Difference, Fit, Reason, Verdict, WordFit, mqtt,
};
use crate::routing::headers::Mode;
use crate::topology::listed;

fn quoted(text: &str) -> String {
    if text.is_empty() { "empty".into() } else { format!("“{text}”") }
}

impl Verdict {
    pub fn mark(&self) -> &'static str {
        match self.reason {
            Reason::Unknown => "?",
            _ if self.matched => "✓",
            _ => "✕",
        }
    }

    pub fn sentence(&self) -> String {
        let to = self.binding.destination.name();
        let mut text = if self.is_copy_key {
            format!("By the CC or BCC key {}: ", quoted(&self.key))
        } else {
            String::new()
        };
        text += &match &self.reason {
            Reason::Fanout => "A fanout exchange matches every binding, whatever the keys.".into(),
            Reason::Direct(Difference::None) if self.binding.source.is_empty() => {
                "The key is the queue's name.".into()
            }
            Reason::Direct(difference) => direct(*difference, &self.binding.key, &self.key),
            Reason::Topic(alignment) => self.topic(alignment),
            Reason::Headers { mode, conditions, has_stray_mode } => {
                let stray = if *has_stray_mode {
                    " x-match counts only on the binding, not on the exchange or the message."
                } else {
                    ""
                };
                headers(*mode, conditions, self.matched) + stray
            }
            Reason::Unknown => "Unknown: the exchange's rules are not simulated.".into(),
            Reason::NoKey => "The file gives this binding no routing_key, and an import then binds it with a key that no message has.".into(),
            Reason::Absent(Some(end)) => format!(
                "The broker does not have this binding, because it has no {} “{}”.",
                end.type_name(),
                end.name()
            ),
            Reason::Absent(None) => "The broker does not have this binding.".into(),
        };
        if self.is_repeat {
            text += &format!(
                " {to} has the message already, and gets only one copy, however many ways lead to it."
            );
        }
        text
    }

    fn topic(&self, alignment: &Alignment) -> String {
        let Some(at) = alignment.first_fault() else {
            let takings: Vec<_> = alignment.0.iter().filter_map(taking).collect();
            return if takings.is_empty() {
                "Every word is equal.".into()
            } else {
                takings.join(", and ") + "."
            };
        };
        let WordFit { part, taken, fit, after } = &alignment.0[at];
        let follows_hash = alignment.0[..at].iter().any(|step| matches!(step.fit, Fit::Hash(_)));
        let which = if follows_hash && at + 1 == alignment.0.len() {
            "The last word".into()
        } else {
            format!("Word {}", after + 1)
        };
        match fit {
            _ if self.key.is_empty() => {
                "The empty key has no words. Only # and an empty binding key match it.".into()
            }
            _ if self.binding.key.is_empty() => {
                "An empty binding key matches only the empty key. # matches all.".into()
            }
            _ if mqtt::is_filter(&self.binding.key) => format!(
                "This is an MQTT filter, which a binding takes as one plain word. Write it as {}.",
                mqtt::translate(&self.binding.key)
            ),
            _ if mqtt::is_topic(&self.key) && !self.binding.key.contains('/') => format!(
                "Only dots part words, so the key is one word. From an MQTT client it arrives as {}.",
                mqtt::translate(&self.key)
            ),
            Fit::Differs => format!(
                "{which} must be {}, but is {}.{}",
                quoted(part),
                quoted(taken),
                match Difference::between(part, taken) {
                    Difference::Case => " Case counts.",
                    Difference::WhiteSpace => " White space counts.",
                    Difference::Wildcard =>
                        " * and # are wildcards only as whole words between dots.",
                    _ => "",
                }
            ),
            Fit::Missing if part == "*" => {
                "The key is a word short: * takes exactly one word, never none.".into()
            }
            Fit::Missing if *after == 0 => {
                format!("The key lacks the word {} at its start.", quoted(part))
            }
            Fit::Missing => format!("The key lacks the word {} after word {after}.", quoted(part)),
            _ if alignment.overfills_star(at) => format!(
                "* takes one word only, so {} is left over. {} would match.",
                word(taken),
                alignment.mended_pattern(&self.key).0
            ),
            _ => format!(
                "Word {}, {}, is one more than the pattern has room for.",
                after + 1,
                word(taken)
            ),
        }
    }
}

fn word(text: &str) -> String {
    if text.is_empty() { "an empty word".into() } else { quoted(text) }
}

fn taking(step: &WordFit) -> Option<String> {
    match step.fit {
        Fit::Star => Some(format!("* took {}", word(&step.taken))),
        Fit::Hash(0) => Some("# took no words".into()),
        Fit::Hash(1) => Some(format!("# took {}", word(&step.taken))),
        Fit::Hash(count) => Some(format!("# took the {count} words “{}”", step.taken)),
        _ => None,
    }
}

fn direct(difference: Difference, wanted: &str, found: &str) -> String {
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

fn headers(mode: Mode, conditions: &[Condition], matched: bool) -> String {
    let (name, with_x) = (mode.name(), Mode { with_x: true, ..mode }.name());
    let ignored: Vec<_> = conditions
        .iter()
        .filter(|it| it.outcome == ConditionResult::Ignored)
        .map(|it| &*it.name)
        .collect();
    let deciding = conditions.iter().filter(|it| {
        it.outcome != ConditionResult::Ignored
            && matches!(it.outcome, ConditionResult::Met(_)) == matched
    });
    let deciding: Vec<_> = deciding.map(Condition::clause).collect();
    let text = match deciding.is_empty() {
        true => format!(
            "With no condition to check, “{name}” matches {}.",
            if matched { "everything" } else { "nothing" }
        ),
        false => format!("The binding is “{name}”, and {}.", deciding.join("; ")),
    };
    match ignored.is_empty() {
        true => text,
        false => format!(
            "{text} It ignores {}, as it does all names that start with x-. Use {with_x} to count them.",
            listed(&ignored)
        ),
    }
}

impl Condition {
    fn clause(&self) -> String {
        let Condition { name, wanted, outcome } = self;
        match outcome {
            ConditionResult::Met(found) => format!("{name} is {found}"),
            ConditionResult::Differs(found) if found.type_name() != wanted.type_name() => {
                format!(
                    "{name} must be the {} {wanted}, but is the {} {found}",
                    wanted.type_name(),
                    found.type_name()
                )
            }
            ConditionResult::Differs(found) => format!("{name} must be {wanted}, but is {found}"),
            ConditionResult::Missing(Some(other)) => {
                format!("{name} is missing (“{other}” is another name)")
            }
            ConditionResult::Missing(None) | ConditionResult::Ignored => {
                format!("{name} is missing")
            }
        }
    }
}
