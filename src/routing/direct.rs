//! A direct exchange compares keys byte for byte.

use super::{BindingId, Index, forget};
use crate::topology::{Binding, Name, Table};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Direct {
    by_key: FxHashMap<Name, Vec<BindingId>>,
}

impl Index for Direct {
    fn insert(&mut self, id: BindingId, binding: &Binding) {
        self.by_key.entry(binding.key.clone()).or_default().push(id);
    }

    fn remove(&mut self, id: BindingId, binding: &Binding) {
        let Some(ids) = self.by_key.get_mut(&binding.key) else { return };
        forget(ids, id);
        if ids.is_empty() {
            self.by_key.remove(&binding.key);
        }
    }

    fn find(&self, key: &str, _: &Table, found: &mut Vec<BindingId>) {
        found.extend(self.by_key.get(key).into_iter().flatten());
    }
}
