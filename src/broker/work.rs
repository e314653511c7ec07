//! Counts what the broker does, so that no command can take unbounded time or memory.
//!
//! A unit of work is one event, or [`BYTES_PER_UNIT`] bytes that an event copies. Work is counted
//! and never timed, so a limit falls at the same place on every machine.

use super::{Broker, CopyId, EventKind, Stored};
use crate::routing::{Route, Via};

/// Copying this many bytes counts as much as one event.
pub const BYTES_PER_UNIT: usize = 512;
/// About what a route holds for each hop.
const BYTES_PER_HOP: usize = 64;
/// Listing this many bindings in a hop counts as much as one event.
const BINDINGS_PER_UNIT: usize = 16;
/// What an instant may do in addition for each message that it began with. So many messages can
/// die together, and only those that multiply meet the limit.
const WORK_PER_MESSAGE: u64 = 16;
/// What a letter that waits may still cost: it arrives, pushes another out, and that is dropped.
const WORK_PER_LETTER: u64 = 4;

/// How far the broker follows dead letters, which multiply behind a fanout. Past either limit it
/// drops them, each with an [`EventKind::Halted`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkLimits {
    /// For all that follows from one command or one timer, with no time passing.
    pub instant: u64,
    /// For one command, with all the timers that it fires.
    pub command: u64,
}

impl Default for WorkLimits {
    fn default() -> WorkLimits {
        WorkLimits { instant: 300_000, command: 1_000_000 }
    }
}

/// The counts of work at which the command and the instant under way must stop.
#[derive(Default)]
pub(super) struct Budget {
    limits: WorkLimits,
    command_ends: u64,
    instant_ends: u64,
    /// The latest copy that was made before this instant.
    last_old_copy: CopyId,
}

impl Broker {
    /// All the work that the broker has done, as the sum of its events' [`EventKind::work`].
    pub fn work(&self) -> u64 {
        self.journal.work
    }

    /// Sets how far later commands follow dead letters.
    pub fn set_work_limits(&mut self, limits: WorkLimits) {
        self.budget.limits = limits;
    }

    pub(super) fn begin_command(&mut self) {
        self.budget.command_ends = self.work().saturating_add(self.budget.limits.command);
        self.begin_instant();
    }

    pub(super) fn begin_instant(&mut self) {
        self.budget.instant_ends = self.work().saturating_add(self.budget.limits.instant);
        self.budget.last_old_copy = self.copies_made;
    }

    /// Makes room in this instant for what becomes of this many messages.
    pub(super) fn allow_for(&mut self, messages: usize) {
        let allowance = WORK_PER_MESSAGE * messages as u64;
        self.budget.instant_ends = self.budget.instant_ends.saturating_add(allowance);
    }

    /// A copy that was there before this instant is no sign of multiplying.
    pub(super) fn allow_for_death_of(&mut self, copy: &Stored) {
        if copy.id <= self.budget.last_old_copy {
            self.allow_for(1);
        }
    }

    pub(super) fn is_over_budget(&self) -> bool {
        let committed = self.work() + WORK_PER_LETTER * self.mail.len() as u64;
        committed > self.budget.instant_ends.min(self.budget.command_ends)
    }
}

impl EventKind {
    /// What this event costs to make and to show, in units of work. At least 1.
    pub fn work(&self) -> u64 {
        let extra = match self {
            EventKind::Published { envelope, .. }
            | EventKind::DeadLettered { envelope, .. }
            | EventKind::DelayEnded { envelope, .. } => envelope.footprint() / BYTES_PER_UNIT,
            // A page or a STOMP client is told of these, with all the headers.
            EventKind::Enqueued { copy, .. } => copy.envelope.footprint() / BYTES_PER_UNIT,
            EventKind::Delivered { delivery, .. } => {
                delivery.copy.envelope.footprint() / BYTES_PER_UNIT
            }
            EventKind::Hopped { hop, .. } => match &hop.via {
                Via::Bindings(bindings) => bindings.len() / BINDINGS_PER_UNIT,
                Via::QueueName | Via::Alternate => 0,
            },
            _ => 0,
        };
        1 + extra as u64
    }

    /// About how many bytes came into being with this event, and stay for as long as it is kept.
    pub fn bytes(&self) -> usize {
        match self {
            EventKind::Published { envelope, route, .. } => {
                envelope.message.body.len() + envelope.footprint() + route_bytes(route)
            }
            EventKind::DeadLettered { envelope, route, .. }
            | EventKind::DelayEnded { envelope, route, .. } => {
                envelope.footprint() + route_bytes(route)
            }
            _ => 0,
        }
    }
}

fn route_bytes(route: &Route) -> usize {
    route.visits.iter().map(|visit| (1 + visit.hops.len()) * BYTES_PER_HOP).sum()
}
