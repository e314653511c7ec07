//! The `spec` of each resource of the messaging topology operator, as its CRDs have it.

use super::yaml::Node;
use crate::topology::Value;

/// What a field holds.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Text,
    Flag,
    Whole,
    Object,
    Texts,
    OneOf(&'static [&'static str]),
}
use Shape::{Flag, Object, OneOf, Text, Texts, Whole};

/// Its name in the `spec`, its shape, and its name in a definitions file. The last is empty for a
/// field that is not simply copied.
pub(super) type Field = (&'static str, Shape, &'static str);

pub(super) struct Schema {
    pub kind: &'static str,
    pub required: &'static [&'static str],
    pub fields: &'static [Field],
}

pub(super) const CLUSTER: &str = "rabbitmqClusterReference";
/// What any of them may have.
pub(super) const COMMON: [Field; 4] = [
    ("name", Text, ""),
    ("vhost", Text, ""),
    (CLUSTER, Object, ""),
    ("deletionPolicy", OneOf(&["delete", "retain"]), ""),
];

const ACK_MODE: Field = ("ackMode", OneOf(&["on-confirm", "on-publish", "no-ack"]), "ack-mode");
const PROTOCOL: Shape = OneOf(&["amqp091", "amqp10"]);
const QUEUES: [&str; 4] = ["queues", "classic_queues", "quorum_queues", "streams"];
const TARGETS: [&str; 6] = [QUEUES[0], QUEUES[1], QUEUES[2], QUEUES[3], "exchanges", "all"];

pub(super) const SCHEMAS: [Schema; 9] = [
    Schema {
        kind: "Exchange",
        required: &["name"],
        fields: &[
            ("type", Text, "type"),
            ("durable", Flag, "durable"),
            ("autoDelete", Flag, "auto_delete"),
            ("arguments", Object, "arguments"),
        ],
    },
    Schema {
        kind: "Queue",
        required: &["name"],
        fields: &[
            ("type", Text, ""),
            ("durable", Flag, "durable"),
            ("autoDelete", Flag, "auto_delete"),
            ("arguments", Object, "arguments"),
            ("deleteIfEmpty", Flag, ""),
            ("deleteIfUnused", Flag, ""),
        ],
    },
    Schema {
        kind: "Binding",
        required: &["destination"],
        fields: &[
            ("source", Text, "source"),
            ("destination", Text, "destination"),
            ("destinationType", OneOf(&["exchange", "queue"]), "destination_type"),
            ("routingKey", Text, "routing_key"),
            ("arguments", Object, "arguments"),
        ],
    },
    Schema {
        kind: "Policy",
        required: &["name", "pattern", "definition"],
        fields: &[
            ("pattern", Text, "pattern"),
            ("applyTo", OneOf(&TARGETS), "apply-to"),
            ("priority", Whole, "priority"),
            ("definition", Object, "definition"),
        ],
    },
    Schema {
        kind: "OperatorPolicy",
        required: &["name", "pattern", "definition"],
        fields: &[
            ("pattern", Text, "pattern"),
            ("applyTo", OneOf(&QUEUES), "apply-to"),
            ("priority", Whole, "priority"),
            ("definition", Object, "definition"),
        ],
    },
    Schema {
        kind: "Vhost",
        required: &["name"],
        fields: &[
            ("tracing", Flag, ""),
            ("tags", Texts, "tags"),
            ("defaultQueueType", OneOf(&["quorum", "classic", "stream"]), "default_queue_type"),
            ("limits", Object, ""),
        ],
    },
    Schema {
        kind: "Shovel",
        required: &["name", "uriSecret"],
        fields: &[
            ("uriSecret", Object, ""),
            ACK_MODE,
            ("prefetchCount", Whole, "prefetch-count"),
            ("reconnectDelay", Whole, "reconnect-delay"),
            ("addForwardHeaders", Flag, "add-forward-headers"),
            ("deleteAfter", Text, "delete-after"),
            ("srcProtocol", PROTOCOL, "src-protocol"),
            ("srcAddress", Text, "src-address"),
            ("srcQueue", Text, "src-queue"),
            ("srcQueueArgs", Object, "src-queue-args"),
            ("srcExchange", Text, "src-exchange"),
            ("srcExchangeKey", Text, "src-exchange-key"),
            ("srcConsumerArgs", Object, "src-consumer-args"),
            ("srcDeleteAfter", Text, "src-delete-after"),
            ("srcPrefetchCount", Whole, "src-prefetch-count"),
            ("destProtocol", PROTOCOL, "dest-protocol"),
            ("destAddress", Text, "dest-address"),
            ("destQueue", Text, "dest-queue"),
            ("destQueueArgs", Object, "dest-queue-args"),
            ("destExchange", Text, "dest-exchange"),
            ("destExchangeKey", Text, "dest-exchange-key"),
            ("destAddForwardHeaders", Flag, "dest-add-forward-headers"),
            ("destAddTimestampHeader", Flag, "dest-add-timestamp-header"),
            ("destPublishProperties", Object, "dest-publish-properties"),
            ("destApplicationProperties", Object, "dest-application-properties"),
            ("destProperties", Object, "dest-properties"),
            ("destMessageAnnotations", Object, "dest-message-annotations"),
        ],
    },
    Schema {
        kind: "Federation",
        required: &["name", "uriSecret"],
        fields: &[
            ("uriSecret", Object, ""),
            ACK_MODE,
            ("prefetch-count", Whole, "prefetch-count"),
            ("expires", Whole, "expires"),
            ("messageTTL", Whole, "message-ttl"),
            ("maxHops", Whole, "max-hops"),
            ("reconnectDelay", Whole, "reconnect-delay"),
            ("trustUserId", Flag, "trust-user-id"),
            ("exchange", Text, "exchange"),
            ("queue", Text, "queue"),
            ("queueType", OneOf(&["classic", "quorum"]), "queue-type"),
            ("resourceCleanupMode", OneOf(&["default", "never"]), "resource-cleanup-mode"),
        ],
    },
    Schema {
        kind: "SuperStream",
        required: &["name"],
        fields: &[("partitions", Whole, ""), ("routingKeys", Texts, "")],
    },
];

impl Shape {
    pub fn fits(self, node: &Node) -> bool {
        match (self, node.to_value()) {
            (Text, Value::Text(_)) | (Flag, Value::Bool(_)) => true,
            (Whole, Value::Int(_)) | (Object, Value::Nested(_)) => true,
            (Texts, Value::List(items)) => items.iter().all(|item| item.as_text().is_some()),
            (OneOf(words), Value::Text(word)) => words.contains(&word.as_str()),
            _ => false,
        }
    }

    pub fn noun(self) -> String {
        match self {
            Text => "a string, in quotes if it looks like a number, a yes or a no".into(),
            Flag => "true or false, without quotes".into(),
            Whole => "a whole number, without quotes".into(),
            Object => "a mapping of names to values".into(),
            Texts => "a list of strings".into(),
            OneOf(words) => format!("one of {}", words.join(", ")),
        }
    }
}
