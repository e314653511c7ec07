//! The picture never says something false.

use super::{counts, notice, open, play, select, send, source};
use crate::support::for_seeds;
use crate::support::user::{self, User};
use hoplab::broker::{EventKind, Settlement};
use hoplab::editor::{Action, Edit, Editor, Tab};
use hoplab::form::{Content, Row};
use hoplab::formats::read_document;
use hoplab::playback::{Clock, Journey, Playback, Tone, wording};
use hoplab::player::{ChromeMsg, Model, SimulationMsg, TraceMsg};
use hoplab::topology::{Kind, Message};
use std::rc::Rc;

/// A document with three messages in the queue `q`.
fn holding_three(text: &str) -> Editor {
    let mut editor = open(text, []);
    for _ in 0..3 {
        editor.publish(Message::new("", "q"));
    }
    editor.settle();
    editor
}

/// Edits the document into this one, as the Text tab does.
fn rewrite(editor: &mut Editor, text: &str) {
    editor.send(Edit::SetVhost(read_document(text).unwrap().vhosts[0].clone()));
}

/// A tab's notes, and the facts on its messages.
fn says(editor: &Editor, tab: Tab) -> String {
    let mut lines = Vec::new();
    for row in user::rows(editor.sections(tab)) {
        match row {
            Row::Content(Content::Note(_, text)) => lines.push(text),
            Row::Messages(cards) => {
                lines.extend(cards.into_iter().flat_map(|card| card.facts).map(|(_, fact)| fact));
            }
            _ => {}
        }
    }
    lines.join("\n")
}

#[test]
fn a_retry_loop_says_what_it_cost_and_what_it_does() {
    let mut editor = holding_three("queue q");
    select(&mut editor, Kind::Queue, "q");
    editor.press(Tab::Inspect, "Add a retry loop");
    editor.press(Tab::Inspect, "Build it");
    let (loss, about) = notice(&editor).split_once('\n').unwrap();
    assert_eq!(loss, "A queue cannot be changed, only declared anew, so q lost 3 messages.");
    assert!(about.starts_with("What a consumer rejects"));
    assert_eq!(editor.notice().unwrap().tone, Tone::Warning);
    assert!(editor.player().chrome().announcement().unwrap().text.starts_with(loss));
}

#[test]
fn a_mend_says_what_it_cost() {
    let dead = "exchange dead-letters fanout\nqueue dead\nbind dead-letters -> dead";
    let mut editor = holding_three(&format!("queue q x-dead-letter-exchange=dead-leters\n{dead}"));
    editor.analyse();
    let buttons = user::buttons(editor.sections(Tab::Problems));
    let mend = buttons.into_iter().find(|button| button.label.starts_with("Use ")).unwrap();
    editor.send(mend.msg);
    assert!(notice(&editor).contains("q lost 3 messages"), "{}", notice(&editor));
}

#[test]
fn deleting_a_queue_says_that_undo_will_not_refill_it() {
    let mut editor = holding_three("queue q\nconsumer c q behaviour=manual prefetch=1");
    select(&mut editor, Kind::Queue, "q");
    editor.key("Delete");
    let said = "Deleting q lost 3 messages. Undo brings back a queue, but not its messages.";
    assert_eq!(notice(&editor), said);
    editor.undo();
    editor.settle();
    assert_eq!((counts(&editor, "q"), notice(&editor)), ((0, 0), said));
}

#[test]
fn every_kind_of_edit_that_empties_a_queue_says_so() {
    let reader = "queue q auto-delete\nconsumer c q behaviour=manual";
    for (before, after, said) in [
        ("queue q", "queue q x-max-length=9", "declared anew, so q lost 3 messages."),
        ("queue q\nqueue r", "queue s\nqueue t", "Deleting q lost 3 messages."),
        (reader, "queue q auto-delete", "disconnects or reconnects, so q lost 3 messages."),
        ("queue q", "queue q\npolicy p q max-length=1", "so q gave up 2 messages."),
    ] {
        let mut editor = holding_three(before);
        rewrite(&mut editor, after);
        assert!(notice(&editor).contains(said), "{after}: {}", notice(&editor));
    }
}

#[test]
fn an_undo_that_empties_a_queue_says_so() {
    let mut editor = open("queue other", []);
    rewrite(&mut editor, "queue other\nqueue q");
    editor.publish(Message::new("", "q"));
    editor.undo();
    assert!(notice(&editor).starts_with("Deleting q lost 1 message."), "{}", notice(&editor));
}

#[test]
fn a_loss_outlasts_the_click_that_left_a_field_but_not_its_own_button() {
    for (dismissals, msg) in [(2, ChromeMsg::DismissNotice), (1, ChromeMsg::CloseNotice)] {
        let mut editor = holding_three("queue q");
        rewrite(&mut editor, "queue q x-max-length=9");
        for _ in 0..dismissals {
            assert!(notice(&editor).contains("lost 3 messages"));
            editor.send(msg.clone());
        }
        assert_eq!(notice(&editor), "");
    }
}

#[test]
fn the_clock_runs_on_until_a_message_behind_the_head_is_overdue() {
    for action in [None, Some(Action::Skip), Some(Action::Step)] {
        let mut editor = open("queue q", []);
        editor.publish(Message::new("", "q"));
        editor.publish(Message { expiration: Some("3000".into()), ..Message::new("", "q") });
        select(&mut editor, Kind::Queue, "q");
        play(&mut editor, 2);
        assert!(editor.player().is_moving() && !says(&editor, Tab::Inspect).contains("overdue"));
        if let Some(action) = action {
            editor.send(action);
            assert_eq!(editor.playback().broker().now(), 3000);
        }
        // A page draws frames only while something moves.
        assert!((0..100).any(|_| (editor.tick(100.0), !editor.player().is_moving()).1));
        assert!(says(&editor, Tab::Inspect).contains("overdue, but it waits"));
    }
}

#[test]
fn the_message_that_comes_back_in_a_pause_is_the_one_shown_as_unacked() {
    let mut editor = open("queue q\nconsumer c q work=700 prefetch=1", [source("q", Some(500))]);
    play(&mut editor, 10);
    editor.send(Action::Pause);
    let held = editor.playback().shown().client("c").unwrap().unacked[0].copy.envelope.id;
    select(&mut editor, Kind::Consumer, "c");
    super::set(&mut editor, "Connected", false);
    let head = editor.playback().shown().queue("q").unwrap().ready.iter().next().unwrap();
    assert_eq!((head.envelope.id, head.redelivered), (held, true));
    assert_eq!(counts(&editor, "q").1, 0);
}

#[test]
fn a_pause_shows_the_brokers_state_and_the_log_is_in_order() {
    for_seeds(40, |rng| {
        let mut playback = Playback::new(Rc::new(super::properties::system(rng)), Clock::default());
        for _ in 0..4 {
            playback.resume();
            for _ in 0..rng.usize(..30) {
                playback.tick(200.0);
                assert!(
                    playback.log.newest_first().map(|entry| entry.time).is_sorted_by(|a, b| a >= b)
                );
            }
            playback.pause();
            for queue in playback.broker().queues() {
                let name = &queue.declared.name;
                let shown = playback.shown().queue(name).unwrap();
                assert_eq!(shown.ready, queue.ready);
                assert_eq!(
                    shown.ready.len() + shown.unacked + shown.held.len(),
                    playback.held_in(name)
                );
                assert_eq!(playback.time_at(name), playback.broker().now());
            }
        }
    });
}

#[test]
fn steps_do_not_let_a_stream_run_ahead_of_the_picture() {
    let mut editor = open("queue q", [source("q", Some(10))]);
    for _ in 0..30 {
        editor.send(Action::Step);
        play(&mut editor, 2);
        assert!(editor.playback().held() - counts(&editor, "q").0 <= 1);
    }
    assert_eq!(counts(&editor, "q"), (10, 0));
}

const RETRY: &str = "queue q x-dead-letter-exchange=\"\" x-dead-letter-routing-key=wait\n\
    queue wait x-message-ttl=1000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=q\n\
    consumer c q behaviour=manual";

fn reject(editor: &mut Editor, settlement: Settlement) {
    let client = editor.playback().clients().keys().next().unwrap().clone();
    let tag = editor.playback().broker().unacked(&client).next().unwrap().tag;
    editor.send(SimulationMsg::Settle(client, tag, settlement));
    editor.settle();
}

#[test]
fn why_gives_a_retry_loops_true_order_and_its_latest_counts() {
    let mut editor = open(RETRY, [source("q", None)]);
    send(&mut editor, 1);
    editor.send(TraceMsg::Follow(1));
    reject(&mut editor, Settlement::Reject);
    reject(&mut editor, Settlement::Reject);
    let why = says(&editor, Tab::Why);
    assert!(why.contains("Its history: rejected in q, then expired in wait."));
    assert!(why.contains(
        "first happened: rejected in q 2 times, expired in wait once. The latest: rejected in q."
    ));
    assert!(!why.contains("Left out") && !why.contains("of those trips"));

    for _ in 2..40 {
        reject(&mut editor, Settlement::Reject);
    }
    let why = says(&editor, Tab::Why);
    assert!(why.contains("rejected in q 40 times, expired in wait 40 times."));
    assert!(why.contains("It was dead-lettered 80 times. Below are its publish and 4 of those"));
    let Journey { moments, left_out, .. } = editor.playback().journeys.of(1).unwrap();
    assert!(*left_out > 0 && why.contains(&wording::left_out(*left_out)));
    assert!(moments.len() <= 200 && moments.is_sorted_by_key(|moment| moment.event.time));
    assert!(matches!(moments[0].event.what, EventKind::Published { .. }));
}

#[test]
fn a_requeue_is_no_reject_in_a_lesson() {
    let mut editor = open("", []);
    editor.load(include_str!("../../../www/lessons/dead-letters.hoplab")).unwrap();
    editor.settle();
    let is_done = |editor: &Editor| {
        editor.player().chrome().announcement().unwrap().text.contains("The job is gone")
    };
    reject(&mut editor, Settlement::Requeue);
    assert!(!is_done(&editor));
    reject(&mut editor, Settlement::Reject);
    assert!(is_done(&editor));
}
