//! Compare: the open diagram against another. The engine works out all that is said and marked
//! (`compare/page.rs`), and this asks it again after each edit.

use super::tickets::Asker;
use super::{Action, CanvasMsg, CompareMsg, Context, Effect, Msg, Out, OverviewMsg, PanelMsg, Tab};
use crate::document::Vhost;
use crate::form::{Button, Card, Content, Row, Section};
use crate::formats::fields::{Fields, parse_json};
use crate::formats::{self, ReadError, definitions};
use crate::jobs::{Job, Task};
use crate::playback::Tone;
use crate::player::{ChromeMsg, DiagramMsg, Handled};
use crate::scene::{Edge, Item};
use crate::topology::{Kind, Value};
use std::rc::Rc;

const CARDS_PER_PAGE: usize = 20;

/// How a part differs: the engine's word for that, its sign, and its colour.
pub type Change = (&'static str, &'static str, Tone);
/// Both diagrams have it.
pub const CHANGED: Change = ("changed", "Δ", Tone::Warning);
const REMOVED: Change = ("removed", "−", Tone::Bad);
const CHANGES: [Change; 3] = [("added", "+", Tone::Good), CHANGED, REMOVED];

/// See the module.
#[derive(Default)]
pub struct Comparison {
    /// What to call the other diagram, and its JSON. `None` while nothing is compared.
    other: Option<(String, String)>,
    /// The vhost as the engine was last asked about it.
    asked: Option<Rc<Vhost>>,
    tickets: u32,
    /// Empty until the first answer.
    summary: String,
    /// Each heading, with its entries as the engine wrote them.
    lists: Vec<(String, Vec<Value>)>,
    /// What to mark on the canvas.
    pub marks: Vec<(Item, Change)>,
    /// The parts that only the other diagram has.
    pub(super) removed: Option<Rc<Vhost>>,
    pages: usize,
}

impl Comparison {
    /// Whether there is something to compare with.
    pub fn is_open(&self) -> bool {
        self.other.is_some()
    }

    /// Whether the vhost has changed since [`CompareMsg::Ask`].
    pub fn is_behind(&self, cx: Context) -> bool {
        self.is_open() && !self.asked.as_ref().is_some_and(|it| Rc::ptr_eq(it, cx.vhost()))
    }

    /// Whether only the other diagram has the bindings that an edge stands for.
    pub fn is_removed(&self, edge: &Edge) -> bool {
        let Some(removed) = &self.removed else { return false };
        edge.bindings.iter().all(|binding| removed.bindings.iter().any(|it| it == binding))
    }

    pub(super) fn update(&mut self, msg: CompareMsg, cx: Context, out: &mut Out) -> Handled {
        match msg {
            CompareMsg::With(name, text) => {
                let read = text.map(|text| formats::import_file_unjudged(&text)).transpose();
                let import = read.map_err(|error| format!("{name} was not compared: {error}"))?;
                let document = import.as_ref().map_or(cx.workspace.as_opened(), |it| &it.document);
                let other = Some((name, definitions::write(document).to_string()));
                *self = Comparison { other, tickets: self.tickets, ..Comparison::default() };
                out.send(Msg::from(ChromeMsg::ClosePopup).then(ChromeMsg::DismissNotice));
                out.send(Msg::from(PanelMsg::GoTo(Tab::Compare)).then(CompareMsg::Ask));
            }
            CompareMsg::Ask => {
                let Some((_, other)) = &self.other else { return Ok(()) };
                (self.asked, self.tickets) = (Some(cx.vhost().clone()), self.tickets + 1);
                let own = definitions::write(cx.document()).to_string();
                let inputs = vec![other.clone(), own, cx.vhost().name.to_string()];
                let job = Job { task: Task::Compare, inputs };
                out.effect(Effect::RunJob { ticket: Asker::Comparison.ticket(self.tickets), job });
            }
            CompareMsg::TakeAnswer(ticket, answer)
                if ticket == Asker::Comparison.ticket(self.tickets) =>
            {
                let is_first = self.summary.is_empty();
                (self.lists, self.marks, self.removed) = Default::default();
                if let Err(cause) = answer.and_then(|json| Ok(self.read(&json)?)) {
                    self.summary = format!("The two could not be compared: {cause}");
                }
                if is_first && self.removed.is_some() {
                    out.send(DiagramMsg::Fit);
                }
                out.announce(&self.summary);
            }
            CompareMsg::TakeAnswer(..) => {}
            CompareMsg::ShowMore => self.pages += 1,
            CompareMsg::End => {
                *self = Comparison { tickets: self.tickets + 1, ..Comparison::default() };
                out.send(PanelMsg::TurnTo(Tab::Why));
            }
        }
        Ok(())
    }

    fn read(&mut self, json: &str) -> Result<(), ReadError> {
        let mut answer = Fields::of(parse_json(json)?)?;
        self.summary = answer.text("summary")?.unwrap_or_default();
        for list in answer.list("lists")? {
            let mut list = Fields::of(list)?;
            self.lists.push((list.text("heading")?.unwrap_or_default(), list.list("entries")?));
        }
        for change in CHANGES {
            let Some(parts) = answer.text(change.0)? else { continue };
            let parts = formats::read_document(&parts)?.vhosts[0].clone();
            self.marks.extend(parts.nodes().map(|node| (Item::Node(node), change)));
            self.marks.extend(parts.bindings.iter().map(|it| (Item::Binding(it.clone()), change)));
            self.removed = (change == REMOVED).then_some(parts);
        }
        Ok(())
    }

    pub(super) fn sections(&self, cx: Context) -> Vec<Section<Msg>> {
        let Some((name, _)) = &self.other else { return Vec::new() };
        let summary = if self.summary.is_empty() { "Comparing…" } else { &self.summary };
        let end = Msg::from(CompareMsg::End).then(PanelMsg::GoTo(Tab::Why));
        let again = Button::new("Compare with another…", Action::Compare);
        let buttons = Row::Buttons(vec![again, Button::new("Stop comparing", end)]);
        let head = vec![Content::Text(summary.into()).into(), buttons];
        let mut sections = vec![Section::open(format!("Against {name}"), head)];
        let most = (self.pages + 1) * CARDS_PER_PAGE;
        for (heading, entries) in &self.lists {
            let mut rows = Vec::new();
            for entry in entries.iter().take(most) {
                rows.extend(card(entry.clone(), cx).ok());
            }
            if entries.len() > most {
                rows.push(Row::button("Show more", CompareMsg::ShowMore));
            }
            sections.push(Section::open(heading, rows));
        }
        sections
    }

    /// What Inspect says of a part that only the other diagram has.
    pub(super) fn about_removed(&self, item: &Item, cx: Context) -> Option<Vec<Section<Msg>>> {
        self.marks.iter().find(|(marked, change)| marked == item && *change == REMOVED)?;
        let what = Content::Text(cx.scene().describe(item, cx.playback()));
        let why = Row::note("Only the other diagram has it, so it routes nothing here.");
        Some(vec![Section::open("Removed", vec![what.into(), why])])
    }
}

fn card(entry: Value, cx: Context) -> Result<Row<Msg>, ReadError> {
    let mut entry = Fields::of(entry)?;
    let mut field = |name| entry.text(name).ok().flatten().unwrap_or_default();
    let mut buttons = Vec::new();
    let node = Kind::from_word(&field("kind")).map(|kind| kind.named(&field("name").into()));
    if let Some(item) = node.map(Item::Node).filter(|item| cx.scene().has(item)) {
        buttons.push(Button::new("Show", CanvasMsg::GoTo(item)));
    }
    let (change, title, text) = (field("change"), field("title"), field("text"));
    if let Ok(example) = formats::read_message(&field("example")) {
        let publish = Msg::Attempt(Box::new(OverviewMsg::Try(Rc::new(example)).into()));
        let back = Msg::from(PanelMsg::TurnTo(Tab::Compare));
        let publish = publish.then(back.then(ChromeMsg::Announce(text.clone())));
        buttons.push(Button::new("Publish the example", publish));
    }
    let known = CHANGES.into_iter().find(|it| it.0 == change);
    let (_, mark, tone) = known.unwrap_or(("", "!", Tone::Warning));
    Ok(Row::Card(Card { tone, mark, title, aside: "".into(), cells: Vec::new(), text, buttons }))
}
