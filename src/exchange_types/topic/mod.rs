//! A topic exchange matches dot-separated words, where `*` takes one word and `#` any number.

mod alignment;
mod gauge;
mod links;
mod mqtt;
mod trie;
mod vocabulary;
mod wording;

pub(crate) use alignment::sample_key;
pub use alignment::{Alignment, Fit, WordFit};
pub(crate) use trie::Trie;

use super::{
    Address, BindingError, Gauge, Index, Matching, Reads, Ring, Rules, Terms, Wording, with_key,
    with_unused_key,
};
use crate::topology::{Binding, Exchange, Message};
use std::rc::Rc;

pub(super) struct Topic;

impl Rules for Topic {
    fn reads(&self, _: &Exchange) -> Reads {
        Reads::Key
    }

    fn terms(&self) -> Terms {
        Terms::Key
    }

    fn matching(&self) -> Matching {
        Matching::Pattern
    }

    fn wording(&self) -> &'static Wording {
        &wording::WORDING
    }

    fn index(&self, _: &Exchange) -> Option<Box<dyn Index>> {
        Some(Box::<Trie>::default())
    }

    fn gauge<'a>(
        &self,
        _: &'a Exchange,
        _: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Some(Box::new(gauge::PatternGauge::new(address.keys)))
    }

    fn check_binding(&self, _: &Binding) -> Result<(), BindingError> {
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, &sample_key(&binding.key, 1))
    }

    fn binding_for(&self, blank: Binding, address: Address) -> Option<Binding> {
        Some(with_key(&blank, &address.keys[0]))
    }

    fn new_binding(&self, blank: Binding, is_taken: &dyn Fn(&Binding) -> bool) -> Binding {
        with_unused_key(&blank, "#", is_taken)
    }
}

/// The empty key has no words. In any other, empty words count: `a.` has two.
pub(crate) fn words(key: &str) -> impl Iterator<Item = &str> + Clone {
    key.split('.').skip(usize::from(key.is_empty()))
}

/// Whether a routing key matches one pattern, for where an index is not worth building.
pub fn matches(pattern: &str, key: &str) -> bool {
    let key: Vec<&str> = words(key).collect();
    // `taken[n]`: the pattern so far can take exactly the first n words.
    let mut taken = vec![false; key.len() + 1];
    taken[0] = true;
    for part in words(pattern) {
        if part == "#" {
            for n in 1..taken.len() {
                taken[n] |= taken[n - 1];
            }
        } else {
            for n in (1..taken.len()).rev() {
                taken[n] = taken[n - 1] && (part == "*" || part == key[n - 1]);
            }
            taken[0] = false;
        }
    }
    taken[key.len()]
}
