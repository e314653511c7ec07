//! What the broker reports: facts with their causes, for others to animate and put into words.

use super::{ConsumerId, Delivery, Envelope, Settlement, Stored};
use crate::routing::{Hop, Route};
use crate::topology::{Binding, Destination, Exchange, Frame, Millis, Name, Policy, Queue};
use std::rc::Rc;

/// Counts a broker's events from 1.
pub type EventId = u64;

/// The event that something follows from. `None` for the direct effect of a command or a timer.
pub(super) type Cause = Option<EventId>;

/// One thing that happened in the broker.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Later events have higher ids.
    pub id: EventId,
    /// The event that this follows from. `None` for the direct effect of a command or a timer.
    pub cause: Option<EventId>,
    /// The broker's clock when it happened.
    pub time: Millis,
    /// What happened.
    pub what: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    /// An exchange was made. Declaring it again is no event.
    ExchangeDeclared(Rc<Exchange>),
    /// An exchange ceased to exist.
    ExchangeDeleted {
        /// The exchange that is gone.
        name: Name,
        /// What deleted it.
        why: Deletion,
    },
    /// A queue was made. It has its generated name, if it was given none.
    QueueDeclared(Rc<Queue>),
    /// A queue ceased to exist.
    QueueDeleted {
        /// The queue that is gone.
        name: Name,
        /// What deleted it.
        why: Deletion,
    },
    /// A binding was added.
    Bound(Rc<Binding>),
    /// A binding was removed, by a command or along with one of its ends.
    Unbound(Rc<Binding>),
    /// Another policy, or none, now applies to an exchange or a queue.
    PolicyApplied {
        /// The exchange or queue.
        to: Destination,
        /// The policy that applies from now on.
        policy: Option<Rc<Policy>>,
        /// Whether it is the queue's operator policy that changed.
        is_operator: bool,
    },
    /// The broker restarted.
    Restarted,

    /// A message enters its first exchange.
    Published {
        /// The connection that published it.
        client: Name,
        /// The message.
        envelope: Rc<Envelope>,
        /// Everywhere that it goes.
        route: Rc<Route>,
    },
    /// An exchange passes a message on to a queue or another exchange.
    Hopped {
        /// The message.
        envelope: Rc<Envelope>,
        /// The exchange that it leaves.
        from: Name,
        /// Where it goes, and by which bindings.
        hop: Hop,
    },
    /// An exchange has nowhere to send the message, though others may have.
    DeadEnd {
        /// The message.
        envelope: Rc<Envelope>,
        /// The exchange that it does not leave.
        exchange: Name,
        /// If false, the exchange's rules are not simulated, and a real broker may send it on.
        simulated: bool,
    },
    /// The message got as far as `exchange` and reached no queue at all. If `returned`, its
    /// publisher gets it back.
    Unroutable {
        /// The message.
        envelope: Rc<Envelope>,
        /// Where its way ended.
        exchange: Name,
        /// It was published as mandatory.
        returned: bool,
    },
    /// An exchange holds a message for its `x-delay`.
    Delayed {
        /// The exchange that holds it.
        exchange: Name,
        /// The message, whose deadline is when it is due.
        copy: Stored,
        /// How long it is held.
        wait: Millis,
    },
    /// A delayed message is due, and is routed.
    DelayEnded {
        /// The exchange that held it.
        exchange: Name,
        /// The message as it waited.
        copy: Stored,
        /// The message as it goes on, with its `x-delay` negated.
        envelope: Rc<Envelope>,
        /// Everywhere that it goes. It visits nothing if the exchange is gone.
        route: Rc<Route>,
    },
    /// A queue takes a message.
    Enqueued {
        /// The queue that takes it.
        queue: Name,
        /// The copy that the queue now holds.
        copy: Stored,
    },
    /// A full queue turns the message away. Unless it is a dead letter, its publisher gets a nack.
    Nacked {
        /// The queue that is full.
        queue: Name,
        /// The message.
        envelope: Rc<Envelope>,
    },
    /// A copy's stay in its queue ends, and not by an ack.
    Removed {
        /// The queue that it leaves.
        queue: Name,
        /// The copy that leaves.
        copy: Stored,
        /// What ended its stay.
        why: Exit,
    },

    /// `envelope` is the dead letter, on its way from the queue to its exchange.
    DeadLettered {
        /// The queue in which it died.
        queue: Name,
        /// The message, with this death recorded.
        envelope: Rc<Envelope>,
        /// Everywhere that it goes from the dead-letter exchange.
        route: Rc<Route>,
    },
    /// The queue's dead-letter exchange does not exist.
    DeadLetterLost {
        /// The queue in which the message died.
        queue: Name,
        /// The message that is lost.
        envelope: Rc<Envelope>,
        /// The exchange that is missing.
        exchange: Name,
    },
    /// A dead letter is kept out of a queue in which it has died before.
    CycleCut {
        /// The queue that it would have returned to.
        queue: Name,
        /// The dead letter.
        envelope: Rc<Envelope>,
    },
    /// Dead letters multiplied past the [`WorkLimits`](super::WorkLimits), so this message was
    /// dropped and not dead-lettered.
    Halted {
        /// The queue in which it died.
        queue: Name,
        /// The message.
        envelope: Rc<Envelope>,
    },
    /// A shovel gave up, and what it held goes back to its queue.
    ShovelStopped {
        /// The shovel's name.
        shovel: Name,
        /// Why its publish was refused. `None` if it met the limit on work.
        refusal: Option<super::Refusal>,
    },

    /// A queue that dead-letters at least once cannot hand a dead letter over, and keeps it.
    Held {
        /// The queue in which it died.
        queue: Name,
        /// The copy that died.
        copy: Stored,
        /// What stands in its way.
        why: Obstacle,
    },
    /// A queue no longer holds a dead letter.
    Unheld {
        /// The queue that held it.
        queue: Name,
        /// The copy that it held.
        copy: Stored,
        /// It was not handed over: the queue was deleted, or no longer dead-letters at least once.
        is_lost: bool,
    },

    /// A direct reply goes to its requester. It was in no queue, and needs no ack.
    Replied {
        /// The reply, and who got it. Its queue is the requester's address.
        delivery: Rc<Delivery>,
    },
    /// A direct reply is for a requester that has gone.
    ReplyLost {
        /// The reply.
        envelope: Rc<Envelope>,
    },
    /// What a producer hears of its publish, or would with confirms. A playback reports this.
    Answered {
        /// The producer.
        client: Name,
        /// The message that it published.
        envelope: Rc<Envelope>,
        /// What the broker did with it.
        reception: Reception,
        /// The producer asked for an ack or a nack.
        has_confirms: bool,
    },

    /// A consumer started.
    Subscribed {
        /// The new consumer.
        consumer: ConsumerId,
        /// The queue that it consumes from.
        queue: Name,
    },
    /// A consumer stopped.
    Unsubscribed {
        /// The consumer that stopped.
        consumer: ConsumerId,
        /// The queue that it consumed from.
        queue: Name,
        /// What stopped it.
        why: Parting,
    },
    /// With `auto_ack` this is the copy's end. Otherwise it is unacked until it is released.
    Delivered {
        /// The message, and who got it.
        delivery: Rc<Delivery>,
        /// The consumer sends no acks.
        auto_ack: bool,
    },
    /// A delivery is no longer unacked.
    Released {
        /// The message, and who held it.
        delivery: Rc<Delivery>,
        /// What released it.
        why: Release,
    },
    /// A consumer could not publish what it meant to. A playback reports this, and no broker.
    Unsent {
        /// The consumer.
        client: Name,
        /// The message that it got.
        envelope: Rc<Envelope>,
        /// What stood in its way, as a sentence.
        why: String,
    },
    /// A released copy is ready again.
    Requeued {
        /// The queue that has it back.
        queue: Name,
        /// The copy, in its new place.
        copy: Stored,
    },
    /// A connection closed.
    Disconnected {
        /// Whose connection it was.
        client: Name,
    },

    /// The broker got a STOMP frame.
    FrameReceived {
        /// The connection that sent it.
        client: Name,
        /// What the client sent.
        frame: Rc<Frame>,
    },
    /// The broker sent a STOMP frame.
    FrameSent {
        /// The connection that gets it.
        client: Name,
        /// What the broker sent.
        frame: Rc<Frame>,
    },
}

/// Why a queue holds a dead letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Its dead-letter exchange does not exist.
    NoExchange,
    /// It reaches no queue.
    NoRoute,
    /// It has died before in the queues that it reaches.
    Cycle,
    /// A full queue refuses it.
    Refused,
    /// Older ones are stuck, and only so many are tried at a time.
    Backlog,
}

/// What became of a publish, as far as its publisher can know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reception {
    /// Every queue that it reached took it. The confirm is an ack.
    Taken,
    /// It reached no queue. The confirm is an ack all the same.
    Dropped,
    /// It reached no queue and is mandatory, so it comes back ahead of its ack.
    Returned,
    /// A full queue turned it away. The confirm is a nack.
    Refused,
}

/// Why an exchange or a queue ceased to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deletion {
    /// A client deleted it.
    Requested,
    /// It is auto-delete, and lost its last consumer or binding.
    AutoDelete,
    /// The queue was unused for as long as its `x-expires` or its policy allows.
    Expired,
    /// The queue was exclusive to a connection that closed.
    OwnerLeft,
    /// It was not durable, and the broker restarted.
    Restart,
}

/// Why a copy left its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The queue was over a length limit, and dropped its head.
    Overflow,
    /// Its time to live ran out.
    Expired,
    /// A consumer rejected it, and did not requeue it.
    Rejected,
    /// It came back to a quorum queue more often than the queue allows.
    DeliveryLimit,
    /// The queue was purged.
    Purged,
    /// The queue was deleted.
    QueueDeleted,
    /// [`Command::MoveMessages`](super::Command::MoveMessages) took it to another queue.
    Moved,
    /// It did not survive a restart.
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
    /// Its client cancelled it.
    Cancelled,
    /// Its connection closed.
    Disconnected,
    /// Its queue was deleted.
    QueueDeleted,
}

/// Why a delivery is no longer unacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// The consumer acked, rejected or requeued it.
    Settled(Settlement),
    /// The consumer's connection closed.
    Disconnected,
    /// Its queue was deleted.
    QueueDeleted,
}

impl EventKind {
    /// The message that this happened to.
    pub fn envelope(&self) -> Option<&Rc<Envelope>> {
        match self {
            EventKind::Published { envelope, .. }
            | EventKind::Hopped { envelope, .. }
            | EventKind::DeadEnd { envelope, .. }
            | EventKind::DelayEnded { envelope, .. }
            | EventKind::Nacked { envelope, .. }
            | EventKind::DeadLettered { envelope, .. }
            | EventKind::DeadLetterLost { envelope, .. }
            | EventKind::CycleCut { envelope, .. }
            | EventKind::ReplyLost { envelope }
            | EventKind::Answered { envelope, .. }
            | EventKind::Halted { envelope, .. }
            | EventKind::Unsent { envelope, .. }
            | EventKind::Unroutable { envelope, .. } => Some(envelope),
            EventKind::Enqueued { copy, .. }
            | EventKind::Delayed { copy, .. }
            | EventKind::Removed { copy, .. }
            | EventKind::Held { copy, .. }
            | EventKind::Unheld { copy, .. }
            | EventKind::Requeued { copy, .. } => Some(&copy.envelope),
            EventKind::Replied { delivery } => Some(&delivery.copy.envelope),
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
            | EventKind::Held { queue, .. }
            | EventKind::Unheld { queue, .. }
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
    pub work: u64,
    recorded: EventId,
    events: Vec<Event>,
}

impl Journal {
    pub fn record(&mut self, cause: Cause, what: EventKind) -> Cause {
        self.recorded += 1;
        self.work += what.work();
        self.events.push(Event { id: self.recorded, cause, time: self.now, what });
        Some(self.recorded)
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
