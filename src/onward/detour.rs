//! "Why not here?" for a queue that dead letters or a consumer's messages get to, or are meant to.

use super::{Onward, Step};
use crate::broker::{Act, Broker, Envelope};
use crate::document::{Consumer, Flow, Vhost};
use crate::exchange_types::Reads;
use crate::explain::{Break, Question, WhyNot};
use crate::routing::{Address, Router};
use crate::topology::{Destination, End, Message, Name, Set, Shovel, Table};
use std::rc::Rc;

/// How many later steps, and as many queues that lead to the one in question, are tried.
const MAX_TRIES: usize = 40;

/// An answer that looks past the queues which the publish reaches.
pub enum Detour {
    /// The message can get there, by the step at this position.
    Arrives(usize),
    /// It comes nearest on the step at this position.
    Breaks(usize, WhyNot),
    /// It misses a queue from which messages can get there, which the answer is about. With
    /// whether a consumer may have a part in that.
    MissesFeeder(WhyNot, bool),
    /// Messages from these queues can get there, and no path leads to any of them.
    OnlyFrom(Vec<Feeder>),
}

/// A queue whose dead letters, or whose consumer's messages, can reach another.
pub struct Feeder {
    /// The consumer or shovel that publishes, and why. `None` for dead letters.
    pub consumer: Option<(Name, Act)>,
    /// The queue that they leave.
    pub queue: Name,
    /// The exchange that they are sent to.
    pub exchange: Name,
    /// `None` if each message keeps its own.
    pub key: Option<Name>,
}

impl Onward {
    /// `None` where `direct`, the answer for the publish alone, is the best there is.
    pub fn detour(
        &self,
        broker: &Broker,
        vhost: &Vhost,
        question: Question,
        direct: &WhyNot,
    ) -> Option<Detour> {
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
            if step.obstacle.is_some() {
                continue;
            }
            let answer = step.envelope.question(question.router, question.absent).why_not(queue);
            if remoteness(&answer, Some(step)) < least {
                least = remoteness(&answer, Some(step));
                nearest = Some(Detour::Breaks(position, answer));
            }
        }
        if nearest.is_none() && matches!(direct.at, Break::NoPath(_)) {
            return by_feeders(broker, vhost, question, queue);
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

/// Searches backwards over dead-letter routes and consumers, for a queue to which the publish has a path.
fn by_feeders(broker: &Broker, vhost: &Vhost, question: Question, goal: &Name) -> Option<Detour> {
    let direct = feeders(broker, vhost, goal);
    let mut found: Set<Name> = direct.iter().map(|it| it.queue.clone()).collect();
    let mut is_consumed = direct.iter().any(|it| it.consumer.is_some());
    for next in 0..MAX_TRIES {
        let Some(queue) = found.get_index(next).cloned() else { break };
        let answer = question.why_not(&queue);
        match answer.at {
            // The message is there, and its dead letters go elsewhere.
            Break::Nowhere | Break::Chance | Break::Delayed(_) => {}
            Break::NoPath(_) => {
                for feeder in feeders(broker, vhost, &queue) {
                    is_consumed |= feeder.consumer.is_some();
                    found.insert(feeder.queue);
                }
            }
            _ => return Some(Detour::MissesFeeder(answer, is_consumed)),
        }
    }
    (!direct.is_empty()).then_some(Detour::OnlyFrom(direct))
}

/// The other queues from which a message can reach `goal` in one step. Where those keep their own key,
/// or headers decide, it is enough that bindings lead there.
pub fn feeders(broker: &Broker, vhost: &Vhost, goal: &Name) -> Vec<Feeder> {
    let router = broker.router();
    let upstream = exchanges_before(broker, goal);
    let has_headers = !goes_by_keys(router, &upstream);
    let mut budget = Onward::FOR_PREVIEW;
    let mut feeders = ways_out(broker, vhost);
    feeders.retain(|Feeder { queue, exchange, key, .. }| match key {
        _ if queue == goal => false,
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
    });
    feeders
}

/// Every dead-letter route, and all that consumers and shovels publish.
fn ways_out(broker: &Broker, vhost: &Vhost) -> Vec<Feeder> {
    let mut ways = Vec::new();
    for live in broker.queues() {
        let Some(exchange) = live.settings.dead_letter_exchange.clone() else { continue };
        let (queue, key) = (live.declared.name.clone(), live.settings.dead_letter_key.clone());
        ways.push(Feeder { consumer: None, queue, exchange, key });
    }
    for live in broker.shovels().iter().filter(|live| live.shovel.is_here(End::Target)) {
        let (Some(exchange), key) = live.shovel.address() else { continue };
        let consumer = Some((live.name.clone(), Act::Shovel));
        ways.push(Feeder { consumer, queue: live.queue.clone(), exchange, key });
    }
    let flow = if vhost.has_replier() { Flow::of(vhost, broker) } else { Flow::default() };
    for client in vhost.clients.iter() {
        let Some(Consumer { queue: Some(queue), acts, .. }) = client.consumer() else { continue };
        for act in acts.all() {
            let mut add = |exchange: &str, key: Option<&Name>| {
                let consumer = Some((client.name.clone(), act));
                ways.push(Feeder {
                    consumer,
                    queue: queue.clone(),
                    exchange: exchange.into(),
                    key: key.cloned(),
                });
            };
            match acts.destination(act) {
                Some(Destination::Queue(name)) => add("", Some(name)),
                Some(Destination::Exchange(name)) => add(name, acts.key_for(act)),
                // The edges of its replies come after those of its other acts.
                None => {
                    for edge in flow.leaving(&client.id()).into_iter().skip(acts.all().len() - 1) {
                        add("", Some(&edge.to.name));
                    }
                }
            }
        }
    }
    ways
}

/// The exchanges from which bindings and alternate routes lead to the queue.
pub fn exchanges_before(broker: &Broker, queue: &Name) -> Set<Name> {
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

/// Whether a shovel publishes to the queue, or to an exchange that can route its messages there.
pub fn shovel_may_feed(broker: &Broker, shovel: &Shovel, queue: &Name) -> bool {
    let (router, (exchange, key)) = (broker.router(), shovel.address());
    let Some(exchange) = exchange.filter(|_| shovel.is_here(End::Target)) else { return false };
    if exchange.is_empty() {
        return key.as_ref() == Some(queue);
    }
    let before = exchanges_before(broker, queue);
    match key {
        Some(key) if goes_by_keys(router, &before) => {
            let envelope = Envelope::new(0, Rc::new(Message::new(&exchange, &key)));
            router.route(&exchange, envelope.address()).possible_queues().contains(queue)
        }
        _ => before.contains(&exchange),
    }
}

/// Whether a routing key is all that these exchanges look at.
fn goes_by_keys(router: &Router, exchanges: &Set<Name>) -> bool {
    let mut exchanges = exchanges.iter().filter_map(|name| router.exchange(name));
    exchanges.all(|it| it.reads() != Reads::Headers && router.simulates(&it.name))
}
