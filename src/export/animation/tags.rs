//! The words that appear beside nodes: the key that travels, and what becomes of its message.

use super::legend::key_text;
use super::trip::{Meaning, Move, Sight, Trip};
use crate::layout::text::Font;
use crate::scene::svg::{BAD, GOOD, MUTED, ORANGE, WARNING};
use crate::scene::{Node, Scene};
use crate::topology::{Link, Millis};
use kurbo::{Point, Rect, Size};

const HEIGHT: f64 = 20.0;
const GAP: f64 = 4.0;
/// A longer key is shortened here, and whole in the legend.
const KEY_WIDTH: f64 = 300.0;
/// A tag that cannot stay is on show for this long.
const BRIEF: Millis = 1800;

pub struct Tag {
    pub text: String,
    pub is_key: bool,
    pub colour: &'static str,
    pub area: Rect,
    pub from: Millis,
    /// `None` if it stays to the end of its trip.
    pub until: Option<Millis>,
}

/// `label` is that of the trip's message, and `frame` what the picture covers so far.
pub fn place(trip: &Trip, label: &str, scene: &Scene, frame: Rect) -> Vec<Tag> {
    let mut tags = Vec::<Tag>::new();
    let mut key = &trip.message.routing_key;
    for (at, one) in trip.moves.iter().enumerate() {
        let node = &scene.nodes[one.sight.ends().1];
        let (mut from, mut until) = (one.starts, None);
        let (text, colour) = match &one.sight {
            Sight::Mark(_, mark) => {
                // It gives way to the next thing that arrives or is said there.
                let next = trip.moves[at + 1..].iter().find(|it| *it.sight.ends().1 == node.id);
                until = next.map(|it| it.starts.max(one.lands));
                (mark.text.clone(), colour_of(mark.meaning))
            }
            _ if at == 0 => {
                from = trip.starts;
                (Font::Code.fit(label, KEY_WIDTH), ORANGE)
            }
            _ if is_sent_anew(one) && one.key != *key => {
                key = &one.key;
                // Brief, since a loop may give it yet another.
                until = Some(one.lands + BRIEF);
                (Font::Code.fit(&key_text(key), KEY_WIDTH), ORANGE)
            }
            _ => continue,
        };
        let is_key = !one.sight.is_mark();
        let font = if is_key { Font::Code } else { Font::Plain };
        let size = Size::new((font.width(&text) + 18.0).ceil(), HEIGHT);
        let others = tags.iter().filter(|it| it.until.is_none_or(|until| until > from));
        let (area, is_clear) = spot(node, size, scene, others.map(|it| it.area), frame);
        if !is_clear {
            until = Some(until.unwrap_or(Millis::MAX).min(from + BRIEF).min(trip.ends));
        }
        let until = until.map(|until| until.min(trip.ends));
        tags.push(Tag { text, is_key, colour, area, from, until });
    }
    tags
}

fn is_sent_anew(one: &Move) -> bool {
    let is_entering = |link| matches!(link, Link::Publish | Link::DeadLetter);
    one.is_own && matches!(&one.sight, Sight::Along(edge) if is_entering(edge.link))
}

fn colour_of(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Acked => GOOD,
        Meaning::Failed => BAD,
        Meaning::Unmatched => MUTED,
        Meaning::Lasting => WARNING,
    }
}

/// The place beside a node that covers the least, and whether it covers nothing.
fn spot(
    node: &Node,
    size: Size,
    scene: &Scene,
    tags: impl Iterator<Item = Rect>,
    frame: Rect,
) -> (Rect, bool) {
    let near = node.area.inflate(2.0 * size.width, 4.0 * HEIGHT);
    let nodes = scene.nodes.values().flat_map(|it| [Some(it.area), it.footnote_area()]).flatten();
    let labels = scene.edges.values().flat_map(|it| &it.labels).map(|it| it.area_without_mark());
    let taken: Vec<Rect> = nodes.chain(labels).chain(tags).filter(|it| it.overlaps(near)).collect();

    let Rect { x0, y0, x1, y1 } = node.area;
    let centred = node.area.center() - size.to_vec2() / 2.0;
    let (above, below) = (y0 - GAP - HEIGHT, y1 + GAP);
    let (left, right) = (x0 - GAP - size.width, x1 + GAP);
    let corners = [
        (centred.x, above),
        (centred.x, below),
        (right, centred.y),
        (x0, above),
        (x1 - size.width, above),
        (x0, below),
        (x1 - size.width, below),
        (left, centred.y),
        (right, above),
        (right, below),
        (left, above),
        (left, below),
    ];
    // The picture may grow taller for a tag, but a wider one would be shown smaller.
    let areas = corners.map(|(x, y)| {
        let x = x.min(frame.x1 - GAP - size.width).max(frame.x0 + GAP);
        Rect::from_origin_size(Point::new(x, y).round(), size)
    });
    let covered = |area: &Rect| taken.iter().map(|it| it.intersect(*area).area()).sum::<f64>();
    let best = areas.into_iter().min_by_key(|area| covered(area) as u64).unwrap_or(areas[0]);
    (best, covered(&best) < 1.0)
}
