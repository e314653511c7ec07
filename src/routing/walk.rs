//! The walk from the exchange that a message enters to the queues that it reaches.

use super::router::Junction;
use super::{Address, Router};
use crate::topology::{Binding, Destination, EdgeId, Kind, Link, Map, Name, Set, sort_indexes};
use std::rc::Rc;

/// Where one message goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Each exchange once, nearest first, starting with the one that was published to.
    pub visits: Vec<Visit>,
    /// Each queue once, however many paths reach it.
    pub queues: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub exchange: Name,
    pub hops: Vec<Hop>,
    /// False where the way on is unknown, as at a plugin's exchange.
    pub simulated: bool,
}

/// One step out of an exchange.
#[derive(Clone, Debug, PartialEq)]
pub struct Hop {
    pub to: Destination,
    pub via: Via,
    /// False where an earlier hop got there, so that this one adds nothing.
    pub first: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Via {
    /// The bindings between the two that match.
    Bindings(Vec<Rc<Binding>>),
    /// The default exchange's implicit binding to the queue that a key names.
    QueueName,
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
        self.queues.is_empty() && self.is_certain()
    }
}

impl Router {
    /// Routes a message that enters at `exchange`. Nothing is visited if that does not exist.
    pub fn route(&self, exchange: &str, address: Address) -> Route {
        let mut route = Route::default();
        let mut reached = Set::<Destination>::default();
        let mut pending: Vec<&Junction> = self.junctions.get(exchange).into_iter().collect();
        reached.extend(pending.iter().map(|it| Destination::Exchange(it.exchange.name.clone())));
        while let Some(junction) = pending.get(route.visits.len()).copied() {
            // The default exchange routes only what is published to it, not as an alternate.
            let exits = if exchange.is_empty() {
                self.queues_named(address.keys)
            } else {
                self.exits(junction, address)
            };
            let mut hops = Vec::with_capacity(exits.len());
            for (to, via) in exits {
                let first = reached.insert(to.clone());
                match &to {
                    Destination::Queue(name) if first => route.queues.push(name.clone()),
                    Destination::Exchange(name) if first => {
                        pending.extend(self.junctions.get(name))
                    }
                    _ => {}
                }
                hops.push(Hop { to, via, first });
            }
            let is_left_open = junction.is_alternate_unknown && hops.is_empty();
            let simulated = junction.index.is_some() && !is_left_open;
            route.visits.push(Visit { exchange: junction.exchange.name.clone(), hops, simulated });
        }
        route
    }

    fn queues_named(&self, keys: &[Name]) -> Vec<(Destination, Via)> {
        let names: Set<Name> =
            keys.iter().filter(|key| self.queues.contains(*key)).cloned().collect();
        names.into_iter().map(|name| (Destination::Queue(name), Via::QueueName)).collect()
    }

    /// Its alternate exchange, if that is known and exists.
    pub(super) fn alternate_of(&self, junction: &Junction) -> Option<Destination> {
        if junction.is_alternate_unknown {
            return None;
        }
        junction.alternate.clone().map(Destination::Exchange).filter(|it| self.contains(it))
    }

    fn exits(&self, junction: &Junction, address: Address) -> Vec<(Destination, Via)> {
        let Some(index) = &junction.index else { return Vec::new() };
        let mut ids = Vec::new();
        let key_count = if junction.compares_keys { address.keys.len() } else { 1 };
        for key in address.keys.iter().take(key_count) {
            index.find(key, address.headers, &mut ids);
        }
        // Any match rules the alternate out, even one that leads to no queue.
        if ids.is_empty() {
            return self
                .alternate_of(junction)
                .map(|it| (it, Via::Alternate))
                .into_iter()
                .collect();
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
