//! Decides when each event is shown: after its cause, and after the previous event on its queue.

use super::{Clock, Dot, Path, Receipt};
use crate::broker::{Event, EventId, What};
use crate::topology::{Destination, Name};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The picture trails the broker by less than this: dots hurry as they near it.
const MAX_LAG: f64 = 8000.0;
/// Beyond this many, dots are left out. Events never are.
const MAX_DOTS: usize = 2500;
/// Long enough to keep hops in order and for Step to stop between them, too short to see.
const INSTANT: f64 = 1.0;

pub enum Cue {
    Event(Event),
    Landed(Receipt),
}

#[derive(Default)]
pub struct Schedule {
    /// Picture time, in milliseconds.
    pub now: f64,
    /// A time's bits, which order as the time does, and the cue's number, which breaks ties.
    due: BinaryHeap<Reverse<(u64, u64)>>,
    cues: FxHashMap<u64, Cue>,
    cued: u64,
    /// When the latest event on each queue is shown.
    lanes: FxHashMap<Name, f64>,
    dots: Vec<Dot>,
    /// When finished dots and lanes were last cleared away.
    swept: f64,
}

impl Schedule {
    /// Schedules the events of one command, and returns when the last of them is over.
    pub fn add(&mut self, events: Vec<Event>, clock: &Clock) -> f64 {
        let mut landings = FxHashMap::<EventId, f64>::default();
        let mut last = self.now;
        for event in events {
            let after_cause = event.cause.and_then(|cause| landings.get(&cause));
            let mut starts = after_cause.copied().unwrap_or(self.now);
            if let Some(queue) = event.what.queue() {
                starts = starts.max(self.lane(queue));
                self.lanes.insert(queue.clone(), starts);
            }
            let lands = self.launch(&event.what, starts, clock);
            landings.insert(event.id, lands);
            last = last.max(lands);
            self.cue(starts, Cue::Event(event));
        }
        last
    }

    fn lane(&self, queue: &Name) -> f64 {
        self.lanes.get(queue).copied().unwrap_or(self.now)
    }

    /// Sends off the event's dot, if it has one, and returns when its effects may follow.
    fn launch(&mut self, what: &What, starts: f64, clock: &Clock) -> f64 {
        let (Some(path), Some(envelope)) = (Path::of(what), what.envelope()) else { return starts };
        let is_end = matches!(path, Path::End(..));
        let slack = (self.now + MAX_LAG - starts).max(0.0);
        let mut lands = starts
            + match clock.reduced_motion {
                _ if is_end => path.duration(),
                true => INSTANT.min(slack),
                false => path.duration().min(slack / 4.0),
            };
        // A dot slows down rather than arrive before its queue is ready to count it.
        if let What::Hopped { hop, .. } = what
            && let Destination::Queue(queue) = &hop.to
        {
            lands = lands.max(self.lane(queue));
        }
        if self.dots.len() < MAX_DOTS {
            self.dots.push(Dot { message: envelope.id, path, starts, lands });
        }
        if is_end { starts } else { lands }
    }

    pub fn cue(&mut self, time: f64, cue: Cue) {
        self.cued += 1;
        self.due.push(Reverse((time.to_bits(), self.cued)));
        self.cues.insert(self.cued, cue);
    }

    fn next_time(&self) -> Option<f64> {
        self.due.peek().map(|Reverse((bits, _))| f64::from_bits(*bits))
    }

    pub fn pop_due(&mut self) -> Option<Cue> {
        // A step adds up its frames, and may end a rounding error short of its goal.
        let now = self.now + 1e-6;
        if self.next_time().is_some_and(|time| time <= now) {
            return self.due.pop().and_then(|Reverse((_, number))| self.cues.remove(&number));
        }
        if self.swept != self.now {
            self.swept = self.now;
            self.dots.retain(|dot| dot.lands > now);
            self.lanes.retain(|_, time| *time > now);
        }
        None
    }

    pub fn time_to_next(&self) -> Option<f64> {
        let fading = || self.dots.iter().map(|dot| dot.lands).reduce(f64::min);
        self.next_time().or_else(fading).map(|time| time - self.now)
    }

    pub fn is_empty(&self) -> bool {
        self.due.is_empty() && self.dots.is_empty()
    }

    pub fn dots(&self) -> impl Iterator<Item = (&Dot, f64)> {
        let under_way = self.dots.iter().filter(|dot| dot.starts <= self.now + 1e-6);
        under_way.map(|dot| {
            (dot, ((self.now - dot.starts) / (dot.lands - dot.starts).max(1e-6)).clamp(0.0, 1.0))
        })
    }
}
