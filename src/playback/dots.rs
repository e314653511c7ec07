//! What an event looks like on the canvas.

use super::Clients;
use crate::broker::{Delivery, EventKind, Exit, MessageId, Reception, Release, Settlement};
use crate::topology::{EdgeId, Kind, Link, Millis, NodeId, Queue};

#[derive(Clone, Debug, PartialEq)]
pub struct Dot {
    pub message: MessageId,
    pub path: Path,
    pub(super) starts: Millis,
    pub(super) lands: Millis,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Path {
    /// From a publisher that is not on the canvas.
    Into(NodeId),
    Along(EdgeId),
    /// From a consumer back to its queue.
    Back(EdgeId),
    /// A mark at this node. Nothing waits for it.
    End(NodeId, Fate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Dropped,
    Returned,
    NoMatch,
    Unknown,
    Overflowed,
    Nacked,
    Expired,
    Rejected,
    GivenUp,
    CycleCut,
    Lost,
    Unsent,
    Acked,
    Held,
}

impl Fate {
    pub fn sign(self) -> &'static str {
        self.label().split(' ').next().unwrap_or_default()
    }

    pub fn label(self) -> &'static str {
        match self {
            Fate::Dropped => "✕ dropped",
            Fate::Returned => "↩ returned",
            Fate::NoMatch => "∅ no match",
            Fate::Unknown => "? not simulated",
            Fate::Overflowed => "↓ pushed out",
            Fate::Nacked => "⊘ nacked",
            Fate::Expired => "◷ expired",
            Fate::Rejected => "✕ rejected",
            Fate::GivenUp => "↯ delivery limit",
            Fate::CycleCut => "↻ cycle cut",
            Fate::Lost => "✕ lost",
            Fate::Unsent => "✕ not sent",
            Fate::Held => "‖ held",
            Fate::Acked => "✓ ack",
        }
    }
}

impl Path {
    pub fn of(what: &EventKind, clients: &Clients) -> Option<Path> {
        let at_exchange = |name, fate| Path::End(Kind::Exchange.named(name), fate);
        let at_queue = |name, fate| Path::End(Kind::Queue.named(name), fate);
        let edge_of = |delivery: &Delivery| {
            let client = clients.get(&delivery.consumer.client)?;
            Some(Link::Consume.between(Kind::Queue.named(&delivery.queue), client.id()))
        };
        Some(match what {
            EventKind::Published { client, envelope, .. } => {
                let exchange = Kind::Exchange.named(&envelope.exchange);
                match clients.get(client) {
                    Some(client) => Path::Along(Link::Publish.between(client.id(), exchange)),
                    None => Path::Into(exchange),
                }
            }
            // A direct reply has one dot, from the exchange to its requester.
            EventKind::Hopped { hop, .. } if Queue::is_reply_address(hop.to.name()) => return None,
            EventKind::Replied { delivery } => {
                Path::Along(clients.get(&delivery.consumer.client)?.reply_edge())
            }
            EventKind::ReplyLost { envelope } => at_exchange(&envelope.exchange, Fate::Dropped),
            EventKind::Answered { client, reception, has_confirms, .. } => {
                let fate = match reception {
                    Reception::Returned => Fate::Returned,
                    _ if !has_confirms => return None,
                    Reception::Refused => Fate::Nacked,
                    Reception::Taken | Reception::Dropped => Fate::Acked,
                };
                Path::End(Kind::Producer.named(client), fate)
            }
            EventKind::Held { queue, .. } => at_queue(queue, Fate::Held),
            EventKind::Unheld { queue, is_lost: true, .. } => at_queue(queue, Fate::Lost),
            EventKind::Hopped { from, hop, .. } => Path::Along(hop.edge(from)),
            EventKind::DeadEnd { exchange, simulated: false, .. } => {
                at_exchange(exchange, Fate::Unknown)
            }
            EventKind::DeadEnd { exchange, .. } => at_exchange(exchange, Fate::NoMatch),
            EventKind::Unroutable { exchange, returned: false, .. } => {
                at_exchange(exchange, Fate::Dropped)
            }
            EventKind::Unroutable { envelope, .. } => {
                at_exchange(&envelope.exchange, Fate::Returned)
            }
            EventKind::DelayEnded { exchange, route, .. } if route.visits.is_empty() => {
                at_exchange(exchange, Fate::Lost)
            }
            EventKind::Nacked { queue, .. } => at_queue(queue, Fate::Nacked),
            EventKind::Removed { queue, why, .. } => at_queue(queue, Fate::of(*why)?),
            EventKind::DeadLettered { queue, envelope, .. } => Path::Along(
                Link::DeadLetter
                    .between(Kind::Queue.named(queue), Kind::Exchange.named(&envelope.exchange)),
            ),
            EventKind::DeadLetterLost { exchange, .. } => at_exchange(exchange, Fate::Dropped),
            EventKind::CycleCut { queue, .. } => at_queue(queue, Fate::CycleCut),
            EventKind::Halted { queue, .. } => at_queue(queue, Fate::Unknown),
            EventKind::Unsent { client, .. } => Path::End(clients.get(client)?.id(), Fate::Unsent),
            EventKind::Delivered { delivery, .. } => Path::Along(edge_of(delivery)?),
            EventKind::Released { delivery, why } => match why {
                Release::Settled(Settlement::Ack) => Path::End(edge_of(delivery)?.to, Fate::Acked),
                Release::QueueDeleted => return None,
                _ => Path::Back(edge_of(delivery)?),
            },
            _ => return None,
        })
    }

    /// In picture time.
    pub(super) fn duration(&self) -> Millis {
        match self {
            Path::Into(_) | Path::Back(_) => 350,
            Path::Along(edge) if matches!(edge.link, Link::Publish | Link::Consume) => 450,
            Path::Along(_) => 800,
            Path::End(_, Fate::Acked) => 600,
            Path::End(..) => 1400,
        }
    }
}

impl Fate {
    fn of(exit: Exit) -> Option<Fate> {
        match exit {
            Exit::Overflow => Some(Fate::Overflowed),
            Exit::Expired => Some(Fate::Expired),
            Exit::Rejected => Some(Fate::Rejected),
            Exit::DeliveryLimit => Some(Fate::GivenUp),
            Exit::Restart => Some(Fate::Lost),
            Exit::Purged | Exit::QueueDeleted | Exit::Moved => None,
        }
    }
}
