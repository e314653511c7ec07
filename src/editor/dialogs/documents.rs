//! Stored documents, pasted ones, and the lessons.

use super::rows::asking;
use crate::editor::lesson::LESSONS;
use crate::editor::{Action, Context, DialogMsg, Edit, Effect, Msg, StorageMsg};
use crate::form::{Button, Card, Control, Field, Row, Section};
use crate::library::StoredDocument;
use crate::playback::Tone;

pub(super) fn stored(
    documents: &[StoredDocument],
    confirming_delete: Option<&str>,
    cx: Context,
) -> Vec<Section<Msg>> {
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
    rows.extend(documents.iter().map(|it| card(it, confirming_delete == Some(&it.key))));
    vec![Section::plain(rows)]
}

fn card(stored: &StoredDocument, is_confirming_delete: bool) -> Row<Msg> {
    let key = stored.key.clone();
    let take = if stored.summary.is_ok() {
        Button::new("Open", StorageMsg::Open(key.clone()))
    } else {
        let name = "hoplab-saved.json".into();
        asking("Download it", Effect::Download { name, text: stored.text.clone() })
    };
    let delete = if is_confirming_delete {
        Button::new("Delete it for good", StorageMsg::Delete(key))
    } else {
        Button::new("Delete", DialogMsg::ConfirmDelete(key))
    };
    let (title, text) = stored.summary.clone().unwrap_or_else(|cause| ("Unreadable".into(), cause));
    Row::Card(Card {
        tone: Tone::Plain,
        mark: "",
        title,
        aside: if stored.is_open { "open now".into() } else { String::new() },
        cells: Vec::new(),
        text,
        buttons: if stored.is_open { Vec::new() } else { vec![take, delete] },
    })
}

pub(super) fn paste(pasted: &str) -> Vec<Section<Msg>> {
    let label = "A definitions.json, or the text form";
    let field = Field::new("pasted", label, Control::Code, pasted, |value| {
        DialogMsg::SetPasted(value.text().into()).into()
    });
    let help = "Users, passwords and parameters are left out. Nothing leaves this browser.";
    let open = Button::new("Open", DialogMsg::OpenPasted).primary();
    vec![Section::plain(vec![field.live().help(help).into(), Row::Buttons(vec![open])])]
}

pub(super) fn lessons(finished: &[String]) -> Vec<Section<Msg>> {
    let mut links = Vec::new();
    for ((id, title), number) in LESSONS.iter().zip(1..) {
        let tick = if finished.iter().any(|other| other == id) { " ✓" } else { "" };
        links.push(asking(&format!("{number}. {title}{tick}"), Effect::OpenLesson(id)));
    }
    let about = Row::note("Each takes a few minutes. Your own diagram stays as it is.");
    vec![Section::plain(vec![about, Row::Links(links)])]
}
