//! "Why not here?", asked of one queue.

use super::Why;
use super::legs::Leg;
use crate::explain::{Break, WhyNot, binding_for};
use crate::form::{Button, Control, Field, Row, Section};
use crate::playback::Tone;
use crate::player::{Msg, WhyMsg};
use crate::topology::{Destination, Exchange, Kind, Name};

/// Past this, a menu is no way to find a queue: it is selected on the canvas.
const MENU_LIMIT: usize = 300;

impl Why<'_> {
    /// Opens the question on a queue that the message does not reach, or closes it.
    pub(super) fn why_not_toggle(&self, legs: &[Leg]) -> Option<Button<Msg>> {
        let queues = self.playback().broker().router().queues();
        let is_reached = |name| legs.iter().any(|leg| leg.explanation.route.queues.contains(name));
        let missed = queues.iter().take(MENU_LIMIT).find(|name| !is_reached(name));
        let first = missed.or(queues.first())?;
        let is_open =
            self.panel.queue.as_ref().is_some_and(|queue| self.can_ask_about(queue, legs));
        let queue = if is_open { None } else { Some(first.clone()) };
        Some(Button::new("Why not…", WhyMsg::AskWhyNot(queue)))
    }

    fn can_ask_about(&self, queue: &Name, legs: &[Leg]) -> bool {
        let exists = self.playback().broker().queue(queue).is_some();
        let is_refused = self.playback().refusal(&Kind::Queue.named(queue)).is_some();
        legs.iter().any(|leg| exists || is_refused || leg.why_not.is_some())
    }

    pub(super) fn why_not_section(
        &self,
        legs: &[Leg],
        offers_binding: bool,
    ) -> Option<Section<Msg>> {
        let queue = self.panel.queue.as_ref().filter(|queue| self.can_ask_about(queue, legs))?;
        // Of a message that was dead-lettered, the trip that comes nearest gives the answer.
        let answers = legs.iter().filter_map(|leg| Some((leg, leg.why_not.as_ref()?)));
        let nearest = answers.min_by_key(|(_, answer)| match answer.at {
            Break::Nowhere => 0,
            Break::NoPath(_) => usize::MAX,
            _ => 1 + answer.further_misses,
        });
        let mut rows = vec![self.queue_menu(queue)];
        if let Some((leg, answer)) = nearest {
            rows.extend(self.why_not_rows(leg, answer, offers_binding));
        } else if let Some(cause) = self.playback().declared().refusal_of(&Kind::Queue.named(queue))
        {
            rows.push(Row::toned(Tone::Bad, cause.to_string()));
        } else {
            rows.push(Row::toned(Tone::Bad, format!("{queue} did not exist at the time.")));
        }
        Some(Section::plain(rows))
    }

    fn why_not_rows(&self, leg: &Leg, answer: &WhyNot, offers_binding: bool) -> Vec<Row<Msg>> {
        let mut text = answer.sentence(&leg.envelope.exchange);
        if let Some(death) = leg.envelope.deaths.first() {
            text += &format!(" That is as a dead letter from {}.", death.queue);
        }
        let (tone, remedy) = match &answer.at {
            Break::Nowhere => (Tone::Good, None),
            Break::Unknown(_) => (Tone::Warning, None),
            Break::Binding(verdict) => (Tone::Bad, Some(self.verdict_card(verdict, leg))),
            Break::NoPath(_) if !offers_binding => (Tone::Bad, None),
            Break::NoPath(_) | Break::Alternate(_) => {
                (Tone::Bad, self.offer_to_bind(&answer.queue, leg))
            }
        };
        [Row::toned(tone, text)].into_iter().chain(remedy).collect()
    }

    fn queue_menu(&self, chosen: &Name) -> Row<Msg> {
        let queues = self.playback().broker().router().queues();
        let mut names: Vec<&str> = queues.iter().take(MENU_LIMIT).map(|name| &**name).collect();
        if !names.contains(&&**chosen) {
            names.push(chosen);
        }
        let field =
            Field::new("why-not", "Why not here?", Control::one_of(&names), &**chosen, |value| {
                WhyMsg::AskWhyNot(value.filled().map(Name::from)).into()
            });
        field.into()
    }

    fn offer_to_bind(&self, queue: &Name, Leg { envelope, .. }: &Leg) -> Option<Row<Msg>> {
        let vhost = self.sources.simulation.vhost();
        if !self.sources.allows_edits || vhost.queue(queue).is_none() {
            return None;
        }
        let exchange = vhost.any_exchange(&envelope.exchange)?;
        let binding =
            binding_for(&exchange, Destination::Queue(queue.clone()), envelope.address())?;
        let label = format!("Bind it to {}", Exchange::title(&binding.source));
        Some(Row::button(label, WhyMsg::Bind { binding, message: envelope.message.clone() }))
    }
}
