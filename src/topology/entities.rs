//! What can be declared on a broker.

use super::{ExchangeType, Extras, Name, Table, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exchange {
    pub name: Name,
    pub kind: ExchangeType,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    pub arguments: Table,
    pub extras: Extras,
}

impl Exchange {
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

    pub fn new(name: &str, kind: ExchangeType) -> Exchange {
        let (name, arguments, extras) = (name.into(), Table::default(), Extras::default());
        Exchange {
            name,
            kind,
            durable: true,
            auto_delete: false,
            internal: false,
            arguments,
            extras,
        }
    }

    /// The exchanges that every vhost starts with.
    pub fn predeclared() -> impl Iterator<Item = Exchange> {
        Self::PREDECLARED.into_iter().map(|(name, kind)| Exchange {
            internal: name == "amq.rabbitmq.trace",
            ..Exchange::new(name, kind)
        })
    }

    pub fn is_predeclared(name: &str) -> bool {
        Self::PREDECLARED.iter().any(|(known, _)| *known == name)
    }

    /// How an exchange's name reads in a sentence, where the default exchange needs one too.
    pub fn title(name: &str) -> &str {
        if name.is_empty() { "(default)" } else { name }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Queue {
    pub name: Name,
    pub durable: bool,
    pub auto_delete: bool,
    pub exclusive: bool,
    pub arguments: Table,
    pub extras: Extras,
}

impl Queue {
    pub const DEAD_LETTER_EXCHANGE: &str = "x-dead-letter-exchange";
    pub const DEAD_LETTER_KEY: &str = "x-dead-letter-routing-key";

    /// Whether the broker made this name up.
    pub fn is_generated(name: &str) -> bool {
        name.starts_with("amq.gen-") || name.starts_with("stomp-subscription-")
    }

    /// A queue is reached through the default exchange, by a key that is its name.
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

    pub fn new(name: &str) -> Queue {
        let (name, arguments, extras) = (name.into(), Table::default(), Extras::default());
        Queue { name, durable: true, auto_delete: false, exclusive: false, arguments, extras }
    }
}

/// Where a binding leads. A queue and an exchange may share a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    Queue(Name),
    Exchange(Name),
}

impl Destination {
    pub fn name(&self) -> &Name {
        let (Self::Queue(name) | Self::Exchange(name)) = self;
        name
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Queue(_) => "queue",
            Self::Exchange(_) => "exchange",
        }
    }

    pub fn with_name(&self, name: Name) -> Destination {
        match self {
            Self::Queue(_) => Self::Queue(name),
            Self::Exchange(_) => Self::Exchange(name),
        }
    }
}

/// Its ends, key and arguments together identify a binding, whatever the type of its exchange.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub source: Name,
    pub destination: Destination,
    pub key: Name,
    /// A file gave it no `routing_key`. An import then binds it with a key that no message has.
    pub lacks_key: bool,
    pub arguments: Table,
    pub extras: Extras,
}

impl Binding {
    pub fn new(source: &str, destination: Destination, key: &str) -> Binding {
        Binding {
            source: source.into(),
            destination,
            key: key.into(),
            lacks_key: false,
            arguments: Table::default(),
            extras: Extras::default(),
        }
    }
}
