//! Keeps the scene up to date with the simulation.

use super::{Arrangement, Diagram};
use crate::document::Vhost;
use crate::player::{Composer, DiagramMsg, Mode, Out, Simulation};
use crate::scene::{Adapts, Inputs, Item, Room, Scene, View};

/// With more nodes than this, a few readable names serve better than all of them tiny.
const MANY_NODES: usize = 60;

impl Diagram {
    pub(super) fn room(&self) -> Room {
        let adapts = if self.is_lesson {
            Adapts::IfTooLarge
        } else if self.mode != Mode::Site || self.viewport.is_narrow() {
            Adapts::IfTooWide
        } else {
            Adapts::Never
        };
        Room { size: self.first_room.unwrap_or(self.viewport.room()), adapts, is_picture: false }
    }

    fn inputs<'a>(&'a self, simulation: &'a Simulation) -> Inputs<'a> {
        Inputs {
            vhost: simulation.vhost(),
            playback: simulation.playback(),
            messages: &self.messages,
            unpinned_positions: &self.arrangement.positions,
            focus: self.focus.as_ref(),
            plan: self.arrangement.plan.as_ref(),
            closed_groups: &self.closed_groups,
            removed: self.removed.as_deref(),
            room: self.room(),
        }
    }

    /// What a picture needs besides the vhost, to show what the canvas does.
    pub(in crate::player) fn view(&self, simulation: &Simulation, composer: &Composer) -> View {
        let mut view = View {
            messages: composer.messages_in_use(simulation.vhost()),
            closed_groups: self.closed_groups.clone(),
            ..View::default()
        };
        for edge in &simulation.playback().shown().used_edges {
            view.used_edges.push(edge.clone());
        }
        if let Some(focus) = &self.focus {
            view.in_focus.push(focus.node.clone());
            for node in self.scene.all_nodes() {
                view.in_focus.push(node.clone());
            }
        }
        view
    }

    /// Has the scene follow an edit of `old` by drawing only what that touches, if it can. If not,
    /// the next refresh builds it anew.
    pub(in crate::player) fn follow_edit(
        &mut self,
        old: &Vhost,
        simulation: &Simulation,
        composer: &Composer,
    ) {
        if self.built_from.is_none()
            || self.removed.is_some()
            || self.messages != composer.messages_in_use(simulation.vhost())
        {
            return;
        }
        self.forget_needless_toggles(simulation.vhost());
        let mut scene = std::mem::take(&mut self.scene);
        let is_revised = scene.revise(old, self.inputs(simulation));
        self.scene = scene;
        if is_revised {
            self.follow_scene(simulation, composer);
        }
    }

    /// Builds the scene anew, if anything that it depends on has changed.
    pub(in crate::player) fn refresh(
        &mut self,
        simulation: &Simulation,
        composer: &Composer,
        out: &mut Out,
    ) {
        if self.built_from == Some((simulation.revision(), composer.revision())) {
            return;
        }
        self.viewport.has_focus_bar = self.focus.is_some() && self.mode != Mode::Compact;
        self.forget_needless_toggles(simulation.vhost());
        self.messages = composer.messages_in_use(simulation.vhost());
        self.scene = Scene::build(self.inputs(simulation));
        self.follow_scene(simulation, composer);
        if let Some(focus) = &mut self.focus {
            focus.hidden = self.scene.hidden.clone();
            if !self.scene.has(&Item::Node(focus.node.clone())) {
                out.send(DiagramMsg::Unfocus);
            }
        }
    }

    /// A group that is as the document has it follows the document again.
    fn forget_needless_toggles(&mut self, vhost: &Vhost) {
        if self.focus.is_some() || self.closed_groups.is_empty() {
            return;
        }
        for group in vhost.groups.iter() {
            if self.closed_groups.get(&group.name) == Some(&group.is_closed) {
                self.closed_groups.swap_remove(&group.name);
            }
        }
    }

    fn follow_scene(&mut self, simulation: &Simulation, composer: &Composer) {
        self.arrangement = Arrangement {
            plan: Some(self.scene.plan.clone()),
            positions: self.scene.unpinned_positions.clone(),
        };
        self.built_from = Some((simulation.revision(), composer.revision()));
        self.revision += 1;
        self.viewport.is_for_many = self.scene.nodes.len() > MANY_NODES;
        // A blank canvas stays where it is, or a first node would not be where it was dropped.
        let is_moved = self.scene.is_rearranged && self.scene.nodes.len() > 1;
        if is_moved && (self.viewport.is_fitted() || !self.shows_a_node()) {
            self.fit();
        }
    }
}
