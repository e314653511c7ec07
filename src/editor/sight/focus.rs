//! Shows only what lies upstream and downstream of one node, arranged by itself.

use crate::document::Vhost;
use crate::editor::scene::Scene;
use crate::editor::{Editor, Item};
use crate::topology::{Kind, Map, NodeId, Set};
use kurbo::Point;
use std::rc::Rc;

/// The document's own positions are untouched while it lasts.
pub(in crate::editor) struct Focus {
    node: NodeId,
    hidden: Set<NodeId>,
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
        self.focus = Some(Focus {
            node: node.clone(),
            hidden: self.scene.nodes.keys().cloned().collect(),
            loose: std::mem::take(&mut self.loose),
        });
        self.notice = None;
        self.redraw();
        // A message to a hidden exchange would go unseen.
        let is_exchange = |id: &&NodeId| id.kind == Kind::Exchange;
        let entrance = [node].into_iter().chain(self.scene.nodes.keys()).find(is_exchange).cloned();
        if !self.scene.nodes.contains_key(&Kind::Exchange.named(&self.draft().exchange)) {
            entrance.iter().for_each(|it| self.aim_at(&it.name));
            self.suggest_draft();
        }
        self.select([Item::Node(node.clone())]);
        self.fit();
    }

    pub fn unfocus(&mut self) {
        let Some(focus) = self.focus.take() else { return };
        self.loose = focus.loose;
        self.redraw();
        self.pin_loose_nodes();
        self.fit();
    }

    /// What an edit connects to the node appears, and what it disconnects stays.
    pub(in crate::editor) fn hide_unfocused(&mut self, scene: &mut Scene) {
        let Some(Focus { node, hidden, .. }) = &mut self.focus else { return };
        let streams = [true, false].map(|is_down| scene.stream_of(node, is_down));
        hidden
            .retain(|id| scene.nodes.contains_key(id) && !streams.iter().any(|it| it.contains(id)));
        scene.nodes.retain(|id, _| !hidden.contains(id));
        scene.edges.retain(|id, _| !hidden.contains(&id.from) && !hidden.contains(&id.to));
    }

    /// A node that an edit has just placed appears where the user put it. That position means
    /// nothing in the whole diagram, so the document does not get it.
    pub(in crate::editor) fn adopt_into_focus(&mut self, edited: &mut Vhost) {
        if self.focus.is_none() {
            return;
        }
        let before = &self.history.present.vhost().places;
        for (id, centre) in edited.places.clone().iter() {
            if !before.contains_key(id) && !self.loose.contains_key(id) {
                self.loose.insert(id.clone(), *centre);
                Rc::make_mut(&mut edited.places).swap_remove(id);
            }
        }
    }

    pub(in crate::editor) fn rename_in_focus(&mut self, old: &NodeId, new: &NodeId) {
        let Some(focus) = &mut self.focus else { return };
        let centre = self.loose.swap_remove(old);
        self.loose.extend(centre.map(|centre| (new.clone(), centre)));
        if focus.node == *old {
            focus.node = new.clone();
        }
    }
}
