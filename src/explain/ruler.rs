//! How far the bindings of one exchange are from matching one message.

use super::{Question, Reason};
use crate::exchange_types::Gauge;
use crate::topology::{Binding, Exchange};

/// Greater distances count as this one.
pub(super) const FARTHEST: usize = 40;

/// Adds to the gauge of an exchange's type what all types share: a message may have several keys,
/// and a binding none.
pub(super) struct Ruler<'a> {
    exchange: &'a Exchange,
    key_count: usize,
    /// `None` if the type is not simulated.
    gauge: Option<Box<dyn Gauge + 'a>>,
}

impl<'a> Ruler<'a> {
    pub fn new(question: &Question<'a>, exchange: &'a Exchange) -> Ruler<'a> {
        let ring = question.router.ring(&exchange.name);
        let gauge = exchange.rules().gauge(exchange, ring, question.address);
        Ruler { exchange, key_count: question.address.keys.len(), gauge }
    }

    /// 0 for a match, and at most [`FARTHEST`].
    pub fn distance(&mut self, binding: &Binding) -> usize {
        let (distance, _) = self.nearest_key(binding);
        distance
    }

    /// The distance of the key that comes nearest, and the position of that key.
    pub fn nearest_key(&mut self, binding: &Binding) -> (usize, usize) {
        if self.exchange.is_keyless(binding) {
            return (1, 0);
        }
        let mut nearest = (FARTHEST, 0);
        if let Some(gauge) = &mut self.gauge {
            for key_at in 0..self.key_count {
                nearest = nearest.min((gauge.distance(binding, key_at), key_at));
            }
        }
        nearest
    }

    /// Why the binding matches the key at this position, or does not.
    pub fn reason(&self, binding: &Binding, key_at: usize) -> Reason {
        if self.exchange.is_keyless(binding) {
            return Reason::NoKey;
        }
        match &self.gauge {
            Some(gauge) => Reason::Compared(gauge.compare(binding, key_at)),
            None => Reason::Unknown,
        }
    }
}
