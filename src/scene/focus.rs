//! Shows only what lies upstream and downstream of one node.

use super::Scene;
use crate::topology::{Map, NodeId, Set};

/// The node in focus, and what was hidden until now.
#[derive(Clone, Debug)]
pub struct Focus {
    pub node: NodeId,
    /// Only these may be hidden, so what an edit adds or disconnects stays in sight.
    pub hidden: Set<NodeId>,
}

impl Scene {
    pub(super) fn hide_unfocused(&mut self, focus: &Focus) {
        let downstream = self.reached_from(&focus.node, |from, to| (from, to));
        let upstream = self.reached_from(&focus.node, |from, to| (to, from));
        let mut hidden = focus.hidden.clone();
        hidden.retain(|id| {
            self.nodes.contains_key(id) && !downstream.contains(id) && !upstream.contains(id)
        });
        self.nodes.retain(|id, _| !hidden.contains(id));
        self.edges.retain(|id, _| !hidden.contains(&id.from) && !hidden.contains(&id.to));
        self.hidden = hidden;
    }

    /// `direction` says which way an edge is followed.
    fn reached_from(
        &self,
        start: &NodeId,
        direction: fn(NodeId, NodeId) -> (NodeId, NodeId),
    ) -> Set<NodeId> {
        let mut next = Map::<NodeId, Vec<NodeId>>::default();
        for edge in self.edges.keys() {
            let (from, to) = direction(edge.from.clone(), edge.to.clone());
            next.entry(from).or_default().push(to);
        }
        let mut reached = Set::from_iter([start.clone()]);
        let mut position = 0;
        while let Some(node) = reached.get_index(position).cloned() {
            reached.extend(next.swap_remove(&node).unwrap_or_default());
            position += 1;
        }
        reached
    }
}
