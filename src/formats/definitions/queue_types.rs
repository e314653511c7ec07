//! A file states a queue's type in up to three places. A document has only `x-queue-type`.

use super::json::text_in;
use crate::document::Vhost;
use crate::topology::{Extras, Queue, Value};

pub(super) const ARGUMENT: &str = "x-queue-type";
pub(super) const DEFAULT: &str = "default_queue_type";
pub(super) const NAMES: [&str; 3] = ["classic", "quorum", "stream"];

/// The type with this name, or with this Erlang module, as some exports have it.
pub(super) fn named(text: &str) -> Option<&'static str> {
    let module = text.strip_prefix("rabbit_").and_then(|rest| rest.strip_suffix("_queue"));
    NAMES.into_iter().find(|name| *name == module.unwrap_or(text))
}

/// The vhost's default as an import reads it, unless that is classic.
fn default_on_import(vhost: &Vhost) -> Option<&'static str> {
    named(text_in(vhost.extras.get("metadata")?, DEFAULT)?).filter(|kind| *kind != "classic")
}

fn can_be_replicated(queue: &Queue) -> bool {
    queue.durable && !queue.exclusive && !queue.auto_delete
}

/// In an export, a queue without the argument is of the type that its entry or its vhost states.
pub(super) fn as_exported(mut queue: Queue, vhost: &Vhost) -> Queue {
    if queue.arguments.get(ARGUMENT).is_some() {
        return queue;
    }
    let stated_in = |extras: &Extras, field| named(extras.get(field)?.as_text()?);
    let default = stated_in(&vhost.extras, DEFAULT).filter(|kind| *kind != "classic");
    let default = default.or(default_on_import(vhost)).filter(|_| can_be_replicated(&queue));
    let kind = stated_in(&queue.extras, "type").or(default);
    if kind != Some("classic") || default.is_some() {
        queue.arguments.set(ARGUMENT, kind.map(Value::from));
    }
    queue
}

/// An import ignores the entry's `type`, and gives a queue its vhost's default if it can be that.
pub(super) fn as_imported(mut queue: Queue, vhost: &Vhost) -> Queue {
    match queue.arguments.get(ARGUMENT) {
        Some(stated) if stated.as_text() != Some("undefined") => {}
        None if !can_be_replicated(&queue) => {}
        _ => queue.arguments.set(ARGUMENT, default_on_import(vhost).map(Value::from)),
    }
    queue
}

/// A classic queue has to say so where the vhost's default is another type.
pub(super) fn as_written(queue: &Queue, vhost: &Vhost) -> Queue {
    let mut queue = queue.clone();
    if queue.arguments.get(ARGUMENT).is_none()
        && can_be_replicated(&queue)
        && default_on_import(vhost).is_some()
    {
        queue.arguments.insert(ARGUMENT, "classic");
    }
    queue
}
