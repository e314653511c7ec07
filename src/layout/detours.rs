//! Finds a way round obstacles: right to a trunk, along it to a level lane, along that to a second
//! trunk, and along that to the end. Edges of one fan share these, and so read as one bus.

use super::Grid;
use kurbo::{Point, Rect};

/// A lane passes this far below a node, which is under its status line.
pub const BELOW: f64 = 24.0;
const BUS_REACH: f64 = 900.0;
const TRUNK_PUSHES: usize = 6;

pub struct Detour<'a> {
    pub taken: &'a Grid,
    pub start: Point,
    pub end: Point,
    /// How far it keeps from obstacles. Edges that should not merge keep different distances.
    pub margin: f64,
    pub is_bus: bool,
}

impl Detour<'_> {
    fn hit(&self, from: Point, to: Point) -> Option<Rect> {
        self.taken.hit(Rect::from_points(from, to).inset(3.0))
    }

    /// The nearest free upright line on one `side` of a port, from there to the height of a lane.
    fn trunk(&self, port: Point, side: f64, lane: f64) -> Option<f64> {
        // On a bus it also clears the port's neighbours, so that all of them find the same line.
        let shared = self.is_bus.then(|| self.clear_line(port, side, lane, BUS_REACH));
        shared.flatten().or_else(|| self.clear_line(port, side, lane, 0.0))
    }

    fn clear_line(&self, port: Point, side: f64, lane: f64, reach: f64) -> Option<f64> {
        let (top, bottom) = (lane.min(port.y - reach), lane.max(port.y + reach));
        let mut x = port.x + side * self.margin;
        for _ in 0..TRUNK_PUSHES {
            let inner = if reach > 0.0 { x - side * (self.margin - 3.5) } else { x };
            let Some(obstacle) = self.hit(Point::new(inner, top), Point::new(x, bottom)) else {
                let is_near = reach == 0.0 || (x - port.x).abs() < BUS_REACH / 4.0;
                let stub = self.hit(port + (side * 6.0, 0.0), Point::new(x, port.y));
                return (is_near && stub.is_none()).then_some(x);
            };
            x = side * self.margin + if side > 0.0 { obstacle.x1 } else { obstacle.x0 };
        }
        None
    }

    /// The corners of the way by this lane, or else what blocks the lane, if that is the trouble.
    fn by_lane(&self, y: f64) -> Result<[Point; 6], Option<Rect>> {
        let (start, end) = (self.start, self.end);
        let first = self.trunk(start, 1.0, y).ok_or(None)?;
        let second = self.trunk(end, -1.0, y).ok_or(None)?;
        let corners = [(first, start.y), (first, y), (second, y), (second, end.y)].map(Point::from);
        match self.hit(corners[1], corners[2]) {
            None => Ok([start, corners[0], corners[1], corners[2], corners[3], end]),
            obstacle => Err(obstacle),
        }
    }

    /// Tries the heights of both ends, then so many lanes further and further down and up.
    pub fn find(&self, tries: i32) -> Option<[Point; 6]> {
        if self.start.x < self.end.x {
            let level = self.by_lane(self.start.y).or_else(|_| self.by_lane(self.end.y));
            if level.is_ok() {
                return level.ok();
            }
        }
        let mut lanes = [self.start.y + 8.0, self.start.y - 8.0];
        for attempt in 0..tries as usize {
            let (lane, is_down) = (&mut lanes[attempt % 2], attempt % 2 == 0);
            *lane = match self.by_lane(*lane) {
                Ok(corners) => return Some(corners),
                Err(Some(obstacle)) if is_down => obstacle.y1 + BELOW + self.margin / 6.0,
                Err(Some(obstacle)) => obstacle.y0 - 4.0 - self.margin / 3.0,
                Err(None) => *lane + if is_down { 40.0 } else { -40.0 },
            };
        }
        None
    }

    /// The way into the top or the bottom of a node, by the lane at this height.
    pub fn upright(&self, lane: f64) -> Option<[Point; 5]> {
        let (start, end) = (self.start, self.end);
        let x = self.trunk(start, 1.0, lane)?;
        let (turn, last) = (Point::new(x, lane), Point::new(end.x, lane));
        let short_of_end = end + (0.0, 6.0_f64.copysign(lane - end.y));
        let is_free = self.hit(turn, last).or(self.hit(last, short_of_end)).is_none();
        is_free.then_some([start, Point::new(x, start.y), turn, last, end])
    }
}
