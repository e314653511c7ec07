//! A message arrives at a queue, which may be full.

use super::{LiveQueue, Overflow, QueueType};
use crate::broker::publish::Letter;
use crate::broker::{Broker, Cause, EventKind, Exit, Stored};
use crate::topology::{Name, Queue};

impl LiveQueue {
    /// A quorum queue refuses only once it is over its limit, and never a dead letter that is sent
    /// at most once.
    fn refuses(&self, Letter { envelope, publisher, .. }: &Letter) -> bool {
        match (self.settings.kind, publisher) {
            (QueueType::Classic, _) => {
                self.settings.overflow != Overflow::DropHead
                    && self.exceeds(1.0, 1, envelope.size())
            }
            (_, Some(publisher)) => self.stops(publisher),
            (_, None) => self.stops_newcomers() && envelope.deaths.is_empty(),
        }
    }
}

impl Broker {
    /// Whether a full queue is about to turn away the message that was just published.
    pub(in crate::broker) fn is_mail_refused(&self) -> bool {
        self.mail.iter().any(|letter| self.refuses(letter))
    }

    /// Whether its queue is too full to take a letter now.
    pub(in crate::broker) fn refuses(&self, letter: &Letter) -> bool {
        self.queue(&letter.queue).is_some_and(|queue| queue.refuses(letter))
    }

    /// False if the queue turns it away.
    pub(in crate::broker) fn enqueue(&mut self, letter: Letter) -> bool {
        let Some(queue) = self.queues.get_mut(&letter.queue) else {
            if Queue::is_reply_address(&letter.queue) {
                self.deliver_reply(letter);
            }
            return true;
        };
        if let Some(publisher) = &letter.publisher {
            queue.meet(publisher);
        }
        let is_refused = queue.refuses(&letter);
        let Letter { queue: name, envelope, cause, .. } = letter;
        if is_refused {
            let dead_letters = queue.settings.overflow == Overflow::RejectPublishDlx;
            let nacked = self.record(
                cause,
                EventKind::Nacked { queue: name.clone(), envelope: envelope.clone() },
            );
            if dead_letters {
                self.dead_letter(&name, &envelope, Exit::Overflow, nacked);
            }
            return false;
        }
        self.copies_made += 1;
        let ttl = [queue.settings.ttl, envelope.expiration()].into_iter().flatten().min();
        let copy = Stored {
            id: self.copies_made,
            place: queue.place_for(&envelope),
            since: self.journal.now,
            deadline: ttl.map(|ttl| self.journal.now.saturating_add(ttl)),
            returns: 0,
            redelivered: envelope.has_failed && queue.settings.kind == QueueType::Quorum,
            envelope,
        };
        let enqueued = self
            .journal
            .record(cause, EventKind::Enqueued { queue: name.clone(), copy: copy.clone() });
        if queue.settings.kind == QueueType::Classic {
            self.keep_or_deliver(&name, copy, enqueued);
        } else {
            queue.ready.insert(copy);
            self.after_requeue(&name, enqueued);
        }
        true
    }

    /// A classic queue offers a message to its consumers before any limit or deadline counts.
    fn keep_or_deliver(&mut self, name: &Name, copy: Stored, cause: Cause) {
        let queue = &mut self.queues[name];
        if let Some(subscription) = queue.line.take_turn() {
            self.deliver(subscription, copy, cause);
        } else if queue.settings.ttl == Some(0) && queue.settings.dead_letter_exchange.is_none() {
            self.discard(name, copy, Exit::Expired, cause);
        } else {
            let (was_empty, has_deadline) = (queue.ready.is_empty(), copy.deadline.is_some());
            queue.ready.insert(copy);
            let has_trimmed = self.trim(name, cause);
            let is_alone = self.queues[name].ready.len() == 1;
            if if has_trimmed { has_deadline || !is_alone } else { was_empty } {
                self.expire_head(name, cause);
            }
        }
    }

    /// Drops from the head until the queue is within its limits, if that is its way. True if it did.
    pub(in crate::broker) fn trim(&mut self, name: &Name, cause: Cause) -> bool {
        let mut has_trimmed = false;
        if let Some(queue) = self.queues.get_mut(name) {
            queue.review_gate();
        }
        while let Some(queue) = self.queues.get_mut(name).filter(|it| it.exceeds(1.0, 0, 0)) {
            if queue.settings.overflow != Overflow::DropHead {
                queue.close_gate();
                break;
            }
            let Some(copy) = queue.take_head() else { break };
            self.discard(name, copy, Exit::Overflow, cause);
            has_trimmed = true;
        }
        has_trimmed
    }

    /// Puts the queue's arguments and policy into effect, one setting after another. So a new
    /// limit meets the old overflow mode, which may trim a queue that is about to refuse instead.
    pub(in crate::broker) fn apply_settings(&mut self, name: &Name, cause: Cause) {
        let Some(queue) = self.queues.get_mut(name) else { return };
        let release = self.config.release();
        let new = super::Settings::in_release(&queue.declared, &queue.policies, release);
        let super::Settings { overflow, max_bytes, .. } = queue.settings;
        self.timers.stop(&mut queue.head_timer);
        self.timers.stop(&mut queue.lease_timer);
        let classic_steps = [(max_bytes, overflow), (new.max_bytes, overflow)];
        let steps = classic_steps.into_iter().filter(|_| new.kind == QueueType::Classic);
        for (max_bytes, overflow) in steps.chain([(new.max_bytes, new.overflow)]) {
            self.queues[name].settings = super::Settings { max_bytes, overflow, ..new.clone() };
            self.review_held(name, cause);
            self.trim(name, cause);
        }
        self.renew_lease(name);
        self.expire_head(name, cause);
    }
}
