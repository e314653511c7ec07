//! Gives every node a position.

use super::room::gap;
use super::{Inputs, READING_ZOOM, Scene, Viewport};
use crate::document::Vhost;
use crate::layout;
use crate::topology::{Kind, Link, Map, NodeId, Set};
use kurbo::{Point, Rect, Size};
use std::rc::Rc;

/// More rows than this are no easier to read.
const MAX_ROWS: usize = 16;

/// On which side of a neighbour a node belongs.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

impl Scene {
    /// Where automatic arrangement would put each node, in their order.
    pub fn arrangement(&self) -> Vec<Point> {
        layout::arrange(&self.sizes(), &self.arcs(&|_| true).1)
    }

    fn sizes(&self) -> Vec<Size> {
        self.nodes.values().map(|node| node.area.size()).collect()
    }

    fn move_all(&mut self, centres: Vec<Point>) {
        for (centre, node) in centres.into_iter().zip(self.nodes.values_mut()) {
            Rc::make_mut(node).move_to(centre);
        }
    }

    pub(super) fn place_nodes(&mut self, inputs: Inputs) {
        self.unpinned_positions = inputs.unpinned_positions.clone();
        self.unpinned_positions.retain(|id, _| self.nodes.contains_key(id));
        let mut unplaced = Set::<NodeId>::default();
        for (id, node) in &mut self.nodes {
            // What is in focus is arranged by itself.
            let pinned = if inputs.focus.is_some() { None } else { inputs.vhost.places.get(id) };
            if let Some(centre) = pinned.or(self.unpinned_positions.get(id)) {
                Rc::make_mut(node).move_to(*centre);
            } else {
                unplaced.insert(id.clone());
            }
        }
        if unplaced.is_empty() {
            return;
        }
        if unplaced.len() == self.nodes.len() {
            self.move_all(self.arrangement());
        } else {
            self.place_beside_neighbours(unplaced.clone());
        }
        for id in unplaced {
            let centre = self.nodes[&id].area.center();
            self.unpinned_positions.insert(id, centre);
        }
    }

    fn place_beside_neighbours(&mut self, mut unplaced: Set<NodeId>) {
        let mut neighbours = Map::<NodeId, Vec<(NodeId, Side)>>::default();
        for edge in self.edges.keys() {
            let ends = [(&edge.to, &edge.from, Side::Right), (&edge.from, &edge.to, Side::Left)];
            for (id, other, side) in ends {
                if unplaced.contains(id) {
                    neighbours.entry(id.clone()).or_default().push((other.clone(), side));
                }
            }
        }
        let mut taken = layout::Grid::default();
        let mut bounds = None;
        for node in self.nodes.values().filter(|node| !unplaced.contains(&node.id)) {
            taken.insert(node.area);
            bounds = Some(node.area.union(bounds.unwrap_or(node.area)));
        }
        let bounds = bounds.unwrap_or_default();
        let mut below = Point::new(bounds.x0, bounds.y1 + 70.0);

        for id in unplaced.clone() {
            let size = self.nodes[&id].area.size();
            let spot_on = |wanted: Side| {
                let mut near = neighbours.get(&id)?.iter();
                let (other, _) =
                    near.find(|(other, side)| *side == wanted && !unplaced.contains(other))?;
                let area = self.nodes[other].area;
                let distance = (area.width() + size.width) / 2.0 + gap(id.kind, other.kind);
                Some(
                    area.center() + (if wanted == Side::Right { distance } else { -distance }, 0.0),
                )
            };
            let wanted = match (spot_on(Side::Right), spot_on(Side::Left)) {
                (Some(after), Some(before)) => after.midpoint(before),
                (Some(spot), None) | (None, Some(spot)) => spot,
                (None, None) => {
                    let spot = below + (size.width / 2.0, 0.0);
                    below.y += size.height + 30.0;
                    spot
                }
            };
            let node = Rc::make_mut(&mut self.nodes[&id]);
            node.move_to(taken.free_spot(wanted, size));
            taken.insert(node.area);
            unplaced.swap_remove(&id);
        }
    }

    /// Puts one node under another, where that is much larger to read in a narrow column.
    pub(super) fn listed_if_larger(self, viewport: &Viewport) -> Scene {
        if !viewport.is_narrow() || self.nodes.len() > MAX_ROWS {
            return self;
        }
        let (indexes, arcs) = self.arcs(&|_| true);
        let (centres, curves) = layout::list(&self.sizes(), &arcs);
        let mut listed = self.clone();
        listed.move_all(centres);
        listed.set_curves(&indexes, curves);
        let zoom = |scene: &Scene| viewport.zoom_to_fit(scene.bounds().unwrap_or_default());
        if zoom(&self) < READING_ZOOM && zoom(&listed) > zoom(&self) * 1.1 { listed } else { self }
    }

    /// Moves the clients from the ends of an arrangement to rows above and below it, for a phone.
    pub fn fold_clients(&self, centres: &mut [Point]) {
        /// An edge, and the caption under a node, fit into this.
        const ROW_GAP: f64 = 56.0;
        const CLIENT_GAP: f64 = 60.0;
        let placed = self.nodes.values().zip(&*centres);
        let areas = placed
            .filter(|(node, _)| !node.id.kind.is_client())
            .map(|(node, centre)| Rect::from_center_size(*centre, node.area.size()));
        let Some(broker) = areas.reduce(|all, one| all.union(one)) else { return };
        let mut left = broker.x0;
        let mut right = broker.x1;
        for (node, centre) in self.nodes.values().zip(centres).rev() {
            if !node.id.kind.is_client() {
                continue;
            }
            let half = node.area.size() / 2.0;
            if node.id.kind == Kind::Consumer || self.edges.keys().any(|edge| edge.to == node.id) {
                *centre = Point::new(right - half.width, broker.y1 + ROW_GAP + half.height);
                right -= node.area.width() + CLIENT_GAP;
            } else {
                *centre = Point::new(left + half.width, broker.y0 - ROW_GAP - half.height);
                left += node.area.width() + CLIENT_GAP;
            }
        }
    }

    /// The unpinned positions that the document should keep, so that its nodes open there again.
    pub fn positions_to_pin(&self, vhost: &Vhost) -> Vec<(NodeId, Point)> {
        if self.unpinned_positions.is_empty() {
            return Vec::new();
        }
        let mut lasting: Set<NodeId> = vhost.nodes().collect();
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
}
