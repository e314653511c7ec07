//! Where messages enter a vhost, where they fail into, and some that are worth trying.

use super::Lengths;
use crate::broker::Broker;
use crate::document::Flow;
use crate::editor::OverviewList;
use crate::playback::Playback;
use crate::player::{Sample, SampleSearch, entrances};
use crate::topology::{Destination, Kind, Link, Name, NodeId, Set, sort_by};

/// How many entrances are followed to their queues, to find the largest. Each may lead everywhere.
const MEASURED: usize = 40;

/// An exchange that only clients send to.
pub(super) struct Entrance {
    pub exchange: Name,
    /// How many its bindings lead to, also through other exchanges.
    pub queues: usize,
}

/// Where dead letters or unroutable messages go.
pub(super) struct Sink {
    pub node: NodeId,
    /// How many dead-letter into it.
    pub queues: usize,
    /// How many have it as their alternate.
    pub exchanges: usize,
}

/// See the module.
pub(super) struct Survey {
    /// As many as are shown, those that lead to the most queues first.
    pub entrances: Vec<Entrance>,
    pub entrance_count: usize,
    /// The busiest first.
    pub sinks: Vec<Sink>,
    /// Each reaches a queue. If there are more than are shown, so has this.
    pub samples: Vec<Sample>,
}

impl Survey {
    pub fn of(playback: &Playback, lengths: &Lengths) -> Survey {
        let broker = playback.broker();
        let flow = Flow::of(playback.vhost(), broker);
        let [mut names, others] = entrances(playback.vhost(), broker);
        // In a loop, as of retries, everything is also sent to from within.
        if names.is_empty() {
            names.clone_from(&others);
        }
        let total = names.len();
        let shown = lengths.of(&OverviewList::Entrances);
        names.truncate(shown.max(MEASURED));
        let mut entrances: Vec<_> =
            names.into_iter().map(|it| measure(it, &flow, broker)).collect();
        let unbound = unbound_queues(&flow, broker);
        if !unbound.is_empty() {
            entrances.push(Entrance { exchange: Name::default(), queues: unbound.len() });
        }
        sort_by(&mut entrances, |a, b| b.queues.cmp(&a.queues));

        let mut searched: Set<Name> = entrances.iter().map(|it| it.exchange.clone()).collect();
        searched.shift_remove("");
        let wanted = lengths.of(&OverviewList::Keys) + 1;
        let mut found = samples(&searched, wanted, broker);
        if found.is_empty() {
            searched = others.into_iter().take(MEASURED).collect();
            found = samples(&searched, wanted, broker);
        }
        // A queue's own name is the dullest of keys, so those come last.
        let is_wanted = |to: &Destination| unbound.contains(to.name());
        let exchange = &Name::default();
        found.extend(
            SampleSearch { exchange, text: "", is_wanted: &is_wanted, most: wanted }.run(broker),
        );
        entrances.truncate(shown);
        let entrance_count = total + usize::from(!unbound.is_empty());
        Survey { entrances, entrance_count, sinks: sinks(&flow), samples: found }
    }
}

fn measure(exchange: Name, flow: &Flow, broker: &Broker) -> Entrance {
    let reached = flow.downstream(&[Kind::Exchange.named(&exchange)], Link::is_routing);
    let is_queue = |node: &&NodeId| node.kind == Kind::Queue && broker.queue(&node.name).is_some();
    Entrance { exchange, queues: reached.iter().filter(is_queue).count() }
}

/// Those that can get messages only from a client, by their name.
fn unbound_queues(flow: &Flow, broker: &Broker) -> Set<Name> {
    let mut queues = broker.router().queues().clone();
    queues.retain(|queue| {
        flow.arriving(&Kind::Queue.named(queue)).iter().all(|edge| edge.link == Link::Publish)
    });
    queues
}

fn sinks(flow: &Flow) -> Vec<Sink> {
    let mut positions = Set::<NodeId>::default();
    let mut sinks = Vec::new();
    for edge in flow.edges() {
        if !matches!(edge.link, Link::DeadLetter | Link::Alternate) {
            continue;
        }
        let (position, is_new) = positions.insert_full(edge.to.clone());
        if is_new {
            sinks.push(Sink { node: edge.to.clone(), queues: 0, exchanges: 0 });
        }
        if edge.link == Link::DeadLetter {
            sinks[position].queues += 1;
        } else {
            sinks[position].exchanges += 1;
        }
    }
    sort_by(&mut sinks, |a, b| (b.queues + b.exchanges).cmp(&(a.queues + a.exchanges)));
    sinks
}

/// One from each exchange in turn, so that the first few show different parts of the vhost.
fn samples(exchanges: &Set<Name>, wanted: usize, broker: &Broker) -> Vec<Sample> {
    let mut rounds: Vec<Vec<Sample>> = Vec::new();
    for exchange in exchanges {
        if rounds.first().is_some_and(|first| first.len() >= wanted) {
            break;
        }
        let search = SampleSearch { exchange, text: "", is_wanted: &|_| true, most: wanted };
        let mut found = search.run(broker);
        found.retain(|sample| !sample.route.possible_queues().is_empty());
        for (round, sample) in found.into_iter().enumerate() {
            if round == rounds.len() {
                rounds.push(Vec::new());
            }
            rounds[round].push(sample);
        }
    }
    rounds.into_iter().flatten().take(wanted).collect()
}
