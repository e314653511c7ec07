//! What happens after the first queue: the words, and agreement with the broker.

use crate::support::{self, EXCHANGES, QUEUES, for_seeds, pick, vhost};
use fastrand::Rng;
use hoplab::broker::{
    Broker, Command, Envelope, Event, EventKind, Settlement, Subscription, WorkLimits,
};
use hoplab::document::Vhost;
use hoplab::onward::{Cause, Onward, Step};
use hoplab::topology::{Message, Name, Queue, Value};
use std::fmt::Write;
use std::rc::Rc;

pub const DELAY: &str = "exchange in direct\nexchange out direct
queue wait x-message-ttl=5000 x-dead-letter-exchange=out x-dead-letter-routing-key=jobs
queue jobs x-dead-letter-exchange=\"\" x-dead-letter-routing-key=parked\nqueue parked
bind in -> wait later\nbind out -> jobs jobs\n";

/// As `tests/bench/shapes.py delays`.
pub fn binary_delay(levels: usize) -> String {
    let mut text = String::from("exchange done topic\nqueue sales\nbind done -> sales #.sales\n");
    for level in (0..levels).rev() {
        let after = if level == 0 { "done".into() } else { format!("d{}", level - 1) };
        let (higher, ttl) = ("*.".repeat(levels - 1 - level), 1000u64 << level);
        _ = writeln!(
            text,
            "exchange d{level} topic\nqueue q{level} x-message-ttl={ttl} x-dead-letter-exchange={after}
bind d{level} -> q{level} {higher}1.#\nbind d{level} -> {after} {higher}0.#"
        );
    }
    text
}

fn onward(broker: &Broker, message: &Message, budget: usize) -> Onward {
    let message = Rc::new(message.clone());
    let route = broker.preview(&message).unwrap();
    Onward::of(broker, &Vhost::default(), &Rc::new(Envelope::new(0, message)), &route, budget)
}

/// Of the document's first `publish`.
fn told(text: &str) -> Vec<String> {
    let vhost = vhost(text);
    let onward = onward(&vhost.provision().broker, &vhost.messages[0], Onward::FOR_PREVIEW);
    onward.steps.iter().map(Step::sentence).chain(onward.endings()).collect()
}

#[test]
fn a_delay_and_a_rejection_are_told_in_order() {
    assert_eq!(
        told(&format!("{DELAY}publish in later")),
        [
            "Waits 5 s in wait, then reaches jobs with the key jobs. \
             It leaves the same way if it is rejected.",
            "In jobs, if it is rejected, it reaches parked with the key parked."
        ]
    );
}

#[test]
fn a_queue_that_does_not_dead_letter_has_no_later_step() {
    assert_eq!(told("queue q x-message-ttl=5 x-max-length=0\npublish \"\" q"), [""; 0]);
}

#[test]
fn each_way_out_and_each_dead_end_has_its_words() {
    let cases = [
        (
            "x-max-length=0",
            "amq.fanout",
            "Is pushed out of q at once, then reaches z with the key q.",
        ),
        ("x-message-ttl=0", "amq.fanout", "Expires at once in q, then reaches z"),
        (
            "x-max-length=3",
            "amq.fanout",
            "if it is rejected or is pushed out by newer messages, it",
        ),
        ("x-max-length=3 x-overflow=reject-publish-dlx", "amq.fanout", "or finds the queue full"),
        ("x-max-length=3 x-overflow=reject-publish", "amq.fanout", "if it is rejected, it reaches"),
        ("x-queue-type=quorum", "amq.fanout", "or is requeued more than 20 times, it"),
        ("", "gone", "is dropped, since the dead-letter exchange gone does not exist"),
        ("", "amq.direct", "reaches no queue from amq.direct with the key q"),
        ("x-message-ttl=9", "\"\"", "then is dropped as a cycle when it comes back to q."),
    ];
    for (arguments, exchange, phrase) in cases {
        let told = told(&format!(
            "queue q {arguments} x-dead-letter-exchange={exchange}\nqueue z
bind amq.fanout -> z\npublish \"\" q"
        ));
        assert!(told[0].contains(phrase), "“{phrase}” is not in {told:?}");
    }
}

#[test]
fn a_retry_through_a_shared_exchange_gives_the_others_another_copy() {
    let told = told(
        "exchange e fanout\nexchange retry fanout\nqueue mail x-dead-letter-exchange=retry
queue ledger\nqueue wait x-message-ttl=1000 x-dead-letter-exchange=e
bind e -> mail\nbind e -> ledger\nbind retry -> wait\npublish e k",
    );
    assert_eq!(told.len(), 2);
    assert!(told[1].ends_with("A retry of mail gives ledger another copy."), "{told:?}");
}

#[test]
fn so_does_a_retry_through_the_delay_that_the_message_began_with() {
    let told = told(
        "exchange e fanout\nqueue mail x-dead-letter-exchange=\"\" x-dead-letter-routing-key=wait
queue ledger\nqueue wait x-message-ttl=1000 x-dead-letter-exchange=e
bind e -> mail\nbind e -> ledger\npublish \"\" wait",
    );
    assert!(told[1].ends_with("A retry of mail gives ledger another copy."), "{told:?}");
}

#[test]
fn a_cycle_of_expiry_ends_where_the_broker_drops_the_message() {
    let told = told(
        "queue a x-message-ttl=1000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=b
queue b x-message-ttl=2000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=a\npublish \"\" a",
    );
    assert_eq!(
        told[2],
        "Left alone, after 2 steps and 3 s it is dropped as a cycle when it comes back to a, \
         unless it was rejected on the way."
    );
}

#[test]
fn a_binary_delay_is_followed_to_its_end() {
    let told = told(&format!("{}publish d27 {}sales", binary_delay(28), "1.".repeat(28)));
    assert_eq!(told.len(), 28 + 1);
    assert!(told[28].starts_with("Left alone, after 28 steps and 3106.8 d it reaches sales"));
}

#[test]
fn a_preview_follows_a_bounded_number_of_steps_and_says_so() {
    let mut text = String::from("exchange e fanout\n");
    for number in 0..2000 {
        _ = writeln!(text, "queue q{number} x-dead-letter-exchange=e\nbind e -> q{number}");
    }
    let broker = vhost(&text).provision().broker;
    let onward = onward(&broker, &Message::new("e", ""), Onward::FOR_PREVIEW);
    let hops: usize = onward.steps.iter().map(|step| step.route.queues.len()).sum();
    assert!((2000..=Onward::FOR_PREVIEW + 2000).contains(&hops), "{hops}");
    assert!(onward.shortfall().is_some());
}

/// Queues that dead-letter into each other, by arguments and by a policy.
fn tangle(rng: &mut Rng, lengths: &[i64]) -> (Vhost, Message) {
    let mut tangle = support::topology(rng);
    let policy = "policy p ^[pq]$ message-ttl=700 dead-letter-exchange=b apply-to=queues";
    if rng.bool() {
        tangle.policies = vhost(policy).policies.clone();
        assert_eq!(tangle.policies.len(), 1);
    }
    tangle.queues = Vhost::new("").queues;
    for name in QUEUES {
        let mut queue = Queue::new(name);
        let arguments = &mut queue.arguments;
        if rng.usize(..5) > 0 {
            let exchange = pick(rng, &[&EXCHANGES[..], &["", "gone"]].concat());
            arguments.insert("x-dead-letter-exchange", exchange);
            if rng.bool() {
                arguments.insert("x-dead-letter-routing-key", pick(rng, &["a", "q", "p", "a.q"]));
            }
        }
        if rng.bool() {
            arguments.insert("x-message-ttl", pick(rng, &[0, 300, 1000i64]));
        }
        if rng.usize(..3) == 0 {
            arguments.insert("x-max-length", pick(rng, lengths));
            let modes = ["drop-head", "drop-head", "reject-publish", "reject-publish-dlx"];
            arguments.insert("x-overflow", pick(rng, &modes));
        }
        if rng.usize(..4) == 0 {
            arguments.insert("x-queue-type", "quorum");
            arguments.insert("x-delivery-limit", 1i64);
        }
        tangle.queues.push(queue);
    }
    for _ in 0..rng.usize(..3) {
        let (name, value) = pick(
            rng,
            &[
                ("x-first-death-queue", "p"),
                ("x-first-death-reason", "expired"),
                ("x-last-death-reason", "rejected"),
                ("x-last-death-exchange", "a"),
            ],
        );
        let mut binding = support::binding(rng);
        binding.arguments =
            [("x-match", "all-with-x".into()), (name, Value::from(value))].into_iter().collect();
        tangle.bindings.push(binding);
    }
    let mut message = support::message(rng);
    if rng.usize(..3) == 0 {
        message.expiration = Some("500".into());
    }
    (tangle, message)
}

fn start(tangle: &Vhost, message: &Message) -> (Broker, Onward) {
    let mut broker = tangle.provision().broker;
    broker.set_work_limits(WorkLimits { instant: 3000, command: 10_000 });
    let onward = onward(&broker, message, Onward::FOR_REPORT);
    assert!(!onward.is_cut_short);
    (broker, onward)
}

fn run(broker: &mut Broker, command: Command) -> Vec<Event> {
    broker.apply(command).events
}

/// Whether this event is that step, for that cause.
fn is_step(event: &Event, step: &Step, cause: Cause) -> bool {
    let EventKind::DeadLettered { queue, envelope, route } = &event.what else { return false };
    let is_rejected = cause == Cause::Rejected;
    let mut queues: Vec<Name> = route.queues.clone();
    queues.retain(|other| is_rejected || other != queue);
    queues.sort();
    (queue, envelope.routing_key(), &queues)
        == (&step.from, step.envelope.routing_key(), &step.queues)
        && envelope.deaths[0].why.death_reason() == Some(cause.code())
}

fn tags(events: &[Event]) -> Vec<u64> {
    let tag = |event: &Event| match &event.what {
        EventKind::Delivered { delivery, .. } => Some(delivery.tag),
        _ => None,
    };
    events.iter().filter_map(tag).collect()
}

fn consume(queue: &str) -> Command {
    let mut subscription = Subscription::new(Broker::MAIN_CLIENT, queue);
    subscription.consumer.tag = queue.into();
    Command::Consume(subscription)
}

#[test]
fn whatever_the_broker_dead_letters_was_foreseen_once() {
    let causes = std::cell::RefCell::new(std::collections::BTreeSet::new());
    for_seeds(600, |rng| {
        let (tangle, message) = tangle(rng, &[0, 1, 2]);
        let (mut broker, onward) = start(&tangle, &message);
        let mut held = Vec::new();
        for turn in 0..25 {
            let command = match rng.usize(..8) {
                choice if turn == 0 || choice == 0 => Command::Publish(Rc::new(message.clone())),
                1 => consume(pick(rng, &QUEUES)),
                2..6 if !held.is_empty() => Command::Settle {
                    tag: held.swap_remove(rng.usize(..held.len())),
                    multiple: false,
                    settlement: pick(rng, &[Settlement::Reject, Settlement::Requeue]),
                },
                _ => Command::Advance(200),
            };
            let events = run(&mut broker, command);
            held.extend(tags(&events));
            for event in &events {
                let EventKind::DeadLettered { envelope, .. } = &event.what else { continue };
                let is_foreseen = onward
                    .steps
                    .iter()
                    .any(|step| step.causes.iter().any(|cause| is_step(event, step, *cause)));
                assert!(is_foreseen, "{event:?}");
                causes.borrow_mut().insert(envelope.deaths[0].why.death_reason());
            }
        }
        let mut rows = std::collections::BTreeSet::new();
        for step in &onward.steps {
            for cause in &step.causes {
                let key = step.envelope.routing_key();
                assert!(rows.insert((&step.from, cause.code(), cause.wait(), key, &step.queues)));
            }
        }
    });
    assert_eq!(causes.borrow().len(), 4);
}

#[test]
fn what_is_said_to_happen_by_itself_happens_at_that_time() {
    for_seeds(600, |rng| {
        let (tangle, message) = tangle(rng, &[0, 500]);
        let (mut broker, onward) = start(&tangle, &message);
        let mut events = run(&mut broker, Command::Publish(Rc::new(message)));
        events.extend(run(&mut broker, Command::Advance(10_000)));
        for step in onward.steps.iter().filter(|step| !step.route.visits.is_empty()) {
            let Some(time) = step.unaided else { continue };
            let mut then = events.iter().filter(|event| event.time == time);
            assert!(
                then.clone().any(|it| is_step(it, step, step.causes[0])),
                "{}",
                step.sentence()
            );
            let is_cut = |it: &Event| matches!(it.what, EventKind::CycleCut { .. });
            assert!(step.cycle.is_empty() || then.any(is_cut), "{}", step.sentence());
        }
    });
}

#[test]
fn consumers_that_reject_everything_take_every_step_of_rejection() {
    for_seeds(300, |rng| {
        let (mut tangle, message) = tangle(rng, &[5000]);
        // Other causes would open ways that only these bindings have.
        let bindings = std::mem::replace(&mut tangle.bindings, Vhost::new("").bindings);
        for binding in bindings.iter() {
            if !binding.arguments.iter().any(|(name, _)| name.ends_with("reason")) {
                tangle.bindings.push((**binding).clone());
            }
        }
        let (mut broker, onward) = start(&tangle, &message);
        for queue in QUEUES {
            run(&mut broker, consume(queue));
        }
        let mut events = run(&mut broker, Command::Publish(Rc::new(message)));
        // A copy like an earlier one would only go round again, so it is left unsettled.
        let (mut met, mut next) = (Vec::new(), 0);
        while let Some(event) = events.get(next).cloned() {
            next += 1;
            let EventKind::Delivered { delivery, .. } = event.what else { continue };
            let envelope = &delivery.copy.envelope;
            let look = (delivery.queue.clone(), envelope.keys.clone(), envelope.headers.clone());
            if !met.contains(&look) {
                met.push(look);
                let (tag, settlement) = (delivery.tag, Settlement::Reject);
                events
                    .extend(run(&mut broker, Command::Settle { tag, multiple: false, settlement }));
                // The limit on the work of one instant must not end a long way.
                events.extend(run(&mut broker, Command::Advance(1)));
            }
        }
        for step in onward.steps.iter().filter(|step| !step.route.visits.is_empty()) {
            let is_taken = events.iter().any(|event| is_step(event, step, Cause::Rejected));
            let settings = &broker.queue(&step.from).unwrap().settings;
            let is_promised = step.causes.contains(&Cause::Rejected);
            assert!(is_taken || !is_promised, "{} {settings:?}", step.sentence());
        }
    });
}
