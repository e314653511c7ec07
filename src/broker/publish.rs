//! Taking a message in and sending it along its route.

use super::{Broker, Cause, Envelope, EventKind, Reason, Refusal, ReplyCode, rules};
use crate::routing::Route;
use crate::topology::{Destination, Message, Name};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A message that is routed to a queue.
#[derive(Clone)]
pub(super) struct Letter {
    pub queue: Name,
    pub envelope: Rc<Envelope>,
    pub cause: Cause,
    /// None if the broker itself sends it.
    pub publisher: Option<Name>,
}

impl Broker {
    /// Where a message would go if it were published now. Nothing changes.
    pub fn preview(&self, message: &Rc<Message>) -> Result<Route, Refusal> {
        self.check_publish(message)?;
        Ok(self.router.route(&message.exchange, Envelope::new(0, message.clone()).address()))
    }

    /// Why the broker would refuse to publish this message now. Reaching no queue is no refusal.
    pub fn check_publish(&self, message: &Message) -> Result<(), Refusal> {
        let name = &message.exchange;
        let exchange = self.router.exchange(name).ok_or_else(|| Refusal::missing_exchange(name))?;
        if exchange.internal {
            return Err(ReplyCode::AccessRefused.with(Reason::InternalExchange(name.to_string())));
        }
        rules::check_message(message)
    }

    pub(super) fn publish(&mut self, client: &Name, message: Rc<Message>) -> Result<(), Refusal> {
        self.check_publish(&message)?;
        let message = self.with_reply_address(client, message)?;
        self.messages_published += 1;
        self.send(client, Rc::new(Envelope::new(self.messages_published, message)), None);
        Ok(())
    }

    pub(super) fn relay(&mut self, client: &Name, envelope: Rc<Envelope>) -> Result<(), Refusal> {
        self.check_publish(&envelope.message)?;
        self.send(client, envelope, None);
        Ok(())
    }

    /// Routes a message that has been checked, and leaves its letters in the mail.
    pub(super) fn send(&mut self, client: &Name, mut envelope: Rc<Envelope>, cause: Cause) {
        Rc::make_mut(&mut envelope).seed = self.next_seed();
        self.publishers.insert(client.clone());
        let route = Rc::new(self.router.route(&envelope.exchange, envelope.address()));
        let published = self.record(
            cause,
            EventKind::Published {
                client: client.clone(),
                envelope: envelope.clone(),
                route: route.clone(),
            },
        );
        let arrivals = self.travel(&envelope, &route, published, envelope.message.mandatory);
        for letter in arrivals {
            self.mail.push_back(Letter { publisher: Some(client.clone()), ..letter });
        }
    }

    /// Each trip gets a random pick of its own, and the same one in every run.
    pub(super) fn next_seed(&mut self) -> Option<u64> {
        self.trips += 1;
        Some(self.trips)
    }

    /// The channel that a client publishes on has closed, so queues will meet it as a newcomer.
    pub(super) fn close_channel(&mut self, client: &Name) {
        self.stop_replies(client);
        if self.publishers.swap_remove(client) {
            for queue in self.queues.values_mut() {
                queue.forget_publisher(client);
            }
        }
    }

    /// Queues take their messages in the order sent, so a dead letter waits for those before it.
    pub(super) fn deliver_mail(&mut self) {
        self.allow_for(self.mail.len());
        self.deliver_later_mail();
    }

    /// The same for mail that a shovel causes. It earns no allowance, or a loop would pay for itself.
    pub(super) fn deliver_later_mail(&mut self) {
        loop {
            if let Some(letter) = self.mail.pop_front() {
                self.enqueue(letter);
            } else if let Some(queue) = self.forwarding.pop() {
                self.forward_held(&queue);
            } else {
                return;
            }
        }
    }

    /// Records a route hop by hop, and returns what is to arrive at each queue.
    pub(super) fn travel(
        &mut self,
        envelope: &Rc<Envelope>,
        route: &Route,
        start: Cause,
        mandatory: bool,
    ) -> Vec<Letter> {
        // A mandatory message comes back even while an exchange holds it.
        let is_lost = route.is_lost() && !envelope.is_kept
            || mandatory && route.queues.is_empty() && route.is_certain();
        let mut entered = FxHashMap::<Name, Cause>::default();
        let mut arrivals = Vec::new();
        for (index, visit) in route.visits.iter().enumerate() {
            let exchange = visit.exchange.clone();
            let cause = entered.get(&exchange).copied().unwrap_or(start);
            let mut last = cause;
            let wait = visit.delay.wait();
            if let Some(wait) = wait {
                self.start_delay(&exchange, envelope, wait, cause);
            }
            for hop in &visit.hops {
                last = self.record(
                    cause,
                    EventKind::Hopped {
                        envelope: envelope.clone(),
                        from: exchange.clone(),
                        hop: hop.clone(),
                    },
                );
                match &hop.to {
                    Destination::Queue(name) if hop.first => arrivals.push(Letter {
                        queue: name.clone(),
                        envelope: envelope.clone(),
                        cause: last,
                        publisher: None,
                    }),
                    Destination::Exchange(name) if hop.first => {
                        entered.insert(name.clone(), last);
                    }
                    _ => {}
                }
            }
            let envelope = envelope.clone();
            if is_lost && index + 1 == route.visits.len() {
                self.record(
                    last,
                    EventKind::Unroutable { envelope, exchange, returned: mandatory },
                );
            } else if visit.hops.is_empty() && wait.is_none() {
                self.record(
                    cause,
                    EventKind::DeadEnd { envelope, exchange, simulated: visit.simulated },
                );
            }
        }
        arrivals
    }
}
