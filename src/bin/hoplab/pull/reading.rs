//! All that is read of one vhost, and the document that is made of several.

use super::api::{Api, Withheld, text};
use super::consumers::{self, Seen};
use super::gaps::{self, Gap};
use super::policies::{self, Policies};
use super::topology::{self, Topology};
use hoplab::document::{Document, Observed};
use hoplab::formats::definitions;
use hoplab::topology::Exchange;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::rc::Rc;

const VHOST: [&str; 4] = ["name", "description", "metadata", "default_queue_type"];
const EXCHANGE: [&str; 6] = ["name", "type", "durable", "auto_delete", "internal", "arguments"];
const QUEUE: [&str; 6] = ["name", "type", "durable", "auto_delete", "exclusive", "arguments"];
const BINDING: [&str; 5] =
    ["source", "destination", "destination_type", "routing_key", "arguments"];
const POLICY: [&str; 5] = ["name", "pattern", "apply-to", "definition", "priority"];

pub const PERMISSION: &str = "The user needs a permission on the vhost, even one that allows \
                              nothing: rabbitmqctl set_permissions -p VHOST USER '^$' '^$' '^$'";

pub struct Reading {
    /// Its entry in `/api/vhosts`.
    entry: Json,
    topology: Topology,
    policies: Policies,
    consumers: Option<Vec<Seen>>,
    pub gaps: Vec<Gap>,
    pub is_closed: bool,
}

impl Reading {
    /// `None` if the vhost is not there.
    pub fn of(api: &Api, entry: Json) -> Result<Option<Reading>, String> {
        let vhost = text(&entry, "name");
        let topology = match topology::read(api, vhost)? {
            Ok(topology) => topology,
            Err(Withheld::Absent) => return Ok(None),
            Err(Withheld::Forbidden) => return Ok(Some(Reading::closed(entry))),
            Err(Withheld::BadRequest) => {
                return Err(api.blame(&format!("it refuses to list “{vhost}” (HTTP 400).")));
            }
        };
        let mut gaps = Vec::new();
        let policies = policies::read(api, vhost, &topology, &mut gaps)?;
        let consumers = consumers::read(api, vhost)?;
        if let Err(why) = &consumers {
            gaps.push(Gap::new("consumers", "the consumers", &why.reason("monitoring")));
        }
        if topology.queues.values().any(|queue| queue["messages_ready"].is_null()) {
            gaps.push(Gap::new(
                "depths",
                "the depths of some queues",
                "The broker has none for them.",
            ));
        }
        let consumers = consumers.ok();
        Ok(Some(Reading { entry, topology, policies, consumers, gaps, is_closed: false }))
    }

    fn closed(entry: Json) -> Reading {
        let gap = Gap::new("topology", "the exchanges and queues", PERMISSION).changing_routes();
        Reading {
            entry,
            topology: Topology::default(),
            policies: Policies { user: Vec::new(), operator: Vec::new() },
            consumers: None,
            gaps: vec![gap],
            is_closed: true,
        }
    }

    pub fn name(&self) -> &str {
        text(&self.entry, "name")
    }

    /// Adds its entries to the sections of a definitions file.
    fn export(&self, time: &str, add: &mut dyn FnMut(&'static str, Json)) {
        let mut vhost = picked(&self.entry, &VHOST);
        vhost[Observed::AT] = time.into();
        add("vhosts", vhost);
        let mut add = |section, mut entry: Json| {
            entry["vhost"] = self.name().into();
            add(section, entry);
        };
        for (name, exchange) in &self.topology.exchanges {
            if !Exchange::is_predeclared(name) {
                add("exchanges", picked(exchange, &EXCHANGE));
            }
        }
        let mut listed = BTreeMap::<&str, u64>::new();
        for seen in self.consumers.iter().flatten() {
            *listed.entry(seen.queue()).or_default() += 1;
        }
        for (name, queue) in &self.topology.queues {
            let mut entry = picked(queue, &QUEUE);
            // Either count can lag behind a consumer that has just come.
            let listed = self.consumers.as_ref().map(|_| listed.get(&**name).copied().unwrap_or(0));
            let count = |field: &str| queue[field].as_u64();
            let counts = [
                count("messages_ready"),
                count("messages_unacknowledged"),
                listed.max(count("consumers")),
            ];
            for (field, count) in Observed::COUNTS.into_iter().zip(counts) {
                if let Some(count) = count {
                    entry[field] = count.into();
                }
            }
            add("queues", entry);
        }
        for binding in &self.topology.bindings {
            add("bindings", picked(binding, &BINDING));
        }
        for policy in &self.policies.user {
            add("policies", picked(policy, &POLICY));
        }
        for policy in &self.policies.operator {
            let value = picked(policy, &POLICY[1..]);
            add(
                "parameters",
                json!({"component": "operator_policy", "name": policy["name"], "value": value}),
            );
        }
    }
}

/// Only listed fields get into a document, since others name users and hosts.
fn picked(entry: &Json, fields: &[&str]) -> Json {
    let mut kept = json!({});
    for &field in fields {
        match &entry[field] {
            Json::Null => {}
            // Older releases write an empty object as a list.
            Json::Array(items) if items.is_empty() => {}
            value => kept[field] = value.clone(),
        }
    }
    kept
}

/// `file` is an export that lacks what the readings hold.
pub fn document(mut file: Json, readings: Vec<Reading>, time: &str) -> Result<Document, String> {
    let mut sections = BTreeMap::<&str, Vec<Json>>::new();
    sections.insert("parameters", file["parameters"].as_array().cloned().unwrap_or_default());
    for reading in &readings {
        reading
            .export(time, &mut |section, entry| sections.entry(section).or_default().push(entry));
    }
    for (section, entries) in sections {
        file[section] = entries.into();
    }
    let read = definitions::read_unjudged(&file.to_string());
    let mut document =
        read.map_err(|error| format!("its answers make no document: {error}"))?.document;
    for reading in readings {
        let Some(vhost) = document.vhosts.iter_mut().find(|it| *it.name == *reading.name()) else {
            continue;
        };
        let vhost = Rc::make_mut(vhost);
        gaps::record(&reading.gaps, vhost);
        consumers::add_to(vhost, reading.consumers.unwrap_or_default());
    }
    Ok(document)
}
