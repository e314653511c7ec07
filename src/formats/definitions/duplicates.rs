//! What a file lists twice.

use crate::document::{List, Vhost};
use crate::formats::Note;
use crate::topology::{Name, Set, listed, plural};
use std::rc::Rc;

/// Each in words.
#[derive(Default)]
pub(super) struct Duplicates {
    equal: Vec<String>,
    pub differing: Vec<String>,
}

impl Duplicates {
    pub fn remove_from(&mut self, vhost: &mut Vhost) -> Result<(), String> {
        self.by_name(&mut vhost.exchanges, "exchange", |it| &it.name);
        self.by_name(&mut vhost.queues, "queue", |it| &it.name);
        self.by_name(&mut vhost.policies, "policy", |it| &it.name);

        let all = vhost.bindings.clone();
        vhost.bindings.remove_duplicates();
        let mut kept = vhost.bindings.iter().peekable();
        for it in all.iter().filter(|it| kept.next_if(|next| Rc::ptr_eq(next, it)).is_none()) {
            self.equal.push(format!("binding “{}” → “{}”", it.source, it.destination.name()));
        }

        let mut names = Set::<Name>::default();
        match vhost.clients.iter().find(|it| !names.insert(it.name.clone())) {
            Some(client) => Err(format!("two clients are named “{}”", client.name)),
            None => Ok(()),
        }
    }

    /// Declaring a node again does not change it, but setting a policy again replaces it.
    fn by_name<T: PartialEq>(&mut self, list: &mut List<T>, noun: &str, name: fn(&T) -> &Name) {
        let (mut names, mut kept) = (Set::<Name>::default(), Vec::new());
        let all = std::mem::take(list);
        for item in all.iter() {
            let (at, is_new) = names.insert_full(name(item).clone());
            if is_new {
                kept.push(item);
            } else if kept[at] == item {
                self.equal.push(format!("{noun} “{}”", name(item)));
            } else if noun == "policy" {
                kept[at] = item;
                self.differing.push(format!("the last policy “{}”", name(item)));
            } else {
                self.differing.push(format!("the first {noun} “{}”", name(item)));
            }
        }
        kept.into_iter().for_each(|item| list.push(item.clone()));
    }

    pub fn tell(&self, notes: &mut Vec<Note>) {
        if !self.equal.is_empty() {
            let count = plural(self.equal.len(), "duplicate");
            notes.push(Note::plain(format!("Merged {count}: {}.", listed(&self.equal))));
        }
        if !self.differing.is_empty() {
            notes.push(Note::warning(format!(
                "A name is listed twice with different settings. Kept {}.",
                listed(&self.differing)
            )));
        }
    }
}
