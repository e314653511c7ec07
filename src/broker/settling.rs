//! Acks, rejections and requeues.

use super::queue::QueueType;
use super::{
    Broker, Cause, Delivery, DeliveryTag, EventKind, Exit, Reason, Refusal, Release, ReplyCode,
    Settlement,
};
use crate::topology::{Name, sort_by, sorted};
use std::rc::Rc;

impl Broker {
    pub(super) fn settle(
        &mut self,
        client: &Name,
        tag: DeliveryTag,
        multiple: bool,
        settlement: Settlement,
    ) -> Result<(), Refusal> {
        let unacked = &mut self.client(client).unacked;
        let last = unacked
            .binary_search_by_key(&tag, |it| it.delivery.tag)
            .map_err(|_| ReplyCode::PreconditionFailed.with(Reason::UnknownDelivery(tag)))?;
        let taken = unacked.drain(if multiple { 0 } else { last }..=last);
        let mut settled: Vec<_> = taken.filter(|it| !it.is_orphan).map(|it| it.delivery).collect();
        // Each queue hears of one consumer's deliveries together.
        let group = |it: &Rc<Delivery>| (it.queue.clone(), it.consumer.tag.clone());
        sort_by(&mut settled, |a, b| group(a).cmp(&group(b)));
        for deliveries in settled.chunk_by_mut(|a, b| group(a) == group(b)) {
            self.settle_together(deliveries, settlement);
        }
        Ok(())
    }

    fn settle_together(&mut self, deliveries: &mut [Rc<Delivery>], settlement: Settlement) {
        let (name, why) = (deliveries[0].queue.clone(), Release::Settled(settlement));
        let Some(queue) = self.queues.get_mut(&name) else { return };
        queue.line.give_credit(&deliveries[0].consumer, deliveries.len());
        if queue.settings.kind == QueueType::Classic {
            let in_order: Vec<_> =
                sorted(deliveries.iter().cloned(), |it| it.copy.place.0.into()).collect();
            deliveries.clone_from_slice(&in_order);
        }
        let mut last = None;
        for delivery in deliveries.iter() {
            last = match settlement {
                Settlement::Requeue => self.take_back(delivery, why, None),
                _ => self.record(None, EventKind::Released { delivery: delivery.clone(), why }),
            };
            if settlement == Settlement::Reject {
                self.discard(&name, delivery.copy.clone(), Exit::Rejected, last);
            }
        }
        match settlement {
            Settlement::Requeue => self.after_requeue(&name, last),
            _ => self.run_queue(&name, last),
        }
    }

    /// Makes an unacked copy ready again, unless it has used up its deliveries.
    pub(super) fn take_back(
        &mut self,
        delivery: &Rc<Delivery>,
        why: Release,
        cause: Cause,
    ) -> Cause {
        let released = self.record(cause, EventKind::Released { delivery: delivery.clone(), why });
        let (name, mut copy) = (delivery.queue.clone(), delivery.copy.clone());
        let Some(queue) = self.queues.get_mut(&name) else { return released };
        copy.returns = copy.returns.saturating_add(1);
        copy.redelivered = true;
        copy.since = self.journal.now;
        if queue.settings.kind == QueueType::Quorum && why == Release::Disconnected {
            Rc::make_mut(&mut copy.envelope).has_failed = true;
        }
        if queue.settings.delivery_limit.is_some_and(|limit| u64::from(copy.returns) > limit) {
            return self.discard(&name, copy, Exit::DeliveryLimit, released);
        }
        queue.put_back(&mut copy, why);
        self.record(released, EventKind::Requeued { queue: name, copy })
    }

    /// A classic queue trims itself before it delivers, and a quorum queue after.
    pub(super) fn after_requeue(&mut self, name: &Name, cause: Cause) {
        if self.queue(name).is_some_and(|it| it.settings.kind == QueueType::Classic) {
            self.trim(name, cause);
        }
        self.expire_head(name, cause);
        self.run_queue(name, cause);
        self.trim(name, cause);
    }
}
