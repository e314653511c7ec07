//! Random exchanges. The recorded cases hold what a real broker does where it has no choice.

use crate::cli::answer;
use crate::support::answers::{has, route, why};
use crate::support::user::{User, open};
use crate::support::{self, for_seeds, vhost};
use hoplab::broker::{Command, Envelope};
use hoplab::player::{TraceMsg, WhyMsg};
use hoplab::topology::{ExchangeType, Message};
use serde_json::json;
use std::rc::Rc;

fn pool(kind: &str) -> String {
    format!("exchange x {kind}\nqueue a\nqueue b\nqueue c\nbind x -> a\nbind x -> b\nbind x -> c\n")
}

#[test]
fn no_answer_presents_a_pick_as_sure() {
    for kind in ["x-random", "x-local-random"] {
        let text = route(&pool(kind), "--key k");
        has(&text, &["k goes to one of a, b and c at random\n", "? (any key) -> b"]);
        has(&route(&pool(kind), "--why-not b"), &["It may reach b"]);
        let (_, found) = answer("route - --json --exchange x", &pool(kind));
        assert_eq!((&found["queues"], &found["by_chance"]), (&json!([]), &json!(["a", "b", "c"])));
        assert_eq!(found["one_of"][0]["destinations"].as_array().unwrap().len(), 3);
    }
    let single = "exchange x x-random\nqueue a\nbind x -> a 1\nbind x -> a 2";
    has(&route(single, "--key k"), &["k reaches a\n"]);
}

#[test]
fn what_is_sure_is_told_apart_from_what_is_not() {
    let document = "exchange x fanout\nexchange r x-random\nexchange f fanout\nqueue a\nqueue b
bind x -> r\nbind x -> f\nbind f -> a\nbind r -> a\nbind r -> b";
    has(&route(document, "--key k"), &["k reaches a, and may reach b by chance\n"]);
    let delayed = pool("x-delayed-message x-delayed-type=x-random");
    has(
        &route(&delayed, "--header x-delay=9"),
        &["Waits 9 ms at x, then goes to one of a, b and c"],
    );
    has(&route(&delayed, "--header x-delay=9 --why-not a"), &["It may reach a later, by chance."]);
}

#[test]
fn picks_are_even_and_the_same_in_every_run() {
    let run = |document: &str| {
        let mut broker = vhost(document).provision().broker;
        for _ in 0..3000 {
            broker.apply(Command::Publish(Rc::new(Message::new("x", "k"))));
        }
        ["a", "b", "c"].map(|queue| broker.queue(queue).unwrap().ready.len())
    };
    let counts = run(&pool("x-random"));
    assert_eq!(counts.iter().sum::<usize>(), 3000);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    assert_eq!(counts, run(&(pool("x-random").replace("bind x -> a\n", "") + "bind x -> a")));
    // Each binding has a chance of its own.
    let [twice, ..] = run(&(pool("x-random") + "bind x -> a again"));
    assert!((1400..1600).contains(&twice), "{twice}");
}

#[test]
fn every_pick_is_within_what_was_foreseen() {
    for_seeds(300, |rng| {
        let mut topology = support::topology(rng);
        let mut exchanges = topology.exchanges.to_vec();
        for exchange in exchanges.iter_mut().filter(|_| rng.bool()) {
            Rc::make_mut(exchange).kind = ExchangeType::from("x-random");
        }
        topology.exchanges = exchanges.into_iter().map(Rc::unwrap_or_clone).collect();
        let broker = Rc::new(topology).provision().broker;
        let message = Rc::new(support::message(rng));
        let Ok(foreseen) = broker.preview(&message) else { return };
        for seed in 1..20 {
            let mut envelope = Envelope::new(0, message.clone());
            envelope.seed = Some(seed);
            let picked = broker.router().route(&message.exchange, envelope.address());
            assert!(picked.by_chance.is_empty());
            assert!(foreseen.queues.iter().all(|queue| picked.queues.contains(queue)));
            assert!(picked.queues.iter().all(|queue| foreseen.possible_queues().contains(queue)));
        }
        if message.keys().len() == 1 {
            let (keys, headers) = ([&*message.routing_key], &message.headers);
            let tally = broker.router().tally(&message.exchange, &keys, headers, headers);
            assert_eq!(tally.deliveries, foreseen.queues.len());
            assert_eq!(tally.unrouted == 1, foreseen.is_lost());
            assert_eq!(tally.by_chance == 0, foreseen.by_chance.is_empty());
        }
    });
}

#[test]
fn a_past_message_is_explained_by_its_own_pick() {
    let mut editor = open(&pool("x-random"));
    for _ in 0..6 {
        let receipt = editor.publish_and_wait(Message::new("x", "k"));
        let [queue] = &receipt.route.queues[..] else { panic!("not one queue") };
        editor.send(TraceMsg::Follow(receipt.envelope.id));
        editor.send(WhyMsg::AskWhyNot(Some(if &**queue == "a" { "b" } else { "a" }.into())));
        let picked = format!("→ {queue} It was picked this time, by chance.");
        has(&why(&editor), &[&picked, "Another was picked", "The nearest path breaks"]);
    }
}
