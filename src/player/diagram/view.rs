//! Moves the view to what should be seen.

use super::Diagram;
use crate::player::Mode;
use crate::routing::Route;
use crate::scene::Item;
use crate::topology::{Kind, NodeId};
use kurbo::{Point, Size};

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

    pub(super) fn shows_a_node(&self) -> bool {
        let visible = self.viewport.visible();
        self.scene.nodes.values().any(|node| visible.overlaps(node.area))
    }

    pub(super) fn resize(&mut self, size: Size) {
        let before = self.viewport.size;
        if size.min_side() > 0.0 {
            self.viewport.size = size;
            self.viewport.is_bare = self.is_lesson && self.viewport.is_narrow();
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
        // A phone's panel and keyboard take height for a while, and nothing should jump for that.
        let is_passing =
            self.kept_in_view.is_some() || self.viewport.is_narrow() && !self.is_lesson;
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
            self.viewport.reveal(area);
        }
    }

    pub(super) fn reveal(&mut self, item: &Item) {
        if let Some(area) = self.scene.area_of(item) {
            self.viewport.reveal(area);
        }
    }
}
