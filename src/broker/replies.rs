//! Direct reply-to: replies that go straight to the channel that asked, with no queue between.

use super::publish::Letter;
use super::{
    Broker, ConsumerId, Delivery, EventKind, Parting, Reason, Refusal, ReplyCode, Stored,
    Subscription,
};
use crate::topology::{Message, Name, Queue};
use std::rc::Rc;

impl Broker {
    /// The tag of a client's consumer of direct replies, and the address that reaches it.
    fn reply_consumer(&self, client: &str) -> Option<(&Name, &Name)> {
        let consuming = &self.clients.get(client)?.consuming;
        consuming.iter().find(|(_, queue)| Queue::is_reply_address(queue))
    }

    /// The key by which the default exchange reaches a client, while it consumes direct replies.
    pub fn reply_address(&self, client: &str) -> Option<&Name> {
        self.reply_consumer(client).map(|(_, address)| address)
    }

    fn requester_at(&self, address: &Name) -> Option<ConsumerId> {
        let client = self.clients.keys().find(|it| self.reply_address(it) == Some(address))?;
        Some(ConsumerId { client: client.clone(), tag: self.reply_consumer(client)?.0.clone() })
    }

    pub(super) fn consume_replies(&mut self, wanted: Subscription) -> Result<(), Refusal> {
        let consumer = wanted.consumer;
        if !wanted.auto_ack {
            return Err(Reason::AckedReplies.over_amqp());
        } else if self.reply_consumer(&consumer.client).is_some() {
            return Err(Reason::SecondReplyConsumer.over_amqp());
        } else if self.is_consuming(&consumer) {
            return Err(ReplyCode::NotAllowed.with(Reason::TagInUse(consumer.tag.to_string())));
        }
        let mut address = self.generate_name(Queue::REPLY_ADDRESS);
        while self.requester_at(&address).is_some() {
            address = self.generate_name(Queue::REPLY_ADDRESS);
        }
        self.client(&consumer.client).consuming.insert(consumer.tag.clone(), address.clone());
        self.record(None, EventKind::Subscribed { consumer, queue: address });
        Ok(())
    }

    /// The consumer goes with the channel that its client publishes on.
    pub(super) fn stop_replies(&mut self, client: &Name) {
        if let Some((tag, address)) = self.reply_consumer(client) {
            let consumer = ConsumerId { client: client.clone(), tag: tag.clone() };
            self.dismiss_consumer(&address.clone(), consumer, Parting::Disconnected, None);
        }
    }

    /// Declaring makes nothing. With an address, it tells whether the requester is still there.
    pub(super) fn declare_reply_queue(
        &mut self,
        client: &Name,
        name: Name,
    ) -> Result<Name, Refusal> {
        // A channel cannot answer its own question.
        let is_there = self.requester_at(&name).is_some_and(|it| it.client != *client);
        if is_there || *name == *Queue::REPLY_TO {
            Ok(name)
        } else if Queue::is_reply_address(&name) {
            Err(Refusal::missing_queue(&name))
        } else {
            // The broker crashes on an address that it cannot read.
            self.disconnect(client, None);
            Err(ReplyCode::InternalError.with(Reason::ReservedName))
        }
    }

    /// Puts the client's own address in a message that asks for a direct reply.
    pub(super) fn with_reply_address(
        &self,
        client: &Name,
        mut message: Rc<Message>,
    ) -> Result<Rc<Message>, Refusal> {
        if message.wants_direct_reply() {
            let address =
                self.reply_address(client).ok_or_else(|| Reason::NoReplyConsumer.over_amqp())?;
            Rc::make_mut(&mut message).properties.insert(Message::REPLY_TO, &**address);
        }
        Ok(message)
    }

    /// Nothing is stored, so a reply to a requester that has gone is lost.
    pub(super) fn deliver_reply(&mut self, Letter { queue, envelope, cause, .. }: Letter) {
        let Some(consumer) = self.requester_at(&queue) else {
            self.record(cause, EventKind::ReplyLost { envelope });
            return;
        };
        self.copies_made += 1;
        let (id, place) = (self.copies_made, (0, 0));
        let copy = Stored {
            id,
            envelope,
            place,
            since: self.journal.now,
            deadline: None,
            returns: 0,
            redelivered: false,
        };
        let client = self.client(&consumer.client);
        client.deliveries_made += 1;
        let delivery = Rc::new(Delivery { tag: client.deliveries_made, consumer, queue, copy });
        let replied = self.record(cause, EventKind::Replied { delivery: delivery.clone() });
        self.send_stomp_message(&delivery, true, replied);
    }
}
