//! Verdicts, as the panel shows them.

use super::Leg;
use crate::editor::form::{Button, Card, Cell, Row, Section};
use crate::editor::scene::binding_text;
use crate::editor::{Editor, Item, Request};
use crate::explain::{Alternate, Amendment, Condition, Fit, Outcome, Reason, Step, Stop, Verdict};
use crate::playback::Tone;
use crate::topology::{Binding, Exchange, ExchangeType, Message, Value, plural};
use std::rc::Rc;

pub(super) fn show_more(count: usize, noun: &str) -> Row {
    let label = format!("Show more ({} left)", plural(count, noun));
    Row::Buttons(vec![Button::new(label, |editor| {
        editor.why.pages = (editor.why.pages + 1).min(8)
    })])
}

fn step_cell(step: &Step) -> Cell {
    let or = |text: &str, blank: &str| if text.is_empty() { blank } else { text }.into();
    let (tone, wanted, found) = match step.fit {
        Fit::Same => (Tone::Good, "(empty)", "(empty)"),
        Fit::Hash(0) => (Tone::Plain, "", "(no words)"),
        Fit::Star | Fit::Hash(_) => (Tone::Plain, "", "(empty)"),
        Fit::Differs => (Tone::Bad, "(empty)", "(empty)"),
        Fit::Missing => (Tone::Bad, "(empty)", "(missing)"),
        Fit::Extra => (Tone::Bad, "–", "(empty)"),
    };
    Cell { tone, wanted: or(&step.part, wanted), found: or(&step.taken, found) }
}

fn condition_cell(Condition { name, wanted, outcome }: &Condition) -> Cell {
    let (tone, found) = match outcome {
        Outcome::Met(found) => (Tone::Good, found.to_string()),
        Outcome::Differs(found) => (Tone::Bad, found.to_string()),
        Outcome::Missing(_) => (Tone::Bad, "(missing)".into()),
        Outcome::Ignored => (Tone::Warning, "(ignored)".into()),
    };
    Cell {
        tone,
        wanted: if *wanted == Value::Null {
            format!("{name} present")
        } else {
            format!("{name}={wanted}")
        },
        found,
    }
}

impl Editor {
    pub(super) fn stop_section(&self, stop: &Stop, leg: &Leg) -> Section {
        let mut rows = vec![Row::Text(stop.heading())];
        rows.extend(stop.verdicts.iter().map(|verdict| self.verdict_card(verdict, leg)));
        rows.extend(
            (stop.total > stop.verdicts.len())
                .then(|| show_more(stop.total - stop.verdicts.len(), "binding")),
        );
        if let Some((name, outcome)) = &stop.alternate {
            let tone = match outcome {
                Alternate::Used => Tone::Good,
                Alternate::NotNeeded => Tone::Plain,
                Alternate::RuledOut | Alternate::Missing => Tone::Bad,
            };
            let (title, aside) = ("alternate".into(), format!("→ {}", Exchange::title(name)));
            rows.push(Row::Card(Card {
                tone,
                mark: outcome.mark(),
                title,
                aside,
                cells: Vec::new(),
                text: outcome.reason().into(),
                buttons: Vec::new(),
            }));
        }
        Section::open("", rows)
    }

    pub(super) fn verdict_card(&self, verdict: &Verdict, leg: &Leg) -> Row {
        let (binding, envelope) = (&verdict.binding, &leg.envelope);
        let (cells, kind) = match &verdict.reason {
            Reason::Topic(alignment) => {
                (alignment.0.iter().map(step_cell).collect(), ExchangeType::Topic)
            }
            Reason::Headers { conditions, .. } => {
                (conditions.iter().map(condition_cell).collect(), ExchangeType::Headers)
            }
            Reason::Fanout => (Vec::new(), ExchangeType::Fanout),
            _ => (Vec::new(), ExchangeType::Direct),
        };
        let is_editable =
            self.allows_edits() && self.scene.area_of(&Item::Binding(binding.clone())).is_some();
        // An offer is taken up in today's topology, even for a past message.
        let question = envelope.question(self.playback.broker().router(), &self.scene.absent);
        let offers = question.offers(verdict).into_iter().filter(|it| match it {
            // A dead letter's key and headers are not the publisher's to choose.
            Amendment::Key(_) | Amendment::Headers(_) => envelope.deaths.is_empty(),
            Amendment::Widen(_) | Amendment::Add(_) => is_editable,
        });
        let buttons = offers.map(|amendment| {
            let (binding, message) = (binding.clone(), envelope.message.clone());
            Button::new(amendment.label(), move |editor| {
                editor.attempt(|editor| editor.amend(&amendment, &binding, &message))
            })
        });
        Row::Card(Card {
            tone: if verdict.matched {
                Tone::Good
            } else if verdict.reason == Reason::Unknown {
                Tone::Warning
            } else {
                Tone::Bad
            },
            mark: verdict.mark(),
            title: binding_text(binding, &kind),
            aside: format!("→ {}", binding.destination.name()),
            cells,
            text: verdict.sentence(),
            buttons: buttons.collect(),
        })
    }

    fn amend(
        &mut self,
        amendment: &Amendment,
        binding: &Rc<Binding>,
        message: &Message,
    ) -> Result<(), String> {
        let mut draft = message.clone();
        match amendment {
            Amendment::Key(key) => draft.routing_key = key.clone(),
            Amendment::Headers(headers) => {
                headers.iter().for_each(|(name, value)| draft.headers.insert(name, value.clone()))
            }
            Amendment::Widen(wider) => self.change_binding(binding, |it| *it = wider.clone())?,
            Amendment::Add(new) => self.add_binding(new.clone())?,
        }
        self.compose(draft);
        self.requests.push(Request::FocusPanel);
        self.announce(self.why_in_brief().1);
        Ok(())
    }
}
