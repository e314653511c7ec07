//! What an event looks like on the canvas.

use crate::broker::{Exit, MessageId, What};
use crate::topology::{EdgeId, Kind, NodeId};

#[derive(Clone, Debug, PartialEq)]
pub struct Dot {
    pub message: MessageId,
    pub path: Path,
    pub(super) starts: f64,
    pub(super) lands: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Path {
    /// From a publisher that is not on the canvas.
    Into(NodeId),
    Along(EdgeId),
    /// The copy ends at this node. Nothing waits for that to be shown.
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
}

impl Fate {
    pub fn label(self) -> &'static str {
        match self {
            Fate::Dropped => "✕ dropped",
            Fate::Returned => "↩ returned",
            Fate::NoMatch => "no match",
            Fate::Unknown => "? not simulated",
            Fate::Overflowed => "↓ pushed out",
            Fate::Nacked => "⊘ nacked",
        }
    }
}

impl Path {
    pub(super) fn of(what: &What) -> Option<Path> {
        let at_exchange = |name, fate| Path::End(Kind::Exchange.named(name), fate);
        let at_queue = |name, fate| Path::End(Kind::Queue.named(name), fate);
        Some(match what {
            What::Published { envelope, .. } => {
                Path::Into(Kind::Exchange.named(&envelope.exchange))
            }
            What::Hopped { from, hop, .. } => Path::Along(hop.edge(from)),
            What::DeadEnd { exchange, simulated: false, .. } => {
                at_exchange(exchange, Fate::Unknown)
            }
            What::DeadEnd { exchange, .. } => at_exchange(exchange, Fate::NoMatch),
            What::Unroutable { exchange, returned: false, .. } => {
                at_exchange(exchange, Fate::Dropped)
            }
            What::Unroutable { envelope, .. } => at_exchange(&envelope.exchange, Fate::Returned),
            What::Nacked { queue, .. } => at_queue(queue, Fate::Nacked),
            What::Removed { queue, why: Exit::Overflow, .. } => at_queue(queue, Fate::Overflowed),
            _ => return None,
        })
    }

    /// In milliseconds of picture time.
    pub(super) fn duration(&self) -> f64 {
        match self {
            Path::Into(_) => 350.0,
            Path::Along(_) => 800.0,
            Path::End(..) => 1400.0,
        }
    }
}
