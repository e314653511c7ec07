//! The words on edges.

use super::captions::{ANY_KEY, binding_text};
use super::{Edge, Item, Scene};
use crate::layout::Curve;
use crate::layout::text::Font;
use crate::topology::{ExchangeType, Link};
use kurbo::{Point, Rect, Size};
use std::rc::Rc;

const MAX_WIDTH: f64 = 250.0;
/// More bindings than this between one pair fold into a count.
const MAX_LABELS: usize = 4;

/// A key, conditions or a note, on an edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// What a click on it selects.
    pub item: Item,
    pub text: String,
    /// Includes room for a tick or a cross.
    pub area: Rect,
}

impl Label {
    /// That of every label.
    pub const HEIGHT: f64 = 22.0;
    /// The room for a tick or a cross.
    pub const MARK_WIDTH: f64 = 15.0;
    const PITCH: f64 = Label::HEIGHT + 3.0;

    fn new(item: Item, text: &str) -> Label {
        let text = Font::Code.fit(text, MAX_WIDTH);
        let width = (Font::Code.width(&text) + 18.0 + Label::MARK_WIDTH).ceil();
        Label { item, text, area: Size::new(width, Label::HEIGHT).to_rect() }
    }
}

impl Edge {
    pub(super) fn label_size(&self) -> Size {
        let width = self.labels.iter().map(|label| label.area.width()).fold(0.0, f64::max);
        Size::new(width, self.labels.len() as f64 * Label::PITCH)
    }

    /// Takes a curve, and stacks the labels on a point of it.
    pub(super) fn lay(&mut self, curve: Curve, label_centre: Point) {
        self.bounds = curve.bounding_box();
        self.curve = curve;
        let top = label_centre - (0.0, self.label_size().height / 2.0);
        for (row, label) in self.labels.iter_mut().enumerate() {
            let centre = top + (0.0, (row as f64 + 0.5) * Label::PITCH);
            label.area = Rect::from_center_size(centre.round(), label.area.size());
            self.bounds = self.bounds.union(label.area);
        }
    }

    fn label_of_whole(&self, text: &str) -> Vec<Label> {
        vec![Label::new(Item::Edge(self.id.clone()), text)]
    }

    /// `kind` is the type of the exchange that it starts at, if it starts at one.
    fn make_labels(&self, kind: &ExchangeType) -> Vec<Label> {
        if self.bindings.len() > MAX_LABELS {
            return self.label_of_whole(&format!("{} bindings", self.bindings.len()));
        }
        if self.bindings.is_empty() {
            return match &self.note {
                Some(note) => self.label_of_whole(note),
                None if self.id.link == Link::QueueName => self.label_of_whole("by name"),
                None => Vec::new(),
            };
        }
        let mut labels = Vec::new();
        for binding in &self.bindings {
            let text = binding_text(binding, kind);
            if self.bindings.len() > 1 || text != ANY_KEY {
                labels.push(Label::new(Item::Binding(binding.clone()), &text));
            }
        }
        labels
    }
}

impl Scene {
    pub(super) fn add_labels(&mut self) {
        for index in 0..self.edges.len() {
            let edge = &self.edges[index];
            let labels = edge.make_labels(self.type_of(&edge.id.from.name));
            Rc::make_mut(&mut self.edges[index]).labels = labels;
        }
        self.fold_dead_letter_labels();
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
            if are_alike || edges.len() > MAX_LABELS {
                for &other in others {
                    Rc::make_mut(&mut self.edges[other]).labels.clear();
                }
            }
            if edges.len() > MAX_LABELS {
                let edge = Rc::make_mut(&mut self.edges[last]);
                edge.labels =
                    edge.label_of_whole(&format!("dead letters of {} queues", edges.len()));
            }
        }
    }
}
