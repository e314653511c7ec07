//! Notes, descriptions, and the lines that tie them to their nodes.

use super::{Edge, Node, Scene};
use crate::document::{Note, Vhost};
use crate::layout::{Curve, Laid};
use crate::topology::{Kind, Link, NodeId, Set};
use kurbo::{Point, Rect};
use std::rc::Rc;

impl Node {
    pub(super) fn of_note(note: &Note) -> Node {
        Node { title: note.text.clone(), ..Node::new(note.id(), "") }
    }
}

impl Scene {
    /// A note that is tied to what is shown is shown, whatever the focus.
    pub(super) fn tie_notes(&mut self, vhost: &Vhost) {
        for note in vhost.notes.iter() {
            let Some(subject) = note.about.as_ref().map(|id| self.stand_in(id).clone()) else {
                continue;
            };
            if self.nodes.contains_key(&subject) {
                self.hidden.swap_remove(&note.id());
                self.tie(subject, Node::of_note(note));
            }
        }
        if !self.style.has_small_print() && !self.style.is_whole {
            return;
        }
        for index in 0..self.nodes.len() {
            let node = self.nodes[index].clone();
            let Some(description) = &node.description else { continue };
            let id = description_id(&node.id);
            let note = Node { title: description.clone(), declared: false, ..Node::new(id, "") };
            self.tie(node.id.clone(), note);
        }
    }

    /// These nodes, and the notes that are tied to them and so move with them.
    pub fn with_notes(&self, mut nodes: Set<NodeId>) -> Set<NodeId> {
        for tie in self.edges.keys().filter(|edge| edge.link == Link::Note) {
            if nodes.contains(&tie.from) {
                nodes.insert(tie.to.clone());
            }
        }
        nodes
    }

    fn tie(&mut self, subject: NodeId, note: Node) {
        let id = Link::Note.between(subject, note.id.clone());
        self.nodes.insert(note.id.clone(), Rc::new(note));
        self.edges.insert(id.clone(), Rc::new(Edge::new(id)));
    }

    /// A straight line between the nearest sides.
    pub(super) fn lay_tie(&mut self, index: usize) {
        let Some((from, to)) = self.ends_of(&self.edges[index].id) else { return };
        let subject = self.nodes[from].frame.unwrap_or(self.nodes[from].area);
        let note = self.nodes[to].area;
        let end = nearest_in(note, subject.center());
        let curve = Curve::straight(nearest_in(subject, end), end);
        let laid = Laid { curve, label_centre: Point::ZERO, is_displaced: false };
        Rc::make_mut(&mut self.edges[index]).lay(laid);
    }
}

/// The note that shows a node's description.
pub(super) fn description_id(node: &NodeId) -> NodeId {
    NodeId::new(Kind::Note, &format!("{} {}", node.kind.as_str(), node.name))
}

fn nearest_in(area: Rect, point: Point) -> Point {
    Point::new(point.x.min(area.x1).max(area.x0), point.y.min(area.y1).max(area.y0))
}
