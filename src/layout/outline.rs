//! The outlines of nodes and edges, as SVG path data.

use super::Curve;
use crate::topology::{Kind, decimal};
use kurbo::{CubicBez, ParamCurve, Point, Rect, Size};

/// From the node's top left corner.
pub fn node(kind: Kind, Size { width, height }: Size) -> String {
    let rounded = |radius: f64| {
        let [across, down] = [width, height].map(|side| decimal(side - 2.0 * radius));
        let r = decimal(radius);
        let arc = |x: f64, y: f64| format!("a{r} {r} 0 0 1 {}", exact_pair(x * radius, y * radius));
        let (first, second) = (arc(1.0, 1.0), arc(-1.0, 1.0));
        let (third, fourth) = (arc(-1.0, -1.0), arc(1.0, -1.0));
        format!("M{r} 0h{across}{first}v{down}{second}h-{across}{third}v-{down}{fourth}z")
    };
    match kind {
        Kind::Exchange => {
            let (middle, tip) = (height / 2.0, (height * 0.3).min(16.0).round());
            let [middle, tip, side] = [middle, tip, width - 2.0 * tip].map(decimal);
            format!("M0 {middle}L{tip} 0h{side}l{tip} {middle}l-{tip} {middle}h-{side}z")
        }
        Kind::Queue | Kind::Group => rounded((height / 4.0).min(8.0)),
        // An arrow, which points the way that it carries messages.
        Kind::Shovel | Kind::Upstream => {
            let [middle, side] = [height / 2.0, width - 12.0].map(decimal);
            format!("M0 0h{side}l12 {middle}l-12 {middle}H0l6 -{middle}z")
        }
        Kind::Note => rounded(3.0),
        Kind::Producer | Kind::Consumer | Kind::Stomp => rounded((height / 2.0).min(24.0)),
    }
}

/// From its end to its start, so that the dashes of edges that merge fall on one another.
pub fn curve(parts: &[CubicBez]) -> String {
    let mut path = String::new();
    for &CubicBez { p0, p1, p2, p3 } in parts.iter().rev() {
        if path.is_empty() {
            path = format!("M{}", pair(p3));
        }
        path += &format!("C{} {} {}", pair(p2), pair(p1), pair(p0));
    }
    path
}

/// Two numbers with a space between them, and not rounded.
pub fn exact_pair(x: f64, y: f64) -> String {
    format!("{} {}", decimal(x), decimal(y))
}

fn pair(point: Point) -> String {
    format!("{} {}", point.x.round() as i32, point.y.round() as i32)
}

/// A node from too far to tell its shape.
pub fn block(area: Rect) -> String {
    format!("M{}h{}v{}h-{1}z", pair(area.origin()), area.width() as i32, area.height() as i32)
}

pub fn disc(centre: Point, radius: f64) -> String {
    format!("M{}a{1} {1} 0 1 0 1 0z", pair(centre - (0.0, radius)), radius as i32)
}

pub fn arrowhead(curve: &Curve) -> String {
    let Some(curve) = curve.parts.last() else { return String::new() };
    let along = curve.p3 - curve.eval(0.97);
    let along = along / along.hypot().max(1e-9);
    let (base, side) = (curve.p3 - along * 10.0, along.turn_90() * 4.5);
    let corners = [curve.p3, base + side, base - side];
    let [tip, left, right] = corners.map(pair);
    format!("M{tip}L{left}L{right}z")
}
