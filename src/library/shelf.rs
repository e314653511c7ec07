//! Keeps one document in a store, and never writes over what it has not read.

use super::{Store, StoreError, catalogue};
use crate::document::Document;
use crate::export::SourceFile;
use crate::formats::{self, ReadError, definitions};
use std::fmt;
use std::rc::Rc;

/// Why changes are not being saved.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Store(StoreError),
    Unreadable(ReadError),
    OtherTab,
    Gone,
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Trouble::Store(error) => error.fmt(f),
            Trouble::Unreadable(cause) => write!(
                f,
                "The saved diagram cannot be read ({cause}). It is kept, and nothing is saved over it."
            ),
            Trouble::OtherTab => f.write_str(
                "Another tab changed this diagram. Changes here are not saved until you choose.",
            ),
            Trouble::Gone => f.write_str("That diagram is no longer there."),
        }
    }
}

impl std::error::Error for Trouble {}

#[derive(Default)]
pub(super) struct Shelf {
    /// `None` until it is first saved.
    pub key: Option<String>,
    /// The stored text as this tab last read or wrote it.
    seen: Option<String>,
    /// The document that needs no saving.
    saved: Option<Rc<Document>>,
    /// The last attempt to save failed.
    pub is_behind: bool,
    pub trouble: Option<Trouble>,
}

impl Shelf {
    pub fn at(key: Option<String>) -> Shelf {
        Shelf { key, ..Shelf::default() }
    }

    pub fn stored(&self, store: &dyn Store) -> Option<String> {
        store.get(self.key.as_ref()?)
    }

    pub fn read(&mut self, store: &dyn Store) -> Result<Document, Trouble> {
        self.accept_stored(store);
        let text = self.seen.as_ref().ok_or(Trouble::Gone)?;
        let read = formats::read_document(text).map_err(Trouble::Unreadable);
        self.trouble = read.as_ref().err().cloned();
        read
    }

    /// Allows the next save to replace what is stored now.
    pub fn accept_stored(&mut self, store: &dyn Store) {
        self.seen = self.stored(store);
        self.saved = None;
        self.trouble = None;
    }

    pub fn mark_saved(&mut self, document: &Rc<Document>) {
        self.saved = Some(document.clone());
        self.is_behind = false;
    }

    pub fn is_saved(&self, document: &Rc<Document>) -> bool {
        self.saved.as_ref().is_some_and(|saved| Rc::ptr_eq(saved, document))
    }

    pub fn look_for_other_tab(&mut self, store: &dyn Store) {
        match self.stored(store) {
            stored if stored == self.seen => {}
            Some(_) => self.trouble = Some(Trouble::OtherTab),
            // The store was cleared, so this tab has the only copy.
            None => self.accept_stored(store),
        }
    }

    pub fn save(
        &mut self,
        store: &mut dyn Store,
        document: &Rc<Document>,
        file: Option<&SourceFile>,
    ) {
        if self.is_saved(document) {
            return;
        }
        self.look_for_other_tab(store);
        self.saved = None;
        self.is_behind = true;
        if !matches!(self.trouble, None | Some(Trouble::Store(_))) {
            return;
        }
        let text = definitions::write(document).to_string();
        let key = self.key.clone().unwrap_or_else(|| catalogue::free_key(store));
        if let Err(error) = catalogue::write(store, &key, &text, file) {
            self.trouble = Some(Trouble::Store(error));
            if self.key.is_none() {
                catalogue::remove(store, &key);
            }
            return;
        }
        catalogue::set_current(store, &key);
        self.key = Some(key);
        self.seen = Some(text);
        self.trouble = None;
        self.mark_saved(document);
    }
}
