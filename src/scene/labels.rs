//! The words on edges.

use super::captions::{ANY_KEY, binding_text};
use super::style::Style;
use super::{Edge, Item, Scene, Words};
use crate::document::Density;
use crate::layout::Laid;
use crate::layout::text::Font;
use crate::topology::Link;
use kurbo::{Point, Rect, Size, Vec2};
use std::rc::Rc;

/// With more dead-letter routes than this to one exchange, a label only counts them.
const MAX_ROUTES: usize = 4;
/// A picture lists more bindings than this as running text.
const MAX_ROWS: usize = 8;

/// A key, conditions or a note, on an edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// What a click on it selects.
    pub item: Item,
    /// One or more lines.
    pub text: String,
    /// Includes room for a tick or a cross.
    pub area: Rect,
}

impl Label {
    /// That of a roomy label of one line.
    pub const HEIGHT: f64 = 22.0;
    /// The room for a tick or a cross.
    pub const MARK_WIDTH: f64 = 15.0;

    fn new(item: Item, text: &str, style: Style) -> Label {
        let text = Font::Code.fill(&text.replace('\n', "␊"), style.key_width(), style.max_lines());
        let (padding, height) =
            if style.has_small_nodes() { (9.0, 16.0) } else { (18.0, Label::HEIGHT) };
        let width = (Font::Code.width(&text) + padding + Label::MARK_WIDTH).ceil();
        Label { item, area: Size::new(width, height + Words::extra_height(&text)).to_rect(), text }
    }

    /// What it covers while it has no tick or cross.
    pub fn area_without_mark(&self) -> Rect {
        self.area.inflate(-Label::MARK_WIDTH / 2.0, 0.0)
    }

    /// The middle of its first baseline.
    pub fn baseline(&self) -> Point {
        self.area.center() + (0.0, 4.0 - Words::extra_height(&self.text) / 2.0)
    }
}

impl Edge {
    /// Covers its labels.
    pub(super) fn label_area(&self) -> Rect {
        let areas = self.labels.iter().map(|label| label.area);
        areas.reduce(|all, one| all.union(one)).unwrap_or_default()
    }

    /// Takes a curve, and moves the labels to a point of it.
    pub(super) fn lay(&mut self, laid: Laid) {
        self.move_labels(laid.label_centre);
        self.bounds = laid.curve.bounding_box();
        if !self.labels.is_empty() {
            self.bounds = self.bounds.union(self.label_area());
        }
        self.curve = laid.curve;
        self.is_displaced = laid.is_displaced;
    }

    pub(super) fn move_labels(&mut self, centre: Point) {
        let by = (centre - self.label_area().center()).round();
        for label in &mut self.labels {
            label.area = label.area + by;
        }
    }

    /// What it says if it is no binding of the document.
    pub(super) fn plain_text(&self) -> Option<&str> {
        self.note.as_deref().or((self.id.link == Link::QueueName).then_some("by name"))
    }

    fn label_of_whole(&self, text: &str, style: Style) -> Vec<Label> {
        vec![Label::new(Item::Edge(self.id.clone()), text, style)]
    }
}

impl Scene {
    pub(super) fn add_labels(&mut self) {
        for index in 0..self.edges.len() {
            let mut labels = self.labels_of(&self.edges[index]);
            set_in_rows(&mut labels, self.style);
            Rc::make_mut(&mut self.edges[index]).labels = labels;
        }
        if !self.style.is_compact() {
            self.fold_dead_letter_labels();
        }
    }

    fn labels_of(&self, edge: &Edge) -> Vec<Label> {
        let style = self.style;
        let count = edge.bindings.len().max(edge.bundled.len());
        if !edge.bundled.is_empty() && count > 1 {
            return edge.label_of_whole(&count.to_string(), style);
        }
        if edge.is_straight && !edge.bundled.is_empty() {
            return Vec::new();
        }
        if count > style.max_labels() {
            return edge.label_of_whole(&format!("{count} bindings"), style);
        }
        if edge.bindings.is_empty() {
            return edge.plain_text().map_or(Vec::new(), |text| edge.label_of_whole(text, style));
        }
        let mut labels = Vec::new();
        for binding in &edge.bindings {
            let text = binding_text(binding, self.type_of(&binding.source));
            let item = if count == 1 { edge.item() } else { Item::Binding(binding.clone()) };
            if count > 1 || text != ANY_KEY {
                labels.push(Label::new(item, &text, style));
            }
        }
        labels
    }

    /// Dead-letter edges merge on their way to an exchange, so one label can speak for them all.
    fn fold_dead_letter_labels(&mut self) {
        let mut arriving = vec![Vec::new(); self.nodes.len()];
        for (index, id) in self.edges.keys().enumerate() {
            if id.link == Link::DeadLetter
                && let Some(to) = self.nodes.get_index_of(&id.to)
            {
                arriving[to].push(index);
            }
        }
        for edges in arriving {
            let Some((&last, others)) = edges.split_last() else { continue };
            let are_alike = others.iter().all(|&at| self.edges[at].note == self.edges[last].note);
            let are_many = edges.len() > MAX_ROUTES && (are_alike || !self.style.is_whole);
            if are_alike || are_many {
                for &other in others {
                    Rc::make_mut(&mut self.edges[other]).labels.clear();
                }
            }
            if are_many {
                let edge = Rc::make_mut(&mut self.edges[last]);
                let text = format!("dead letters of {} queues", edges.len());
                edge.labels = edge.label_of_whole(&text, self.style);
            }
        }
    }
}

/// Puts the labels of one edge under one another or, to save height, side by side.
fn set_in_rows(labels: &mut [Label], style: Style) {
    let shares_rows = style.density == Density::Dense || labels.len() > MAX_ROWS;
    let row_width = if shares_rows { style.key_width() + 30.0 } else { 0.0 };
    let gap = if style.has_small_nodes() { 0.0 } else { 3.0 };
    let mut top = 0.0;
    let mut rest = labels;
    while !rest.is_empty() {
        let mut row = rest[0].area.size();
        let mut count = 1;
        while let Some(next) = rest.get(count).filter(|it| row.width + it.area.width() <= row_width)
        {
            row = Size::new(row.width + next.area.width(), row.height.max(next.area.height()));
            count += 1;
        }
        // Compact labels line up against their node, and roomy ones on their curve.
        let mut left = if style.is_compact() { -row.width } else { -row.width / 2.0 };
        let (labels, others) = rest.split_at_mut(count);
        for label in labels {
            label.area = label.area + Vec2::new(left, top);
            left += label.area.width();
        }
        // Otherwise the lines of one key could not be told from the next key.
        top += row.height + if row.height > Label::HEIGHT { 3.0 } else { gap };
        rest = others;
    }
}
