//! A binding, and where it leads.

use super::{Extras, Name, Table};

/// Where a binding leads. A queue and an exchange may share a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    /// The queue of this name.
    Queue(Name),
    /// The exchange of this name.
    Exchange(Name),
}

impl Destination {
    /// The name of the queue or the exchange.
    pub fn name(&self) -> &Name {
        let (Self::Queue(name) | Self::Exchange(name)) = self;
        name
    }

    /// `queue` or `exchange`, as a definitions file spells it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Queue(_) => "queue",
            Self::Exchange(_) => "exchange",
        }
    }

    pub(crate) fn with_name(&self, name: Name) -> Destination {
        match self {
            Self::Queue(_) => Self::Queue(name),
            Self::Exchange(_) => Self::Exchange(name),
        }
    }
}

/// A way from an exchange to a queue or to another exchange. Its ends, key and arguments together
/// identify it, whatever the type of its exchange.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// The exchange that it leads from.
    pub source: Name,
    /// Where it leads.
    pub destination: Destination,
    /// The binding key. What it means depends on the type of the source.
    pub key: Name,
    /// A file gave it no `routing_key`. An import then binds it with a key that no message has.
    pub lacks_key: bool,
    /// Its arguments, which on a headers exchange are its conditions.
    pub arguments: Table,
    /// The fields of its file that a broker ignores.
    pub extras: Extras,
}

impl Binding {
    /// A binding with no arguments.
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
