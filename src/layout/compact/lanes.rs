//! Leads a node's edges down a lane in front of their targets, as in an outline. It serves where
//! one bend does not: in a wrapped island, on the way back, and round what is in between.

use crate::layout::{Curve, Grid};
use crate::topology::sort_indexes;
use kurbo::{Point, Rect};

/// From a lane to the nearest label.
const TURN: f64 = 12.0;
/// From a lane or a rail to whatever it passes.
const CLEARANCE: f64 = 5.0;
/// An edge leaves a node's underside this far from its left end, before any chip.
const EXIT: f64 = 18.0;
const MAX_PUSHES: usize = 6;

/// Where one arc has to go.
pub struct Target {
    pub arc: usize,
    /// The left end of its label, or of its node.
    pub entry: Point,
    /// The right end of its node.
    pub right: f64,
}

/// See the module.
pub struct Lanes<'a> {
    taken: &'a Grid,
    /// The lanes so far. Edges of two nodes in one lane could not be told apart.
    used: Grid,
}

impl<'a> Lanes<'a> {
    pub fn new(taken: &'a Grid) -> Lanes<'a> {
        Lanes { taken, used: Grid::default() }
    }

    /// Sets the curve of each target's arc, as far as its entry.
    pub fn lay(&mut self, source: Rect, targets: &[Target], curves: &mut [Curve]) {
        let mut order: Vec<usize> = (0..targets.len()).collect();
        sort_indexes(&mut order, &|target| targets[target].entry.x);
        let mut rest = &mut order[..];
        while let Some(&first) = rest.first() {
            // Those that start further right than the first one ends are in another stack.
            let count = rest.partition_point(|&at| targets[at].entry.x < targets[first].right);
            let (stack, others) = rest.split_at_mut(count.max(1));
            sort_indexes(stack, &|target| targets[target].entry.y);
            let stack: Vec<&Target> = stack.iter().map(|&at| &targets[at]).collect();
            self.lay_stack(source, targets[first].entry.x - TURN, &stack, curves);
            rest = others;
        }
    }

    /// `stack` is from the top down.
    fn lay_stack(&mut self, source: Rect, wanted: f64, stack: &[&Target], curves: &mut [Curve]) {
        let (top, bottom) = (stack[0].entry.y, stack[stack.len() - 1].entry.y);
        let join = *self.way_to(source, wanted, top).last().unwrap_or(&Point::ZERO);
        let x = self.claim_lane(wanted, top.min(join.y + 2.0), bottom.max(join.y));
        let way = self.way_to(source, x, top);
        let join = way[way.len() - 1];
        // Of thousands of edges in one lane, each draws only what its neighbour has not.
        let mut reached = join.y;
        for target in stack {
            let mut corners = way.clone();
            let has_trunk = reached > join.y + 2.0 * TURN && target.entry.y > reached + TURN;
            let curve = &mut curves[target.arc];
            if has_trunk {
                let fork = Point::new(x, reached - TURN);
                corners.push(fork);
                curve.turn_through(&corners);
                curve.shared_parts = curve.parts.len();
                corners = vec![fork];
            }
            corners.push(Point::new(x, target.entry.y));
            corners.push(target.entry);
            curve.turn_through(&corners);
            reached = reached.max(target.entry.y);
        }
    }

    /// The nearest free upright line, at `x` or on its left.
    fn claim_lane(&mut self, mut x: f64, top: f64, bottom: f64) -> f64 {
        let line = |x: f64| Rect::new(x - 2.0, top, x + 2.0, bottom);
        let wanted = x;
        for _ in 0..MAX_PUSHES {
            let Some(obstacle) = self.taken.hit(line(x)).or_else(|| self.used.hit(line(x))) else {
                self.used.insert(line(x));
                return x;
            };
            x = obstacle.x0 - CLEARANCE;
        }
        wanted
    }

    /// The corners from a node to a lane whose first target is at this height.
    fn way_to(&self, source: Rect, lane: f64, first_target: f64) -> Vec<Point> {
        if (source.x0 + 10.0..source.x1 - 10.0).contains(&lane) && first_target > source.y1 {
            return vec![Point::new(lane, source.y1)];
        }
        let side = Point::new(source.x1, source.center().y);
        let level = Point::new(lane, side.y);
        if lane > side.x + CLEARANCE && self.hit(side + (3.0, 0.0), level).is_none() {
            return vec![side, level];
        }
        let exit = Point::new(source.x0 + EXIT, source.y1);
        let rail = self.rail_under(exit, lane);
        let join = Point::new(lane, rail);
        if self.hit(exit + (0.0, 2.0), Point::new(exit.x, rail)).is_none() {
            return vec![exit, Point::new(exit.x, rail), join];
        }
        // Other nodes are under it, so the edge goes down beside them.
        let mut x = side.x + 2.0 * CLEARANCE;
        for _ in 0..MAX_PUSHES {
            match self.hit(Point::new(x, side.y), Point::new(x, rail)) {
                Some(obstacle) => x = obstacle.x1 + CLEARANCE,
                None => break,
            }
        }
        vec![side, Point::new(x, side.y), Point::new(x, rail), join]
    }

    /// The height of the nearest free level line from under a point to a lane.
    fn rail_under(&self, exit: Point, lane: f64) -> f64 {
        let mut y = exit.y + CLEARANCE;
        for _ in 0..4 * MAX_PUSHES {
            match self.hit(Point::new(exit.x, y), Point::new(lane, y)) {
                Some(obstacle) => y = obstacle.y1 + CLEARANCE - 2.0,
                None => return y,
            }
        }
        exit.y + CLEARANCE
    }

    fn hit(&self, from: Point, to: Point) -> Option<Rect> {
        self.taken.hit(Rect::from_points(from, to).inset(1.0))
    }
}
