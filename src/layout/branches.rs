//! Leads one more edge down a lane that is there already.

use super::Curve;
use kurbo::{CubicBez, Point};

/// From a lane to where an edge runs level again.
const TURN: f64 = 6.0;

impl Curve {
    /// Where it arrives.
    pub fn end(&self) -> Point {
        self.parts.last().map_or(Point::ZERO, |part| part.p3)
    }

    /// A curve that follows `guide` into its last upright stretch, turns off at the right height,
    /// and ends as this one does from `front` on. `None` if the guide has no such stretch.
    pub fn branched_off(&self, guide: &Curve, front: f64) -> Option<Curve> {
        let is_upright = |part: &CubicBez| part.p0.x == part.p3.x && part.p0.y != part.p3.y;
        let lane = guide.parts.iter().rfind(|part| is_upright(part))?.p0.x;
        let left = (front - 1.0).max(lane + TURN);
        let is_tail = |part: &&CubicBez| part.p0.x >= left && part.p0.x < part.p3.x;
        let tail = self.parts.len() - self.parts.iter().rev().take_while(is_tail).count();
        let entry = self.parts.get(tail).map_or(self.end(), |part| part.p0);
        let leads_there = |part: &CubicBez| {
            is_upright(part)
                && part.p0.x == lane
                && (entry.y - part.p0.y) * (part.p3.y - part.p0.y) > 0.0
        };
        let fork = guide.parts.iter().rposition(leads_there).filter(|_| entry.x >= lane + TURN)?;
        let shared_parts = if fork < guide.shared_parts { 0 } else { guide.shared_parts };
        let mut curve = Curve { parts: guide.parts[..fork].to_vec(), shared_parts };
        curve.turn_through(&[guide.parts[fork].p0, Point::new(lane, entry.y), entry]);
        curve.parts.extend_from_slice(&self.parts[tail..]);
        Some(curve)
    }
}
