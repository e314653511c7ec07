//! A pasted list of keys against the queues that they reach.

use crate::editor::Editor;
use crate::formats::keys;
use crate::routing::Address;
use crate::topology::{Exchange, Name, Set, plural};

const MAX_ROWS: usize = 200;
const MAX_COLUMNS: usize = 24;
const MAX_CAVEATS: usize = 3;

#[derive(Default)]
pub struct KeyTable {
    pub summary: String,
    pub queues: Vec<Name>,
    /// The unrouted first.
    pub rows: Vec<KeyRow>,
}

pub struct KeyRow {
    pub key: Name,
    /// How many queues it reaches, in words.
    pub reach: String,
    pub is_unrouted: bool,
    /// For each of the table's queues.
    pub reaches: Vec<bool>,
}

impl Editor {
    pub fn many_keys(&self) -> &str {
        &self.why.many_keys
    }

    pub fn set_many_keys(&mut self, text: String) {
        self.why.many_keys = text;
    }

    /// With the draft's exchange and headers.
    pub fn key_table(&self) -> Result<KeyTable, String> {
        let (draft, broker) = (self.draft(), self.playback.broker());
        broker.check_publish(draft)?;
        let keys = keys::read(&self.why.many_keys)?;
        let tally = broker.router().tally(&draft.exchange, &keys, &draft.headers);
        let (mut unrouted, mut routed) = (Vec::new(), Vec::new());
        for key in keys.iter().map(|&key| Name::from(key)).collect::<Set<_>>() {
            if routed.len() == MAX_ROWS && unrouted.len() >= tally.unrouted.min(MAX_ROWS) {
                break;
            }
            let route = broker.router().route(
                &draft.exchange,
                Address { keys: std::slice::from_ref(&key), headers: &draft.headers },
            );
            let group = if route.is_lost() { &mut unrouted } else { &mut routed };
            group.extend((group.len() < MAX_ROWS).then_some((key, route)));
        }
        let queues: Vec<Name> =
            tally.queues.iter().take(MAX_COLUMNS).map(|(name, _)| name.clone()).collect();
        let rows = unrouted.into_iter().chain(routed).take(MAX_ROWS).map(|(key, route)| {
            let is_unrouted = route.is_lost();
            let reach = if is_unrouted {
                "unrouted".into()
            } else if route.is_certain() {
                route.queues.len().to_string()
            } else {
                "unknown".into()
            };
            KeyRow {
                key,
                reach,
                is_unrouted,
                reaches: queues.iter().map(|it| route.queues.contains(it)).collect(),
            }
        });
        let rows: Vec<_> = rows.collect();
        let mut summary = format!(
            "{} to {}: {}, {} unrouted.",
            plural(keys.len(), "key"),
            Exchange::title(&draft.exchange),
            plural(tally.deliveries, "delivery"),
            tally.unrouted
        );
        if rows.len() == MAX_ROWS || tally.queues.len() > MAX_COLUMNS {
            summary += &format!(
                " The table stops at {MAX_ROWS} keys and {MAX_COLUMNS} queues; hoplab route --keys lists all."
            );
        }
        summary.extend(keys::doubt(&keys).map(|doubt| format!(" {doubt}")));
        let caveats = self.playback.declared().caveats_of_tally(&tally, &self.scene.absent);
        for caveat in caveats.iter().take(MAX_CAVEATS) {
            summary += &format!(" {caveat}");
        }
        Ok(KeyTable { summary, queues, rows })
    }

    /// Closes the table, and explains one of its keys.
    pub fn explain_key(&mut self, key: &Name) {
        self.popup = None;
        self.change_draft(|draft| draft.routing_key = key.clone());
        self.show_tab(crate::editor::Tab::Why);
    }
}
