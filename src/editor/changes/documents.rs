//! Which document is open: a file, a link, a lesson or a blank one.

use crate::document::{Document, Version};
use crate::editor::actions::{FIND, PROBLEMS};
use crate::editor::export::{Content, Download, SourceFile, pretty, wording};
use crate::editor::{Editor, Errand, Mode, Request};
use crate::formats::{self, Import, definitions};
use crate::playback::Tone;
use crate::topology::{Kind, Message, Name};
use std::rc::Rc;

const EXAMPLE: &str = include_str!("../../../www/examples/orders.hoplab");

/// A link or a lesson is only looked at. It becomes the user's own document when they change it.
pub(in crate::editor) struct Visit {
    slot: u32,
    document: Rc<Document>,
    /// What the page's address says after the `#`.
    fragment: String,
}

impl Editor {
    /// Which of the documents opened so far is on show. Each is stored apart from the others.
    pub fn slot(&self) -> u32 {
        self.history.present.slot
    }

    /// Shows another document. Undo goes back to the old one.
    pub fn open(&mut self, document: Document) {
        self.slots += 1;
        self.open_in(self.slots, document);
    }

    pub fn open_in(&mut self, slot: u32, document: Document) {
        self.history.commit(Version {
            shown: document.main_vhost(),
            document: Rc::new(document),
            slot,
        });
        (self.notice, self.lesson, self.popup) = (None, None, None);
        self.show_afresh();
    }

    /// Opens a document in either form. If it cannot be read, the open one is untouched.
    pub fn load(&mut self, source: &str) -> Result<(), String> {
        let import = self.import(source, formats::import)?;
        self.open_import(import, None);
        Ok(())
    }

    /// As `load`, and says what came in. `name` is the file's, or says where else it came from.
    pub fn open_file(&mut self, name: &str, source: &str) -> Result<(), String> {
        let mut import = self
            .import(source, formats::import_file)
            .map_err(|error| format!("{name} was not opened: {error}"))?;
        if import.document.title.is_empty() {
            import.document.title = name.rsplit_once('.').map_or(name, |(stem, _)| stem).into();
        }
        import.notes.extend(import.verdict_note());
        import.notes.extend(formats::unusable(&import.document));
        let source_file = SourceFile::of(name, &import);
        self.open_import(import, Some(name));
        self.set_source_file(Some(source_file));
        if self.shows_problems() && self.scene.nodes.values().any(|it| it.ghost.is_some()) {
            self.offer(&PROBLEMS);
        } else if !self.viewport.is_legible() {
            self.offer(&FIND);
        }
        self.suggest_first_draft();
        Ok(())
    }

    /// The file that the open document came from, if it came from one.
    pub fn source_file(&self) -> Option<&SourceFile> {
        self.source_files.get(&self.slot())
    }

    /// Says where the open document came from, as when it is read back from storage.
    pub fn set_source_file(&mut self, file: Option<SourceFile>) {
        match file {
            Some(file) => self.source_files.insert(self.slot(), file),
            None => self.source_files.swap_remove(&self.slot()),
        };
    }

    fn suggest_first_draft(&mut self) {
        if self.vhost().messages.is_empty() && self.lesson.is_none() {
            self.suggest_draft();
        }
    }

    /// As the first document, with nothing before it to undo to.
    pub fn start_with(&mut self, import: Import) {
        self.open_import(import, None);
        self.history.forget_past();
    }

    fn open_import(
        &mut self,
        Import { document, notes, steps, findings, .. }: Import,
        name: Option<&str>,
    ) {
        let home = self.lesson.take().map_or(self.history.present.clone(), |it| it.home);
        self.open(document);
        self.keep_import_findings(findings);
        if !steps.is_empty() {
            self.mark_visit("");
            return self.begin_lesson(steps, home);
        }
        if self.mode != Mode::Compact && (name.is_some() || !notes.is_empty()) {
            let tone =
                if notes.iter().any(|it| it.is_warning) { Tone::Warning } else { Tone::Plain };
            let opened = format!(
                "Opened {}: {}.",
                name.unwrap_or("the document"),
                self.document().inventory()
            );
            self.notify(tone, notes.iter().fold(opened, |text, note| text + "\n" + &note.text));
        }
    }

    /// Opens what a link or a lesson's address holds.
    pub fn visit(
        &mut self,
        source: &str,
        message: Option<Message>,
        fragment: &str,
    ) -> Result<(), String> {
        self.load(source)?;
        if self.lesson.is_none() && self.notice.is_none() {
            self.notify(Tone::Plain, "A shared diagram. Your own are under File › My diagrams.");
        }
        // A link lists the vhost that its sender was looking at first.
        if self.history.present.shown != 0 && !self.document().vhosts[0].is_empty() {
            self.show_vhost(&self.document().vhosts[0].name.clone());
        }
        self.mark_visit(fragment);
        if let Some(message) = message {
            let entrance = Kind::Exchange.named(&message.exchange);
            self.compose(message);
            // In the whole of a large diagram, the message would be a speck.
            if self.mode == Mode::Site
                && !self.viewport.is_legible()
                && self.scene.nodes.contains_key(&entrance)
            {
                let tab = self.tab;
                self.focus_on(&entrance);
                self.select([]);
                self.tab = tab;
            }
            self.publish_draft();
        }
        Ok(())
    }

    /// The browser's Back button has taken the link or the lesson out of the address.
    pub fn end_visit(&mut self) {
        if self.visiting().is_some_and(|fragment| !fragment.is_empty()) {
            self.requests.push(Request::Library(Errand::Resume));
        }
    }

    pub(in crate::editor) fn mark_visit(&mut self, fragment: &str) {
        self.visit = Some(Visit {
            slot: self.slot(),
            document: self.document().clone(),
            fragment: fragment.into(),
        });
    }

    /// The fragment of what is being visited. `None` for a document of the user's own.
    pub fn visiting(&self) -> Option<&str> {
        let is_on = |it: &&Visit| {
            it.slot == self.slot()
                && (self.lesson.is_some() || Rc::ptr_eq(&it.document, self.document()))
        };
        self.visit.as_ref().filter(is_on).map(|it| &*it.fragment)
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
            // Its nodes may get their first positions now, and that is no edit.
            let fragment = self.visiting().map(String::from);
            self.unfocus();
            self.history.present.shown = shown;
            self.show_afresh();
            self.suggest_first_draft();
            fragment.iter().for_each(|it| self.mark_visit(it));
        }
    }

    pub fn set_title(&mut self, title: &str) {
        let mut version = self.history.present.clone();
        Rc::make_mut(&mut version.document).title = title.trim().into();
        self.commit(version);
    }

    /// Saves the whole document as a file.
    pub fn download(&mut self) {
        let download = Download::of(Content::Document, self.document(), self.source_file());
        let text = pretty(definitions::write(self.document()));
        self.save_file(download, text);
    }

    /// Hands a file to the browser, and says what it lacks of the one that was opened.
    pub(in crate::editor) fn save_file(&mut self, download: Download, text: String) {
        if let Some(source) = self.source_file().filter(|_| !download.lacks.is_empty()) {
            self.report(Tone::Warning, wording::saved_in_part(&download, source));
        }
        self.requests.push(Request::Download { name: download.name, text });
    }
}
