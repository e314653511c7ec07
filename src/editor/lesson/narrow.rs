//! Keeps a lesson's diagram large enough to read on a phone.

use crate::document::{Goal, Step};
use crate::editor::Editor;
use crate::editor::scene::Scene;
use crate::topology::Kind;
use kurbo::{Point, Rect};

/// An edge, and the caption under a node, fit into this.
const ROW_GAP: f64 = 56.0;
const CLIENT_GAP: f64 = 60.0;

impl Editor {
    pub(in crate::editor) fn is_narrow_lesson(&self) -> bool {
        self.lesson.is_some() && self.viewport.is_narrow()
    }

    /// A narrow screen gives the publish bar's room to the diagram unless this holds.
    pub fn lesson_needs_publish_bar(&self) -> bool {
        let step = self.lesson.as_ref().and_then(|it| it.steps.get(it.at));
        step.is_none_or(Step::needs_publish_bar)
    }
}

impl Step {
    fn needs_publish_bar(&self) -> bool {
        let has_controls =
            self.prediction.is_some() || !self.choices.is_empty() || !self.buttons.is_empty();
        !has_controls || self.goals.iter().any(|it| matches!(it, Goal::Published(..)))
    }
}

/// Moves the clients from the ends of an arrangement to rows above and below it.
pub(in crate::editor) fn fold_clients(scene: &Scene, centres: &mut [Point]) {
    let areas = scene.nodes.values().zip(&*centres).filter(|(node, _)| !node.id.kind.is_client());
    let areas = areas.map(|(node, centre)| Rect::from_center_size(*centre, node.area.size()));
    let Some(broker) = areas.reduce(|all, one| all.union(one)) else { return };
    let (mut left, mut right) = (broker.x0, broker.x1);
    for (node, centre) in scene.nodes.values().zip(centres).rev() {
        let half = node.area.size() / 2.0;
        let is_fed = || scene.edges.keys().any(|edge| edge.to == node.id);
        match node.id.kind {
            Kind::Exchange | Kind::Queue => {}
            kind if kind == Kind::Consumer || is_fed() => {
                *centre = Point::new(right - half.width, broker.y1 + ROW_GAP + half.height);
                right -= node.area.width() + CLIENT_GAP;
            }
            _ => {
                *centre = Point::new(left + half.width, broker.y0 - ROW_GAP - half.height);
                left += node.area.width() + CLIENT_GAP;
            }
        }
    }
}
