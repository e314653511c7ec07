//! The walk from the exchange that a message enters to the queues that it reaches.

use super::router::IndexedExchange;
use super::{Address, Router};
use crate::exchange_types::{Delay, Ring};
use crate::topology::{
    Binding, Destination, EdgeId, Kind, Link, Map, Millis, Name, Queue, Set, sort_indexes,
};
use std::rc::Rc;

/// Where one message goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Each exchange once, nearest first, starting with the one that was published to.
    pub visits: Vec<Visit>,
    /// Each queue once, however many paths reach it.
    pub queues: Vec<Name>,
    /// The other queues that it reaches if random exchanges happen to pick the way there.
    pub by_chance: Vec<Name>,
}

/// What one exchange does with the message.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    /// The name of the exchange.
    pub exchange: Name,
    /// Where it sends the message, with one hop for each destination.
    pub hops: Vec<Hop>,
    /// False where the way on is unknown, as at a plugin's exchange.
    pub simulated: bool,
    /// The slots that it had, if it is a consistent-hash exchange.
    pub ring: Option<Rc<Ring>>,
    /// While it holds the message, its only hop is that to an alternate exchange.
    pub delay: Delay,
    /// It will take just one of its hops, picked at random.
    pub is_undecided: bool,
    /// False if the message gets here only by chance.
    pub is_sure: bool,
}

/// One step out of an exchange.
#[derive(Clone, Debug, PartialEq)]
pub struct Hop {
    /// The exchange or the queue that it leads to.
    pub to: Destination,
    /// Why the message goes there.
    pub via: Via,
    /// False where an earlier hop got there, so that this one adds nothing.
    pub first: bool,
}

/// What takes a message out of an exchange.
#[derive(Clone, Debug, PartialEq)]
pub enum Via {
    /// The bindings between the two that match.
    Bindings(Vec<Rc<Binding>>),
    /// The default exchange's implicit binding to the queue that a key names.
    QueueName,
    /// No binding matches, and the destination is the alternate exchange.
    Alternate,
}

impl Hop {
    /// The edge that this hop out of `exchange` follows.
    pub fn edge(&self, exchange: &Name) -> EdgeId {
        let link = match self.via {
            Via::Bindings(_) => Link::Binding,
            Via::QueueName => Link::QueueName,
            Via::Alternate => Link::Alternate,
        };
        link.between(Kind::Exchange.named(exchange), (&self.to).into())
    }
}

impl Route {
    /// False if the message meets an exchange whose routing is unknown.
    pub fn is_certain(&self) -> bool {
        self.visits.iter().all(|visit| visit.simulated)
    }

    /// Whether it is certain to reach no queue.
    pub fn is_lost(&self) -> bool {
        self.queues.is_empty()
            && self.by_chance.is_empty()
            && self.is_certain()
            && self.wait().is_none()
    }

    /// How long an exchange on the way holds the message, if one does.
    pub fn wait(&self) -> Option<Millis> {
        self.visits.iter().find_map(|visit| visit.delay.wait())
    }

    /// The queues that it reaches, and then those that it may.
    pub fn possible_queues(&self) -> Vec<Name> {
        [&self.queues[..], &self.by_chance].concat()
    }
}

impl Router {
    /// Routes a message that enters at `exchange`. Nothing is visited if that does not exist.
    pub fn route(&self, exchange: &str, address: Address) -> Route {
        let mut route = Route::default();
        let mut reached = Set::<Destination>::default();
        let Some(start) = self.exchanges.get(exchange) else { return route };
        reached.insert(Destination::Exchange(start.exchange.name.clone()));
        let mut pending = vec![start];
        // Open choices come last, so that all which is sure has been reached by then.
        let (mut choosers, mut done) = (Vec::new(), 0);
        let mut sure_count = None;
        loop {
            if done == pending.len() {
                pending.append(&mut choosers);
                sure_count.get_or_insert(pending.len());
            }
            let Some(&indexed) = pending.get(done) else { break };
            done += 1;
            let delay = indexed.delay(address.headers);
            let is_undecided = indexed.is_random
                && address.seed.is_none()
                && delay == Delay::None
                && self.has_choice(&indexed.exchange.name);
            if is_undecided && sure_count.is_none() {
                choosers.push(indexed);
                continue;
            }
            // The default exchange routes only what is published to it, not as an alternate.
            let exits = if exchange.is_empty() {
                self.queues_named(address.keys)
            } else if delay == Delay::None {
                self.exits(indexed, address)
            } else {
                // To the broker, a message that the plugin holds is one that matched nothing.
                let alternate = self.existing_alternate(indexed).filter(|_| delay.wait().is_some());
                Vec::from_iter(alternate.map(|to| (to, Via::Alternate)))
            };
            let queues =
                if sure_count.is_none() { &mut route.queues } else { &mut route.by_chance };
            let mut hops = Vec::with_capacity(exits.len());
            for (to, via) in exits {
                let first = reached.insert(to.clone());
                match &to {
                    Destination::Queue(name) if first => queues.push(name.clone()),
                    Destination::Exchange(name) if first => {
                        pending.extend(self.exchanges.get(name))
                    }
                    Destination::Queue(_) | Destination::Exchange(_) => {}
                }
                hops.push(Hop { to, via, first });
            }
            let is_left_open = hops.is_empty() && indexed.is_miss_unknown(address.headers);
            let simulated = indexed.index.is_some() && !is_left_open && delay != Delay::Unreadable;
            let (exchange, ring) = (indexed.exchange.name.clone(), indexed.ring().cloned());
            let is_sure = sure_count.is_none_or(|count| done <= count);
            route.visits.push(Visit {
                exchange,
                hops,
                simulated,
                ring,
                delay,
                is_undecided,
                is_sure,
            });
        }
        route
    }

    /// The bindings of one exchange that match the routing key, perhaps some more than once.
    pub(crate) fn matches(
        &self,
        exchange: &str,
        address: Address,
    ) -> impl Iterator<Item = &Rc<Binding>> {
        let mut ids = Vec::new();
        if let Some(index) = self.exchanges.get(exchange).and_then(|it| it.index.as_ref()) {
            index.find(&address.keys[0], address.headers, address.properties, &mut ids);
        }
        ids.into_iter().map(|id| &self.bindings[id])
    }

    fn queues_named(&self, keys: &[Name]) -> Vec<(Destination, Via)> {
        let is_routed = |key: &&Name| self.queues.contains(*key) || Queue::is_reply_address(key);
        let names: Set<Name> = keys.iter().filter(is_routed).cloned().collect();
        names.into_iter().map(|name| (Destination::Queue(name), Via::QueueName)).collect()
    }

    /// Where a message goes for which the index finds no binding.
    pub(super) fn alternate_of(&self, indexed: &IndexedExchange) -> Option<Destination> {
        // A slot counts as a match, even one that leads nowhere.
        if indexed.ring().is_some_and(|ring| ring.size() > 0) {
            return None;
        }
        self.existing_alternate(indexed)
    }

    pub(super) fn existing_alternate(&self, indexed: &IndexedExchange) -> Option<Destination> {
        let alternate = Destination::Exchange(indexed.alternate.clone()?);
        (!indexed.is_alternate_unknown && self.contains(&alternate)).then_some(alternate)
    }

    fn exits(&self, indexed: &IndexedExchange, address: Address) -> Vec<(Destination, Via)> {
        let Some(index) = &indexed.index else { return Vec::new() };
        if let Some(seed) = address.seed.filter(|_| indexed.is_random)
            && let Some(binding) = self.pick(&indexed.exchange.name, seed)
        {
            return vec![(binding.destination.clone(), Via::Bindings(vec![binding.clone()]))];
        }
        let mut ids = Vec::new();
        let key_count = if indexed.compares_keys { address.keys.len() } else { 1 };
        for key in address.keys.iter().take(key_count) {
            index.find(key, address.headers, address.properties, &mut ids);
        }
        // Any match rules the alternate out, even one that leads to no queue.
        if ids.is_empty() {
            return match self.alternate_of(indexed) {
                Some(alternate) => vec![(alternate, Via::Alternate)],
                None => Vec::new(),
            };
        }
        sort_indexes(&mut ids, &|id| id as f64);
        ids.dedup();
        let mut matches = Map::<Destination, Vec<Rc<Binding>>>::default();
        for binding in ids.into_iter().map(|id| &self.bindings[id]) {
            matches.entry(binding.destination.clone()).or_default().push(binding.clone());
        }
        matches.into_iter().map(|(to, bindings)| (to, Via::Bindings(bindings))).collect()
    }
}
