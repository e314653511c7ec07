//! A message inside the broker.

use super::{Exit, Relay, rules};
use crate::exchange_types::Delay;
use crate::routing::Address;
use crate::topology::{Message, Millis, Name, Table, Value};
use std::rc::Rc;

/// About what an envelope and its message take with nothing in them.
const BARE_BYTES: usize = 200;
/// About what one header, key or death takes, apart from its text.
const ITEM_BYTES: usize = 40;

/// Counts published messages from 1.
pub type MessageId = u64;

/// Counts the copies that queues take, so it also gives their order of arrival.
pub type CopyId = u64;

/// A message on its way to queues. Dead-lettering makes a new one with the same `id`.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// Shared by all copies of one published message, and by what consumers publish because of it.
    pub id: MessageId,
    /// As it was published.
    pub message: Rc<Message>,
    /// The exchange that it was published or last dead-lettered to.
    pub exchange: Name,
    /// The exchange that has just held it for its `x-delay`.
    pub delayed_at: Option<Name>,
    /// What random exchanges pick by on this trip. The broker sets it.
    pub seed: Option<u64>,
    /// The routing key, then those of `CC` and `BCC`.
    pub keys: Vec<Name>,
    /// The headers that exchanges and consumers see, which leaves out `BCC`.
    pub headers: Table,
    /// The `x-death` header: one entry for each queue and reason, latest first.
    pub deaths: Vec<Death>,
    /// How it came from an earlier message, if a consumer or a shovel published it.
    pub relay: Option<Rc<Relay>>,
    /// A quorum queue's consumer rejected it, or left while holding it. The mark outlasts
    /// dead-lettering, and a quorum queue that it reaches later takes it for a redelivery.
    pub(super) has_failed: bool,
    /// It is a dead letter that its queue holds on to until other queues have taken it.
    pub is_kept: bool,
    pub(super) footprint: usize,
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
    /// How many other entries there were when it first happened. The header does not say this.
    pub rank: usize,
}

impl Envelope {
    /// A message as it enters its first exchange. Any `id` will do for one that is only asked
    /// about.
    pub fn new(id: MessageId, message: Rc<Message>) -> Envelope {
        let (keys, headers) = (message.keys(), message.visible_headers());
        let exchange = message.exchange.clone();
        let deaths = Vec::new();
        Envelope {
            id,
            exchange,
            keys,
            headers,
            message,
            deaths,
            relay: None,
            delayed_at: None,
            seed: None,
            has_failed: false,
            is_kept: false,
            footprint: 0,
        }
        .measured()
    }

    /// Works out the footprint, once, since each event asks for it.
    pub(super) fn measured(self) -> Envelope {
        let tables = [&self.headers, &self.message.headers, &self.message.properties];
        let fields = tables.into_iter().flat_map(Table::iter);
        let field_bytes: usize = fields.map(|(name, value)| field_bytes(name, value)).sum();
        let key_bytes: usize = self.keys.iter().map(|key| ITEM_BYTES + key.len()).sum();
        let footprint = BARE_BYTES + field_bytes + key_bytes + ITEM_BYTES * self.deaths.len();
        Envelope { footprint, ..self }
    }

    /// About how many bytes it takes, apart from its body. The same on every platform.
    pub fn footprint(&self) -> usize {
        self.footprint
    }

    /// The first of its keys, which is the one that a consumer sees.
    pub fn routing_key(&self) -> &Name {
        &self.keys[0]
    }

    /// What exchanges route it by.
    pub fn address(&self) -> Address<'_> {
        Address {
            keys: &self.keys,
            headers: &self.headers,
            properties: &self.message.properties,
            seed: self.seed,
        }
    }

    /// The same message, only asked about, so that no random pick is made for it.
    pub fn unsent(&self) -> Envelope {
        Envelope { seed: None, ..self.clone() }
    }

    /// The exchange at which its present trip starts.
    pub fn entrance(&self) -> &Name {
        self.delayed_at.as_ref().unwrap_or(&self.exchange)
    }

    /// How long a delayed exchange would hold it.
    pub fn delay(&self) -> Option<Millis> {
        Delay::of(&self.headers).wait()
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

fn field_bytes(name: &str, value: &Value) -> usize {
    let content = match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(|item| field_bytes("", item)).sum(),
        Value::Nested(fields) => fields.iter().map(|(name, value)| field_bytes(name, value)).sum(),
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) => 0,
    };
    ITEM_BYTES + name.len() + content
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
    /// When it arrived, or last came back from a consumer.
    pub since: Millis,
    /// Fixed on arrival.
    pub deadline: Option<Millis>,
    /// How often it came back from a consumer.
    pub returns: u32,
    /// The flag that its next delivery carries.
    pub redelivered: bool,
}
