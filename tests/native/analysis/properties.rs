//! The analysis against brute force, and against the broker.

use crate::support::naive::{topic_matches, words};
use crate::support::{self, EXCHANGES, for_seeds, pick};
use fastrand::Rng;
use hoplab::analysis::patterns::{Coverage, Patterns};
use hoplab::analysis::{Code, Finding, Subject, check};
use hoplab::broker::{Envelope, EventKind};
use hoplab::document::{Provisioned, Vhost};
use hoplab::playback::{Clock, Playback};
use hoplab::routing::{Route, Via};
use hoplab::topology::{Binding, Destination, Message, Queue};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

#[test]
fn inclusion_and_gaps_agree_with_brute_force() {
    let mut keys: Vec<Vec<&str>> = vec![Vec::new()];
    for at in 0..(4usize.pow(5) - 1) / 3 {
        keys.extend(["a", "x", "", "other"].map(|word| [&keys[at][..], &[word]].concat()));
    }
    keys.retain(|key| key != &[""]);
    let pattern = |rng: &mut Rng| {
        let parts =
            (0..rng.usize(..5)).map(|_| pick(rng, &["a", "x", "", "*", "*", "*", "#", "#"]));
        parts.collect::<Vec<_>>().join(".")
    };
    let covered = std::cell::Cell::new(0);
    for_seeds(1500, |rng| {
        let (own, others): (_, Vec<_>) =
            (pattern(rng), (0..rng.usize(..7)).map(|_| pattern(rng)).collect());
        let all: Vec<&str> = [&own].into_iter().chain(&others).map(|it| &**it).collect();
        let split: Vec<_> = all.iter().map(|it| words(it)).collect();
        let is_gap = |key: &[&str]| {
            topic_matches(&split[0], key) && !split[1..].iter().any(|it| topic_matches(it, key))
        };
        match Patterns::new(&all).cover(&own, &|at| at > 0, &mut 100_000) {
            Coverage::Gap(key) => assert!(is_gap(&words(&key)), "{all:?} {key}"),
            Coverage::Unknown => panic!("{all:?} is too small to run out"),
            Coverage::Covered => {
                assert_eq!(keys.iter().find(|key| is_gap(key)), None, "{all:?}");
                covered.set(covered.get() + 1);
            }
        }
    });
    assert!((300..1200).contains(&covered.get()), "both answers must be common: {covered:?}");
}

fn route(built: &Provisioned, message: &Message) -> Route {
    built
        .broker
        .router()
        .route(&message.exchange, Envelope::new(0, Rc::new(message.clone())).address())
}

fn reached(built: &Provisioned, message: &Message) -> BTreeSet<Rc<str>> {
    route(built, message).queues.into_iter().collect()
}

fn is_about(finding: &Finding, binding: &Binding) -> bool {
    matches!(&finding.subject, Subject::Binding(it) if **it == *binding)
}

#[test]
fn removing_every_redundant_binding_changes_no_route() {
    for_seeds(150, |rng| {
        let mut vhost = support::topology(rng);
        (0..40).for_each(|_| vhost.bindings.push(support::binding(rng)));
        vhost.bindings.remove_duplicates();
        let redundant = |vhost: &Vhost| {
            let all = check(&Rc::new(vhost.clone())).into_iter();
            all.filter(|it| it.code == Code::RedundantBinding).collect::<Vec<_>>()
        };
        let (before, found) = (vhost.provision(), redundant(&vhost));
        vhost.bindings.remove_where(|binding| found.iter().any(|it| is_about(it, binding)));
        let after = vhost.provision();
        let examples = found.iter().filter_map(|it| it.example.clone());
        for message in (0..60).map(|_| support::message(rng)).chain(examples) {
            assert_eq!(reached(&before, &message), reached(&after, &message), "{message:?}");
        }
        assert_eq!(redundant(&vhost), []);
    });
}

/// With dead-lettering, loose ends and keys that only look like patterns.
fn faulty_topology(rng: &mut Rng) -> Vhost {
    let mut vhost = support::topology(rng);
    vhost.bindings.remove_where(|it| (it.key.len() + it.arguments.len()) % 2 == 0);
    vhost.queues.update_all(&|queue| queue.arguments = Default::default());
    for name in support::QUEUES {
        let mut queue = Queue::new(name);
        let exchange = pick(rng, &[&EXCHANGES[..], &["", "gone"]].concat());
        queue.arguments.insert(Queue::DEAD_LETTER_EXCHANGE, exchange);
        queue
            .arguments
            .set(Queue::DEAD_LETTER_KEY, rng.bool().then(|| pick(rng, &["a", "q"]).into()));
        queue.arguments.set("x-message-ttl", rng.bool().then(|| 500.into()));
        vhost.queues.update_where(|it| *it.name == *name, |it| *it = queue.clone());
    }
    vhost.bindings.push(Binding::new(
        pick(rng, &EXCHANGES),
        Destination::Queue("gone".into()),
        "a*",
    ));
    vhost
}

/// All that happens to a message that is left alone.
fn fate(vhost: &Rc<Vhost>, message: &Message) -> Vec<EventKind> {
    let mut playback = Playback::new(vhost.clone(), Clock::default());
    let id = playback.publish(Rc::new(message.clone())).unwrap().envelope.id;
    (0..400).for_each(|_| _ = playback.tick(200.0));
    playback.journeys.of(id).unwrap().moments.iter().map(|it| it.event.what.clone()).collect()
}

fn shows(vhost: &Rc<Vhost>, finding: &Finding, example: &Message) -> bool {
    let route = route(&vhost.provision(), example);
    let matched = route.visits[0].hops.iter().flat_map(|hop| match &hop.via {
        Via::Bindings(all) => &all[..],
        _ => &[],
    });
    let matched: Vec<_> = matched.collect();
    let is_taken = matched.iter().any(|it| is_about(finding, it));
    let is_here = |queue: &str| finding.subject.to_string() == format!("queue {queue}");
    match finding.code {
        Code::MissingExchange | Code::DeadLetterUnroutable | Code::DeadLetterCycle
            if example.expiration.is_some() =>
        {
            fate(vhost, example).iter().any(|what| match (finding.code, what) {
                (Code::MissingExchange, EventKind::DeadLetterLost { queue, .. })
                | (Code::DeadLetterCycle, EventKind::CycleCut { queue, .. }) => is_here(queue),
                (Code::DeadLetterUnroutable, EventKind::DeadLettered { queue, route, .. }) => {
                    is_here(queue) && route.queues.is_empty()
                }
                _ => false,
            })
        }
        Code::UnroutableKeys | Code::MissingExchange => route.visits[0].hops.is_empty(),
        Code::DeadEnd => !matched.is_empty() && route.queues.is_empty(),
        Code::DanglingBinding | Code::LiteralWildcard => !is_taken,
        Code::RedundantBinding => is_taken && matched.len() > 1,
        Code::HeadersMistake => is_taken != finding.message.contains("matches nothing"),
        Code::IgnoredKey => matched.iter().any(|it| it.key != example.routing_key),
        code => panic!("{code:?} has no example"),
    }
}

#[test]
fn every_example_shows_its_finding() {
    let codes = RefCell::new(BTreeSet::new());
    for_seeds(200, |rng| {
        let vhost = Rc::new(faulty_topology(rng));
        for finding in check(&vhost) {
            let Some(example) = &finding.example else { continue };
            assert!(shows(&vhost, &finding, example), "{finding:#?}");
            codes.borrow_mut().insert(finding.code.name());
        }
    });
    assert_eq!(codes.borrow().len(), 10, "{codes:?}");
}

#[test]
fn every_mend_ends_its_finding_and_makes_no_error() {
    let count = |findings: &[Finding], code| findings.iter().filter(|it| it.code == code).count();
    let pressed = std::cell::Cell::new(0);
    for_seeds(40, |rng| {
        let vhost = Rc::new(faulty_topology(rng));
        let before = check(&vhost);
        for finding in &before {
            for mend in &finding.mends {
                let mut mended = (*vhost).clone();
                mend.apply(&mut mended);
                let after = check(&Rc::new(mended));
                let is_same =
                    |it: &Finding| it.subject == finding.subject && it.fault == finding.fault;
                assert!(!after.iter().any(is_same), "{mend:#?}");
                let code = Code::InvalidDeclaration;
                assert!(count(&after, code) <= count(&before, code), "{mend:#?}");
                pressed.set(pressed.get() + 1);
            }
        }
    });
    assert!(pressed.get() > 50, "{pressed:?}");
}
