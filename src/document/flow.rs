//! The ways in which messages can get from node to node, whatever their keys.

use super::{Client, Vhost};
use crate::broker::Broker;
use crate::broker::queue::Settings;
use crate::broker::stomp::{Endpoint, message_of};
use crate::topology::{
    Destination, EdgeId, End, Exchange, Kind, Link, Map, Message, Name, NodeId, Queue, Set,
};

/// A vhost as a graph. What goes to a queue by its name has an edge straight to that queue: a way
/// through the default exchange would join all that use it.
#[derive(Default)]
pub struct Flow {
    edges: Vec<EdgeId>,
    /// For each node, the positions of the edges that leave it.
    leaving: Map<NodeId, Vec<usize>>,
    /// The same for those that arrive.
    arriving: Map<NodeId, Vec<usize>>,
}

impl Flow {
    /// `broker` holds the vhost, and says which policies apply.
    pub fn of(vhost: &Vhost, broker: &Broker) -> Flow {
        let mut flow = Flow::default();
        for binding in vhost.bindings.iter() {
            flow.add(EdgeId::from(&**binding));
        }
        for exchange in vhost.exchanges.iter() {
            flow.add_alternate(exchange, broker);
        }
        for exchange in Exchange::predeclared() {
            flow.add_alternate(&exchange, broker);
        }
        for queue in vhost.queues.iter() {
            flow.add_dead_letters(queue, broker);
        }
        for client in vhost.clients.iter() {
            flow.add_client(client, &vhost.topic_exchange());
        }
        for request in vhost.requests() {
            flow.add_replies(&request, vhost);
        }
        for link in vhost.federation_links(broker) {
            flow.add(link);
        }
        flow
    }

    /// Every edge. Each binding has one of its own.
    pub fn edges(&self) -> &[EdgeId] {
        &self.edges
    }

    /// The edges that start at a node.
    pub fn leaving(&self, node: &NodeId) -> Vec<&EdgeId> {
        self.edges_at(self.leaving.get(node))
    }

    /// The edges that end at a node.
    pub fn arriving(&self, node: &NodeId) -> Vec<&EdgeId> {
        self.edges_at(self.arriving.get(node))
    }

    /// These nodes, and all that messages can get to from them by the links that are `followed`.
    pub fn downstream(&self, starts: &[NodeId], followed: fn(Link) -> bool) -> Set<NodeId> {
        spread(starts, &|node, reached| {
            for edge in self.leaving(node) {
                if followed(edge.link) {
                    reached.insert(edge.to.clone());
                }
            }
        })
    }

    /// These nodes, and all from which messages can get to them.
    pub fn upstream(&self, starts: &[NodeId]) -> Set<NodeId> {
        spread(starts, &|node, reached| {
            for edge in self.arriving(node) {
                reached.insert(edge.from.clone());
            }
        })
    }

    fn edges_at(&self, positions: Option<&Vec<usize>>) -> Vec<&EdgeId> {
        positions.into_iter().flatten().map(|&position| &self.edges[position]).collect()
    }

    fn add(&mut self, edge: EdgeId) {
        self.leaving.entry(edge.from.clone()).or_default().push(self.edges.len());
        self.arriving.entry(edge.to.clone()).or_default().push(self.edges.len());
        self.edges.push(edge);
    }

    fn add_alternate(&mut self, exchange: &Exchange, broker: &Broker) {
        let policy = broker.policies().for_exchange(&exchange.name).next();
        let own = exchange.arguments.text(Exchange::ALTERNATE);
        if let Some(alternate) = own.or_else(|| policy?.definition.text(Exchange::ALTERNATE)) {
            let from = Kind::Exchange.named(&exchange.name);
            self.add(Link::Alternate.between(from, NodeId::new(Kind::Exchange, alternate)));
        }
    }

    fn add_dead_letters(&mut self, queue: &Queue, broker: &Broker) {
        let settings = Settings::of(queue, &broker.applied_to(queue));
        let Some(exchange) = settings.dead_letter_exchange else { return };
        let mut targets = Vec::new();
        if !exchange.is_empty() {
            targets.push(Kind::Exchange.named(&exchange));
        } else if let Some(key) = settings.dead_letter_key {
            targets.push(Kind::Queue.named(&key));
        } else {
            // A dead letter keeps the key that brought it here, which may name a queue.
            let router = broker.router();
            for binding in router.bindings_to(&Destination::Queue(queue.name.clone())) {
                if router.queues().contains(&binding.key) {
                    targets.push(Kind::Queue.named(&binding.key));
                }
            }
        }
        for target in targets {
            self.add(Link::DeadLetter.between(Kind::Queue.named(&queue.name), target));
        }
    }

    /// Each consumer that replies, and that the request can get to, leads to its `reply-to`.
    fn add_replies(&mut self, request: &Message, vhost: &Vhost) {
        if request.wants_direct_reply() {
            return;
        }
        let to = Kind::Queue.named(&request.reply_to().unwrap_or_default());
        let start = match &*request.exchange {
            "" => Kind::Queue.named(&request.routing_key),
            _ => Kind::Exchange.named(&request.exchange),
        };
        let reached = self.downstream(&[start], |_| true);
        for client in vhost.clients.iter().filter(|it| it.acts().is_some_and(|acts| acts.replies)) {
            let edge = Link::Publish.between(client.id(), to.clone());
            if reached.contains(&edge.from) && !self.leaving(&edge.from).contains(&&edge) {
                self.add(edge);
            }
        }
    }

    fn add_client(&mut self, client: &Client, topic_exchange: &Name) {
        if let Some(target) = client.producer().and_then(|producer| producer.target.as_ref()) {
            self.add(Link::Publish.between(client.id(), target.into()));
        }
        if let Some(queue) = client.consumer().and_then(|consumer| consumer.queue.as_ref()) {
            self.add(Link::Consume.between(Kind::Queue.named(queue), client.id()));
        }
        if let Some(acts) = client.acts() {
            for to in acts.all().into_iter().filter_map(|act| acts.destination(act)) {
                self.add(Link::Publish.between(client.id(), to.into()));
            }
        }
        if let Some(source) = client.shovel_end(End::Source) {
            let link =
                if let Destination::Queue(_) = source { Link::Consume } else { Link::Binding };
            self.add(link.between((&source).into(), client.id()));
        }
        if let Some(target) = client.shovel_end(End::Target) {
            self.add(Link::Publish.between(client.id(), (&target).into()));
        }
        let Some(stomp) = client.stomp() else { return };
        if let Ok(message) = message_of(&stomp.send, topic_exchange) {
            let target = if message.exchange.is_empty() {
                Kind::Queue.named(&message.routing_key)
            } else {
                Kind::Exchange.named(&message.exchange)
            };
            self.add(Link::Publish.between(client.id(), target));
        }
        for frame in &stomp.subscriptions {
            // A subscription to an exchange binds a queue of the client's own.
            let (link, source) = match frame.header("destination").map(Endpoint::parse) {
                Some(Ok(Endpoint::Exchange(name, _))) => {
                    (Link::Binding, Kind::Exchange.named(&name))
                }
                Some(Ok(Endpoint::Topic(_))) => {
                    (Link::Binding, Kind::Exchange.named(topic_exchange))
                }
                Some(Ok(Endpoint::Queue(name) | Endpoint::ExistingQueue(name))) => {
                    (Link::Consume, Kind::Queue.named(&name))
                }
                _ => continue,
            };
            self.add(link.between(source, client.id()));
        }
    }
}

impl Link {
    /// Whether an exchange sends a message this way, in the instant that it is published.
    pub fn is_routing(self) -> bool {
        matches!(self, Link::Binding | Link::Alternate)
    }
}

/// `add_neighbours` is called once for each node that is reached.
fn spread(starts: &[NodeId], add_neighbours: &dyn Fn(&NodeId, &mut Set<NodeId>)) -> Set<NodeId> {
    let mut reached: Set<NodeId> = starts.iter().cloned().collect();
    let mut position = 0;
    while let Some(node) = reached.get_index(position).cloned() {
        add_neighbours(&node, &mut reached);
        position += 1;
    }
    reached
}
