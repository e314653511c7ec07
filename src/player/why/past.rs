//! A past message is explained against the topology that it met, not today's.

use super::legs::Leg;
use super::{LISTED, Why, WhyAnswer};
use crate::broker::{Envelope, EventId, EventKind, MessageId};
use crate::document::Provisioned;
use crate::form::{Button, Row, Section};
use crate::playback::{Moment, ShownQueue, Tone, duration, wording};
use crate::player::{Msg, TraceMsg};
use crate::routing::{Route, Router, Via};
use crate::topology::{Binding, Destination, Exchange, Name, Set};
use std::rc::Rc;

/// Of a message that goes round and round, the publish and this many of its last trips are shown.
const LAST_LEGS: usize = 4;

/// A moment at which a message set off from an exchange.
pub(super) struct Departure<'a> {
    moment: &'a Moment,
    envelope: &'a Rc<Envelope>,
    route: &'a Route,
}

impl Departure<'_> {
    /// The document as it was, less what the broker had lost, and with what subscriptions had added.
    /// Also gives the bindings that the broker did not have.
    fn topology(&self, built: Provisioned) -> (Router, Vec<Rc<Binding>>) {
        let mut absent = built.absent;
        let mut router = built.broker.into_router();
        for queue in &self.route.queues {
            router.add_queue(queue.clone());
        }
        for binding in self.moment.subscriptions.iter() {
            router.add_queue(binding.destination.name().clone());
            router.bind(binding);
        }
        // A ring depends on all that happened before, so it is the one that the message met.
        for visit in &self.route.visits {
            let Some(ring) = &visit.ring else { continue };
            let live = ring.shares().iter().filter(|share| share.is_bound());
            let live: Set<Destination> = live.map(|it| it.binding.destination.clone()).collect();
            let bound: Vec<_> = router.bindings_from(&visit.exchange).cloned().collect();
            for binding in bound {
                if !live.contains(&binding.destination) && router.unbind(&binding) {
                    absent.push(binding);
                }
            }
            router.deal_slots(&visit.exchange, &ring.bindings());
        }
        let expected = router.route(self.envelope.entrance(), self.envelope.address());
        if expected.queues.len() == self.route.queues.len() {
            return (router, absent);
        }
        for hop in expected.visits.into_iter().flat_map(|visit| visit.hops) {
            match (hop.via, hop.to) {
                (Via::Bindings(bindings), _) => {
                    for binding in bindings {
                        if !self.took(&binding) && router.unbind(&binding) {
                            absent.push(binding);
                        }
                    }
                }
                (Via::QueueName, Destination::Queue(name))
                    if !self.route.queues.contains(&name) =>
                {
                    router.remove(&Destination::Queue(name));
                }
                _ => {}
            }
        }
        (router, absent)
    }

    fn took(&self, binding: &Rc<Binding>) -> bool {
        let mut hops = self.route.visits.iter().flat_map(|visit| &visit.hops);
        hops.any(|hop| matches!(&hop.via, Via::Bindings(bindings) if bindings.contains(binding)))
    }
}

impl Why<'_> {
    fn moments(&self, id: MessageId) -> &[Moment] {
        self.playback().journeys.of(id).map_or(&[], |journey| &journey.moments)
    }

    pub(super) fn latest_departure(&self, id: MessageId) -> Option<EventId> {
        self.departures(id).iter().map(|departure| departure.moment.event.id).max()
    }

    fn departures(&self, id: MessageId) -> Vec<Departure<'_>> {
        let mut departures = Vec::new();
        for moment in self.moments(id) {
            if let EventKind::Published { envelope, route, .. }
            | EventKind::DelayEnded { envelope, route, .. }
            | EventKind::DeadLettered { envelope, route, .. } = &moment.event.what
            {
                departures.push(Departure { moment, envelope, route });
            }
        }
        departures
    }

    pub(super) fn past_legs(&self, id: MessageId) -> Vec<Leg> {
        let mut departures = self.departures(id);
        if departures.len() > 1 + LAST_LEGS {
            departures.drain(1..departures.len() - LAST_LEGS);
        }
        let mut legs = Vec::new();
        for departure in departures {
            let envelope = departure.envelope;
            let built = departure.moment.vhost.provision();
            let caveats = built.declared().caveats(&built.ask(envelope), departure.route);
            // Its later steps need the queues' settings, which the router alone does not have.
            let follows_on = legs.is_empty() && self.panel.queue.is_some();
            let whole = follows_on.then(|| departure.moment.vhost.provision());
            let (router, absent) = departure.topology(built);
            let mut leg =
                Leg { caveats, ..self.leg(envelope.question(&router, &absent), envelope) };
            if let Some(whole) = whole {
                leg.follow_on(whole.declared(), &whole.absent);
            }
            legs.push(leg);
        }
        legs
    }

    pub(super) fn past_answer(&self, id: MessageId, offers_binding: bool) -> WhyAnswer {
        let legs = self.legs();
        let mut rows = self.mishaps(id);
        rows.extend(self.whereabouts(id));
        rows.extend(self.gaps(id, &legs));
        if legs.is_empty() {
            rows.push(Row::note(self.in_brief().1));
        }
        let mut buttons = vec![
            Button::new("Back to the draft", TraceMsg::LightDraft),
            Button::new("Its journey", TraceMsg::Follow(id)),
        ];
        buttons.extend(self.why_not_toggle(&legs));
        rows.push(Row::Buttons(buttons));

        let mut stops = Vec::new();
        for leg in legs.iter() {
            stops.push(leg_head(leg));
            stops.extend(self.leg_sections(leg));
        }
        WhyAnswer {
            head: vec![Section::open(format!("Message {id}"), rows)],
            why_not: self.why_not_section(&legs, offers_binding),
            stops,
        }
    }

    /// Says what the answer leaves out of a long journey.
    fn gaps(&self, id: MessageId, legs: &[Leg]) -> Vec<Row<Msg>> {
        let Some(journey) = self.playback().journeys.of(id) else { return Vec::new() };
        let mut rows = Vec::new();
        let envelopes = journey.moments.iter().filter_map(|moment| moment.event.what.envelope());
        let trips = envelopes.map(|envelope| death_count(envelope)).max().unwrap_or(0);
        let shown = legs
            .iter()
            .filter(|leg| !leg.envelope.deaths.is_empty() && leg.envelope.delayed_at.is_none())
            .count();
        if trips > shown as u64 {
            rows.push(Row::note(wording::trips_left_out(shown, trips)));
        } else if self.departures(id).len() > legs.len() {
            rows.push(Row::note(format!("Below are its publish and its last {LAST_LEGS} trips.")));
        }
        if journey.left_out > 0 {
            rows.push(Row::note(wording::left_out(journey.left_out)));
        }
        rows
    }

    /// The last few things that went wrong for it, or ended a stay.
    fn mishaps(&self, id: MessageId) -> Vec<Row<Msg>> {
        let mut rows = Vec::new();
        for what in self.moments(id).iter().map(|moment| &moment.event.what) {
            let Some(tone) = wording::tone(what) else { continue };
            if tone == Tone::Bad
                || matches!(
                    what,
                    EventKind::Removed { .. }
                        | EventKind::Released { .. }
                        | EventKind::Held { .. }
                        | EventKind::Replied { .. }
                )
            {
                rows.push(Row::toned(tone, wording::sentence(what)));
            }
        }
        rows.split_off(rows.len().saturating_sub(LAST_LEGS))
    }

    /// Where it waits now.
    fn whereabouts(&self, id: MessageId) -> Vec<Row<Msg>> {
        let queues: Set<&Name> =
            self.moments(id).iter().filter_map(|moment| moment.event.what.queue()).collect();
        queues.into_iter().take(LISTED).filter_map(|queue| self.wait_in(queue, id)).collect()
    }

    fn wait_in(&self, queue: &Name, id: MessageId) -> Option<Row<Msg>> {
        let ShownQueue { ready, held, .. } = self.playback().shown().queue(queue)?;
        if held.iter().any(|copy| copy.envelope.id == id) {
            return Some(Row::toned(Tone::Warning, format!("It is still held in {queue}.")));
        }
        let copy = ready.iter().find(|copy| copy.envelope.id == id)?;
        let head = ready.iter().next()?.envelope.id;
        Some(match self.playback().time_left(queue, copy) {
            Some(0) if head != id => Row::toned(
                Tone::Warning,
                format!(
                    "It is overdue, but waits behind message {head} in {queue}: \
                     only the message at the head expires."
                ),
            ),
            Some(left) => {
                let text = format!("It is ready in {queue}, with {} left.", duration(left));
                Row::toned(Tone::Good, text)
            }
            None => Row::toned(Tone::Good, format!("It is ready in {queue}.")),
        })
    }
}

fn death_count(envelope: &Envelope) -> u64 {
    envelope.deaths.iter().map(|death| death.count).sum()
}

fn leg_head(leg: &Leg) -> Section<Msg> {
    let envelope = &leg.envelope;
    let mut rows = Vec::new();
    if let Some(exchange) = &envelope.delayed_at {
        rows.push(Row::note(format!("After its wait at {exchange}.")));
    } else if let Some(death) = envelope.deaths.first() {
        rows.push(Row::note(format!(
            "As a dead letter from {}, sent to {}. {}",
            death.queue,
            Exchange::title(&envelope.exchange),
            wording::history(envelope)
        )));
    } else {
        let relay = envelope.relay.as_ref();
        rows.extend(relay.map(|relay| Row::note(wording::published(&relay.by, envelope))));
        rows.extend(leg.fate().map(Row::note));
    }
    rows.extend(leg.caveat_rows());
    Section::open(leg.headline(), rows)
}
