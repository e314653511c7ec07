//! A note, and the description of an exchange or a queue.

use super::{binding_list, node};
use crate::document::Note;
use crate::editor::canvas::described_by;
use crate::editor::{Context, Edit, Msg};
use crate::form::{Control, Field, Row, Section};
use crate::scene::Item;
use crate::topology::{Kind, NodeId, Value};

pub(super) fn sections(id: &NodeId, cx: Context) -> Vec<Section<Msg>> {
    if let Some(subject) = described_by(id, cx) {
        let label = format!("Of {} {}", subject.kind.noun(), subject.title());
        let link = binding_list::link(label, Item::Node(subject.clone()));
        let mut section = Section::open("Description", vec![Row::Links(vec![link])]);
        section.rows.extend(description_field(subject, cx));
        return vec![section];
    }
    let Some(note) = cx.vhost().note(&id.name) else { return Vec::new() };
    let old = note.clone();
    let text = Field::new("note-text", "Text", Control::Lines, &*note.text, move |value| {
        Edit::PutNote(Note { text: value.text().trim().into(), ..(*old).clone() }).into()
    });
    vec![Section::open("Note", vec![text.into(), tie_field(note, cx)])]
}

fn tie_field(note: &Note, cx: Context) -> Row<Msg> {
    let is_temporary = |id| cx.scene().nodes.get(id).is_some_and(|node| node.is_temporary);
    let mut subjects = Vec::new();
    for id in cx.scene().all_nodes() {
        if id.kind != Kind::Note && !is_temporary(id) {
            subjects.push(id.clone());
        }
    }
    let mut chosen = String::new();
    if let Some(about) = &note.about {
        let position = subjects.iter().position(|id| id == about).unwrap_or(subjects.len());
        if position == subjects.len() {
            subjects.push(about.clone());
        }
        chosen = position.to_string();
    }
    let choices = Control::Choice(node::choices("Nothing", &subjects));
    let note = note.clone();
    let tie = move |value: &Value| {
        Edit::PutNote(Note { about: node::chosen(&subjects, value), ..note.clone() }).into()
    };
    Field::new("tied-to", "Tied to", choices, &*chosen, tie).into()
}

/// `None` unless the document declares it as an exchange or a queue.
pub(super) fn description_field(id: &NodeId, cx: Context) -> Option<Row<Msg>> {
    let extras = match id.kind {
        Kind::Exchange => &cx.vhost().exchange(&id.name)?.extras,
        Kind::Queue => &cx.vhost().queue(&id.name)?.extras,
        _ => return None,
    };
    let id = id.clone();
    let describe = move |value: &Value| Edit::Describe(id.clone(), value.text().into()).into();
    let text = extras.description().unwrap_or_default();
    let field = Field::new("description", "Description", Control::Lines, text, describe);
    Some(field.help("Exported definitions keep it. A broker ignores it.").into())
}
