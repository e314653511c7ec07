//! The latest things that happened. They are put into words only when somebody looks.

use super::wording;
use crate::broker::{Envelope, Event};
use crate::topology::{Millis, sorted};
use std::collections::VecDeque;
use std::rc::Rc;

const KEPT: usize = 300;
/// Fewer are kept if their messages are large.
const BYTES_KEPT: usize = 16_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

#[derive(Debug, PartialEq)]
enum Subject {
    Event(Event),
    Note(String),
}

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Counts entries, so that a view can tell them apart.
    pub number: u64,
    pub time: Millis,
    pub tone: Tone,
    subject: Subject,
}

impl Entry {
    pub fn text(&self) -> String {
        match &self.subject {
            Subject::Event(event) => wording::sentence(&event.what),
            Subject::Note(text) => text.clone(),
        }
    }

    fn bytes(&self) -> usize {
        match &self.subject {
            Subject::Event(event) => event.what.bytes(),
            Subject::Note(text) => text.len(),
        }
    }

    pub fn envelope(&self) -> Option<&Rc<Envelope>> {
        match &self.subject {
            Subject::Event(event) => event.what.envelope(),
            Subject::Note(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Log {
    /// The one that was shown last comes first.
    entries: VecDeque<Rc<Entry>>,
    bytes: usize,
    written: u64,
}

impl Log {
    /// By the broker's time. Dots differ in how long they travel, so that is not the order shown.
    pub fn newest_first(&self) -> impl Iterator<Item = &Rc<Entry>> {
        sorted(&self.entries, |entry| -(entry.time as f64))
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes = 0;
    }

    pub(super) fn record(&mut self, event: Event) {
        if let Some(tone) = wording::tone(&event.what) {
            self.push(event.time, tone, Subject::Event(event));
        }
    }

    pub(super) fn note(&mut self, time: Millis, tone: Tone, text: String) {
        self.push(time, tone, Subject::Note(text));
    }

    fn push(&mut self, time: Millis, tone: Tone, subject: Subject) {
        self.written += 1;
        while self.entries.len() >= KEPT || self.bytes > BYTES_KEPT {
            let Some(oldest) = self.entries.pop_back() else { break };
            self.bytes -= oldest.bytes();
        }
        let entry = Entry { number: self.written, time, tone, subject };
        self.bytes += entry.bytes();
        self.entries.push_front(Rc::new(entry));
    }
}
