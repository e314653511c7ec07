//! Which broker exported a file, and how a vhost's origin is saved under the `hoplab` key.

use super::json::{field_in, text_in};
use crate::document::{Anchor, Omitted, Origin, Vhost};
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

/// Reads an entry of `hoplab.origins`.
pub(super) fn read(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), ReadError> {
    let exported_by = match entry.text("exported_by")? {
        Some(text) => Some(BrokerVersion::parse(&text).ok_or(ReadErrorKind::BadVersion)?),
        None => None,
    };
    let mut omitted = Vec::new();
    // Earlier documents list their operator policies here. Comments follow what they were on.
    let mut anchors = Vec::new();
    for item in entry.list("omitted")? {
        let mut item = Fields::of(item)?;
        if item.peek_text("kind") == Some("operator-policy") {
            let policy = item.operator_policy()?;
            anchors.push(Anchor::Policy(policy.id()));
            vhost.policies.push(policy);
        } else {
            anchors.push(Anchor::Nth("omitted", omitted.len()));
            omitted.push(item.omitted()?);
        }
    }
    vhost.comments.reanchor(&|anchor| match anchor {
        Anchor::Nth("omitted", position) => Some(anchors.get(*position).unwrap_or(anchor).clone()),
        _ => Some(anchor.clone()),
    });
    vhost.origin = Rc::new(Origin { exported_by, omitted });
    Ok(())
}

impl Fields {
    fn omitted(&mut self) -> Result<Omitted, ReadError> {
        Ok(match &*self.name("kind")? {
            "shovel" => {
                let source = match self.take("source") {
                    Some(source) => Some(Fields::of(source)?.destination()?),
                    None => None,
                };
                Omitted::Shovel { name: self.name("name")?, source }
            }
            "federation-upstream" => Omitted::FederationUpstream { name: self.name("name")? },
            "topic-permission" => Omitted::TopicPermission { exchange: self.name("exchange")? },
            "binding-order" => Omitted::BindingOrder { exchange: self.name("exchange")? },
            "unread" => Omitted::Unread { what: self.name("name")? },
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
        Omitted::Shovel { name, source } => {
            let source = source.as_ref().map(|it| Object::default().destination(it));
            entry.with("name", &**name).with_some("source", source)
        }
        Omitted::FederationUpstream { name } | Omitted::Unread { what: name } => {
            entry.with("name", &**name)
        }
        Omitted::TopicPermission { exchange } | Omitted::BindingOrder { exchange } => {
            entry.with("exchange", &**exchange)
        }
    }
}
