//! What each type of exchange does, in one module a type.
//!
//! Each module implements `Rules` and has a line in `SIMULATED`. Other layers ask a type for its
//! rules, and never match on the type.

mod binding_error;
pub mod consistent_hash;
mod default;
pub mod delayed;
mod difference;
mod direct;
mod fanout;
pub mod headers;
mod index;
mod judging;
mod plugin;
mod random;
mod rules;
pub mod topic;

pub use binding_error::BindingError;
pub use consistent_hash::{Pick, Ring};
pub use delayed::Delay;
pub use index::Address;
pub(crate) use index::{BindingId, Index};
pub(crate) use judging::Gauge;
pub use judging::{Amendment, Comparison, Details};
pub(crate) use rules::{Matching, Reads, Rules, Terms, Wording};

use crate::topology::{Binding, Exchange, ExchangeType, Message};

/// The types that Hoplab routes, by the names that a declaration gives them, in the order in which
/// the editor offers them.
const SIMULATED: &[(&str, &dyn Rules)] = &[
    ("direct", &direct::Direct),
    ("fanout", &fanout::Fanout),
    ("topic", &topic::Topic),
    ("headers", &headers::Headers),
    ("x-consistent-hash", &consistent_hash::ConsistentHash),
    ("x-random", &random::RANDOM),
    ("x-local-random", &random::LOCAL_RANDOM),
];

impl ExchangeType {
    /// The types that Hoplab routes. A delayed exchange has one of them as its
    /// [`Exchange::routing_type`].
    pub fn simulated() -> impl Iterator<Item = ExchangeType> {
        SIMULATED.iter().map(|(name, _)| ExchangeType::from(*name))
    }

    /// Whether Hoplab knows where an exchange of this type sends a message.
    pub fn is_simulated(&self) -> bool {
        self.registered_rules().is_some()
    }

    /// A message that matches a binding from an exchange of this type, if any can.
    pub fn sample_message(&self, binding: &Binding) -> Message {
        self.rules().sample_message(binding)
    }

    pub(crate) fn rules(&self) -> &'static dyn Rules {
        self.registered_rules().unwrap_or(&plugin::Unsimulated)
    }

    /// Whether it compares each routing key with the keys of its bindings.
    pub(crate) fn compares_keys(&self) -> bool {
        match self.rules().matching() {
            Matching::EqualKey | Matching::Pattern => true,
            Matching::Conditions | Matching::Everything | Matching::Chance | Matching::Opaque => {
                false
            }
        }
    }

    /// Whether its binding keys are patterns, with `*` and `#`.
    pub(crate) fn has_patterns(&self) -> bool {
        self.rules().matching() == Matching::Pattern
    }

    /// Whether its binding keys are weights, so that the order of its bindings counts.
    pub(crate) fn has_ring(&self) -> bool {
        !self.is_built_in() && self.rules().terms() == Terms::Weight
    }

    /// Whether a file gave the binding no key where it needs one, so that it matches nothing.
    pub(crate) fn is_keyless(&self, binding: &Binding) -> bool {
        binding.lacks_key && self.compares_keys()
    }

    fn registered_rules(&self) -> Option<&'static dyn Rules> {
        let own_name = self.as_str();
        SIMULATED.iter().find(|(name, _)| *name == own_name).map(|(_, rules)| *rules)
    }
}

impl Exchange {
    /// The rules by which it routes. The default exchange is declared as direct, and has its own.
    pub(crate) fn rules(&self) -> &'static dyn Rules {
        if self.name.is_empty() { &default::DefaultExchange } else { self.routing_type().rules() }
    }

    /// See [`ExchangeType::is_keyless`].
    pub(crate) fn is_keyless(&self, binding: &Binding) -> bool {
        binding.lacks_key && self.routing_type().compares_keys()
    }

    /// What it reads of a message.
    pub(crate) fn reads(&self) -> Reads {
        self.rules().reads(self)
    }
}

/// A key or a word, as a sentence shows it.
fn quoted(text: &str) -> String {
    if text.is_empty() { "empty".into() } else { format!("“{text}”") }
}

/// The binding with another key.
fn with_key(binding: &Binding, key: &str) -> Binding {
    Binding { key: key.into(), lacks_key: false, ..binding.clone() }
}

/// The binding with this key or, if that one is taken, with `key-2`, `key-3` and so on.
fn with_unused_key(blank: &Binding, key: &str, is_taken: &dyn Fn(&Binding) -> bool) -> Binding {
    let mut binding = with_key(blank, key);
    let mut number = 1;
    while is_taken(&binding) {
        number += 1;
        binding.key = format!("key-{number}").into();
    }
    binding
}
