//! The site's saving, over a store that is full, blocked or shared with a second tab.

use crate::support::user::{User, buttons, fields};
use hoplab::editor::{Action, DialogMsg, DocumentMsg, Edit, Editor, Effect, LessonMsg, Msg};
use hoplab::editor::{PanelMsg, Source, StorageMsg, Tab, TextMsg};
use hoplab::library::{Library, MemoryStore, Store};
use hoplab::player::{DiagramMsg, Model, Options};
use hoplab::scene::Item;
use hoplab::topology::{Kind, NodeId};

const DAY: u64 = 24 * 60 * 60 * 1000;

pub fn site(store: &MemoryStore) -> Editor {
    Editor::with_store(Options::default(), Box::new(store.clone()))
}

/// The names of the diagrams that are not deleted, newest first.
fn names(store: &MemoryStore) -> Vec<String> {
    let stored = Library::new(Box::new(store.clone())).list().into_iter();
    stored.filter(|row| row.deleted.is_none()).map(|row| row.summary.unwrap().0).collect()
}

fn key_of(store: &MemoryStore, name: &str) -> String {
    let mut stored = Library::new(Box::new(store.clone())).list().into_iter();
    stored.find(|row| row.summary.as_ref().unwrap().0 == name).expect(name).key
}

fn fill(store: &MemoryStore) {
    let mut disk = store.disk.borrow_mut();
    disk.quota = Some(disk.texts.values().map(String::len).sum());
    disk.is_large_full = true;
}

fn finish_writing(editor: &mut Editor, store: &MemoryStore) {
    store.disk.borrow_mut().finish_writing();
    editor.send(StorageMsg::StoreChanged);
}

fn large_document(title: &str) -> String {
    let note = "x".repeat(600_000);
    format!(
        r#"{{"queues": [{{"name": "q", "note": "{note}"}}], "hoplab": {{"title": "{title}"}}}}"#
    )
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
    fill(&store);
    save_as(&mut editor, &"New and longer".repeat(9));
    finish_writing(&mut editor, &store);
    assert!(banner(&editor).contains("storage is full"));
    assert_eq!(status(&editor), ("not saved", true));
    assert_eq!(title_after_reload(&store), "Old");

    store.disk.borrow_mut().quota = None;
    editor.send(StorageMsg::Save);
    assert_eq!((&*banner(&editor), status(&editor)), ("", ("saved", false)));
    assert_eq!(title_after_reload(&store), "New and longer".repeat(9));
}

#[test]
fn work_that_did_not_fit_is_not_forgotten_behind_another_diagram() {
    let store = MemoryStore::default();
    store.disk.borrow_mut().quota = Some(500);
    store.disk.borrow_mut().is_large_full = true;
    let mut editor = site(&store);
    save_as(&mut editor, "Too large");
    for _ in 0..20 {
        editor.load("queue q").unwrap();
        editor.send(Action::New);
        finish_writing(&mut editor, &store);
    }
    assert!(status(&editor).1);
    editor.send(Action::Documents);
    let mut buttons = buttons(editor.dialog().unwrap().1).into_iter();
    editor.send(buttons.find(|button| button.label == "Open").unwrap().msg);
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
fn a_conflict_keeps_both_versions_whatever_is_chosen() {
    for is_told in [true, false] {
        for (choice, shown) in [("Load the other tab's", "Theirs"), ("Keep both", "Ours")] {
            let store = MemoryStore::default();
            let mut editor = site(&store);
            save_as(&mut editor, "Shared");
            save_as(&mut site(&store.new_tab()), "Theirs");
            if is_told {
                editor.send(StorageMsg::StoreChanged);
                assert!(banner(&editor).contains("Another tab changed"));
                assert_eq!(status(&editor), ("not saved", false));
            }
            save_as(&mut editor, "Ours");
            assert!(banner(&editor).contains("is saved as a copy"));
            assert_eq!(names(&store), ["Ours", "Theirs"]);

            press_in_banner(&mut editor, choice);
            assert_eq!((&*banner(&editor), status(&editor)), ("", ("saved", false)));
            assert_eq!((&*editor.document().title, &*title_after_reload(&store)), (shown, shown));
            assert_eq!(editor.can(Action::Undo), shown == "Ours");
            assert_eq!(names(&store), ["Ours", "Theirs"]);
        }
    }
}

#[test]
fn loading_the_other_tabs_version_with_no_change_here_makes_no_copy() {
    let store = MemoryStore::default();
    let mut editor = site(&store);
    save_as(&mut editor, "Shared");
    save_as(&mut site(&store.new_tab()), "Theirs");
    editor.send(StorageMsg::StoreChanged);
    press_in_banner(&mut editor, "Load the other tab's");
    editor.send(StorageMsg::Save);
    assert_eq!(names(&store), ["Theirs"]);
    assert!(!editor.can(Action::Undo) && !editor.can(Action::Back));
}

#[test]
fn each_diagram_has_its_own_history_until_another_tab_changes_it() {
    let store = MemoryStore::default();
    let mut editor = site(&store);
    save_as(&mut editor, "Alpha");
    editor.send(Action::New);
    assert_eq!((editor.can(Action::Undo), editor.offers()), (false, vec![Action::Back]));
    assert_eq!(editor.label(Action::Back), "Back to “Alpha”");
    save_as(&mut editor, "Beta");
    editor.send(Action::Back);
    assert_eq!((&*editor.document().title, editor.can(Action::Undo)), ("Alpha", true));

    let mut other = site(&store.new_tab());
    other.send(StorageMsg::Open(key_of(&store, "Beta")));
    save_as(&mut other, "Beta, changed");
    editor.send(Action::Back);
    assert_eq!((&*editor.document().title, editor.can(Action::Undo)), ("Beta, changed", false));
}

#[test]
fn a_deleted_diagram_stays_deleted_and_can_be_restored_for_thirty_days() {
    let store = MemoryStore::default();
    let mut editor = site(&store);
    save_as(&mut editor, "Doomed");
    let key = key_of(&store, "Doomed");
    let mut other = site(&store.new_tab());
    other.send(Action::New);
    save_as(&mut other, "Other");
    other.send(DialogMsg::Delete(key.clone()));
    assert!(!other.can(Action::Back));
    editor.send(Msg::from(StorageMsg::StoreChanged).then(StorageMsg::Save));
    assert_eq!(names(&store), ["Other"]);

    store.disk.borrow_mut().now += 29 * DAY;
    site(&store.new_tab());
    press_in_banner(&mut editor, "Restore it");
    assert_eq!((&*banner(&editor), status(&editor)), ("", ("saved", false)));
    assert_eq!(names(&store), ["Other", "Doomed"]);

    other.send(DialogMsg::Delete(key.clone()));
    editor.send(StorageMsg::StoreChanged);
    store.disk.borrow_mut().now += 31 * DAY;
    site(&store.new_tab());
    editor.send(StorageMsg::StoreChanged);
    assert_eq!(store.get(&key), None);
}

#[test]
fn a_large_document_replaces_the_old_version_only_once_it_is_written() {
    let mut store = MemoryStore::default();
    let format_1 = large_document("Old");
    store.set("hoplab.document", &format_1).unwrap();
    let mut editor = site(&store);
    for title in ["Abandoned", "New"] {
        save_as(&mut editor, title);
        assert_eq!(status(&editor), ("saving", true));
        assert_eq!(store.get("hoplab.document").as_ref(), Some(&format_1));
    }
    finish_writing(&mut editor, &store);
    assert_eq!(status(&editor), ("saved", false));
    assert!(store.get("hoplab.document").unwrap().len() < 1000);
    assert_eq!(site(&store).document(), editor.document());

    save_as(&mut editor, "Newer");
    finish_writing(&mut editor, &store);
    assert_eq!((store.large_ids().len(), &*title_after_reload(&store)), (1, "Newer"));
    store.start_writing_large("of a tab that was closed too soon");
    finish_writing(&mut editor, &store);
    store.disk.borrow_mut().now += 2 * DAY;
    assert_eq!((&*title_after_reload(&store), store.large_ids().len()), ("Newer", 1));
    editor.send(StorageMsg::Erase(key_of(&store, "Newer")));
    assert_eq!(store.large_ids().len(), 0);
}

#[test]
fn text_with_an_error_and_a_half_typed_field_come_back() {
    let store = MemoryStore::default();
    let mut editor = site(&store);
    editor.load("title Mine\nqueue q").unwrap();
    editor.send(PanelMsg::Show(Tab::Text));
    editor.send(Msg::from(TextMsg::Type("queue q\nqeueu r".into())).then(TextMsg::Finish));
    editor.select([Item::Node(NodeId::new(Kind::Queue, "q"))]);
    let name = fields(editor.sections(Tab::Inspect)).remove(0);
    editor.send(name.on_type.unwrap()("half".into()));
    assert_eq!(status(&editor), ("saving", true));
    editor.send(StorageMsg::Save);

    let mut reloaded = site(&store);
    reloaded.send(Msg::from(Action::New).then(Action::Back));
    let shown = |tab| fields(reloaded.sections(tab)).remove(0).value.cell();
    assert_eq!([shown(Tab::Text), shown(Tab::Inspect)], ["queue q\nqeueu r", "half"]);
    reloaded.press(Tab::Inspect, "Apply");
    assert!(reloaded.vhost().queue("half").is_some());
    assert_eq!(reloaded.workspace().draft().field, None);
}

#[test]
fn a_reload_returns_to_the_vhost_the_view_the_message_and_the_way_back() {
    let store = MemoryStore::default();
    let mut editor = site(&store);
    save_as(&mut editor, "Own");
    editor.load("queue a\nqueue b\nvhost other\nqueue c").unwrap();
    editor.send(DocumentMsg::ShowVhost(Some("other".into())));
    editor.type_key("half.typed");
    editor.send(Msg::from(DiagramMsg::ZoomBy(0.5)).then(PanelMsg::TurnTo(Tab::Log)));
    editor.send(StorageMsg::Save);

    let mut reloaded = site(&store);
    assert_eq!((&*reloaded.vhost().name, reloaded.tab()), ("other", Tab::Log));
    assert_eq!(reloaded.viewport(), editor.viewport());
    assert_eq!(reloaded.player().draft(), editor.player().draft());
    reloaded.send(Action::Back);
    assert_eq!(reloaded.document().title, "Own");
}

#[test]
fn a_reload_returns_to_the_step_of_a_lesson() {
    let text = include_str!("../../../www/lessons/topic.hoplab");
    let address = Source::Address { fragment: "lesson=topic".into(), message: None, focus: None };
    for source in [address, Source::File("mine.hoplab".into())] {
        let store = MemoryStore::default();
        let open = DocumentMsg::Open(text.into(), source.clone());
        let mut editor = site(&store);
        editor.send(Msg::from(open.clone()).then(LessonMsg::Next).then(LessonMsg::Next));
        editor.send(StorageMsg::Save);

        let mut reloaded = site(&store);
        if let Source::Address { .. } = source {
            reloaded.send(open);
        }
        let progress = |editor: &Editor| editor.lesson().map(|run| (run.at(), run.done().to_vec()));
        assert_eq!(progress(&reloaded), progress(&editor));
        assert_eq!(reloaded.vhost().bindings, editor.vhost().bindings);
    }
}

#[test]
fn undo_works_in_a_lesson_after_a_full_history() {
    let mut editor = site(&MemoryStore::default());
    for number in 0..510 {
        editor.send(Edit::SetTitle(number.to_string()));
    }
    editor.load(include_str!("../../../www/lessons/topic.hoplab")).unwrap();
    assert!(!editor.can(Action::Undo));
    editor.send(Action::AddQueue);
    assert!(editor.can(Action::Undo));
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
    for text in ["{\"queues\": [", r#"{"stored":3,"queues":[]}"#] {
        let mut store = MemoryStore::default();
        store.set("hoplab.document", text).unwrap();
        let mut editor = site(&store);
        assert!(banner(&editor).contains("cannot be read"));
        save_as(&mut editor, "Mine");
        let effects = press_in_banner(&mut editor, "Download it");
        assert!(matches!(&effects[..], [Effect::Download { text: got, .. }] if got == text));
        assert_eq!(store.get("hoplab.document").unwrap(), text);
        assert_eq!(title_after_reload(&store), "Mine");
    }
}
