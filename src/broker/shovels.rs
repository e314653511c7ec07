//! Shovels whose source is in this vhost. Each is a client that the broker runs itself.

use super::queue::QueueType;
use super::{
    Act, Broker, Cause, Delivery, Envelope, EventKind, Refusal, Relay, Settlement, Subscription,
    publish::Letter,
};
use crate::topology::{Binding, Destination, End, Message, Name, Queue, Shovel, Value};
use std::rc::Rc;

/// A shovel that has started.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveShovel {
    /// Also the name of its connection.
    pub name: Name,
    /// What it consumes: its source, or its own queue on a source exchange.
    pub queue: Name,
    /// Its settings.
    pub shovel: Shovel,
    /// Streams are not simulated, so it moves nothing. Where it would can still be told.
    pub reads_stream: bool,
}

/// A delivery that a shovel has yet to publish.
pub(super) struct Load {
    shovel: Rc<LiveShovel>,
    delivery: Rc<Delivery>,
    cause: Cause,
}

#[derive(Default)]
pub(super) struct Shovels {
    running: Vec<Rc<LiveShovel>>,
    loads: std::collections::VecDeque<Load>,
    /// Those that a full queue refused, each with the letter that it would not take.
    refused: Vec<(Load, Letter)>,
}

impl Shovels {
    pub fn take_delivery(&mut self, delivery: &Rc<Delivery>, cause: Cause) {
        if let Some(shovel) = self.running.iter().find(|it| it.name == delivery.consumer.client) {
            self.loads.push_back(Load {
                shovel: shovel.clone(),
                delivery: delivery.clone(),
                cause,
            });
        }
    }

    pub fn forget(&mut self, name: &Name) {
        self.running.retain(|it| it.name != *name);
        self.loads.retain(|it| it.shovel.name != *name);
        self.refused.retain(|(it, _)| it.shovel.name != *name);
    }
}

impl LiveShovel {
    /// The message as this shovel publishes it. It keeps its id, so that it can be followed.
    pub fn forwarded(&self, old: &Envelope) -> Envelope {
        let (exchange, key) = self.shovel.address();
        let mut message = Message {
            exchange: exchange.unwrap_or(old.exchange.clone()),
            routing_key: key.unwrap_or(old.routing_key().clone()),
            headers: old.headers.clone(),
            mandatory: false,
            expiration: old.message.expiration.clone().filter(|_| old.deaths.is_empty()),
            ..(*old.message).clone()
        };
        message.headers.set("x-death", old.x_death());
        for (name, value) in self.shovel.table("dest-publish-properties").iter() {
            match (name, value) {
                ("expiration", Value::Text(millis)) => message.expiration = Some(millis.clone()),
                ("priority", Value::Int(priority)) => message.priority = Some(*priority as u8),
                ("delivery_mode", Value::Int(mode)) => message.persistent = *mode == 2,
                ("message_id", _) => message.properties.insert("amqp-message-id", value.clone()),
                _ => message.properties.insert(&name.replace('_', "-"), value.clone()),
            }
        }
        let relay = Some(Rc::new(Relay::after(old, &self.name, Act::Shovel)));
        Envelope { relay, ..Envelope::new(old.id, Rc::new(message)) }
    }
}

impl Broker {
    /// The shovels that have started.
    pub fn shovels(&self) -> &[Rc<LiveShovel>] {
        &self.shovels.running
    }

    pub(super) fn start_shovel(
        &mut self,
        name: &Name,
        shovel: Shovel,
        own_queue: Name,
    ) -> Result<(), Refusal> {
        let Some(source) = shovel.local_node(End::Source) else { return Ok(()) };
        if self.shovels().iter().any(|it| it.name == *name) {
            self.disconnect(name, None);
        }
        let started = self.connect_shovel(name, shovel, source, own_queue);
        if started.is_err() {
            self.disconnect(name, None);
        }
        started
    }

    fn connect_shovel(
        &mut self,
        name: &Name,
        shovel: Shovel,
        source: Destination,
        own_queue: Name,
    ) -> Result<(), Refusal> {
        let mut queue = source.name().clone();
        if let Destination::Exchange(exchange) = &source {
            let own = Queue { durable: false, exclusive: true, ..Queue::new(&own_queue) };
            queue = self.declare_queue(name, Rc::new(own))?;
            // It binds without naming its queue, and to AMQP an empty key then means that name too.
            let key = shovel.key(End::Source).filter(|key| !key.is_empty()).unwrap_or(&queue);
            self.bind(name, Binding::new(exchange, Destination::Queue(queue.clone()), key).into())?;
        }
        let prefetch = shovel.settings.get("src-prefetch-count").and_then(Value::as_int);
        let subscription = Subscription {
            prefetch: prefetch.unwrap_or(1000) as u16,
            priority: shovel.table("src-consumer-args").remove("x-priority").unwrap_or(0.into()),
            ..Subscription::new(name, &queue)
        };
        let reads_stream =
            self.queue(&queue).is_some_and(|it| it.settings.kind == QueueType::Stream);
        self.shovels.running.push(Rc::new(LiveShovel {
            name: name.clone(),
            queue,
            shovel,
            reads_stream,
        }));
        if reads_stream { Ok(()) } else { self.consume(subscription) }
    }

    /// Publishes all that shovels have been delivered, and what that brings them in turn.
    pub(super) fn run_shovels(&mut self) {
        loop {
            let Some(load) = self.shovels.loads.pop_front().or_else(|| self.next_retry()) else {
                return;
            };
            self.allow_for_death_of(&load.delivery.copy);
            self.forward(load);
            self.deliver_later_mail();
        }
    }

    /// A real shovel tries a refused message again without pause. Here it waits for room.
    fn next_retry(&mut self) -> Option<Load> {
        let at = self.shovels.refused.iter().position(|(_, letter)| !self.refuses(letter))?;
        // Its delivery may be an event of an earlier command.
        Some(Load { cause: None, ..self.shovels.refused.remove(at).0 })
    }

    fn forward(&mut self, load: Load) {
        let LiveShovel { name, shovel, queue, .. } = &*load.shovel.clone();
        let mut refused = None;
        if shovel.is_here(End::Target) {
            let envelope = Rc::new(load.shovel.forwarded(&load.delivery.copy.envelope));
            let refusal = self.check_publish(&envelope.message).err();
            if refusal.is_some() || self.is_over_budget() {
                let stopped = EventKind::ShovelStopped { shovel: name.clone(), refusal };
                let stopped = self.record(load.cause, stopped);
                return self.disconnect(name, stopped);
            }
            self.send(name, envelope, load.cause);
            refused = self.mail.iter().find(|letter| self.refuses(letter)).cloned();
            self.deliver_later_mail();
        }
        let confirms = shovel.settings.text("ack-mode").is_none_or(|mode| mode == "on-confirm");
        // Where the source counts the attempts, they come to an end by themselves.
        let has_limit = self.queue(queue).is_some_and(|it| it.settings.delivery_limit.is_some());
        let settlement = match refused.filter(|_| confirms) {
            None => Settlement::Ack,
            Some(_) if has_limit => Settlement::Requeue,
            Some(letter) => return self.shovels.refused.push((load, letter)),
        };
        self.settle(name, load.delivery.tag, false, settlement).ok();
    }
}
