//! Routes many keys, and only counts. It follows the rules of `walk.rs`, and builds no routes.

use super::Router;
use super::router::Junction;
use crate::topology::{Destination, Map, Name, Table};

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub keys: usize,
    pub deliveries: usize,
    pub unrouted: usize,
    /// The keys that met a plugin's exchange. They may reach more, so they are never unrouted.
    pub uncertain: usize,
    /// Those that get anything, in the order that they were first reached.
    pub queues: Vec<(Name, usize)>,
}

/// An exchange or a queue that some key has reached.
struct Stop<'a> {
    /// `None` at a queue.
    junction: Option<&'a Junction>,
    /// The latest key that came, counted from 1.
    latest: usize,
    arrivals: usize,
}

/// Numbers destinations as they are met, so that each name is hashed once for each binding.
struct Stops<'a> {
    router: &'a Router,
    numbers: Map<Destination, usize>,
    all: Vec<Stop<'a>>,
}

impl Stops<'_> {
    fn number(&mut self, destination: &Destination) -> usize {
        *self.numbers.entry(destination.clone()).or_insert_with(|| {
            let junction = match destination {
                Destination::Exchange(name) => self.router.junctions.get(name),
                Destination::Queue(_) => None,
            };
            self.all.push(Stop { junction, latest: 0, arrivals: 0 });
            self.all.len() - 1
        })
    }
}

impl Router {
    pub fn tally(&self, exchange: &str, keys: &[&str], headers: &Table) -> Tally {
        const UNSEEN: usize = usize::MAX;
        let mut tally = Tally { keys: keys.len(), ..Tally::default() };
        let Some(start) = self.junctions.get(exchange) else {
            return Tally { unrouted: keys.len(), ..tally };
        };
        let mut stops = Stops { router: self, numbers: Map::default(), all: Vec::new() };
        let entrance = stops.number(&Destination::Exchange(exchange.into()));
        let mut stop_of_binding = vec![UNSEEN; self.bindings.capacity()];
        let (mut pending, mut found, mut turn) = (Vec::new(), Vec::new(), 0);

        for &key in keys {
            turn += 1;
            stops.all[entrance].latest = turn;
            let (before, mut is_certain) = (tally.deliveries, true);
            let mut next = Some(start);
            while let Some(junction) = next {
                let mut arrive = |stop: &mut Stop<'_>, number: usize| {
                    if stop.latest != turn {
                        (stop.latest, stop.arrivals) = (turn, stop.arrivals + 1);
                        match stop.junction {
                            Some(_) => pending.push(number),
                            None => tally.deliveries += 1,
                        }
                    }
                };
                found.clear();
                match &junction.index {
                    Some(index) => index.find(key, headers, &mut found),
                    None => is_certain = false,
                }
                for &id in &found {
                    if stop_of_binding[id] == UNSEEN {
                        stop_of_binding[id] = stops.number(&self.bindings[id].destination);
                    }
                    arrive(&mut stops.all[stop_of_binding[id]], stop_of_binding[id]);
                }
                if found.is_empty() && junction.index.is_some() {
                    let otherwise = match exchange {
                        "" => self.queues.get(key).cloned().map(Destination::Queue),
                        _ => self.alternate_of(junction),
                    };
                    if let Some(destination) = otherwise {
                        let number = stops.number(&destination);
                        arrive(&mut stops.all[number], number);
                    }
                }
                next = pending.pop().and_then(|number| stops.all[number].junction);
            }
            tally.uncertain += usize::from(!is_certain);
            tally.unrouted += usize::from(is_certain && tally.deliveries == before);
        }

        for (destination, stop) in stops.numbers.keys().zip(&stops.all) {
            if let Destination::Queue(name) = destination {
                tally.queues.push((name.clone(), stop.arrivals));
            }
        }
        tally
    }
}
