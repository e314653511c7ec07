//! A hash map that adds little to the wasm.
//!
//! An `IndexMap` is compiled anew for each pair of key and value types. This one keeps its keys in a
//! [`Set`] and its values beside it, so little is compiled for each pair.

use super::set::{Key, Set};
use std::fmt;
use std::hash::Hash;
use std::iter::Zip;
use std::ops::{Index, IndexMut};

/// A hash map whose order depends only on what was done to it, so runs repeat exactly.
/// Its methods are those of `IndexMap`.
#[derive(Clone)]
pub struct Map<K, V> {
    keys: Set<K>,
    /// In the order of the keys.
    values: Vec<V>,
}

/// The place of one key in a [`Map`], which may lack it.
pub struct Entry<'a, K, V> {
    map: &'a mut Map<K, V>,
    key: K,
}

impl<K, V> Map<K, V> {
    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Removes all entries.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.values.clear();
    }

    /// Its keys, in order.
    pub fn keys(&self) -> std::slice::Iter<'_, K> {
        self.keys.iter()
    }

    /// Its keys, in order.
    pub fn into_keys(self) -> std::vec::IntoIter<K> {
        self.keys.into_iter()
    }

    /// Its values, in order.
    pub fn values(&self) -> std::slice::Iter<'_, V> {
        self.values.iter()
    }

    /// Its values, in order.
    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, V> {
        self.values.iter_mut()
    }

    /// Its values, in order.
    pub fn into_values(self) -> std::vec::IntoIter<V> {
        self.values.into_iter()
    }

    /// Its entries, in order.
    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    /// Its entries, in order.
    pub fn iter_mut(&mut self) -> <&mut Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    /// The entry at a position.
    pub fn get_index(&self, at: usize) -> Option<(&K, &V)> {
        Some((self.keys.get_index(at)?, self.values.get(at)?))
    }

    /// The first entry.
    pub fn first(&self) -> Option<(&K, &V)> {
        self.get_index(0)
    }

    /// Keeps the entries that pass a test, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        let mut kept = Vec::new();
        let mut keys = self.keys.iter();
        self.values.retain_mut(|value| {
            let is_kept = keys.next().is_some_and(|key| keep(key, value));
            kept.push(is_kept);
            is_kept
        });
        self.keys.retain_marked(&kept);
    }
}

impl<K: Hash + Eq, V> Map<K, V> {
    /// The position of a key.
    pub fn get_index_of<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<usize> {
        self.keys.get_index_of(key)
    }

    /// Whether it has a key.
    pub fn contains_key<Q: Key<K> + ?Sized>(&self, key: &Q) -> bool {
        self.get_index_of(key).is_some()
    }

    /// The value of a key.
    pub fn get<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<&V> {
        self.values.get(self.get_index_of(key)?)
    }

    /// The value of a key.
    pub fn get_mut<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Option<&mut V> {
        self.values.get_mut(self.keys.get_index_of(key)?)
    }

    /// The key as the map holds it, and its value.
    pub fn get_key_value<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(&K, &V)> {
        self.get_index(self.get_index_of(key)?)
    }

    /// The position of a key, the key as the map holds it, and its value.
    pub fn get_full<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(usize, &K, &V)> {
        let at = self.get_index_of(key)?;
        Some((at, &self.keys[at], &self.values[at]))
    }

    /// Sets a value, and returns the one before. A new key goes last.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.insert_full(key, value).1
    }

    /// As [`Map::insert`], and also gives the key's position.
    pub fn insert_full(&mut self, key: K, value: V) -> (usize, Option<V>) {
        let (at, is_new) = self.keys.insert_full(key);
        if is_new {
            self.values.push(value);
            return (at, None);
        }
        (at, Some(std::mem::replace(&mut self.values[at], value)))
    }

    /// The place of a key, to be filled if it is empty.
    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { map: self, key }
    }

    /// Removes a key in constant time. The last entry takes its place.
    pub fn swap_remove<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Option<V> {
        let at = self.get_index_of(key)?;
        self.keys.swap_remove_at(at);
        Some(self.values.swap_remove(at))
    }

    /// Removes a key, and keeps the order of the others.
    pub fn shift_remove<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Option<V> {
        let at = self.get_index_of(key)?;
        self.keys.shift_remove_at(at);
        Some(self.values.remove(at))
    }
}

impl<'a, K: Hash + Eq, V> Entry<'a, K, V> {
    /// Its value, which is made from the key if there was none.
    pub fn or_insert_with_key(self, make: impl FnOnce(&K) -> V) -> &'a mut V {
        let Map { keys, values } = self.map;
        let (at, is_new) = keys.insert_full(self.key);
        if is_new {
            values.push(make(&keys[at]));
        }
        &mut values[at]
    }

    /// Its value, which is made if there was none.
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        self.or_insert_with_key(|_| make())
    }

    /// Its value, or else this one.
    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with_key(|_| value)
    }

    /// Its value, or else the default.
    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with_key(|_| V::default())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Map { keys: Set::default(), values: Vec::new() }
    }
}

/// Order does not count.
impl<K: Hash + Eq, V: PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: Hash + Eq, V: Eq> Eq for Map<K, V> {}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

/// Panics if the map lacks the key.
impl<K: Hash + Eq, V, Q: Key<K> + ?Sized> Index<&Q> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<K: Hash + Eq, V, Q: Key<K> + ?Sized> IndexMut<&Q> for Map<K, V> {
    fn index_mut(&mut self, key: &Q) -> &mut V {
        self.get_mut(key).expect("the map has the key")
    }
}

/// By position.
impl<K, V> Index<usize> for Map<K, V> {
    type Output = V;

    fn index(&self, at: usize) -> &V {
        &self.values[at]
    }
}

impl<K, V> IndexMut<usize> for Map<K, V> {
    fn index_mut(&mut self, at: usize) -> &mut V {
        &mut self.values[at]
    }
}

impl<K: Hash + Eq, V> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Map::default();
        map.extend(entries);
        map
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = Zip<std::vec::IntoIter<K>, std::vec::IntoIter<V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.into_iter().zip(self.values)
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Zip<std::slice::Iter<'a, K>, std::slice::Iter<'a, V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.iter().zip(&self.values)
    }
}

impl<'a, K, V> IntoIterator for &'a mut Map<K, V> {
    type Item = (&'a K, &'a mut V);
    type IntoIter = Zip<std::slice::Iter<'a, K>, std::slice::IterMut<'a, V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.iter().zip(&mut self.values)
    }
}

#[cfg(test)]
mod tests {
    use super::Map;

    /// It tries the set of keys as well.
    #[test]
    fn it_does_what_an_index_map_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut ours = Map::default();
        let mut theirs = indexmap::IndexMap::<u8, u32, rustc_hash::FxBuildHasher>::default();
        for value in 0..5000 {
            let key = rng.u8(..40);
            match rng.u8(..20) {
                0 => {
                    ours.retain(|it, value| (u32::from(it + key) + *value) % 3 != 0);
                    theirs.retain(|it, value| (u32::from(it + key) + *value) % 3 != 0);
                }
                1..3 => assert_eq!(ours.swap_remove(&key), theirs.swap_remove(&key)),
                3..5 => assert_eq!(ours.shift_remove(&key), theirs.shift_remove(&key)),
                5..10 => {
                    assert_eq!(ours.entry(key).or_insert(value), theirs.entry(key).or_insert(value))
                }
                _ => assert_eq!(ours.insert(key, value), theirs.insert(key, value)),
            }
            assert!(ours.iter().eq(&theirs));
            assert_eq!(ours.get(&(key / 2)), theirs.get(&(key / 2)));
        }
    }
}
