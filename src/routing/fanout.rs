//! A fanout exchange matches every binding.

use super::{BindingId, Index};
use crate::topology::{Binding, Set, Table};

#[derive(Default)]
pub struct Fanout {
    all: Set<BindingId>,
}

impl Index for Fanout {
    fn insert(&mut self, id: BindingId, _: &Binding) {
        self.all.insert(id);
    }

    fn remove(&mut self, id: BindingId, _: &Binding) {
        self.all.swap_remove(&id);
    }

    fn find(&self, _: &str, _: &Table, found: &mut Vec<BindingId>) {
        found.extend(&self.all);
    }
}
