//! What each action and each key does, given the state of the editor.

use super::canvas::{self, Gesture};
use super::{
    Action, CanvasMsg, DialogMsg, DocumentMsg, Editor, Effect, InspectorMsg, Msg, PanelMsg, Tab,
    dialogs,
};
use crate::playback::SPEEDS;
use crate::player::{self, ChromeMsg, ComposerMsg, DiagramMsg, FocusTarget, Model, SimulationMsg};
use crate::scene::{Item, Port};
use crate::topology::{Kind, NodeId, decimal};
use kurbo::Vec2;

/// The message that carries an action out. `None` while it cannot be done.
pub(super) fn for_action(action: Action, editor: &Editor) -> Option<Msg> {
    let player = editor.player();
    let selection = editor.canvas().selection();
    let node = selection.node();
    Some(match action {
        Action::New => DocumentMsg::OpenBlank.into(),
        Action::Example => DocumentMsg::OpenExample.into(),
        Action::Back => editor.workspace().way_back().map(|_| DocumentMsg::GoBack)?.into(),
        Action::Open => DialogMsg::Ask(Effect::PickFile).into(),
        Action::Download => DialogMsg::SaveDocument.into(),
        Action::Documents => DialogMsg::Open(dialogs::DOCUMENTS).into(),
        Action::Paste => DialogMsg::Open(dialogs::PASTE).into(),
        Action::Compare => DialogMsg::Open(dialogs::COMPARE).into(),
        Action::Export => DialogMsg::Open(dialogs::EXPORT).into(),
        Action::Share => DialogMsg::Open(dialogs::SHARE).into(),
        Action::Embed => DialogMsg::Open(dialogs::EMBED).into(),
        Action::Examples => DialogMsg::Open(dialogs::EXAMPLES).into(),
        Action::Lessons => DialogMsg::Open(dialogs::LESSONS).into(),
        Action::Find => DialogMsg::Open(dialogs::FIND).into(),
        Action::Help => ChromeMsg::Open(dialogs::HELP).into(),
        Action::OpenInSite => DialogMsg::OpenInSite.into(),
        Action::Undo => can_undo(editor).then_some(DocumentMsg::Undo)?.into(),
        Action::Redo => editor.workspace().can_redo().then_some(DocumentMsg::Redo)?.into(),

        Action::AddExchange => CanvasMsg::Add(Kind::Exchange, None).into(),
        Action::AddQueue => CanvasMsg::Add(Kind::Queue, None).into(),
        Action::AddProducer => CanvasMsg::Add(Kind::Producer, None).into(),
        Action::AddConsumer => CanvasMsg::Add(Kind::Consumer, None).into(),
        Action::AddStomp => CanvasMsg::Add(Kind::Stomp, None).into(),
        Action::AddNote => CanvasMsg::AddNote.into(),
        Action::Connect => node.map(|_| CanvasMsg::StartWire(Port::Onward))?.into(),
        Action::Divert => {
            player.scene().nodes.get(node?)?.handle(Port::Aside)?;
            CanvasMsg::StartWire(Port::Aside).into()
        }
        Action::Rename => {
            CanvasMsg::EditInPlace { item: selection.only()?.clone(), is_new: false }.into()
        }
        Action::SelectAll => {
            Msg::pick(player.scene().nodes.keys().cloned().map(Item::Node).collect())
        }
        Action::SelectMany => CanvasMsg::SelectsMany(!editor.canvas().selects_many()).into(),
        Action::Duplicate => {
            selection.can_be_duplicated(player.scene()).then_some(CanvasMsg::Duplicate)?.into()
        }
        Action::Delete => selection.items().first().map(|_| CanvasMsg::Delete)?.into(),
        Action::Group => {
            selection.can_be_grouped(player.scene()).then_some(CanvasMsg::Group)?.into()
        }
        Action::Ungroup => canvas::groups_of(selection, editor.context())
            .first()
            .map(|_| CanvasMsg::Ungroup)?
            .into(),
        Action::ToggleGroup => canvas::toggling(selection, editor.context())?,
        Action::Arrange => player.scene().nodes.first().map(|_| CanvasMsg::Arrange)?.into(),

        Action::Focus if node?.kind.is_annotation() => return None,
        Action::Focus => Msg::from(DiagramMsg::Focus(node?.clone()))
            .then(Msg::pick(vec![Item::Node(node?.clone())])),
        Action::ShowAll => player.diagram().focus().map(|_| DiagramMsg::Unfocus)?.into(),
        Action::Fit => DiagramMsg::Fit.into(),
        Action::ZoomIn => DiagramMsg::ZoomBy(1.25).into(),
        Action::ZoomOut => DiagramMsg::ZoomBy(0.8).into(),
        Action::GoToCanvas => ChromeMsg::Focus(FocusTarget::Canvas).into(),
        Action::GoToKey => go_to_key(node),
        Action::Overview if !editor.tabs().contains(&Tab::Overview) => return None,
        Action::Overview => Msg::from(ChromeMsg::DismissNotice).then(PanelMsg::GoTo(Tab::Overview)),
        Action::Why => PanelMsg::GoTo(Tab::Why).into(),
        Action::Inspect => PanelMsg::GoTo(Tab::Inspect).into(),
        Action::Problems => PanelMsg::GoTo(Tab::Problems).into(),
        Action::Log => PanelMsg::Show(Tab::Log).into(),
        Action::Policies => Msg::pick(Vec::new())
            .then(InspectorMsg::ShowPolicies)
            .then(PanelMsg::GoTo(Tab::Inspect)),

        Action::Publish => ComposerMsg::PublishDraft.into(),
        Action::Send | Action::Burst => {
            let sender = node.filter(|id| matches!(id.kind, Kind::Producer | Kind::Stomp))?;
            player.simulation().sending(&sender.name, action == Action::Burst).into()
        }
        Action::Pause => SimulationMsg::TogglePause.into(),
        Action::Step => SimulationMsg::Step.into(),
        Action::Skip => player.playback().skip_target().map(|_| SimulationMsg::Skip)?.into(),
        Action::Slower => change_speed(player.playback().clock.speed, -1),
        Action::Faster => change_speed(player.playback().clock.speed, 1),
        Action::Restart => {
            Msg::from(SimulationMsg::Restart).then(PanelMsg::Offer(Action::Reconnect))
        }
        Action::Reconnect if !player.playback().has_cut_off_clients() => return None,
        Action::Reconnect => {
            Msg::from(ChromeMsg::DismissNotice).then(SimulationMsg::Reconnect(None))
        }
        Action::Reset => player::Msg::Reset.into(),
    })
}

/// What a lesson's step sets up is not the reader's to undo: its words describe it.
fn can_undo(editor: &Editor) -> bool {
    let workspace = editor.workspace();
    let is_at_start_of_step =
        editor.lesson().is_some_and(|lesson| lesson.began_at(workspace.revision()));
    workspace.can_undo() && !is_at_start_of_step
}

/// Moves to the routing key, for the selected exchange if there is one.
fn go_to_key(selected: Option<&NodeId>) -> Msg {
    let focus = ChromeMsg::Focus(FocusTarget::RoutingKey);
    match selected {
        Some(id) if id.kind == Kind::Exchange => {
            Msg::from(ComposerMsg::AimAt(id.name.clone())).then(focus)
        }
        _ => focus.into(),
    }
}

fn change_speed(speed: f64, steps: isize) -> Msg {
    let position = SPEEDS.iter().position(|known| *known == speed).unwrap_or_default();
    let speed = SPEEDS[position.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    Msg::from(SimulationMsg::SetSpeed(speed))
        .then(ChromeMsg::Announce(format!("Speed {}×.", decimal(speed))))
}

/// See [`Editor::message_for_key`].
pub(super) fn for_key(chord: &str, on_canvas: bool, editor: &Editor) -> Option<Msg> {
    if chord == "Escape" {
        return Some(escape(editor));
    }
    if on_canvas && let Some(msg) = editor.canvas().letters().message_for(chord) {
        return Some(msg);
    }
    if on_canvas && let Some(msg) = on_the_canvas(chord, editor.canvas().gesture()) {
        return Some(msg.into());
    }
    Action::for_key(chord, on_canvas).map(Msg::Run)
}

/// Backs out of one thing.
fn escape(editor: &Editor) -> Msg {
    if editor.player().chrome().popup().is_some() {
        ChromeMsg::ClosePopup.into()
    } else if *editor.canvas().gesture() != Gesture::Idle {
        CanvasMsg::CancelGesture.into()
    } else if editor.canvas().selection().items().is_empty() {
        Msg::from(DiagramMsg::Unfocus).then(CanvasMsg::Dismiss).then(ChromeMsg::CloseNotice)
    } else {
        Msg::from(CanvasMsg::Dismiss).then(ChromeMsg::CloseNotice)
    }
}

fn on_the_canvas(chord: &str, gesture: &Gesture) -> Option<CanvasMsg> {
    let is_aiming_wire = matches!(gesture, Gesture::Wiring { start: None, .. });
    if is_aiming_wire && chord == "Enter" {
        return Some(CanvasMsg::FinishWire);
    }
    let (modifier, key) = chord.rsplit_once('+').unwrap_or(("", chord));
    let direction = match key {
        "ArrowLeft" => Vec2::new(-1.0, 0.0),
        "ArrowRight" => Vec2::new(1.0, 0.0),
        "ArrowUp" => Vec2::new(0.0, -1.0),
        "ArrowDown" => Vec2::new(0.0, 1.0),
        _ => return None,
    };
    match modifier {
        "" if is_aiming_wire => Some(CanvasMsg::AimWire(direction)),
        "" => Some(CanvasMsg::Step { direction, extends: false }),
        "Alt" => Some(CanvasMsg::Step { direction, extends: true }),
        "Shift" => Some(CanvasMsg::Nudge(direction)),
        _ => None,
    }
}
