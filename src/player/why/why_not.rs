//! "Why not here?", asked of one queue.

use super::Why;
use super::legs::Leg;
use crate::broker::Envelope;
use crate::explain::{Break, WhyNot, binding_for};
use crate::form::{Button, Control, Field, Row, Section};
use crate::onward::{Detour, occasion, on_arrival};
use crate::playback::Tone;
use crate::player::{Msg, WhyMsg};
use crate::topology::{Destination, Exchange, Kind, Name};

/// Past this, a menu is no way to find a queue: it is selected on the canvas.
const MENU_LIMIT: usize = 300;

impl Why<'_> {
    /// Opens the question on a queue that the message does not reach, or closes it.
    pub(super) fn why_not_toggle(&self, legs: &[Leg]) -> Option<Button<Msg>> {
        let queues = self.playback().broker().router().queues();
        let is_reached = |name| legs.iter().any(|leg| leg.reaches(name));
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
            Break::Delayed(_) => usize::MAX - 1,
            Break::NoPath(_) => usize::MAX,
            _ => 1 + answer.further_misses,
        });
        let mut rows = vec![self.queue_menu(queue)];
        let has_arrived = nearest.is_some_and(|(_, it)| matches!(it.at, Break::Nowhere));
        if let Some(Leg { detour: Some(detour), why_not: Some(direct), .. }) = legs.first()
            && !has_arrived
            // Where a dead letter has really been says more than where one might go.
            && (legs.len() == 1 || !matches!(detour, Detour::Breaks(..)))
        {
            rows.extend(self.detour_rows(&legs[0], detour, direct, offers_binding));
        } else if let Some((leg, answer)) = nearest {
            rows.extend(self.why_not_rows(leg, answer, offers_binding));
            rows.extend(leg.onward.shortfall().filter(|_| !has_arrived).map(Row::note));
        } else if let Some(cause) = self.playback().declared().refusal_of(&Kind::Queue.named(queue))
        {
            rows.push(Row::toned(Tone::Bad, cause.to_string()));
        } else {
            rows.push(Row::toned(Tone::Bad, format!("{queue} did not exist at the time.")));
        }
        if has_arrived || legs.iter().any(|leg| leg.reaches(queue)) {
            rows.extend(on_arrival(self.playback().declared(), queue).map(Row::note));
        }
        Some(Section::plain(rows))
    }

    fn why_not_rows(&self, leg: &Leg, answer: &WhyNot, offers_binding: bool) -> Vec<Row<Msg>> {
        let text = answer.sentence(leg.envelope.entrance()) + &occasion(&leg.envelope);
        let remedy = self.remedy(leg, &leg.envelope, answer, offers_binding);
        [Row::toned(tone(answer), text)].into_iter().chain(remedy).collect()
    }

    fn detour_rows(
        &self,
        leg: &Leg,
        detour: &Detour,
        direct: &WhyNot,
        offers_binding: bool,
    ) -> Vec<Row<Msg>> {
        let (mut tone, remedy) = match detour {
            Detour::Arrives(_) => (Tone::Good, None),
            Detour::Breaks(step, answer) => {
                let envelope = &leg.onward.steps[*step].envelope;
                (tone(answer), self.remedy(leg, envelope, answer, offers_binding))
            }
            Detour::MissesFeeder(answer, _) => {
                (tone(answer), self.remedy(leg, &leg.envelope, answer, offers_binding))
            }
            Detour::OnlyFrom(..) => (Tone::Bad, None),
        };
        let mut rows = Vec::new();
        for line in leg.onward.tell(detour, direct, &leg.envelope.exchange) {
            rows.push(Row::toned(std::mem::replace(&mut tone, Tone::Plain), line));
        }
        rows.extend(remedy);
        rows
    }

    /// `envelope` is the leg's own, or that of one of its later steps.
    fn remedy(
        &self,
        leg: &Leg,
        envelope: &Envelope,
        answer: &WhyNot,
        offers_binding: bool,
    ) -> Option<Row<Msg>> {
        match &answer.at {
            Break::Nowhere | Break::Chance | Break::Delayed(_) | Break::Unknown(_) => None,
            Break::Binding(verdict) => Some(self.verdict_card(verdict, leg, envelope)),
            Break::NoPath(_) if !offers_binding => None,
            Break::NoPath(_) | Break::Alternate(_) => self.offer_to_bind(&answer.queue, envelope),
        }
    }

    /// Chooses the queue that is asked about.
    pub(super) fn queue_menu(&self, chosen: &Name) -> Row<Msg> {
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

    fn offer_to_bind(&self, queue: &Name, envelope: &Envelope) -> Option<Row<Msg>> {
        let vhost = self.sources.simulation.vhost();
        if !self.sources.allows_edits || vhost.queue(queue).is_none() {
            return None;
        }
        let exchange = vhost.any_exchange(envelope.entrance())?;
        let binding =
            binding_for(&exchange, Destination::Queue(queue.clone()), envelope.address())?;
        let label = format!("Bind it to {}", Exchange::title(&binding.source));
        Some(Row::button(label, WhyMsg::Bind { binding, message: envelope.message.clone() }))
    }
}

fn tone(answer: &WhyNot) -> Tone {
    match answer.at {
        Break::Nowhere => Tone::Good,
        Break::Chance | Break::Delayed(_) | Break::Unknown(_) => Tone::Warning,
        _ => Tone::Bad,
    }
}
