//! Putting another document, version or vhost on show, and what goes with each way of doing so.

use super::lesson::LESSONS;
use super::tickets::Asker;
use super::workspace::Workspace;
use super::{Action, CanvasMsg, DocumentMsg, LessonMsg, Out, PanelMsg, ProblemsMsg, Source};
use super::{Effect, Msg, OverviewMsg, StorageMsg, Tab, TextMsg};
use crate::analysis::{Code, Finding, Severity, Subject};
use crate::document::Document;
use crate::export::SourceFile;
use crate::formats::{self, Import, Judgement, Note, definitions};
use crate::jobs::{Job, Task};
use crate::library::Work;
use crate::playback::Tone;
use crate::player::{self, ChromeMsg, ComposerMsg, DiagramMsg, FocusTarget, Handled, Player};
use crate::scene::Item;
use crate::topology::{Kind, Message, Name};
use std::rc::Rc;

const EXAMPLE: &str = include_str!("../../www/examples/orders.hoplab");

/// What a first visit shows.
pub fn example() -> Document {
    // Not `expect`, which would bring the error's `Debug` into the wasm.
    formats::read_document(EXAMPLE).unwrap_or_else(|_| unreachable!("a test reads the example"))
}

/// Of the player, this changes only what it has read ahead of time.
pub(super) fn update(
    msg: DocumentMsg,
    workspace: &mut Workspace,
    player: &mut Player,
    has_storage: bool,
    out: &mut Out,
) -> Handled {
    match msg {
        DocumentMsg::Open(text, source) => {
            if let (Source::File(_), Some(fragment)) = (&source, fragment_of_link(&text)) {
                out.effect(Effect::OpenLink(fragment.into()));
                return Ok(());
            }
            let import = match &source {
                Source::File(name) => player
                    .read(&text, formats::import_file_unjudged)
                    .map_err(|error| format!("{name} was not opened: {error}"))?,
                Source::Script | Source::Address { .. } => {
                    player.read(&text, formats::import_unjudged)?
                }
            };
            clear_chrome(out);
            open_import(import, text, source, player.viewport().is_small(), workspace, out);
        }
        DocumentMsg::OpenStored(loaded) => {
            workspace.open(loaded.slot, loaded.work);
            clear_chrome(out);
        }
        DocumentMsg::OpenBlank => {
            workspace.open(workspace.free_slot(), Work::default());
            clear_chrome(out);
            if workspace.way_back().is_some() {
                out.notify(Tone::Plain, "A blank canvas.");
                out.send(PanelMsg::Offer(Action::Back));
            }
        }
        DocumentMsg::OpenExample => {
            let work = Work { document: Rc::new(example()), ..Work::default() };
            workspace.open(workspace.free_slot(), work);
            workspace.mark_visit("");
            out.send(DocumentMsg::Demonstrate);
            out.send(DocumentMsg::OfferWayBack);
        }
        DocumentMsg::Demonstrate => {
            out.send(ComposerMsg::PublishDraft);
            out.send(TextMsg::NoteDemonstration);
            let hint = "Change the routing key below and press Enter to see where it goes.";
            out.notify(Tone::Plain, hint);
        }
        DocumentMsg::OfferNextStep => {
            out.send(PanelMsg::TurnTo(Tab::Overview));
            let scene = player.scene();
            // A closed group may hold the ghost that a binding leads to.
            let has_ghost =
                !scene.absent.is_empty() || scene.nodes.values().any(|node| node.ghost.is_some());
            // On a phone the panel is folded away, and the notice has little room for buttons.
            if player.viewport().is_small() {
                out.send(PanelMsg::Offer(Action::Overview));
            } else if has_ghost {
                out.send(PanelMsg::Offer(Action::Problems));
            }
        }
        DocumentMsg::PublishFromLink(message) => publish_from_link(message, player, out),
        DocumentMsg::EndVisit => {
            if workspace.visiting().is_some_and(|fragment| !fragment.is_empty()) {
                out.send(StorageMsg::Resume);
            }
        }
        DocumentMsg::GoBack => match workspace.way_back() {
            // Another tab may have changed it since.
            Some(back) if has_storage => out.send(StorageMsg::Reopen(back.slot)),
            Some(back) => out.send(DocumentMsg::Resume(back.slot)),
            None => out.send(DocumentMsg::OpenBlank),
        },
        DocumentMsg::Resume(slot) => {
            if workspace.resume(slot) {
                clear_chrome(out);
            } else {
                workspace.set_way_back(None);
                out.send(DocumentMsg::OpenBlank);
            }
        }
        DocumentMsg::OfferWayBack => {
            if workspace.way_back().is_some() {
                if player.chrome().notice().is_none() {
                    out.notify(Tone::Plain, format!("Opened “{}”.", workspace.document().name()));
                }
                out.send(PanelMsg::Offer(Action::Back));
            }
        }
        DocumentMsg::SetWayBack(way_back) => workspace.set_way_back(way_back),
        DocumentMsg::KeepLesson => {
            workspace.keep_lesson();
            out.send(DiagramMsg::Fit);
        }
        DocumentMsg::PlayLesson => {
            if !workspace.document().steps.is_empty() {
                let json = definitions::write(workspace.document()).to_string();
                out.send(DocumentMsg::Open(json.into(), Source::Script));
                out.focus(FocusTarget::Lesson);
            }
        }
        DocumentMsg::EditLesson => edit_lesson(workspace, out),
        DocumentMsg::ShowVhost(name) => {
            let shown = workspace.document().vhost_to_show(name.as_deref())?;
            if shown != workspace.shown() {
                out.send(DiagramMsg::Unfocus);
                out.send(DocumentMsg::SwitchVhost(shown));
            }
        }
        DocumentMsg::SwitchVhost(shown) => {
            workspace.show_vhost(shown.min(workspace.document().vhosts.len() - 1));
            if !workspace.is_in_lesson() {
                out.send(ComposerMsg::Suggest);
            }
        }
        DocumentMsg::Undo => {
            workspace.undo();
            out.send(CanvasMsg::CloseInline);
            out.announce("Undone.");
        }
        DocumentMsg::Redo => {
            workspace.redo();
            out.send(CanvasMsg::CloseInline);
            out.announce("Redone.");
        }
    }
    Ok(())
}

/// What follows the `#`, if the text is a link to a diagram, a lesson or an example.
fn fragment_of_link(text: &str) -> Option<&str> {
    let (address, fragment) = text.trim().split_once('#')?;
    let (first_part, _) = fragment.split_once('=')?;
    (address.starts_with("http") && ["v", "lesson", "example"].contains(&first_part))
        .then_some(fragment)
}

/// An author gets their own diagram back. Anybody else gets a copy, which is saved once they edit it.
fn edit_lesson(workspace: &mut Workspace, out: &mut Out) {
    let Some(lesson) = workspace.lesson_as_written().cloned() else { return };
    if workspace.document_left_behind().is_some_and(|own| own.equals_but_for_places(&lesson)) {
        out.send(DocumentMsg::GoBack);
    } else {
        let work =
            Work { document: lesson, source_file: workspace.work().source_file, ..Work::default() };
        workspace.open(workspace.free_slot(), work);
        workspace.mark_visit("");
        clear_chrome(out);
    }
    out.send(PanelMsg::GoTo(Tab::Text));
}

fn clear_chrome(out: &mut Out) {
    out.send(ChromeMsg::DismissNotice);
    out.send(ChromeMsg::ClosePopup);
}

fn open_import(
    mut import: Import,
    text: Rc<str>,
    source: Source,
    is_panel_folded: bool,
    workspace: &mut Workspace,
    out: &mut Out,
) {
    let is_judged = import.document.steps.is_empty() && Judgement::is_needed(&text, &import);
    let mut file = None;
    if let Source::File(name) = &source {
        if import.document.title.is_empty() {
            import.document.title = name.rsplit_once('.').map_or(&**name, |(stem, _)| stem).into();
        }
        if is_judged && formats::is_json(&text) {
            import.notes.push(Note::BeingJudged);
        }
        import.notes.extend(formats::unusable(&import.document));
        file = Some(Rc::new(SourceFile::of(name, &import)));
    }
    let greeting = greeting(&import, &source, is_panel_folded);
    let document = &import.document;
    let diagram = &document.vhosts[document.main_vhost()];
    let steps: Rc<[_]> = document.steps.iter().map(|step| diagram.playable(step)).collect();
    let work = Work { document: Rc::new(import.document), source_file: file, ..Work::default() };
    if steps.is_empty() {
        if let Some((tone, text)) = greeting {
            out.notify(tone, text);
        }
        workspace.open(workspace.free_slot(), work);
        if is_judged {
            let job = Job { task: Task::Judge, inputs: vec![String::from(&*text)] };
            out.effect(Effect::RunJob { ticket: Asker::Judge.ticket(workspace.slot()), job });
            out.send(ProblemsMsg::AwaitImported);
        }
        out.send(OverviewMsg::KeepNotes(import.notes));
    } else {
        workspace.open_lesson(work, text);
        out.send(LessonMsg::Begin(steps, lesson_id(&source)));
    }
    let offers_way_back = !workspace.is_in_lesson() && !matches!(source, Source::Script);
    match source {
        Source::Script => {}
        Source::File(_) => out.send(DocumentMsg::OfferNextStep),
        Source::Address { fragment, message, focus } => {
            workspace.mark_visit(&fragment);
            out.send(DocumentMsg::ShowVhost(None));
            if fragment.starts_with("example=") {
                out.send(ComposerMsg::FindWay);
            }
            if focus.is_some() {
                out.send(Msg::Attempt(Box::new(player::Msg::FocusOn(focus).into())));
            }
            if let Some(message) = message {
                out.send(DocumentMsg::PublishFromLink(message));
            }
            out.send(StorageMsg::ResumePlace);
        }
    }
    if offers_way_back {
        out.send(DocumentMsg::OfferWayBack);
    }
}

/// The verdict and the findings in the engine's answer. If there is none, they say so.
pub(super) fn judged(answer: Result<String, String>) -> (Note, Vec<(Name, Finding)>) {
    match answer.and_then(|json| Judgement::from_json(&json).map_err(|cause| cause.to_string())) {
        Ok(Judgement { is_refused: true, findings }) => (Note::WouldBeRefused, findings),
        Ok(Judgement { findings, .. }) => (Note::NothingRefused, findings),
        Err(cause) => {
            let message = format!(
                "It was not judged, so it may not import, and may have faults that are not listed \
                 here: {}. To try again, open it again.",
                cause.trim_end_matches('.')
            );
            let subject = Subject::Entry("the file".into());
            let finding = Finding::new(Code::NotSimulated, subject, message);
            // The finding of a vhost that the document lacks shows in all of them.
            let finding = ("".into(), Finding { severity: Severity::Warning, ..finding });
            (Note::NotJudged, vec![finding])
        }
    }
}

/// Says what came in. A file's notes are in its overview, and a phone repeats the warnings here.
fn greeting(
    Import { document, notes, .. }: &Import,
    source: &Source,
    is_panel_folded: bool,
) -> Option<(Tone, String)> {
    let name = match source {
        Source::File(name) => name,
        _ if !notes.is_empty() => "the document",
        Source::Script => return None,
        Source::Address { fragment, .. } => {
            let is_example = fragment.starts_with("example=");
            let what = if is_example { "An example" } else { "A shared diagram" };
            return Some((Tone::Plain, format!("{what}. Your own are under File › My diagrams.")));
        }
    };
    let mut lines = vec![format!("Opened {name}: {}.", document.inventory())];
    let has_overview = matches!(source, Source::File(_));
    let mut tone = Tone::Plain;
    for note in notes.iter().filter(|note| !has_overview || note.is_warning() && is_panel_folded) {
        lines.push(note.to_string());
        if note.is_warning() {
            tone = Tone::Warning;
        }
    }
    Some((tone, lines.join("\n")))
}

fn lesson_id(source: &Source) -> Option<&'static str> {
    let Source::Address { fragment, .. } = source else { return None };
    let asked = fragment.strip_prefix("lesson=")?.trim();
    LESSONS.iter().map(|(id, _)| *id).find(|id| id.eq_ignore_ascii_case(asked))
}

fn publish_from_link(message: Message, player: &Player, out: &mut Out) {
    let entrance = Kind::Exchange.named(&message.exchange);
    out.send(ComposerMsg::Compose(message));
    out.send(PanelMsg::TurnTo(Tab::Why));
    // In the whole of a large diagram, most of the message's way would be out of sight.
    let is_large = player.diagram().is_large() && player.diagram().focus().is_none();
    if is_large && player.scene().has(&Item::Node(entrance.clone())) {
        out.send(DiagramMsg::Focus(entrance));
    }
    out.send(Msg::Attempt(Box::new(ComposerMsg::PublishDraft.into())));
}
