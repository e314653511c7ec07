//! Between typed values and what controls hold.

use crate::broker::rules::MAX_TTL;
use crate::topology::{Table, Value};
use std::ops::RangeInclusive;

/// A limit above this is named only to someone who exceeds it.
const HIGH: i64 = 1_000_000;

impl Value {
    pub fn text(&self) -> &str {
        self.as_text().unwrap_or_default()
    }

    pub fn flag(&self) -> bool {
        *self == Value::Bool(true)
    }

    pub fn table(&self) -> Table {
        if let Value::Nested(fields) = self {
            Table::from_fields(fields.clone())
        } else {
            Table::default()
        }
    }

    /// `None` for an empty field.
    pub fn filled(&self) -> Option<&str> {
        self.as_text().filter(|text| !text.is_empty())
    }

    pub fn number<T: TryFrom<i64>>(&self) -> Option<T> {
        self.as_int()?.try_into().ok()
    }

    /// For a number field that may be empty.
    pub fn or_null(number: Option<i64>) -> Value {
        number.map_or(Value::Null, Value::Int)
    }

    /// Null for an empty field.
    pub(super) fn whole_number(&self, range: &RangeInclusive<i64>) -> Result<Value, String> {
        match (self.cell().trim(), *range.start(), *range.end()) {
            ("", ..) => Ok(Value::Null),
            (typed, low, high) => match typed.parse() {
                Ok(number) if range.contains(&number) => Ok(Value::Int(number)),
                _ if low == i64::MIN => Err("Type a whole number.".into()),
                Ok(number) if number > high && high == MAX_TTL => {
                    Err("That is over ten years, which is the broker's limit.".into())
                }
                Ok(number) if number > high && high > HIGH => {
                    Err(format!("Type a whole number up to {high}."))
                }
                _ if high > HIGH => Err(format!("Type a whole number from {low} up.")),
                _ => Err(format!("Type a whole number from {low} to {high}.")),
            },
        }
    }

    /// The types that a table's row can be given.
    pub const TYPE_NAMES: [&str; 7] =
        ["string", "integer", "decimal", "boolean", "null", "list", "table"];

    /// How a value reads in a table's row, whose type is shown beside it.
    pub fn cell(&self) -> String {
        self.as_text().map_or_else(|| self.to_string(), String::from)
    }

    /// The value after its cell was typed over. A string that only its type marks as one, such
    /// as "1", stays a string.
    pub fn retyped(&self, cell: &str) -> Value {
        match self {
            Value::Text(text) if Value::from_typed(text) != *self => cell.into(),
            _ => Value::from_typed(cell),
        }
    }

    /// The nearest value of another type.
    pub fn converted(&self, type_name: &str) -> Value {
        let cell = self.cell();
        let number = Value::from_typed(&cell).as_number();
        match (type_name, Value::from_typed(&cell)) {
            ("string", _) => Value::Text(cell),
            (wanted, parsed) if parsed.type_name() == wanted => parsed,
            ("integer", _) => Value::Int(number.unwrap_or_default() as i64),
            ("decimal", _) => Value::Float(number.unwrap_or_default()),
            ("boolean", _) => Value::Bool(number != Some(0.0)),
            ("list", _) => Value::List(vec![self.clone()]),
            ("table", _) => Value::Nested(Vec::new()),
            _ => Value::Null,
        }
    }
}
