//! Holds diffs and searches to the router, which is tried on every small message.
//!
//! No row can be missing that a small message shows, and no row can be wrong, since its example is
//! routed too.

use crate::support::{for_seeds, pick};
use fastrand::Rng;
use hoplab::compare::search::{Answer, Budget, Condition, Graph};
use hoplab::compare::{Diff, Direction};
use hoplab::document::Omitted;
use hoplab::exchange_types::topic;
use hoplab::topology::{Name, Table};
use hoplab::{Binding, Broker, Destination, Document, Exchange, Message, Policy, Queue};
use hoplab::{Value, Vhost};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const EXCHANGES: [&str; 5] = ["a", "b", "c", "d", "amq.topic"];
const QUEUES: [&str; 3] = ["p", "q", "a"];
const EXACT: [&str; 7] = ["topic", "topic", "topic", "direct", "headers", "headers", "fanout"];
const UNFORESEEN: [&str; 6] =
    ["topic", "direct", "headers", "x-random", "x-consistent-hash", "x-lvc"];

fn pattern(rng: &mut Rng) -> String {
    let words = ["m", "m", "m", "x", "x", "*", "*", "#", "#", "#", ""];
    let length = pick(rng, &[0, 1, 1, 1, 2, 2, 2, 3]);
    (0..length).map(|_| pick(rng, &words)).collect::<Vec<_>>().join(".")
}

fn exchange(rng: &mut Rng, name: &str, types: &[&str]) -> Exchange {
    let kind = pick(rng, types);
    let mut exchange = Exchange::new(name, kind.into());
    if rng.usize(..12) == 0 {
        exchange.kind = "x-delayed-message".into();
        exchange.arguments.insert("x-delayed-type", kind);
    }
    if rng.usize(..3) == 0 {
        exchange.arguments.insert(Exchange::ALTERNATE, pick(rng, &EXCHANGES));
    }
    Exchange { internal: rng.usize(..10) == 0, ..exchange }
}

fn binding(rng: &mut Rng, vhost: &Vhost) -> Binding {
    let destination = match rng.usize(..5) {
        0 | 1 => Destination::Exchange(pick(rng, &EXCHANGES).into()),
        _ => Destination::Queue(pick(rng, &QUEUES).into()),
    };
    let source = pick(rng, &EXCHANGES);
    let kind = vhost.exchange(source).map(|it| it.routing_type());
    let is_ring = kind.is_some_and(|it| it.as_str() == "x-consistent-hash");
    let mut binding =
        Binding::new(source, destination, &if is_ring { "1".into() } else { pattern(rng) });
    for name in ["h", "x-h"] {
        let value = Value::from_typed(pick(rng, &["1", "x", "null"]));
        binding.arguments.set(name, (rng.usize(..3) > 0).then_some(value));
    }
    binding.arguments.insert("x-match", pick(rng, &["all", "any", "all-with-x", "any-with-x"]));
    binding
}

fn policy(rng: &mut Rng) -> Policy {
    let mut policy = Policy::new("spare", pick(rng, &["^[ab]$", "^c", "", "amq"]));
    policy.definition.insert(Exchange::ALTERNATE, pick(rng, &EXCHANGES));
    policy
}

fn topology(rng: &mut Rng, types: &[&str]) -> Vhost {
    let mut vhost = Vhost::new("/");
    EXCHANGES[..4].iter().for_each(|name| vhost.exchanges.push(exchange(rng, name, types)));
    QUEUES.iter().for_each(|name| vhost.queues.push(Queue::new(name)));
    for _ in 0..rng.usize(4..16) {
        vhost.bindings.push(binding(rng, &vhost));
    }
    if rng.usize(..4) == 0 {
        vhost.policies.push(policy(rng));
    }
    vhost
}

fn edited(rng: &mut Rng, vhost: &Vhost, types: &[&str]) -> Vhost {
    let mut vhost = vhost.clone();
    for _ in 0..rng.usize(1..4) {
        let (name, at) = (pick(rng, &EXCHANGES[..4]), rng.usize(..vhost.bindings.len()));
        match rng.usize(..12) {
            0 => vhost.exchanges.remove_where(|it| *it.name == *name),
            1 => vhost.queues.remove_where(|it| *it.name == *QUEUES[at % 3]),
            2 | 3 => {
                vhost.exchanges.remove_where(|it| *it.name == *name);
                vhost.exchanges.push(exchange(rng, name, types));
            }
            4 => {
                vhost.policies.remove_where(|_| true);
                vhost.policies.push(policy(rng));
            }
            5..8 => vhost.bindings.at_mut(at).key = pattern(rng).into(),
            8 | 9 => *vhost.bindings.at_mut(at) = binding(rng, &vhost),
            _ => vhost.bindings.push(binding(rng, &vhost)),
        }
    }
    vhost
}

fn shuffled(rng: &mut Rng, vhost: &Vhost) -> Vhost {
    let (mut exchanges, mut bindings) = (vhost.exchanges.to_vec(), vhost.bindings.to_vec());
    rng.shuffle(&mut exchanges);
    rng.shuffle(&mut bindings);
    let mut vhost = Vhost { exchanges: <_>::default(), bindings: <_>::default(), ..vhost.clone() };
    exchanges.into_iter().for_each(|it| vhost.exchanges.push(it));
    bindings.into_iter().for_each(|it| vhost.bindings.push(it));
    vhost
}

fn diff(old: &Vhost, new: &Vhost) -> Diff {
    let document = |it: &Vhost| Document { vhosts: vec![Rc::new(it.clone())], ..<_>::default() };
    Diff::between(&document(old).into(), &document(new).into(), None).unwrap()
}

/// Every key of up to three words and some others, with every mix of the headers that count.
fn messages(rng: &mut Rng, vhosts: &[&Vhost]) -> Vec<Message> {
    let mut keys = Vec::from(["m", "x", "z"].map(String::from));
    for at in 0..12 {
        keys.extend(["m", "x", "z"].map(|word| format!("{}.{word}", keys[at])));
    }
    keys.push(String::new());
    keys.extend((0..4).map(|_| format!("{}.{}", pattern(rng), pattern(rng))));
    keys.extend(vhosts.iter().flat_map(|it| it.bindings.iter()).map(|it| it.key.to_string()));
    let keys = BTreeSet::from_iter(keys);

    let exchanges = || vhosts.iter().flat_map(|it| it.exchanges.iter());
    let mut tables = vec![Table::default()];
    let mut vary = |name: &str, values: &[&str]| {
        for (mut table, value) in tables.clone().into_iter().flat_map(|table| {
            values.iter().map(move |value| (table.clone(), Value::from_typed(value)))
        }) {
            table.insert(name, value);
            tables.push(table);
        }
    };
    if exchanges().any(|it| it.routing_type().as_str() == "headers") {
        vary("h", &["1", "x", "z"]);
        vary("x-h", &["1", "x", "z"]);
    }
    if exchanges().any(|it| it.delays()) {
        vary("x-delay", &["5"]);
    }
    let with = |key, headers: &Table| Message { headers: headers.clone(), ..Message::new("", key) };
    keys.iter().flat_map(|key| tables.iter().map(move |headers| with(key, headers))).collect()
}

/// The queues that it may reach, and whether that list is complete.
fn reached(broker: &Broker, message: &Message) -> (Vec<Name>, bool) {
    let route = broker.preview(&Rc::new(message.clone())).unwrap_or_default();
    (route.possible_queues(), route.is_certain())
}

fn size(message: &Message) -> (bool, usize) {
    let key = &message.routing_key;
    (key.is_empty(), key.split('.').count() - usize::from(key.is_empty()) + message.headers.len())
}

/// An example is given the empty key where its key plays no part.
fn is_as_short(example: &Message, other: &Message) -> bool {
    let with_key = Message { routing_key: "x".into(), ..example.clone() };
    size(example) <= size(other) || example.routing_key.is_empty() && size(&with_key) <= size(other)
}

type Row = (Direction, Name, Name);

/// The rows that a message shows.
fn shown_by(brokers: &[Broker; 2], message: &Message) -> Vec<Row> {
    let [old, new] = brokers.each_ref().map(|broker| reached(broker, message));
    let mut rows = Vec::new();
    for (direction, having, lacking) in
        [(Direction::Lost, &old, &new), (Direction::Gained, &new, &old)]
    {
        let queues = having.0.iter().filter(|queue| lacking.1 && !lacking.0.contains(queue));
        rows.extend(queues.map(|queue| (direction, message.exchange.clone(), queue.clone())));
    }
    rows
}

/// Checks all that a diff claims, and returns it.
fn checked_diff(rng: &mut Rng, old: &Vhost, new: &Vhost) -> Diff {
    let brokers = [old, new].map(|it| it.provision().broker);
    let diff = diff(old, new);
    let mut rows = BTreeMap::new();
    for row in &diff.routes {
        let [old, new] =
            brokers.each_ref().map(|it| reached(it, &row.example).0.contains(&row.queue));
        assert_eq!([old, new], [Direction::Lost, Direction::Gained].map(|it| it == row.direction));
        let ends = (row.direction, row.example.exchange.clone(), row.queue.clone());
        assert!(rows.insert(ends, row).is_none(), "{} is there twice", row.text);
    }
    let is_exact = [old, new]
        .iter()
        .flat_map(|it| it.exchanges.iter())
        .all(|exchange| exchange.routing_type().is_built_in());
    let is_undecided = |(direction, exchange, queue): &Row| {
        let ends = Some((exchange.clone(), queue.clone()));
        diff.undecided.iter().any(|it| it.direction == *direction && it.ends == ends)
    };
    for mut message in messages(rng, &[old, new]) {
        for exchange in EXCHANGES {
            message.exchange = exchange.into();
            for ends in shown_by(&brokers, &message) {
                match rows.get(&ends) {
                    Some(row) => {
                        assert!(!is_exact || is_as_short(&row.example, &message), "{row:?}")
                    }
                    None => assert!(is_undecided(&ends), "{ends:?} is missing: {message:?}"),
                }
            }
        }
    }
    diff
}

#[test]
fn a_diff_has_exactly_the_rows_that_some_message_shows() {
    let row_count = std::cell::Cell::new(0);
    for_seeds(30, |rng| {
        let old = topology(rng, &EXACT);
        let new = edited(rng, &old, &EXACT);
        let diff = checked_diff(rng, &old, &new);
        assert!(diff.undecided.is_empty(), "{:?}", diff.undecided);
        row_count.set(row_count.get() + diff.routes.len());
    });
    assert!(row_count.get() > 30, "the edits change too little");
}

#[test]
fn with_hashes_picks_and_plugins_a_row_is_right_or_undecided() {
    for_seeds(20, |rng| {
        let old = topology(rng, &UNFORESEEN);
        let new = edited(rng, &old, &UNFORESEEN);
        checked_diff(rng, &old, &new);
    });
}

#[test]
fn a_ring_in_another_order_has_its_rows_or_is_undecided() {
    for_seeds(20, |rng| {
        let old = topology(rng, &UNFORESEEN);
        let new = shuffled(rng, &old);
        checked_diff(rng, &old, &new);
    });
}

#[test]
fn the_order_of_a_file_makes_no_difference() {
    for_seeds(100, |rng| {
        // As a definitions file, which does not say in which order a ring was bound.
        let mut any = topology(rng, &UNFORESEEN);
        let unknown = EXCHANGES.map(|name| Omitted::BindingOrder { exchange: name.into() });
        Rc::make_mut(&mut any.origin).omitted.extend(unknown);
        assert_eq!(diff(&any, &shuffled(rng, &any)).to_text(), "No difference.");

        let old = topology(rng, &EXACT);
        let new = edited(rng, &old, &EXACT);
        let [one, other] = [diff(&old, &new), diff(&shuffled(rng, &old), &shuffled(rng, &new))]
            .map(|mut diff| {
                // Of two bindings that do the same, the analysis blames the later one.
                diff.findings.clear();
                diff.to_json()
            });
        assert_eq!(one, other);
    });
}

#[test]
fn a_search_finds_a_message_if_there_is_any() {
    for_seeds(30, |rng| {
        let vhost = topology(rng, &EXACT);
        let (broker, pattern) = (vhost.provision().broker, pattern(rng));
        let graph = Graph::of(&broker);
        let queues = [0, 1].map(|_| Name::from(pick(rng, &QUEUES)));
        let mut messages = messages(rng, &[&vhost]);
        messages.retain(|it| it.headers.get("x-delay").is_none());
        let is_open = |name: &&str| broker.check_publish(&Message::new(name, "")).is_ok();
        for exchange in EXCHANGES.into_iter().chain([""]).filter(is_open) {
            let conditions =
                [(true, Condition::ReachesAny(&queues)), (false, Condition::MissesAny(&queues))];
            for (must_reach, condition) in conditions {
                let satisfies = |message: &Message| {
                    topic::matches(&pattern, &message.routing_key) && {
                        let (reached, _) = reached(&broker, message);
                        queues.iter().any(|queue| reached.contains(queue) == must_reach)
                    }
                };
                let tried =
                    messages.iter().map(|it| Message { exchange: exchange.into(), ..it.clone() });
                let shortest = tried.filter(satisfies).min_by_key(size);
                match graph.find(exchange, &pattern, condition, &mut { Budget::QUESTION }) {
                    Answer::Found(example) => {
                        assert!(satisfies(&example), "{example:?}");
                        assert!(shortest.is_none_or(|it| size(&example) <= size(&it)));
                    }
                    other => assert_eq!((other, shortest), (Answer::Impossible, None)),
                }
            }
        }
    });
}
