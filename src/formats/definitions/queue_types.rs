//! A file states a queue's type in up to three places. A document has only `x-queue-type`.

use crate::document::Vhost;
use crate::topology::{Extras, Queue, Value};

const ARGUMENT: &str = "x-queue-type";
const DEFAULT: &str = "default_queue_type";

fn extra<'a>(extras: &'a Extras, field: &str) -> Option<&'a Value> {
    extras.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
}

fn is_replicated(kind: &&str) -> bool {
    matches!(*kind, "quorum" | "stream")
}

/// What the vhost's default would make of a queue without the argument, unless that is classic.
fn by_default<'a>(queue: &Queue, vhost: &'a Vhost) -> Option<&'a str> {
    let in_metadata = || match extra(&vhost.extras, "metadata")? {
        Value::Nested(fields) => fields.iter().find(|it| it.0 == DEFAULT)?.1.as_text(),
        _ => None,
    };
    let stated = extra(&vhost.extras, DEFAULT).and_then(Value::as_text).filter(is_replicated);
    let kind = stated.or_else(in_metadata).filter(is_replicated);
    kind.filter(|_| queue.durable && !queue.exclusive && !queue.auto_delete)
}

/// Without the argument, a queue is of the type that its entry, or else its vhost, states.
pub(super) fn as_read(mut queue: Queue, vhost: &Vhost) -> Queue {
    if queue.arguments.get(ARGUMENT).is_none() {
        let stated = extra(&queue.extras, "type").and_then(Value::as_text);
        let kind = match by_default(&queue, vhost) {
            Some(default) => {
                stated.filter(|it| *it == "classic" || is_replicated(it)).or(Some(default))
            }
            None => stated.filter(is_replicated),
        };
        queue.arguments.set(ARGUMENT, kind.map(Value::from));
    }
    queue
}

/// A classic queue has to say so where the vhost's default is another type.
pub(super) fn as_written(queue: &Queue, vhost: &Vhost) -> Queue {
    let mut queue = queue.clone();
    if queue.arguments.get(ARGUMENT).is_none() && by_default(&queue, vhost).is_some() {
        queue.arguments.insert(ARGUMENT, "classic");
    }
    queue
}
