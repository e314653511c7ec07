//! The queue arguments that the broker knows: which types of queue take each, and what it holds.

use super::QueueType::{self, Classic, Quorum, Stream};
use crate::broker::Config;
use crate::broker::reason::Reason;
use crate::broker::rules::MAX_TTL;
use crate::broker::shape::Shape;
use crate::topology::{Queue, Value};

const ARGUMENTS: [(&str, &[QueueType], Shape); 22] = [
    ("x-queue-type", &[Classic, Quorum, Stream], Shape::OneOf(&["classic", "quorum", "stream"])),
    ("x-expires", &[Classic, Quorum], Shape::Whole(1, MAX_TTL)),
    ("x-message-ttl", &[Classic, Quorum], Shape::Whole(0, MAX_TTL)),
    ("x-dead-letter-exchange", &[Classic, Quorum], Shape::Text),
    ("x-dead-letter-routing-key", &[Classic, Quorum], Shape::Text),
    ("x-dead-letter-strategy", &[Quorum], Shape::DEAD_LETTER_STRATEGY),
    ("x-max-length", &[Classic, Quorum], Shape::COUNT),
    ("x-max-length-bytes", &[Classic, Quorum, Stream], Shape::COUNT),
    ("x-max-in-memory-length", &[Quorum], Shape::COUNT),
    ("x-max-in-memory-bytes", &[Quorum], Shape::COUNT),
    ("x-max-priority", &[Classic], Shape::Whole(0, 255)),
    ("x-overflow", &[Classic, Quorum], Shape::OVERFLOW),
    ("x-queue-mode", &[Classic], Shape::QUEUE_MODE),
    ("x-queue-version", &[Classic], Shape::Whole(1, 2)),
    ("x-single-active-consumer", &[Classic, Quorum], Shape::Flag),
    ("x-delivery-limit", &[Quorum], Shape::Any),
    ("x-quorum-initial-group-size", &[Quorum], Shape::POSITIVE),
    ("x-queue-master-locator", &[Classic], Shape::Any),
    ("x-queue-leader-locator", &[Classic, Quorum, Stream], Shape::LOCATOR),
    ("x-max-age", &[Stream], Shape::Age),
    ("x-stream-max-segment-size-bytes", &[Stream], Shape::SEGMENT_SIZE),
    ("x-initial-cluster-size", &[Stream], Shape::POSITIVE),
];

/// A stream checks this one by itself. Other types ignore it, and no redeclaration compares it.
const FILTER_SIZE: &str = "x-stream-filter-size-bytes";

/// The arguments that this type of queue takes.
pub(in crate::broker) fn arguments_of(kind: QueueType) -> impl Iterator<Item = &'static str> {
    let taken = ARGUMENTS.iter().filter(move |(_, types, _)| types.contains(&kind));
    taken.map(|(name, ..)| *name)
}

/// Whether only other types of queue take this argument. Old releases kept those, and ignored them.
pub(super) fn is_of_other_type(name: &str, kind: QueueType) -> bool {
    ARGUMENTS.iter().any(|(known, types, _)| *known == name && !types.contains(&kind))
}

/// Arguments that the broker does not know are kept and ignored.
pub(in crate::broker) fn check_arguments(queue: &Queue, config: &Config) -> Result<(), Reason> {
    let (kind, arguments) = (QueueType::of(queue), &queue.arguments);
    let is_export = config.exported_by.is_some();
    for (name, types, shape) in ARGUMENTS {
        let Some(value) = arguments.get(name) else { continue };
        if is_export {
            if types.contains(&kind) {
                shape.in_any_release(name.trim_start_matches("x-")).check(name, value)?;
            }
        } else if !types.contains(&kind) {
            return Err(Reason::ArgumentOfOtherType { name, kind });
        } else if !names_default_type(name, value) {
            shape.check(name, value)?;
        }
    }
    if arguments.get(Queue::DEAD_LETTER_KEY).is_some()
        && arguments.get(Queue::DEAD_LETTER_EXCHANGE).is_none()
        && kind != Stream
    {
        return Err(Reason::DeadLetterKeyAlone);
    }
    if kind != Classic
        && (!queue.durable || queue.exclusive || queue.auto_delete || queue.name.is_empty())
    {
        return Err(Reason::NotDurable(kind));
    }
    match arguments.get(FILTER_SIZE) {
        Some(size) if kind == Stream && !is_export => check_filter_size(size),
        _ => Ok(()),
    }
}

/// Some releases wrote `undefined` for a queue that was given no type, so the broker takes that.
fn names_default_type(name: &str, value: &Value) -> bool {
    name == QueueType::ARGUMENT && value.as_text() == Some("undefined")
}

/// The broker compares it with its limits, and does not ask whether it is whole.
fn check_filter_size(size: &Value) -> Result<(), Reason> {
    match size {
        Value::Float(number) if (16.0..=255.0).contains(number) => Ok(()),
        _ => Shape::FILTER_SIZE.check(FILTER_SIZE, size),
    }
}
