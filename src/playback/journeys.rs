//! All that has been shown to happen to each of the latest messages.

use crate::broker::{Event, MessageId};
use crate::document::{List, Vhost};
use crate::topology::{Binding, Map};
use std::rc::Rc;

const MESSAGES_KEPT: usize = 500;
const EVENTS_KEPT: usize = 200;

/// An event, and the topology that it happened in.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub event: Event,
    pub vhost: Rc<Vhost>,
    /// The bindings that STOMP subscriptions had added to it.
    pub subscriptions: List<Binding>,
}

#[derive(Debug, Default)]
pub struct Journey {
    /// The first that happened, in the order shown.
    pub moments: Vec<Moment>,
    /// How many more did.
    pub left_out: usize,
}

/// Two generations: when the younger is full, the older is forgotten, but for the messages that
/// something has happened to since.
#[derive(Default)]
pub struct Journeys {
    young: Map<MessageId, Journey>,
    old: Map<MessageId, Journey>,
}

impl Journeys {
    pub fn of(&self, message: MessageId) -> Option<&Journey> {
        self.young.get(&message).or(self.old.get(&message))
    }

    pub(super) fn record(&mut self, moment: &Moment) {
        let Some(id) = moment.event.what.envelope().map(|it| it.id) else { return };
        if self.young.len() >= MESSAGES_KEPT && !self.young.contains_key(&id) {
            let earlier = self.old.swap_remove(&id);
            self.old = std::mem::take(&mut self.young);
            self.young.extend(earlier.map(|journey| (id, journey)));
        }
        let journey =
            self.young.entry(id).or_insert_with(|| self.old.swap_remove(&id).unwrap_or_default());
        match journey.moments.len() {
            ..EVENTS_KEPT => journey.moments.push(moment.clone()),
            _ => journey.left_out += 1,
        }
    }
}
