//! Changes that touch several parts of a vhost and keep them consistent.

use super::references::{Renamer, rename_destination, rename_in_table, rename_reply_to};
use super::{Anchor, Omitted, Vhost};
use crate::topology::{Binding, Kind, Map, Message, Name, NodeId, Set, Table};
use kurbo::Vec2;
use std::rc::Rc;

/// New names for nodes.
pub(super) type Renames = Map<NodeId, Name>;

impl Vhost {
    /// `stem`, or else `stem-2`, `stem-3`… whichever no node of this kind has.
    pub(crate) fn unused_name(&self, kind: Kind, stem: &str) -> Name {
        let nodes = self.nodes().chain(self.annotations()).chain(self.places.keys().cloned());
        unused(
            stem,
            &nodes
                .filter(|node| node.kind == kind || node.kind.is_client() && kind.is_client())
                .map(|node| node.name)
                .collect(),
        )
    }

    /// Renames a node, and every reference to it.
    pub fn rename(&mut self, node: &NodeId, name: &Name) {
        let may_merge =
            self.bindings.iter().any(|it| it.source == *name || it.destination.name() == name);
        self.rename_all(&Renames::from_iter([(node.clone(), name.clone())]));
        if may_merge {
            self.bindings.remove_duplicates();
        }
    }

    pub(super) fn rename_all(&mut self, renames: &Renames) {
        let new: Renamer = &|kind, name| renames.get(&NodeId::new(kind, name)).cloned();
        let rename = |kind: Kind, name: &mut Name| *name = new(kind, name).unwrap_or(name.clone());
        self.comments.reanchor(&|anchor| Some(renamed_anchor(anchor, new)));
        // Only what has one of the old names in it is copied, which in a large vhost is little.
        let old: Set<Name> = renames.keys().map(|node| node.name.clone()).collect();
        let mentions = |name: &Name, arguments: &Table| {
            old.contains(name)
                || arguments
                    .iter()
                    .any(|(_, value)| value.as_text().is_some_and(|text| old.contains(text)))
        };
        self.exchanges.update_among(&|it| mentions(&it.name, &it.arguments), &|exchange| {
            rename(Kind::Exchange, &mut exchange.name);
            rename_in_table(&mut exchange.arguments, "x-", new);
        });
        self.queues.update_among(&|it| mentions(&it.name, &it.arguments), &|queue| {
            rename(Kind::Queue, &mut queue.name);
            rename_in_table(&mut queue.arguments, "x-", new);
        });
        self.bindings.update_among(
            &|it| old.contains(&it.source) || old.contains(it.destination.name()),
            &|binding| rename_in_binding(binding, new),
        );
        self.messages.update_all(&|message| rename_in_message(message, new));
        self.expectations.update_all(&|it| {
            rename_in_message(&mut it.message, new);
            it.queues.iter_mut().for_each(|queue| rename(Kind::Queue, queue));
        });
        self.policies.update_all(&|it| rename_in_table(&mut it.definition, "", new));
        self.clients.update_all(&|it| it.follow_renames(new));
        self.rename_in_annotations(renames);
        if let Some(name) = &mut self.stomp_topic_exchange {
            rename(Kind::Exchange, name);
        }
        for at in 0..self.origin.omitted.len() {
            if let Omitted::BindingOrder { exchange } = &self.origin.omitted[at]
                && let Some(exchange) = new(Kind::Exchange, exchange)
            {
                Rc::make_mut(&mut self.origin).omitted[at] = Omitted::BindingOrder { exchange };
            }
        }
        let places = self.places.iter().map(|(node, centre)| {
            (node.kind.named(renames.get(node).unwrap_or(&node.name)), *centre)
        });
        self.places = Rc::new(places.collect());
    }

    /// Removes nodes, and whatever leads to or from them. A group's members stay, and so does a
    /// note about what is removed.
    pub fn remove_nodes(&mut self, nodes: &Set<NodeId>) {
        let gone = |kind: Kind, name: &Name| nodes.contains(&kind.named(name));
        self.exchanges.remove_where(|it| gone(Kind::Exchange, &it.name));
        self.queues.remove_where(|it| gone(Kind::Queue, &it.name));
        self.messages.remove_where(|it| gone(Kind::Exchange, &it.exchange));
        self.clients.remove_where(|it| nodes.contains(&it.id()));
        self.groups.remove_where(|it| nodes.contains(&it.id()));
        self.notes.remove_where(|it| nodes.contains(&it.id()));
        self.leave_groups(nodes);
        self.remove_edges(&|edge| nodes.contains(&edge.from) || nodes.contains(&edge.to));
        Rc::make_mut(&mut self.places).retain(|node, _| !nodes.contains(node));
    }

    /// Copies nodes with their bindings, and returns the copies. What joined two originals joins
    /// their copies; what joined an original to another node joins its copy to that node. A
    /// group is copied with its members.
    pub fn duplicate(&mut self, nodes: &Set<NodeId>, offset: Vec2) -> Vec<NodeId> {
        let mut nodes = nodes.clone();
        for group in self.groups.iter() {
            if nodes.contains(&group.id()) {
                nodes.extend(group.members.iter().cloned());
            }
        }
        let declared = || self.nodes().chain(self.annotations());
        let mut taken: Set<Name> =
            declared().chain(self.places.keys().cloned()).map(|it| it.name).collect();
        let mut renames = Renames::default();
        for node in declared().filter(|node| nodes.contains(node) && !node.is_predeclared()) {
            let name = unused(&node.name, &taken);
            taken.insert(name.clone());
            renames.insert(node, name);
        }
        let copied = |kind: Kind, name: &Name| renames.contains_key(&kind.named(name));
        let mut copies = self.clone();
        copies.exchanges.remove_where(|it| !copied(Kind::Exchange, &it.name));
        copies.queues.remove_where(|it| !copied(Kind::Queue, &it.name));
        copies.clients.remove_where(|it| !renames.contains_key(&it.id()));
        copies.bindings.remove_where(|binding| {
            !copied(Kind::Exchange, &binding.source)
                && !renames.contains_key(&NodeId::from(&binding.destination))
        });
        copies.groups.remove_where(|it| !renames.contains_key(&it.id()));
        copies.groups.update_all(&|group| group.members.retain(|it| renames.contains_key(it)));
        copies.notes.remove_where(|it| !renames.contains_key(&it.id()));
        Rc::make_mut(&mut copies.places).retain(|node, _| renames.contains_key(node));
        copies.rename_all(&renames);
        copies.clients.update_all(&super::Client::forget_observation);

        for exchange in copies.exchanges.iter() {
            self.exchanges.push(exchange.clone());
        }
        for queue in copies.queues.iter() {
            self.queues.push(super::Observed::without(queue));
        }
        for client in copies.clients.iter() {
            self.clients.push(client.clone());
        }
        for binding in copies.bindings.iter() {
            self.bindings.push(binding.clone());
        }
        self.add_copied_annotations(&copies, &renames);
        for (node, centre) in copies.places.iter() {
            self.place(node.clone(), *centre + offset);
        }
        copies.nodes().chain(copies.annotations()).collect()
    }
}

fn rename_in_binding(binding: &mut Binding, new: Renamer) {
    if let Some(name) = new(Kind::Exchange, &binding.source) {
        binding.source = name;
    }
    rename_destination(&mut binding.destination, new);
}

pub(super) fn rename_in_message(message: &mut Message, new: Renamer) {
    rename_reply_to(message, new);
    // The default exchange finds a queue by name, so such a key is a reference too.
    let (kind, name) = if message.exchange.is_empty() {
        (Kind::Queue, &mut message.routing_key)
    } else {
        (Kind::Exchange, &mut message.exchange)
    };
    if let Some(renamed) = new(kind, name) {
        *name = renamed;
    }
}

fn renamed_anchor(anchor: &Anchor, new: Renamer) -> Anchor {
    let mut anchor = anchor.clone();
    match &mut anchor {
        Anchor::Node(node) => node.name = new(node.kind, &node.name).unwrap_or(node.name.clone()),
        Anchor::Binding(binding) => rename_in_binding(Rc::make_mut(binding), new),
        Anchor::Send(client, _) | Anchor::Subscribe(client, _) => {
            if let Some(name) = new(Kind::Producer, client).or_else(|| new(Kind::Stomp, client)) {
                *client = name;
            }
        }
        Anchor::Top | Anchor::End | Anchor::Policy(_) | Anchor::Nth(..) => {}
    }
    anchor
}

fn unused(wanted: &str, taken: &Set<Name>) -> Name {
    /// Leaves room for a number within AMQP's limit.
    const MAX_STEM_BYTES: usize = 240;
    if !taken.contains(wanted) {
        return wanted.into();
    }
    let numbered = wanted.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let stem = &stem[..stem.floor_char_boundary(MAX_STEM_BYTES)];
    let mut candidates = (2..).map(|number| Name::from(format!("{stem}-{number}")));
    candidates.find(|name| !taken.contains(name)).unwrap_or_default()
}
