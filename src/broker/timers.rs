//! Time: messages that expire at the head of a queue, queues that expire unused, and delays that end.

use super::{Broker, Cause, Deletion, Exit, Stored};
use crate::topology::{Millis, Name};
use std::collections::VecDeque;

/// After this much work, a timer lets its dead letters arrive before it expires more.
pub(super) const SLICE: u64 = 1000;

/// When a timer fires, and a count that orders those which fire together.
pub(super) type TimerId = (Millis, u64);

enum Purpose {
    Head,
    Lease,
    Retry,
    /// The timer's name is that of the exchange which holds this message.
    Delay(Box<Stored>),
}

#[derive(Default)]
pub(super) struct Timers {
    /// Soonest first.
    pending: VecDeque<(TimerId, Name, Purpose)>,
    started: u64,
}

impl Timers {
    fn position(&self, id: TimerId) -> Result<usize, usize> {
        self.pending.binary_search_by_key(&id, |(id, ..)| *id)
    }

    fn start(&mut self, time: Millis, queue: &Name, purpose: Purpose) -> Option<TimerId> {
        self.started += 1;
        let id = (time, self.started);
        let (Ok(at) | Err(at)) = self.position(id);
        self.pending.insert(at, (id, queue.clone(), purpose));
        Some(id)
    }

    /// For the next try of the dead letters that a queue holds.
    pub fn start_retry(&mut self, time: Millis, queue: &Name) -> Option<TimerId> {
        self.start(time, queue, Purpose::Retry)
    }

    pub fn start_delay(&mut self, time: Millis, exchange: &Name, copy: Stored) {
        self.start(time, exchange, Purpose::Delay(Box::new(copy)));
    }

    pub fn stop(&mut self, timer: &mut Option<TimerId>) {
        if let Some(Ok(at)) = timer.take().map(|id| self.position(id)) {
            self.pending.remove(at);
        }
    }
}

impl Broker {
    /// When the next timer fires that may find something to do.
    pub fn next_deadline(&self) -> Option<Millis> {
        let mut live = self.timers.pending.iter().filter(|(_, name, purpose)| {
            match (purpose, self.queue(name)) {
                (Purpose::Delay(_), _) => true,
                (_, None) => false,
                (Purpose::Retry, _) => true,
                (Purpose::Head, Some(queue)) => {
                    queue.head().is_some_and(|it| it.deadline.is_some())
                }
                (Purpose::Lease, Some(queue)) => queue.line.is_empty(),
            }
        });
        live.next().map(|((time, _), ..)| *time)
    }

    /// Fires the timers that are due within `millis`, until they have done `work`.
    pub(super) fn advance(&mut self, millis: Millis, work: u64) {
        let end = self.now().saturating_add(millis);
        let stops_at = self.work().saturating_add(work);
        while let Some((id, name, purpose)) = self.timers.pending.pop_front_if(|it| it.0.0 <= end) {
            self.journal.now = id.0;
            self.begin_instant();
            self.fire(id, name, purpose);
            self.deliver_mail();
            self.run_shovels();
            if self.work() >= stops_at {
                return;
            }
        }
        self.journal.now = end;
    }

    fn fire(&mut self, id: TimerId, name: Name, purpose: Purpose) {
        match (purpose, self.queues.get_mut(&name)) {
            (Purpose::Delay(copy), _) => self.end_delay(name, *copy),
            (_, None) => {}
            (Purpose::Head, Some(queue)) => {
                queue.head_timer = None;
                if !self.expire_head_until(&name, None, self.work() + SLICE) {
                    // It keeps its turn, and fires again.
                    self.queues[&name].head_timer = Some(id);
                    self.timers.pending.push_front((id, name, Purpose::Head));
                }
            }
            (Purpose::Lease, Some(queue)) if queue.line.is_empty() => {
                self.remove_queue(&name, Deletion::Expired, None);
                self.expect_routes();
            }
            (Purpose::Retry, _) => self.retry_held(name),
            (Purpose::Lease, Some(queue)) => queue.lease_timer = None,
        }
    }

    /// Drops expired messages from the head, and brings the queue's one timer forward to the
    /// deadline of the message that is then there. Those behind it are not looked at.
    pub(super) fn expire_head(&mut self, name: &Name, cause: Cause) {
        self.expire_head_until(name, cause, u64::MAX);
    }

    /// False if the count of work got to `stops_at` with an expired message still at the head.
    fn expire_head_until(&mut self, name: &Name, cause: Cause, stops_at: u64) -> bool {
        let now = self.now();
        while let Some(queue) = self.queues.get_mut(name) {
            let Some(deadline) = queue.head().and_then(|head| head.deadline) else { break };
            if deadline > now {
                if queue.head_timer.is_none_or(|(time, _)| deadline < time) {
                    self.timers.stop(&mut queue.head_timer);
                    queue.head_timer = self.timers.start(deadline, name, Purpose::Head);
                }
                break;
            }
            if self.journal.work >= stops_at {
                return false;
            }
            let Some(copy) = queue.take_expired() else { break };
            self.discard(name, copy, Exit::Expired, cause);
        }
        true
    }

    /// Starts the wait for `x-expires` anew, if the queue has no consumer.
    pub(super) fn renew_lease(&mut self, name: &Name) {
        let Some(queue) = self.queues.get_mut(name).filter(|it| it.line.is_empty()) else { return };
        self.timers.stop(&mut queue.lease_timer);
        if let Some(expires) = queue.settings.expires {
            let time = self.journal.now.saturating_add(expires);
            queue.lease_timer = self.timers.start(time, name, Purpose::Lease);
        }
    }
}
