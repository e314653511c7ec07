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
    /// Shared by all copies of one published message.
    pub id: MessageId,
    /// As it was published.
    pub message: Rc<Message>,
    /// The exchange that it was published or last dead-lettered to.
    pub exchange: Name,
    /// The routing key, then those of `CC` and `BCC`.
    pub keys: Vec<Name>,
    /// The headers that exchanges and consumers see, which leaves out `BCC`.
    pub headers: Table,
    /// The `x-death` header: one entry for each queue and reason, latest first.
    pub deaths: Vec<Death>,
    /// A quorum queue's consumer rejected it, or left while holding it. The mark outlasts
    /// dead-lettering, and a quorum queue that it reaches later takes it for a redelivery.
    pub(super) has_failed: bool,
}

/// One entry of a message's `x-death` header.
#[derive(Clone, Debug, PartialEq)]
pub struct Death {
    /// The queue that dead-lettered the message.
    pub queue: Name,
    /// The reason that it had.
    pub why: Exit,
    /// How often this queue did so for this reason.
    pub count: u64,
}

impl Envelope {
    /// A message as it enters its first exchange. Any `id` will do for one that is only asked
    /// about.
    pub fn new(id: MessageId, message: Rc<Message>) -> Envelope {
        let (keys, headers) = (message.keys(), message.visible_headers());
        let exchange = message.exchange.clone();
        Envelope { id, exchange, keys, headers, message, deaths: Vec::new(), has_failed: false }
    }

    /// The first of its keys, which is the one that a consumer sees.
    pub fn routing_key(&self) -> &Name {
        &self.keys[0]
    }

    /// What exchanges route it by.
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
    /// Unique among the copies in all queues.
    pub id: CopyId,
    /// The message that it is a copy of.
    pub envelope: Rc<Envelope>,
    /// Where it stands among the ready messages: its lane, then its turn within the lane.
    pub(super) place: (u8, u64),
    /// Fixed on arrival.
    pub deadline: Option<Millis>,
    /// How often it came back from a consumer.
    pub returns: u32,
    /// The flag that its next delivery carries.
    pub redelivered: bool,
}
