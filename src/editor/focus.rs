//! Shows only what lies upstream and downstream of one node, arranged by itself.

use super::scene::Scene;
use super::{Editor, Item};
use crate::topology::{Map, NodeId, Set};
use kurbo::Point;

/// The document's own positions are untouched while it lasts.
pub(super) struct Focus {
    node: NodeId,
    hidden: Set<NodeId>,
    /// Nodes made meanwhile, whose positions mean nothing in the whole diagram.
    added: Set<NodeId>,
    /// The positions of loose nodes in the whole diagram.
    loose: Map<NodeId, Point>,
}

impl Scene {
    fn stream_of(&self, node: &NodeId, is_down: bool) -> Set<NodeId> {
        let mut next = Map::<NodeId, Vec<NodeId>>::default();
        for edge in self.edges.keys() {
            let (from, to) = if is_down { (&edge.from, &edge.to) } else { (&edge.to, &edge.from) };
            next.entry(from.clone()).or_default().push(to.clone());
        }
        let mut reached = Set::from_iter([node.clone()]);
        for at in 0.. {
            let Some(node) = reached.get_index(at) else { break };
            reached.extend(next.swap_remove(&node.clone()).unwrap_or_default());
        }
        reached
    }
}

impl Editor {
    /// The node in focus, and how many are hidden.
    pub fn focus(&self) -> Option<(&NodeId, usize)> {
        self.focus.as_ref().map(|it| (&it.node, it.hidden.len()))
    }

    pub fn focus_on(&mut self, node: &NodeId) {
        self.unfocus();
        let streams = [true, false].map(|is_down| self.scene.stream_of(node, is_down));
        let hidden = self
            .scene
            .nodes
            .keys()
            .filter(|id| !streams.iter().any(|it| it.contains(*id)))
            .cloned()
            .collect();
        self.focus = Some(Focus {
            node: node.clone(),
            hidden,
            added: Set::default(),
            loose: std::mem::take(&mut self.loose),
        });
        self.redraw();
        self.select([Item::Node(node.clone())]);
        self.fit();
    }

    pub fn unfocus(&mut self) {
        let Some(focus) = self.focus.take() else { return };
        self.loose = focus.loose;
        if !focus.added.is_empty() {
            std::rc::Rc::make_mut(&mut self.history.present.vhost_mut().places)
                .retain(|id, _| !focus.added.contains(id));
        }
        self.redraw();
        self.pin_loose_nodes();
        self.fit();
    }

    pub(super) fn is_hidden(&self, node: &NodeId) -> bool {
        self.focus.as_ref().is_some_and(|it| it.hidden.contains(node))
    }

    pub(super) fn hide_unfocused(&self, scene: &mut Scene) {
        if self.focus.is_some() {
            scene.nodes.retain(|id, _| !self.is_hidden(id));
            scene.edges.retain(|id, _| !self.is_hidden(&id.from) && !self.is_hidden(&id.to));
        }
    }

    /// A node that an edit has just placed appears where the user put it.
    pub(super) fn adopt_into_focus(&mut self) {
        let Some(focus) = &mut self.focus else { return };
        for (id, centre) in self.history.present.vhost().places.iter() {
            if !focus.hidden.contains(id) && !self.loose.contains_key(id) {
                self.loose.insert(id.clone(), *centre);
                focus.added.insert(id.clone());
            }
        }
    }

    pub(super) fn rename_in_focus(&mut self, old: &NodeId, new: &NodeId) {
        let Some(focus) = &mut self.focus else { return };
        let centre = self.loose.swap_remove(old);
        self.loose.extend(centre.map(|centre| (new.clone(), centre)));
        if focus.added.swap_remove(old) {
            focus.added.insert(new.clone());
        }
        if focus.node == *old {
            focus.node = new.clone();
        }
    }
}
