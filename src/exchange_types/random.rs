//! A random exchange sends each message along one binding. On one node, so does a local one.
//!
//! Every binding is a candidate, as on a fanout exchange. The router makes the pick.

use super::fanout::Fanout;
use super::{Address, BindingError, Gauge, Index, Matching, Reads, Ring, Rules, Terms, Wording};
use crate::topology::{Binding, Exchange, Message};
use std::rc::Rc;

pub(super) const RANDOM: Random = Random(Wording {
    how_it_routes: "Each message takes one binding, picked at random. Keys are ignored.",
    key_help: Wording::KEY_IS_UNUSED,
    key_hint: "",
    why_redundant: None,
});

pub(super) const LOCAL_RANDOM: Random = Random(Wording {
    how_it_routes: "Each message goes to one bound classic queue on the publisher's node, picked \
        at random. Hoplab has one node.",
    key_help: "It must be empty.",
    ..RANDOM.0
});

pub(super) struct Random(Wording);

impl Rules for Random {
    fn reads(&self, _: &Exchange) -> Reads {
        Reads::Nothing
    }

    fn terms(&self) -> Terms {
        Terms::Nothing
    }

    fn matching(&self) -> Matching {
        Matching::Chance
    }

    fn wording(&self) -> &Wording {
        &self.0
    }

    fn index(&self, exchange: &Exchange) -> Option<Box<dyn Index>> {
        Fanout.index(exchange)
    }

    fn gauge<'a>(
        &self,
        exchange: &'a Exchange,
        ring: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Fanout.gauge(exchange, ring, address)
    }

    fn check_binding(&self, _: &Binding) -> Result<(), BindingError> {
        // What a local one refuses depends on the destination too, and is in `broker/plugins.rs`.
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, "")
    }

    fn binding_for(&self, _: Binding, _: Address) -> Option<Binding> {
        None
    }

    fn new_binding(&self, blank: Binding, _: &dyn Fn(&Binding) -> bool) -> Binding {
        blank
    }
}
