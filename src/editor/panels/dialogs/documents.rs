//! Stored documents, and pasted ones.

use crate::editor::actions::{NEW, OPEN};
use crate::editor::form::{Button, Card, Control, Field, Row, Section};
use crate::editor::{Editor, Errand, Request};
use crate::playback::Tone;

pub struct StoredDocument {
    pub key: String,
    /// Its name and what it holds, or why it cannot be read.
    pub summary: Result<(String, String), String>,
    pub text: String,
    pub is_open: bool,
}

impl Editor {
    pub(super) fn documents_dialog(&self) -> Vec<Section> {
        let title = Field::new(
            "Name of the open diagram",
            Control::Text("Untitled"),
            &*self.document().title,
            |editor, value| {
                editor.set_title(value.text());
                editor.requests.push(Request::Library(Errand::List));
                Ok(())
            },
        );
        let mut rows = vec![
            title.help("Diagrams are kept in this browser only.").into(),
            Row::Buttons(vec![Button::of(&NEW), Button::of(&OPEN)]),
        ];
        rows.extend(self.dialogs.stored.iter().map(|it| self.stored_card(it)));
        vec![Section::open("", rows)]
    }

    fn stored_card(&self, stored: &StoredDocument) -> Row {
        let errand = |label, errand: Errand| {
            Button::new(label, move |editor| editor.requests.push(Request::Library(errand.clone())))
        };
        let (key, text) = (stored.key.clone(), stored.text.clone());
        let take = match stored.summary {
            Ok(_) => errand("Open", Errand::Open(key.clone())),
            Err(_) => Button::new("Download it", move |editor| {
                editor.requests.push(Request::Download {
                    name: "hoplab-saved.json".into(),
                    text: text.clone(),
                })
            }),
        };
        let delete = match self.dialogs.doomed.as_ref() == Some(&key) {
            true => errand("Delete it for good", Errand::Delete(key)),
            false => Button::new("Delete", move |editor| editor.dialogs.doomed = Some(key.clone())),
        };
        let (title, text) =
            stored.summary.clone().unwrap_or_else(|cause| ("Unreadable".into(), cause));
        let (aside, buttons) =
            if stored.is_open { ("open now", Vec::new()) } else { ("", vec![take, delete]) };
        Row::Card(Card {
            tone: Tone::Plain,
            mark: "",
            title,
            aside: aside.into(),
            cells: Vec::new(),
            text,
            buttons,
        })
    }

    pub(super) fn paste_dialog(&self) -> Vec<Section> {
        let field = Field::new(
            "A definitions.json, or the text form",
            Control::Code,
            &*self.dialogs.pasted,
            |editor, value| {
                editor.dialogs.pasted = value.text().into();
                Ok(())
            },
        );
        let open = Button::new("Open", |editor| {
            // It may hold passwords, so it is kept only while it needs mending.
            let pasted = std::mem::take(&mut editor.dialogs.pasted);
            let opened = if pasted.trim().is_empty() {
                Err("Paste something first.".into())
            } else {
                editor.open_file("Pasted text", &pasted)
            };
            if let Err(cause) = opened {
                editor.dialogs.pasted = pasted;
                editor.report(Tone::Bad, cause);
            }
        });
        vec![Section::open("", vec![field.live().help("Users, passwords and parameters are left out. Nothing leaves this browser.").into(), Row::Buttons(vec![open.primary()])])]
    }
}
