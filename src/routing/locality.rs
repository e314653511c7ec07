//! Orders many keys for the processor's cache. A large index spends most of its time waiting for
//! memory, and keys that start alike need the same part of it. Every key is still routed.

use rustc_hash::FxHasher;
use std::hash::Hasher;

/// An index of up to so many bindings stays in the cache anyway.
const SMALL_INDEX: usize = 4000;
const GROUPS: usize = 4096;
const BATCH: usize = 64;

/// Hands over each key once.
pub fn in_batches(keys: &[&str], bindings: usize, route: &mut dyn FnMut(&[&str])) {
    if bindings <= SMALL_INDEX {
        return route(keys);
    }
    for batch in grouped_by_start(keys).chunks(BATCH) {
        // Their text is now scattered. Touched in one loop, it is fetched side by side.
        let mut touched = 0;
        for key in batch {
            if let [first, .., last] = key.as_bytes() {
                touched ^= first ^ last;
            }
        }
        std::hint::black_box(touched);
        route(batch);
    }
}

fn group_of(key: &str) -> usize {
    let mut hasher = FxHasher::default();
    hasher.write(key.as_bytes().first_chunk::<16>().map_or(key.as_bytes(), |start| start));
    hasher.finish() as usize % GROUPS
}

/// A counting sort.
fn grouped_by_start<'a>(keys: &[&'a str]) -> Box<[&'a str]> {
    let groups: Vec<usize> = keys.iter().map(|key| group_of(key)).collect();
    let mut ends = [0; GROUPS];
    for &group in &groups {
        ends[group] += 1;
    }
    for group in 1..GROUPS {
        ends[group] += ends[group - 1];
    }
    let mut grouped = Box::<[&str]>::from(keys);
    for (&key, &group) in keys.iter().zip(&groups) {
        ends[group] -= 1;
        grouped[ends[group]] = key;
    }
    grouped
}
