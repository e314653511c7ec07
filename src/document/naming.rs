//! Which node a name means, where nothing else says its kind: in a focus.

use super::{NodeError, Vhost};
use crate::explain::nearest_name;
use crate::topology::{Kind, NodeId, Set};

/// Of the nodes that share a name, the first of these is meant.
const PRECEDENCE: [Kind; 7] = [
    Kind::Queue,
    Kind::Exchange,
    Kind::Producer,
    Kind::Consumer,
    Kind::Stomp,
    Kind::Shovel,
    Kind::Upstream,
];

impl Vhost {
    /// The node that `NAME` or `KIND:NAME` means. As in the text form, a queue comes before an
    /// exchange of its name, and that before a client. A node that is only referred to counts too.
    pub fn node_named(&self, text: &str) -> Result<NodeId, NodeError> {
        let nodes = self.named_nodes();
        let mut candidates = Vec::new();
        let mut name = text;
        if let Some((prefix, rest)) = text.split_once(':')
            && let Some(kind) =
                PRECEDENCE.iter().find(|it| it.as_str().eq_ignore_ascii_case(prefix))
        {
            candidates.push(NodeId::new(*kind, rest));
            name = rest;
        }
        candidates.extend(PRECEDENCE.map(|kind| NodeId::new(kind, text)));
        if let Some(node) = candidates.into_iter().find(|node| nodes.contains(node)) {
            return Ok(node);
        }
        let meant = nearest_name(name, &mut nodes.iter().map(|node| &node.name));
        Err(NodeError { name: text.into(), vhost: self.name.clone(), meant })
    }

    /// The shortest text that [`Vhost::node_named`] takes for this node, if it knows the node.
    pub fn spelling_of(&self, node: &NodeId) -> Option<String> {
        let spellings = [node.name.to_string(), format!("{}:{}", node.kind.as_str(), node.name)];
        spellings.into_iter().find(|text| self.node_named(text).as_ref() == Ok(node))
    }

    /// Those that it declares, and those that its bindings, arguments and clients refer to.
    fn named_nodes(&self) -> Set<NodeId> {
        let mut nodes = self.mentioned_nodes();
        if self.clients.iter().any(|client| client.stomp().is_some()) {
            nodes.insert(Kind::Exchange.named(&self.topic_exchange()));
        }
        // It reaches every queue, so a focus on it would be none.
        nodes.swap_remove(&NodeId::new(Kind::Exchange, ""));
        nodes
    }
}
