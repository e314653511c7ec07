//! What Hoplab says about a consistent-hash exchange.

use super::ring::{Hashed, name_in_message};
use super::{Pick, Ring, Share};
use crate::exchange_types::{Wording, quoted};
use crate::topology::{Binding, Value};

pub const WORDING: Wording = Wording {
    how_it_routes: "One binding gets each message, by a hash of its key, a header or a property. \
        A broker needs the consistent-hash plugin for it.",
    key_help: "How many slots of the ring it gets, from 1 up.",
    key_hint: "A whole number from 1 up",
    why_redundant: None,
};

impl Ring {
    /// As in “slots 3–4”. People count from 1.
    pub fn slots_in_words(Share { slots, .. }: &Share) -> String {
        match (slots.start + 1, slots.end) {
            (first, last) if first == last => format!("slot {first}"),
            (first, last) => format!("slots {first}–{last}"),
        }
    }

    /// The part of the ring that these slots are, as in “25%”.
    pub fn percent(&self, Share { slots, .. }: &Share) -> String {
        crate::topology::percent(slots.end - slots.start, self.size())
    }
}

impl Pick {
    /// What is hashed, and the slot that it falls in.
    pub fn outcome(&self) -> String {
        let (part, name) = match &self.ring.hashed {
            Hashed::Key => ("key", ""),
            Hashed::Header(name) => ("header ", &**name),
            Hashed::Property(name) => ("property ", name_in_message(name)),
        };
        let Some(slot) = self.slot else {
            return format!(
                "The header {name} is an empty {}. RabbitMQ fails on that and closes the \
                 publisher's connection, which is not simulated.",
                self.value.type_name()
            );
        };
        let place = format!("slot {} of {}", slot + 1, self.ring.size());
        let mut text = match &self.value {
            Value::Null => {
                format!("The {part}{name} is missing. All such messages go to {place}.")
            }
            Value::List(_) | Value::Nested(_) => format!(
                "The first item of the header {name} hashes to {place}. Its type on the wire \
                 counts too: an integer is taken to have 32 bits where it fits."
            ),
            Value::Text(key) if self.ring.hashed == Hashed::Key => {
                format!("The key is {}, which hashes to {place}.", quoted(key))
            }
            value => format!("The {part}{name}={value} hashes to {place}."),
        };
        if !self.ring.share_at(slot).is_bound() {
            text += " A restart took that slot's queue. The slot stays, and \
                     leads nowhere until the queue is bound again.";
        }
        text
    }

    pub(super) fn verdict(&self, binding: &Binding) -> String {
        let Some(share) = self.ring.share_of(&binding.destination) else {
            return "It has no slots: unbinding another binding to there took them all.".into();
        };
        if *share.binding != *binding {
            return "It adds no slots: only the first binding to a destination counts.".into();
        }
        let (slots, percent) = (Ring::slots_in_words(share), self.ring.percent(share));
        let outcome = match self.slot {
            Some(slot) if share.slots.contains(&slot) => ", and the hash falls there",
            Some(_) => ", and the hash falls elsewhere",
            None => "",
        };
        format!("It has {slots}, or {percent} of the ring{outcome}.")
    }
}
