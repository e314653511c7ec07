//! A queue, as it is declared.

use super::{Destination, Extras, Name, Table, Value};

/// A queue, as it is declared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Queue {
    /// Its name, which is also its key on the default exchange.
    pub name: Name,
    /// It survives a restart of the broker.
    pub durable: bool,
    /// The broker deletes it when its last consumer goes.
    pub auto_delete: bool,
    /// Only the client that declared it may use it, and it goes with that client.
    pub exclusive: bool,
    /// Its optional arguments, such as `x-message-ttl`.
    pub arguments: Table,
    /// The fields of its file that a broker ignores.
    pub extras: Extras,
}

impl Queue {
    /// The argument that names the exchange for its dead letters.
    pub const DEAD_LETTER_EXCHANGE: &str = "x-dead-letter-exchange";
    /// The argument that gives its dead letters another routing key.
    pub const DEAD_LETTER_KEY: &str = "x-dead-letter-routing-key";
    /// The name that stands for a queue in direct reply-to.
    pub const REPLY_TO: &str = "amq.rabbitmq.reply-to";
    /// How the address of one requester starts. A real broker's go on with random letters.
    pub(crate) const REPLY_ADDRESS: &str = "amq.rabbitmq.reply-to.channel";

    /// Whether this is the address of a consumer of direct replies, which may have gone.
    pub(crate) fn is_reply_address(name: &str) -> bool {
        name.starts_with(Queue::REPLY_ADDRESS)
    }

    /// Whether the broker made this name up.
    pub(crate) fn is_generated(name: &str) -> bool {
        name.starts_with("amq.gen-") || name.starts_with("stomp-subscription-")
    }

    /// Sets the arguments that send its dead letters to `target`, or removes them. A queue is
    /// reached through the default exchange, by a key that is its name.
    pub fn dead_letter_to(&mut self, target: Option<&Destination>) {
        let was_by_name = self.arguments.text(Queue::DEAD_LETTER_EXCHANGE) == Some("");
        let own_key = self.arguments.text(Queue::DEAD_LETTER_KEY).filter(|_| !was_by_name);
        let (exchange, key) = match target {
            Some(Destination::Exchange(name)) => (Some((**name).into()), own_key.map(Value::from)),
            Some(Destination::Queue(name)) => (Some("".into()), Some((**name).into())),
            None => (None, None),
        };
        self.arguments.set(Queue::DEAD_LETTER_EXCHANGE, exchange);
        self.arguments.set(Queue::DEAD_LETTER_KEY, key);
    }

    /// A durable queue with no arguments.
    pub fn new(name: &str) -> Queue {
        Queue {
            name: name.into(),
            durable: true,
            auto_delete: false,
            exclusive: false,
            arguments: Table::default(),
            extras: Extras::default(),
        }
    }
}
