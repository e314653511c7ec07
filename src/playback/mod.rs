//! Runs a document on a broker, and turns the broker's instant events into a picture over time.
//!
//! The picture never changes a result. It trails the broker by a bounded time, and equals it
//! whenever nothing is in flight.

mod clock;
mod dots;
mod log;
mod schedule;
mod shown;
mod sync;
mod wording;

pub use clock::{Clock, SPEEDS};
pub use dots::{Dot, Fate, Path};
pub use log::{Entry, Log, Tone};
pub use shown::{Shown, ShownQueue};

use crate::broker::{Broker, Command, Config, Envelope, Event, Refusal, What};
use crate::document::Vhost;
use crate::routing::Route;
use crate::topology::{Map, Message, Name, NodeId};
use schedule::{Cue, Schedule};
use std::rc::Rc;

/// A message that the user published, and where the broker sent it.
#[derive(Clone, Debug, PartialEq)]
pub struct Receipt {
    pub envelope: Rc<Envelope>,
    pub route: Rc<Route>,
    /// The queues on its route that were too full to take it.
    pub nacked_by: Vec<Name>,
}

pub struct Playback {
    broker: Broker,
    /// The document as the broker last heard of it.
    vhost: Rc<Vhost>,
    /// What the document declares and the broker would not.
    refused: Map<NodeId, Refusal>,
    schedule: Schedule,
    shown: Shown,
    landed: Vec<Receipt>,
    pub log: Log,
    pub clock: Clock,
}

impl Playback {
    pub fn new(vhost: Rc<Vhost>, clock: Clock) -> Playback {
        let mut playback = Playback {
            broker: Broker::new(Config { plugin_exchanges: true, ..Config::default() }),
            vhost: Rc::new(Vhost::new(&vhost.name)),
            refused: Map::default(),
            schedule: Schedule::default(),
            shown: Shown::default(),
            landed: Vec::new(),
            log: Log::default(),
            clock,
        };
        playback.sync(vhost);
        playback
    }

    pub fn broker(&self) -> &Broker {
        &self.broker
    }

    pub fn vhost(&self) -> &Rc<Vhost> {
        &self.vhost
    }

    pub fn shown(&self) -> &Shown {
        &self.shown
    }

    pub fn refusal(&self, node: &NodeId) -> Option<&Refusal> {
        self.refused.get(node)
    }

    pub fn publish(&mut self, message: Rc<Message>) -> Result<Receipt, Refusal> {
        let outcome = self.broker.apply(Command::Publish(message));
        let mut happened = outcome.events.iter().map(|event| &event.what);
        let Some(What::Published { envelope, route, .. }) = happened.next() else {
            let refusal = outcome.refusal.expect("a publish is either made or refused");
            self.log.note(self.broker.now(), Tone::Bad, format!("Publish refused. {refusal}"));
            return Err(refusal);
        };
        let nacked_by = happened.filter_map(|what| match what {
            What::Nacked { queue, envelope: nacked } if Rc::ptr_eq(envelope, nacked) => {
                Some(queue.clone())
            }
            _ => None,
        });
        let receipt = Receipt {
            envelope: envelope.clone(),
            route: route.clone(),
            nacked_by: nacked_by.collect(),
        };
        let lands = self.schedule.add(outcome.events, &self.clock);
        self.schedule.cue(lands, Cue::Landed(receipt.clone()));
        self.play_due();
        Ok(receipt)
    }

    pub fn purge(&mut self, queue: &Name) -> Result<(), Refusal> {
        self.apply(Command::Purge(queue.clone()))
    }

    /// The published messages whose dots have all landed since this was last called.
    pub fn take_landed(&mut self) -> Vec<Receipt> {
        std::mem::take(&mut self.landed)
    }

    /// Ends the playback, and returns the messages that somebody may still be waiting for.
    pub fn abandon(mut self) -> Vec<Receipt> {
        self.schedule.now = f64::MAX;
        self.play_due();
        self.landed
    }

    /// The dots that are under way, each with how far it has come, from 0 to 1.
    pub fn dots(&self) -> impl Iterator<Item = (&Dot, f64)> {
        self.schedule.dots()
    }

    /// Nothing is in flight, so what is shown is what the broker holds.
    pub fn is_at_rest(&self) -> bool {
        self.schedule.is_empty()
    }

    /// Whether the passing of time would change the picture.
    pub fn is_moving(&self) -> bool {
        !self.is_at_rest() && self.clock.is_running()
    }

    /// Lets this many milliseconds of real time pass. True if more than dots changed.
    pub fn tick(&mut self, elapsed: f64) -> bool {
        let was_stepping = self.clock.is_stepping();
        self.schedule.now += self.clock.advance(elapsed);
        self.play_due() | (was_stepping != self.clock.is_stepping())
    }

    /// Pauses, after running on to the next thing that happens.
    pub fn step(&mut self) {
        self.clock.step(self.schedule.time_to_next());
    }

    fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        let outcome = self.broker.apply(command);
        self.show(outcome.events);
        outcome.refusal.map_or(Ok(()), Err)
    }

    fn show(&mut self, events: Vec<Event>) {
        self.schedule.add(events, &self.clock);
        self.play_due();
    }

    fn play_due(&mut self) -> bool {
        let mut played = false;
        while let Some(cue) = self.schedule.pop_due() {
            played = true;
            match cue {
                Cue::Event(event) => {
                    self.shown.apply(&event.what);
                    self.log.record(event);
                }
                Cue::Landed(receipt) => self.landed.push(receipt),
            }
        }
        played
    }
}
