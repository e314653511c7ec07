//! Reads consumers, and makes clients of them that do nothing which was not seen.

use super::api::{Answer, Api, segment, text};
use hoplab::document::{Behaviour, Client, Consumer, Role, Vhost};
use hoplab::topology::{Destination, End, Name};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// How brokers and client libraries start the tags and the names that they make up.
const MADE_UP: [&str; 5] = ["amq.ctag", "ctag", "T_", "Q_", "None"];
/// Leaves room in a name for the queue's, and a number.
const LABEL_BYTES: usize = 100;

/// One subscription on the broker.
pub struct Seen {
    /// The name of its connection, or else its tag, or else nothing. Never its user.
    label: String,
    is_waiting: bool,
    /// It runs within the broker, where its connection has an Erlang process for a name.
    is_within: bool,
    consumer: Consumer,
}

impl Seen {
    pub fn queue(&self) -> &str {
        self.consumer.queue.as_deref().unwrap_or_default()
    }
}

pub fn read(api: &Api, vhost: &str) -> Result<Answer<Vec<Seen>>, String> {
    let entries = match api.list(&format!("consumers/{}", segment(vhost)))? {
        Ok(entries) => entries,
        Err(why) => return Ok(Err(why)),
    };
    let mut connections = Vec::new();
    if !entries.is_empty() {
        let path = format!("vhosts/{}/connections?columns=name,user_provided_name", segment(vhost));
        connections = api.list(&path)?.unwrap_or_default();
    }
    let names = connections.iter().map(|it| (text(it, "name"), text(it, "user_provided_name")));
    let names: BTreeMap<&str, &str> = names.collect();
    Ok(Ok(entries.iter().map(|entry| seen(entry, &names)).collect()))
}

fn seen(entry: &Json, connections: &BTreeMap<&str, &str>) -> Seen {
    let connection = text(&entry["channel_details"], "connection_name");
    let (is_within, connection) = (connection.starts_with('<'), connections.get(connection));
    // Some libraries name a connection by its address.
    let is_usable = |label: &&str| {
        !label.is_empty()
            && !label.contains("://")
            && !MADE_UP.iter().any(|it| label.starts_with(it))
    };
    let label =
        connection.copied().into_iter().chain([text(entry, "consumer_tag")]).find(is_usable);
    let consumer = Consumer {
        queue: Some(text(&entry["queue"], "name").into()),
        prefetch: entry["prefetch_count"].as_u64().unwrap_or(0).try_into().unwrap_or(u16::MAX),
        // When it acks, and whether it does, is not to be seen. So the user decides.
        behaviour: if entry["ack_required"] == false {
            Behaviour::AutoAck
        } else {
            Behaviour::Manual
        },
        priority: entry["arguments"]["x-priority"].as_i64().unwrap_or(0),
        exclusive: entry["exclusive"] == true,
        observed: true,
        ..Consumer::default()
    };
    let is_waiting = text(entry, "activity_status") == "waiting";
    Seen { label: label.unwrap_or_default().into(), is_waiting, is_within, consumer }
}

/// Adds those that are alike as one client. An active one comes before those that wait for it.
pub fn add_to(vhost: &mut Vhost, mut seen: Vec<Seen>) {
    leave_out_shovels(vhost, &mut seen);
    let queues: BTreeSet<Name> = vhost.queues.iter().map(|queue| queue.name.clone()).collect();
    seen.retain(|it| queues.contains(it.queue()));
    let order = |it: &Seen| {
        let Consumer { queue, prefetch, priority, behaviour, .. } = it.consumer.clone();
        (queue, it.is_waiting, it.label.clone(), prefetch, priority, behaviour.name())
    };
    seen.sort_by_cached_key(order);
    let mut taken: BTreeSet<Name> = vhost.clients.iter().map(|it| it.name.clone()).collect();
    for alike in seen.chunk_by(|one, other| order(one) == order(other)) {
        for crew in alike.chunks(*Consumer::COUNT.end() as usize) {
            let consumer = Consumer { count: crew.len() as u16, ..crew[0].consumer.clone() };
            let name = unused_name(&crew[0], &mut taken);
            vhost.clients.push(Client::new(&name, Role::Consumer(consumer)));
        }
    }
}

fn unused_name(seen: &Seen, taken: &mut BTreeSet<Name>) -> Name {
    let [label, queue] =
        [&seen.label, seen.queue()].map(|it| &it[..it.floor_char_boundary(LABEL_BYTES)]);
    let (first, stem) = match label {
        "" => (None, format!("{queue}-reader")),
        _ => (Some(label.to_string()), format!("{label} on {queue}")),
    };
    let numbered = (2..).map(|number| format!("{stem} {number}"));
    let mut names = first.into_iter().chain([stem.clone()]).chain(numbered).map(Name::from);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// A shovel is drawn as itself, and makes its own queue where it reads an exchange.
fn leave_out_shovels(vhost: &mut Vhost, seen: &mut Vec<Seen>) {
    for client in vhost.clients.clone().iter() {
        let (Some(shovel), Some(source)) = (client.shovel(), client.shovel_end(End::Source)) else {
            continue;
        };
        let key = shovel.settings.text("src-exchange-key").unwrap_or_default();
        let reads_source = |it: &Seen| match &source {
            Destination::Queue(queue) => **queue == *it.queue(),
            Destination::Exchange(exchange) => {
                let mut bindings = vhost.bindings.iter();
                it.queue().starts_with("amq.gen-")
                    && bindings.any(|binding| {
                        (&binding.source, &*binding.key) == (exchange, key)
                            && **binding.destination.name() == *it.queue()
                    })
            }
        };
        let label = format!("Shovel {}", client.name);
        let is_it = |it: &Seen| (it.is_within || it.label == label) && reads_source(it);
        let Some(own) = seen.iter().position(is_it).map(|at| seen.remove(at)) else { continue };
        if matches!(source, Destination::Exchange(_)) {
            let queue = Destination::Queue(own.queue().into());
            vhost.queues.remove_where(|it| *it.name == *own.queue());
            vhost.bindings.remove_where(|it| it.destination == queue);
        }
    }
}
