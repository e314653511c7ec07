//! The scene, and which part of it is on screen.

mod building;
mod view;

use super::{ChromeMsg, ComposerMsg, DiagramMsg, Mode, Out};
use crate::scene::{Focus, Item, Plan, Scene, Viewport};
use crate::topology::{Kind, Map, Message, Name, NodeId};
use kurbo::{Insets, Point, Rect, Size};
use std::rc::Rc;

/// What Fit shows of a canvas with nothing on it.
const BLANK: Rect = Rect::new(-160.0, -50.0, 160.0, 50.0);

/// Around a compact diagram. A scroll bar may take the right.
pub const COMPACT_MARGINS: Insets = Insets::new(4.0, 10.0, 10.0, 12.0);

/// The revisions of the simulation and of the composer that a scene was built from.
type Revisions = ((u64, u64, u64), u64);

/// How the nodes are arranged, as far as the document does not say.
#[derive(Default)]
struct Arrangement {
    /// `None` until the next scene has chosen one.
    plan: Option<Plan>,
    positions: Map<NodeId, Point>,
}

/// See the module.
#[derive(Default)]
pub struct Diagram {
    scene: Scene,
    /// `None` when something of its own asks for a new scene.
    built_from: Option<Revisions>,
    /// Those of the composer's messages that the scene was built with.
    messages: Vec<Rc<Message>>,
    /// Counts the scenes that were built or revised.
    revision: u64,
    viewport: Viewport,
    is_measured: bool,
    /// The room of a picture that it takes the place of. It holds until the view changes its size.
    first_room: Option<Size>,
    arrangement: Arrangement,
    /// The groups that the reader has opened or closed, where the document says otherwise or nothing.
    closed_groups: Map<Name, bool>,
    /// While it lasts, the document's own positions are untouched.
    focus: Option<Focus>,
    /// That of the whole diagram, put by during a focus.
    arrangement_before_focus: Arrangement,
    /// Stays in view when a keyboard or a panel takes room.
    kept_in_view: Option<Item>,
    removed: Option<Rc<crate::document::Vhost>>,
    mode: Mode,
    is_lesson: bool,
    is_panel_open: bool,
}

impl Diagram {
    pub(super) fn new(mode: Mode, first_room: Option<Size>) -> Diagram {
        let mut diagram = Diagram { mode, first_room, ..Diagram::default() };
        if mode == Mode::Compact {
            diagram.viewport.margins = COMPACT_MARGINS;
        }
        diagram
    }

    /// What is on the canvas.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Changes with each new scene.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Which part of the canvas is on screen.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// The node in focus.
    pub fn focus(&self) -> Option<&NodeId> {
        self.focus.as_ref().map(|focus| &focus.node)
    }

    /// Whether a notice in this part of the screen hides a node.
    pub fn is_hidden_by(&self, notice: Rect) -> bool {
        let corners = [notice.origin(), Point::new(notice.x1, notice.y1)];
        let [first, last] = corners.map(|corner| self.viewport.to_canvas(corner));
        self.scene.nodes.values().any(|node| node.area.overlaps(Rect::from_points(first, last)))
    }

    /// Covers all that is drawn.
    pub fn bounds(&self) -> Rect {
        self.scene.bounds().unwrap_or(BLANK)
    }

    /// Whether some of it is out of sight wherever the view is, at this zoom.
    pub fn overflows(&self) -> bool {
        let (sheet, _) = self.viewport.sheet(self.bounds());
        sheet.width > self.viewport.size.width + 1.0
            || sheet.height > self.viewport.size.height + 1.0
    }

    /// Whether some of it is out of sight, or was put into groups so that it would not be.
    pub fn is_large(&self) -> bool {
        self.overflows() || !self.scene.proposed_groups().is_empty()
    }

    /// Forgets the positions, the groups and the focus of the vhost that was on show.
    pub(super) fn clear(&mut self) {
        self.closed_groups.clear();
        self.removed = None;
        self.focus = None;
        self.arrange_anew();
    }

    /// Has the next scene choose how to draw the vhost.
    pub(super) fn arrange_anew(&mut self) {
        self.arrangement = Arrangement::default();
        self.built_from = None;
    }

    pub(super) fn set_surroundings(&mut self, kept_in_view: Option<Item>, is_lesson: bool) {
        self.kept_in_view = kept_in_view;
        if self.is_lesson != is_lesson {
            self.is_lesson = is_lesson;
            self.viewport.is_bare = is_lesson && self.viewport.is_narrow();
            self.arrange_anew();
        }
    }

    /// The next change of size leaves room for the toolbars that go with that.
    pub(super) fn set_panel_open(&mut self, is_open: bool) {
        self.is_panel_open = is_open && self.mode != Mode::Compact;
    }

    pub(super) fn show_removed(&mut self, removed: Option<Rc<crate::document::Vhost>>) {
        if self.removed != removed {
            (self.removed, self.built_from) = (removed, None);
        }
    }

    /// Puts nodes somewhere, without the document.
    pub(super) fn place(&mut self, places: Vec<(NodeId, Point)>) {
        self.arrangement.positions.extend(places);
    }

    /// The document has the scene's positions now, and its density.
    pub(super) fn follow_pinning(&mut self) {
        self.arrangement.plan = Some(Plan::pinned(self.scene.density()));
    }

    pub(super) fn follow_rename(&mut self, old: &NodeId, new: &NodeId) {
        for arrangement in [&mut self.arrangement, &mut self.arrangement_before_focus] {
            if let Some(centre) = arrangement.positions.swap_remove(old) {
                // A ghost that is renamed to a node that exists leaves that node where it is.
                arrangement.positions.entry(new.clone()).or_insert(centre);
            }
            if let Some(plan) = &mut arrangement.plan {
                plan.follow_rename(old, new);
            }
        }
        if old.kind == Kind::Group
            && let Some(is_closed) = self.closed_groups.swap_remove(&old.name)
        {
            self.closed_groups.insert(new.name.clone(), is_closed);
        }
        if let Some(focus) = self.focus.as_mut().filter(|focus| focus.node == *old) {
            focus.node = new.clone();
        }
    }

    pub(super) fn update(&mut self, msg: DiagramMsg, out: &mut Out) {
        match msg {
            DiagramMsg::Pan(by) => self.viewport.pan(by),
            DiagramMsg::ZoomAt(at, factor) => self.viewport.zoom_at(at, factor),
            DiagramMsg::ZoomBy(factor) => self.viewport.zoom_by(factor),
            DiagramMsg::SetView { offset, zoom } => self.viewport.set(offset, zoom),
            DiagramMsg::CentreOn(point) => self.viewport.centre_on(point),
            DiagramMsg::Fit => {
                if self.scene.uses_places() && !self.room().suits(self.scene.size()) {
                    self.arrange_anew();
                }
                self.fit();
            }
            DiagramMsg::Arrange => self.arrange_anew(),
            DiagramMsg::Resize(size) => self.resize(size),
            DiagramMsg::MakeRoom(notice) => {
                self.viewport.covered = self.viewport.size.height - notice.y0 + 16.0;
                self.resize(self.viewport.size);
                self.viewport.covered = 0.0;
            }
            DiagramMsg::Reveal(item) => self.reveal(&item),
            DiagramMsg::RevealArea(area) => self.viewport.reveal(area),
            DiagramMsg::RevealRoute(route) => self.reveal_route(&route),
            DiagramMsg::Approach(item) => self.approach(item, out),
            DiagramMsg::ToggleGroup(name) => self.toggle_group(name, out),
            DiagramMsg::SetAllGroupsClosed(is_closed) => {
                let names = self.scene.groups.iter().map(|group| group.name.clone());
                self.closed_groups.extend(names.map(|name| (name, is_closed)));
                self.built_from = None;
                out.send(DiagramMsg::Fit);
            }
            DiagramMsg::KeepAt(node, screen) => self.keep_at(&node, screen),
            DiagramMsg::Focus(node) => self.focus_on(node, out),
            DiagramMsg::Unfocus => {
                if self.focus.take().is_some() {
                    self.arrangement = std::mem::take(&mut self.arrangement_before_focus);
                    self.built_from = None;
                    out.send(DiagramMsg::Fit);
                }
            }
            DiagramMsg::Drag(places) => self.scene.move_nodes(&places),
            DiagramMsg::CancelDrag => self.built_from = None,
        }
    }

    fn toggle_group(&mut self, name: Name, out: &mut Out) {
        let Some(node) = self.scene.nodes.get(&Kind::Group.named(&name)) else { return };
        let is_closed = node.is_heading();
        out.announce(format!("{} {name}.", if is_closed { "Closed" } else { "Opened" }));
        out.send(DiagramMsg::KeepAt(node.id.clone(), self.viewport.to_screen(node.area.origin())));
        self.closed_groups.insert(name, is_closed);
        self.built_from = None;
    }

    fn approach(&mut self, item: Item, out: &mut Out) {
        let Some(mut area) = self.scene.area_of(&item) else {
            let groups = self.scene.closed_over(&item);
            if !groups.is_empty() {
                self.closed_groups.extend(groups.into_iter().map(|group| (group.name, false)));
                self.built_from = None;
                out.send(DiagramMsg::Approach(item));
            }
            return;
        };
        if let Some(edge) = item.edge() {
            for end in [edge.from, edge.to].iter().filter_map(|id| self.scene.nodes.get(id)) {
                area = area.union(end.area);
            }
        }
        self.viewport.approach(area);
        self.reveal(&item);
    }

    fn focus_on(&mut self, node: NodeId, out: &mut Out) {
        let arrangement = std::mem::take(&mut self.arrangement);
        if self.focus.is_none() {
            self.arrangement_before_focus = arrangement;
        }
        let hidden = self.scene.all_nodes().chain(&self.scene.hidden).cloned().collect();
        self.focus = Some(Focus { node: node.clone(), hidden });
        self.built_from = None;
        out.send(ChromeMsg::DismissNotice);
        out.send(ComposerMsg::AimIntoFocus(node));
        out.send(DiagramMsg::Fit);
    }
}
