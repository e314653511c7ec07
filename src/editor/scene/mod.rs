//! What is on the canvas and where: the document's nodes and edges, and those that it implies.

mod activity;
mod build;
mod captions;
mod geometry;
mod landmarks;
mod placing;

use super::{Item, Way};
use crate::layout::Curve;
use crate::topology::{Binding, EdgeId, ExchangeType, Kind, Map, Name, NodeId};
use kurbo::{Point, Rect, Size};
use std::rc::Rc;

pub use activity::{Activity, Chip};
pub use captions::binding_text;
pub use placing::usual_size;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: NodeId,
    pub area: Rect,
    /// The name on one or two lines, shortened to fit.
    pub title: String,
    /// The small print: a type, or limits.
    pub caption: String,
    /// Why the broker does not have this node.
    pub ghost: Option<String>,
    /// False for what only the broker or a reference puts there.
    pub declared: bool,
    /// A queue that a STOMP frame made.
    pub is_temporary: bool,
}

impl Node {
    /// The height of a line of the title.
    pub const LINE: f64 = 16.0;

    pub fn is_queue(&self) -> bool {
        self.id.kind == Kind::Queue
    }

    pub fn can_be_renamed(&self) -> bool {
        !self.id.is_predeclared() && !self.is_temporary
    }

    /// Where a connection is dragged from.
    pub fn handle(&self, way: Way) -> Option<Point> {
        match way {
            _ if self.is_temporary || self.id.kind == Kind::Consumer => None,
            Way::Onward => Some(Point::new(self.area.x1, self.area.center().y)),
            Way::Aside => (self.declared && !self.id.kind.is_client())
                .then(|| Point::new(self.area.center().x, self.area.y1)),
        }
    }

    pub fn send_button(&self) -> Option<Point> {
        matches!(self.id.kind, Kind::Producer | Kind::Stomp)
            .then(|| self.area.origin() + (24.0, 24.0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub item: Item,
    pub text: String,
    /// Includes room for a tick or a cross.
    pub area: Rect,
}

impl Label {
    pub const HEIGHT: f64 = 22.0;
    pub const MARK_WIDTH: f64 = 15.0;
    const PITCH: f64 = Label::HEIGHT + 3.0;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub id: EdgeId,
    pub curve: Curve,
    pub bindings: Vec<Rc<Binding>>,
    /// What it is labelled with, where that is no binding of the document.
    note: Option<String>,
    /// Stacked on one point of the curve.
    pub labels: Vec<Label>,
    /// Covers the curve and its labels.
    pub bounds: Rect,
}

impl Edge {
    /// What a click on the curve selects.
    pub fn item(&self) -> Item {
        match &self.bindings[..] {
            [only] => Item::Binding(only.clone()),
            _ => Item::Edge(self.id.clone()),
        }
    }

    fn label_size(&self) -> Size {
        let width = self.labels.iter().map(|label| label.area.width()).fold(0.0, f64::max);
        Size::new(width, self.labels.len() as f64 * Label::PITCH)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub nodes: Map<NodeId, Rc<Node>>,
    pub edges: Map<EdgeId, Rc<Edge>>,
    /// The playback's `shape` that this was built for.
    pub(super) shape: u64,
    pub(super) exchange_types: Map<Name, ExchangeType>,
    /// Counts the scenes that were built.
    pub(super) number: u64,
    /// The bindings that are drawn, and that the broker does not have.
    pub(super) absent: Vec<Rc<Binding>>,
    /// The edges of the nodes that are being dragged. Each drag ends with a new scene.
    dragged_edges: Option<(Vec<usize>, Vec<crate::layout::Arc>)>,
}
