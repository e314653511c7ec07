//! Undo and redo, by snapshots.

use crate::document::{Document, Vhost};
use std::collections::VecDeque;
use std::rc::Rc;

const UNDO_LIMIT: usize = 500;

/// Names one step of the history. Amending the step keeps it, and Undo and Redo bring it back.
pub type Revision = u64;

/// A document and the vhost on show, so that Undo returns to where the change was made.
#[derive(Clone, Debug, Default)]
pub(super) struct Version {
    pub document: Rc<Document>,
    pub shown: usize,
    pub revision: Revision,
}

impl Version {
    pub fn vhost(&self) -> &Rc<Vhost> {
        &self.document.vhosts[self.shown]
    }

    pub fn vhost_mut(&mut self) -> &mut Vhost {
        Rc::make_mut(&mut Rc::make_mut(&mut self.document).vhosts[self.shown])
    }
}

#[derive(Default)]
pub(super) struct History {
    /// As it was opened, however many steps have been forgotten since.
    pub first: Rc<Document>,
    past: VecDeque<Version>,
    present: Version,
    future: Vec<Version>,
    latest_revision: Revision,
}

impl History {
    /// One with nothing to undo.
    pub fn of(document: Rc<Document>) -> History {
        let present = Version { shown: document.main_vhost(), document, revision: 0 };
        History { first: present.document.clone(), present, ..History::default() }
    }

    pub fn has_steps(&self) -> bool {
        !self.past.is_empty() || self.can_redo()
    }

    pub fn present(&self) -> &Version {
        &self.present
    }

    pub fn previous(&self) -> Option<&Version> {
        self.past.back()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Adds a step.
    pub fn push(&mut self, version: Version) {
        self.latest_revision += 1;
        let version = Version { revision: self.latest_revision, ..version };
        if self.past.len() == UNDO_LIMIT {
            self.past.pop_front();
        }
        self.past.push_back(std::mem::replace(&mut self.present, version));
        self.future.clear();
    }

    /// Changes the latest step.
    pub fn amend(&mut self, version: Version) {
        self.present = version;
    }

    pub fn undo(&mut self) {
        if let Some(version) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, version));
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, version));
        }
    }
}
