//! Decides which nodes and edges there are.

use super::captions::{self, binding_text};
use super::{Edge, Inputs, Node, Scene};
use crate::broker::queue::{QueueType, Settings};
use crate::broker::rules::stripped;
use crate::broker::stomp::message_of;
use crate::document::{Acts, Caveat, Client, Role, Stomp, Vhost, entrance};
use crate::playback::Playback;
use crate::topology::{
    Destination, EdgeId, End, Exchange, ExchangeType, Kind, Link, Map, Message, Name, NodeId,
    Queue, Set, Shovel,
};
use std::rc::Rc;

struct Gatherer<'a> {
    vhost: &'a Vhost,
    playback: &'a Playback,
    scene: Scene,
}

/// A scene with no labels, and nothing placed.
pub(super) fn gather(inputs: Inputs) -> Scene {
    gather_with(inputs, true)
}

/// The same for a part of the vhost that the playback runs.
pub(super) fn gather_excerpt(inputs: Inputs) -> Scene {
    gather_with(inputs, false)
}

/// A gathered scene, with more of the edges that only a message reveals.
pub(super) fn with_edges(scene: Scene, edges: &[EdgeId], inputs: Inputs) -> Scene {
    let mut gatherer = Gatherer { vhost: inputs.vhost, playback: inputs.playback, scene };
    for edge in edges {
        if gatherer.add_used_edge(edge) {
            gatherer.add_implied(edge.from.clone());
            gatherer.add_implied(edge.to.clone());
        }
    }
    gatherer.scene
}

pub(super) fn exchange_types(vhost: &Vhost) -> Map<Name, ExchangeType> {
    let exchanges = vhost.exchanges.iter().cloned().chain(Exchange::predeclared().map(Rc::new));
    exchanges.map(|it| (it.name.clone(), it.routing_type())).collect()
}

fn gather_with(Inputs { vhost, playback, messages, removed, .. }: Inputs, is_whole: bool) -> Scene {
    let scene = Scene { exchange_types: exchange_types(vhost), ..Scene::default() };
    let mut gatherer = Gatherer { vhost, playback, scene };
    for exchange in vhost.exchanges.iter() {
        gatherer.add_exchange(exchange);
    }
    for queue in vhost.queues.iter() {
        gatherer.add_queue(queue);
    }
    gatherer.add_bindings();
    if is_whole {
        gatherer.add_links();
        gatherer.add_temporary_queues();
    }
    for client in vhost.clients.iter() {
        gatherer.add_client(client);
    }
    if let Some(removed) = removed {
        gatherer.add_removed(removed);
    }
    gatherer.add_reply_queues();
    gatherer.add_used_edges();
    // The default and `amq.*` exchanges appear once they are used.
    for id in vhost.places.keys().filter(|id| id.is_predeclared()) {
        gatherer.add_implied(id.clone());
    }
    for message in messages.iter().chain(vhost.messages.iter()) {
        gatherer.add_entrance(message);
    }
    let ends = gatherer.scene.edges.keys().flat_map(|edge| [&edge.from, &edge.to]);
    for id in ends.cloned().collect::<Vec<_>>() {
        gatherer.add_implied(id);
    }
    for note in vhost.notes.iter() {
        gatherer.add(Node::of_note(note));
    }
    gatherer.scene
}

impl Gatherer<'_> {
    fn add_exchange(&mut self, exchange: &Exchange) {
        let id = Kind::Exchange.named(&exchange.name);
        let policies = self.playback.broker().policies();
        let policy = policies.for_exchange(&exchange.name).next().map(Rc::as_ref);
        let own = exchange.arguments.text(Exchange::ALTERNATE);
        if let Some(alternate) = own.or_else(|| policy?.definition.text(Exchange::ALTERNATE)) {
            let edge = Link::Alternate.between(id.clone(), NodeId::new(Kind::Exchange, alternate));
            let note = if own.is_some() { "alternate" } else { "alternate, by policy" };
            self.edge(edge).note = Some(note.into());
        }
        let ghost = self.why_ghost(&id);
        let description = exchange.extras.description().map(String::from);
        self.add(Node {
            ghost,
            description,
            ..Node::new(id, &captions::of_exchange(exchange, policy))
        });
    }

    fn add_queue(&mut self, queue: &Queue) {
        let id = Kind::Queue.named(&queue.name);
        let policies = self.playback.broker().applied_to(queue);
        let settings = Settings::of(queue, &policies);
        self.add_dead_letters(&id, &settings);
        let ghost = self.why_ghost(&id);
        let description = queue.extras.description().map(String::from);
        self.add(Node {
            ghost,
            description,
            ..Node::new(id, &captions::of_queue(queue, &settings, &policies))
        });
    }

    fn why_ghost(&self, id: &NodeId) -> Option<String> {
        if let Some(refusal) = self.playback.refusal(id) {
            return Some(format!("The broker refused it. {refusal}"));
        }
        let deletion = self.playback.shown().why_gone(id)?;
        Some(format!("The broker deleted it: {}.", deletion.reason()))
    }

    fn add_bindings(&mut self) {
        for binding in self.vhost.bindings.iter() {
            self.edge((&**binding).into()).bindings.push(binding.clone());
            if !self.playback.broker().router().is_bound(binding) {
                self.scene.absent.push(binding.clone());
            }
        }
    }

    fn add_removed(&mut self, removed: &Vhost) {
        for id in removed.nodes() {
            let (ghost, node) = (Some("It was removed.".into()), Node::new(id.clone(), "removed"));
            self.scene.nodes.entry(id).or_insert(Rc::new(Node { ghost, declared: false, ..node }));
        }
        for edge in removed.clients.iter().filter_map(|client| client.edge()) {
            self.edge(edge);
        }
        for binding in removed.bindings.iter() {
            let bindings = &mut self.edge((&**binding).into()).bindings;
            bindings.extend((!bindings.contains(binding)).then(|| binding.clone()));
        }
    }

    /// The queues that only shovels declare, and the edges of federation.
    fn add_links(&mut self) {
        for queue in self.vhost.shovel_queues() {
            self.add_queue(&queue);
            let node = Rc::make_mut(&mut self.scene.nodes[&Kind::Queue.named(&queue.name)]);
            (node.declared, node.caption) = (false, "made by a shovel".into());
            node.ghost.get_or_insert("Only a shovel declares it, when it starts.".into());
        }
        for link in self.vhost.federation_links(self.playback.broker()) {
            self.edge(link).note = Some("federation".into());
        }
    }

    /// Those that STOMP frames and shovels made, with their bindings.
    fn add_temporary_queues(&mut self) {
        let broker = self.playback.broker();
        // The broker has these under another name, without the line breaks.
        let broken = self.vhost.queues.iter().filter(|queue| queue.name.contains(['\r', '\n']));
        let renamed: Set<Name> = broken.map(|queue| stripped(&queue.name)).collect();
        for queue in self.playback.shown().queues().map(|shown| &shown.declared) {
            let id = Kind::Queue.named(&queue.name);
            if self.scene.nodes.contains_key(&id)
                || renamed.contains(&queue.name)
                || self.playback.declared().presumed.contains(&id)
            {
                continue;
            }
            match broker.queue(&queue.name) {
                Some(live) => self.add_dead_letters(&id, &live.settings),
                None if Queue::is_generated(&queue.name) => {}
                None => continue,
            }
            let caption = if queue.name.starts_with(Shovel::OWN_QUEUE) {
                "a shovel's own"
            } else if queue.auto_delete || queue.exclusive {
                "temporary"
            } else {
                "made by STOMP"
            };
            self.add(Node { declared: false, is_temporary: true, ..Node::new(id, caption) });
            for binding in broker.router().bindings_to(&Destination::Queue(queue.name.clone())) {
                let key = binding_text(binding, self.scene.type_of(&binding.source));
                self.edge((&**binding).into()).note = Some(key);
            }
        }
    }

    fn add_client(&mut self, client: &Client) {
        let trouble = self.playback.trouble(&client.name);
        let source = client.edge().filter(|it| it.from.kind == Kind::Queue);
        let source = source.and_then(|it| self.playback.broker().queue(&it.from.name));
        let caption = if source.is_some_and(|it| it.settings.kind == QueueType::Stream) {
            "not simulated".into()
        } else if trouble.is_some() && client.producer().is_none() {
            "not connected".into()
        } else {
            captions::of_client(client)
        };
        let offline = if client.is_connected { None } else { Some("It is not connected.") };
        let ghost = trouble.or(offline).map(String::from);
        let mut node = Node { ghost, ..Node::new(client.id(), &caption) };
        if let Some(consumer) = client.consumer().filter(|it| it.count > 1) {
            node.title += &format!(" ×{}", consumer.count);
        }
        if let Some(producer) = client.producer() {
            let has_returns = producer.messages.iter().any(|message| message.mandatory);
            node.answer_lines = u8::from(producer.confirms) + u8::from(has_returns);
            node.gets_replies = producer.gets_replies();
        }
        self.add(node);
        if let Some(mut edge) = client.edge() {
            // A shovel reads an exchange through a queue of its own, for as long as it runs.
            let own = Name::from(format!("{}{}", Shovel::OWN_QUEUE, client.name));
            if client.shovel().is_some() && self.has_queue(&own) {
                edge.from = Kind::Queue.named(&own);
            }
            self.edge(edge);
        }
        match &client.role {
            Role::Producer(producer) => {
                if let Some(Destination::Queue(name)) = &producer.target {
                    self.add_by_name(name);
                }
                if producer.gets_replies() {
                    self.add_reply_edge(client);
                }
            }
            Role::Stomp(stomp) => self.add_stomp_edges(client, stomp),
            Role::Consumer(consumer) => self.add_acts(client, &consumer.acts),
            Role::Shovel(shovel) => {
                let Some(target) = shovel.local_node(End::Target) else { return };
                let edge = self.edge(Link::Publish.between(client.id(), entrance(&target)));
                edge.note = shovel.key(End::Target).map(String::from).filter(|key| !key.is_empty());
                if let Destination::Queue(name) = &target {
                    self.add_by_name(name);
                }
            }
            Role::Upstream(_) => {}
        }
    }

    fn add_acts(&mut self, client: &Client, acts: &Acts) {
        for act in acts.all() {
            // All that goes to queues by name shares one edge.
            let note = &mut self.edge(client.edge_of(act)).note;
            *note = captions::of_act(acts, act, note.take());
            if let Some(Destination::Queue(name)) = acts.destination(act) {
                self.add_by_name(name);
            }
        }
    }

    fn add_reply_queues(&mut self) {
        for name in self.vhost.requests().iter().filter_map(|request| request.reply_to()) {
            if self.has_queue(&name) {
                self.add_by_name(&name);
            }
        }
    }

    fn add_reply_edge(&mut self, client: &Client) {
        self.edge(client.reply_edge()).note = Some("direct reply".into());
    }

    fn add_stomp_edges(&mut self, client: &Client, stomp: &Stomp) {
        if let Some(shown) = self.playback.shown().client(&client.name) {
            for queue in shown.consuming.values() {
                if Queue::is_reply_address(queue) {
                    self.add_reply_edge(client);
                } else if self.has_queue(queue) {
                    self.edge(Link::Consume.between(Kind::Queue.named(queue), client.id()));
                }
            }
        }
        if let Ok(message) = message_of(&stomp.send, &self.vhost.topic_exchange()) {
            self.edge(Link::Publish.between(client.id(), Kind::Exchange.named(&message.exchange)));
            if message.exchange.is_empty() && self.has_queue(&message.routing_key) {
                self.add_by_name(&message.routing_key);
            }
        }
    }

    /// The edges that only a message reveals.
    fn add_used_edges(&mut self) {
        for edge in &self.playback.shown().used_edges {
            self.add_used_edge(edge);
        }
    }

    /// False if one of its ends is not there.
    fn add_used_edge(&mut self, edge: &EdgeId) -> bool {
        let is_there = |id: &NodeId| id.is_predeclared() || self.scene.nodes.contains_key(id);
        let fits = is_there(&edge.from) && is_there(&edge.to);
        if fits {
            self.edge(edge.clone());
        }
        fits
    }

    fn add_entrance(&mut self, message: &Message) {
        if Exchange::is_predeclared(&message.exchange) {
            self.add_implied(Kind::Exchange.named(&message.exchange));
        }
        if message.exchange.is_empty() {
            for key in message.keys() {
                if self.has_queue(&key) {
                    self.add_by_name(&key);
                }
            }
        }
    }

    /// Adds a node that something refers to, unless it is there.
    fn add_implied(&mut self, id: NodeId) {
        if self.scene.nodes.contains_key(&id) {
            return;
        }
        let (caption, ghost) = if id.is_predeclared() {
            (format!("{} · built in", self.scene.type_of(&id.name).as_str()), None)
        } else if self.playback.declared().presumed.contains(&id) {
            (
                "not in the export".into(),
                Some(Caveat::PresumedNode { node: id.clone() }.to_string()),
            )
        } else {
            ("not declared".into(), Some("Something refers to it, but it is not declared.".into()))
        };
        self.add(Node { ghost, declared: false, ..Node::new(id, &caption) });
    }

    fn add_dead_letters(&mut self, queue: &NodeId, settings: &Settings) {
        let Some(exchange) = &settings.dead_letter_exchange else { return };
        let edge =
            self.edge(Link::DeadLetter.between(queue.clone(), Kind::Exchange.named(exchange)));
        let Some(key) = &settings.dead_letter_key else {
            edge.note = Some("dead letters".into());
            return;
        };
        edge.note = Some(format!("dead: {key}"));
        edge.dead_letter_key = Some(key.clone());
        if exchange.is_empty() {
            self.add_by_name(key);
        }
    }

    fn add_by_name(&mut self, queue: &Name) {
        let default_exchange = NodeId::new(Kind::Exchange, "");
        self.edge(Link::QueueName.between(default_exchange, Kind::Queue.named(queue)));
    }

    fn has_queue(&self, name: &Name) -> bool {
        self.scene.nodes.contains_key(&Kind::Queue.named(name))
    }

    fn add(&mut self, node: Node) {
        self.scene.nodes.insert(node.id.clone(), Rc::new(node));
    }

    /// The edge of this id, which is added if it is not there.
    fn edge(&mut self, id: EdgeId) -> &mut Edge {
        let entry = self.scene.edges.entry(id);
        Rc::make_mut(entry.or_insert_with_key(|id| Rc::new(Edge::new(id.clone()))))
    }
}
