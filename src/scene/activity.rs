//! The part of a node that changes as messages move.

use super::Node;
use crate::broker::MessageId;
use crate::broker::rules::stripped;
use crate::playback::{Load, Playback, ShownClient, ShownQueue, Trend};
use crate::topology::{Kind, NodeId};
use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Activity {
    /// In a queue, or in all those of a group.
    pub ready: usize,
    /// Delivered from a queue, and not settled.
    pub unacked: usize,
    /// The dead letters that a queue could not hand over.
    pub held: usize,
    /// A queue's slots from its head, or what a consumer got, oldest first.
    pub chips: Vec<Chip>,
    /// Written under the node.
    pub status: String,
    /// Why a queue, or one in a group, does not keep up.
    pub warning: Option<String>,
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
            Kind::Note | Kind::Upstream => Activity::default(),
            Kind::Exchange => {
                let waiting = playback.shown().delayed.get(&node.id.name).map_or(0, |it| it.len());
                Activity { status: tally(&[(waiting, "waiting")]), ..Activity::default() }
            }
            Kind::Shovel => {
                let shown = playback.shown().client(&node.id.name);
                let (taken, held) =
                    shown.map_or((0, 0), |it| (it.received_count, it.unacked.len()));
                Activity {
                    status: tally(&[(taken, "taken"), (held, "unacked")]),
                    ..Activity::default()
                }
            }
            Kind::Group => {
                let members = node.group.iter().flat_map(|group| &group.members);
                let queues = members.filter(|id| id.kind == Kind::Queue);
                let mut activity = Activity::default();
                for NodeId { name, .. } in queues {
                    activity.ready += playback.shown().ready(name);
                    if activity.warning.is_none()
                        && let Some(Load { trend: trend @ Trend::Behind { .. }, .. }) =
                            playback.load(name)
                    {
                        activity.warning = Some(format!("{name}: {}", trend.sentence()));
                    }
                }
                activity
            }
            Kind::Queue => {
                let name = stripped(&node.id.name);
                let limit =
                    playback.broker().queue(&name).and_then(|live| live.settings.max_length);
                let mut activity = Activity::of_queue(playback.shown().queue(&name), limit);
                if let Some(Load { totals, trend, .. }) = playback.load(&name) {
                    let label = trend.label();
                    activity.warning = label.is_some().then(|| trend.sentence());
                    activity.lead_with(label.unwrap_or(totals.rate(totals.arrived)));
                }
                activity
            }
            Kind::Producer => {
                let client = playback.shown().client(&node.id.name);
                client.map(|it| Activity::of_producer(node, it)).unwrap_or_default()
            }
            Kind::Consumer | Kind::Stomp => {
                let name = &node.id.name;
                let Some(shown) = playback.shown().client(name) else { return Activity::default() };
                let mut activity = Activity::of_client(shown);
                // There is room for one of these, in place of the count received.
                let lead = match playback.shortfall(name) {
                    Some((running, _)) => Some(format!("{running} connected")),
                    None => playback.consumer_load(name).and_then(|it| it.1).map(|it| it + " busy"),
                };
                if let Some(lead) = lead {
                    activity.status = tally(&[(shown.unacked.len(), "unacked")]);
                    activity.lead_with(lead);
                }
                activity
            }
        }
    }

    fn lead_with(&mut self, words: String) {
        let gap = if self.status.is_empty() { "" } else { " · " };
        self.status = words + gap + &self.status;
    }

    /// The count in the few digits that a compact node has room for: "3", "3+2" with those that
    /// are unacked or held, or "12k".
    pub fn short_count(&self) -> String {
        let both = format!("{}+{}", self.ready, self.unacked + self.held);
        match self.ready {
            _ if self.unacked + self.held > 0 && both.len() <= 4 => both,
            ..10_000 => self.ready.to_string(),
            _ => format!("{}k", self.ready / 1000),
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
        let held = queue.map_or(0, |it| it.held.len());
        Activity {
            ready,
            unacked,
            held,
            chips,
            status: tally(&[(unacked, "unacked"), (held, "held")]),
            warning: None,
        }
    }

    /// Confirms and returns each have a line of their own, as far as the node has room for them.
    fn of_producer(node: &Node, client: &ShownClient) -> Activity {
        let mut activity = Activity::of_client(client);
        if !node.gets_replies {
            activity.chips.clear();
        }
        let confirms = tally(&[(client.acks, "acked"), (client.nacks, "nacked")]);
        let lines = [confirms, tally(&[(client.returns, "returned")])];
        for line in lines.iter().filter(|it| !it.is_empty()).take(node.answer_lines.into()) {
            activity.status += &format!("\n{line}");
        }
        activity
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
        Activity { chips, status: tally(&counts), ..Activity::default() }
    }
}

fn tally(counts: &[(usize, &str)]) -> String {
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"));
    parts.collect::<Vec<_>>().join(" · ")
}
