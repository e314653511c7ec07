//! Saves each document as it changes, and says so when it cannot.

use super::library;
use super::storage::{Storage, Trouble};
use crate::document::Document;
use crate::editor::actions::{DOWNLOAD, EXAMPLE};
use crate::editor::{Editor, Errand};
use crate::playback::Tone;
use crate::ui::bridge::host::Host;
use crate::ui::{Handle, browser, controls};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use std::cell::RefCell;
use std::rc::Rc;
use yew::{Html, html};

/// A run of edits, such as a held arrow key, is written once.
const DELAY_MILLIS: u32 = 150;

/// The storage of each of the editor's slots.
struct Shelves {
    all: Vec<Storage>,
    /// The slot and the document that were on show last, if that was the user's own.
    latest: Option<(u32, Rc<Document>)>,
}

impl Shelves {
    fn of(&mut self, slot: u32) -> &mut Storage {
        self.all.resize_with(self.all.len().max(slot as usize + 1), || Storage::new(None));
        &mut self.all[slot as usize]
    }

    /// Notes what is on show. What was there before is saved first, or dropped if it is blank.
    fn follow(&mut self, editor: &Editor) {
        if let Some((slot, document)) = self.latest.take_if(|(slot, _)| *slot != editor.slot()) {
            let storage = self.of(slot);
            storage.save(&document);
            if storage.trouble.is_none() && *document == Document::default() {
                storage.key.take().inspect(|key| library::remove(key));
                storage.accept_stored();
            }
            self.of(editor.slot()).key.iter().for_each(|key| library::set_current(key));
        }
        self.of(editor.slot()).source_file = editor.source_file().cloned();
        let is_own = editor.visiting().is_none() || self.of(editor.slot()).key.is_some();
        self.latest = is_own.then(|| (editor.slot(), editor.document().clone()));
    }

    fn save(&mut self, editor: &Editor) {
        self.follow(editor);
        if self.latest.is_some() {
            self.of(editor.slot()).save(editor.document());
        }
    }

    fn is_saved(&mut self, editor: &Editor) -> bool {
        editor.visiting().is_some() && self.latest.is_none()
            || self.of(editor.slot()).is_saved(editor.document())
    }
}

pub struct Saving {
    shelves: Rc<RefCell<Shelves>>,
    handle: Handle,
    host: Host,
    /// The latest document that a save was started for.
    due: RefCell<Option<(Rc<Document>, Timeout)>>,
    /// As the page was last told.
    fragment: RefCell<String>,
    _listeners: [EventListener; 4],
}

impl PartialEq for Saving {
    fn eq(&self, other: &Saving) -> bool {
        self.handle == other.handle
    }
}

impl Saving {
    /// Opens what was saved or, on a first visit, the example.
    pub fn start(host: Host) -> Saving {
        let mut storage = Storage::new(library::current());
        storage.key.iter().for_each(|key| library::set_current(key));
        let stored = storage.read();
        let is_first_visit = stored.is_none();
        let mut editor = Editor::new(stored.unwrap_or_else(Editor::example));
        editor.playback.clock.reduced_motion = browser::prefers_reduced_motion();
        if is_first_visit {
            editor.demonstrate();
        } else {
            editor.set_source_file(storage.source_file.clone());
        }
        storage.mark_saved(editor.document());
        let (shelves, handle) = (
            Rc::new(RefCell::new(Shelves { all: vec![storage], latest: None })),
            Handle::new(editor),
        );

        let listen = |target: &web_sys::EventTarget, name, react: fn(&mut Shelves, &Editor, &_)| {
            let (shelves, handle) = (shelves.clone(), handle.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(target, name, options, move |event| {
                react(&mut shelves.borrow_mut(), &handle.read(), event);
                handle.redraw();
            })
        };
        let flush = |shelves: &mut Shelves, editor: &Editor, _: &_| shelves.save(editor);
        let _listeners = [
            listen(&window(), "pagehide", flush),
            listen(&document(), "visibilitychange", flush),
            listen(&window(), "beforeunload", |shelves, editor, event: &web_sys::Event| {
                shelves.save(editor);
                if !shelves.is_saved(editor) || shelves.all.iter().any(|it| it.is_behind) {
                    event.prevent_default();
                }
            }),
            listen(&window(), "storage", |shelves, editor, _| {
                shelves.of(editor.slot()).look_for_other_tab();
                shelves.save(editor);
            }),
        ];
        Saving {
            shelves,
            handle,
            host,
            due: RefCell::default(),
            fragment: RefCell::default(),
            _listeners,
        }
    }

    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Saves the document shortly, if it changed, and keeps the page's address true.
    pub fn follow(&self) {
        let editor = self.handle.read();
        let fragment = editor.visiting().unwrap_or_default();
        if *self.fragment.borrow() != fragment {
            self.fragment.replace(fragment.into());
            self.host.call("showFragment", fragment, "");
        }
        self.shelves.borrow_mut().follow(&editor);
        let is_due =
            self.due.borrow().as_ref().is_some_and(|it| Rc::ptr_eq(&it.0, editor.document()));
        if is_due || self.shelves.borrow_mut().is_saved(&editor) {
            return;
        }
        let (shelves, handle) = (self.shelves.clone(), self.handle.clone());
        let timeout = Timeout::new(DELAY_MILLIS, move || {
            shelves.borrow_mut().save(&handle.read());
            handle.redraw();
        });
        self.due.replace(Some((editor.document().clone(), timeout)));
    }

    pub fn run(&self, errand: &Errand) {
        let mut shelves = self.shelves.borrow_mut();
        self.handle.change(|editor| {
            shelves.save(editor);
            match errand {
                Errand::List => {}
                Errand::Open(key) => return open_stored(&mut shelves, editor, key),
                Errand::Resume => match library::current() {
                    Some(key) => return open_stored(&mut shelves, editor, &key),
                    None => return editor.run(&EXAMPLE),
                },
                Errand::Delete(key) => {
                    library::remove(key);
                    // Undo may bring it back, and then it is a new one.
                    let holders = shelves.all.iter_mut().filter(|it| it.key.as_ref() == Some(key));
                    holders.for_each(|it| *it = Storage::new(None));
                }
                Errand::FinishLesson(name) => return library::finish_lesson(name),
            }
            editor.dialogs.finished_lessons = library::finished_lessons();
            editor.dialogs.stored = library::list(shelves.of(editor.slot()).key.as_deref());
        });
    }

    pub fn status(&self, editor: &Editor) -> &'static str {
        let mut shelves = self.shelves.borrow_mut();
        match shelves.of(editor.slot()).trouble.clone() {
            _ if editor.lesson().is_some() => "lesson",
            Some(_) => "not saved",
            None if editor.visiting().is_some() => "saved once you edit",
            None if shelves.is_saved(editor) => "saved",
            None => "saving",
        }
    }

    pub fn banner(&self) -> Html {
        let slot = self.handle.read().slot();
        let Some(trouble) = self.shelves.borrow_mut().of(slot).trouble.clone() else {
            return Html::default();
        };
        let button = |label: &str, deed: fn(&mut Storage, &mut Editor, &Host)| {
            let (shelves, host) = (self.shelves.clone(), self.host.clone());
            controls::button(
                label,
                self.handle.click(move |it| deed(shelves.borrow_mut().of(slot), it, &host)),
            )
        };
        let overwrite = |storage: &mut Storage, editor: &mut Editor, _: &Host| {
            storage.accept_stored();
            storage.save(editor.document());
        };
        let buttons = match trouble {
            Trouble::Blocked | Trouble::Full => {
                vec![button(DOWNLOAD.label, |_, editor, _| editor.run(&DOWNLOAD))]
            }
            Trouble::Unreadable(_) => vec![
                button("Download it", |storage, _, host| {
                    host.call(
                        "download",
                        "hoplab-saved.json",
                        &storage.stored().unwrap_or_default(),
                    )
                }),
                button("Replace it with this one", overwrite),
            ],
            Trouble::OtherTab => vec![
                button("Load the other tab's", |storage, editor, _| {
                    if let Some(document) = storage.read() {
                        editor.open_in(editor.slot(), document);
                        storage.mark_saved(editor.document());
                    }
                }),
                button("Keep this one", overwrite),
            ],
        };
        html! { <div class="banner" role="alert"><p>{trouble.explanation()}</p>{buttons}</div> }
    }
}

fn open_stored(shelves: &mut Shelves, editor: &mut Editor, key: &str) {
    let mut storage = Storage::new(Some(key.into()));
    let Some(document) = storage.read() else {
        let cause = storage.trouble.map(|it| it.explanation());
        return editor
            .report(Tone::Bad, cause.unwrap_or("That diagram is no longer there.".into()));
    };
    // Work that could not be saved keeps its slot, where Undo finds it.
    match shelves.all.iter().position(|it| it.key.as_deref() == Some(key) && !it.is_behind) {
        Some(slot) => editor.open_in(slot as u32, document),
        None => editor.open(document),
    }
    editor.set_source_file(storage.source_file.clone());
    storage.mark_saved(editor.document());
    *shelves.of(editor.slot()) = storage;
    library::set_current(key);
}
