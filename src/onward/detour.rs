//! "Why not here?" for a queue that dead letters get to, or are meant to.

use super::{Onward, Step};
use crate::broker::Broker;
use crate::exchange_types::Reads;
use crate::explain::{Break, Question, WhyNot};
use crate::routing::Address;
use crate::topology::{Destination, Name, Set, Table};

/// How many later steps, and as many queues that lead to the one in question, are tried.
const MAX_TRIES: usize = 40;

/// An answer that looks past the queues which the publish reaches.
pub enum Detour {
    /// The message can get there, by the step at this position.
    Arrives(usize),
    /// It comes nearest on the step at this position.
    Breaks(usize, WhyNot),
    /// It misses a queue whose dead letters can get there, which the answer is about.
    MissesFeeder(WhyNot),
    /// Dead letters from these queues can get there, and no path leads to any of them.
    OnlyFrom(Vec<Name>),
}

/// A queue whose dead letters can reach another.
pub struct Feeder {
    /// The queue that dead-letters.
    pub queue: Name,
    /// Its dead-letter exchange.
    pub exchange: Name,
    /// `None` if each message keeps its own.
    pub key: Option<Name>,
}

impl Onward {
    /// `None` where `direct`, the answer for the publish alone, is the best there is.
    pub fn detour(&self, broker: &Broker, question: Question, direct: &WhyNot) -> Option<Detour> {
        let queue = &direct.queue;
        if matches!(direct.at, Break::Nowhere | Break::Chance) {
            return None;
        }
        if let Some(step) = self.step_to(queue) {
            return Some(Detour::Arrives(step));
        }
        let mut nearest = None;
        let mut least = remoteness(direct, None);
        for (position, step) in self.steps.iter().enumerate().take(MAX_TRIES) {
            let answer = step.envelope.question(question.router, question.absent).why_not(queue);
            if remoteness(&answer, Some(step)) < least {
                least = remoteness(&answer, Some(step));
                nearest = Some(Detour::Breaks(position, answer));
            }
        }
        if nearest.is_none() && matches!(direct.at, Break::NoPath(_)) {
            return by_feeders(broker, question, queue);
        }
        nearest
    }
}

/// Ranks the answers. Of two that are as near, a message that is lost after a delay is likelier to be
/// the mistake than the publish. A step that needs a client counts only if no other has a path.
fn remoteness(answer: &WhyNot, step: Option<&Step>) -> (u8, usize, bool) {
    let is_unaided = step.is_none_or(|step| step.unaided.is_some());
    let is_lost = is_unaided && step.is_some_and(Step::loses_it);
    let class = match answer.at {
        Break::NoPath(_) => 3,
        // The step that follows the wait has the answer.
        Break::Delayed(_) => 2,
        _ => u8::from(!is_unaided),
    };
    (class, answer.further_misses, !is_lost)
}

/// Searches backwards over dead-letter routes, for a queue to which the publish has a path.
fn by_feeders(broker: &Broker, question: Question, goal: &Name) -> Option<Detour> {
    let direct: Vec<Name> = feeders(broker, goal).into_iter().map(|it| it.queue).collect();
    let mut found: Set<Name> = direct.iter().cloned().collect();
    for next in 0..MAX_TRIES {
        let Some(queue) = found.get_index(next).cloned() else { break };
        let answer = question.why_not(&queue);
        match answer.at {
            // The message is there, and its dead letters go elsewhere.
            Break::Nowhere | Break::Chance | Break::Delayed(_) => {}
            Break::NoPath(_) => {
                found.extend(feeders(broker, &queue).into_iter().map(|it| it.queue))
            }
            _ => return Some(Detour::MissesFeeder(answer)),
        }
    }
    (!direct.is_empty()).then_some(Detour::OnlyFrom(direct))
}

/// The other queues whose dead letters can reach `goal` in one step. Where those keep their own key,
/// or headers decide, it is enough that bindings lead there.
pub fn feeders(broker: &Broker, goal: &Name) -> Vec<Feeder> {
    let router = broker.router();
    let upstream = exchanges_before(broker, goal);
    let has_headers = upstream
        .iter()
        .filter_map(|name| router.exchange(name))
        .any(|exchange| exchange.reads() == Reads::Headers || !router.simulates(&exchange.name));
    let (mut feeders, mut budget) = (Vec::new(), Onward::FOR_PREVIEW);
    for live in broker.queues().filter(|live| live.declared.name != *goal) {
        let Some(exchange) = &live.settings.dead_letter_exchange else { continue };
        let (queue, key) = (&live.declared.name, &live.settings.dead_letter_key);
        let is_feeder = match key {
            Some(key) if exchange.is_empty() => key == goal,
            None if exchange.is_empty() => {
                router.bindings_to(&Destination::Queue(queue.clone())).any(|it| it.key == *goal)
            }
            _ if !upstream.contains(exchange) => false,
            Some(key) if !has_headers && budget > 0 => {
                let address = Address {
                    keys: std::slice::from_ref(key),
                    headers: &Table::default(),
                    properties: &Table::default(),
                    seed: None,
                };
                let queues = router.route(exchange, address).possible_queues();
                budget = budget.saturating_sub(queues.len());
                queues.contains(goal)
            }
            _ => true,
        };
        if is_feeder {
            feeders.push(Feeder {
                queue: queue.clone(),
                exchange: exchange.clone(),
                key: key.clone(),
            });
        }
    }
    feeders
}

/// The exchanges from which bindings and alternate routes lead to the queue.
fn exchanges_before(broker: &Broker, queue: &Name) -> Set<Name> {
    let router = broker.router();
    let mut with_alternate = Vec::new();
    for exchange in router.exchanges() {
        with_alternate.extend(router.alternate(&exchange.name).map(|to| (&exchange.name, to)));
    }
    let mut found = Set::default();
    let mut node = Destination::Queue(queue.clone());
    for next in 0.. {
        found.extend(router.bindings_to(&node).map(|binding| binding.source.clone()));
        let Some(name) = found.get_index(next).cloned() else { break };
        let sources = with_alternate.iter().filter(|(_, to)| **to == name);
        found.extend(sources.map(|(from, _)| (*from).clone()));
        node = Destination::Exchange(name);
    }
    found
}
