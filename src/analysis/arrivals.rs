//! The keys with which messages get into a queue, which its dead letters will keep.

use super::bindings::{can_match, sample_message};
use super::patterns::{Coverage, Patterns};
use super::{Analysis, Subject};
use crate::broker::queue::Settings;
use crate::explain::sample_key;
use crate::routing::topic::matches;
use crate::topology::{Binding, Destination, ExchangeType, Message, Name, Set};
use std::rc::Rc;

/// How many bindings before a queue's own are asked which keys they let through.
const UPSTREAM_BINDINGS: usize = 32;

/// A way for a message to get into a queue.
pub(super) struct Arrival {
    pub message: Message,
    /// A binding fixes its key, or limits it to a pattern. Otherwise the key is anyone's guess.
    pub is_key_known: bool,
}

impl Analysis {
    pub(super) fn find_senders(&mut self) {
        for settings in self.built.broker.queues().map(|it| &it.settings) {
            match settings.dead_letter_exchange.clone() {
                Some(name) if name.is_empty() => {
                    self.named_queues.extend(settings.dead_letter_key.clone())
                }
                name => self.dead_letter_exchanges.extend(name),
            }
        }
        let targets = self.vhost.clients.iter().filter_map(|it| it.producer()?.target.as_ref());
        let queues = targets.filter(|it| matches!(it, Destination::Queue(_)));
        self.named_queues.extend(queues.map(|it| it.name().clone()));
    }

    /// For each binding on the way to the queue, the keys that are the likeliest to be lost.
    pub(super) fn arrivals(&mut self, queue: &Name, settings: &Settings) -> Vec<Arrival> {
        let mut bindings: Vec<_> =
            self.router().bindings_to(&Destination::Queue(queue.clone())).cloned().collect();
        let (own, mut seen, mut arrivals) = (bindings.len(), Set::<Name>::default(), Vec::new());
        for at in 0..own + UPSTREAM_BINDINGS {
            let Some(binding) = bindings.get(at).cloned() else { break };
            let source = self.router().exchange(&binding.source).cloned();
            let Some(source) = source.filter(|it| {
                !matches!(it.kind, ExchangeType::Other(_)) && can_match(&it.kind, &binding)
            }) else {
                continue;
            };
            let message = sample_message(&source.kind, &binding);
            let is_pattern =
                source.kind == ExchangeType::Topic && message.routing_key != binding.key;
            // The `#` of a retry queue admits any key, but gets only those that are passed to it.
            let node = Destination::Exchange(source.name.clone());
            let is_fed = source.internal
                || self.dead_letter_exchanges.contains(&source.name)
                || self.router().bindings_to(&node).next().is_some();
            let is_key_known = matches!(source.kind, ExchangeType::Direct | ExchangeType::Topic)
                && !(is_pattern && is_fed);
            let keeps_keys = settings.dead_letter_key.is_none();
            if keeps_keys && !is_key_known && seen.insert(source.name.clone()) {
                bindings.extend(self.router().bindings_to(&node).take(UPSTREAM_BINDINGS).cloned());
            }
            let mut keys = vec![message.routing_key.to_string()];
            if keeps_keys && is_pattern {
                keys.extend(self.risky_keys(queue, &binding, settings));
                keys.dedup();
            }
            for key in keys {
                let message = Message { routing_key: key.into(), ..message.clone() };
                if at < own || self.route(&message).queues.contains(queue) {
                    arrivals.push(Arrival { message, is_key_known });
                }
            }
        }
        if own == 0 || self.named_queues.contains(queue) || settings.dead_letter_key.is_some() {
            arrivals.push(Arrival { message: Message::new("", queue), is_key_known: true });
        }
        arrivals
    }

    fn risky_keys(
        &mut self,
        queue: &Name,
        binding: &Rc<Binding>,
        settings: &Settings,
    ) -> Vec<String> {
        let mut keys = [0, 2, 3].map(|per_hash| sample_key(&binding.key, per_hash)).to_vec();
        if let Some(patterns) =
            settings.dead_letter_exchange.as_ref().and_then(|it| self.onward(it))
            && let Coverage::Gap(key) =
                self.gap(&patterns, &binding.key, &|_| true, Subject::queue(queue))
        {
            keys.push(key);
        }
        keys.retain(|key| matches(&binding.key, key));
        keys
    }

    /// `None` unless it is a topic exchange.
    fn onward(&mut self, exchange: &Name) -> Option<Rc<Patterns>> {
        self.router().exchange(exchange).filter(|it| it.kind == ExchangeType::Topic)?;
        if !self.onward.contains_key(exchange) {
            let bindings = self.router().bindings_from(exchange);
            let fruitful = bindings.filter(|it| self.is_fruitful(&it.destination));
            let patterns = Patterns::new(&fruitful.map(|it| &*it.key).collect::<Vec<_>>());
            self.onward.insert(exchange.clone(), patterns.into());
        }
        self.onward.get(exchange).cloned()
    }
}
