//! The pick of a random exchange.

use super::Router;
use crate::topology::Binding;
use std::rc::Rc;

impl Router {
    /// Whether this is a random exchange with more than one destination to pick from.
    pub fn has_choice(&self, exchange: &str) -> bool {
        let mut bindings = self.bindings_from(exchange);
        self.is_random(exchange)
            && bindings.next().is_some_and(|a| bindings.any(|b| a.destination != b.destination))
    }

    pub(crate) fn is_random(&self, exchange: &str) -> bool {
        self.exchanges.get(exchange).is_some_and(|indexed| indexed.is_random)
    }

    /// The binding that a message with this seed takes. Each draws a lot and the highest wins, so
    /// the order in which they were made plays no part.
    pub(crate) fn pick(&self, exchange: &str, seed: u64) -> Option<&Rc<Binding>> {
        self.bindings_from(exchange).max_by_key(|binding| lot(binding, seed))
    }
}

/// A hash that is the same on every platform.
fn lot(binding: &Binding, seed: u64) -> u64 {
    let mut state = seed;
    for part in [&binding.source, binding.destination.name(), &binding.key] {
        for byte in part.bytes().chain([0]) {
            state = state.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            state ^= (state >> 32) ^ u64::from(byte);
        }
    }
    state.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
