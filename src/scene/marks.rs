//! Where the mark of a message's fate goes, such as “✓ ack”.

use super::{Node, Scene};
use crate::playback::Fate;
use crate::topology::Kind;
use kurbo::{Point, Rect};

/// Further out, words would be wider than their node, so a mark is its sign alone.
const WORDED_ZOOM: f64 = 0.45;
/// A mark starts this far above its node, and rises by `RISE` as it fades.
const LIFT: f64 = 14.0;
const RISE: f64 = 10.0;
/// A node's counts may stand under it.
const COUNTS: f64 = 18.0;

/// A line with round ends, and a text on it.
#[derive(Debug)]
pub struct Mark {
    pub text: &'static str,
    /// On the canvas.
    pub centre: Point,
    /// Of the line, before it is scaled.
    pub length: f64,
    /// It shrinks with its node, down to the smallest size that can be read.
    pub scale: f64,
}

impl Mark {
    pub const HEIGHT: f64 = 22.0;

    fn new(text: &'static str, centre: Point, zoom: f64) -> Mark {
        let letters = text.chars().count();
        let length = if letters > 1 { letters as f64 * 6.4 } else { 1.0 };
        Mark { text, centre, length, scale: zoom.clamp(0.67, 1.0) }
    }

    /// What it covers of the canvas.
    pub fn area(&self, zoom: f64) -> Rect {
        let size = kurbo::Size::new(self.length + Mark::HEIGHT, Mark::HEIGHT);
        Rect::from_center_size(self.centre, size * (self.scale / zoom))
    }
}

impl Scene {
    /// Above the node or, if it would cover a neighbour there, on the node itself.
    pub fn mark_for(&self, node: &Node, fate: Fate, progress: f64, zoom: f64) -> Mark {
        let has_words = zoom >= WORDED_ZOOM;
        let text = if has_words { fate.label() } else { fate.sign() };
        let top = Point::new(node.area.center().x, node.area.y0);
        let mut mark = Mark::new(text, top, zoom);
        let unit = mark.scale / zoom;
        let way = mark.area(zoom) - kurbo::Vec2::new(0.0, LIFT * unit);
        let is_in_the_way = |other: &Node| {
            let with_counts = Rect { y1: other.area.y1 + COUNTS + RISE * unit, ..other.area };
            other.id != node.id && !other.is_heading() && with_counts.overlaps(way)
        };
        if !has_words || !self.nodes.values().any(|other| is_in_the_way(other)) {
            mark.centre.y -= (LIFT + RISE * progress) * unit;
            return mark;
        }
        // A busy queue or consumer has a mark all the time, and its name must stay readable.
        if node.id.kind != Kind::Exchange {
            return Mark::new(fate.sign(), Point::new(node.area.x0, node.area.center().y), zoom);
        }
        Mark { centre: node.area.center(), ..mark }
    }
}
