//! Consumers come and go, and are handed messages.

use super::clients::Unacked;
use super::queue::QueueType;
use super::shape::Shape;
use super::{
    Broker, Cause, ConsumerId, Deletion, Delivery, EventKind, Parting, Reason, Refusal, ReplyCode,
    Stored, Subscription, rules,
};
use crate::topology::{Name, Queue};
use std::rc::Rc;

impl Broker {
    pub(super) fn consume(&mut self, mut wanted: Subscription) -> Result<(), Refusal> {
        if *wanted.queue == *Queue::REPLY_TO {
            return self.consume_replies(wanted);
        } else if Queue::is_reply_address(&wanted.queue) {
            return Err(Reason::ForeignReplies.over_amqp());
        }
        wanted.queue = rules::stripped(&wanted.queue);
        let (consumer, name) = (wanted.consumer.clone(), wanted.queue.clone());
        if self.client(&consumer.client).consuming.contains_key(&consumer.tag) {
            return Err(ReplyCode::NotAllowed.with(Reason::TagInUse(consumer.tag.to_string())));
        }
        let queue = self.accessible_queue(&consumer.client, &name)?;
        if queue.settings.kind == QueueType::Stream {
            return Err(ReplyCode::NotImplemented.with(Reason::StreamConsumer(name.to_string())));
        }
        let priority = Shape::INTEGER.check("x-priority", &wanted.priority);
        priority.map_err(|reason| ReplyCode::PreconditionFailed.with(reason))?;
        queue.line.admit(wanted)?;
        self.client(&consumer.client).consuming.insert(consumer.tag.clone(), name.clone());
        let subscribed = self.record(None, EventKind::Subscribed { consumer, queue: name.clone() });
        self.run_queue(&name, subscribed);
        Ok(())
    }

    /// The consumer keeps its unacked messages, and can still settle them.
    pub(super) fn cancel(&mut self, consumer: &ConsumerId) {
        if let Some(queue) = self.client(&consumer.client).consuming.get(&consumer.tag).cloned() {
            let left = self.dismiss_consumer(&queue, consumer.clone(), Parting::Cancelled, None);
            self.after_consumer_left(&queue, left);
        }
    }

    pub(super) fn dismiss_consumer(
        &mut self,
        queue: &Name,
        consumer: ConsumerId,
        why: Parting,
        cause: Cause,
    ) -> Cause {
        if let Some(queue) = self.queues.get_mut(queue) {
            queue.line.remove(&consumer);
        }
        if let Some(client) = self.clients.get_mut(&consumer.client) {
            client.consuming.shift_remove(&consumer.tag);
        }
        let left =
            EventKind::Unsubscribed { consumer: consumer.clone(), queue: queue.clone(), why };
        let left = self.record(cause, left);
        if why == Parting::QueueDeleted {
            self.tell_stomp_cancelled(&consumer, left);
        }
        left
    }

    pub(super) fn after_consumer_left(&mut self, name: &Name, cause: Cause) {
        let Some(queue) = self.queues.get(name) else { return };
        if queue.declared.auto_delete && queue.line.is_abandoned() {
            self.remove_queue(name, Deletion::AutoDelete, cause);
        } else {
            self.renew_lease(name);
            self.after_requeue(name, cause);
        }
    }

    /// Hands out ready messages for as long as some consumer has room.
    pub(super) fn run_queue(&mut self, name: &Name, cause: Cause) {
        while let Some(queue) = self.queues.get_mut(name).filter(|it| !it.ready.is_empty()) {
            let Some(subscription) = queue.line.take_turn() else { break };
            let Some(copy) = queue.take_head() else { break };
            let delivered = self.deliver(subscription, copy, cause);
            self.expire_head(name, delivered);
        }
    }

    pub(super) fn deliver(&mut self, to: Subscription, copy: Stored, cause: Cause) -> Cause {
        let Subscription { consumer, queue, auto_ack, .. } = to;
        let client = self.client(&consumer.client);
        client.deliveries_made += 1;
        let delivery = Rc::new(Delivery { tag: client.deliveries_made, consumer, queue, copy });
        if !auto_ack {
            client.unacked.push_back(Unacked { delivery: delivery.clone(), is_orphan: false });
        }
        let delivered =
            self.record(cause, EventKind::Delivered { delivery: delivery.clone(), auto_ack });
        self.send_stomp_message(&delivery, auto_ack, delivered);
        self.shovels.take_delivery(&delivery, delivered);
        delivered
    }
}
