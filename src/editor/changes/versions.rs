//! Going back and forth through the document's versions, and making all else follow.

use crate::document::{History, Version, Vhost};
use crate::editor::{Composer, Editor, Gesture};

impl Editor {
    /// Makes one undoable change to the vhost on show.
    pub(in crate::editor) fn edit(&mut self, change: impl FnOnce(&mut Vhost)) {
        let mut version = self.history.present.clone();
        change(version.vhost_mut());
        self.adopt_into_focus(version.vhost_mut());
        self.commit(version);
    }

    pub(in crate::editor) fn commit(&mut self, version: Version) {
        if version != self.history.present {
            match self.inline.as_ref().is_some_and(|inline| inline.completes_last_edit) {
                true => self.history.present = version,
                false => self.history.commit(version),
            }
        }
        self.follow_document();
    }

    pub fn undo(&mut self) {
        self.travel(History::undo, "Undone.");
    }

    pub fn redo(&mut self) {
        self.travel(History::redo, "Redone.");
    }

    fn travel(&mut self, go: fn(&mut History), said: &str) {
        let slot = self.slot();
        self.inline = None;
        go(&mut self.history);
        if self.slot() == slot {
            self.follow_document();
        } else {
            self.lesson = None;
            self.show_afresh();
        }
        self.announce(said);
    }

    pub(in crate::editor) fn follow_document(&mut self) {
        if self.vhost().name != self.playback.vhost().name {
            self.focus = None;
            self.loose.clear();
            self.reset();
        }
        (self.gesture, self.rejected) = (Gesture::Idle, None);
        self.playback.sync(self.vhost().clone());
        self.aim();
        self.redraw();
        if self.focus().is_some_and(|(node, _)| !self.scene.nodes.contains_key(node)) {
            self.unfocus();
        }
        self.pin_loose_nodes();
        self.relight();
        self.suspect_problems();
        self.catch_up();
    }

    /// Starts the broker anew, with empty queues.
    pub fn reset(&mut self) {
        let fresh = self.fresh_playback();
        self.landed.extend(std::mem::replace(&mut self.playback, fresh).abandon());
        self.playback.take_news();
        (self.spotlight, self.followed) = (None, None);
        self.redraw();
    }

    /// Shows the present version as if it had just been opened.
    pub(in crate::editor) fn show_afresh(&mut self) {
        self.loose.clear();
        (self.focus, self.text) = (None, None);
        self.selection.clear();
        (self.gesture, self.inline, self.rejected) = (Gesture::Idle, None, None);
        self.composer = Composer::for_vhost(self.vhost());
        self.aim();
        self.why = Default::default();
        self.problems.restart();
        self.reset();
        self.pin_loose_nodes();
        self.suspect_problems();
        self.fit();
        self.hold_streams();
        self.catch_up();
    }
}
