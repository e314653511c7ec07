//! A message inside the broker.

use crate::routing::Address;
use crate::topology::{Message, Name, Table};
use std::rc::Rc;

/// Counts published messages from 1.
pub type MessageId = u64;

/// Counts the copies that queues take, so it also gives their order of arrival.
pub type CopyId = u64;

/// A message on its way to queues.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    pub id: MessageId,
    /// As it was published.
    pub message: Rc<Message>,
    pub exchange: Name,
    /// The routing key, then those of `CC` and `BCC`.
    pub keys: Vec<Name>,
    pub headers: Table,
}

impl Envelope {
    pub fn new(id: MessageId, message: Rc<Message>) -> Envelope {
        let (keys, headers) = (message.keys(), message.visible_headers());
        Envelope { id, exchange: message.exchange.clone(), keys, headers, message }
    }

    pub fn routing_key(&self) -> &Name {
        &self.keys[0]
    }

    pub fn address(&self) -> Address<'_> {
        Address { keys: &self.keys, headers: &self.headers }
    }
}

/// One queue's copy of a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub id: CopyId,
    pub envelope: Rc<Envelope>,
}
