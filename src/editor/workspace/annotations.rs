//! The edits of groups, notes and descriptions.

use super::Edit;
use crate::document::{Group, Note, Vhost};
use crate::scene::{Item, Scene};
use crate::topology::{Kind, Name, NodeId, Set};

impl Edit {
    /// If it is about a group, it first makes all proposed groups the document's own: the scene
    /// proposes none once the document has one of them.
    pub fn with_proposals_of(self, scene: &Scene) -> Edit {
        if !self.is_about_a_group() {
            return self;
        }
        Edit::All(vec![Edit::AdoptGroups(scene.proposed_groups()), self])
    }

    fn is_about_a_group(&self) -> bool {
        let is_group = |id: &NodeId| id.kind == Kind::Group;
        match self {
            Edit::All(edits) => edits.iter().any(Edit::is_about_a_group),
            Edit::PutGroup(_) | Edit::Regroup(..) => true,
            Edit::Rename(id, _) => is_group(id),
            Edit::PutNote(note) => note.about.as_ref().is_some_and(is_group),
            Edit::Remove(items) => items.iter().filter_map(Item::node).any(is_group),
            Edit::Duplicate(originals, _) => originals.iter().any(is_group),
            _ => false,
        }
    }
}

pub(super) fn regroup(vhost: &mut Vhost, nodes: Set<NodeId>, name: Option<Name>) {
    let Some(name) = name else { return vhost.leave_groups(&nodes) };
    let mut group = match vhost.group(&name) {
        Some(group) => (**group).clone(),
        None => Group { name, ..Group::default() },
    };
    let mut members: Set<NodeId> = group.members.iter().cloned().collect();
    members.extend(nodes.iter().cloned());
    group.members = members.iter().cloned().collect();
    vhost.put_group(group);
}

pub(super) fn put_note(vhost: &mut Vhost, note: Note) {
    if note.text.trim().is_empty() {
        return vhost.remove_nodes(&Set::from_iter([note.id()]));
    }
    match vhost.notes.iter().position(|old| old.name == note.name) {
        Some(position) => *vhost.notes.at_mut(position) = note,
        None => vhost.notes.push(note),
    }
}

/// True if that changed the description.
pub(super) fn describe(vhost: &mut Vhost, node: &NodeId, text: &str) -> bool {
    let extras = if node.kind == Kind::Exchange {
        let position = vhost.exchanges.iter().position(|it| it.name == node.name);
        position.map(|at| &mut vhost.exchanges.at_mut(at).extras)
    } else {
        let position = vhost.queues.iter().position(|it| it.name == node.name);
        position.map(|at| &mut vhost.queues.at_mut(at).extras)
    };
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    let Some(extras) = extras.filter(|extras| extras.description() != text) else { return false };
    extras.set_description(text);
    true
}
