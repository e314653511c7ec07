//! An exchange, and those that every vhost has.

use super::{ExchangeType, Extras, Name, Table};

/// An exchange, as it is declared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exchange {
    /// Its name, which is empty for the default exchange.
    pub name: Name,
    /// Its type.
    pub kind: ExchangeType,
    /// The flag as declared. In RabbitMQ 4.2 an exchange survives a restart either way.
    pub durable: bool,
    /// The broker deletes it when its last binding goes.
    pub auto_delete: bool,
    /// Only other exchanges can send to it.
    pub internal: bool,
    /// Its optional arguments, such as [`Exchange::ALTERNATE`].
    pub arguments: Table,
    /// The fields of its file that a broker ignores.
    pub extras: Extras,
}

impl Exchange {
    /// The argument that names the exchange for messages that match no binding.
    pub const ALTERNATE: &str = "alternate-exchange";

    const PREDECLARED: [(&str, ExchangeType); 7] = [
        ("", ExchangeType::Direct),
        ("amq.direct", ExchangeType::Direct),
        ("amq.fanout", ExchangeType::Fanout),
        ("amq.topic", ExchangeType::Topic),
        ("amq.headers", ExchangeType::Headers),
        ("amq.match", ExchangeType::Headers),
        ("amq.rabbitmq.trace", ExchangeType::Topic),
    ];

    /// A durable exchange with no arguments.
    pub fn new(name: &str, kind: ExchangeType) -> Exchange {
        Exchange {
            name: name.into(),
            kind,
            durable: true,
            auto_delete: false,
            internal: false,
            arguments: Table::default(),
            extras: Extras::default(),
        }
    }

    /// The exchanges that every vhost starts with.
    pub fn predeclared() -> impl Iterator<Item = Exchange> {
        Self::PREDECLARED.into_iter().map(|(name, kind)| Exchange {
            internal: name == "amq.rabbitmq.trace",
            ..Exchange::new(name, kind)
        })
    }

    /// Whether every vhost starts with an exchange of this name.
    pub fn is_predeclared(name: &str) -> bool {
        Self::PREDECLARED.iter().any(|(known, _)| *known == name)
    }

    /// How an exchange's name reads in a sentence, where the default exchange needs one too.
    pub fn title(name: &str) -> &str {
        if name.is_empty() { "(default)" } else { name }
    }
}
