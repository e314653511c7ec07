//! Follows dead letters with the keys that they will really carry.

use super::arrivals::{Arrival, KeyIs};
use super::patterns::Patterns;
use super::wording::Remedy;
use super::{Analysis, Cause, Code, Fault, Finding, Subject};
use crate::broker::queue::Settings;
use crate::document::{Change, Mend};
use crate::exchange_types::Reads;
use crate::routing::Route;
use crate::topology::{Destination, Kind, Map, Message, Name, NodeId, Set};
use std::rc::Rc;

/// What following dead letters has shown so far.
#[derive(Default)]
pub(super) struct Trails {
    /// The patterns of a dead-letter exchange that lead to a queue.
    pub onward_patterns: Map<Name, Rc<Patterns>>,
    /// Each queue and key whose dead letter has been followed.
    followed: Set<(Name, Name)>,
    /// For a dead-letter exchange, whether every dead letter so far reached a queue.
    all_routed: Map<Name, bool>,
    /// The queues that have been reported, for each of the faults of dead letters.
    losing: Set<Name>,
    returning: Set<Name>,
    pub in_cycles: Set<Name>,
}

impl Trails {
    /// Whether the exchange gets dead letters, and all of them are known to reach a queue.
    pub fn all_route_from(&self, exchange: &Name) -> bool {
        self.all_routed.get(exchange) == Some(&true)
    }
}

/// What a message becomes when a queue with these settings gives it up.
pub(super) fn dead_letter(settings: &Settings, message: &Message) -> Option<Message> {
    Some(Message {
        exchange: settings.dead_letter_exchange.clone()?,
        routing_key: settings.dead_letter_key.clone().unwrap_or(message.routing_key.clone()),
        ..message.clone()
    })
}

/// A message that expires soon, so that publishing it shows what becomes of a dead letter.
pub(super) fn expiring(message: &Message) -> Message {
    Message { expiration: Some("1000".into()), ..message.clone() }
}

impl Analysis {
    pub(super) fn check_dead_letters(&mut self, queue: &Name, settings: &Settings) {
        let Some(exchange) = &settings.dead_letter_exchange else { return };
        if self.router().exchange(exchange).is_none() {
            if let Some(missing) = self.absent_exchange(exchange) {
                let fault = Fault::MissingDeadLetterExchange(missing);
                let example = expiring(&Message::new("", queue));
                self.add(
                    Finding::of(fault, Subject::queue(queue)).holding(settings).shown_by(example),
                );
            }
            return;
        }
        if self.budget == 0 {
            return self.undecided.push(Subject::queue(queue));
        }
        let arrivals = self.arrivals(queue, settings);
        self.check_cycles(queue, settings, &arrivals);
        let mut pending: Vec<(Name, Arrival)> =
            arrivals.into_iter().rev().map(|arrival| (queue.clone(), arrival)).collect();
        while let Some((queue, arrival)) = pending.pop() {
            if self.budget == 0 {
                return self.undecided.push(Subject::queue(&queue));
            }
            pending.extend(self.follow(&queue, &arrival).unwrap_or_default());
        }
    }

    /// Dead-letters a message, and gives the queues that it gets to with a key that is known.
    fn follow(&mut self, queue: &Name, arrival: &Arrival) -> Option<Vec<(Name, Arrival)>> {
        let settings = self.settings(queue)?;
        let letter = dead_letter(&settings, &arrival.message)?;
        self.router().exchange(&letter.exchange)?;
        let is_kept = settings.dead_letter_key.is_none();
        let key = if is_kept { arrival.key } else { KeyIs::Known };
        let is_key_known = key == KeyIs::Known;
        if is_key_known && !self.trails.followed.insert((queue.clone(), letter.routing_key.clone()))
        {
            return None;
        }
        let route = self.route(&letter);

        let all_routed = self.trails.all_routed.entry(letter.exchange.clone()).or_insert(true);
        if key == KeyIs::Arbitrary || is_key_known && route.queues.is_empty() && route.is_certain()
        {
            *all_routed = false;
        }
        let exchange = letter.exchange.clone();
        if !exchange.is_empty() && !self.survey.reaching_queues.contains(&exchange) {
            *all_routed = false;
            let absent = self.survey.cut_off_from.get(&exchange).cloned();
            self.report_loss(queue, arrival, Fault::DeadLettersLeadNowhere { exchange }, absent);
        } else if is_key_known && self.is_lost(&route) {
            let absent = self.absent_end(&letter);
            let key = letter.routing_key.clone();
            let fault = Fault::DeadLetterKeyLost { exchange, key, is_kept };
            self.report_loss(queue, arrival, fault, absent);
        }
        // Whatever its key is, a message that came by the dead-letter exchange goes that way again.
        let is_sure = is_key_known || arrival.message.exchange == letter.exchange;
        if is_sure && route.queues.contains(queue) {
            self.report_return(queue, &letter);
        }

        let onward = |queue| (queue, Arrival { message: letter.clone(), key });
        is_key_known.then(|| route.queues.into_iter().map(onward).collect())
    }

    fn is_lost(&self, route: &Route) -> bool {
        // Past a headers exchange it depends on headers, which only the publisher knows.
        let may_pass = |name: &Name| {
            let exchange = self.router().exchange(name);
            let reads_headers = exchange.is_some_and(|exchange| exchange.reads() == Reads::Headers);
            reads_headers && self.survey.reaching_queues.contains(name)
                || self.survey.shovelled.contains(name)
        };
        route.queues.is_empty()
            && route.is_certain()
            && !route.visits.iter().any(|visit| may_pass(&visit.exchange))
    }

    /// The missing or refused node that a lost dead letter was meant for.
    fn absent_end(&self, letter: &Message) -> Option<NodeId> {
        if letter.exchange.is_empty() {
            return Some(Kind::Queue.named(&letter.routing_key));
        }
        let binding = (letter.exchange.clone(), letter.routing_key.clone());
        self.survey.cut_off_keys.get(&binding).cloned()
    }

    fn report_loss(&mut self, queue: &Name, arrival: &Arrival, fault: Fault, end: Option<NodeId>) {
        if !self.trails.losing.insert(queue.clone()) {
            return;
        }
        let policy = self.policy_behind(queue, "dead-letter-exchange");
        let by_policy = policy.map(|policy| Cause::Policy(Code::DeadLetterUnroutable, policy));
        let Some(settings) = self.settings(queue) else { return };
        let finding = Finding::of(fault, Subject::queue(queue))
            .holding(&settings)
            .shown_by(expiring(&arrival.message))
            .caused_by(end.map(Cause::Node).or(by_policy));
        self.add(finding);
    }

    fn report_return(&mut self, queue: &Name, letter: &Message) {
        if !self.trails.returning.insert(queue.clone()) {
            return;
        }
        let policy = self.policy_behind(queue, "dead-letter-exchange");
        let fault = Fault::DeadLettersReturn {
            exchange: letter.exchange.clone(),
            key: letter.routing_key.clone(),
            policy: policy.clone(),
        };
        let mend = if policy.is_some() { self.exemption(queue) } else { None };
        let finding = Finding::of(fault, Subject::queue(queue));
        self.add(finding.caused_by(self.cause_of_return(queue)).mended_by(mend));
    }

    pub(super) fn cause_of_return(&self, queue: &Name) -> Cause {
        match self.policy_behind(queue, "dead-letter-exchange") {
            Some(policy) => Cause::Policy(Code::DeadLettersToItself, policy),
            None => Cause::Loop(queue.clone()),
        }
    }

    /// Offered only for a queue that nothing but dead letters reach, and that would lose no other
    /// setting with its policy. Any other queue needs its dead letters kept.
    fn exemption(&self, queue: &Name) -> Option<Mend> {
        let live = self.built.broker.queue(queue)?;
        let policy = live.policies.user.as_ref()?;
        let exchange = live.settings.dead_letter_exchange.as_ref()?;
        let node = Destination::Queue(queue.clone());
        let is_last_stop = self.router().bindings_to(&node).all(|it| it.source == *exchange);
        let sets_no_more = policy.definition.iter().all(|(key, _)| key.starts_with("dead-letter-"));
        let change = Change::exempt(policy, queue).filter(|_| is_last_stop && sets_no_more)?;
        Some(Remedy::LeaveOutOfPolicy(&policy.name).by(vec![change]))
    }
}
