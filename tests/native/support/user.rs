//! What a user does to an editor, as the messages that the views send, and what they then see.

use hoplab::document::{Document, Vhost};
use hoplab::editor::{Action, CanvasMsg, DocumentMsg, Edit, Editor, Effect, Msg, ProblemsMsg};
use hoplab::editor::{Source, Tab};
use hoplab::form::{Button, Content, Field, Row, Section};
use hoplab::formats::read_document;
use hoplab::jobs::{Job, Task};
use hoplab::playback::{Playback, Receipt};
use hoplab::player::{self, ComposerMsg, Model, Notice, SimulationMsg};
use hoplab::scene::{Item, Scene, Viewport};
use hoplab::topology::{Message, NodeId, Value};
use std::rc::Rc;

/// An editor that shows this text, with nothing to undo.
pub fn open(text: &str) -> Editor {
    Editor::with_document(read_document(text).unwrap())
}

/// The engine's answer. The job goes through JSON, as it does in the page.
pub fn run(job: Job) -> Result<String, String> {
    Job::from_json(&job.into_json()).and_then(|job| job.run()).map_err(|cause| cause.to_string())
}

pub fn rows(sections: Vec<Section<Msg>>) -> impl Iterator<Item = Row<Msg>> {
    sections.into_iter().flat_map(|section| section.rows)
}

pub fn fields(sections: Vec<Section<Msg>>) -> Vec<Field<Msg>> {
    let field = |row| if let Row::Field(field) = row { Some(field) } else { None };
    rows(sections).filter_map(field).collect()
}

/// The small print.
pub fn notes(sections: Vec<Section<Msg>>) -> Vec<String> {
    let note = |row| if let Row::Content(Content::Note(_, text)) = row { Some(text) } else { None };
    rows(sections).filter_map(note).collect()
}

pub fn buttons(sections: Vec<Section<Msg>>) -> Vec<Button<Msg>> {
    let of_row = |row| match row {
        Row::Buttons(all) | Row::Links(all) => all,
        Row::Card(card) => card.buttons,
        Row::Messages(cards) => cards.into_iter().flat_map(|card| card.buttons).collect(),
        Row::Field(_) | Row::Content(_) => Vec::new(),
    };
    rows(sections).flat_map(of_row).collect()
}

pub trait User: Model<Msg = Msg, Effect = Effect> {
    fn editor(&self) -> &Editor;

    /// Sends a message, and gives the effects or why it failed. It waits for the jobs that nobody
    /// asks for by name: a verdict, cautions, and what is shared.
    fn try_send(&mut self, msg: impl Into<Msg>) -> Result<Vec<Effect>, String> {
        let update = self.try_update(msg.into());
        let mut effects = Vec::new();
        for effect in update.effects {
            match effect {
                Effect::RunJob { ticket, job }
                    if matches!(job.task, Task::Judge | Task::Cautions | Task::Share) =>
                {
                    effects.extend(self.try_update(Msg::answer(ticket, run(job))).effects);
                }
                other => effects.push(other),
            }
        }
        update.failure.map_or(Ok(effects), |cause| Err(cause.to_string()))
    }

    /// Sends a message that must not fail.
    #[track_caller]
    fn send(&mut self, msg: impl Into<Msg>) -> Vec<Effect> {
        self.try_send(msg).unwrap()
    }

    fn tick(&mut self, millis: f64) {
        self.send(player::Msg::Tick(millis));
    }

    /// Lets twenty seconds pass.
    fn settle(&mut self) {
        for _ in 0..100 {
            self.tick(200.0);
        }
    }

    /// Presses a key on the canvas, which must mean something there.
    #[track_caller]
    fn key(&mut self, chord: &str) {
        let msg = self.editor().message_for_key(chord, true).expect(chord);
        self.update(msg);
    }

    fn select(&mut self, items: impl IntoIterator<Item = Item>) {
        self.send(Msg::pick(items.into_iter().collect()));
    }

    fn set_field(&mut self, field: &Field<Msg>, value: impl Into<Value>) -> Vec<Effect> {
        self.send(field.commit(value.into()))
    }

    /// Presses the first button of a tab that has this label.
    #[track_caller]
    fn press(&mut self, tab: Tab, label: &str) {
        let mut buttons = buttons(self.editor().sections(tab)).into_iter();
        self.send(buttons.find(|button| button.label == label).expect(label).msg);
    }

    /// Types into the field that is open on the canvas, and presses Enter.
    #[track_caller]
    fn enter(&mut self, text: &str) {
        let number = self.editor().canvas().inline().expect("a field is open").number;
        self.send(CanvasMsg::FinishInline { number, typed: text.into(), by_enter: true });
    }

    #[track_caller]
    fn rename(&mut self, node: &NodeId, name: &str) {
        self.send(Edit::Rename(node.clone(), name.into()));
    }

    #[track_caller]
    fn undo(&mut self) {
        assert!(self.editor().can(Action::Undo), "there is nothing to undo");
        self.send(Action::Undo);
    }

    fn type_key(&mut self, routing_key: &str) {
        self.send(ComposerMsg::SetKey(routing_key.into()));
    }

    /// Publishes as a script does, and gives the message's id.
    fn publish(&mut self, message: Message) -> u64 {
        self.send(SimulationMsg::Publish(Rc::new(message), None));
        self.player().simulation().last_published()
    }

    /// Publishes as a script does, and waits for the answer.
    fn publish_and_wait(&mut self, message: Message) -> Receipt {
        let mut effects = self.send(SimulationMsg::Publish(Rc::new(message), Some(1)));
        for _ in 0..1000 {
            for effect in effects {
                if let Effect::Player(player::Effect::Landed(1, receipt)) = effect {
                    return receipt;
                }
            }
            effects = self.send(player::Msg::Tick(200.0));
        }
        panic!("the message never landed");
    }

    fn load(&mut self, text: &str) -> Result<Vec<Effect>, String> {
        self.try_send(player::Msg::Load(text.into()))
    }

    fn open_file(&mut self, name: &str, text: &str) -> Result<Vec<Effect>, String> {
        self.try_send(DocumentMsg::Open(text.into(), Source::File(name.into())))
    }

    /// Waits until the findings are up to date.
    fn analyse(&mut self) {
        while self.editor().problems().is_analysing() {
            self.send(ProblemsMsg::Analyse);
        }
    }

    fn document(&self) -> &Rc<Document> {
        self.editor().workspace().document()
    }

    fn vhost(&self) -> &Rc<Vhost> {
        self.editor().workspace().vhost()
    }

    fn playback(&self) -> &Playback {
        self.player().playback()
    }

    fn scene(&self) -> &Scene {
        self.player().scene()
    }

    fn viewport(&self) -> &Viewport {
        self.player().viewport()
    }

    fn notice(&self) -> Option<&Notice> {
        self.player().chrome().notice()
    }
}

impl User for Editor {
    fn editor(&self) -> &Editor {
        self
    }
}
