//! At-least-once dead-lettering: a quorum queue holds each dead letter until queues have taken it.

use super::{LiveQueue, QueueType};
use crate::broker::timers::TimerId;
use crate::broker::{Broker, Cause, Envelope, EventKind, Exit, Obstacle, Stored};
use crate::topology::{Millis, Name};
use std::collections::VecDeque;
use std::rc::Rc;

/// `dead_letter_worker_publisher_confirm_timeout`: the time between two tries.
const RETRY_EVERY: Millis = 180_000;
/// `dead_letter_worker_consumer_prefetch`: how many are tried. The rest wait behind those.
const MAX_TRIED: usize = 32;

#[derive(Clone)]
struct DeadLetter {
    copy: Stored,
    why: Exit,
    /// `None` once it is reported, since a later try belongs to another command.
    cause: Cause,
    /// The queues that have taken it, which do not get it again.
    served: Vec<Name>,
    /// When it was last sent to a queue.
    sent: Option<Millis>,
    /// Whether an [`EventKind::Held`] has told of it. Most leave at once, with no such event.
    is_reported: bool,
}

/// The dead letters that a queue has yet to hand over. They count towards its length limits.
#[derive(Clone, Default)]
pub struct Held {
    /// Oldest first.
    letters: VecDeque<DeadLetter>,
    pub(super) bytes: u64,
    /// How many of the oldest have been tried.
    tried: usize,
    /// The tries fall a whole number of periods after this.
    since: Millis,
    /// It is set only while a try may get somewhere.
    timer: Option<TimerId>,
    is_retry_due: bool,
}

impl Held {
    /// Oldest first.
    pub fn copies(&self) -> impl ExactSizeIterator<Item = &Stored> {
        self.letters.iter().map(|letter| &letter.copy)
    }

    /// When they are next tried, unless nothing has changed that could give them a route.
    pub fn next_retry(&self) -> Option<Millis> {
        self.timer.map(|(time, _)| time)
    }
}

/// Who sends a queue's dead letters. A full quorum queue refuses it as it would any publisher.
fn worker_of(queue: &str) -> Name {
    format!("\0dead letters of {queue}").into()
}

impl LiveQueue {
    /// Its dead letter for a message, as its settings now make it.
    fn dead_letter_of(&self, letter: &DeadLetter, seed: Option<u64>) -> Rc<Envelope> {
        let exchange = self.settings.dead_letter_exchange.clone().unwrap_or_default();
        let key = self.settings.dead_letter_key.clone();
        let mut dead = letter.copy.envelope.dead(&self.declared.name, letter.why, exchange, key);
        dead.has_failed |= letter.why == Exit::Rejected;
        dead.is_kept = true;
        dead.seed = seed;
        Rc::new(dead)
    }
}

impl Broker {
    pub(in crate::broker) fn hold(&mut self, name: &Name, copy: Stored, why: Exit, cause: Cause) {
        let held = &mut self.queues[name].held;
        held.bytes += copy.envelope.size();
        let served = Vec::new();
        held.letters.push_back(DeadLetter {
            copy,
            why,
            cause,
            served,
            sent: None,
            is_reported: false,
        });
        self.forwarding.insert(name.clone());
    }

    /// Ends the holding of all that a queue holds. Unless they are moved `to` a queue, they are lost.
    pub(in crate::broker) fn release_held(&mut self, name: &Name, to: Option<&Name>, cause: Cause) {
        let Some(queue) = self.queues.get_mut(name) else { return };
        let mut held = std::mem::take(&mut queue.held);
        self.timers.stop(&mut held.timer);
        if queue.settings.kind == QueueType::Quorum {
            self.close_channel(&worker_of(name));
        }
        let to = to.filter(|to| self.queues[*to].settings.holds_dead_letters);
        for DeadLetter { copy, why, .. } in held.letters {
            let left = EventKind::Unheld {
                queue: name.clone(),
                copy: copy.clone(),
                is_lost: to.is_none(),
            };
            let left = self.record(cause, left);
            if let Some(to) = to {
                self.hold(to, copy, why, left);
            }
        }
    }

    /// A change of the queue's policies brings a try at once. Another strategy drops what it holds.
    pub(super) fn review_held(&mut self, name: &Name, cause: Cause) {
        if self.queues[name].settings.holds_dead_letters {
            self.queues[name].held.is_retry_due = true;
            self.forwarding.insert(name.clone());
        } else {
            self.release_held(name, None, cause);
        }
    }

    /// After a restart it starts afresh, and no longer knows which queues have taken what.
    pub(in crate::broker) fn forget_tries(&mut self, name: &Name) {
        let held = &mut self.queues[name].held;
        held.tried = 0;
        for letter in &mut held.letters {
            (letter.served, letter.sent) = (Vec::new(), None);
        }
    }

    /// Routes may have changed, so the next try of each queue is worth making.
    pub(in crate::broker) fn expect_routes(&mut self) {
        for name in std::mem::take(&mut self.holding) {
            if self.queue(&name).is_some_and(|queue| !queue.held.letters.is_empty()) {
                self.set_retry_timer(&name);
                self.holding.insert(name);
            }
        }
    }

    fn set_retry_timer(&mut self, name: &Name) {
        let (now, held) = (self.journal.now, &mut self.queues[name].held);
        let wait = RETRY_EVERY - (now - held.since) % RETRY_EVERY;
        if let (None, Some(time)) = (held.timer, now.checked_add(wait)) {
            held.timer = self.timers.start_retry(time, name);
        }
    }

    pub(in crate::broker) fn retry_held(&mut self, name: Name) {
        let held = &mut self.queues[&name].held;
        (held.timer, held.is_retry_due) = (None, true);
        self.forwarding.insert(name);
    }

    /// Tries the dead letters that are due again, and then new ones for which there is room.
    pub(in crate::broker) fn forward_held(&mut self, name: &Name) {
        let Some(queue) = self.queues.get_mut(name) else { return };
        let is_retry = std::mem::take(&mut queue.held.is_retry_due);
        let mut at = if is_retry { 0 } else { queue.held.tried };
        // For a moment they count towards its limits, even those that leave at once.
        self.trim(name, None);
        while at < self.queues[name].held.letters.len().min(MAX_TRIED) {
            let (now, held) = (self.journal.now, &mut self.queues[name].held);
            if held.tried == 0 {
                held.since = now;
                self.timers.stop(&mut held.timer);
            }
            let is_first_try = at == held.tried;
            held.tried += usize::from(is_first_try);
            if held.letters[at].sent.is_some_and(|sent| now - sent < RETRY_EVERY) {
                self.set_retry_timer(name);
                at += 1;
            } else if let Some(why) = self.try_held(name, at, is_first_try) {
                self.report_held(name, at, why);
                at += 1;
            } else {
                self.let_go(name, at);
            }
        }
        let letters = &self.queues[name].held.letters;
        let new = letters.iter().rev().take_while(|letter| !letter.is_reported).count();
        for at in letters.len() - new..letters.len() {
            self.report_held(name, at, Obstacle::Backlog);
        }
    }

    /// Sends a dead letter to the queues that lack it. Gives what keeps it held, if anything does.
    fn try_held(&mut self, name: &Name, at: usize, is_first_try: bool) -> Option<Obstacle> {
        let seed = self.next_seed();
        let queue = &self.queues[name];
        let mut letter = queue.held.letters[at].clone();
        let envelope = queue.dead_letter_of(&letter, seed);
        self.allow_for_death_of(&letter.copy);
        if self.router.exchange(&envelope.exchange).is_none() {
            return Some(Obstacle::NoExchange);
        }
        let route = Rc::new(self.router.route(&envelope.exchange, envelope.address()));
        let has_no_route = route.queues.is_empty() && route.is_certain();
        if has_no_route && !letter.served.is_empty() {
            return None;
        }
        let is_wanted =
            |to: &Name| !letter.served.contains(to) && !envelope.would_cycle_through(to);
        let is_stuck = route.is_certain() && !route.queues.iter().any(is_wanted);
        let no_way = if has_no_route { Obstacle::NoRoute } else { Obstacle::Cycle };
        if route.wait().is_some() && is_stuck {
            // A delayed exchange routes nothing at first, yet stores a copy at each try.
            self.set_retry_timer(name);
        } else if is_stuck && !is_first_try {
            return Some(no_way);
        }
        if self.is_over_budget() {
            self.record(letter.cause, EventKind::Halted { queue: name.clone(), envelope });
            return None;
        }
        let sent = EventKind::DeadLettered {
            queue: name.clone(),
            envelope: envelope.clone(),
            route: route.clone(),
        };
        letter.cause = self.record(letter.cause, sent);
        let mut obstacle = is_stuck.then_some(no_way);
        let worker = worker_of(name);
        self.publishers.insert(worker.clone());
        for mut arrival in self.travel(&envelope, &route, letter.cause, false) {
            let to = arrival.queue.clone();
            arrival.publisher = Some(worker.clone());
            letter.cause = arrival.cause;
            if envelope.would_cycle_through(&to) {
                // Only a first try leaves such a queue out for good.
                obstacle = obstacle.or((!is_first_try).then_some(Obstacle::Cycle));
                self.record(
                    arrival.cause,
                    EventKind::CycleCut { queue: to, envelope: arrival.envelope },
                );
            } else if letter.served.contains(&to) {
                continue;
            } else if self.enqueue(arrival) {
                letter.served.push(to);
            } else {
                obstacle = Some(Obstacle::Refused);
                self.set_retry_timer(name);
            }
        }
        letter.cause.take_if(|_| letter.is_reported);
        letter.sent = (!is_stuck).then_some(self.now());
        self.queues[name].held.letters[at] = letter;
        obstacle
    }

    fn report_held(&mut self, name: &Name, at: usize, why: Obstacle) {
        let letter = &mut self.queues[name].held.letters[at];
        if !std::mem::replace(&mut letter.is_reported, true) {
            let held = EventKind::Held { queue: name.clone(), copy: letter.copy.clone(), why };
            self.journal.record(letter.cause.take(), held);
            self.holding.insert(name.clone());
        }
    }

    fn let_go(&mut self, name: &Name, at: usize) {
        let held = &mut self.queues[name].held;
        let Some(DeadLetter { copy, is_reported, .. }) = held.letters.remove(at) else { return };
        held.bytes -= copy.envelope.size();
        held.tried -= 1;
        if held.tried == 0 {
            self.timers.stop(&mut held.timer);
        }
        if is_reported {
            self.record(None, EventKind::Unheld { queue: name.clone(), copy, is_lost: false });
        }
        self.trim(name, None);
    }
}
