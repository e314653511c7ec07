//! Looks into a definitions file as it was parsed, before anything is made of it.

use crate::topology::{Map, Name, Set, Value};

pub fn field_in<'a>(object: &'a Value, field: &str) -> Option<&'a Value> {
    fields_of(object).iter().find(|(name, _)| name == field).map(|(_, value)| value)
}

pub fn text_in<'a>(object: &'a Value, field: &str) -> Option<&'a str> {
    field_in(object, field)?.as_text()
}

/// Empty unless the field holds a list.
pub fn list_in<'a>(object: &'a Value, field: &str) -> &'a [Value] {
    match field_in(object, field) {
        Some(Value::List(items)) => items,
        _ => &[],
    }
}

/// Empty unless it is an object.
pub fn fields_of(object: &Value) -> &[(String, Value)] {
    match object {
        Value::Nested(fields) => fields,
        _ => &[],
    }
}

/// Where an object repeats a name, a broker reads the first value, unlike most tools. This removes
/// the later ones, and returns the names that lost another value by it.
pub fn keep_first_fields(file: &mut Value) -> Set<Name> {
    /// The file, an entry, and its arguments. Below that, a value is the user's own.
    const LEVELS: usize = 3;
    let mut repeated = Set::default();
    keep_first(file, LEVELS, &mut repeated);
    // People use names such as "//" and "_comment" for comments.
    let is_letter = |first: char| first.is_ascii_alphabetic() || !first.is_ascii();
    repeated.retain(|name| name.starts_with(is_letter) && &**name != "comment");
    repeated
}

fn keep_first(value: &mut Value, levels: usize, repeated: &mut Set<Name>) {
    match value {
        Value::List(items) => {
            for item in items {
                keep_first(item, levels, repeated);
            }
        }
        Value::Nested(fields) if levels > 0 => {
            let mut kept = Map::<String, Value>::default();
            for (name, mut field) in fields.drain(..) {
                keep_first(&mut field, levels - 1, repeated);
                match kept.get(&name) {
                    None => drop(kept.insert(name, field)),
                    Some(first) if *first != field => drop(repeated.insert(name.into())),
                    Some(_) => {}
                }
            }
            fields.extend(kept);
        }
        _ => {}
    }
}
