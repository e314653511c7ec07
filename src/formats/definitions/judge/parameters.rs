//! Parameters: limits, operator policies, shovels and federation.

use super::expected::{fits, is_empty_list};
use super::{Entry, Judge};
use crate::formats::definitions::json::fields_of;
use crate::formats::remarks::Expected::{
    DeleteAfter, Flag, List, Number, Object, OneOf, Pattern, Text, Uri, Whole, Word,
};
use crate::formats::remarks::{Cause, Expected};
use crate::topology::{Policy, Value};

type Settings = [(&'static str, Expected)];

const COMPONENTS: [&str; 5] =
    ["vhost-limits", "operator_policy", "shovel", "federation-upstream", "federation-upstream-set"];
const ACK_MODE: Expected = OneOf(&["on-confirm", "on-publish", "no-ack"]);
const PROTOCOL: Expected = OneOf(&["amqp091", "amqp10", "local"]);

const UPSTREAM: &Settings = &[
    ("exchange", Text),
    ("queue", Text),
    ("consumer-tag", Text),
    ("prefetch-count", Number),
    ("reconnect-delay", Number),
    ("max-hops", Number),
    ("expires", Number),
    ("message-ttl", Number),
    ("trust-user-id", Flag),
    ("ack-mode", ACK_MODE),
    ("resource-cleanup-mode", OneOf(&["default", "never"])),
    ("queue-type", OneOf(&["classic", "quorum"])),
    ("bind-nowait", Flag),
    ("channel-use-mode", OneOf(&["multiple", "single"])),
];

/// What any shovel may have, and then what each protocol adds at each end.
const SHOVEL: &Settings = &[
    ("internal", Flag),
    ("internal_owner", Object),
    ("reconnect-delay", Number),
    ("ack-mode", ACK_MODE),
    ("src-protocol", PROTOCOL),
    ("dest-protocol", PROTOCOL),
    ("src-delete-after", DeleteAfter),
    ("dest-add-forward-headers", Flag),
    ("dest-add-timestamp-header", Flag),
];
const LOCAL_SOURCE: &Settings = &[
    ("src-exchange", Text),
    ("src-exchange-key", Text),
    ("src-queue", Text),
    ("src-queue-args", Object),
    ("src-consumer-args", Object),
    ("src-predeclared", Flag),
];
const AMQP_091_SOURCE: &Settings =
    &[("prefetch-count", Number), ("src-prefetch-count", Number), ("delete-after", DeleteAfter)];
const LOCAL_DESTINATION: &Settings = &[
    ("dest-exchange", Text),
    ("dest-exchange-key", Text),
    ("dest-queue", Text),
    ("dest-queue-args", Object),
    ("dest-predeclared", Flag),
];
const AMQP_091_DESTINATION: &Settings = &[
    ("add-forward-headers", Flag),
    ("add-timestamp-header", Flag),
    ("publish-properties", Object),
    ("dest-publish-properties", Object),
];
const AMQP_10_DESTINATION: &Settings = &[
    ("dest-application-properties", Object),
    ("dest-message-annotations", Object),
    ("dest-properties", Object),
];

impl<'a> Judge<'a> {
    pub(super) fn global_parameter(&mut self, parameter: &Entry<'a>) {
        if !parameter.get("name").is_some_and(is_empty_list) {
            self.allow(parameter, "name", Word);
        }
    }

    pub(super) fn parameter(&mut self, parameter: &Entry<'a>) {
        self.require_vhost(parameter);
        if !self.require(parameter, "component", OneOf(&COMPONENTS)) {
            return;
        }
        let component = parameter.text("component").unwrap_or_default();
        if component == "vhost-limits" {
            self.require(parameter, "name", OneOf(&["limits"]));
        } else {
            self.allow(parameter, "name", Word);
        }
        let value = parameter.inside(parameter.get("value").unwrap_or(&Value::Null));
        let is_empty = is_empty_list(value.value) || *value.value == Value::Nested(Vec::new());
        let shape = if component == "federation-upstream-set" { List } else { Object };
        if !is_empty && !self.require(parameter, "value", shape) {
            return;
        }
        match (component, value.value) {
            ("vhost-limits", _) => {
                self.settings(&value, &[], &[("max-connections", Whole), ("max-queues", Whole)]);
                self.made(parameter).max_queues = value.get("max-queues").and_then(Value::as_int);
            }
            ("operator_policy", _) => self.operator_policy(&value),
            ("shovel", _) => self.shovel(&value),
            ("federation-upstream", _) => self.settings(&value, &[("uri", Uri)], UPSTREAM),
            (_, Value::List(members)) => {
                for member in members {
                    self.settings(&value.inside(member), &[("upstream", Text)], UPSTREAM);
                }
            }
            _ => {}
        }
    }

    /// Unlike an entry, such an object may have no fields of the author's own.
    pub(super) fn settings(&mut self, object: &Entry, required: &Settings, optional: &Settings) {
        for (field, expected) in required {
            self.require(object, field, *expected);
        }
        for (field, value) in fields_of(object.value) {
            match optional.iter().find(|(known, _)| known == field) {
                Some((_, Object)) if is_empty_list(value) => {}
                Some((known, expected)) => drop(self.allow(object, known, *expected)),
                None if required.iter().any(|(known, _)| known == field) => {}
                None => self.remark(object, Cause::UnknownSetting(field.as_str().into())),
            }
        }
    }

    fn operator_policy(&mut self, policy: &Entry<'a>) {
        let required = [("pattern", Pattern), ("priority", Number), ("definition", Object)];
        self.settings(policy, &required, &[("apply-to", OneOf(&Policy::TARGETS))]);
        if let Some(Value::Nested(_)) = policy.get("definition") {
            self.check_policy(policy, "");
        }
    }

    fn shovel(&mut self, shovel: &Entry<'a>) {
        let mut required = vec![("src-uri", Uri), ("dest-uri", Uri)];
        let mut optional = SHOVEL.to_vec();
        let has = |field: &str| shovel.get(field).is_some();
        match shovel.text("src-protocol") {
            Some("amqp10") => {
                required.push(("src-address", Text));
                optional.push(("src-prefetch-count", Number));
            }
            protocol => {
                optional.extend(LOCAL_SOURCE);
                if protocol != Some("local") {
                    optional.extend(AMQP_091_SOURCE);
                }
                if has("src-queue") == has("src-exchange") {
                    self.remark(shovel, Cause::ShovelSource);
                }
            }
        }
        match shovel.text("dest-protocol") {
            Some("amqp10") => {
                required.push(("dest-address", Text));
                optional.extend(AMQP_10_DESTINATION);
            }
            Some("local") => optional.extend(LOCAL_DESTINATION),
            _ => optional.extend([LOCAL_DESTINATION, AMQP_091_DESTINATION].concat()),
        }
        if has("dest-queue") && has("dest-exchange") {
            self.remark(shovel, Cause::ShovelDestination);
        }
        let delete_after = shovel.get("src-delete-after").or(shovel.get("delete-after"));
        if shovel.text("ack-mode") == Some("no-ack")
            && delete_after.is_some_and(|it| fits(it, Whole))
        {
            self.remark(shovel, Cause::ShovelCountsWithoutAcks);
        }
        self.settings(shovel, &required, &optional);
    }
}
