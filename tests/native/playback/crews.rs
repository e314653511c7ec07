//! A consumer that stands for several, and working times that vary.

use super::properties::system;
use super::{counts, logged, open, play, received, select, send, set, source};
use crate::support::user::{self, User};
use crate::support::{QUEUES, for_seeds, pick};
use hoplab::broker::Event;
use hoplab::document::{Client, Role, Vhost};
use hoplab::editor::{Editor, Tab};
use hoplab::formats::read_document;
use hoplab::playback::{Clock, MAX_EXTRA_CONNECTIONS, Playback};
use hoplab::scene::Activity;
use hoplab::topology::{Kind, Millis, NodeId};
use std::rc::Rc;

/// The same vhost with each consumer drawn as often as its count says.
fn spelt_out(vhost: &Vhost) -> Rc<Vhost> {
    let mut separate = Vhost { clients: Default::default(), ..vhost.clone() };
    for client in vhost.clients.iter() {
        let mut one = (**client).clone();
        let count = match &mut one.role {
            Role::Consumer(consumer) => std::mem::replace(&mut consumer.count, 1),
            _ => 1,
        };
        separate.clients.push(one.clone());
        for number in 2..=count {
            let name = format!("{} #{number}", one.name).into();
            separate.clients.push(Client { name, ..one.clone() });
        }
    }
    Rc::new(separate)
}

fn events(playback: &mut Playback) -> Vec<Event> {
    playback.pause();
    playback.take_news()
}

#[test]
fn a_count_gives_the_events_of_that_many_separate_consumers() {
    let seen = std::cell::Cell::new(0);
    for_seeds(150, |rng| {
        let mut vhost = system(rng);
        vhost.clients.push(source(pick(rng, &QUEUES), Some(90)));
        let mut both = [Rc::new(vhost.clone()), spelt_out(&vhost)].map(|vhost| {
            let mut playback = Playback::new(vhost, Clock::default());
            playback.take_news();
            playback
        });
        for _ in 0..12 {
            let (action, count, prefetch) = (rng.usize(..8), rng.u16(1..6), rng.u16(..3));
            let name = format!("c{}", rng.usize(1..7));
            vhost.clients.update_where(
                |it| *it.name == *name,
                |client| match (action, &mut client.role) {
                    (0 | 1, Role::Consumer(consumer)) => consumer.count = count,
                    (2, Role::Consumer(consumer)) => consumer.prefetch = prefetch,
                    (3, _) => client.is_connected ^= true,
                    _ => {}
                },
            );
            both[0].sync(Rc::new(vhost.clone()));
            both[1].sync(spelt_out(&vhost));
            let [together, apart] = both.each_mut().map(|playback| {
                if action == 4 {
                    playback.restart();
                    playback.reconnect(None);
                }
                playback.resume();
                (0..3).for_each(|_| _ = playback.tick(200.0));
                events(playback)
            });
            assert_eq!(together, apart);
            seen.set(seen.get() + format!("{together:?}").matches(" #2").count());

            for client in vhost.clients.iter() {
                let got = |playback: &Playback, name: &str| {
                    playback.shown().client(name).unwrap().unacked.len()
                };
                let crew = both[0].crew(&client.name);
                let sum: usize = crew.iter().map(|name| got(&both[1], name)).sum();
                assert_eq!(got(&both[0], &client.name), sum);
            }
        }
    });
    assert!(seen.get() > 1000, "second members hardly took part");
}

fn activity(editor: &Editor, name: &str) -> Activity {
    Activity::of(&editor.scene().nodes[&NodeId::new(Kind::Consumer, name)], editor.playback())
}

fn with_ten(text: &str) -> Editor {
    let mut editor = open(text, [source("q", None)]);
    send(&mut editor, 10);
    editor.settle();
    editor
}

#[test]
fn each_has_its_own_prefetch_and_is_settled_from_the_one_list() {
    let mut editor = with_ten("queue q\nconsumer w q count=3 prefetch=2 behaviour=manual");
    assert_eq!(counts(&editor, "q"), (4, 6));
    assert_eq!(editor.scene().nodes[&NodeId::new(Kind::Consumer, "w")].title, "w ×3");
    select(&mut editor, Kind::Consumer, "w");
    let mut acks = user::buttons(editor.sections(Tab::Inspect));
    acks.retain(|button| button.label == "Ack");
    editor.send(acks.swap_remove(2).msg);
    editor.settle();
    assert_eq!(logged(editor.playback(), "Acked by w #3."), 1);

    set(&mut editor, "How many", "1");
    editor.settle();
    assert_eq!(counts(&editor, "q"), (7, 2));
    assert_eq!(activity(&editor, "w").status, "7 received · 2 unacked");
}

#[test]
fn only_one_gets_an_exclusive_queue_and_the_node_says_so() {
    for text in ["queue q exclusive\nconsumer w q", "queue q\nconsumer w q exclusive"] {
        let mut editor = with_ten(&format!("{text} count=3 prefetch=1 behaviour=manual"));
        assert_eq!(activity(&editor, "w").status, "1 connected · 1 unacked");
        select(&mut editor, Kind::Consumer, "w");
        let notes = user::notes(editor.sections(Tab::Inspect)).join("\n");
        assert!(
            notes.contains("Only 1 of 3 connected. ") && notes.contains("exclusive"),
            "{notes}"
        );
    }
}

#[test]
fn a_renamed_crew_keeps_its_counts_and_no_name_is_shared() {
    let mut editor = with_ten(
        "queue q\nconsumer w q count=2 behaviour=auto\nconsumer \"v #2\" q behaviour=auto",
    );
    assert_eq!(received(&editor, "v #2").len(), 3);
    editor.rename(&NodeId::new(Kind::Consumer, "w"), "v");
    send(&mut editor, 3);
    play(&mut editor, 5);
    assert_eq!([received(&editor, "v").len(), received(&editor, "v #2").len()], [9, 4]);
}

#[test]
fn the_connections_of_a_vhost_are_bounded() {
    let editor =
        open("queue q\nconsumer a q count=1000\nconsumer b q count=1000\nconsumer c q count=9", []);
    assert_eq!(editor.playback().clients().len(), 3 + usize::from(MAX_EXTRA_CONNECTIONS));
    assert_eq!(editor.playback().shortfall("b"), None);
    assert_eq!(editor.playback().shortfall("c").unwrap().0, 3);
    assert!(
        read_document("consumer a count=0").is_err()
            && read_document("consumer a count=1001").is_err()
    );
}

/// How long each of 400 messages took one consumer.
fn working_times(options: &str) -> Vec<Millis> {
    let text = format!("queue q\nconsumer w q {options}\nproducer p -> q");
    let mut playback =
        Playback::new(read_document(&text).unwrap().vhosts[0].clone(), Clock::default());
    playback.send_from(&"p".into(), 400).unwrap();
    let mut times = Vec::new();
    while playback.held() > 0 {
        let before = playback.broker().now();
        playback.skip();
        times.push(playback.broker().now() - before);
    }
    times
}

#[test]
fn working_time_varies_evenly_about_its_mean_and_by_its_seed() {
    let times = working_times("work=500ms vary=200ms");
    assert!(times.iter().all(|time| (300..=700).contains(time)));
    for start in [300, 400, 500, 600] {
        let count = times.iter().filter(|time| (start..start + 100).contains(*time)).count();
        assert!((75..125).contains(&count), "{count} from {start}");
    }
    assert_eq!(times, working_times("work=500ms vary=200ms"));
    assert_ne!(times, working_times("work=500ms vary=200ms seed=1"));
    assert_eq!(working_times("work=1s vary=1min"), working_times("work=1s vary=1s"));
    assert_eq!(working_times("work=500ms seed=9"), [500; 400]);
}
