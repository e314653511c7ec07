//! What a file brings that is kept and drawn, but carries no message.

use super::Note;
use crate::document::Document;
use crate::topology::{EdgeId, ExchangeType, NodeId, Set, plural};

/// For the summary of an import.
pub fn unusable(document: &Document) -> Vec<Note> {
    let (mut dangling, mut plugins) = (0, 0);
    for vhost in &document.vhosts {
        let declared: Set<NodeId> = vhost.nodes().collect();
        let exists = |id: NodeId| declared.contains(&id) || id.is_predeclared();
        for it in vhost.bindings.iter() {
            let edge = EdgeId::from(&**it);
            dangling += usize::from(!exists(edge.from) || !exists(edge.to));
        }
        plugins +=
            vhost.exchanges.iter().filter(|it| matches!(it.kind, ExchangeType::Other(_))).count();
    }
    [
        (dangling, "Drawn to a ghost", "binding", " with an end that is not declared"),
        (plugins, "Kept, but not simulated", "plugin exchange", ""),
    ]
    .into_iter()
    .filter(|(count, ..)| *count > 0)
    .map(|(count, lead, noun, rest)| Note::plain(format!("{lead}: {}{rest}.", plural(count, noun))))
    .collect()
}
