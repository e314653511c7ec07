//! Reads a large document and declares it on a broker ahead of opening it, in steps that leave the
//! page alive. Until it is opened, nothing on screen changes.

use crate::document::{List, Vhost};
use crate::editor::Editor;
use crate::formats::{self, Import, ReadError};
use crate::playback::Playback;
use std::rc::Rc;

const BINDINGS_PER_STEP: usize = 4000;

pub(in crate::editor) struct Prepared {
    source: String,
    import: Result<Import, ReadError>,
    /// Runs the vhost that will be shown, with the first so many of its bindings.
    playback: Option<Playback>,
}

impl Editor {
    pub fn prepare(&mut self, source: String) {
        self.prepared = Some(Prepared { import: formats::import(&source), source, playback: None });
    }

    /// Does one more step, and gives the share that is done. At 1 it is ready to open.
    pub fn prepare_more(&mut self) -> f64 {
        let Some(Prepared { import: Ok(Import { document, .. }), playback, .. }) =
            &mut self.prepared
        else {
            return 1.0;
        };
        let whole = &document.vhosts[document.main_vhost()];
        let Some(playback) = playback else {
            let nodes = Vhost { bindings: List::default(), ..(**whole).clone() };
            *playback = Some(Playback::new(Rc::new(nodes), self.playback.clock.clone()));
            return 0.0;
        };
        let mut part = (**playback.vhost()).clone();
        let more = whole.bindings.iter().skip(part.bindings.len()).take(BINDINGS_PER_STEP);
        more.for_each(|binding| part.bindings.push(binding.clone()));
        let share = (part.bindings.len() + 1) as f64 / (whole.bindings.len() + 1) as f64;
        playback.sync(Rc::new(part));
        share
    }

    /// What was prepared for this text, or else what `read` makes of it.
    pub(in crate::editor) fn import(
        &mut self,
        source: &str,
        read: fn(&str) -> Result<Import, ReadError>,
    ) -> Result<Import, ReadError> {
        let Some(prepared) =
            self.prepared.take().filter(|it| it.source == source && !source.trim().is_empty())
        else {
            return read(source);
        };
        self.head_start = prepared.playback;
        prepared.import
    }

    /// A broker with the vhost on show declared on it, and nothing published.
    pub(in crate::editor) fn fresh_playback(&mut self) -> Playback {
        let (vhost, clock) = (self.vhost().clone(), self.playback.clock.clone());
        let Some(mut playback) = self.head_start.take() else { return Playback::new(vhost, clock) };
        playback.clock = clock;
        playback.sync(vhost);
        playback
    }
}
