//! What is on the canvas and where: the document's nodes and edges, and those that it implies.
//!
//! [`Scene::build`] is a pure function. The page draws a scene, and [`svg`] and [`mermaid`] write one.

mod activity;
mod captions;
mod contents;
mod describe;
mod focus;
mod geometry;
mod item;
mod labels;
mod landmarks;
pub mod mermaid;
mod node;
mod placing;
mod room;
pub mod svg;
mod viewport;

pub use activity::{Activity, Chip};
pub use captions::binding_text;
pub use focus::Focus;
pub use item::{Item, Port};
pub use labels::Label;
pub use node::Node;
pub use viewport::{READING_ZOOM, Viewport};

use crate::document::Vhost;
use crate::layout::Curve;
use crate::playback::{Clock, Playback};
use crate::topology::{Binding, EdgeId, ExchangeType, Map, Message, Name, NodeId, Set};
use kurbo::{Point, Rect};
use std::rc::Rc;

/// All that joins two nodes in one way.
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
}

/// All that a scene depends on.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub vhost: &'a Vhost,
    /// Runs that vhost.
    pub playback: &'a Playback,
    /// A built-in exchange appears once one of these, or of the vhost's, is published to it.
    pub messages: &'a [Rc<Message>],
    /// Where nodes stand that the vhost does not place.
    pub unpinned_positions: &'a Map<NodeId, Point>,
    pub focus: Option<&'a Focus>,
    /// The view of a diagram that may be listed, one node a row, to suit a narrow column.
    pub column: Option<&'a Viewport>,
}

/// Nodes and edges, placed.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub nodes: Map<NodeId, Rc<Node>>,
    pub edges: Map<EdgeId, Rc<Edge>>,
    /// The bindings that the document has and the broker does not.
    pub absent: Vec<Rc<Binding>>,
    /// The nodes that the focus leaves out.
    pub hidden: Set<NodeId>,
    /// Those of the inputs that are still in use, and those that were chosen for new nodes.
    pub unpinned_positions: Map<NodeId, Point>,
    exchange_types: Map<Name, ExchangeType>,
    /// The edges of the nodes that are being dragged. Each drag ends with a new scene.
    dragged_edges: Option<(Vec<usize>, Vec<crate::layout::Arc>)>,
}

impl Scene {
    /// Decides what there is, and places it.
    pub fn build(inputs: Inputs) -> Scene {
        let mut scene = contents::gather(inputs);
        if let Some(focus) = inputs.focus {
            scene.hide_unfocused(focus);
        }
        scene.add_labels();
        scene.place_nodes(inputs);
        scene.lay_edges();
        match inputs.column {
            Some(viewport) => scene.listed_if_larger(viewport),
            None => scene,
        }
    }

    /// A vhost as it first opens.
    pub fn of(vhost: &Rc<Vhost>) -> Scene {
        Scene::build(Inputs {
            vhost,
            playback: &Playback::new(vhost.clone(), Clock::default()),
            messages: &[],
            unpinned_positions: &Map::default(),
            focus: None,
            column: None,
        })
    }

    /// The type of an exchange. One that is not declared is taken for direct, which shows keys plainly.
    pub fn type_of(&self, exchange: &str) -> &ExchangeType {
        self.exchange_types.get(exchange).unwrap_or(&ExchangeType::Direct)
    }

    /// Whether the item is on the canvas.
    pub fn contains(&self, item: &Item) -> bool {
        self.area_of(item).is_some()
    }
}

/// XML cannot hold most control characters at all, so they become their pictures.
fn visible(letter: char) -> char {
    match letter {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(' '),
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => letter,
    }
}
