//! Adding, changing and removing nodes and bindings, each checked as the broker would.

use crate::broker::rules;
use crate::document::{Client, Role, Vhost};
use crate::editor::{Editor, Item};
use crate::playback::Tone;
use crate::topology::{Binding, Exchange, ExchangeType, Kind, Name, NodeId, Queue, plural};
use kurbo::{Point, Vec2};
use std::rc::Rc;

/// Adds a node with the usual settings.
pub(in crate::editor) fn declare(vhost: &mut Vhost, id: &NodeId, kind: ExchangeType) {
    let role = match id.kind {
        Kind::Exchange => return vhost.exchanges.push(Exchange::new(&id.name, kind)),
        Kind::Queue => return vhost.queues.push(Queue::new(&id.name)),
        Kind::Producer => Role::Producer(Default::default()),
        Kind::Consumer => Role::Consumer(Default::default()),
        Kind::Stomp => Role::Stomp(Default::default()),
    };
    vhost.clients.push(Client::new(&id.name, role));
}

impl Editor {
    pub(in crate::editor) fn new_id(&self, kind: Kind) -> NodeId {
        kind.named(&self.vhost().unused_name(kind, kind.as_str()))
    }

    /// Adds a node at a point of the canvas, or where there is room, with its name ready to type.
    pub fn add(&mut self, kind: Kind, at: Option<Point>) {
        self.abandon_gesture();
        self.notice = None;
        let (id, centre) = (self.new_id(kind), at.unwrap_or_else(|| self.room_for(kind)));
        self.edit(|vhost| {
            declare(vhost, &id, ExchangeType::Topic);
            vhost.place(id.clone(), centre);
        });
        // On a phone, panning to the new node would push the others out of sight.
        if at.is_none() && self.viewport.is_narrow() && (2..=8).contains(&self.scene.nodes.len()) {
            self.fit();
        }
        self.edit_in_place(Item::Node(id), true);
    }

    /// Makes a ghost real.
    pub(in crate::editor) fn declare_again(&mut self, id: &NodeId) {
        if self.vhost().declares(id) {
            self.playback.declare_nodes(&[id.clone()].into_iter().collect());
            self.playback.connect_clients();
            self.redraw();
        } else {
            self.edit(|vhost| declare(vhost, id, ExchangeType::Topic));
        }
    }

    pub fn rename(&mut self, id: &NodeId, typed: &str) -> Result<(), String> {
        let name = rules::stripped(&typed.into());
        if name == id.name {
            return Ok(());
        }
        let renamed = id.kind.named(&name);
        if name.trim().is_empty() {
            return Err(format!("The {} needs a name.", id.kind.noun()));
        } else if self.vhost().declares(id) && renamed.is_predeclared() {
            return Err(format!("“{name}” is built in. Choose it under “To” and it appears."));
        } else if self.vhost().declares(id) && self.vhost().declares(&renamed) {
            return Err(format!("Another {} is named “{name}”.", id.kind.noun()));
        } else if id.kind.is_client() && self.vhost().client(&name).is_some() {
            return Err(format!("Another client is named “{name}”."));
        } else if id.kind.is_client() {
            rules::check_length("name", &name)?;
        } else if !renamed.is_predeclared() {
            rules::check_unreserved(&name)?;
        }
        if id.kind == Kind::Exchange {
            self.composer.retarget(&id.name, Some(&name));
        }
        self.rename_in_focus(id, &renamed);
        self.follow_item(&Item::Node(id.clone()), Item::Node(renamed.clone()));
        // Where a node and a ghost become one, the node stays put unless nothing holds it there.
        let (real, ghost) = if self.vhost().declares(id) { (id, &renamed) } else { (&renamed, id) };
        let keeper = if self.is_bound(real) { real } else { ghost };
        let place = self.vhost().places.get(keeper).copied();
        self.edit(|vhost| {
            vhost.rename(id, &name);
            place.into_iter().for_each(|centre| vhost.place(renamed.clone(), centre));
        });
        self.reveal(&Item::Node(renamed));
        Ok(())
    }

    /// Keeps an item selected through a change to what identifies it.
    fn follow_item(&mut self, old: &Item, new: Item) {
        if let Some(inline) = self.inline.as_mut().filter(|inline| inline.item == *old) {
            inline.item = new.clone();
        }
        if self.selection.shift_remove(old) {
            self.selection.insert(new);
        }
    }

    pub fn change_exchange(
        &mut self,
        name: &Name,
        change: impl FnOnce(&mut Exchange),
    ) -> Result<(), String> {
        let Some(mut exchange) = self.vhost().exchange(name).map(|it| (**it).clone()) else {
            return Ok(());
        };
        change(&mut exchange);
        rules::check_exchange(&exchange, self.playback.broker().config())?;
        self.edit(|vhost| {
            vhost.exchanges.update_where(|it| it.name == *name, |it| *it = exchange.clone())
        });
        Ok(())
    }

    pub fn change_queue(
        &mut self,
        name: &Name,
        change: impl FnOnce(&mut Queue),
    ) -> Result<(), String> {
        let Some(old) = self.vhost().queue(name).cloned() else { return Ok(()) };
        let mut queue = (*old).clone();
        change(&mut queue);
        rules::check_queue(&queue, self.playback.broker().config())?;

        self.edit(|vhost| {
            vhost.queues.update_where(|it| it.name == *name, |it| *it = queue.clone())
        });
        Ok(())
    }

    pub fn change_binding(
        &mut self,
        old: &Rc<Binding>,
        change: impl FnOnce(&mut Binding),
    ) -> Result<(), String> {
        let mut binding = (**old).clone();
        change(&mut binding);
        binding.lacks_key &= binding.key == old.key;
        rules::check_binding(&binding, &self.type_of(&binding.source))?;
        if binding != **old && self.vhost().bindings.iter().any(|other| **other == binding) {
            return Err("These two are already bound in just this way.".into());
        }
        self.follow_item(&Item::Binding(old.clone()), Item::Binding(Rc::new(binding.clone())));
        self.edit(|vhost| {
            vhost.bindings.update_where(|it| *it == **old, |it| *it = binding.clone())
        });
        Ok(())
    }

    pub fn delete_selection(&mut self) {
        let (items, nodes) = (self.selection.clone(), self.selected_nodes());
        let said = match self.selected() {
            Some(item) => self.describe(item),
            None => plural(items.len(), "item"),
        };
        for exchange in nodes.iter().filter(|id| id.kind == Kind::Exchange) {
            self.composer.retarget(&exchange.name, None);
        }
        self.edit(|vhost| {
            vhost.bindings.remove_where(|it| items.contains(&Item::Binding(Rc::new(it.clone()))));
            vhost.remove_edges(&|edge| items.contains(&Item::Edge(edge.clone())));
            vhost.remove_nodes(&nodes);
        });
        match self.selection.len() == items.len() {
            true => {
                self.notify(Tone::Warning, "This comes from the broker, a policy or a subscription, so it cannot be deleted here.")
            }
            false => self.announce(format!("Deleted {said}.")),
        }
    }

    pub fn duplicate_selection(&mut self) {
        let nodes = self.selected_nodes();
        let areas = nodes.iter().map(|id| self.scene.nodes[id].area);
        let Some(bounds) = areas.reduce(|all, one| all.union(one)) else { return };
        let offset = self.scene.room_near(bounds) - bounds.center();
        let mut copies = Vec::new();
        self.edit(|vhost| copies = vhost.duplicate(&nodes, offset));
        if self.focus.is_some() {
            // They were placed by their originals' positions in the whole diagram.
            self.loose.retain(|id, _| !copies.contains(id));
            self.redraw();
        }
        if let Some(first) = copies.first() {
            self.reveal(&Item::Node(first.clone()));
            self.select(copies.into_iter().map(Item::Node));
        }
    }

    pub(in crate::editor) fn nudge_selection(&mut self, by: Vec2) {
        let moved = |id: NodeId| (id.clone(), self.scene.nodes[&id].area.center() + by);
        self.set_places(self.selected_nodes().into_iter().map(moved).collect());
        if let Some(item) = self.selection.last().cloned() {
            self.reveal(&item);
        }
    }

    pub fn purge(&mut self, queue: &Name) {
        self.attempt(|editor| Ok(editor.playback.purge(queue)?));
        self.announce(format!("Purged {queue}."));
    }
}
