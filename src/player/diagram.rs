//! The scene, and which part of it is on screen.

use super::{ChromeMsg, Composer, ComposerMsg, DiagramMsg, Mode, Out, Simulation};
use crate::scene::{Focus, Inputs, Item, Scene, Viewport};
use crate::topology::{Map, NodeId};
use kurbo::{Insets, Point, Rect, Size};

/// With more nodes than this, a few readable names serve better than all of them tiny.
const MANY_NODES: usize = 60;
/// What Fit shows of a canvas with nothing on it.
const BLANK: Rect = Rect::new(-160.0, -50.0, 160.0, 50.0);

/// The revisions of the simulation and of the composer that a scene was built from.
type Revisions = ((u64, u64, u64), u64);

/// See the module.
#[derive(Default)]
pub struct Diagram {
    scene: Scene,
    /// `None` when something of its own asks for a new scene.
    built_from: Option<Revisions>,
    /// Counts the scenes that were built.
    revision: u64,
    viewport: Viewport,
    /// While it lasts, the document's own positions are untouched.
    focus: Option<Focus>,
    /// The unpinned positions of the whole diagram, put by during a focus.
    positions_before_focus: Map<NodeId, Point>,
    /// Stays in view when a keyboard or a panel takes room.
    kept_in_view: Option<Item>,
    /// It may be listed to suit a narrow column.
    is_compact: bool,
    is_lesson: bool,
}

impl Diagram {
    pub(super) fn new(mode: Mode) -> Diagram {
        let mut diagram = Diagram { is_compact: mode == Mode::Compact, ..Diagram::default() };
        if diagram.is_compact {
            diagram.viewport.margins = Insets::new(2.0, 10.0, 2.0, 12.0);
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

    /// Forgets the positions and the focus of the vhost that was on show.
    pub(super) fn clear(&mut self) {
        self.scene.unpinned_positions.clear();
        self.focus = None;
        self.built_from = None;
    }

    pub(super) fn set_surroundings(&mut self, kept_in_view: Option<Item>, is_lesson: bool) {
        self.kept_in_view = kept_in_view;
        self.is_lesson = is_lesson;
    }

    /// Puts nodes somewhere, without the document.
    pub(super) fn place(&mut self, places: Vec<(NodeId, Point)>) {
        self.scene.unpinned_positions.extend(places);
    }

    /// The document has these positions now.
    pub(super) fn forget_positions(&mut self, pinned: &[(NodeId, Point)]) {
        for (id, _) in pinned {
            self.scene.unpinned_positions.swap_remove(id);
        }
    }

    pub(super) fn follow_rename(&mut self, old: &NodeId, new: &NodeId) {
        let Some(focus) = &mut self.focus else { return };
        if let Some(centre) = self.scene.unpinned_positions.swap_remove(old) {
            self.scene.unpinned_positions.insert(new.clone(), centre);
        }
        if focus.node == *old {
            focus.node = new.clone();
        }
    }

    /// Builds the scene anew, if anything that it depends on has changed.
    pub(super) fn refresh(&mut self, simulation: &Simulation, composer: &Composer, out: &mut Out) {
        let revisions = (simulation.revision(), composer.revision());
        if self.built_from == Some(revisions) {
            return;
        }
        self.scene = Scene::build(Inputs {
            vhost: simulation.vhost(),
            playback: simulation.playback(),
            messages: &composer.messages_in_use(simulation.vhost()),
            unpinned_positions: &self.scene.unpinned_positions,
            focus: self.focus.as_ref(),
            column: self.is_compact.then_some(&self.viewport),
        });
        self.built_from = Some(revisions);
        self.revision += 1;
        self.viewport.is_for_many = self.scene.nodes.len() > MANY_NODES;
        if let Some(focus) = &mut self.focus {
            focus.hidden = self.scene.hidden.clone();
            if !self.scene.nodes.contains_key(&focus.node) {
                out.send(DiagramMsg::Unfocus);
            }
        }
    }

    pub(super) fn update(&mut self, msg: DiagramMsg, out: &mut Out) {
        match msg {
            DiagramMsg::Pan(by) => self.viewport.pan(by),
            DiagramMsg::ZoomAt(at, factor) => self.viewport.zoom_at(at, factor),
            DiagramMsg::ZoomBy(factor) => self.viewport.zoom_by(factor),
            DiagramMsg::SetView { offset, zoom } => self.viewport.set(offset, zoom),
            DiagramMsg::Fit => self.fit(),
            DiagramMsg::Resize(size) => self.resize(size, out),
            DiagramMsg::MakeRoom(notice) => {
                self.viewport.covered = self.viewport.size.height - notice.y0 + 16.0;
                self.resize(self.viewport.size, out);
                self.viewport.covered = 0.0;
            }
            DiagramMsg::Reveal(item) => self.reveal(&item),
            DiagramMsg::RevealArea(area) => self.viewport.reveal(area),
            DiagramMsg::Approach(item) => self.approach(&item),
            DiagramMsg::Focus(node) => self.focus_on(node, out),
            DiagramMsg::Unfocus => {
                if self.focus.take().is_some() {
                    self.scene.unpinned_positions =
                        std::mem::take(&mut self.positions_before_focus);
                    self.built_from = None;
                    out.send(DiagramMsg::Fit);
                }
            }
            DiagramMsg::Drag(places) => self.scene.move_nodes(&places),
            DiagramMsg::CancelDrag => self.built_from = None,
        }
    }

    pub(super) fn fit(&mut self) {
        self.viewport.is_bare = self.is_lesson && self.viewport.is_narrow();
        self.viewport.fit(self.scene.bounds().unwrap_or(BLANK));
        if self.scene.nodes.is_empty() {
            self.viewport.zoom_by(1.0 / self.viewport.zoom);
        }
    }

    fn resize(&mut self, size: Size, out: &mut Out) {
        let before = self.viewport.size;
        self.viewport.resize(size);
        // How a compact diagram is arranged depends on its room.
        if self.is_compact && self.viewport.size != before {
            self.built_from = None;
            out.send(DiagramMsg::Fit);
        }
        if let Some(item) = self.kept_in_view.clone() {
            self.reveal(&item);
        }
    }

    fn reveal(&mut self, item: &Item) {
        if let Some(area) = self.scene.area_of(item) {
            self.viewport.reveal(area);
        }
    }

    fn approach(&mut self, item: &Item) {
        let Some(mut area) = self.scene.area_of(item) else { return };
        if let Some(edge) = item.edge() {
            for end in [edge.from, edge.to].iter().filter_map(|id| self.scene.nodes.get(id)) {
                area = area.union(end.area);
            }
        }
        self.viewport.approach(area);
        self.reveal(item);
    }

    fn focus_on(&mut self, node: NodeId, out: &mut Out) {
        let positions = std::mem::take(&mut self.scene.unpinned_positions);
        if self.focus.is_none() {
            self.positions_before_focus = positions;
        }
        let hidden = self.scene.nodes.keys().chain(&self.scene.hidden).cloned().collect();
        self.focus = Some(Focus { node: node.clone(), hidden });
        self.built_from = None;
        out.send(ChromeMsg::DismissNotice);
        out.send(ComposerMsg::AimIntoFocus(node));
        out.send(DiagramMsg::Fit);
    }
}
