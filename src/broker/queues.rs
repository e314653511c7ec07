//! Declaring, emptying and deleting queues.

use super::rules::{self, check_same};
use super::{Broker, Cause, Code, Deletion, Envelope, Exit, Ready, Refusal, Stored, What};
use crate::topology::{Destination, Name, Queue, Value};
use std::rc::Rc;

/// A queue that exists.
pub struct LiveQueue {
    pub declared: Rc<Queue>,
    pub ready: Ready,
}

impl Broker {
    pub(super) fn declare_queue(&mut self, mut queue: Rc<Queue>) -> Result<(), Refusal> {
        let name = rules::stripped(&queue.name);
        if name != queue.name {
            Rc::make_mut(&mut queue).name = name.clone();
        }
        rules::check_queue(&queue)?;
        if let Some(LiveQueue { declared, .. }) = self.queues.get(&name) {
            check_same(&name, "durable", Some(declared.durable), Some(queue.durable))?;
            return check_same(
                &name,
                "auto-delete",
                Some(declared.auto_delete),
                Some(queue.auto_delete),
            );
        }
        self.router.add_queue(name.clone());
        self.queues.insert(name, LiveQueue { declared: queue.clone(), ready: Ready::default() });
        self.record(None, What::QueueDeclared(queue));
        Ok(())
    }

    pub(super) fn delete_queue(&mut self, name: &Name, if_empty: bool) -> Result<(), Refusal> {
        let name = rules::stripped(name);
        let Some(queue) = self.queues.get(&name) else { return Ok(()) };
        if if_empty && !queue.ready.is_empty() {
            let advice = format!("“{name}” holds messages. Purge it, or leave out if-empty.");
            return Err(Code::PreconditionFailed.because(advice));
        }
        self.empty(&name, Exit::QueueDeleted);
        self.queues.swap_remove(&name);
        let unbound = self.router.remove(&Destination::Queue(name.clone()));
        let deleted = self.record(None, What::QueueDeleted { name, why: Deletion::Requested });
        self.after_unbinding(unbound, deleted);
        Ok(())
    }

    pub(super) fn purge(&mut self, name: &Name) -> Result<(), Refusal> {
        self.queue(name).ok_or_else(|| Refusal::missing("queue", name))?;
        self.empty(name, Exit::Purged);
        Ok(())
    }

    pub(super) fn move_messages(&mut self, from: &Name, to: &Name) -> Result<(), Refusal> {
        self.queue(to).ok_or_else(|| Refusal::missing("queue", to))?;
        for (envelope, removed) in self.empty(from, Exit::Moved) {
            self.enqueue(to, envelope, removed);
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, name: &Name, envelope: Rc<Envelope>, cause: Cause) {
        let Some(queue) = self.queues.get_mut(name) else { return };
        let arguments = &queue.declared.arguments;
        let limit = arguments.get("x-max-length").and_then(Value::as_int);
        let is_full = limit.is_some_and(|limit| queue.ready.len() as i64 >= limit);
        if is_full && arguments.text("x-overflow").is_some_and(|mode| mode != "drop-head") {
            self.record(cause, What::Nacked { queue: name.clone(), envelope });
            return;
        }
        self.copies_made += 1;
        let copy = Stored { id: self.copies_made, envelope };
        queue.ready.insert(copy.clone());
        let dropped = if is_full { queue.ready.pop() } else { None };
        let enqueued = self.record(cause, What::Enqueued { queue: name.clone(), copy });
        if let Some(copy) = dropped {
            self.record(enqueued, What::Removed { queue: name.clone(), copy, why: Exit::Overflow });
        }
    }

    fn empty(&mut self, name: &Name, why: Exit) -> Vec<(Rc<Envelope>, Cause)> {
        let mut removed = Vec::new();
        while let Some(copy) = self.queues.get_mut(name).and_then(|queue| queue.ready.pop()) {
            let envelope = copy.envelope.clone();
            removed.push((
                envelope,
                self.record(None, What::Removed { queue: name.clone(), copy, why }),
            ));
        }
        removed
    }
}
