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

    pub fn insert(&mut self, copy: Stored) {
        let (Ok(at) | Err(at)) = self.position(copy.place);
        self.bytes += copy.envelope.size();
        self.copies.insert(at, copy);
    }

    pub fn remove(&mut self, copy: &Stored) -> Option<Stored> {
        let at = self.position(copy.place).ok().filter(|at| self.copies[*at].id == copy.id)?;
        let removed = self.copies.remove(at)?;
        self.bytes -= removed.envelope.size();
        Some(removed)
    }

    pub fn take_where(&mut self, is_taken: fn(&Stored) -> bool) -> Vec<Stored> {
        let (taken, kept): (Vec<_>, Vec<_>) =
            std::mem::take(self).copies.into_iter().partition(is_taken);
        kept.into_iter().for_each(|copy| self.insert(copy));
        taken
    }

    pub(super) fn first_in_lane(&self, lane: u8) -> Option<&Stored> {
        let (Ok(at) | Err(at)) = self.position((lane, 0));
        self.copies.get(at).filter(|copy| copy.place.0 == lane)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        self.copies.iter()
    }

    pub fn len(&self) -> usize {
        self.copies.len()
    }

    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// Of the bodies.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}
