//! Names for the things that messages travel between.

use super::{Binding, Destination, Exchange, Name};

/// What a node of a diagram is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// An AMQP client that publishes.
    Producer,
    /// An exchange.
    Exchange,
    /// A queue.
    Queue,
    /// An AMQP client that takes messages from a queue.
    Consumer,
    /// A STOMP client, which may both send and subscribe.
    Stomp,
    /// A client that the broker runs, to move messages.
    Shovel,
    /// Where federation fetches messages.
    Upstream,
    /// Nodes that are drawn together. No message stops there.
    Group,
    /// A few words on the canvas.
    Note,
}

impl Kind {
    /// Every kind that messages travel between.
    pub const ALL: [Kind; 7] = [
        Kind::Producer,
        Kind::Exchange,
        Kind::Queue,
        Kind::Consumer,
        Kind::Stomp,
        Kind::Shovel,
        Kind::Upstream,
    ];

    /// The word that files use for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Producer => "producer",
            Kind::Exchange => "exchange",
            Kind::Queue => "queue",
            Kind::Consumer => "consumer",
            Kind::Stomp => "stomp",
            Kind::Shovel => "shovel",
            Kind::Upstream => "upstream",
            Kind::Group => "group",
            Kind::Note => "note",
        }
    }

    /// The opposite of [`Kind::as_str`].
    pub fn from_word(word: &str) -> Option<Kind> {
        let mut kinds = Kind::ALL.into_iter().chain([Kind::Group, Kind::Note]);
        kinds.find(|kind| kind.as_str() == word)
    }

    /// How the kind reads in a sentence.
    pub fn noun(self) -> &'static str {
        if self == Kind::Stomp { "STOMP client" } else { self.as_str() }
    }

    /// Whether it has a connection to the broker.
    pub fn is_client(self) -> bool {
        matches!(self, Kind::Producer | Kind::Consumer | Kind::Stomp) || self.is_link()
    }

    /// Whether it is a shovel or an upstream, which can join vhosts and brokers.
    pub fn is_link(self) -> bool {
        matches!(self, Kind::Shovel | Kind::Upstream)
    }

    /// Whether it is only there for the reader.
    pub fn is_annotation(self) -> bool {
        matches!(self, Kind::Group | Kind::Note)
    }

    /// The node of this kind with this name.
    pub fn named(self, name: &Name) -> NodeId {
        NodeId { kind: self, name: name.clone() }
    }
}

/// An exchange, a queue or a client, whether or not it exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    /// What it is. Nodes of different kinds may share a name.
    pub kind: Kind,
    /// Its name.
    pub name: Name,
}

impl NodeId {
    /// The node of this kind with this name.
    pub fn new(kind: Kind, name: &str) -> NodeId {
        NodeId { kind, name: name.into() }
    }

    /// Its name as it reads in a sentence. See [`Exchange::title`].
    pub fn title(&self) -> &str {
        Exchange::title(&self.name)
    }

    /// Whether it is an exchange that every vhost starts with.
    pub fn is_predeclared(&self) -> bool {
        self.kind == Kind::Exchange && Exchange::is_predeclared(&self.name)
    }

    /// The node as the end of a binding. `None` for a client.
    pub fn as_destination(&self) -> Option<Destination> {
        match self.kind {
            Kind::Exchange => Some(Destination::Exchange(self.name.clone())),
            Kind::Queue => Some(Destination::Queue(self.name.clone())),
            _ => None,
        }
    }
}

impl From<&Destination> for NodeId {
    fn from(destination: &Destination) -> NodeId {
        match destination {
            Destination::Exchange(name) => Kind::Exchange.named(name),
            Destination::Queue(name) => Kind::Queue.named(name),
        }
    }
}

/// The ways in which a message gets from one node to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// From an exchange, by one or more bindings.
    Binding,
    /// The default exchange's implicit binding to a queue.
    QueueName,
    /// From an exchange to its alternate exchange.
    Alternate,
    /// From a queue to where its dead letters go.
    DeadLetter,
    /// From a client to an exchange.
    Publish,
    /// From a queue to a client.
    Consume,
    /// From a node to a note about it. No message takes it.
    Note,
}

impl Link {
    /// The edge of this kind between two nodes.
    pub fn between(self, from: NodeId, to: NodeId) -> EdgeId {
        EdgeId { from, to, link: self }
    }
}

/// An edge of a diagram. All the bindings between one pair of nodes share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EdgeId {
    /// Where messages come from.
    pub from: NodeId,
    /// Where they go.
    pub to: NodeId,
    /// How they get there.
    pub link: Link,
}

impl From<&Binding> for EdgeId {
    fn from(binding: &Binding) -> EdgeId {
        Link::Binding.between(Kind::Exchange.named(&binding.source), (&binding.destination).into())
    }
}
