//! Keeps groups and notes consistent with the nodes that they name.

use super::edits::Renames;
use super::{Group, Note, Vhost};
use crate::topology::{EdgeId, Exchange, Kind, Link, NodeId, Queue, Set};
use std::rc::Rc;

impl Note {
    /// The edge from what it is about, if it is tied to anything.
    pub fn tie(&self) -> Option<EdgeId> {
        Some(Link::Note.between(self.about.clone()?, self.id()))
    }
}

impl Vhost {
    /// The group of this name.
    pub fn group(&self, name: &str) -> Option<&Rc<Group>> {
        self.groups.iter().find(|group| *group.name == *name)
    }

    /// The group that a node is in.
    pub fn group_of(&self, node: &NodeId) -> Option<&Rc<Group>> {
        self.groups.iter().find(|group| group.members.contains(node))
    }

    /// The note of this name.
    pub fn note(&self, name: &str) -> Option<&Rc<Note>> {
        self.notes.iter().find(|note| *note.name == *name)
    }

    /// Its groups, and then its notes.
    pub fn annotations(&self) -> impl Iterator<Item = NodeId> {
        let groups = self.groups.iter().map(|group| group.id());
        groups.chain(self.notes.iter().map(|note| note.id()))
    }

    /// The nodes that it declares, and those that its bindings, clients and arguments lead to.
    pub fn mentioned_nodes(&self) -> Set<NodeId> {
        let mut nodes: Set<NodeId> = self.nodes().collect();
        for binding in self.bindings.iter() {
            nodes.insert(Kind::Exchange.named(&binding.source));
            nodes.insert(NodeId::from(&binding.destination));
        }
        for edge in self.clients.iter().flat_map(|client| client.edges()) {
            nodes.insert(edge.from);
            nodes.insert(edge.to);
        }
        for target in
            self.clients.iter().filter_map(|client| client.shovel_end(crate::topology::End::Target))
        {
            nodes.insert(NodeId::from(&target));
        }
        let alternates = self.exchanges.iter().map(|it| it.arguments.text(Exchange::ALTERNATE));
        let dead = self.queues.iter().map(|it| it.arguments.text(Queue::DEAD_LETTER_EXCHANGE));
        for name in alternates.chain(dead).flatten() {
            nodes.insert(NodeId::new(Kind::Exchange, name));
        }
        nodes
    }

    /// Adds a group, in place of any of its name. Its members leave the groups that they were in.
    pub fn put_group(&mut self, group: Group) {
        let (name, members) = (group.name.clone(), group.members.iter().cloned().collect());
        match self.groups.iter().position(|other| other.name == name) {
            Some(position) => *self.groups.at_mut(position) = group,
            None => self.groups.push(group),
        }
        self.leave_groups_but(&members, Some(&name));
    }

    /// The same for many groups, which have no name and no member in common.
    pub fn put_groups(&mut self, groups: Vec<Group>) {
        let ids: Set<NodeId> = groups.iter().map(Group::id).collect();
        self.groups.remove_where(|old| ids.contains(&old.id()));
        self.leave_groups(&groups.iter().flat_map(|group| group.members.clone()).collect());
        groups.into_iter().for_each(|group| self.groups.push(group));
    }

    /// Takes nodes out of their groups. A group that loses its last member goes.
    pub fn leave_groups(&mut self, nodes: &Set<NodeId>) {
        self.leave_groups_but(nodes, None);
    }

    fn leave_groups_but(&mut self, nodes: &Set<NodeId>, spared: Option<&str>) {
        let mut emptied = Set::default();
        for position in 0..self.groups.len() {
            let group = &self.groups[position];
            if spared == Some(&group.name) || !group.members.iter().any(|it| nodes.contains(it)) {
                continue;
            }
            let group = self.groups.at_mut(position);
            group.members.retain(|member| !nodes.contains(member));
            if group.members.is_empty() {
                emptied.insert(group.id());
            }
        }
        if !emptied.is_empty() {
            self.remove_nodes(&emptied);
        }
    }

    pub(super) fn rename_in_annotations(&mut self, renames: &Renames) {
        let renamed = |node: &NodeId| node.kind.named(renames.get(node).unwrap_or(&node.name));
        let is_new = |node: &NodeId| {
            renames.iter().any(|(old, name)| old.kind == node.kind && *name == node.name)
        };
        let mut members = self.groups.iter().flat_map(|group| &group.members);
        if renames.len() > 1 || members.any(is_new) {
            return self.replace_in_annotations(&renamed);
        }
        // No two members become one, so only the group that has the node is looked into.
        let has_node = |group: &Group| {
            group.members.iter().chain([&group.id()]).any(|id| renames.contains_key(id))
        };
        self.groups.update_among(&has_node, &|group| {
            group.name = renamed(&group.id()).name;
            group.members = group.members.iter().map(renamed).collect();
        });
        self.replace_in_notes(&renamed);
    }

    /// Where two nodes become one, it stays in the first of their groups.
    pub(super) fn replace_in_annotations(&mut self, successor: &dyn Fn(&NodeId) -> NodeId) {
        let mut grouped = Set::<NodeId>::default();
        for position in 0..self.groups.len() {
            let old = &self.groups[position];
            let mut members: Vec<NodeId> = old.members.iter().map(successor).collect();
            members.retain(|member| grouped.insert(member.clone()));
            let new = Group { name: successor(&old.id()).name, members, ..**old };
            if new != **old {
                *self.groups.at_mut(position) = new;
            }
        }
        self.replace_in_notes(successor);
    }

    fn replace_in_notes(&mut self, successor: &dyn Fn(&NodeId) -> NodeId) {
        self.notes.update_all(&|note| {
            note.name = successor(&note.id()).name;
            note.about = note.about.as_ref().map(successor);
        });
    }

    /// Adds the groups and notes of `copies`, whose nodes are the new names in `renames`. A copy
    /// whose group was not copied joins that of its original.
    pub(super) fn add_copied_annotations(&mut self, copies: &Vhost, renames: &Renames) {
        for position in 0..self.groups.len() {
            let group = self.groups[position].clone();
            if renames.contains_key(&group.id()) {
                continue;
            }
            for member in &group.members {
                if let Some(name) = renames.get(member) {
                    self.groups.at_mut(position).members.push(member.kind.named(name));
                }
            }
        }
        for group in copies.groups.iter() {
            self.groups.push(group.clone());
        }
        for note in copies.notes.iter() {
            self.notes.push(note.clone());
        }
    }

    /// The text form gives notes no names. This gives each the name of the note of `old` that it
    /// most likely is, so that it keeps its place and stays selected.
    pub fn name_notes_after(&mut self, old: &Vhost) {
        let likenesses: [fn(&Note, &Note) -> bool; 4] = [
            |new, old| new.text == old.text && new.about == old.about,
            |new, old| new.text == old.text,
            |new, old| new.about == old.about,
            |_, _| true,
        ];
        let mut unclaimed = old.notes.to_vec();
        let mut renames = Renames::default();
        for is_like in likenesses {
            for note in self.notes.iter() {
                if !renames.contains_key(&note.id())
                    && let Some(position) = unclaimed.iter().position(|old| is_like(note, old))
                {
                    renames.insert(note.id(), unclaimed.remove(position).name.clone());
                }
            }
        }
        let mut free_names = (1..).map(Note::nth_name).filter(|name| old.note(name).is_none());
        for note in self.notes.iter() {
            renames.entry(note.id()).or_insert_with(|| free_names.next().unwrap_or_default());
        }
        if !renames.is_empty() {
            self.rename_all(&renames);
        }
    }
}
