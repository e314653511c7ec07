use crate::support::{self, EXCHANGES, QUEUES, for_seeds, pick};
use fastrand::Rng;
use hoplab::broker::Settlement;
use hoplab::document::{Behaviour, Client, Consumer, Producer, Role, Stomp, Vhost};
use hoplab::playback::{Clock, Playback, SPEEDS};
use hoplab::topology::{Destination, Kind, Message, Name, NodeId, Policy, Queue, Set, Table};
use std::rc::Rc;

const CLIENTS: [&str; 7] = ["c1", "c2", "c3", "c4", "c5", "c6", "c7"];

fn one_in(rng: &mut Rng, count: usize) -> bool {
    rng.usize(..count) == 0
}

fn limits(rng: &mut Rng, prefix: &str) -> Table {
    let mut table = Table::default();
    let all = [
        ("message-ttl", pick(rng, &[0, 300, 2000]).into()),
        ("max-length", rng.i64(0..5).into()),
        ("dead-letter-exchange", pick(rng, &["a", "b", "", "missing"]).into()),
        ("expires", 4000.into()),
    ];
    for (at, (key, value)) in all.into_iter().enumerate() {
        table.set(&format!("{prefix}{key}"), one_in(rng, 2 + at / 3 * 6).then_some(value));
    }
    table
}

fn queue(rng: &mut Rng, name: &str) -> Queue {
    let mut queue = Queue { arguments: limits(rng, "x-"), ..Queue::new(name) };
    match rng.usize(..12) {
        0 => queue.durable = false,
        1 => queue.auto_delete = true,
        2 => queue.exclusive = true,
        3 | 4 => queue.arguments.insert("x-queue-type", "quorum"),
        5 => queue.arguments.insert("x-single-active-consumer", true),
        6 => queue.arguments.insert("x-max-priority", 3),
        7 => queue.arguments.insert("x-overflow", "reject-publish-dlx"),
        8 | 9 => {
            queue.arguments.insert("x-queue-type", "quorum");
            queue.arguments.insert("x-overflow", "reject-publish");
            queue.arguments.insert("x-dead-letter-strategy", "at-least-once");
        }
        _ => {}
    }
    queue
}

fn policy(rng: &mut Rng) -> Policy {
    let mut definition = limits(rng, "");
    definition.insert("delivery-limit", 2);
    // An operator policy could not have the keys for dead-lettering.
    let is_operator = definition.iter().all(|(key, _)| !key.starts_with("dead-letter-"));
    Policy {
        is_operator,
        extras: Default::default(),
        name: "policy".into(),
        pattern: pick(rng, &["", "^p", "q|订"]).into(),
        apply_to: pick(rng, &Policy::TARGETS).into(),
        priority: rng.i64(-1..2),
        definition,
    }
}

fn destination(rng: &mut Rng) -> String {
    let start = pick(rng, &["/topic/", "/topic/", "/queue/", "/amq/queue/", "/exchange/a/"]);
    format!("{start}{}", pick(rng, &["p", "q", "q"]))
}

fn client(rng: &mut Rng, name: &str) -> Client {
    let message = |rng: &mut Rng| Message {
        persistent: rng.bool(),
        priority: rng.bool().then(|| rng.u8(..6)),
        expiration: one_in(rng, 4).then(|| "500".into()),
        properties: Table::from_iter(
            one_in(rng, 3).then_some(("reply-to", Queue::REPLY_TO.into())),
        ),
        ..support::message(rng)
    };
    let role = match rng.usize(..8) {
        0..3 => Role::Producer(Producer {
            target: Some(match rng.bool() {
                true => Destination::Queue(pick(rng, &QUEUES).into()),
                false => Destination::Exchange(pick(rng, &EXCHANGES).into()),
            }),
            messages: vec![message(rng), message(rng)],
            every: pick(rng, &[None, Some(130), Some(700)]),
            burst: rng.u16(1..20),
            confirms: rng.bool(),
        }),
        6 => Role::Shovel(support::shovel(rng)),
        3..6 => Role::Consumer(Consumer {
            observed: false,
            queue: Some(pick(rng, &QUEUES).into()),
            prefetch: rng.u16(..3),
            work: pick(rng, &[50, 400, 1000]),
            vary: pick(rng, &[0, 0, 30, 500]),
            seed: rng.u32(..3),
            count: pick(rng, &[1, 1, 2, 3]),
            behaviour: pick(rng, &Behaviour::ALL),
            reject_every: rng.u16(1..4),
            reject_key: one_in(rng, 4).then(|| support::key(rng).into()),
            requeue: rng.bool(),
            acts: hoplab::document::Acts {
                target: one_in(rng, 4).then(|| Destination::Exchange(pick(rng, &EXCHANGES).into())),
                key: rng.bool().then(|| support::key(rng).into()),
                replies: one_in(rng, 4),
                attempts: rng.u16(..3),
                park: rng.bool().then(|| Destination::Queue(pick(rng, &QUEUES).into())),
            },
            priority: rng.i64(0..2),
            exclusive: one_in(rng, 10),
        }),
        _ => {
            let mut stomp = Stomp::default();
            for at in 0..rng.usize(1..3) {
                stomp.subscribe(&destination(rng));
                let mode = pick(rng, &["auto", "client", "client-individual"]);
                stomp.subscriptions[at].set("ack", Some(mode));
            }
            stomp.send.set("destination", Some(&destination(rng)));
            Role::Stomp(stomp)
        }
    };
    Client { is_connected: !one_in(rng, 8), ..Client::new(name, role) }
}

pub fn system(rng: &mut Rng) -> Vhost {
    let mut vhost = support::topology(rng);
    vhost.queues = Default::default();
    QUEUES.iter().for_each(|name| vhost.queues.push(queue(rng, name)));
    CLIENTS[..6].iter().for_each(|name| vhost.clients.push(client(rng, name)));
    if rng.bool() {
        vhost.policies.push(policy(rng));
    }
    vhost
}

fn edit(rng: &mut Rng, vhost: &mut Vhost) {
    let (name, other) = (pick(rng, &CLIENTS), Name::from(pick(rng, &CLIENTS)));
    let id = vhost.client(name).map(|it| it.id());
    let queue_id = NodeId::new(Kind::Queue, pick(rng, &QUEUES));
    match (rng.usize(..9), id) {
        (0, Some(id)) if vhost.client(&other).is_none() => vhost.rename(&id, &other),
        (1, Some(id)) => vhost.remove_nodes(&Set::from_iter([id])),
        (2, _) => vhost.clients.update_where(|it| *it.name == *name, |it| it.is_connected ^= true),
        (3, _) => {
            vhost.queues.remove_where(|it| it.name == queue_id.name);
            vhost.queues.push(queue(rng, &queue_id.name));
        }
        (4, _) => {
            vhost.policies = Default::default();
            rng.bool().then(|| vhost.policies.push(policy(rng)));
        }
        (5 | 6, _) => crate::playback::dots::edit(rng, vhost),
        _ => {
            vhost.clients.remove_where(|it| *it.name == *name);
            vhost.clients.push(client(rng, name));
        }
    }
}

fn meddle(rng: &mut Rng, playback: &mut Playback, versions: &mut Vec<Rc<Vhost>>) {
    let name = Name::from(pick(rng, &CLIENTS));
    let client = playback.clients().get(&name).cloned();
    match rng.usize(..32) {
        0..5 => {
            let mut vhost = (**playback.vhost()).clone();
            edit(rng, &mut vhost);
            playback.sync(Rc::new(vhost));
            versions.push(playback.vhost().clone());
        }
        5 => playback.sync(pick(rng, versions)),
        6 => drop(playback.purge(&pick(rng, &QUEUES).into())),
        7 if rng.bool() => drop(playback.restart()),
        8 | 9 => playback.reconnect(None),
        10 => playback.skip(),
        11 => playback.step(),
        12..17 => match client.as_ref().and_then(|it| it.stomp()) {
            Some(stomp) => playback.send_frame(&name, stomp.send.clone()),
            None => drop(playback.send_from(&name, rng.u16(1..4))),
        },
        17..21 => {
            let held = playback.shown().client(&name).and_then(|it| it.unacked.back().cloned());
            let settlement = pick(rng, &[Settlement::Ack, Settlement::Reject, Settlement::Requeue]);
            held.iter().for_each(|it| playback.settle(it, settlement));
        }
        _ => {
            playback.clock.set_paused(false);
            playback.tick(rng.f64() * 250.0);
        }
    }
}

/// Stops every client that acts by itself from doing so, with what it holds left in its hands.
pub fn calmed(vhost: &Vhost) -> Rc<Vhost> {
    const A_YEAR: u64 = 31_536_000_000;
    let mut vhost = vhost.clone();
    vhost.clients.update_all(&|client| match &mut client.role {
        Role::Producer(it) => it.every = None,
        // One that needs no ack passes a message on at once, perhaps round a loop.
        Role::Consumer(it) => (it.work, it.acts) = (A_YEAR, Default::default()),
        Role::Shovel(_) => client.is_connected = false,
        Role::Stomp(_) | Role::Upstream(_) => {}
    });
    Rc::new(vhost)
}

fn come_to_rest(playback: &mut Playback) {
    playback.sync(calmed(playback.vhost()));
    playback.clock.set_paused(false);
    assert!((0..2000).any(|_| (playback.tick(250.0), playback.is_at_rest()).1), "it never rests");
}

#[test]
fn at_rest_the_shown_counts_are_the_brokers() {
    for_seeds(200, |rng| {
        let mut versions = vec![Rc::new(system(rng))];
        let mut playback = Playback::new(versions[0].clone(), Clock::default());
        playback.clock.reduced_motion = one_in(rng, 5);
        (0..120).for_each(|_| meddle(rng, &mut playback, &mut versions));
        come_to_rest(&mut playback);

        let (broker, shown) = (playback.broker(), playback.shown());
        assert_eq!(shown.queues().count(), broker.queues().count());
        let unacked: Vec<_> =
            playback.clients().keys().flat_map(|name| broker.outstanding(name)).collect();
        for queue in broker.queues() {
            let name = &queue.declared.name;
            let seen = shown.queue(name).unwrap();
            assert_eq!(seen.ready, queue.ready, "{name}");
            assert!(seen.held.iter().eq(queue.held.copies()), "{name}");
            assert_eq!(
                seen.unacked,
                unacked.iter().filter(|it| it.queue == *name).count(),
                "{name}"
            );
        }
        for (name, client) in playback.clients() {
            let all = shown.client(&client.name).unwrap().unacked.iter();
            let mut seen: Vec<_> = all.clone().filter(|it| it.consumer.client == *name).collect();
            seen.sort_by_key(|it| it.tag);
            assert_eq!(seen, broker.outstanding(name).collect::<Vec<_>>(), "{name}");
            assert!(all.clone().all(|it| playback.clients().contains_key(&it.consumer.client)));
        }
    });
}

#[test]
fn a_result_depends_on_neither_speed_nor_frame_length() {
    /// Every period in `system` is a multiple of 10, so nothing is due just then.
    const END: u64 = 8005;
    for_seeds(30, |rng| {
        let vhost = Rc::new(system(rng));
        let [first, second] = [(); 2].map(|()| {
            let mut playback = Playback::new(vhost.clone(), Clock::default());
            playback.clock.reduced_motion = rng.bool();
            while playback.broker().now() < END {
                let speed = pick(rng, &SPEEDS);
                playback.clock.speed = speed;
                playback.clock.set_paused(false);
                let left = (END - playback.broker().now()) as f64;
                playback.tick((rng.f64() * 100.0).min(left / speed));
            }
            let broker = playback.broker();
            let ready: Vec<_> = broker.queues().map(|it| it.ready.clone()).collect();
            (ready, CLIENTS.map(|name| broker.unacked(name).cloned().collect::<Vec<_>>()))
        });
        assert_eq!(first, second);
    });
}
