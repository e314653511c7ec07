//! Whole documents as the editor arranges them: nodes, edges and labels together.

use super::reading::{assert_nothing_overlaps, assert_readable};
use crate::support::user::User;
use crate::support::{for_seeds, pick};
use fastrand::Rng;
use hoplab::editor::{Action, Editor, Tab};
use hoplab::form::Row;
use hoplab::formats::read_document;
use hoplab::player::DiagramMsg;
use hoplab::scene::Item;
use hoplab::topology::{Kind, NodeId};
use kurbo::Rect;
use serde_json::{Value, json};

#[derive(Default)]
struct Draft {
    exchanges: Vec<Value>,
    queues: Vec<Value>,
    bindings: Vec<Value>,
    clients: Vec<Value>,
}

impl Draft {
    fn exchange(&mut self, name: &str) {
        self.exchanges.push(json!({"name": name, "type": "topic"}));
    }

    fn queue(&mut self, name: &str, dead_letters: Option<&str>) {
        let arguments = dead_letters.map_or(json!({}), |it| json!({"x-dead-letter-exchange": it}));
        self.queues.push(json!({"name": name, "arguments": arguments}));
    }

    fn bind(&mut self, from: &str, to: &str, key: &str) {
        let is_queue = self.queues.iter().any(|it| it["name"] == to);
        let kind = if is_queue { "queue" } else { "exchange" };
        self.bindings.push(
            json!({"source": from, "destination": to, "destination_type": kind, "routing_key": key}),
        );
    }

    fn consume(&mut self, name: &str, queue: &str) {
        self.clients.push(json!({"vhost": "/", "kind": "consumer", "name": name, "queue": queue}));
    }

    fn open(&self) -> Editor {
        let text = json!({
            "exchanges": self.exchanges, "queues": self.queues, "bindings": self.bindings,
            "hoplab": {"format": 1, "clients": self.clients},
        });
        let mut editor = Editor::with_document(read_document(&text.to_string()).unwrap());
        editor.tick(5000.0);
        editor.send(Action::Arrange);
        editor
    }
}

fn dotted(rng: &mut Rng, last: &str) -> String {
    let words =
        (0..rng.usize(..5)).map(|_| pick(rng, &["eu.", "invoice.", "notification.", "订单."]));
    words.collect::<String>() + last
}

fn area(editor: &Editor, name: &str) -> Rect {
    editor.scene().nodes.values().find(|node| &*node.id.name == name).unwrap().area
}

fn labels(editor: &Editor) -> Vec<&str> {
    editor.scene().edges.values().flat_map(|edge| &edge.labels).map(|it| &*it.text).collect()
}

#[test]
fn nothing_overlaps_in_a_tangle() {
    for_seeds(80, |rng| {
        let mut draft = Draft::default();
        let exchanges: Vec<_> =
            (0..rng.usize(1..12)).map(|it| dotted(rng, &format!("x{it}"))).collect();
        let queues: Vec<_> =
            (0..rng.usize(1..25)).map(|it| dotted(rng, &format!("q{it}"))).collect();
        exchanges.iter().for_each(|name| draft.exchange(name));
        for (at, name) in queues.iter().enumerate() {
            draft.queue(name, (rng.usize(..4) == 0).then(|| pick(rng, &exchanges)).as_deref());
            if rng.usize(..4) == 0 {
                draft.consume(&format!("c{at}"), name);
            }
        }
        for at in 0..rng.usize(..70) {
            let targets = if rng.usize(..5) == 0 { &exchanges } else { &queues };
            let (from, to) = (pick(rng, &exchanges), pick(rng, targets));
            draft.bind(&from, &to, &dotted(rng, &at.to_string()));
        }
        assert_nothing_overlaps(&draft.open());
    });
}

#[test]
fn many_small_islands_fill_a_screen_in_shared_columns() {
    for_seeds(10, |rng| {
        let mut draft = Draft::default();
        let mut last = String::new();
        for at in 0..70 {
            let exchange = dotted(rng, &format!("x{at}"));
            draft.exchange(&exchange);
            if at > 0 && rng.usize(..5) == 0 {
                draft.bind(&exchange, &last, "all");
            }
            for row in 0..pick(rng, &[1, 1, 1, 2, 5]) {
                last = dotted(rng, &format!("q{at}-{row}"));
                draft.queue(&last, None);
                draft.bind(&exchange, &last, "all");
            }
        }
        let editor = draft.open();
        assert_readable(&editor);
        assert!(editor.scene().size().width <= editor.viewport().room().width);
        let is_source = |id: &NodeId| editor.scene().edges.keys().all(|edge| edge.to != *id);
        let sources = editor.scene().nodes.values().filter(|node| is_source(&node.id));
        let mut lefts: Vec<_> = sources.map(|node| node.area.x0).collect();
        lefts.sort_by(f64::total_cmp);
        lefts.dedup_by(|a, b| *a - *b <= 1.0);
        assert!(lefts.len() <= 7, "{lefts:?}");
    });
}

#[test]
fn a_wide_fan_with_a_shared_dead_letter_exchange_is_wrapped() {
    for_seeds(20, |rng| {
        let (mut draft, count) = (Draft::default(), rng.usize(25..60));
        ["events", "failed"].iter().for_each(|name| draft.exchange(name));
        draft.queue("parked", None);
        draft.bind("failed", "parked", "#");
        for at in 0..count {
            let queue = dotted(rng, &format!("q{at}"));
            draft.queue(&queue, Some("failed"));
            for key in 0..pick(rng, &[1, 1, 1, 2, 4, 7]) {
                draft.bind("events", &queue, &dotted(rng, &key.to_string()));
            }
            if rng.usize(..4) == 0 {
                draft.consume(&format!("c{at}"), &queue);
            }
        }
        let mut editor = draft.open();
        editor.send(DiagramMsg::SetAllGroupsClosed(false));
        assert_readable(&editor);
        assert!(editor.scene().size().width <= editor.viewport().room().width);
        let chips = labels(&editor).into_iter().filter(|text| *text == "↳ failed");
        assert_eq!(chips.count(), count);
    });
}

fn work_queue_with_retries(tiers: usize) -> Editor {
    let mut draft = Draft::default();
    ["work", "retry"].iter().for_each(|name| draft.exchange(name));
    draft.queue("jobs", Some("retry"));
    draft.bind("work", "jobs", "job");
    draft.consume("worker", "jobs");
    for tier in (0..tiers).map(|tier| format!("wait{tier}")) {
        draft.queue(&tier, Some("work"));
        draft.bind("retry", &tier, &tier);
    }
    draft.open()
}

#[test]
fn a_retry_loop_is_a_square_under_the_main_flow() {
    let editor = work_queue_with_retries(1);
    assert_readable(&editor);
    let [work, jobs, worker, retry, wait] =
        ["work", "jobs", "worker", "retry", "wait0"].map(|name| area(&editor, name));
    assert!(work.x1 < jobs.x0 && jobs.x1 < worker.x0);
    assert_eq!([work.center().y, worker.center().y], [jobs.center().y; 2]);
    assert_eq!((retry.x0, wait.x0, wait.center().y), (jobs.x0, work.x0, retry.center().y));
    assert!(retry.y0 > jobs.y1 && editor.scene().bounds().unwrap().width() < 700.0);
}

#[test]
fn retry_tiers_stay_below_the_consumers() {
    let editor = work_queue_with_retries(3);
    assert_readable(&editor);
    for name in ["retry", "wait0", "wait1", "wait2"] {
        assert!(area(&editor, name).y0 > area(&editor, "worker").y1, "{name}");
    }
}

#[test]
fn a_stomp_client_comes_after_its_subscription() {
    let frame =
        |command| json!({"command": command, "headers": {"id": "1", "destination": "/topic/a"}});
    let client = json!({
        "vhost": "/", "kind": "stomp", "name": "browser",
        "subscriptions": [frame("SUBSCRIBE")], "send": frame("SEND"),
    });
    let editor = Draft { clients: vec![client], ..Draft::default() }.open();
    assert_readable(&editor);
    let queue = editor.scene().nodes.values().find(|node| node.is_temporary).unwrap().area;
    assert!(area(&editor, "amq.topic").x1 < queue.x0 && queue.x1 < area(&editor, "browser").x0);
}

#[test]
fn every_binding_of_a_folded_edge_can_be_reached() {
    let mut draft = Draft::default();
    draft.exchange("x");
    draft.queue("q", None);
    (0..120).for_each(|key| draft.bind("x", "q", &format!("Key.{key}")));
    let mut editor = draft.open();
    assert_eq!(labels(&editor), ["120 bindings"]);
    let edge = Item::Edge(editor.scene().edges[0].id.clone());
    editor.select([edge.clone()]);
    let rows = |editor: &Editor| editor.sections(Tab::Inspect).remove(1).rows;
    let listed = |editor: &Editor| match &rows(editor)[1] {
        Row::Links(links) => links.len(),
        _ => 0,
    };
    assert_eq!(listed(&editor), 50);
    while let Some(Row::Buttons(more)) = rows(&editor).get(2) {
        editor.send(more[0].msg.clone());
    }
    assert_eq!(listed(&editor), 120);
    for (typed, found) in [("key.11", 11), ("KEY.119", 1), ("other", 0)] {
        let Row::Field(filter) = &rows(&editor)[0] else { panic!("no filter") };
        editor.set_field(filter, typed);
        assert_eq!(listed(&editor), found, "{typed}");
    }
    editor.select([]);
    editor.select([edge]);
    assert_eq!(listed(&editor), 50);
}

#[test]
fn from_afar_the_selection_and_the_hub_are_named() {
    let mut draft = Draft::default();
    draft.exchange("hub");
    for queue in (0..400).map(|at| format!("q{at}")) {
        draft.queue(&queue, None);
        draft.bind("hub", &queue, "#");
    }
    let mut editor = draft.open();
    editor.select([Item::Node(Kind::Queue.named(&"q333".into()))]);
    editor.send(DiagramMsg::ZoomBy(0.2));
    assert!(!editor.viewport().shows_detail());
    let landmarks =
        editor.scene().landmarks(editor.viewport(), editor.canvas().selection().items());
    let names: Vec<_> = landmarks.into_iter().map(|(_, name)| name).collect();
    assert_eq!(names[..2], ["q333", "hub"]);
}
