//! The shortest line between two nodes, from whichever of their sides face each other.

use crate::layout::Curve;
use crate::layout::bends::Obstacles;
use kurbo::{Point, QuadBez, Rect, Vec2};

/// How far the middle of a line is pulled aside, to get past what is in its way.
const BOWS: [f64; 9] = [0.0, 30.0, -30.0, 70.0, -70.0, 130.0, -130.0, 210.0, -210.0];
/// Each line keeps this far to its right, so that the one that comes back is seen apart from it.
const LANE: Vec2 = Vec2::new(14.0, 10.0);

/// The least bowed line that is free, if there is one.
pub fn line(from: Rect, to: Rect, obstacles: Obstacles) -> Option<Curve> {
    if from.overlaps(to) {
        return None;
    }
    let right = (to.center() - from.center()).normalize().turn_90();
    let lane = Vec2::new(right.x * LANE.x, right.y * LANE.y);
    let (start, end) = (from.center() + lane, to.center() + lane);
    for bow in BOWS {
        let middle = start.midpoint(end) + right * bow;
        let (exit, entry) = (border(from, start, middle), border(to, end, middle));
        let pull = if bow == 0.0 { exit.midpoint(entry) } else { middle };
        let curve = Curve { parts: vec![QuadBez::new(exit, pull, entry).raise()], shared_parts: 0 };
        if obstacles.first_on(&curve).is_none() {
            return Some(curve);
        }
    }
    None
}

/// Where the way from a point within an area towards another point leaves that area.
fn border(area: Rect, inside: Point, towards: Point) -> Point {
    let way = towards - inside;
    let across = if way.x > 0.0 { area.x1 - inside.x } else { inside.x - area.x0 };
    let down = if way.y > 0.0 { area.y1 - inside.y } else { inside.y - area.y0 };
    inside + way * (across / way.x.abs()).min(down / way.y.abs()).clamp(0.0, 4.0)
}
