//! The dialogs that are made of ordinary fields and buttons.

mod documents;
mod exporting;
mod finding;
mod rows;
mod sharing;

pub use documents::StoredDocument;

use crate::editor::export::Format;
use crate::editor::form::Section;
use crate::editor::{Editor, Errand, Popup, Request};

/// What the dialogs hold between draws.
#[derive(Default)]
pub struct Dialogs {
    /// The address of the site, ending in a slash.
    pub site: String,
    pub stored: Vec<StoredDocument>,
    pub finished_lessons: Vec<String>,
    /// The key of a stored document whose Delete was pressed once.
    doomed: Option<String>,
    pasted: String,
    query: String,
    format: Format,
    exported: String,
    /// What a broker would make of the export, where that is a surprise.
    cautions: Vec<String>,
    sharing: sharing::Sharing,
    /// How the last press of a button turned out.
    pub(in crate::editor) feedback: Option<(crate::playback::Tone, String)>,
}

impl Editor {
    pub fn open_dialog(&mut self, popup: Popup) {
        (self.popup, self.dialogs.feedback, self.dialogs.doomed) = (Some(popup), None, None);
        match popup {
            Popup::Documents | Popup::Lessons => self.requests.push(Request::Library(Errand::List)),
            Popup::Find => self.dialogs.query.clear(),
            Popup::Export => self.prepare_export(),
            Popup::Share | Popup::Embed => self.start_sharing(),
            _ => {}
        }
    }

    /// The title and the content of the one that is open.
    pub fn dialog(&self) -> Option<(&'static str, Vec<Section>)> {
        let (title, mut sections) = match self.popup? {
            Popup::Documents => ("My diagrams", self.documents_dialog()),
            Popup::Paste => ("Paste a document", self.paste_dialog()),
            Popup::Export => ("Export", self.export_dialog()),
            Popup::Share => ("Share a link", self.share_dialog()),
            Popup::Embed => ("Embed in a page", self.embed_dialog()),
            Popup::Find => ("Find", self.find_dialog()),
            Popup::Lessons => ("Lessons", self.lessons_dialog()),
            _ => return None,
        };
        sections.extend(self.dialogs.feedback.clone().map(|(tone, text)| {
            Section::open("", vec![crate::editor::form::Row::Note(tone, text)])
        }));
        Some((title, sections.into_iter().map(|it| self.checked(it)).collect()))
    }

    /// Says how something that the browser was asked to do turned out, where the user is looking.
    pub fn report(&mut self, tone: crate::playback::Tone, text: String) {
        if self.dialog().is_some() {
            self.announce(text.clone());
            self.dialogs.feedback = Some((tone, text));
        } else {
            self.notify(tone, text);
        }
    }
}
