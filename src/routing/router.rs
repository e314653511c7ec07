//! The exchanges and bindings that exist, kept indexed as they change.

use crate::exchange_types::{BindingId, Delay, Index, Matching, Ring};
use crate::topology::{Binding, Destination, Exchange, Map, Name, Set, Table};
use rustc_hash::FxHashMap;
use slab::Slab;
use std::rc::Rc;

/// An exchange with its bindings.
pub(super) struct IndexedExchange {
    pub exchange: Rc<Exchange>,
    pub alternate: Option<Name>,
    /// A policy that could not be decided may give it another alternate, or none.
    pub is_alternate_unknown: bool,
    pub index: Option<Box<dyn Index>>,
    /// Whether the index is asked about the keys in `CC` and `BCC` too.
    pub compares_keys: bool,
    pub is_random: bool,
    delays: bool,
    outgoing: Set<BindingId>,
}

impl IndexedExchange {
    pub fn ring(&self) -> Option<&Rc<Ring>> {
        self.index.as_ref()?.ring()
    }

    pub fn delay(&self, headers: &Table) -> Delay {
        if self.delays { Delay::of(headers) } else { Delay::None }
    }

    /// Whether it is unknown what becomes of a message for which the index finds no binding.
    pub fn is_miss_unknown(&self, headers: &Table) -> bool {
        self.is_alternate_unknown || self.ring().is_some_and(|ring| ring.fails_on(headers))
    }

    /// The index that the binding belongs in. One that can match no key is in none.
    fn index_of(&mut self, binding: &Binding) -> Option<&mut Box<dyn Index>> {
        let matches_nothing = self.exchange.is_keyless(binding);
        self.index.as_mut().filter(|_| !matches_nothing)
    }
}

/// The exchanges, queues and bindings of one vhost, indexed for routing. It takes every change as
/// given: deciding what is allowed is the broker's job.
#[derive(Default)]
pub struct Router {
    pub(super) exchanges: Map<Name, IndexedExchange>,
    pub(super) queues: Set<Name>,
    pub(super) bindings: Slab<Rc<Binding>>,
    ids: FxHashMap<Rc<Binding>, BindingId>,
    /// Each destination that has bindings, with them. Its slot is its number.
    pub(super) targets: Slab<(Destination, Set<BindingId>)>,
    pub(super) target_numbers: FxHashMap<Destination, usize>,
    /// The number of each binding's destination.
    pub(super) target_of: Vec<u32>,
}

impl Router {
    /// The exchange of this name.
    pub fn exchange(&self, name: &str) -> Option<&Rc<Exchange>> {
        self.exchanges.get(name).map(|indexed| &indexed.exchange)
    }

    /// Every exchange.
    pub fn exchanges(&self) -> impl Iterator<Item = &Rc<Exchange>> {
        self.exchanges.values().map(|indexed| &indexed.exchange)
    }

    /// The name of every queue.
    pub fn queues(&self) -> &Set<Name> {
        &self.queues
    }

    /// The name of an exchange's alternate exchange, which need not exist.
    pub fn alternate(&self, exchange: &str) -> Option<&Name> {
        self.exchanges.get(exchange)?.alternate.as_ref()
    }

    /// Whether the exchange or the queue exists.
    pub fn contains(&self, destination: &Destination) -> bool {
        match destination {
            Destination::Queue(name) => self.queues.contains(name),
            Destination::Exchange(name) => self.exchanges.contains_key(name),
        }
    }

    /// Whether the binding exists.
    pub fn is_bound(&self, binding: &Binding) -> bool {
        self.ids.contains_key(binding)
    }

    /// The bindings whose source is this exchange.
    pub fn bindings_from(&self, exchange: &str) -> impl Iterator<Item = &Rc<Binding>> {
        let ids = self.exchanges.get(exchange).map(|indexed| &indexed.outgoing);
        ids.into_iter().flatten().map(|&id| &self.bindings[id])
    }

    /// The bindings that lead to this exchange or queue.
    pub fn bindings_to(&self, destination: &Destination) -> impl Iterator<Item = &Rc<Binding>> {
        let ids = self.target_numbers.get(destination).map(|&number| &self.targets[number].1);
        ids.into_iter().flatten().map(|&id| &self.bindings[id])
    }

    /// Adds an exchange with no alternate, unless one of its name exists.
    pub fn add_exchange(&mut self, exchange: Rc<Exchange>) {
        let name = exchange.name.clone();
        let indexed = IndexedExchange {
            index: exchange.rules().index(&exchange),
            compares_keys: exchange.routing_type().compares_keys(),
            is_random: exchange.rules().matching() == Matching::Chance,
            delays: exchange.delays(),
            exchange,
            alternate: None,
            is_alternate_unknown: false,
            outgoing: Set::default(),
        };
        self.exchanges.entry(name).or_insert(indexed);
    }

    /// Gives an exchange an alternate exchange, or takes it away.
    pub fn set_alternate(&mut self, exchange: &str, alternate: Option<Name>) {
        if let Some(indexed) = self.exchanges.get_mut(exchange) {
            indexed.alternate = alternate;
        }
    }

    /// Makes the route unknown for what matches no binding of this exchange, or known again.
    pub(crate) fn set_alternate_unknown(&mut self, exchange: &str, is_unknown: bool) {
        if let Some(indexed) = self.exchanges.get_mut(exchange) {
            indexed.is_alternate_unknown = is_unknown;
        }
    }

    /// See [`Router::set_alternate_unknown`].
    pub(crate) fn is_alternate_unknown(&self, exchange: &str) -> bool {
        self.exchanges.get(exchange).is_some_and(|indexed| indexed.is_alternate_unknown)
    }

    /// Whether the rules of this exchange's type are known.
    pub(crate) fn simulates(&self, exchange: &str) -> bool {
        self.exchanges.get(exchange).is_some_and(|indexed| indexed.index.is_some())
    }

    /// Whether this exchange delays messages, or is bound straight to one that does.
    pub(crate) fn meets_delay(&self, exchange: &str) -> bool {
        let delays = |name: &str| self.exchanges.get(name).is_some_and(|it| it.delays);
        delays(exchange)
            || self.bindings_from(exchange).any(|binding| {
                matches!(&binding.destination, Destination::Exchange(next) if delays(next))
            })
    }

    /// The slots of a consistent-hash exchange.
    pub fn ring(&self, exchange: &str) -> Option<&Rc<Ring>> {
        self.exchanges.get(exchange)?.ring()
    }

    /// Makes the ring of an exchange anew. The slots of a binding that is missing lead nowhere.
    pub(crate) fn deal_slots(&mut self, exchange: &str, order: &[Rc<Binding>]) {
        let indexed = self.exchanges.get_mut(exchange);
        let Some(indexed) = indexed.filter(|it| it.ring().is_some()) else { return };
        let mut ring = Ring::new(&indexed.exchange);
        for binding in order {
            ring.add(self.ids.get(binding).copied(), binding);
        }
        indexed.index = Some(Box::new(Rc::new(ring)));
    }

    /// Adds a queue, unless it exists.
    pub fn add_queue(&mut self, name: Name) {
        self.queues.insert(name);
    }

    /// Removes an exchange or a queue, and returns the bindings that went with it.
    pub fn remove(&mut self, node: &Destination) -> Vec<Rc<Binding>> {
        let mut gone: Vec<_> = self.bindings_to(node).cloned().collect();
        if let Destination::Exchange(name) = node {
            gone.extend(self.bindings_from(name).cloned());
            // A ring would close a gap for each binding.
            if let Some(indexed) = self.exchanges.get_mut(name) {
                indexed.index = None;
            }
        }
        gone.retain(|binding| self.unbind(binding));
        match node {
            Destination::Exchange(name) => drop(self.exchanges.swap_remove(name)),
            Destination::Queue(name) => drop(self.queues.swap_remove(name)),
        }
        gone
    }

    /// Adds a binding. False if it was there already, or its source is not.
    pub fn bind(&mut self, binding: &Rc<Binding>) -> bool {
        let Some(indexed) = self.exchanges.get_mut(&binding.source) else { return false };
        if self.ids.contains_key(binding) {
            return false;
        }
        let id = self.bindings.insert(binding.clone());
        self.ids.insert(binding.clone(), id);
        let target = *self
            .target_numbers
            .entry(binding.destination.clone())
            .or_insert_with(|| self.targets.insert((binding.destination.clone(), Set::default())));
        self.targets[target].1.insert(id);
        self.target_of.resize(self.target_of.len().max(id + 1), 0);
        self.target_of[id] = target as u32;
        indexed.outgoing.insert(id);
        if let Some(index) = indexed.index_of(binding) {
            index.insert(id, binding);
        }
        true
    }

    /// Removes a binding. False if there was none.
    pub fn unbind(&mut self, binding: &Binding) -> bool {
        let Some(id) = self.ids.remove(binding) else { return false };
        self.bindings.remove(id);
        let target = self.target_of[id] as usize;
        self.targets[target].1.swap_remove(&id);
        if self.targets[target].1.is_empty() {
            self.target_numbers.remove(&self.targets.remove(target).0);
        }
        if let Some(indexed) = self.exchanges.get_mut(&binding.source) {
            indexed.outgoing.swap_remove(&id);
            if let Some(index) = indexed.index_of(binding) {
                index.remove(id, binding);
            }
        }
        true
    }
}
