//! What the diagram's clients add to the topology, and what they get wrong.

use super::absences::OPTIONAL_BUILT_INS;
use super::{Analysis, Fault, Finding, Missing, Subject};
use crate::broker::Command;
use crate::broker::stomp::Endpoint;
use crate::document::Client;
use crate::topology::{Binding, Destination, End, Kind, Name, NodeId, Queue};

impl Analysis {
    /// Makes the queues and bindings that STOMP frames make, without which their exchanges would
    /// seem to lead nowhere.
    pub(super) fn connect_stomp_clients(&mut self) {
        for client in self.vhost.clients.clone().iter() {
            let Some(stomp) = client.stomp() else { continue };
            for destination in destinations(client) {
                if let Ok(Endpoint::Queue(name)) = Endpoint::parse(destination)
                    && !name.is_empty()
                {
                    self.built.broker.apply(Command::DeclareQueue(Queue::new(&name).into()));
                }
            }
            for (frame, number) in stomp.subscriptions.iter().zip(1..) {
                if let Some(destination) = frame.header("destination") {
                    let queue = format!("stomp-subscription-{}-{number}", client.name);
                    self.subscribe(destination, Queue::new(&queue));
                }
            }
        }
    }

    fn subscribe(&mut self, destination: &str, queue: Queue) {
        let Ok(endpoint) = Endpoint::parse(destination) else { return };
        let Ok((exchange, key)) = endpoint.route(&self.vhost.topic_exchange()) else { return };
        if !exchange.is_empty() {
            let binding = Binding::new(&exchange, Destination::Queue(queue.name.clone()), &key);
            self.built.broker.apply(Command::DeclareQueue(queue.into()));
            self.built.broker.apply(Command::Bind(binding.into()));
        }
    }

    pub(super) fn check_clients(&mut self) {
        for client in self.vhost.clients.clone().iter() {
            let target = client.producer().and_then(|producer| producer.target.as_ref());
            let source = client.consumer().and_then(|consumer| consumer.queue.as_ref());
            let end = target.map(NodeId::from).or(source.map(|queue| Kind::Queue.named(queue)));
            if let Some(end) = end {
                self.check_end(client, &end, &Fault::DanglingClient);
            }
            if let Some(acts) = client.acts() {
                for to in acts.all().into_iter().filter_map(|act| acts.destination(act)) {
                    let destination = to.name().to_string();
                    let dangling = |missing| Fault::DanglingDestination {
                        destination: destination.clone(),
                        missing,
                    };
                    self.check_end(client, &to.into(), &dangling);
                }
            }
            for node in End::BOTH.into_iter().filter_map(|end| client.shovel_end(end)) {
                self.check_end(client, &NodeId::from(&node), &Fault::DanglingClient);
            }
            for destination in destinations(client) {
                self.check_destination(client, destination);
            }
        }
    }

    fn check_destination(&mut self, client: &Client, destination: &str) {
        let topic_exchange = self.vhost.topic_exchange();
        match Endpoint::parse(destination).and_then(|it| it.route(&topic_exchange)) {
            Err(refusal) => {
                let fault = Fault::RefusedDestination {
                    destination: destination.into(),
                    message: refusal.message(),
                    advice: refusal.advice(),
                };
                self.add(Finding::of(fault, Subject::Node(client.id())));
            }
            // The broker names a reply queue when it is first needed.
            Ok(_) if destination.starts_with("/reply-queue/") => {}
            Ok((exchange, key)) if exchange.is_empty() && *key == *Queue::REPLY_TO => {}
            Ok((exchange, key)) => {
                let dangling = |missing| Fault::DanglingDestination {
                    destination: destination.into(),
                    missing,
                };
                self.check_end(client, &node_behind(&exchange, &key), &dangling);
            }
        }
    }

    /// `dangling` makes the fault, should the client's queue or exchange be missing.
    fn check_end(&mut self, client: &Client, end: &NodeId, dangling: &dyn Fn(Missing) -> Fault) {
        let Some(missing) = self.absence(end) else { return };
        let fault = if end.kind == Kind::Queue && end.name.starts_with(Queue::REPLY_TO) {
            Fault::DirectReplyTo
        } else if end.kind == Kind::Exchange && OPTIONAL_BUILT_INS.contains(&&*end.name) {
            Fault::OptionalBuiltIn { exchange: end.name.clone() }
        } else {
            dangling(missing)
        };
        self.add(Finding::of(fault, Subject::Node(client.id())));
    }
}

/// Where a STOMP client subscribes and sends.
fn destinations(client: &Client) -> Vec<&str> {
    let Some(stomp) = client.stomp() else { return Vec::new() };
    let frames = stomp.subscriptions.iter().chain([&stomp.send]);
    frames.filter_map(|frame| frame.header("destination")).collect()
}

/// The node that must exist for a destination with this exchange and key to work.
fn node_behind(exchange: &Name, key: &Name) -> NodeId {
    if exchange.is_empty() { Kind::Queue.named(key) } else { Kind::Exchange.named(exchange) }
}
