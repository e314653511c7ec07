//! What can happen to the draft after its first queues.

use super::legs::Leg;
use super::{Why, cards};
use crate::form::{Card, Row, Section};
use crate::onward::Step;
use crate::playback::Tone;
use crate::player::Msg;
use crate::topology::listed;

impl Why<'_> {
    /// `None` where no queue that it reaches dead-letters.
    pub(super) fn later_section(&self, leg: &Leg) -> Option<Section<Msg>> {
        let (last, earlier) = leg.onward.steps.split_last()?;
        let mut rows: Vec<_> = leg.onward.endings().into_iter().map(Row::note).collect();
        // Fewer than of bindings, since the verdicts stand below. The last shows where a chain ends.
        let shown = earlier.len().min(self.limit() / 2 - 1);
        rows.extend(earlier[..shown].iter().map(step_card));
        if shown < earlier.len() {
            rows.push(cards::show_more(earlier.len() - shown, "step"));
        }
        rows.push(step_card(last));
        rows.extend(leg.later_caveats.iter().map(|it| Row::toned(Tone::Warning, it.to_string())));
        rows.extend(leg.onward.shortfall().map(Row::note));
        Some(Section::open("Then", rows))
    }
}

fn step_card(step: &Step) -> Row<Msg> {
    let (tone, mark) = if step.loses_it() && step.is_kept {
        (Tone::Warning, "!")
    } else if step.loses_it() {
        (Tone::Bad, "✕")
    } else if !step.route.is_certain() || !step.route.by_chance.is_empty() {
        (Tone::Warning, "?")
    } else if !step.again.is_empty() {
        (Tone::Warning, "!")
    } else {
        (Tone::Plain, "")
    };
    let is_lost = step.loses_it() || step.queues.is_empty();
    Row::Card(Card {
        tone,
        mark,
        title: step.origin().to_string(),
        aside: if is_lost { String::new() } else { format!("→ {}", listed(&step.queues)) },
        cells: Vec::new(),
        text: step.sentence(),
        buttons: Vec::new(),
    })
}
