//! The broker's sentences: for each [`Reason`] of a refusal, and each [`Fault`] of a STOMP frame.

use super::equivalence::Difference;
use super::policy::{PatternError, Problem};
use super::reason::{Reason, ShortString};
use super::shape::Shape;
use super::stomp::{Fault, HeaderFormat};
use crate::topology::{MAX_NAME_BYTES, Value};
use std::fmt;

impl Reason {
    /// What is wrong, and what to change.
    pub(super) fn advice(&self) -> String {
        match self {
            Reason::NoSuchExchange(name) => {
                format!("There is no exchange “{name}”. Declare it first.")
            }
            Reason::NoSuchQueue(name) => format!("There is no queue “{name}”. Declare it first."),
            Reason::NoSuchPolicy(name) => format!("There is no policy “{name}” to delete."),
            Reason::NoSuchOperatorPolicy(name) => {
                format!("There is no operator policy “{name}” to delete.")
            }
            Reason::TooLong { part, bytes } => too_long(*part, *bytes),
            Reason::ReservedName => {
                "Names that start with “amq.” belong to the broker. Choose another.".into()
            }
            Reason::DefaultExchange => "The default exchange cannot be declared, deleted or \
                 bound: it already reaches every queue by name. Use an exchange of your own."
                .into(),
            Reason::UnknownExchangeType(name) => {
                format!("“{name}” is no exchange type. Use direct, fanout, topic or headers.")
            }
            Reason::BadAlternate(value) => {
                format!("alternate-exchange is {value}. Make it an exchange's name.")
            }
            Reason::PredeclaredExchange(name) => {
                format!("“{name}” belongs to the broker. Remove its bindings instead.")
            }
            Reason::ExchangeInUse(name) => {
                format!("“{name}” has bindings. Remove them, or leave out if-unused.")
            }
            Reason::BadBinding(error) => error.to_string(),
            Reason::InternalExchange(name) => format!(
                "“{name}” is internal, so only other exchanges can send to it. Publish to one \
                 that is bound to it."
            ),
            Reason::BadExpiration(text) => format!(
                "The expiration is “{text}”. Make it a whole number of milliseconds, up to ten \
                 years."
            ),
            Reason::BadKeyHeader { header, value } => format!(
                "The {header} header is {value}. Make it a list of keys, such as [\"a\", \"b\"]."
            ),
            Reason::QueueLocked(name) => format!(
                "“{name}” is exclusive to another connection, or was declared with another \
                 “exclusive”. Use it from the connection that declared it, as it was declared."
            ),
            Reason::ConditionalQuorumDelete => "A quorum queue cannot be deleted on a condition. \
                 Leave out if-unused and if-empty."
                .into(),
            Reason::QueueNotEmpty(name) => {
                format!("“{name}” holds messages. Purge it, or leave out if-empty.")
            }
            Reason::QueueInUse(name) => {
                format!("“{name}” has consumers. Stop them, or leave out if-unused.")
            }
            Reason::StreamPurge => "A stream cannot be purged. Delete it instead.".into(),
            Reason::TagInUse(tag) => format!("“{tag}” is consuming already. Cancel it first."),
            Reason::AckedReplies => "Direct replies cannot be acked. Use auto ack.".into(),
            Reason::SecondReplyConsumer => "This channel consumes direct replies already.".into(),
            Reason::NoReplyConsumer | Reason::ForeignReplies => {
                "To get direct replies, first consume amq.rabbitmq.reply-to on the channel that asks."
                    .into()
            }
            Reason::StreamConsumer(name) => {
                format!("“{name}” is a stream, and reading a stream is not simulated.")
            }
            Reason::HasExclusiveConsumer(queue) => {
                format!("“{queue}” has an exclusive consumer. Stop that one first.")
            }
            Reason::HasSingleActiveConsumer(queue) => {
                format!("“{queue}” has a single active consumer. Leave out exclusive.")
            }
            Reason::HasOtherConsumers(queue) => {
                format!("“{queue}” has other consumers. Stop them, or leave out exclusive.")
            }
            Reason::UnknownDelivery(tag) => {
                format!("Delivery {tag} is not unacked. Settle each delivery once.")
            }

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
            Reason::NoOperatorKey(key) => {
                format!("An operator policy cannot set “{key}”. Move that key to a policy.")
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

fn too_long(part: ShortString, bytes: usize) -> String {
    let noun = match part {
        ShortString::Name => "name",
        ShortString::ArgumentName => "argument name",
        ShortString::HeaderName => "header name",
        ShortString::BindingKey => "binding key",
        ShortString::RoutingKey => "routing key",
    };
    format!("This {noun} is {bytes} bytes long, and AMQP allows {MAX_NAME_BYTES}. Shorten it.")
}

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let advice = pattern_advice(self.problem);
        write!(f, "The pattern is wrong at character {}. {advice}", self.position)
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
    match (existing, wanted) {
        (Some(existing), Some(wanted)) => format!(
            "“{name}” exists with {field} {existing}, and is declared again with {wanted}. \
             Declare it as it is, or delete it first."
        ),
        (Some(existing), None) => format!(
            "“{name}” exists with {field} {existing}, and is declared again without it. \
             Declare it as it is, or delete it first."
        ),
        (None, Some(wanted)) => format!(
            "“{name}” exists without {field}, and is declared again with {wanted}. \
             Declare it as it is, or delete it first."
        ),
        (None, None) => format!(
            "“{name}” exists, and is declared again with another {field}. \
             Declare it as it is, or delete it first."
        ),
    }
}

impl Fault {
    /// The ERROR frame's `message` header, in RabbitMQ's words.
    pub fn message(&self) -> String {
        let message = match self {
            Fault::Refused(refusal) => return refusal.code.name().to_ascii_lowercase(),
            Fault::UnknownCommand(_) => "Bad command",
            Fault::TransactionCommand => "Not simulated",
            Fault::NoTransaction => "Bad transaction",
            Fault::UnreadableHeader { .. } | Fault::BadAckNumber => "Processing error",
            Fault::NoDestination => "Missing destination",
            Fault::UnknownDestination => "Unknown destination",
            Fault::DestinationWithoutName { .. }
            | Fault::SlashInDestination { .. }
            | Fault::TemporaryDestination => "Invalid destination",
            Fault::MessageIdGiven | Fault::BadAckId => "Invalid header",
            Fault::ReservedId => "Invalid id",
            Fault::NoSubscriptionId => "Missing destination or id",
            Fault::DurableWithoutId => "Missing Header",
            Fault::DuplicateId => "Duplicated subscription identifier",
            Fault::UnknownSubscription => "No subscription found",
            Fault::NoAckId => "Missing header",
            Fault::SubscriptionEnded => "Subscription not found",
            Fault::QueueDeleted => "Server cancelled subscription",
        };
        message.into()
    }

    /// The ERROR frame's body: what is wrong and what to change, in Hoplab's words.
    pub fn advice(&self) -> String {
        let advice = match self {
            Fault::Refused(refusal) => return refusal.advice(),
            Fault::UnknownCommand(command) => {
                return format!("“{command}” is no STOMP command. Commands are in capitals.");
            }
            Fault::UnreadableHeader { header, wanted } => return unreadable(header, *wanted),
            Fault::DestinationWithoutName { prefix } => {
                return format!("A name must follow {prefix}.");
            }
            Fault::SlashInDestination { prefix, dotted } => {
                return format!(
                    "No slash may follow {prefix}. Write {prefix}{dotted}, or %2F for a slash."
                );
            }
            Fault::TransactionCommand => "Hoplab does not simulate transactions.",
            Fault::NoTransaction => "No transaction has begun. Remove the header.",
            Fault::NoDestination => "Add a destination header.",
            Fault::UnknownDestination => {
                "A destination starts with /queue/, /topic/, /exchange/ or /amq/queue/."
            }
            Fault::TemporaryDestination => {
                "A /temp-queue/ belongs in the reply-to header of a SEND."
            }
            Fault::MessageIdGiven => "The broker sets message-id. Use amqp-message-id.",
            Fault::ReservedId => "An id may not start with /temp-queue/. Choose another.",
            Fault::NoSubscriptionId => "Add the subscription's id.",
            Fault::DurableWithoutId => "A durable subscription needs an id header.",
            Fault::DuplicateId => "Give each subscription an id of its own.",
            Fault::UnknownSubscription => "Use the id of a current subscription.",
            Fault::NoAckId | Fault::BadAckId | Fault::BadAckNumber => {
                "The id header must repeat the ack header of the MESSAGE."
            }
            Fault::SubscriptionEnded => "Settle a message before its subscription ends.",
            Fault::QueueDeleted => "Its queue was deleted. Subscribe again.",
        };
        advice.into()
    }
}

fn unreadable(header: &str, wanted: HeaderFormat) -> String {
    match wanted {
        HeaderFormat::Present => format!("The {header} header must be given."),
        HeaderFormat::Flag => format!("The {header} header must be true or false."),
        HeaderFormat::Integer => format!("The {header} header must be a whole number."),
        HeaderFormat::Destination => format!("The {header} header must be a valid destination."),
        HeaderFormat::UnreservedId => format!("The {header} header must be no /temp-queue/."),
        HeaderFormat::AckMode => {
            format!("The {header} header must be auto, client or client-individual.")
        }
        HeaderFormat::StreamOffset => {
            format!("The {header} header must be first, last, next, offset=N or timestamp=N.")
        }
    }
}
