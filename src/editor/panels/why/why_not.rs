//! "Why not here?", asked of one queue.

use super::Leg;
use crate::editor::form::{Button, Control, Field, Row, Section};
use crate::editor::{Editor, Request, Tab};
use crate::explain::{Break, binding_for};
use crate::playback::Tone;
use crate::topology::{Destination, Exchange, Kind, Name};

/// Past this, a menu is no way to find a queue: it is selected on the canvas.
const MENU_LIMIT: usize = 300;

impl Editor {
    pub fn ask_why_not(&mut self, queue: Option<Name>) {
        self.why.queue = queue;
        self.show_tab(Tab::Why);
        if self.followed.is_none() {
            self.light_draft();
        }
    }

    pub(in crate::editor) fn ask_about_selection(&mut self) {
        let queue = self.selected_node().filter(|it| it.kind == Kind::Queue);
        self.why.queue = queue.map(|it| it.name.clone());
    }

    /// Starts with a queue that the message does not reach.
    pub(super) fn toggle_why_not(&mut self) {
        let (legs, queues) = (self.legs(), self.playback.broker().router().queues());
        let is_missed =
            |name: &&Name| legs.iter().all(|it| !it.explanation.route.queues.contains(name));
        let first = queues.iter().take(MENU_LIMIT).find(is_missed).or(queues.first());
        let is_open = self.why_not_section(&legs).is_some();
        self.ask_why_not(first.filter(|_| !is_open).cloned());
    }

    /// For the inspector of a queue.
    pub(in crate::editor) fn why_not_button(&self, queue: &Name) -> Row {
        let queue = queue.clone();
        Row::Buttons(vec![Button::new("Why not here?", move |editor| {
            editor.ask_why_not(Some(queue.clone()));
            editor.requests.push(Request::FocusPanel);
        })])
    }

    /// Of a message that was dead-lettered, the trip that comes nearest gives the answer.
    pub(super) fn why_not_section(&self, legs: &[Leg]) -> Option<Section> {
        let queue = self.why.queue.as_ref()?;
        if let Some(cause) = self.playback.declared().refusal_of(&Kind::Queue.named(queue)) {
            let rows = vec![self.queue_menu(queue), Row::Note(Tone::Bad, cause.to_string())];
            return Some(Section::open("", rows));
        }
        let answers = legs.iter().filter_map(|leg| Some((leg, leg.why_not.as_ref()?)));
        let nearest = answers.min_by_key(|(_, it)| match it.at {
            Break::Nowhere => 0,
            Break::NoPath(_) => usize::MAX,
            _ => 1 + it.further_misses,
        });
        let rows = match nearest {
            None if !self.playback.broker().router().queues().contains(queue) => return None,
            None if legs.is_empty() => return None,
            None => vec![Row::Note(Tone::Bad, format!("{queue} did not exist at the time."))],
            Some((leg, answer)) => {
                let tone = match answer.at {
                    Break::Nowhere => Tone::Good,
                    Break::Unknown(_) => Tone::Warning,
                    _ => Tone::Bad,
                };
                let mut text = answer.sentence(&leg.envelope.exchange);
                if let Some(death) = leg.envelope.deaths.first() {
                    text += &format!(" That is as a dead letter from {}.", death.queue);
                }
                let slips = match answer.at {
                    Break::Nowhere => Vec::new(),
                    _ => self.near_misses(&Kind::Queue.named(queue)),
                };
                let remedy = match &answer.at {
                    Break::NoPath(_) if !slips.is_empty() => None,
                    Break::Binding(verdict) => Some(self.verdict_card(verdict, leg)),
                    Break::Alternate(_) | Break::NoPath(_) => self.offer_to_bind(queue, leg),
                    Break::Nowhere | Break::Unknown(_) => None,
                };
                [Row::Note(tone, text)].into_iter().chain(remedy).chain(slips).collect()
            }
        };
        Some(Section::open("", [self.queue_menu(queue)].into_iter().chain(rows).collect()))
    }

    fn queue_menu(&self, chosen: &Name) -> Row {
        let queues = || self.playback.broker().router().queues().iter().take(MENU_LIMIT);
        let unlisted = queues().all(|it| it != chosen).then_some(chosen);
        let choices = queues().chain(unlisted).map(|it| (it.to_string(), it.to_string())).collect();
        let field =
            Field::new("Why not here?", Control::Choice(choices), &**chosen, |editor, value| {
                editor.ask_why_not(value.filled().map(Name::from));
                Ok(())
            });
        field.into()
    }

    fn offer_to_bind(&self, queue: &Name, Leg { envelope, .. }: &Leg) -> Option<Row> {
        let exchange = self.vhost().any_exchange(&envelope.exchange)?;
        self.vhost().queue(queue).filter(|_| self.allows_edits())?;
        let binding =
            binding_for(&exchange, Destination::Queue(queue.clone()), envelope.address())?;
        let message = envelope.message.clone();
        let label = format!("Bind it to {}", Exchange::title(&binding.source));
        Some(Row::Buttons(vec![Button::new(label, move |editor| {
            editor.attempt(|editor| editor.add_binding(binding.clone()));
            editor.compose((*message).clone());
            editor.requests.push(Request::FocusPanel);
        })]))
    }
}
