//! Finds free room for a node that is about to be added.

use super::{Node, Port, Scene, Viewport};
use crate::layout::Grid;
use crate::topology::{Kind, NodeId};
use kurbo::{Point, Rect, Size, Vec2};

/// Between two neighbours. The edge of a client or a note has no label to leave room for.
pub(super) fn gap(one: Kind, other: Kind) -> f64 {
    let has_label = |kind: Kind| !kind.is_client() && kind != Kind::Note;
    if has_label(one) && has_label(other) { 190.0 } else { 80.0 }
}

impl Scene {
    /// The centre of the nearest free area of this size.
    pub fn room_near(&self, area: Rect) -> Point {
        self.free_spot(area.center(), area.size())
    }

    fn free_spot(&self, wanted: Point, size: Size) -> Point {
        let column = Grid::searched(wanted, size);
        self.taken_room_where(&|area| area.overlaps(column)).free_spot(wanted, size)
    }

    /// Free room in view, in the column where this kind belongs.
    pub fn room_for(&self, kind: Kind, viewport: &Viewport) -> Point {
        let across = match kind {
            Kind::Producer | Kind::Upstream => 0.08,
            Kind::Exchange => 0.3,
            Kind::Group | Kind::Note => 0.5,
            Kind::Queue => 0.66,
            Kind::Consumer | Kind::Stomp | Kind::Shovel => 0.92,
        };
        let visible = viewport.visible();
        let column = visible.center() + Vec2::new((across - 0.5) * visible.width().max(900.0), 0.0);
        let on_phone = if viewport.is_narrow() { self.room_on_phone(kind, visible) } else { None };
        let mut centres =
            self.nodes.values().filter(|node| node.id.kind == kind).map(|node| node.area.center());
        let latest_peer = centres.rfind(|centre| visible.contains(*centre));
        let wanted = latest_peer.or(on_phone).unwrap_or(column);
        self.free_spot(wanted, Node::usual_size(kind))
    }

    /// A narrow screen has room for two columns, so clients go above and below them.
    fn room_on_phone(&self, kind: Kind, visible: Rect) -> Option<Point> {
        let latest = |kind: Kind| {
            self.nodes.values().rfind(|node| node.id.kind == kind && visible.overlaps(node.area))
        };
        let rise = Vec2::new(0.0, 130.0);
        match kind {
            Kind::Exchange | Kind::Group | Kind::Note => None,
            Kind::Queue => Some(self.room_after(&latest(Kind::Exchange)?.id, Port::Onward)),
            Kind::Producer | Kind::Upstream => Some(latest(Kind::Exchange)?.area.center() - rise),
            Kind::Consumer | Kind::Stomp | Kind::Shovel => {
                Some(latest(Kind::Queue)?.area.center() + rise)
            }
        }
    }

    /// Free room for a new node that this one leads to: on its right or, aside, below.
    pub fn room_after(&self, id: &NodeId, port: Port) -> Point {
        let kind = port.default_target_kind(id.kind);
        let size = Node::usual_size(kind);
        let area = self.nodes.get(id).map(|node| node.area).unwrap_or_default();
        let step = match port {
            Port::Onward => Vec2::new((area.width() + size.width) / 2.0 + gap(id.kind, kind), 0.0),
            Port::Aside => Vec2::new(0.0, 170.0),
        };
        self.free_spot(area.center() + step, size)
    }
}
