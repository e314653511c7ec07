use super::{counts, notice, open, play, send, source};
use crate::support::user::User;
use hoplab::document::{Client, Producer, Role};
use hoplab::editor::Action;
use hoplab::playback::MAX_HELD;
use hoplab::player::SimulationMsg;
use hoplab::topology::Destination;
use std::rc::Rc;

#[test]
fn skip_goes_to_the_deadline_of_an_hours_ttl() {
    let mut editor = open("queue q x-message-ttl=3600000", [source("q", None)]);
    send(&mut editor, 1);
    editor.send(Action::Skip);
    assert_eq!(editor.playback().broker().now(), 3_600_000);
    play(&mut editor, 3);
    assert_eq!(counts(&editor, "q"), (0, 0));
    assert!(!editor.can(Action::Skip));
}

#[test]
fn steps_alone_carry_traffic_through_and_leave_the_clock_paused() {
    let mut editor = open("queue q\nconsumer c q", [source("q", Some(60_000))]);
    for _ in 0..20 {
        editor.send(Action::Step);
        play(&mut editor, 2);
        assert!(editor.playback().clock.is_paused() && !editor.playback().is_moving());
    }
    assert!(super::logged(editor.playback(), "Acked by c") >= 2);
}

#[test]
fn a_hidden_tab_does_not_flood_on_return() {
    let mut editor = open("queue q", [source("q", Some(100))]);
    editor.tick(3_600_000.0);
    assert_eq!(editor.playback().broker().queue("q").unwrap().ready.len(), 2);
}

#[test]
fn steady_traffic_lands_steadily() {
    let texts = [
        "queue q\nconsumer c q work=50",
        "queue q\nconsumer c q behaviour=auto",
        "queue q x-message-ttl=700",
    ];
    for text in texts {
        for every in [60, 100, 250, 1000] {
            let mut editor = open(text, [source("q", Some(every))]);
            let (mut landings, mut newest) = (Vec::new(), 0);
            for frame in 0..2000 {
                editor.tick(10.0);
                let log = &editor.playback().log;
                let mut fresh = log.newest_first().filter(|it| it.number > newest);
                landings.extend(fresh.any(|it| it.text() == "Reached q.").then_some(frame * 10));
                newest = log.newest_first().map(|it| it.number).max().unwrap_or(0);
            }
            // The first delivery takes its time, not knowing that more follow, and that is made up.
            landings.retain(|time| *time > 2500);
            let gaps: Vec<u64> = landings.windows(2).map(|it| it[1] - it[0]).collect();
            assert!(
                gaps.len() > 12 && gaps.iter().all(|gap| *gap == every),
                "{text}, every {every}: {gaps:?}"
            );
        }
    }
}

const RETRY: &str = "queue q x-max-length=20 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=wait\n\
    queue wait x-message-ttl=5000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=q\n\
    consumer c q work=200 prefetch=2 behaviour=reject reject-every=4";

#[test]
fn under_a_stream_the_clock_keeps_its_pace() {
    for (text, every) in [
        (RETRY, 400),
        ("queue q\nconsumer c q work=5 prefetch=1", 10),
        ("queue q\nconsumer c q work=50 behaviour=reject reject-every=3 requeue", 100),
    ] {
        let mut editor = open(text, [source("q", Some(every))]);
        play(&mut editor, 40);
        assert_eq!(editor.playback().broker().now(), 40_000, "{text}");
    }
}

#[test]
fn memory_stays_flat_through_an_hour() {
    let mut editor = open(RETRY, [source("q", Some(400))]);
    editor.send(SimulationMsg::SetSpeed(10.0));
    let (mut envelopes, mut newest, mut peaks) = (Vec::new(), 0, [[0; 3]; 2]);
    while editor.playback().broker().now() < 3_600_000 {
        editor.tick(250.0);
        let playback = editor.playback();
        let fresh = playback.log.newest_first().filter(|it| it.number > newest);
        envelopes.extend(fresh.filter_map(|it| it.envelope().map(Rc::downgrade)));
        newest = playback.log.newest_first().map(|it| it.number).max().unwrap_or(0);
        envelopes.retain(|it| it.strong_count() > 0);
        // Every event that waits or is remembered holds the vhost.
        let depths = playback.shown().queues().map(|it| it.depths.len()).sum();
        let kept = [envelopes.len(), Rc::strong_count(playback.vhost()), depths];
        let half = &mut peaks[usize::from(playback.broker().now() > 1_800_000)];
        half.iter_mut().zip(kept).for_each(|(peak, kept)| *peak = kept.max(*peak));
    }
    assert!(editor.playback().shown().client("c").unwrap().received_count > 9000);
    let [early, late] = peaks;
    assert!(early.iter().zip(late).all(|(early, late)| late <= early + early / 50), "{peaks:?}");
}

/// A hundred queues behind one fanout, which fill the broker in few commands.
fn hundred_queues(more: &str) -> String {
    let queues: String = (0..100).map(|n| format!("queue q{n}\nbind all -> q{n}\n")).collect();
    format!("exchange all fanout\n{queues}{more}")
}

#[test]
fn at_the_limit_the_clock_pauses_and_names_the_queue() {
    let target = Some(Destination::Exchange("all".into()));
    let flood = Client::new("flood", Role::Producer(Producer { target, ..Producer::default() }));
    let mut editor = open(&hundred_queues(""), [source("q7", Some(10)), flood]);
    editor.send(SimulationMsg::SendFrom("flood".into(), 999));
    play(&mut editor, 10);
    assert!(editor.playback().clock.is_paused());
    assert!(notice(&editor).contains("100,000 messages, Hoplab's limit, and q7 keeps growing"));
    assert_eq!(
        editor.playback().broker().queues().map(|it| it.ready.len()).sum::<usize>(),
        MAX_HELD
    );

    editor.send(SimulationMsg::Purge("q7".into()));
    editor.send(Action::Pause);
    play(&mut editor, 1);
    assert!(!editor.playback().clock.is_paused());
}

#[test]
fn dead_letters_that_multiply_meet_the_limit_too() {
    let seed =
        "queue seed x-dead-letter-exchange=all\nbind all -> seed\nconsumer c seed behaviour=reject";
    let mut editor = open(&hundred_queues(seed), [source("seed", None)]);
    send(&mut editor, 1);
    for _ in 0..MAX_HELD / 100 {
        editor.send(SimulationMsg::Skip);
    }
    assert!(editor.playback().clock.is_paused() && notice(&editor).contains("100,000 messages"));
}

#[test]
fn a_reject_loop_that_takes_no_time_pauses() {
    for text in [
        "queue q\nconsumer c q behaviour=reject work=0 requeue",
        "queue q x-dead-letter-exchange=\"\"\nconsumer c q behaviour=reject work=0",
    ] {
        let mut editor = open(text, [source("q", None)]);
        send(&mut editor, 3);
        play(&mut editor, 1);
        assert!(editor.playback().clock.is_paused(), "{text}");
        assert!(notice(&editor).contains("c has rejected message 1"), "{}", notice(&editor));
    }
}
