//! Stands for every type that Hoplab does not route: a plugin's, an unknown one, or a mistake.

use super::{
    Address, BindingError, Gauge, Index, Matching, Reads, Ring, Rules, Terms, Wording,
    with_unused_key,
};
use crate::topology::{Binding, Exchange, ExchangeType, Message};
use std::rc::Rc;

const WORDING: Wording = Wording {
    how_it_routes: "This type comes from a plugin. Routing through it is not simulated.",
    key_help: Wording::KEY_IS_UNUSED,
    key_hint: "",
    why_redundant: None,
};

pub(super) struct Unsimulated;

impl Rules for Unsimulated {
    fn reads(&self, _: &Exchange) -> Reads {
        Reads::Unknown
    }

    fn terms(&self) -> Terms {
        Terms::Key
    }

    fn matching(&self) -> Matching {
        Matching::Opaque
    }

    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    fn index(&self, _: &Exchange) -> Option<Box<dyn Index>> {
        None
    }

    fn gauge<'a>(
        &self,
        _: &'a Exchange,
        _: Option<&Rc<Ring>>,
        _: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        None
    }

    fn check_binding(&self, _: &Binding) -> Result<(), BindingError> {
        // `broker/plugins.rs` has what well-known plugins refuse.
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, &binding.key)
    }

    fn binding_for(&self, _: Binding, _: Address) -> Option<Binding> {
        None
    }

    fn new_binding(&self, blank: Binding, is_taken: &dyn Fn(&Binding) -> bool) -> Binding {
        with_unused_key(&blank, blank.destination.name(), is_taken)
    }
}

impl ExchangeType {
    /// The plugin that provides this type, where that is well known.
    pub fn plugin(&self) -> Option<&'static str> {
        Some(match self.as_str() {
            "x-delayed-message" => "the rabbitmq_delayed_message_exchange plugin",
            "x-consistent-hash" => "the rabbitmq_consistent_hash_exchange plugin",
            "x-random" => "the rabbitmq_random_exchange plugin",
            "x-recent-history" => "the rabbitmq_recent_history_exchange plugin",
            "x-modulus-hash" => "the rabbitmq_sharding plugin",
            "x-jms-topic" => "the rabbitmq_jms_topic_exchange plugin",
            "x-message-deduplication" => "the rabbitmq_message_deduplication plugin",
            "x-lvc" => "the rabbitmq_lvc_exchange plugin",
            "x-local-random" => "the broker's choice among local queues",
            _ => return None,
        })
    }
}

impl Exchange {
    /// Whether what one of its bindings gets may depend on the others, as with a consistent hash.
    pub(crate) fn may_choose_among_bindings(&self) -> bool {
        matches!(self.rules().matching(), Matching::Chance | Matching::Opaque)
    }
}
