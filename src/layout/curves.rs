//! Draws an edge between two boxes, around what is in the way, and finds room for its label.

use super::Grid;
use kurbo::{CubicBez, ParamCurve, Point, Rect, Size, Vec2};

/// One of the ways to join two boxes. Two edges between one pair never take the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// From the right side to the left side, bowed down by this much.
    Forward(f64),
    /// Between the facing top and bottom.
    Vertical,
    /// A U, under the boxes or, when negative, over them.
    Under(f64),
    /// A U to the right of the boxes or, when negative, to the left.
    Beside(f64),
    /// From a box back to itself, below it or, when negative, above.
    Loop(f64),
}

fn port(area: Rect, x: f64, y: f64) -> Point {
    area.center() + Vec2::new(x * area.width(), y * area.height()) / 2.0
}

impl Shape {
    /// The shapes that suit these boxes, plainest first.
    fn candidates(from: Rect, to: Rect) -> Vec<Shape> {
        use Shape::{Beside, Forward, Loop, Under, Vertical};
        let is_stacked = (to.y0 - from.y1).max(from.y0 - to.y1) >= 16.0;
        let is_near = (to.center().x - from.center().x).abs() < from.width();
        let under = [70.0, -70.0, 150.0, -150.0, 260.0, -260.0].map(Under);
        if from == to {
            vec![Loop(-1.0), Loop(1.0)]
        } else if to.x0 - from.x1 >= 20.0 {
            [0.0, -70.0, 70.0, -130.0, 130.0, -220.0, 220.0].map(Forward).into()
        } else if is_stacked && is_near {
            vec![Vertical, Beside(-80.0), Beside(80.0), Beside(-160.0), Beside(160.0)]
        } else {
            is_stacked.then_some(Vertical).into_iter().chain(under).collect()
        }
    }

    pub fn curve(self, from: Rect, to: Rect) -> CubicBez {
        match self {
            Shape::Forward(bow) => {
                let (start, end) = (port(from, 1.0, 0.0), port(to, -1.0, 0.0));
                let reach = ((end.x - start.x) * if bow == 0.0 { 0.5 } else { 0.25 }).max(20.0);
                CubicBez::new(start, start + (reach, bow), end + (-reach, bow), end)
            }
            Shape::Vertical => {
                let down = (to.center().y - from.center().y).signum();
                let (start, end) = (port(from, 0.0, down), port(to, 0.0, -down));
                let reach = (end.y - start.y) / 2.0;
                CubicBez::new(start, start + (0.0, reach), end - (0.0, reach), end)
            }
            Shape::Under(depth) => {
                let side = depth.signum();
                let (start, end) = (port(from, -0.25, side), port(to, 0.25, side));
                let y = depth + if side > 0.0 { start.y.max(end.y) } else { start.y.min(end.y) };
                CubicBez::new(start, (start.x, y).into(), (end.x, y).into(), end)
            }
            Shape::Beside(depth) => {
                let side = depth.signum();
                let (start, end) = (port(from, side, 0.0), port(to, side, 0.0));
                let x = depth + if side > 0.0 { start.x.max(end.x) } else { start.x.min(end.x) };
                CubicBez::new(start, (x, start.y).into(), (x, end.y).into(), end)
            }
            Shape::Loop(side) => {
                let (start, end) = (port(from, 0.45, side), port(from, -0.45, side));
                CubicBez::new(start, start + (50.0, 85.0 * side), end + (-50.0, 85.0 * side), end)
            }
        }
    }
}

/// The plainest shape that is not `taken` and crosses the fewest `nodes`.
pub fn curve_between(from: Rect, to: Rect, nodes: &Grid, taken: &[Shape]) -> Shape {
    const SAMPLES: u8 = 24;
    let mut best = (usize::MAX, Shape::Vertical);
    for shape in Shape::candidates(from, to) {
        let curve = shape.curve(from, to);
        let samples = (1..SAMPLES).map(|step| curve.eval(f64::from(step) / f64::from(SAMPLES)));
        let crossings = samples.filter(|&point| {
            let at_an_end = point.distance(curve.p0).min(point.distance(curve.p3)) < 24.0;
            !at_an_end && nodes.overlap(Rect::from_center_size(point, (16.0, 16.0))) > 0.0
        });
        let cost = crossings.count() + if taken.contains(&shape) { SAMPLES.into() } else { 0 };
        if cost < best.0 {
            best = (cost, shape);
        }
        if cost == 0 {
            break;
        }
    }
    best.1
}

/// The point on a curve where a label of this size covers the least of what is `taken`.
pub fn label_centre(curve: CubicBez, size: Size, taken: &Grid) -> Point {
    // Curves that fan out far run together in the middle, and are told apart near their ends.
    let fans_out = (curve.p3.y - curve.p0.y).abs() > 220.0 && curve.p3.x - curve.p0.x > 120.0;
    let stops = match fans_out {
        true => [0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15],
        false => [0.5, 0.58, 0.42, 0.66, 0.34, 0.74, 0.26, 0.8, 0.2, 0.86, 0.14],
    };
    let mut best = (f64::INFINITY, curve.p0);
    for centre in stops.map(|stop| curve.eval(stop)) {
        let covered = taken.overlap(Rect::from_center_size(centre, size).inflate(8.0, 2.0));
        if covered < best.0 {
            best = (covered, centre);
        }
        if covered == 0.0 {
            break;
        }
    }
    best.1
}
