//! A mouse, a pen or a finger, and what its taps do in a diagram that cannot be edited.

use super::{Diagram, DiagramMsg, Out, PointerMsg, Simulation, SimulationMsg, WhyMsg};
use crate::scene::Item;
use crate::topology::{Kind, Name, NodeId};
use kurbo::Point;

/// How far beside a button a tap still presses it, on the canvas.
const SLACK: f64 = 6.0;

/// Where a pointer is at one moment.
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
    /// How far off target a press may be, on the canvas.
    pub fn reach(&self, diagram: &Diagram) -> f64 {
        let on_screen = if self.is_touch { 22.0 } else { 11.0 };
        on_screen / diagram.viewport().zoom
    }

    /// What it is on.
    pub fn item(&self, diagram: &Diagram) -> Option<Item> {
        diagram.scene().item_at(diagram.viewport().to_canvas(self.at), self.reach(diagram) * 0.7)
    }

    /// What a tap sends, if it is on this node's send button.
    pub fn send_from(
        &self,
        node: &NodeId,
        diagram: &Diagram,
        simulation: &Simulation,
    ) -> Option<SimulationMsg> {
        let button = diagram.scene().nodes.get(node)?.send_button()?;
        let distance = button.center.distance(diagram.viewport().to_canvas(self.at));
        (distance <= button.radius + SLACK).then(|| simulation.sending(&node.name, self.extends))
    }

    /// The group whose ▸ it is on.
    pub fn toggled_group(&self, diagram: &Diagram) -> Option<Name> {
        let node = diagram.scene().nodes.get(self.item(diagram)?.node()?)?;
        let distance = node.toggle()?.distance(diagram.viewport().to_canvas(self.at));
        (distance <= self.reach(diagram) + SLACK / 2.0).then(|| node.id.name.clone())
    }
}

/// Drags belong to the page around the diagram, so every press that ends is a tap.
#[derive(Default)]
pub(super) struct Taps {
    pressed: Option<NodeId>,
}

impl Taps {
    pub fn update(
        &mut self,
        msg: PointerMsg,
        diagram: &Diagram,
        simulation: &Simulation,
        out: &mut Out,
    ) {
        match msg {
            PointerMsg::Press(pointer) => {
                self.pressed = pointer.item(diagram).and_then(|item| item.node().cloned());
            }
            PointerMsg::Release(pointer) => {
                let Some(node) = self.pressed.take() else { return };
                if let Some(send) = pointer.send_from(&node, diagram, simulation) {
                    out.send(send);
                } else if node.kind == Kind::Queue {
                    out.send(WhyMsg::AskWhyNot(Some(node.name)));
                } else if node.kind == Kind::Group {
                    out.send(DiagramMsg::ToggleGroup(node.name));
                }
            }
            PointerMsg::Cancel | PointerMsg::PressToPan(_) => self.pressed = None,
            PointerMsg::Move(_) => {}
        }
    }
}
