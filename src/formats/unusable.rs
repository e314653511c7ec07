//! What a file brings that is kept and drawn, but carries no message.

use super::Note;
use crate::document::Document;
use crate::topology::{EdgeId, NodeId, Set};

/// For the summary of an import.
pub fn unusable(document: &Document) -> Vec<Note> {
    let (mut dangling, mut plugins) = (0, 0);
    for vhost in &document.vhosts {
        let declared: Set<NodeId> = vhost.nodes().collect();
        let exists = |id: NodeId| declared.contains(&id) || id.is_predeclared();
        for binding in vhost.bindings.iter() {
            let edge = EdgeId::from(&**binding);
            dangling += usize::from(!exists(edge.from) || !exists(edge.to));
        }
        plugins += vhost.exchanges.iter().filter(|it| !it.routing_type().is_simulated()).count();
    }
    let mut notes = Vec::new();
    if dangling > 0 {
        notes.push(Note::DanglingBindings(dangling));
    }
    if plugins > 0 {
        notes.push(Note::PluginExchanges(plugins));
    }
    notes
}
