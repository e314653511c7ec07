//! The Overview tab: what a vhost holds, where to start with it, and an outline to jump by.

mod outline;
mod survey;
mod wording;

use crate::document::Vhost;
use crate::editor::problems::ProblemsPanel;
use crate::editor::{CanvasMsg, Context, Msg, Out, OverviewList, OverviewMsg, PanelMsg, Tab};
use crate::form::{Button, Control, Field, Look, Row, Section};
use crate::formats::Note;
use crate::library::Slot;
use crate::playback::Tone;
use crate::player::{self, ComposerMsg, DiagramMsg, Sample};
use crate::scene::Item;
use crate::topology::{Kind, Map, NodeId, plural};
use outline::Outline;
use std::rc::Rc;
use survey::Survey;

/// Whether the tab is there: for a file that was opened, and for a diagram that is large.
pub(super) fn is_offered(cx: Context) -> bool {
    let is_large = cx.vhost().has_many_nodes();
    !cx.workspace.is_in_lesson() && (is_large || cx.workspace.source_file().is_some())
}

/// How long the user has asked each list to be.
#[derive(Clone, Default)]
struct Lengths(Vec<OverviewList>);

impl Lengths {
    /// Each time that more is asked for, a list gets four times as long.
    fn of(&self, list: &OverviewList) -> usize {
        let first = match list {
            OverviewList::Entrances | OverviewList::Keys => 4,
            OverviewList::Failures => 3,
            OverviewList::Members(_) => 12,
            OverviewList::Outline => 30,
        };
        let asked = self.0.iter().filter(|asked| *asked == list).count();
        first << (2 * asked.min(8))
    }
}

/// See the module.
#[derive(Default)]
pub(super) struct Overview {
    filter: String,
    lengths: Lengths,
    /// What the survey and the outline are about.
    vhost: Rc<Vhost>,
    survey: Option<Survey>,
    /// With the revision of the scene that it was made from.
    outline: Option<(u64, Outline)>,
    /// What was said of each file that this tab has opened.
    import_notes: Map<Slot, Vec<Note>>,
}

impl Overview {
    /// Forgets the vhost that was on show.
    pub fn clear(&mut self) {
        *self =
            Overview { import_notes: std::mem::take(&mut self.import_notes), ..Default::default() };
    }

    /// Puts it in the place that was held for it. Returns whether there was one.
    pub fn keep_verdict(&mut self, slot: Slot, verdict: &Note) -> bool {
        let Some(notes) = self.import_notes.get_mut(&slot) else { return false };
        let place = notes.iter_mut().find(|note| matches!(note, Note::BeingJudged));
        place.map(|note| *note = verdict.clone()).is_some()
    }

    /// Only called while the tab is on show, so that it costs an edit elsewhere nothing.
    pub fn refresh(&mut self, cx: Context, problems: &ProblemsPanel) {
        if !Rc::ptr_eq(&self.vhost, cx.vhost()) {
            // The lists follow an edit together with its findings, after it has been drawn.
            if problems.is_analysing() && self.survey.is_some() && self.outline.is_some() {
                return;
            }
            if !have_same_ways(&self.vhost, cx.vhost()) {
                self.survey = None;
                self.outline = None;
            }
            self.vhost = cx.vhost().clone();
        }
        if self.survey.is_none() {
            self.survey = Some(Survey::of(cx.playback(), &self.lengths));
        }
        let scene = cx.player.diagram().revision();
        match &mut self.outline {
            Some((seen, outline)) if *seen == scene || outline.is_of(cx.scene()) => *seen = scene,
            _ => self.outline = Some((scene, Outline::of(&self.filter, cx))),
        }
    }

    pub fn update(&mut self, msg: OverviewMsg, cx: Context, out: &mut Out) {
        match msg {
            OverviewMsg::KeepNotes(notes) => {
                self.import_notes.insert(cx.workspace.slot(), notes);
            }
            OverviewMsg::Filter(filter) => {
                self.filter = filter;
                self.lengths.0.retain(|list| *list != OverviewList::Outline);
                self.outline = None;
            }
            OverviewMsg::ShowMore(list) => {
                if matches!(list, OverviewList::Entrances | OverviewList::Keys) {
                    self.survey = None;
                }
                self.lengths.0.push(list);
            }
            OverviewMsg::Try(message) => {
                let entrance = Kind::Exchange.named(&message.exchange);
                out.send(ComposerMsg::TakeSample(message.clone()));
                if player::goes_unseen(&message, cx.playback(), cx.scene()) {
                    out.send(DiagramMsg::Unfocus);
                }
                out.send(DiagramMsg::Approach(Item::Node(entrance)));
                out.send(ComposerMsg::PublishDraft);
                // Sending turns to the log, but the next key to try is here.
                out.send(PanelMsg::TurnTo(Tab::Overview));
            }
        }
    }

    pub fn sections(&self, cx: Context, problems: &ProblemsPanel) -> Vec<Section<Msg>> {
        let (Some(survey), Some((_, outline))) = (&self.survey, &self.outline) else {
            return Vec::new();
        };
        let notes = self.import_notes.get(&cx.workspace.slot()).map_or(&[][..], Vec::as_slice);
        // A verdict comes late, and must move nothing. So it leads whatever it is for a file that
        // somebody wrote. An export nearly always imports, and if not, the head says so.
        let is_export = cx.vhost().origin.exported_by.is_some();
        let leads =
            notes.iter().any(|note| if note.is_verdict() { !is_export } else { note.is_warning() });
        let is_refused = notes.iter().any(|note| matches!(note, Note::WouldBeRefused));
        let mut sections = vec![self.head(is_refused && !leads, cx, problems)];
        if self.filter.trim().is_empty() {
            let mut about_file = self.about_file(cx);
            if leads {
                sections.extend(about_file.take());
            }
            sections.extend(self.entrances(survey));
            sections.extend(self.failures(survey));
            sections.extend(self.keys(survey));
            sections.extend(findings(problems));
            sections.extend(about_file);
        }
        sections.push(outline.section(&self.lengths, cx, problems));
        sections
    }

    fn head(&self, tells_refusal: bool, cx: Context, problems: &ProblemsPanel) -> Section<Msg> {
        let verdict = match problems.count() {
            _ if problems.is_checking(cx) => Row::note(wording::CHECKING),
            count if tells_refusal => Row::toned(Tone::Warning, wording::refused(count)),
            0 => Row::toned(Tone::Good, wording::NO_PROBLEMS),
            count => Row::toned(Tone::Warning, plural(count, "problem")),
        };
        let control = Control::Text("part of a name or a key");
        let filter = Field::new("outline", wording::FILTER, control, &*self.filter, |value| {
            OverviewMsg::Filter(value.text().into()).into()
        });
        let mut rows = vec![verdict, filter.live().into()];
        if !cx.scene().groups.is_empty() {
            rows.push(Row::Buttons(vec![
                Button::new(wording::OPEN_ALL, DiagramMsg::SetAllGroupsClosed(false)),
                Button::new(wording::CLOSE_ALL, DiagramMsg::SetAllGroupsClosed(true)),
            ]));
        }
        Section::open(wording::contents(cx.vhost()), rows)
    }

    fn entrances(&self, survey: &Survey) -> Option<Section<Msg>> {
        let mut links = Vec::new();
        for entrance in &survey.entrances {
            let aim = Msg::from(ComposerMsg::AimAt(entrance.exchange.clone()))
                .then(PanelMsg::TurnTo(Tab::Overview));
            let node = Kind::Exchange.named(&entrance.exchange);
            // The default exchange is on the canvas only once it is aimed at.
            let link = Button::new(node.title(), aim.then(jump_to(&node)));
            links.push(link.aside(plural(entrance.queues, "queue")));
        }
        list(wording::ENTRANCES, links, survey.entrance_count, OverviewList::Entrances)
    }

    fn failures(&self, survey: &Survey) -> Option<Section<Msg>> {
        let mut links = Vec::new();
        for sink in survey.sinks.iter().take(self.lengths.of(&OverviewList::Failures)) {
            let link = Button::new(sink.node.title(), jump_to(&sink.node));
            links.push(link.aside(wording::sources(sink.queues, sink.exchanges)));
        }
        list(wording::FAILURES, links, survey.sinks.len(), OverviewList::Failures)
    }

    fn keys(&self, survey: &Survey) -> Option<Section<Msg>> {
        let shown = survey.samples.iter().take(self.lengths.of(&OverviewList::Keys));
        let mut links: Vec<_> = shown.map(key_link).collect();
        if survey.samples.len() > links.len() {
            links.push(more_link(wording::MORE_KEYS.into(), OverviewList::Keys));
        }
        list(wording::KEYS, links, 0, OverviewList::Keys)
    }

    /// After a reload, only what was left out is still known.
    fn about_file(&self, cx: Context) -> Option<Section<Msg>> {
        let file = cx.workspace.source_file()?;
        let mut rows = Vec::new();
        match self.import_notes.get(&cx.workspace.slot()) {
            Some(notes) => {
                for note in notes {
                    let tone = if note.is_warning() { Tone::Warning } else { Tone::Plain };
                    rows.push(Row::toned(tone, note.to_string()));
                }
            }
            None if file.left_out.is_empty() => {}
            None => rows.push(Row::note(wording::left_out(&file.left_out))),
        }
        (!rows.is_empty()).then(|| Section::open(wording::FILE, rows))
    }
}

/// Whether the two differ only in what no message notices, such as positions, groups and notes.
fn have_same_ways(old: &Vhost, new: &Vhost) -> bool {
    old.exchanges == new.exchanges
        && old.queues == new.queues
        && old.bindings == new.bindings
        && old.policies == new.policies
        && old.clients == new.clients
}

fn key_link(sample: &Sample) -> Button<Msg> {
    let link = Button::new(sample.label(), OverviewMsg::Try(sample.message.clone()));
    Button { look: Look::Key, ..link.aside(wording::way(sample)) }
}

fn findings(problems: &ProblemsPanel) -> Option<Section<Msg>> {
    let links = problems.in_brief();
    (!links.is_empty()).then(|| Section::open(wording::FINDINGS, vec![Row::Links(links)]))
}

/// Brings a node into view and selects it. The panel stays, for the next jump.
fn jump_to(node: &NodeId) -> Msg {
    CanvasMsg::GoTo(Item::Node(node.clone())).into()
}

/// The first of `total` links under a title. `None` if there are none.
fn list(
    title: &str,
    mut links: Vec<Button<Msg>>,
    total: usize,
    list: OverviewList,
) -> Option<Section<Msg>> {
    if links.is_empty() {
        return None;
    }
    if total > links.len() {
        links.push(more_link(wording::more(total - links.len()), list));
    }
    Some(Section::open(title, vec![Row::Links(links)]))
}

/// It stands last among the links, so that the keyboard's focus is on the first new one after it.
fn more_link(label: String, list: OverviewList) -> Button<Msg> {
    Button { look: Look::More, ..Button::new(label, OverviewMsg::ShowMore(list)) }
}
