//! Saves the site's documents as they change, and says so when it cannot.

use super::workspace::Workspace;
use super::{Action, DialogMsg, DocumentMsg, Effect, Msg, Out, StorageMsg};
use crate::form::Button;
use crate::library::{Library, StoredDocument, Trouble};
use crate::playback::Tone;

/// What is shown across the page while changes are not being saved.
pub struct Banner {
    pub text: String,
    pub buttons: Vec<Button<Msg>>,
}

/// See the module.
pub struct Storage {
    library: Library,
    /// As the page was last told.
    fragment: String,
    /// As they were last listed.
    documents: Vec<StoredDocument>,
    finished_lessons: Vec<String>,
}

impl Storage {
    pub(super) fn new(library: Library) -> Storage {
        Storage {
            library,
            fragment: String::new(),
            documents: Vec::new(),
            finished_lessons: Vec::new(),
        }
    }

    /// The rows of My diagrams.
    pub fn documents(&self) -> &[StoredDocument] {
        &self.documents
    }

    /// Their ids.
    pub fn finished_lessons(&self) -> &[String] {
        &self.finished_lessons
    }

    /// Whether [`StorageMsg::Save`] has anything to write.
    pub fn needs_saving(&self) -> bool {
        !self.library.is_saved()
    }

    /// Whether closing the tab would lose anything.
    pub fn has_unsaved_work(&self) -> bool {
        self.library.has_unsaved_work()
    }

    /// The word or two in the header.
    pub fn status(&self, workspace: &Workspace) -> &'static str {
        if workspace.is_in_lesson() {
            "lesson"
        } else if self.library.trouble(workspace.slot()).is_some() {
            "not saved"
        } else if workspace.visiting().is_some() {
            "saved once you edit"
        } else if self.library.is_saved() {
            "saved"
        } else {
            "saving"
        }
    }

    /// See [`Banner`].
    pub fn banner(&self, workspace: &Workspace) -> Option<Banner> {
        let trouble = self.library.trouble(workspace.slot())?;
        let buttons = match trouble {
            Trouble::Store(_) | Trouble::Gone => {
                vec![Button::new(Action::Download.label(), Action::Download)]
            }
            Trouble::Unreadable(_) => vec![
                Button::new("Download it", StorageMsg::DownloadStored),
                Button::new("Replace it with this one", StorageMsg::Overwrite),
            ],
            Trouble::OtherTab => vec![
                Button::new("Load the other tab's", StorageMsg::Reload),
                Button::new("Keep this one", StorageMsg::Overwrite),
            ],
        };
        Some(Banner { text: trouble.to_string(), buttons })
    }

    /// Tells the library what is on show, and keeps the page's address true.
    pub(super) fn refresh(&mut self, workspace: &Workspace, out: &mut Out) {
        let fragment = workspace.visiting().unwrap_or_default();
        if self.fragment != fragment {
            self.fragment = fragment.into();
            out.effect(Effect::ShowFragment(fragment.into()));
        }
        self.library.follow(&workspace.on_show());
    }

    pub(super) fn update(&mut self, msg: StorageMsg, workspace: &Workspace, out: &mut Out) {
        let slot = workspace.slot();
        match msg {
            StorageMsg::Save => self.library.save(),
            StorageMsg::MarkSaved => self.library.mark_saved(&workspace.on_show()),
            StorageMsg::StoreChanged => {
                self.library.look_for_other_tab(slot);
                self.library.save();
            }
            StorageMsg::List => {
                self.library.save();
                self.documents = self.library.list(slot);
                self.finished_lessons = self.library.finished_lessons();
            }
            StorageMsg::Open(key) => {
                self.library.save();
                match self.library.open(&key, workspace.free_slot()) {
                    Ok(loaded) => out.send(opening(loaded)),
                    Err(trouble) => out.send(DialogMsg::Report(Tone::Bad, trouble.to_string())),
                }
            }
            StorageMsg::Resume => match self.library.current() {
                Some(key) => out.send(StorageMsg::Open(key)),
                None => out.send(Action::Example),
            },
            StorageMsg::Delete(key) => {
                self.library.delete(&key);
                out.send(StorageMsg::List);
            }
            StorageMsg::FinishLesson(id) => self.library.finish_lesson(id),
            StorageMsg::Overwrite => {
                self.library.allow_overwriting(slot);
                self.library.save();
            }
            StorageMsg::Reload => {
                if let Ok(loaded) = self.library.reload(slot) {
                    out.send(opening(loaded));
                }
            }
            StorageMsg::DownloadStored => out.effect(Effect::Download {
                name: "hoplab-saved.json".into(),
                text: self.library.stored_text(slot).unwrap_or_default(),
            }),
        }
    }
}

/// Opening gives nodes their first positions, which is no reason to save.
pub(super) fn opening(loaded: crate::library::Loaded) -> Msg {
    Msg::from(DocumentMsg::OpenStored(loaded)).then(StorageMsg::MarkSaved)
}
