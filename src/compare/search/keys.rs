//! The shortest key that fits some patterns and none of some others.
//!
//! It is a breadth-first search of the patterns' product automaton. A word that no pattern has is
//! the best there is for missing patterns, so the only others tried are those that a fit needs.

use super::facts::{Fact, Literal, spare_word};
use super::{Budget, OutOfBudget};
use crate::exchange_types::topic::words;
use crate::topology::Set;

#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Word(&'a str),
    AnyWord,
    AnyWords,
    End,
}

/// All the patterns, one after another. A position in them is a partial match.
struct Automaton<'a> {
    /// Each part, and the number of its pattern.
    parts: Vec<(Part<'a>, usize)>,
    /// For each pattern, whether the key must fit it.
    is_wanted: Vec<bool>,
    starts: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// In rising order.
    positions: Vec<usize>,
    length: Length,
}

/// No key is one empty word: the empty key has none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Length {
    NoWords,
    OneEmptyWord,
    Ordinary,
}

/// A key of the fewest words of which the literals about keys hold. It is empty only if it must be.
pub fn shortest_key(
    literals: &[Literal],
    budget: &mut Budget,
) -> Result<Option<String>, OutOfBudget> {
    let automaton = Automaton::of(literals);
    budget.spend(automaton.parts.len())?;
    let spare = automaton.unused_word();
    let start = automaton.with_skips(automaton.starts.clone());
    let empty_key = automaton.accepts(&start).then(String::new);

    let mut states = Set::default();
    states.insert(State { positions: start, length: Length::NoWords });
    // For each state, the one before it and the word between them.
    let mut trail = vec![(0, "")];
    let mut at = 0;
    while let Some(state) = states.get_index(at).cloned() {
        for word in automaton.words_to_try(&state.positions, &spare) {
            budget.spend(4 + state.positions.len())?;
            let positions = automaton.step(&state.positions, word);
            if automaton.is_hopeless(&positions) {
                continue;
            }
            let is_blank = state.length == Length::NoWords && word.is_empty();
            if !is_blank && automaton.accepts(&positions) {
                return Ok(Some(key_along(&trail, at, word)));
            }
            let length = if is_blank { Length::OneEmptyWord } else { Length::Ordinary };
            if states.insert(State { positions, length }) {
                trail.push((at, word));
            }
        }
        at += 1;
    }
    Ok(empty_key)
}

fn key_along(trail: &[(usize, &str)], mut at: usize, last: &str) -> String {
    let mut words = vec![last];
    while at > 0 {
        words.push(trail[at].1);
        at = trail[at].0;
    }
    words.reverse();
    words.join(".")
}

impl<'a> Automaton<'a> {
    fn of(literals: &'a [Literal]) -> Automaton<'a> {
        let (mut parts, mut is_wanted, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for literal in literals {
            let (text, has_wildcards) = match &literal.fact {
                Fact::KeyIs(key) => (key, false),
                Fact::KeyFits(pattern) => (pattern, true),
                _ => continue,
            };
            starts.push(parts.len());
            for word in words(text) {
                let part = match word {
                    "*" if has_wildcards => Part::AnyWord,
                    "#" if has_wildcards => Part::AnyWords,
                    _ => Part::Word(word),
                };
                parts.push((part, is_wanted.len()));
            }
            parts.push((Part::End, is_wanted.len()));
            is_wanted.push(literal.is_true);
        }
        Automaton { parts, is_wanted, starts }
    }

    fn unused_word(&self) -> String {
        let mut number = 0;
        loop {
            let word = spare_word(number);
            if self.parts.iter().all(|(part, _)| *part != Part::Word(&word)) {
                return word;
            }
            number += 1;
        }
    }

    /// Adds the positions after each `#`, which may take no word.
    fn with_skips(&self, positions: Vec<usize>) -> Vec<usize> {
        let mut all = Vec::with_capacity(positions.len() + 1);
        for mut at in positions {
            while all.last().is_none_or(|&last| last < at) {
                all.push(at);
                at += usize::from(self.parts[at].0 == Part::AnyWords);
            }
        }
        all
    }

    fn step(&self, positions: &[usize], word: &str) -> Vec<usize> {
        let next = positions.iter().filter_map(|&at| match self.parts[at].0 {
            Part::AnyWords => Some(at),
            Part::AnyWord => Some(at + 1),
            Part::Word(own) => (own == word).then_some(at + 1),
            Part::End => None,
        });
        self.with_skips(next.collect())
    }

    fn words_to_try(&self, positions: &[usize], spare: &'a str) -> Vec<&'a str> {
        let mut words = vec![spare];
        for &at in positions {
            if let (Part::Word(word), pattern) = self.parts[at]
                && self.is_wanted[pattern]
                && !words.contains(&word)
            {
                words.push(word);
            }
        }
        words
    }

    fn wanted_count(&self) -> usize {
        self.is_wanted.iter().filter(|is_wanted| **is_wanted).count()
    }

    /// Whether a wanted pattern can no longer fit, or an unwanted one fits whatever follows.
    fn is_hopeless(&self, positions: &[usize]) -> bool {
        let (mut alive, mut latest) = (0, None);
        for &at in positions {
            let (part, pattern) = self.parts[at];
            if self.is_wanted[pattern] {
                alive += usize::from(latest.replace(pattern) != Some(pattern));
            } else if part == Part::AnyWords && self.parts[at + 1].0 == Part::End {
                return true;
            }
        }
        alive < self.wanted_count()
    }

    fn accepts(&self, positions: &[usize]) -> bool {
        let ends = positions.iter().map(|&at| self.parts[at]).filter(|it| it.0 == Part::End);
        ends.clone().all(|(_, pattern)| self.is_wanted[pattern])
            && ends.count() == self.wanted_count()
    }
}
