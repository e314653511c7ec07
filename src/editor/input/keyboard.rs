//! Keys: moving about the canvas, making a connection without a pointer, and shortcuts.

use crate::editor::actions::ACTIONS;
use crate::editor::{Editor, Gesture, Item, Way, Wire};
use crate::topology::{Link, NodeId};
use kurbo::{Point, Vec2};

const NUDGE: f64 = 16.0;
const PAN: f64 = 80.0;

impl Wire {
    pub const KEYS: &str = "Arrows choose another, Enter confirms, Escape cancels.";
}

impl Editor {
    /// Handles a key such as `Shift+ArrowUp` or `Mod+z`, and says whether it meant anything.
    /// `on_canvas` is false when a button elsewhere has the focus.
    pub fn key(&mut self, chord: &str, on_canvas: bool) -> bool {
        if self.mode == crate::editor::Mode::Compact {
            return chord == "Escape"
                && (self.popup.take().is_some() || std::mem::take(&mut self.panel_open));
        } else if chord == "Escape" {
            self.escape();
            return true;
        }
        if on_canvas && (self.wiring_key(chord) || self.arrow_key(chord)) {
            return true;
        }
        let action =
            ACTIONS.iter().find(|it| it.keys.contains(&chord) && (on_canvas || !it.needs_canvas));
        action.inspect(|action| self.run(action)).is_some()
    }

    /// Escape in a field closes its popup or, with none, returns to the canvas.
    pub fn leave_field(&mut self) -> bool {
        if self.popup.take().is_none() {
            self.requests.push(crate::editor::Request::FocusCanvas);
        }
        true
    }

    fn escape(&mut self) {
        if self.popup.take().is_none() && !self.abandon_gesture() {
            if self.selection.is_empty() {
                self.unfocus();
            }
            self.dismiss();
        }
    }

    fn arrow_key(&mut self, chord: &str) -> bool {
        let (modifier, key) = chord.rsplit_once('+').unwrap_or(("", chord));
        let Some(direction) = direction(key) else { return false };
        self.abandon_gesture();
        match modifier {
            "Shift" if self.selected_nodes().is_empty() => self.viewport.pan(-direction * PAN),
            "Shift" => self.nudge_selection(direction * NUDGE),
            "" | "Alt" => {
                let Some(item) = self.neighbour(direction, modifier == "Alt") else { return true };
                self.reveal(&item);
                if modifier == "Alt" { self.toggle_selected(item) } else { self.select([item]) }
            }
            _ => return false,
        }
        true
    }

    /// The item that an arrow leads to from the latest selected one; with none, the first node.
    fn neighbour(&self, direction: Vec2, extending: bool) -> Option<Item> {
        let centre = |item: &Item| self.scene.area_of(item).map(|area| area.center());
        let Some(from) = self.selection.last().and_then(centre) else {
            return self.scene.items().next();
        };
        let is_candidate = |item: &Item| {
            !extending || matches!(item, Item::Node(_)) && !self.selection.contains(item)
        };
        let items = self.scene.items().filter(is_candidate);
        nearest(from, direction, items.filter_map(|item| Some((centre(&item)?, item))))
    }

    /// Starts a connection from the selected node, aimed at a new one.
    pub(in crate::editor) fn start_wire(&mut self, way: Way) {
        let Some(from) = self.selected_node().cloned() else { return };
        self.requests.push(crate::editor::Request::FocusCanvas);
        let end = self.new_wire_end(&from, way);
        self.aim_wire(Wire { from, way, end, target: None });
    }

    fn new_wire_end(&self, from: &NodeId, way: Way) -> Point {
        self.room_after(from, way) - Wire::new_node_offset(way)
    }

    fn aim_wire(&mut self, wire: Wire) {
        let area = wire.target.as_ref().map(|id| self.scene.nodes[id].area);
        self.viewport.reveal(
            area.unwrap_or(kurbo::Rect::from_center_size(wire.new_centre(), (160.0, 60.0))),
        );
        self.announce(format!("{} {}", self.wire_hint(&wire).1, Wire::KEYS));
        self.gesture = Gesture::Wiring { start: None, wire };
    }

    /// Whether releasing a wire would work, and a sentence on what it would do.
    pub fn wire_hint(&self, wire: &Wire) -> (bool, String) {
        let kind = Editor::offspring(&wire.from, wire.way);
        let to = wire.target.clone().unwrap_or_else(|| self.new_id(kind));
        let title = if wire.target.is_some() {
            to.title().into()
        } else {
            format!("a new {}", kind.noun())
        };
        let from = wire.from.title();
        match self.check_connection(&wire.from, &to, wire.way) {
            Err(cause) => (false, cause),
            Ok(Link::Alternate) => (true, format!("Send what {from} cannot route to {title}.")),
            Ok(Link::DeadLetter) => (true, format!("Send the dead letters of {from} to {title}.")),
            Ok(_) => (true, format!("Connect {from} to {title}.")),
        }
    }

    fn wiring_key(&mut self, chord: &str) -> bool {
        let Gesture::Wiring { start: None, wire } = self.gesture.clone() else { return false };
        if chord == "Enter" {
            self.gesture = Gesture::Idle;
            self.finish_wire(&wire);
            return true;
        }
        let Some(direction) = direction(chord) else { return false };
        let spare =
            Wire { end: self.new_wire_end(&wire.from, wire.way), target: None, ..wire.clone() };
        let here = wire
            .target
            .as_ref()
            .and_then(|id| self.scene.nodes.get(id))
            .map_or(spare.new_centre(), |it| it.area.center());
        // The node itself is the nearest, and hardly ever where its own failures should go.
        let others =
            self.scene.nodes.values().filter(|it| wire.way == Way::Onward || it.id != wire.from);
        let nodes = others.map(|node| (node.area.center(), Some(node.id.clone())));
        if let Some(target) = nearest(here, direction, nodes.chain([(spare.new_centre(), None)])) {
            self.aim_wire(Wire { target, ..spare });
        }
        true
    }
}

fn direction(key: &str) -> Option<Vec2> {
    match key {
        "ArrowLeft" => Some(Vec2::new(-1.0, 0.0)),
        "ArrowRight" => Some(Vec2::new(1.0, 0.0)),
        "ArrowUp" => Some(Vec2::new(0.0, -1.0)),
        "ArrowDown" => Some(Vec2::new(0.0, 1.0)),
        _ => None,
    }
}

/// The nearest candidate that lies in a direction, where straying sideways counts extra.
fn nearest<T>(
    from: Point,
    direction: Vec2,
    candidates: impl Iterator<Item = (Point, T)>,
) -> Option<T> {
    let costs = candidates.filter_map(|(point, candidate)| {
        let (ahead, aside) = ((point - from).dot(direction), (point - from).cross(direction).abs());
        (ahead > 4.0).then_some((ahead + 2.5 * aside, candidate))
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
