use super::{Name, Table, Value};

/// A message as its publisher hands it over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message {
    pub exchange: Name,
    pub routing_key: Name,
    pub headers: Table,
    pub body: String,
    pub mandatory: bool,
    pub persistent: bool,
    pub priority: Option<u8>,
    /// Milliseconds, as text: AMQP carries it so, and the broker refuses what is no number.
    pub expiration: Option<String>,
    /// Those that change nothing in a broker, such as `reply-to`, by their STOMP names.
    pub properties: Table,
}

impl Message {
    /// The headers that add routing keys.
    pub const KEY_HEADERS: [&str; 2] = ["CC", "BCC"];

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

    /// The headers that exchanges and consumers see: the broker removes `BCC`.
    pub fn visible_headers(&self) -> Table {
        let mut headers = self.headers.clone();
        headers.remove("BCC");
        headers
    }
}
