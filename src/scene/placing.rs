//! Gives every node its size and its position.

use super::room::gap;
use super::touched::Touched;
use super::{Inputs, Node, Scene};
use crate::document::Density;
use crate::layout::Grid;
use crate::topology::{Kind, Map, NodeId, sort_indexes};
use kurbo::{Point, Rect, Size, Vec2};
use std::rc::Rc;

/// More new nodes than this are arranged among themselves, and not each beside a neighbour.
const FEW_NEW: usize = 6;
/// A queue is widened to match its siblings by no more than this.
const MAX_WIDENING: f64 = 170.0;
/// One sibling in so many may be wider than the rest. Otherwise one longer name would widen
/// hundreds of queues where they stand, into the labels of the next column.
const OUTLIER_IN: usize = 40;

/// On which side of a neighbour a node belongs.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

impl Scene {
    /// Sizes the nodes, and the words around them.
    pub(super) fn measure(&mut self) {
        for node in self.nodes.values_mut() {
            Rc::make_mut(node).measure(self.style);
        }
        self.add_labels();
        if self.style.density == Density::Compact {
            self.widen_siblings();
        }
        if self.style.is_compact() {
            self.add_chips();
        }
        self.reserve_room();
    }

    /// Makes the queues of one exchange equally wide, so that their counts line up.
    fn widen_siblings(&mut self) {
        let mut parents = vec![None; self.nodes.len()];
        let mut rows = vec![Vec::new(); self.nodes.len()];
        let mut widths = self.nodes.values().map(|node| node.row_width).collect::<Vec<_>>();
        for id in self.edges.keys().filter(|id| id.to.kind == Kind::Queue) {
            let Some((from, to)) = self.ends_of(id) else { continue };
            let parent = *parents[to].get_or_insert(from);
            rows[parent].push(to);
        }
        for (width, row) in widths.iter_mut().zip(&mut rows) {
            sort_indexes(row, &|queue| -self.nodes[queue].area.width());
            if let Some(&widest) = row.get(row.len() / OUTLIER_IN) {
                *width = self.nodes[widest].area.width().max(*width);
            }
        }
        for (index, (node, parent)) in self.nodes.values_mut().zip(parents).enumerate() {
            Rc::make_mut(node).row_width = widths[index];
            if let Some(parent) = parent.filter(|&it| widths[it] <= node.area.x1 + MAX_WIDENING) {
                Rc::make_mut(node).area.x1 = widths[parent].max(node.area.x1);
            }
        }
    }

    /// `positions` are for the nodes that the document does not place.
    pub(super) fn place_nodes(&mut self, positions: &Map<NodeId, Point>, inputs: Inputs) {
        self.unpinned_positions = positions.clone();
        // A roomy diagram needs them again if the pinning is undone. Any other is arranged anew.
        let drops_pinned = self.uses_places() && self.style.is_compact();
        self.unpinned_positions.retain(|id, _| {
            (self.nodes.contains_key(id) || self.folded.contains_key(id))
                && !(drops_pinned && inputs.vhost.places.contains_key(id))
        });
        self.place((0..self.nodes.len()).collect(), positions, inputs);
    }

    /// Places the touched nodes, among the others.
    pub(super) fn place_again(&mut self, touched: &Touched, inputs: Inputs) {
        for id in touched {
            let is_here = self.nodes.contains_key(id) || self.folded.contains_key(id);
            let is_pinned = self.uses_places() && inputs.vhost.places.contains_key(id);
            match inputs.unpinned_positions.get(id).filter(|_| is_here && !is_pinned) {
                Some(centre) => self.unpinned_positions.insert(id.clone(), *centre),
                None => self.unpinned_positions.swap_remove(id),
            };
        }
        let mut nodes: Vec<_> =
            touched.iter().filter_map(|id| self.nodes.get_index_of(id)).collect();
        sort_indexes(&mut nodes, &|index| index as f64);
        self.place(nodes, inputs.unpinned_positions, inputs);
    }

    /// `nodes` are in order.
    fn place(&mut self, nodes: Vec<usize>, positions: &Map<NodeId, Point>, inputs: Inputs) {
        let no_places = Map::default();
        let places = if self.uses_places() { &*inputs.vhost.places } else { &no_places };
        let known = |id: &NodeId| places.get(id).or(positions.get(id)).copied();
        let mut unplaced = Vec::new();
        for index in nodes {
            let node = &mut self.nodes[index];
            let members = node.group.as_ref().map_or(&[][..], |group| &group.members);
            let centre = if node.is_heading() { None } else { known(&node.id) };
            match middle_of(members, &known).or(centre) {
                Some(centre) => Rc::make_mut(node).move_to(centre),
                None => unplaced.push(index),
            }
        }
        self.is_rearranged = unplaced.len() == self.nodes.len();
        let opened =
            unplaced.iter().map(|&index| &self.nodes[index]).find(|node| node.is_heading());
        let new = unplaced.iter().filter(|&&index| self.nodes[index].id.kind != Kind::Note).count();
        if self.is_rearranged || opened.is_some() || new > FEW_NEW {
            let wanted = opened.and_then(|heading| known(&heading.id));
            self.place_as_block(&unplaced, wanted, inputs.room.size);
        } else if !unplaced.is_empty() {
            self.place_beside_neighbours(&unplaced);
        }
        for index in unplaced {
            let node = &self.nodes[index];
            if !node.is_heading() {
                self.unpinned_positions.insert(node.id.clone(), node.area.center());
            }
        }
    }

    /// The room that the placed nodes take, and its bounds.
    fn room_without(&self, unplaced: &[usize]) -> (Grid, Option<Rect>) {
        let mut taken = Grid::default();
        let mut bounds = None;
        for (index, node) in self.nodes.values().enumerate() {
            if unplaced.binary_search(&index).is_err() {
                let extent = if node.is_compact { node.extent() } else { node.area };
                taken.insert(extent);
                bounds = Some(extent.union(bounds.unwrap_or(extent)));
            }
        }
        (taken, bounds)
    }

    /// Arranges nodes among themselves, round the `wanted` point if there is room, or else below.
    fn place_as_block(&mut self, unplaced: &[usize], wanted: Option<Point>, room: Size) {
        let centres = self.arrangement(unplaced, room);
        let mut by = Vec2::ZERO;
        if let (taken, Some(bounds)) = self.room_without(unplaced) {
            let placed = unplaced.iter().zip(&centres);
            let extents = placed.map(|(&index, centre)| self.nodes[index].cell().around(*centre));
            let block = extents.reduce(|all, one| all.union(one)).unwrap_or_default().inset(40.0);
            let there = wanted.map(|centre| Rect::from_center_size(centre, block.size()));
            let below = block.with_origin((bounds.x0, bounds.y1));
            by = there.filter(|it| taken.hit(*it).is_none()).unwrap_or(below).origin()
                - block.origin();
        }
        for (&index, centre) in unplaced.iter().zip(centres) {
            Rc::make_mut(&mut self.nodes[index]).move_to(centre + by);
        }
    }

    fn place_beside_neighbours(&mut self, unplaced: &[usize]) {
        let (mut taken, bounds) = self.room_without(unplaced);
        let bounds = bounds.unwrap_or_default();
        let mut below = Point::new(bounds.x0, bounds.y1 + 70.0);
        for (rank, &index) in unplaced.iter().enumerate() {
            let node = &self.nodes[index];
            let size = node.area.size();
            let spot_on = |side: Side| self.spot_beside_neighbour(node, side, &unplaced[rank..]);
            let wanted = match (spot_on(Side::Right), spot_on(Side::Left)) {
                (Some(after), Some(before)) => after.midpoint(before),
                (Some(spot), None) | (None, Some(spot)) => spot,
                (None, None) => {
                    let spot = below + (size.width / 2.0, 0.0);
                    below.y += size.height + 30.0;
                    spot
                }
            };
            let cell = node.cell().around(wanted);
            let extent = if node.is_compact { cell } else { Rect::from_center_size(wanted, size) };
            let by = taken.free_spot(extent.center(), extent.size()) - extent.center();
            Rc::make_mut(&mut self.nodes[index]).move_to(wanted + by);
            taken.insert(extent + by);
        }
    }

    /// The centre for a node on this side of its first neighbour that is not `unplaced`.
    fn spot_beside_neighbour(&self, node: &Node, side: Side, unplaced: &[usize]) -> Option<Point> {
        for edge in self.edges.keys() {
            let (near, far) =
                if side == Side::Right { (&edge.to, &edge.from) } else { (&edge.from, &edge.to) };
            if *near != node.id {
                continue;
            }
            let Some((index, _, other)) = self.nodes.get_full(far) else { continue };
            if unplaced.contains(&index) {
                continue;
            }
            let (first, second) =
                if side == Side::Right { (&**other, node) } else { (node, &**other) };
            let between = if node.is_compact {
                first.margins.x1 + 40.0 + second.margins.x0
            } else {
                gap(node.id.kind, far.kind)
            };
            let distance = (other.area.width() + node.area.width()) / 2.0 + between;
            return Some(
                other.area.center() + (if side == Side::Right { distance } else { -distance }, 0.0),
            );
        }
        None
    }
}

/// The middle of those of these nodes whose centres are known.
fn middle_of(nodes: &[NodeId], known: &dyn Fn(&NodeId) -> Option<Point>) -> Option<Point> {
    let spots = nodes.iter().filter_map(known).map(|centre| Rect::from_points(centre, centre));
    spots.reduce(|all, one| all.union(one)).map(|area| area.center())
}
