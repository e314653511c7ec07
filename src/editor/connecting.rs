//! What it means to join one node to another.

use super::editing::declare;
use super::{Editor, Item};
use crate::broker::rules;
use crate::playback::Tone;
use crate::routing::headers::X_MATCH;
use crate::topology::{Binding, Destination, ExchangeType, Kind, NodeId};
use kurbo::Point;
use std::rc::Rc;

impl Editor {
    /// The kind of node that a connection from `from` makes when it ends on empty canvas.
    pub fn offspring(from: &NodeId) -> Option<Kind> {
        (from.kind == Kind::Exchange).then_some(Kind::Queue)
    }

    /// Why the broker would refuse this connection, if it would.
    pub fn check_connection(&self, from: &NodeId, to: &NodeId) -> Result<(), String> {
        match (from.kind, to.as_destination()) {
            (Kind::Exchange, Some(destination)) => {
                let binding = Binding::new(&from.name, destination, "");
                Ok(rules::check_binding(&binding, &self.type_of(&from.name))?)
            }
            _ => Err("A binding starts at an exchange: a queue only holds messages. Drag from the exchange's handle.".into()),
        }
    }

    pub fn connect(&mut self, from: &NodeId, to: &NodeId) -> Result<(), String> {
        self.join(from, to, None)
    }

    /// Makes a node, at a point or where there is room, and connects `from` to it.
    pub fn connect_to_new(&mut self, from: &NodeId, at: Option<Point>) -> Result<(), String> {
        let to = self.new_id(Editor::offspring(from).unwrap_or(Kind::Queue));
        let centre = at.unwrap_or_else(|| self.room_after(from, to.kind));
        self.join(from, &to, Some(centre))
    }

    fn join(&mut self, from: &NodeId, to: &NodeId, new_at: Option<Point>) -> Result<(), String> {
        self.check_connection(from, to)?;
        let Some(destination) = to.as_destination() else { return Ok(()) };
        let binding = self.new_binding(from, destination);
        let is_fanout = self.type_of(&from.name) == ExchangeType::Fanout;
        let is_new = !self.vhost().bindings.contains(&binding);
        self.notice = None;
        self.edit(|vhost| {
            if let Some(centre) = new_at {
                declare(vhost, to);
                vhost.place(to.clone(), centre);
            }
            if is_new {
                vhost.bindings.push(binding.clone());
            }
        });
        if new_at.is_some() {
            self.reveal(&Item::Node(to.clone()));
        }
        match (is_fanout, new_at) {
            (false, _) => self.edit_in_place(Item::Binding(binding), is_new),
            (true, Some(_)) => self.edit_in_place(Item::Node(to.clone()), true),
            (true, None) if is_new => self.select([Item::Binding(binding)]),
            (true, None) => {
                self.notify(Tone::Plain, "These two are bound already, and a fanout ignores keys.")
            }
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
