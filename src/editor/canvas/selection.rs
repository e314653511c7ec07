//! What is selected.

use crate::scene::{Edge, Item, Scene};
use crate::topology::{Kind, NodeId, Set};

/// Items of the scene, in the order in which they were selected.
#[derive(Default)]
pub struct Selection {
    items: Set<Item>,
    /// Counts the times that something else was selected.
    revision: u64,
}

impl Selection {
    /// All of them.
    pub fn items(&self) -> &Set<Item> {
        &self.items
    }

    /// Changes when something else is selected, and not when what is selected is edited.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The item, if there is exactly one.
    pub fn only(&self) -> Option<&Item> {
        self.items.first().filter(|_| self.items.len() == 1)
    }

    /// The node, if that is all there is.
    pub fn node(&self) -> Option<&NodeId> {
        self.only()?.node()
    }

    /// The nodes among the items.
    pub fn nodes(&self) -> Set<NodeId> {
        self.items.iter().filter_map(Item::node).cloned().collect()
    }

    /// Whether the edge is selected, or one of its bindings.
    pub fn has_edge(&self, edge: &Edge) -> bool {
        let mut bindings = edge.bindings.iter().cloned().map(Item::Binding);
        !self.items.is_empty()
            && (self.items.contains(&Item::Edge(edge.id.clone()))
                || bindings.any(|item| self.items.contains(&item)))
    }

    /// Whether it has a node that the document declares.
    pub fn can_be_duplicated(&self, scene: &Scene) -> bool {
        let mut nodes = self.items.iter().filter_map(|item| scene.nodes.get(item.node()?));
        nodes.any(|node| node.declared)
    }

    /// The nodes that a group can hold.
    pub fn groupable_nodes(&self, scene: &Scene) -> Set<NodeId> {
        let is_groupable =
            |id: &&NodeId| !id.kind.is_annotation() && !scene.nodes[*id].is_temporary;
        self.items.iter().filter_map(Item::node).filter(is_groupable).cloned().collect()
    }

    /// Whether it has a node to put into a group, or several groups to merge.
    pub fn can_be_grouped(&self, scene: &Scene) -> bool {
        let groups = self.items.iter().filter_map(Item::node).filter(|id| id.kind == Kind::Group);
        groups.count() > 1 || !self.groupable_nodes(scene).is_empty()
    }

    /// The items, with this one added or taken away.
    pub(super) fn toggled(&self, item: Item) -> Vec<Item> {
        let mut items = self.items.clone();
        if !items.shift_remove(&item) {
            items.insert(item);
        }
        items.into_iter().collect()
    }

    pub(super) fn set(&mut self, items: Set<Item>) {
        if self.items != items {
            self.revision += 1;
        }
        self.items = items;
    }

    /// Keeps an item selected through a change to what identifies it.
    pub(super) fn replace(&mut self, old: &Item, new: Item) {
        if self.items.shift_remove(old) {
            self.items.insert(new);
        }
    }

    pub(super) fn keep_what_is_in(&mut self, scene: &Scene) {
        self.items.retain(|item| scene.contains(item));
    }
}
