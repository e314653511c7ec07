//! A direct exchange compares keys byte for byte.

use super::{Address, BindingId, Index, forget};
use crate::topology::{Binding, Name};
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

    fn find(&self, address: Address, found: &mut Vec<BindingId>) {
        for ids in address.keys.iter().filter_map(|key| self.by_key.get(key)) {
            found.extend(ids);
        }
    }
}
