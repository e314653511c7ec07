//! Why a command is refused. The sentences are in `wording`.

use super::equivalence::Difference;
use super::policy::PatternError;
use super::queue::QueueType;
use super::shape::Shape;
use super::{DeliveryTag, Refusal, ReplyCode};
use crate::exchange_types::BindingError;
use crate::topology::Value;

/// What is wrong with a refused command.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// The command names an exchange that is not declared.
    NoSuchExchange(String),
    /// The command names a queue that is not declared.
    NoSuchQueue(String),
    /// The policy to delete is not set.
    NoSuchPolicy(String),
    /// There is no operator policy of this name.
    NoSuchOperatorPolicy(String),
    /// A string is longer than AMQP allows.
    TooLong {
        /// Which string it is.
        part: ShortString,
        /// Its length.
        bytes: usize,
    },
    /// A new name starts with `amq.`.
    ReservedName,
    /// An argument or a policy key holds a value that it does not take.
    WrongValue {
        /// The argument or key.
        name: String,
        /// What it holds.
        value: Value,
        /// What it takes.
        wanted: Shape,
    },
    /// An exchange or a queue is declared again, differently.
    Inequivalent {
        /// The exchange or queue.
        name: String,
        /// The first difference that the broker found.
        difference: Difference,
    },

    /// The default exchange is declared, deleted or bound.
    DefaultExchange,
    /// The broker has no exchange type of this name.
    UnknownExchangeType(String),
    /// `alternate-exchange` holds this value, which is no string.
    BadAlternate(Value),
    /// The exchange to delete is one of the broker's own.
    PredeclaredExchange(String),
    /// The exchange to delete if unused has bindings.
    ExchangeInUse(String),
    /// The type of a binding's source refuses its key or its arguments.
    BadBinding(BindingError),

    /// A message is published to this internal exchange.
    InternalExchange(String),
    /// A message's expiration is no number of milliseconds within the limit.
    BadExpiration(String),
    /// A header that must list routing keys holds something else.
    BadKeyHeader {
        /// `CC` or `BCC`.
        header: &'static str,
        /// What it holds.
        value: Value,
    },

    /// A queue has an argument that only other types of queue take.
    ArgumentOfOtherType {
        /// The argument.
        name: &'static str,
        /// The queue's type.
        kind: QueueType,
    },
    /// A queue has a dead-letter key and no dead-letter exchange.
    DeadLetterKeyAlone,
    /// A queue of a replicated type is unnamed, transient, exclusive or auto-delete.
    NotDurable(QueueType),
    /// The queue is exclusive to another connection, or is declared with another `exclusive`.
    QueueLocked(String),
    /// A quorum queue is to be deleted if unused or if empty.
    ConditionalQuorumDelete,
    /// The queue to delete if empty holds messages.
    QueueNotEmpty(String),
    /// The queue to delete if unused has consumers.
    QueueInUse(String),
    /// A stream is to be purged.
    StreamPurge,

    /// The client already has a consumer with this tag.
    TagInUse(String),
    /// The queue to consume from is a stream, whose reading is not simulated.
    StreamConsumer(String),
    /// A subscription has this header for streams, and its queue is no stream.
    StreamHeader(&'static str),
    /// The queue to consume from has an exclusive consumer.
    HasExclusiveConsumer(String),
    /// An exclusive consumer asks for a queue with a single active consumer.
    HasSingleActiveConsumer(String),
    /// An exclusive consumer asks for a queue that has consumers.
    HasOtherConsumers(String),
    /// The client holds no unacked delivery with this tag.
    UnknownDelivery(DeliveryTag),
    /// A consumer of direct replies means to ack them.
    AckedReplies,
    /// The channel already has a consumer of direct replies.
    SecondReplyConsumer,
    /// A message asks for a direct reply on a channel that consumes none.
    NoReplyConsumer,
    /// The queue to consume from is a requester's address for direct replies.
    ForeignReplies,

    /// A policy's definition has no key.
    EmptyPolicy,
    /// A policy has a key that the broker does not know.
    UnknownPolicyKey(String),
    /// An operator policy has a key that only other policies may have.
    NoOperatorKey(String),
    /// A policy key is written like an argument. This is the key without its `x-`.
    PrefixedPolicyKey(&'static str),
    /// A policy has a key of classic queue mirroring, which RabbitMQ 4.0 removed.
    MirroringKey(String),
    /// A policy has a key that came after the modelled release.
    KeyOfLaterRelease(String),
    /// A policy names its federation upstreams in more than one way.
    SeveralUpstreamKeys,
    /// A policy has the sharding plugin's `routing-key` without `shards-per-node`.
    ShardKeyAlone,
    /// A policy's pattern is no valid regular expression.
    BadPattern {
        /// The pattern as it was given.
        pattern: String,
        /// What is wrong with it, and where.
        error: PatternError,
    },

    /// An `x-delayed-message` exchange lacks `x-delayed-type`.
    NoDelayedType,
    /// `x-delayed-type` holds this value, which is no type that routes.
    UnknownDelayedType(Value),
    /// A consistent-hash exchange has both `hash-header` and `hash-property`.
    TwoHashSources,
    /// A binding from an `x-local-random` exchange has a key.
    LocalRandomKey,
    /// A binding from an `x-local-random` exchange leads to something other than a classic queue.
    LocalRandomDestination,
}

/// A string that AMQP limits to 255 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortString {
    /// The name of an exchange or a queue.
    Name,
    /// A name in a table of arguments.
    ArgumentName,
    /// A name in a message's headers.
    HeaderName,
    /// The key of a binding.
    BindingKey,
    /// The key of a message.
    RoutingKey,
}

impl Reason {
    /// The refusal of a declaration.
    pub(super) fn over_amqp(self) -> Refusal {
        let crashes = match &self {
            Reason::WrongValue { value: Value::Text(text), wanted: Shape::Age, .. } => {
                !starts_with_digit(text)
            }
            Reason::WrongValue { name, value, .. } => {
                name.starts_with("hash-") && value.as_text().is_none()
            }
            _ => false,
        };
        let code = if crashes { ReplyCode::InternalError } else { ReplyCode::PreconditionFailed };
        code.with(self)
    }

    /// The refusal of a policy.
    pub(super) fn over_http(self) -> Refusal {
        let crashes = match &self {
            Reason::WrongValue { value, wanted: Shape::Age, .. } => {
                !value.as_text().is_some_and(starts_with_digit)
            }
            _ => false,
        };
        let code = if crashes { ReplyCode::InternalServerError } else { ReplyCode::BadRequest };
        code.with(self)
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}
