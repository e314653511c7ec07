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
pub use crate::exchange_types::{Amendment, Comparison, Delay, Details, Pick};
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
    /// The exchanges, queues and bindings that exist.
    pub router: &'a Router,
    /// Bindings that were asked for, and that the broker does not have.
    pub absent: &'a [Rc<Binding>],
    /// The exchange that the message is published to.
    pub exchange: &'a Name,
    /// The message's keys and headers.
    pub address: Address<'a>,
}

/// Where a message goes, with the reasons at each exchange.
pub struct Explanation {
    /// The message's routing key.
    pub key: Name,
    /// Where it goes.
    pub route: Route,
    /// One for each exchange that the message visits.
    pub stops: Vec<Stop>,
}

/// Why one exchange does what it does with the message.
pub struct Stop {
    /// The exchange.
    pub exchange: Rc<Exchange>,
    /// Matches, then misses from the nearest.
    pub verdicts: Vec<Verdict>,
    /// How many of its bindings match.
    pub matched: usize,
    /// How many bindings it has, some of which may have no verdict listed.
    pub total: usize,
    /// The name of its alternate exchange, and what became of that. `None` if it has none, or the
    /// way on is unknown.
    pub alternate: Option<(Name, Alternate)>,
    /// Where the message falls on its ring, if it has one with slots.
    pub pick: Option<Pick>,
    /// If it holds the message, the verdicts are those of the time when that is due.
    pub delay: Delay,
    /// Whether it picks among several destinations at random.
    pub has_choice: bool,
}

/// Whether a message goes to an alternate exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternate {
    /// No binding matched, so it does.
    Used,
    /// The exchange holds the message, so it does.
    UsedMeanwhile,
    /// A binding matched.
    NotNeeded,
    /// A binding matched, and yet the message reaches no queue.
    RuledOut,
    /// No binding matched, and the alternate exchange does not exist.
    Missing,
}

impl Question<'_> {
    /// Routes the message, and lists up to `limit` matches, and as many misses, at each exchange.
    pub fn explain(&self, limit: usize) -> Explanation {
        let route = self.router.route(self.exchange, self.address);
        let mut absent = Map::<Name, Vec<Rc<Binding>>>::default();
        for binding in self.absent {
            absent.entry(binding.source.clone()).or_default().push(binding.clone());
        }
        let is_lost = route.is_lost();
        let mut stops = Vec::new();
        for visit in &route.visits {
            let absent = absent.get(&visit.exchange).map_or(&[][..], Vec::as_slice);
            if let Some(stop) = self.stop(visit, absent, is_lost, limit) {
                stops.push(stop);
            }
        }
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
        let mut verdicts = Vec::new();
        let mut matches = Set::default();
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
                        is_repeat: !visit.is_undecided && (position > 0 || !hop.first),
                        ..self.judge(binding)
                    });
                }
            }
        }
        // Those that would match come first, since the answer turns on them.
        let (wanted, others): (Vec<_>, Vec<_>) =
            absent.iter().partition(|binding| self.would_match(binding));
        for binding in wanted.into_iter().chain(others).take(limit) {
            verdicts.push(self.judge(binding));
        }
        let is_match = |binding: &Rc<Binding>| matches.contains(binding);
        for binding in self.nearest_misses(&exchange, &is_match, limit) {
            verdicts.push(self.judge(&binding));
        }
        let alternate = self.alternate_at(visit, !matches.is_empty(), is_lost);
        let total =
            (self.router.bindings_from(&exchange.name).count() + absent.len()).max(verdicts.len());
        let ring = visit.ring.as_ref().filter(|ring| ring.size() > 0);
        let pick = ring.map(|ring| Pick::new(ring, self.address));
        let (delay, has_choice) = (visit.delay, self.router.has_choice(&exchange.name));
        Some(Stop {
            exchange,
            verdicts,
            matched: matches.len(),
            total,
            alternate,
            pick,
            delay,
            has_choice,
        })
    }

    fn alternate_at(
        &self,
        visit: &Visit,
        has_match: bool,
        is_lost: bool,
    ) -> Option<(Name, Alternate)> {
        let name = self.router.alternate(&visit.exchange).filter(|_| visit.simulated)?;
        let outcome = if visit.delay.wait().is_some() && !visit.hops.is_empty() {
            Alternate::UsedMeanwhile
        } else if visit.delay.wait().is_some() {
            return None;
        } else if has_match && is_lost {
            Alternate::RuledOut
        } else if has_match {
            Alternate::NotNeeded
        } else if visit.ring.as_ref().is_some_and(|ring| ring.size() > 0) {
            Alternate::RuledOut
        } else if self.router.exchange(name).is_some() {
            Alternate::Used
        } else {
            Alternate::Missing
        };
        Some((name.clone(), outcome))
    }

    fn nearest_misses(
        &self,
        exchange: &Exchange,
        is_match: &dyn Fn(&Rc<Binding>) -> bool,
        limit: usize,
    ) -> Vec<Rc<Binding>> {
        if exchange.name.is_empty() {
            let key = &self.address.keys[0];
            return match nearest_name(key, &mut self.router.queues().iter()) {
                Some(meant) if meant != *key => {
                    vec![Rc::new(Binding::new("", Destination::Queue(meant.clone()), &meant))]
                }
                _ => Vec::new(),
            };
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
