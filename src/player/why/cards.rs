//! Verdicts, as the panel shows them.

use super::Why;
use super::legs::Leg;
use crate::broker::Envelope;
use crate::exchange_types::Ring;
use crate::exchange_types::delayed::{PLUGIN_ENDS, X_DELAY};
use crate::explain::{
    Alternate, Amendment, Condition, ConditionResult, Delay, Details, Fit, Pick, Stop, Verdict,
    WordFit,
};
use crate::form::{Button, Card, Cell, Content, Row, Section};
use crate::playback::Tone;
use crate::player::{ComposerMsg, Msg, WhyMsg};
use crate::scene::{Item, binding_text};
use crate::topology::{Exchange, Name, Value, plural};

pub(super) fn show_more(count: usize, noun: &str) -> Row<Msg> {
    Row::button(format!("Show more ({} left)", plural(count, noun)), WhyMsg::ShowMore)
}

fn word_cell(step: &WordFit) -> Cell {
    let (tone, no_part, nothing_taken) = match step.fit {
        Fit::Same => (Tone::Good, "(empty)", "(empty)"),
        Fit::Hash(0) => (Tone::Plain, "", "(no words)"),
        Fit::Star | Fit::Hash(_) => (Tone::Plain, "", "(empty)"),
        Fit::Differs => (Tone::Bad, "(empty)", "(empty)"),
        Fit::Missing => (Tone::Bad, "(empty)", "(missing)"),
        Fit::Extra => (Tone::Bad, "–", "(empty)"),
    };
    let or_else = |text: &str, blank: &str| if text.is_empty() { blank } else { text }.into();
    Cell { tone, wanted: or_else(&step.part, no_part), found: or_else(&step.taken, nothing_taken) }
}

fn condition_cell(Condition { name, wanted, outcome }: &Condition) -> Cell {
    let (tone, found) = match outcome {
        ConditionResult::Met(found) => (Tone::Good, found.to_string()),
        ConditionResult::Differs(found) => (Tone::Bad, found.to_string()),
        ConditionResult::Missing(_) => (Tone::Bad, "(missing)".into()),
        ConditionResult::Ignored => (Tone::Warning, "(ignored)".into()),
    };
    let wanted = match wanted {
        Value::Null => format!("{name} present"),
        value => format!("{name}={value}"),
    };
    Cell { tone, wanted, found }
}

fn cells(details: Details) -> Vec<Cell> {
    match details {
        Details::Words(alignment) => alignment.0.iter().map(word_cell).collect(),
        Details::Conditions(conditions) => conditions.iter().map(condition_cell).collect(),
        Details::None => Vec::new(),
    }
}

fn alternate_card(name: &Name, outcome: Alternate) -> Row<Msg> {
    Row::Card(Card {
        tone: match outcome {
            Alternate::Used => Tone::Good,
            Alternate::UsedMeanwhile => Tone::Warning,
            Alternate::NotNeeded => Tone::Plain,
            Alternate::RuledOut | Alternate::Missing => Tone::Bad,
        },
        mark: outcome.mark(),
        title: "alternate".into(),
        aside: format!("→ {}", Exchange::title(name)),
        cells: Vec::new(),
        text: outcome.reason().into(),
        buttons: Vec::new(),
    })
}

/// The shares in order. A long ring is cut down to those around the one that is picked.
fn ring_card(pick @ Pick { ring, slot, .. }: &Pick) -> Row<Msg> {
    const SHOWN: usize = 12;
    let shares = ring.shares();
    let picked = slot.and_then(|slot| shares.iter().position(|it| it.slots.contains(&slot)));
    let start =
        picked.unwrap_or(0).saturating_sub(SHOWN / 2).min(shares.len().saturating_sub(SHOWN));
    let mut cells = Vec::new();
    for (at, share) in shares.iter().enumerate().skip(start).take(SHOWN) {
        cells.push(Cell {
            tone: if picked == Some(at) { Tone::Good } else { Tone::Plain },
            wanted: share.binding.destination.name().to_string(),
            found: format!("{}\n{}", Ring::slots_in_words(share), ring.percent(share)),
        });
    }
    let aside = if shares.len() > SHOWN { "in part, in" } else { "in" };
    Row::Card(Card {
        tone: Tone::Plain,
        mark: "",
        title: "ring".into(),
        aside: format!("{aside} the order of binding"),
        cells,
        text: pick.outcome(),
        buttons: Vec::new(),
    })
}

impl Why<'_> {
    pub(super) fn stop_section(&self, stop: &Stop, leg: &Leg) -> Section<Msg> {
        let mut rows = vec![Content::Text(stop.heading()).into()];
        rows.extend(stop.pick.as_ref().map(ring_card));
        rows.extend(
            stop.verdicts.iter().map(|verdict| self.verdict_card(verdict, leg, &leg.envelope)),
        );
        if stop.total > stop.verdicts.len() {
            rows.push(show_more(stop.total - stop.verdicts.len(), "binding"));
        }
        if let Some((name, outcome)) = &stop.alternate {
            rows.push(alternate_card(name, *outcome));
        }
        if stop.exchange.delays() && leg.envelope.delayed_at.is_none() {
            if !matches!(stop.delay, Delay::For(_)) && self.sources.followed.is_none() {
                rows.extend(self.offer_to_delay(stop.delay));
            }
            rows.push(Row::note(PLUGIN_ENDS));
        }
        Section::plain(rows)
    }

    fn offer_to_delay(&self, delay: Delay) -> Vec<Row<Msg>> {
        let mut draft = (**self.sources.draft).clone();
        draft.headers.insert(X_DELAY, Value::Int(5000));
        let mut rows = vec![Row::button("Try x-delay=5000", ComposerMsg::SetDraft(draft))];
        if delay == Delay::None {
            let text = "It does not wait: that takes a positive x-delay, of up to 49 days.";
            rows.insert(0, Row::note(text));
        }
        rows
    }

    pub(super) fn verdict_card(
        &self,
        verdict: &Verdict,
        leg: &Leg,
        envelope: &Envelope,
    ) -> Row<Msg> {
        let binding = &verdict.binding;
        let tone = if verdict.matched {
            Tone::Good
        } else if verdict.is_open() {
            Tone::Warning
        } else {
            Tone::Bad
        };
        // A past message's exchange may be of another type today.
        let stop = leg.explanation.stops.iter().find(|stop| stop.exchange.name == binding.source);
        let today = self.sources.diagram.scene().type_of(&binding.source);
        Row::Card(Card {
            tone,
            mark: verdict.mark(),
            title: binding_text(
                binding,
                &stop.map_or(today.clone(), |stop| stop.exchange.routing_type()),
            ),
            aside: format!("→ {}", binding.destination.name()),
            cells: cells(verdict.details()),
            text: verdict.sentence(),
            buttons: self.offer_buttons(verdict, leg, envelope),
        })
    }

    fn offer_buttons(&self, verdict: &Verdict, leg: &Leg, envelope: &Envelope) -> Vec<Button<Msg>> {
        let item = Item::Binding(verdict.binding.clone());
        let is_editable = self.sources.allows_edits
            && self.sources.diagram.scene().has(&item)
            && !leg.onward.would_bypass(&verdict.binding);
        let mut buttons = Vec::new();
        // An offer is taken up in today's topology, even for a past message.
        for amendment in self.ask_today(envelope).offers(verdict) {
            let is_possible = match amendment {
                // A dead letter's key and headers are not the publisher's to choose.
                Amendment::Key(_) | Amendment::Headers(_) => envelope.deaths.is_empty(),
                Amendment::Widen(_) | Amendment::Add(_) => is_editable,
            };
            if is_possible {
                let label = amendment.label();
                let binding = verdict.binding.clone();
                let message = envelope.message.clone();
                buttons.push(Button::new(label, WhyMsg::Amend { amendment, binding, message }));
            }
        }
        buttons
    }
}
