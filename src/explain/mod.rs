//! Why a message goes where it does, as data. `wording.rs` and the exchange types word it.
//!
//! Routing uses indexes and builds no prose. This compares one binding with one message, on demand.

mod names;
mod ruler;
mod verdict;
mod why_not;
mod wording;

pub use crate::exchange_types::headers::{Condition, ConditionResult};
pub use crate::exchange_types::topic::{Alignment, Fit, WordFit};
pub use crate::exchange_types::{Amendment, Comparison, Details};
pub use names::nearest_name;
pub use verdict::{Reason, Verdict, binding_for};
pub use why_not::{Break, WhyNot};

use crate::routing::{Address, Route, Router, Via, Visit};
use crate::topology::{Binding, Destination, Exchange, Map, Name, Set};
use ruler::{FARTHEST, Ruler};
use std::rc::Rc;

/// One message, and the topology that it meets.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub router: &'a Router,
    /// Bindings that were asked for, and that the broker does not have.
    pub absent: &'a [Rc<Binding>],
    pub exchange: &'a Name,
    pub address: Address<'a>,
}

pub struct Explanation {
    pub key: Name,
    pub route: Route,
    /// One for each exchange that the message visits.
    pub stops: Vec<Stop>,
}

pub struct Stop {
    pub exchange: Rc<Exchange>,
    /// Matches, then misses from the nearest.
    pub verdicts: Vec<Verdict>,
    pub matched: usize,
    /// Of all its bindings, some of which may have no verdict listed.
    pub total: usize,
    pub alternate: Option<(Name, Alternate)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternate {
    Used,
    NotNeeded,
    /// A binding matched, and yet the message reaches no queue.
    RuledOut,
    Missing,
}

impl Question<'_> {
    /// Lists up to `limit` matches, and as many misses, at each exchange.
    pub fn explain(&self, limit: usize) -> Explanation {
        let route = self.router.route(self.exchange, self.address);
        let mut absent = Map::<Name, Vec<Rc<Binding>>>::default();
        for binding in self.absent {
            absent.entry(binding.source.clone()).or_default().push(binding.clone());
        }
        let is_lost = route.is_lost();
        let stops = route.visits.iter().filter_map(|visit| {
            self.stop(visit, absent.get(&visit.exchange).map_or(&[], |it| it), is_lost, limit)
        });
        let stops = stops.collect();
        Explanation { key: self.address.keys[0].clone(), route, stops }
    }

    fn stop(
        &self,
        visit: &Visit,
        absent: &[Rc<Binding>],
        is_lost: bool,
        limit: usize,
    ) -> Option<Stop> {
        let exchange = self.router.exchange(&visit.exchange)?.clone();
        let (mut verdicts, mut matches) = (Vec::new(), Set::default());
        for hop in &visit.hops {
            let implicit = [Rc::new(Binding::new("", hop.to.clone(), hop.to.name()))];
            let bindings = match &hop.via {
                Via::Bindings(bindings) => &bindings[..],
                Via::QueueName => &implicit,
                Via::Alternate => &[],
            };
            for (position, binding) in bindings.iter().enumerate() {
                matches.insert(binding.clone());
                if verdicts.len() < limit {
                    verdicts.push(Verdict {
                        is_repeat: position > 0 || !hop.first,
                        ..self.judge(binding)
                    });
                }
            }
        }
        // Those that would match come first, since the answer turns on them.
        let (wanted, others): (Vec<_>, Vec<_>) = absent.iter().partition(|it| self.would_match(it));
        verdicts.extend(wanted.into_iter().chain(others).take(limit).map(|it| self.judge(it)));
        let is_match = |binding: &Rc<Binding>| matches.contains(binding);
        verdicts.extend(
            self.nearest_misses(&exchange, &is_match, limit).iter().map(|it| self.judge(it)),
        );
        let alternate =
            self.router.alternate(&exchange.name).filter(|_| visit.simulated).map(|name| {
                let outcome = match self.router.exchange(name) {
                    _ if !matches.is_empty() && is_lost => Alternate::RuledOut,
                    _ if !matches.is_empty() => Alternate::NotNeeded,
                    Some(_) => Alternate::Used,
                    None => Alternate::Missing,
                };
                (name.clone(), outcome)
            });
        let total =
            (self.router.bindings_from(&exchange.name).count() + absent.len()).max(verdicts.len());
        Some(Stop { exchange, verdicts, matched: matches.len(), total, alternate })
    }

    fn nearest_misses(
        &self,
        exchange: &Exchange,
        is_match: &dyn Fn(&Rc<Binding>) -> bool,
        limit: usize,
    ) -> Vec<Rc<Binding>> {
        if exchange.name.is_empty() {
            let key = &self.address.keys[0];
            let meant =
                nearest_name(key, &mut self.router.queues().iter()).filter(|name| name != key);
            return meant
                .map(|name| Rc::new(Binding::new("", Destination::Queue(name.clone()), &name)))
                .into_iter()
                .collect();
        }
        // A list for each distance, in place of sorting what may be 100,000 bindings.
        let mut by_distance = vec![Vec::new(); FARTHEST + 1];
        let mut ruler = Ruler::new(self, exchange);
        for binding in self.router.bindings_from(&exchange.name) {
            let distance = ruler.distance(binding);
            if by_distance[distance].len() < limit && (distance > 0 || !is_match(binding)) {
                by_distance[distance].push(binding.clone());
            }
        }
        by_distance.into_iter().flatten().take(limit).collect()
    }
}
