//! Reads the exchanges, queues and bindings of one vhost, while they may come and go.
//!
//! Pages are cut by position, so a deletion between two requests hides an entry that was there all
//! along. The pages are therefore held against lists that come whole, and each name on which they
//! disagree is asked for by itself.

use super::api::{Answer, Api, Withheld, segment, text};
use crate::output::warn;
use hoplab::formats::limits;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// The most that the API allows.
const PAGE_SIZE: usize = 500;
const EXCHANGES: &str =
    "disable_stats=true&columns=name,type,durable,auto_delete,internal,arguments,policy";
/// `enable_queue_totals` gets the depths from a broker whose statistics are disabled.
const QUEUES: &str = "enable_queue_totals=true&columns=name,type,durable,auto_delete,exclusive,\
                      arguments,policy,operator_policy,effective_policy_definition,consumers,\
                      messages_ready,messages_unacknowledged";
const NAMES: &str = "disable_stats=true&enable_queue_totals=true&columns=name,messages_ready,\
                     messages_unacknowledged";

pub type Entries = BTreeMap<String, Json>;

#[derive(Default)]
pub struct Topology {
    pub exchanges: Entries,
    pub queues: Entries,
    /// Without those of the default exchange.
    pub bindings: Vec<Json>,
}

pub fn read(api: &Api, vhost: &str) -> Result<Answer<Topology>, String> {
    let mut exchanges = Listing::new(api, vhost, "exchanges", EXCHANGES);
    let mut queues = Listing::new(api, vhost, "queues", QUEUES);
    for listing in [&mut exchanges, &mut queues] {
        if let Err(why) = listing.read()? {
            return Ok(Err(why));
        }
    }
    let mut bindings = match api.list(&format!("bindings/{}", segment(vhost)))? {
        Ok(bindings) => bindings,
        Err(why) => return Ok(Err(why)),
    };
    // The default exchange has a binding to every queue.
    let by_name = bindings.extract_if(.., |binding| text(binding, "source").is_empty());
    queues.hold_against(&by_name.map(|it| text(&it, "destination").into()).collect());
    for binding in &bindings {
        exchanges.expect(text(binding, "source"));
        let target = if is_to_queue(binding) { &mut queues } else { &mut exchanges };
        target.expect(text(binding, "destination"));
    }
    let (exchanges, queues) = (exchanges.settle()?, queues.settle()?);
    bindings.retain(|binding| {
        let targets = if is_to_queue(binding) { &queues } else { &exchanges };
        exchanges.contains_key(text(binding, "source"))
            && targets.contains_key(text(binding, "destination"))
    });
    Ok(Ok(Topology { exchanges, queues, bindings }))
}

fn is_to_queue(binding: &Json) -> bool {
    text(binding, "destination_type") == "queue"
}

struct Listing<'a> {
    api: &'a Api,
    vhost: &'a str,
    kind: &'a str,
    path: String,
    query: &'a str,
    entries: Entries,
    /// The names that only some of the lists have.
    doubtful: BTreeSet<String>,
}

impl<'a> Listing<'a> {
    fn new(api: &'a Api, vhost: &'a str, kind: &'a str, query: &'a str) -> Listing<'a> {
        let path = format!("{kind}/{}", segment(vhost));
        let (entries, doubtful) = Default::default();
        Listing { api, vhost, kind, path, query, entries, doubtful }
    }

    fn read(&mut self) -> Result<Answer<()>, String> {
        let mut page = 1;
        loop {
            let path = format!("{}?page={page}&page_size={PAGE_SIZE}&{}", self.path, self.query);
            let mut answer = match self.api.get(&path)? {
                Ok(answer) => answer,
                // So many have gone that this page is no more.
                Err(Withheld::BadRequest) if page > 1 => break,
                Err(why) => return Ok(Err(why)),
            };
            let pages = answer["page_count"].as_u64().unwrap_or(1);
            let total = answer["total_count"].as_u64().unwrap_or(0);
            let items = if answer.is_object() { answer["items"].take() } else { answer };
            let known = self.entries.len();
            for entry in self.api.entries(&path, items)? {
                let name = entry["name"].as_str();
                let name = name.ok_or_else(|| self.api.odd(&path, "has an entry with no name"))?;
                self.entries.insert(name.into(), entry);
            }
            if self.entries.len().max(total as usize) > limits::NODES {
                let excess = format!("has over the {} entries of a document", limits::NODES);
                return Err(self.api.odd(&path, &excess));
            }
            if pages > 1 {
                let (count, kind, vhost) = (self.entries.len(), self.kind, self.vhost);
                warn(format!("read {count} of {total} {kind} in “{vhost}”"));
            }
            // A page with nothing new would be followed by others without end.
            if page >= pages || self.entries.len() == known {
                break;
            }
            page += 1;
        }
        // A queue has no statistics for its first seconds.
        let lacks_depth = |queue: &Json| queue["messages_ready"].is_null();
        if page > 1 || self.kind == "queues" && self.entries.values().any(lacks_depth) {
            self.read_names()?;
        }
        Ok(Ok(()))
    }

    fn read_names(&mut self) -> Result<(), String> {
        let listed = self.api.list(&format!("{}?{NAMES}", self.path))?.unwrap_or_default();
        for brief in &listed {
            let Some(entry) = self.entries.get_mut(text(brief, "name")) else { continue };
            for count in ["messages_ready", "messages_unacknowledged"] {
                if entry[count].is_null() {
                    entry[count] = brief[count].clone();
                }
            }
        }
        self.hold_against(&listed.iter().map(|it| text(it, "name").into()).collect());
        Ok(())
    }

    fn hold_against(&mut self, names: &BTreeSet<String>) {
        if !names.is_empty() {
            let known = self.entries.keys().cloned().collect();
            self.doubtful.extend(names.symmetric_difference(&known).cloned());
        }
    }

    fn expect(&mut self, name: &str) {
        if !self.entries.contains_key(name) {
            self.doubtful.insert(name.into());
        }
    }

    fn settle(mut self) -> Result<Entries, String> {
        for name in self.doubtful.iter().filter(|name| !name.is_empty()) {
            let path = format!("{}/{}?{}", self.path, segment(name), self.query);
            match self.api.get(&path)? {
                Ok(entry) if text(&entry, "name") == name => {
                    self.entries.insert(name.clone(), entry)
                }
                Err(Withheld::Absent) => self.entries.remove(name),
                _ => return Err(self.api.odd(&path, "does not say whether that exists")),
            };
        }
        Ok(self.entries)
    }
}
