//! Notes, their ties, and descriptions.

use super::groups::{SHOP, choose, field, fill, node, queue, statements};
use crate::support::user::{User, fields, open};
use hoplab::editor::{Action, Editor, PanelMsg, Tab};
use hoplab::scene::Item;
use hoplab::topology::{Kind, Link};

fn tie(editor: &Editor) -> Item {
    Item::Edge(editor.scene().edges.keys().find(|edge| edge.link == Link::Note).unwrap().clone())
}

fn shown_note(editor: &Editor) -> Option<(Item, &str)> {
    let note = editor.scene().nodes.values().find(|node| node.id.kind == Kind::Note)?;
    Some((Item::Node(note.id.clone()), &note.title))
}

#[test]
fn a_note_is_tied_to_the_selected_node_and_adding_it_is_one_step_to_undo() {
    let mut editor = open(SHOP);
    editor.press(Tab::Inspect, "Add a note");
    editor.enter("As of March");
    editor.select([queue("parked")]);
    editor.key("Shift+n");
    editor.enter("Drained\nweekly\n");
    let notes = ["note \"As of March\"", "note \"Drained\\nweekly\" -> parked"];
    assert_eq!(statements(&editor, "note"), notes);
    editor.undo();
    assert_eq!(statements(&editor, "note"), notes[..1]);
}

#[test]
fn inspect_rewrites_ties_and_unties_a_note_and_one_without_text_goes() {
    let mut editor = open(&format!("{SHOP}group Work audit closed\nnote Old"));
    editor.select([node(Kind::Note, "note-1")]);
    fill(&mut editor, "Text", "New");
    for (choice, statement) in [
        ("audit (queue)", "note New -> audit"),
        ("Work (group)", "note New -> Work"),
        ("Nothing", "note New"),
    ] {
        choose(&mut editor, "Tied to", choice);
        assert_eq!(statements(&editor, "note"), [statement]);
    }
    fill(&mut editor, "Text", " ");
    assert!(editor.vhost().notes.is_empty());
}

#[test]
fn deleting_a_tie_unties_the_note_even_from_the_member_of_a_closed_group() {
    for flag in ["", "closed"] {
        let mut editor = open(&format!("{SHOP}group Work audit {flag}\nnote Hello -> audit"));
        editor.select([tie(&editor)]);
        editor.key("Delete");
        assert_eq!(statements(&editor, "note"), ["note Hello"]);
        assert!(editor.notice().is_none());
    }
}

#[test]
fn a_description_is_a_step_to_undo_and_keeps_the_other_fields_and_the_messages() {
    let mut editor = open("queue jobs @owner=ops");
    editor.publish(hoplab::topology::Message::new("", "jobs"));
    editor.settle();
    editor.select([queue("jobs")]);
    fill(&mut editor, "Description", "");
    assert!(!editor.can(Action::Undo));

    fill(&mut editor, "Description", "Slow");
    assert_eq!(statements(&editor, "queue"), ["queue jobs @description=Slow @owner=ops"]);
    assert_eq!(shown_note(&editor).unwrap().1, "Slow");
    assert_eq!(editor.playback().shown().ready("jobs"), 1);
    editor.undo();
    assert_eq!((shown_note(&editor), field(&editor, "Description").value.text()), (None, ""));
}

#[test]
fn the_text_tab_follows_a_description() {
    let mut editor = open("exchange logs topic");
    editor.send(PanelMsg::Show(Tab::Text));
    editor.select([node(Kind::Exchange, "logs")]);
    fill(&mut editor, "Description", "Everything");
    editor.send(PanelMsg::Show(Tab::Text));
    let text = fields(editor.sections(Tab::Text)).pop().unwrap().value;
    assert!(text.text().contains("@description=Everything"), "{text}");
}

#[test]
fn the_note_of_a_description_is_edited_and_deleted_as_any_other_but_stays_tied() {
    let mut editor = open("queue jobs @description=Slow");
    editor.select([tie(&editor)]);
    editor.key("Delete");
    assert!(editor.notice().unwrap().text.starts_with("A description stays with its node."));

    editor.select([shown_note(&editor).unwrap().0]);
    assert!(!editor.can(Action::Duplicate));
    editor.key("Enter");
    editor.enter("Fast");
    assert_eq!(statements(&editor, "queue"), ["queue jobs @description=Fast"]);
    editor.key("Delete");
    assert_eq!(statements(&editor, "queue"), ["queue jobs"]);
}
