//! Working on the diagram itself: the selection, gestures, and the field that opens in place.

mod connecting;
mod deleting;
mod editing;
mod gesture;
mod grouping;
mod inline;
mod keyboard;
mod letters;
mod notes;
mod pointer;
mod selection;

pub use connecting::{Wire, check_connection};
pub use gesture::Gesture;
pub use grouping::{groups_of, toggling};
pub use inline::Inline;
pub use letters::Letters;
pub use notes::described_by;
pub use selection::Selection;

use crate::editor::problems::ProblemsPanel;
use crate::editor::{CanvasMsg, Context, Out};
use crate::player::{ChromeMsg, DiagramMsg, Handled, TraceMsg, WhyMsg};
use crate::scene::{Item, Scene};
use crate::topology::{Kind, plural};

/// See the module.
#[derive(Default)]
pub struct Canvas {
    selection: Selection,
    gesture: Gesture,
    /// The item and the time of the latest tap, which the next may make a double one.
    last_tap: Option<(Item, f64)>,
    /// A drag from the palette is over, and the click that the browser adds is to be ignored.
    ignores_palette_click: bool,
    inline: Option<Inline>,
    /// Counts the fields that were opened in place.
    inlines_opened: u64,
    letters: Letters,
    selects_many: bool,
}

impl Canvas {
    /// What is selected.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The one that is under way.
    pub fn gesture(&self) -> &Gesture {
        &self.gesture
    }

    /// The field that is open in place.
    pub fn inline(&self) -> Option<&Inline> {
        self.inline.as_ref()
    }

    /// What is selected, if a tap did that and nothing else is under way.
    pub fn tapped(&self) -> Option<&Item> {
        let (item, _) = self.last_tap.as_ref()?;
        let is_idle = self.inline.is_none() && matches!(self.gesture, Gesture::Idle);
        self.selection.only().filter(|selected| is_idle && *selected == item)
    }

    /// What has been typed since a node was clicked.
    pub fn letters(&self) -> &Letters {
        &self.letters
    }

    /// Taps add to the selection and drags draw a box, for those with no Shift key.
    pub fn selects_many(&self) -> bool {
        self.selects_many
    }

    /// What a beginner should do next, and whether the canvas is blank.
    pub fn hint(&self, cx: Context) -> Option<(bool, &'static str)> {
        let scene = cx.scene();
        if cx.workspace.is_in_lesson() {
            return None;
        }
        if scene.nodes.is_empty() {
            let text = "Start with “Exchange” above: press it, or drag it here. \
                Or open a definitions.json.";
            return Some((true, text));
        }
        if cx.player.chrome().notice().is_some() {
            return None;
        }
        if scene.edges.is_empty() && scene.nodes.keys().any(|id| id.kind == Kind::Exchange) {
            return Some((false, "Drag from the exchange's round handle to bind a queue."));
        }
        let selected = self.selection.node()?;
        let is_unconnected = cx.vhost().client(&selected.name)?.edge().is_none();
        match selected.kind {
            Kind::Producer if is_unconnected => {
                Some((false, "Drag from the producer's round handle to an exchange."))
            }
            Kind::Consumer if is_unconnected => {
                Some((false, "Select a queue, and drag from its round handle to this consumer."))
            }
            _ => None,
        }
    }

    /// For another document or vhost.
    pub(super) fn clear(&mut self) {
        self.selection.keep_what_is_in(&Scene::default());
        self.inline = None;
        self.letters = Letters::default();
        self.end_gesture();
    }

    /// For a gesture that a change of the document has overtaken.
    pub(super) fn end_gesture(&mut self) {
        self.gesture = Gesture::Idle;
    }

    pub(super) fn follow_item(&mut self, old: &Item, new: Item) {
        self.selection.replace(old, new);
    }

    pub(super) fn follow_scene(&mut self, scene: &Scene) {
        self.selection.keep_what_is_in(scene);
        self.inline.take_if(|inline| !scene.contains(&inline.item));
    }

    pub(super) fn update(
        &mut self,
        msg: CanvasMsg,
        cx: Context,
        problems: &ProblemsPanel,
        out: &mut Out,
    ) -> Handled {
        match msg {
            CanvasMsg::Select(items) => self.select(items, cx, problems, out),
            CanvasMsg::GoTo(item) => {
                if !cx.scene().has(&item) {
                    out.send(DiagramMsg::Unfocus);
                }
                // It would cover part of what the user asked to see.
                out.send(ChromeMsg::DismissNotice);
                out.send(DiagramMsg::Approach(item.clone()));
                out.send(CanvasMsg::Select(vec![item]));
            }
            CanvasMsg::Dismiss => {
                out.send(CanvasMsg::Select(Vec::new()));
                out.send(TraceMsg::Clear);
                out.send(ChromeMsg::DismissNotice);
            }
            CanvasMsg::SelectsMany(is_on) => self.selects_many = is_on,
            CanvasMsg::CancelGesture => self.cancel_gesture(out),
            CanvasMsg::PressPalette(kind, start) => {
                self.cancel_gesture(out);
                self.ignores_palette_click = false;
                self.gesture = Gesture::Placing { start, kind, at: None };
            }
            CanvasMsg::ClickPalette(kind) => {
                if !std::mem::take(&mut self.ignores_palette_click) {
                    out.send(CanvasMsg::Add(kind, None));
                }
            }
            CanvasMsg::Add(kind, at) => editing::add(kind, at, cx, out),
            CanvasMsg::Connect { from, to, port } => {
                connecting::join(from, to, port, None, cx, out)?
            }
            CanvasMsg::ConnectToNew { from, port, at } => {
                let to = editing::new_id(port.default_target_kind(from.kind), cx);
                let centre = at.unwrap_or_else(|| cx.scene().room_after(&from, port));
                connecting::join(from, to, port, Some(centre), cx, out)?;
            }
            CanvasMsg::StartWire(port) => self.start_wire(port, cx, out)?,
            CanvasMsg::AimWire(direction) => self.aim_wire(direction, cx, out),
            CanvasMsg::FinishWire => {
                if let Gesture::Wiring { wire, .. } = std::mem::take(&mut self.gesture) {
                    wire.finish(cx, out);
                }
            }
            CanvasMsg::Step { direction, extends } => self.step(direction, extends, cx, out),
            CanvasMsg::Nudge(direction) => self.nudge(direction, cx, out),
            CanvasMsg::Arrange => editing::arrange(cx, out),
            CanvasMsg::Duplicate => editing::duplicate(&self.selection, cx, out),
            CanvasMsg::Delete => deleting::delete(self.selection.items(), cx, out),
            CanvasMsg::ReportDeletion { items, done, refusal } => {
                deleting::report(&items, done, refusal, cx, out)
            }
            CanvasMsg::Group => grouping::group(&self.selection, cx, out),
            CanvasMsg::Ungroup => {
                let groups = groups_of(&self.selection, cx);
                deleting::delete(&groups.iter().cloned().map(Item::Node).collect(), cx, out);
            }
            CanvasMsg::ToggleGroup(name) => grouping::toggle(name, cx, out),
            CanvasMsg::MakeRoomForGroup(id, closed) => grouping::make_room(&id, closed, cx, out),
            CanvasMsg::AnnounceSelection => self.announce_selection(cx, problems, out),
            CanvasMsg::AddNote => notes::add(&self.selection, cx, out),
            CanvasMsg::EditInPlace { item, is_new } => self.edit_in_place(item, is_new, cx, out),
            CanvasMsg::NameNext(node) => {
                if let Some(inline) = &mut self.inline {
                    inline.next = Some(node);
                }
            }
            CanvasMsg::AwaitLetters => self.letters = Letters::awaited(),
            CanvasMsg::TypeLetter(letter, chord) => self.letters.add(letter, chord, out),
            CanvasMsg::EndLetters => self.letters.end(out),
            CanvasMsg::SetInlineType(kind) => self.set_inline_type(kind, cx, out),
            CanvasMsg::FinishInline { number, typed, by_enter } => {
                self.finish_inline(number, &typed, by_enter, cx, out)
            }
            CanvasMsg::CloseInline => self.inline = None,
        }
        Ok(())
    }

    fn select(&mut self, items: Vec<Item>, cx: Context, problems: &ProblemsPanel, out: &mut Out) {
        self.selection.set(items.into_iter().filter(|item| cx.scene().contains(item)).collect());
        self.letters = Letters::default();
        out.send(ChromeMsg::AbandonRejection);
        let queue = self.selection.node().filter(|id| id.kind == Kind::Queue);
        out.send(WhyMsg::SetQueue(queue.map(|id| id.name.clone())));
        self.announce_selection(cx, problems, out);
    }

    fn announce_selection(&self, cx: Context, problems: &ProblemsPanel, out: &mut Out) {
        let count = self.selection.items().len();
        if let Some(item) = self.selection.only() {
            let description = cx.scene().describe(item, cx.playback());
            let badge = item.node().and_then(|id| match &cx.scene().nodes[id].group {
                Some(group) => problems.badge_of_all(&group.members),
                None => problems.badge_of_all(std::slice::from_ref(id)),
            });
            match badge {
                Some((severity, _)) => out.announce(format!("{description}, {}", severity.name())),
                None => out.announce(description),
            }
        } else if count > 0 {
            out.announce(format!("{} selected.", plural(count, "item")));
        }
    }

    fn cancel_gesture(&mut self, out: &mut Out) {
        let gesture = std::mem::take(&mut self.gesture);
        self.ignores_palette_click = matches!(gesture, Gesture::Placing { .. });
        if matches!(gesture, Gesture::Moving { .. }) {
            out.send(DiagramMsg::CancelDrag);
        }
    }
}
