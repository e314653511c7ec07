//! A pasted list of keys against the queues that they reach.

use super::Why;
use crate::formats::keys;
use crate::player::{Failure, wording};
use crate::routing::{Address, Route, Tally};
use crate::topology::{Exchange, Name, Set, plural};

const MAX_ROWS: usize = 200;
const MAX_COLUMNS: usize = 24;
const MAX_CAVEATS: usize = 3;

/// Keys down the side, and queues along the top.
#[derive(Default)]
pub struct KeyTable {
    pub summary: String,
    pub queues: Vec<Name>,
    /// The unrouted first.
    pub rows: Vec<KeyRow>,
}

/// Where one key goes.
pub struct KeyRow {
    pub key: Name,
    /// How many queues it reaches, in words.
    pub reach: String,
    pub is_unrouted: bool,
    /// For each of the table's queues.
    pub reaches: Vec<bool>,
}

impl KeyRow {
    fn new(key: Name, route: &Route, columns: &[Name]) -> KeyRow {
        let reach = if route.is_lost() {
            "unrouted".into()
        } else if route.wait().is_some() || !route.by_chance.is_empty() {
            wording::reach(route)
        } else if route.is_certain() {
            route.queues.len().to_string()
        } else {
            "unknown".into()
        };
        let reaches = columns.iter().map(|queue| route.queues.contains(queue)).collect();
        KeyRow { key, reach, is_unrouted: route.is_lost(), reaches }
    }
}

impl Why<'_> {
    /// What has been pasted.
    pub fn many_keys(&self) -> &str {
        &self.panel.many_keys
    }

    /// With the draft's exchange and headers.
    pub fn key_table(&self) -> Result<KeyTable, Failure> {
        let draft = self.sources.draft;
        let router = self.playback().broker().router();
        self.playback().broker().check_publish(draft)?;
        let keys = keys::read(&self.panel.many_keys)?;
        let (headers, properties) = (&draft.headers, &draft.properties);
        let tally = router.tally(&draft.exchange, &keys, headers, properties);
        let queues: Vec<Name> =
            tally.queues.iter().take(MAX_COLUMNS).map(|(name, _)| name.clone()).collect();

        let mut unrouted = Vec::new();
        let mut routed = Vec::new();
        for key in keys.iter().map(|&key| Name::from(key)).collect::<Set<_>>() {
            if routed.len() == MAX_ROWS && unrouted.len() >= tally.unrouted.min(MAX_ROWS) {
                break;
            }
            let address =
                Address { keys: std::slice::from_ref(&key), headers, properties, seed: None };
            let route = router.route(&draft.exchange, address);
            let group = if route.is_lost() { &mut unrouted } else { &mut routed };
            if group.len() < MAX_ROWS {
                group.push(KeyRow::new(key, &route, &queues));
            }
        }
        let rows: Vec<_> = unrouted.into_iter().chain(routed).take(MAX_ROWS).collect();
        Ok(KeyTable { summary: self.summary(&keys, &tally, rows.len()), queues, rows })
    }

    fn summary(&self, keys: &[&str], tally: &Tally, rows: usize) -> String {
        let mut sentences = vec![format!(
            "{} to {}: {}, {} unrouted.",
            plural(keys.len(), "key"),
            Exchange::title(&self.sources.draft.exchange),
            plural(tally.deliveries, "delivery"),
            tally.unrouted
        )];
        sentences.extend(self.playback().broker().router().spread(tally, MAX_COLUMNS));
        sentences.extend(tally.uncounted());
        if rows == MAX_ROWS || tally.queues.len() > MAX_COLUMNS {
            sentences.push(format!(
                "The table stops at {MAX_ROWS} keys and {MAX_COLUMNS} queues; \
                 hoplab route --keys lists all."
            ));
        }
        sentences.extend(keys::doubt(keys).map(|note| note.to_string()));
        let absent = &self.sources.diagram.scene().absent;
        let caveats = self.playback().declared().caveats_of_tally(tally, absent);
        sentences.extend(caveats.iter().take(MAX_CAVEATS).map(ToString::to_string));
        sentences.join(" ")
    }
}
