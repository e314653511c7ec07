//! Takes typed fields out of a JSON object, with errors that name the field.

use super::error::{FieldType, Found, ReadError, ReadErrorKind};
use crate::topology::{Extras, Name, Table, Value};
use std::ops::RangeInclusive;

/// A JSON object, from which each field is taken once.
pub(crate) struct Fields(Table);

impl From<Table> for Fields {
    fn from(table: Table) -> Fields {
        Fields(table)
    }
}

impl Fields {
    pub fn of(value: Value) -> Result<Fields, ReadError> {
        match value {
            Value::Nested(fields) => Ok(Fields(Table::from_fields(fields))),
            other => Err(ReadErrorKind::NotAnObject(brief(&other)).into()),
        }
    }

    /// A null counts as absent.
    pub fn take(&mut self, field: &str) -> Option<Value> {
        self.0.remove(field).filter(|value| *value != Value::Null)
    }

    fn typed<T>(
        &mut self,
        field: &str,
        wanted: FieldType,
        convert: impl FnOnce(Value) -> Result<T, Value>,
    ) -> Result<Option<T>, ReadError> {
        let wrong = |value| wrong_field(field, wanted, brief(&value));
        self.take(field).map(convert).transpose().map_err(wrong)
    }

    pub fn text(&mut self, field: &str) -> Result<Option<String>, ReadError> {
        self.typed(field, FieldType::Text, |value| match value {
            Value::Text(text) => Ok(text),
            other => Err(other),
        })
    }

    pub fn name(&mut self, field: &str) -> Result<Name, ReadError> {
        self.text(field)?.map(Name::from).ok_or_else(|| missing_field(field))
    }

    pub fn name_or(&mut self, field: &str, default: &str) -> Result<Name, ReadError> {
        Ok(self.text(field)?.map_or_else(|| default.into(), Name::from))
    }

    pub fn flag_or(&mut self, field: &str, default: bool) -> Result<bool, ReadError> {
        let flag = self.typed(field, FieldType::Flag, |value| as_flag(&value).ok_or(value))?;
        Ok(flag.unwrap_or(default))
    }

    pub fn flag(&mut self, field: &str) -> Result<bool, ReadError> {
        self.flag_or(field, false)
    }

    /// Forgets the field if it holds something that cannot be read as true or false.
    pub fn drop_unless_flag(&mut self, field: &str) {
        if self.0.get(field).and_then(as_flag).is_none() {
            self.0.remove(field);
        }
    }

    pub fn integer<T: TryFrom<i64>>(&mut self, field: &str) -> Result<Option<T>, ReadError> {
        self.typed(field, FieldType::Integer, |value| {
            let number = value.as_int().or_else(|| value.as_text()?.trim().parse().ok());
            number.and_then(|number| number.try_into().ok()).ok_or(value)
        })
    }

    pub fn within(
        &mut self,
        field: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, ReadError> {
        self.typed(field, FieldType::Range(*range.start(), *range.end()), |value| {
            value.as_int().filter(|it| range.contains(it)).ok_or(value)
        })
    }

    pub fn list(&mut self, field: &str) -> Result<Vec<Value>, ReadError> {
        let items = self.typed(field, FieldType::List, |value| match value {
            Value::List(items) => Ok(items),
            other => Err(other),
        })?;
        Ok(items.unwrap_or_default())
    }

    /// A list of strings.
    pub fn texts(&mut self, field: &str) -> Result<Vec<String>, ReadError> {
        let text = |item| match item {
            Value::Text(text) => Ok(text),
            other => Err(wrong_field(field, FieldType::Text, brief(&other))),
        };
        self.list(field)?.into_iter().map(text).collect()
    }

    /// Old brokers export an empty table as `[]`.
    pub fn table(&mut self, field: &str) -> Result<Table, ReadError> {
        let table = self.typed(field, FieldType::Object, |value| match value {
            Value::Nested(fields) => Ok(Table::from_fields(fields)),
            Value::List(items) if items.is_empty() => Ok(Table::default()),
            other => Err(other),
        })?;
        Ok(table.unwrap_or_default())
    }

    /// Looks at a field without taking it.
    pub fn peek(&self, field: &str) -> Option<&Value> {
        self.0.get(field)
    }

    /// As `peek`, if it holds a string.
    pub fn peek_text(&self, field: &str) -> Option<&str> {
        self.0.text(field)
    }

    /// What nobody has taken so far.
    pub fn extras(&self) -> Extras {
        self.0.clone().into()
    }

    /// Takes all that is left.
    pub fn rest(&mut self) -> Table {
        std::mem::take(&mut self.0)
    }

    /// Refuses what nobody took, which is most likely misspelt.
    pub fn finish(self) -> Result<(), ReadError> {
        match self.0.iter().next() {
            Some((name, _)) => Err(ReadErrorKind::UnknownField(name.into()).into()),
            None => Ok(()),
        }
    }
}

/// Hand-written files often quote their booleans.
fn as_flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
        _ => None,
    }
}

fn brief(value: &Value) -> Found {
    let json = value.to_string();
    if json.len() > 40 { Found::Type(value.type_name()) } else { Found::Json(json) }
}

pub(super) fn missing_field(field: &str) -> ReadError {
    ReadErrorKind::MissingField(field.into()).into()
}

pub(super) fn wrong_field(field: &str, wanted: FieldType, found: Found) -> ReadError {
    ReadErrorKind::WrongField { field: field.into(), wanted, found }.into()
}

/// Builds a JSON object whose fields keep their order.
#[derive(Default)]
pub struct Object(Vec<(String, Value)>);

impl Object {
    /// Adds a field at the end.
    pub fn with(self, field: &str, value: impl Into<Value>) -> Object {
        self.with_some(field, Some(value))
    }

    /// Adds a field, unless it has no value.
    pub fn with_some(mut self, field: &str, value: Option<impl Into<Value>>) -> Object {
        if let Some(value) = value {
            self.0.push((field.into(), value.into()));
        }
        self
    }

    /// They never replace a field that is there.
    pub fn extras(mut self, extras: &Extras) -> Object {
        let known = self.0.len();
        for (name, value) in extras.iter() {
            if self.0[..known].iter().all(|(other, _)| other != name) {
                self.0.push((name.into(), value.clone()));
            }
        }
        self
    }

    /// Adds a field, unless it has its usual value.
    pub fn unless<T: Into<Value> + PartialEq>(self, field: &str, value: T, usual: T) -> Object {
        self.with_some(field, (value != usual).then_some(value))
    }

    /// Leaves the field out if it is false, or an empty string, list or object.
    pub fn with_any(self, field: &str, value: impl Into<Value>) -> Object {
        let value = value.into();
        let is_blank = match &value {
            Value::Bool(flag) => !flag,
            Value::Text(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Nested(fields) => fields.is_empty(),
            _ => false,
        };
        self.with_some(field, (!is_blank).then_some(value))
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Value {
        Value::Nested(object.0)
    }
}

/// A JSON array of these items.
pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::List(items.into_iter().map(Into::into).collect())
}

/// Parses JSON. The error gives the cause without serde's own "at line … column …".
pub(crate) fn parse_json(text: &str) -> Result<Value, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        // serde counts bytes, and an editor counts characters.
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let column = line.char_indices().take_while(|(at, _)| *at < error.column()).count();
        let kind = match line.as_bytes().get(error.column().saturating_sub(1)..) {
            _ if error.is_eof() => ReadErrorKind::JsonCutOff,
            Some([b'/', b'/' | b'*', ..] | [b'#', ..]) => ReadErrorKind::CommentInJson,
            _ => ReadErrorKind::InvalidJson(cause.into()),
        };
        ReadError::at(error.line(), column.max(1), kind)
    })
}
