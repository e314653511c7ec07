//! No simulation can kill the page. Every bound here is counted, and none is timed.

use super::{notice, open, play, send, source};
use crate::support::user::User;
use hoplab::broker::{Broker, Command};
use hoplab::editor::{Action, Editor};
use hoplab::formats::{read_document, script};
use hoplab::playback::{Clock, Playback, Tone};
use hoplab::playback::{
    MAX_BACKLOG, MAX_HELD, MAX_HELD_BYTES, WORK_LIMITS, WORK_PER_FRAME, WORK_PER_SKIP,
};
use hoplab::player::{Model, SimulationMsg};
use hoplab::topology::{Message, Queue};
use serde_json::{Value, json};
use std::rc::Rc;

const MULTIPLYING_LOOP: &str = include_str!("../../runaways/multiplying-loop.hoplab");
const SKIP: &str = include_str!("../../runaways/skip.hoplab");

/// A frame's own work, one instant's for its last command, and all that waited to be shown.
const MOST_WORK_AT_ONCE: u64 = WORK_PER_FRAME + WORK_LIMITS.instant + MAX_BACKLOG;

#[track_caller]
fn within_bounds(editor: &mut Editor, act: impl FnOnce(&mut Editor)) {
    let before = editor.playback().work();
    act(editor);
    let work = editor.playback().work() - before;
    assert!(work <= MOST_WORK_AT_ONCE, "{work} units of work at once");
    assert!(editor.playback().held() < MAX_HELD + 2000);
    assert!(editor.playback().held_bytes() < MAX_HELD_BYTES + 2_000_000);
}

/// Plays the longest frames at the highest speed, until nothing moves.
#[track_caller]
fn run_out(editor: &mut Editor) {
    editor.send(SimulationMsg::SetSpeed(100.0));
    for _ in 0..1000 {
        if !editor.playback().is_moving() {
            return;
        }
        within_bounds(editor, |editor| editor.tick(250.0));
    }
    panic!("it never stops");
}

#[track_caller]
fn assert_paused(editor: &Editor, reason: &str) {
    assert!(editor.playback().clock.is_paused());
    assert!(
        notice(editor).starts_with("Paused. ") && notice(editor).contains(reason),
        "{}",
        notice(editor)
    );
    for (queue, shown) in editor.player().simulation().counts() {
        assert_eq!(shown, editor.playback().broker().queue(queue).unwrap().ready.len());
    }
}

/// Queues with these arguments behind the fanout `e`.
fn fanout(queues: usize, arguments: &str) -> String {
    let queues: String =
        (0..queues).map(|n| format!("queue q{n} {arguments}\nbind e -> q{n}\n")).collect();
    format!("exchange e fanout\n{queues}")
}

#[test]
fn a_multiplying_loop_pauses_at_the_limit_and_drops_nothing() {
    let mut editor = open(MULTIPLYING_LOOP, []);
    assert_eq!(editor.publish_and_wait(Message::new("e", "k")).route.queues.len(), 46);
    // At the usual speed, the reason comes within half a minute.
    for _ in 0..300 {
        within_bounds(&mut editor, |editor| editor.tick(100.0));
    }
    assert_paused(&editor, "100,000 messages");
    assert_eq!(super::logged(editor.playback(), "Not dead-lettered"), 0);
}

#[test]
fn a_skip_over_too_much_goes_frame_by_frame_and_then_pauses() {
    let mut editor = open(SKIP, []);
    play(&mut editor, 1);
    let before = editor.playback().work();
    within_bounds(&mut editor, |editor| _ = editor.send(Action::Skip));
    run_out(&mut editor);
    assert_paused(&editor, "before the deadline at 10:00.0");
    assert!(editor.playback().work() - before < WORK_PER_SKIP + MOST_WORK_AT_ONCE);
}

#[test]
fn a_long_skip_gets_to_its_deadline_even_while_paused_and_play_ends_it() {
    let mut editor = open("queue q x-message-ttl=600000", [source("q", Some(100))]);
    play(&mut editor, 1);
    editor.send(Action::Pause);
    editor.send(Action::Skip);
    assert_eq!(editor.playback().skipping_to(), Some(600_100));
    editor.send(Action::Pause);
    assert_eq!(editor.playback().skipping_to(), None);
    editor.send(Action::Pause);
    editor.send(Action::Skip);
    run_out(&mut editor);
    assert_eq!(editor.playback().broker().now(), 600_100);
    assert_eq!(super::counts(&editor, "q"), (6000, 0));
}

#[test]
fn a_producers_messages_share_their_body() {
    let body = "x".repeat(100_000);
    let mut editor = open(&format!("queue q\nproducer p -> q every=1\nsend p k body={body}"), []);
    run_out(&mut editor);
    assert_paused(&editor, "100,000 messages");
    let ready = &editor.playback().broker().queue("q").unwrap().ready;
    let first = &ready.iter().next().unwrap().envelope.message.body;
    assert_eq!(first.len(), 100_000);
    assert!(ready.iter().all(|copy| Rc::ptr_eq(&copy.envelope.message.body, first)));
}

fn playback(text: &str) -> Playback {
    Playback::new(read_document(text).unwrap().vhosts[0].clone(), Clock::default())
}

#[test]
fn bodies_and_headers_of_their_own_meet_the_limit_on_bytes() {
    let text = "x".repeat(1_000_000);
    for in_header in [false, true] {
        let mut playback = playback(&fanout(3, ""));
        let publish = |playback: &mut Playback| {
            let mut message = Message::new("e", "");
            if in_header {
                message.headers.insert("large", &*text);
            } else {
                message.body = text.as_str().into();
            }
            playback.publish(Rc::new(message)).map(drop)
        };
        let taken = (0..200).take_while(|_| publish(&mut playback).is_ok()).count();
        // An envelope has its own copy of the headers. The three queues share all of it.
        assert_eq!(taken, if in_header { 50 } else { 100 });
        assert!(publish(&mut playback).unwrap_err().contains("100 MB of bodies and headers"));
        for queue in ["q0", "q1", "q2"] {
            playback.purge(&queue.into()).unwrap();
        }
        assert_eq!(playback.held_bytes(), 0);
        assert_eq!(publish(&mut playback), Ok(()));
    }
}

#[test]
fn the_log_the_journeys_and_the_dots_let_go_of_large_bodies() {
    let mut playback = playback("exchange e fanout");
    let mut bodies = Vec::new();
    for _ in 0..300 {
        let body: Rc<str> = "x".repeat(1_000_000).into();
        bodies.push(Rc::downgrade(&body));
        playback.publish(Rc::new(Message { body, ..Message::new("e", "") })).unwrap();
        playback.take_landed();
        bodies.retain(|body| body.strong_count() > 0);
        assert!(bodies.len() <= 50, "{} MB are kept", bodies.len());
    }
}

#[test]
fn a_loop_with_no_ttl_pauses_and_still_answers_the_script() {
    for queues in [12, 46, 300] {
        let mut editor = open(&fanout(queues, "x-message-ttl=0 x-dead-letter-exchange=e"), []);
        within_bounds(&mut editor, |editor| {
            assert_eq!(editor.publish_and_wait(Message::new("e", "")).route.queues.len(), queues);
        });
        assert_paused(&editor, "Dead letters multiply");
    }
}

#[test]
fn a_large_burst_is_sent_whole_over_several_frames_with_no_time_passing() {
    let text = fanout(50, "x-message-ttl=3600000") + "producer source -> e";
    let mut editor = open(&text, []);
    within_bounds(&mut editor, |editor| send(editor, 1000));
    for _ in 0..100 {
        within_bounds(&mut editor, |editor| editor.tick(250.0));
    }
    assert_eq!(super::counts(&editor, "q49"), (1000, 0));
    let ready = &editor.playback().broker().queue("q49").unwrap().ready;
    assert!(ready.iter().all(|copy| copy.deadline == Some(3_600_000)));
}

#[test]
fn many_messages_that_expire_together_all_arrive_in_order() {
    let text = fanout(2, "") + "queue q x-message-ttl=60000 x-dead-letter-exchange=e";
    let mut editor = open(&text, [source("q", None)]);
    for _ in 0..20 {
        send(&mut editor, 1000);
    }
    run_out(&mut editor);
    assert!(editor.notice().is_none_or(|notice| notice.tone == Tone::Plain));
    let ready = &editor.playback().broker().queue("q1").unwrap().ready;
    assert!(ready.iter().map(|copy| copy.envelope.id).eq(1..=20_000));
}

#[test]
fn advancing_in_parts_gives_the_events_of_advancing_at_once() {
    let [mut whole, mut parts] = [(); 2].map(|()| {
        let mut broker = Broker::default();
        broker.apply(Command::DeclareQueue(Queue::new("dead").into()));
        for name in ["a", "b"] {
            let mut queue = Queue::new(name);
            queue.arguments.insert("x-message-ttl", 10);
            queue.arguments.insert("x-dead-letter-exchange", "");
            queue.arguments.insert("x-dead-letter-routing-key", "dead");
            broker.apply(Command::DeclareQueue(queue.into()));
            for _ in 0..1000 {
                broker.apply(Command::Publish(Message::new("", name).into()));
            }
        }
        broker
    });
    let mut slices = vec![parts.apply(Command::AdvanceInPart(10)).events];
    while parts.next_deadline().is_some() {
        slices.push(parts.apply(Command::AdvanceInPart(0)).events);
    }
    assert!(slices.len() > 4);
    assert!(slices.concat() == whole.apply(Command::Advance(10)).events);
    assert_eq!(parts.queue("dead").unwrap().ready.len(), 2000);
}

fn run_script(queues: usize, arguments: &Value, last_steps: &[Value]) -> Result<String, String> {
    let mut steps = Vec::new();
    for name in (0..queues).map(|number| format!("q{number}")) {
        steps.push(json!({"op": "declare_queue", "name": name, "arguments": arguments}));
        steps.push(json!({"op": "bind", "source": "amq.fanout", "destination": name}));
    }
    steps.extend_from_slice(last_steps);
    let case = json!({ "steps": steps }).to_string();
    let result = script::run(&case).next().unwrap();
    result.map(|result| result.to_string()).map_err(|error| error.to_string())
}

#[test]
fn a_script_halts_a_loop_that_multiplies_as_time_passes() {
    let arguments = json!({"x-message-ttl": 1000, "x-dead-letter-exchange": "amq.fanout"});
    let steps = [
        json!({"op": "publish", "exchange": "amq.fanout"}),
        json!({"op": "advance", "ms": 60_000}),
    ];
    assert!(run_script(46, &arguments, &steps).unwrap().contains(r#"{"halted":true}"#));
}

#[test]
fn a_script_whose_result_would_not_fit_in_memory_is_refused() {
    let publish = json!({"op": "publish", "exchange": "amq.fanout", "body": "x".repeat(1_000_000)});
    let error = run_script(300, &json!({}), &[publish]).unwrap_err();
    assert!(error.contains("over 200 MB of messages"), "{error}");
}
