//! The rules of saving, over a [`Store`]: several diagrams, other tabs, a full store.
//!
//! A tab never writes over a record that it has not read. If another tab has changed or deleted the
//! diagram, this tab's next change is saved as a copy.

mod catalogue;
mod memory;
mod record;
mod shelf;
mod store;
mod trouble;
mod work;

pub use catalogue::{DAYS_KEPT, StoredDocument};
pub use memory::{Disk, MemoryStore};
pub use store::{Progress, Store};
pub use trouble::{Conflict, OpenError, StoreError, Trouble};
pub use work::{Draft, FieldDraft, Work};

use crate::topology::Map;
use shelf::Shelf;

const LESSONS: &str = "hoplab.lessons";
const PLACE: &str = "hoplab.place";

/// Tells apart the diagrams that one tab has opened. A slot that is given out again holds the same
/// work as when it was left, so its history still applies.
pub type Slot = u32;

/// A diagram to put on show.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub slot: Slot,
    pub work: Work,
    /// False for work that this tab has not managed to save.
    pub is_saved: bool,
}

/// One tab's dealings with a store.
pub struct Library {
    store: Box<dyn Store>,
    shelves: Map<Slot, Shelf>,
    /// What is on show, if that is the user's own.
    on_show: Option<(Slot, Work)>,
    /// Counts the changes of that.
    revision: u64,
}

impl Library {
    /// One that has read nothing yet.
    pub fn new(mut store: Box<dyn Store>) -> Library {
        catalogue::sweep(&mut *store);
        Library { store, shelves: Map::default(), on_show: None, revision: 0 }
    }

    /// The key of the diagram that was open last.
    pub fn current(&self) -> Option<String> {
        catalogue::current(&*self.store)
    }

    /// That of the diagram in a slot, once it has been saved.
    pub fn key(&self, slot: Slot) -> Option<&str> {
        self.shelves.get(&slot)?.key.as_deref()
    }

    /// Changes when there is something new to save.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Reads the diagram that was open last into a slot. If it cannot be read, that slot has the
    /// trouble.
    pub fn resume(&mut self, slot: Slot) -> Option<Loaded> {
        let key = self.current()?;
        match self.open(&key, slot) {
            Ok(loaded) => Some(loaded),
            Err(error) => {
                self.shelf(slot).conflict = Some((key, Conflict::NotOpened(error)));
                None
            }
        }
    }

    /// Gives a slot to a stored diagram, which is read if that slot is ever asked for.
    pub fn reserve(&mut self, slot: Slot, key: &str) {
        self.shelves.insert(slot, Shelf::unread(key));
    }

    /// Reads a diagram: into the slot that had it if it is unchanged, or else into `free_slot`.
    pub fn open(&mut self, key: &str, free_slot: Slot) -> Result<Loaded, OpenError> {
        let mut slot = free_slot;
        for (holder, shelf) in &self.shelves {
            if shelf.key.as_deref() != Some(key) {
                continue;
            }
            if let Some(work) = shelf.unsaved.clone() {
                return Ok(Loaded { slot: *holder, work, is_saved: false });
            }
            if shelf.is_current(&*self.store) {
                slot = *holder;
            }
        }
        let (shelf, work) = Shelf::read(key, &*self.store)?;
        self.shelves.insert(slot, shelf);
        Ok(Loaded { slot, work, is_saved: true })
    }

    /// As [`Library::open`], for the diagram that a slot had. `None` if there was nothing to save.
    pub fn reopen(&mut self, slot: Slot, free_slot: Slot) -> Option<Result<Loaded, OpenError>> {
        if let Some(work) = self.shelves.get(&slot)?.unsaved.clone() {
            return Some(Ok(Loaded { slot, work, is_saved: false }));
        }
        let key = self.key(slot)?.to_string();
        Some(self.open(&key, free_slot))
    }

    fn shelf(&mut self, slot: Slot) -> &mut Shelf {
        self.shelves.entry(slot).or_default()
    }

    /// Says that what is on show needs no saving, as when it has just been read.
    pub fn mark_saved(&mut self) {
        if let Some((slot, work)) = self.on_show.clone() {
            self.shelf(slot).mark_saved(&work);
        }
    }

    /// Notes what is on show. What was there before is saved first, or dropped if it is blank.
    /// A visit is a link or a lesson that the user has not made their own.
    pub fn follow(&mut self, slot: Slot, work: Work, is_visit: bool) {
        if let Some((left, work)) = self.on_show.take_if(|(shown, _)| *shown != slot) {
            let shelf = self.shelves.entry(left).or_default();
            shelf.save(&mut *self.store, &work);
            if shelf.unsaved.is_none() && work.is_blank() {
                shelf.remove(&mut *self.store);
            }
        }
        let is_new = self.on_show.is_none();
        if self.on_show.as_ref().is_some_and(|(_, old)| !old.is_same_as(&work)) || is_new {
            self.revision += 1;
        }
        // Undo may return to what is stored, which ends any trouble with saving what came after.
        if let Some(shelf) = self.shelves.get_mut(&slot).filter(|shelf| shelf.is_saved(&work)) {
            shelf.save(&mut *self.store, &work);
        }
        let is_own = !is_visit || self.key(slot).is_some();
        self.on_show = is_own.then_some((slot, work));
        if is_own && is_new {
            self.shelf(slot);
            self.remember_current();
        }
    }

    fn remember_current(&mut self) {
        let key = self.on_show.as_ref().and_then(|(slot, _)| self.key(*slot));
        if let Some(key) = key.map(String::from) {
            catalogue::set_current(&mut *self.store, &key);
        }
    }

    /// Saves what is on show if it has changed, and tries again with all that failed before.
    pub fn save(&mut self) {
        self.save_where(|_| true);
    }

    /// For when another tab has written to the store, or the store has finished a large text.
    pub fn follow_store(&mut self) {
        if let Some((slot, _)) = &self.on_show {
            self.shelves.entry(*slot).or_default().look_for_other_tab(&*self.store);
        }
        // A failure ends here too, so trying again here would never stop.
        self.save_where(|shelf| shelf.error.is_none() || shelf.is_writing());
    }

    fn save_where(&mut self, is_wanted: fn(&Shelf) -> bool) {
        let mut has_new_key = false;
        for (slot, shelf) in self.shelves.iter_mut().filter(|(_, shelf)| is_wanted(shelf)) {
            let work = match &self.on_show {
                Some((shown, work)) if shown == slot => Some(work.clone()),
                _ => shelf.unsaved.clone(),
            };
            if let Some(work) = work {
                let old_key = shelf.key.clone();
                shelf.save(&mut *self.store, &work);
                has_new_key |= shelf.key != old_key;
            }
        }
        if has_new_key {
            self.remember_current();
        }
    }

    /// Whether what is on show has not changed since it was saved.
    pub fn is_saved(&self) -> bool {
        let Some((slot, work)) = &self.on_show else { return true };
        self.shelves.get(slot).is_some_and(|shelf| shelf.is_saved(work))
    }

    /// The work that is in this tab alone, by its slot.
    pub fn unsaved(&self) -> impl Iterator<Item = (Slot, &Work)> {
        self.shelves.iter().filter_map(|(slot, shelf)| Some((*slot, shelf.unsaved.as_ref()?)))
    }

    /// What the user needs to know about the saving of the diagram in a slot.
    pub fn trouble(&self, slot: Slot) -> Option<Trouble> {
        if self.store.is_blocked() {
            return Some(Trouble::Store(StoreError::Blocked));
        }
        let shelf = self.shelves.get(&slot)?;
        if let Some(error) = shelf.error {
            return Some(Trouble::Store(error));
        }
        let (key, conflict) = shelf.conflict.clone()?;
        let has_copy = shelf.key.as_ref().is_some_and(|own| *own != key);
        Some(Trouble::Conflict { key, conflict, has_copy })
    }

    /// Ends a conflict with this tab's version as a diagram of its own.
    pub fn keep_both(&mut self, slot: Slot) {
        let shelf = self.shelf(slot);
        if shelf.is_superseded() {
            shelf.split_off();
        }
        shelf.conflict = None;
        self.save();
    }

    /// What is stored under a key, to download.
    pub fn text(&self, key: &str) -> Result<String, OpenError> {
        catalogue::text(&*self.store, key)
    }

    /// Moves a diagram among the deleted, where it stays for [`DAYS_KEPT`] days.
    pub fn delete(&mut self, key: &str) -> Result<(), StoreError> {
        catalogue::set_deleted(&mut *self.store, key, true)
    }

    /// Brings a deleted diagram back.
    pub fn restore(&mut self, key: &str) -> Result<(), StoreError> {
        catalogue::set_deleted(&mut *self.store, key, false)
    }

    /// Deletes a diagram for good.
    pub fn erase(&mut self, key: &str) {
        catalogue::erase(&mut *self.store, key);
    }

    /// Newest first, with the deleted ones that can be restored.
    pub fn list(&self) -> Vec<StoredDocument> {
        catalogue::list(&*self.store)
    }

    /// What [`Library::set_place`] was given before this tab was reloaded.
    pub fn place(&self) -> Option<String> {
        self.store.get_for_tab(PLACE)
    }

    /// Remembers, for this tab only, where the user is.
    pub fn set_place(&mut self, text: &str) {
        self.store.set_for_tab(PLACE, text);
    }

    /// Their ids.
    pub fn finished_lessons(&self) -> Vec<String> {
        self.store.get(LESSONS).unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    /// Remembers that a lesson is finished.
    pub fn finish_lesson(&mut self, id: &str) {
        if !self.finished_lessons().iter().any(|finished| finished == id) {
            let all = format!("{} {id}", self.store.get(LESSONS).unwrap_or_default());
            self.store.set(LESSONS, &all).ok();
        }
    }
}
