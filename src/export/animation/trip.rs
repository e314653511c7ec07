//! What there is to see of one message.

use crate::topology::{Binding, EdgeId, Message, Millis, Name, NodeId};
use std::rc::Rc;

/// All that follows from one publish.
pub struct Trip {
    pub message: Rc<Message>,
    /// Each comes after those that it follows from.
    pub moves: Vec<Move>,
    /// It also goes to nodes that are not in the picture.
    pub goes_elsewhere: bool,
    /// It had too many moves, and the last ones are missing.
    pub is_cut: bool,
    /// In the time of the loop.
    pub starts: Millis,
    pub ends: Millis,
}

#[derive(Clone)]
pub struct Move {
    pub sight: Sight,
    /// False for an earlier message that this one sets going, as by pushing it out of a queue.
    pub is_own: bool,
    /// The routing key that the message has at this point.
    pub key: Name,
    /// Those that matched.
    pub bindings: Vec<Rc<Binding>>,
    /// In the broker's time.
    pub happened: Millis,
    /// In the time of the loop.
    pub starts: Millis,
    pub lands: Millis,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sight {
    /// From a publisher that is not in the picture.
    Into(NodeId),
    Along(EdgeId),
    /// From a consumer back to its queue.
    Back(EdgeId),
    Mark(NodeId, Mark),
}

/// A few words at a node.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mark {
    pub text: String,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    Acked,
    /// The message is no longer at this node, and not by an ack.
    Failed,
    /// One exchange has no way for it. Others may have.
    Unmatched,
    /// It is still there, or still on its way.
    Lasting,
}

impl Sight {
    pub fn mark(node: NodeId, text: impl Into<String>, meaning: Meaning) -> Sight {
        Sight::Mark(node, Mark { text: text.into(), meaning })
    }

    pub fn edge(&self) -> Option<&EdgeId> {
        match self {
            Sight::Along(edge) | Sight::Back(edge) => Some(edge),
            Sight::Into(_) | Sight::Mark(..) => None,
        }
    }

    /// Where it starts and where it ends.
    pub fn ends(&self) -> (&NodeId, &NodeId) {
        match self {
            Sight::Along(edge) => (&edge.from, &edge.to),
            Sight::Back(edge) => (&edge.to, &edge.from),
            Sight::Into(node) | Sight::Mark(node, _) => (node, node),
        }
    }

    pub fn is_mark(&self) -> bool {
        matches!(self, Sight::Mark(..))
    }
}
