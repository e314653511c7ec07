//! The queue arguments that the broker knows: which types of queue take each, and what it holds.

use super::QueueType::{self, Classic, Quorum, Stream};
use crate::broker::rules::{MAX_TTL, Shape, check_same};
use crate::broker::{Code, Refusal};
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
    ("x-stream-max-segment-size-bytes", &[Stream], Shape::COUNT),
    ("x-initial-cluster-size", &[Stream], Shape::POSITIVE),
];

/// Arguments that the broker does not know are kept and ignored.
pub(in crate::broker) fn check_arguments(queue: &Queue) -> Result<(), Refusal> {
    let refuse = |advice: String| Err(Code::PreconditionFailed.because(advice));
    let (kind, arguments) = (QueueType::of(queue), &queue.arguments);
    for (name, types, shape) in ARGUMENTS {
        let Some(value) = arguments.get(name) else { continue };
        if !types.contains(&kind) {
            return refuse(format!("A {} queue takes no {name}. Remove it.", kind.name()));
        }
        shape.check(name, value).or_else(refuse)?;
    }
    if arguments.get("x-dead-letter-routing-key").is_some()
        && arguments.get("x-dead-letter-exchange").is_none()
    {
        return refuse("A dead-letter key needs a dead-letter exchange. Set one first.".into());
    }
    if kind != Classic
        && (!queue.durable || queue.exclusive || queue.auto_delete || queue.name.is_empty())
    {
        return refuse(format!(
            "A {} queue must be named and durable, and neither exclusive nor auto-delete.",
            kind.name()
        ));
    }
    Ok(())
}

/// Naming a default is a difference, except for the type.
pub(super) fn check_same_arguments(existing: &Queue, wanted: &Queue) -> Result<(), Refusal> {
    let kind = QueueType::of(existing);
    let known = ARGUMENTS.iter().filter(|(_, types, _)| types.contains(&kind));
    known.into_iter().try_for_each(|(name, ..)| {
        let default = (*name == "x-queue-type").then(|| Value::from("classic"));
        let [is, asked] = [existing, wanted].map(|it| it.arguments.get(name).or(default.as_ref()));
        check_same(&existing.name, name, is, asked)
    })
}
