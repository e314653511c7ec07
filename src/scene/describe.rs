//! The scene in words, for a screen reader.

use super::{Activity, Item, Scene, binding_text};
use crate::playback::Playback;
use crate::topology::{Link, plural};

impl Scene {
    /// One item, with what it holds at this moment.
    pub fn describe(&self, item: &Item, playback: &Playback) -> String {
        match item {
            Item::Node(id) => {
                let title = self.nodes.get(id).map_or(id.title(), |node| &node.title);
                let mut parts = vec![format!("{} {title}", id.kind.noun())];
                if let Some(node) = self.nodes.get(id) {
                    if let Some(group) = &node.group {
                        parts.push(if group.is_closed { "closed" } else { "open" }.into());
                    }
                    parts.push(node.caption.clone());
                    if node.is_queue() {
                        parts.push(plural(playback.shown().ready(&id.name), "message"));
                    }
                    let activity = Activity::of(node, playback);
                    parts.push(activity.status);
                    parts.extend(activity.warning);
                    parts.extend(node.ghost.clone());
                    parts.extend(node.description.clone());
                }
                parts.retain(|part| !part.is_empty());
                parts.join(", ")
            }
            Item::Binding(binding) => {
                let text = binding_text(binding, self.type_of(&binding.source));
                format!("binding from {} to {}, {text}", binding.source, binding.destination.name())
            }
            Item::Edge(edge) => {
                let noun = match self.edges.get(edge).map_or(0, |it| it.bindings.len()) {
                    0 => edge.link.noun().into(),
                    count => plural(count, "binding"),
                };
                // A note's name is never shown.
                let end = if edge.link == Link::Note { "its note" } else { edge.to.title() };
                format!("{noun} from {} to {end}", edge.from.title())
            }
        }
    }
}
