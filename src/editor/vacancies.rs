//! Where nodes stood that an edit removed or renamed, so that Undo puts them back there.
//!
//! A document that places its nodes has that in its history. This is for the others.

use crate::document::Vhost;
use crate::scene::Scene;
use crate::topology::{Map, NodeId};
use kurbo::Point;

/// See the module.
#[derive(Default)]
pub(super) struct Vacancies {
    positions: Map<NodeId, Point>,
}

impl Vacancies {
    /// `scene` still has the node.
    pub fn remember(&mut self, node: &NodeId, scene: &Scene) {
        if let Some(centre) = scene.unpinned_positions.get(node) {
            self.positions.insert(node.clone(), *centre);
        }
    }

    /// The positions mean nothing in another arrangement.
    pub fn follow_scene(&mut self, scene: &Scene) {
        if scene.is_rearranged {
            self.positions.clear();
        }
    }

    /// Gives up the positions of the nodes that are back in the vhost.
    pub fn take_refilled(&mut self, vhost: &Vhost) -> Vec<(NodeId, Point)> {
        let mut refilled = Vec::new();
        if self.positions.is_empty() {
            return refilled;
        }
        for node in vhost.nodes().chain(vhost.annotations()) {
            if let Some(centre) = self.positions.swap_remove(&node) {
                refilled.push((node, centre));
            }
        }
        refilled
    }
}
