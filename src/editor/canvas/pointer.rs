//! Gestures by mouse, pen and finger.

use super::{Canvas, Gesture, Wire, editing};
use crate::editor::{CanvasMsg, Context, Msg, Out};
use crate::player::{ChromeMsg, DiagramMsg, Mode, Pointer, PointerMsg, Repaint};
use crate::scene::{Item, Node, Port};
use crate::topology::{Kind, Map, NodeId};
use kurbo::{Point, Rect};

/// A press that moves less than this, on screen, is a tap.
const DRAG_THRESHOLD: f64 = 5.0;
const DOUBLE_TAP_MILLIS: f64 = 400.0;
/// A wire that ends this near a node, on screen, takes it.
const SNAP_RADIUS: f64 = 18.0;

impl Canvas {
    /// Gives how much it has changed itself.
    pub(in crate::editor) fn pointer(
        &mut self,
        msg: PointerMsg,
        cx: Context,
        out: &mut Out,
    ) -> Repaint {
        match msg {
            PointerMsg::Press(pointer) => self.press(pointer, cx, out),
            PointerMsg::PressToPan(pointer) => {
                self.cancel_gesture(out);
                self.gesture = Gesture::Panning(pointer);
            }
            PointerMsg::Move(pointer) | PointerMsg::Release(pointer)
                if !self.gesture.follows(pointer.id) =>
            {
                return Repaint::Nothing;
            }
            PointerMsg::Move(pointer) => {
                self.drag(pointer, cx, out);
                return Repaint::Canvas;
            }
            PointerMsg::Release(pointer) => {
                self.drag(pointer, cx, out);
                self.release(pointer, cx, out);
            }
            PointerMsg::Cancel => self.cancel_gesture(out),
        }
        Repaint::All
    }

    fn press(&mut self, pointer: Pointer, cx: Context, out: &mut Out) {
        let owner = self.gesture.owner().copied();
        self.cancel_gesture(out);
        out.send(ChromeMsg::ClosePopup);
        if let Some(first) = owner.filter(|first| first.is_touch && first.id != pointer.id) {
            self.gesture = Gesture::Pinching([first, pointer]);
            return;
        }
        let (item, handle) = match self.handle_under(&pointer, cx) {
            Some((id, port)) => (Some(Item::Node(id)), Some(port)),
            None => (pointer.item(cx.player.diagram()), None),
        };
        self.gesture = Gesture::Pressing { start: pointer, item, handle };
    }

    fn handle_under(&self, pointer: &Pointer, cx: Context) -> Option<(NodeId, Port)> {
        if !cx.viewport().shows_detail() {
            return None;
        }
        let at = cx.viewport().to_canvas(pointer.at);
        let reach = pointer.reach(cx.player.diagram());
        let under = cx.scene().node_at(at, 0.0);
        let mut nearest = (f64::INFINITY, None);
        // A handle's reach ends at the next node.
        for node in cx.scene().nodes.values().filter(|it| under.is_none_or(|id| *id == it.id)) {
            for (port, room) in
                [(Port::Onward, node.area.width()), (Port::Aside, node.area.height())]
            {
                let Some(distance) = node.handle(port).map(|it| it.distance(at)) else { continue };
                // A finger's reach must not swallow a node that is drawn small.
                let reach = if under.is_some() { reach.min(room / 6.0) } else { reach };
                if distance <= reach.min(nearest.0) && self.offers_handle(node, port, pointer) {
                    nearest = (distance, Some((node.id.clone(), port)));
                }
            }
        }
        nearest.1
    }

    /// Among compact nodes, a finger that means to pan is never far from a handle. So it gets only
    /// those that `canvas.css` shows.
    fn offers_handle(&self, node: &Node, port: Port, pointer: &Pointer) -> bool {
        !(pointer.is_touch && node.is_compact)
            || port == Port::Onward && matches!(node.id.kind, Kind::Exchange | Kind::Producer)
            || self.selection.items().contains(&Item::Node(node.id.clone()))
    }

    /// Until something is selected, a finger scrolls the page. `embed.css` tells the browser so.
    fn leaves_drag_to_page(&self, pointer: &Pointer, cx: Context) -> bool {
        cx.player.embed().mode() == Mode::Editable
            && pointer.is_touch
            && matches!(self.gesture, Gesture::Pressing { .. })
            && self.selection.items().is_empty()
            && !self.selects_many
    }

    fn drag(&mut self, pointer: Pointer, cx: Context, out: &mut Out) {
        if self.leaves_drag_to_page(&pointer, cx) {
            return;
        }
        let at = cx.viewport().to_canvas(pointer.at);
        let has_left = |start: &Pointer| start.at.distance(pointer.at) > DRAG_THRESHOLD;
        if let Gesture::Pressing { start, item, handle } = &self.gesture
            && has_left(start)
        {
            self.gesture = self.begin_drag(*start, item.clone(), *handle, cx, out);
        }
        match &mut self.gesture {
            Gesture::Panning(last) => {
                out.send(DiagramMsg::Pan(pointer.at - last.at));
                *last = pointer;
            }
            Gesture::Pinching(fingers) => pinch(fingers, pointer, out),
            Gesture::Moving { grabbed, origins, .. } => {
                out.send(DiagramMsg::Drag(moved(origins, *grabbed, at).collect()));
            }
            Gesture::Boxing { corner, area, .. } => *area = Rect::from_points(*corner, at),
            Gesture::Wiring { wire, .. } => {
                wire.end = at;
                wire.target = wire_target(&wire.from, at, cx);
            }
            Gesture::Placing { start, at: placed, .. } if placed.is_some() || has_left(start) => {
                *placed = Some(at);
            }
            Gesture::Idle | Gesture::Pressing { .. } | Gesture::Placing { .. } => {}
        }
    }

    fn begin_drag(
        &self,
        start: Pointer,
        item: Option<Item>,
        handle: Option<Port>,
        cx: Context,
        out: &mut Out,
    ) -> Gesture {
        let grabbed = cx.viewport().to_canvas(start.at);
        let extends = start.extends || self.selects_many;
        match (item, handle) {
            (Some(Item::Node(from)), Some(port)) => {
                let wire = Wire { from, port, end: grabbed, target: None };
                Gesture::Wiring { start: Some(start), wire }
            }
            (Some(item @ Item::Node(_)), None) => {
                let mut items: Vec<Item> = self.selection.items().iter().cloned().collect();
                if !items.contains(&item) {
                    items = if extends { self.selection.toggled(item) } else { vec![item] };
                    out.send(Msg::pick(items.clone()));
                }
                let mut origins = Map::default();
                let nodes = items.iter().filter_map(Item::node).cloned().collect();
                for id in editing::moved_together(nodes, cx) {
                    origins.extend(cx.scene().nodes.get(&id).map(|node| (id, node.area.center())));
                }
                Gesture::Moving { start, grabbed, origins }
            }
            _ if extends => Gesture::Boxing {
                start,
                corner: grabbed,
                area: Rect::from_points(grabbed, grabbed),
            },
            _ => Gesture::Panning(start),
        }
    }

    fn release(&mut self, pointer: Pointer, cx: Context, out: &mut Out) {
        let is_on_canvas = cx.viewport().size.to_rect().contains(pointer.at);
        match std::mem::take(&mut self.gesture) {
            // A chip begins well within the reach of its node's handle.
            Gesture::Pressing { start, item, handle: Some(_) } => {
                let exact = cx.scene().item_at(cx.viewport().to_canvas(start.at), 0.0);
                self.tap(exact.or(item), pointer, cx, out);
            }
            Gesture::Pressing { item, .. } => self.tap(item, pointer, cx, out),
            Gesture::Pinching([first, second]) => {
                self.gesture =
                    Gesture::Panning(if first.id == pointer.id { second } else { first });
            }
            Gesture::Moving { grabbed, origins, .. } => {
                let at = cx.viewport().to_canvas(pointer.at);
                editing::move_nodes(moved(&origins, grabbed, at).collect(), cx, out);
            }
            Gesture::Boxing { area, .. } => {
                let boxed = cx.scene().nodes.values().filter(|node| node.area.overlaps(area));
                let items = boxed.map(|node| Item::Node(node.id.clone()));
                out.send(Msg::pick(items.chain(self.selection.items().clone()).collect()));
            }
            Gesture::Wiring { wire, .. } if is_on_canvas => wire.finish(cx, out),
            Gesture::Placing { kind, at: Some(at), .. } => {
                // A finger's drag is followed by no click.
                self.ignores_palette_click = !pointer.is_touch;
                if is_on_canvas {
                    out.send(CanvasMsg::Add(kind, Some(at)));
                }
            }
            Gesture::Idle
            | Gesture::Panning(_)
            | Gesture::Wiring { .. }
            | Gesture::Placing { .. } => {}
        }
    }

    fn tap(&mut self, item: Option<Item>, pointer: Pointer, cx: Context, out: &mut Out) {
        let last_tap = self.last_tap.take();
        let Some(item) = item else { return out.send(CanvasMsg::Dismiss) };
        if let Item::Node(id) = &item
            && let Some(send) = pointer.send_from(id, cx.player.diagram(), cx.player.simulation())
        {
            return out.send(send);
        }
        if let Some(group) = pointer.toggled_group(cx.player.diagram()) {
            return out.send(CanvasMsg::ToggleGroup(group));
        }
        let is_double = last_tap
            .is_some_and(|(last, time)| last == item && pointer.time - time < DOUBLE_TAP_MILLIS);
        self.last_tap = Some((item.clone(), pointer.time));
        if pointer.extends || self.selects_many {
            out.send(Msg::pick(self.selection.toggled(item)));
        } else if is_double && let Some(id) = item.node().filter(|id| id.kind == Kind::Group) {
            self.last_tap = None;
            out.send(CanvasMsg::ToggleGroup(id.name.clone()));
        } else if is_double {
            out.send(CanvasMsg::EditInPlace { item, is_new: false });
        } else {
            let has_name = item
                .node()
                .and_then(|id| cx.scene().nodes.get(id))
                .is_some_and(|node| node.can_be_renamed());
            out.send(Msg::pick(vec![item]));
            if cx.viewport().is_small() {
                // It stands where the line about the selection goes.
                out.send(ChromeMsg::DismissNotice);
            }
            if has_name {
                out.send(CanvasMsg::AwaitLetters);
            }
        }
    }
}

fn wire_target(from: &NodeId, at: Point, cx: Context) -> Option<NodeId> {
    let near = cx.scene().node_at(at, SNAP_RADIUS / cx.viewport().zoom)?;
    // A loop takes a deliberate drop on the node itself, not a slip beside it.
    let is_meant = near != from || cx.scene().nodes[near].area.inset(-6.0).contains(at);
    is_meant.then(|| near.clone())
}

fn pinch(fingers: &mut [Pointer; 2], moved: Pointer, out: &mut Out) {
    let span = |[a, b]: &[Pointer; 2]| (a.at.midpoint(b.at), a.at.distance(b.at).max(1.0));
    let (old_middle, old_width) = span(fingers);
    fingers[usize::from(fingers[1].id == moved.id)] = moved;
    let (middle, width) = span(fingers);
    out.send(DiagramMsg::Pan(middle - old_middle));
    out.send(DiagramMsg::ZoomAt(middle, width / old_width));
}

/// Where nodes are that were grabbed at one point and are held at another.
fn moved(
    origins: &Map<NodeId, Point>,
    grabbed: Point,
    at: Point,
) -> impl Iterator<Item = (NodeId, Point)> {
    origins.iter().map(move |(id, origin)| (id.clone(), *origin + (at - grabbed)))
}
