//! Chooses the names to show when nodes are too small to carry their own.

use super::{Item, Node, Scene, Viewport};
use crate::layout::Grid;
use crate::layout::text::Font;
use crate::topology::{Kind, Set};
use kurbo::{Point, Rect};

/// Of thousands of nodes in view, only so many are tried in each round.
const MAX_TRIES: usize = 400;

impl Scene {
    /// Names that do not touch, and where they go on the canvas as it is zoomed. What is selected
    /// comes first, then exchanges, then the rest.
    pub fn landmarks(&self, viewport: &Viewport, selection: &Set<Item>) -> Vec<(Point, String)> {
        let visible = viewport.visible();
        let zoom = viewport.zoom;
        let rounds: [&dyn Fn(&Node) -> bool; 3] = [
            &|node| selection.contains(&Item::Node(node.id.clone())),
            &|node| node.id.kind == Kind::Exchange,
            &|node| !matches!(node.id.kind, Kind::Exchange | Kind::Note),
        ];
        let mut taken = Grid::default();
        let mut names = Vec::new();
        for has_turn in rounds {
            let nodes =
                self.nodes.values().filter(|node| node.area.overlaps(visible) && has_turn(node));
            let count = nodes.clone().count();
            for node in nodes.step_by(1 + count / MAX_TRIES) {
                let name = Font::Title.fit(&node.title, 300.0);
                let half = Font::Title.width(&name) / 2.0;
                let x = (node.area.center().x * zoom).min(visible.x1 * zoom - half);
                let at = Point::new(x.max(visible.x0 * zoom + half), node.area.y0 * zoom - 4.0);
                let room = Rect::from_center_size(at, (2.0 * half + 16.0, 56.0));
                if taken.hit(room).is_none() {
                    taken.insert(room);
                    names.push((at, name));
                }
            }
        }
        names
    }
}
