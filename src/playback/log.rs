//! The latest things that happened. They are put into words only when somebody looks.

use super::wording;
use crate::broker::{Envelope, Event};
use crate::topology::Millis;
use std::collections::VecDeque;
use std::rc::Rc;

const KEPT: usize = 300;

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

    pub fn envelope(&self) -> Option<&Rc<Envelope>> {
        match &self.subject {
            Subject::Event(event) => event.what.envelope(),
            Subject::Note(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Log {
    entries: VecDeque<Rc<Entry>>,
    written: u64,
}

impl Log {
    pub fn newest_first(&self) -> impl Iterator<Item = &Rc<Entry>> {
        self.entries.iter()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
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
        self.entries.truncate(KEPT - 1);
        self.entries.push_front(Rc::new(Entry { number: self.written, time, tone, subject }));
    }
}
