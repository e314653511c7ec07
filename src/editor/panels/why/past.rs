//! A past message is explained against the topology that it met, not today's.

use super::Leg;
use crate::broker::{Envelope, MessageId, What};
use crate::document::Provisioned;
use crate::editor::form::{Button, Row, Section};
use crate::editor::{Editor, Tab};
use crate::playback::{Moment, Tone, duration, wording};
use crate::routing::{Route, Router, Via};
use crate::topology::{Binding, Destination, Exchange};
use std::rc::Rc;

/// Of a message that goes round and round, the publish and this many of its last trips are shown.
const LAST_LEGS: usize = 4;

fn departure(moment: &Moment) -> Option<(&Rc<Envelope>, &Rc<Route>)> {
    match &moment.event.what {
        What::Published { envelope, route, .. } | What::DeadLettered { envelope, route, .. } => {
            Some((envelope, route))
        }
        _ => None,
    }
}

/// The document as it was, less what the broker had lost, and with what subscriptions had added.
fn as_it_was(
    built: Provisioned,
    moment: &Moment,
    envelope: &Envelope,
    route: &Route,
) -> (Router, Vec<Rc<Binding>>) {
    let (mut router, mut absent) = (built.broker.into_router(), built.absent);
    let hops = || route.visits.iter().flat_map(|visit| &visit.hops);
    for queue in moment.subscriptions.iter().map(|it| it.destination.name()).chain(&route.queues) {
        router.add_queue(queue.clone());
    }
    moment.subscriptions.iter().for_each(|binding| _ = router.bind(binding));
    let happened = |binding: &Rc<Binding>| {
        hops().any(|hop| matches!(&hop.via, Via::Bindings(all) if all.contains(binding)))
    };
    if router.route(&envelope.exchange, envelope.address()).queues.len() != route.queues.len() {
        for hop in router
            .route(&envelope.exchange, envelope.address())
            .visits
            .into_iter()
            .flat_map(|visit| visit.hops)
        {
            match (hop.via, hop.to) {
                (Via::Bindings(all), _) => {
                    absent.extend(all.into_iter().filter(|it| !happened(it) && router.unbind(it)))
                }
                (Via::QueueName, Destination::Queue(name)) if !route.queues.contains(&name) => {
                    _ = router.remove(&Destination::Queue(name))
                }
                _ => {}
            }
        }
    }
    (router, absent)
}

impl Editor {
    pub(super) fn departures(&self, id: MessageId) -> Vec<&Moment> {
        self.playback
            .journeys
            .of(id)
            .into_iter()
            .flat_map(|it| &it.moments)
            .filter(|it| departure(it).is_some())
            .collect()
    }

    pub(super) fn past_legs(&self, id: MessageId) -> Vec<Leg> {
        let mut moments = self.departures(id);
        moments.drain(
            moments.len().min(1)..moments.len().saturating_sub(LAST_LEGS).max(moments.len().min(1)),
        );
        let legs = moments.into_iter().filter_map(|moment| {
            let (envelope, route) = departure(moment)?;
            let built = moment.vhost.provision();
            let caveats = built.declared().caveats(&built.ask(envelope), route);
            let (router, absent) = as_it_was(built, moment, envelope, route);
            Some(Leg { caveats, ..self.leg(envelope.question(&router, &absent), envelope) })
        });
        legs.collect()
    }

    pub(super) fn why_past(&self, id: MessageId) -> Vec<Section> {
        let mut buttons = vec![
            Button::new("Back to the draft", Editor::light_draft),
            Button::new("Its journey", |editor| editor.show_tab(Tab::Log)),
        ];
        buttons.extend(self.why_not_toggle());
        let mut head = Section::open(format!("Message {id}"), self.outcomes(id));
        let legs = self.legs();
        head.rows.extend(legs.is_empty().then(|| Row::note(self.why_in_brief().1)));
        let mut sections = vec![head.with(Row::Buttons(buttons))];
        sections.extend(self.why_not_section(&legs));
        for leg in legs.iter() {
            let envelope = &leg.envelope;
            let note = match envelope.deaths.first() {
                None => leg.fate().map(String::from),
                Some(death) => Some(format!(
                    "As a dead letter from {}, sent to {}. {}",
                    death.queue,
                    Exchange::title(&envelope.exchange),
                    wording::history(envelope)
                )),
            };
            sections.push(Section::open(
                leg.headline(),
                note.map(Row::note).into_iter().chain(leg.caveat_rows()).collect(),
            ));
            sections.extend(self.leg_sections(leg));
        }
        sections
    }

    /// What went wrong for it, and where it waits now.
    fn outcomes(&self, id: MessageId) -> Vec<Row> {
        let happened = || {
            self.playback
                .journeys
                .of(id)
                .into_iter()
                .flat_map(|it| &it.moments)
                .map(|it| &it.event.what)
        };
        let is_news = |what: &&What| {
            matches!(what, What::Removed { .. } | What::Released { .. })
                || wording::tone(what) == Some(Tone::Bad)
        };
        let mut news: Vec<_> = happened()
            .filter(is_news)
            .filter_map(|what| Some(Row::Note(wording::tone(what)?, wording::sentence(what))))
            .collect();
        news.drain(..news.len().saturating_sub(LAST_LEGS));
        let queues: crate::topology::Set<_> = happened().filter_map(What::queue).cloned().collect();
        news.extend(queues.iter().take(super::LISTED).filter_map(|name| {
            let ready = &self.playback.shown().queue(name)?.ready;
            let (place, copy) = ready.iter().enumerate().find(|(_, it)| it.envelope.id == id)?;
            let head = ready.iter().next()?.envelope.id;
            Some(match self.playback.time_left(name, copy) {
                Some(0) if place > 0 => Row::Note(Tone::Warning, format!("It is overdue, but waits behind message {head} in {name}: only the message at the head expires.")),
                Some(left) => Row::Note(Tone::Good, format!("It is ready in {name}, with {} left.", duration(left))),
                None => Row::Note(Tone::Good, format!("It is ready in {name}.")),
            })
        }));
        news
    }
}
