//! What earlier versions stored must still open whole. The browser tests open the links.

use hoplab::formats::{definitions, import};
use hoplab::library::{Library, MemoryStore};
use serde_json::{Value, json};

const SAVED: &str = include_str!("../../formats/1/saved.json");

/// Whatever a later format adds is allowed, as long as all of `old` is still there.
fn assert_holds(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, value) in fields.iter().filter(|(name, _)| *name != "format") {
                assert_holds(&new[name], value, &format!("{path}.{name}"));
            }
        }
        (Value::Array(items), Value::Array(old)) if items.len() == old.len() => {
            items.iter().zip(old).for_each(|(new, old)| assert_holds(new, old, path));
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

fn assert_opens_as(source: &str, expected: &Value) {
    let opened = import(source).unwrap();
    assert_eq!(opened.notes, []);
    assert_eq!(
        opened.document.inventory(),
        "2 vhosts, 5 exchanges, 4 queues, 8 bindings, 1 policy, 3 clients"
    );
    assert_holds(&json!(definitions::write(&opened.document)), expected, "");
}

#[test]
fn the_saved_file_and_the_browsers_copy_open_whole() {
    let saved = serde_json::from_str(SAVED).unwrap();
    assert_opens_as(SAVED, &saved);
    let storage: Value =
        serde_json::from_str(include_str!("../../formats/1/storage.json")).unwrap();
    assert_opens_as(storage[storage["hoplab.current"].as_str().unwrap()].as_str().unwrap(), &saved);
}

#[test]
fn the_text_form_opens_as_the_saved_file_without_positions() {
    let mut saved: Value = serde_json::from_str(SAVED).unwrap();
    saved["hoplab"]["positions"] = json!([]);
    assert_opens_as(include_str!("../../formats/1/text.hoplab"), &saved);
}

#[test]
fn the_saved_file_routes_as_it_did() {
    for (header, queues) in [("kg=1", json!(["billing"])), ("kg=1.0", json!(["审计"]))] {
        let call = ["route", "-", "--exchange", "orders", "--key", "weighed", "--json", "--header"];
        let (_, output, _) = crate::cli::call(&[&call[..], &[header]].concat(), SAVED);
        assert_eq!(serde_json::from_str::<Value>(&output).unwrap()["queues"], queues);
    }
}

#[test]
fn the_storage_of_format_2_opens_whole() {
    let sample: Value = serde_json::from_str(include_str!("../../formats/2/storage.json")).unwrap();
    let texts = |table: &str| {
        let entries = sample[table].as_object().unwrap().iter();
        entries.map(|(key, text)| (key.clone(), text.as_str().unwrap().to_string())).collect()
    };
    let store = MemoryStore::default();
    store.disk.borrow_mut().texts = texts("localStorage");
    store.disk.borrow_mut().large = texts("indexedDB");
    let mut library = Library::new(Box::new(store));

    let mut opened = Vec::new();
    for row in library.list() {
        library.restore(&row.key).unwrap();
        let work = library.open(&row.key, 1).unwrap().work;
        opened.push((work.document.title.clone(), row.deleted.is_some(), row.is_copy));
    }
    let expected = [("Deleted", true, false), ("Large", false, true), ("Drafted", false, false)];
    assert_eq!(opened, expected.map(|(title, deleted, copy)| (title.to_string(), deleted, copy)));
    let work = library.resume(1).unwrap().work;
    assert_eq!(work.draft.text.as_deref(), Some("queue billing\nqeueu typo"));
    assert_eq!(work.draft.field.unwrap().text, "Half a tit");
    assert_eq!(work.source_file.unwrap().left_out, ["2 users"]);
}

#[test]
fn groups_and_notes_open_whole() {
    let saved = include_str!("../../formats/3/groups.json");
    let mut expected: Value = serde_json::from_str(saved).unwrap();
    let opened = import(saved).unwrap();
    assert_eq!(opened.notes, []);
    assert_holds(&json!(definitions::write(&opened.document)), &expected, "");

    for key in ["positions", "annotation_positions", "layouts"] {
        expected["hoplab"].as_object_mut().unwrap().remove(key).unwrap();
    }
    let opened = import(include_str!("../../formats/3/groups.hoplab")).unwrap();
    assert_holds(&json!(definitions::write(&opened.document)), &expected, "");
}
