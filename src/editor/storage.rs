//! Saves the site's diagrams as they change, and says so when it cannot.

use super::place::Place;
use super::workspace::{WayBack, Workspace};
use super::{
    Action, CompareMsg, Context, DialogMsg, DocumentMsg, Effect, Msg, Out, Source, StorageMsg,
};
use crate::form::Button;
use crate::library::{Conflict, Library, Loaded, OpenError, Slot, StoredDocument, Trouble, Work};
use crate::playback::Tone;
use std::rc::Rc;

/// What is shown across the page while saving needs the user's attention.
pub struct Banner {
    pub text: String,
    pub buttons: Vec<Button<Msg>>,
}

/// See the module.
pub struct Storage {
    library: Library,
    /// As the page was last told.
    fragment: String,
    /// Where the user was before the page was reloaded, until they are there again.
    place: Option<Place>,
    /// As they were last listed.
    documents: Vec<StoredDocument>,
    finished_lessons: Vec<String>,
}

impl Storage {
    /// With the message that opens what was open last or, on a first visit, the example.
    pub(super) fn start(mut library: Library) -> (Storage, Msg) {
        const FIRST_SLOT: Slot = 1;
        let place = library.place().and_then(|json| Place::read(&json));
        let mut start = match library.resume(FIRST_SLOT) {
            Some(loaded) => opening(loaded),
            None => {
                let work = Work { document: Rc::new(super::example()), ..Work::default() };
                opening(Loaded { slot: FIRST_SLOT, work, is_saved: true })
                    .then(DocumentMsg::Demonstrate)
            }
        };
        if let Some(place) = &place {
            if let Some((key, name)) = &place.way_back
                && library.key(FIRST_SLOT) != Some(key)
            {
                let slot = FIRST_SLOT + 1;
                library.reserve(slot, key);
                start =
                    start.then(DocumentMsg::SetWayBack(Some(WayBack { slot, name: name.clone() })));
            }
            if let Some(text) = &place.lesson_text {
                let lesson = DocumentMsg::Open(text.as_str().into(), Source::Script);
                start = start.then(Msg::Attempt(Box::new(lesson.into())));
            }
        }
        let storage = Storage {
            library,
            fragment: String::new(),
            place,
            documents: Vec::new(),
            finished_lessons: Vec::new(),
        };
        (storage, start.then(StorageMsg::ResumePlace))
    }

    /// The rows of My diagrams.
    pub fn documents(&self) -> &[StoredDocument] {
        &self.documents
    }

    /// Their ids.
    pub fn finished_lessons(&self) -> &[String] {
        &self.finished_lessons
    }

    /// What is stored, and what is not.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Whether [`StorageMsg::Save`] has anything to write.
    pub fn needs_saving(&self) -> bool {
        !self.library.is_saved()
    }

    /// Whether closing the tab would lose anything.
    pub fn has_unsaved_work(&self) -> bool {
        self.needs_saving() || self.library.unsaved().next().is_some()
    }

    /// The word or two in the header. It is "saved" only if all on screen would come back.
    pub fn status(&self, workspace: &Workspace) -> &'static str {
        if workspace.is_in_lesson() {
            return "lesson";
        }
        match self.library.trouble(workspace.slot()) {
            Some(Trouble::Store(_) | Trouble::Conflict { has_copy: false, .. }) => "not saved",
            _ if !self.library.is_saved() => "saving",
            _ if self.library.key(workspace.slot()).is_none() => "saved once you edit",
            _ => "saved",
        }
    }

    /// See [`Banner`].
    pub fn banner(&self, workspace: &Workspace) -> Option<Banner> {
        let trouble = self.library.trouble(workspace.slot())?;
        let text = trouble.to_string();
        let Trouble::Conflict { key, conflict, has_copy } = trouble else {
            let buttons = vec![Button::new(Action::Download.label(), Action::Download)];
            return Some(Banner { text, buttons });
        };
        let buttons = match conflict {
            Conflict::Changed => vec![
                Button::new("Keep both", StorageMsg::KeepBoth),
                Button::new("Load the other tab's", StorageMsg::Open(key)),
            ],
            Conflict::Deleted if has_copy => vec![Button::new("Dismiss", StorageMsg::KeepBoth)],
            Conflict::Deleted => vec![
                Button::new("Restore it", StorageMsg::Restore(key)),
                Button::new(Action::Documents.label(), Action::Documents),
            ],
            Conflict::NotOpened(_) => vec![
                Button::new("Download it", StorageMsg::Download(key)),
                Button::new("Dismiss", StorageMsg::KeepBoth),
            ],
        };
        Some(Banner { text, buttons })
    }

    /// Tells the library what is on show, and keeps the page's address true.
    pub(super) fn refresh(&mut self, workspace: &Workspace, out: &mut Out) {
        let fragment = workspace.visiting().unwrap_or_default();
        if self.fragment != fragment {
            self.fragment = fragment.into();
            out.effect(Effect::ShowFragment(fragment.into()));
        }
        self.library.follow(workspace.slot(), workspace.work(), workspace.visiting().is_some());
        // Loading another tab's version leaves an older one of the same diagram behind.
        if let Some(key) = self.library.key(workspace.slot())
            && workspace.way_back().is_some_and(|back| self.library.key(back.slot) == Some(key))
        {
            out.send(DocumentMsg::SetWayBack(None));
        }
    }

    /// Notes where the user is, for a reload.
    pub(super) fn remember(&mut self, mut place: Place, workspace: &Workspace) {
        place.diagram = self.identity(workspace);
        if let Some(back) = workspace.way_back()
            && let Some(key) = self.library.key(back.slot)
        {
            place.way_back = Some((key.into(), back.name.clone()));
        }
        self.library.set_place(&place.write());
    }

    fn identity(&self, workspace: &Workspace) -> String {
        match workspace.visiting() {
            Some(fragment) => format!("#{fragment}"),
            None => self.library.key(workspace.slot()).unwrap_or_default().into(),
        }
    }

    pub(super) fn update(&mut self, msg: StorageMsg, cx: Context, out: &mut Out) {
        let workspace = cx.workspace;
        match msg {
            StorageMsg::Save => self.library.save(),
            StorageMsg::MarkSaved => self.library.mark_saved(),
            StorageMsg::StoreChanged => self.follow_store(cx),
            StorageMsg::List => {
                self.library.save();
                self.documents = self.library.list();
                self.finished_lessons = self.library.finished_lessons();
            }
            StorageMsg::Open(key) => {
                self.library.save();
                show(self.library.open(&key, workspace.free_slot()), out);
            }
            StorageMsg::Reopen(slot) => match self.library.reopen(slot, workspace.free_slot()) {
                // A lesson is to be left in any case.
                Some(Err(error)) if workspace.is_in_lesson() => {
                    out.send(DocumentMsg::OpenBlank);
                    show(Err(error), out);
                }
                Some(opened) => show(opened, out),
                None => out.send(DocumentMsg::Resume(slot)),
            },
            StorageMsg::Resume => match self.library.current() {
                Some(key) => out.send(StorageMsg::Open(key)),
                None => out.send(Action::Example),
            },
            StorageMsg::ResumePlace => {
                let identity = self.identity(workspace);
                if let Some(place) = self.place.take_if(|place| place.diagram == identity) {
                    out.send(Msg::Attempt(Box::new(Msg::All(place.messages(cx)))));
                }
            }
            StorageMsg::Delete(key) => self.delete(key, workspace, out),
            StorageMsg::Restore(key) => {
                if let Err(error) = self.library.restore(&key) {
                    out.send(DialogMsg::Report(Tone::Bad, error.to_string()));
                }
                self.follow_store(cx);
            }
            StorageMsg::Erase(key) => {
                self.library.erase(&key);
                out.send(StorageMsg::List);
            }
            StorageMsg::FinishLesson(id) => self.library.finish_lesson(id),
            StorageMsg::KeepBoth => self.library.keep_both(workspace.slot()),
            StorageMsg::Compare(key, name) => match self.library.text(&key) {
                Ok(text) => out.send(CompareMsg::With(name, Some(text.into()))),
                Err(error) => out.send(DialogMsg::Report(Tone::Bad, error.to_string())),
            },
            StorageMsg::Download(key) => match self.library.text(&key) {
                Ok(text) => out.effect(Effect::Download { name: "hoplab-saved.json".into(), text }),
                Err(error) => out.send(DialogMsg::Report(Tone::Bad, error.to_string())),
            },
        }
    }

    fn follow_store(&mut self, cx: Context) {
        self.library.follow_store();
        if cx.player.chrome().popup().is_some() {
            self.documents = self.library.list();
        }
    }

    fn delete(&mut self, key: String, workspace: &Workspace, out: &mut Out) {
        if self.library.delete(&key).is_err() {
            out.send(DialogMsg::OfferErase(key));
            return;
        }
        if workspace.way_back().is_some_and(|back| self.library.key(back.slot) == Some(&key)) {
            out.send(DocumentMsg::SetWayBack(None));
        }
        out.announce("Deleted.");
        out.send(StorageMsg::List);
    }
}

fn show(opened: Result<Loaded, OpenError>, out: &mut Out) {
    match opened {
        Ok(loaded) => out.send(opening(loaded).then(DocumentMsg::OfferWayBack)),
        Err(error) => out.send(DialogMsg::Report(Tone::Bad, error.to_string())),
    }
}

/// Opening gives nodes their first positions, which is no reason to save.
fn opening(loaded: Loaded) -> Msg {
    let is_saved = loaded.is_saved;
    let open = Msg::from(DocumentMsg::OpenStored(loaded));
    if is_saved { open.then(StorageMsg::MarkSaved) } else { open }
}
