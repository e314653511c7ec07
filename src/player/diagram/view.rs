//! Moves the view to what should be seen.

use super::Diagram;
use crate::player::Mode;
use crate::routing::Route;
use crate::scene::Item;
use crate::topology::{Kind, NodeId};
use kurbo::{Point, Rect, Size};

/// So few nodes are taken in at a glance, and need no minimap.
const FEW_NODES: usize = 9;
/// A small phone's open panel leaves less height than this.
const SQUEEZED: f64 = 320.0;

impl Diagram {
    pub(in crate::player) fn fit(&mut self) {
        self.viewport.fit(self.bounds());
        if self.scene.nodes.is_empty() {
            self.viewport.zoom_by(1.0 / self.viewport.zoom);
        } else if !self.shows_a_node() {
            // The corner of a diagram that is larger than the view may well be empty.
            let areas = self.scene.nodes.values().map(|node| node.area);
            let first = areas.min_by(|a, b| (a.x0 + a.y0).total_cmp(&(b.x0 + b.y0)));
            self.viewport.reveal(first.unwrap_or_default());
        }
    }

    /// Whether all of it is on screen.
    pub fn is_in_sight(&self) -> bool {
        self.viewport.shows_all_of(self.bounds())
    }

    /// Whether any node is on screen.
    pub fn shows_a_node(&self) -> bool {
        let visible = self.viewport.visible();
        self.scene.nodes.values().any(|node| visible.overlaps(node.area))
    }

    pub(super) fn resize(&mut self, size: Size) {
        let before = self.viewport.size;
        if size.min_side() > 0.0 {
            self.viewport.size = size;
            self.first_room.take_if(|_| self.is_measured && size != before);
            let is_squeezed = self.is_panel_open && size.height < SQUEEZED;
            self.viewport.is_bare = (self.is_lesson || is_squeezed) && self.viewport.is_narrow();
            if size != before && self.follows_room(size.width != before.width) {
                self.arrange_anew();
            }
            self.is_measured = true;
        }
        if self.viewport.is_fitted() || self.mode == Mode::Compact {
            self.fit();
        }
        if let Some(item) = self.kept_in_view.clone() {
            self.reveal(&item);
        }
    }

    /// Whether a change of size is reason to arrange the nodes anew.
    fn follows_room(&self, is_width_new: bool) -> bool {
        let room = self.room();
        let is_authors =
            self.scene.uses_places() && self.arrangement.positions.len() < self.scene.nodes.len();
        if is_authors && room.suits(self.scene.size()) {
            return false;
        }
        if !self.is_measured || self.mode == Mode::Compact {
            return true;
        }
        // A phone's panel and keyboard take height for a while. A few nodes shrink to stay in sight,
        // but among many nothing should jump for that.
        let is_long_list = self.viewport.is_narrow() && self.scene.nodes.len() > FEW_NODES;
        let is_passing = self.kept_in_view.is_some() || is_long_list && !self.is_lesson;
        self.viewport.is_fitted() && (is_width_new || !is_passing)
    }

    pub(super) fn keep_at(&mut self, id: &NodeId, screen: Point) {
        let Some(node) = self.scene.nodes.get(id) else { return };
        if self.scene.is_rearranged && (self.overflows() || !self.viewport.is_fitted()) {
            self.viewport.pan(screen - self.viewport.to_screen(node.area.origin()));
            self.viewport.keep_within(self.bounds());
        }
        self.viewport.reveal(node.extent());
    }

    /// Of a diagram that is larger than the view, shows where a message enters and the first queue
    /// that it reaches or, if both cannot be seen at once, that queue.
    pub(super) fn reveal_route(&mut self, route: &Route) {
        if !self.overflows() {
            return;
        }
        let area =
            |id: NodeId| self.scene.nodes.get(self.scene.stand_in(&id)).map(|it| it.extent());
        let entrance = route.visits.first().and_then(|it| area(Kind::Exchange.named(&it.exchange)));
        let visible = self.viewport.visible();
        let mut queues = route.queues.iter().filter_map(|name| area(Kind::Queue.named(name)));
        let queue = queues.clone().find(|area| visible.overlaps(*area)).or(queues.next());
        for area in [entrance, queue].into_iter().flatten() {
            self.reveal_area(area);
        }
    }

    pub(super) fn reveal(&mut self, item: &Item) {
        if let Some(area) = self.scene.area_of(item) {
            self.reveal_area(area);
        }
    }

    /// Brings an area into view, and out from under the minimap.
    fn reveal_area(&mut self, area: Rect) {
        self.viewport.reveal(area);
        let Some(map) = self.minimap_size() else { return };
        let (map, visible) = (map / self.viewport.zoom, self.viewport.visible());
        if area.x1 > visible.x1 - map.width {
            self.viewport.reveal(Rect { y1: area.y1 + map.height + 8.0, ..area });
        }
    }

    /// That of the minimap in the corner of the view, while there is one. A long list is
    /// stretched, since it would otherwise be a line.
    pub fn minimap_size(&self) -> Option<Size> {
        let bounds = self.bounds();
        let is_all_there = !self.overflows() || self.is_in_sight();
        if is_all_there
            || self.mode == Mode::Compact
            || self.scene.all_nodes().nth(FEW_NODES).is_none()
        {
            return None;
        }
        let (longest, shortest) =
            if self.viewport.is_narrow() { (84.0, 28.0) } else { (132.0, 40.0) };
        let shrunk = bounds.size() * (longest / bounds.size().max_side());
        Some(Size::new(shrunk.width.max(shortest), shrunk.height.max(shortest)))
    }
}
