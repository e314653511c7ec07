//! The part of a node that changes as messages move.

use super::Node;
use crate::broker::MessageId;
use crate::broker::rules::stripped;
use crate::playback::{Playback, ShownClient, ShownQueue};
use crate::topology::Kind;
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Activity {
    pub ready: usize,
    /// A queue's slots from its head, or what a consumer got, oldest first.
    pub chips: Vec<Chip>,
    /// Written under the node.
    pub status: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chip {
    Empty,
    Message(MessageId),
    Unacked(MessageId),
}

impl Activity {
    pub const SLOTS: usize = 10;
    pub const CHIPS: usize = 5;

    /// That of a node, as the picture has it.
    pub fn of(node: &Node, playback: &Playback) -> Activity {
        match node.id.kind {
            Kind::Exchange | Kind::Group | Kind::Note => Activity::default(),
            Kind::Queue => {
                let name = stripped(&node.id.name);
                let limit =
                    playback.broker().queue(&name).and_then(|live| live.settings.max_length);
                Activity::of_queue(playback.shown().queue(&name), limit)
            }
            Kind::Producer | Kind::Consumer | Kind::Stomp => {
                playback.shown().client(&node.id.name).map(Activity::of_client).unwrap_or_default()
            }
        }
    }

    fn of_queue(queue: Option<&ShownQueue>, limit: Option<u64>) -> Activity {
        let (ready, unacked) = queue.map_or((0, 0), |it| (it.ready.len(), it.unacked));
        let slots = limit
            .map_or(usize::MAX, |limit| limit.min(Activity::SLOTS as u64) as usize)
            .max(ready)
            .min(Activity::SLOTS);
        let held =
            queue.iter().flat_map(|it| it.ready.iter()).map(|copy| Chip::Message(copy.envelope.id));
        let chips = held.chain(std::iter::repeat(Chip::Empty)).take(slots).collect();
        Activity { ready, chips, status: tally(&[(unacked, "unacked")]) }
    }

    /// The last few that it is done with, then the first that it holds.
    fn of_client(client: &ShownClient) -> Activity {
        let is_held = |delivery| {
            client
                .unacked
                .iter()
                .rev()
                .take(client.received.len())
                .any(|it| Rc::ptr_eq(it, delivery))
        };
        let done = client
            .received
            .iter()
            .filter(|it| !is_held(it))
            .take(Activity::CHIPS - client.unacked.len().min(3));
        let mut chips: Vec<_> = done.map(|it| Chip::Message(it.copy.envelope.id)).collect();
        chips.reverse();
        chips.extend(
            client
                .unacked
                .iter()
                .take(Activity::CHIPS - chips.len())
                .map(|it| Chip::Unacked(it.copy.envelope.id)),
        );
        let counts = [
            (client.sent_count, "sent"),
            (client.received_count, "received"),
            (client.unacked.len(), "unacked"),
        ];
        Activity { ready: 0, chips, status: tally(&counts) }
    }
}

fn tally(counts: &[(usize, &str)]) -> String {
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"));
    parts.collect::<Vec<_>>().join(" · ")
}
