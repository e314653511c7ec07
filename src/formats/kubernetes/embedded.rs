//! A definitions file in a ConfigMap, a Secret or a folder, told from other JSON by its entries.

use super::Fault;
use super::places::Place;
use super::yaml::{TEMPLATE, is_template};
use crate::formats::definitions::json::{field_in, list_in};
use crate::formats::fields::parse_json;
use crate::formats::without_bom;
use crate::topology::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// A section, a field of its entries, and further fields of which an entry has at least one.
const SIGNS: [(&str, &str, &[&str]); 8] = [
    ("exchanges", "name", &["type", "vhost"]),
    ("queues", "name", &["vhost", "durable", "auto_delete", "arguments"]),
    ("bindings", "source", &["destination_type", "routing_key"]),
    ("policies", "pattern", &["definition"]),
    ("parameters", "component", &["vhost"]),
    ("vhosts", "name", &["name"]),
    ("users", "name", &["password_hash", "hashing_algorithm"]),
    ("permissions", "vhost", &["configure"]),
];

pub(super) struct Definitions {
    pub text: String,
    pub json: Value,
    /// Where the text starts.
    pub place: Place,
    /// Whether the lines of the text are lines of the file.
    has_lines: bool,
    pub is_secret: bool,
}

impl Definitions {
    pub fn is_name_of_one(name: &str) -> bool {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        name.contains("definition") && (name.ends_with(".json") || name == "definitions")
    }

    pub fn of_file(text: &str, place: Place) -> Result<Option<Definitions>, Fault> {
        Definitions::of_value(&place.file.clone(), text, place, true, false)
    }

    /// `None` for text that is not meant as definitions.
    pub fn of_value(
        name: &str,
        text: &str,
        place: Place,
        has_lines: bool,
        is_secret: bool,
    ) -> Result<Option<Definitions>, Fault> {
        let text = without_bom(text);
        let is_named = Definitions::is_name_of_one(name);
        if !is_named && !text.trim_start().starts_with('{') || text.trim().is_empty() {
            return Ok(None);
        }
        let parsed = parse_json(text);
        let is_meant = match &parsed {
            Ok(json) => is_definitions(json, is_named),
            Err(_) => {
                let signs = ["\"exchanges\"", "\"vhosts\"", "\"vhost\"", "\"rabbit_version\""];
                is_named
                    || signs.iter().any(|sign| text.contains(sign))
                        && !text.contains("\"apiVersion\"")
            }
        };
        if !is_meant {
            return Ok(None);
        }
        let line_of = |line: usize| place.line + if has_lines { line - 1 } else { 0 };
        // A password may hold braces, so text that is JSON must name a chart's values to be a template.
        let is_action = |line: &str| {
            is_template(line)
                && (parsed.is_err() || line.contains(".Values") || line.contains(".Release"))
        };
        if let Some(index) = text.lines().position(is_action) {
            return Err(Fault::new(line_of(index + 1), TEMPLATE));
        }
        let json = parsed.map_err(|error| match error.place {
            Some((line, _)) if has_lines => Fault::new(line_of(line), error.kind().to_string()),
            _ => Fault::new(place.line, format!("in “{name}”, {error}")),
        })?;
        Ok(Some(Definitions { text: text.into(), json, place, has_lines, is_secret }))
    }

    /// For each section, the line of the file on which each of its entries starts.
    pub fn lines(&self) -> BTreeMap<String, Vec<usize>> {
        let mut lines = BTreeMap::new();
        if !self.has_lines {
            return lines;
        }
        let breaks: Vec<usize> = self.text.match_indices('\n').map(|(at, _)| at).collect();
        let line_of = |entry: &&RawValue| {
            let offset = entry.get().as_ptr().addr() - self.text.as_ptr().addr();
            self.place.line + breaks.partition_point(|at| *at < offset)
        };
        let sections: BTreeMap<String, &RawValue> =
            serde_json::from_str(&self.text).unwrap_or_default();
        for (section, list) in sections {
            let entries: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
            lines.insert(section, entries.iter().map(line_of).collect());
        }
        lines
    }
}

fn is_definitions(json: &Value, is_named: bool) -> bool {
    let has = |object, field: &str| field_in(object, field).is_some();
    let has_entries = SIGNS.iter().any(|(section, field, others)| {
        let fits = |entry| has(entry, field) && others.iter().any(|other| has(entry, other));
        is_named && matches!(field_in(json, section), Some(Value::List(_)))
            || list_in(json, section).iter().any(fits)
    });
    has_entries || ["rabbit_version", "rabbitmq_version", "hoplab"].iter().any(|it| has(json, it))
}
