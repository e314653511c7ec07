//! What a pointer, or two fingers, are in the middle of.

use super::Wire;
use crate::player::Pointer;
use crate::scene::{Item, Port};
use crate::topology::{Kind, Map, NodeId};
use kurbo::{Point, Rect};

/// Each makes at most one edit, on release. Escape aborts it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Gesture {
    #[default]
    Idle,
    /// Down, and not yet a tap or a drag.
    Pressing {
        start: Pointer,
        item: Option<Item>,
        handle: Option<Port>,
    },
    /// With where the pointer was last.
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
}

impl Gesture {
    /// The one pointer that makes it.
    pub(super) fn owner(&self) -> Option<&Pointer> {
        match self {
            Gesture::Pressing { start, .. }
            | Gesture::Panning(start)
            | Gesture::Moving { start, .. }
            | Gesture::Boxing { start, .. }
            | Gesture::Placing { start, .. } => Some(start),
            Gesture::Wiring { start, .. } => start.as_ref(),
            Gesture::Idle | Gesture::Pinching(_) => None,
        }
    }

    /// Whether the pointer with this id has a part in it.
    pub fn follows(&self, pointer: i32) -> bool {
        match self {
            Gesture::Pinching(fingers) => fingers.iter().any(|finger| finger.id == pointer),
            other => other.owner().is_some_and(|owner| owner.id == pointer),
        }
    }
}
