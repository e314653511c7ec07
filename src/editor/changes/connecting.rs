//! What it means to join one node to another.

use super::editing::declare;
use crate::broker::rules;
use crate::document::{Role, Vhost};
use crate::editor::{Editor, Item};
use crate::playback::Tone;
use crate::routing::headers::X_MATCH;
use crate::topology::{Binding, Destination, Exchange, ExchangeType, Kind, Link, NodeId};
use kurbo::Point;
use std::rc::Rc;

/// Which of a node's two handles a connection starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Onward,
    /// An alternate or a dead-letter route.
    Aside,
}

impl Editor {
    /// The kind of node that a connection makes when it ends on empty canvas.
    pub fn offspring(from: &NodeId, way: Way) -> Kind {
        match (from.kind, way) {
            (Kind::Producer, _) | (_, Way::Aside) => Kind::Exchange,
            (Kind::Queue, _) => Kind::Consumer,
            _ => Kind::Queue,
        }
    }

    /// What this connection would be, or why there can be none.
    pub fn check_connection(&self, from: &NodeId, to: &NodeId, way: Way) -> Result<Link, String> {
        use Kind::{Consumer, Exchange, Producer, Queue, Stomp};
        let is_temporary = |id| self.scene.nodes.get(id).is_some_and(|it| it.is_temporary);
        let refusal = match (from.kind, to.kind, way) {
            _ if is_temporary(from) || is_temporary(to) => {
                "A STOMP frame made this queue, so it is not part of the diagram."
            }
            (_, _, Way::Aside) if !self.vhost().declares(from) => {
                "Only a node that you declare can have such a route."
            }
            (Exchange, Exchange, Way::Aside) if !to.name.is_empty() => return Ok(Link::Alternate),
            (Queue, Exchange | Queue, Way::Aside) => return Ok(Link::DeadLetter),
            (Exchange, _, Way::Aside) => {
                "An alternate route ends at an exchange, and not at the default one."
            }
            (_, _, Way::Aside) => "Dead letters go to an exchange or a queue.",
            (Exchange, Exchange | Queue, _) => {
                let binding = Binding::new(&from.name, destination(to), "");
                rules::check_binding(&binding, &self.type_of(&from.name))?;
                return Ok(Link::Binding);
            }
            (Producer | Stomp, Exchange, _) if to.name.is_empty() => {
                "Connect it to the queue instead. The default exchange takes it there."
            }
            (Producer | Stomp, Exchange | Queue, _) => return Ok(Link::Publish),
            (Exchange, Stomp, _) if !from.name.is_empty() => return Ok(Link::Consume),
            (Queue, Consumer | Stomp, _) | (Consumer, Queue, _) => return Ok(Link::Consume),
            (Queue, Exchange | Queue, _) => {
                "A binding starts at an exchange: a queue only holds messages. For dead letters, drag from the dashed handle below it."
            }
            (_, Consumer, _) | (Consumer, ..) => {
                "A consumer reads from a queue, and from nothing else."
            }
            _ => "Clients do not talk to each other. Messages go through an exchange and a queue.",
        };
        Err(refusal.into())
    }

    pub fn connect(&mut self, from: &NodeId, to: &NodeId, way: Way) -> Result<(), String> {
        self.join(from, to, way, None)
    }

    /// Makes a node, at a point or where there is room, and connects `from` to it.
    pub fn connect_to_new(
        &mut self,
        from: &NodeId,
        way: Way,
        at: Option<Point>,
    ) -> Result<(), String> {
        let to = self.new_id(Editor::offspring(from, way));
        let centre = at.unwrap_or_else(|| self.room_after(from, way));
        self.join(from, &to, way, Some(centre))
    }

    fn join(
        &mut self,
        from: &NodeId,
        to: &NodeId,
        way: Way,
        new_at: Option<Point>,
    ) -> Result<(), String> {
        let link = self.check_connection(from, to, way)?;
        let binding = (link == Link::Binding).then(|| self.new_binding(from, destination(to)));
        let is_new = binding.as_ref().is_none_or(|it| !self.vhost().bindings.contains(it));
        self.notice = None;
        self.edit(|vhost| {
            if let Some(centre) = new_at {
                // What is turned aside is usually all wanted, whatever its key.
                declare(
                    vhost,
                    to,
                    if way == Way::Aside { ExchangeType::Fanout } else { ExchangeType::Topic },
                );
                vhost.place(to.clone(), centre);
            }
            match &binding {
                Some(binding) if is_new => vhost.bindings.push(binding.clone()),
                Some(_) => {}
                None => refer(vhost, from, to, link),
            }
        });
        if new_at.is_some() {
            self.reveal(&Item::Node(to.clone()));
        }
        match binding {
            Some(binding) if self.type_of(&from.name) != ExchangeType::Fanout => {
                self.edit_in_place(Item::Binding(binding), is_new)
            }
            _ if new_at.is_some() => self.edit_in_place(Item::Node(to.clone()), true),
            Some(binding) if is_new => self.select([Item::Binding(binding)]),
            Some(_) => {
                self.notify(Tone::Plain, "These two are bound already, and a fanout ignores keys.")
            }
            None => self.select([Item::Node(if to.kind.is_client() { to } else { from }.clone())]),
        }
        Ok(())
    }

    /// A binding that works as it is, and differs from the others between the pair where it can.
    fn new_binding(&self, from: &NodeId, to: Destination) -> Rc<Binding> {
        let mut binding = Binding::new(&from.name, to, "");
        let first_key = match self.type_of(&from.name) {
            ExchangeType::Fanout => return Rc::new(binding),
            ExchangeType::Headers => {
                binding.arguments.insert(X_MATCH, "all");
                return Rc::new(binding);
            }
            ExchangeType::Topic => "#".into(),
            _ => binding.destination.name().clone(),
        };
        binding.key = first_key;
        for number in 2.. {
            if !self.vhost().bindings.iter().any(|other| **other == binding) {
                break;
            }
            binding.key = format!("key-{number}").into();
        }
        Rc::new(binding)
    }
}

fn destination(node: &NodeId) -> Destination {
    node.as_destination().unwrap_or(Destination::Queue(node.name.clone()))
}

/// Makes a connection that is a setting of one of its ends.
fn refer(vhost: &mut Vhost, from: &NodeId, to: &NodeId, link: Link) {
    match link {
        Link::Alternate => vhost.exchanges.update_where(
            |it| it.name == from.name,
            |it| it.arguments.insert(Exchange::ALTERNATE, &*to.name),
        ),
        Link::DeadLetter => vhost.queues.update_where(
            |it| it.name == from.name,
            |it| it.dead_letter_to(Some(&destination(to))),
        ),
        _ => {
            let (client, other) = if from.kind.is_client() { (from, to) } else { (to, from) };
            let is_topic =
                vhost.any_exchange(&other.name).is_some_and(|it| it.kind == ExchangeType::Topic);
            let escaped = other.name.replace('/', "%2F");
            let path = match other.kind {
                Kind::Queue => format!("/amq/queue/{escaped}"),
                _ if link == Link::Consume && is_topic => format!("/exchange/{escaped}/#"),
                _ => format!("/exchange/{escaped}"),
            };
            vhost.clients.update_where(
                |it| it.name == client.name,
                |it| match &mut it.role {
                    Role::Producer(it) => it.target = other.as_destination(),
                    Role::Consumer(it) => it.queue = Some(other.name.clone()),
                    Role::Stomp(it) if link == Link::Consume => it.subscribe(&path),
                    Role::Stomp(it) => it.send.set("destination", Some(&path)),
                },
            );
        }
    }
}
