//! Changing the document, going back and forth through its versions, and replacing it.

use super::{Composer, Editor, Gesture, Request};
use crate::document::{Document, Version, Vhost};
use crate::formats::{self, definitions};
use crate::playback::{Playback, Tone};
use crate::topology::Name;
use std::rc::Rc;

const EXAMPLE: &str = include_str!("../../www/examples/orders.hoplab");

impl Editor {
    /// Makes one undoable change to the vhost on show.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Vhost)) {
        let mut version = self.history.present.clone();
        change(version.vhost_mut());
        self.commit(version);
    }

    pub(super) fn commit(&mut self, version: Version) {
        if version != self.history.present {
            match self.inline.as_ref().is_some_and(|inline| inline.completes_last_edit) {
                true => self.history.present = version,
                false => self.history.commit(version),
            }
        }
        self.follow_document();
    }

    pub fn undo(&mut self) {
        self.inline = None;
        self.history.undo();
        self.follow_document();
        self.announce("Undone.");
    }

    pub fn redo(&mut self) {
        self.inline = None;
        self.history.redo();
        self.follow_document();
        self.announce("Redone.");
    }

    fn follow_document(&mut self) {
        let shares_nodes =
            || self.vhost().places.keys().any(|node| self.scene.nodes.contains_key(node));
        let is_another_picture = self.vhost().places.len() > 1 && !shares_nodes();
        if self.vhost().name != self.playback.vhost().name {
            self.reset();
        }
        (self.gesture, self.rejected) = (Gesture::Idle, None);
        self.playback.sync(self.vhost().clone());
        self.aim();
        self.redraw();
        self.pin_loose_nodes();
        self.relight();
        self.suspect_problems();
        if is_another_picture {
            self.fit();
        }
        self.catch_up();
    }

    /// Starts the broker anew, with empty queues.
    pub fn reset(&mut self) {
        let fresh = Playback::new(self.vhost().clone(), self.playback.clock.clone());
        self.landed.extend(std::mem::replace(&mut self.playback, fresh).abandon());
        (self.spotlight, self.followed) = (None, None);
        self.redraw();
    }

    /// Shows the present version as if it had just been opened.
    pub(super) fn show_afresh(&mut self) {
        self.loose.clear();
        self.selection.clear();
        (self.gesture, self.inline, self.rejected) = (Gesture::Idle, None, None);
        self.composer = Composer::for_vhost(self.vhost());
        self.aim();
        (self.why, self.problems) = Default::default();
        self.reset();
        self.pin_loose_nodes();
        self.suspect_problems();
        self.fit();
    }

    /// Replaces the document. Undo brings the old one back.
    pub fn open(&mut self, document: Document) {
        self.history.commit(Version { document: Rc::new(document), shown: 0, slot: 0 });
        self.notice = None;
        self.show_afresh();
    }

    /// Opens a document in either form. If it cannot be read, the open one is untouched.
    pub fn load(&mut self, source: &str) -> Result<(), String> {
        self.open(formats::read_document(source)?);
        Ok(())
    }

    pub fn open_blank(&mut self) {
        let had_work = !self.scene.nodes.is_empty();
        self.open(Document::default());
        if had_work {
            self.notify(Tone::Plain, "A blank canvas. Undo brings your diagram back.");
        }
    }

    pub fn example() -> Document {
        formats::read_document(EXAMPLE).expect("a test reads the example")
    }

    /// Sends the first message that the document offers, and says what to try next.
    pub fn demonstrate(&mut self) {
        self.publish_draft();
        self.notify(
            Tone::Plain,
            "Change the routing key below and press Enter to see where it goes.",
        );
    }

    pub fn show_vhost(&mut self, name: &Name) {
        if let Some(shown) = self.document().vhosts.iter().position(|vhost| vhost.name == *name) {
            self.history.present.shown = shown;
            self.show_afresh();
        }
    }

    pub fn set_title(&mut self, title: &str) {
        let mut version = self.history.present.clone();
        Rc::make_mut(&mut version.document).title = title.trim().into();
        self.commit(version);
    }

    pub fn download(&mut self) {
        let document = self.document();
        let text = serde_json::to_string_pretty(&definitions::write(document)).unwrap_or_default();
        self.requests.push(Request::Download { name: format!("{}.json", document.name()), text });
    }
}
