//! The default exchange sends a message to the queue that its key names.
//!
//! Nothing can be bound to it. The router looks the queue up, and an explanation shows that as a
//! binding whose key is the queue's name.

use super::difference::{self, Difference};
use super::direct::{self, Direct};
use super::{
    Address, Amendment, BindingError, Comparison, Details, Gauge, Index, Matching, Reads, Ring,
    Rules, Terms, Wording,
};
use crate::topology::{Binding, Exchange, Message, Name};
use std::rc::Rc;

const WORDING: Wording = Wording {
    how_it_routes: "Sends a message to the queue that its routing key names.",
    ..direct::WORDING
};

pub(super) struct DefaultExchange;

impl Rules for DefaultExchange {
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

    fn index(&self, exchange: &Exchange) -> Option<Box<dyn Index>> {
        Direct.index(exchange)
    }

    fn gauge<'a>(
        &self,
        _: &'a Exchange,
        _: Option<&Rc<Ring>>,
        address: Address<'a>,
    ) -> Option<Box<dyn Gauge + 'a>> {
        Some(Box::new(NameGauge(address.keys)))
    }

    fn check_binding(&self, _: &Binding) -> Result<(), BindingError> {
        Ok(())
    }

    fn sample_message(&self, binding: &Binding) -> Message {
        Message::new(&binding.source, &binding.key)
    }

    fn binding_for(&self, _: Binding, _: Address) -> Option<Binding> {
        None
    }

    fn new_binding(&self, blank: Binding, is_taken: &dyn Fn(&Binding) -> bool) -> Binding {
        Direct.new_binding(blank, is_taken)
    }
}

struct NameGauge<'a>(&'a [Name]);

impl Gauge for NameGauge<'_> {
    fn distance(&mut self, binding: &Binding, key_at: usize) -> usize {
        difference::distance(&binding.key, &self.0[key_at])
    }

    fn compare(&self, binding: &Binding, key_at: usize) -> Rc<dyn Comparison> {
        Rc::new(NameComparison(Difference::between(&binding.key, &self.0[key_at])))
    }
}

#[derive(Debug)]
struct NameComparison(Difference);

impl Comparison for NameComparison {
    fn sentence(&self, binding: &Binding, key: &Name) -> String {
        if self.0 == Difference::None {
            "The key is the queue's name.".into()
        } else {
            direct::sentence(self.0, &binding.key, key)
        }
    }

    fn amendments(&self, binding: &Binding, _: &Name) -> Vec<Amendment> {
        vec![Amendment::Key(binding.key.clone())]
    }

    fn details(&self) -> Details<'_> {
        Details::None
    }
}
