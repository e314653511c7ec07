//! Turns real time into the picture's time.

use crate::topology::Millis;

pub const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0];

/// A longer gap between frames means that the tab was hidden. That time did not pass.
const LONGEST_FRAME: f64 = 250.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    pub speed: f64,
    /// The reader asked for no animation, so dots take no time.
    pub reduced_motion: bool,
    paused: bool,
    /// Picture time still to run while paused.
    step: Option<Millis>,
    /// What has passed of the next millisecond.
    fraction: f64,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { speed: 1.0, reduced_motion: false, paused: false, step: None, fraction: 0.0 }
    }
}

impl Clock {
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.step = None;
    }

    pub(super) fn is_running(&self) -> bool {
        !self.paused || self.step.is_some()
    }

    pub(super) fn step(&mut self, length: Option<Millis>) {
        self.paused = true;
        self.step = length;
    }

    /// How much picture time passes in this much real time.
    pub(super) fn advance(&mut self, elapsed: f64) -> Millis {
        let exact = self.fraction + elapsed.clamp(0.0, LONGEST_FRAME) * self.speed;
        self.fraction = exact.fract();
        let passed = exact as Millis;
        match self.step {
            Some(left) => {
                self.step = left.checked_sub(passed).filter(|left| *left > 0);
                passed.min(left)
            }
            None if self.paused => 0,
            None => passed,
        }
    }
}

/// "0:12.4", "1:02:03".
pub fn time_of_day(millis: Millis) -> String {
    let (minutes, seconds) = (millis / 60_000, millis / 1000 % 60);
    match minutes {
        ..60 => format!("{minutes}:{seconds:02}.{}", millis / 100 % 10),
        _ => format!("{}:{:02}:{seconds:02}", minutes / 60, minutes % 60),
    }
}
