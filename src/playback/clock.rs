//! Turns real time into the picture's time.

pub const SPEEDS: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];

/// A longer gap between frames means that the tab was hidden. That time did not pass.
const LONGEST_FRAME: f64 = 250.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    pub speed: f64,
    /// The reader asked for no animation, so dots take no time.
    pub reduced_motion: bool,
    paused: bool,
    /// Picture time still to run while paused.
    step: Option<f64>,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { speed: 1.0, reduced_motion: false, paused: false, step: None }
    }
}

impl Clock {
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn set_paused(&mut self, paused: bool) {
        (self.paused, self.step) = (paused, None);
    }

    pub(super) fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    pub(super) fn is_running(&self) -> bool {
        !self.paused || self.is_stepping()
    }

    pub(super) fn step(&mut self, length: Option<f64>) {
        (self.paused, self.step) = (true, length);
    }

    /// How much picture time passes in this much real time.
    pub(super) fn advance(&mut self, elapsed: f64) -> f64 {
        let passed = elapsed.clamp(0.0, LONGEST_FRAME) * self.speed;
        match self.step {
            Some(left) => {
                self.step = Some(left - passed).filter(|left| *left > 0.0);
                passed.min(left)
            }
            None if self.paused => 0.0,
            None => passed,
        }
    }
}
