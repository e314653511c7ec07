//! Expectations in the Problems panel. The engine's wasm checks them, and writes the sentences.

use crate::document::{Change, Claim, Expectation, Mend};
use crate::editor::tickets::Asker;
use crate::editor::{Context, Effect, Msg, Out, PanelMsg, ProblemsMsg, Tab};
use crate::form::{Button, Card, Row, Section};
use crate::formats::fields::{Fields, parse_json};
use crate::formats::{ReadError, definitions, text};
use crate::jobs::{Job, Task};
use crate::playback::Tone;
use crate::player::{ComposerMsg, TraceMsg, WhyMsg};
use crate::topology::{Message, plural};
use std::rc::Rc;

/// Why an expectation fails, and the request that shows its counter-example in Why.
type Failure = (String, Msg);

/// The latest verdicts on the expectations of the vhost on show.
#[derive(Default)]
pub(super) struct Expectations {
    /// Counts the changes, so that only the answer for the latest is taken.
    pub changes: u32,
    pub is_waiting: bool,
    checked: Vec<(Rc<Expectation>, Option<Failure>)>,
    /// Why the engine gave no verdicts.
    trouble: Option<String>,
}

impl Expectations {
    /// The vhost has changed, so an answer that is on its way is stale.
    pub fn follow_change(&mut self, cx: Context) {
        self.changes += 1;
        self.is_waiting = !cx.vhost().expectations.is_empty();
        self.trouble = None;
        self.checked.retain(|_| self.is_waiting);
    }

    pub fn ask(&mut self, cx: Context, out: &mut Out) {
        self.follow_change(cx);
        if self.is_waiting {
            let source = definitions::write_diagram(&cx.document().only(cx.vhost())).to_string();
            let job = Job { task: Task::Expectations, inputs: vec![source] };
            out.effect(Effect::RunJob { ticket: Asker::Expectations.ticket(self.changes), job });
        }
    }

    pub fn take_answer(&mut self, ticket: u32, answer: Result<String, String>, cx: Context) {
        if ticket == Asker::Expectations.ticket(self.changes) {
            self.is_waiting = false;
            self.checked.clear();
            self.trouble = answer.and_then(|it| Ok(self.read(&it, cx)?)).err();
        }
    }

    /// The answer has a verdict for each expectation, in order.
    fn read(&mut self, answer: &str, cx: Context) -> Result<(), ReadError> {
        let verdicts = Fields::of(parse_json(answer)?)?.list("verdicts")?;
        for (verdict, expectation) in verdicts.into_iter().zip(cx.vhost().expectations.iter()) {
            let mut verdict = Fields::of(verdict)?;
            let see_why = Msg::from(ComposerMsg::Compose(verdict.message()?))
                .then(TraceMsg::LightDraft)
                .then(WhyMsg::SetQueue(verdict.text("missed")?.map(Into::into)))
                .then(PanelMsg::GoTo(Tab::Why));
            let failure = verdict.text("why")?.map(|why| (why, see_why));
            self.checked.push((expectation.clone(), failure));
        }
        Ok(())
    }

    /// How many fail. That they could not be checked counts as one.
    pub fn failures(&self) -> usize {
        self.checked.iter().filter(|it| it.1.is_some()).count() + self.trouble.iter().len()
    }

    /// Adds the failures to `problems`, and gives the section of those that hold.
    pub fn show(&self, problems: &mut Vec<Row<Msg>>, room: usize) -> Option<Section<Msg>> {
        if let Some(cause) = &self.trouble {
            problems.push(Row::toned(Tone::Bad, format!("Expectations are unchecked: {cause}.")));
            problems.push(Row::button("Try again", ProblemsMsg::CheckExpectations));
        }
        let mut holding = Vec::new();
        for (expectation, failure) in &self.checked {
            let rows = if failure.is_some() { &mut *problems } else { &mut holding };
            if rows.len() < room {
                rows.push(card(expectation, failure.clone()));
            } else if rows.len() == room {
                rows.push(Row::button("Show more", ProblemsMsg::ShowMore));
            }
        }
        let count = self.checked.len().checked_sub(self.failures()).filter(|it| *it > 0)?;
        Some(Section::folded(format!("{} met", plural(count, "expectation")), holding))
    }
}

fn card(expectation: &Rc<Expectation>, failure: Option<Failure>) -> Row<Msg> {
    let remove = mend("Remove the expectation", Change::RemoveExpectation(expectation.clone()));
    let mut buttons = vec![Button::new("Remove", remove)];
    let (mut tone, mut mark, mut aside, mut text) = (Tone::Good, "✓", "", String::new());
    if let Some((why, see_why)) = failure {
        (tone, mark, aside, text) = (Tone::Bad, "✕", "error: expectation-failed", why);
        buttons.insert(0, Button::new("See why", see_why));
    }
    let title = text::write_expectation(expectation);
    Row::Card(Card { tone, mark, title, aside: aside.into(), cells: Vec::new(), text, buttons })
}

/// The edit that expects the draft's present result.
pub(super) fn pin(cx: Context) -> ProblemsMsg {
    let draft = cx.player.composer().draft();
    // Not the broker that is playing, whose clients add and delete queues.
    let queues = cx.vhost().provision().broker.preview(draft).unwrap_or_default().queues;
    let message = Message { body: "".into(), ..(**draft).clone() };
    let pinned = Rc::new(Expectation { claim: Claim::Exactly, message, queues });
    mend(&text::write_expectation(&pinned), Change::PutExpectation(pinned))
}

fn mend(label: &str, change: Change) -> ProblemsMsg {
    ProblemsMsg::Mend(Rc::new(Mend { label: label.into(), changes: vec![change] }))
}
