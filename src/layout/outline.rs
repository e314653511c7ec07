//! The outlines of nodes and edges, as SVG path data.

use crate::topology::Kind;
use kurbo::{CubicBez, ParamCurve, Size};

/// From the node's top left corner.
pub fn node(kind: Kind, Size { width, height }: Size) -> String {
    let rounded = |radius: f64| {
        let (across, down) = (width - 2.0 * radius, height - 2.0 * radius);
        let arc =
            |x: f64, y: f64| format!("a{radius} {radius} 0 0 1 {} {}", x * radius, y * radius);
        let (first, second) = (arc(1.0, 1.0), arc(-1.0, 1.0));
        let (third, fourth) = (arc(-1.0, -1.0), arc(1.0, -1.0));
        format!("M{radius} 0h{across}{first}v{down}{second}h-{across}{third}v-{down}{fourth}z")
    };
    match kind {
        Kind::Exchange => {
            let (middle, side) = (height / 2.0, width - 32.0);
            format!("M0 {middle}L16 0h{side}l16 {middle}l-16 {middle}h-{side}z")
        }
        Kind::Queue => rounded(8.0),
        _ => rounded(24.0),
    }
}

pub fn curve(CubicBez { p0, p1, p2, p3 }: CubicBez) -> String {
    let [p0, p1, p2, p3] = [p0, p1, p2, p3].map(|it| format!("{} {}", it.x.round(), it.y.round()));
    format!("M{p0}C{p1} {p2} {p3}")
}

pub fn arrowhead(curve: CubicBez) -> String {
    let along = curve.p3 - curve.eval(0.97);
    let along = along / along.hypot().max(1e-9);
    let (base, side) = (curve.p3 - along * 10.0, along.turn_90() * 4.5);
    let corners = [curve.p3, base + side, base - side];
    let [tip, left, right] = corners.map(|it| format!("{} {}", it.x.round(), it.y.round()));
    format!("M{tip}L{left}L{right}z")
}
