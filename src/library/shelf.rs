//! Keeps one diagram in a store, and never writes over what it has not read.

use super::record::{Body, Record};
use super::{Conflict, OpenError, Progress, Store, StoreError, Work, catalogue};
use crate::document::Document;
use crate::formats::definitions;
use std::rc::Rc;

/// Bytes. A longer document goes among the large texts. A shorter one is written at once, which
/// works even while the tab is closing.
const INLINE_LIMIT: usize = 500_000;

/// A document that is among the store's large texts, or on its way there.
struct LargeText {
    document: Rc<Document>,
    id: String,
    /// The stored record names it.
    is_in_record: bool,
}

#[derive(Default)]
pub(super) struct Shelf {
    /// `None` until it is first saved.
    pub key: Option<String>,
    /// The record as this tab last read or wrote it.
    seen: Option<String>,
    /// What needs no saving.
    saved: Option<Work>,
    /// What was to be saved, and is not in the store yet.
    pub unsaved: Option<Work>,
    large: Option<LargeText>,
    is_copy: bool,
    /// Why the last attempt to save failed.
    pub error: Option<StoreError>,
    /// With the key that it is about. Once the work is saved as a copy, that is not the shelf's own.
    pub conflict: Option<(String, Conflict)>,
}

impl Shelf {
    /// One for a stored diagram that this tab has not read.
    pub fn unread(key: &str) -> Shelf {
        Shelf { key: Some(key.into()), ..Shelf::default() }
    }

    pub fn read(key: &str, store: &dyn Store) -> Result<(Shelf, Work), OpenError> {
        let text = store.get(key).ok_or(OpenError::Gone)?;
        let record = Record::read(&text);
        if record.deleted.is_some() && record.body != Body::Erased {
            return Err(OpenError::Deleted);
        }
        let work = record.work(store)?;
        let shelf = Shelf { seen: Some(text), is_copy: record.is_copy, ..Shelf::unread(key) };
        Ok((shelf, work))
    }

    /// Whether the store holds what this tab last read or wrote.
    pub fn is_current(&self, store: &dyn Store) -> bool {
        self.seen.is_some() && self.key.as_ref().and_then(|key| store.get(key)) == self.seen
    }

    /// Whether what this tab has is no longer what its key holds.
    pub fn is_superseded(&self) -> bool {
        self.conflict.as_ref().is_some_and(|(key, _)| Some(key) == self.key.as_ref())
    }

    pub fn is_saved(&self, work: &Work) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.is_same_as(work))
    }

    /// Whether it waits for the store to finish with a large text.
    pub fn is_writing(&self) -> bool {
        self.large.as_ref().is_some_and(|large| !large.is_in_record)
    }

    pub fn mark_saved(&mut self, work: &Work) {
        self.saved = Some(work.clone());
        self.unsaved = None;
        self.error = None;
    }

    pub fn look_for_other_tab(&mut self, store: &dyn Store) {
        let Some(key) = self.key.clone() else { return };
        match store.get(&key) {
            stored if stored == self.seen => {
                // The other tab has restored what it deleted.
                self.conflict.take_if(|(about, _)| *about == key);
            }
            Some(text) if Record::read(&text).deleted.is_some() => {
                self.conflict = Some((key, Conflict::Deleted));
            }
            Some(_) => self.conflict = Some((key, Conflict::Changed)),
            None if matches!(self.conflict, Some((_, Conflict::Deleted))) => {}
            // The store was cleared, so this tab has the only copy.
            None => {
                self.conflict = None;
                self.forget_record();
            }
        }
    }

    /// Lets go of the key, so that the next save makes a diagram of its own.
    pub fn split_off(&mut self) {
        self.key = None;
        self.is_copy = true;
        self.forget_record();
    }

    fn forget_record(&mut self) {
        self.seen = None;
        self.saved = None;
        self.large.take_if(|large| large.is_in_record);
    }

    /// Takes the diagram out of the store, if this tab was the last to write it.
    pub fn remove(&mut self, store: &mut dyn Store) {
        if self.is_current(store)
            && let Some(key) = self.key.take()
        {
            store.remove(&key);
            self.forget_record();
        }
    }

    /// A large document takes two calls: the second once the store has finished with its text.
    pub fn save(&mut self, store: &mut dyn Store, work: &Work) {
        if self.is_saved(work) {
            self.abandon_writing(store);
            self.mark_saved(work);
            return;
        }
        self.look_for_other_tab(store);
        if self.is_superseded() {
            self.split_off();
        }
        self.unsaved = Some(work.clone());
        if let Err(error) = self.write(store, work) {
            self.error = Some(error);
            self.abandon_writing(store);
        }
    }

    fn write(&mut self, store: &mut dyn Store, work: &Work) -> Result<(), StoreError> {
        let id = match &self.large {
            Some(large) if Rc::ptr_eq(&large.document, &work.document) => large.id.clone(),
            _ => {
                self.abandon_writing(store);
                self.large = None;
                let text = definitions::write(&work.document).to_string();
                if text.len() <= INLINE_LIMIT {
                    let written = self.write_record(store, work, Body::Inline(text.clone()));
                    if written != Err(StoreError::Full) {
                        return written;
                    }
                }
                let id = store.start_writing_large(&text);
                let document = work.document.clone();
                self.large = Some(LargeText { document, id: id.clone(), is_in_record: false });
                id
            }
        };
        match store.progress(&id) {
            Progress::Writing => Ok(()),
            Progress::Failed(error) => Err(error),
            Progress::Written => self.write_record(store, work, Body::Large(id)),
        }
    }

    fn abandon_writing(&mut self, store: &mut dyn Store) {
        if let Some(large) = self.large.take_if(|large| !large.is_in_record) {
            store.remove_large(&large.id);
        }
    }

    /// The old version goes only once the new one is safe.
    fn write_record(
        &mut self,
        store: &mut dyn Store,
        work: &Work,
        body: Body,
    ) -> Result<(), StoreError> {
        let record = Record { is_copy: self.is_copy, ..Record::new(work, body, store.now()) };
        let key = self.key.clone().unwrap_or_else(|| catalogue::free_key(store));
        let text = record.write();
        store.set(&key, &text)?;

        let old = self.seen.replace(text).map(|text| Record::read(&text));
        if let Some(old_id) = old.as_ref().and_then(Record::large_id)
            && record.large_id() != Some(old_id)
        {
            store.remove_large(old_id);
        }
        if let Some(large) = &mut self.large {
            large.is_in_record = true;
        }
        self.key = Some(key);
        self.mark_saved(work);
        Ok(())
    }
}
