//! What an editor adds to the picture of nodes and edges.

use crate::editor::canvas::{Canvas, Gesture};
use crate::editor::problems::ProblemsPanel;
use crate::playback::Tone;
use crate::scene::{Edge, Item, Node};
use crate::topology::{NodeId, Set};

/// The selection, the gesture and the badges. A player has none of them.
#[derive(Clone, Copy, Default)]
pub struct Marks<'a>(Option<(&'a Canvas, &'a ProblemsPanel)>);

impl<'a> Marks<'a> {
    pub(in crate::ui) fn new(canvas: &'a Canvas, problems: &'a ProblemsPanel) -> Marks<'a> {
        Marks(Some((canvas, problems)))
    }

    pub(super) fn selection(self) -> Option<&'a Set<Item>> {
        self.0.map(|(canvas, _)| canvas.selection().items())
    }

    pub(super) fn is_selected(self, item: &Item) -> bool {
        self.selection().is_some_and(|items| items.contains(item))
    }

    pub(super) fn is_edge_selected(self, edge: &Edge) -> bool {
        self.0.is_some_and(|(canvas, _)| canvas.selection().has_edge(edge))
    }

    /// The tone of a node's findings, and their number. A closed group has those of its members.
    pub(super) fn badge(self, node: &Node) -> Option<(Tone, usize)> {
        let (severity, count) = self.0?.1.badge_of_all(node.stands_for())?;
        Some((severity.tone(), count))
    }

    fn gesture(self) -> Option<&'a Gesture> {
        self.0.map(|(canvas, _)| canvas.gesture())
    }

    /// The node that a wire would end at.
    pub(super) fn target(self) -> Option<&'a NodeId> {
        match self.gesture()? {
            Gesture::Wiring { wire, .. } => wire.target.as_ref(),
            _ => None,
        }
    }

    pub(in crate::ui) fn is_dragging(self) -> bool {
        self.gesture().is_some_and(|gesture| !matches!(gesture, Gesture::Idle))
    }

    /// Whether the gesture changes the diagram, and not only the view of it.
    pub(super) fn is_reshaping(self) -> bool {
        matches!(self.gesture(), Some(Gesture::Moving { .. } | Gesture::Wiring { .. }))
    }

    pub(in crate::ui) fn follows(self, pointer: i32) -> bool {
        self.gesture().is_some_and(|gesture| gesture.follows(pointer))
    }
}
