//! Which documents the browser holds, which was open last, and which lessons are finished.

use crate::editor::StoredDocument;
use crate::editor::export::SourceFile;
use crate::formats;
use wasm_bindgen::JsValue;
use web_sys::Storage;

/// The key of the first document. Those of the others start with it.
const FIRST: &str = "hoplab.document";
/// Holds a document's key. `www/hoplab.js` reads it too, to offer that when the wasm fails.
const CURRENT: &str = "hoplab.current";
/// With a document's key after it, holds what is known of the file that the document came from.
const SOURCE_OF: &str = "hoplab.source-of.";
const LESSONS: &str = "hoplab.lessons";

pub fn area() -> Option<Storage> {
    gloo::utils::window().local_storage().ok().flatten()
}

fn get(key: &str) -> Option<String> {
    area()?.get_item(key).ok().flatten()
}

fn keys() -> Vec<String> {
    let Some(area) = area() else { return Vec::new() };
    let mut keys = Vec::new();
    for key in (0..area.length().unwrap_or(0))
        .filter_map(|at| area.key(at).ok().flatten())
        .filter(|key| key.starts_with(FIRST))
    {
        keys.insert(keys.partition_point(|other| *other > key), key);
    }
    keys
}

/// Keys sort by age.
pub fn free_key() -> String {
    let first = keys().is_empty().then(|| FIRST.into());
    let later = (js_sys::Date::now() as u64..).map(|time| format!("{FIRST}.{time}"));
    first.into_iter().chain(later).find(|key| get(key).is_none()).unwrap_or_default()
}

/// This tab's memory, so that a reload keeps its document, and then that of all tabs.
fn memories() -> impl Iterator<Item = Storage> {
    [gloo::utils::window().session_storage().ok().flatten(), area()].into_iter().flatten()
}

pub fn current() -> Option<String> {
    let mut remembered = memories().filter_map(|it| it.get_item(CURRENT).ok().flatten());
    remembered.find(|key| get(key).is_some()).or_else(|| keys().into_iter().next())
}

pub fn set_current(key: &str) {
    memories().for_each(|it| _ = it.set_item(CURRENT, key));
}

pub fn remove(key: &str) {
    area().map(|area| area.remove_item(key));
    set_source_file(key, None).ok();
}

/// The file that the document of this key was opened from.
pub fn source_file(key: &str) -> Option<SourceFile> {
    SourceFile::from_json(&get(&format!("{SOURCE_OF}{key}"))?)
}

/// Fails as writing to storage does.
pub fn set_source_file(key: &str, file: Option<&SourceFile>) -> Result<(), JsValue> {
    let Some(area) = area() else { return Ok(()) };
    let key = format!("{SOURCE_OF}{key}");
    match file {
        Some(file) => area.set_item(&key, &file.to_json()),
        None => area.remove_item(&key),
    }
}

/// Newest first.
pub fn list(open: Option<&str>) -> Vec<StoredDocument> {
    let each = keys().into_iter().filter_map(|key| {
        let text = get(&key)?;
        let summary = formats::read_document(&text)
            .map(|it| (it.name().into(), it.inventory()))
            .map_err(String::from);
        Some(StoredDocument {
            is_open: open == Some(&key),
            key,
            text: if summary.is_ok() { String::new() } else { text },
            summary,
        })
    });
    each.collect()
}

pub fn finished_lessons() -> Vec<String> {
    get(LESSONS).unwrap_or_default().split_whitespace().map(String::from).collect()
}

pub fn finish_lesson(name: &str) {
    if !finished_lessons().iter().any(|it| it == name) {
        area().map(|area| {
            area.set_item(LESSONS, &format!("{} {name}", get(LESSONS).unwrap_or_default()))
        });
    }
}
