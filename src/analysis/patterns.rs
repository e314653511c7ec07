//! Decides, over all keys, whether some topic patterns match all that another does.
//!
//! If a key with a word that no pattern has is matched, so is that key with any word in its place.
//! So a wildcard needs trying with such a word only, and a `#` only until the partial matches repeat.

use crate::exchange_types::topic::{Trie, words};
use crate::topology::{Name, Set};

/// Whether some patterns match all that another does.
#[derive(Clone, Debug, PartialEq)]
pub enum Coverage {
    /// They do.
    Covered,
    /// A key that the pattern matches and the others do not.
    Gap(String),
    /// The budget ran out.
    Unknown,
}

/// Patterns, known by their positions.
pub struct Patterns {
    trie: Trie,
    /// A word that none of them has.
    unused_word: String,
}

/// How far into the pattern a key has got, and what else it matches so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    parts_done: usize,
    frontier: Vec<usize>,
    length: Length,
}

/// No key is one empty word: the empty key has none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Length {
    NoWords,
    OneEmptyWord,
    Ordinary,
}

impl Patterns {
    /// Compiles topic patterns.
    pub fn new(patterns: &[&str]) -> Patterns {
        let all_words = patterns.iter().flat_map(|pattern| words(pattern));
        let used: Set<Name> = all_words.filter(|it| it.starts_with('x')).map(Name::from).collect();
        let mut unused_word = String::from("x");
        let mut number = 1;
        while used.contains(&*unused_word) {
            number += 1;
            unused_word = format!("x{number}");
        }
        Patterns { trie: Trie::of(patterns.iter().copied()), unused_word }
    }

    /// Whether those that `count` cover the pattern. Of its gaps, one of the shortest is given,
    /// and the empty key only if there is no other.
    pub fn cover(
        &self,
        pattern: &str,
        counts: &dyn Fn(usize) -> bool,
        budget: &mut usize,
    ) -> Coverage {
        let parts: Vec<&str> = words(pattern).collect();
        let mut states = Set::default();
        states.insert(State {
            parts_done: 0,
            frontier: self.trie.start(),
            length: Length::NoWords,
        });
        // For each state, the one before it and the word between them.
        let mut trail: Vec<(usize, Option<&str>)> = vec![(0, None)];
        let mut result = Coverage::Covered;
        for at in 0.. {
            let Some(state) = states.get_index(at).cloned() else { break };
            let Some(left) = budget.checked_sub(1 + state.frontier.len()) else {
                *budget = 0;
                return if result == Coverage::Covered { Coverage::Unknown } else { result };
            };
            *budget = left;
            let Some(&part) = parts.get(state.parts_done) else {
                match state.length {
                    _ if self.trie.complete(&state.frontier).any(counts) => {}
                    Length::OneEmptyWord => {}
                    Length::NoWords => result = Coverage::Gap(String::new()),
                    Length::Ordinary => return Coverage::Gap(key_at(at, &trail)),
                }
                continue;
            };
            let literal = Some(part).filter(|part| !matches!(*part, "*" | "#"));
            let taking = State {
                parts_done: state.parts_done + usize::from(part != "#"),
                frontier: self.trie.step(&state.frontier, literal),
                length: if state.length == Length::NoWords && part.is_empty() {
                    Length::OneEmptyWord
                } else {
                    Length::Ordinary
                },
            };
            if part == "#" && states.insert(State { parts_done: state.parts_done + 1, ..state }) {
                trail.push((at, None));
            }
            if states.insert(taking) {
                trail.push((at, Some(literal.unwrap_or(&self.unused_word))));
            }
        }
        result
    }
}

fn key_at(state: usize, trail: &[(usize, Option<&str>)]) -> String {
    let states = std::iter::successors(Some(state), |&at| (at > 0).then(|| trail[at].0));
    let mut words: Vec<&str> = states.filter_map(|at| trail[at].1).collect();
    words.reverse();
    words.join(".")
}
