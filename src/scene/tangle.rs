//! A vhost whose groups send to one another in all directions is drawn as a map of those groups,
//! with straight lines between them. Columns would wrap, and hide the lines in lanes.

use super::Scene;
use crate::layout::compact::mesh;
use crate::topology::{NodeId, Set};
use kurbo::Size;
use std::rc::Rc;

/// How many groups and lone nodes make a map.
const PLACES: std::ops::RangeInclusive<usize> = 6..=40;

impl Scene {
    /// Decides whether it is a map and, if so, marks what is drawn differently on one.
    pub(super) fn look_for_tangle(&mut self, room: Size) {
        let closed = self.groups.iter().filter(|group| group.is_closed).count();
        if !self.style.is_compact() || closed == 0 || 2 * closed < self.groups.len() {
            return;
        }
        let units = self.units(&(0..self.nodes.len()).collect::<Vec<_>>());
        if !PLACES.contains(&units.len()) || 2 * self.groups.len() < units.len() {
            return;
        }
        let (arcs, _) = self.arcs_of_units(&units, &|edge| !edge.id.link.is_dashed());
        if !mesh::is_tangle(units.len(), &arcs, room.width) {
            return;
        }
        self.style.is_map = true;
        let mut outside = Set::<NodeId>::default();
        for unit in units.iter().filter(|unit| unit.len() == 1) {
            let node = Rc::make_mut(&mut self.nodes[unit[0]]);
            node.is_on_map = true;
            outside.insert(node.id.clone());
        }
        for edge in self.edges.values_mut().filter(|edge| outside.contains(&edge.id.to)) {
            let is_straight = !edge.bundled.is_empty() || outside.contains(&edge.id.from);
            Rc::make_mut(edge).is_straight = is_straight;
        }
    }
}
