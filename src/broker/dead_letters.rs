//! What becomes of a message that a queue gives up.

use super::queue::QueueType;
use super::{Broker, Cause, Death, Envelope, EventKind, Exit, Stored};
use crate::topology::{Name, Value};
use std::rc::Rc;

impl Broker {
    /// Ends a copy's stay in its queue, and dead-letters it if the reason and the queue allow.
    pub(super) fn discard(&mut self, queue: &Name, copy: Stored, why: Exit, cause: Cause) -> Cause {
        self.allow_for_death_of(&copy);
        let removed = EventKind::Removed { queue: queue.clone(), copy: copy.clone(), why };
        let removed = self.record(cause, removed);
        let holds = self.queue(queue).is_some_and(|live| live.settings.holds_dead_letters);
        if holds && why.death_reason().is_some() {
            self.hold(queue, copy, why, removed);
        } else {
            self.dead_letter(queue, &copy.envelope, why, removed);
        }
        removed
    }

    pub(super) fn dead_letter(
        &mut self,
        queue: &Name,
        old: &Rc<Envelope>,
        why: Exit,
        cause: Cause,
    ) {
        let (Some(live), Some(_)) = (self.queue(queue), why.death_reason()) else { return };
        let Some(exchange) = live.settings.dead_letter_exchange.clone() else { return };
        if self.router.exchange(&exchange).is_none() {
            self.record(
                cause,
                EventKind::DeadLetterLost { queue: queue.clone(), envelope: old.clone(), exchange },
            );
            return;
        }
        if self.is_over_budget() {
            self.record(cause, EventKind::Halted { queue: queue.clone(), envelope: old.clone() });
            return;
        }
        let mut dead = old.dead(queue, why, exchange, live.settings.dead_letter_key.clone());
        dead.has_failed |= why == Exit::Rejected && live.settings.kind == QueueType::Quorum;
        dead.seed = self.next_seed();
        let envelope = Rc::new(dead);
        let route = Rc::new(self.router.route(&envelope.exchange, envelope.address()));
        let sent = EventKind::DeadLettered {
            queue: queue.clone(),
            envelope: envelope.clone(),
            route: route.clone(),
        };
        let sent = self.record(cause, sent);
        for letter in self.travel(&envelope, &route, sent, false) {
            if envelope.would_cycle_through(&letter.queue) {
                self.record(
                    letter.cause,
                    EventKind::CycleCut { queue: letter.queue, envelope: letter.envelope },
                );
            } else {
                self.mail.push_back(letter);
            }
        }
    }
}

impl Envelope {
    /// This message as a dead letter from `queue`. Without a `key` it keeps all of its own.
    pub fn dead(&self, queue: &Name, why: Exit, exchange: Name, key: Option<Name>) -> Envelope {
        let mut dead = Envelope { exchange, is_kept: false, delayed_at: None, ..self.clone() };
        if let Some(key) = key {
            dead.keys = vec![key];
        }
        dead.headers.remove("x-death");
        let earlier = dead.deaths.iter().position(|it| it.queue == *queue && it.why == why);
        let mut death = match earlier {
            Some(position) => dead.deaths.remove(position),
            None => Death { queue: queue.clone(), why, count: 0, rank: dead.deaths.len() },
        };
        death.count += 1;
        dead.deaths.insert(0, death);
        let facts = [
            ("queue", &**queue),
            ("reason", why.death_reason().unwrap_or_default()),
            ("exchange", &self.exchange),
        ];
        for (name, value) in facts {
            dead.headers.insert(&format!("x-last-death-{name}"), value);
            if self.deaths.is_empty() {
                dead.headers.insert(&format!("x-first-death-{name}"), value);
            }
        }
        dead.measured()
    }

    /// Its `x-death` header. One that it was published with stands until it dies, and is then replaced.
    pub fn x_death(&self) -> Option<Value> {
        if self.deaths.is_empty() {
            return self.headers.get("x-death").cloned();
        }
        let mut entries = Vec::new();
        for death in &self.deaths {
            entries.push(Value::Nested(vec![
                ("count".into(), death.count.cast_signed().into()),
                ("queue".into(), (*death.queue).into()),
                ("reason".into(), death.why.death_reason().unwrap_or_default().into()),
            ]));
        }
        Some(Value::List(entries))
    }

    /// Whether it died in this queue before, and nobody has rejected it there or since.
    pub(crate) fn would_cycle_through(&self, queue: &Name) -> bool {
        let mut since_rejection = self.deaths.iter().take_while(|it| it.why != Exit::Rejected);
        since_rejection.any(|death| death.queue == *queue)
    }
}
