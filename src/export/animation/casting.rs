//! Chooses the messages of a moving picture: the author's, or else samples.

use super::rehearsal::{Rehearsal, Sending};
use super::trip::{Sight, Trip};
use crate::document::Vhost;
use crate::playback::samples::{Search, entrances};
use crate::topology::{Destination, Kind, Name, NodeId, Set};

/// Few would watch a longer loop to its end.
const MAX_TRIPS: usize = 10;
const MAX_SAMPLES: usize = 5;
/// A producer sends at least this many, since a later one may be rejected or find its queue full.
const ROUNDS: usize = 12;
/// These bound the search for messages that come into a small part of a large vhost.
const MAX_SENDINGS: usize = 200;
const MAX_STARTS: usize = 24;
const MAX_ENTRANCES: usize = 20;
const SAMPLES_PER_ENTRANCE: usize = 16;

#[derive(Default)]
pub struct Cast {
    pub trips: Vec<Trip>,
    /// The author has no message that comes into the picture.
    pub are_samples: bool,
    /// How many of the author's messages there was no room for.
    pub left_out: usize,
}

impl Cast {
    /// `shown` has the nodes of the picture.
    pub fn choose(vhost: &Vhost, mut shown: Set<NodeId>) -> Cast {
        let (first, repeated) = authors(vhost, &shown);
        let cast = Cast::rehearse(vhost, &first, &repeated, &shown);
        if !cast.trips.is_empty() {
            return cast;
        }
        let samples = samples(vhost, &shown);
        shown.extend(samples.iter().map(|it| Kind::Exchange.named(&it.message.exchange)));
        Cast { are_samples: true, ..Cast::rehearse(vhost, &samples, &[], &shown) }
    }

    /// A message is shown again only if it takes another way.
    fn rehearse(vhost: &Vhost, first: &[Sending], again: &[Sending], shown: &Set<NodeId>) -> Cast {
        let mut cast = Cast::default();
        let mut rehearsal = Rehearsal::new(vhost);
        for (count, sending) in first.iter().chain(again).enumerate() {
            if cast.trips.len() == MAX_TRIPS
                || count == MAX_SENDINGS
                || rehearsal.starts == MAX_STARTS
            {
                cast.left_out = first.len().saturating_sub(count);
                break;
            }
            let trip = rehearsal.send(sending, shown);
            cast.trips.extend(trip.filter(|new| !cast.trips.iter().any(|old| are_alike(old, new))));
        }
        cast
    }
}

fn are_alike(one: &Trip, other: &Trip) -> bool {
    let covers = |one: &Trip, other: &Trip| {
        let seen: Set<&Sight> = one.moves.iter().map(|it| &it.sight).collect();
        other.moves.iter().all(|it| seen.contains(&&it.sight))
    };
    let [a, b] = [one, other].map(|trip| (&trip.message.routing_key, &trip.message.headers));
    a == b && covers(one, other) && covers(other, one)
}

/// Each of the author's messages that starts in the picture, and then what producers send next.
fn authors(vhost: &Vhost, shown: &Set<NodeId>) -> (Vec<Sending>, Vec<Sending>) {
    let (mut first, mut again) = (Vec::new(), Vec::new());
    for message in vhost.messages.iter() {
        if shown.contains(&Kind::Exchange.named(&message.exchange)) {
            first.push(Sending { producer: None, message: message.clone() });
        }
    }
    for client in vhost.clients.iter().filter(|it| it.is_connected && shown.contains(&it.id())) {
        let Some(producer) = client.producer() else { continue };
        for sent in 0..producer.messages.len().max(ROUNDS) {
            let Some(message) = producer.message(sent) else { break };
            let list = if sent < producer.messages.len() { &mut first } else { &mut again };
            list.push(Sending { producer: Some(client.name.clone()), message });
        }
    }
    (first, again)
}

/// Messages of which each reaches a queue of the picture that none before it has.
fn samples(vhost: &Vhost, shown: &Set<NodeId>) -> Vec<Sending> {
    let broker = vhost.provision().broker;
    let is_wanted = |to: &Destination| shown.contains(&NodeId::from(to));
    let [outer, inner] = entrances(vhost, &broker);
    // Where messages enter is best. The default exchange reaches any queue, and so says the least.
    for mut exchanges in [outer, inner, vec![Name::default()]] {
        exchanges.retain(|name| name.is_empty() || shown.contains(&Kind::Exchange.named(name)));
        exchanges.truncate(MAX_ENTRANCES);
        let search = |exchange| {
            Search { exchange, text: "", is_wanted: &is_wanted, most: SAMPLES_PER_ENTRANCE }
                .run(&broker)
        };
        let found: Vec<_> = exchanges.iter().map(search).collect();
        let mut reached = Set::<NodeId>::default();
        let mut chosen = Vec::new();
        // One from each exchange in turn, so that they are spread over the picture.
        for rank in 0..SAMPLES_PER_ENTRANCE {
            for sample in found.iter().filter_map(|samples| samples.get(rank)) {
                let before = reached.len();
                let queues = sample.route.possible_queues();
                let queues = queues.iter().map(|name| Kind::Queue.named(name));
                reached.extend(queues.filter(|queue| shown.contains(queue)));
                if reached.len() > before && chosen.len() < MAX_SAMPLES {
                    chosen.push(Sending { producer: None, message: sample.message.clone() });
                }
            }
        }
        if !chosen.is_empty() {
            return chosen;
        }
    }
    Vec::new()
}
