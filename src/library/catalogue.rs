//! Which documents a store holds, which was open last, and which lessons are finished.

use super::{Store, StoreError};
use crate::export::SourceFile;
use crate::formats;

/// The key of the first document. Those of the others start with it.
const FIRST: &str = "hoplab.document";
/// Holds a document's key. `www/hoplab.js` reads it too, to offer that when the wasm fails.
const CURRENT: &str = "hoplab.current";
/// With a document's key after it, holds what is known of the file that the document came from.
const SOURCE_OF: &str = "hoplab.source-of.";
const LESSONS: &str = "hoplab.lessons";

/// One row of My diagrams.
pub struct StoredDocument {
    pub key: String,
    /// Its name and what it holds, or why it cannot be read.
    pub summary: Result<(String, String), String>,
    /// Only of one that cannot be read.
    pub text: String,
    pub is_open: bool,
}

/// Newest first.
fn keys(store: &dyn Store) -> Vec<String> {
    let mut keys = Vec::new();
    for key in store.keys().into_iter().filter(|key| key.starts_with(FIRST)) {
        keys.insert(keys.partition_point(|other| *other > key), key);
    }
    keys
}

/// Keys sort by age.
pub(super) fn free_key(store: &dyn Store) -> String {
    if keys(store).is_empty() {
        return FIRST.into();
    }
    let mut later = (store.now()..).map(|time| format!("{FIRST}.{time}"));
    later.find(|key| store.get(key).is_none()).unwrap_or_default()
}

/// This tab's, so that a reload keeps its document, or else that of any tab.
pub(super) fn current(store: &dyn Store) -> Option<String> {
    let mut remembered = [store.get_for_tab(CURRENT), store.get(CURRENT)].into_iter().flatten();
    remembered.find(|key| store.get(key).is_some()).or_else(|| keys(store).into_iter().next())
}

pub(super) fn set_current(store: &mut dyn Store, key: &str) {
    store.set_for_tab(CURRENT, key);
    store.set(CURRENT, key).ok();
}

pub(super) fn remove(store: &mut dyn Store, key: &str) {
    store.remove(key);
    store.remove(&format!("{SOURCE_OF}{key}"));
}

pub(super) fn source_file(store: &dyn Store, key: &str) -> Option<SourceFile> {
    SourceFile::from_json(&store.get(&format!("{SOURCE_OF}{key}"))?)
}

/// In this order, no document is ever stored without what is known of its file.
pub(super) fn write(
    store: &mut dyn Store,
    key: &str,
    text: &str,
    file: Option<&SourceFile>,
) -> Result<(), StoreError> {
    match file {
        Some(file) => store.set(&format!("{SOURCE_OF}{key}"), &file.to_json())?,
        None => store.remove(&format!("{SOURCE_OF}{key}")),
    }
    store.set(key, text)
}

pub(super) fn list(store: &dyn Store, open: Option<&str>) -> Vec<StoredDocument> {
    let mut list = Vec::new();
    for key in keys(store) {
        let Some(text) = store.get(&key) else { continue };
        let (summary, text) = match formats::read_document(&text) {
            Ok(document) => (Ok((document.name().into(), document.inventory())), String::new()),
            Err(error) => (Err(error.to_string()), text),
        };
        list.push(StoredDocument { is_open: open == Some(&key), key, summary, text });
    }
    list
}

pub(super) fn finished_lessons(store: &dyn Store) -> Vec<String> {
    store.get(LESSONS).unwrap_or_default().split_whitespace().map(String::from).collect()
}

pub(super) fn finish_lesson(store: &mut dyn Store, id: &str) {
    if !finished_lessons(store).iter().any(|finished| finished == id) {
        let all = format!("{} {id}", store.get(LESSONS).unwrap_or_default());
        store.set(LESSONS, &all).ok();
    }
}
