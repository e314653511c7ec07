//! What it means to join one node to another.

use super::editing::{self, new_id};
use crate::broker::rules;
use crate::editor::{CanvasMsg, Context, Edit, Msg, Out};
use crate::exchange_types::Terms;
use crate::playback::Tone;
use crate::player::{ChromeMsg, DiagramMsg, Failure, Handled};
use crate::scene::{Item, Port};
use crate::topology::{Binding, Destination, ExchangeType, Kind, Link, NodeId};
use kurbo::{Point, Vec2};
use std::rc::Rc;

/// A wire that ends on no node, and this near its own, makes nothing.
const SLIP: f64 = 40.0;

/// A connection being drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub from: NodeId,
    pub port: Port,
    /// On the canvas.
    pub end: Point,
    pub target: Option<NodeId>,
}

impl Wire {
    /// How to finish one that the keys have started.
    pub const KEYS: &str = "Arrows choose another, Enter confirms, Escape cancels.";

    /// One that ends where there is room for a new node.
    pub(super) fn to_new_node(from: &NodeId, port: Port, cx: Context) -> Wire {
        let end = cx.scene().room_after(from, port) - new_node_offset(port);
        Wire { from: from.clone(), port, end, target: None }
    }

    /// That of the node that it makes if it has no target.
    pub fn new_centre(&self) -> Point {
        self.end + new_node_offset(self.port)
    }

    /// Whether releasing it would work, and a sentence on what that would do.
    pub fn hint(&self, cx: Context) -> (bool, String) {
        let kind = self.port.default_target_kind(self.from.kind);
        let (target, to) = match &self.target {
            Some(target) => (target.clone(), target.title().into()),
            None => (new_id(kind, cx), format!("a new {}", kind.noun())),
        };
        let from = self.from.title();
        match check_connection(&self.from, &target, self.port, cx) {
            Err(cause) => (false, cause.to_string()),
            Ok(Link::Alternate) => (true, format!("Send what {from} cannot route to {to}.")),
            Ok(Link::DeadLetter) => (true, format!("Send the dead letters of {from} to {to}.")),
            Ok(Link::Publish) if self.from.kind == Kind::Consumer => {
                (true, format!("Have {from} publish to {to} after its work."))
            }
            Ok(_) => (true, format!("Connect {from} to {to}.")),
        }
    }

    pub(super) fn finish(self, cx: Context, out: &mut Out) {
        let Some(source) = cx.scene().nodes.get(&self.from) else { return };
        let at = Some(self.new_centre());
        let Wire { from, port, end, target } = self;
        match target {
            Some(to) => out.send(CanvasMsg::Connect { from, to, port }),
            None if source.area.inset(SLIP).contains(end) => {}
            None => out.send(CanvasMsg::ConnectToNew { from, port, at }),
        }
    }
}

/// From where a wire ends to the centre of the node that it makes there.
fn new_node_offset(port: Port) -> Vec2 {
    match port {
        Port::Onward => Vec2::new(70.0, 0.0),
        Port::Aside => Vec2::new(0.0, 28.0),
    }
}

/// What this connection would be, or why there can be none.
pub fn check_connection(
    from: &NodeId,
    to: &NodeId,
    port: Port,
    cx: Context,
) -> Result<Link, Failure> {
    check_end(from)?;
    check_end(to)?;
    let is_temporary = |id| cx.scene().nodes.get(id).is_some_and(|node| node.is_temporary);
    if is_temporary(from) || is_temporary(to) {
        return Err(
            "A STOMP frame or a shovel made this queue, so it is not part of the diagram.".into()
        );
    }
    let link = match port {
        Port::Onward if to.kind == Kind::Queue && needs_queue(from, cx) => Link::Consume,
        Port::Onward => onward_link(from, to)?,
        Port::Aside if cx.vhost().declares(from) => side_link(from, to)?,
        Port::Aside => return Err("Only a node that you declare can have such a route.".into()),
    };
    if link == Link::Binding {
        let kind = cx.scene().type_of(&from.name);
        let blank = Binding::new(&from.name, destination(to), "");
        rules::check_binding(&kind.rules().new_binding(blank, &|_| false), kind)?;
    }
    Ok(link)
}

/// Whether it is a consumer with nothing to read. Joining it to a queue then gives it that.
fn needs_queue(node: &NodeId, cx: Context) -> bool {
    node.kind == Kind::Consumer
        && cx.vhost().client(&node.name).is_some_and(|it| it.edge().is_none())
}

pub(super) fn check_end(node: &NodeId) -> Result<(), &'static str> {
    match node.kind {
        Kind::Group => Err("A group takes no messages. Open it, and connect one of its members."),
        Kind::Note => Err("A note takes no messages. Tie it to a node under “Tied to” in Inspect."),
        _ => Ok(()),
    }
}

fn side_link(from: &NodeId, to: &NodeId) -> Result<Link, &'static str> {
    match (from.kind, to.kind) {
        (Kind::Exchange, Kind::Exchange) if !to.name.is_empty() => Ok(Link::Alternate),
        (Kind::Exchange, _) => {
            Err("An alternate route ends at an exchange, and not at the default one.")
        }
        (Kind::Queue, Kind::Exchange | Kind::Queue) => Ok(Link::DeadLetter),
        (Kind::Consumer, _) => Err("Dead letters leave a queue. To park a message, see Inspect."),
        _ => Err("Dead letters go to an exchange or a queue."),
    }
}

fn onward_link(from: &NodeId, to: &NodeId) -> Result<Link, &'static str> {
    use Kind::{Consumer, Exchange, Producer, Queue, Shovel, Stomp, Upstream};
    match (from.kind, to.kind) {
        (Exchange, Exchange | Queue) => Ok(Link::Binding),
        (Producer | Consumer | Stomp | Shovel, Exchange) if to.name.is_empty() => {
            Err("Connect it to the queue instead. The default exchange takes it there.")
        }
        (Producer | Consumer | Stomp | Shovel, Exchange | Queue) => Ok(Link::Publish),
        (Upstream, _) | (_, Upstream) => Err("A policy says what is federated with an upstream."),
        (Exchange, Stomp | Shovel) if !from.name.is_empty() => Ok(Link::Consume),
        (Queue, Consumer | Stomp | Shovel) => Ok(Link::Consume),
        (Queue, Exchange | Queue) => Err("A binding starts at an exchange: a queue only holds \
            messages. For dead letters, drag from the dashed handle below it."),
        (_, Consumer) => Err("A consumer reads from a queue, and from nothing else."),
        _ => Err("Clients do not talk to each other. Messages go through an exchange and a queue."),
    }
}

/// With `new_at`, it makes `to` there first.
pub(super) fn join(
    from: NodeId,
    to: NodeId,
    port: Port,
    new_at: Option<Point>,
    cx: Context,
    out: &mut Out,
) -> Handled {
    let link = check_connection(&from, &to, port, cx)?;
    let has_terms = cx.scene().type_of(&from.name).rules().terms() != Terms::Nothing;
    let binding = (link == Link::Binding).then(|| new_binding(&from, &to, cx));
    let mut edits = Vec::new();
    if let Some(centre) = new_at {
        // What is turned aside is usually all wanted, whatever its key.
        let kind = if port == Port::Aside { ExchangeType::Fanout } else { ExchangeType::Topic };
        edits.push(Edit::AddNode(to.clone(), kind));
        edits.push(Edit::Place(vec![(to.clone(), centre)]));
    }
    edits.push(match &binding {
        Some(binding) => Edit::AddBinding(binding.clone()),
        None => Edit::Link(link.between(from.clone(), to.clone())),
    });
    out.send(ChromeMsg::DismissNotice);
    out.send(Edit::All(edits));
    if new_at.is_some() {
        editing::keep_few_in_sight(cx, out);
    } else if *cx.scene().stand_in(&to) != to {
        out.send(DiagramMsg::Approach(Item::Node(to.clone())));
    }

    let is_new = binding.as_ref().is_none_or(|binding| !cx.vhost().bindings.contains(binding));
    match binding {
        Some(binding) if has_terms => {
            out.send(CanvasMsg::EditInPlace { item: Item::Binding(binding), is_new });
            if new_at.is_some() {
                out.send(DiagramMsg::Reveal(Item::Node(to.clone())));
                out.send(CanvasMsg::NameNext(to));
            }
        }
        _ if new_at.is_some() => out.send(CanvasMsg::EditInPlace { item: Item::Node(to), is_new }),
        Some(binding) if is_new => out.send(Msg::pick(vec![Item::Binding(binding)])),
        Some(_) => {
            out.notify(Tone::Plain, "These two are bound already, and a fanout ignores keys.")
        }
        None => out.send(Msg::pick(vec![Item::Node(if to.kind.is_client() { to } else { from })])),
    }
    Ok(())
}

/// A binding that works as it is, and differs from the others between the pair where it can.
fn new_binding(from: &NodeId, to: &NodeId, cx: Context) -> Rc<Binding> {
    let blank = Binding::new(&from.name, destination(to), "");
    let is_taken = |binding: &Binding| cx.vhost().bindings.iter().any(|other| **other == *binding);
    Rc::new(cx.scene().type_of(&from.name).rules().new_binding(blank, &is_taken))
}

fn destination(node: &NodeId) -> Destination {
    node.as_destination().unwrap_or(Destination::Queue(node.name.clone()))
}
