//! What the file that a vhost was read from said besides its topology.

use crate::topology::BrokerVersion;
use crate::topology::{Destination, Name};

/// It is saved with the document, since answers depend on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The broker that exported it. Any other file describes what an import would make of it.
    pub exported_by: Option<BrokerVersion>,
    /// What the file has that bears on routing, and that the document has no place for.
    pub omitted: Vec<Omitted>,
}

/// Something that changes where messages go, and is not simulated. It holds no address or password.
#[derive(Clone, Debug, PartialEq)]
pub enum Omitted {
    /// `source` is what it takes messages from, which may be on another broker.
    Shovel {
        /// The shovel's name.
        name: Name,
        /// `None` if it is unknown, or in another vhost.
        source: Option<Destination>,
    },
    /// Another broker, from which federation may bring messages.
    FederationUpstream {
        /// The upstream's name.
        name: Name,
    },
    /// A limit on the keys that some user may publish or bind with.
    TopicPermission {
        /// The topic exchange that it is for.
        exchange: Name,
    },
    /// The order in which a ring's bindings were made, which no definitions file records.
    BindingOrder {
        /// The consistent-hash exchange.
        exchange: Name,
    },
    /// What the broker did not show to `hoplab pull`.
    Unread {
        /// Such as `the shovels`.
        what: Name,
    },
}

impl Omitted {
    /// What saved documents call each kind.
    pub const KINDS: [&str; 5] =
        ["shovel", "federation-upstream", "topic-permission", "binding-order", "unread"];

    /// One of [`Omitted::KINDS`].
    pub fn kind(&self) -> &'static str {
        match self {
            Omitted::Shovel { .. } => "shovel",
            Omitted::FederationUpstream { .. } => "federation-upstream",
            Omitted::TopicPermission { .. } => "topic-permission",
            Omitted::BindingOrder { .. } => "binding-order",
            Omitted::Unread { .. } => "unread",
        }
    }
}
