use super::{ConsumerId, DeliveryTag};
use crate::topology::{Binding, Exchange, Frame, Message, Millis, Name, Policy, Queue, Value};
use std::rc::Rc;

/// Something that a client or an operator asks of the broker.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    DeclareExchange(Rc<Exchange>),
    DeleteExchange {
        name: Name,
        if_unused: bool,
    },
    DeclareQueue(Rc<Queue>),
    DeleteQueue {
        name: Name,
        if_unused: bool,
        if_empty: bool,
    },
    Purge(Name),
    /// Not AMQP: what an operator does with a shovel, so that a renamed queue keeps its messages.
    MoveMessages {
        from: Name,
        to: Name,
    },
    Bind(Rc<Binding>),
    Unbind(Rc<Binding>),
    SetPolicy(Rc<Policy>),
    DeletePolicy(Name),
    Publish(Rc<Message>),
    Consume(Subscription),
    Cancel(ConsumerId),
    /// `multiple` takes in the client's older deliveries too.
    Settle {
        tag: DeliveryTag,
        multiple: bool,
        settlement: Settlement,
    },
    Disconnect,
    Stomp(Rc<Frame>),
    Advance(Millis),
    Restart,
}

impl Command {
    /// A refusal closes the channel that it came on. Consumers have another, and operators none.
    pub(super) fn is_on_publishing_channel(&self) -> bool {
        use Command::{Consume, DeletePolicy, MoveMessages, SetPolicy, Settle};
        !matches!(
            self,
            Consume(_) | Settle { .. } | SetPolicy(_) | DeletePolicy(_) | MoveMessages { .. }
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    pub consumer: ConsumerId,
    pub queue: Name,
    /// 0 is no limit.
    pub prefetch: u16,
    pub auto_ack: bool,
    /// The `x-priority` argument, which the broker refuses unless it is a whole number.
    pub priority: Value,
    pub exclusive: bool,
}

/// What a consumer says of a delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Settlement {
    Ack,
    Reject,
    Requeue,
}
