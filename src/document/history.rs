//! Undo and redo, by snapshots.

use super::{Document, Vhost};
use std::collections::VecDeque;
use std::rc::Rc;

const UNDO_LIMIT: usize = 500;

/// A document and the vhost on show, so that undo returns to where the change was made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    pub document: Rc<Document>,
    pub shown: usize,
    /// Which of the documents opened so far this is a version of.
    pub slot: u32,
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
pub struct History {
    past: VecDeque<Version>,
    /// Changing this directly amends the latest step instead of adding one.
    pub present: Version,
    future: Vec<Version>,
}

impl History {
    pub fn commit(&mut self, version: Version) {
        if self.past.len() == UNDO_LIMIT {
            self.past.pop_front();
        }
        self.past.push_back(std::mem::replace(&mut self.present, version));
        self.future.clear();
    }

    pub fn forget_past(&mut self) {
        self.past.clear();
    }

    pub fn previous(&self) -> Option<&Version> {
        self.past.back()
    }

    pub fn depth(&self) -> usize {
        self.past.len()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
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
