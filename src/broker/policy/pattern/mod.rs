//! A policy's regular expression, in the broker's dialect.
//!
//! RabbitMQ 4.2 runs on Erlang 26 or 27, whose `re` is PCRE 8.45. The broker gives it no options,
//! so a pattern matches the bytes of a name, and takes those above 127 for Latin-1 characters. No
//! crate has that dialect: `parser` reads it into a tree, `program` turns the tree into
//! instructions, and `matcher` runs those with backtracking and a limit on its steps.

mod bytes;
mod classes;
mod error;
mod escapes;
mod groups;
mod matcher;
mod parser;
mod program;
mod properties;
mod tree;

pub use error::{Construct, PatternError, Problem};

use crate::topology::Map;
use program::Program;
use std::cell::RefCell;

/// How many steps one name may take. Patterns that people write take a few hundred. The broker's
/// own limit, beyond which it says "no match", is far higher, so what ends within this is certain.
const STEP_LIMIT: usize = 200_000;
/// An answer that took more steps than this is remembered.
const COSTLY: usize = 2_000;

/// A pattern that the broker accepts.
pub struct Pattern {
    program: Result<Program, Construct>,
    required_text: Vec<u8>,
    costly_answers: RefCell<Map<String, Option<bool>>>,
}

impl Pattern {
    /// Fails for a pattern that the broker refuses, and for no other.
    pub fn new(source: &str) -> Result<Pattern, PatternError> {
        let parsed = parser::parse(source)?;
        let (program, required_text) = match parsed.not_simulated {
            Some(construct) => (Err(construct), Vec::new()),
            None => (Ok(Program::new(&parsed)), parsed.root.required_text()),
        };
        Ok(Pattern { program, required_text, costly_answers: RefCell::default() })
    }

    /// What it holds that Hoplab does not simulate. Then no match is decided.
    pub fn not_simulated(&self) -> Option<Construct> {
        self.program.as_ref().err().copied()
    }

    /// Whether it matches any part of the name, or `None` if Hoplab cannot decide that.
    pub fn matches(&self, name: &str) -> Option<bool> {
        let program = self.program.as_ref().ok()?;
        if !self.is_required_text_in(name.as_bytes()) {
            return Some(false);
        }
        if let Some(answer) = self.costly_answers.borrow().get(name) {
            return *answer;
        }
        let (answer, steps) = matcher::search(program, name.as_bytes(), STEP_LIMIT);
        if steps > COSTLY {
            self.costly_answers.borrow_mut().insert(name.into(), answer);
        }
        answer
    }

    /// What every name that matches contains, once it is [`Pattern::folded`]. It may be empty.
    pub(super) fn required_text(&self) -> &[u8] {
        &self.required_text
    }

    /// The name's bytes in lower case.
    pub(super) fn folded(name: &str) -> Vec<u8> {
        name.bytes().map(bytes::lower_case).collect()
    }

    fn is_required_text_in(&self, name: &[u8]) -> bool {
        let text = &self.required_text;
        let is_text = |part: &[u8]| part.iter().zip(text).all(|(&a, &b)| bytes::lower_case(a) == b);
        text.is_empty() || name.windows(text.len()).any(is_text)
    }
}
