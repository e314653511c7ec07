//! What holds for every script, and the rules that the recordings do not reach.

use crate::support::corpus::AREAS;
use crate::support::{for_seeds, pick};
use fastrand::Rng;
use hoplab::broker::{Broker, EventKind, Outcome, Release, Settlement};
use hoplab::formats::script;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

fn play(case: &Value) -> (Broker, Vec<Outcome>) {
    script::play(serde_json::from_str(&case.to_string()).unwrap()).unwrap()
}

fn result(steps: Value) -> Value {
    json!(script::run(&json!({ "steps": steps }).to_string()).next().unwrap().unwrap())
}

fn random_step(rng: &mut Rng) -> Value {
    let (queue, consumer) = (pick(rng, &["p", "q", "r"]), pick(rng, &["c", "d", "e"]));
    let settings = [
        ("message-ttl", json!(rng.u8(..3) * 50)),
        ("max-length", json!(rng.u8(..4))),
        ("overflow", json!(pick(rng, &["reject-publish", "reject-publish-dlx"]))),
        ("dead-letter-exchange", json!(pick(rng, &["amq.fanout", "amq.fanout", "none"]))),
        ("expires", json!(500)),
    ];
    let mut chosen = |prefix: &str| -> serde_json::Map<_, _> {
        let some = settings.iter().filter(|_| rng.u8(..3) == 0);
        some.map(|(key, value)| (format!("{prefix}{key}"), value.clone())).collect()
    };
    let (mut arguments, definition) = (chosen("x-"), chosen(""));
    let (extra, value) = pick(
        rng,
        &[
            ("x-queue-type", json!("quorum")),
            ("x-max-priority", json!(5)),
            ("x-single-active-consumer", json!(true)),
        ],
    );
    arguments.insert(extra.into(), value);
    match rng.u8(..24) {
        0..3 => {
            json!({"op": "declare_queue", "name": queue, "arguments": arguments, "auto_delete": rng.u8(..5) == 0})
        }
        3..6 => json!({"op": "bind", "source": "amq.fanout", "destination": queue}),
        6..12 => {
            json!({"op": "publish", "exchange": "amq.fanout", "priority": rng.u8(..8), "persistent": rng.bool()})
        }
        12..14 => {
            json!({"op": "consume", "consumer": consumer, "queue": queue, "prefetch": rng.u8(..3), "auto_ack": rng.u8(..4) == 0})
        }
        14 => json!({"op": "ack", "consumer": consumer, "multiple": rng.bool()}),
        15..18 => json!({"op": "reject", "consumer": consumer, "requeue": rng.bool()}),
        18 => json!({"op": "disconnect", "client": consumer}),
        19 => json!({"op": "set_policy", "name": "p", "pattern": queue, "definition": definition}),
        20..22 => json!({"op": "advance", "ms": rng.u8(..)}),
        22 => {
            json!({"op": "stomp", "client": "s", "command": "SUBSCRIBE", "headers": {"destination": "/exchange/amq.fanout", "id": queue}})
        }
        _ => pick(
            rng,
            &[
                json!({"op": "restart"}),
                json!({"op": "purge", "queue": queue}),
                json!({"op": "delete_queue", "name": queue}),
                json!({"op": "cancel", "consumer": consumer}),
            ],
        ),
    }
}

fn for_scripts(property: impl Fn(&Value)) {
    for_seeds(300, |rng| {
        property(&json!({"steps": (0..80).map(|_| random_step(rng)).collect::<Vec<_>>()}))
    });
    let recorded = AREAS.iter().flat_map(|(_, text)| text.lines());
    recorded.for_each(|line| property(&serde_json::from_str(line).unwrap()));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Ready,
    Unacked,
    /// Released, and about to be requeued or removed.
    Returning,
    Ended,
}

#[test]
fn each_copy_is_in_exactly_one_place_or_has_a_recorded_end() {
    use Place::{Ended, Ready, Returning, Unacked};
    for_scripts(|case| {
        let (broker, outcomes) = play(case);
        let (mut places, mut clients) = (HashMap::new(), HashSet::new());
        for event in outcomes.iter().flat_map(|outcome| &outcome.events) {
            let (copy, from, to): (_, &[_], _) = match &event.what {
                EventKind::Enqueued { copy, .. } => (copy, &[None], Ready),
                EventKind::Removed { copy, .. } => (copy, &[Some(Ready), Some(Returning)], Ended),
                EventKind::Requeued { copy, .. } => (copy, &[Some(Returning)], Ready),
                EventKind::Delivered { delivery, auto_ack } => {
                    clients.insert(delivery.consumer.client.clone());
                    (&delivery.copy, &[Some(Ready)], if *auto_ack { Ended } else { Unacked })
                }
                EventKind::Released { delivery, why } => {
                    let ends =
                        matches!(why, Release::Settled(Settlement::Ack) | Release::QueueDeleted);
                    (&delivery.copy, &[Some(Unacked)], if ends { Ended } else { Returning })
                }
                _ => continue,
            };
            assert!(from.contains(&places.insert(copy.id, to)), "{event:?}");
        }
        for copy in broker.queues().flat_map(|queue| queue.ready.iter()) {
            assert_eq!(places.insert(copy.id, Ended), Some(Ready));
        }
        for delivery in clients.iter().flat_map(|client| broker.unacked(client)) {
            assert!(matches!(places.insert(delivery.copy.id, Ended), Some(Unacked | Ended)));
        }
        assert!(places.values().all(|place| *place == Ended), "{places:?}");
    });
}

#[test]
fn one_script_always_gives_the_same_events_each_after_its_cause() {
    for_scripts(|case| {
        let outcomes = play(case).1;
        assert!(outcomes == play(case).1);
        for events in outcomes.iter().map(|outcome| &outcome.events) {
            assert!(events.is_sorted_by_key(|event| event.time));
            assert!(
                events
                    .iter()
                    .all(|it| it.cause.is_none_or(|cause| (events[0].id..it.id).contains(&cause))),
                "{events:?}"
            );
        }
    });
}

#[test]
fn dead_letters_that_multiply_in_no_time_stop_at_a_budget() {
    let arguments = json!({"x-message-ttl": 0, "x-dead-letter-exchange": "amq.fanout"});
    let queues = (0..12).flat_map(|name| {
        [
            json!({"op": "declare_queue", "name": name.to_string(), "arguments": arguments}),
            json!({"op": "bind", "source": "amq.fanout", "destination": name.to_string()}),
        ]
    });
    let steps = queues.chain([json!({"op": "publish", "exchange": "amq.fanout"})]).collect();
    assert_eq!(result(steps)["steps"][24], json!({"halted": true}));
}

#[test]
fn every_refusal_has_a_sentence_of_advice() {
    for_scripts(|case| {
        for refusal in play(case).1.into_iter().filter_map(|outcome| outcome.refusal) {
            assert!(refusal.advice().ends_with('.') && refusal.advice().contains(' '), "{refusal}");
        }
    });
}
