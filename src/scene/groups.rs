//! Groups on the canvas: a frame with a heading while one is open, and one box while it is closed.

use super::{Edge, Item, Node, Scene};
use crate::document::Group;
use crate::topology::{EdgeId, Kind, NodeId, Set, plural};
use kurbo::{Insets, Rect};
use std::rc::Rc;

/// From a frame to its members, and to its heading.
pub(super) const PADDING: f64 = 10.0;

impl Scene {
    /// Adds the groups that have a member here, and puts the closed ones in place of theirs.
    pub(super) fn add_groups(&mut self, groups: Vec<Group>) {
        let mut taken = Set::<NodeId>::default();
        for mut group in groups {
            group.members.retain(|id| self.nodes.contains_key(id) && taken.insert(id.clone()));
            if group.members.is_empty() {
                continue;
            }
            let id = group.id();
            if group.is_closed {
                self.folded.extend(group.members.iter().map(|it| (it.clone(), id.clone())));
            }
            let node = Node::new(id.clone(), &inventory(&group));
            let group = Rc::new(group);
            self.nodes.insert(id, Rc::new(Node { group: Some(group.clone()), ..node }));
            self.groups.push(group);
        }
        if !self.folded.is_empty() {
            self.nodes.retain(|id, _| !self.folded.contains_key(id));
            self.bundle_edges();
        }
    }

    fn bundle_edges(&mut self) {
        for (id, edge) in std::mem::take(&mut self.edges) {
            let drawn = self.drawn_edge(&id);
            if drawn == id {
                self.edges.insert(id, edge);
                continue;
            }
            if drawn.from == drawn.to {
                continue;
            }
            let bundle = self.edges.entry(drawn).or_insert_with_key(|drawn| {
                Rc::new(Edge { note: edge.note.clone(), ..Edge::new(drawn.clone()) })
            });
            let bundle = Rc::make_mut(bundle);
            bundle.bindings.extend_from_slice(&edge.bindings);
            bundle.bundled.push(id);
        }
    }

    /// The node that shows this one: itself, or the closed group that holds it.
    pub fn stand_in<'a>(&'a self, id: &'a NodeId) -> &'a NodeId {
        self.folded.get(id).unwrap_or(id)
    }

    /// The edge that shows this one. Within a closed group its ends are the same, and it is not drawn.
    pub fn drawn_edge(&self, id: &EdgeId) -> EdgeId {
        id.link.between(self.stand_in(&id.from).clone(), self.stand_in(&id.to).clone())
    }

    /// The closed groups that keep an item off the canvas.
    pub fn closed_over(&self, item: &Item) -> Vec<NodeId> {
        let ends = match (item.node(), item.edge()) {
            (Some(id), _) => vec![id.clone()],
            (None, Some(edge)) => vec![edge.from, edge.to],
            (None, None) => Vec::new(),
        };
        ends.iter().filter_map(|id| self.folded.get(id).cloned()).collect()
    }

    /// Whether the item is on the canvas, or would be with all groups open.
    pub fn has(&self, item: &Item) -> bool {
        self.contains(item) || !self.closed_over(item).is_empty()
    }

    /// Every node that is on the canvas or in a closed group.
    pub fn all_nodes(&self) -> impl Iterator<Item = &NodeId> {
        self.nodes.keys().chain(self.folded.keys())
    }

    /// What moves when this node is dragged, besides itself.
    pub fn moved_with(&self, id: &NodeId) -> Vec<NodeId> {
        let heading = self.nodes.get(id).filter(|node| node.is_heading());
        let group = heading.and_then(|node| node.group.as_ref());
        group.map(|group| group.members.clone()).unwrap_or_default()
    }

    /// The groups that are shown and are not the document's, as they are shown.
    pub fn proposed_groups(&self) -> Vec<Group> {
        let proposed: Set<NodeId> = self.plan.proposals.iter().map(|group| group.id()).collect();
        let groups = self.groups.iter().filter(|group| proposed.contains(&group.id()));
        groups.map(|group| (**group).clone()).collect()
    }

    /// Draws each open group's frame round its members, and puts the heading in its corner.
    pub(super) fn frame_groups(&mut self, is_chosen: &dyn Fn(&Group) -> bool) {
        for group in self.groups.iter().filter(|group| !group.is_closed && is_chosen(group)) {
            let extents = group.members.iter().map(|id| self.nodes[id].extent());
            let members = extents.reduce(|all, one| all.union(one)).unwrap_or_default();
            let frame = self.nodes[&group.id()].frame_round(members);
            let heading = &mut self.nodes[&group.id()];
            if heading.frame != Some(frame) {
                let heading = Rc::make_mut(heading);
                heading.area = heading.area.with_origin(frame.origin() + (2.0, 2.0));
                heading.frame = Some(frame);
            }
        }
    }
}

impl Node {
    /// The frame that this heading has, if its members cover this area.
    pub(super) fn frame_round(&self, members: Rect) -> Rect {
        // Edges come down in lanes on the left.
        let frame =
            members + Insets::new(2.0 * PADDING, self.area.height() + 6.0, PADDING, PADDING);
        Rect { x1: frame.x1.max(frame.x0 + self.area.width() + 4.0), ..frame }.expand()
    }
}

/// "2 exchanges · 5 queues".
fn inventory(group: &Group) -> String {
    let count = |kind: Kind| group.members.iter().filter(|id| id.kind == kind).count();
    let (exchanges, queues) = (count(Kind::Exchange), count(Kind::Queue));
    let clients = group.members.len() - exchanges - queues;
    let mut parts = Vec::new();
    for (count, noun) in [(exchanges, "exchange"), (queues, "queue"), (clients, "client")] {
        if count > 0 {
            parts.push(plural(count, noun));
        }
    }
    parts.join(" · ")
}
