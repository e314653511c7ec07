use crate::topology::{Binding, Exchange, Message, Name, Queue};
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
    Publish(Rc<Message>),
}
