//! A queue's consumers, and whose turn it is.

use super::{QueueType, Settings};
use crate::broker::{ConsumerId, Reason, Refusal, ReplyCode, Subscription};

/// What a quorum queue takes a prefetch of 0 to be.
const UNLIMITED_CREDIT: u16 = 2000;

#[derive(Clone)]
struct Consumer {
    subscription: Subscription,
    unacked: i64,
    /// False from when it is found full until it settles something.
    is_in_line: bool,
}

impl Consumer {
    fn has_room(&self) -> bool {
        let Subscription { auto_ack, prefetch, .. } = self.subscription;
        auto_ack || prefetch == 0 || self.unacked < prefetch.into()
    }
}

#[derive(Clone)]
pub struct Line {
    /// Of one priority, the first has waited longest.
    consumers: Vec<Consumer>,
    is_quorum: bool,
    is_single_active: bool,
    active: Option<ConsumerId>,
    is_making_way: bool,
    has_had_consumers: bool,
}

impl Line {
    pub(super) fn new(settings: &Settings) -> Line {
        Line {
            consumers: Vec::new(),
            is_quorum: settings.kind == QueueType::Quorum,
            is_single_active: settings.single_active,
            active: None,
            is_making_way: false,
            has_had_consumers: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.consumers.is_empty()
    }

    /// What auto-delete waits for.
    pub fn is_abandoned(&self) -> bool {
        self.has_had_consumers && self.is_empty()
    }

    pub fn consumers(&self) -> impl Iterator<Item = &ConsumerId> {
        self.consumers.iter().map(|it| &it.subscription.consumer)
    }

    pub fn subscriptions(&self) -> impl Iterator<Item = (&Subscription, u64)> {
        self.consumers.iter().map(|it| (&it.subscription, it.unacked.max(0) as u64))
    }

    pub fn is_standing_by(&self, id: &ConsumerId) -> bool {
        self.active.as_ref().is_some_and(|active| active != id)
    }

    fn position(&self, id: &ConsumerId) -> Option<usize> {
        self.consumers().position(|other| other == id)
    }

    pub fn admit(&mut self, subscription: Subscription) -> Result<(), Refusal> {
        self.check_exclusive(&subscription)?;
        self.consumers.push(Consumer { subscription, unacked: 0, is_in_line: true });
        self.has_had_consumers = true;
        self.elect();
        Ok(())
    }

    /// A quorum queue ignores the flag.
    fn check_exclusive(
        &self,
        Subscription { exclusive, queue, .. }: &Subscription,
    ) -> Result<(), Refusal> {
        let reason = if self.is_quorum {
            return Ok(());
        } else if self.consumers.iter().any(|it| it.subscription.exclusive) {
            Reason::HasExclusiveConsumer(queue.to_string())
        } else if *exclusive && self.is_single_active {
            Reason::HasSingleActiveConsumer(queue.to_string())
        } else if *exclusive && !self.is_empty() {
            Reason::HasOtherConsumers(queue.to_string())
        } else {
            return Ok(());
        };
        Err(ReplyCode::AccessRefused.with(reason))
    }

    pub fn remove(&mut self, id: &ConsumerId) {
        self.consumers.retain(|it| it.subscription.consumer != *id);
        self.active.take_if(|active| active == id);
        self.elect();
    }

    /// The first of the highest priority.
    fn best(&self, is_candidate: fn(&Consumer) -> bool) -> Option<usize> {
        let candidates = self.consumers.iter().enumerate().filter(|(_, it)| is_candidate(it));
        candidates.rev().max_by_key(|(_, it)| it.subscription.priority.as_int()).map(|(at, _)| at)
    }

    /// Of one priority, a quorum queue prefers the largest prefetch, and only then the oldest.
    fn successor(&self) -> Option<usize> {
        let rank = |Subscription { priority, prefetch, .. }: &Subscription| {
            let credit = if *prefetch == 0 { UNLIMITED_CREDIT } else { *prefetch };
            (priority.as_int(), self.is_quorum.then_some(credit))
        };
        (0..self.consumers.len()).rev().max_by_key(|at| rank(&self.consumers[*at].subscription))
    }

    /// In a quorum queue, the active consumer makes way for a higher priority once it is idle.
    /// Until then it gets nothing more, even if its rival leaves.
    fn elect(&mut self) {
        let Some(successor) = self.successor().filter(|_| self.is_single_active) else { return };
        if let Some(active) = self.active.as_ref().and_then(|id| self.position(id)) {
            let priority = |at: usize| self.consumers[at].subscription.priority.as_int();
            self.is_making_way |= self.is_quorum && priority(successor) > priority(active);
            if !self.is_making_way || self.consumers[active].unacked > 0 {
                return;
            }
        }
        self.active = Some(self.consumers[successor].subscription.consumer.clone());
        self.is_making_way = false;
    }

    /// Chooses who gets the next message, and counts it against their prefetch.
    pub fn take_turn(&mut self) -> Option<Subscription> {
        let at = match &self.active {
            Some(id) => self
                .position(id)
                .filter(|at| self.consumers[*at].has_room() && !self.is_making_way)?,
            None => self.next_in_line()?,
        };
        let consumer = &mut self.consumers[at];
        consumer.unacked += i64::from(!consumer.subscription.auto_ack);
        // A classic queue notices that a consumer is full only when its turn comes again.
        consumer.is_in_line = !self.is_quorum || consumer.has_room();
        Some(consumer.subscription.clone())
    }

    fn next_in_line(&mut self) -> Option<usize> {
        loop {
            let at = self.best(|it| it.is_in_line)?;
            if self.consumers[at].has_room() {
                self.consumers[at..].rotate_left(1);
                return Some(self.consumers.len() - 1);
            }
            self.consumers[at].is_in_line = false;
        }
    }

    /// A consumer that had left the line joins it at the back.
    pub fn give_credit(&mut self, id: &ConsumerId, settled: usize) {
        let Some(at) = self.position(id) else { return };
        self.consumers[at].unacked -= settled as i64;
        if !std::mem::replace(&mut self.consumers[at].is_in_line, true) && !self.is_single_active {
            self.consumers[at..].rotate_left(1);
        }
        self.elect();
    }
}
