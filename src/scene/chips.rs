//! Dead-letter and alternate routes as chips on the node that they leave, in place of lines that
//! would cross the diagram.

use super::faces::Role;
use super::{Edge, Item, Label, Node, Scene, Words};
use crate::document::Density;
use crate::layout::text::Font;
use crate::layout::{Curve, Shape, compact};
use crate::topology::{Kind, Link, plural};
use kurbo::{Rect, Size, Vec2};
use std::rc::Rc;

/// A roomy diagram draws a route as a line if its ends are no further apart than this.
const NEAR: f64 = 800.0;
/// A closed group shows no more chips than this.
const MAX_CHIPS: usize = 2;
const HEIGHT: f64 = 17.0;
/// What is under a node starts this far in, which leaves room for an edge to go down.
const INSET: f64 = 26.0;
/// The room for the line of counts under a node.
const STATUS: Size = Size::new(150.0, 17.0);

impl Scene {
    /// Makes chips of all routes in a compact scene, and of the long ones in a roomy scene.
    pub(super) fn add_chips(&mut self) {
        let mut leaving = vec![Vec::new(); self.nodes.len()];
        let mut arriving = vec![0; self.nodes.len()];
        let mut is_reached = vec![false; self.nodes.len()];
        let mut leads_on = vec![false; self.nodes.len()];
        for (index, edge) in self.edges.values().enumerate() {
            let Some((from, to)) = self.ends_of(&edge.id) else { continue };
            let distance = self.nodes[from].area.center().distance(self.nodes[to].area.center());
            if !edge.id.link.is_dashed() {
                leads_on[from] = true;
                is_reached[to] = true;
            } else if self.style.is_compact() || distance > NEAR {
                leaving[from].push(index);
                arriving[to] += edge.bundled.len().max(1);
            }
        }
        for (node, edges) in leaving.iter().enumerate() {
            if !edges.is_empty() {
                self.attach_chips(node, edges, leads_on[node]);
            }
            // One more way into a node is no news; the only one is.
            let is_worth_saying = arriving[node] > usize::from(is_reached[node]);
            if is_worth_saying && self.style.density == Density::Compact {
                self.add_footnote(node, arriving[node]);
            }
        }
    }

    /// They go beside the node, unless an edge leaves there or the width is wanted.
    fn attach_chips(&mut self, node: usize, edges: &[usize], leads_on: bool) {
        let style = self.style;
        let node = Rc::make_mut(&mut self.nodes[node]);
        let size = node.area.size();
        let is_beside = !leads_on && matches!(style.density, Density::Compact | Density::Dense);
        let shown = if style.is_whole { edges.len() } else { edges.len().min(MAX_CHIPS) };
        let gap = if node.is_queue() && !node.is_compact { STATUS.height } else { 2.0 };
        let mut corner = if is_beside {
            Vec2::new(size.width + 4.0, 0.0)
        } else {
            Vec2::new(INSET, size.height + gap)
        };
        for (rank, &index) in edges.iter().enumerate() {
            let edge = Rc::make_mut(&mut self.edges[index]);
            edge.labels.clear();
            let lines = if style.is_whole { usize::MAX } else { 1 };
            let mut text = edge.chip_text(true);
            let has_room =
                style.has_small_print() && Font::Plain.width(&text) <= style.chip_width();
            if !has_room && !style.is_whole {
                text = edge.chip_text(false);
            }
            let text = Font::Plain.fill(&text, style.chip_width(), lines);
            let chip =
                Size::new(Font::Plain.width(&text) + 12.0, HEIGHT + Words::extra_height(&text));
            if is_beside && shown == 1 {
                corner.y = (size.height - chip.height) / 2.0;
            }
            edge.chip = Some(corner);
            if rank < shown {
                let area = chip.ceil().to_rect();
                edge.labels.push(Label { item: Item::Edge(edge.id.clone()), text, area });
                node.make_room(area + corner);
                corner.y += chip.height + 2.0;
            }
        }
    }

    fn add_footnote(&mut self, node: usize, routes: usize) {
        let node = Rc::make_mut(&mut self.nodes[node]);
        let text = footnote_text(routes);
        let top = node.area.height() + node.margins.y1;
        node.make_room(Rect::from_origin_size((INSET, top), (Font::Plain.width(&text), 16.0)));
        let at = (INSET, top + 13.0).into();
        node.words.push(Words { role: Role::Footnote, at, is_centred: false, text });
    }

    /// Adds to each node's margins what its labels and its status take.
    pub(super) fn reserve_room(&mut self) {
        let (_, arcs) = self.arcs(&|edge| !edge.is_loose());
        let rooms = compact::label_rooms(self.nodes.len(), &arcs);
        for (node, labels) in self.nodes.values_mut().zip(rooms) {
            let node = Rc::make_mut(node);
            let size = node.area.size();
            if self.style.is_compact() {
                let origin = (-labels.width, (size.height - labels.height) / 2.0);
                node.make_room(Rect::from_origin_size(origin, labels));
            }
            if let Some(status) = node.status_room() {
                node.make_room(status);
            }
        }
    }

    /// Moves a chip to its node, and gives it the line that shows on demand.
    pub(super) fn lay_chip(&mut self, index: usize) {
        let Some((from, to)) = self.ends_of(&self.edges[index].id) else { return };
        let (from, to) = (self.nodes[from].area, self.nodes[to].area);
        let edge = Rc::make_mut(&mut self.edges[index]);
        let corner = from.origin() + edge.chip.unwrap_or_default();
        let chip = Rect::from_origin_size(corner, edge.label_area().size());
        edge.move_labels(chip.center());
        edge.bounds = chip;
        edge.curve = route(chip, to);
    }
}

impl Node {
    /// The room that is kept for its counts, from its corner.
    pub fn status_room(&self) -> Option<Rect> {
        let size = self.area.size();
        if self.has_status_beside {
            return Some(Rect::from_origin_size((size.width, 0.0), STATUS));
        }
        let is_short =
            self.id.kind == Kind::Producer && self.answer_lines == 0 && !self.gets_replies;
        let width = if is_short { size.width } else { STATUS.width };
        let height = STATUS.height + f64::from(self.answer_lines) * Words::LINE;
        let has_status = self.id.kind.is_client() || self.is_queue() && !self.is_compact;
        has_status.then(|| Rect::from_origin_size((0.0, size.height), (width, height)))
    }

    /// Where its footnote is, if it has one.
    pub(crate) fn footnote_area(&self) -> Option<Rect> {
        let words = self.words.last().filter(|words| words.role == Role::Footnote)?;
        let corner = self.area.origin() + words.at.to_vec2() - (0.0, 11.0);
        Some(Rect::from_origin_size(corner, (Font::Plain.width(&words.text), 14.0)))
    }

    /// Widens its margins to cover an area, which is given from its corner.
    fn make_room(&mut self, area: Rect) {
        let body = self.area.size().to_rect();
        self.margins = (body + self.margins).union(area) - body;
    }
}

impl Edge {
    fn chip_text(&self, has_key: bool) -> String {
        let target = self.id.to.title();
        match &self.dead_letter_key {
            _ if self.id.link == Link::Alternate => format!("↳ else {target}"),
            // The default exchange only hands it to the queue of that name.
            Some(key) if self.id.to.name.is_empty() => format!("↳ {key}"),
            Some(key) if has_key => format!("↳ {target} · {key}"),
            _ => format!("↳ {target}"),
        }
    }
}

pub(super) fn footnote_text(routes: usize) -> String {
    format!("↳ {} here", plural(routes, "route"))
}

/// One stroke, whatever it crosses: it is only there for a moment.
fn route(chip: Rect, to: Rect) -> Curve {
    let shape = if to.x0 > chip.x1 + 20.0 {
        Shape::Forward
    } else if (to.center().y - chip.center().y).abs() > to.height() + 20.0 {
        Shape::Vertical
    } else {
        Shape::Under(36.0)
    };
    shape.curve(chip, to)
}
