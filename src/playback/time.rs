//! Lets time pass: for the picture, for the broker, and for the clients that act by the clock.

use super::holdings::Limit;
use super::schedule::HOLD_AT_LAG;
use super::{Playback, Timing};
use crate::broker::{Command, Stored};
use crate::topology::{Millis, Name};

/// After this much work a frame, or a click, starts nothing more. The rest waits for the next
/// frame, and the broker's clock with it, so no result depends on where a frame ends.
pub const WORK_PER_FRAME: u64 = 6_000;
/// A skip goes on from frame to frame until it has done this much. Then it pauses.
pub const WORK_PER_SKIP: u64 = 800_000;
/// What a turn of the clock costs even when it makes no event.
const WORK_PER_TURN: u64 = 2;
/// Each turn looks at every client, and this many of them cost a unit.
const CLIENTS_PER_UNIT: usize = 32;

/// A skip that is under way.
#[derive(Clone, Copy)]
pub(super) struct Skip {
    to: Millis,
    /// The count of work at which it gives up.
    gives_up: u64,
}

impl Playback {
    /// Nothing is in flight, so what is shown is what the broker holds.
    pub fn is_at_rest(&self) -> bool {
        self.schedule.is_empty()
    }

    /// Whether the passing of time would change anything.
    pub fn is_moving(&self) -> bool {
        if self.skip.is_some() {
            return true;
        }
        self.clock.is_running()
            && (!self.is_at_rest() || self.next_due().is_some() || self.has_countdown())
    }

    /// All the work so far: what the broker did, what was shown, and the turns of the clock.
    pub fn work(&self) -> u64 {
        self.broker.work() + self.own_work
    }

    /// When the broker or a client next does something.
    pub fn next_due(&self) -> Option<Millis> {
        if !self.schedule.taken.is_empty() {
            return Some(self.broker.now());
        }
        self.broker.next_deadline().into_iter().chain(self.next_act().map(|(time, _)| time)).min()
    }

    /// A message behind the head has no timer, but its time left is on show all the same.
    fn has_countdown(&self) -> bool {
        self.shown.queues().filter(|queue| !queue.ready.is_empty()).any(|queue| {
            let now = self.time_at(&queue.declared.name);
            queue.ready.iter().any(|copy| copy.deadline.is_some_and(|deadline| deadline > now))
        })
    }

    /// When the next ready message becomes overdue, wherever it stands in its queue.
    fn next_overdue(&self) -> Option<Millis> {
        let copies = self.broker.queues().flat_map(|queue| queue.ready.iter());
        copies.filter_map(|copy| copy.deadline).filter(|time| *time > self.broker.now()).min()
    }

    /// Stops the broker and the clients, and brings the picture up to them.
    pub fn pause(&mut self) {
        self.skip = None;
        self.clock.set_paused(true);
        self.catch_up_at_once();
    }

    /// Lets the clock run.
    pub fn resume(&mut self) {
        self.skip = None;
        self.clock.set_paused(false);
    }

    /// Lets this many milliseconds of real time pass. True if more than dots changed.
    pub fn tick(&mut self, elapsed: f64) -> bool {
        let state = |it: &Playback| (it.is_moving(), it.broker.now() / 100, it.played, it.stops);
        let before = state(self);
        if self.skip.is_some() {
            self.skip_further();
        } else if self.clock.is_paused() {
            // A step moves only the picture, or it would never catch up with a stream.
            self.schedule.now += self.clock.advance(elapsed);
        } else {
            let span = self.clock.advance(elapsed);
            self.run_until(self.schedule.now + span);
        }
        self.play_due();
        state(self) != before
    }

    fn run_until(&mut self, end: Millis) {
        let frame_ends = self.work() + WORK_PER_FRAME;
        while self.work() < frame_ends {
            let due = self.next_due();
            // What takes no time does not wait for the picture.
            let is_instant = due == Some(self.broker.now());
            let hold = if is_instant { 0 } else { self.schedule.lag().saturating_sub(HOLD_AT_LAG) };
            if self.schedule.now + hold > end {
                break;
            }
            self.schedule.now += hold;
            let left = end - self.schedule.now;
            let wait = due.map(|due| due - self.broker.now()).filter(|wait| *wait <= left);
            if !self.turn(wait.unwrap_or(left)) || wait.is_none() {
                break;
            }
        }
        // A pause has taken the picture further.
        self.schedule.now = self.schedule.now.max(end);
    }

    /// Lets time pass, and then one client act. False if that met a limit, and so paused.
    fn turn(&mut self, millis: Millis) -> bool {
        let stops = self.stops;
        let before = (self.held(), self.held_bytes());
        self.own_work += WORK_PER_TURN + (self.actors.len() / CLIENTS_PER_UNIT) as u64;
        self.schedule.now += millis;
        self.is_clocks_doing = true;
        self.perform(&Name::default(), Command::AdvanceInPart(millis), Timing::ByClock).ok();
        let has_timers_left = self.broker.next_deadline() == Some(self.broker.now());
        if self.stops == stops && !has_timers_left {
            match self.schedule.taken.pop_front() {
                Some((delivery, lands)) => self.pass_on(&delivery, lands),
                None => self.act(),
            }
        }
        self.is_clocks_doing = false;
        // Dead letters can multiply with nothing being published. A full broker may still drain.
        let has_grown = self.held() > before.0 || self.held_bytes() > before.1;
        if self.stops == stops
            && has_grown
            && let Err(limit) = self.check_room()
        {
            self.stop_at(&limit);
        }
        self.stops == stops
    }

    /// Pauses, after running on to the next thing that happens. A long wait is skipped.
    pub fn step(&mut self) {
        self.skip = None;
        let next_cue = self.schedule.time_to_next();
        if next_cue.is_none()
            && let Some(time) = self.next_due().or_else(|| self.next_overdue())
        {
            self.clock.step(None);
            self.jump_towards(time);
        } else {
            self.clock.step(next_cue.or(self.schedule.time_to_fade()));
        }
    }

    /// Where a skip would go: to the broker's next deadline or, with none, to what a client does
    /// next, or else to when a message becomes overdue.
    pub fn skip_target(&self) -> Option<Millis> {
        self.broker.next_deadline().or_else(|| self.next_due()).or_else(|| self.next_overdue())
    }

    /// Jumps to [`Playback::skip_target`]. If much happens on the way, later frames go on with it.
    pub fn skip(&mut self) {
        let Some(to) = self.skip_target() else { return };
        self.skip = Some(Skip { to, gives_up: self.work() + WORK_PER_SKIP });
        self.skip_further();
    }

    /// The time that a skip is still on its way to.
    pub fn skipping_to(&self) -> Option<Millis> {
        self.skip.map(|skip| skip.to)
    }

    fn skip_further(&mut self) {
        let Some(skip) = self.skip else { return };
        if self.jump_towards(skip.to) {
            self.skip = None;
            if self.clock.is_paused() {
                self.pause();
            }
        } else if self.work() >= skip.gives_up {
            self.stop_at(&Limit::Skip { reached: self.broker.now(), wanted: skip.to });
        }
    }

    /// Does one frame's work. True if that got to `time`, or met a limit.
    fn jump_towards(&mut self, time: Millis) -> bool {
        let frame_ends = self.work() + WORK_PER_FRAME;
        while self.work() < frame_ends {
            let now = self.broker.now();
            let next = match self.next_due() {
                Some(due) if due <= time => due,
                _ if now < time => time,
                _ => return true,
            };
            if next > now {
                self.catch_up_at_once();
            }
            let goes_on = self.turn(next - now);
            self.play_due();
            if !goes_on {
                return true;
            }
        }
        false
    }

    /// Shows all that the broker has done, with no wait for the dots.
    pub fn catch_up_at_once(&mut self) {
        self.schedule.now += self.schedule.lag();
        self.caught_up_to = self.broker.now();
        self.play_due();
    }

    /// The broker time that the picture of this queue has got to.
    pub fn time_at(&self, queue: &str) -> Millis {
        if self.clock.is_paused() && self.schedule.backlog() == 0 {
            return self.broker.now();
        }
        let (happened, shown) = self.shown.queue(queue).map(|it| it.last_event).unwrap_or_default();
        (happened + (self.schedule.now - shown)).clamp(self.caught_up_to, self.broker.now())
    }

    /// How long a ready message has until it expires. 0 once it is overdue.
    pub fn time_left(&self, queue: &str, copy: &Stored) -> Option<Millis> {
        copy.deadline.map(|deadline| deadline.saturating_sub(self.time_at(queue)))
    }
}
