//! Making and changing groups, and working beside closed ones.

use crate::support::user::{User, buttons, fields, open};
use hoplab::document::Colour;
use hoplab::editor::{Action, CanvasMsg, DialogMsg, DocumentMsg, Editor, Msg, Source, Tab};
use hoplab::form::{Control, Field};
use hoplab::formats::text;
use hoplab::player::{Pointer, PointerMsg};
use hoplab::scene::{Item, Port};
use hoplab::topology::{Kind, Link, Message, NodeId};
use std::fmt::Write;

pub const SHOP: &str = "exchange orders topic\nexchange dead fanout\n\
    queue audit x-dead-letter-exchange=dead\nqueue billing x-dead-letter-exchange=dead\n\
    queue parked\nbind orders -> audit #\nbind orders -> billing order.paid\nbind dead -> parked\n";

pub fn node(kind: Kind, name: &str) -> Item {
    Item::Node(NodeId::new(kind, name))
}

pub fn queue(name: &str) -> Item {
    node(Kind::Queue, name)
}

pub fn group(name: &str) -> Item {
    node(Kind::Group, name)
}

/// The statements of the text form that start with this word.
pub fn statements(editor: &Editor, word: &str) -> Vec<String> {
    let written = text::write(editor.document());
    written.lines().filter(|line| line.starts_with(word)).map(String::from).collect()
}

pub fn field(editor: &Editor, label: &str) -> Field<Msg> {
    fields(editor.sections(Tab::Inspect)).into_iter().find(|it| it.label == label).expect(label)
}

pub fn fill(editor: &mut Editor, label: &str, value: &str) {
    editor.set_field(&field(editor, label), value);
}

fn choices(editor: &Editor, label: &str) -> Vec<(String, String)> {
    let Control::Choice(choices) = field(editor, label).control else { panic!("{label}") };
    choices
}

pub fn choose(editor: &mut Editor, label: &str, choice: &str) {
    let (value, _) = choices(editor, label).into_iter().find(|it| it.1 == choice).expect(choice);
    fill(editor, label, &value);
}

fn labels(editor: &Editor) -> Vec<String> {
    buttons(editor.sections(Tab::Inspect)).into_iter().map(|button| button.label).collect()
}

fn with_closed_work() -> Editor {
    open(&format!("{SHOP}group Work audit billing closed"))
}

/// Too large to be shown flat, so that it gets the groups `team0.*` and so on.
pub fn teams(count: usize) -> String {
    let mut text = String::new();
    for team in 0..count {
        writeln!(text, "exchange team{team}.events topic").unwrap();
        for job in 0..24 {
            writeln!(text, "queue team{team}.job{job}").unwrap();
            writeln!(text, "bind team{team}.events -> team{team}.job{job} key.{job}").unwrap();
        }
    }
    text
}

fn own_groups(editor: &Editor) -> Vec<&str> {
    editor.vhost().groups.iter().map(|group| &*group.name).collect()
}

#[test]
fn grouping_and_naming_is_one_step_to_undo() {
    let mut editor = open(SHOP);
    editor.select([queue("audit"), queue("billing")]);
    editor.key("Mod+g");
    editor.enter("amq.Work");
    assert_eq!(statements(&editor, "group"), ["group amq.Work audit billing"]);
    assert_eq!(editor.canvas().selection().only(), Some(&group("amq.Work")));
    editor.undo();
    assert!(editor.vhost().groups.is_empty() && !editor.can(Action::Undo));
}

#[test]
fn a_name_that_another_group_has_is_refused_in_place() {
    for (source, selected, taken) in [
        (format!("{SHOP}group Work audit\ngroup Rest parked"), "Rest", "Work"),
        (teams(6), "team0.*", "team1.*"),
    ] {
        let mut editor = open(&source);
        editor.select([group(selected)]);
        editor.key("Enter");
        editor.enter(taken);
        let error = editor.canvas().inline().unwrap().error.clone();
        assert_eq!(error, Some(format!("Another group is named “{taken}”.")));
    }
}

#[test]
fn grouping_a_group_merges_it() {
    let mut editor = with_closed_work();
    editor.select([group("Work")]);
    assert!(!editor.can(Action::Group));
    editor.select([group("Work"), queue("parked")]);
    editor.press(Tab::Inspect, "Make a group");
    assert_eq!(statements(&editor, "group"), ["group group parked audit billing"]);
}

#[test]
fn the_group_field_moves_nodes_in_and_out_and_keeps_them_selected() {
    let mut editor = with_closed_work();
    editor.select([queue("parked")]);
    choose(&mut editor, "Group", "Work");
    assert_eq!(statements(&editor, "group"), ["group Work audit billing parked closed"]);
    assert_eq!(editor.canvas().selection().only(), Some(&queue("parked")));

    editor.select([queue("audit"), node(Kind::Exchange, "dead")]);
    assert_eq!(choices(&editor, "Group")[0].1, "Several");
    choose(&mut editor, "Group", "None");
    assert_eq!(statements(&editor, "group"), ["group Work billing parked closed"]);
}

#[test]
fn the_document_keeps_the_colour_and_how_an_own_group_was_left() {
    let mut editor = open(&format!("{SHOP}group Work audit billing"));
    editor.select([queue("audit")]);
    editor.key("z");
    assert_eq!(editor.canvas().selection().only(), Some(&group("Work")));
    choose(&mut editor, "Colour", "green");
    assert_eq!(statements(&editor, "group"), ["group Work audit billing colour=green closed"]);
    assert!(!editor.scene().contains(&queue("audit")));
    editor.undo();
    editor.undo();
    assert!(editor.scene().contains(&queue("audit")));
}

#[test]
fn a_double_tap_opens_a_group() {
    let mut editor = with_closed_work();
    let at = editor.viewport().to_screen(editor.scene().area_of(&group("Work")).unwrap().center());
    for time in [0.0, 200.0] {
        let finger = Pointer { at, time, is_touch: true, ..Pointer::default() };
        editor.send(Msg::from(PointerMsg::Press(finger)).then(PointerMsg::Release(finger)));
    }
    assert_eq!(statements(&editor, "group"), ["group Work audit billing"]);
    assert!(editor.canvas().inline().is_none());
}

#[test]
fn looking_into_a_group_of_a_link_or_into_a_proposed_one_changes_no_document() {
    let mut visited = open("");
    let source = Source::Address { fragment: "doc=x".into(), message: None, focus: None };
    visited.send(DocumentMsg::Open(format!("{SHOP}group Work audit closed").into(), source));
    for (mut editor, name, member) in
        [(visited, "Work", "audit"), (open(&teams(6)), "team0.*", "team0.job3")]
    {
        editor.select([group(name)]);
        editor.press(Tab::Inspect, "Open the group");
        assert!(editor.scene().contains(&queue(member)) && !editor.can(Action::Undo));
    }
}

#[test]
fn a_group_that_was_opened_to_show_a_member_stays_open_when_it_is_renamed() {
    let mut editor = with_closed_work();
    editor.send(Msg::go_to(queue("audit")));
    editor.rename(&NodeId::new(Kind::Group, "Work"), "Jobs");
    assert!(editor.scene().contains(&queue("audit")));
}

#[test]
fn changing_one_proposed_group_keeps_them_all_in_one_step() {
    type Change = fn(&mut Editor);
    let changes: [(Change, usize); 5] = [
        (|editor| choose(editor, "Colour", "red"), 6),
        (|editor| fill(editor, "Name", "First"), 6),
        (|editor| editor.key("Shift+n"), 6),
        (|editor| editor.key("Mod+d"), 7),
        (|editor| editor.key("Delete"), 5),
    ];
    for (change, count) in changes {
        let mut editor = open(&teams(6));
        editor.select([group("team0.*")]);
        change(&mut editor);
        assert_eq!((own_groups(&editor).len(), editor.scene().groups.len()), (count, count));
        assert!(editor.vhost().queues.len() >= 6 * 24);
        assert_eq!(editor.vhost().group("team1.*").unwrap().colour, Colour::Grey);
        editor.undo();
        assert!(own_groups(&editor).is_empty() && !editor.can(Action::Undo));
        assert_eq!(editor.scene().proposed_groups().len(), 6);
    }
}

#[test]
fn deleting_all_that_is_in_sight_leaves_what_a_closed_group_hides() {
    let mut editor = with_closed_work();
    editor.key("Mod+a");
    editor.key("Delete");
    assert_eq!(text::write(editor.document()).trim(), "queue audit\nqueue billing");
}

#[test]
fn ungrouping_from_a_member_leaves_the_members() {
    let mut editor = open(&format!("{SHOP}group Work audit billing"));
    editor.select([queue("audit")]);
    editor.key("Mod+Shift+g");
    assert_eq!(text::write(editor.document()), text::write(open(SHOP).document()));
    assert!(editor.notice().is_none() && !editor.can(Action::Ungroup));
}

#[test]
fn a_bundle_lists_what_it_stands_for_and_is_not_deleted() {
    let work = NodeId::new(Kind::Group, "Work");
    let exchange = |name| NodeId::new(Kind::Exchange, name);
    for (bundle, line) in [
        (Link::Binding.between(exchange("orders"), work.clone()), "orders → billing  order.paid"),
        (
            Link::DeadLetter.between(work, exchange("dead")),
            "dead-letter route from billing to dead",
        ),
    ] {
        let mut editor = with_closed_work();
        editor.select([Item::Edge(bundle)]);
        editor.key("Delete");
        assert!(editor.notice().unwrap().text.contains("stands for several"));
        assert!(!editor.can(Action::Undo));

        editor.press(Tab::Inspect, line);
        editor.key("Delete");
        assert!(editor.can(Action::Undo) && editor.scene().contains(&queue("billing")));
    }
}

#[test]
fn a_line_that_shows_one_binding_of_a_closed_group_deletes_that_binding() {
    let mut editor = open(&format!("{SHOP}group Work billing closed"));
    let ends = (NodeId::new(Kind::Exchange, "orders"), NodeId::new(Kind::Group, "Work"));
    editor.select([Item::Edge(Link::Binding.between(ends.0, ends.1))]);
    editor.key("Delete");
    assert_eq!(statements(&editor, "bind orders"), ["bind orders -> audit #"]);
}

#[test]
fn a_group_lists_its_members_with_their_messages_and_problems() {
    let source =
        format!("{SHOP}queue lost x-dead-letter-exchange=gone\ngroup Work audit lost closed");
    let mut editor = open(&source);
    editor.publish(Message::new("orders", "a"));
    editor.settle();
    editor.analyse();
    editor.select([group("Work")]);
    let labels = labels(&editor);
    assert!(labels.iter().any(|it| it.starts_with("queue lost, ") && it.contains("problem")));
    assert!(editor.sections(Tab::Inspect).iter().any(|section| section.title == "Problems"));
    editor.press(Tab::Inspect, "queue audit, 1 message");
    assert_eq!(editor.canvas().selection().only(), Some(&queue("audit")));
}

#[test]
fn a_copy_of_a_group_has_copies_of_its_members() {
    let mut editor = with_closed_work();
    editor.select([group("Work")]);
    editor.key("Mod+d");
    assert_eq!(statements(&editor, "group Work-2"), ["group Work-2 audit-2 billing-2 closed"]);
    assert_eq!(editor.canvas().selection().only(), Some(&group("Work-2")));
}

#[test]
fn nudging_a_group_moves_it_whether_it_is_open_or_closed() {
    for flag in ["", "closed"] {
        let mut editor = open(&format!("{SHOP}group Work audit billing {flag}"));
        let top = |editor: &Editor| editor.scene().area_of(&group("Work")).unwrap().y0;
        let before = top(&editor);
        editor.select([group("Work")]);
        editor.key("Shift+ArrowDown");
        assert_eq!(top(&editor), before + 16.0);
    }
}

#[test]
fn bind_to_offers_what_a_closed_group_hides_and_no_group_or_note() {
    let mut editor = open(&format!("{SHOP}group Work audit billing closed\nnote Hello"));
    editor.select([node(Kind::Exchange, "dead")]);
    let offered = choices(&editor, "Bind to");
    assert!(!offered.iter().any(|(_, it)| it.contains("(group)") || it.contains("(note)")));
    choose(&mut editor, "Bind to", "audit (queue)");
    assert!(statements(&editor, "bind dead").contains(&"bind dead -> audit".into()));
    assert!(matches!(editor.canvas().selection().only(), Some(Item::Binding(_))));
}

#[test]
fn no_wire_starts_or_ends_at_a_group_or_a_note() {
    let mut editor = open(&format!("{SHOP}group Work audit closed\nnote Hello"));
    for end in editor.vhost().clone().annotations() {
        let reason = format!("A {} takes no messages.", end.kind.noun());
        let from = NodeId::new(Kind::Exchange, "orders");
        let connect = CanvasMsg::Connect { from, to: end.clone(), port: Port::Onward };
        assert!(editor.try_send(connect).unwrap_err().starts_with(&reason));
        editor.select([Item::Node(end)]);
        editor.key("b");
        assert!(editor.notice().unwrap().text.starts_with(&reason));
    }
    assert!(!editor.can(Action::Undo));
}

#[test]
fn find_leads_to_groups_to_their_members_and_to_notes_by_their_text() {
    let source = format!("{SHOP}group Work audit closed\nnote \"Drained weekly\"");
    for (query, found) in
        [("work", group("Work")), ("audit", queue("audit")), ("weekly", node(Kind::Note, "note-1"))]
    {
        let mut editor = open(&source);
        editor.send(Action::Find);
        editor.send(Msg::from(DialogMsg::SetQuery(query.into())).then(DialogMsg::GoToFirstMatch));
        assert_eq!(editor.canvas().selection().only(), Some(&found));
    }
}
