//! Holds the indexes to a router that has none.

use crate::support::naive::{topic_matches, words};
use crate::support::{self, EXCHANGES, QUEUES, for_seeds};
use hoplab::routing::{Address, Route, Router, Tally, Via};
use hoplab::topology::{Binding, Destination, Exchange, ExchangeType, Message, Name, Table, Value};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

fn headers_match(arguments: &Table, headers: &Table) -> bool {
    let mode = arguments.text("x-match").unwrap_or("all");
    let mut verdicts = arguments
        .iter()
        .filter(|(name, _)| *name != "x-match")
        .filter(|(name, _)| mode.ends_with("-with-x") || !name.starts_with("x-"))
        .map(|(name, wanted)| {
            headers.get(name).is_some_and(|value| *wanted == Value::Null || wanted == value)
        });
    if mode.starts_with("any") { verdicts.any(|met| met) } else { verdicts.all(|met| met) }
}

fn matches(kind: &ExchangeType, binding: &Binding, message: &Message) -> bool {
    match kind {
        ExchangeType::Direct => message.keys().contains(&binding.key),
        ExchangeType::Topic => {
            message.keys().iter().any(|key| topic_matches(&words(&binding.key), &words(key)))
        }
        ExchangeType::Headers => headers_match(&binding.arguments, &message.visible_headers()),
        _ => true,
    }
}

/// The queues that a message reaches, and the bindings that it follows.
fn scan(
    exchanges: &[Exchange],
    bindings: &[Rc<Binding>],
    message: &Message,
) -> (BTreeSet<Name>, HashSet<Rc<Binding>>) {
    let (mut queues, mut followed) = (BTreeSet::new(), HashSet::new());
    let (mut pending, mut visited) = (vec![message.exchange.clone()], BTreeSet::new());
    while let Some(name) = pending.pop() {
        if !visited.insert(name.clone()) {
            continue;
        }
        let exchange = exchanges.iter().find(|it| it.name == name).unwrap();
        let own = bindings.iter().filter(|it| it.source == name);
        let matching: Vec<_> = own.filter(|it| matches(&exchange.kind, it, message)).collect();
        if matching.is_empty() {
            pending.extend(exchange.arguments.text(Exchange::ALTERNATE).map(Name::from));
        }
        for binding in matching {
            followed.insert(binding.clone());
            match &binding.destination {
                Destination::Queue(name) => queues.extend([name.clone()]),
                Destination::Exchange(name) => pending.push(name.clone()),
            }
        }
    }
    (queues, followed)
}

fn router(exchanges: &[Exchange]) -> Router {
    let mut router = Router::default();
    for exchange in exchanges {
        router.add_exchange(Rc::new(exchange.clone()));
        let alternate = exchange.arguments.text(Exchange::ALTERNATE);
        router.set_alternate(&exchange.name, alternate.map(Name::from));
    }
    QUEUES.iter().for_each(|&name| router.add_queue(name.into()));
    router
}

fn route(router: &Router, message: &Message) -> Route {
    let address = Address {
        keys: &message.keys(),
        headers: &message.visible_headers(),
        properties: &message.properties,
        seed: None,
    };
    router.route(&message.exchange, address)
}

fn bindings_on(route: &Route) -> HashSet<Rc<Binding>> {
    let hops = route.visits.iter().flat_map(|visit| &visit.hops);
    hops.flat_map(|hop| if let Via::Bindings(all) = &hop.via { all.clone() } else { vec![] })
        .collect()
}

#[test]
fn indexes_agree_with_a_scan_while_bindings_come_and_go() {
    for_seeds(150, |rng| {
        let exchanges = EXCHANGES.map(|name| support::exchange(rng, name));
        let (mut router, mut bindings) = (router(&exchanges), Vec::<Rc<Binding>>::new());
        for _ in 0..120 {
            match rng.usize(..20) {
                0 => {
                    let name = support::pick(rng, &QUEUES);
                    let queue = Destination::Queue(name.into());
                    router.remove(&queue);
                    router.add_queue(name.into());
                    bindings.retain(|binding| binding.destination != queue);
                }
                1..7 if !bindings.is_empty() => {
                    assert!(router.unbind(&bindings.swap_remove(rng.usize(..bindings.len()))));
                }
                _ => {
                    let binding = Rc::new(support::binding(rng));
                    let is_new = !bindings.contains(&binding);
                    assert_eq!(router.bind(&binding), is_new);
                    bindings.extend(is_new.then_some(binding));
                }
            }
            let message = support::message(rng);
            let (queues, followed) = scan(&exchanges, &bindings, &message);
            let mut route = route(&router, &message);
            route.queues.sort();
            assert_eq!(route.queues, Vec::from_iter(queues), "{message:?}");
            assert_eq!(bindings_on(&route), followed, "{message:?}");
        }
    });
}

/// Backtracking would try about 10^54 alignments here, so finishing at all is the proof.
#[test]
fn many_hashes_cost_polynomial_time() {
    let mut router = router(&[Exchange::new("t", ExchangeType::Topic)]);
    for (queue, pattern) in [("p", "#.a.".repeat(63) + "z"), ("q", "#.".repeat(127) + "z")] {
        router.bind(&Rc::new(Binding::new("t", Destination::Queue(queue.into()), &pattern)));
    }
    let reached = |key: String| route(&router, &Message::new("t", &key)).queues.len();
    assert_eq!(reached("a.".repeat(127) + "a"), 0);
    assert_eq!(reached("a.".repeat(127) + "z"), 2);
    assert_eq!(reached("a.".repeat(62) + "z"), 1);
}

#[test]
fn a_long_ring_of_exchanges_is_walked_once() {
    const LENGTH: usize = 20_000;
    let exchanges: Vec<_> =
        (0..LENGTH).map(|it| Exchange::new(&it.to_string(), ExchangeType::Fanout)).collect();
    let mut router = router(&exchanges);
    for (at, exchange) in exchanges.iter().enumerate() {
        let next = Destination::Exchange(exchanges[(at + 1) % LENGTH].name.clone());
        for destination in [next, Destination::Queue("q".into())] {
            router.bind(&Rc::new(Binding::new(&exchange.name, destination, "")));
        }
    }
    let route = route(&router, &Message::new("0", ""));
    assert_eq!((route.visits.len(), route.queues), (LENGTH, vec!["q".into()]));
}

#[test]
fn one_pattern_matches_as_the_router_does() {
    for_seeds(2000, |rng| {
        let (pattern, key) = (support::key(rng), support::key(rng));
        let mut router = router(&[Exchange::new("x", ExchangeType::Topic)]);
        router.bind(&Rc::new(Binding::new("x", Destination::Queue("q".into()), &pattern)));
        let message = Message::new("x", &key);
        let is_routed = !route(&router, &message).queues.is_empty();
        assert_eq!(
            hoplab::exchange_types::topic::matches(&pattern, &key),
            is_routed,
            "{pattern} on {key}"
        );
    });
}

/// Words around the lengths at which the trie cuts them into pieces, and bytes that are nearly dots.
#[test]
fn words_of_any_length_and_alphabet_are_told_apart() {
    for_seeds(60, |rng| {
        let word = |rng: &mut fastrand::Rng| {
            let stem = "a".repeat(*[0, 1, 6, 7, 8, 14, 15, 16, 40].get(rng.usize(..9)).unwrap());
            stem + support::pick(rng, &["", "", "\0", "/", "-", "®", "订", "*", "#"])
        };
        let key = |rng: &mut fastrand::Rng| {
            (0..rng.usize(1..3)).map(|_| word(rng)).collect::<Vec<_>>().join(".")
        };
        let exchanges = [Exchange::new("t", ExchangeType::Topic)];
        let (mut router, mut bindings) = (router(&exchanges), Vec::<Rc<Binding>>::new());
        for _ in 0..300 {
            let binding = Rc::new(Binding::new("t", Destination::Queue("q".into()), &key(rng)));
            if router.bind(&binding) {
                bindings.push(binding);
            }
            if rng.usize(..3) == 0 {
                assert!(router.unbind(&bindings.swap_remove(rng.usize(..bindings.len()))));
            }
            let bound = bindings.get(rng.usize(..=bindings.len() * 2)).map(|it| it.key.to_string());
            let message = Message::new("t", &bound.unwrap_or_else(|| key(rng)));
            assert_eq!(
                bindings_on(&route(&router, &message)),
                scan(&exchanges, &bindings, &message).1,
                "{message:?}"
            );
        }
    });
}

#[test]
fn a_tally_is_the_sum_of_its_routes() {
    for_seeds(300, |rng| {
        let mut exchanges = EXCHANGES.map(|name| support::exchange(rng, name)).to_vec();
        if rng.usize(..4) == 0 {
            exchanges[1].kind = ExchangeType::Other("x-plugin".into());
        }
        exchanges.push(Exchange::new("", ExchangeType::Direct));
        let mut router = router(&exchanges);
        (0..rng.usize(..30)).for_each(|_| _ = router.bind(&Rc::new(support::binding(rng))));
        // A large index takes its keys in another order.
        let padding = if rng.usize(..50) == 0 { 5000 } else { 0 };
        for number in 0..padding {
            router.bind(&Rc::new(Binding::new(
                "a",
                Destination::Queue("p".into()),
                &number.to_string(),
            )));
        }
        let keys: Vec<String> =
            (0..40).map(|_| support::key(rng)).chain(QUEUES.map(String::from)).collect();
        let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
        let headers = support::message(rng).headers;

        for exchange in exchanges.iter().map(|it| &*it.name).chain(["missing"]) {
            let (mut sum, mut counts) =
                (Tally { keys: keys.len(), ..Tally::default() }, BTreeMap::new());
            for &key in &keys {
                let route = router.route(
                    exchange,
                    Address {
                        keys: &[key.into()],
                        headers: &headers,
                        properties: &Table::default(),
                        seed: None,
                    },
                );
                sum.exchanges.extend(route.visits.iter().map(|visit| visit.exchange.clone()));
                sum.deliveries += route.queues.len();
                sum.uncertain += usize::from(!route.is_certain());
                sum.unrouted += usize::from(route.queues.is_empty() && route.is_certain());
                route.queues.into_iter().for_each(|queue| *counts.entry(queue).or_default() += 1);
            }
            let mut tally = router.tally(exchange, &keys, &headers, &Table::default());
            tally.queues.sort();
            tally.exchanges.sort();
            sum.exchanges.sort();
            sum.exchanges.dedup();
            assert_eq!(tally, Tally { queues: counts.into_iter().collect(), ..sum }, "{exchange}");
        }
    });
}
