//! What the broker reports: facts with their causes, for others to animate and put into words.

use super::{Envelope, Stored};
use crate::routing::{Hop, Route};
use crate::topology::{Binding, Exchange, Millis, Name, Queue};
use std::rc::Rc;

pub type EventId = u64;

/// The event that something follows from. `None` when it is the direct effect of a command.
pub(super) type Cause = Option<EventId>;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub id: EventId,
    pub cause: Option<EventId>,
    pub time: Millis,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    ExchangeDeclared(Rc<Exchange>),
    ExchangeDeleted {
        name: Name,
        why: Deletion,
    },
    QueueDeclared(Rc<Queue>),
    QueueDeleted {
        name: Name,
        why: Deletion,
    },
    Bound(Rc<Binding>),
    Unbound(Rc<Binding>),

    /// A message enters its first exchange.
    Published {
        envelope: Rc<Envelope>,
        route: Rc<Route>,
    },
    Hopped {
        envelope: Rc<Envelope>,
        from: Name,
        hop: Hop,
    },
    /// An exchange has nowhere to send the message, though others may have.
    DeadEnd {
        envelope: Rc<Envelope>,
        exchange: Name,
        simulated: bool,
    },
    /// The message got as far as `exchange` and reached no queue at all. If `returned`, its
    /// publisher gets it back.
    Unroutable {
        envelope: Rc<Envelope>,
        exchange: Name,
        returned: bool,
    },
    Enqueued {
        queue: Name,
        copy: Stored,
    },
    /// A full queue turns the message away, and its publisher gets a nack.
    Nacked {
        queue: Name,
        envelope: Rc<Envelope>,
    },
    /// A ready message leaves its queue, and not for a consumer.
    Removed {
        queue: Name,
        copy: Stored,
        why: Exit,
    },
}

/// Why an exchange or a queue ceased to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deletion {
    Requested,
    AutoDelete,
}

/// Why a copy left its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Overflow,
    Purged,
    QueueDeleted,
    Moved,
}

impl What {
    /// The message that this happened to.
    pub fn envelope(&self) -> Option<&Rc<Envelope>> {
        match self {
            What::Published { envelope, .. }
            | What::Hopped { envelope, .. }
            | What::DeadEnd { envelope, .. }
            | What::Nacked { envelope, .. }
            | What::Unroutable { envelope, .. } => Some(envelope),
            What::Enqueued { copy, .. } | What::Removed { copy, .. } => Some(&copy.envelope),
            _ => None,
        }
    }

    /// The queue whose state this changes.
    pub fn queue(&self) -> Option<&Name> {
        match self {
            What::QueueDeclared(queue) => Some(&queue.name),
            What::QueueDeleted { name: queue, .. }
            | What::Enqueued { queue, .. }
            | What::Nacked { queue, .. }
            | What::Removed { queue, .. } => Some(queue),
            _ => None,
        }
    }
}

/// Numbers and stamps the events of the command under way.
#[derive(Default)]
pub(super) struct Journal {
    pub now: Millis,
    recorded: EventId,
    events: Vec<Event>,
}

impl Journal {
    pub fn record(&mut self, cause: Cause, what: What) -> Cause {
        self.recorded += 1;
        self.events.push(Event { id: self.recorded, cause, time: self.now, what });
        Some(self.recorded)
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
