use super::{ConsumerId, DeliveryTag, Envelope};
use crate::topology::{
    Binding, Exchange, Frame, Message, Millis, Name, Policy, PolicyId, Queue, Shovel, Value,
};
use std::rc::Rc;

/// Something that a client or an operator asks of the broker.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Makes an exchange, or checks that the existing one is equivalent.
    DeclareExchange(Rc<Exchange>),
    /// Deletes an exchange with its bindings. One that does not exist is no error.
    DeleteExchange {
        /// The exchange to delete.
        name: Name,
        /// Refuse if it is the source of a binding.
        if_unused: bool,
    },
    /// Makes a queue, or checks that the existing one is equivalent. The broker names a queue whose
    /// name is empty.
    DeclareQueue(Rc<Queue>),
    /// Deletes a queue with its messages and bindings. One that does not exist is no error.
    DeleteQueue {
        /// The queue to delete.
        name: Name,
        /// Refuse if it has consumers.
        if_unused: bool,
        /// Refuse if it has ready messages.
        if_empty: bool,
    },
    /// Drops the ready messages of this queue. Unacked ones stay.
    Purge(Name),
    /// Not AMQP: what an operator does with a shovel, so that a renamed queue keeps its messages.
    MoveMessages {
        /// The queue whose ready messages are taken.
        from: Name,
        /// The queue that gets them.
        to: Name,
    },
    /// Adds a binding. Both of its ends must exist.
    Bind(Rc<Binding>),
    /// Removes a binding, if it is there.
    Unbind(Rc<Binding>),
    /// Sets a policy or an operator policy, in place of any of its kind that has its name.
    SetPolicy(Rc<Policy>),
    /// Removes a policy or an operator policy.
    DeletePolicy(PolicyId),
    /// Routes a message, and hands a copy to each queue that it reaches.
    Publish(Rc<Message>),
    /// As `Publish`, for a consumer's sequel to a message, which keeps that one's number.
    Relay(Rc<Envelope>),
    /// Starts a consumer.
    Consume(Subscription),
    /// Stops a consumer, which can still settle what it holds.
    Cancel(ConsumerId),
    /// Acks, rejects or requeues a delivery that the client holds.
    Settle {
        /// The delivery to settle.
        tag: DeliveryTag,
        /// Also settle the client's older deliveries.
        multiple: bool,
        /// What becomes of the messages.
        settlement: Settlement,
    },
    /// Runs the client as a shovel until it disconnects. Its queues must exist.
    StartShovel {
        /// Its settings.
        shovel: Shovel,
        /// The name for its queue on a source exchange. If empty, the broker chooses one.
        own_queue: Name,
    },
    /// Closes the client's connection: its unacked messages return to their queues, and its
    /// exclusive queues are deleted.
    Disconnect,
    /// A frame from a STOMP client. The reply, even an ERROR, is an
    /// [`EventKind::FrameSent`](super::EventKind::FrameSent).
    Stomp(Rc<Frame>),
    /// Lets this many milliseconds pass, in which messages and queues may expire.
    Advance(Millis),
    /// As `Advance`, but stops early once it has done a slice of work, so that a caller can draw
    /// in between. Going on from there gives the same result as not stopping.
    AdvanceInPart(Millis),
    /// Restarts the broker. Every connection closes, and what is not durable is lost.
    Restart,
}

impl Command {
    /// A refusal closes the channel that it came on. Consumers have another, and operators none.
    /// But direct replies come on the channel that publishes.
    pub(super) fn is_on_publishing_channel(&self) -> bool {
        use Command::{Consume, DeletePolicy, MoveMessages, SetPolicy, Settle};
        match self {
            Consume(wanted) => *wanted.queue == *Queue::REPLY_TO,
            Settle { .. } | SetPolicy(_) | DeletePolicy(_) | MoveMessages { .. } => false,
            _ => true,
        }
    }

    /// False for the commands of everyday traffic.
    pub(super) fn can_change_routes(&self) -> bool {
        use Command::{Advance, AdvanceInPart, Publish, Relay, Settle};
        !matches!(self, Publish(_) | Relay(_) | Settle { .. } | Advance(_) | AdvanceInPart(_))
    }
}

/// What a consumer asks for with `basic.consume`.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    /// Who consumes.
    pub consumer: ConsumerId,
    /// The queue to consume from.
    pub queue: Name,
    /// 0 is no limit.
    pub prefetch: u16,
    /// A message counts as acked as soon as it is delivered.
    pub auto_ack: bool,
    /// The `x-priority` argument, which the broker refuses unless it is a whole number.
    pub priority: Value,
    /// No other consumer may use the queue meanwhile.
    pub exclusive: bool,
}

impl Subscription {
    /// The only consumer of `client`. It acks by hand, and has no prefetch limit.
    pub fn new(client: &str, queue: &str) -> Subscription {
        Subscription {
            consumer: ConsumerId::sole(&client.into()),
            queue: queue.into(),
            prefetch: 0,
            auto_ack: false,
            priority: Value::Int(0),
            exclusive: false,
        }
    }
}

/// What a consumer says of a delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Settlement {
    /// It is done with, and leaves its queue.
    Ack,
    /// It leaves its queue, for the dead-letter exchange if the queue has one.
    Reject,
    /// It returns to its queue, to be delivered again.
    Requeue,
}
