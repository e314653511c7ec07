//! The rules of saving, over a [`Store`]: several diagrams, other tabs, a full store.

mod catalogue;
mod shelf;
mod store;

pub use catalogue::StoredDocument;
pub use shelf::Trouble;
pub use store::{Disk, MemoryStore, Store, StoreError};

use crate::document::Document;
use crate::export::SourceFile;
use crate::topology::Map;
use shelf::Shelf;
use std::rc::Rc;

/// Tells apart the documents that one tab has opened. Each is stored apart from the others.
pub type Slot = u32;

/// The document that a tab shows.
#[derive(Clone)]
pub struct OnShow {
    pub slot: Slot,
    pub document: Rc<Document>,
    pub source_file: Option<Rc<SourceFile>>,
    /// It came from a link or a lesson, and has not been made the user's own.
    pub is_visit: bool,
}

/// A document, as it was read from the store.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub slot: Slot,
    pub document: Rc<Document>,
    pub source_file: Option<Rc<SourceFile>>,
}

/// One tab's dealings with a store.
pub struct Library {
    store: Box<dyn Store>,
    shelves: Map<Slot, Shelf>,
    /// What was on show last, if that was the user's own.
    latest: Option<OnShow>,
}

impl Library {
    /// One that has read nothing yet.
    pub fn new(store: Box<dyn Store>) -> Library {
        Library { store, shelves: Map::default(), latest: None }
    }

    /// The key of the document that was open last.
    pub fn current(&self) -> Option<String> {
        catalogue::current(&*self.store)
    }

    /// Reads the document that was open last into a slot. If it cannot be read, that slot has the
    /// trouble, and nothing is saved over it.
    pub fn resume(&mut self, slot: Slot) -> Option<Loaded> {
        let key = self.current()?;
        catalogue::set_current(&mut *self.store, &key);
        self.shelves.insert(slot, Shelf::at(Some(key)));
        self.reload(slot).ok()
    }

    /// Reads a document, into the slot that had it or else into `free_slot`.
    pub fn open(&mut self, key: &str, free_slot: Slot) -> Result<Loaded, Trouble> {
        let mut shelf = Shelf::at(Some(key.into()));
        let document = Rc::new(shelf.read(&*self.store)?);
        // Work that could not be saved keeps its slot, where Undo finds it.
        let mut shelves = self.shelves.iter();
        let holder = shelves.find(|(_, other)| other.key == shelf.key && !other.is_behind);
        let slot = holder.map_or(free_slot, |(slot, _)| *slot);
        self.shelves.insert(slot, shelf);
        catalogue::set_current(&mut *self.store, key);
        Ok(Loaded { slot, document, source_file: self.source_file(slot) })
    }

    /// Reads what is stored for a slot now.
    pub fn reload(&mut self, slot: Slot) -> Result<Loaded, Trouble> {
        let document = Rc::new(self.shelves.entry(slot).or_default().read(&*self.store)?);
        Ok(Loaded { slot, document, source_file: self.source_file(slot) })
    }

    fn source_file(&self, slot: Slot) -> Option<Rc<SourceFile>> {
        catalogue::source_file(&*self.store, self.key(slot)?).map(Rc::new)
    }

    fn key(&self, slot: Slot) -> Option<&str> {
        self.shelves.get(&slot)?.key.as_deref()
    }

    /// Says that this document needs no saving, as when it has just been read.
    pub fn mark_saved(&mut self, on_show: &OnShow) {
        self.shelves.entry(on_show.slot).or_default().mark_saved(&on_show.document);
    }

    /// Notes what is on show. What was there before is saved first, or dropped if it is blank.
    pub fn follow(&mut self, on_show: &OnShow) {
        if let Some(left) = self.latest.take_if(|latest| latest.slot != on_show.slot) {
            self.put_away(&left);
            if let Some(key) = self.key(on_show.slot).map(String::from) {
                catalogue::set_current(&mut *self.store, &key);
            }
        }
        let is_own = !on_show.is_visit || self.key(on_show.slot).is_some();
        self.latest = is_own.then(|| on_show.clone());
    }

    fn put_away(&mut self, left: &OnShow) {
        let shelf = self.shelves.entry(left.slot).or_default();
        shelf.save(&mut *self.store, &left.document, left.source_file.as_deref());
        if shelf.trouble.is_none() && *left.document == Document::default() {
            if let Some(key) = shelf.key.take() {
                catalogue::remove(&mut *self.store, &key);
            }
            shelf.accept_stored(&*self.store);
        }
    }

    /// Saves what is on show, if it is the user's own and has changed.
    pub fn save(&mut self) {
        if let Some(OnShow { slot, document, source_file, .. }) = &self.latest {
            let shelf = self.shelves.entry(*slot).or_default();
            shelf.save(&mut *self.store, document, source_file.as_deref());
        }
    }

    /// Whether what is on show needs no saving.
    pub fn is_saved(&self) -> bool {
        let Some(latest) = &self.latest else { return true };
        self.shelves.get(&latest.slot).is_some_and(|shelf| shelf.is_saved(&latest.document))
    }

    /// Whether closing the tab would lose anything.
    pub fn has_unsaved_work(&self) -> bool {
        !self.is_saved() || self.shelves.values().any(|shelf| shelf.is_behind)
    }

    /// Why the document in a slot is not being saved.
    pub fn trouble(&self, slot: Slot) -> Option<Trouble> {
        if self.store.is_blocked() {
            return Some(Trouble::Store(StoreError::Blocked));
        }
        self.shelves.get(&slot)?.trouble.clone()
    }

    /// For when another tab has written to the store.
    pub fn look_for_other_tab(&mut self, slot: Slot) {
        self.shelves.entry(slot).or_default().look_for_other_tab(&*self.store);
    }

    /// Lets the next save replace whatever is stored for a slot.
    pub fn allow_overwriting(&mut self, slot: Slot) {
        self.shelves.entry(slot).or_default().accept_stored(&*self.store);
    }

    /// The text that is stored for a slot.
    pub fn stored_text(&self, slot: Slot) -> Option<String> {
        self.shelves.get(&slot)?.stored(&*self.store)
    }

    /// Removes a document. Undo may bring it back, and then it is a new one.
    pub fn delete(&mut self, key: &str) {
        catalogue::remove(&mut *self.store, key);
        self.shelves.retain(|_, shelf| shelf.key.as_deref() != Some(key));
    }

    /// Newest first.
    pub fn list(&self, open: Slot) -> Vec<StoredDocument> {
        catalogue::list(&*self.store, self.key(open))
    }

    /// Their ids.
    pub fn finished_lessons(&self) -> Vec<String> {
        catalogue::finished_lessons(&*self.store)
    }

    /// Remembers that a lesson is finished.
    pub fn finish_lesson(&mut self, id: &str) {
        catalogue::finish_lesson(&mut *self.store, id);
    }
}
