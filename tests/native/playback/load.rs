//! "Does it keep up?", held to queueing arithmetic.

use super::properties::system;
use super::{open, play, select, set};
use crate::support::user::{self, User};
use crate::support::{QUEUES, for_seeds, pick};
use hoplab::editor::{Editor, Tab};
use hoplab::formats::read_document;
use hoplab::playback::{Clock, Fate, Need, Path, Playback, SPEEDS, Trend};
use hoplab::scene::Activity;
use hoplab::topology::{Kind, Millis, NodeId};
use std::rc::Rc;

const TEN_A_SECOND: &str = "producer p -> q every=100ms";

fn start(text: &str) -> Playback {
    let clock = Clock::default();
    Playback::new(read_document(text).unwrap().vhosts[0].clone(), clock)
}

fn run_to(playback: &mut Playback, end: Millis) {
    while playback.broker().now() < end {
        playback.resume();
        playback.tick((end - playback.broker().now()) as f64 / playback.clock.speed);
    }
}

/// Ten messages a second for half a minute, into a queue with these options and consumers.
fn fed(rest: &str) -> Playback {
    let mut playback = start(&format!("queue q {rest}\n{TEN_A_SECOND}"));
    run_to(&mut playback, 30_000);
    playback
}

fn trend(playback: &Playback) -> Trend {
    playback.load("q").unwrap().trend
}

fn needs(playback: &Playback) -> Option<usize> {
    match playback.load("q")?.trend {
        Trend::Behind { need: Need::Workers { needs, .. }, .. } => Some(needs),
        _ => None,
    }
}

fn facts(playback: &Playback) -> Vec<String> {
    let load = playback.load("q").unwrap();
    load.totals.facts().into_iter().map(|(_, fact)| fact).chain(load.busy).collect()
}

/// Fails if `q` is called behind at any tenth of a second until then.
fn never_behind(playback: &mut Playback, end: Millis) {
    while playback.broker().now() < end {
        run_to(playback, playback.broker().now() + 100);
        let label = playback.load("q").and_then(|it| it.trend.label());
        assert_eq!(label, None, "at {}", playback.broker().now());
    }
}

#[test]
fn ten_a_second_at_half_a_second_each_needs_five() {
    for prefetch in [0, 1, 10] {
        let with =
            |count| fed(&format!("\nconsumer w q work=500ms prefetch={prefetch} count={count}"));
        let three = with(3);
        assert_eq!(trend(&three).sentence(), "It only grows. It needs 5 consumers, and has 3.");
        // Work that starts at t is on a message that came at 0.6 t, and t is 20 s on average.
        assert_eq!(facts(&three), ["10/s", "6/s", "7.8 s on average", "100%"]);
        assert_eq!(trend(&with(5)), Trend::AtItsLimit);
        assert_eq!(facts(&with(5)), ["10/s", "10/s", "none", "100%"]);
        assert_eq!(trend(&with(8)), Trend::KeepsUp);
        assert_eq!(facts(&with(10)), ["10/s", "10/s", "none", "50%"]);
    }
}

#[test]
fn the_needed_count_is_rate_times_work_and_is_enough() {
    for_seeds(40, |rng| {
        let (every, prefetch) = (pick(rng, &[70, 100, 250, 1000, 6000]), rng.u16(..3));
        let work =
            if rng.bool() { every * rng.u64(2..9) } else { rng.u64(every * 3 / 2..every * 9) };
        let enough = work.div_ceil(every);
        let with = |count| {
            start(&format!(
                "queue q\nproducer p -> q every={every}\n\
                 consumer w q work={work} prefetch={prefetch} count={count}"
            ))
        };
        let mut short = with(rng.u64(1..=(work / every).min(enough - 1)));
        short.clock.speed = 30.0;
        run_to(&mut short, every * 200);
        assert_eq!(needs(&short), Some(enough as usize), "every {every}, work {work}");

        let mut ample = with(enough);
        never_behind(&mut ample, (every * 60).min(40_000));
        let totals = ample.load("q").unwrap().totals;
        assert_eq!((totals.time, totals.waited), (totals.arrived * every, 0));
        assert!(ample.held() as u64 <= enough);
    });
}

#[test]
fn a_varied_wait_obeys_littles_law() {
    let mut playback = start(&format!(
        "queue q\n{TEN_A_SECOND}\nconsumer w q work=280ms vary=280ms count=3 prefetch=1"
    ));
    never_behind(&mut playback, 20_100);
    let mut ready = 0;
    for time in 20_100..40_100 {
        ready += playback.broker().queue("q").unwrap().ready.len();
        run_to(&mut playback, time + 1);
    }
    let totals = playback.load("q").unwrap().totals;
    let (length, wait) = (ready as f64 / 20_000.0, totals.waited as f64 / totals.taken as f64);
    assert!(wait > 20.0 && (length / (wait / 100.0) - 1.0).abs() < 0.1, "{length} for {wait} ms");
    let busy = totals.worked as f64 / (3 * totals.time) as f64;
    assert!((busy - 280.0 / 300.0).abs() < 0.06, "{busy}");
}

#[test]
fn several_producers_add_up() {
    let streams = "queue q\nproducer a -> q every=150\nproducer b -> q every=300";
    let mut short = start(&format!("{streams}\nconsumer w q work=500 count=2 prefetch=1"));
    for second in 4..30 {
        run_to(&mut short, second * 1000);
        assert_eq!(needs(&short), Some(5), "at {second} s");
    }
    never_behind(
        &mut start(&format!("{streams}\nconsumer w q work=500 count=5 prefetch=1")),
        30_000,
    );
}

#[test]
fn a_burst_that_drains_is_never_called_growing() {
    for (prefetch, burst) in [(0, 100), (1, 100), (1, 1000)] {
        for (way, target) in [
            ("", "q"),
            (
                "queue delay x-message-ttl=2000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=q",
                "delay",
            ),
        ] {
            let mut playback = start(&format!(
                "queue q\n{way}\n{TEN_A_SECOND}\nproducer hand -> {target}\n\
                 consumer w q work=200ms count=3 prefetch={prefetch}"
            ));
            never_behind(&mut playback, 5000);
            playback.send_from(&"hand".into(), burst).unwrap();
            never_behind(&mut playback, 14_000);
            assert_eq!(trend(&playback), Trend::CatchesUp);
            never_behind(&mut playback, 40_000);
        }
    }
}

#[test]
fn a_burst_does_not_add_to_the_needed_count() {
    let mut playback = fed("\nconsumer w q work=500ms count=3");
    playback.send_from(&"p".into(), 1000).unwrap();
    run_to(&mut playback, 33_000);
    assert_eq!(needs(&playback), Some(5));
}

#[test]
fn without_a_stream_there_are_no_figures() {
    for other in ["", "producer other -> r every=100"] {
        let mut playback =
            start(&format!("queue q\nqueue r\nproducer p -> q\nconsumer w q\n{other}"));
        for second in 1..10 {
            playback.send_from(&"p".into(), 5).unwrap();
            run_to(&mut playback, second * 1000);
            assert!(!playback.is_streaming("q") && playback.consumer_load("w").is_none());
        }
    }
}

#[test]
fn limits_and_missing_consumers_are_told_apart() {
    let label = |rest| trend(&fed(rest)).label();
    assert_eq!(label("").unwrap(), "growing, no consumer");
    let delay = fed("x-message-ttl=5000");
    assert_eq!(trend(&delay), Trend::Limited);
    assert_eq!(
        facts(&delay),
        ["10/s", "0/s, and 10/s expired or over the limit", "5 s on average"]
    );
    assert_eq!(
        label("x-max-length=5\nconsumer w q work=500 prefetch=1").unwrap(),
        "behind, needs 5"
    );
    assert_eq!(
        label("x-max-length=5 x-overflow=reject-publish\nconsumer w q work=500 prefetch=1")
            .unwrap(),
        "behind, needs 5"
    );
    // Unacked messages count against no limit.
    assert_eq!(label("x-max-length=5\nconsumer w q work=500").unwrap(), "growing, needs 5");
    assert_eq!(label("\nconsumer w q behaviour=auto"), None);
    assert_eq!(label("\nconsumer w q work=0"), None);
    assert_eq!(trend(&fed("\nqueue far\nshovel s src-queue=q dest-queue=far")), Trend::KeepsUp);
}

#[test]
fn more_consumers_are_not_offered_where_they_would_not_help() {
    let need = |rest| match trend(&fed(rest)) {
        Trend::Behind { need, .. } => need,
        other => panic!("{other:?} for {rest}"),
    };
    assert_eq!(
        need("x-single-active-consumer=true\nconsumer w q work=500 count=9"),
        Need::Shards(5)
    );
    assert_eq!(need("\nconsumer w q work=500 exclusive"), Need::Shards(5));
    assert_eq!(need("exclusive\nconsumer w q work=500 count=9"), Need::Shards(5));
    assert_eq!(need("\nconsumer w q behaviour=manual"), Need::Acks);
    assert_eq!(need("\nconsumer w q work=50 behaviour=reject requeue prefetch=1"), Need::Success);
    for uneven in [
        "\nconsumer a q work=50\nconsumer b q work=500",
        "\nconsumer a q work=50\nconsumer b q work=500 priority=1",
    ] {
        assert!(matches!(need(uneven), Need::Workers { is_uneven: true, .. }));
    }
    assert_eq!(
        trend(&fed("\nconsumer a q work=50 prefetch=1\nconsumer b q work=500 prefetch=1")),
        Trend::KeepsUp
    );
}

#[test]
fn what_comes_back_is_work_too() {
    // Every third attempt fails, so a message takes 1.5 attempts: 10/s × 1.5 × 0.5 s is 7.5.
    let worker = "consumer w q work=500 count=3 prefetch=1 behaviour=reject reject-every=3";
    assert_eq!(needs(&fed(&format!("\n{worker} requeue"))), Some(8));
    let to = |queue| format!("x-dead-letter-exchange=\"\" x-dead-letter-routing-key={queue}");
    let looped = format!("{}\nqueue wait x-message-ttl=1000 {}\n{worker}", to("wait"), to("q"));
    assert_eq!(needs(&fed(&looped)), Some(8));
    assert_eq!(trend(&fed(&looped.replace("count=3", "count=8"))), Trend::KeepsUp);
}

#[test]
fn workers_that_give_up_are_never_needed_for_more_than_their_attempts() {
    let to = |queue| format!("x-dead-letter-exchange=\"\" x-dead-letter-routing-key={queue}");
    let mut playback = start(&format!(
        "queue q {}\nqueue wait x-message-ttl=5000 {}\nqueue parked\nproducer p -> q every=200ms
        consumer w q work=1s count=3 behaviour=reject attempts=3 park=parked",
        to("wait"),
        to("q")
    ));
    let mut answers = Vec::new();
    for seconds in (20..=120).step_by(10) {
        run_to(&mut playback, seconds * 1000);
        answers.extend(needs(&playback));
    }
    // 5/s × 3 attempts × 1 s.
    assert_eq!(answers.iter().max(), Some(&15), "{answers:?}");
    assert_eq!(answers.last(), Some(&15), "{answers:?}");
}

#[test]
fn no_figure_depends_on_speed() {
    for_seeds(15, |rng| {
        let mut vhost = system(rng);
        vhost.clients.push(super::source(pick(rng, &QUEUES), Some(90)));
        let vhost = Rc::new(vhost);
        let [slow, fast] = [SPEEDS[0], SPEEDS[7]].map(|speed| {
            let mut playback = Playback::new(vhost.clone(), Clock::default());
            playback.clock.speed = speed;
            run_to(&mut playback, 8005);
            let consumers: Vec<_> =
                vhost.clients.iter().map(|it| playback.consumer_load(&it.name)).collect();
            (QUEUES.map(|name| playback.load(name)), consumers)
        });
        assert_eq!(slow, fast);
    });
}

#[test]
fn slow_streams_have_slower_units() {
    for (every, rate) in [("400ms", "2.5/s"), ("5s", "12/min"), ("5min", "12/h")] {
        let mut playback = start(&format!("queue q\nproducer p -> q every={every}"));
        (0..20).for_each(|_| playback.skip());
        assert_eq!(facts(&playback)[0], rate);
    }
}

fn status(editor: &Editor, kind: Kind, name: &str) -> String {
    Activity::of(&editor.scene().nodes[&NodeId::new(kind, name)], editor.playback()).status
}

#[test]
fn one_click_gives_the_needed_count_and_figures_end_with_the_stream() {
    let workers = "consumer w q work=500 count=2 prefetch=1\nconsumer slow q work=1s prefetch=1";
    let mut editor = open(&format!("queue q\n{TEN_A_SECOND}\n{workers}"), []);
    play(&mut editor, 10);
    assert!(status(&editor, Kind::Queue, "q").starts_with("growing, needs 6"));
    assert!(status(&editor, Kind::Consumer, "slow").contains("% busy"));
    select(&mut editor, Kind::Queue, "q");
    editor.press(Tab::Inspect, "Make it w ×5");
    let notes = |editor: &Editor| user::notes(editor.sections(Tab::Inspect)).join("\n");
    assert!(notes(&editor).contains("Measuring"));
    play(&mut editor, 5);
    assert!(notes(&editor).contains("It is catching up"), "{}", notes(&editor));
    assert!(status(&editor, Kind::Queue, "q").starts_with("10/s"));

    editor.undo();
    play(&mut editor, 5);
    assert!(notes(&editor).contains("It needs 6 consumers, and has 3."));
    select(&mut editor, Kind::Producer, "p");
    set(&mut editor, "Running", false);
    assert!(!editor.playback().is_streaming("q"));
    assert!(status(&editor, Kind::Consumer, "w").contains("received"));
}

#[test]
fn a_queue_behind_a_consumer_gets_what_that_passes_on() {
    let first = "queue first\nproducer p -> first every=100\nconsumer a first work=250 count=2";
    let mut playback = start(&format!("queue q\n{first} -> q\nconsumer b q work=500"));
    run_to(&mut playback, 30_000);
    assert_eq!((&*facts(&playback)[0], needs(&playback)), ("8/s", Some(4)));
}

#[test]
fn only_a_quick_stream_goes_without_ack_marks() {
    for (every, has_marks) in [(100, false), (1000, true)] {
        let mut playback =
            start(&format!("queue q\nproducer p -> q every={every}\nconsumer w q work=50"));
        let is_seen = (80..100).any(|tenth| {
            run_to(&mut playback, tenth * 100);
            playback.dots().any(|(dot, _)| matches!(dot.path, Path::End(_, Fate::Acked)))
        });
        assert_eq!(is_seen, has_marks);
    }
}
