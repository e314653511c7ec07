//! Routes many keys, and only counts.

use super::{Address, Router};
use crate::topology::{Map, Name, Table};

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub keys: usize,
    pub deliveries: usize,
    pub unrouted: usize,
    /// The keys that met a plugin's exchange. They may reach more, so they are never unrouted.
    pub uncertain: usize,
    /// Those that get anything.
    pub queues: Vec<(Name, usize)>,
}

impl Router {
    pub fn tally(&self, exchange: &str, keys: &[&str], headers: &Table) -> Tally {
        let (mut tally, mut counts) =
            (Tally { keys: keys.len(), ..Tally::default() }, Map::<Name, usize>::default());
        for &key in keys {
            let route = self.route(exchange, Address { keys: &[key.into()], headers });
            tally.deliveries += route.queues.len();
            tally.uncertain += usize::from(!route.is_certain());
            tally.unrouted += usize::from(route.queues.is_empty() && route.is_certain());
            route.queues.into_iter().for_each(|queue| *counts.entry(queue).or_default() += 1);
        }
        Tally { queues: counts.into_iter().collect(), ..tally }
    }
}
