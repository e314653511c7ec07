//! The Why and Problems panels, as the editor gives them.

use hoplab::editor::form::{Button, Row, Section};
use hoplab::editor::{Editor, Item, Tab};
use hoplab::formats::read_document;
use hoplab::topology::{Kind, Message, NodeId};
use std::rc::Rc;

const SHOP: &str = "exchange orders topic\nqueue audit\nqueue billing
bind orders -> audit order.#\nbind orders -> billing order.*.paid";

fn open(text: &str) -> Editor {
    Editor::new(read_document(text).unwrap())
}

fn type_key(editor: &mut Editor, key: &str) {
    editor.change_draft(|draft| draft.routing_key = key.into());
}

fn settle(editor: &mut Editor) {
    (0..100).for_each(|_| _ = editor.tick(200.0));
}

fn send(editor: &mut Editor, message: Message) -> u64 {
    let id = editor.publish(Rc::new(message)).unwrap().envelope.id;
    settle(editor);
    id
}

#[track_caller]
fn shows(sections: Vec<Section>, phrases: &[&str]) {
    let lines = sections.into_iter().flat_map(|section| {
        [section.title].into_iter().chain(section.rows.into_iter().map(|row| match row {
            Row::Note(_, text) | Row::Text(text) => text,
            Row::Card(it) => format!("{} {} {}", it.mark, it.title, it.text),
            _ => String::new(),
        }))
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    phrases.iter().for_each(|it| assert!(text.contains(it), "“{it}” is not in:\n{text}"));
}

fn press(editor: &mut Editor, label: &str) {
    let sections = if editor.tab == Tab::Why { editor.why() } else { editor.problem_sections() };
    let mut buttons = sections.into_iter().flat_map(|it| it.rows).flat_map(|row| match row {
        Row::Buttons(all) => all,
        Row::Card(it) => it.buttons,
        _ => Vec::new(),
    });
    let Button { deed, .. } = buttons.find(|it| it.label == label).expect(label);
    deed(editor);
}

#[test]
fn an_offer_is_applied_in_one_step_that_can_be_undone() {
    let mut editor = open(SHOP);
    type_key(&mut editor, "order.eu.card.paid");
    press(&mut editor, "Change the binding to order.#.paid");
    shows(editor.why(), &["reaches audit and billing"]);
    editor.undo();
    shows(editor.why(), &["reaches audit\n"]);
    press(&mut editor, "Try order.eu.paid");
    shows(editor.why(), &["order.eu.paid reaches audit and billing"]);
}

#[test]
fn the_selected_queue_is_asked_why_not() {
    let mut editor = open(SHOP);
    editor.select([Item::Node(NodeId::new(Kind::Queue, "billing"))]);
    type_key(&mut editor, "order.new");
    shows(editor.why(), &["breaks between orders and billing"]);
}

#[test]
fn a_past_message_is_explained_against_the_topology_that_it_met() {
    let mut editor = open(SHOP);
    let id = send(&mut editor, Message::new("orders", "order.new"));
    for at in [0, 1] {
        let binding = editor.vhost().bindings[at].clone();
        editor.change_binding(&binding, |it| it.key = ["refund", "#"][at].into()).unwrap();
    }
    editor.add(Kind::Queue, None);
    editor.follow(id);
    editor.ask_why_not(Some("billing".into()));
    shows(
        editor.why(),
        &[
            "order.new reaches audit\n",
            "✓ order.# ",
            "✕ order.*.paid ",
            "between orders and billing",
        ],
    );
    editor.ask_why_not(editor.vhost().queues.last().map(|it| it.name.clone()));
    shows(editor.why(), &["did not exist at the time"]);
    press(&mut editor, "Back to the draft");
    type_key(&mut editor, "order.new");
    shows(editor.why(), &["order.new reaches billing\n"]);
}

#[test]
fn a_cycle_of_dead_letters_ends_with_its_history() {
    let to = "x-message-ttl=100 x-dead-letter-exchange=\"\" x-dead-letter-routing-key";
    let mut editor = open(&format!("queue a {to}=b\nqueue b {to}=a"));
    let id = send(&mut editor, Message::new("", "a"));
    editor.follow(id);
    editor.ask_why_not(Some("b".into()));
    shows(
        editor.why(),
        &[
            "Dropped on its return to a",
            "expired in a, then expired in b",
            "As a dead letter from b",
            "It does reach b. That is as a dead letter from a.",
        ],
    );
}

#[test]
fn an_overdue_message_waits_behind_the_head() {
    let mut editor = open("queue q");
    let expiring = |minutes: u64| Message {
        expiration: Some((minutes * 60_000).to_string()),
        ..Message::new("", "q")
    };
    let (first, second) = (send(&mut editor, expiring(60)), send(&mut editor, expiring(30)));
    editor.follow(second);
    shows(editor.why(), &["It is ready in q, with"]);
    // A deadline elsewhere takes the clock to between the two.
    editor.add(Kind::Queue, None);
    let routing_key = editor.vhost().queues[1].name.clone();
    send(&mut editor, Message { routing_key, ..expiring(45) });
    editor.playback.skip();
    settle(&mut editor);
    editor.follow(second);
    shows(editor.why(), &[&format!("overdue, but waits behind message {first} in q")]);
}

#[test]
fn the_table_of_keys_has_the_unrouted_on_top() {
    let mut editor = open(SHOP);
    editor.set_many_keys(format!(
        "order.a.paid\n{}refund\n",
        (0..300).map(|it| format!("order.{it}\n")).collect::<String>()
    ));
    let table = editor.key_table().unwrap();
    let rows: Vec<_> = table.rows.iter().map(|it| (&*it.key, &*it.reach)).collect();
    assert_eq!(rows[..3], [("refund", "unrouted"), ("order.a.paid", "2"), ("order.0", "1")]);
    assert!(
        table
            .summary
            .starts_with("302 keys to orders: 302 deliveries, 1 unrouted. The table stops")
    );
}

#[test]
fn problems_follow_edits_and_publish_their_examples() {
    let mut editor = open("queue q x-dead-letter-exchange=gone");
    let queue = NodeId::new(Kind::Queue, "q");
    while editor.analyse() {}
    assert_eq!(
        (editor.problem_count(), editor.badge(&queue).map(|it| it.name())),
        (1, Some("error"))
    );
    editor.show_tab(Tab::Problems);
    press(&mut editor, "Publish an example");
    settle(&mut editor);
    shows(editor.why(), &["Expired in q", "gone"]);
    assert_eq!(editor.draft().expiration, None);
    editor.select([Item::Node(queue.clone())]);
    editor.delete_selection();
    while editor.analyse() {}
    assert_eq!((editor.problem_count(), editor.badge(&queue)), (0, None));
}
