//! The keys that a policy may set.

use super::pattern::Pattern;
use crate::broker::queue::QueueType::{self, Classic, Quorum, Stream};
use crate::broker::reason::Reason;
use crate::broker::shape::Shape;
use crate::broker::{Config, Refusal};
use crate::topology::{BrokerVersion, Policy, Table, Value};

const LEADER_LOCATOR: Shape =
    Shape::OneOf(&["client-local", "balanced", "random", "least-leaders"]);

/// Each key, what it holds, and the types of queue that a policy with it passes over.
pub(crate) const KEYS: [(&str, Shape, &[QueueType]); 22] = [
    ("alternate-exchange", Shape::Text, &[]),
    ("message-ttl", Shape::COUNT, &[Stream]),
    ("expires", Shape::POSITIVE, &[Stream]),
    ("max-length", Shape::COUNT, &[Stream]),
    ("max-length-bytes", Shape::COUNT, &[]),
    ("overflow", Shape::OVERFLOW, &[Stream]),
    ("dead-letter-exchange", Shape::Text, &[Stream]),
    ("dead-letter-routing-key", Shape::Text, &[Stream]),
    ("delivery-limit", Shape::INTEGER, &[Classic, Stream]),
    ("dead-letter-strategy", Shape::DEAD_LETTER_STRATEGY, &[Classic, Stream]),
    ("consumer-timeout", Shape::COUNT, &[]),
    ("max-in-memory-length", Shape::COUNT, &[Classic, Stream]),
    ("max-in-memory-bytes", Shape::COUNT, &[Classic, Stream]),
    ("target-group-size", Shape::POSITIVE, &[Classic, Stream]),
    ("queue-mode", Shape::QUEUE_MODE, &[Quorum, Stream]),
    ("queue-version", Shape::Whole(1, 2), &[]),
    ("queue-master-locator", Shape::LOCATOR, &[Quorum, Stream]),
    ("queue-leader-locator", LEADER_LOCATOR, &[]),
    ("max-age", Shape::Age, &[Classic, Quorum]),
    ("initial-cluster-size", Shape::COUNT, &[Classic, Quorum]),
    ("stream-max-segment-size-bytes", Shape::SEGMENT_SIZE, &[Classic, Quorum]),
    ("stream-filter-size-bytes", Shape::FILTER_SIZE, &[]),
];

/// All that an operator policy may set.
const OPERATOR_KEYS: [&str; 11] = [
    "expires",
    "message-ttl",
    "max-length",
    "max-length-bytes",
    "max-in-memory-length",
    "max-in-memory-bytes",
    "delivery-limit",
    "queue-version",
    "overflow",
    "target-group-size",
    "queue-master-locator",
];

/// Those of the federation and sharding plugins.
pub(crate) const PLUGIN_KEYS: [&str; 5] = [
    "federation-upstream",
    "federation-upstream-set",
    "federation-upstream-pattern",
    "shards-per-node",
    "routing-key",
];

/// Those that 4.0 removed.
pub(crate) const MIRRORING_KEYS: [&str; 6] = [
    "ha-mode",
    "ha-params",
    "ha-sync-mode",
    "ha-sync-batch-size",
    "ha-promote-on-shutdown",
    "ha-promote-on-failure",
];

/// Those that 4.3 added.
pub(crate) const LATER_KEYS: [&str; 4] = [
    "delayed-retry-type",
    "delayed-retry-min",
    "delayed-retry-max",
    "consumer-disconnected-timeout",
];

/// What the modelled release takes for this key, if it knows the key without plugins.
pub(crate) fn shape_of(key: &str) -> Option<Shape> {
    KEYS.iter().find(|(known, ..)| *known == key).map(|(_, shape, _)| *shape)
}

/// Whether a policy with this key passes over a queue of this type, in that release.
pub(super) fn passes_over(key: &str, kind: QueueType, release: BrokerVersion) -> bool {
    let is_before = |major, minor, patch| release < BrokerVersion::new(major, minor, patch);
    match (key, kind) {
        ("ha-sync-batch-size", _) => false,
        _ if MIRRORING_KEYS.contains(&key) => kind != Classic,
        ("message-ttl" | "queue-leader-locator", Quorum) => is_before(3, 10, 0),
        ("queue-leader-locator", Classic) => is_before(4, 0, 0),
        ("delivery-limit" | "dead-letter-strategy", Classic) => !is_before(3, 10, 0),
        ("max-in-memory-length" | "max-in-memory-bytes" | "target-group-size", Classic) => {
            !is_before(3, 12, 7)
        }
        _ => KEYS.iter().any(|(known, _, unsuited)| *known == key && unsuited.contains(&kind)),
    }
}

/// Whether the broker would take this policy.
pub fn check_policy(policy: &Policy, config: &Config) -> Result<(), Refusal> {
    checked_pattern(policy, config).map(drop)
}

/// The pattern of a policy that the broker takes.
pub(super) fn checked_pattern(policy: &Policy, config: &Config) -> Result<Pattern, Refusal> {
    Shape::OneOf(&Policy::TARGETS)
        .check("apply-to", &(*policy.apply_to).into())
        .and_then(|()| check_definition(policy, config))
        .and_then(|()| compile(&policy.pattern))
        .map_err(Reason::over_http)
}

fn compile(pattern: &str) -> Result<Pattern, Reason> {
    Pattern::new(pattern).map_err(|error| Reason::BadPattern { pattern: pattern.into(), error })
}

/// Whether an operator policy may have this key.
pub(crate) fn is_operator_key(key: &str) -> bool {
    OPERATOR_KEYS.contains(&key)
}

fn check_definition(policy: &Policy, config: &Config) -> Result<(), Reason> {
    let definition = &policy.definition;
    if definition.is_empty() {
        return Err(Reason::EmptyPolicy);
    }
    for (key, value) in definition.iter() {
        check_key(key, value, config)?;
        // Other releases let an operator set other keys, but none that sends a message elsewhere.
        let is_foreign =
            config.exported_by.is_some() && !key.ends_with("-exchange") && !key.ends_with("-key");
        if policy.is_operator && !is_operator_key(key) && !is_foreign {
            return Err(Reason::NoOperatorKey(key.into()));
        }
    }
    if config.exported_by.is_none() {
        check_plugin_keys(definition)?;
    }
    Ok(())
}

/// An export may hold the keys of any release and any plugin. But none took an argument's name.
fn check_key(key: &str, value: &Value, config: &Config) -> Result<(), Reason> {
    let is_export = config.exported_by.is_some();
    let bare = KEYS.iter().find(|(known, ..)| key.strip_prefix("x-") == Some(known));
    match (shape_of(key), bare) {
        (Some(shape), _) if is_export => shape.in_any_release(key).check(key, value),
        (Some(Shape::Age), _) if Shape::Age.fits(&Value::Text(joined(value))) => Ok(()),
        (Some(shape), _) => shape.check(key, value),
        (None, Some((bare, ..))) => Err(Reason::PrefixedPolicyKey(bare)),
        _ if is_export || (config.takes_exports && PLUGIN_KEYS.contains(&key)) => Ok(()),
        _ if MIRRORING_KEYS.contains(&key) => Err(Reason::MirroringKey(key.into())),
        _ if LATER_KEYS.contains(&key) => Err(Reason::KeyOfLaterRelease(key.into())),
        _ => Err(Reason::UnknownPolicyKey(key.into())),
    }
}

/// The broker reads a policy's age as Erlang text, which may be a list of strings and characters.
fn joined(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::List(items) => items.iter().map(joined).collect(),
        other => {
            other.as_int().and_then(|code| u8::try_from(code).ok()).map_or('?', char::from).into()
        }
    }
}

fn check_plugin_keys(definition: &Table) -> Result<(), Reason> {
    let plugin_keys = definition.iter().filter(|(key, _)| PLUGIN_KEYS.contains(key));
    if plugin_keys.clone().filter(|(key, _)| key.starts_with("federation-")).count() > 1 {
        return Err(Reason::SeveralUpstreamKeys);
    }
    if definition.get("routing-key").is_some() && definition.get("shards-per-node").is_none() {
        return Err(Reason::ShardKeyAlone);
    }
    for (key, value) in plugin_keys {
        match (key, value) {
            ("shards-per-node", Value::Float(number)) if *number >= 0.0 => {}
            ("shards-per-node", _) => Shape::COUNT.check(key, value)?,
            ("federation-upstream-pattern", Value::Text(pattern)) => drop(compile(pattern)?),
            _ => Shape::Text.check(key, value)?,
        }
    }
    Ok(())
}
