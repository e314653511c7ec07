use crate::topology::Set;
use std::hash::Hash;
use std::rc::Rc;

/// A list that is copied only when it changes, and then shares its items with the old one.
#[derive(Debug, PartialEq, Eq)]
pub struct List<T>(Rc<Vec<Rc<T>>>);

/// How one list differs from an earlier one. A changed item is in both halves.
pub(crate) struct Changes<T> {
    /// The items that only the earlier list has.
    pub removed: Vec<Rc<T>>,
    /// The items that only the later list has.
    pub added: Vec<Rc<T>>,
}

impl<T> List<T> {
    /// Adds an item at the end.
    pub fn push(&mut self, item: impl Into<Rc<T>>) {
        Rc::make_mut(&mut self.0).push(item.into());
    }

    /// Each of the others replaces the item that it is the same as, or is added.
    pub fn merge(&mut self, others: &List<T>, is_same: fn(&T, &T) -> bool) {
        for other in others.iter() {
            match self.iter().position(|it| is_same(it, other)) {
                Some(at) => Rc::make_mut(&mut self.0)[at] = other.clone(),
                None => self.push(other.clone()),
            }
        }
    }

    /// The items of either list that the other does not share, however equal they may be.
    pub(crate) fn unshared_with<'a>(&'a self, other: &'a List<T>) -> Vec<&'a T> {
        let (these, those) = self.differing_stretches(other);
        let address = |item: &Rc<T>| Rc::as_ptr(item).addr();
        let mut unshared = Vec::new();
        for (these, those) in [(these, those), (those, these)] {
            let shared: Set<usize> = those.iter().map(address).collect();
            unshared
                .extend(these.iter().filter(|it| !shared.contains(&address(it))).map(Rc::as_ref));
        }
        unshared
    }

    /// Both lists, without the items that they share at their start and at their end.
    fn differing_stretches<'a>(&'a self, other: &'a List<T>) -> (&'a [Rc<T>], &'a [Rc<T>]) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return (&[], &[]);
        }
        let same = |(a, b): &(&Rc<T>, &Rc<T>)| Rc::ptr_eq(a, b);
        let start = self.iter().zip(other.iter()).take_while(same).count();
        let (these, those) = (&self[start..], &other[start..]);
        let end = these.iter().rev().zip(those.iter().rev()).take_while(same).count();
        (&these[..these.len() - end], &those[..those.len() - end])
    }

    /// Removes some items. The list stays shared if there are none to remove.
    pub fn remove_where(&mut self, is_unwanted: impl Fn(&T) -> bool) {
        if self.iter().any(|item| is_unwanted(item)) {
            Rc::make_mut(&mut self.0).retain(|item| !is_unwanted(item));
        }
    }
}

impl<T: Clone> List<T> {
    /// The item at this position, which is copied first if it is shared.
    pub fn at_mut(&mut self, position: usize) -> &mut T {
        Rc::make_mut(&mut Rc::make_mut(&mut self.0)[position])
    }

    /// Changes some items. The others stay shared.
    pub fn update_where(&mut self, is_meant: impl Fn(&T) -> bool, mut change: impl FnMut(&mut T)) {
        for position in 0..self.len() {
            if is_meant(&self[position]) {
                change(self.at_mut(position));
            }
        }
    }
}

impl<T: Clone + PartialEq> List<T> {
    /// Items that come out the same stay shared.
    pub fn update_all(&mut self, change: &dyn Fn(&mut T)) {
        self.update_among(&|_| true, change);
    }

    /// The same, where the change is known to leave the items alone that are no candidates.
    pub fn update_among(&mut self, is_candidate: &dyn Fn(&T) -> bool, change: &dyn Fn(&mut T)) {
        for position in 0..self.len() {
            if !is_candidate(&self[position]) {
                continue;
            }
            let mut item = (*self[position]).clone();
            change(&mut item);
            if item != *self[position] {
                Rc::make_mut(&mut self.0)[position] = Rc::new(item);
            }
        }
    }
}

impl<T: Eq + Hash> List<T> {
    /// Only the stretch between the first and the last difference is hashed.
    pub(crate) fn changes_since(&self, old: &List<T>) -> Changes<T> {
        let (new, old) = self.differing_stretches(old);
        let only_in = |these: &[Rc<T>], those: &[Rc<T>]| {
            let those: Set<Rc<T>> = those.iter().cloned().collect();
            these.iter().filter(|item| !those.contains(*item)).cloned().collect()
        };
        Changes { removed: only_in(old, new), added: only_in(new, old) }
    }

    /// Keeps the first of each group of equal items.
    pub fn remove_duplicates(&mut self) {
        let distinct: Set<Rc<T>> = self.iter().cloned().collect();
        if distinct.len() < self.len() {
            self.0 = Rc::new(distinct.into_iter().collect());
        }
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        List(self.0.clone())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List(Rc::default())
    }
}

impl<T> std::ops::Deref for List<T> {
    type Target = [Rc<T>];

    fn deref(&self) -> &[Rc<T>] {
        &self.0
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        List(Rc::new(items.into_iter().map(Rc::new).collect()))
    }
}
