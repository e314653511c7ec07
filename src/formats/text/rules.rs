//! A file of expectations alone, for checking a topology that is kept elsewhere.

use super::statement::Statement;
use super::tokens::lines;
use crate::document::{Claim, Expectation};
use crate::formats::error::{Part, Term};
use crate::formats::{ReadError, ReadErrorKind, limits, without_bom};
use crate::topology::Name;

/// An expectation, and where it stands in its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// That of the last `vhost` line above it.
    pub vhost: Option<Name>,
    /// From 1.
    pub line: usize,
    /// What it says.
    pub expectation: Expectation,
}

/// Reads expectations, `vhost` lines and comments, and refuses any other statement.
pub fn read_rules(source: &str) -> Result<Vec<Rule>, ReadError> {
    const KEYWORDS: [&str; 4] = ["expect", "expect-all", "expect-none", "vhost"];
    limits::check_file_size(source.len())?;
    // More likely a failed step before this one than a wish to check nothing.
    if without_bom(source).trim().is_empty() {
        return Err(ReadErrorKind::Empty.into());
    }
    let mut rules = Vec::new();
    let mut vhost = None;
    for (text, number) in lines(without_bom(source)).zip(1..) {
        let (Some(mut line), _) = Statement::of(text, number)? else { continue };
        match Claim::named(line.keyword(Term::Statement, &KEYWORDS)?) {
            Some(claim) => {
                let expectation = line.expectation(claim)?;
                rules.push(Rule { vhost: vhost.clone(), line: number, expectation });
            }
            None => vhost = Some(line.word(Part::Name)?),
        }
        line.finish(&[])?;
    }
    Ok(rules)
}
