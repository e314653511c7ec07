//! Each example is sound, runs by itself, and does what its notes say.

use crate::cli::{answer, hoplab};
use crate::support::manual::read;
use crate::support::user::{User, buttons, open};
use hoplab::broker::{Delivery, Reception};
use hoplab::editor::dialogs::EXAMPLE_TITLES;
use hoplab::editor::{Action, DialogMsg, Editor, Effect, Msg};
use hoplab::player::{Model, SimulationMsg};
use std::rc::Rc;

fn text(name: &str) -> &'static str {
    read(&format!("www/examples/{name}.hoplab"))
}

fn play(editor: &mut Editor, seconds: usize) {
    (0..seconds * 5).for_each(|_| editor.tick(200.0));
}

fn played(text: &str, seconds: usize) -> Editor {
    let mut editor = open(text);
    play(&mut editor, seconds);
    editor
}

/// Oldest first.
fn deliveries(editor: &Editor, client: &str) -> Vec<Rc<Delivery>> {
    editor.playback().shown().client(client).unwrap().received.iter().rev().cloned().collect()
}

fn ids(editor: &Editor, client: &str) -> Vec<u64> {
    deliveries(editor, client).iter().map(|it| it.copy.envelope.id).collect()
}

/// A client's deliveries go round these bodies, at least once.
#[track_caller]
fn gets(editor: &Editor, client: &str, bodies: &[&str]) {
    let got = deliveries(editor, client);
    let got: Vec<_> = got.iter().map(|it| &*it.copy.envelope.message.body).collect();
    let expected = bodies.iter().copied().cycle().take(got.len().max(bodies.len()));
    assert_eq!(got, expected.collect::<Vec<_>>(), "{client}");
}

#[test]
fn each_is_in_the_dialog_and_the_manual_under_its_own_title() {
    let mut editor = open("");
    editor.send(Action::Examples);
    let links = buttons(editor.dialog().unwrap().1);
    for (place, (name, title)) in EXAMPLE_TITLES.into_iter().enumerate() {
        // The page tells an example from a server's error page by its first word.
        assert!(text(name).starts_with(&format!("title \"{title}\"\n")), "{name}");
        assert_eq!(links[place].label, title);
        let opens = |msg: &Msg| matches!(msg, Msg::Dialog(DialogMsg::Ask(Effect::OpenExample(id))) if *id == name);
        assert!(opens(&links[place].msg), "{name}");
        assert!(read("docs/playground.md").contains(&format!("| `{name}` |")), "{name}");
    }
}

#[test]
fn each_has_notes_and_expectations_and_passes_the_check() {
    for (name, _) in EXAMPLE_TITLES {
        assert!(text(name).contains("\nnote ") && text(name).contains("\nexpect"), "{name}");
        let (status, report, _) = hoplab("check - --deny warnings --notes", text(name));
        assert_eq!(status, 0, "{name}: {report}");
        // The check would have noticed: with no queue left to reach, an expectation fails.
        let lines = text(name).lines().filter(|it| it.starts_with("expect"));
        let (_, report) = answer("check - --json", &lines.collect::<Vec<_>>().join("\n"));
        assert!(report.to_string().contains("expectation-failed"), "{name}");
    }
}

#[test]
fn each_starts_by_itself_and_nothing_piles_up() {
    for (name, _) in EXAMPLE_TITLES {
        let mut editor = played(text(name), 4);
        assert!(editor.player().is_moving(), "{name}");
        play(&mut editor, 1);
        assert!(editor.playback().log.newest_first().any(|it| it.envelope().is_some()), "{name}");
        for _ in 0..100 {
            play(&mut editor, 3);
            assert!(editor.playback().held() <= 4, "{name}");
        }
        assert!(!editor.playback().clock.is_paused() && editor.notice().is_none(), "{name}");
    }
}

#[test]
fn hello_waits_for_a_receiver_that_is_away() {
    gets(&played(text("hello"), 10), "receiver", &["Hello!"]);
    let away = played(&text("hello").replace("work=", "disconnected work="), 10);
    assert!(away.playback().shown().ready("hello") >= 3);
}

#[test]
fn each_task_has_one_worker_and_the_slow_one_gets_fewer() {
    let editor = played(text("work-queues"), 40);
    let (quick, slow) = (ids(&editor, "quick"), ids(&editor, "slow"));
    assert!(!slow.is_empty() && quick.len() >= slow.len() * 3 / 2, "{quick:?} {slow:?}");
    assert!(slow.iter().all(|id| !quick.contains(id)));
}

#[test]
fn each_subscriber_gets_a_copy_until_it_disconnects() {
    let editor = played(text("publish-subscribe"), 20);
    gets(&editor, "display", &["tea 3.10", "rice 1.25"]);
    gets(&editor, "watcher", &["tea 3.10", "rice 1.25"]);
    let mut editor = editor;
    let away = text("publish-subscribe").replace("watcher alerts", "watcher alerts disconnected");
    editor.send(hoplab::editor::Edit::SetDocument(open(&away).document().clone(), 0));
    play(&mut editor, 5);
    assert!(editor.playback().shown().queue("alerts").is_none());
}

#[test]
fn keys_and_patterns_choose_the_queues() {
    let editor = played(text("routing"), 30);
    gets(&editor, "pager", &["disk full"]);
    gets(&editor, "writer", &["started", "disk full"]);
    let editor = played(text("topics"), 30);
    gets(&editor, "thermostat", &["21", "9"]);
    gets(&editor, "tablet", &["21", "180"]);
}

#[test]
fn an_answer_has_the_correlation_id_of_its_request() {
    let editor = played(text("rpc"), 20);
    gets(&editor, "callback", &["price of tea?", "price of rice?"]);
    for (answer, id) in deliveries(&editor, "callback").iter().zip(["a", "b"]) {
        assert_eq!(answer.copy.envelope.message.properties.get("correlation-id"), Some(&id.into()));
    }
}

#[test]
fn a_publisher_hears_acks_nacks_and_returns() {
    let editor = played(text("confirms"), 30);
    let shop = editor.playback().shown().client("shop").unwrap();
    assert!(shop.acks > shop.returns && shop.nacks > 0 && shop.returns > 0, "{shop:?}");
    assert_eq!(shop.acks + shop.nacks, shop.answers.len(), "a returned one is acked too");
    for (id, reception, _) in &shop.answers {
        assert_eq!(matches!(reception, Reception::Returned), id % 4 == 0, "{id}");
    }
}

#[test]
fn a_broken_job_is_tried_three_times_and_parked() {
    let editor = played(text("retry"), 45);
    gets(&editor, "support", &["fails every time"]);
    let tries = |id| ids(&editor, "worker").iter().filter(|it| **it == id).count();
    assert_eq!([1, 2, 3, 4, 5].map(tries), [3, 1, 1, 1, 3]);
}

#[test]
fn a_reminder_comes_five_seconds_late() {
    let editor = played(text("delay"), 12);
    let depths = &editor.playback().shown().queue("waiting").unwrap().depths;
    let arrived = depths.iter().find(|(_, ready)| *ready > 0).unwrap().0;
    let left = depths.iter().zip(depths.iter().skip(1)).find(|(old, new)| new.1 < old.1);
    assert_eq!(left.unwrap().1.0 - arrived, 5000);
    gets(&editor, "mailer", &["Your basket is waiting"]);
}

#[test]
fn a_login_code_overtakes_only_what_waits() {
    let editor = played(text("priorities"), 30);
    gets(&editor, "mailer", &["newsletter", "login code", "invoice"]);
    assert_eq!(ids(&editor, "mailer")[..3], [1, 3, 2]);
}

#[test]
fn a_customer_stays_on_one_shard_in_order() {
    let editor = played(text("sharding"), 30);
    gets(&editor, "worker-1", &["tea", "salt"]);
    gets(&editor, "worker-2", &["rice"]);
    gets(&editor, "worker-3", &["oil"]);
}

#[test]
fn ann_hears_one_room_and_bob_hears_all() {
    let mut editor = played(text("stomp-chat"), 20);
    gets(&editor, "ann", &["The kettle is on"]);
    gets(&editor, "bob", &["The kettle is on", "White to move"]);
    editor.send(SimulationMsg::SendFrom("ann".into(), 1));
    play(&mut editor, 5);
    let heard = deliveries(&editor, "bob");
    assert!(heard.iter().any(|it| &*it.copy.envelope.message.body == "Milk, please"));
}
