//! What a definitions file holds that is no topology. Only its amount is looked at, so that no
//! password, hash or address gets any further.

use crate::formats::Note;
use crate::topology::{Table, Value, listed, plural};

/// What an export says about itself.
const LABELS: [&str; 7] = [
    "rabbit_version",
    "rabbitmq_version",
    "product_name",
    "product_version",
    "rabbitmq_definition_format",
    "original_vhost_name",
    "explanation",
];

/// Parameters that change where messages go: their component, their noun, and how.
const ROUTING_PARAMETERS: [(&str, &str, &str); 3] = [
    ("operator_policy", "operator policy", "queues here may have looser limits"),
    ("shovel", "shovel", "some messages are not moved on"),
    ("federation-upstream", "federation upstream", "nothing comes from other brokers"),
];

/// `rest` is the top level, without the sections that were read.
pub(super) fn notes(rest: &Table) -> Vec<Note> {
    let (mut left_out, mut warnings) = (Vec::new(), Vec::new());
    for (section, value) in rest.iter().filter(|(section, _)| !LABELS.contains(section)) {
        let entries = match value {
            Value::List(entries) if entries.is_empty() => continue,
            Value::List(entries) => &entries[..],
            _ => &[],
        };
        left_out.push(match section {
            "users" | "permissions" | "topic_permissions" | "parameters" | "global_parameters" => {
                plural(entries.len().max(1), &section[..section.len() - 1].replace('_', " "))
            }
            _ => format!("“{section}”"),
        });
        if section == "topic_permissions" {
            warnings.push("Without the topic permissions, no key is refused.".into());
        }
        for (component, noun, effect) in
            ROUTING_PARAMETERS.iter().filter(|_| section == "parameters")
        {
            let is_one = |entry: &&Value| matches!(entry, Value::Nested(fields) if fields.iter().any(|(name, it)| name == "component" && it.as_text() == Some(component)));
            let count = entries.iter().filter(is_one).count();
            warnings
                .extend((count > 0).then(|| format!("Without {}, {effect}.", plural(count, noun))));
        }
    }
    let summary = (!left_out.is_empty()).then(|| {
        Note::plain(format!(
            "Left out: {}.",
            if left_out.len() <= 8 { left_out.join(", ") } else { listed(&left_out) }
        ))
    });
    summary.into_iter().chain(warnings.into_iter().map(Note::warning)).collect()
}
