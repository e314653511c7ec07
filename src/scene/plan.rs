//! Chooses how to draw a vhost so that it can be read in the room that there is: where its author
//! put the nodes, or else as roomy as fits, or else in groups.

use super::style::Style;
use super::{Inputs, Scene};
use crate::document::{Density, Group, Vhost};
use crate::topology::{Map, Name, NodeId};
use kurbo::{Point, Size};
use std::rc::Rc;

/// Up to this many exchanges and queues are never put into proposed groups.
const ALWAYS_FLAT: usize = 25;
/// More nodes than this fit no screen in a roomy diagram.
const MOST_ROOMY: usize = 30;
/// More large nodes than this are hard to follow once they wrap.
const MOST_WRAPPED: usize = 7;
/// More nodes than this fit no screen at all, and arranging them takes a while.
const MOST_COMPACT: usize = 300;

/// With more new nodes than this, and than old ones, it is another diagram and is arranged anew.
const MANY_NEW: usize = 12;

/// What a scene is drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// The largest diagram that can be read whole.
    pub size: Size,
    /// When the author's positions give way.
    pub adapts: Adapts,
    /// It is a picture, in which nothing can be opened or inspected.
    pub is_picture: bool,
}

/// When a diagram is arranged anew although its author has placed the nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adapts {
    /// The user has room to work on it as it is.
    Never,
    /// Scrolling down is easy, and sideways is not.
    IfTooWide,
    /// All of it has to be in sight.
    IfTooLarge,
}

impl Room {
    /// A picture in a column of documentation, 690 px wide.
    pub const PICTURE: Room =
        Room { size: Size::new(720.0, 640.0), adapts: Adapts::Never, is_picture: true };

    /// Whether the author's positions can stay, if they make a diagram of this size.
    pub fn suits(self, size: Size) -> bool {
        match self.adapts {
            Adapts::Never => true,
            Adapts::IfTooWide => size.width <= self.size.width,
            Adapts::IfTooLarge => size.width <= self.size.width && size.height <= self.size.height,
        }
    }
}

/// What was chosen. It lasts through edits, so that they move nothing.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    density: Density,
    /// The nodes stand where the document has them. Once it has one position, it gets them all.
    uses_places: bool,
    pub(super) proposals: Vec<Rc<Group>>,
    /// The groups, as they were shown when the nodes were placed.
    arranged_groups: Vec<Rc<Group>>,
    made_for: Fingerprint,
}

/// What of a document a plan depends on: its density, and whether it has places and groups.
type Fingerprint = (Density, bool, bool);

fn fingerprint(vhost: &Vhost) -> Fingerprint {
    (vhost.density, vhost.places.is_empty(), vhost.groups.is_empty())
}

impl Plan {
    /// For a document that has just been given the positions of the scene.
    pub fn pinned(density: Density) -> Plan {
        Plan { density, uses_places: true, ..Plan::default() }
    }

    /// Keeps a node in its proposed group.
    pub fn follow_rename(&mut self, old: &NodeId, new: &NodeId) {
        for group in self.proposals.iter_mut().chain(&mut self.arranged_groups) {
            if let Some(at) = group.members.iter().position(|id| id == old) {
                Rc::make_mut(group).members[at] = new.clone();
            }
        }
    }

    /// Whether a scene that was drawn by `last` can be revised by this one.
    pub(super) fn continues(&self, last: &Plan, inputs: Inputs) -> bool {
        self.holds_for(inputs)
            && (self.density, self.uses_places) == (last.density, last.uses_places)
    }

    pub(super) fn with_arranged(&self, groups: &[Rc<Group>]) -> Plan {
        Plan { proposals: self.proposals.clone(), arranged_groups: groups.to_vec(), ..*self }
    }

    fn holds_for(&self, inputs: Inputs) -> bool {
        if self.uses_places {
            inputs.vhost.density == self.density && inputs.focus.is_none()
        } else {
            inputs.focus.is_some() || fingerprint(inputs.vhost) == self.made_for
        }
    }
}

impl Scene {
    /// Whether its nodes stand where the document has them.
    pub fn uses_places(&self) -> bool {
        self.plan.uses_places
    }

    /// How much room its nodes take.
    pub fn density(&self) -> Density {
        self.style.density
    }

    /// Whether its queues are rows.
    pub fn is_compact(&self) -> bool {
        self.style.has_small_nodes()
    }

    /// Sizes and places what was gathered.
    pub(super) fn draw(self, inputs: Inputs) -> Scene {
        let Some(plan) = inputs.plan.filter(|plan| plan.holds_for(inputs)) else {
            return self.draw_first(inputs);
        };
        let is_placed = |id: &NodeId| {
            inputs.unpinned_positions.contains_key(id)
                || plan.uses_places && inputs.vhost.places.contains_key(id)
        };
        if self.is_mostly_placed(&plan.arranged_groups, &is_placed) {
            self.draw_again(plan.clone(), inputs)
        } else {
            self.draw_first(inputs)
        }
    }

    /// The members of a group that has a position count as placed.
    fn is_mostly_placed(&self, groups: &[Rc<Group>], is_placed: &dyn Fn(&NodeId) -> bool) -> bool {
        let mut placed = self.nodes.keys().filter(|id| is_placed(id)).count();
        for group in groups.iter().filter(|group| is_placed(&group.id())) {
            let is_new = |id: &&NodeId| self.nodes.contains_key(*id) && !is_placed(id);
            placed += group.members.iter().filter(is_new).count();
        }
        placed > 0 && self.nodes.len() <= placed + placed.max(MANY_NEW)
    }

    /// Nodes stay where they are, unless that leaves no room for what has changed.
    fn draw_again(self, mut plan: Plan, inputs: Inputs) -> Scene {
        let is_adopted = |it: &Rc<Group>| inputs.vhost.groups.iter().any(|own| own.name == it.name);
        if plan.proposals.iter().any(is_adopted) {
            plan.proposals.clear();
        }
        if plan.uses_places && !inputs.vhost.places.is_empty() {
            return self.draw_by(plan, inputs.unpinned_positions, inputs);
        }
        let gathered = self.clone();
        let kept = self.draw_by(plan.clone(), inputs.unpinned_positions, inputs);
        if kept.wants_arranging(inputs) || !are_alike(&kept.groups, &plan.arranged_groups) {
            return gathered.draw_as_fits(&plan.proposals, inputs);
        }
        kept
    }

    /// Whether keeping the nodes where they were has made an automatic arrangement untidy.
    pub(super) fn wants_arranging(&self, inputs: Inputs) -> bool {
        let is_authors = self.plan.uses_places && !inputs.vhost.places.is_empty();
        let has_grown_out = self.unpinned_positions.len() > inputs.unpinned_positions.len()
            && !self.fits(inputs.room.size);
        !is_authors && self.nodes.len() <= MOST_COMPACT && (has_grown_out || self.is_crowded())
    }

    fn draw_first(self, inputs: Inputs) -> Scene {
        let Inputs { vhost, room, .. } = inputs;
        let is_pinned = |id: &NodeId| vhost.places.contains_key(id);
        if inputs.focus.is_none() && self.is_mostly_placed(&vhost.groups, &is_pinned) {
            let pinned = self.clone().draw_by(Plan::pinned(vhost.density), &Map::default(), inputs);
            if room.suits(pinned.size()) && !(room.is_picture && pinned.is_crowded()) {
                return Scene { is_rearranged: true, ..pinned };
            }
        }
        let count = self.nodes.keys().filter(|id| id.as_destination().is_some()).count();
        if count <= ALWAYS_FLAT || room.is_picture {
            return self.draw_as_fits(&[], inputs);
        }
        let proposals: Vec<_> = self.propose_groups(vhost).into_iter().map(Rc::new).collect();
        if proposals.is_empty() || count > MOST_COMPACT {
            return self.draw_as_fits(&proposals, inputs);
        }
        let flat = self.draw_as_fits(&[], inputs);
        if flat.fits(room.size) {
            return flat;
        }
        // Names may say nothing of what is bound to what, and then groups tie islands into a knot.
        let grouped = self.draw_as_fits(&proposals, inputs);
        let is_knot = flat.lines_per_node() < 0.9 && grouped.lines_per_node() > 1.1;
        if is_knot && !grouped.style.is_map && !grouped.fits(room.size) { flat } else { grouped }
    }

    /// A tree has almost one, and many islands have far fewer.
    fn lines_per_node(&self) -> f64 {
        let lines = self.edges.values().filter(|edge| edge.chip.is_none());
        lines.count() as f64 / self.nodes.len() as f64
    }

    /// At the first density that has no flaw, or else the compact one that has the least.
    fn draw_as_fits(&self, proposals: &[Rc<Group>], inputs: Inputs) -> Scene {
        let room = inputs.room.size;
        let has_places = !inputs.vhost.places.is_empty() || inputs.vhost.density != Density::Roomy;
        let mut best = (u32::MAX, Scene::default());
        for density in Density::ALL {
            let is_roomy = density == Density::Roomy;
            let most = match density {
                Density::Roomy => MOST_ROOMY,
                Density::Wrapped => MOST_WRAPPED,
                _ => usize::MAX,
            };
            if self.nodes.len() > most || is_roomy && !proposals.is_empty() {
                continue;
            }
            let plan = Plan {
                density,
                uses_places: is_roomy && !has_places && inputs.focus.is_none(),
                proposals: proposals.to_vec(),
                arranged_groups: Vec::new(),
                made_for: fingerprint(inputs.vhost),
            };
            let scene = self.clone().draw_by(plan, &Map::default(), inputs);
            let flaws = scene.flaws(inputs.room);
            let is_whole = flaws == 0 && (scene.is_compact() || scene.fits(room));
            let is_huge = scene.nodes.len() > MOST_COMPACT && scene.size().width <= room.width;
            if is_whole || is_huge || scene.style.is_map {
                return scene;
            }
            if scene.is_compact() && flaws < best.0 {
                best = (flaws, scene);
            }
        }
        best.1
    }

    fn draw_by(mut self, plan: Plan, positions: &Map<NodeId, Point>, inputs: Inputs) -> Scene {
        self.style =
            Style { density: plan.density, is_whole: inputs.room.is_picture, is_map: false };
        self.add_groups(shown_groups(&plan, inputs));
        self.plan = Plan { arranged_groups: self.groups.clone(), ..plan };
        self.tie_notes(inputs.vhost);
        self.look_for_tangle(inputs.room.size);
        self.measure();
        self.place_nodes(positions, inputs);
        if !self.style.is_compact() {
            self.add_chips();
        }
        self.lay_edges();
        self
    }

    /// That of its bounds.
    pub fn size(&self) -> Size {
        self.bounds().unwrap_or_default().size()
    }

    pub(super) fn fits(&self, room: Size) -> bool {
        let size = self.size();
        size.width <= room.width && size.height <= room.height
    }
}

/// The user's groups and the proposed ones, each open or closed as the reader has left it.
pub(super) fn shown_groups(plan: &Plan, inputs: Inputs) -> Vec<Group> {
    let toggled: &Map<Name, bool> = inputs.closed_groups;
    let mut groups = Vec::new();
    for group in inputs.vhost.groups.iter().chain(&plan.proposals) {
        let holds_focus = inputs.focus.is_some_and(|focus| group.members.contains(&focus.node));
        let usual = group.is_closed && !holds_focus;
        let is_closed = toggled.get(&group.name).copied().unwrap_or(usual);
        groups.push(Group { is_closed, ..(**group).clone() });
    }
    groups
}

/// Whether the nodes that were placed for some groups are well placed for others.
pub(super) fn are_alike(now: &[Rc<Group>], before: &[Rc<Group>]) -> bool {
    now.len() == before.len()
        && now.iter().zip(before).all(|(now, before)| {
            now.is_closed == before.is_closed
                && (now.is_closed || now.members.len() <= before.members.len())
        })
}
