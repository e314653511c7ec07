//! The site's saving, over a store that is full, blocked or shared with a second tab.

use crate::support::user::User;
use hoplab::editor::{Action, Edit, Editor, Effect, StorageMsg};
use hoplab::library::{MemoryStore, Store};
use hoplab::player::Options;

fn site(store: &MemoryStore) -> Editor {
    Editor::with_store(Options::default(), Box::new(store.clone()))
}

fn save_as(editor: &mut Editor, title: &str) {
    editor.send(Edit::SetTitle(title.into()));
    editor.send(StorageMsg::Save);
}

fn title_after_reload(store: &MemoryStore) -> String {
    site(store).document().title.clone()
}

fn banner(editor: &Editor) -> String {
    let banner = editor.storage().unwrap().banner(editor.workspace());
    banner.map(|banner| banner.text).unwrap_or_default()
}

fn press_in_banner(editor: &mut Editor, label: &str) -> Vec<Effect> {
    let buttons = editor.storage().unwrap().banner(editor.workspace()).unwrap().buttons;
    editor.send(buttons.into_iter().find(|button| button.label == label).expect(label).msg)
}

/// The word in the header, and whether closing the tab asks first.
fn status(editor: &Editor) -> (&str, bool) {
    let storage = editor.storage().unwrap();
    (storage.status(editor.workspace()), storage.has_unsaved_work())
}

#[test]
fn a_full_store_keeps_the_older_version_until_there_is_room() {
    let store = MemoryStore::default();
    let mut editor = site(&store);
    save_as(&mut editor, "Old");
    let used = store.disk.borrow().texts.values().map(String::len).sum();
    store.disk.borrow_mut().quota = Some(used);
    save_as(&mut editor, "New and longer");
    assert!(banner(&editor).contains("storage is full"));
    assert_eq!(status(&editor), ("not saved", true));
    assert_eq!(title_after_reload(&store), "Old");

    store.disk.borrow_mut().quota = None;
    editor.send(StorageMsg::Save);
    assert_eq!((&*banner(&editor), status(&editor)), ("", ("saved", false)));
    assert_eq!(title_after_reload(&store), "New and longer");
}

#[test]
fn work_that_did_not_fit_is_not_forgotten_behind_another_diagram() {
    let store = MemoryStore::default();
    store.disk.borrow_mut().quota = Some(500);
    let mut editor = site(&store);
    save_as(&mut editor, "Too large");
    editor.send(Action::New);
    editor.send(StorageMsg::Save);
    assert_eq!(status(&editor), ("saved", true));
    editor.undo();
    assert_eq!(editor.document().title, "Too large");
}

#[test]
fn a_blocked_store_says_so_at_once_and_offers_a_file() {
    let store = MemoryStore::default();
    store.disk.borrow_mut().is_blocked = true;
    let mut editor = site(&store);
    assert!(banner(&editor).contains("blocks storage"));
    save_as(&mut editor, "Mine");
    assert_eq!((status(&editor), store.keys()), (("not saved", true), vec![]));
    let effects = press_in_banner(&mut editor, "Save as a file");
    assert!(matches!(&effects[..], [Effect::Download { text, .. }] if text.contains("Mine")));
}

#[test]
fn no_tab_writes_over_another_until_the_user_chooses() {
    for is_told in [true, false] {
        for (choice, kept) in [("Load the other tab's", "Theirs"), ("Keep this one", "Ours")] {
            let store = MemoryStore::default();
            let mut editor = site(&store);
            save_as(&mut editor, "Shared");
            save_as(&mut site(&store.new_tab()), "Theirs");
            if is_told {
                editor.send(StorageMsg::StoreChanged);
                assert!(banner(&editor).contains("Another tab"));
            }
            save_as(&mut editor, "Ours");
            assert_eq!(status(&editor), ("not saved", true));
            assert_eq!(title_after_reload(&store), "Theirs");

            press_in_banner(&mut editor, choice);
            assert_eq!((&*editor.document().title, status(&editor)), (kept, ("saved", false)));
            assert_eq!(title_after_reload(&store), kept);
        }
    }
}

#[test]
fn two_tabs_keep_a_diagram_each() {
    let store = MemoryStore::default();
    let other_store = store.new_tab();
    let mut editor = site(&store);
    save_as(&mut editor, "First");
    let mut other = site(&other_store);
    other.send(Action::New);
    save_as(&mut other, "Second");
    editor.send(StorageMsg::StoreChanged);
    assert_eq!(banner(&editor), "");
    assert_eq!([&store, &other_store].map(title_after_reload), ["First", "Second"]);
}

#[test]
fn what_cannot_be_read_is_not_saved_over() {
    let mut store = MemoryStore::default();
    store.set("hoplab.document", "{\"queues\": [").unwrap();
    let mut editor = site(&store);
    save_as(&mut editor, "Mine");
    assert!(banner(&editor).contains("cannot be read"));
    assert_eq!(store.get("hoplab.document").unwrap(), "{\"queues\": [");
    press_in_banner(&mut editor, "Replace it with this one");
    assert_eq!(title_after_reload(&store), "Mine");
}
