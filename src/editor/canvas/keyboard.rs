//! Moving about the canvas, and making a connection, without a pointer.

use super::{Canvas, Gesture, Wire, connecting, editing};
use crate::editor::{Context, Msg, Out};
use crate::player::{DiagramMsg, FocusTarget, Handled};
use crate::scene::{Item, Port};
use crate::topology::{Kind, NodeId};
use kurbo::{Rect, Size, Vec2};

const NUDGE: f64 = 16.0;
const PAN: f64 = 80.0;

impl Canvas {
    pub(super) fn step(&mut self, direction: Vec2, extends: bool, cx: Context, out: &mut Out) {
        self.cancel_gesture(out);
        let Some(item) = self.neighbour(direction, extends, cx) else { return };
        out.send(DiagramMsg::Reveal(item.clone()));
        out.send(Msg::pick(if extends { self.selection.toggled(item) } else { vec![item] }));
    }

    /// The item that an arrow leads to from the latest selected one; with none, the first node.
    fn neighbour(&self, direction: Vec2, extends: bool, cx: Context) -> Option<Item> {
        let area = |item: &Item| cx.scene().area_of(item);
        let Some(from) = self.selection.items().last().and_then(area) else {
            return cx.scene().items().next();
        };
        let is_candidate = |item: &Item| {
            !extends || item.node().is_some() && !self.selection.items().contains(item)
        };
        let items = cx.scene().items().filter(is_candidate);
        nearest(from, direction, items.filter_map(|item| Some((area(&item)?, item))))
    }

    pub(super) fn nudge(&mut self, direction: Vec2, cx: Context, out: &mut Out) {
        self.cancel_gesture(out);
        let nodes = editing::moved_together(self.selection.nodes(), cx);
        if nodes.is_empty() {
            return out.send(DiagramMsg::Pan(-direction * PAN));
        }
        let centre = |id: &NodeId| cx.scene().nodes[id].area.center() + direction * NUDGE;
        editing::move_nodes(nodes.iter().map(|id| (id.clone(), centre(id))).collect(), cx, out);
        if let Some(item) = self.selection.items().last() {
            out.send(DiagramMsg::Reveal(item.clone()));
        }
    }

    /// From the selected node, aimed at a new one.
    pub(super) fn start_wire(&mut self, port: Port, cx: Context, out: &mut Out) -> Handled {
        if let Some(from) = self.selection.node() {
            connecting::check_end(from)?;
            out.focus(FocusTarget::Canvas);
            self.hold_wire(Wire::to_new_node(from, port, cx), cx, out);
        }
        Ok(())
    }

    pub(super) fn aim_wire(&mut self, direction: Vec2, cx: Context, out: &mut Out) {
        let Gesture::Wiring { wire, .. } = &self.gesture else { return };
        let spare = Wire::to_new_node(&wire.from, wire.port, cx);
        let nodes = &cx.scene().nodes;
        let target = wire.target.as_ref().and_then(|id| nodes.get(id));
        let new = Rect::from_center_size(spare.new_centre(), Size::ZERO);
        let here = target.map_or(new, |node| node.area);
        // The node itself is the nearest, and hardly ever where its own failures should go.
        let others =
            nodes.values().filter(|node| wire.port == Port::Onward || node.id != wire.from);
        // A closed group is worth a stop, which says how to reach its members.
        let others = others.filter(|node| node.id.kind != Kind::Note && !node.is_heading());
        let targets = others.map(|node| (node.area, Some(node.id.clone())));
        if let Some(target) = nearest(here, direction, targets.chain([(new, None)])) {
            self.hold_wire(Wire { target, ..spare }, cx, out);
        }
    }

    fn hold_wire(&mut self, wire: Wire, cx: Context, out: &mut Out) {
        let area = match &wire.target {
            Some(id) => cx.scene().nodes[id].area,
            None => Rect::from_center_size(wire.new_centre(), (160.0, 60.0)),
        };
        out.send(DiagramMsg::RevealArea(area));
        out.announce(format!("{} {}", wire.hint(cx).1, Wire::KEYS));
        self.gesture = Gesture::Wiring { start: None, wire };
    }
}

/// The nearest candidate that lies in a direction, where straying sideways counts extra. It is the
/// gaps that count, since the middle of a wide row is far from the chip at its end.
fn nearest<T>(
    from: Rect,
    direction: Vec2,
    candidates: impl Iterator<Item = (Rect, T)>,
) -> Option<T> {
    let costs = candidates.filter_map(|(area, candidate)| {
        let between = area.center() - from.center();
        let gap = Vec2::new(
            (between.x.abs() - (from.width() + area.width()) / 2.0).max(0.0),
            (between.y.abs() - (from.height() + area.height()) / 2.0).max(0.0),
        );
        let cost = |it: Vec2| it.dot(direction).abs() + 2.5 * it.cross(direction).abs();
        let is_ahead = between.dot(direction) > from.size().to_vec2().dot(direction).abs() / 2.0;
        is_ahead.then_some((cost(gap) + 0.1 * cost(between), candidate))
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
