//! What the broker reports: facts with their causes, for others to animate and put into words.

use super::{ConsumerId, Delivery, Envelope, Settlement, Stored};
use crate::routing::{Hop, Route};
use crate::topology::{Binding, Destination, Exchange, Frame, Millis, Name, Policy, Queue};
use std::rc::Rc;

pub type EventId = u64;

/// The event that something follows from. `None` for the direct effect of a command or a timer.
pub(super) type Cause = Option<EventId>;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub id: EventId,
    pub cause: Option<EventId>,
    pub time: Millis,
    pub what: EventKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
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
    /// Another policy, or none, now applies to an exchange or a queue.
    PolicyApplied {
        to: Destination,
        policy: Option<Rc<Policy>>,
    },
    Restarted,

    /// A message enters its first exchange.
    Published {
        client: Name,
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
    /// A full queue turns the message away. Unless it is a dead letter, its publisher gets a nack.
    Nacked {
        queue: Name,
        envelope: Rc<Envelope>,
    },
    /// A copy's stay in its queue ends, and not by an ack.
    Removed {
        queue: Name,
        copy: Stored,
        why: Exit,
    },

    /// `envelope` is the dead letter, on its way from the queue to its exchange.
    DeadLettered {
        queue: Name,
        envelope: Rc<Envelope>,
        route: Rc<Route>,
    },
    /// The queue's dead-letter exchange does not exist.
    DeadLetterLost {
        queue: Name,
        envelope: Rc<Envelope>,
        exchange: Name,
    },
    /// A dead letter is kept out of a queue in which it has died before.
    CycleCut {
        queue: Name,
        envelope: Rc<Envelope>,
    },
    /// Dead letters multiplied past the budget for one instant, and this one was let go.
    Halted {
        queue: Name,
        envelope: Rc<Envelope>,
    },

    Subscribed {
        consumer: ConsumerId,
        queue: Name,
    },
    Unsubscribed {
        consumer: ConsumerId,
        queue: Name,
        why: Parting,
    },
    /// With `auto_ack` this is the copy's end. Otherwise it is unacked until it is released.
    Delivered {
        delivery: Rc<Delivery>,
        auto_ack: bool,
    },
    Released {
        delivery: Rc<Delivery>,
        why: Release,
    },
    /// A released copy is ready again.
    Requeued {
        queue: Name,
        copy: Stored,
    },
    Disconnected {
        client: Name,
    },

    FrameReceived {
        client: Name,
        frame: Rc<Frame>,
    },
    FrameSent {
        client: Name,
        frame: Rc<Frame>,
    },
}

/// Why an exchange or a queue ceased to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deletion {
    Requested,
    AutoDelete,
    Expired,
    OwnerLeft,
    Restart,
}

/// Why a copy left its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Overflow,
    Expired,
    Rejected,
    DeliveryLimit,
    Purged,
    QueueDeleted,
    Moved,
    Restart,
}

impl Exit {
    /// As `x-death` names it. `None` for what is never dead-lettered.
    pub fn death_reason(self) -> Option<&'static str> {
        match self {
            Exit::Overflow => Some("maxlen"),
            Exit::Expired => Some("expired"),
            Exit::Rejected => Some("rejected"),
            Exit::DeliveryLimit => Some("delivery_limit"),
            Exit::Purged | Exit::QueueDeleted | Exit::Moved | Exit::Restart => None,
        }
    }
}

/// Why a consumer stopped consuming.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    Cancelled,
    Disconnected,
    QueueDeleted,
}

/// Why a delivery is no longer unacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    Settled(Settlement),
    Disconnected,
    QueueDeleted,
}

impl EventKind {
    /// The message that this happened to.
    pub fn envelope(&self) -> Option<&Rc<Envelope>> {
        match self {
            EventKind::Published { envelope, .. }
            | EventKind::Hopped { envelope, .. }
            | EventKind::DeadEnd { envelope, .. }
            | EventKind::Nacked { envelope, .. }
            | EventKind::DeadLettered { envelope, .. }
            | EventKind::DeadLetterLost { envelope, .. }
            | EventKind::CycleCut { envelope, .. }
            | EventKind::Halted { envelope, .. }
            | EventKind::Unroutable { envelope, .. } => Some(envelope),
            EventKind::Enqueued { copy, .. }
            | EventKind::Removed { copy, .. }
            | EventKind::Requeued { copy, .. } => Some(&copy.envelope),
            EventKind::Delivered { delivery, .. } | EventKind::Released { delivery, .. } => {
                Some(&delivery.copy.envelope)
            }
            _ => None,
        }
    }

    /// The queue whose state this changes.
    pub fn queue(&self) -> Option<&Name> {
        match self {
            EventKind::QueueDeclared(queue) => Some(&queue.name),
            EventKind::Delivered { delivery, .. } | EventKind::Released { delivery, .. } => {
                Some(&delivery.queue)
            }
            EventKind::QueueDeleted { name: queue, .. }
            | EventKind::Enqueued { queue, .. }
            | EventKind::Nacked { queue, .. }
            | EventKind::Requeued { queue, .. }
            | EventKind::Subscribed { queue, .. }
            | EventKind::Unsubscribed { queue, .. }
            | EventKind::Removed { queue, .. } => Some(queue),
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
    pub fn record(&mut self, cause: Cause, what: EventKind) -> Cause {
        self.recorded += 1;
        self.events.push(Event { id: self.recorded, cause, time: self.now, what });
        Some(self.recorded)
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
