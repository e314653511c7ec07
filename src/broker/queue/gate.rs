//! Which publishers a quorum queue refuses. It tells each one to stop and, later, to go on.

use super::{LiveQueue, Overflow, QueueType};
use crate::topology::{Name, Set};

/// The share of its limits that a queue must come down to before it takes messages again.
const LOW_MARK: f64 = 0.8;

#[derive(Clone, Default)]
pub(super) struct Gate {
    /// The clients that have published here, on a channel that is still open.
    admitted: Set<Name>,
    stopped: Set<Name>,
    was_low: bool,
}

impl LiveQueue {
    /// Whether a publisher that the queue has not met before would be refused.
    pub(super) fn stops_newcomers(&self) -> bool {
        self.settings.overflow != Overflow::DropHead && self.exceeds(1.0, 0, 0)
    }

    pub(super) fn stops(&self, publisher: &Name) -> bool {
        self.gate.stopped.contains(publisher)
            || !self.gate.admitted.contains(publisher) && self.stops_newcomers()
    }

    pub(super) fn meet(&mut self, publisher: &Name) {
        if self.settings.kind == QueueType::Quorum {
            let is_stopped = self.stops(publisher);
            let Gate { admitted, stopped, .. } = &mut self.gate;
            if is_stopped { stopped } else { admitted }.insert(publisher.clone());
        }
    }

    pub(in crate::broker) fn forget_publisher(&mut self, publisher: &Name) {
        self.gate.admitted.swap_remove(publisher);
        self.gate.stopped.swap_remove(publisher);
    }

    pub(in crate::broker) fn forget_publishers(&mut self) {
        self.gate = Gate::default();
    }

    pub(super) fn close_gate(&mut self) {
        while let Some(publisher) = self.gate.admitted.pop() {
            self.gate.stopped.insert(publisher);
        }
    }

    /// Only a fall to the low mark opens it, or the end of all limits. So a change to `drop-head`
    /// leaves those who were stopped outside.
    pub(super) fn review_gate(&mut self) {
        let has_limit = self.settings.max_length.or(self.settings.max_bytes).is_some();
        let is_low = has_limit && !self.exceeds(LOW_MARK, 0, 0);
        let was_low = std::mem::replace(&mut self.gate.was_low, is_low);
        if !has_limit || is_low && !was_low && self.settings.overflow != Overflow::DropHead {
            while let Some(publisher) = self.gate.stopped.pop() {
                self.gate.admitted.insert(publisher);
            }
        }
    }
}
