//! What a queue's arguments and its policies add up to.

use super::arguments::is_of_other_type;
use crate::broker::policy::Applied;
use crate::topology::{BrokerVersion, Millis, Name, Policy, Queue, Value};

/// How often a quorum queue takes a message back since 4.0, unless it is told otherwise.
const DEFAULT_DELIVERY_LIMIT: i64 = 20;

/// The value of `x-queue-type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueType {
    /// The default: not replicated, and the only type that may be transient or exclusive.
    Classic,
    /// Replicated, with a delivery limit and two priorities.
    Quorum,
    /// Messages reach it, but reading and retention are not simulated.
    Stream,
}

impl QueueType {
    /// The argument that names it.
    pub const ARGUMENT: &str = "x-queue-type";

    /// The type that a declaration asks for, which is classic unless it names another.
    pub fn of(queue: &Queue) -> QueueType {
        match queue.arguments.text(QueueType::ARGUMENT) {
            // Some releases export the name of the type's module.
            Some("quorum" | "rabbit_quorum_queue") => QueueType::Quorum,
            Some("stream" | "rabbit_stream_queue") => QueueType::Stream,
            _ => QueueType::Classic,
        }
    }

    /// As `x-queue-type` spells it.
    pub fn name(self) -> &'static str {
        match self {
            QueueType::Classic => "classic",
            QueueType::Quorum => "quorum",
            QueueType::Stream => "stream",
        }
    }
}

/// What a queue does with a message that would take it over a length limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// It takes the message, and drops or dead-letters its oldest.
    DropHead,
    /// It refuses the message.
    RejectPublish,
    /// It refuses the message, and dead-letters it.
    RejectPublishDlx,
}

/// Where a value in effect comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<'a> {
    /// The queue's own arguments.
    Argument,
    /// The policy or the operator policy that applies to the queue.
    Policy(&'a Policy),
}

/// The value in effect for a policy key such as `max-length`, whose argument is `x-max-length`.
///
/// Of two numbers the smaller wins, and otherwise the argument. A negative delivery limit is no
/// limit, and a quorum queue takes its overflow mode from the policy first.
pub fn effective<'a>(
    queue: &'a Queue,
    policies: &'a Applied,
    key: &str,
) -> Option<(&'a Value, Origin<'a>)> {
    let own = queue.arguments.iter().find(|(name, _)| name.strip_prefix("x-") == Some(key));
    let own = own.filter(|(name, _)| !is_of_other_type(name, QueueType::of(queue)));
    let argument = own.map(|(_, value)| value);
    let by_policy = policies.get(key);
    let policy_wins = match (argument, by_policy) {
        (Some(Value::Int(own)), Some((Value::Int(other), _))) => {
            other.cast_unsigned() < own.cast_unsigned()
        }
        (Some(_), Some(_)) => key == "overflow" && QueueType::of(queue) == QueueType::Quorum,
        (own, _) => own.is_none(),
    };
    if policy_wins {
        by_policy.map(|(value, policy)| (value, Origin::Policy(policy)))
    } else {
        Some((argument?, Origin::Argument))
    }
}

/// The limits and behaviour in effect for a queue, from its arguments and its policies.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Which type of queue it is.
    pub kind: QueueType,
    /// How long a message may wait in it.
    pub ttl: Option<Millis>,
    /// How long it may be unused before it is deleted.
    pub expires: Option<Millis>,
    /// The most ready messages that it holds.
    pub max_length: Option<u64>,
    /// The most bytes that the bodies of its ready messages may add up to.
    pub max_bytes: Option<u64>,
    /// What it does at either of those limits.
    pub overflow: Overflow,
    /// Where it sends messages that are rejected, expire or overflow.
    pub dead_letter_exchange: Option<Name>,
    /// The key that replaces a dead letter's own.
    pub dead_letter_key: Option<Name>,
    /// It dead-letters at least once: it holds each dead letter until other queues have taken it.
    pub holds_dead_letters: bool,
    /// How often a quorum queue takes a message back.
    pub delivery_limit: Option<u64>,
    /// 0 for a queue without priorities.
    pub max_priority: u8,
    /// It delivers to one consumer only, until that one leaves.
    pub single_active: bool,
}

impl Settings {
    /// Those of the modelled release. A queue on a broker has its own in [`super::LiveQueue`].
    pub fn of(queue: &Queue, policies: &Applied) -> Settings {
        Settings::in_release(queue, policies, BrokerVersion::MODELLED)
    }

    /// With the defaults of that release.
    pub fn in_release(queue: &Queue, policies: &Applied, release: BrokerVersion) -> Settings {
        let kind = QueueType::of(queue);
        let value = |key| effective(queue, policies, key).map(|(value, _)| value);
        let text = |key| value(key).and_then(Value::as_text);
        let integer = |key| value(key).and_then(Value::as_int);
        let amount = |key| integer(key).and_then(|number| u64::try_from(number).ok());
        let default_limit = (release.major >= 4).then_some(DEFAULT_DELIVERY_LIMIT);
        let delivery_limit = integer("delivery-limit").or(default_limit);
        Settings {
            kind,
            ttl: amount("message-ttl"),
            expires: amount("expires"),
            max_length: amount("max-length"),
            max_bytes: amount("max-length-bytes").filter(|_| kind != QueueType::Stream),
            overflow: match text("overflow") {
                Some("reject-publish") => Overflow::RejectPublish,
                Some("reject-publish-dlx") if kind == QueueType::Classic => {
                    Overflow::RejectPublishDlx
                }
                _ => Overflow::DropHead,
            },
            dead_letter_exchange: text("dead-letter-exchange").map(Name::from),
            dead_letter_key: text("dead-letter-routing-key").map(Name::from),
            holds_dead_letters: kind == QueueType::Quorum
                && text("dead-letter-strategy") == Some("at-least-once")
                && text("overflow") == Some("reject-publish")
                && text("dead-letter-exchange").is_some(),
            delivery_limit: delivery_limit
                .and_then(|limit| u64::try_from(limit).ok())
                .filter(|_| kind == QueueType::Quorum),
            // A maximum of 0 still makes a priority queue, with the priorities 0 and 1.
            max_priority: amount("max-priority").map_or(0, |max| max.clamp(1, 255) as u8),
            single_active: value("single-active-consumer") == Some(&Value::Bool(true)),
        }
    }
}
