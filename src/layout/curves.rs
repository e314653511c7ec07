//! The line of an edge, and the plain shapes that it can take between two boxes.

use kurbo::common::solve_quadratic;
use kurbo::{CubicBez, Line, ParamCurve, ParamCurveNearest, Point, Rect, Vec2};

/// Cubics, end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    pub parts: Vec<CubicBez>,
    /// So many of the first parts lie under another edge of the same node.
    pub shared_parts: usize,
}

/// Near enough to its length to pace a dot.
pub(super) fn span(part: &CubicBez) -> f64 {
    let middle = part.eval(0.5);
    part.p0.distance(middle) + middle.distance(part.p3)
}

impl Curve {
    /// A line.
    pub fn straight(from: Point, to: Point) -> Curve {
        let mut curve = Curve::default();
        curve.turn_through(&[from, to]);
        curve
    }

    /// Goes on level, bends to the height of `to`, and arrives level.
    pub(super) fn bend(&mut self, from: Point, to: Point) {
        if from != to {
            let reach = Vec2::new((to.x - from.x) / if from.y == to.y { 3.0 } else { 2.0 }, 0.0);
            self.parts.push(CubicBez::new(from, from + reach, to - reach, to));
        }
    }

    /// Straight lines through these points, with round corners.
    pub(super) fn turn_through(&mut self, points: &[Point]) {
        const RADIUS: f64 = 12.0;
        let mut at = points[0];
        for (index, &corner) in points.iter().enumerate().skip(1) {
            let next = *points.get(index + 1).unwrap_or(&corner);
            let towards = |other: Point| {
                let length = corner.distance(other);
                corner.lerp(other, (RADIUS / length).min(0.5))
            };
            let is_corner = next != corner && points[index - 1] != corner;
            let end = if is_corner { towards(points[index - 1]) } else { corner };
            if end != at {
                self.parts.push(CubicBez::new(at, at.lerp(end, 0.33), at.lerp(end, 0.67), end));
            }
            at = end;
            if is_corner {
                at = towards(next);
                self.parts.push(CubicBez::new(
                    end,
                    end.lerp(corner, 0.6),
                    at.lerp(corner, 0.6),
                    at,
                ));
            }
        }
    }

    /// Near enough to pace a dot.
    pub fn length(&self) -> f64 {
        self.parts.iter().map(span).sum()
    }

    /// The point at this fraction of the way.
    pub fn eval(&self, fraction: f64) -> Point {
        let mut left = fraction * self.length();
        for part in &self.parts {
            let span = span(part);
            if left < span {
                return part.eval(left / span);
            }
            left -= span;
        }
        self.parts.last().map_or(Point::ZERO, |part| part.p3)
    }

    /// The parts that no other edge draws.
    pub fn own_parts(&self) -> &[CubicBez] {
        &self.parts[self.shared_parts..]
    }

    /// That of its own parts.
    pub fn bounding_box(&self) -> Rect {
        let boxes = self.own_parts().iter().map(box_of);
        boxes.reduce(|all, one| all.union(one)).unwrap_or_default()
    }

    /// False only if it stays out of this area. A long edge's bounding box is mostly empty.
    pub fn passes_near(&self, area: Rect) -> bool {
        let hull = |it: &CubicBez| Rect::from_points(it.p0, it.p3).union_pt(it.p1).union_pt(it.p2);
        self.parts.iter().any(|part| hull(part).overlaps(area))
    }

    pub fn squared_distance(&self, point: Point) -> f64 {
        // Chords are near enough for a pointer, and the exact way would add 2 kB to the wasm.
        const CHORDS: u8 = 32;
        let mut least = f64::INFINITY;
        for part in self.own_parts() {
            for chord in 0..CHORDS {
                let [from, to] = [chord, chord + 1].map(|it| f64::from(it) / f64::from(CHORDS));
                let line = Line::new(part.eval(from), part.eval(to));
                least = least.min(line.nearest(point, 0.0).distance_sq);
            }
        }
        least
    }
}

/// One of the ways to join two boxes in a single stroke. Two edges of one pair never take the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// From the right side to the left side.
    Forward,
    /// From the left side to the right side.
    Backward,
    /// Between the facing top and bottom.
    Vertical,
    /// A U, under the boxes or, when negative, over them.
    Under(f64),
    /// A U to the right of the boxes or, when negative, to the left.
    Beside(f64),
    /// From a box back to itself, below it or, when negative, above.
    Loop(f64),
}

pub(super) fn port(area: Rect, x: f64, y: f64) -> Point {
    area.center() + Vec2::new(x * area.width(), y * area.height()) / 2.0
}

impl Shape {
    pub fn curve(self, from: Rect, to: Rect) -> Curve {
        let stroke = match self {
            Shape::Forward | Shape::Backward => {
                let side = if self == Shape::Forward { 1.0 } else { -1.0 };
                let (start, end) = (port(from, side, 0.0), port(to, -side, 0.0));
                let reach = side * (side * (end.x - start.x) / 2.0).max(20.0);
                CubicBez::new(start, start + (reach, 0.0), end - (reach, 0.0), end)
            }
            Shape::Vertical => {
                let down = (to.center().y - from.center().y).signum();
                let (mut start, end) = (port(from, 0.0, down), port(to, 0.0, -down));
                if (end.x - start.x).abs() < from.width() / 2.0 - 20.0 {
                    start.x = end.x;
                }
                let reach = (end.y - start.y) / 2.0;
                CubicBez::new(start, start + (0.0, reach), end - (0.0, reach), end)
            }
            Shape::Under(depth) => {
                let side = depth.signum();
                // Underneath, it leaves beside the status line.
                let across = if side > 0.0 { -0.75 } else { -0.25 };
                let (start, end) = (port(from, across, side), port(to, 0.25, side));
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
        };
        Curve { parts: vec![stroke], shared_parts: 0 }
    }
}

/// As kurbo's `bounding_box`, which would bring a second sorting algorithm into the wasm.
fn box_of(part: &CubicBez) -> Rect {
    let (start, middle, end) = (part.p1 - part.p0, part.p2 - part.p1, part.p3 - part.p2);
    // The derivative's coefficients. Where it is zero along an axis, the curve turns.
    let (linear, square) = (2.0 * (middle - start), start - 2.0 * middle + end);
    let mut area = Rect::from_points(part.p0, part.p3);
    for (c0, c1, c2) in [(start.x, linear.x, square.x), (start.y, linear.y, square.y)] {
        for turn in solve_quadratic(c0, c1, c2) {
            if 0.0 < turn && turn < 1.0 {
                area = area.union_pt(part.eval(turn));
            }
        }
    }
    area
}
