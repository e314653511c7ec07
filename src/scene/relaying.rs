//! Lays the edges at a few nodes, among others that stay as they are.

use super::touched::{Touched, is_at};
use super::{Edge, Scene};
use crate::layout::{Curve, Grid};
use crate::topology::{EdgeId, NodeId, Set};
use kurbo::{CubicBez, Point, Rect};
use std::rc::Rc;

/// With more lines to lay than this, all are laid.
const MOST_LINES: usize = 100;
/// A node that lies on more lines than this lies on a bus, which stays as it is.
const MOST_CROSSED: usize = 20;
/// A line looks for what is in its way within this distance of its target.
const SIGHT: f64 = 1500.0;
/// How far it may stray from the box round its two ends.
const STRAY: f64 = 300.0;
/// It joins the lane of an edge that ends no further away than this.
const NEAR_LANE: f64 = 400.0;

impl Scene {
    /// `former` are the edges that were at the touched nodes.
    pub(super) fn lay_edges_at(&mut self, touched: &Touched, mut former: Vec<Rc<Edge>>) {
        let dragged = std::mem::take(&mut self.dragged_nodes);
        self.dragged_edges = None;
        self.frame_groups(&|group| touched.contains(&group.id()));
        let at_touched = self.choose_edges(&|id| is_at(id, touched));
        self.lay_loose(&at_touched.loose);

        // The labels in front of a node share their room, so all the lines to it are laid together.
        let mut targets = self.targets_in_the_way(touched);
        targets.extend(at_touched.lines.iter().map(|&line| self.edges[line].id.to.clone()));
        let chosen = self.choose_edges(&|id| targets.contains(&id.to));
        if chosen.lines.len() > MOST_LINES || self.has_few_edges() {
            return self.lay_edges();
        }
        let lines = chosen.lines.iter().map(|&line| &self.edges[line]);
        former.extend(lines.filter(|edge| !is_at(&edge.id, touched)).cloned());
        // What a drag left behind took no care of its way.
        former.retain(|edge| !dragged.contains(&edge.id.from) && !dragged.contains(&edge.id.to));

        let windows = self.windows_round(&chosen.lines);
        let is_near = |area: Rect| windows.iter().any(|window| window.overlaps(area));
        self.lay_among(&chosen, self.taken_besides(&chosen.lines, &is_near));
        // A label that has no room in its own place may end anywhere along its line.
        if chosen.lines.iter().any(|&line| self.edges[line].is_displaced) {
            self.lay_among(&chosen, self.taken_besides(&chosen.lines, &|_| true));
        }
        let mut fresh: Vec<_> = chosen.lines.iter().map(|&line| self.edges[line].clone()).collect();
        for &line in &chosen.lines {
            self.join_lane(line, &chosen.lines, &former);
        }
        former.append(&mut fresh);
        self.close_gaps(&former);
        self.measure_bounds();
    }

    /// Where the edges lead that a touched node now lies on, or whose labels may have room again.
    fn targets_in_the_way(&self, touched: &Touched) -> Set<NodeId> {
        let nodes = touched.iter().filter_map(|id| self.nodes.get(id));
        let areas: Vec<Rect> = nodes.map(|node| (node.area + node.margins).inset(-1.0)).collect();
        let mut targets = Set::default();
        let mut crossed = Vec::new();
        for edge in self.edges.values().filter(|edge| !edge.is_loose()) {
            for area in areas.iter().filter(|area| area.overlaps(edge.bounds)) {
                if edge.labels.iter().any(|label| label.area.overlaps(*area)) {
                    targets.insert(edge.id.to.clone());
                } else if crossed.len() <= MOST_CROSSED
                    && edge.curve.shared_parts == 0
                    && edge.curve.passes_near(*area)
                {
                    crossed.push(edge.id.to.clone());
                }
            }
            let is_near = |area: &Rect| area.inset(STRAY).overlaps(edge.label_area());
            if edge.is_displaced && areas.iter().any(is_near) {
                targets.insert(edge.id.to.clone());
            }
        }
        if crossed.len() <= MOST_CROSSED {
            targets.extend(crossed);
        }
        targets
    }

    /// Where these lines look for what is in their way.
    fn windows_round(&self, lines: &[usize]) -> Vec<Rect> {
        let mut windows = Vec::new();
        for id in lines.iter().map(|&line| &self.edges[line].id) {
            let (from, to) = (self.nodes[&id.from].area, self.nodes[&id.to].extent());
            for window in [from, from.union(to).intersect(to.inset(SIGHT))] {
                if !windows.contains(&window.inset(STRAY)) {
                    windows.push(window.inset(STRAY));
                }
            }
        }
        windows
    }

    /// The nodes, the chips and the labels of other lines.
    fn taken_besides(&self, lines: &[usize], is_near: &dyn Fn(Rect) -> bool) -> Grid {
        let mut taken = self.taken_room_where(is_near);
        for (index, edge) in self.edges.values().enumerate() {
            if is_near(edge.bounds) && !edge.is_loose() && !lines.contains(&index) {
                edge.labels.iter().for_each(|label| taken.insert(label.area.inflate(0.0, -1.0)));
            }
        }
        taken
    }

    /// A line that is laid alone would get a lane of its own, beside that of its siblings.
    fn join_lane(&mut self, line: usize, new: &[usize], former: &[Rc<Edge>]) {
        let edge = &self.edges[line];
        if !self.style.is_compact() || edge.is_displaced {
            return;
        }
        let end = edge.curve.end();
        let is_sibling = |id: &EdgeId| id.from == edge.id.from;
        let others = self
            .edges
            .iter()
            .enumerate()
            .filter(|(at, (id, _))| is_sibling(id) && !new.contains(at));
        let mut nearest = (NEAR_LANE, None);
        for other in former.iter().chain(others.map(|(_, (_, other))| other)) {
            let distance = other.curve.end().distance(end);
            if distance < nearest.0 && is_sibling(&other.id) && !other.is_loose() {
                nearest = (distance, Some(other));
            }
        }
        let source = self.nodes[&edge.id.from].area.inset(1.0);
        let guide = nearest.1.filter(|guide| source.contains(guide.curve.eval(0.0)));
        let front = self.nodes[&edge.id.to].extent().x0;
        if let Some(curve) = guide.and_then(|guide| edge.curve.branched_off(&guide.curve, front)) {
            Rc::make_mut(&mut self.edges[line]).set_curve(curve);
        }
    }

    /// In a lane, each edge draws only the stretch from the one before it. Where that one is among
    /// the `former` and no other passes instead, it has to draw all of its way.
    pub(super) fn close_gaps(&mut self, former: &[Rc<Edge>]) {
        for index in 0..self.edges.len() {
            let edge = &self.edges[index];
            if edge.curve.shared_parts == 0 {
                continue;
            }
            let fork = edge.curve.own_parts()[0].p0;
            let leads_there = |other: &Rc<Edge>| other.leads_to(fork);
            // The one before it in the lane is mostly just before it here too.
            let mut others = (0..index).rev().chain(index..self.edges.len());
            if former.iter().any(leads_there) && !others.any(|at| leads_there(&self.edges[at])) {
                let curve = Curve { shared_parts: 0, ..edge.curve.clone() };
                Rc::make_mut(&mut self.edges[index]).set_curve(curve);
            }
        }
    }
}

impl Edge {
    /// Whether it draws a line to this point, and does not just start there.
    fn leads_to(&self, point: Point) -> bool {
        // Lanes are straight, so the box of a part is the part.
        let passes = |part: &CubicBez| {
            part.p0.x == part.p3.x && Rect::from_points(part.p0, part.p3).inset(0.5).contains(point)
        };
        self.bounds.inset(1.0).contains(point)
            && self.curve.own_parts().iter().any(passes)
            && self.curve.own_parts()[0].p0 != point
    }

    fn set_curve(&mut self, curve: Curve) {
        let label_centre = self.label_area().center();
        self.lay(crate::layout::Laid { curve, label_centre, is_displaced: self.is_displaced });
    }
}
