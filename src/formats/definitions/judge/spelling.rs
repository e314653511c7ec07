//! Names that a broker ignores, but that were plainly meant for it.

use super::{BROKER_SECTIONS, Entry, Judge, VHOST_SECTIONS};
use crate::broker::policy::KEYS;
use crate::explain::nearest_name;
use crate::formats::definitions::json::{field_in, fields_of};
use crate::formats::remarks::Cause;
use crate::topology::{Exchange, Name, Value};

/// The fields that an import reads, where it passes if they are missing.
fn optional_fields(section: &str) -> &'static [&'static str] {
    match section {
        "exchanges" => &["durable", "auto_delete", "internal", "arguments"],
        "queues" => &["durable", "auto_delete", "arguments"],
        "bindings" => &["routing_key", "arguments"],
        "policies" => &["apply-to", "priority"],
        "users" => &["password", "password_hash", "hashing_algorithm"],
        "vhosts" => &["metadata"],
        _ => &[],
    }
}

/// Other fields that exports have.
const USUAL: [&str; 11] = [
    "name",
    "vhost",
    "type",
    "source",
    "destination",
    "destination_type",
    "pattern",
    "definition",
    "tags",
    "limits",
    "description",
];

impl Judge<'_> {
    pub(super) fn check_section_names(&mut self) {
        let sections = [BROKER_SECTIONS, VHOST_SECTIONS].concat();
        for (typed, value) in fields_of(self.file) {
            if let Value::List(entries) = value
                && !entries.is_empty()
                && let Some(meant) = meant(self.file, typed, &sections)
            {
                self.remark_on_file(typed, Cause::Misspelt { typed: typed.as_str().into(), meant });
            }
        }
    }

    pub(super) fn check_field_names(&mut self, entry: &Entry) {
        let known = optional_fields(entry.section);
        for (typed, _) in fields_of(entry.value) {
            if USUAL.contains(&typed.as_str()) {
                continue;
            }
            if let Some(meant) = meant(entry.value, typed, known) {
                self.remark(entry, Cause::Misspelt { typed: typed.as_str().into(), meant });
            } else if is_argument(entry.section, typed)
                && entry.get("arguments").and_then(|it| field_in(it, typed)).is_none()
            {
                self.remark(entry, Cause::OutsideArguments(typed.as_str().into()));
            }
        }
    }
}

/// Whether some field of the entry is a misspelling of this one.
pub(super) fn is_misspelt(entry: &Entry, field: &str) -> bool {
    fields_of(entry.value).iter().any(|(typed, _)| meant(entry.value, typed, &[field]).is_some())
}

/// The known field that `typed` stands for, unless the object also has that with the same value.
fn meant(object: &Value, typed: &str, known: &[&str]) -> Option<Name> {
    if known.contains(&typed) {
        return None;
    }
    let letters = |text: &str| text.replace(['-', '_', ' '], "").to_ascii_lowercase();
    if let Some(same) = known.iter().find(|name| letters(name) == letters(typed)) {
        return (field_in(object, same) != field_in(object, typed)).then(|| Name::from(*same));
    }
    let absent = known.iter().filter(|name| field_in(object, name).is_none());
    let absent: Vec<Name> = absent.map(|name| Name::from(*name)).collect();
    let in_full = match typed {
        "args" => "arguments",
        "key" | "binding_key" => "routing_key",
        other => other,
    };
    nearest_name(in_full, &mut absent.iter())
}

fn is_argument(section: &str, field: &str) -> bool {
    match (section, field.strip_prefix("x-")) {
        ("exchanges", _) => field == Exchange::ALTERNATE || field == "x-delayed-type",
        ("bindings", Some("match")) => true,
        ("queues", Some("queue-type" | "max-priority" | "single-active-consumer")) => true,
        ("queues", Some(key)) => KEYS.iter().any(|(known, ..)| *known == key),
        _ => false,
    }
}
