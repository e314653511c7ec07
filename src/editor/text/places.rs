//! The text form has no positions, so a document that is read from it inherits them.

use crate::document::{Document, Vhost};
use crate::topology::{EdgeId, Map, NodeId, Set};
use kurbo::Point;
use std::rc::Rc;

/// Nodes keep their places, also through a line that is cut and typed again.
pub(super) fn inherit(new: &mut Document, old: &Document, before_typing: Option<&Document>) {
    for (position, vhost) in new.vhosts.iter_mut().map(Rc::make_mut).enumerate() {
        let counterpart = |other: &Document| {
            other
                .vhost(&vhost.name)
                .ok()
                .or(other.vhosts.get(position))
                .cloned()
                .unwrap_or_default()
        };
        let earlier = before_typing.map(counterpart).unwrap_or_default();
        let old = counterpart(old);
        vhost.name_notes_after(&old);
        vhost.places = Rc::new(places(vhost, &old, &earlier));
        vhost.density = old.density;
    }
}

fn places(new: &Vhost, old: &Vhost, before_typing: &Vhost) -> Map<NodeId, Point> {
    let declared: Set<NodeId> = new.nodes().chain(new.annotations()).collect();
    let known = |id: &NodeId| old.places.get(id).or(before_typing.places.get(id)).copied();
    let mut vacated: Vec<NodeId> =
        old.nodes().chain(old.annotations()).filter(|id| !declared.contains(id)).collect();
    let mut places = Map::default();
    for id in &declared {
        // One that takes the place of another of its kind is taken to be that one, renamed.
        let predecessor = || {
            let position = vacated.iter().position(|gone| gone.kind == id.kind)?;
            old.places.get(&vacated.remove(position)).copied()
        };
        if let Some(centre) = known(id).or_else(predecessor) {
            places.insert(id.clone(), centre);
        }
    }
    let bindings = new.bindings.iter().map(|binding| EdgeId::from(&**binding));
    let edges = bindings.chain(new.clients.iter().flat_map(|client| client.edges()));
    let ends: Set<NodeId> = edges.flat_map(|edge| [edge.from, edge.to]).collect();
    for ghost in ends.into_iter().filter(|id| !declared.contains(id)) {
        // An old name that lives on as a ghost must not lie under its successor.
        if let Some(centre) = known(&ghost).filter(|centre| !places.values().any(|at| at == centre))
        {
            places.insert(ghost, centre);
        }
    }
    // The canvas proposes groups and shows descriptions, and the text has no line for either.
    for (id, centre) in old.places.iter() {
        if id.kind.is_annotation() && !old.declares(id) && !declared.contains(id) {
            places.insert(id.clone(), *centre);
        }
    }
    places
}
