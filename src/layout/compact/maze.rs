//! The last resort for an edge that no plain shape gets past the nodes: a search for the way with
//! the fewest corners, by level and upright lines (Mikami and Tabuchi's line search).

use crate::layout::{Curve, Grid};
use crate::topology::sort_indexes;
use kurbo::{Axis, Point, Rect};

/// How far beyond its ends a way may stray, across and down.
const REACH: (f64, f64) = (900.0, 300.0);
/// From a line to whatever it passes.
const CLEARANCE: (f64, f64) = (7.0, 3.0);
const MAX_OBSTACLES: usize = 500;
const MAX_LINES: usize = 400;

/// A place along one axis where lines may turn, and those that have.
struct Turn {
    at: f64,
    lines: Vec<usize>,
}

/// A free line, as long as it can be.
#[derive(Clone, Copy)]
struct Line {
    axis: Axis,
    /// Where it turns off the line that it was found from.
    origin: Point,
    parent: usize,
    low: f64,
    high: f64,
}

impl Line {
    fn through(origin: Point, axis: Axis, parent: usize, obstacles: &[Rect]) -> Line {
        let mut line = Line { axis, origin, parent, low: f64::MIN, high: f64::MAX };
        let (along, across) = (origin.get_coord(axis), origin.get_coord(axis.cross()));
        for obstacle in obstacles {
            let (first, last) = obstacle.get_coords(axis.cross());
            if first - 1.0 < across && across < last + 1.0 {
                let (near, far) = obstacle.get_coords(axis);
                if along < (near + far) / 2.0 {
                    line.high = line.high.min(near - 1.0);
                } else {
                    line.low = line.low.max(far + 1.0);
                }
            }
        }
        line
    }

    fn covers(&self, along: f64) -> bool {
        self.low <= along && along <= self.high
    }
}

/// A way that leaves `start` to the right and reaches `end` from the left.
pub fn way(start: Point, end: Point, taken: &Grid) -> Option<Curve> {
    let obstacles = taken.all_in(Rect::from_points(start, end).inflate(REACH.0, REACH.1));
    if obstacles.len() > MAX_OBSTACLES {
        return None;
    }
    let goal = end - (CLEARANCE.0, 0.0);
    let last = Line::through(goal, Axis::Horizontal, 0, &obstacles);
    let mut turns = [Axis::Horizontal, Axis::Vertical].map(|axis| turns(axis, goal, &obstacles));
    let mut lines = vec![Line::through(start, Axis::Horizontal, 0, &obstacles)];
    for at in 0..MAX_LINES {
        let line = *lines.get(at)?;
        let is_level = line.axis == Axis::Horizontal;
        let across = line.origin.get_coord(line.axis.cross());
        for turn in turns[usize::from(!is_level)].iter_mut().filter(|turn| line.covers(turn.at)) {
            let may_arrive = is_level && last.covers(turn.at);
            let is_known = turn.lines.iter().any(|&other| lines[other].covers(across));
            if is_known || lines.len() >= MAX_LINES && !may_arrive {
                continue;
            }
            let mut corner = line.origin;
            corner.set_coord(line.axis, turn.at);
            let next = Line::through(corner, line.axis.cross(), at, &obstacles);
            turn.lines.push(lines.len());
            lines.push(next);
            if may_arrive && next.covers(goal.y) {
                return Some(trace_back(&lines, vec![end, Point::new(turn.at, end.y)]));
            }
        }
    }
    None
}

/// Where a line along this axis may turn: beside each obstacle, those nearest to the goal first.
fn turns(axis: Axis, goal: Point, obstacles: &[Rect]) -> Vec<Turn> {
    let mut turns = vec![goal.get_coord(axis)];
    for obstacle in obstacles {
        let (near, far) = obstacle.inflate(CLEARANCE.0, CLEARANCE.1).get_coords(axis);
        turns.extend([near, far]);
    }
    let mut order: Vec<usize> = (0..turns.len()).collect();
    sort_indexes(&mut order, &|at| (turns[at] - turns[0]).abs());
    order.dedup_by(|a, b| turns[*a] == turns[*b]);
    order.into_iter().map(|at| Turn { at: turns[at], lines: Vec::new() }).collect()
}

/// The way that comes by the last of these lines to these `corners`, which are from its end back.
fn trace_back(lines: &[Line], mut corners: Vec<Point>) -> Curve {
    let mut at = lines.len() - 1;
    while at > 0 {
        corners.push(lines[at].origin);
        at = lines[at].parent;
    }
    corners.push(lines[0].origin);
    corners.reverse();
    let mut curve = Curve::default();
    curve.turn_through(&corners);
    curve
}
