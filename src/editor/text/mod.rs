//! The Text tab: the same document as the canvas, as text.

mod places;
mod vhosts;

use crate::broker::Envelope;
use crate::document::Document;
use crate::editor::workspace::Revision;
use crate::editor::{Context, DocumentMsg, Edit, Grouping, Msg, Out, PanelMsg, Tab, TextMsg};
use crate::form::{Button, Content, Control, Field, Row, Section};
use crate::formats::{self, ReadError, text};
use crate::playback::Tone;
use crate::player::{DiagramMsg, Mode};
use crate::topology::{Name, plural};
use std::rc::Rc;

/// A browser's text field is too slow with more.
const MAX_STATEMENTS: usize = 5000;
/// With fewer nodes than this, typing one that is out of sight fits the view.
const FEW_NODES: usize = 40;
const HELD: &str = "This change could lose queued messages, so it waits until you leave the field.";
const CRIB: &str = include_str!("../../../www/examples/crib.hoplab");
const LESSON_CRIB: &str = include_str!("../../../www/examples/lesson-crib.hoplab");

/// The text as the user has it, with their order and spacing.
struct Typed {
    source: Rc<str>,
    /// The document that it was printed from, or that it made.
    document: Rc<Document>,
    /// The vhost that was on show then.
    shown: Name,
    /// The vhost that a line at its end belongs to.
    last_vhost: Name,
    /// Counts keystrokes since it was last read.
    unread: u64,
    error: Option<ReadError>,
    /// It reads, but could lose messages, so it waits until the user leaves the field.
    is_held: bool,
    /// Its edit is on the way, and must not be mistaken for one that was made elsewhere.
    is_being_taken: bool,
    /// The step of the history that typing made, which more typing amends.
    step: Option<Revision>,
}

/// See the module.
#[derive(Default)]
pub struct TextPanel {
    /// `None` until the tab is shown, and for a document that is too long.
    typed: Option<Typed>,
    /// The message that the example sent by itself.
    demonstration: Option<Rc<Envelope>>,
}

impl TextPanel {
    /// Changes with each keystroke that is yet to be read. The page has them read after a pause.
    pub fn unread(&self) -> u64 {
        self.typed.as_ref().map_or(0, |typed| typed.unread)
    }

    /// What the field holds, unless the document has all of it.
    pub(super) fn draft(&self) -> Option<Rc<str>> {
        let typed = self.typed.as_ref()?;
        (typed.unread > 0 || typed.error.is_some() || typed.is_held).then(|| typed.source.clone())
    }

    /// Starts afresh on another diagram, with its draft if it has one.
    pub(super) fn restore(&mut self, draft: Option<Rc<str>>, cx: Context, out: &mut Out) {
        self.typed = draft.map(|source| Typed { unread: 1, ..Typed::new(source, cx) });
        if self.typed.is_some() {
            out.send(PanelMsg::Show(Tab::Text));
        } else {
            // That is a message, and so a refresh, which prints the text if the tab is on show.
            out.send(TextMsg::Discard);
        }
    }

    /// Prints the document anew if it changed elsewhere, unless that would lose what was typed.
    pub(super) fn refresh(&mut self, cx: Context) {
        let document = cx.document();
        if let Some(typed) = &mut self.typed {
            let is_same_vhost = typed.shown == cx.vhost().name;
            if typed.is_being_taken || is_same_vhost && Rc::ptr_eq(&typed.document, document) {
                return;
            }
            typed.step = None;
            if is_same_vhost && say_the_same(&typed.document, document) {
                typed.document = document.clone();
                return;
            }
            if typed.error.is_some() || typed.is_held || typed.unread > 0 {
                return;
            }
        }
        self.typed = (statements(document) <= MAX_STATEMENTS)
            .then(|| Typed::new(vhosts::print(document, cx.workspace.shown()).into(), cx));
    }

    pub(super) fn update(&mut self, msg: TextMsg, cx: Context, out: &mut Out) {
        if let TextMsg::NoteDemonstration = msg {
            let id = cx.player.simulation().last_published();
            let mut ready = cx.playback().broker().queues().flat_map(|queue| queue.ready.iter());
            let copy = ready.find(|copy| copy.envelope.id == id);
            self.demonstration = copy.map(|copy| copy.envelope.clone());
        }
        let Some(typed) = &mut self.typed else { return };
        let expendable = self.demonstration.as_ref();
        match msg {
            TextMsg::NoteDemonstration => {}
            TextMsg::Type(source) if *typed.source == *source => {}
            TextMsg::Type(source) => {
                typed.source = source.into();
                typed.unread += 1;
            }
            TextMsg::Read => typed.read(false, expendable, cx, out),
            TextMsg::Finish => {
                typed.read(true, expendable, cx, out);
                typed.step = None;
            }
            TextMsg::Taken { nodes_before, is_final } => {
                typed.is_being_taken = false;
                typed.document = cx.document().clone();
                typed.shown = cx.vhost().name.clone();
                typed.step = if is_final { None } else { Some(cx.workspace.revision()) };
                let room = cx.viewport().visible().inset(40.0);
                let is_in_view = cx.scene().bounds().is_none_or(|all| room.contains_rect(all));
                if (nodes_before + 1..FEW_NODES).contains(&cx.scene().nodes.len()) && !is_in_view {
                    out.send(DiagramMsg::Fit);
                }
            }
            TextMsg::Discard => self.typed = None,
        }
    }

    pub(super) fn sections(&self, cx: Context) -> Vec<Section<Msg>> {
        let Some(typed) = &self.typed else {
            let note = format!(
                "Over {MAX_STATEMENTS} lines is too long to edit here. File, Export has the text."
            );
            let mut rows = vec![Row::note(note)];
            rows.extend(lesson_rows(cx));
            return vec![Section::plain(rows)];
        };
        let mut field =
            Field::new("text", "The diagram as text", Control::Code, &*typed.source, |value| {
                Msg::from(TextMsg::Type(value.text().into())).then(TextMsg::Finish)
            });
        field.on_type = Some(Rc::new(|source| TextMsg::Type(source).into()));
        field.error = typed.error.as_ref().map(complaint);
        let mut rows = vec![field.into()];
        if typed.error.is_none() {
            rows.extend(lesson_rows(cx));
            rows.extend(typed.other_vhost_rows(cx));
        }
        if typed.is_held {
            rows.push(Row::toned(Tone::Warning, HELD));
            rows.push(Row::button("Apply", TextMsg::Finish));
        }
        if typed.error.is_some() {
            if !typed.document.equals_but_for_places(cx.document()) {
                let text =
                    "The diagram has changed since. Once this text is right, it replaces that.";
                rows.push(Row::toned(Tone::Warning, text));
            }
            rows.push(Row::button("Go back to the diagram's text", TextMsg::Discard));
        }
        let crib = Content::Transcript(vec![(Tone::Plain, CRIB.into())]);
        let lesson_crib = Content::Transcript(vec![(Tone::Plain, LESSON_CRIB.into())]);
        vec![
            Section::plain(rows),
            Section::folded("Statements", vec![crib.into()]),
            Section::folded("Steps of a lesson", vec![lesson_crib.into()]),
        ]
    }
}

impl Typed {
    fn new(source: Rc<str>, cx: Context) -> Typed {
        Typed {
            source,
            document: cx.document().clone(),
            shown: cx.vhost().name.clone(),
            last_vhost: cx.vhost().name.clone(),
            unread: 0,
            error: None,
            is_held: false,
            is_being_taken: false,
            step: None,
        }
    }

    /// Says so if the author's own text ends in a vhost that is not on show.
    fn other_vhost_rows(&self, cx: Context) -> Vec<Row<Msg>> {
        let name = &self.last_vhost;
        if *name == cx.vhost().name || cx.document().vhost(name).is_err() {
            return Vec::new();
        }
        let warning = format!("Lines at the end go to the vhost “{name}”, which is not on show.");
        let show = Msg::from(TextMsg::Finish).then(DocumentMsg::ShowVhost(Some(name.clone())));
        vec![Row::toned(Tone::Warning, warning), Row::button(format!("Show “{name}”"), show)]
    }

    /// A text with an error changes nothing. The loss of the `expendable` message holds none back.
    fn read(
        &mut self,
        is_final: bool,
        expendable: Option<&Rc<Envelope>>,
        cx: Context,
        out: &mut Out,
    ) {
        if self.unread == 0 && !self.is_held {
            return;
        }
        self.unread = 0;
        self.error = None;
        self.is_held = false;
        match formats::read_document(&self.source) {
            Err(error) => {
                out.announce(complaint(&error));
                self.error = Some(error);
            }
            Ok(document) if !is_final && could_lose_messages(&document, expendable, cx) => {
                out.announce(HELD);
                self.is_held = true;
            }
            Ok(document) => self.take(document, is_final, cx, out),
        }
    }

    fn take(&mut self, mut document: Document, is_final: bool, cx: Context, out: &mut Out) {
        if let Some(last) = document.vhosts.last() {
            self.last_vhost = last.name.clone();
        }
        let shown = vhosts::restore_order(&mut document, cx.document(), cx.workspace.shown());
        if say_the_same(&document, cx.document()) {
            self.document = cx.document().clone();
            return;
        }
        let step = self.step.filter(|step| *step == cx.workspace.revision());
        let before_typing = step.and(cx.workspace.previous());
        places::inherit(&mut document, cx.document(), before_typing.map(Rc::as_ref));
        let edit = Edit::SetDocument(Rc::new(document), shown);
        self.is_being_taken = true;
        out.send(DiagramMsg::Unfocus);
        out.send(Msg::Edit(edit, step.map_or(Grouping::NewStep, Grouping::Amend)));
        out.send(TextMsg::Taken { nodes_before: cx.scene().nodes.len(), is_final });
    }
}

/// Descriptions and other fields of the author's own count only in the text.
fn say_the_same(one: &Document, other: &Document) -> bool {
    one.equals_but_for_places(other) && text::write(one) == text::write(other)
}

/// Plays the document's steps, or leads from a lesson that is being played to its text.
fn lesson_rows(cx: Context) -> Vec<Row<Msg>> {
    let document = cx.document();
    let mut rows = Vec::new();
    if !document.steps.is_empty() {
        let label = format!("Play the lesson ({})", plural(document.steps.len(), "step"));
        rows.push(Row::button(label, Msg::from(TextMsg::Finish).then(DocumentMsg::PlayLesson)));
        let played = &document.vhosts[document.main_vhost()].name;
        if *played != cx.vhost().name {
            rows.push(Row::note(format!("Its steps play on the vhost “{played}”.")));
        }
    }
    if cx.workspace.is_in_lesson() {
        let mut buttons = vec![Button::new("Edit this lesson", DocumentMsg::EditLesson)];
        // Only the site can keep a diagram.
        if cx.player.embed().mode() == Mode::Site {
            buttons.push(Button::new("Keep this diagram", DocumentMsg::KeepLesson));
        }
        rows.push(Row::Buttons(buttons));
    }
    rows
}

fn statements(document: &Document) -> usize {
    let vhosts = document.vhosts.iter();
    vhosts.map(|vhost| vhost.exchanges.len() + vhost.queues.len() + vhost.bindings.len()).sum()
}

fn could_lose_messages(
    document: &Document,
    expendable: Option<&Rc<Envelope>>,
    cx: Context,
) -> bool {
    let old = cx.vhost();
    let guarded = cx.playback().broker().queues().filter(|queue| {
        let first = queue.ready.iter().next();
        // Ids start again after a reset, so they cannot tell.
        let starts_with_it =
            first.zip(expendable).is_some_and(|(copy, sent)| Rc::ptr_eq(&copy.envelope, sent));
        cx.playback().held_in(&queue.declared.name) > usize::from(starts_with_it)
    });
    guarded.map(|queue| &queue.declared.name).any(|name| {
        let Ok(new) = document.vhost(&old.name) else { return true };
        let goes_with_a_client = old.queue(name).is_none_or(|it| it.auto_delete || it.exclusive);
        new.queue(name) != old.queue(name)
            || new.policies != old.policies
            || goes_with_a_client && new.clients != old.clients
    })
}

fn complaint(error: &ReadError) -> String {
    let stop = if error.to_string().ends_with(['.', '?', '…']) { "" } else { "." };
    format!("{error}{stop} The diagram is as it was.")
}
