//! The positions that a document gets from its scene.

use super::Scene;
use crate::document::Vhost;
use crate::topology::{Kind, Link, NodeId, Set};
use kurbo::Point;

impl Scene {
    /// The unpinned positions that the document should keep, so that its nodes open there again.
    pub fn positions_to_pin(&self, vhost: &Vhost) -> Vec<(NodeId, Point)> {
        if self.unpinned_positions.is_empty() {
            return Vec::new();
        }
        let mut lasting: Set<NodeId> = vhost.nodes().collect();
        lasting.extend(vhost.notes.iter().map(|note| note.id()));
        lasting.extend(self.groups.iter().map(|group| group.id()));
        for edge in self.edges.values() {
            let is_in_document = !edge.bindings.is_empty()
                || edge.id.link == Link::DeadLetter
                || edge.id.from.kind == Kind::Producer;
            if is_in_document {
                let ends = [&edge.id.from, &edge.id.to].into_iter();
                lasting.extend(ends.filter(|id| !self.nodes[*id].is_temporary).cloned());
            }
        }
        let position = |id: NodeId| Some((id.clone(), *self.unpinned_positions.get(&id)?));
        lasting.into_iter().filter_map(position).collect()
    }

    /// The positions that put these nodes at these centres. A group has no position of its own
    /// while its members have any, so it is they that move.
    pub fn places_for(&self, moves: Vec<(NodeId, Point)>, vhost: &Vhost) -> Vec<(NodeId, Point)> {
        let known = |id: &NodeId| {
            let pinned = vhost.places.get(id).filter(|_| self.uses_places());
            pinned.or(self.unpinned_positions.get(id)).copied()
        };
        let mut places = Vec::new();
        for (id, centre) in moves {
            let Some(node) = self.nodes.get(&id) else { continue };
            let by = centre - node.area.center();
            let count = places.len();
            for member in node.group.iter().flat_map(|group| &group.members) {
                places.extend(known(member).map(|old| (member.clone(), old + by)));
            }
            if places.len() == count {
                places.push((id, centre));
            }
        }
        places
    }
}
