//! Aligns a topic pattern with a key, word by word, with as few faults as there can be.

use super::{matches, words};

/// Stands for any word in a key that is made up.
const ANY_WORD: &str = "x";

// A wrong word is a likelier mistake than one too many or too few.
const WRONG_WORD: u32 = 3;
const GAP: u32 = 4;

/// How one part of a pattern fits the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// The key has the same word.
    Same,
    /// A `*` takes one word.
    Star,
    /// A `#` takes this many words.
    Hash(usize),
    /// The key has another word.
    Differs,
    /// The key has no word for this part of the pattern.
    Missing,
    /// The pattern has no part for this word of the key.
    Extra,
}

impl Fit {
    fn of_pair(part: &str, word: &str) -> Fit {
        if part == "*" {
            Fit::Star
        } else if part == word {
            Fit::Same
        } else {
            Fit::Differs
        }
    }

    fn is_fault(self) -> bool {
        matches!(self, Fit::Differs | Fit::Missing | Fit::Extra)
    }
}

/// One step of an alignment.
#[derive(Clone, Debug, PartialEq)]
pub struct WordFit {
    /// The part of the pattern. It is empty for an extra word of the key.
    pub part: String,
    /// The words of the key that the part takes, with their dots.
    pub taken: String,
    /// How the two fit.
    pub fit: Fit,
    /// How many words of the key come before it.
    pub after: usize,
}

/// A pattern and a key side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment(
    /// The steps, from the first word on.
    pub Vec<WordFit>,
);

fn cost(part: &str, word: &str) -> u32 {
    if part == "*" || part == word {
        0
    } else if part.eq_ignore_ascii_case(word) {
        1
    } else {
        WRONG_WORD
    }
}

/// Of two ways to be a word short, it is likelier that `*` was thought to take none.
fn cost_of_lacking(part: &str) -> u32 {
    GAP + u32::from(part != "*")
}

/// `row[n]` is the cost of aligning the rest of the pattern with the key from its word n on.
/// This puts `part` in front of that rest.
fn prepend(part: &str, key: &[&str], row: &mut [u32]) {
    let end = key.len();
    if part == "#" {
        for n in (0..end).rev() {
            row[n] = row[n].min(row[n + 1]);
        }
        return;
    }
    let mut diagonal = row[end];
    let lacking = cost_of_lacking(part);
    row[end] += lacking;
    for n in (0..end).rev() {
        let paired = diagonal + cost(part, key[n]);
        diagonal = row[n];
        row[n] = paired.min(diagonal + lacking).min(row[n + 1] + GAP);
    }
}

fn last_row(key: &[&str], row: &mut Vec<u32>) {
    row.clear();
    row.extend((0..=key.len() as u32).rev().map(|left| left * GAP));
}

/// 0 for a match. `row` is only room to work in.
pub(super) fn distance(pattern: &str, key: &[&str], row: &mut Vec<u32>) -> usize {
    last_row(key, row);
    let mut shares_a_word = false;
    let mut align = |part: &str| {
        shares_a_word = shares_a_word || key.iter().any(|word| word.eq_ignore_ascii_case(part));
        prepend(part, key, row);
    };
    // `rsplit` would take as long as the comparing, and this runs for every binding at each keystroke.
    let mut end = pattern.len();
    for (at, &byte) in pattern.as_bytes().iter().enumerate().rev() {
        if byte == b'.' {
            align(&pattern[at + 1..end]);
            end = at;
        }
    }
    if !pattern.is_empty() {
        align(&pattern[..end]);
    }
    // `#.eu` is one word from any key, and yet was hardly meant for it.
    let is_stranger = row[0] > 0 && !shares_a_word;
    (row[0] + if is_stranger { GAP } else { 0 }) as usize
}

impl Alignment {
    /// The alignment with the fewest faults, which has none if the key matches.
    pub fn of(pattern: &str, key: &str) -> Alignment {
        let parts: Vec<&str> = words(pattern).collect();
        let key: Vec<&str> = words(key).collect();
        let mut rows = vec![Vec::new(); parts.len() + 1];
        last_row(&key, &mut rows[parts.len()]);
        for at in (0..parts.len()).rev() {
            rows[at] = rows[at + 1].clone();
            prepend(parts[at], &key, &mut rows[at]);
        }
        let mut steps = Vec::new();
        // The next part of the pattern, and the next word of the key.
        let mut at = 0;
        let mut n = 0;
        while at < parts.len() || n < key.len() {
            let best = rows[at][n];
            let (fit, count) = match (parts.get(at), key.get(n)) {
                (Some(&"#"), _) => {
                    let count =
                        rows[at + 1][n..].iter().rposition(|cost| *cost == best).unwrap_or(0);
                    (Fit::Hash(count), count)
                }
                (Some(part), Some(word)) if rows[at + 1][n + 1] + cost(part, word) == best => {
                    (Fit::of_pair(part, word), 1)
                }
                (Some(part), _) if rows[at + 1][n] + cost_of_lacking(part) == best => {
                    (Fit::Missing, 0)
                }
                _ => (Fit::Extra, 1),
            };
            let part = if fit == Fit::Extra { "" } else { parts[at] };
            steps.push(WordFit {
                part: part.into(),
                taken: key[n..n + count].join("."),
                fit,
                after: n,
            });
            if fit != Fit::Extra {
                at += 1;
            }
            n += count;
        }
        Alignment(steps)
    }

    /// The position of the first step that keeps the key from matching.
    pub fn first_fault(&self) -> Option<usize> {
        self.0.iter().position(|step| step.fit.is_fault())
    }

    /// Whether the step at this position is a word too many, in a run of them beside a `*`.
    pub(super) fn overfills_star(&self, at: usize) -> bool {
        let is_kept = |step: &&WordFit| step.fit != Fit::Extra;
        let beside = [self.0[..at].iter().rfind(is_kept), self.0[at..].iter().find(is_kept)];
        self.0[at].fit == Fit::Extra
            && beside.into_iter().flatten().any(|step| step.fit == Fit::Star)
    }

    /// The key, changed as little as it must be to match.
    pub(super) fn mended_key(&self, pattern: &str) -> String {
        let kept = self.0.iter().filter_map(|step| match step.fit {
            Fit::Extra | Fit::Hash(0) => None,
            Fit::Missing if step.part == "*" => Some(ANY_WORD),
            Fit::Missing | Fit::Differs => Some(&step.part),
            Fit::Same | Fit::Star | Fit::Hash(_) => Some(&step.taken),
        });
        let key = kept.collect::<Vec<_>>().join(".");
        if matches(pattern, &key) { key } else { sample_key(pattern, 1) }
    }

    /// The pattern, changed as little as it must be to match, and whether that only widens it.
    pub(super) fn mended_pattern(&self, key: &str) -> (String, bool) {
        let mut parts = Vec::new();
        let mut only_widens = true;
        for (at, step) in self.0.iter().enumerate() {
            let is_extra = |at: usize| self.0.get(at).is_some_and(|step| step.fit == Fit::Extra);
            let part = match step.fit {
                Fit::Star if is_extra(at + 1) || is_extra(at.wrapping_sub(1)) => "#",
                Fit::Missing if step.part == "*" => "#",
                Fit::Extra if self.overfills_star(at) => continue,
                Fit::Extra => "#",
                Fit::Missing | Fit::Differs => {
                    only_widens = false;
                    if step.fit == Fit::Missing { continue } else { &step.taken }
                }
                Fit::Same | Fit::Star | Fit::Hash(_) => &step.part,
            };
            parts.push(part);
        }
        parts.dedup_by(|a, b| *a == "#" && *b == "#");
        let pattern = parts.join(".");
        if matches(&pattern, key) { (pattern, only_widens) } else { (key.into(), false) }
    }
}

/// A key that matches, in which each `#` takes this many words.
pub(crate) fn sample_key(pattern: &str, per_hash: usize) -> String {
    let filled = words(pattern).flat_map(|part| match part {
        "*" => std::iter::repeat_n(ANY_WORD, 1),
        "#" => std::iter::repeat_n(ANY_WORD, per_hash),
        _ => std::iter::repeat_n(part, 1),
    });
    filled.collect::<Vec<_>>().join(".")
}
