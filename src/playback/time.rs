//! Lets time pass: for the picture, for the broker, and for the clients that act by the clock.

use super::schedule::HOLD_AT_LAG;
use super::{Playback, Tone};
use crate::broker::{Command, Stored};
use crate::topology::{Millis, Name};

/// What takes no time does not wait for the picture, until this many cues do.
const INSTANT_BACKLOG: usize = 10_000;
/// What one frame, and one skip, may do. Beyond it the clock is held, and the page stays alive.
const ACTS_PER_FRAME: usize = 1000;
const ACTS_PER_SKIP: usize = 50_000;

impl Playback {
    /// Nothing is in flight, so what is shown is what the broker holds.
    pub fn is_at_rest(&self) -> bool {
        self.schedule.is_empty()
    }

    /// Whether the passing of time would change anything.
    pub fn is_moving(&self) -> bool {
        self.clock.is_running() && (!self.is_at_rest() || self.next_due().is_some())
    }

    /// When the broker or a client next does something.
    pub fn next_due(&self) -> Option<Millis> {
        self.broker.next_deadline().into_iter().chain(self.next_act().map(|(time, _)| time)).min()
    }

    /// Lets this many milliseconds of real time pass. True if more than dots changed.
    pub fn tick(&mut self, elapsed: f64) -> bool {
        let state = |it: &Playback| (it.clock.is_running(), it.broker.now() / 100, it.played);
        let before = state(self);
        if self.clock.is_running() {
            let span = self.clock.advance(elapsed);
            self.run_until(self.schedule.now + span);
        }
        self.play_due();
        state(self) != before
    }

    fn run_until(&mut self, end: Millis) {
        for _ in 0..ACTS_PER_FRAME {
            let is_instant = self.next_due() == Some(self.broker.now())
                && self.schedule.backlog() < INSTANT_BACKLOG;
            let hold = if is_instant { 0 } else { self.schedule.lag().saturating_sub(HOLD_AT_LAG) };
            if self.schedule.now + hold > end {
                break;
            }
            self.schedule.now += hold;
            let left = end - self.schedule.now;
            let wait =
                self.next_due().map(|due| due - self.broker.now()).filter(|wait| *wait <= left);
            if !self.pass(wait.unwrap_or(left)) || wait.is_none() || !self.act() {
                break;
            }
        }
        self.schedule.now = end;
    }

    /// False if what expired stopped the clock.
    fn pass(&mut self, millis: Millis) -> bool {
        let held = self.held;
        self.schedule.now += millis;
        self.perform(&Name::default(), Command::Advance(millis), super::Timing::ByClock).ok();
        self.goes_on(self.check_growth(held))
    }

    /// Pauses, after running on to the next thing that happens. A long wait is skipped.
    pub fn step(&mut self) {
        match (self.schedule.time_to_next(), self.next_due()) {
            (None, Some(due)) => {
                self.clock.step(None);
                self.jump_to(due);
            }
            (next, _) => self.clock.step(next.or(self.schedule.time_to_fade())),
        }
    }

    /// Jumps to the broker's next deadline or, with none, to what a client does next.
    pub fn skip(&mut self) {
        if let Some(time) = self.broker.next_deadline().or(self.next_due()) {
            self.jump_to(time);
        }
    }

    fn jump_to(&mut self, time: Millis) {
        for _ in 0..ACTS_PER_SKIP {
            let Some(due) = self.next_due().filter(|due| *due <= time) else { return };
            if due > self.broker.now() {
                self.catch_up_at_once();
            }
            let goes_on = self.pass(due - self.broker.now()) && self.act();
            self.play_due();
            if !goes_on {
                return;
            }
        }
        self.raise(
            Tone::Plain,
            "So much happens before that deadline that this skip went only part of the way.".into(),
        );
    }

    pub fn catch_up_at_once(&mut self) {
        self.schedule.now += self.schedule.lag();
        self.play_due();
    }

    /// The broker time that the picture of this queue has got to.
    pub fn time_at(&self, queue: &str) -> Millis {
        let (happened, shown) = self.shown.queue(queue).map(|it| it.last_event).unwrap_or_default();
        self.broker.now().min(happened + (self.schedule.now - shown))
    }

    /// How long a ready message has until it expires. 0 once it is overdue.
    pub fn time_left(&self, queue: &str, copy: &Stored) -> Option<Millis> {
        copy.deadline.map(|deadline| deadline.saturating_sub(self.time_at(queue)))
    }
}
