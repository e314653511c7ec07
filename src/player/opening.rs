//! Reads a large document and declares it on a broker ahead of opening it, in steps that leave the
//! page alive. Until it is opened, nothing on screen changes.

use super::OpeningMsg;
use crate::document::{List, Vhost};
use crate::formats::{Import, ReadError, Reader};
use crate::playback::{Clock, Playback};
use std::rc::Rc;

const BINDINGS_PER_STEP: usize = 4000;

/// See the module.
#[derive(Default)]
pub struct Opening {
    /// A text, and what was read from it.
    read: Option<(Rc<str>, Result<Import, ReadError>)>,
    /// Runs the vhost that will be shown, with the first so many of its bindings.
    playback: Option<Playback>,
    /// The same, once its document has been taken to be opened.
    prepared_playback: Option<Playback>,
}

impl Opening {
    /// The share that is done. At 1 it is ready to open.
    pub fn progress(&self) -> f64 {
        let Some(whole) = self.vhost() else { return 1.0 };
        let Some(playback) = &self.playback else { return 0.0 };
        (playback.vhost().bindings.len() + 1) as f64 / (whole.bindings.len() + 1) as f64
    }

    fn vhost(&self) -> Option<&Rc<Vhost>> {
        let (_, Ok(Import { document, .. })) = self.read.as_ref()? else { return None };
        Some(&document.vhosts[document.main_vhost()])
    }

    pub(super) fn update(&mut self, msg: OpeningMsg) {
        match msg {
            OpeningMsg::Read(source, read) => {
                self.read = Some((source.clone(), read(&source)));
                self.playback = None;
            }
            OpeningMsg::DeclareMore => self.declare_more(),
        }
    }

    fn declare_more(&mut self) {
        let Some(whole) = self.vhost().cloned() else { return };
        let Some(playback) = &mut self.playback else {
            let nodes = Vhost { bindings: List::default(), ..(*whole).clone() };
            self.playback = Some(Playback::new(Rc::new(nodes), Clock::default()));
            return;
        };
        let mut part = (**playback.vhost()).clone();
        for binding in whole.bindings.iter().skip(part.bindings.len()).take(BINDINGS_PER_STEP) {
            part.bindings.push(binding.clone());
        }
        playback.sync(Rc::new(part));
    }

    /// What was read from this text before, or else what `read` makes of it.
    pub(super) fn take_import(&mut self, source: &str, read: Reader) -> Result<Import, ReadError> {
        let playback = self.playback.take();
        match self.read.take() {
            Some((text, import)) if *text == *source && !source.trim().is_empty() => {
                self.prepared_playback = playback;
                import
            }
            _ => read(source),
        }
    }

    pub(super) fn take_playback(&mut self) -> Option<Playback> {
        self.prepared_playback.take()
    }
}
