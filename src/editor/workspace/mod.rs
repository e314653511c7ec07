//! The open document, its history, and where it came from. Only [`Workspace::apply`] edits it.

mod edit;
mod edit_error;
mod history;
mod nodes;

pub use edit::{Applied, Edit};
pub use edit_error::EditError;
pub use history::Revision;
pub use nodes::RetryLoop;

use crate::document::{Document, Vhost};
use crate::export::SourceFile;
use crate::library::{OnShow, Slot};
use crate::topology::Map;
use history::{History, Version};
use std::rc::Rc;

/// How an edit enters the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    NewStep,
    /// It completes this step, if that is still the latest.
    Amend(Revision),
}

/// A link or a lesson is only looked at. It becomes the user's own document when they change it.
struct Visit {
    slot: Slot,
    revision: Revision,
    /// What the page's address says after the `#`.
    fragment: String,
}

/// See the module.
#[derive(Default)]
pub struct Workspace {
    history: History,
    /// The latest that was given out.
    latest_slot: Slot,
    /// The file that the document in each slot was opened from.
    source_files: Map<Slot, Rc<SourceFile>>,
    visit: Option<Visit>,
    /// While a lesson is on, what was open before it.
    before_lesson: Option<Version>,
    /// Raised whenever the document on show may have changed.
    changes: u64,
    /// Raised when another document or another vhost comes on show.
    openings: u64,
}

impl Workspace {
    /// The one that is open.
    pub fn document(&self) -> &Rc<Document> {
        &self.history.present().document
    }

    /// The position of the vhost on show.
    pub fn shown(&self) -> usize {
        self.history.present().shown
    }

    /// The one on show.
    pub fn vhost(&self) -> &Rc<Vhost> {
        self.history.present().vhost()
    }

    /// That of the open document.
    pub fn slot(&self) -> Slot {
        self.history.present().slot
    }

    /// The slot for a document that has none yet.
    pub fn free_slot(&self) -> Slot {
        self.latest_slot + 1
    }

    /// That of the latest step.
    pub fn revision(&self) -> Revision {
        self.history.present().revision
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
        self.history.previous().map(|version| &version.document)
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.previous().is_some()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// The file that the open document came from, if it came from one.
    pub fn source_file(&self) -> Option<&SourceFile> {
        self.source_files.get(&self.slot()).map(Rc::as_ref)
    }

    /// Whether the open document is a lesson that is being played.
    pub fn is_in_lesson(&self) -> bool {
        self.before_lesson.is_some()
    }

    /// The fragment of what is being visited. `None` for a document of the user's own.
    pub fn visiting(&self) -> Option<&str> {
        let visit = self.visit.as_ref().filter(|visit| visit.slot == self.slot())?;
        (self.is_in_lesson() || visit.revision == self.revision()).then_some(&visit.fragment)
    }

    /// What the library needs to know.
    pub fn on_show(&self) -> OnShow {
        OnShow {
            slot: self.slot(),
            document: self.document().clone(),
            source_file: self.source_files.get(&self.slot()).cloned(),
            is_visit: self.visiting().is_some(),
        }
    }

    /// Whether an edit would be accepted.
    pub fn check(&self, edit: &Edit) -> Result<(), EditError> {
        edit.clone().apply(&mut self.history.present().clone(), &mut Applied::default())
    }

    /// Makes an edit, or changes nothing and says why.
    pub fn apply(&mut self, edit: Edit, grouping: Grouping) -> Result<Applied, EditError> {
        let mut version = self.history.present().clone();
        let mut applied = Applied::default();
        edit.apply(&mut version, &mut applied)?;
        self.changes += 1;
        if version.document == *self.document() && version.shown == self.shown() {
            return Ok(applied);
        }
        if grouping == Grouping::Amend(self.revision()) {
            self.history.amend(version);
        } else {
            self.history.push(version);
        }
        Ok(applied)
    }

    /// Shows another document, in a slot. Undo goes back to the old one.
    pub fn open(&mut self, document: Rc<Document>, slot: Slot, file: Option<Rc<SourceFile>>) {
        self.latest_slot = self.latest_slot.max(slot);
        match file {
            Some(file) => self.source_files.insert(slot, file),
            None => self.source_files.swap_remove(&slot),
        };
        self.history.push(Version { shown: document.main_vhost(), document, slot, revision: 0 });
        self.before_lesson = None;
        self.openings += 1;
    }

    /// Shows a lesson. Leaving it goes back to what was open before any lesson.
    pub fn open_lesson(&mut self, document: Rc<Document>, file: Option<Rc<SourceFile>>) {
        let before = self.before_lesson.take().unwrap_or_else(|| self.history.present().clone());
        self.open(document, self.free_slot(), file);
        self.mark_visit("");
        self.before_lesson = Some(before);
    }

    /// Says that the document which has just been opened is only being looked at.
    pub fn mark_visit(&mut self, fragment: &str) {
        let (slot, revision) = (self.slot(), self.revision());
        self.visit = Some(Visit { slot, revision, fragment: fragment.into() });
    }

    /// Goes back to what was open before the lesson.
    pub fn leave_lesson(&mut self) {
        if let Some(before) = self.before_lesson.take() {
            self.history.push_as_is(before);
            self.openings += 1;
        }
    }

    /// Makes the lesson's diagram the user's own.
    pub fn keep_lesson(&mut self) {
        self.before_lesson = None;
        self.visit = None;
    }

    /// Shows the vhost at this position. That is no step to undo.
    pub fn show_vhost(&mut self, shown: usize) {
        self.history.amend(Version { shown, ..self.history.present().clone() });
        self.openings += 1;
    }

    /// Goes one step back.
    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    /// Goes one step on.
    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, go: fn(&mut History)) {
        let slot = self.slot();
        go(&mut self.history);
        self.changes += 1;
        if self.slot() != slot {
            self.before_lesson = None;
            self.openings += 1;
        }
    }

    /// Leaves nothing to undo.
    pub fn forget_past(&mut self) {
        self.history.forget_past();
    }
}
