//! A message, before a broker has it.

use super::{Name, Queue, Table, Value};
use std::rc::Rc;

/// A message as its publisher hands it over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message {
    /// The exchange that it is published to. The empty name is the default exchange.
    pub exchange: Name,
    /// The key that exchanges compare with their bindings.
    pub routing_key: Name,
    /// Its headers. `CC` and `BCC` add routing keys.
    pub headers: Table,
    /// Its content, which plays no part in routing. Clones of the message share it.
    pub body: Rc<str>,
    /// It is returned to the publisher if it reaches no queue.
    pub mandatory: bool,
    /// It survives a restart in a durable queue.
    pub persistent: bool,
    /// Its priority, for a queue that has priorities.
    pub priority: Option<u8>,
    /// Its time to live in milliseconds, as text: AMQP carries it so, and the broker refuses what
    /// is no number.
    pub expiration: Option<String>,
    /// Its other properties, such as `correlation-id`, by their STOMP names.
    pub properties: Table,
}

impl Message {
    /// The headers that add routing keys.
    pub(crate) const KEY_HEADERS: [&str; 2] = ["CC", "BCC"];

    /// The property that names the queue for an answer.
    pub const REPLY_TO: &str = "reply-to";
    /// The property that an answer shares with its request.
    pub const CORRELATION_ID: &str = "correlation-id";

    /// Its `reply-to`, unless that is empty. The text form reads a name of digits as a number.
    pub fn reply_to(&self) -> Option<Name> {
        let name = self.properties.get(Message::REPLY_TO).filter(|it| **it != Value::Null)?;
        let name = name.as_text().map_or_else(|| name.to_string().into(), Name::from);
        (!name.is_empty()).then_some(name)
    }

    /// A message with no headers, no properties and an empty body.
    pub fn new(exchange: &str, routing_key: &str) -> Message {
        Message { exchange: exchange.into(), routing_key: routing_key.into(), ..Message::default() }
    }

    /// The routing key, then the strings listed in `CC` and `BCC`.
    pub fn keys(&self) -> Vec<Name> {
        let mut keys = vec![self.routing_key.clone()];
        for header in Self::KEY_HEADERS {
            if let Some(Value::List(items)) = self.headers.get(header) {
                keys.extend(items.iter().filter_map(Value::as_text).map(Name::from));
            }
        }
        keys
    }

    /// Whether it asks for a reply straight to its publisher's channel.
    pub fn wants_direct_reply(&self) -> bool {
        self.properties.text(Message::REPLY_TO) == Some(Queue::REPLY_TO)
    }

    /// The headers that exchanges and consumers see: the broker removes `BCC`.
    pub fn visible_headers(&self) -> Table {
        let mut headers = self.headers.clone();
        headers.remove("BCC");
        headers
    }
}
