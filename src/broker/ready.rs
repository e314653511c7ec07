use super::Stored;
use std::collections::VecDeque;

/// A queue's ready messages, in the order in which they will be delivered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ready {
    copies: VecDeque<Stored>,
}

impl Ready {
    fn position(&self, copy: &Stored) -> Result<usize, usize> {
        self.copies.binary_search_by_key(&copy.id, |other| other.id)
    }

    pub fn insert(&mut self, copy: Stored) {
        let (Ok(at) | Err(at)) = self.position(&copy);
        self.copies.insert(at, copy);
    }

    pub fn remove(&mut self, copy: &Stored) -> Option<Stored> {
        self.copies.remove(self.position(copy).ok()?)
    }

    pub fn pop(&mut self) -> Option<Stored> {
        self.copies.pop_front()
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
}
