//! The open diagram, and those that were open before. Only [`Workspace::apply`] edits a document.

mod annotations;
mod edit;
mod edit_error;
mod history;
mod nodes;
mod retry;

pub use edit::{Applied, Edit};
pub use edit_error::EditError;
pub use history::Revision;
pub use retry::{RetryLoop, RetryPlan};

use crate::document::{Document, List, Vhost};
use crate::export::SourceFile;
use crate::library::{Draft, Slot, Work};
use history::{History, Version};
use std::rc::Rc;

/// So many diagrams keep their history while another is on show.
const PARKED_LIMIT: usize = 8;

/// How an edit enters the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    NewStep,
    /// It completes this step, if that is still the latest.
    Amend(Revision),
}

/// The diagram that was on show before this one.
#[derive(Clone, Debug)]
pub struct WayBack {
    pub slot: Slot,
    pub name: String,
}

/// A link or a lesson is only looked at. It becomes the user's own document when they change it.
struct Visit {
    revision: Revision,
    /// What the page's address says after the `#`.
    fragment: String,
}

/// A lesson as its author wrote it. Playing it changes only a copy of its diagram.
struct Lesson {
    /// What it was read from.
    text: Rc<str>,
    document: Rc<Document>,
}

/// One diagram, with a history of its own.
#[derive(Default)]
struct OpenDiagram {
    slot: Slot,
    history: History,
    draft: Draft,
    source_file: Option<Rc<SourceFile>>,
    visit: Option<Visit>,
    /// The lesson, while one is played on this diagram.
    lesson: Option<Lesson>,
}

/// See the module.
#[derive(Default)]
pub struct Workspace {
    open: OpenDiagram,
    /// The latest is last.
    parked: Vec<OpenDiagram>,
    way_back: Option<WayBack>,
    /// The latest that was given out.
    latest_slot: Slot,
    /// Raised whenever the document on show may have changed.
    changes: u64,
    /// Raised when another document or another vhost comes on show.
    openings: u64,
}

impl Workspace {
    /// The one that is open.
    pub fn document(&self) -> &Rc<Document> {
        &self.open.history.present().document
    }

    /// The same, before all that this tab has done to it.
    pub fn as_opened(&self) -> &Document {
        &self.open.history.first
    }

    /// The position of the vhost on show.
    pub fn shown(&self) -> usize {
        self.open.history.present().shown
    }

    /// The one on show.
    pub fn vhost(&self) -> &Rc<Vhost> {
        self.open.history.present().vhost()
    }

    /// What was typed and is no part of the document yet.
    pub fn draft(&self) -> &Draft {
        &self.open.draft
    }

    /// All that is to be saved of the open diagram.
    pub fn work(&self) -> Work {
        Work {
            document: self.document().clone(),
            draft: self.open.draft.clone(),
            source_file: self.open.source_file.clone(),
        }
    }

    /// That of the open document.
    pub fn slot(&self) -> Slot {
        self.open.slot
    }

    /// The slot for a document that has none yet.
    pub fn free_slot(&self) -> Slot {
        self.latest_slot + 1
    }

    /// That of the latest step.
    pub fn revision(&self) -> Revision {
        self.open.history.present().revision
    }

    /// Changes whenever the document on show may have.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Changes when another document or another vhost comes on show.
    pub fn openings(&self) -> u64 {
        self.openings
    }

    /// The document as it was one step ago.
    pub fn previous(&self) -> Option<&Rc<Document>> {
        self.open.history.previous().map(|version| &version.document)
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.open.history.previous().is_some()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.open.history.can_redo()
    }

    /// See [`WayBack`].
    pub fn way_back(&self) -> Option<&WayBack> {
        self.way_back.as_ref()
    }

    /// The file that the open document came from, if it came from one.
    pub fn source_file(&self) -> Option<&SourceFile> {
        self.open.source_file.as_deref()
    }

    /// Whether the open document is a lesson that is being played.
    pub fn is_in_lesson(&self) -> bool {
        self.open.lesson.is_some()
    }

    /// The text of that lesson.
    pub fn lesson_text(&self) -> Option<&Rc<str>> {
        self.open.lesson.as_ref().map(|lesson| &lesson.text)
    }

    /// That lesson with its steps, and its diagram as it was before the first.
    pub fn lesson_as_written(&self) -> Option<&Rc<Document>> {
        self.open.lesson.as_ref().map(|lesson| &lesson.document)
    }

    /// What a saved file, a link or the text export is made of. During a lesson, that is the lesson.
    pub fn document_to_give(&self) -> &Rc<Document> {
        self.lesson_as_written().unwrap_or(self.document())
    }

    /// The document that the way back leads to, if this tab still has it.
    pub fn document_left_behind(&self) -> Option<&Rc<Document>> {
        let back = self.way_back.as_ref()?;
        let diagram = self.parked.iter().find(|parked| parked.slot == back.slot)?;
        Some(&diagram.history.present().document)
    }

    /// The fragment of what is being visited. `None` for a document of the user's own.
    pub fn visiting(&self) -> Option<&str> {
        let visit = self.open.visit.as_ref()?;
        let is_untouched = visit.revision == self.revision() && *self.draft() == Draft::default();
        (self.is_in_lesson() || is_untouched).then_some(&visit.fragment)
    }

    /// Whether an edit would be accepted.
    pub fn check(&self, edit: &Edit) -> Result<(), EditError> {
        edit.clone().apply(&mut self.open.history.present().clone(), &mut Applied::default())
    }

    /// Makes an edit, or changes nothing and says why.
    pub fn apply(&mut self, edit: Edit, grouping: Grouping) -> Result<Applied, EditError> {
        let mut version = self.open.history.present().clone();
        let mut applied = Applied::default();
        // Text may differ only in fields such as `@description`, which no comparison sees.
        let is_typed = matches!(edit, Edit::SetDocument(..));
        edit.apply(&mut version, &mut applied)?;
        let is_typed = is_typed || applied.is_described;
        self.changes += 1;
        if !is_typed && version.document == *self.document() && version.shown == self.shown() {
            return Ok(applied);
        }
        if grouping == Grouping::Amend(self.revision()) {
            self.open.history.amend(version);
        } else {
            self.open.history.push(version);
        }
        Ok(applied)
    }

    /// Notes what is typed and is no part of the document yet.
    pub fn set_draft(&mut self, draft: Draft) {
        self.open.draft = draft;
    }

    /// Shows another diagram. One that was open in this slot before still has its history.
    pub fn open(&mut self, slot: Slot, work: Work) {
        if slot == self.slot() || self.resume(slot) {
            return;
        }
        self.latest_slot = self.latest_slot.max(slot);
        let Work { document, draft, source_file } = work;
        let history = History::of(document);
        self.show(OpenDiagram { slot, history, draft, source_file, visit: None, lesson: None });
    }

    /// Shows a diagram that was open before. False if it is no longer at hand.
    pub fn resume(&mut self, slot: Slot) -> bool {
        let Some(position) = self.parked.iter().position(|parked| parked.slot == slot) else {
            return false;
        };
        let diagram = self.parked.remove(position);
        self.show(diagram);
        true
    }

    fn show(&mut self, diagram: OpenDiagram) {
        // Nobody wants to go back to a blank canvas, or to a lesson that they have left.
        let is_worth_returning_to = !self.is_in_lesson() && !self.work().is_blank();
        if is_worth_returning_to {
            self.way_back =
                Some(WayBack { slot: self.slot(), name: self.document().name().into() });
        }
        self.way_back.take_if(|back| back.slot == diagram.slot);
        let left = std::mem::replace(&mut self.open, diagram);
        if left.lesson.is_none() && (is_worth_returning_to || left.history.has_steps()) {
            self.parked.push(left);
        }
        if self.parked.len() > PARKED_LIMIT {
            self.parked.remove(0);
        }
        self.openings += 1;
    }

    /// Shows the diagram of a lesson, which was read from `text`.
    pub fn open_lesson(&mut self, mut work: Work, text: Rc<str>) {
        let document = work.document.clone();
        // The Text tab would give the answers away.
        Rc::make_mut(&mut work.document).steps = List::default();
        self.open(self.free_slot(), work);
        self.mark_visit("");
        self.open.lesson = Some(Lesson { text, document });
    }

    /// Says that the document which has just been opened is only being looked at.
    pub fn mark_visit(&mut self, fragment: &str) {
        self.open.visit = Some(Visit { revision: self.revision(), fragment: fragment.into() });
    }

    /// Makes the lesson's diagram the user's own.
    pub fn keep_lesson(&mut self) {
        self.open.lesson = None;
        self.open.visit = None;
    }

    /// For when that diagram is deleted, or was open before a reload.
    pub fn set_way_back(&mut self, way_back: Option<WayBack>) {
        if let Some(back) = &way_back {
            self.latest_slot = self.latest_slot.max(back.slot);
        }
        self.way_back = way_back;
    }

    /// Shows the vhost at this position. That is no step to undo.
    pub fn show_vhost(&mut self, shown: usize) {
        let history = &mut self.open.history;
        history.amend(Version { shown, ..history.present().clone() });
        self.openings += 1;
    }

    /// Goes one step back.
    pub fn undo(&mut self) {
        self.open.history.undo();
        self.changes += 1;
    }

    /// Goes one step on.
    pub fn redo(&mut self) {
        self.open.history.redo();
        self.changes += 1;
    }
}
