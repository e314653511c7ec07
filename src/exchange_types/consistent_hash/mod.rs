//! A consistent-hash exchange sends each message along one binding, chosen by a hash.

mod erlang;
mod ring;
mod wording;

use super::{
    Address, Amendment, BindingError, Comparison, Details, Gauge, Index, Matching, Reads, Rules,
    Terms, Wording, with_key,
};
use crate::topology::{Binding, Exchange, Message, Name, Value};
use ring::Hashed;
use std::rc::Rc;

pub use ring::{Ring, Share};

/// The exchange argument that names a header to hash in place of the key.
pub const HASH_HEADER: &str = "hash-header";
/// The exchange argument that names one of [`HASHED_PROPERTIES`].
pub const HASH_PROPERTY: &str = "hash-property";
/// The properties that can be hashed.
pub const HASHED_PROPERTIES: [&str; 3] = ["correlation_id", "message_id", "timestamp"];

pub(super) struct ConsistentHash;

impl Rules for ConsistentHash {
    fn reads(&self, exchange: &Exchange) -> Reads {
        if Hashed::by(exchange) == Hashed::Key { Reads::Key } else { Reads::Headers }
    }

    fn terms(&self) -> Terms {
        Terms::Weight
    }

    fn matching(&self) -> Matching {
        Matching::Opaque
    }

    fn wording(&self) -> &'static Wording {
        &wording::WORDING
    }

    fn index(&self, exchange: &Exchange) -> Option<Box<dyn Index>> {
        Some(Box::new(Rc::new(Ring::new(exchange))))
    }

    fn gauge<'a>(
        &self,
        _: &'a Exchange,
        ring: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Some(Box::new(Pick::new(ring?, address)))
    }

    fn check_binding(&self, binding: &Binding) -> Result<(), BindingError> {
        weight_of(binding).map(drop).ok_or_else(|| BindingError::BadWeight((*binding.key).into()))
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, "key-1")
    }

    fn binding_for(&self, _: Binding, _: Address) -> Option<Binding> {
        None
    }

    fn new_binding(&self, blank: Binding, _: &dyn Fn(&Binding) -> bool) -> Binding {
        with_key(&blank, "1")
    }
}

/// A broker stores each slot, so none could hold a weight at which this stops counting.
fn weight_of(binding: &Binding) -> Option<u64> {
    let mut weight = 0_u32;
    for digit in binding.key.strip_prefix('+').unwrap_or(&binding.key).chars() {
        weight = weight.saturating_mul(10).saturating_add(digit.to_digit(10)?);
    }
    (weight > 0).then_some(weight.into())
}

/// Where one message falls on a ring.
#[derive(Clone)]
pub struct Pick {
    /// The ring, as the message meets it.
    pub ring: Rc<Ring>,
    /// Counted from 0. `None` if there are no slots, or a broker fails on the value.
    pub slot: Option<u64>,
    value: Value,
}

impl Pick {
    pub(crate) fn new(ring: &Rc<Ring>, address: Address) -> Pick {
        let value = ring.hashed.value(&address.keys[0], address.headers, address.properties);
        Pick { ring: ring.clone(), slot: ring.slot_of(&value), value }
    }
}

impl Gauge for Pick {
    fn distance(&mut self, binding: &Binding, _: usize) -> usize {
        usize::from(self.slot.is_none_or(|slot| *self.ring.share_at(slot).binding != *binding))
    }

    fn compare(&self, _: &Binding, _: usize) -> Rc<dyn Comparison> {
        Rc::new(self.clone())
    }
}

impl Comparison for Pick {
    fn sentence(&self, binding: &Binding, _: &Name) -> String {
        self.verdict(binding)
    }

    fn amendments(&self, binding: &Binding, _: &Name) -> Vec<Amendment> {
        Vec::from_iter(self.ring.way_to(binding))
    }

    fn details(&self) -> Details<'_> {
        Details::None
    }
}
