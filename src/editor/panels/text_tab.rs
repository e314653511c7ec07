//! The Text tab: the same document as the canvas, as text.

use crate::document::{Document, Version, Vhost};
use crate::editor::Editor;
use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::formats::{self, ReadError, text};
use crate::playback::Tone;
use crate::topology::{Map, NodeId};
use kurbo::Point;
use std::rc::Rc;

/// A browser's text field is too slow with more.
const MAX_STATEMENTS: usize = 5000;

/// The text as the user has it, with their comments and spacing.
pub(in crate::editor) struct Typed {
    source: Rc<str>,
    /// The document that it was printed from, or that it made.
    document: Rc<Document>,
    /// Counts keystrokes since it was last read.
    unread: u64,
    error: Option<ReadError>,
    /// It reads, but could lose messages, so it waits until the user leaves the field.
    is_held: bool,
    /// Typing made the latest step of the history, so more typing amends that.
    has_step: bool,
}

impl Document {
    fn says_the_same(&self, other: &Document) -> bool {
        let same = |(a, b): (&Rc<Vhost>, &Rc<Vhost>)| {
            Vhost { places: b.places.clone(), ..(**a).clone() } == **b
        };
        self.title == other.title
            && self.vhosts.len() == other.vhosts.len()
            && self.vhosts.iter().zip(&other.vhosts).all(same)
    }
}

impl Editor {
    fn is_too_long_for_text(&self) -> bool {
        self.document()
            .vhosts
            .iter()
            .map(|it| it.exchanges.len() + it.queues.len() + it.bindings.len())
            .sum::<usize>()
            > MAX_STATEMENTS
    }

    /// Prints the document anew if it changed elsewhere, unless that would lose what was typed.
    pub(in crate::editor) fn refresh_text(&mut self) {
        let document = self.document().clone();
        if self.tab != crate::editor::Tab::Text
            || self.text.as_ref().is_some_and(|it| Rc::ptr_eq(&it.document, &document))
        {
            return;
        }
        match &mut self.text {
            Some(typed) if typed.document.says_the_same(&document) => {
                (typed.document, typed.has_step) = (document, false)
            }
            Some(typed) if typed.error.is_some() || typed.is_held || typed.unread > 0 => {
                typed.has_step = false
            }
            _ => {
                let old = self.text.take().map(|it| it.source).unwrap_or_default();
                let source = (!self.is_too_long_for_text())
                    .then(|| text::with_comments(&text::write(&document), &old).into());
                self.text = source.map(|source| Typed {
                    source,
                    document,
                    unread: 0,
                    error: None,
                    is_held: false,
                    has_step: false,
                });
            }
        }
    }

    fn type_text(&mut self, source: &str) {
        if let Some(typed) = self.text.as_mut().filter(|it| *it.source != *source) {
            (typed.source, typed.unread) = (source.into(), typed.unread + 1);
        }
    }

    /// Changes with each keystroke that is yet to be read. The page reads them after a pause.
    pub fn unread_text(&self) -> u64 {
        self.text.as_ref().map_or(0, |it| it.unread)
    }

    /// In a pause, when the line may be half typed. A text with an error changes nothing.
    pub fn read_text(&mut self) {
        self.read_typed(false);
    }

    /// The user has left the field, which ends one step of the history.
    fn finish_text(&mut self) {
        self.read_typed(true);
        self.text.iter_mut().for_each(|it| it.has_step = false);
    }

    fn read_typed(&mut self, is_final: bool) {
        let Some(mut typed) = self.text.take_if(|it| it.unread > 0 || it.is_held) else { return };
        (typed.unread, typed.error, typed.is_held) = (0, None, false);
        match formats::read_document(&typed.source) {
            Err(error) => {
                self.announce(complaint(&error));
                typed.error = Some(error);
            }
            Ok(document) if !is_final && self.could_lose_messages(&document) => {
                self.announce(HELD);
                typed.is_held = true;
            }
            Ok(document) => {
                let has_step = typed.has_step && Rc::ptr_eq(&typed.document, self.document());
                typed.has_step = self.take_typed(document, has_step) || has_step;
                typed.document = self.document().clone();
            }
        }
        self.text = Some(typed);
    }

    fn could_lose_messages(&self, document: &Document) -> bool {
        let old = self.vhost();
        let names = self.playback.broker().queues().map(|it| &it.declared.name);
        names.filter(|name| self.playback.held_in(name) > 0).any(|name| {
            let Ok(new) = document.vhost(&old.name) else { return true };
            let goes_with_a_client =
                old.queue(name).is_none_or(|it| it.auto_delete || it.exclusive);
            new.queue(name) != old.queue(name)
                || new.policies != old.policies
                || goes_with_a_client && new.clients != old.clients
        })
    }

    /// True if it differs from the open one.
    fn take_typed(&mut self, mut document: Document, amends: bool) -> bool {
        if document.says_the_same(self.document())
            && text::write(&document) == text::write(self.document())
        {
            return false;
        }
        self.unfocus();
        let before = self.history.previous().filter(|_| amends).map(|it| it.document.clone());
        for (at, vhost) in document.vhosts.iter_mut().map(Rc::make_mut).enumerate() {
            let counterpart = |it: &Document| {
                it.vhost(&vhost.name).ok().or(it.vhosts.get(at)).cloned().unwrap_or_default()
            };
            vhost.places = Rc::new(inherited_places(
                vhost,
                &counterpart(self.document()),
                &before.as_deref().map(counterpart).unwrap_or_default(),
            ));
        }
        let shown = document.vhosts.iter().position(|it| it.name == self.vhost().name).unwrap_or(0);
        let version = Version { document: Rc::new(document), shown, slot: self.slot() };
        let nodes = self.scene.nodes.len();
        if amends {
            self.history.present = version
        } else {
            self.history.commit(version)
        }
        self.follow_document();
        let is_in_view = self
            .scene
            .bounds()
            .is_none_or(|it| self.viewport.visible().inset(40.0).contains_rect(it));
        if self.scene.nodes.len() > nodes && !is_in_view && self.scene.nodes.len() < 40 {
            self.fit();
        }
        true
    }

    pub fn text_sections(&self) -> Vec<Section> {
        let Some(typed) = &self.text else {
            let note = format!(
                "Over {MAX_STATEMENTS} lines is too long to edit here. File, Export has the text."
            );
            return vec![Section::open("", vec![Row::note(note)])];
        };
        let mut field =
            Field::new("The diagram as text", Control::Code, &*typed.source, |editor, value| {
                editor.type_text(value.text());
                editor.finish_text();
                Ok(())
            });
        field.on_type = Some(|editor, _, text| editor.type_text(&text));
        field.error = typed.error.as_ref().map(complaint);
        let mut rows = vec![field.into()];
        if typed.is_held {
            rows.push(Row::Note(Tone::Warning, HELD.into()));
            rows.push(Row::Buttons(vec![Button::new("Apply", Editor::finish_text)]));
        }
        if typed.error.is_some() {
            if !typed.document.says_the_same(self.document()) {
                rows.push(Row::Note(
                    Tone::Warning,
                    "The diagram has changed since. Once this text is right, it replaces that."
                        .into(),
                ));
            }
            rows.push(Row::Buttons(vec![Button::new("Go back to the diagram's text", |editor| {
                editor.text = None
            })]));
        }
        vec![
            Section::open("", rows),
            Section::folded("Statements", vec![Row::Transcript(vec![(Tone::Plain, CRIB.into())])]),
        ]
    }
}

fn complaint(error: &ReadError) -> String {
    let stop = if error.cause.ends_with(['.', '?', '…']) { "" } else { "." };
    format!("{error}{stop} The diagram is as it was.")
}

const HELD: &str = "This change could lose queued messages, so it waits until you leave the field.";
const CRIB: &str = include_str!("../../../www/examples/crib.hoplab");

/// Nodes keep their places, also through a line that is cut and typed again. One that takes the
/// place of another of its kind is taken to be that one, renamed.
fn inherited_places(new: &Vhost, old: &Vhost, before_typing: &Vhost) -> Map<NodeId, Point> {
    let mut wanted: crate::topology::Set<NodeId> = new.nodes().collect();
    let mut vacated: Vec<NodeId> = old.nodes().filter(|id| !wanted.contains(id)).collect();
    let declared = wanted.len();
    let edges = new
        .bindings
        .iter()
        .map(|it| crate::topology::EdgeId::from(&**it))
        .chain(new.clients.iter().filter_map(|it| it.edge()));
    wanted.extend(edges.flat_map(|it| [it.from, it.to]));
    let mut places = Map::default();
    for (at, id) in wanted.iter().enumerate() {
        // An old name that lives on as a ghost must not lie under its successor.
        let is_taken =
            |centre: &&Point| at >= declared && places.values().any(|other| other == *centre);
        let known = old.places.get(id).or(before_typing.places.get(id)).filter(|it| !is_taken(it));
        let predecessor = || {
            old.places.get(&vacated.remove(
                vacated.iter().position(|it| it.kind == id.kind).filter(|_| at < declared)?,
            ))
        };
        places.extend(known.or_else(predecessor).map(|centre| (id.clone(), *centre)));
    }
    places
}
