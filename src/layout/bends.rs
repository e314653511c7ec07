//! The plainest way from left to right: level, one bend, and level again.

use super::curves::span;
use super::{Curve, Grid};
use kurbo::{ParamCurve, Point, Rect};

/// A bend needs this much width.
const MIN_BEND: f64 = 16.0;

/// What a curve must not run through.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub taken: &'a Grid,
    /// How hard to look.
    pub tries: i32,
}

impl Obstacles<'_> {
    /// The first that a curve runs through, its very ends aside.
    pub fn first_on(self, curve: &Curve) -> Option<Rect> {
        let (start, end) = (curve.eval(0.0), curve.eval(1.0));
        for part in &curve.parts {
            if part.p0.y == part.p3.y && part.p1.y == part.p0.y {
                let line = Rect::from_points(part.p0, part.p3).inflate(-2.0, 3.0);
                match self.taken.hit(line) {
                    None => continue,
                    obstacle => return obstacle,
                }
            }
            let steps = (span(part) / 14.0).max(4.0).min(4.0 * f64::from(self.tries) + 16.0) as u32;
            for step in 1..steps {
                let point = part.eval(f64::from(step) / f64::from(steps));
                let is_at_an_end = point.distance(start).min(point.distance(end)) < 8.0;
                let obstacle = self.taken.hit(Rect::from_center_size(point, (3.0, 3.0)));
                if obstacle.is_some() && !is_at_an_end {
                    return obstacle;
                }
            }
        }
        None
    }

    /// A way that is free of them. It has finished bending by the `gate`, if it can.
    pub fn bend_past(self, start: Point, end: Point, gate: f64) -> Option<Curve> {
        for first_gate in [usable_gate(start, end, gate), end.x] {
            let (mut left, mut right) = (start.x, first_gate);
            for _ in 0..4 {
                let curve = bent(start, end, left, right);
                let Some(obstacle) = self.first_on(&curve) else { return Some(curve) };
                if obstacle.center().x - left < right - obstacle.center().x {
                    left = left.max(obstacle.x1);
                } else {
                    right = right.min(obstacle.x0);
                }
                if right - left < MIN_BEND || obstacle.x0 > first_gate {
                    break;
                }
            }
        }
        None
    }
}

/// The gate, or the end where there is no room to bend before the gate.
pub fn usable_gate(start: Point, end: Point, gate: f64) -> f64 {
    if gate < start.x + MIN_BEND { end.x } else { gate.min(end.x) }
}

/// The way that bends between `left` and `right`.
pub fn bent(start: Point, end: Point, left: f64, right: f64) -> Curve {
    let (left, right) = (Point::new(left, start.y), Point::new(right, end.y));
    let mut curve = Curve::default();
    curve.bend(start, left);
    curve.bend(left, right);
    curve.bend(right, end);
    curve
}
