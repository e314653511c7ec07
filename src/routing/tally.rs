//! Routes many keys, and only counts. It follows the rules of `walk.rs`, and builds no routes.

use super::locality::in_batches;
use super::router::IndexedExchange;
use super::{Address, Router};
use crate::exchange_types::{BindingId, Delay};
use crate::topology::{Destination, Name, Set, Table, percent, plural};

/// Where many keys go, in numbers.
#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    /// How many keys were routed.
    pub keys: usize,
    /// How many copies reach queues, in all.
    pub deliveries: usize,
    /// How many keys are certain to reach no queue.
    pub unrouted: usize,
    /// The keys whose route is unknown in part. They may reach more, so they are never unrouted.
    pub uncertain: usize,
    /// The keys that an exchange holds for their `x-delay`. What follows is not counted.
    pub delayed: usize,
    /// The keys that may reach more queues by a random pick, which are not counted.
    pub by_chance: usize,
    /// The queues that get anything, each with its number of messages.
    pub queues: Vec<(Name, usize)>,
    /// The exchanges that any key visits, starting with the one that they are published to.
    pub exchanges: Vec<Name>,
}

/// What has arrived at one exchange or queue.
#[derive(Clone, Copy, Default)]
struct Stop {
    /// The latest key that came, counted from 1.
    latest: u32,
    arrivals: u32,
    is_exchange: bool,
}

/// The exchanges and queues by number: the router's for those that bindings lead to, then others.
struct Stops<'a> {
    router: &'a Router,
    all: Vec<Stop>,
    unbound: Set<Destination>,
    turn: u32,
    deliveries: usize,
    /// The exchanges that this key has reached and not yet left.
    pending: Vec<usize>,
    /// Whether this key has met a delay or a random pick.
    is_open: bool,
}

impl<'a> Stops<'a> {
    fn new(router: &'a Router) -> Stops<'a> {
        let mut all = vec![Stop::default(); router.targets.capacity()];
        for (number, (destination, _)) in &router.targets {
            all[number].is_exchange = matches!(destination, Destination::Exchange(_));
        }
        Stops {
            router,
            all,
            unbound: Set::default(),
            turn: 0,
            deliveries: 0,
            pending: Vec::new(),
            is_open: false,
        }
    }

    fn number(&mut self, destination: Destination) -> usize {
        if let Some(&number) = self.router.target_numbers.get(&destination) {
            return number;
        }
        let is_exchange = matches!(destination, Destination::Exchange(_));
        let (position, is_new) = self.unbound.insert_full(destination);
        if is_new {
            self.all.push(Stop { is_exchange, ..Stop::default() });
        }
        self.router.targets.capacity() + position
    }

    fn destination(&self, number: usize) -> &Destination {
        match number.checked_sub(self.router.targets.capacity()) {
            Some(position) => &self.unbound[position],
            None => &self.router.targets[number].0,
        }
    }

    #[inline(always)]
    fn arrive(&mut self, number: usize) {
        let stop = &mut self.all.as_mut_slice()[number];
        if stop.latest != self.turn {
            stop.latest = self.turn;
            stop.arrivals += 1;
            if stop.is_exchange {
                self.pending.push(number);
            } else {
                self.deliveries += 1;
            }
        }
    }

    /// Takes a key one step out of an exchange. False where the way on is unknown.
    #[inline(always)]
    fn leave(
        &mut self,
        indexed: &IndexedExchange,
        key: &str,
        (headers, properties): (&Table, &Table),
        is_default: bool,
        found: &mut Vec<BindingId>,
    ) -> bool {
        let Some(index) = &indexed.index else { return false };
        let delay = indexed.delay(headers);
        let has_choice = indexed.is_random && self.router.has_choice(&indexed.exchange.name);
        found.clear();
        if delay != Delay::None || has_choice {
            self.is_open = true;
            if delay.wait().is_none() {
                return true;
            }
        } else {
            index.find(key, headers, properties, found);
        }
        for &id in found.as_slice() {
            self.arrive(self.router.target_of.as_slice()[id] as usize);
        }
        if found.is_empty() {
            if indexed.is_miss_unknown(headers) {
                return false;
            }
            let otherwise = if is_default {
                self.router.queues.get(key).cloned().map(Destination::Queue)
            } else if delay.wait().is_some() {
                self.router.existing_alternate(indexed)
            } else {
                self.router.alternate_of(indexed)
            };
            if let Some(destination) = otherwise {
                let number = self.number(destination);
                self.arrive(number);
            }
        }
        true
    }

    fn next_exchange(&mut self) -> Option<&'a IndexedExchange> {
        let number = self.pending.pop()?;
        self.router.exchanges.get(self.destination(number).name())
    }
}

impl Tally {
    /// Says what the counts leave out.
    pub fn uncounted(&self) -> Vec<String> {
        let causes = [(self.delayed, "after its x-delay"), (self.by_chance, "by a random pick")];
        let mut sentences = Vec::new();
        for (count, cause) in causes {
            if count > 0 {
                let keys = plural(count, "key");
                sentences.push(format!("Not counted, for {keys}: where a message goes {cause}."));
            }
        }
        sentences
    }
}

impl Router {
    /// How the keys spread over the first `most` queues, in words, if they meet a ring.
    pub fn spread(&self, tally: &Tally, most: usize) -> Option<String> {
        tally.exchanges.iter().find_map(|name| self.ring(name)).filter(|_| tally.deliveries > 0)?;
        let mut text = String::from("Spread:");
        for (queue, count) in tally.queues.iter().take(most) {
            text += &format!(" {queue} {count} ({}),", percent(*count as u64, tally.keys as u64));
        }
        text.pop();
        Some(text + if tally.queues.len() > most { ", and more." } else { "." })
    }

    /// Routes a message with each of these keys, all with the same headers and properties, and
    /// counts where they go.
    pub fn tally(
        &self,
        exchange: &str,
        keys: &[&str],
        headers: &Table,
        properties: &Table,
    ) -> Tally {
        let mut tally = Tally { keys: keys.len(), ..Tally::default() };
        let Some(start) = self.exchanges.get(exchange) else {
            return Tally { unrouted: keys.len(), ..tally };
        };
        let mut stops = Stops::new(self);
        let mut found = Vec::new();
        let entrance = stops.number(Destination::Exchange(exchange.into()));

        in_batches(keys, self.bindings.len(), &mut |batch| {
            for &key in batch {
                stops.turn += 1;
                stops.all.as_mut_slice()[entrance].latest = stops.turn;
                let before = stops.deliveries;
                let mut is_certain = true;
                let mut next = Some(start);
                while let Some(indexed) = next {
                    is_certain &= stops.leave(
                        indexed,
                        key,
                        (headers, properties),
                        exchange.is_empty(),
                        &mut found,
                    );
                    next = stops.next_exchange();
                }
                let mut is_lost = is_certain && stops.deliveries == before;
                if std::mem::take(&mut stops.is_open) {
                    let address = Address { keys: &[key.into()], headers, properties, seed: None };
                    let route = self.route(exchange, address);
                    (is_certain, is_lost) = (route.is_certain(), route.is_lost());
                    tally.delayed += usize::from(route.wait().is_some());
                    tally.by_chance += usize::from(!route.by_chance.is_empty());
                }
                tally.uncertain += usize::from(!is_certain);
                tally.unrouted += usize::from(is_lost);
            }
        });

        tally.exchanges.push(exchange.into());
        for (number, stop) in stops.all.iter().enumerate().filter(|(_, stop)| stop.arrivals > 0) {
            let name = stops.destination(number).name().clone();
            if stop.is_exchange {
                tally.exchanges.push(name);
            } else {
                tally.queues.push((name, stop.arrivals as usize));
            }
        }
        Tally { deliveries: stops.deliveries, ..tally }
    }
}
