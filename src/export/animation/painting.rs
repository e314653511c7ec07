//! Writes the moving picture: the still one, with each trip's lights, dots and words among its layers.
//!
//! Where nothing moves, what shows is the end of the first trip.

use super::casting::Cast;
use super::keyframes::{Keyframes, Track};
use super::legend::{self, Row};
use super::tags::{self, Tag};
use super::timing::DWELL;
use super::trip::{Move, Sight, Trip};
use crate::layout::text::Font;
use crate::layout::{Curve, outline};
use crate::scene::svg::{
    self, BACKDROP, FAINT, GOOD, GOOD_FILL, MONO, MUTED, ORANGE, SURFACE, TEXT,
};
use crate::scene::{Edge, Item, Node, Scene, Words};
use crate::topology::{EdgeId, Kind, Millis, NodeId, Set};
use kurbo::{Point, Rect, Vec2};
use std::fmt::Write;

/// The legend needs this much.
const MIN_WIDTH: f64 = 460.0;
/// The legend is no wider, so that it is read easily under a wide picture.
const MAX_LEGEND_WIDTH: f64 = 900.0;
/// A message with no publisher in the picture comes from this far.
const RUN_UP: f64 = 36.0;
const MARGIN: f64 = 12.0;
const START: &str = r#"text-anchor="start""#;

struct Painter<'a> {
    scene: &'a Scene,
    keyframes: Keyframes,
    /// What all of it covers so far.
    area: Rect,
}

pub fn paint(scene: &Scene, cast: &Cast, rows: &[Row], length: Millis, title: &str) -> String {
    let area = svg::area(scene);
    let area = area.inflate(((MIN_WIDTH - area.width()) / 2.0).max(0.0), 0.0);
    let mut painter = Painter { scene, keyframes: Keyframes::new(length), area };
    let (mut under, mut over) = (String::new(), String::new());
    for (at, (trip, row)) in cast.trips.iter().zip(rows).enumerate() {
        let lines = painter.lit_lines(trip);
        under += &painter.during(trip, &lines);
        let mut rest = painter.lit_labels_and_nodes(trip) + &painter.dots(trip, at + 1);
        for tag in tags::place(trip, &row.label, scene, painter.area) {
            rest += &painter.tag(&tag);
        }
        over += &painter.during(trip, &rest);
    }
    let legend = painter.legend(cast, rows);
    let (dark, motion) = (svg::dark_rules("svg"), painter.keyframes.css());
    [
        svg::opening(painter.area.expand(), title),
        format!("<style>\n@media (prefers-color-scheme:dark){{{dark}}}\n{motion}</style>\n"),
        svg::lines(scene),
        under,
        svg::labels_and_nodes(scene),
        over,
        legend,
        "</svg>\n".into(),
    ]
    .concat()
}

impl Painter<'_> {
    fn group(&mut self, track: Track, is_in_still: bool, content: &str) -> String {
        format!("<g {}>{content}</g>\n", self.keyframes.attributes(track, is_in_still))
    }

    fn during(&mut self, trip: &Trip, content: &str) -> String {
        self.group(Track::shown(trip.starts, Some(trip.ends)), trip.starts == 0, content)
    }

    /// Each line lights up behind the first dot that takes it.
    fn lit_lines(&mut self, trip: &Trip) -> String {
        let mut lines = String::new();
        let mut lit = Set::<&EdgeId>::default();
        for one in &trip.moves {
            let Sight::Along(id) = &one.sight else { continue };
            if !lit.insert(id) {
                continue;
            }
            let edge = &self.scene.edges[id];
            // A chip's line crosses whatever is in its way, so it is there only while it is used.
            let until = edge.chip.map(|_| one.lands + 2 * DWELL);
            let mut track = Track::shown(one.starts, until);
            // The path runs from its end to its start, so its dash is drawn in from the far end.
            track.ease(one.starts, one.lands, 6, &|done| {
                format!("stroke-dasharray:0 {:.2} 2", 1.0 - done)
            });
            let attributes = self.keyframes.attributes(track, until.is_none());
            let curve = outline::curve(&edge.curve.parts);
            _ = write!(
                lines,
                r#"<path {attributes} d="{curve}" pathLength="1" fill="none" stroke="{GOOD}" stroke-width="2.5"/>"#
            );
            if edge.chip.is_none() {
                let head = outline::arrowhead(&edge.curve);
                let head = format!(r#"<path d="{head}" fill="{GOOD}" stroke="{GOOD}"/>"#);
                lines += &self.group(Track::shown(one.lands - DWELL, None), true, &head);
            }
        }
        lines
    }

    fn lit_labels_and_nodes(&mut self, trip: &Trip) -> String {
        let mut lights = String::new();
        let mut lit = Set::<String>::default();
        let mut reached = Set::<&NodeId>::default();
        for one in trip.moves.iter().filter(|it| !it.sight.is_mark()) {
            if let Sight::Along(id) = &one.sight {
                let labels = lit_labels(&self.scene.edges[id], one);
                if !labels.is_empty() && lit.insert(labels.clone()) {
                    lights += &self.group(Track::shown(one.starts, None), true, &labels);
                }
            }
            let node = &self.scene.nodes[one.sight.ends().1];
            if node.id.kind != Kind::Exchange && reached.insert(&node.id) {
                let body = outline::node(node.id.kind, node.area.size());
                let corner = outline::exact_pair(node.area.x0, node.area.y0);
                let glow = format!(
                    r#"<path transform="translate({corner})" d="{body}" fill="{GOOD}" fill-opacity="0.1" stroke="{GOOD}" stroke-width="2.5"/>"#
                );
                lights += &self.group(Track::shown(one.lands - DWELL / 2, None), true, &glow);
            }
        }
        lights
    }

    fn dots(&mut self, trip: &Trip, number: usize) -> String {
        let mut dots = String::new();
        // Each step is a line of CSS, and nobody follows one dot in a crowd.
        let most_steps = if trip.moves.len() > 40 { 12 } else { 32 };
        for (at, one) in trip.moves.iter().enumerate() {
            let node = &self.scene.nodes[one.sight.ends().1];
            let curve = match &one.sight {
                Sight::Along(id) | Sight::Back(id) => self.scene.edges[id].curve.clone(),
                Sight::Into(_) => {
                    let tip = Point::new(node.area.x0, node.area.center().y);
                    self.area.x0 = self.area.x0.min(tip.x - RUN_UP - MARGIN);
                    Curve::straight(tip - (RUN_UP, 0.0), tip)
                }
                Sight::Mark(..) => continue,
            };
            let is_back = matches!(one.sight, Sight::Back(_));
            // It stops short, clear of the node's words.
            let reach = 1.0 - (5.0 / curve.length()).min(0.5);
            let point =
                |done: f64| curve.eval(if is_back { 1.0 - done * reach } else { done * reach });
            let translate = |at: Point| format!("transform:translate({:.0}px,{:.0}px)", at.x, at.y);
            let until = trip.stay(at);
            let mut track = Track::shown(one.starts - DWELL / 2, until.map(|it| it.min(trip.ends)));
            let steps = (curve.length() as u64 / 12).clamp(6, most_steps);
            track.ease(one.starts, one.lands, steps, &|done| translate(point(done)));
            let mut rest = point(1.0);
            if node.is_queue() {
                rest = head_of(node);
                track.set(one.lands + DWELL, &translate(rest));
            }
            let attributes = self.keyframes.attributes(track, until.is_none());
            let radius = if self.scene.is_compact() { 8.0 } else { 9.5 };
            _ = writeln!(
                dots,
                r#"<g {attributes} transform="translate({:.0} {:.0})">{}</g>"#,
                rest.x,
                rest.y,
                dot(Point::ZERO, radius, one.is_own.then_some(number)),
            );
        }
        dots
    }

    fn tag(&mut self, tag: &Tag) -> String {
        self.area = self.area.union(tag.area.inset(4.0));
        let mut shapes = String::new();
        svg::rect(&mut shapes, tag.area, &format!(r#"rx="10" fill="{}""#, tag.colour));
        let look = format!(r#"fill="{SURFACE}"{}"#, if tag.is_key { MONO } else { "" });
        svg::text(&mut shapes, tag.area.center() + (0.0, 4.0), &look, &tag.text);
        self.group(Track::shown(tag.from, tag.until), tag.until.is_none(), &shapes)
    }

    /// Goes under all the rest. The row of the message that is on its way stands out.
    fn legend(&mut self, cast: &Cast, rows: &[Row]) -> String {
        let Rect { x0, y1: mut top, .. } = self.area.expand();
        let (left, width) = (x0 + MARGIN, self.area.width().min(MAX_LEGEND_WIDTH) - 2.0 * MARGIN);
        let mut legend = String::new();
        let rule = Rect::new(left, top, left + width, top + 1.0);
        svg::rect(&mut legend, rule, &format!(r#"fill="{FAINT}""#));
        top += 8.0;
        let labels: Vec<_> =
            rows.iter().map(|it| Font::Code.fill(&it.label, width * 0.45, 4)).collect();
        let indent = labels.iter().map(|it| Font::Code.width(it)).fold(0.0, f64::max).ceil() + 44.0;
        for (at, (trip, label)) in cast.trips.iter().zip(&labels).enumerate() {
            let fill = |line: &String| Font::Plain.fill(line, width - indent - 8.0, 3);
            let outcome = rows[at].outcome.iter().map(fill).collect::<Vec<_>>().join("\n");
            let height = 26.0 + Words::extra_height(label).max(Words::extra_height(&outcome));
            let mut band = String::new();
            let look = format!(r#"rx="8" fill="{BACKDROP}" stroke="{ORANGE}""#);
            svg::rect(&mut band, Rect::new(left, top, left + width, top + height), &look);
            legend += &self.during(trip, &band);
            let line = Point::new(left, top + 17.0);
            legend += &dot(line + (16.0, -4.0), 9.0, Some(at + 1));
            let look = format!(r#"fill="{TEXT}" {START}"#);
            svg::text(&mut legend, line + (32.0, 0.0), &format!("{look}{MONO}"), label);
            svg::text(&mut legend, line + (indent, 0.0), &look, &outcome);
            legend.push('\n');
            top += height;
        }
        if let Some(footnote) = legend::footnote(cast) {
            let at = Point::new(left + 7.0, top + 17.0);
            svg::text(&mut legend, at, &format!(r#"fill="{MUTED}" {START}"#), &footnote);
            top += 22.0;
        }
        self.area.y1 = top + MARGIN;
        legend
    }
}

/// Where a message waits in a queue. A compact one has its count there on the canvas.
fn head_of(queue: &Node) -> Point {
    if queue.is_compact {
        Point::new(queue.area.x1 - 13.0, queue.area.center().y)
    } else {
        queue.area.origin() + queue.slot(0).center().to_vec2()
    }
}

/// Those of the bindings that matched, or the one that speaks for the whole edge.
fn lit_labels(edge: &Edge, one: &Move) -> String {
    let mut shapes = String::new();
    for label in &edge.labels {
        if matches!(&label.item, Item::Binding(binding) if !one.bindings.contains(binding)) {
            continue;
        }
        let (area, font) =
            if edge.chip.is_some() { (label.area, "") } else { (label.area_without_mark(), MONO) };
        svg::rect(&mut shapes, area, &format!(r#"rx="8" fill="{GOOD_FILL}" stroke="{GOOD}""#));
        svg::text(&mut shapes, label.baseline(), &format!(r#"fill="{GOOD}"{font}"#), &label.text);
    }
    shapes
}

/// One with no number is an earlier message.
fn dot(centre: Point, radius: f64, number: Option<usize>) -> String {
    let colour = if number.is_some() { ORANGE } else { MUTED };
    let Point { x, y } = centre;
    let mut dot =
        format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}" stroke="{SURFACE}"/>"#);
    if let Some(number) = number {
        let look = format!(r#"fill="{SURFACE}" font-weight="600""#);
        svg::text(&mut dot, centre + Vec2::new(0.0, 4.2), &look, &number.to_string());
    }
    dot
}
