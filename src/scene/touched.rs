//! Finds the nodes that an edit touches, and cuts the part of a vhost that decides how they look.

use crate::document::{List, Producer, Vhost};
use crate::topology::{EdgeId, Kind, Map, NodeId, Set};
use kurbo::Point;
use std::rc::Rc;

/// Nodes that are to be drawn again, with every edge at them. Some may have gone, or never been.
pub(super) type Touched = Set<NodeId>;

pub(super) fn is_at(edge: &EdgeId, nodes: &Touched) -> bool {
    is_among(&edge.to, nodes) || is_among(&edge.from, nodes)
}

/// An edit asks this of every edge, and comparing a few names is quicker than hashing one.
fn is_among(id: &NodeId, nodes: &Set<NodeId>) -> bool {
    if nodes.len() <= 8 { nodes.iter().any(|node| node == id) } else { nodes.contains(id) }
}

/// `None` if the edit may change any node, as a policy, a STOMP client, a link or a reply can.
pub(super) fn by_edit(old: &Vhost, new: &Vhost) -> Option<Touched> {
    let is_local = old.policies == new.policies
        && old.messages == new.messages
        && old.density == new.density
        && old.places.is_empty() == new.places.is_empty()
        && old.groups.len() == new.groups.len()
        && !old.has_replier()
        && !new.has_replier()
        && Rc::ptr_eq(&old.origin, &new.origin)
        && old.clients.iter().chain(new.clients.iter()).all(|client| {
            let gets_replies = client.producer().is_some_and(Producer::gets_replies);
            client.stomp().is_none() && !client.id().kind.is_link() && !gets_replies
        });
    if !is_local {
        return None;
    }
    let mut touched = Touched::default();
    for exchange in new.exchanges.unshared_with(&old.exchanges) {
        touched.insert(Kind::Exchange.named(&exchange.name));
    }
    for queue in new.queues.unshared_with(&old.queues) {
        touched.insert(Kind::Queue.named(&queue.name));
    }
    // A binding's label stands in front of its destination.
    for binding in new.bindings.unshared_with(&old.bindings) {
        touched.insert(NodeId::from(&binding.destination));
    }
    for client in new.clients.unshared_with(&old.clients) {
        touched.insert(client.id());
        // The consumers of one queue can shut each other out.
        touched.extend(client.edge().map(|edge| edge.from));
    }
    for group in new.groups.unshared_with(&old.groups) {
        touched.insert(group.id());
    }
    for note in new.notes.unshared_with(&old.notes) {
        touched.insert(note.id());
        touched.extend(note.about.clone());
    }
    if !Rc::ptr_eq(&old.places, &new.places) {
        add_moved(&old.places, &new.places, &mut touched);
    }
    Some(touched)
}

/// Adds the nodes whose positions differ.
pub(super) fn add_moved(old: &Map<NodeId, Point>, new: &Map<NodeId, Point>, touched: &mut Touched) {
    for (these, those) in [(old, new), (new, old)] {
        // Both are mostly in one order, which saves looking a node up.
        let mut next = 0;
        for (id, centre) in these {
            let is_next = those.get_index(next).is_some_and(|(other, _)| other == id);
            let found = if is_next { Some(next) } else { those.get_index_of(id) };
            if found.is_none_or(|at| those[at] != *centre) {
                touched.insert(id.clone());
            }
            next = found.map_or(next, |at| at + 1);
        }
    }
}

/// The touched nodes with their bindings, and their `neighbours`, whose settings may lead to them.
pub(super) fn excerpt(vhost: &Vhost, touched: &Touched, neighbours: &Set<NodeId>) -> Vhost {
    let is_wanted = |id: NodeId| is_among(&id, touched) || is_among(&id, neighbours);
    let built_in = touched.iter().filter(|id| id.is_predeclared());
    let places = built_in.filter_map(|id| Some((id.clone(), *vhost.places.get(id)?)));
    Vhost {
        exchanges: only(&vhost.exchanges, &|it| is_wanted(Kind::Exchange.named(&it.name))),
        queues: only(&vhost.queues, &|it| is_wanted(Kind::Queue.named(&it.name))),
        bindings: only(&vhost.bindings, &|it| is_at(&it.into(), touched)),
        clients: only(&vhost.clients, &|it| is_wanted(it.id())),
        groups: only(&vhost.groups, &|it| touched.contains(&it.id())),
        places: Rc::new(places.collect()),
        notes: vhost.notes.clone(),
        messages: vhost.messages.clone(),
        ..Vhost::default()
    }
}

fn only<T>(list: &List<T>, is_wanted: &dyn Fn(&T) -> bool) -> List<T> {
    let mut wanted = List::default();
    for item in list.iter().filter(|item| is_wanted(item)) {
        wanted.push(item.clone());
    }
    wanted
}
