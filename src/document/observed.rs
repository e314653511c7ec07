//! What `hoplab pull` saw on a running broker.
//!
//! It is kept among the extras of a vhost and its queues, so it follows them through every edit
//! and both forms, and plays no part in what they are.

use super::{Client, Role, Vhost};
use crate::topology::{Queue, plural};

/// The counts of one queue. Each is `None` where the broker did not tell.
pub struct Observed {
    /// The messages that waited for a consumer.
    pub ready: Option<i64>,
    /// Those that consumers held.
    pub unacked: Option<i64>,
    /// How many consumers it had, shovels included.
    pub consumers: Option<i64>,
}

impl Observed {
    /// A vhost's extra for the time of the pull.
    pub const AT: &str = "observed_at";
    /// A vhost's extra that lists what the broker did not show.
    pub const LACKING: &str = "not_observed";
    /// A queue's extras for the three counts.
    pub const COUNTS: [&str; 3] = ["observed_ready", "observed_unacked", "observed_consumers"];

    /// What a queue's extras say.
    pub fn of(queue: &Queue) -> Observed {
        let count = |at: usize| queue.extras.get(Observed::COUNTS[at])?.as_int();
        Observed { ready: count(0), unacked: count(1), consumers: count(2) }
    }

    /// A copy of a queue, which no broker had.
    pub(super) fn without(queue: &Queue) -> Queue {
        let mut copy = queue.clone();
        for count in Observed::COUNTS {
            copy.extras.set(count, None);
        }
        copy
    }

    /// Such as `7 ready, 3 unacked`.
    pub fn depth(&self) -> Option<String> {
        Some(match self.unacked {
            None | Some(0) => format!("{} ready", self.ready?),
            Some(unacked) => format!("{} ready, {unacked} unacked", self.ready?),
        })
    }
}

impl Client {
    /// For a consumer that is changed or copied, and so is not what was seen.
    pub(crate) fn forget_observation(&mut self) {
        if let Role::Consumer(consumer) = &mut self.role {
            consumer.observed = false;
        }
    }
}

impl Vhost {
    /// When it was pulled, if it was.
    pub fn observed_at(&self) -> Option<&str> {
        self.extras.get(Observed::AT)?.as_text()
    }

    /// What was seen of one of its queues, as a sentence.
    pub fn observation(&self, queue: &Queue) -> Option<String> {
        let (at, seen) = (self.observed_at()?, Observed::of(queue));
        let consumers = match seen.consumers {
            Some(0) => "no consumer".into(),
            Some(count) => plural(count as usize, "consumer"),
            None => "its consumers were not shown".into(),
        };
        Some(format!("Observed at {at}: {}, and {consumers}.", seen.depth()?))
    }
}
