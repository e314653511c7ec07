//! How an editor changes: each message goes to its owner, and one refresh follows it.

use super::lesson::LessonRun;
use super::place::Place;
use super::{CanvasMsg, Context, DocumentMsg, Edit, Editor, Effect, Grouping, LessonMsg, Msg, Out};
use super::{CompareMsg, dialogs};
use super::{
    DialogMsg, PanelMsg, ProblemsMsg, Source, StorageMsg, Tab, commands, documents, overview,
};
use crate::broker::Event;
use crate::form::Commit;
use crate::library::{Draft, Slot};
use crate::playback::Tone;
use crate::player::{self, ChromeMsg, ComposerMsg, DiagramMsg, FocusTarget, Handled, Model};
use crate::player::{Output, Player, Repaint, Signal, Surroundings, Update};
use crate::scene::Item;
use crate::topology::Kind;
use std::rc::Rc;

/// What the last refresh saw.
#[derive(Default)]
pub(super) struct Seen {
    slot: Slot,
    openings: u64,
    changes: u64,
    scene: u64,
    is_focused: bool,
    /// An edit has been made since, which Undo and Redo are not.
    is_edited: bool,
}

impl Model for Editor {
    type Msg = Msg;
    type Effect = Effect;

    fn try_update(&mut self, msg: Msg) -> Update<Effect> {
        self.player.begin_action(if let Msg::Player(msg) = &msg { Some(msg) } else { None });
        let failure = self.handle(msg).err();
        let repaint = std::mem::replace(&mut self.repaint, Repaint::Nothing);
        Update { effects: std::mem::take(&mut self.effects), repaint, failure }
    }

    fn player(&self) -> &Player {
        &self.player
    }
}

impl Editor {
    /// Handles a message, and then those that it leads to.
    fn handle(&mut self, msg: Msg) -> Handled {
        // These say for themselves how much they have changed.
        if !matches!(msg, Msg::Player(_) | Msg::Problems(ProblemsMsg::Analyse)) {
            self.repaint = Repaint::All;
        }
        let mut out = Out::default();
        let handled = self.dispatch(msg, &mut out);
        self.effects.append(&mut out.effects);
        self.refresh();
        handled?;
        out.messages.into_iter().try_for_each(|next| self.handle(next))
    }

    fn attempt(&mut self, msg: Msg) {
        if let Err(cause) = self.handle(msg) {
            self.attempt(DialogMsg::Report(Tone::Bad, cause.to_string()).into());
        }
    }

    fn dispatch(&mut self, msg: Msg, out: &mut Out) -> Handled {
        let cx = Context { workspace: &self.workspace, player: &self.player };
        match msg {
            Msg::All(messages) => out.messages = messages,
            Msg::Attempt(msg) => self.attempt(*msg),
            Msg::Commit(commit) => self.commit(commit, out),
            Msg::Run(action) => {
                if let Some(msg) = commands::for_action(action, self) {
                    out.send(CanvasMsg::CancelGesture);
                    out.send(ChromeMsg::ClosePopup);
                    out.send(msg);
                }
            }
            Msg::Key(chord) => out.messages.extend(commands::for_key(&chord, true, self)),
            Msg::Edit(edit, grouping) => self.edit(edit, grouping, out)?,
            Msg::Player(player::Msg::Pointer(msg)) => {
                self.repaint = self.repaint.max(self.canvas.pointer(msg, cx, out));
            }
            Msg::Player(player::Msg::Load(text)) => {
                out.send(DocumentMsg::Open(text, Source::Script))
            }
            Msg::Player(player::Msg::ShowVhost(name)) => out.send(DocumentMsg::ShowVhost(name)),
            Msg::Player(player::Msg::Report(tone, text)) => out.send(DialogMsg::Report(tone, text)),
            Msg::Player(msg) => self.player.handle(msg)?,
            Msg::Judged(slot, answer) => self.take_judgement(slot, answer, out),
            // A file that is picked, dropped or pasted at that dialog is the one to compare with.
            Msg::Document(DocumentMsg::Open(text, Source::File(name)))
                if self.player.chrome().popup() == Some(dialogs::COMPARE) =>
            {
                out.send(CompareMsg::With(name, Some(text)))
            }
            Msg::Document(msg) => {
                let has_storage = self.storage.is_some();
                documents::update(msg, &mut self.workspace, &mut self.player, has_storage, out)?
            }
            Msg::Canvas(msg) => self.canvas.update(msg, cx, &self.problems, out)?,
            Msg::Overview(msg) => self.overview.update(msg, cx, out),
            Msg::Problems(msg) => {
                self.problems.update(msg, cx, out);
                if !self.problems.is_analysing() {
                    self.repaint = Repaint::All;
                }
            }
            Msg::Text(msg) => self.text.update(msg, cx, out),
            Msg::Inspector(msg) => self.inspector.update(msg, self.canvas.selection(), cx, out)?,
            Msg::Lesson(LessonMsg::Begin(steps, id)) => {
                self.lesson = Some(LessonRun::begin(steps, id, cx, out));
            }
            Msg::Lesson(msg) => {
                if let Some(lesson) = &mut self.lesson {
                    lesson.update(msg, cx, out);
                }
            }
            Msg::Compare(msg) => {
                self.comparison.update(msg, cx, out)?;
                let removed =
                    self.comparison.removed.clone().filter(|it| it.name == cx.vhost().name);
                if let Some(removed) = &removed {
                    self.player.place_unpinned(self.vacancies.take_refilled(removed));
                }
                self.player.show_removed(removed);
            }
            Msg::Dialog(msg) => self.dialogs.update(msg, cx, out),
            Msg::Panel(msg) => self.panel.update(msg, self.player.chrome(), out),
            Msg::Storage(msg) => {
                if let Some(storage) = &mut self.storage {
                    let is_save = matches!(msg, StorageMsg::Save);
                    storage.update(msg, cx, out);
                    if is_save {
                        let place = Place::of(cx, self.panel.tab(), self.lesson.as_ref());
                        storage.remember(place, &self.workspace);
                    }
                }
            }
        }
        Ok(())
    }

    /// It belongs to the document in its slot, which may no longer be on show.
    fn take_judgement(&mut self, slot: Slot, answer: Result<String, String>, out: &mut Out) {
        let (verdict, findings) = documents::judged(answer);
        out.send(ProblemsMsg::KeepImported(slot, findings));
        let is_of_file = self.overview.keep_verdict(slot, &verdict);
        if !is_of_file || !verdict.is_warning() || slot != self.workspace.slot() {
            return;
        }
        // On a phone the overview is folded away, so the notice repeats the warning.
        let mut text = verdict.to_string();
        if !self.player.viewport().is_small() {
            return out.announce(text);
        }
        let chrome = self.player.chrome();
        if let Some(notice) = chrome.notice() {
            text = format!("{}\n{text}", notice.text);
        }
        out.notify(Tone::Warning, text);
        for action in self.panel.offers(chrome) {
            out.send(PanelMsg::Offer(*action));
        }
    }

    fn commit(&mut self, Commit { field, typed, msg }: Commit<Msg>, out: &mut Out) {
        self.attempt(ChromeMsg::ClearRejection.into());
        let handled = msg.and_then(|msg| self.handle(*msg).map_err(|cause| cause.to_string()));
        match handled {
            Ok(()) => self.inspector.finish_typing(&field),
            Err(cause) => out.send(ChromeMsg::Reject { field, typed, cause }),
        }
    }

    /// Makes an edit, and tells the parts that know a node or a binding by what it was.
    fn edit(&mut self, edit: Edit, grouping: Grouping, out: &mut Out) -> Handled {
        let mut edit = edit.with_proposals_of(self.player.scene());
        // A position in an arrangement that is not the document's would mean nothing to the document.
        let uses_places = self.player.scene().uses_places();
        let unpinned = if uses_places { Vec::new() } else { edit.take_places() };
        let applied = self.workspace.apply(edit, grouping)?;
        self.seen.is_edited = true;
        self.player.place_unpinned(unpinned);
        if applied.is_pinned {
            self.player.follow_pinning();
        } else if applied.is_unpinned {
            self.player.forget_arrangement();
        }
        for (old, new) in applied.replaced {
            if let (Item::Node(old), Item::Node(renamed)) = (&old, &new) {
                self.vacancies.remember(old, self.player.scene());
                self.player.follow_rename(old, renamed);
                out.send(DiagramMsg::Reveal(new.clone()));
            }
            self.canvas.follow_item(&old, new);
        }
        for node in &applied.removed {
            self.vacancies.remember(node, self.player.scene());
        }
        Ok(())
    }

    /// Brings each part up to date with those before it. A stage whose inputs have the revisions
    /// that it last saw does nothing.
    fn refresh(&mut self) {
        let mut out = Out::default();
        if !self.workspace.is_in_lesson() {
            self.lesson = None;
        }
        let is_opened = self.seen.openings != self.workspace.openings();
        self.refresh_player(&mut out);
        let news = self.hear_player(&mut out);

        let cx = Context { workspace: &self.workspace, player: &self.player };
        if self.seen.scene != self.player.diagram().revision() {
            self.seen.scene = self.player.diagram().revision();
            self.canvas.follow_scene(self.player.scene());
            self.vacancies.follow_scene(self.player.scene());
        }
        self.inspector.refresh(self.canvas.selection(), cx);
        self.problems.refresh(cx);
        let is_comparing = self.comparison.is_open();
        if is_comparing && self.seen.slot != self.workspace.slot() {
            out.send(CompareMsg::End);
        }
        self.panel.follow_overview(overview::is_offered(cx) && !is_comparing, is_opened);
        if self.panel.tab() == Tab::Overview {
            self.overview.refresh(cx, &self.problems);
        }
        if self.panel.tab() == Tab::Text && self.seen.slot == self.workspace.slot() {
            self.text.refresh(cx);
        }
        if let Some(lesson) = &mut self.lesson {
            lesson.refresh(&news, cx, &mut out);
        }
        self.refresh_draft(&mut out);
        if let Some(storage) = &mut self.storage {
            storage.refresh(&self.workspace, &mut out);
        }
        self.player.set_surroundings(Surroundings {
            is_lesson: self.workspace.is_in_lesson(),
            hides_answer: self.lesson.as_ref().is_some_and(LessonRun::awaits_answer),
            kept_in_view: self.canvas.selection().only().cloned(),
        });

        self.effects.append(&mut out.effects);
        for msg in out.messages {
            self.attempt(msg);
        }
    }

    /// The simulation, the scene and the trace.
    fn refresh_player(&mut self, out: &mut Out) {
        let is_opened = self.seen.openings != self.workspace.openings();
        let is_changed = is_opened || self.seen.changes != self.workspace.changes();
        if is_opened {
            if self.seen.slot != self.workspace.slot() {
                self.player.end_pause();
            }
            self.player.open(self.workspace.document().clone(), self.workspace.shown());
            self.canvas.clear();
            self.overview.clear();
            self.problems.clear();
            // A small diagram that somebody drew has its keys in plain sight.
            if overview::is_offered(self.context()) {
                out.send(ComposerMsg::Suggest);
            }
        } else if is_changed {
            // It was about the diagram as it stood before.
            out.send(ChromeMsg::DismissNotice);
            self.panel.withdraw_undo();
            self.follow_change(out);
            self.canvas.end_gesture();
        }
        if is_changed {
            out.send(ChromeMsg::ClearRejection);
        }
        let is_focused = self.player.diagram().focus().is_some();
        let is_edited = std::mem::take(&mut self.seen.is_edited);
        if is_edited || is_focused != self.seen.is_focused {
            self.pin_positions();
        }
        self.seen.openings = self.workspace.openings();
        self.seen.changes = self.workspace.changes();
        self.seen.is_focused = is_focused;
    }

    /// Shows an edit, or its undoing. Nodes stay where they are, unless Hoplab has arranged them and
    /// the edit leaves no room to see them all.
    fn follow_change(&mut self, out: &mut Out) {
        if !self.seen.is_edited {
            self.player.place_unpinned(self.vacancies.take_refilled(self.workspace.vhost()));
        }
        let was_whole = !self.player.diagram().overflows();
        let was_in_sight = self.player.diagram().is_in_sight();
        self.player.follow(self.workspace.document().clone(), self.workspace.shown());
        // Undo may put the nodes back where the view no longer is.
        let diagram = self.player.diagram();
        let is_lost = !diagram.shows_a_node() && !diagram.scene().nodes.is_empty();
        if !self.seen.is_edited && (was_in_sight && !diagram.is_in_sight() || is_lost) {
            out.send(DiagramMsg::Fit);
        }
        let scene = self.player.scene();
        let is_kept = !scene.uses_places() && !scene.is_rearranged;
        // In a focus, the user may have dragged them.
        let is_focused = self.player.diagram().focus().is_some();
        if was_whole && is_kept && !is_focused && self.player.diagram().overflows() {
            out.send(DiagramMsg::Arrange);
            out.send(DiagramMsg::Fit);
        }
    }

    /// A draft belongs to its diagram, so the panels hand theirs over, or get that of a new one.
    fn refresh_draft(&mut self, out: &mut Out) {
        if self.seen.slot == self.workspace.slot() {
            let draft = Draft { text: self.text.draft(), field: self.inspector.draft() };
            self.workspace.set_draft(draft);
            return;
        }
        self.seen.slot = self.workspace.slot();
        let cx = Context { workspace: &self.workspace, player: &self.player };
        let Draft { text, field } = self.workspace.draft().clone();
        self.inspector.restore(field, out);
        self.text.restore(text, cx, out);
    }

    /// Once a document places one node, it is told where the others were put, so that they all
    /// open there again.
    fn pin_positions(&mut self) {
        let (scene, vhost) = (self.player.scene(), self.workspace.vhost());
        if !scene.uses_places() || vhost.places.is_empty() {
            return;
        }
        let mut pins = scene.positions_to_pin(vhost);
        pins.retain(|(id, _)| !vhost.places.contains_key(id));
        if pins.is_empty() {
            return;
        }
        let grouping = Grouping::Amend(self.workspace.revision());
        let placed = self.workspace.apply(Edit::Place(pins), grouping);
        assert!(placed.is_ok(), "any position is accepted");
        self.player.follow_pins(self.workspace.document().clone(), self.workspace.shown());
    }

    fn inspects_consumer(&self) -> bool {
        let selected = self.canvas.selection().node();
        self.panel.tab() == Tab::Inspect && selected.is_some_and(|id| id.kind == Kind::Consumer)
    }

    /// Answers the player's signals, and gives the events that its picture has got to.
    fn hear_player(&mut self, out: &mut Out) -> Vec<Event> {
        let (outputs, repaint) = self.player.take_outputs();
        self.repaint = self.repaint.max(repaint);
        let mut news = Vec::new();
        for output in outputs {
            match output {
                Output::Effect(effect) => out.effect(Effect::Player(effect)),
                Output::Signal(Signal::Shown(events)) => news.extend(events),
                // Its Ack buttons are about to be needed.
                Output::Signal(Signal::Sent { .. }) if self.inspects_consumer() => {}
                Output::Signal(signal) => out.messages.extend(answer(signal, self.panel.tab())),
            }
        }
        news
    }
}

fn answer(signal: Signal, tab: Tab) -> Option<Msg> {
    Some(match signal {
        Signal::DraftChanged | Signal::AskedWhyNot => PanelMsg::TurnTo(Tab::Why).into(),
        // The draft's reasons are this message's too.
        Signal::Sent { is_draft: true } if tab == Tab::Why => return None,
        Signal::Sent { .. } | Signal::Followed => PanelMsg::TurnTo(Tab::Log).into(),
        Signal::LacksDestination(client) => {
            Msg::pick(vec![Item::Node(client)]).then(ChromeMsg::Focus(FocusTarget::Panel))
        }
        Signal::WantsBinding { binding, replaces, message } => {
            let edit = match replaces {
                Some(old) => Edit::ReplaceBinding(old, binding.clone()),
                None => Edit::AddBinding(Rc::new(binding.clone())),
            };
            Msg::from(edit)
                .then(DiagramMsg::Reveal(Item::Binding(Rc::new(binding))))
                .then(ComposerMsg::Compose((*message).clone()))
                .then(ChromeMsg::Focus(FocusTarget::Panel))
                .then(player::Msg::AnnounceAnswer)
        }
        Signal::Shown(_) => return None,
    })
}
