//! The Text tab: the same document as the canvas, as text.

mod places;

use crate::document::Document;
use crate::editor::workspace::Revision;
use crate::editor::{Context, Edit, Grouping, Msg, Out, PanelMsg, Tab, TextMsg};
use crate::form::{Content, Control, Field, Row, Section};
use crate::formats::{self, ReadError, text};
use crate::playback::Tone;
use crate::player::DiagramMsg;
use std::rc::Rc;

/// A browser's text field is too slow with more.
const MAX_STATEMENTS: usize = 5000;
/// With fewer nodes than this, typing one that is out of sight fits the view.
const FEW_NODES: usize = 40;
const HELD: &str = "This change could lose queued messages, so it waits until you leave the field.";
const CRIB: &str = include_str!("../../../www/examples/crib.hoplab");

/// The text as the user has it, with their comments and spacing.
struct Typed {
    source: Rc<str>,
    /// The document that it was printed from, or that it made.
    document: Rc<Document>,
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
        self.typed = draft.map(|source| Typed {
            source,
            document: cx.document().clone(),
            unread: 1,
            error: None,
            is_held: false,
            is_being_taken: false,
            step: None,
        });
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
            if typed.is_being_taken || Rc::ptr_eq(&typed.document, document) {
                return;
            }
            typed.step = None;
            if typed.document.equals_but_for_places(document) {
                typed.document = document.clone();
                return;
            }
            if typed.error.is_some() || typed.is_held || typed.unread > 0 {
                return;
            }
        }
        let old = self.typed.take().map(|typed| typed.source).unwrap_or_default();
        if statements(document) <= MAX_STATEMENTS {
            self.typed = Some(Typed {
                source: text::with_comments(&text::write(document), &old).into(),
                document: document.clone(),
                unread: 0,
                error: None,
                is_held: false,
                is_being_taken: false,
                step: None,
            });
        }
    }

    pub(super) fn update(&mut self, msg: TextMsg, cx: Context, out: &mut Out) {
        let Some(typed) = &mut self.typed else { return };
        match msg {
            TextMsg::Type(source) if *typed.source == *source => {}
            TextMsg::Type(source) => {
                typed.source = source.into();
                typed.unread += 1;
            }
            TextMsg::Read => typed.read(false, cx, out),
            TextMsg::Finish => {
                typed.read(true, cx, out);
                typed.step = None;
            }
            TextMsg::Taken { nodes_before, is_final } => {
                typed.is_being_taken = false;
                typed.document = cx.document().clone();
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
            return vec![Section::plain(vec![Row::note(note)])];
        };
        let mut field =
            Field::new("text", "The diagram as text", Control::Code, &*typed.source, |value| {
                Msg::from(TextMsg::Type(value.text().into())).then(TextMsg::Finish)
            });
        field.on_type = Some(Rc::new(|source| TextMsg::Type(source).into()));
        field.error = typed.error.as_ref().map(complaint);
        let mut rows = vec![field.into()];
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
        vec![Section::plain(rows), Section::folded("Statements", vec![crib.into()])]
    }
}

impl Typed {
    /// A text with an error changes nothing.
    fn read(&mut self, is_final: bool, cx: Context, out: &mut Out) {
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
            Ok(document) if !is_final && could_lose_messages(&document, cx) => {
                out.announce(HELD);
                self.is_held = true;
            }
            Ok(document) => self.take(document, is_final, cx, out),
        }
    }

    fn take(&mut self, mut document: Document, is_final: bool, cx: Context, out: &mut Out) {
        // Descriptions and other fields of the author's own count only in the text.
        if document.equals_but_for_places(cx.document())
            && text::write(&document) == text::write(cx.document())
        {
            self.document = cx.document().clone();
            return;
        }
        let step = self.step.filter(|step| *step == cx.workspace.revision());
        let before_typing = step.and(cx.workspace.previous());
        places::inherit(&mut document, cx.document(), before_typing.map(Rc::as_ref));
        let shown = document.vhosts.iter().position(|vhost| vhost.name == cx.vhost().name);
        let edit = Edit::SetDocument(Rc::new(document), shown.unwrap_or(0));
        self.is_being_taken = true;
        out.send(DiagramMsg::Unfocus);
        out.send(Msg::Edit(edit, step.map_or(Grouping::NewStep, Grouping::Amend)));
        out.send(TextMsg::Taken { nodes_before: cx.scene().nodes.len(), is_final });
    }
}

fn statements(document: &Document) -> usize {
    let vhosts = document.vhosts.iter();
    vhosts.map(|vhost| vhost.exchanges.len() + vhost.queues.len() + vhost.bindings.len()).sum()
}

fn could_lose_messages(document: &Document, cx: Context) -> bool {
    let old = cx.vhost();
    let names = cx.playback().broker().queues().map(|queue| &queue.declared.name);
    names.filter(|name| cx.playback().held_in(name) > 0).any(|name| {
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
