//! My diagrams.

use crate::editor::storage::Storage;
use crate::editor::{Action, Context, DialogMsg, Edit, Msg, StorageMsg};
use crate::form::{Button, Card, Control, Field, Row, Section};
use crate::library::{DAYS_KEPT, StoredDocument};
use crate::playback::Tone;
use crate::player::ChromeMsg;

/// What has been done in the dialog since it was opened.
#[derive(Default)]
pub(super) struct MyDiagrams {
    /// These keep their rows, so that Restore is right where Delete was.
    pub just_deleted: Vec<String>,
    /// The key of one that the store had no room to keep among the deleted.
    pub only_erasable: Option<String>,
}

impl MyDiagrams {
    pub fn sections(&self, storage: &Storage, cx: Context) -> Vec<Section<Msg>> {
        let title = Field::new(
            "diagram-name",
            "Name of the open diagram",
            Control::Text("Untitled"),
            &*cx.document().title,
            |value| Msg::from(Edit::SetTitle(value.text().into())).then(StorageMsg::List),
        );
        let buttons = [Action::New, Action::Open].map(|action| Button::new(action.label(), action));
        let mut rows = vec![
            title.help("Diagrams are kept in this browser only.").into(),
            Row::Buttons(buttons.into()),
        ];
        rows.extend(unsaved(storage, cx));

        if storage.documents().is_empty() {
            rows.push(Row::note("There is none yet. A diagram is saved here once you edit it."));
        }

        let open_key = storage.library().key(cx.workspace.slot());
        let mut deleted = Vec::new();
        for stored in storage.documents() {
            if stored.deleted.is_some() && !self.just_deleted.contains(&stored.key) {
                deleted.push(card(
                    stored,
                    deleted_on(stored),
                    vec![restore(stored), erase(stored)],
                ));
            } else {
                rows.extend(self.rows(stored, open_key == Some(&stored.key)));
            }
        }
        let mut sections = vec![Section::plain(rows)];
        if !deleted.is_empty() {
            deleted.insert(0, Row::note(format!("Each can be restored for {DAYS_KEPT} days.")));
            sections.push(Section::folded("Recently deleted", deleted));
        }
        sections
    }

    fn rows(&self, stored: &StoredDocument, is_open: bool) -> Vec<Row<Msg>> {
        if stored.deleted.is_some() {
            return vec![card(stored, "deleted".into(), vec![restore(stored)])];
        }
        let key = stored.key.clone();
        let mut changed = stored.changed.clone().unwrap_or_default();
        let mut delete = Msg::from(DialogMsg::Delete(key.clone()));
        let mut buttons = Vec::new();
        if is_open {
            changed += " · open now";
            // A blank canvas takes its place, behind the dialog.
            delete = Msg::from(Action::New)
                .then(ChromeMsg::DismissNotice)
                .then(Action::Documents)
                .then(delete);
        } else if stored.summary.is_ok() {
            buttons.push(Button::new("Open", StorageMsg::Open(key.clone())));
        } else {
            buttons.push(Button::new("Download it", StorageMsg::Download(key.clone())));
        }
        buttons.push(Button::new("Delete", delete));
        let mut rows = vec![card(stored, changed, buttons)];
        if self.only_erasable.as_ref() == Some(&key) {
            let text = "The browser's storage is too full to keep it among the deleted.";
            rows.push(Row::toned(Tone::Warning, text));
            rows.push(Row::Buttons(vec![erase(stored)]));
        }
        rows
    }
}

/// The diagrams that only this tab has, so that they can be reached and saved as files.
fn unsaved(storage: &Storage, cx: Context) -> Vec<Row<Msg>> {
    let mut rows = Vec::new();
    for (slot, work) in storage.library().unsaved() {
        if slot != cx.workspace.slot() {
            rows.push(Row::Card(Card {
                tone: Tone::Warning,
                mark: "!",
                title: work.document.name().into(),
                aside: "not saved".into(),
                cells: Vec::new(),
                text: work.document.inventory(),
                buttons: vec![Button::new("Open", StorageMsg::Reopen(slot))],
            }));
        }
    }
    rows
}

fn restore(stored: &StoredDocument) -> Button<Msg> {
    Button::new("Restore", StorageMsg::Restore(stored.key.clone()))
}

fn erase(stored: &StoredDocument) -> Button<Msg> {
    Button::new("Delete for good", StorageMsg::Erase(stored.key.clone()))
}

fn deleted_on(stored: &StoredDocument) -> String {
    format!("deleted {}", stored.deleted.as_deref().unwrap_or_default())
}

fn card(stored: &StoredDocument, aside: String, buttons: Vec<Button<Msg>>) -> Row<Msg> {
    let (mut title, mut text) = match &stored.summary {
        Ok(summary) => summary.clone(),
        Err(cause) => ("Unreadable".into(), cause.to_string()),
    };
    if stored.is_copy {
        title = format!("{title} (copy)");
    }
    if stored.has_draft {
        text = format!("{text}. It has typing that is not applied yet.");
    }
    Row::Card(Card { tone: Tone::Plain, mark: "", title, aside, cells: Vec::new(), text, buttons })
}
