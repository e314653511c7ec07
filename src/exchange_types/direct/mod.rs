//! A direct exchange compares keys byte for byte.

mod wording;

use super::difference::{self, Difference};
use super::index::remove_id;
use super::{
    Address, Amendment, BindingError, BindingId, Comparison, Details, Gauge, Index, Matching,
    Reads, Ring, Rules, Terms, Wording, with_key, with_unused_key,
};
use crate::topology::{Binding, Exchange, Message, Name, Table};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) use wording::{WORDING, sentence};

pub(super) struct Direct;

impl Rules for Direct {
    fn reads(&self, _: &Exchange) -> Reads {
        Reads::Key
    }

    fn terms(&self) -> Terms {
        Terms::Key
    }

    fn matching(&self) -> Matching {
        Matching::EqualKey
    }

    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    fn index(&self, _: &Exchange) -> Option<Box<dyn Index>> {
        Some(Box::<ByKey>::default())
    }

    fn gauge<'a>(
        &self,
        _: &'a Exchange,
        _: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Some(Box::new(KeyGauge(address.keys)))
    }

    fn check_binding(&self, _: &Binding) -> Result<(), BindingError> {
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, &binding.key)
    }

    fn binding_for(&self, blank: Binding, address: Address) -> Option<Binding> {
        Some(with_key(&blank, &address.keys[0]))
    }

    fn new_binding(&self, blank: Binding, is_taken: &dyn Fn(&Binding) -> bool) -> Binding {
        with_unused_key(&blank, blank.destination.name(), is_taken)
    }
}

#[derive(Default)]
struct ByKey {
    by_key: FxHashMap<Name, Vec<BindingId>>,
}

impl Index for ByKey {
    fn insert(&mut self, id: BindingId, binding: &Binding) {
        self.by_key.entry(binding.key.clone()).or_default().push(id);
    }

    fn remove(&mut self, id: BindingId, binding: &Binding) {
        let Some(ids) = self.by_key.get_mut(&binding.key) else { return };
        remove_id(ids, id);
        if ids.is_empty() {
            self.by_key.remove(&binding.key);
        }
    }

    fn find(&self, key: &str, _: &Table, _: &Table, found: &mut Vec<BindingId>) {
        found.extend(self.by_key.get(key).into_iter().flatten());
    }
}

struct KeyGauge<'a>(&'a [Name]);

impl Gauge for KeyGauge<'_> {
    fn distance(&mut self, binding: &Binding, key_at: usize) -> usize {
        difference::distance(&binding.key, &self.0[key_at])
    }

    fn compare(&self, binding: &Binding, key_at: usize) -> Rc<dyn Comparison> {
        Rc::new(KeyComparison(Difference::between(&binding.key, &self.0[key_at])))
    }
}

#[derive(Debug)]
struct KeyComparison(Difference);

impl Comparison for KeyComparison {
    fn sentence(&self, binding: &Binding, key: &Name) -> String {
        sentence(self.0, &binding.key, key)
    }

    fn amendments(&self, binding: &Binding, key: &Name) -> Vec<Amendment> {
        vec![Amendment::Key(binding.key.clone()), Amendment::Add(with_key(binding, key))]
    }

    fn details(&self) -> Details<'_> {
        Details::None
    }
}
