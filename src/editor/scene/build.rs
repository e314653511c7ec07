//! Decides which nodes, edges and labels there are, and how large.

use super::captions::{self, ANY_KEY, binding_text};
use super::{Edge, Label, Node, Scene};
use crate::broker::queue::Settings;
use crate::broker::rules::stripped;
use crate::document::{Caveat, Role};
use crate::editor::{Editor, Item};

use crate::layout::Curve;
use crate::layout::text::Font;

use crate::topology::{Destination, EdgeId, Exchange, ExchangeType, Kind, Link, Name, NodeId, Set};
use kurbo::{Rect, Size};
use std::rc::Rc;

/// A name that is wider than this takes two lines.
const ONE_LINE_WIDTH: f64 = 200.0;
const MAX_TITLE_WIDTH: f64 = 250.0;
const MAX_LABEL_WIDTH: f64 = 250.0;
/// More bindings than this between one pair fold into a count.
const MAX_LABELS: usize = 4;
const MANY_NODES: usize = 60;

impl Editor {
    /// Builds the scene anew from the document and the playback.
    pub(in crate::editor) fn redraw(&mut self) {
        let mut scene = Scene {
            shape: self.playback.shown().shape,
            number: self.scene.number + 1,
            ..Scene::default()
        };
        self.add_declared(&mut scene);
        self.add_temporary(&mut scene);
        self.add_clients(&mut scene);
        self.add_built_ins(&mut scene);
        let ends = scene.edges.keys().flat_map(|edge| [&edge.from, &edge.to]);
        for id in ends.cloned().collect::<Vec<_>>() {
            self.add_implied(&mut scene, id);
        }
        self.hide_unfocused(&mut scene);
        self.add_labels(&mut scene);
        scene.fold_dead_letter_labels();
        self.place_nodes(&mut scene);
        scene.lay_edges();
        self.list_if_narrow(&mut scene);
        self.selection.retain(|item| scene.area_of(item).is_some());
        self.inline.take_if(|inline| scene.area_of(&inline.item).is_none());
        self.viewport.is_for_many = scene.nodes.len() > MANY_NODES;
        self.scene = scene;
    }

    fn add_declared(&self, scene: &mut Scene) {
        let (vhost, policies) = (self.vhost(), self.playback.broker().policies());
        for exchange in vhost.exchanges.iter() {
            let (id, policy) = (
                Kind::Exchange.named(&exchange.name),
                policies.for_exchange(&exchange.name).next().map(Rc::as_ref),
            );
            let own = exchange.arguments.text(Exchange::ALTERNATE);
            if let Some(alternate) = own.or_else(|| policy?.definition.text(Exchange::ALTERNATE)) {
                let note = if own.is_some() { "alternate" } else { "alternate, by policy" };
                scene
                    .edge(
                        Link::Alternate.between(id.clone(), NodeId::new(Kind::Exchange, alternate)),
                    )
                    .note = Some(note.into());
            }
            scene.add(Node {
                ghost: self.why_ghost(&id),
                ..node(id, captions::of_exchange(exchange, policy))
            });
        }
        for queue in vhost.queues.iter() {
            let (id, policy) =
                (Kind::Queue.named(&queue.name), policies.for_queue(queue).next().map(Rc::as_ref));
            let settings = Settings::of(queue, policy);
            scene.add_dead_letters(&id, &settings);
            scene.add(Node {
                ghost: self.why_ghost(&id),
                ..node(id, captions::of_queue(queue, &settings, policy))
            });
        }
        for binding in vhost.bindings.iter() {
            scene.edge((&**binding).into()).bindings.push(binding.clone());
            scene.absent.extend(
                (!self.playback.broker().router().is_bound(binding)).then(|| binding.clone()),
            );
        }
    }

    /// The queues and bindings that STOMP frames made.
    fn add_temporary(&self, scene: &mut Scene) {
        let (shown, broker) = (self.playback.shown(), self.playback.broker());
        // The broker has these under another name, without the line breaks.
        let broken = self.vhost().queues.iter().filter(|it| it.name.contains(['\r', '\n']));
        let renamed: Set<Name> = broken.map(|it| stripped(&it.name)).collect();
        for queue in shown.queues().map(|it| &it.declared) {
            let (id, live) = (Kind::Queue.named(&queue.name), broker.queue(&queue.name));
            if scene.nodes.contains_key(&id)
                || self.playback.declared().presumed.contains(&id)
                || renamed.contains(&queue.name)
                || live.is_none() && !crate::topology::Queue::is_generated(&queue.name)
            {
                continue;
            }
            live.inspect(|it| scene.add_dead_letters(&id, &it.settings));
            let caption =
                if queue.auto_delete || queue.exclusive { "temporary" } else { "made by STOMP" };
            scene.add(Node { declared: false, is_temporary: true, ..node(id, caption.into()) });
            for binding in broker.router().bindings_to(&Destination::Queue(queue.name.clone())) {
                let key = binding_text(binding, &self.type_of(&binding.source));
                scene.edge((&**binding).into()).note = Some(key);
            }
        }
    }

    fn add_clients(&self, scene: &mut Scene) {
        for client in self.vhost().clients.iter() {
            let trouble = self.playback.trouble(&client.name).map(String::from);
            let caption = if trouble.is_some() && client.producer().is_none() {
                "not connected".into()
            } else {
                captions::of_client(client)
            };
            let ghost = trouble.or((!client.is_connected).then(|| "It is not connected.".into()));
            scene.add(Node { ghost, ..node(client.id(), caption) });
            client.edge().map(|edge| scene.edge(edge));
            match &client.role {
                Role::Producer(it) => {
                    if let Some(Destination::Queue(name)) = &it.target {
                        scene.add_by_name(name)
                    }
                }
                Role::Stomp(it) => {
                    let queues = self
                        .playback
                        .shown()
                        .client(&client.name)
                        .into_iter()
                        .flat_map(|it| it.consuming.values());
                    for queue in queues.map(|name| Kind::Queue.named(name)) {
                        if scene.nodes.contains_key(&queue) {
                            scene.edge(Link::Consume.between(queue, client.id()));
                        }
                    }
                    if let Ok(message) =
                        crate::broker::stomp::message_of(&it.send, &self.vhost().topic_exchange())
                    {
                        scene.edge(
                            Link::Publish
                                .between(client.id(), Kind::Exchange.named(&message.exchange)),
                        );
                        if message.exchange.is_empty()
                            && scene.nodes.contains_key(&Kind::Queue.named(&message.routing_key))
                        {
                            scene.add_by_name(&message.routing_key);
                        }
                    }
                }
                Role::Consumer(_) => {}
            }
        }
        for edge in &self.playback.shown().trodden {
            let is_there = |id: &NodeId| id.is_predeclared() || scene.nodes.contains_key(id);
            if is_there(&edge.from) && is_there(&edge.to) {
                scene.edge(edge.clone());
            }
        }
    }

    fn why_ghost(&self, id: &NodeId) -> Option<String> {
        let refused =
            self.playback.refusal(id).map(|refusal| format!("The broker refused it. {refusal}"));
        let gone = || self.playback.shown().why_gone(id);
        refused.or_else(|| gone().map(|why| format!("The broker deleted it: {}.", why.reason())))
    }

    /// The default and `amq.*` exchanges appear once they are used.
    fn add_built_ins(&self, scene: &mut Scene) {
        for id in self.vhost().places.keys().filter(|id| id.is_predeclared()) {
            self.add_implied(scene, id.clone());
        }
        for message in self.messages_in_use() {
            let from = Kind::Exchange.named(&message.exchange);
            if from.is_predeclared() {
                self.add_implied(scene, from.clone());
            }
            if message.exchange.is_empty() {
                for queue in message.keys().iter().map(|key| Kind::Queue.named(key)) {
                    if scene.nodes.contains_key(&queue) {
                        scene.edge(Link::QueueName.between(from.clone(), queue));
                    }
                }
            }
        }
    }

    /// Adds a node that something refers to, unless it is there.
    fn add_implied(&self, scene: &mut Scene, id: NodeId) {
        if scene.nodes.contains_key(&id) {
            return;
        }
        let built_in = id.is_predeclared().then(|| self.vhost().any_exchange(&id.name)).flatten();
        let (caption, ghost) = match built_in {
            Some(exchange) => (format!("{} · built in", exchange.kind.as_str()), None),
            None if self.playback.declared().presumed.contains(&id) => {
                let caveat = Caveat::PresumedNode { node: id.clone() };
                ("not in the export".into(), Some(caveat.to_string()))
            }
            None => (
                "not declared".into(),
                Some("Something refers to it, but it is not declared.".into()),
            ),
        };
        scene.add(Node { ghost, declared: false, ..node(id, caption) });
    }

    fn add_labels(&self, scene: &mut Scene) {
        let vhost = self.vhost();
        let exchanges = vhost.exchanges.iter().cloned().chain(Exchange::predeclared().map(Rc::new));
        scene.exchange_types = exchanges.map(|it| (it.name.clone(), it.kind.clone())).collect();
        for edge in scene.edges.values_mut().map(Rc::make_mut) {
            let kind =
                scene.exchange_types.get(&edge.id.from.name).unwrap_or(&ExchangeType::Direct);
            let whole = Item::Edge(edge.id.clone());
            edge.labels = match edge.id.link {
                _ if edge.bindings.is_empty() && edge.note.is_some() => {
                    edge.note.iter().map(|note| label(whole.clone(), note)).collect()
                }
                Link::Binding if edge.bindings.len() > MAX_LABELS => {
                    vec![label(whole, &format!("{} bindings", edge.bindings.len()))]
                }
                Link::Binding => {
                    let texts = edge
                        .bindings
                        .iter()
                        .map(|it| (Item::Binding(it.clone()), binding_text(it, kind)));
                    let is_alone = edge.bindings.len() == 1;
                    let texts = texts.filter(|(_, text)| !(is_alone && text == ANY_KEY));
                    texts.map(|(item, text)| label(item, &text)).collect()
                }
                Link::QueueName => vec![label(whole, "by name")],
                _ => Vec::new(),
            };
        }
    }
}

pub(super) fn node(id: NodeId, caption: String) -> Node {
    let title = Font::Title.wrap(id.title(), ONE_LINE_WIDTH, MAX_TITLE_WIDTH);
    let caption = Font::Caption.fit(&caption, MAX_TITLE_WIDTH);
    let title_width = title.lines().map(|line| Font::Title.width(line)).fold(0.0, f64::max);
    let caption_width = Font::Caption.width(&caption);
    let size = match id.kind {
        // The count sits beside the name, and the caption under the slots.
        Kind::Queue => {
            let width = (title_width + 66.0).max(caption_width + 24.0).max(150.0);
            Size::new(width, if caption.is_empty() { 58.0 } else { 80.0 })
        }
        Kind::Exchange => Size::new((title_width.max(caption_width) + 48.0).max(136.0), 56.0),
        // Senders have a button on the left, and receivers a row of messages below.
        Kind::Producer => Size::new((title_width.max(caption_width) + 62.0).max(128.0), 48.0),
        Kind::Consumer => Size::new((title_width.max(caption_width) + 30.0).max(140.0), 72.0),
        Kind::Stomp => Size::new((title_width.max(caption_width) + 56.0).max(140.0), 72.0),
    };
    let size = size + Size::new(0.0, if title.contains('\n') { Node::LINE } else { 0.0 });
    let area = ((size / 2.0).ceil() * 2.0).to_rect();
    Node { id, area, title, caption, ghost: None, declared: true, is_temporary: false }
}

fn label(item: Item, text: &str) -> Label {
    let text = Font::Code.fit(text, MAX_LABEL_WIDTH);
    let width = (Font::Code.width(&text) + 18.0 + Label::MARK_WIDTH).ceil();
    Label { item, text, area: Size::new(width, Label::HEIGHT).to_rect() }
}

impl Scene {
    fn add(&mut self, node: Node) {
        self.nodes.insert(node.id.clone(), Rc::new(node));
    }

    fn add_by_name(&mut self, queue: &Name) {
        self.edge(
            Link::QueueName.between(NodeId::new(Kind::Exchange, ""), Kind::Queue.named(queue)),
        );
    }

    fn add_dead_letters(&mut self, queue: &NodeId, settings: &Settings) {
        let Some(exchange) = &settings.dead_letter_exchange else { return };
        let note = settings
            .dead_letter_key
            .as_ref()
            .map_or("dead letters".into(), |key| format!("dead: {key}"));
        self.edge(Link::DeadLetter.between(queue.clone(), Kind::Exchange.named(exchange))).note =
            Some(note);
        settings
            .dead_letter_key
            .iter()
            .filter(|_| exchange.is_empty())
            .for_each(|key| self.add_by_name(key));
    }

    /// Dead-letter edges merge on their way to an exchange, so one label can speak for them all.
    fn fold_dead_letter_labels(&mut self) {
        let mut arriving = vec![Vec::new(); self.nodes.len()];
        for (index, id) in self.edges.keys().enumerate() {
            if let (Link::DeadLetter, Some(to)) = (id.link, self.nodes.get_index_of(&id.to)) {
                arriving[to].push(index);
            }
        }
        for edges in arriving {
            let [others @ .., last] = &edges[..] else { continue };
            let are_alike = others.iter().all(|&it| self.edges[it].note == self.edges[*last].note);
            if are_alike || edges.len() > MAX_LABELS {
                others.iter().for_each(|&it| Rc::make_mut(&mut self.edges[it]).labels.clear());
            }
            if edges.len() > MAX_LABELS {
                let edge = Rc::make_mut(&mut self.edges[*last]);
                let text = format!("dead letters of {} queues", edges.len());
                edge.labels = vec![label(Item::Edge(edge.id.clone()), &text)];
            }
        }
    }

    fn edge(&mut self, id: EdgeId) -> &mut Edge {
        Rc::make_mut(self.edges.entry(id).or_insert_with_key(|id| {
            Rc::new(Edge {
                id: id.clone(),
                curve: Curve::default(),
                bindings: Vec::new(),
                note: None,
                labels: Vec::new(),
                bounds: Rect::ZERO,
            })
        }))
    }
}
