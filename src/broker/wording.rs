//! The sentences for each [`Reason`].

use super::equivalence::Difference;
use super::policy::Problem;
use super::reason::Reason;
use super::shape::Shape;
use crate::topology::Value;

impl Reason {
    /// What is wrong, and what to change.
    pub(super) fn advice(&self) -> String {
        match self {
            Reason::WrongValue { name, value, wanted } => wrong_value(name, value, *wanted),
            Reason::Inequivalent { name, difference } => inequivalent(name, difference),
            Reason::ArgumentOfOtherType { name, kind } => {
                format!("A {} queue takes no {name}. Remove it.", kind.name())
            }
            Reason::DeadLetterKeyAlone => {
                "A dead-letter key needs a dead-letter exchange. Set one first.".into()
            }
            Reason::NotDurable(kind) => format!(
                "A {} queue must be named and durable, and neither exclusive nor auto-delete.",
                kind.name()
            ),
            Reason::StreamHeader(header) => {
                format!("Only a subscription to a stream takes {header}. Remove the header.")
            }
            Reason::EmptyPolicy => {
                "A policy must set something. Give it a key, such as max-length.".into()
            }
            Reason::UnknownPolicyKey(key) => {
                format!("“{key}” is no policy key in RabbitMQ 4.2 without plugins. Remove it.")
            }
            Reason::PrefixedPolicyKey(key) => format!(
                "“x-{key}” is no policy key in RabbitMQ 4.2 without plugins. Write it as {key}."
            ),
            Reason::MirroringKey(key) => format!(
                "“{key}” is no policy key in RabbitMQ 4.2, because 4.0 removed mirroring. Remove \
                 it, and use quorum queues where messages must be replicated."
            ),
            Reason::KeyOfLaterRelease(key) => {
                format!("“{key}” is no policy key in RabbitMQ 4.2: it came with 4.3. Remove it.")
            }
            Reason::SeveralUpstreamKeys => "A policy takes only one of federation-upstream, \
                 federation-upstream-set and federation-upstream-pattern. Remove the others."
                .into(),
            Reason::ShardKeyAlone => "routing-key belongs to the sharding plugin, and needs \
                 shards-per-node. Add that, or remove routing-key."
                .into(),
            Reason::BadPattern { pattern, error } => {
                let (position, advice) = (error.position, pattern_advice(error.problem));
                format!("The pattern “{pattern}” is wrong at character {position}. {advice}")
            }
            Reason::NoDelayedType => "An x-delayed-message exchange needs the argument \
                 x-delayed-type, which says how it routes. Set it to direct, fanout, topic or \
                 headers."
                .into(),
            Reason::UnknownDelayedType(value) => format!(
                "x-delayed-type is {value}. Make it the type that routes: direct, fanout, topic \
                 or headers."
            ),
            Reason::TwoHashSources => {
                "An exchange hashes either hash-header or hash-property. Remove one of them.".into()
            }
            Reason::BadWeight(key) => format!(
                "The binding key is “{key}”, and on a consistent-hash exchange it is a weight. \
                 Make it a whole number from 1 up."
            ),
            Reason::LocalRandomKey => {
                "An x-local-random exchange takes no binding key. Leave the key empty.".into()
            }
            Reason::LocalRandomDestination => {
                "An x-local-random exchange routes only to classic queues. Bind one of those."
                    .into()
            }
        }
    }
}

fn pattern_advice(problem: Problem) -> &'static str {
    match problem {
        Problem::NothingToRepeat => {
            "There is nothing to repeat. A pattern is a regular expression, so write .* for any text."
        }
        Problem::BadCount => "Put the smaller count first, and keep both below 65536.",
        Problem::UnclosedGroup => {
            r"This ( is never closed. Add a ), or write \( for the character."
        }
        Problem::UnopenedGroup => {
            r"This ) closes nothing. Remove it, or write \) for the character."
        }
        Problem::UnclosedClass => {
            r"This [ is never closed. Add a ], or write \[ for the character."
        }
        Problem::BadRange => {
            "A range must go from a lower character to a higher one. For a plain dash, put it last in the brackets."
        }
        Problem::UnknownPosixClass => {
            "There is no such class. Use one such as [:alpha:] or [:digit:]."
        }
        Problem::PosixClassOutsideClass => {
            "A named class needs two pairs of brackets, as in [[:digit:]]."
        }
        Problem::TrailingBackslash => "A backslash cannot come last. Remove it, or double it.",
        Problem::BadEscape => "The broker has no such escape. Write the character itself.",
        Problem::BadCharacterCode => {
            r"A character's code must be one byte, as in \x41. Write the character itself."
        }
        Problem::UnknownProperty => {
            r"There is no such Unicode property. Use one such as \p{L} or \p{Nd}."
        }
        Problem::UnknownGroupKind => {
            "The broker knows no group or flag that starts like this. Use one such as (?: or (?i)."
        }
        Problem::BadGroupName => {
            "A group's name must be closed, and have up to 32 letters, digits or underscores, with no digit first."
        }
        Problem::RepeatedGroupName => {
            "Two groups share a name, or one has two. Give each a name of its own."
        }
        Problem::NoSuchGroup => {
            "This refers to a group that is not there. Add the group, or remove the reference."
        }
        Problem::VariableLookBehind => {
            "A look-behind must have a fixed length. Remove what repeats, or write one look-behind for each length."
        }
        Problem::BadCondition => {
            "A condition needs a group or a look-around, and at most two branches, as in (?(1)a|b)."
        }
        Problem::UnknownVerb => {
            "What follows (* is no verb of the broker's. For any text, write (.* instead."
        }
        Problem::TooLarge => {
            "It is too large for the broker. Shorten it, or repeat its groups fewer times."
        }
    }
}

fn wrong_value(name: &str, value: &Value, wanted: Shape) -> String {
    match wanted {
        Shape::Any | Shape::Text => format!("{name} is {value}. Make it a string."),
        Shape::Flag => format!("{name} is {value}. Make it true or false."),
        Shape::Whole(i64::MIN, _) => format!("{name} is {value}. Make it a whole number."),
        Shape::Whole(low, i64::MAX) => {
            format!("{name} is {value}. Make it a whole number from {low} up.")
        }
        Shape::Whole(low, high) => {
            format!("{name} is {value}. Make it a whole number from {low} to {high}.")
        }
        Shape::OneOf(names) => format!("{name} is {value}. Make it one of {}.", names.join(", ")),
        Shape::Age => format!("{name} is {value}. Make it a number and a unit, such as 7D."),
    }
}

fn inequivalent(name: &str, Difference { field, existing, wanted }: &Difference) -> String {
    let what = match (existing, wanted) {
        (Some(existing), Some(wanted)) => {
            format!("“{name}” exists with {field} {existing}, and is declared again with {wanted}.")
        }
        (Some(existing), None) => {
            format!("“{name}” exists with {field} {existing}, and is declared again without it.")
        }
        (None, Some(wanted)) => {
            format!("“{name}” exists without {field}, and is declared again with {wanted}.")
        }
        (None, None) => format!("“{name}” exists, and is declared again with another {field}."),
    };
    format!("{what} Declare it as it is, or delete it first.")
}
