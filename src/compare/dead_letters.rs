//! Queues whose dead letters now reach other queues.
//!
//! Each is shown by one dead letter: that with the queue's dead-letter key, or else with a key that
//! one of its bindings takes. The rows of its dead-letter exchange have the answer for all keys.

use super::routes::Fate;
use super::search::Budget;
use super::sides::Side;
use super::wording;
use crate::broker::LiveQueue;
use crate::topology::{Destination, Message, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How many of a queue's bindings give a key to try.
const SAMPLES: usize = 8;

/// A sentence for each such queue. `affected` are the exchanges whose routes may differ.
pub fn rerouted(
    sides: [&Side; 2],
    affected: &FxHashSet<Name>,
    budget: &mut Budget,
) -> FxHashMap<Name, String> {
    let mut sentences = FxHashMap::default();
    let mut fates = [FxHashMap::<Message, Rc<Fate>>::default(), FxHashMap::default()];
    for old in sides[0].broker().queues() {
        let name = &old.declared.name;
        let Some(exchange) = &old.settings.dead_letter_exchange else { continue };
        let Some(new) = sides[1].broker().queue(name) else { continue };
        let is_sent_alike = new.settings.dead_letter_exchange.as_ref() == Some(exchange)
            && new.settings.dead_letter_key == old.settings.dead_letter_key;
        // The default exchange has no edges, and changes with the queues.
        if is_sent_alike && !affected.contains(exchange) && !exchange.is_empty() {
            continue;
        }
        for message in samples(sides[1], name) {
            let [Some(before), Some(after)] = [old, new].map(|it| dead_letter(it, &message)) else {
                break;
            };
            if budget.0 == 0 {
                return sentences;
            }
            let [before, after] = [(0, before), (1, after)].map(|(side, letter)| {
                let route =
                    |it: &Message| Fate::of(sides[side].broker().router(), it, budget).into();
                fates[side].entry(letter).or_insert_with_key(route).clone()
            });
            if before.queues != after.queues && !before.is_hashed && !after.is_hashed {
                let key = [old, new].iter().any(|it| it.settings.dead_letter_key.is_none());
                let key = key.then_some(&*message.routing_key);
                sentences.insert(name.clone(), wording::rerouted(key, &before, &after));
                break;
            }
        }
    }
    sentences
}

/// Some messages that reach the queue. The last comes through the default exchange.
fn samples(side: &Side, queue: &Name) -> Vec<Message> {
    let router = side.broker().router();
    let mut bindings: Vec<_> = router.bindings_to(&Destination::Queue(queue.clone())).collect();
    bindings.sort_by_cached_key(|it| (&it.source, &it.key, it.arguments.to_string()));
    let samples = bindings.into_iter().take(SAMPLES).filter_map(|binding| {
        Some(router.exchange(&binding.source)?.routing_type().sample_message(binding))
    });
    samples.chain([Message::new("", queue)]).collect()
}

fn dead_letter(queue: &LiveQueue, message: &Message) -> Option<Message> {
    let exchange = queue.settings.dead_letter_exchange.clone()?;
    let routing_key = queue.settings.dead_letter_key.as_ref().unwrap_or(&message.routing_key);
    Some(Message { exchange, routing_key: routing_key.clone(), ..message.clone() })
}
