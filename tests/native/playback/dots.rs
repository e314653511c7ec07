use crate::support::{self, EXCHANGES, QUEUES, for_seeds, pick};
use fastrand::Rng;
use hoplab::document::Vhost;
use hoplab::playback::{Clock, Fate, Path, Playback};
use hoplab::topology::{Kind, Message, NodeId, Set};
use std::collections::HashSet;
use std::rc::Rc;

const FRAME: f64 = 16.0;

/// `near` is one hop from `in`, and `far` is two.
const FORK: &str = "exchange in topic\nexchange on fanout\nqueue near\nqueue far\n\
                    bind in -> near k\nbind in -> on k\nbind on -> far";

fn fork() -> Playback {
    Playback::new(support::vhost(FORK), Clock::default())
}

fn publish(playback: &mut Playback, key: &str) {
    playback.publish(Rc::new(Message::new("in", key))).unwrap();
}

fn counts(playback: &Playback) -> [usize; 2] {
    ["near", "far"].map(|queue| playback.shown().ready(queue))
}

/// Plays until nothing moves, and returns how long that took.
fn play(playback: &mut Playback) -> f64 {
    let mut elapsed = 0.0;
    while playback.is_moving() {
        playback.tick(FRAME);
        elapsed += FRAME;
        assert!(elapsed < 60_000.0, "the picture never comes to rest");
    }
    elapsed
}

#[test]
fn a_count_changes_only_when_its_dot_lands() {
    let mut playback = fork();
    publish(&mut playback, "k");
    assert_eq!(playback.broker().queue("far").unwrap().ready.len(), 1);
    let mut seen = vec![counts(&playback)];
    while playback.is_moving() {
        assert!(playback.take_landed().is_empty());
        let before = counts(&playback);
        let arriving = ["near", "far"].map(|queue| {
            playback.dots().any(|(dot, progress)| {
                progress > 0.95 && matches!(&dot.path, Path::Along(edge) if *edge.to.name == *queue)
            })
        });
        playback.tick(FRAME);
        let after = counts(&playback);
        assert!((0..2).all(|queue| before[queue] == after[queue] || arriving[queue]));
        seen.push(after);
    }
    seen.dedup();
    assert_eq!(seen, [[0, 0], [1, 0], [1, 1]]);
    assert_eq!(playback.take_landed().len(), 1);
}

#[test]
fn pause_holds_the_picture_and_step_plays_one_hop() {
    let mut playback = fork();
    playback.clock.set_paused(true);
    publish(&mut playback, "k");
    (0..500).for_each(|_| assert!(!playback.tick(FRAME)));
    assert_eq!(playback.dots().map(|(_, progress)| progress).collect::<Vec<_>>(), [0.0]);
    for expected in [[0, 0], [1, 0], [1, 1]] {
        playback.step();
        play(&mut playback);
        assert_eq!(counts(&playback), expected);
        assert!(playback.clock.is_paused());
    }
    assert!(playback.is_at_rest());
}

#[test]
fn speed_and_reduced_motion_change_the_time_and_not_the_result() {
    let time = |speed, reduced_motion| {
        let mut playback = fork();
        (playback.clock.speed, playback.clock.reduced_motion) = (speed, reduced_motion);
        publish(&mut playback, "k");
        let time = play(&mut playback);
        assert_eq!(counts(&playback), [1, 1]);
        time
    };
    assert!((time(1.0, false) / 4.0 - time(4.0, false)).abs() <= FRAME);
    assert_eq!(time(1.0, true), FRAME);
}

#[test]
fn an_unroutable_message_is_seen_to_be_dropped_or_returned() {
    for (mandatory, fate) in [(false, Fate::Dropped), (true, Fate::Returned)] {
        let mut playback = fork();
        playback.publish(Rc::new(Message { mandatory, ..Message::new("in", "other") })).unwrap();
        while playback.take_landed().is_empty() {
            playback.tick(FRAME);
        }
        let paths: Vec<_> = playback.dots().map(|(dot, _)| dot.path.clone()).collect();
        assert_eq!(paths, [Path::End(NodeId::new(Kind::Exchange, "in"), fate)]);
    }
}

#[test]
fn a_burst_leaves_out_dots_but_no_message() {
    let mut playback = fork();
    (0..4000).for_each(|_| publish(&mut playback, "k"));
    assert!(playback.dots().count() < 4000);
    assert!(play(&mut playback) <= 8000.0);
    assert_eq!(counts(&playback), [4000, 4000]);
}

pub fn edit(rng: &mut Rng, vhost: &mut Vhost) {
    let kind = pick(rng, &[Kind::Exchange, Kind::Queue]);
    let names = if kind == Kind::Queue { QUEUES } else { EXCHANGES };
    let [node, other] = [(); 2].map(|()| NodeId::new(kind, pick(rng, &names)));
    match rng.usize(..6) {
        0 => vhost.remove_nodes(&Set::from_iter([node])),
        1 if !vhost.declares(&other) => vhost.rename(&node, &other.name),
        2 if kind == Kind::Queue => {
            vhost.queues.remove_where(|it| it.name == node.name);
            vhost.queues.push(support::queue(rng, &node.name));
        }
        2 => {
            let mut exchange = support::exchange(rng, &node.name);
            exchange.auto_delete = rng.bool();
            vhost.exchanges.remove_where(|it| it.name == node.name);
            vhost.exchanges.push(exchange);
        }
        3 => vhost.bindings.remove_where(|it| it.source == node.name),
        _ => {
            vhost.bindings.push(support::binding(rng));
            vhost.bindings.remove_duplicates();
        }
    }
}

#[test]
fn after_edits_in_flight_the_picture_the_broker_and_the_document_agree() {
    for_seeds(200, |rng| {
        let mut versions = vec![Rc::new(support::topology(rng))];
        let mut playback = Playback::new(versions[0].clone(), Clock::default());
        playback.clock.reduced_motion = rng.usize(..5) == 0;
        let mut published = 0;
        for _ in 0..80 {
            match rng.usize(..12) {
                0..3 => {
                    let mut vhost = (**playback.vhost()).clone();
                    edit(rng, &mut vhost);
                    playback.sync(Rc::new(vhost));
                    versions.push(playback.vhost().clone());
                }
                3 => playback.sync(pick(rng, &versions)),
                4 => drop(playback.purge(&pick(rng, &QUEUES).into())),
                5..9 => published += playback.publish(support::message(rng).into()).iter().len(),
                _ => _ = playback.tick(rng.f64() * 250.0),
            }
        }
        play(&mut playback);
        assert_eq!(playback.take_landed().len(), published);
        for queue in QUEUES {
            let shown = playback.shown().queue(queue).map(|it| &it.ready);
            assert_eq!(shown, playback.broker().queue(queue).map(|it| &it.ready), "{queue}");
        }

        let fresh = Playback::new(playback.vhost().clone(), Clock::default());
        let [edited, fresh] = [&playback, &fresh].map(|playback| {
            let (broker, router) = (playback.broker(), playback.broker().router());
            let bindings = EXCHANGES.iter().flat_map(|name| router.bindings_from(name));
            (
                router.exchanges().collect::<HashSet<_>>(),
                broker.queues().map(|it| &it.declared).collect::<HashSet<_>>(),
                bindings.collect::<HashSet<_>>(),
            )
        });
        assert_eq!(edited, fresh);
    });
}
