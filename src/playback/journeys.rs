//! What has been shown to happen to each of the latest messages.

use crate::broker::{Event, MessageId};
use crate::document::{List, Vhost};
use crate::topology::{Binding, Map};
use std::rc::Rc;

/// A generation is full with this many messages, or with this many bytes in them.
const MESSAGES_KEPT: usize = 500;
const BYTES_KEPT: usize = 16_000_000;
const EVENTS_KEPT: usize = 200;
/// A journey that is full forgets this many events at once.
const EVENTS_FORGOTTEN: usize = 40;

/// An event, and the topology that it happened in.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub event: Event,
    pub vhost: Rc<Vhost>,
    /// The bindings that STOMP subscriptions had added to it.
    pub subscriptions: List<Binding>,
}

/// What happened to one message. A long journey keeps its start and its latest events.
#[derive(Debug, Default)]
pub struct Journey {
    /// In the order of the broker's time.
    pub moments: Vec<Moment>,
    /// How many are missing after the first [`Journey::START`].
    pub left_out: usize,
    bytes: usize,
}

impl Journey {
    /// How many of its first events a journey always keeps.
    pub const START: usize = 80;

    /// How many events it has had, kept or not.
    pub fn event_count(&self) -> usize {
        self.moments.len() + self.left_out
    }

    fn add(&mut self, moment: &Moment) {
        if self.moments.len() == EVENTS_KEPT {
            for forgotten in self.moments.drain(Self::START..Self::START + EVENTS_FORGOTTEN) {
                self.bytes -= forgotten.event.what.bytes();
            }
            self.left_out += EVENTS_FORGOTTEN;
        }
        // Copies in different queues are shown with different delays.
        let place = self.moments.partition_point(|other| other.event.time <= moment.event.time);
        self.moments.insert(place, moment.clone());
        self.bytes += moment.event.what.bytes();
    }
}

/// Two generations: when the younger is full, the older is forgotten, but for the messages that
/// something has happened to since.
#[derive(Default)]
pub struct Journeys {
    young: Map<MessageId, Journey>,
    young_bytes: usize,
    old: Map<MessageId, Journey>,
}

impl Journeys {
    pub fn of(&self, message: MessageId) -> Option<&Journey> {
        self.young.get(&message).or(self.old.get(&message))
    }

    pub(super) fn record(&mut self, moment: &Moment) {
        let Some(id) = moment.event.what.envelope().map(|it| it.id) else { return };
        if !self.young.contains_key(&id) {
            let journey = self.old.swap_remove(&id).unwrap_or_default();
            if self.young.len() >= MESSAGES_KEPT {
                self.age();
            }
            self.young_bytes += journey.bytes;
            self.young.insert(id, journey);
        }
        let journey = &mut self.young[&id];
        self.young_bytes -= journey.bytes;
        journey.add(moment);
        self.young_bytes += journey.bytes;
        if self.young_bytes >= BYTES_KEPT {
            self.age();
        }
    }

    fn age(&mut self) {
        self.old = std::mem::take(&mut self.young);
        self.young_bytes = 0;
    }
}
