//! Names for the things that messages travel between.

use super::{Binding, Destination, Exchange, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Producer,
    Exchange,
    Queue,
    Consumer,
    Stomp,
}

impl Kind {
    pub const ALL: [Kind; 5] =
        [Kind::Producer, Kind::Exchange, Kind::Queue, Kind::Consumer, Kind::Stomp];

    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Producer => "producer",
            Kind::Exchange => "exchange",
            Kind::Queue => "queue",
            Kind::Consumer => "consumer",
            Kind::Stomp => "stomp",
        }
    }

    /// How the kind reads in a sentence.
    pub fn noun(self) -> &'static str {
        if self == Kind::Stomp { "STOMP client" } else { self.as_str() }
    }

    pub fn is_client(self) -> bool {
        !matches!(self, Kind::Exchange | Kind::Queue)
    }

    pub fn named(self, name: &Name) -> NodeId {
        NodeId { kind: self, name: name.clone() }
    }
}

/// An exchange, a queue or a client, whether or not it exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    pub kind: Kind,
    pub name: Name,
}

impl NodeId {
    pub fn new(kind: Kind, name: &str) -> NodeId {
        NodeId { kind, name: name.into() }
    }

    pub fn title(&self) -> &str {
        Exchange::title(&self.name)
    }

    pub fn is_predeclared(&self) -> bool {
        self.kind == Kind::Exchange && Exchange::is_predeclared(&self.name)
    }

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
    Binding,
    /// The default exchange's implicit binding to a queue.
    QueueName,
    Alternate,
    DeadLetter,
    /// From a client to an exchange.
    Publish,
    /// From a queue to a client.
    Consume,
}

impl Link {
    pub fn between(self, from: NodeId, to: NodeId) -> EdgeId {
        EdgeId { from, to, link: self }
    }
}

/// All the bindings between one pair of nodes share an edge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EdgeId {
    pub from: NodeId,
    pub to: NodeId,
    pub link: Link,
}

impl From<&Binding> for EdgeId {
    fn from(binding: &Binding) -> EdgeId {
        Link::Binding.between(Kind::Exchange.named(&binding.source), (&binding.destination).into())
    }
}
