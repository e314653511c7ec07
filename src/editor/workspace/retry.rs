//! The edit that gives a queue a retry loop.

use super::EditError;
use super::edit::set_queue;
use crate::broker::rules;
use crate::document::{Behaviour, Client, Consumer, Role, Vhost};
use crate::topology::{Binding, Destination, Exchange, ExchangeType, Kind, Name, Queue};

/// What the user asks of a retry loop. `None` is a field left empty.
#[derive(Clone, Copy, Debug)]
pub struct RetryPlan {
    /// How many milliseconds a message waits.
    pub delay: Option<i64>,
    /// After this many it is parked. With none, it goes round for ever.
    pub attempts: Option<u16>,
}

impl RetryPlan {
    const DELAY: i64 = 5000;
    /// What the fields start with.
    pub const USUAL: RetryPlan = RetryPlan { delay: Some(RetryPlan::DELAY), attempts: Some(3) };
}

/// The parts of a queue's retry loop. Both ways go through a fanout, so that a message comes back
/// with its own routing key, and to this queue alone.
#[derive(Clone, Debug)]
pub struct RetryLoop {
    queue: Name,
    /// The exchange on the way to the wait.
    pub retry: Name,
    /// The queue in which a message waits.
    pub wait: Name,
    /// The exchange on the way back.
    pub again: Name,
    /// How many milliseconds it waits there.
    pub delay: i64,
    /// 0 is no limit. Then there is no parking queue, and no consumer changes.
    pub attempts: u16,
    /// The parking queue.
    pub parked: Name,
    /// Those that count the attempts, which no broker does for them.
    pub consumers: Vec<Name>,
    /// The queue has none, so the one that is named is new.
    pub adds_consumer: bool,
}

impl RetryLoop {
    /// One with names that are free.
    pub fn for_queue(queue: &Name, plan: RetryPlan, vhost: &Vhost) -> RetryLoop {
        let name = |kind: Kind, suffix: &str| vhost.unused_name(kind, &format!("{queue}.{suffix}"));
        let mut consumers: Vec<Name> =
            vhost.consumers_of(queue).map(|(name, _)| name.clone()).collect();
        let adds_consumer = consumers.is_empty();
        if adds_consumer {
            consumers.push(name(Kind::Consumer, "worker"));
        }
        RetryLoop {
            queue: queue.clone(),
            retry: name(Kind::Exchange, "retry"),
            wait: name(Kind::Queue, "wait"),
            again: name(Kind::Exchange, "again"),
            delay: plan.delay.unwrap_or(RetryPlan::DELAY),
            attempts: plan.attempts.unwrap_or(0),
            parked: name(Kind::Queue, "parked"),
            consumers,
            adds_consumer,
        }
    }

    pub(super) fn add_to(&self, vhost: &mut Vhost) -> Result<(), EditError> {
        let Some(mut queue) = vhost.queue(&self.queue).map(|queue| (**queue).clone()) else {
            return Ok(());
        };
        // The longest of the names.
        rules::check_unreserved(if self.attempts > 0 { &self.parked } else { &self.again })?;
        queue.dead_letter_to(Some(&Destination::Exchange(self.retry.clone())));
        set_queue(vhost, queue)?;

        let mut waiting = Queue::new(&self.wait);
        waiting.arguments.insert("x-message-ttl", self.delay);
        waiting.dead_letter_to(Some(&Destination::Exchange(self.again.clone())));
        vhost.queues.push(waiting);
        for (exchange, queue) in [(&self.retry, &self.wait), (&self.again, &self.queue)] {
            vhost.exchanges.push(Exchange::new(exchange, ExchangeType::Fanout));
            vhost.bindings.push(Binding::new(exchange, Destination::Queue(queue.clone()), ""));
        }
        if self.attempts > 0 {
            self.add_parking(vhost);
        }
        Ok(())
    }

    fn add_parking(&self, vhost: &mut Vhost) {
        vhost.queues.push(Queue::new(&self.parked));
        if self.adds_consumer {
            let queue = Some(self.queue.clone());
            let failing = Consumer { queue, behaviour: Behaviour::Reject, ..Consumer::default() };
            vhost.clients.push(Client::new(&self.consumers[0], Role::Consumer(failing)));
        }
        vhost.clients.update_among(&|it| self.consumers.contains(&it.name), &|client| {
            if let Role::Consumer(consumer) = &mut client.role {
                // What is requeued never takes the loop.
                consumer.requeue = false;
                consumer.acts.attempts = self.attempts;
                consumer.acts.park = Some(Destination::Queue(self.parked.clone()));
            }
        });
    }
}
