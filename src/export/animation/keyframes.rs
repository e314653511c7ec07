//! The CSS that moves things. Every animation is as long as the loop, so all of them keep in step.
//!
//! With no animation an element is as its attributes have it, and that is the still picture.

use crate::topology::{Millis, Set};
use std::collections::BTreeMap;
use std::fmt::Write;

const FADE: Millis = 160;

/// What one element does: its declarations at each time.
#[derive(Default)]
pub struct Track(BTreeMap<Millis, String>);

impl Track {
    /// It appears, and goes again unless it lasts for as long as its trip.
    pub fn shown(from: Millis, until: Option<Millis>) -> Track {
        let mut track = Track::default();
        track.set(from, "opacity:0");
        track.set(from + FADE, "opacity:1");
        if let Some(until) = until {
            let until = until.max(from + 2 * FADE);
            track.set(until - FADE, "opacity:1");
            track.set(until, "opacity:0");
        }
        track
    }

    /// Goes from 0 to 1 in so many steps, gently at both ends. `declare` gives the look of each.
    pub fn ease(&mut self, from: Millis, to: Millis, steps: u64, declare: &dyn Fn(f64) -> String) {
        for step in 0..=steps {
            let time = step as f64 / steps as f64;
            let eased = 0.4 * time + 0.6 * time * time * (3.0 - 2.0 * time);
            self.set(from + (to - from) * step / steps, &declare(eased));
        }
    }

    pub fn set(&mut self, time: Millis, declaration: &str) {
        let declarations = self.0.entry(time).or_default();
        *declarations += declaration;
        declarations.push(';');
    }

    /// Holds the first and the last value of each property to the ends of the loop.
    fn hold(&mut self, length: Millis) {
        let (mut first, mut last) = (BTreeMap::new(), BTreeMap::new());
        for declaration in self.0.values().flat_map(|all| all.split_terminator(';')) {
            let property = declaration.split(':').next();
            first.entry(property).or_insert(declaration);
            last.insert(property, declaration);
        }
        let [first, last] = [first, last].map(|it| it.into_values().collect::<Vec<_>>().join(";"));
        self.0.insert(0, first);
        self.0.insert(length, last);
    }
}

pub struct Keyframes {
    length: Millis,
    /// Tracks that are alike share one.
    rules: Set<String>,
}

impl Keyframes {
    pub fn new(length: Millis) -> Keyframes {
        Keyframes { length, rules: Set::default() }
    }

    /// The attributes of an element that follows this track.
    pub fn attributes(&mut self, mut track: Track, is_in_still: bool) -> String {
        track.hold(self.length);
        let mut rule = String::new();
        for (time, declarations) in track.0 {
            let percent = (time * 100_000 / self.length) as f64 / 1000.0;
            _ = write!(rule, "{percent}%{{{}}}", declarations.trim_end_matches(';'));
        }
        let (number, _) = self.rules.insert_full(rule);
        format!(r#"class="moves k{number}"{}"#, if is_in_still { "" } else { r#" opacity="0""# })
    }

    pub fn css(&self) -> String {
        let mut css = format!(".moves{{animation:{}ms linear infinite}}\n", self.length);
        for (number, rule) in self.rules.iter().enumerate() {
            _ = writeln!(
                css,
                ".k{number}{{animation-name:k{number}}}@keyframes k{number}{{{rule}}}"
            );
        }
        css + "@media (prefers-reduced-motion:reduce){.moves{animation:none}}\n"
    }
}
