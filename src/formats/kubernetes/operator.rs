//! What the messaging topology operator declares for each resource, as entries of a definitions
//! file. The defaults are the operator's: unlike a definitions file, it makes nothing durable unasked.

use super::assembly::Assembly;
use super::manifests::Secrets;
use super::places::Place;
use super::resource::Resource;
use super::{Error, Fault};
use crate::analysis::Code;
use crate::formats::fields::Object;
use crate::formats::limits;
use crate::topology::{Map, Table, Value};

/// Stands for an address that is not known. It is never kept or shown.
const ELSEWHERE: &str = "amqp://elsewhere.invalid";

pub(super) fn declare_all(
    resources: &[Resource],
    secrets: &Secrets,
    assembly: &mut Assembly,
) -> Result<(), Error> {
    let mut firsts = Map::<(&str, Option<&str>, &str), &Resource>::default();
    for resource in resources {
        let mut declaring = Declaring { resource, assembly };
        for (line, message) in resource.unknown_fields() {
            declaring.remark(Code::ImportDiffers, line, message);
        }
        let identity = (resource.schema.kind, resource.namespace.as_deref(), &*resource.label);
        let first = *firsts.entry(identity).or_insert(resource);
        if !resource.label.is_empty()
            && first.place != resource.place
            && first.spec.to_value() != resource.spec.to_value()
        {
            let message = format!(
                "The resource at {} has the same “metadata.name”, so Kubernetes keeps only one of \
                 the two, while Hoplab reads both. Rename one.",
                first.place
            );
            declaring.remark(Code::DuplicateEntry, resource.place.line, message);
        }
        declaring.declare(secrets).map_err(|fault| fault.in_file(&resource.place.file))?;
    }
    Ok(())
}

struct Declaring<'a> {
    resource: &'a Resource,
    assembly: &'a mut Assembly,
}

impl Declaring<'_> {
    fn declare(&mut self, secrets: &Secrets) -> Result<(), Fault> {
        let resource = self.resource;
        let name = resource.name();
        let mut settings = resource.settings();
        match resource.schema.kind {
            "Exchange" => self.exchange(name, settings),
            "Queue" => self.queue(name, resource.spec.text_of("type"), settings),
            "Binding" => self.binding(settings),
            "Policy" => {
                fill(
                    &mut settings,
                    [
                        ("name", name.into()),
                        ("apply-to", "all".into()),
                        ("priority", Value::Int(0)),
                    ],
                );
                self.add("policies", settings);
            }
            "OperatorPolicy" => {
                fill(&mut settings, [("apply-to", "queues".into()), ("priority", Value::Int(0))]);
                self.parameter("operator_policy", name, settings);
            }
            "Vhost" => self.vhost(settings),
            "Shovel" => {
                self.link("shovel", &[("srcUri", "src-uri"), ("destUri", "dest-uri")], secrets)
            }
            "Federation" => self.link("federation-upstream", &[("uri", "uri")], secrets),
            _ => self.super_stream()?,
        }
        Ok(())
    }

    fn exchange(&mut self, name: &str, mut settings: Table) {
        fill(&mut settings, [("name", name.into()), ("type", "direct".into())]);
        fill(&mut settings, [("durable", false.into()), ("auto_delete", false.into())]);
        self.add("exchanges", settings);
    }

    fn queue(&mut self, name: &str, kind: Option<&str>, mut settings: Table) {
        if let Some(kind) = kind.filter(|kind| !kind.is_empty()) {
            let mut arguments = match settings.remove("arguments") {
                Some(Value::Nested(fields)) => Table::from_fields(fields),
                _ => Table::default(),
            };
            arguments.insert("x-queue-type", kind);
            settings.insert("arguments", &arguments);
        }
        fill(
            &mut settings,
            [("name", name.into()), ("durable", false.into()), ("auto_delete", false.into())],
        );
        self.add("queues", settings);
    }

    fn binding(&mut self, mut settings: Table) {
        let line = self.resource.spec.line;
        if settings.text("source").is_none_or(str::is_empty) {
            let message = "The operator fails on a binding with no “source”, since the default \
                exchange takes no bindings. Name an exchange, or remove the binding.";
            return self.remark(Code::ImportFails, line, message.into());
        }
        if settings.get("destination_type").is_none() {
            let message = "With no “destinationType”, the operator binds to an exchange of that \
                name, and never to a queue. Write queue or exchange.";
            self.remark(Code::ImportDiffers, line, message.into());
        }
        fill(&mut settings, [("destination_type", "exchange".into()), ("routing_key", "".into())]);
        self.add("bindings", settings);
    }

    fn vhost(&mut self, metadata: Table) {
        let entry = Object::default().with("name", self.resource.name());
        let entry = entry.with_some("metadata", (!metadata.is_empty()).then_some(&metadata));
        self.assembly.declare("vhosts", entry.into(), self.resource);
        let limit = |name| Some(self.resource.spec.get("limits")?.get(name)?.to_value());
        let mut limits = Table::default();
        limits.set("max-connections", limit("connections"));
        limits.set("max-queues", limit("queues"));
        if !limits.is_empty() {
            self.parameter("vhost-limits", "limits", limits);
        }
    }

    /// `addresses` has each key of the resource's Secret, with the setting that it gives.
    fn link(&mut self, component: &str, addresses: &[(&str, &str)], secrets: &Secrets) {
        let resource = self.resource;
        let mut settings = Table::default();
        for (name, value) in resource.settings().iter() {
            let count = value
                .as_text()
                .filter(|_| name.ends_with("delete-after"))
                .and_then(|it| it.parse().ok());
            // The operator leaves out what is empty.
            if !matches!(value.to_string().as_str(), "\"\"" | "0" | "false" | "{}") {
                settings.insert(name, count.map_or_else(|| value.clone(), Value::Int));
            }
        }
        let secret =
            resource.spec.get("uriSecret").and_then(|it| it.text_of("name")).unwrap_or_default();
        let mut is_known = true;
        for (key, setting) in addresses {
            let uris = secrets
                .get(resource.namespace.as_deref(), secret, key)
                .filter(|it| it.contains("://"));
            is_known &= uris.is_some();
            let first = uris.and_then(|uris| uris.split(',').next()).unwrap_or(ELSEWHERE);
            settings.insert(setting, self.as_seen_from_cluster(first.trim()).as_str());
        }
        if !is_known {
            let message = format!(
                "Its addresses are in the Secret “{secret}”, and these files lack them. Hoplab \
                 takes them for those of another broker, so no message takes this way here."
            );
            self.remark(Code::NotSimulated, resource.spec.line, message);
        }
        self.parameter(component, resource.name(), settings);
    }

    /// An address that names the cluster's own Service is on this broker.
    fn as_seen_from_cluster(&self, uri: &str) -> String {
        let (Some(cluster), Some((scheme, rest))) =
            (self.resource.cluster(), uri.split_once("://"))
        else {
            return uri.into();
        };
        let address = rest.rsplit('@').next().unwrap_or_default();
        let (host, path) = address.split_at(address.find([':', '/', '?']).unwrap_or(address.len()));
        let is_own = match host.split('.').collect::<Vec<_>>()[..] {
            [name] => name == cluster.name,
            [name, namespace] | [name, namespace, "svc", ..] => {
                name == cluster.name && cluster.namespace.as_deref() == Some(namespace)
            }
            _ => false,
        };
        if is_own { format!("{scheme}://localhost{path}") } else { uri.into() }
    }

    /// A direct exchange, and a stream for each partition.
    fn super_stream(&mut self) -> Result<(), Fault> {
        let Resource { spec, label, .. } = self.resource;
        let stated = spec.get("partitions");
        let line = stated.unwrap_or(spec).line;
        let count = stated.and_then(|it| it.scalar()?.as_int()).unwrap_or(3);
        let room = limits::NODES.saturating_sub(self.assembly.count("queues"));
        let Some(count) = usize::try_from(count).ok().filter(|count| *count <= room) else {
            let limit = limits::NODES;
            return Err(Fault::new(
                line,
                format!("“partitions” must be 0 or more, and leave at most {limit} queues in all"),
            ));
        };
        let listed = spec.get("routingKeys").map_or(&[][..], |keys| keys.items());
        if !listed.is_empty() && listed.len() != count {
            let cause = format!(
                "there are {count} partitions, and “routingKeys” has {}. Give each one key.",
                listed.len()
            );
            return Err(Fault::new(line, cause));
        }
        let name = if label.is_empty() { self.resource.name() } else { label };
        if name != self.resource.name() {
            let message = format!(
                "The operator names the exchange and the streams after “metadata.name”, which is \
                 “{name}”, and not after “spec.name”. Make the two the same."
            );
            self.remark(Code::ImportDiffers, spec.line, message);
        }
        let durable = || Table::from_iter([("durable", Value::Bool(true))]);
        self.exchange(name, durable());
        for index in 0..count {
            let key =
                listed.get(index).and_then(|it| it.text()).map_or(index.to_string(), String::from);
            let stream = format!("{name}-{key}");
            self.queue(&stream, Some("stream"), durable());
            let order =
                Object::default().with("x-stream-partition-order", Value::Int(index as i64));
            self.binding(Table::from_iter([
                ("source", Value::from(name)),
                ("destination", Value::Text(stream)),
                ("destination_type", "queue".into()),
                ("routing_key", Value::Text(key)),
                ("arguments", order.into()),
            ]));
        }
        Ok(())
    }

    fn parameter(&mut self, component: &str, name: &str, value: Table) {
        let entry = [
            ("component", Value::from(component)),
            ("name", name.into()),
            ("value", (&value).into()),
        ];
        self.add("parameters", Table::from_iter(entry));
    }

    fn add(&mut self, section: &str, mut entry: Table) {
        entry.insert("vhost", self.resource.vhost());
        self.assembly.declare(section, (&entry).into(), self.resource);
    }

    fn remark(&mut self, code: Code, line: usize, message: String) {
        let place = Place { line, ..self.resource.place.clone() };
        self.assembly.remark(self.resource, place, code, message);
    }
}

fn fill<const N: usize>(settings: &mut Table, defaults: [(&str, Value); N]) {
    for (name, value) in defaults {
        if settings.get(name).is_none() {
            settings.insert(name, value);
        }
    }
}
