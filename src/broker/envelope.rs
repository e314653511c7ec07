//! A message inside the broker.

use super::{Exit, rules};
use crate::routing::Address;
use crate::topology::{Message, Millis, Name, Table};
use std::rc::Rc;

/// Counts published messages from 1.
pub type MessageId = u64;

/// Counts the copies that queues take, so it also gives their order of arrival.
pub type CopyId = u64;

/// A message on its way to queues. Dead-lettering makes a new one with the same `id`.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    pub id: MessageId,
    /// As it was published.
    pub message: Rc<Message>,
    pub exchange: Name,
    /// The routing key, then those of `CC` and `BCC`.
    pub keys: Vec<Name>,
    pub headers: Table,
    /// The `x-death` header: one entry for each queue and reason, latest first.
    pub deaths: Vec<Death>,
    /// A quorum queue's consumer rejected it, or left while holding it. The mark outlasts
    /// dead-lettering, and a quorum queue that it reaches later takes it for a redelivery.
    pub(super) has_failed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Death {
    pub queue: Name,
    pub why: Exit,
    pub count: u64,
}

impl Envelope {
    pub fn new(id: MessageId, message: Rc<Message>) -> Envelope {
        let (keys, headers) = (message.keys(), message.visible_headers());
        let exchange = message.exchange.clone();
        Envelope { id, exchange, keys, headers, message, deaths: Vec::new(), has_failed: false }
    }

    pub fn routing_key(&self) -> &Name {
        &self.keys[0]
    }

    pub fn address(&self) -> Address<'_> {
        Address { keys: &self.keys, headers: &self.headers }
    }

    /// The message's own time to live, which dead-lettering clears.
    pub fn expiration(&self) -> Option<Millis> {
        rules::expiration(&self.message).ok().flatten().filter(|_| self.deaths.is_empty())
    }

    /// What counts against a queue's byte limit.
    pub fn size(&self) -> u64 {
        self.message.body.len() as u64
    }
}

/// One queue's copy of a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub id: CopyId,
    pub envelope: Rc<Envelope>,
    /// Where it stands among the ready messages: its lane, then its turn within the lane.
    pub(super) place: (u8, u64),
    /// Fixed on arrival.
    pub deadline: Option<Millis>,
    /// How often it came back from a consumer.
    pub returns: u32,
    pub redelivered: bool,
}
