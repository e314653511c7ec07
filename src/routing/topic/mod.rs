//! A topic exchange matches dot-separated words, where `*` takes one word and `#` any number.

mod links;
mod trie;
mod vocabulary;

pub use trie::Trie;

/// The empty key has no words. In any other, empty words count: `a.` has two.
pub fn words(key: &str) -> impl Iterator<Item = &str> + Clone {
    key.split('.').skip(usize::from(key.is_empty()))
}

/// For one pattern, where an index is not worth building.
pub fn matches(pattern: &str, key: &str) -> bool {
    let key: Vec<&str> = words(key).collect();
    // `taken[n]`: the pattern so far can take exactly the first n words.
    let mut taken = vec![false; key.len() + 1];
    taken[0] = true;
    for part in words(pattern) {
        if part == "#" {
            (1..taken.len()).for_each(|n| taken[n] |= taken[n - 1]);
        } else {
            (1..taken.len())
                .rev()
                .for_each(|n| taken[n] = taken[n - 1] && (part == "*" || part == key[n - 1]));
            taken[0] = false;
        }
    }
    taken[key.len()]
}
