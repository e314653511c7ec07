//! The Why and Problems panels, as the editor gives them.

use crate::onward::{DELAY, binary_delay};
use crate::support::user::{User, buttons, open};
use hoplab::editor::{Action, CanvasMsg, Edit, Editor, Msg, PanelMsg, Tab};
use hoplab::form::{Content, Row, Section};
use hoplab::player::{ComposerMsg, Light, Model, TraceMsg, WhyMsg};
use hoplab::scene::Item;
use hoplab::topology::{Binding, Kind, Message, NodeId};

const SHOP: &str = "exchange orders topic\nqueue audit\nqueue billing
bind orders -> audit order.#\nbind orders -> billing order.*.paid";

fn send(editor: &mut Editor, message: Message) -> u64 {
    let id = editor.publish(message);
    editor.settle();
    id
}

#[track_caller]
fn shows(sections: Vec<Section<Msg>>, phrases: &[&str]) {
    let lines = sections.into_iter().flat_map(|section| {
        [section.title].into_iter().chain(section.rows.into_iter().map(|row| match row {
            Row::Content(Content::Note(_, text) | Content::Text(text)) => text,
            Row::Card(it) => format!("{} {} {}", it.mark, it.title, it.text),
            _ => String::new(),
        }))
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    for phrase in phrases {
        assert!(text.contains(phrase), "“{phrase}” is not in:\n{text}");
    }
}

#[test]
fn an_offer_is_applied_in_one_step_that_can_be_undone() {
    let mut editor = open(SHOP);
    editor.type_key("order.eu.card.paid");
    editor.press(Tab::Why, "Change the binding to order.#.paid");
    shows(editor.sections(Tab::Why), &["reaches audit and billing"]);
    editor.undo();
    shows(editor.sections(Tab::Why), &["reaches audit\n"]);
    editor.press(Tab::Why, "Try order.eu.paid");
    shows(editor.sections(Tab::Why), &["Key “order.eu.paid” reaches audit and billing"]);
}

#[test]
fn the_selected_queue_is_asked_why_not() {
    let mut editor = open(SHOP);
    editor.select([Item::Node(NodeId::new(Kind::Queue, "billing"))]);
    editor.type_key("order.new");
    shows(editor.sections(Tab::Why), &["breaks between orders and billing"]);
}

#[test]
fn a_past_message_is_explained_against_the_topology_that_it_met() {
    let mut editor = open(SHOP);
    let id = send(&mut editor, Message::new("orders", "order.new"));
    for at in [0, 1] {
        let binding = editor.vhost().bindings[at].clone();
        let changed = Binding { key: ["refund", "#"][at].into(), ..(*binding).clone() };
        editor.send(Edit::ReplaceBinding(binding, changed));
    }
    editor.send(CanvasMsg::Add(Kind::Queue, None));
    editor.send(TraceMsg::Follow(id));
    editor.send(WhyMsg::AskWhyNot(Some("billing".into())));
    shows(
        editor.sections(Tab::Why),
        &[
            "Key “order.new” reaches audit\n",
            "✓ order.# ",
            "✕ order.*.paid ",
            "between orders and billing",
        ],
    );
    editor.send(WhyMsg::AskWhyNot(editor.vhost().queues.last().map(|it| it.name.clone())));
    shows(editor.sections(Tab::Why), &["did not exist at the time"]);
    editor.press(Tab::Why, "Back to the draft");
    editor.type_key("order.new");
    shows(editor.sections(Tab::Why), &["Key “order.new” reaches billing\n"]);
}

#[test]
fn a_cycle_of_dead_letters_ends_with_its_history() {
    let to = "x-message-ttl=100 x-dead-letter-exchange=\"\" x-dead-letter-routing-key";
    let mut editor = open(&format!("queue a {to}=b\nqueue b {to}=a"));
    let id = send(&mut editor, Message::new("", "a"));
    editor.send(TraceMsg::Follow(id));
    editor.send(WhyMsg::AskWhyNot(Some("b".into())));
    shows(
        editor.sections(Tab::Why),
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
    editor.send(TraceMsg::Follow(second));
    shows(editor.sections(Tab::Why), &["It is ready in q, with"]);
    // A deadline elsewhere takes the clock to between the two.
    editor.send(CanvasMsg::Add(Kind::Queue, None));
    let routing_key = editor.vhost().queues[1].name.clone();
    send(&mut editor, Message { routing_key, ..expiring(45) });
    editor.send(Action::Skip);
    editor.settle();
    editor.send(TraceMsg::Follow(second));
    shows(editor.sections(Tab::Why), &[&format!("overdue, but waits behind message {first} in q")]);
}

#[test]
fn the_table_of_keys_has_the_unrouted_on_top() {
    let mut editor = open(SHOP);
    editor.send(WhyMsg::SetKeys(format!(
        "order.a.paid\n{}refund\n",
        (0..300).map(|it| format!("order.{it}\n")).collect::<String>()
    )));
    let table = editor.player().why().key_table().unwrap();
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
    editor.analyse();
    assert_eq!(
        (editor.problems().count(), editor.problems().badge(&queue).map(|it| it.name())),
        (1, Some("error"))
    );
    editor.send(PanelMsg::Show(Tab::Problems));
    editor.press(Tab::Problems, "Publish an example");
    editor.settle();
    shows(editor.sections(Tab::Why), &["Expired in q", "gone"]);
    assert_eq!(editor.player().draft().expiration, None);
    editor.select([Item::Node(queue.clone())]);
    editor.send(Action::Delete);
    editor.analyse();
    assert_eq!((editor.problems().count(), editor.problems().badge(&queue)), (0, None));
}

fn ask(text: &str, exchange: &str, key: &str, queue: &str) -> Editor {
    let mut editor = open(text);
    editor.send(ComposerMsg::Compose(Message::new(exchange, key)));
    editor.send(WhyMsg::AskWhyNot(Some(queue.into())));
    editor
}

fn binding_offers(editor: &Editor) -> Vec<String> {
    let labels = buttons(editor.sections(Tab::Why)).into_iter().map(|button| button.label);
    labels.filter(|label| label.to_lowercase().contains("bind")).collect()
}

#[test]
fn a_sound_delay_does_not_break_and_is_not_bypassed() {
    let shared = DELAY.replace("exchange=out", "exchange=in").replace("bind out", "bind in");
    for text in [DELAY, &shared] {
        let editor = ask(text, "in", "later", "jobs");
        let phrases = ["It does reach jobs, after 5 s.", "Waits 5 s in wait, then reaches jobs"];
        shows(editor.sections(Tab::Why), &phrases);
        assert_eq!(binding_offers(&editor), [""; 0]);
    }
}

#[test]
fn a_dead_letter_queue_says_how_the_message_gets_there() {
    let mut editor = ask(DELAY, "in", "later", "parked");
    let phrases = ["It can reach parked later", "In jobs, if it is rejected, it reaches parked"];
    shows(editor.sections(Tab::Why), &phrases);
    let id = editor.publish(Message::new("in", "later"));
    editor.settle();
    editor.send(TraceMsg::Follow(id));
    shows(editor.sections(Tab::Why), &phrases);
}

#[test]
fn a_delay_that_is_broken_is_mended_after_the_wait() {
    let wrong_key = DELAY.replace("-> jobs jobs", "-> jobs work");
    let unbound = DELAY.replace("bind out -> jobs jobs", "");
    for (text, offer) in [(wrong_key, "Also bind with jobs"), (unbound, "Bind it to out")] {
        let mut editor = ask(&text, "in", "later", "jobs");
        shows(editor.sections(Tab::Why), &["That is as a dead letter from wait."]);
        editor.press(Tab::Why, offer);
        shows(editor.sections(Tab::Why), &["It does reach jobs, after 5 s."]);
    }
}

#[test]
fn a_message_that_misses_the_delay_queue_is_sent_there() {
    let mut editor = ask(DELAY, "in", "latre", "parked");
    shows(editor.sections(Tab::Why), &["by way of wait", "breaks between in and wait"]);
    editor.press(Tab::Why, "Try later");
    shows(editor.sections(Tab::Why), &["It can reach parked later"]);

    let editor = ask(DELAY, "amq.topic", "k", "parked");
    shows(editor.sections(Tab::Why), &["It can get the dead letters of jobs."]);
    assert_eq!(binding_offers(&editor), [""; 0]);
}

#[test]
fn a_long_delay_is_told_in_a_few_cards_and_breaks_at_its_end() {
    let (text, bits) = (binary_delay(28), "1.".repeat(28));
    let editor = ask(&text, "d27", &format!("{bits}sales"), "sales");
    shows(editor.sections(Tab::Why), &["after 28 steps", "26 more queues", "Waits 1 s in q0"]);
    let then = editor.sections(Tab::Why).into_iter().find(|it| it.title == "Then").unwrap();
    assert_eq!(then.rows.len(), 6);
    assert_eq!(binding_offers(&editor), [""; 0]);
    let editor = ask(&text, "d27", &format!("{bits}sails"), "sales");
    shows(editor.sections(Tab::Why), &["breaks between done and sales"]);
}

#[test]
fn later_legs_are_lit_more_faintly() {
    let editor = ask(DELAY, "in", "later", "jobs");
    let player = editor.player();
    let light = |from: &str| {
        let edge = player.scene().edges.values().find(|edge| &*edge.id.from.name == from);
        player.trace().light(edge.unwrap())
    };
    assert_eq!(light("in"), Light::Match);
    assert_eq!(["wait", "out", "jobs"].map(light), [Light::Later; 3]);
    assert_eq!(player.trace().light_of_group(&[Kind::Queue.named(&"jobs".into())]), Light::Later);
}

#[test]
fn with_no_message_a_queue_says_what_feeds_and_drains_it() {
    let mut editor = open(&format!("{DELAY}exchange top topic\nbind top -> out eu.#"));
    editor.send(WhyMsg::AskWhyNot(Some("jobs".into())));
    shows(
        editor.sections(Tab::Why),
        &[
            "What feeds jobs\nIt is bound to out, with jobs.\ntop feeds out, with eu.#.",
            "Dead letters from wait, through out with the key “jobs”.",
            "No consumer is drawn for it.",
            "with the key “parked”.",
        ],
    );
    editor.press(Tab::Why, "Why not…");
    assert_eq!(editor.sections(Tab::Why).len(), 1);
}
