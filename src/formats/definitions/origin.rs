//! Which broker exported a file, and how a vhost's origin is saved under the `hoplab` key.

use super::json::{field_in, text_in};
use crate::document::{Omitted, Origin};
use crate::formats::fields::{Fields, Object, list};
use crate::formats::{ReadError, ReadErrorKind};
use crate::topology::{BrokerVersion, Value};
use std::rc::Rc;

/// The version of the broker that exported this file, if one did.
pub(super) fn exported_by(file: &Value) -> Option<BrokerVersion> {
    let stated = field_in(file, "rabbitmq_version").or_else(|| field_in(file, "rabbit_version"));
    match stated {
        Some(version) => {
            let parsed = version.as_text().and_then(BrokerVersion::parse);
            // A broker built from source calls itself 0.0.0.
            Some(parsed.filter(|it| it.major > 0).unwrap_or(BrokerVersion::MODELLED))
        }
        None => is_trimmed_export(file).then_some(BrokerVersion::MODELLED),
    }
}

/// People cut the output of `rabbitmqctl export_definitions` down to its topology. It is still
/// known by the fields that nobody writes by hand. An import reads all of its entries alike.
fn is_trimmed_export(file: &Value) -> bool {
    let all = |section: &str, is_exported: fn(&Value) -> bool| match field_in(file, section) {
        Some(Value::List(entries)) => !entries.is_empty() && entries.iter().all(is_exported),
        _ => false,
    };
    field_in(file, "hoplab").is_none()
        && all("vhosts", is_exported_vhost)
        && all("queues", is_exported_queue)
        && all("bindings", |binding| text_in(binding, "routing_key").is_some())
}

fn is_exported_vhost(vhost: &Value) -> bool {
    field_in(vhost, "limits").is_some() && field_in(vhost, "metadata").is_some()
}

fn is_exported_queue(queue: &Value) -> bool {
    let argument = field_in(queue, "arguments").and_then(|table| text_in(table, "x-queue-type"));
    argument.is_some() && argument == text_in(queue, "type")
}

impl Fields {
    /// An entry of `hoplab.origins`.
    pub(super) fn origin(&mut self) -> Result<Origin, ReadError> {
        let exported_by = match self.text("exported_by")? {
            Some(text) => Some(BrokerVersion::parse(&text).ok_or(ReadErrorKind::BadVersion)?),
            None => None,
        };
        let omitted = self.list("omitted")?.into_iter().map(|it| Fields::of(it)?.omitted());
        Ok(Origin { exported_by, omitted: omitted.collect::<Result<_, _>>()? })
    }

    fn omitted(&mut self) -> Result<Omitted, ReadError> {
        Ok(match &*self.name("kind")? {
            "operator-policy" => Omitted::OperatorPolicy(Rc::new(self.policy()?)),
            "shovel" => {
                let source = match self.take("source") {
                    Some(source) => Some(Fields::of(source)?.destination()?),
                    None => None,
                };
                Omitted::Shovel { name: self.name("name")?, source }
            }
            "federation-upstream" => Omitted::FederationUpstream { name: self.name("name")? },
            "topic-permission" => Omitted::TopicPermission { exchange: self.name("exchange")? },
            other => return Err(ReadErrorKind::UnknownOmission(other.into()).into()),
        })
    }
}

impl Object {
    /// An entry of `hoplab.origins`.
    pub(super) fn origin(self, origin: &Origin) -> Object {
        let version = origin.exported_by.map(|it| it.to_string());
        self.with_some("exported_by", version.as_deref())
            .with_any("omitted", list(origin.omitted.iter().map(omitted_entry)))
    }
}

fn omitted_entry(omitted: &Omitted) -> Object {
    let entry = Object::default().with("kind", omitted.kind());
    match omitted {
        Omitted::OperatorPolicy(policy) => entry.policy(policy),
        Omitted::Shovel { name, source } => {
            let source = source.as_ref().map(|it| Object::default().destination(it));
            entry.with("name", &**name).with_some("source", source)
        }
        Omitted::FederationUpstream { name } => entry.with("name", &**name),
        Omitted::TopicPermission { exchange } => entry.with("exchange", &**exchange),
    }
}
