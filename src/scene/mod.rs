//! What is on the canvas and where: the document's nodes and edges, and those that it implies.
//!
//! [`Scene::build`] is a pure function. The page draws a scene, and [`svg`] and [`mermaid`] write one.
//! After an edit of a large vhost, [`Scene::revise`] draws only what the edit touches.

mod activity;
mod arranging;
mod captions;
mod chips;
mod contents;
mod describe;
mod faces;
mod flaws;
mod focus;
mod geometry;
mod groups;
mod item;
mod labels;
mod landmarks;
mod marks;
pub mod mermaid;
mod node;
mod notes;
mod picture;
mod pinning;
mod placing;
mod plan;
mod proposals;
mod relaying;
mod revising;
mod room;
mod style;
pub mod svg;
mod tangle;
mod touched;
mod viewport;

pub use activity::{Activity, Chip};
pub use captions::binding_text;
pub use faces::{Role, Words};
pub use focus::Focus;
pub use item::{Item, Port};
pub use labels::Label;
pub use marks::Mark;
pub use node::Node;
pub use picture::{Sketch, View};
pub use plan::{Adapts, Plan, Room};
pub use viewport::{MAX_FIT_ZOOM, READING_ZOOM, Viewport};

use crate::document::{Group, Vhost};
use crate::layout::Curve;
use crate::playback::{Clock, Playback};
use crate::topology::{Binding, EdgeId, ExchangeType, Link, Map, Message, Name, NodeId, Set};
use kurbo::{Point, Rect, Vec2};
use std::rc::Rc;

/// All that joins two nodes in one way.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub id: EdgeId,
    pub curve: Curve,
    pub bindings: Vec<Rc<Binding>>,
    /// What it is labelled with, where that is no binding of the document.
    note: Option<String>,
    /// The key that a dead-letter route gives its messages.
    dead_letter_key: Option<Name>,
    /// The edges that it stands for, if it starts or ends at a closed group.
    pub bundled: Vec<EdgeId>,
    /// Where it is from its node's corner, if it is drawn as a chip. The curve then shows on demand.
    pub chip: Option<Vec2>,
    /// It joins two places on a map of groups.
    is_straight: bool,
    /// Its labels found no room where they belong.
    is_displaced: bool,
    /// Stacked on one point of the curve.
    pub labels: Vec<Label>,
    /// Covers the curve and its labels.
    pub bounds: Rect,
}

impl Edge {
    /// One with nothing on it, which is not laid yet.
    fn new(id: EdgeId) -> Edge {
        Edge {
            id,
            curve: Curve::default(),
            bindings: Vec::new(),
            note: None,
            dead_letter_key: None,
            bundled: Vec::new(),
            chip: None,
            is_straight: false,
            is_displaced: false,
            labels: Vec::new(),
            bounds: Rect::ZERO,
        }
    }

    /// The edges of the topology that it shows.
    pub fn stands_for(&self) -> &[EdgeId] {
        if self.bundled.is_empty() { std::slice::from_ref(&self.id) } else { &self.bundled }
    }

    /// Whether it is a chip or a note's tie, which take no care of what they cross.
    fn is_loose(&self) -> bool {
        self.chip.is_some() || self.id.link == Link::Note
    }

    /// What a click on the curve selects.
    pub fn item(&self) -> Item {
        match &self.bindings[..] {
            [only] if self.bundled.is_empty() => Item::Binding(only.clone()),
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
    /// That of the scene before, for as long as it should last.
    pub plan: Option<&'a Plan>,
    /// The groups that the reader has opened or closed.
    pub closed_groups: &'a Map<Name, bool>,
    /// What a comparison found to be gone. It is drawn as ghosts.
    pub removed: Option<&'a Vhost>,
    pub room: Room,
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
    /// The user's own and the proposed ones, as they are shown.
    pub groups: Vec<Rc<Group>>,
    /// The closed group that each node is in, if it is in one.
    folded: Map<NodeId, NodeId>,
    pub plan: Plan,
    /// No node has kept its position from the scene before.
    pub is_rearranged: bool,
    bounds: Option<Rect>,
    style: style::Style,
    exchange_types: Map<Name, ExchangeType>,
    /// The nodes that are being dragged, and their edges. Each drag ends with a new or revised scene.
    dragged_nodes: Vec<NodeId>,
    dragged_edges: Option<geometry::ChosenEdges>,
}

impl Scene {
    /// Decides what there is, and places it.
    pub fn build(inputs: Inputs) -> Scene {
        let mut scene = contents::gather(inputs);
        if let Some(focus) = inputs.focus {
            scene.hide_unfocused(focus);
        }
        scene.draw(inputs)
    }

    /// A vhost as it first opens in this room.
    pub fn of(vhost: &Rc<Vhost>, room: Room) -> Scene {
        Scene::build(Inputs {
            vhost,
            playback: &Playback::new(vhost.clone(), Clock::default()),
            messages: &[],
            unpinned_positions: &Map::default(),
            focus: None,
            plan: None,
            closed_groups: &Map::default(),
            removed: None,
            room,
        })
    }

    /// The type by which an exchange routes. One that is not declared is taken for direct, which shows keys plainly.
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
