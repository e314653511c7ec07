//! The slots of one exchange, and which of them a message falls in.

use super::{HASH_HEADER, HASH_PROPERTY, erlang, weight_of};
use crate::exchange_types::{Amendment, BindingId, Index};
use crate::topology::{Binding, Destination, Exchange, Name, Set, Table, Value};
use std::ops::Range;
use std::rc::Rc;

/// The slots of a consistent-hash exchange, in the order of binding.
#[derive(Clone, Debug, PartialEq)]
pub struct Ring {
    pub(super) hashed: Hashed,
    shares: Vec<Share>,
    destinations: Set<Destination>,
}

/// The slots of one destination.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// The binding that added them.
    pub binding: Rc<Binding>,
    /// Counted from 0.
    pub slots: Range<u64>,
    /// `None` if a restart took the binding with its queue. The slots stay, and lead nowhere.
    id: Option<BindingId>,
}

impl Share {
    /// False if its slots have outlasted its queue.
    pub fn is_bound(&self) -> bool {
        self.id.is_some()
    }
}

/// The part of a message that is hashed.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Hashed {
    Key,
    Header(Name),
    /// By its name in `hash-property`.
    Property(Name),
}

impl Hashed {
    pub fn by(exchange: &Exchange) -> Hashed {
        match (exchange.arguments.text(HASH_HEADER), exchange.arguments.text(HASH_PROPERTY)) {
            (Some(name), _) => Hashed::Header(name.into()),
            (None, Some(name)) => Hashed::Property(name.into()),
            (None, None) => Hashed::Key,
        }
    }

    /// A broker does not tell a missing value from a null.
    pub fn value(&self, key: &str, headers: &Table, properties: &Table) -> Value {
        match self {
            Hashed::Key => key.into(),
            Hashed::Header(name) => headers.get(name).cloned().unwrap_or(Value::Null),
            Hashed::Property(name) => {
                let Some(value) = properties.get(name_in_message(name)) else { return Value::Null };
                let text = value.as_text().map_or_else(|| value.to_string(), String::from);
                // It travels as a number, so zeros in front of it are lost.
                match text.parse::<i64>() {
                    Ok(seconds) if **name == *"timestamp" => Value::Text(seconds.to_string()),
                    _ => Value::Text(text),
                }
            }
        }
    }
}

/// A message keeps its properties by their STOMP names.
pub(super) fn name_in_message(property: &str) -> &str {
    match property {
        "correlation_id" => "correlation-id",
        "message_id" => "amqp-message-id",
        other => other,
    }
}

impl Ring {
    pub(crate) fn new(exchange: &Exchange) -> Ring {
        Ring { hashed: Hashed::by(exchange), shares: Vec::new(), destinations: Set::default() }
    }

    /// Each destination that has slots, from the first slot on.
    pub fn shares(&self) -> &[Share] {
        &self.shares
    }

    /// The binding of each share.
    pub(crate) fn bindings(&self) -> Vec<Rc<Binding>> {
        self.shares.iter().map(|share| share.binding.clone()).collect()
    }

    /// How many slots it has.
    pub fn size(&self) -> u64 {
        self.shares.last().map_or(0, |share| share.slots.end)
    }

    /// Whether the destination has any.
    pub fn has(&self, destination: &Destination) -> bool {
        self.destinations.contains(destination)
    }

    /// Adds the binding's slots at the end, unless its destination has some.
    pub(crate) fn add(&mut self, id: Option<BindingId>, binding: &Binding) {
        let Some(weight) = weight_of(binding) else { return };
        if self.destinations.insert(binding.destination.clone()) {
            let slots = self.size()..self.size() + weight;
            self.shares.push(Share { binding: Rc::new(binding.clone()), slots, id });
        } else if let Some(at) = self.position_of(&binding.destination)
            && !self.shares[at].is_bound()
        {
            self.shares[at].id = id;
            self.shares[at].binding = Rc::new(binding.clone());
        }
    }

    /// Whether a broker fails on a message with these headers.
    pub(crate) fn fails_on(&self, headers: &Table) -> bool {
        self.size() > 0
            && self.slot_of(&self.hashed.value("", headers, &Table::default())).is_none()
    }

    /// `None` if there are no slots, or a broker fails on the value.
    pub(super) fn slot_of(&self, value: &Value) -> Option<u64> {
        match self.size() {
            0 => None,
            // A broker does not even look at the value.
            1 => Some(0),
            size => Some(erlang::slot(erlang::seed_of(value)?, size)),
        }
    }

    pub(super) fn share_at(&self, slot: u64) -> &Share {
        &self.shares[self.shares.partition_point(|share| share.slots.end <= slot)]
    }

    pub(super) fn share_of(&self, destination: &Destination) -> Option<&Share> {
        self.position_of(destination).map(|at| &self.shares[at])
    }

    fn position_of(&self, destination: &Destination) -> Option<usize> {
        self.shares.iter().rposition(|share| share.binding.destination == *destination)
    }

    /// A key or a header that takes this binding, unless its share is too small to hit by trying.
    pub(crate) fn way_to(&self, binding: &Binding) -> Option<Amendment> {
        const SMALLEST_SHARE: u64 = 100;
        const TRIES: usize = 1000;
        weight_of(binding).filter(|weight| self.size() / weight <= SMALLEST_SHARE)?;
        let share = self.share_of(&binding.destination).filter(|it| *it.binding == *binding)?;
        let text = (1..TRIES).map(|number| format!("key-{number}")).find(|text| {
            share.slots.contains(&erlang::slot(erlang::seed_of_text(text), self.size()))
        })?;
        match &self.hashed {
            Hashed::Key => Some(Amendment::Key(text.into())),
            Hashed::Header(name) => {
                let mut headers = Table::default();
                headers.insert(name, &*text);
                Some(Amendment::Headers(headers))
            }
            Hashed::Property(_) => None,
        }
    }
}

/// A route keeps the ring that it met, so a change makes a copy while one does.
impl Index for Rc<Ring> {
    fn insert(&mut self, id: BindingId, binding: &Binding) {
        Rc::make_mut(self).add(Some(id), binding);
    }

    /// Any binding to a destination takes all of its slots along, and the later ones move down.
    fn remove(&mut self, _: BindingId, binding: &Binding) {
        let Some(at) = self.position_of(&binding.destination) else { return };
        let ring = Rc::make_mut(self);
        ring.destinations.swap_remove(&binding.destination);
        let gap = ring.shares.remove(at).slots;
        let weight = gap.end - gap.start;
        for Share { slots, .. } in &mut ring.shares[at..] {
            *slots = slots.start - weight..slots.end - weight;
        }
    }

    fn find(&self, key: &str, headers: &Table, properties: &Table, found: &mut Vec<BindingId>) {
        if let Some(slot) = self.slot_of(&self.hashed.value(key, headers, properties)) {
            found.extend(self.share_at(slot).id);
        }
    }

    fn ring(&self) -> Option<&Rc<Ring>> {
        Some(self)
    }
}
