//! Gestures by mouse, pen and finger. Each makes at most one edit, on release; Escape aborts it.

use crate::editor::{Editor, Item, Way};
use crate::topology::{Kind, Map, NodeId};
use kurbo::{Point, Rect, Vec2};

/// A press that moves less than this, on screen, is a tap.
const DRAG_THRESHOLD: f64 = 5.0;
const DOUBLE_TAP_MILLIS: f64 = 400.0;
/// A wire that ends this near a node, on screen, takes it.
const SNAP_RADIUS: f64 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    pub id: i32,
    /// On screen, from the canvas's corner.
    pub at: Point,
    pub is_touch: bool,
    /// Shift, Ctrl or ⌘ is held.
    pub extends: bool,
    pub time: f64,
}

impl Pointer {
    /// How far off target, on screen, a press may be.
    fn reach(&self) -> f64 {
        if self.is_touch { 22.0 } else { 11.0 }
    }
}

/// A connection being drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub from: NodeId,
    pub way: Way,
    /// On the canvas.
    pub end: Point,
    pub target: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Idle,
    /// Down, and not yet a tap or a drag.
    Pressing {
        start: Pointer,
        item: Option<Item>,
        handle: Option<Way>,
    },
    Panning(Pointer),
    Pinching([Pointer; 2]),
    /// `origins` are the centres that the nodes had when they were grabbed.
    Moving {
        start: Pointer,
        grabbed: Point,
        origins: Map<NodeId, Point>,
    },
    Boxing {
        start: Pointer,
        corner: Point,
        area: Rect,
    },
    /// With no pointer, the arrow keys choose the target.
    Wiring {
        start: Option<Pointer>,
        wire: Wire,
    },
    /// From the palette. `at` is on the canvas, once the press has become a drag.
    Placing {
        start: Pointer,
        kind: Kind,
        at: Option<Point>,
    },
    /// A drag from the palette is over, and the click that the browser adds is to be ignored.
    Placed,
}

pub(in crate::editor) struct Tap {
    item: Item,
    time: f64,
}

impl Gesture {
    fn owner(&self) -> Option<&Pointer> {
        match self {
            Gesture::Pressing { start, .. }
            | Gesture::Panning(start)
            | Gesture::Moving { start, .. }
            | Gesture::Boxing { start, .. }
            | Gesture::Placing { start, .. } => Some(start),
            Gesture::Wiring { start, .. } => start.as_ref(),
            Gesture::Idle | Gesture::Pinching(_) | Gesture::Placed => None,
        }
    }

    pub fn follows(&self, pointer: &Pointer) -> bool {
        match self {
            Gesture::Pinching(fingers) => fingers.iter().any(|finger| finger.id == pointer.id),
            other => other.owner().is_some_and(|owner| owner.id == pointer.id),
        }
    }
}

impl Editor {
    pub fn gesture(&self) -> &Gesture {
        &self.gesture
    }

    pub fn press(&mut self, pointer: Pointer) {
        let first_finger =
            self.gesture.owner().filter(|it| it.is_touch && it.id != pointer.id).copied();
        self.abandon_gesture();
        self.popup = None;
        if let Some(first) = first_finger {
            self.gesture = Gesture::Pinching([first, pointer]);
            return;
        }
        let (at, reach) =
            (self.viewport.to_canvas(pointer.at), pointer.reach() / self.viewport.zoom);
        let handle = self
            .scene
            .nodes
            .values()
            .rev()
            .filter(|_| self.viewport.shows_detail())
            .find_map(|node| {
                // A finger's reach must not swallow a node that is drawn small.
                let is_on = |way: &Way| {
                    let room =
                        if *way == Way::Onward { node.area.width() } else { node.area.height() };
                    let reach = if node.area.contains(at) { reach.min(room / 6.0) } else { reach };
                    node.handle(*way).is_some_and(|handle| handle.distance(at) <= reach)
                };
                Some((node.id.clone(), [Way::Onward, Way::Aside].into_iter().find(is_on)?))
            });
        let (item, handle) = match handle {
            Some((id, way)) => (Some(Item::Node(id)), Some(way)),
            None => (self.scene.item_at(at, reach * 0.7), None),
        };
        self.gesture = Gesture::Pressing { start: pointer, item, handle };
    }

    /// A press with the middle button, which pans whatever it is on.
    pub fn press_to_pan(&mut self, pointer: Pointer) {
        self.abandon_gesture();
        self.gesture = Gesture::Panning(pointer);
    }

    pub fn press_palette(&mut self, kind: Kind, pointer: Pointer) {
        self.abandon_gesture();
        self.gesture = Gesture::Placing { start: pointer, kind, at: None };
    }

    pub fn click_palette(&mut self, kind: Kind) {
        if std::mem::replace(&mut self.gesture, Gesture::Idle) != Gesture::Placed {
            self.add(kind, None);
        }
    }

    pub fn drag(&mut self, pointer: Pointer) {
        if !self.gesture.follows(&pointer) || self.leaves_drag_to_page(&pointer) {
            return;
        }
        let at = self.viewport.to_canvas(pointer.at);
        let has_left = |start: &Pointer| start.at.distance(pointer.at) > DRAG_THRESHOLD;
        if let Gesture::Pressing { start, item, handle } = self.gesture.clone()
            && has_left(&start)
        {
            self.gesture = self.begin_drag(start, item, handle);
        }
        match &mut self.gesture {
            Gesture::Panning(last) => {
                self.viewport.pan(pointer.at - std::mem::replace(last, pointer).at)
            }
            Gesture::Pinching(fingers) => {
                let span =
                    |[a, b]: &[Pointer; 2]| (a.at.midpoint(b.at), a.at.distance(b.at).max(1.0));
                let (old_middle, old_width) = span(fingers);
                fingers[usize::from(fingers[1].id == pointer.id)] = pointer;
                let (middle, width) = span(fingers);
                self.viewport.pan(middle - old_middle);
                self.viewport.zoom_at(middle, width / old_width);
            }
            Gesture::Moving { grabbed, origins, .. } => {
                let places =
                    origins.iter().map(|(id, origin)| (id.clone(), *origin + (at - *grabbed)));
                self.scene.move_nodes(&places.collect());
            }
            Gesture::Boxing { corner, area, .. } => *area = Rect::from_points(*corner, at),
            Gesture::Wiring { wire, .. } => {
                let near = self.scene.node_at(at, SNAP_RADIUS / self.viewport.zoom);
                // A loop takes a deliberate drop on the node itself, not a slip beside it.
                let is_meant = |id: &&NodeId| {
                    **id != wire.from || self.scene.nodes[*id].area.inset(-6.0).contains(at)
                };
                (wire.end, wire.target) = (at, near.filter(is_meant).cloned());
            }
            Gesture::Placing { start, at: placed, .. } if placed.is_some() || has_left(start) => {
                *placed = Some(at)
            }
            _ => {}
        }
    }

    fn begin_drag(&mut self, start: Pointer, item: Option<Item>, handle: Option<Way>) -> Gesture {
        let grabbed = self.viewport.to_canvas(start.at);
        match (item, handle) {
            (Some(Item::Node(from)), Some(way)) => Gesture::Wiring {
                start: Some(start),
                wire: Wire { from, way, end: grabbed, target: None },
            },
            (Some(item @ Item::Node(_)), _) => {
                match self.selection.contains(&item) {
                    true => {}
                    false if start.extends || self.selects_many => self.toggle_selected(item),
                    false => self.select([item]),
                }
                let centre = |id: NodeId| (id.clone(), self.scene.nodes[&id].area.center());
                Gesture::Moving {
                    start,
                    grabbed,
                    origins: self.selected_nodes().into_iter().map(centre).collect(),
                }
            }
            _ if start.extends || self.selects_many => Gesture::Boxing {
                start,
                corner: grabbed,
                area: Rect::from_points(grabbed, grabbed),
            },
            _ => Gesture::Panning(start),
        }
    }

    pub fn release(&mut self, pointer: Pointer) {
        if !self.gesture.follows(&pointer) {
            return;
        }
        self.drag(pointer);
        let is_on_canvas = self.viewport.size.to_rect().contains(pointer.at);
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Pressing { item, .. } => self.tap(item, pointer),
            Gesture::Pinching(fingers) => {
                self.gesture = Gesture::Panning(fingers[usize::from(fingers[0].id == pointer.id)]);
            }
            Gesture::Moving { grabbed, origins, .. } => {
                let by = self.viewport.to_canvas(pointer.at) - grabbed;
                self.set_places(
                    origins.into_iter().map(|(id, origin)| (id, origin + by)).collect(),
                );
            }
            Gesture::Boxing { area, .. } => {
                let boxed = self.scene.nodes.values().filter(|node| node.area.overlaps(area));
                let items =
                    boxed.map(|node| Item::Node(node.id.clone())).chain(self.selection.clone());
                self.select(items.collect::<Vec<_>>());
            }
            Gesture::Wiring { wire, .. } if is_on_canvas => self.finish_wire(&wire),
            Gesture::Placing { kind, at: Some(at), .. } => {
                if is_on_canvas {
                    self.add(kind, Some(at));
                }
                // A finger's drag is followed by no click.
                self.gesture = if pointer.is_touch { Gesture::Idle } else { Gesture::Placed };
            }
            _ => {}
        }
    }

    pub(in crate::editor) fn finish_wire(&mut self, wire: &Wire) {
        let is_a_slip = self
            .scene
            .nodes
            .get(&wire.from)
            .is_none_or(|it| it.area.inset(40.0).contains(wire.end));
        self.attempt(|editor| match &wire.target {
            Some(target) => editor.connect(&wire.from, target, wire.way),
            None if is_a_slip => Ok(()),
            None => editor.connect_to_new(&wire.from, wire.way, Some(wire.new_centre())),
        });
    }

    fn tap(&mut self, item: Option<Item>, pointer: Pointer) {
        if let Some(Item::Node(id)) = &item
            && let Some(button) = self.scene.nodes.get(id).and_then(|node| node.send_button())
            && button.distance(self.viewport.to_canvas(pointer.at)) <= 20.0
        {
            return self.attempt(|editor| editor.send_from(&id.name, pointer.extends));
        }
        if self.mode == crate::editor::Mode::Compact {
            return match item {
                Some(Item::Node(id)) if id.kind == Kind::Queue => self.ask_why_not(Some(id.name)),
                _ => {}
            };
        }
        let last = std::mem::replace(
            &mut self.last_tap,
            item.clone().map(|item| Tap { item, time: pointer.time }),
        );
        let is_double = last.is_some_and(|last| {
            Some(last.item) == item && pointer.time - last.time < DOUBLE_TAP_MILLIS
        });
        match item {
            Some(item) if pointer.extends || self.selects_many => self.toggle_selected(item),
            Some(item) if is_double => self.edit_in_place(item, false),
            Some(item) => self.select([item]),
            None => self.dismiss(),
        }
    }

    /// Leaves no trace of the gesture under way. True if there was one.
    pub fn abandon_gesture(&mut self) -> bool {
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Idle | Gesture::Placed => return false,
            Gesture::Moving { .. } => self.redraw(),
            Gesture::Placing { .. } => self.gesture = Gesture::Placed,
            _ => {}
        }
        true
    }

    /// Clears the selection, the spotlight and any notice.
    pub(in crate::editor) fn dismiss(&mut self) {
        self.select([]);
        self.unfollow();
        self.notice = None;
    }
}

impl Wire {
    /// From where a wire ends to the centre of the node that it makes there.
    pub(in crate::editor) fn new_node_offset(way: Way) -> Vec2 {
        if way == Way::Onward { Vec2::new(70.0, 0.0) } else { Vec2::new(0.0, 28.0) }
    }

    pub fn new_centre(&self) -> Point {
        self.end + Wire::new_node_offset(self.way)
    }
}
