//! The things on the canvas that can be pointed at.

use crate::topology::{Binding, EdgeId, Kind, Link, NodeId, Value};
use std::rc::Rc;

/// Something on the canvas that can be selected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Node(NodeId),
    Binding(Rc<Binding>),
    /// All that joins two nodes in one way.
    Edge(EdgeId),
}

impl Item {
    /// The node that it is, if it is one.
    pub fn node(&self) -> Option<&NodeId> {
        match self {
            Item::Node(id) => Some(id),
            Item::Binding(_) | Item::Edge(_) => None,
        }
    }

    /// Tells it from the other items of its vhost, in a form that can be stored.
    pub fn id(&self) -> String {
        let node = |id: &NodeId| Value::Text(format!("{} {}", id.kind.as_str(), id.name));
        let ends = |edge: &EdgeId| format!("{} {}", node(&edge.from), node(&edge.to));
        match self {
            Item::Node(id) => node(id).to_string(),
            Item::Edge(edge) => format!("{} {}", ends(edge), edge.link as u8),
            Item::Binding(binding) => {
                let arguments = Value::from(&binding.arguments);
                format!("{} {arguments} {}", ends(&EdgeId::from(&**binding)), binding.key)
            }
        }
    }

    /// The edge that it lies on, unless it is a node.
    pub fn edge(&self) -> Option<EdgeId> {
        match self {
            Item::Node(_) => None,
            Item::Binding(binding) => Some(EdgeId::from(&**binding)),
            Item::Edge(edge) => Some(edge.clone()),
        }
    }
}

/// Which of a node's two handles a connection starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Onward,
    /// An alternate or a dead-letter route.
    Aside,
}

impl Port {
    /// The kind of node that a connection from here makes when it ends on empty canvas.
    pub fn default_target_kind(self, from: Kind) -> Kind {
        match (from, self) {
            (Kind::Producer | Kind::Consumer, _) | (_, Port::Aside) => Kind::Exchange,
            (Kind::Queue, Port::Onward) => Kind::Consumer,
            (_, Port::Onward) => Kind::Queue,
        }
    }
}

impl Link {
    /// The ways that a message takes only when something went wrong.
    pub fn is_dashed(self) -> bool {
        matches!(self, Link::Alternate | Link::DeadLetter)
    }

    /// What an edge of this kind is called.
    pub fn noun(self) -> &'static str {
        match self {
            Link::Binding => "bindings",
            Link::QueueName => "implicit binding",
            Link::Alternate => "alternate route",
            Link::DeadLetter => "dead-letter route",
            Link::Publish => "publishing",
            Link::Consume => "subscription",
            Link::Note => "tie",
        }
    }
}
