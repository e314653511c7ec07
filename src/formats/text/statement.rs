//! One line, taken apart piece by piece, with errors that know their column.

use super::tokens::{Token, tokenize};
use crate::explain::nearest_name;
use crate::formats::{ReadError, limits};
use crate::topology::{Message, Name, Table, Value};
use std::ops::RangeInclusive;

pub struct Statement {
    number: usize,
    /// Of the piece taken last.
    column: usize,
    end: usize,
    rest: Vec<Token>,
}

impl Statement {
    /// `None` for a line that says nothing.
    pub fn of(line: &str, number: usize) -> Result<Option<Statement>, ReadError> {
        let rest = tokenize(line, number)?;
        Ok((!rest.is_empty()).then(|| Statement {
            number,
            column: 1,
            end: line.trim_end().chars().count() + 1,
            rest,
        }))
    }

    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.number, self.column, cause)
    }

    fn take(&mut self, is_it: &dyn Fn(&Token) -> bool) -> Option<Token> {
        let token = self.rest.remove(self.rest.iter().position(is_it)?);
        self.column = token.column;
        Some(token)
    }

    pub fn next_token(&mut self) -> Option<Token> {
        self.take(&|it| it.value.is_none())
    }

    /// A word of any length.
    pub fn prose(&mut self, what: &str) -> Result<String, ReadError> {
        self.next_token().map(|it| it.text).ok_or_else(|| self.missing(what))
    }

    pub fn missing(&self, what: &str) -> ReadError {
        match self.rest.first() {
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

    pub fn option(&mut self, name: &str) -> Option<Value> {
        self.take(&|it| it.value.is_some() && it.is_keyword(name))?.value
    }

    pub fn text_option(&mut self, name: &str) -> Option<String> {
        self.option(name)
            .map(|value| value.as_text().map_or_else(|| value.to_string(), String::from))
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

    /// Takes the pairs whose names start with `@`, or the others, in their order.
    pub fn pairs(&mut self, marked: bool) -> Vec<(String, Value)> {
        let taken = self.rest.extract_if(.., |it| {
            it.value.is_some() && marked == (!it.quoted && it.text.starts_with('@'))
        });
        taken.filter_map(|it| Some((it.text[usize::from(marked)..].into(), it.value?))).collect()
    }

    pub fn arguments(&mut self) -> Table {
        Table::from_fields(self.pairs(false))
    }

    pub fn marked(&mut self) -> Table {
        Table::from_fields(self.pairs(true))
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
    fn is_keyword(&self, keyword: &str) -> bool {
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
