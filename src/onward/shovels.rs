//! What is said of a step that a shovel makes.

use super::Step;
use crate::broker::LiveShovel;
use crate::topology::{End, Name, Shovel};

impl Step {
    /// Whether a shovel takes the message out of this vhost.
    pub fn leaves(&self) -> bool {
        self.shovel.as_ref().is_some_and(|live| !live.shovel.is_here(End::Target))
    }

    /// What a reader knows it by: `from`, or the exchange behind a shovel's own queue.
    pub fn origin(&self) -> Name {
        let source = self.shovel.as_ref().and_then(|live| live.shovel.node(End::Source));
        source.map_or(self.from.clone(), |source| source.name().clone())
    }

    /// `outcome` is what comes of its publish.
    pub(super) fn shovel_sentence(&self, live: &LiveShovel, outcome: &str) -> String {
        let (name, from) = (&live.name, self.origin());
        let start = if self.from.starts_with(Shovel::OWN_QUEUE) {
            format!("The shovel {name} copies it from {from}")
        } else if live.reads_stream {
            format!("The shovel {name} copies it from the stream {from}")
        } else {
            format!("The shovel {name} takes it from {from}, in turn with any consumers")
        };
        let ending = if self.is_endless() { " Left alone, it goes round without end." } else { "" };
        format!("{start}, and it {outcome}.{ending}")
    }

    /// What comes of a shovel's step that has no route here.
    pub(super) fn shovel_outcome(&self) -> Option<String> {
        let live = self.shovel.as_ref().filter(|_| self.route.visits.is_empty())?;
        Some(if self.leaves() {
            format!("leaves for {}", live.shovel.describe(End::Target))
        } else {
            format!("gets no further, since nobody can publish to {}", self.envelope.exchange)
        })
    }

    /// A shovel makes a new message, so the broker never takes it for a cycle.
    pub(super) fn is_endless(&self) -> bool {
        self.shovel.is_some() && self.unaided.is_some() && self.retried.is_some()
    }
}
