//! How much the broker holds, followed from its events, and the limits at which the clock pauses.

use super::{Playback, Tone};
use crate::broker::{Envelope, EventKind, Exit, LiveQueue};
use crate::topology::{Map, Millis, Name};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// With this many messages in the broker, nothing more is published.
pub const MAX_HELD: usize = 100_000;
/// Nor with this many bytes in their bodies and headers. What copies share counts once.
pub const MAX_HELD_BYTES: usize = 100_000_000;

/// Why the playback will not go on by itself.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Limit {
    /// The broker holds [`MAX_HELD`] messages, and this queue the most.
    Messages(Name),
    /// The broker holds [`MAX_HELD_BYTES`], and this queue the most messages.
    Bytes(Name),
    /// The broker dropped dead letters that multiplied, the first of them from this queue.
    Multiplying(Name),
    /// The broker stopped this shovel, which had moved too much with no time passing.
    Shovelling(Name),
    /// A consumer turned one message down again and again with no time passing.
    Rejections { client: Name, message: u64, times: usize },
    /// A message came back again and again to a consumer that passes it on, with no time passing.
    Relays { client: Name, message: u64 },
    /// A skip used up its work before it got to its deadline.
    Skip { reached: Millis, wanted: Millis },
}

/// The ready, unacked and delayed messages in the broker.
#[derive(Default)]
pub(super) struct Holdings {
    pub copies: usize,
    pub bytes: usize,
    /// How many copies share each envelope and each body, by its address.
    sharers: FxHashMap<usize, usize>,
}

impl Holdings {
    pub fn follow(&mut self, what: &EventKind) {
        match what {
            EventKind::Enqueued { copy, .. }
            | EventKind::Requeued { copy, .. }
            | EventKind::Delayed { copy, .. } => {
                self.add(&copy.envelope);
            }
            EventKind::Held { copy, .. } => self.add(&copy.envelope),
            EventKind::Unheld { copy, .. } => self.remove(&copy.envelope),
            // These follow a release, which has counted them.
            EventKind::Removed { why: Exit::Rejected | Exit::DeliveryLimit, .. } => {}
            EventKind::Removed { copy, .. } | EventKind::DelayEnded { copy, .. } => {
                self.remove(&copy.envelope)
            }
            EventKind::Delivered { delivery, auto_ack: true }
            | EventKind::Released { delivery, .. } => self.remove(&delivery.copy.envelope),
            _ => {}
        }
    }

    fn add(&mut self, envelope: &Rc<Envelope>) {
        self.copies += 1;
        for (address, bytes) in parts(envelope) {
            let sharers = self.sharers.entry(address).or_default();
            if *sharers == 0 {
                self.bytes += bytes;
            }
            *sharers += 1;
        }
    }

    fn remove(&mut self, envelope: &Rc<Envelope>) {
        self.copies -= 1;
        for (address, bytes) in parts(envelope) {
            let Some(sharers) = self.sharers.get_mut(&address) else { continue };
            *sharers -= 1;
            if *sharers == 0 {
                self.sharers.remove(&address);
                self.bytes -= bytes;
            }
        }
        debug_assert!(self.copies > 0 || self.bytes == 0, "bytes were left behind");
    }
}

/// A queue's ready messages, and the dead letters that it holds.
fn stored(queue: &LiveQueue) -> usize {
    queue.ready.len() + queue.held.copies().len()
}

/// The address and the size of each allocation that a copy keeps alive.
fn parts(envelope: &Rc<Envelope>) -> [(usize, usize); 2] {
    let body = &envelope.message.body;
    [(Rc::as_ptr(envelope).addr(), envelope.footprint()), (Rc::as_ptr(body).addr(), body.len())]
}

impl Playback {
    /// The ready and unacked messages in all queues, and those that exchanges delay.
    pub fn held(&self) -> usize {
        self.holdings.copies
    }

    /// About how many bytes those take. What copies share counts once.
    pub fn held_bytes(&self) -> usize {
        self.holdings.bytes
    }

    /// A queue's ready and unacked messages.
    pub fn held_in(&self, name: &Name) -> usize {
        let Some(queue) = self.broker.queue(name) else { return 0 };
        let unacked = self.clients.keys().flat_map(|client| self.broker.outstanding(client));
        stored(queue) + unacked.filter(|it| it.queue == *name).count()
    }

    pub(super) fn check_room(&self) -> Result<(), Limit> {
        if self.held() >= MAX_HELD {
            Err(Limit::Messages(self.fullest_queue()))
        } else if self.held_bytes() >= MAX_HELD_BYTES {
            Err(Limit::Bytes(self.fullest_queue()))
        } else {
            Ok(())
        }
    }

    fn fullest_queue(&self) -> Name {
        let mut counts: Map<&Name, usize> =
            self.broker.queues().map(|queue| (&queue.declared.name, stored(queue))).collect();
        for delivery in self.clients.keys().flat_map(|client| self.broker.outstanding(client)) {
            *counts.entry(&delivery.queue).or_default() += 1;
        }
        for (exchange, waiting) in &self.shown.delayed {
            *counts.entry(exchange).or_default() += waiting.len();
        }
        let fullest = counts.into_iter().max_by_key(|(_, count)| *count);
        fullest.map(|(name, _)| name.clone()).unwrap_or_default()
    }

    /// Pauses, and says why.
    pub(super) fn stop_at(&mut self, limit: &Limit) {
        self.stops += 1;
        self.pause();
        self.raise(Tone::Warning, super::wording::paused_at(limit));
    }
}
