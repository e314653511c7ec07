//! Keeps one document in the browser, and never writes over what it has not read.

use super::library;
use crate::document::Document;
use crate::editor::export::SourceFile;
use crate::formats::{self, definitions};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

/// Why changes are not being saved.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Blocked,
    Full,
    Unreadable(String),
    OtherTab,
}

impl Trouble {
    fn of_write(error: JsValue) -> Trouble {
        let is_full = error.unchecked_into::<js_sys::Error>().name() == "QuotaExceededError";
        if is_full { Trouble::Full } else { Trouble::Blocked }
    }

    pub fn explanation(&self) -> String {
        match self {
            Trouble::Blocked => "This browser blocks storage, so your work is not saved.".into(),
            Trouble::Full => {
                "The browser's storage is full, so this version is not saved. Nothing older is lost."
                    .into()
            }
            Trouble::Unreadable(cause) => format!(
                "The saved diagram cannot be read ({cause}). It is kept, and nothing is saved over it."
            ),
            Trouble::OtherTab => {
                "Another tab changed this diagram. Changes here are not saved until you choose."
                    .into()
            }
        }
    }
}

pub struct Storage {
    area: Option<web_sys::Storage>,
    /// `None` until it is first saved.
    pub key: Option<String>,
    /// The file that the document was opened from. It is stored beside the document.
    pub source_file: Option<SourceFile>,
    /// The stored text as this tab last read or wrote it.
    seen: Option<String>,
    /// The document that needs no saving.
    saved: Option<Rc<Document>>,
    /// The last attempt to save failed.
    pub is_behind: bool,
    pub trouble: Option<Trouble>,
}

impl Storage {
    pub fn new(key: Option<String>) -> Storage {
        let area = library::area();
        let trouble = area.is_none().then_some(Trouble::Blocked);
        let source_file = key.as_deref().and_then(library::source_file);
        Storage { area, key, source_file, seen: None, saved: None, is_behind: false, trouble }
    }

    pub fn stored(&self) -> Option<String> {
        self.area.as_ref()?.get_item(self.key.as_ref()?).ok().flatten()
    }

    pub fn read(&mut self) -> Option<Document> {
        self.accept_stored();
        let read = formats::read_document(self.seen.as_ref()?);
        read.inspect_err(|error| self.trouble = Some(Trouble::Unreadable(error.to_string()))).ok()
    }

    /// Allows the next save to replace what is stored now.
    pub fn accept_stored(&mut self) {
        (self.seen, self.saved) = (self.stored(), None);
        self.trouble.take_if(|trouble| *trouble != Trouble::Blocked);
    }

    pub fn mark_saved(&mut self, document: &Rc<Document>) {
        (self.saved, self.is_behind) = (Some(document.clone()), false);
    }

    pub fn is_saved(&self, document: &Rc<Document>) -> bool {
        self.saved.as_ref().is_some_and(|saved| Rc::ptr_eq(saved, document))
    }

    pub fn look_for_other_tab(&mut self) {
        match self.stored() {
            stored if stored == self.seen => {}
            Some(_) => self.trouble = Some(Trouble::OtherTab),
            // Storage was cleared, so this tab has the only copy.
            None => self.accept_stored(),
        }
    }

    pub fn save(&mut self, document: &Rc<Document>) {
        // Listeners and timers outlive a panic, but the document is no longer to be trusted.
        if self.is_saved(document) || std::thread::panicking() {
            return;
        }
        self.look_for_other_tab();
        (self.saved, self.is_behind) = (None, true);
        let (Some(area), None | Some(Trouble::Full)) = (&self.area, &self.trouble) else { return };
        let text = definitions::write(document).to_string();
        let key = self.key.clone().unwrap_or_else(library::free_key);
        // In this order, no document is ever stored without what is known of its file.
        let written = library::set_source_file(&key, self.source_file.as_ref())
            .and_then(|()| area.set_item(&key, &text));
        self.trouble = written.err().map(Trouble::of_write);
        if self.trouble.is_some() && self.key.is_none() {
            library::remove(&key);
        }
        if self.trouble.is_none() {
            library::set_current(&key);
            (self.key, self.seen) = (Some(key), Some(text));
            self.mark_saved(document);
        }
    }
}
