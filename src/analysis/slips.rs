//! Tells a mistyped name from one that is merely similar.
//!
//! Real names come in families, such as `orders.eu` and `orders.us`, or `shard1` and `shard2`. So a
//! slip is only another case or punctuation, or a typo in one word that is long enough to show it.

use crate::topology::{Map, Name};
use std::ops::Range;

/// How many names that differ from another in one word are compared with it.
const MOST_CANDIDATES: usize = 500;

/// Names, indexed so that finding the one that is meant takes no search through all.
#[derive(Default)]
pub(super) struct Speller {
    by_letters: Map<String, Name>,
    /// For a name with one word cut out, the words that fit there and the names that they make.
    by_rest: Map<String, Vec<(String, Name)>>,
}

impl Speller {
    pub fn learn(&mut self, name: &Name) {
        self.by_letters.entry(letters(name)).or_insert(name.clone());
        for (rest, word) in cuts(name) {
            self.by_rest.entry(rest).or_default().push((word, name.clone()));
        }
    }

    /// The known name that `typed` is a slip for.
    pub fn meant(&self, typed: &str) -> Option<Name> {
        if let Some(name) = self.by_letters.get(&letters(typed)) {
            return Some(name.clone());
        }
        for (rest, typed_word) in cuts(typed) {
            let candidates = self.by_rest.get(&rest).into_iter().flatten();
            for (word, name) in candidates.take(MOST_CANDIDATES) {
                if is_typo(&typed_word, word) {
                    return Some(name.clone());
                }
            }
        }
        None
    }
}

/// A name without its case, spaces and the punctuation that parts words.
pub(super) fn letters(name: &str) -> String {
    let is_separator = |letter: char| letter.is_whitespace() || "-_.:/".contains(letter);
    name.replace(is_separator, "").to_ascii_lowercase()
}

/// For each word of a name, the name without it, and the word.
fn cuts(name: &str) -> Vec<(String, String)> {
    let lower = name.to_ascii_lowercase();
    let cut = |word: Range<usize>| {
        (format!("{}\0{}", &lower[..word.start], &lower[word.end..]), lower[word].to_string())
    };
    words(name).into_iter().map(cut).collect()
}

/// Runs of letters. A capital after a small letter starts a new one.
fn words(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, letter) in name.char_indices() {
        let is_hump = previous.is_lowercase() && letter.is_uppercase();
        if letter.is_alphabetic() {
            let end = at + letter.len_utf8();
            match words.last_mut() {
                Some(word) if previous.is_alphabetic() && !is_hump => word.end = end,
                _ => words.push(at..end),
            }
        }
        previous = letter;
    }
    words
}

/// Whether two words are too alike to be different words.
fn is_typo(typed: &str, word: &str) -> bool {
    let typed: Vec<char> = typed.chars().collect();
    let word: Vec<char> = word.chars().collect();
    let length = typed.len().max(word.len());
    // `mail` and `main` are both words, and so are `subscribed` and `unsubscribed`.
    let is_one_changed = typed.len() == word.len()
        && typed.iter().zip(&word).filter(|(one, other)| one != other).count() == 1;
    let most_edits = match length {
        ..4 => 0,
        4 if is_one_changed => 0,
        10.. if typed[0] == word[0] => 2,
        _ => 1,
    };
    is_within(&typed, &word, most_edits)
}

/// Whether at most so many letters were added, dropped, changed or swapped with the next.
pub(super) fn is_within<T: PartialEq>(one: &[T], other: &[T], edits: usize) -> bool {
    let same = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let one = &one[same..];
    let other = &other[same..];
    if one.is_empty() || other.is_empty() {
        return one.len() + other.len() <= edits;
    }
    let Some(left) = edits.checked_sub(1) else { return false };
    let is_swap = one.len() > 1 && other.len() > 1 && one[0] == other[1] && one[1] == other[0];
    is_within(&one[1..], other, left)
        || is_within(one, &other[1..], left)
        || is_within(&one[1..], &other[1..], left)
        || is_swap && is_within(&one[2..], &other[2..], left)
}
