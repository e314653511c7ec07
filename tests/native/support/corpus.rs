//! Replays what a real RabbitMQ did. The wasm tests include this file too, so it opens no files.

use hoplab::formats::script;
use serde_json::{Value, json};

macro_rules! areas {
    ($($area:literal),*) => {
        &[$(($area, include_str!(concat!("../../conformance/cases/", $area, ".jsonl")))),*]
    };
}

/// Each file's name and text.
pub const AREAS: &[(&str, &str)] = areas![
    "arguments",
    "articles",
    "at-least-once",
    "basics",
    "chance",
    "consistent-hash",
    "consumers",
    "corners",
    "dialect",
    "errors",
    "expiry",
    "graphs",
    "headers",
    "operator-policies",
    "oracle",
    "patterns",
    "policies",
    "queues",
    "quorum",
    "random-consumers",
    "random-expiry",
    "random-graphs",
    "random-headers",
    "random-patterns",
    "random-policies",
    "random-queues",
    "random-stomp",
    "random-topic",
    "reply-to",
    "restart",
    "shovels",
    "stomp",
    "topic",
    "validation"
];

/// Panics with the first difference in each case that has one.
pub fn check_all() {
    let mut failures = Vec::new();
    for (area, text) in AREAS {
        assert!(!text.trim().is_empty(), "{area} has no cases");
        failures.extend(text.lines().filter_map(|line| check(line).err()));
    }
    assert!(failures.is_empty(), "{} cases differ:\n{}", failures.len(), failures.join("\n"));
}

/// The case is run from its own text, since parsing it here would reorder nested tables.
pub fn check(line: &str) -> Result<(), String> {
    let case: Value = serde_json::from_str(line).expect("a case is JSON");
    let (name, recorded) = (&case["name"], &case["expect"]);
    let result = script::run(line).next().expect("a case has a result");
    let result = json!(result.map_err(|cause| format!("{name}: {cause}"))?);
    if result == *recorded {
        return Ok(());
    }
    let steps = case["steps"].as_array().expect("a case has steps");
    let at = (0..steps.len()).find(|&at| result["steps"][at] != recorded["steps"][at]);
    let (place, ours, theirs) = match at {
        Some(at) => {
            (format!("steps[{at}] {}", steps[at]), &result["steps"][at], &recorded["steps"][at])
        }
        None => ("queues".into(), &result["queues"], &recorded["queues"]),
    };
    Err(format!("{name}, {place}: got {ours}, but RabbitMQ gave {theirs}"))
}
