//! What makes one drawing of a vhost harder to read than another.

use super::{Room, Scene};
use crate::document::Density;
use crate::layout::Grid;
use kurbo::{Rect, Size};

/// A dense diagram that is no more times too tall than this is better than a much taller one.
const NEARLY: f64 = 1.25;
/// Among more edges than this, some share a line however they are drawn.
const MOST_APART: usize = 80;

impl Scene {
    /// Zero for a drawing that is whole and clear. Each flaw outweighs all that come after it.
    pub(super) fn flaws(&self, room: Room) -> u32 {
        let is_too_tall = self.size().height > room.size.height;
        let nearly = Size::new(room.size.width, NEARLY * room.size.height);
        let flaws = [
            self.size().width > room.size.width,
            self.is_crowded(),
            // A picture may be as tall as it likes.
            is_too_tall && !room.is_picture,
            self.is_compact()
                && self.edges.len() <= MOST_APART
                && (self.has_merged_lines() || self.has_knot()),
            is_too_tall
                && !room.is_picture
                && !(self.density() == Density::Dense && self.fits(nearly)),
        ];
        flaws.into_iter().fold(0, |sum, flaw| 2 * sum + u32::from(flaw))
    }

    /// Whether a node lies on another, or a label has found no room.
    pub(super) fn is_crowded(&self) -> bool {
        let mut taken = Grid::default();
        let nodes = self.nodes.values().map(|node| node.area);
        let chips = self.edges.values().filter(|edge| edge.chip.is_some()).map(|edge| edge.bounds);
        for area in nodes.chain(chips).filter(|area| !area.is_zero_area()) {
            if taken.hit(area.inset(-1.0)).is_some() {
                return true;
            }
            taken.insert(area);
        }
        self.edges.values().any(|edge| edge.is_displaced)
    }

    /// Whether several nodes are each reached by several edges that had to turn back.
    fn has_knot(&self) -> bool {
        let mut turning_back = vec![0; self.nodes.len()];
        for edge in self.edges.values().filter(|edge| !edge.is_loose()) {
            if let Some((from, to)) = self.ends_of(&edge.id) {
                turning_back[to] += usize::from(self.nodes[to].area.x0 < self.nodes[from].area.x1);
            }
        }
        turning_back.into_iter().filter(|&edges| edges > 1).count() > 2
    }

    /// Whether two edges with no end in common run along one line, and so cannot be told apart.
    fn has_merged_lines(&self) -> bool {
        let mut lines = Vec::new();
        for edge in self.edges.values().filter(|edge| !edge.is_loose()) {
            let areas = edge.curve.parts.iter().map(|part| Rect::from_points(part.p0, part.p3));
            let straight = areas.filter(|area| area.size().min_side() < 1.0);
            lines.extend(straight.map(|area| (&edge.id, area.inset(1.0))));
        }
        lines.iter().any(|(one, line)| {
            lines.iter().any(|(other, other_line)| {
                let shared = line.intersect(*other_line).size();
                one.from != other.from && one.to != other.to && shared.area() > 40.0
            })
        })
    }
}
