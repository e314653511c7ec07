//! What Hoplab says about a topic exchange.

use super::{Alignment, Fit, WordFit, mqtt};
use crate::exchange_types::difference::Difference;
use crate::exchange_types::{Wording, quoted};

pub(super) const WORDING: Wording = Wording {
    how_it_routes: "Keys are words between dots. In a binding, * is one word and # is zero or more.",
    key_help: "Words between dots. * is one word, # is zero or more.",
    key_hint: "* is one word, # is zero or more",
    why_redundant: None,
};

pub(super) fn sentence(alignment: &Alignment, pattern: &str, key: &str) -> String {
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
        _ if key.is_empty() => {
            "The empty key has no words. Only # and an empty binding key match it.".into()
        }
        _ if pattern.is_empty() => {
            "An empty binding key matches only the empty key. # matches all.".into()
        }
        _ if mqtt::is_filter(pattern) => format!(
            "This is an MQTT filter, which a binding takes as one plain word. Write it as {}.",
            mqtt::translate(pattern)
        ),
        _ if mqtt::is_topic(key) && !pattern.contains('/') => format!(
            "Only dots part words, so the key is one word. From an MQTT client it arrives as {}.",
            mqtt::translate(key)
        ),
        Fit::Differs => format!(
            "{which} must be {}, but is {}.{}",
            quoted(part),
            quoted(taken),
            match Difference::between(part, taken) {
                Difference::Case => " Case counts.",
                Difference::WhiteSpace => " White space counts.",
                Difference::Wildcard => " * and # are wildcards only as whole words between dots.",
                Difference::None
                | Difference::Empty
                | Difference::WantsEmpty
                | Difference::Other => "",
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
            alignment.mended_pattern(key).0
        ),
        _ => format!(
            "Word {}, {}, is one more than the pattern has room for.",
            after + 1,
            word(taken)
        ),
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
        Fit::Same | Fit::Differs | Fit::Missing | Fit::Extra => None,
    }
}
