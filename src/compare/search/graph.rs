//! A vhost as a graph, each of whose edges has the guards under which a message takes it.
//!
//! All is sorted, so that the order of a file decides no answer.

use super::facts::{Fact, Guard};
use crate::broker::Broker;
use crate::exchange_types::Matching;
use crate::exchange_types::headers::compared_conditions;
use crate::routing::Router;
use crate::topology::{Binding, Destination, Exchange, Map, Name, Set};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// The routes of one vhost, ready to be searched.
pub struct Graph<'a> {
    pub(in crate::compare) router: &'a Router,
    broker: &'a Broker,
    /// Each is made when it is first needed, since a change concerns few of them.
    nodes: FxHashMap<&'a str, OnceCell<Box<Node>>>,
    /// Stands for every exchange that is missing.
    absent: Node,
    /// The exchanges that may have each one as their alternate.
    deferring: FxHashMap<Destination, Vec<Name>>,
    /// The rings whose order of binding counts.
    ordered: FxHashSet<Name>,
}

/// The ways out of one exchange.
#[derive(Default)]
pub struct Node {
    /// A message goes to each destination of which one guard holds.
    pub exits: Map<Destination, Vec<Guard>>,
    /// Where it goes if it takes no exit. There are several only where a policy is undecided.
    pub alternates: Vec<(Destination, Guard)>,
    /// Some of its guards rest on a choice that cannot be foreseen.
    pub chooses: bool,
}

impl<'a> Graph<'a> {
    /// That of all that is declared on this broker.
    pub fn of(broker: &'a Broker) -> Graph<'a> {
        let router = broker.router();
        let nodes = router.exchanges().map(|it| (&*it.name, OnceCell::new())).collect();
        let mut deferring = FxHashMap::<Destination, Vec<Name>>::default();
        for exchange in router.exchanges() {
            for (to, _) in alternates(&exchange.name, broker) {
                deferring.entry(to).or_default().push(exchange.name.clone());
            }
        }
        Graph {
            router,
            broker,
            nodes,
            absent: Node::default(),
            deferring,
            ordered: FxHashSet::default(),
        }
    }

    /// For a comparison with a graph in which the slots of these rings are known to lie otherwise.
    pub(in crate::compare) fn with_order_of(self, rings: FxHashSet<Name>) -> Graph<'a> {
        Graph { ordered: rings, ..self }
    }

    pub(in crate::compare) fn node(&self, name: &str) -> &Node {
        match (self.nodes.get(name), self.router.exchange(name)) {
            (Some(node), Some(exchange)) => node.get_or_init(|| {
                Box::new(Node::of(exchange, self.broker, self.ordered.contains(name)))
            }),
            _ => &self.absent,
        }
    }

    /// Whether the other has this exchange too, with the same bindings and alternates.
    pub(in crate::compare) fn shares(&self, exchange: &Rc<Exchange>, other: &Graph) -> bool {
        let name = &exchange.name;
        let bindings = || self.router.bindings_from(name);
        other.router.exchange(name) == Some(exchange)
            && !self.ordered.contains(name)
            && bindings().count() == other.router.bindings_from(name).count()
            && bindings().all(|binding| other.router.is_bound(binding))
            && alternates(name, self.broker) == alternates(name, other.broker)
    }

    /// The exchanges with an edge to this destination.
    pub(super) fn sources(&self, of: &Destination) -> Vec<&Name> {
        let mut sources: Vec<&Name> = self.router.bindings_to(of).map(|it| &it.source).collect();
        sources.extend(self.deferring.get(of).into_iter().flatten());
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// This exchange, and those with a path to it.
    pub(in crate::compare) fn upstream(&self, exchange: &Name) -> Set<Name> {
        let mut found = Set::from_iter([exchange.clone()]);
        let mut at = 0;
        while let Some(next) = found.get_index(at).cloned() {
            found.extend(self.sources(&Destination::Exchange(next)).into_iter().cloned());
            at += 1;
        }
        found
    }

    /// This destination, and those to which it has a path.
    pub(in crate::compare) fn downstream(&self, start: &Destination) -> Set<Destination> {
        let mut found = Set::from_iter([start.clone()]);
        let mut at = 0;
        while let Some(next) = found.get_index(at).cloned() {
            if let Destination::Exchange(name) = next {
                found.extend(self.node(&name).destinations().cloned());
            }
            at += 1;
        }
        found
    }
}

impl Node {
    fn of(exchange: &Exchange, broker: &Broker, is_ordered: bool) -> Node {
        let (router, name) = (broker.router(), &exchange.name);
        let mut bindings: Vec<&Rc<Binding>> = router.bindings_from(name).collect();
        bindings.retain(|binding| !exchange.is_keyless(binding));
        bindings.sort_unstable_by(|a, b| {
            let by_text = || a.arguments.to_string().cmp(&b.arguments.to_string());
            rank(a).cmp(&rank(b)).then_with(by_text)
        });

        let picks_one = router.is_random(name) || router.ring(name).is_some();
        let has_several = bindings.iter().any(|it| it.destination != bindings[0].destination);
        let chooses = if picks_one { has_several } else { !router.simulates(name) };
        let fingerprint = if chooses { fingerprint(exchange, &bindings) } else { 0 };

        // A destination that keeps its slots keeps its keys, wherever the others move.
        let mut slots = FxHashMap::default();
        if is_ordered && let Some(ring) = router.ring(name) {
            for share in ring.shares() {
                slots.insert(&share.binding.destination, (&share.slots, ring.size()));
            }
        }

        let mut node = Node { chooses, ..Node::default() };
        for binding in &bindings {
            let to = binding.destination.clone();
            let guards = if chooses {
                let fingerprint =
                    slots.get(&to).map_or(fingerprint, |it| hash_of(&(fingerprint, it)));
                vec![vec![Fact::Chosen { fingerprint, to: to.clone() }.is(true)]]
            } else {
                guards(exchange, binding)
            };
            for mut guard in guards {
                guard.extend(exchange.delays().then(|| Fact::IsDelayed.is(false)));
                node.exits.entry(to.clone()).or_default().push(guard);
            }
        }

        // One that picks takes some exit, unless it holds the message.
        let always_exits = picks_one && !bindings.is_empty();
        if !always_exits || exchange.delays() {
            node.alternates = alternates(name, broker);
            node.chooses |= router.is_alternate_unknown(name);
            for (to, guard) in &mut node.alternates {
                if always_exits {
                    guard.push(Fact::IsDelayed.is(true));
                } else if chooses {
                    guard.push(Fact::Chosen { fingerprint, to: to.clone() }.is(true));
                }
            }
        }
        node
    }

    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        let alternates = self.alternates.iter().map(|(to, _)| to);
        self.exits.keys().chain(alternates.filter(|to| !self.exits.contains_key(*to)))
    }

    pub fn guards_to(&self, to: &Destination) -> &[Guard] {
        self.exits.get(to).map_or(&[], Vec::as_slice)
    }
}

fn rank(binding: &Binding) -> (&str, &str, &str) {
    (binding.destination.name(), binding.destination.type_name(), &binding.key)
}

/// The binding matches if one of them holds.
fn guards(exchange: &Exchange, binding: &Binding) -> Vec<Guard> {
    match exchange.rules().matching() {
        Matching::EqualKey => vec![vec![Fact::KeyIs(binding.key.clone()).is(true)]],
        Matching::Pattern => vec![vec![Fact::KeyFits(binding.key.clone()).is(true)]],
        Matching::Conditions => {
            let (mode, conditions) = compared_conditions(binding);
            let literals = conditions
                .iter()
                .map(|(name, value)| Fact::Header(Rc::new((name.into(), value.clone()))).is(true));
            if mode.any { literals.map(|it| vec![it]).collect() } else { vec![literals.collect()] }
        }
        // The last two come here only with one destination to choose from.
        Matching::Everything | Matching::Chance | Matching::Opaque => vec![Guard::new()],
    }
}

fn alternates(exchange: &Name, broker: &Broker) -> Vec<(Destination, Guard)> {
    let router = broker.router();
    let mut names = Vec::from_iter(router.alternate(exchange).cloned());
    let mut fingerprint = None;
    if router.is_alternate_unknown(exchange) {
        let policies = broker.policies().undecided_for_exchange(exchange);
        let named = policies.iter().filter_map(|it| it.definition.text(Exchange::ALTERNATE));
        names.extend(named.map(Name::from));
        fingerprint = Some(hash_of(&(exchange, &names, &policies)));
    }
    let existing = names.into_iter().map(Destination::Exchange).filter(|to| router.contains(to));
    let guarded = existing.map(|to| {
        let chosen = fingerprint.map(|fingerprint| Fact::Chosen { fingerprint, to: to.clone() });
        (to, Guard::from_iter(chosen.map(|fact| fact.is(true))))
    });
    guarded.collect()
}

/// Of all that an exchange's choice may depend on.
fn fingerprint(exchange: &Exchange, bindings: &[&Rc<Binding>]) -> u64 {
    let mut arguments = exchange.arguments.clone();
    arguments.remove(Exchange::ALTERNATE);
    let terms: Vec<_> = bindings.iter().map(|it| (rank(it), &it.arguments)).collect();
    hash_of(&(&exchange.name, &exchange.kind, arguments, terms))
}

fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
