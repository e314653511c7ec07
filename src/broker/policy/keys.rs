//! The keys that a policy may set.

use super::pattern::Pattern;
use crate::broker::queue::QueueType::{self, Classic, Quorum, Stream};
use crate::broker::rules::Shape;
use crate::broker::{Code, Config, Refusal};
use crate::topology::Policy;

/// Each key, what it holds, and the types of queue that a policy with it passes over.
pub const KEYS: [(&str, Shape, &[QueueType]); 22] = [
    ("alternate-exchange", Shape::Text, &[]),
    ("message-ttl", Shape::COUNT, &[Stream]),
    ("expires", Shape::POSITIVE, &[Stream]),
    ("max-length", Shape::COUNT, &[Stream]),
    ("max-length-bytes", Shape::COUNT, &[]),
    ("overflow", Shape::OVERFLOW, &[Stream]),
    ("dead-letter-exchange", Shape::Text, &[Stream]),
    ("dead-letter-routing-key", Shape::Text, &[Stream]),
    ("delivery-limit", Shape::Whole(i64::MIN, i64::MAX), &[Classic, Stream]),
    ("dead-letter-strategy", Shape::DEAD_LETTER_STRATEGY, &[Classic, Stream]),
    ("consumer-timeout", Shape::COUNT, &[]),
    ("max-in-memory-length", Shape::COUNT, &[Classic, Stream]),
    ("max-in-memory-bytes", Shape::COUNT, &[Classic, Stream]),
    ("target-group-size", Shape::POSITIVE, &[Classic, Stream]),
    ("queue-mode", Shape::QUEUE_MODE, &[Quorum, Stream]),
    ("queue-version", Shape::Whole(1, 2), &[]),
    ("queue-master-locator", Shape::Text, &[Quorum, Stream]),
    ("queue-leader-locator", Shape::LOCATOR, &[]),
    ("max-age", Shape::Age, &[Classic, Quorum]),
    ("initial-cluster-size", Shape::COUNT, &[Classic, Quorum]),
    ("stream-max-segment-size-bytes", Shape::COUNT, &[Classic, Quorum]),
    ("stream-filter-size-bytes", Shape::Whole(16, 255), &[]),
];

/// Those of the federation and sharding plugins.
pub const PLUGIN_KEYS: [&str; 4] =
    ["federation-upstream", "federation-upstream-set", "shards-per-node", "routing-key"];

pub(super) fn suits(policy: &Policy, kind: QueueType) -> bool {
    !KEYS
        .iter()
        .any(|(key, _, unsuited)| unsuited.contains(&kind) && policy.definition.get(key).is_some())
}

/// Returns the compiled pattern.
pub fn check_policy(policy: &Policy, config: &Config) -> Result<Pattern, Refusal> {
    let refusal = |advice: String| Code::BadRequest.because(advice);
    Shape::OneOf(&Policy::TARGETS)
        .check("apply-to", &(*policy.apply_to).into())
        .map_err(refusal)?;
    if policy.definition.is_empty() {
        return Err(refusal(
            "A policy must set something. Give it a key, such as max-length.".into(),
        ));
    }
    for (key, value) in policy
        .definition
        .iter()
        .filter(|(key, _)| !(config.takes_exports && PLUGIN_KEYS.contains(key)))
    {
        let Some((_, shape, _)) = KEYS.iter().find(|(known, ..)| *known == key) else {
            let advice = match key.strip_prefix("x-") {
                Some(bare) if KEYS.iter().any(|(known, ..)| *known == bare) => {
                    format!("Write it as {bare}")
                }
                _ => "Remove it".into(),
            };
            return Err(refusal(format!(
                "“{key}” is no policy key in RabbitMQ 4.2 without plugins. {advice}."
            )));
        };
        shape.check(key, value).map_err(refusal)?;
    }
    Pattern::new(&policy.pattern).map_err(|cause| {
        refusal(format!("The pattern “{}” cannot be used: {cause}. Correct it.", policy.pattern))
    })
}
