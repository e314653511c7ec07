//! A message that a consumer publishes because of one that it got.
//!
//! To a broker it is a publish like any other. Here it keeps the number of the first message, so
//! that the two make one story.

use super::Envelope;
use crate::topology::Name;

/// Why a consumer publishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// It hands its finished work to the next stage.
    Forward,
    /// It answers a request.
    Reply,
    /// It gives up after this many attempts.
    Park(u16),
    /// It is a shovel.
    Shovel,
}

/// How a message came from an earlier one.
#[derive(Clone, Debug, PartialEq)]
pub struct Relay {
    /// The consumer that published it.
    pub by: Name,
    /// Why it did.
    pub act: Act,
    /// The consumers that passed it on before that, each once.
    pub earlier: Vec<Name>,
}

impl Relay {
    /// For what `by` publishes because of `received`.
    pub fn after(received: &Envelope, by: &Name, act: Act) -> Relay {
        let mut earlier = Vec::new();
        if let Some(last) = &received.relay {
            earlier.clone_from(&last.earlier);
            if !last.is_loop() {
                earlier.push(last.by.clone());
            }
        }
        Relay { by: by.clone(), act, earlier }
    }

    /// Whether its consumer has passed this message on before.
    pub fn is_loop(&self) -> bool {
        self.earlier.contains(&self.by)
    }
}
