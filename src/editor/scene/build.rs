//! Decides which nodes, edges and labels there are, and how large.

use super::{Edge, Label, Node, Scene};
use crate::editor::{Editor, Item};
use crate::formats::text::write_pairs;
use crate::layout::Shape;
use crate::layout::text::Font;
use crate::routing::headers::{Mode, X_MATCH};
use crate::topology::{Binding, EdgeId, Exchange, ExchangeType, Kind, Link, Map, Name, NodeId};
use kurbo::{CubicBez, Point, Rect, Size};
use std::rc::Rc;

const MAX_TITLE_WIDTH: f64 = 230.0;
const MAX_LABEL_WIDTH: f64 = 250.0;
/// More bindings than this between one pair fold into a count.
const MAX_LABELS: usize = 4;

impl Editor {
    /// Builds the scene anew from the document and the playback.
    pub(in crate::editor) fn redraw(&mut self) {
        let mut scene = Scene { shape: self.playback.shown().shape, ..Scene::default() };
        self.add_declared(&mut scene);
        self.add_built_ins(&mut scene);
        let ends = scene.edges.keys().flat_map(|edge| [&edge.from, &edge.to]);
        for id in ends.cloned().collect::<Vec<_>>() {
            self.add_implied(&mut scene, id);
        }
        self.add_labels(&mut scene);
        self.place_nodes(&mut scene);
        scene.lay_edges();
        self.selection.retain(|item| scene.area_of(item).is_some());
        self.inline.take_if(|inline| scene.area_of(&inline.item).is_none());
        self.scene = scene;
    }

    fn add_declared(&self, scene: &mut Scene) {
        let vhost = self.vhost();
        for exchange in vhost.exchanges.iter() {
            let id = Kind::Exchange.named(&exchange.name);
            if let Some(alternate) = exchange.arguments.text(Exchange::ALTERNATE) {
                scene.edge(
                    Link::Alternate.between(id.clone(), NodeId::new(Kind::Exchange, alternate)),
                );
            }
            scene.add(Node { ghost: self.why_ghost(&id), ..node(id, exchange_caption(exchange)) });
        }
        for queue in vhost.queues.iter() {
            let id = Kind::Queue.named(&queue.name);
            scene.add(Node { ghost: self.why_ghost(&id), ..node(id, String::new()) });
        }
        for binding in vhost.bindings.iter() {
            scene.edge((&**binding).into()).bindings.push(binding.clone());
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
        let types: Map<Name, ExchangeType> =
            exchanges.map(|it| (it.name.clone(), it.kind.clone())).collect();
        for edge in scene.edges.values_mut().map(Rc::make_mut) {
            let kind = types.get(&edge.id.from.name).unwrap_or(&ExchangeType::Direct);
            let whole = Item::Edge(edge.id.clone());
            edge.labels = match edge.id.link {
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
                Link::Alternate => vec![label(whole, "alternate")],
            };
        }
    }
}

const ANY_KEY: &str = "(any key)";

/// What a binding asks of a message, on an exchange of this type.
pub fn binding_text(binding: &Binding, kind: &ExchangeType) -> String {
    match kind {
        ExchangeType::Headers => {
            let mut conditions = binding.arguments.clone();
            conditions.remove(X_MATCH);
            let mode = Mode::of(&binding.arguments).map_or("invalid", Mode::name);
            match conditions.is_empty() {
                true => format!("{mode}: (no conditions)"),
                false => format!("{mode}: {}", write_pairs(&conditions)),
            }
        }
        ExchangeType::Fanout if binding.key.is_empty() => ANY_KEY.into(),
        ExchangeType::Fanout => format!("{} (ignored)", binding.key),
        _ if binding.key.is_empty() => "(empty key)".into(),
        _ if binding.key.trim() != &*binding.key => format!("“{}”", binding.key),
        _ => binding.key.to_string(),
    }
}

fn exchange_caption(exchange: &Exchange) -> String {
    let notes = [
        (true, exchange.kind.as_str()),
        (exchange.internal, "internal"),
        (matches!(exchange.kind, ExchangeType::Other(_)), "not simulated"),
    ];
    notes
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, note)| *note)
        .collect::<Vec<_>>()
        .join(" · ")
}

pub(super) fn node(id: NodeId, caption: String) -> Node {
    let title = Font::Title.fit(id.title(), MAX_TITLE_WIDTH);
    let caption = Font::Caption.fit(&caption, MAX_TITLE_WIDTH);
    let (title_width, caption_width) = (Font::Title.width(&title), Font::Caption.width(&caption));
    let size = match id.kind {
        // The count sits beside the name, and the caption under the slots.
        Kind::Queue => {
            let width = (title_width + 66.0).max(caption_width + 24.0).max(150.0);
            Size::new(width, if caption.is_empty() { 58.0 } else { 74.0 })
        }
        Kind::Exchange => Size::new((title_width.max(caption_width) + 48.0).max(136.0), 56.0),
        _ => Size::new((title_width.max(caption_width) + 34.0).max(116.0), 48.0),
    };
    let area = ((size / 2.0).ceil() * 2.0).to_rect();
    Node { id, area, title, caption, ghost: None, declared: true }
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

    fn edge(&mut self, id: EdgeId) -> &mut Edge {
        Rc::make_mut(self.edges.entry(id).or_insert_with_key(|id| {
            Rc::new(Edge {
                id: id.clone(),
                shape: Shape::Vertical,
                curve: CubicBez::new(Point::ZERO, Point::ZERO, Point::ZERO, Point::ZERO),
                bindings: Vec::new(),
                labels: Vec::new(),
                bounds: Rect::ZERO,
            })
        }))
    }
}
