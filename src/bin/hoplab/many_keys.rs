//! `hoplab route --keys`.

use super::input;
use super::output::{print, print_line, warn};
use super::route::{Options, Place, print_caveats};
use hoplab::broker::Envelope;
use hoplab::document::Provisioned;
use hoplab::formats::{keys, reports};
use hoplab::routing::{Address, Route};
use hoplab::topology::plural;
use std::path::Path;

/// The keys' column is no wider than this.
const MAX_WIDTH: usize = 60;

/// Routes each key of the file with the envelope's exchange and headers.
pub fn run(
    built: &Provisioned,
    envelope: &Envelope,
    file: &Path,
    options: &Options,
    place: &Place,
) -> Result<(), String> {
    let text = input::read(file)?;
    let keys = keys::read(&text).map_err(|error| format!("{}: {error}", input::name(file)))?;
    if let Some(doubt) = keys::doubt(&keys) {
        warn(format!("{}: {doubt}", input::name(file)));
    }
    let router = built.broker.router();
    let Address { headers, properties, .. } = envelope.address();
    let tally = router.tally(&envelope.exchange, &keys, headers, properties);
    let caveats = built.declared().caveats_of_tally(&tally, &built.absent);
    if options.json {
        return place.print_json(reports::tally(&tally, &caveats));
    }

    let width = keys.iter().map(|key| key.chars().count()).max().unwrap_or(0).min(MAX_WIDTH);
    // Routing each key twice lists the unrouted first and keeps no route in memory.
    for lists_unrouted in [true, false] {
        if lists_unrouted && tally.unrouted == 0 {
            continue;
        }
        for &key in &keys {
            let address = Address { keys: &[key.into()], headers, properties, seed: None };
            let route = router.route(&envelope.exchange, address);
            if route.is_lost() == lists_unrouted {
                print_line(format!("{key:width$}  {}", reach(route)))?;
            }
        }
    }
    print(format!(
        "\n{}, {}, {} unrouted",
        plural(tally.keys, "key"),
        plural(tally.deliveries, "delivery"),
        tally.unrouted
    ))?;
    router.spread(&tally, usize::MAX).map_or(Ok(()), print_line)?;
    tally.uncounted().into_iter().try_for_each(print_line)?;
    place.print()?;
    print_caveats(&caveats, options.limit())
}

fn reach(mut route: Route) -> String {
    route.queues.sort();
    let queues = route.queues.join(", ");
    if route.is_lost() {
        "(unrouted)".into()
    } else if route.wait().is_some() || !route.by_chance.is_empty() {
        format!("({})", route.reach_in_words().unwrap_or_default())
    } else if route.is_certain() {
        queues
    } else if queues.is_empty() {
        "(unknown)".into()
    } else {
        format!("{queues} (and perhaps more)")
    }
}
