//! The dialogs that are made of ordinary fields and buttons.

mod documents;
mod exporting;
mod finding;
mod rows;
mod sharing;
mod stored;

pub use documents::EXAMPLE_TITLES;
pub use finding::find;

use crate::editor::problems::ProblemsPanel;
use crate::editor::storage::Storage;
use crate::editor::{Context, DialogMsg, DocumentMsg, Effect, Msg, Out, Source, StorageMsg};
use crate::export::{Content, Download, Format, pretty, wording};
use crate::form::{Row, Section};
use crate::formats::definitions;
use crate::playback::Tone;
use crate::player::{ChromeMsg, Popup};
use std::rc::Rc;

/// My diagrams.
pub const DOCUMENTS: Popup = Popup("documents");
/// Paste a document.
pub const PASTE: Popup = Popup("paste");
/// What to compare with.
pub const COMPARE: Popup = Popup("compare");
/// Export.
pub const EXPORT: Popup = Popup("export");
/// Share a link.
pub const SHARE: Popup = Popup("share");
/// Embed in a page.
pub const EMBED: Popup = Popup("embed");
/// Find.
pub const FIND: Popup = Popup("find");
/// The list of lessons.
pub const LESSONS: Popup = Popup("lessons");
/// The list of examples.
pub const EXAMPLES: Popup = Popup("examples");
/// Help and keys, which is no form.
pub const HELP: Popup = Popup("help");

const FORMS: [Popup; 9] =
    [DOCUMENTS, PASTE, COMPARE, EXPORT, SHARE, EMBED, FIND, LESSONS, EXAMPLES];

/// What the dialogs hold between draws.
#[derive(Default)]
pub(super) struct Dialogs {
    my_diagrams: stored::MyDiagrams,
    pasted: String,
    query: String,
    exporting: exporting::Exporting,
    sharing: sharing::Sharing,
    /// How the last press of a button turned out.
    feedback: Option<(Tone, String)>,
}

impl Dialogs {
    pub fn update(&mut self, msg: DialogMsg, cx: Context, out: &mut Out) {
        let open = cx.player.chrome().popup();
        match msg {
            DialogMsg::Open(popup) => self.open(popup, cx, out),
            DialogMsg::Report(tone, text) if open.is_some_and(|popup| FORMS.contains(&popup)) => {
                out.announce(&text);
                self.feedback = Some((tone, text));
            }
            DialogMsg::Report(tone, text) => out.notify(tone, text),
            DialogMsg::Ask(effect) => out.effect(effect),
            DialogMsg::OpenInSite => {
                let source = match cx.workspace.lesson_text() {
                    Some(text) => text.to_string(),
                    None => definitions::write(&cx.player.document_for_site()).to_string(),
                };
                out.effect(Effect::Player(crate::player::Effect::OpenInSite(source)));
            }
            DialogMsg::SaveDocument => {
                let text = pretty(definitions::write(cx.workspace.document_to_give()));
                if cx.workspace.is_in_lesson() {
                    out.send(DialogMsg::Report(Tone::Plain, wording::LESSON_AS_WRITTEN.into()));
                }
                save_file(Content::Document, text, cx, out);
            }
            DialogMsg::SetQuery(query) => self.query = query,
            DialogMsg::GoToFirstMatch => {
                let first = find(&self.query, cx).into_iter().next();
                out.messages.extend(first.map(Msg::go_to));
            }
            DialogMsg::SetPasted(text) => self.pasted = text,
            DialogMsg::OpenPasted if self.pasted.trim().is_empty() => {
                out.send(DialogMsg::Report(Tone::Bad, "Paste something first.".into()));
            }
            DialogMsg::OpenPasted => {
                let source = Source::File("Pasted text".into());
                let open = Msg::from(DocumentMsg::Open(Rc::from(&*self.pasted), source));
                // It may hold passwords, so it is kept only while it needs mending.
                out.send(Msg::Attempt(Box::new(open.then(DialogMsg::SetPasted(String::new())))));
            }
            DialogMsg::Delete(key) => {
                self.my_diagrams.just_deleted.push(key.clone());
                out.send(StorageMsg::Delete(key));
            }
            DialogMsg::OfferErase(key) => self.my_diagrams.only_erasable = Some(key),
            DialogMsg::SetFormat(format) => {
                self.feedback = None;
                self.exporting.prepare(format, cx, out);
            }
            DialogMsg::SetAnimated(is_animated) => {
                self.exporting.is_animated = is_animated;
                out.send(DialogMsg::SetFormat(Format::Svg));
            }
            DialogMsg::SetScope(scope) => {
                self.sharing.scope = scope;
                self.share(open == Some(EMBED), cx, out);
            }
            DialogMsg::SetIncludesHidden(includes_hidden) => {
                self.sharing.includes_hidden = includes_hidden;
                self.share(open == Some(EMBED), cx, out);
            }
            DialogMsg::SetPublishes(publishes) => {
                self.sharing.publishes = publishes;
                self.share(false, cx, out);
            }
            DialogMsg::SetStyling(styling) => {
                self.sharing.styling = styling;
                self.share(true, cx, out);
            }
            DialogMsg::SetPreviewsPhone(is_phone) => self.sharing.previews_phone = is_phone,
            DialogMsg::SaveExcerpt => self.sharing.save_excerpt(cx, out),
            DialogMsg::TakeLink(link) => self.sharing.take_link(link),
            DialogMsg::TakeAnswer(ticket, answer) if ticket == self.sharing.ticket() => {
                self.sharing.take_answer(answer, out)
            }
            DialogMsg::TakeAnswer(ticket, answer) => self.exporting.take_answer(ticket, answer),
        }
    }

    fn open(&mut self, popup: Popup, cx: Context, out: &mut Out) {
        self.feedback = None;
        self.my_diagrams = stored::MyDiagrams::default();
        match popup {
            DOCUMENTS | LESSONS | COMPARE => out.send(StorageMsg::List),
            FIND => self.query.clear(),
            EXPORT => self.exporting.prepare(self.exporting.format, cx, out),
            SHARE | EMBED => {
                self.sharing.start(cx);
                self.share(popup == EMBED, cx, out);
            }
            _ => {}
        }
        out.send(ChromeMsg::Open(popup));
    }

    fn share(&mut self, is_embed: bool, cx: Context, out: &mut Out) {
        self.feedback = None;
        self.sharing.prepare(is_embed, cx, out);
    }

    /// The title and the sections of the one that is open.
    pub fn content(
        &self,
        cx: Context,
        storage: Option<&Storage>,
        problems: &ProblemsPanel,
    ) -> Option<(&'static str, Vec<Section<Msg>>)> {
        let (title, mut sections) = match cx.player.chrome().popup()? {
            DOCUMENTS => ("My diagrams", self.my_diagrams.sections(storage?, cx)),
            LESSONS => {
                ("Lessons", documents::lessons(storage.map_or(&[], Storage::finished_lessons)))
            }
            EXAMPLES => ("Examples", documents::examples()),
            PASTE => ("Paste a document", documents::paste(&self.pasted)),
            COMPARE => ("Compare with", documents::to_compare(storage, cx)),
            EXPORT => ("Export", self.exporting.sections(problems.count() > 0, cx)),
            SHARE => ("Share a link", self.sharing.link_sections(cx)),
            EMBED => ("Embed in a page", self.sharing.embed_sections()),
            FIND => ("Find", finding::sections(&self.query, cx)),
            _ => return None,
        };
        if let Some((tone, text)) = &self.feedback {
            sections.push(Section::plain(vec![Row::toned(*tone, text)]));
        }
        Some((title, sections))
    }
}

/// Hands a file to the browser, and says what it lacks of the one that was opened.
fn save_file(content: Content, text: String, cx: Context, out: &mut Out) {
    let source = cx.workspace.source_file();
    let download = Download::of(content, cx.document(), source);
    if let Some(source) = source
        && !download.lacks.is_empty()
    {
        out.send(DialogMsg::Report(Tone::Warning, wording::saved_in_part(&download, source)));
    }
    out.effect(Effect::Download { name: download.name, text });
}
