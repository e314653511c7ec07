//! Saves as the document changes, and says so when it cannot.

use super::storage::{KEY, Storage, Trouble};
use super::{Handle, browser, controls};
use crate::document::Document;
use crate::editor::Editor;
use crate::editor::actions::DOWNLOAD;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::StorageEvent;
use yew::{Html, html};

/// A run of edits, such as a held arrow key, is written once.
const DELAY_MILLIS: u32 = 150;

pub struct Saving {
    storage: Rc<RefCell<Storage>>,
    handle: Handle,
    /// The latest document that a save was started for.
    due: RefCell<Option<(Rc<Document>, Timeout)>>,
    _listeners: [EventListener; 4],
}

impl PartialEq for Saving {
    fn eq(&self, other: &Saving) -> bool {
        self.handle == other.handle
    }
}

impl Saving {
    /// Opens what was saved or, on a first visit, the example.
    pub fn start() -> Saving {
        let mut storage = Storage::new();
        let stored = storage.read();
        let is_first_visit = stored.is_none();
        let mut editor = Editor::new(stored.unwrap_or_else(Editor::example));
        editor.playback.clock.reduced_motion = browser::prefers_reduced_motion();
        if is_first_visit {
            editor.demonstrate();
        }
        storage.mark_saved(editor.document());
        let (storage, handle) = (Rc::new(RefCell::new(storage)), Handle::new(editor));

        let listen = |target: &web_sys::EventTarget, name, react: fn(&mut Storage, &Editor, &_)| {
            let (storage, handle) = (storage.clone(), handle.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(target, name, options, move |event| {
                react(&mut storage.borrow_mut(), &handle.read(), event);
                handle.redraw();
            })
        };
        let flush = |storage: &mut Storage, editor: &Editor, _: &_| storage.save(editor.document());
        let _listeners = [
            listen(&window(), "pagehide", flush),
            listen(&document(), "visibilitychange", flush),
            listen(&window(), "beforeunload", |storage, editor, event: &web_sys::Event| {
                storage.save(editor.document());
                if !storage.is_saved(editor.document()) {
                    event.prevent_default();
                }
            }),
            listen(&window(), "storage", |storage, editor, event| {
                // Clearing the storage names no key.
                if event.unchecked_ref::<StorageEvent>().key().is_none_or(|key| key == KEY) {
                    storage.look_for_other_tab();
                    storage.save(editor.document());
                }
            }),
        ];
        Saving { storage, handle, due: RefCell::default(), _listeners }
    }

    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Saves the document shortly, if it changed.
    pub fn follow(&self) {
        let document = self.handle.read().document().clone();
        let is_due = self.due.borrow().as_ref().is_some_and(|it| Rc::ptr_eq(&it.0, &document));
        if is_due || self.storage.borrow().is_saved(&document) {
            return;
        }
        let (storage, handle) = (self.storage.clone(), self.handle.clone());
        let timeout = Timeout::new(DELAY_MILLIS, move || {
            storage.borrow_mut().save(handle.read().document());
            handle.redraw();
        });
        self.due.replace(Some((document, timeout)));
    }

    pub fn status(&self, editor: &Editor) -> &'static str {
        let storage = self.storage.borrow();
        match storage.trouble {
            Some(_) => "not saved",
            None if storage.is_saved(editor.document()) => "saved",
            None => "saving",
        }
    }

    pub fn banner(&self) -> Html {
        let Some(trouble) = self.storage.borrow().trouble.clone() else { return Html::default() };
        let button = |label: &str, deed: fn(&mut Storage, &mut Editor)| {
            let storage = self.storage.clone();
            controls::button(
                label,
                self.handle.click(move |it| deed(&mut storage.borrow_mut(), it)),
            )
        };
        let overwrite = |storage: &mut Storage, editor: &mut Editor| {
            storage.accept_stored();
            storage.save(editor.document());
        };
        let buttons = match trouble {
            Trouble::Blocked | Trouble::Full => {
                vec![button(DOWNLOAD.label, |_, editor| editor.run(&DOWNLOAD))]
            }
            Trouble::Unreadable(_) => vec![
                button("Download it", |storage, _| {
                    browser::download("hoplab-saved.json", &storage.stored().unwrap_or_default());
                }),
                button("Replace it with this one", overwrite),
            ],
            Trouble::OtherTab => vec![
                button("Load the other tab's", |storage, editor| {
                    if let Some(document) = storage.read() {
                        editor.open(document);
                        storage.mark_saved(editor.document());
                    }
                }),
                button("Keep this one", overwrite),
            ],
        };
        html! { <div class="banner" role="alert"><p>{trouble.explanation()}</p>{buttons}</div> }
    }
}
