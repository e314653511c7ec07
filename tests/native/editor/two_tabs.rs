//! Two tabs over one store, used at random. Nothing that a user made is gone unless they deleted it.
//!
//! Each edit and each piece of typing adds a name that is used once, so that it can be looked for.

use super::saving::site;
use crate::support::user::{User, fields};
use crate::support::{for_seeds, pick};
use fastrand::Rng;
use hoplab::editor::{Action, DialogMsg, Edit, Editor, Msg, PanelMsg, StorageMsg, Tab, TextMsg};
use hoplab::formats::definitions;
use hoplab::library::{Library, MemoryStore, Work};
use hoplab::topology::{ExchangeType, Kind, NodeId};
use std::collections::BTreeSet;

type Marks = BTreeSet<String>;

fn marks_in(work: &Work) -> Marks {
    let typed = work.draft.text.as_deref().unwrap_or_default();
    let field = work.draft.field.as_ref().map_or("", |draft| &draft.text);
    let text = format!("{} {typed} {field}", definitions::write(&work.document));
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| word.starts_with("mark")).map(String::from).collect()
}

struct Browser {
    tabs: [(MemoryStore, Editor); 2],
    /// What has been made, less what a user has undone, typed over or deleted.
    expected: Marks,
    made: usize,
}

impl Browser {
    fn library(&self) -> Library {
        Library::new(Box::new(self.tabs[0].0.new_tab()))
    }

    fn stored_marks(&self, key: &str) -> Marks {
        self.library().open(key, 1).map(|loaded| marks_in(&loaded.work)).unwrap_or_default()
    }

    /// Does something to the diagram on show. What that takes off it, the user has removed.
    fn change(&mut self, tab: usize, act: impl FnOnce(&mut Editor, String)) {
        self.made += 1;
        let editor = &mut self.tabs[tab].1;
        let slot = editor.workspace().slot();
        let before = marks_in(&editor.workspace().work());
        act(editor, format!("mark{}", self.made));
        assert_eq!(editor.workspace().slot(), slot, "an edit or an undo left the diagram");
        let after = marks_in(&editor.workspace().work());
        self.expected.retain(|mark| !before.contains(mark) || after.contains(mark));
        self.expected.extend(after.difference(&before).cloned());
    }

    /// The page saves as it goes, and asks the user to stay while anything is being written.
    fn leave(&mut self, tab: usize) {
        let (store, editor) = &mut self.tabs[tab];
        editor.send(StorageMsg::Save);
        store.disk.borrow_mut().finish_writing();
        editor.send(StorageMsg::StoreChanged);
        assert!(!editor.storage().unwrap().has_unsaved_work());
    }

    fn reload(&mut self, tab: usize) {
        self.leave(tab);
        let (store, editor) = &mut self.tabs[tab];
        let is_saved = editor.storage().unwrap().status(editor.workspace()) == "saved";
        let shown = marks_in(&editor.workspace().work());
        *editor = site(store);
        let back = marks_in(&editor.workspace().work());
        assert!(!is_saved || back.is_superset(&shown), "it said “saved” of {shown:?}");
    }

    fn delete(&mut self, tab: usize, key: String) {
        self.tabs[tab].1.send(StorageMsg::List);
        let (storage, slot) =
            (self.tabs[tab].1.storage().unwrap(), self.tabs[tab].1.workspace().slot());
        if storage.library().key(slot) != Some(&key) {
            self.expected = &self.expected - &self.stored_marks(&key);
            self.tabs[tab].1.send(DialogMsg::Delete(key));
        }
    }

    fn step(&mut self, rng: &mut Rng) {
        let tab = rng.usize(..2);
        let keys: Vec<String> = self.library().list().into_iter().map(|row| row.key).collect();
        let key = (!keys.is_empty()).then(|| pick(rng, &keys));
        let editor = &mut self.tabs[tab].1;
        match (rng.usize(..20), key) {
            (0..4, _) => self.change(tab, |editor, mark| {
                editor.send(Edit::AddNode(NodeId::new(Kind::Queue, &mark), ExchangeType::Direct));
            }),
            (4..6, _) => self.change(tab, |editor, mark| type_line(editor, mark, rng)),
            (6, _) => self.change(tab, half_type_title),
            (7..9, _) => {
                let action = pick(rng, &[Action::Undo, Action::Undo, Action::Redo]);
                self.change(tab, |editor, _| _ = editor.send(action));
            }
            (9..11, _) => _ = editor.send(pick(rng, &[Action::New, Action::Back])),
            (11..13, Some(key)) => _ = editor.send(StorageMsg::Open(key)),
            (13, Some(key)) => self.delete(tab, key),
            (14, Some(key)) => _ = editor.send(StorageMsg::Restore(key)),
            (15, _) => {
                if let Some(banner) = editor.storage().unwrap().banner(editor.workspace()) {
                    editor.send(banner.buttons[rng.usize(..banner.buttons.len())].msg.clone());
                }
            }
            (16, _) => self.reload(tab),
            (17, _) => _ = editor.send(StorageMsg::StoreChanged),
            (18, _) => self.tabs[0].0.disk.borrow_mut().finish_writing(),
            _ => _ = editor.send(StorageMsg::Save),
        }
        self.tabs[0].0.disk.borrow_mut().now += 1000;
    }
}

/// It may have a typo, and may not be read before the next thing happens.
fn type_line(editor: &mut Editor, mark: String, rng: &mut Rng) {
    editor.send(PanelMsg::Show(Tab::Text));
    let old = fields(editor.sections(Tab::Text)).remove(0).value.cell();
    let word = pick(rng, &["queue", "queue", "qeueu"]);
    editor.send(TextMsg::Type(format!("{old}\n{word} {mark}")));
    if rng.bool() {
        editor.send(TextMsg::Finish);
    }
}

fn half_type_title(editor: &mut Editor, mark: String) {
    editor.send(Msg::pick(Vec::new()));
    let title = fields(editor.sections(Tab::Inspect)).remove(0);
    editor.send(title.on_type.unwrap()(mark));
}

#[test]
fn nothing_that_a_user_made_is_gone_unless_they_deleted_it() {
    for_seeds(60, |rng| {
        let store = MemoryStore::default();
        let mut first = site(&store);
        first.load("queue start").unwrap();
        first.send(StorageMsg::Save);
        let other = store.new_tab();
        let second = site(&other);
        let tabs = [(store, first), (other, second)];
        let mut browser = Browser { tabs, expected: Marks::new(), made: 0 };
        for _ in 0..60 {
            browser.step(rng);
        }
        browser.leave(0);
        browser.leave(1);
        let stored = browser.library().list().into_iter();
        let found: Marks = stored.flat_map(|row| browser.stored_marks(&row.key)).collect();
        assert_eq!(&browser.expected - &found, Marks::new(), "these are lost");
    });
}
