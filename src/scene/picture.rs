//! The scene of a picture that is made away from the canvas, which it shows as the reader has it.

use super::{Focus, Inputs, Room, Scene, contents};
use crate::document::Vhost;
use crate::playback::{Clock, Playback};
use crate::topology::{EdgeId, Kind, Link, Map, Message, Name, NodeId, Queue, Set};
use kurbo::Point;
use std::rc::Rc;

/// How the canvas differs from its vhost as that first opens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// See [`Inputs::messages`].
    pub messages: Vec<Rc<Message>>,
    /// The edges that only a message has revealed.
    pub used_edges: Vec<EdgeId>,
    /// The node in focus, and then all that are in sight. Empty with no focus.
    pub in_focus: Vec<NodeId>,
    /// See [`Inputs::closed_groups`].
    pub closed_groups: Map<Name, bool>,
}

/// A picture whose nodes are known, and not placed yet.
pub struct Sketch<'a> {
    vhost: &'a Vhost,
    view: &'a View,
    playback: Playback,
    focus: Option<Focus>,
    scene: Scene,
    no_positions: Map<NodeId, Point>,
}

impl<'a> Sketch<'a> {
    /// Decides what there is.
    pub fn new(vhost: &'a Rc<Vhost>, view: &'a View) -> Sketch<'a> {
        let mut sketch = Sketch {
            vhost,
            view,
            playback: Playback::new(vhost.clone(), Clock::default()),
            focus: None,
            scene: Scene::default(),
            no_positions: Map::default(),
        };
        sketch.scene = contents::gather(sketch.inputs());
        sketch.add_edges(&view.used_edges);
        sketch.focus = sketch.focus_of(&view.in_focus);
        if let Some(focus) = &sketch.focus {
            sketch.scene.hide_unfocused(focus);
        }
        sketch
    }

    /// A broker numbers the queues that it names, and the canvas's may have got further. So such a
    /// queue is known by its neighbours, and not by its name.
    fn focus_of(&self, in_focus: &[NodeId]) -> Option<Focus> {
        let is_numbered = |id: &NodeId| id.kind == Kind::Queue && Queue::is_generated(&id.name);
        let wanted = in_focus.first()?;
        let in_sight: Set<&NodeId> = in_focus.iter().collect();
        let is_out = |id: &&NodeId| !is_numbered(id) && !in_sight.contains(id);
        let mut hidden: Set<NodeId> = self.nodes().filter(is_out).cloned().collect();
        let mut bound = Set::<&NodeId>::default();
        for edge in self.scene.edges.keys() {
            if is_numbered(&edge.from) && is_out(&&edge.to) {
                hidden.insert(edge.from.clone());
            } else if is_numbered(&edge.to) && edge.link == Link::Binding && !is_out(&&edge.from) {
                bound.insert(&edge.to);
            }
        }
        let is_unbound = |id: &&NodeId| {
            is_numbered(id) && !bound.contains(id) && self.scene.nodes[*id].is_temporary
        };
        hidden.extend(self.nodes().filter(is_unbound).cloned());
        let stand_in = bound.iter().find(|id| is_numbered(wanted) && !hidden.contains(**id));
        Some(Focus { node: stand_in.map_or(wanted, |id| id).clone(), hidden })
    }

    /// What it is a picture of.
    pub fn vhost(&self) -> &Vhost {
        self.vhost
    }

    /// Those that it will show, in a closed group or by themselves.
    pub fn nodes(&self) -> impl Iterator<Item = &NodeId> {
        self.scene.nodes.keys()
    }

    /// Adds those that join its nodes, or one of them and a built-in exchange.
    pub fn add_edges(&mut self, edges: &[EdgeId]) {
        let scene = std::mem::take(&mut self.scene);
        self.scene = contents::with_edges(scene, edges, self.inputs());
    }

    /// Places it all, with nothing shortened, for a column of documentation.
    pub fn finish(mut self) -> Scene {
        std::mem::take(&mut self.scene).draw(self.inputs())
    }

    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            vhost: self.vhost,
            playback: &self.playback,
            messages: &self.view.messages,
            unpinned_positions: &self.no_positions,
            focus: self.focus.as_ref(),
            plan: None,
            closed_groups: &self.view.closed_groups,
            removed: None,
            room: Room::PICTURE,
        }
    }
}
