//! The keys with which messages get into a queue, which its dead letters will keep.

use super::bindings::can_match;
use super::patterns::{Coverage, Patterns};
use super::{Analysis, Subject};
use crate::broker::queue::Settings;
use crate::exchange_types::topic::{matches, sample_key};
use crate::topology::{Binding, Destination, Exchange, Message, Name, Set};
use std::rc::Rc;

/// How many bindings before a queue's own are asked which keys they let through.
const UPSTREAM_BINDINGS: usize = 32;

/// A way for a message to get into a queue.
pub(super) struct Arrival {
    pub message: Message,
    pub key: KeyIs,
}

/// How far the key of an arrival can be trusted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum KeyIs {
    /// A binding fixes it, or limits it to a pattern.
    Known,
    /// A guess. The real keys are those passed to the exchange, and they are followed from there.
    PassedOn,
    /// A guess. Publishers may use any.
    Arbitrary,
}

impl Analysis {
    /// For each binding on the way to the queue, the keys that are the likeliest to be lost.
    pub(super) fn arrivals(&mut self, queue: &Name, settings: &Settings) -> Vec<Arrival> {
        let keeps_keys = settings.dead_letter_key.is_none();
        let mut bindings: Vec<Rc<Binding>> =
            self.router().bindings_to(&Destination::Queue(queue.clone())).cloned().collect();
        let own = bindings.len();
        let mut seen = Set::<Name>::default();
        let mut arrivals = Vec::new();
        for at in 0..own + UPSTREAM_BINDINGS {
            let Some(binding) = bindings.get(at).cloned() else { break };
            let Some(source) = self.router().exchange(&binding.source).cloned() else { continue };
            let is_opaque = source.may_choose_among_bindings();
            if is_opaque || !can_match(&source.routing_type(), &binding) {
                continue;
            }
            let sample = source.routing_type().sample_message(&binding);
            let is_pattern =
                source.routing_type().has_patterns() && sample.routing_key != binding.key;
            let key = self.trust_in_key(&source, is_pattern);
            if keeps_keys && key != KeyIs::Known && seen.insert(source.name.clone()) {
                let node = Destination::Exchange(source.name.clone());
                bindings.extend(self.router().bindings_to(&node).take(UPSTREAM_BINDINGS).cloned());
            }
            let mut keys = vec![sample.routing_key.to_string()];
            if keeps_keys && is_pattern {
                keys.extend(self.risky_keys(queue, &binding, settings));
                keys.dedup();
            }
            for routing_key in keys {
                let message = Message { routing_key: routing_key.into(), ..sample.clone() };
                if at < own || self.route(&message).queues.contains(queue) {
                    arrivals.push(Arrival { message, key });
                }
            }
        }
        if own == 0 || self.survey.named_queues.contains(queue) || !keeps_keys {
            arrivals.push(Arrival { message: Message::new("", queue), key: KeyIs::Known });
        }
        arrivals
    }

    fn trust_in_key(&self, source: &Exchange, is_pattern: bool) -> KeyIs {
        // The `#` of a retry queue admits any key, but gets only those that are passed to it.
        let node = Destination::Exchange(source.name.clone());
        let is_fed = source.internal
            || self.survey.dead_letter_exchanges.contains(&source.name)
            || self.router().bindings_to(&node).next().is_some();
        if source.routing_type().compares_keys() && !(is_pattern && is_fed) {
            KeyIs::Known
        } else if is_fed {
            KeyIs::PassedOn
        } else {
            KeyIs::Arbitrary
        }
    }

    fn risky_keys(&mut self, queue: &Name, binding: &Binding, settings: &Settings) -> Vec<String> {
        let mut keys = [0, 2, 3].map(|per_hash| sample_key(&binding.key, per_hash)).to_vec();
        if let Some(exchange) = &settings.dead_letter_exchange
            && let Some(patterns) = self.onward_patterns(exchange)
            && let Coverage::Gap(key) =
                self.gap(&patterns, &binding.key, &|_| true, Subject::queue(queue))
        {
            keys.push(key);
        }
        keys.retain(|key| matches(&binding.key, key));
        keys
    }

    /// Those of a topic exchange that lead to a queue. `None` for another type.
    fn onward_patterns(&mut self, exchange: &Name) -> Option<Rc<Patterns>> {
        self.router()
            .exchange(exchange)
            .filter(|exchange| exchange.routing_type().has_patterns())?;
        if !self.trails.onward_patterns.contains_key(exchange) {
            let mut keys = Vec::new();
            for binding in self.router().bindings_from(exchange) {
                if !binding.lacks_key && self.survey.may_reach_queue(&binding.destination) {
                    keys.push(&*binding.key);
                }
            }
            let patterns = Rc::new(Patterns::new(&keys));
            self.trails.onward_patterns.insert(exchange.clone(), patterns);
        }
        self.trails.onward_patterns.get(exchange).cloned()
    }
}
