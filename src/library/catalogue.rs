//! Which diagrams a store holds, which are deleted, and which was open last.

use super::record::{Body, Record};
use super::{OpenError, Store, StoreError};

/// How long a deleted diagram can be restored.
pub const DAYS_KEPT: u64 = 30;
const DAY_MILLIS: u64 = 24 * 60 * 60 * 1000;

/// The key of the first diagram. Those of the others start with it.
const FIRST: &str = "hoplab.document";
/// Holds a diagram's key. `www/hoplab.js` reads it too, to offer that when the wasm fails.
const CURRENT: &str = "hoplab.current";

/// One row of My diagrams.
pub struct StoredDocument {
    pub key: String,
    /// Its name and what it holds.
    pub summary: Result<(String, String), OpenError>,
    /// When it was last saved, as the user writes dates. Format 1 did not say.
    pub changed: Option<String>,
    /// When it was deleted, in the same way.
    pub deleted: Option<String>,
    /// It was split off a diagram that another tab had changed or deleted.
    pub is_copy: bool,
    /// It holds typing that has not entered the document.
    pub has_draft: bool,
}

/// Newest first.
fn keys(store: &dyn Store) -> Vec<String> {
    let mut keys = Vec::new();
    for key in store.keys().into_iter().filter(|key| key.starts_with(FIRST)) {
        keys.insert(keys.partition_point(|other| *other > key), key);
    }
    keys
}

fn record(store: &dyn Store, key: &str) -> Option<Record> {
    store.get(key).map(|text| Record::read(&text))
}

/// Keys sort by age.
pub(super) fn free_key(store: &dyn Store) -> String {
    if keys(store).is_empty() {
        return FIRST.into();
    }
    let mut later = (store.now()..).map(|time| format!("{FIRST}.{time}"));
    later.find(|key| store.get(key).is_none()).unwrap_or_default()
}

/// This tab's, so that a reload keeps its diagram, or else that of any tab.
pub(super) fn current(store: &dyn Store) -> Option<String> {
    let remembered = [store.get_for_tab(CURRENT), store.get(CURRENT)].into_iter().flatten();
    let mut candidates = remembered.chain(keys(store));
    candidates.find(|key| record(store, key).is_some_and(|record| record.deleted.is_none()))
}

pub(super) fn set_current(store: &mut dyn Store, key: &str) {
    store.set_for_tab(CURRENT, key);
    store.set(CURRENT, key).ok();
}

/// The document as JSON or, if the record is not understood, all of that.
pub(super) fn text(store: &dyn Store, key: &str) -> Result<String, OpenError> {
    record(store, key).ok_or(OpenError::Gone)?.text(store)
}

pub(super) fn set_deleted(
    store: &mut dyn Store,
    key: &str,
    is_deleted: bool,
) -> Result<(), StoreError> {
    match record(store, key) {
        Some(mut record) if record.body != Body::Erased => {
            record.deleted = is_deleted.then(|| store.now());
            store.set(key, &record.write())
        }
        _ => Ok(()),
    }
}

pub(super) fn erase(store: &mut dyn Store, key: &str) {
    let Some(old) = record(store, key) else { return };
    let marker = Record { deleted: Some(store.now()), ..Record::default() };
    if store.set(key, &marker.write()).is_err() {
        store.remove(key);
    }
    if let Some(id) = old.large_id() {
        store.remove_large(id);
    }
}

/// Removes what was deleted long ago, and the large texts of saves that never finished.
pub(super) fn sweep(store: &mut dyn Store) {
    let now = store.now();
    let mut in_use = Vec::new();
    for key in keys(store) {
        let Some(text) = store.get(&key) else { continue };
        let deleted = Record::read(&text).deleted;
        if deleted.is_some_and(|time| time + DAYS_KEPT * DAY_MILLIS < now) {
            store.remove(&key);
        } else {
            in_use.push(text);
        }
    }
    for id in store.large_ids() {
        // Another tab may be about to name a recent one.
        let written = id.split('.').next().and_then(|time| time.parse::<u64>().ok());
        let is_old = written.is_some_and(|time| time.saturating_add(DAY_MILLIS) < now);
        // Searching the text also spares those that a later format names.
        if is_old && !in_use.iter().any(|text| text.contains(&id)) {
            store.remove_large(&id);
        }
    }
}

/// Newest first, with those that can be restored.
pub(super) fn list(store: &dyn Store) -> Vec<StoredDocument> {
    let mut list = Vec::new();
    for key in keys(store) {
        let Some(record) = record(store, &key) else { continue };
        if record.body == Body::Erased {
            continue;
        }
        list.push(StoredDocument {
            key,
            summary: summary(&record, store),
            changed: record.changed.map(|time| store.date(time)),
            deleted: record.deleted.map(|time| store.date(time)),
            is_copy: record.is_copy,
            has_draft: record.draft != Default::default(),
        });
    }
    list
}

fn summary(record: &Record, store: &dyn Store) -> Result<(String, String), OpenError> {
    if let Some(summary) = &record.summary {
        return Ok(summary.clone());
    }
    let document = record.work(store)?.document;
    Ok((document.name().into(), document.inventory()))
}
