//! One line, taken apart piece by piece, with errors that know their column.

use super::tokens::{Token, tokenize};
use crate::explain::nearest_name;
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
    /// `None` for a line that says nothing.
    pub fn of(line: &str, number: usize) -> Result<Option<Statement>, ReadError> {
        let (rest, comment) = tokenize(line, number)?;
        Ok((!rest.is_empty()).then(|| Statement {
            number,
            column: 1,
            end: line[..line.len() - comment.len()].trim_end().chars().count() + 1,
            took_hash: false,
            rest,
        }))
    }

    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.number, self.column, cause)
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

    /// The next token that is not a pair.
    pub fn peek(&self) -> Option<&Token> {
        self.rest.iter().find(|it| it.value.is_none())
    }

    /// Takes `->` if it comes next.
    pub fn arrow(&mut self) -> bool {
        self.peek().is_some_and(|it| it.is_keyword("->")) && self.flag("->")
    }

    /// A word of any length.
    pub fn prose(&mut self, what: &str) -> Result<String, ReadError> {
        self.next_token().map(|it| it.text).ok_or_else(|| self.missing(what))
    }

    pub fn missing(&self, what: &str) -> ReadError {
        match self.rest.first() {
            Some(arrow) if arrow.value.is_none() => {
                ReadError::at(self.number, arrow.column, format!("{what} is missing"))
            }
            Some(pair) => ReadError::at(
                self.number,
                pair.column,
                format!("{what} is missing. If “{}=…” is meant for that, quote it.", pair.text),
            ),
            None => ReadError::at(self.number, self.end, format!("{what} is missing")),
        }
    }

    /// A name or a key.
    pub fn optional(&mut self) -> Result<Option<Name>, ReadError> {
        let Some(token) = self.next_token() else { return Ok(None) };
        limits::check_name(&token.text).map_err(|cause| self.error(cause))?;
        self.took_hash |= token.text.starts_with('#') && !token.text.contains('.');
        Ok(Some(token.text.into()))
    }

    pub fn word(&mut self, what: &str) -> Result<Name, ReadError> {
        self.optional()?.ok_or_else(|| self.missing(what))
    }

    /// One of these, in any case.
    pub fn keyword(
        &mut self,
        what: &str,
        known: &[&'static str],
    ) -> Result<&'static str, ReadError> {
        let typed = self.prose(&format!("the {what}"))?;
        known
            .iter()
            .find(|it| it.eq_ignore_ascii_case(&typed))
            .copied()
            .ok_or_else(|| self.unknown(what, &typed, known))
    }

    pub fn unknown(&self, what: &str, typed: &str, known: &[&str]) -> ReadError {
        let typed = &typed[..typed.floor_char_boundary(40)];
        let fix = match nearest(typed, known) {
            _ if typed.starts_with('#') => "Comments start with //.".into(),
            Some(meant) => format!("Is “{meant}” meant?"),
            None => format!("Use one of {}.", known.join(", ")),
        };
        self.error(format!("“{typed}” is no {what}. {fix}"))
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
        name: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, ReadError> {
        let Some(text) = self.text_option(name) else { return Ok(None) };
        let units = [("ms", 1), ("min", 60_000), ("s", 1000)]
            .into_iter()
            .filter(|_| matches!(name, "every" | "work"));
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
            self.error(format!(
                "{name} must be a whole number from {} to {}, not {text}",
                range.start(),
                range.end()
            ))
        })
    }

    fn table(&mut self, marked: bool) -> Table {
        let taken = self.rest.extract_if(.., |it| {
            it.value.is_some() && marked == it.is_marked() && !it.is_no_argument()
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

    /// A key, and all else that a message has but its exchange.
    pub fn message(&mut self, exchange: &str) -> Result<Message, ReadError> {
        let routing_key = self.optional()?.unwrap_or_default();
        let priority = self.number("priority", 0..=255).map_err(|error| ReadError {
            cause: error.cause + ". For a header, quote the name: \"priority\"=…",
            ..error
        })?;
        Ok(Message {
            exchange: exchange.into(),
            routing_key,
            priority: priority.map(|it| it as u8),
            mandatory: self.flag("mandatory"),
            persistent: self.flag("persistent"),
            body: self.text_option("body").unwrap_or_default(),
            expiration: self.text_option("expiration"),
            properties: self.marked(),
            headers: self.arguments(),
        })
    }

    /// Refuses what is left. `expected` are the flags and options that it might have meant.
    pub fn finish(mut self, expected: &[&str]) -> Result<(), ReadError> {
        let Some(extra) = self.take(&|_| true) else { return Ok(()) };
        let text = &extra.text[..extra.text.floor_char_boundary(40)];
        let fix = match nearest(text, expected) {
            _ if self.took_hash && extra.value.is_none() => {
                "Comments start with //. Quote text with spaces.".into()
            }
            _ if text == "->" => {
                "An arrow goes right before the destination of a bind or a producer.".into()
            }
            _ if extra.value.is_some() && extra.is_no_argument() => {
                let fix = match &*text.to_ascii_lowercase() {
                    "durable" => "Durable is the default; write transient for the opposite".into(),
                    "routing-key" | "routing_key" => "Write the key by itself".into(),
                    flag => format!("Write just {}, or leave it out", flag.replace('_', "-")),
                };
                format!("{fix}. For an argument or a header of this name, quote the name.")
            }
            Some(meant) if *meant == *text && extra.value.is_none() => {
                format!("Give it once, and with a value if it takes one: {meant}=…")
            }
            Some(meant) if *meant == *text => {
                "Give it once, and with no value if it is a flag.".into()
            }
            Some(meant) => format!("Is “{meant}” meant?"),
            None if text.starts_with('#') => "Comments start with //.".into(),
            None if text.starts_with("x-") && extra.value.is_none() => {
                format!("An argument needs a value: {text}=…")
            }
            None if extra.value.is_some() && !expected.is_empty() => {
                format!("Use {}.", expected.join(", "))
            }
            None => "Quote text with spaces.".into(),
        };
        Err(self.error(format!("“{text}” is not expected here. {fix}")))
    }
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
