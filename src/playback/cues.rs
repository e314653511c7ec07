//! What waits to be shown, soonest first.

use super::{Moment, Receipt};
use crate::broker::{BYTES_PER_UNIT, Delivery};
use crate::topology::Millis;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

pub enum Cue {
    Event(Moment),
    /// A delivery's dot reaches its consumer.
    Arrived {
        delivery: Rc<Delivery>,
        auto_ack: bool,
    },
    Landed(Receipt),
}

impl Cue {
    /// What it costs to keep and to show.
    pub fn work(&self) -> u64 {
        match self {
            Cue::Event(moment) => moment.event.what.work(),
            Cue::Arrived { .. } => 1,
            // Unlike a producer's messages, those of a script have a body each.
            Cue::Landed(receipt) => {
                1 + (receipt.envelope.message.body.len() / BYTES_PER_UNIT) as u64
            }
        }
    }
}

struct Waiting {
    /// When it is due, and a count that orders those which are due together.
    turn: (Millis, u64),
    /// Boxed, since the heap moves its entries about.
    cue: Box<Cue>,
}

/// Reversed, so that the heap gives the soonest.
impl Ord for Waiting {
    fn cmp(&self, other: &Waiting) -> Ordering {
        other.turn.cmp(&self.turn)
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Waiting) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Waiting) -> bool {
        self.turn == other.turn
    }
}

impl Eq for Waiting {}

/// In order of time, and then of being added.
#[derive(Default)]
pub struct Cues {
    waiting: BinaryHeap<Waiting>,
    added: u64,
    work: u64,
}

impl Cues {
    pub fn push(&mut self, time: Millis, cue: Cue) {
        self.added += 1;
        self.work += cue.work();
        self.waiting.push(Waiting { turn: (time, self.added), cue: Box::new(cue) });
    }

    pub fn pop(&mut self) -> Option<Cue> {
        let cue = *self.waiting.pop()?.cue;
        self.work -= cue.work();
        Some(cue)
    }

    pub fn next_time(&self) -> Option<Millis> {
        self.waiting.peek().map(|next| next.turn.0)
    }

    /// What it would cost to show them all.
    pub fn work(&self) -> u64 {
        self.work
    }
}
