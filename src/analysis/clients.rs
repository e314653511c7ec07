//! What the diagram's clients add to the topology, and what they get wrong.

use super::{Analysis, Code, Subject};
use crate::broker::Command;
use crate::broker::stomp::Endpoint;
use crate::topology::{Binding, Destination, NodeId, Queue};

impl Analysis {
    /// Makes the queues and bindings of STOMP subscriptions, without which their exchanges would
    /// seem to lead nowhere.
    pub(super) fn subscribe_clients(&mut self) {
        for client in self.vhost.clone().clients.iter() {
            let frames = client.stomp().into_iter().flat_map(|it| &it.subscriptions);
            for (frame, number) in frames.zip(1..) {
                let Some(Ok(endpoint)) = frame.header("destination").map(Endpoint::parse) else {
                    continue;
                };
                let Ok((exchange, key)) = endpoint.route(&self.vhost.topic_exchange()) else {
                    continue;
                };
                let broker = &mut self.built.broker;
                if let Endpoint::Queue(name) = endpoint {
                    broker.apply(Command::DeclareQueue(Queue::new(&name).into()));
                } else if !exchange.is_empty() {
                    let queue = Queue::new(&format!("stomp-subscription-{}-{number}", client.name));
                    let binding =
                        Binding::new(&exchange, Destination::Queue(queue.name.clone()), &key);
                    broker.apply(Command::DeclareQueue(queue.into()));
                    broker.apply(Command::Bind(binding.into()));
                }
            }
        }
    }

    pub(super) fn check_clients(&mut self) {
        for client in self.vhost.clone().clients.iter() {
            let subject = || Subject::Node(client.id());
            let target = client.producer().and_then(|it| it.target.as_ref()).map(NodeId::from);
            if let Some(end) = target.or(client.edge().map(|it| it.from))
                && let Some(cause) = self.absence(&end)
            {
                self.report(
                    Code::DanglingBinding,
                    subject(),
                    format!("It is connected to nothing. {cause}"),
                    None,
                );
                self.blame(end);
            }
            let frames =
                client.stomp().into_iter().flat_map(|it| it.subscriptions.iter().chain([&it.send]));
            for destination in frames.filter_map(|frame| frame.header("destination")) {
                if let Err(fault) = Endpoint::parse(destination)
                    .and_then(|it| it.route(&self.vhost.topic_exchange()))
                {
                    self.report(
                        Code::InvalidDeclaration,
                        subject(),
                        format!("{} “{destination}”. {}", fault.message, fault.advice),
                        None,
                    );
                }
            }
        }
    }
}
