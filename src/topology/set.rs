//! A hash set that adds little to the wasm.
//!
//! An `IndexSet` is compiled anew for each type of item. Here the hash table knows only positions
//! and hashes, so all sets share one copy of its code.

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::borrow::Borrow;
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;

/// A hash set whose order depends only on what was done to it, so runs repeat exactly.
/// Its methods are those of `IndexSet`.
#[derive(Clone)]
pub struct Set<T> {
    items: Vec<T>,
    positions: Positions,
}

/// Finds an item's position by its hash.
#[derive(Clone, Default)]
struct Positions {
    table: HashTable<usize>,
    /// By position.
    hashes: Vec<u64>,
}

impl Positions {
    fn find(&self, hash: u64, is_wanted: &dyn Fn(usize) -> bool) -> Option<usize> {
        self.table.find(hash, |&at| is_wanted(at)).copied()
    }

    fn push(&mut self, hash: u64) {
        self.table.insert_unique(hash, self.hashes.len(), |&at| self.hashes[at]);
        self.hashes.push(hash);
    }

    fn swap_remove(&mut self, at: usize) {
        if let Ok(entry) = self.table.find_entry(self.hashes.swap_remove(at), |&it| it == at) {
            entry.remove();
        }
        let last = self.hashes.len();
        if let Some(&hash) = self.hashes.get(at)
            && let Some(moved) = self.table.find_mut(hash, |&it| it == last)
        {
            *moved = at;
        }
    }

    fn shift_remove(&mut self, at: usize) {
        self.hashes.remove(at);
        self.table.retain(|it| {
            let is_kept = *it != at;
            *it -= usize::from(*it > at);
            is_kept
        });
    }

    /// `kept` has a mark for each position.
    fn retain(&mut self, kept: &[bool]) {
        if kept.contains(&false) {
            for (hash, &is_kept) in std::mem::take(self).hashes.into_iter().zip(kept) {
                if is_kept {
                    self.push(hash);
                }
            }
        }
    }
}

impl<T> Set<T> {
    /// How many items it has.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Removes all items.
    pub fn clear(&mut self) {
        self.items.clear();
        self.positions.table.clear();
        self.positions.hashes.clear();
    }

    /// Its items, in order.
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    /// The item at a position.
    pub fn get_index(&self, at: usize) -> Option<&T> {
        self.items.get(at)
    }

    /// The first item.
    pub fn first(&self) -> Option<&T> {
        self.items.first()
    }

    /// The last item.
    pub fn last(&self) -> Option<&T> {
        self.items.last()
    }

    /// Removes the last item.
    pub fn pop(&mut self) -> Option<T> {
        Some(self.swap_remove_at(self.len().checked_sub(1)?))
    }

    /// Keeps the items that pass a test, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = Vec::new();
        for item in &self.items {
            kept.push(keep(item));
        }
        self.retain_marked(&kept);
    }

    /// `kept` has a mark for each item.
    pub(super) fn retain_marked(&mut self, kept: &[bool]) {
        self.positions.retain(kept);
        let mut marks = kept.iter();
        self.items.retain(|_| marks.next() == Some(&true));
    }

    /// Removes the item at a position in constant time. The last item takes its place.
    pub(super) fn swap_remove_at(&mut self, at: usize) -> T {
        self.positions.swap_remove(at);
        self.items.swap_remove(at)
    }

    /// Removes the item at a position, and keeps the order of the others.
    pub(super) fn shift_remove_at(&mut self, at: usize) -> T {
        self.positions.shift_remove(at);
        self.items.remove(at)
    }

    /// The position of an item.
    pub fn get_index_of<Q: Key<T> + ?Sized>(&self, item: &Q) -> Option<usize> {
        self.positions.find(FxBuildHasher.hash_one(item), &|at| item.is(&self.items[at]))
    }

    /// Whether it has an item.
    pub fn contains<Q: Key<T> + ?Sized>(&self, item: &Q) -> bool {
        self.get_index_of(item).is_some()
    }

    /// The item as the set holds it.
    pub fn get<Q: Key<T> + ?Sized>(&self, item: &Q) -> Option<&T> {
        self.get_index(self.get_index_of(item)?)
    }

    /// Removes an item in constant time, and says whether it was there. The last item takes its place.
    pub fn swap_remove<Q: Key<T> + ?Sized>(&mut self, item: &Q) -> bool {
        self.get_index_of(item).map(|at| self.swap_remove_at(at)).is_some()
    }

    /// Removes an item, and says whether it was there. The others keep their order.
    pub fn shift_remove<Q: Key<T> + ?Sized>(&mut self, item: &Q) -> bool {
        self.get_index_of(item).map(|at| self.shift_remove_at(at)).is_some()
    }
}

impl<T: Hash + Eq> Set<T> {
    /// Adds an item at the end, unless it is there. Says whether it is new.
    pub fn insert(&mut self, item: T) -> bool {
        self.insert_full(item).1
    }

    /// As [`Set::insert`], and also gives the item's position.
    pub fn insert_full(&mut self, item: T) -> (usize, bool) {
        let hash = FxBuildHasher.hash_one(&item);
        if let Some(at) = self.positions.find(hash, &|at| item.is(&self.items[at])) {
            return (at, false);
        }
        self.positions.push(hash);
        self.items.push(item);
        (self.len() - 1, true)
    }
}

/// What an item of type `T` can be looked up by, such as a `str` for a name.
pub trait Key<T>: Hash {
    /// Whether it stands for this item.
    fn is(&self, item: &T) -> bool;
}

impl<T: Borrow<Q>, Q: Hash + Eq + ?Sized> Key<T> for Q {
    fn is(&self, item: &T) -> bool {
        self == item.borrow()
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Set { items: Vec::new(), positions: Positions::default() }
    }
}

/// Order does not count.
impl<T: Hash + Eq> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|item| other.contains(item))
    }
}

impl<T: Hash + Eq> Eq for Set<T> {}

impl<T: fmt::Debug> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

/// By position.
impl<T> Index<usize> for Set<T> {
    type Output = T;

    fn index(&self, at: usize) -> &T {
        &self.items[at]
    }
}

impl<T: Hash + Eq> Extend<T> for Set<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.insert(item);
        }
    }
}

impl<T: Hash + Eq> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = Set::default();
        set.extend(items);
        set
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
