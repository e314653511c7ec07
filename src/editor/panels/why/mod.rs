//! The Why panel: the draft's route before it is sent, or a past message's.

mod cards;
mod many_keys;
mod past;
mod why_not;

pub use many_keys::{KeyRow, KeyTable};

use crate::broker::queue::Overflow;
use crate::broker::{Envelope, MessageId};
use crate::document::{Caveat, wording};
use crate::editor::form::{Button, Row, Section};
use crate::editor::{Editor, Item, Popup};
use crate::explain::{Explanation, Question, WhyNot};
use crate::playback::Tone;
use crate::topology::{Binding, Kind, Message, Name};
use std::cell::RefCell;
use std::rc::Rc;

/// How many matches, and as many misses, an exchange lists at first.
const LISTED: usize = 8;

/// One trip from an exchange: the publish, or a dead-lettering.
struct Leg {
    envelope: Rc<Envelope>,
    explanation: Explanation,
    caveats: Vec<Caveat>,
    why_not: Option<WhyNot>,
}

impl Leg {
    fn headline(&self) -> String {
        wording::headline(&self.explanation, &self.caveats)
    }

    fn fate(&self) -> Option<&'static str> {
        wording::fate(&self.explanation, &self.caveats, self.envelope.message.mandatory)
    }

    fn caveat_rows(&self) -> Vec<Row> {
        let listed = self.caveats.iter().take(LISTED);
        let mut rows: Vec<Row> =
            listed.map(|it| Row::Note(Tone::Warning, it.to_string())).collect();
        if self.caveats.len() > LISTED {
            rows.push(Row::note(format!("…and {} more like these.", self.caveats.len() - LISTED)));
        }
        rows
    }
}

/// All that the legs depend on.
#[derive(PartialEq)]
struct Topic {
    draft: Rc<Message>,
    /// With the number of its legs.
    followed: Option<(MessageId, usize)>,
    scene: u64,
    queue: Option<Name>,
    pages: usize,
}

#[derive(Default)]
pub(in crate::editor) struct Why {
    /// The queue of "why not here?".
    queue: Option<Name>,
    /// How often more bindings were asked for.
    pages: usize,
    many_keys: String,
    /// The page redraws far more often than the answer changes.
    answered: RefCell<Option<(Topic, Rc<[Leg]>)>>,
}

impl Editor {
    fn leg(&self, question: Question, envelope: &Rc<Envelope>) -> Leg {
        let queue = self.why.queue.as_ref().filter(|it| question.router.queues().contains(*it));
        let explanation = question.explain(LISTED << (2 * self.why.pages));
        Leg {
            envelope: envelope.clone(),
            caveats: Vec::new(),
            explanation,
            why_not: queue.map(|it| question.why_not(it)),
        }
    }

    fn legs(&self) -> Rc<[Leg]> {
        let followed = self.followed.map(|id| (id, self.departures(id).len()));
        let topic = Topic {
            draft: self.draft().clone(),
            followed,
            scene: self.scene.number,
            queue: self.why.queue.clone(),
            pages: self.why.pages,
        };
        let mut answered = self.why.answered.borrow_mut();
        answered.take_if(|(old, _)| *old != topic);
        let answer = || match self.followed {
            Some(id) => self.past_legs(id).into(),
            None => {
                let envelope = Rc::new(Envelope::new(0, self.draft().clone()));
                let question =
                    envelope.question(self.playback.broker().router(), &self.scene.absent);
                let mut leg = self.leg(question, &envelope);
                leg.caveats = self.playback.declared().caveats(&question, &leg.explanation.route);
                Rc::from([leg])
            }
        };
        answered.get_or_insert_with(|| (topic, answer())).1.clone()
    }

    /// The answer in one line.
    pub fn why_in_brief(&self) -> (Tone, String) {
        match (self.playback.broker().check_publish(self.draft()), self.legs().first()) {
            (Err(refusal), _) if self.followed.is_none() => {
                (Tone::Bad, format!("The broker would refuse it. {refusal}"))
            }
            (_, Some(leg)) => (
                if leg.explanation.route.queues.is_empty() { Tone::Warning } else { Tone::Good },
                leg.headline(),
            ),
            _ => (
                Tone::Plain,
                "This message last moved too long ago for its journey to be kept.".into(),
            ),
        }
    }

    pub fn why(&self) -> Vec<Section> {
        if let Some(id) = self.followed {
            return self.why_past(id);
        }
        if self.awaits_answer() {
            let note =
                Row::note("Answer the lesson's question first. The reasons come here after.");
            return vec![Section::open("", vec![note])];
        }
        if self.scene.nodes.is_empty() {
            return vec![Section::open(
                "",
                vec![Row::note(
                    "Draw an exchange and a queue, then type a routing key. Every binding gets a verdict and a reason here.",
                )],
            )];
        }
        if let Err(refusal) = self.playback.broker().check_publish(self.draft()) {
            let exchange = Kind::Exchange.named(&self.draft().exchange);
            let cause = self.playback.declared().refusal_of(&exchange);
            return vec![Section::open(
                "The broker would refuse this message",
                vec![Row::Note(Tone::Bad, cause.map_or(refusal.into(), |it| it.to_string()))],
            )];
        }
        let leg = &self.legs()[0];
        let mut head = Section::open(leg.headline(), Vec::new());
        head.rows.extend(leg.fate().map(|it| Row::Note(Tone::Bad, it.into())));
        head.rows.extend(leg.caveat_rows());
        head.rows.extend(
            leg.explanation.route.queues.iter().take(LISTED).filter_map(|it| self.lack_of_room(it)),
        );
        let many = Button::new("Many keys…", |editor| editor.popup = Some(Popup::Keys));
        let questions = self.why_not_toggle().into_iter().chain([many]).collect();
        let mut sections = vec![head.with(Row::Buttons(questions))];
        sections.extend(self.why_not_section(&self.legs()));
        sections.extend(self.leg_sections(leg));
        sections
    }

    fn lack_of_room(&self, name: &Name) -> Option<Row> {
        let queue = self.playback.broker().queue(name)?;
        let limit = queue
            .settings
            .max_length
            .filter(|limit| queue.ready.len() as u64 >= *limit && *limit > 0)?;
        let outcome = match queue.settings.overflow {
            Overflow::DropHead => "would push its oldest message out",
            _ => "may be nacked",
        };
        Some(Row::Note(
            Tone::Warning,
            format!("{name} is at its limit of {limit}, so this {outcome}."),
        ))
    }

    fn leg_sections(&self, leg: &Leg) -> Vec<Section> {
        let stops = &leg.explanation.stops;
        let shown = stops.len().min(LISTED << (2 * self.why.pages));
        let rest = (shown < stops.len())
            .then(|| Section::open("", vec![cards::show_more(stops.len() - shown, "exchange")]));
        stops[..shown].iter().map(|stop| self.stop_section(stop, leg)).chain(rest).collect()
    }

    fn why_not_toggle(&self) -> Option<Button> {
        let has_queues = !self.playback.broker().router().queues().is_empty();
        has_queues.then(|| Button::new("Why not…", Editor::toggle_why_not))
    }

    fn add_binding(&mut self, binding: Binding) -> Result<(), String> {
        crate::broker::rules::check_binding(&binding, &self.type_of(&binding.source))?;
        let binding = Rc::new(binding);
        if !self.vhost().bindings.contains(&binding) {
            self.edit(|vhost| vhost.bindings.push(binding.clone()));
        }
        self.reveal(&Item::Binding(binding));
        Ok(())
    }
}
