//! The messages that an edit costs, read from the broker's own events so that none is missed.

use crate::broker::{EventKind, Exit, Release};
use crate::document::Changes;
use crate::topology::{Map, Name, Queue, Set};

/// How an edit took messages out of a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LossCause {
    /// The queue was changed, and so deleted and declared anew.
    Redeclared,
    /// The queue is no longer in the document.
    Deleted,
    /// The queue is exclusive or auto-delete, and its client disconnected.
    ClientLeft,
    /// A length, a TTL or a delivery limit now applied to them.
    Limited,
    /// The queue held them as dead letters, and no longer dead-letters at least once.
    Unheld,
}

/// What some queues lost for one cause.
#[derive(Default)]
pub(super) struct Loss {
    pub queues: Set<Name>,
    pub messages: usize,
}

/// Counts while the broker follows one edit.
pub(super) struct Losses {
    /// The queues that the edit declares anew or deletes.
    edited: Map<Name, LossCause>,
    pub by_cause: Map<LossCause, Loss>,
}

impl Losses {
    pub fn before(queues: &Changes<Queue>) -> Losses {
        let mut edited = Map::default();
        for queue in &queues.removed {
            edited.insert(queue.name.clone(), LossCause::Deleted);
        }
        // A changed queue is in both lists.
        for queue in &queues.added {
            edited.insert(queue.name.clone(), LossCause::Redeclared);
        }
        Losses { edited, by_cause: Map::default() }
    }

    pub fn follow(&mut self, what: &EventKind) {
        let Some(queue) = what.queue() else { return };
        let cause = match what {
            EventKind::Removed { why: Exit::QueueDeleted, .. }
            | EventKind::Released { why: Release::QueueDeleted, .. } => {
                self.edited.get(queue).copied().unwrap_or(LossCause::ClientLeft)
            }
            EventKind::Unheld { is_lost: true, .. } => {
                self.edited.get(queue).copied().unwrap_or(LossCause::Unheld)
            }
            EventKind::Nacked { envelope, .. } if envelope.is_kept => return,
            EventKind::Removed {
                why: Exit::Overflow | Exit::Expired | Exit::DeliveryLimit,
                ..
            }
            | EventKind::Nacked { .. } => LossCause::Limited,
            _ => return,
        };
        let loss = self.by_cause.entry(cause).or_default();
        loss.queues.insert(queue.clone());
        loss.messages += 1;
    }
}
