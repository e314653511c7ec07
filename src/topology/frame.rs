//! A frame of the STOMP protocol.

use std::rc::Rc;

/// A STOMP frame, with its headers unescaped and in their order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The first line, such as `SEND`.
    pub command: String,
    /// The names and values. A name may repeat.
    pub headers: Vec<(String, String)>,
    /// What follows the headers.
    pub body: Rc<str>,
}

impl Frame {
    /// A frame with no headers and no body.
    pub fn new(command: &str) -> Frame {
        Frame { command: command.into(), ..Frame::default() }
    }

    /// The frame with one more header at the end.
    pub fn with(mut self, name: &str, value: &str) -> Frame {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Changes a header in its place, adds it, or removes it.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        match (self.headers.iter_mut().find(|(other, _)| other == name), value) {
            (Some((_, old)), Some(value)) => *old = value.into(),
            (None, Some(value)) => self.headers.push((name.into(), value.into())),
            (_, None) => self.headers.retain(|(other, _)| other != name),
        }
    }

    /// The value of a header. If it is repeated, the first counts.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| &**value)
    }
}
