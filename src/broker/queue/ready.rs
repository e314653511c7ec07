use crate::broker::Stored;
use std::collections::VecDeque;

/// A queue's ready messages, in the order of their places.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ready {
    copies: VecDeque<Stored>,
    bytes: u64,
}

impl Ready {
    fn position(&self, place: (u8, u64)) -> Result<usize, usize> {
        self.copies.binary_search_by_key(&place, |other| other.place)
    }

    /// Adds a copy at the place that its queue has given it.
    pub fn insert(&mut self, copy: Stored) {
        let (Ok(at) | Err(at)) = self.position(copy.place);
        self.bytes += copy.envelope.size();
        self.copies.insert(at, copy);
    }

    /// Takes a copy out. `None` if it is not among the ready messages.
    pub fn remove(&mut self, copy: &Stored) -> Option<Stored> {
        let at = self.position(copy.place).ok().filter(|at| self.copies[*at].id == copy.id)?;
        let removed = self.copies.remove(at)?;
        self.bytes -= removed.envelope.size();
        Some(removed)
    }

    pub(crate) fn take_where(&mut self, is_taken: fn(&Stored) -> bool) -> Vec<Stored> {
        let (taken, kept): (Vec<_>, Vec<_>) =
            std::mem::take(self).copies.into_iter().partition(is_taken);
        for copy in kept {
            self.insert(copy);
        }
        taken
    }

    pub(super) fn first_in_lane(&self, lane: u8) -> Option<&Stored> {
        let (Ok(at) | Err(at)) = self.position((lane, 0));
        self.copies.get(at).filter(|copy| copy.place.0 == lane)
    }

    /// By place. [`LiveQueue::in_delivery_order`](super::LiveQueue::in_delivery_order) allows for a
    /// quorum queue's turns too.
    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        self.copies.iter()
    }

    /// How many messages are ready.
    pub fn len(&self) -> usize {
        self.copies.len()
    }

    /// Whether no message is ready.
    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// Of the bodies.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}
