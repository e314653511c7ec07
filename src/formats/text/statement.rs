//! One line, taken apart piece by piece, with errors that know their column.

use super::tokens::{Token, tokenize};
use crate::document::{Claim, Expectation};
use crate::explain::nearest_name;
use crate::formats::error::{Hint, Part, SyntaxError, Term};
use crate::formats::{ReadError, limits};
use crate::topology::{Message, Name, Table, Value};
use std::ops::RangeInclusive;

/// `durable=false` is far more likely a mistake than an argument, so it takes quotes to be one.
pub const NOT_ARGUMENTS: [&str; 10] = [
    "durable",
    "transient",
    "auto-delete",
    "auto_delete",
    "internal",
    "exclusive",
    "mandatory",
    "persistent",
    "routing-key",
    "routing_key",
];

pub struct Statement {
    pub number: usize,
    /// Of the piece taken last.
    pub column: usize,
    end: usize,
    /// A `#` was taken as a name or a key, though it may have been meant to start a comment.
    took_hash: bool,
    rest: Vec<Token>,
}

impl Statement {
    /// The line's statement, if it has one, and its comment, which may be empty.
    pub fn of(line: &str, number: usize) -> Result<(Option<Statement>, &str), ReadError> {
        let (rest, comment) = tokenize(line, number)?;
        let statement = (!rest.is_empty()).then(|| Statement {
            number,
            column: 1,
            end: line[..line.len() - comment.len()].trim_end().chars().count() + 1,
            took_hash: false,
            rest,
        });
        Ok((statement, comment.trim_end()))
    }

    pub fn error(&self, error: impl Into<ReadError>) -> ReadError {
        ReadError::at(self.number, self.column, error)
    }

    pub fn take(&mut self, is_it: &dyn Fn(&Token) -> bool) -> Option<Token> {
        let token = self.rest.remove(self.rest.iter().position(is_it)?);
        self.column = token.column;
        Some(token)
    }

    pub fn next_token(&mut self) -> Option<Token> {
        self.peek().filter(|it| !it.is_keyword("->"))?;
        self.take(&|it| it.value.is_none())
    }

    /// Takes all the tokens that are neither pairs nor arrows.
    pub fn words(&mut self) -> Vec<Token> {
        self.rest.extract_if(.., |it| it.value.is_none() && !it.is_keyword("->")).collect()
    }

    /// The next token that is not a pair.
    pub fn peek(&self) -> Option<&Token> {
        self.rest.iter().find(|it| it.value.is_none())
    }

    /// Takes `->` if it comes next.
    pub fn arrow(&mut self) -> bool {
        self.take_next("->")
    }

    /// Takes this keyword if it comes next.
    pub fn take_next(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|it| it.is_keyword(keyword)) && self.flag(keyword)
    }

    /// A word of any length.
    pub fn prose(&mut self, part: Part) -> Result<String, ReadError> {
        self.next_token().map(|it| it.text).ok_or_else(|| self.missing(part))
    }

    pub fn missing(&self, part: Part) -> ReadError {
        let next = self.rest.first();
        let column = next.map_or(self.end, |token| token.column);
        let pair = next.filter(|token| token.value.is_some()).map(|token| token.text.clone());
        ReadError::at(self.number, column, SyntaxError::Missing { part, pair })
    }

    /// A name or a key.
    pub fn optional(&mut self) -> Result<Option<Name>, ReadError> {
        let Some(token) = self.next_token() else { return Ok(None) };
        limits::check_name(&token.text).map_err(|cause| self.error(cause))?;
        self.took_hash |= token.text.starts_with('#') && !token.text.contains('.');
        Ok(Some(token.text.into()))
    }

    pub fn word(&mut self, part: Part) -> Result<Name, ReadError> {
        self.optional()?.ok_or_else(|| self.missing(part))
    }

    /// One of these, in any case.
    pub fn keyword(
        &mut self,
        term: Term,
        known: &[&'static str],
    ) -> Result<&'static str, ReadError> {
        let typed = self.prose(Part::Keyword(term))?;
        let keyword = known.iter().find(|word| word.eq_ignore_ascii_case(&typed));
        keyword.copied().ok_or_else(|| self.unknown(term, &typed, known))
    }

    pub fn unknown(&self, term: Term, typed: &str, known: &[&'static str]) -> ReadError {
        let typed = shortened(typed);
        let hint = match nearest(typed, known) {
            _ if typed.starts_with('#') => Hint::Comment,
            Some(meant) => Hint::Meant(meant.to_string()),
            None => Hint::OneOf(known.to_vec()),
        };
        self.error(SyntaxError::Unknown { term, typed: typed.into(), hint })
    }

    pub fn flag(&mut self, keyword: &str) -> bool {
        self.take(&|it| it.value.is_none() && it.is_keyword(keyword)).is_some()
    }

    /// Takes `NAME=null`.
    pub fn null_option(&mut self, name: &str) -> bool {
        self.take(&|it| it.value == Some(Value::Null) && it.is_keyword(name)).is_some()
    }

    pub fn text_option(&mut self, name: &str) -> Option<String> {
        self.take(&|it| it.value.is_some() && it.is_keyword(name)).map(|it| it.spelling)
    }

    pub fn number(
        &mut self,
        name: &'static str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, ReadError> {
        let Some(text) = self.text_option(name) else { return Ok(None) };
        let units = [("ms", 1), ("min", 60_000), ("s", 1000)]
            .into_iter()
            .filter(|_| matches!(name, "every" | "work" | "vary"));
        let (digits, unit) = units
            .into_iter()
            .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))
            .unwrap_or((&text, 1));
        let number = digits
            .parse::<i64>()
            .ok()
            .and_then(|it| it.checked_mul(unit))
            .filter(|it| range.contains(it));
        number.map(Some).ok_or_else(|| {
            let range = (*range.start(), *range.end());
            self.error(SyntaxError::BadNumber { option: name, range, typed: text })
        })
    }

    fn table(&mut self, marked: bool) -> Table {
        let taken = self.rest.extract_if(.., |token| {
            token.value.is_some() && marked == token.is_marked() && !token.is_no_argument()
        });
        let pair = |it: Token| Some((it.text[usize::from(marked)..].into(), it.value?));
        Table::from_fields(taken.filter_map(pair).collect())
    }

    pub fn arguments(&mut self) -> Table {
        self.table(false)
    }

    /// The pairs whose names start with `@`.
    pub fn marked(&mut self) -> Table {
        self.table(true)
    }

    fn priority(&mut self) -> Result<Option<u8>, ReadError> {
        let Some(typed) = self.text_option("priority") else { return Ok(None) };
        match typed.parse::<i64>().map(u8::try_from) {
            Ok(Ok(priority)) => Ok(Some(priority)),
            _ => Err(self.error(SyntaxError::BadPriority(typed))),
        }
    }

    /// A key, and all else that a message has but its exchange.
    pub fn message(&mut self, exchange: &str) -> Result<Message, ReadError> {
        let routing_key = self.optional()?.unwrap_or_default();
        let priority = self.priority()?;
        Ok(Message {
            exchange: exchange.into(),
            routing_key,
            priority,
            mandatory: self.flag("mandatory"),
            persistent: self.flag("persistent"),
            body: self.text_option("body").unwrap_or_default().into(),
            expiration: self.text_option("expiration"),
            properties: self.marked(),
            headers: self.arguments(),
        })
    }

    /// An arrow, and all the names after it.
    pub fn queues(&mut self) -> Result<Vec<Name>, ReadError> {
        if !self.arrow() {
            return Err(self.missing(Part::Queues));
        }
        std::iter::from_fn(|| self.optional().transpose()).collect()
    }

    /// All that follows the keyword of an expectation.
    pub fn expectation(&mut self, claim: Claim) -> Result<Expectation, ReadError> {
        let exchange = self.word(Part::PublishExchange)?;
        // With no pattern it would be about the empty key alone, and seem to be about all.
        if claim != Claim::Exactly && self.peek().is_none_or(|it| it.is_keyword("->")) {
            return Err(self.missing(Part::KeyPattern));
        }
        let message = self.message(&exchange)?;
        let queues = if self.rest.is_empty() { Vec::new() } else { self.queues()? };
        Ok(Expectation { claim, message, queues })
    }

    /// Refuses what is left. `expected` are the flags and options that it might have meant.
    pub fn finish(mut self, expected: &[&'static str]) -> Result<(), ReadError> {
        let Some(extra) = self.take(&|_| true) else { return Ok(()) };
        let hint = self.hint_for(&extra, expected);
        Err(self.error(SyntaxError::Unexpected { typed: shortened(&extra.text).into(), hint }))
    }

    fn hint_for(&self, extra: &Token, expected: &[&'static str]) -> Hint {
        let text = shortened(&extra.text);
        let is_pair = extra.value.is_some();
        if self.took_hash && !is_pair {
            return Hint::CommentOrQuote;
        }
        if text == "->" {
            return Hint::Arrow;
        }
        if is_pair && extra.is_no_argument() {
            return match &*text.to_ascii_lowercase() {
                "durable" => Hint::DurableIsDefault,
                "routing-key" | "routing_key" => Hint::BareKey,
                flag => Hint::BareFlag(flag.replace('_', "-")),
            };
        }
        match nearest(text, expected) {
            Some(meant) if *meant != *text => Hint::Meant(meant.to_string()),
            Some(_) if is_pair => Hint::OnceWithoutValue,
            Some(_) => Hint::OnceWithValue(text.into()),
            None if text.starts_with('#') => Hint::Comment,
            None if text.starts_with("x-") && !is_pair => Hint::ArgumentValue(text.into()),
            None if is_pair && !expected.is_empty() => Hint::Options(expected.to_vec()),
            None => Hint::Quote,
        }
    }
}

/// As much of a word as an error repeats.
fn shortened(typed: &str) -> &str {
    &typed[..typed.floor_char_boundary(40)]
}

impl Token {
    pub fn is_marked(&self) -> bool {
        !self.quoted && self.text.starts_with('@')
    }

    fn is_no_argument(&self) -> bool {
        NOT_ARGUMENTS.iter().any(|it| self.is_keyword(it))
    }

    pub fn is_keyword(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

fn nearest(typed: &str, known: &[&str]) -> Option<Name> {
    let known: Vec<Name> = known.iter().map(|&it| it.into()).collect();
    let by_start = || {
        known
            .iter()
            .find(|it| typed.len() > 2 && (it.starts_with(typed) || typed.starts_with(&***it)))
            .cloned()
    };
    nearest_name(typed, &mut known.iter()).or_else(by_start)
}
