//! Writes a value as JSON.
//!
//! `serde_json` writes only the strings. Its writer of decimals would add 7 kB to the wasm.

use super::Value;
use std::fmt::{self, Write};

/// Prints as compact JSON or, with `{:#}`, with each item on a line of its own.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut writer = Writer { json: String::new(), is_pretty: f.alternate(), depth: 0 };
        writer.value(self)?;
        f.write_str(&writer.json)
    }
}

struct Writer {
    json: String,
    is_pretty: bool,
    depth: usize,
}

impl Writer {
    fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::Bool(flag) => write!(self.json, "{flag}"),
            Value::Int(number) => write!(self.json, "{number}"),
            Value::Float(number) if number.is_finite() => {
                self.json.write_str(ryu::Buffer::new().format(*number))
            }
            Value::Null | Value::Float(_) => self.json.write_str("null"),
            Value::Text(text) => self.string(text),
            Value::List(items) => self.items(['[', ']'], &mut items.iter().map(|it| (None, it))),
            Value::Nested(fields) => {
                self.items(['{', '}'], &mut fields.iter().map(|(name, it)| (Some(name), it)))
            }
        }
    }

    fn string(&mut self, text: &str) -> fmt::Result {
        self.json.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?)
    }

    fn items(
        &mut self,
        [open, close]: [char; 2],
        items: &mut dyn Iterator<Item = (Option<&String>, &Value)>,
    ) -> fmt::Result {
        self.json.push(open);
        self.depth += 1;
        let mut is_empty = true;
        for (name, value) in items {
            if !is_empty {
                self.json.push(',');
            }
            is_empty = false;
            self.break_line();
            if let Some(name) = name {
                self.string(name)?;
                self.json.push_str(if self.is_pretty { ": " } else { ":" });
            }
            self.value(value)?;
        }
        self.depth -= 1;
        if !is_empty {
            self.break_line();
        }
        self.json.write_char(close)
    }

    fn break_line(&mut self) {
        if self.is_pretty {
            self.json.push('\n');
            for _ in 0..self.depth {
                self.json.push_str("  ");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Value;

    #[test]
    fn it_writes_what_serde_json_writes() {
        let json = r#"{"a":[1,-2.5,1.0,[],{},[null]],"b\n":{"c":true,"d":"\"é\u0001"}}"#;
        let theirs: serde_json::Value = serde_json::from_str(json).unwrap();
        assert_eq!(Value::from_typed(json).to_string(), json);
        assert_eq!(format!("{:#}", Value::from_typed(json)), format!("{theirs:#}"));
    }

    #[test]
    fn every_decimal_is_read_back_as_it_was() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = (0..5000).map(|_| f64::from_bits(rng.u64(..))).filter(|it| it.is_finite());
        for number in random.chain([0.0, -0.0, 1e15, 1e16, 1e-7]).map(Value::Float) {
            assert_eq!(Value::from_typed(&number.to_string()), number);
        }
    }
}
