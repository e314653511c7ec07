//! Works out each trip of the message in question, once for as long as its inputs stand.

use super::{LISTED, Why};
use crate::broker::{Envelope, EventId, MessageId};
use crate::document::{Caveat, Declared, wording};
use crate::explain::{Explanation, Question, WhyNot};
use crate::form::Row;
use crate::onward::{Detour, Onward};
use crate::playback::Tone;
use crate::player::Msg;
use crate::topology::{Binding, Message, Name};
use std::cell::RefCell;
use std::rc::Rc;

/// One trip from an exchange: the publish, or a dead-lettering.
pub(super) struct Leg {
    pub envelope: Rc<Envelope>,
    pub explanation: Explanation,
    pub caveats: Vec<Caveat>,
    pub why_not: Option<WhyNot>,
    /// Where it can go after this trip. Only the publish has that.
    pub onward: Onward,
    pub later_caveats: Vec<Caveat>,
    /// A better answer than `why_not`, by way of dead-lettering.
    pub detour: Option<Detour>,
}

/// All that the legs depend on.
#[derive(PartialEq)]
struct Inputs {
    draft: Rc<Message>,
    /// With the event that began its latest leg.
    followed: Option<(MessageId, Option<EventId>)>,
    scene: u64,
    queue: Option<Name>,
    pages: usize,
}

/// The page redraws far more often than the answer changes.
#[derive(Default)]
pub(super) struct Cache(RefCell<Option<(Inputs, Rc<[Leg]>)>>);

impl Leg {
    pub fn follow_on(&mut self, Declared { broker, vhost, .. }: Declared, absent: &[Rc<Binding>]) {
        let route = &self.explanation.route;
        self.onward = Onward::of(broker, vhost, &self.envelope, route, Onward::FOR_PREVIEW);
        let question = self.envelope.question(broker.router(), absent);
        self.detour =
            self.why_not.as_ref().and_then(|it| self.onward.detour(broker, vhost, question, it));
    }

    /// At once, by chance or by a later step.
    pub fn reaches(&self, queue: &Name) -> bool {
        let route = &self.explanation.route;
        route.queues.contains(queue)
            || route.by_chance.contains(queue)
            || self.onward.step_to(queue).is_some()
    }

    /// A key may be the name of a queue too, so it is marked as a key.
    pub fn headline(&self) -> String {
        let (line, key) =
            (wording::headline(&self.explanation, &self.caveats), &self.explanation.key);
        match line.strip_prefix(&**key) {
            Some(rest) if !key.is_empty() => format!("Key “{key}”{rest}"),
            _ => line,
        }
    }

    pub fn fate(&self) -> Option<&'static str> {
        wording::fate(&self.explanation, &self.caveats, self.envelope.message.mandatory)
    }

    pub fn caveat_rows(&self) -> Vec<Row<Msg>> {
        let listed = self.caveats.iter().take(LISTED);
        let mut rows: Vec<_> = listed.map(|it| Row::toned(Tone::Warning, it.to_string())).collect();
        if self.caveats.len() > LISTED {
            rows.push(Row::note(format!("…and {} more like these.", self.caveats.len() - LISTED)));
        }
        rows
    }
}

impl Why<'_> {
    pub(super) fn legs(&self) -> Rc<[Leg]> {
        let inputs = Inputs {
            draft: self.sources.draft.clone(),
            followed: self.sources.followed.map(|id| (id, self.latest_departure(id))),
            scene: self.sources.diagram.revision(),
            queue: self.panel.queue.clone(),
            pages: self.panel.pages,
        };
        let mut cache = self.panel.cache.0.borrow_mut();
        if let Some((cached_for, legs)) = &*cache
            && *cached_for == inputs
        {
            return legs.clone();
        }
        let legs: Rc<[Leg]> = match self.sources.followed {
            Some(id) => self.past_legs(id).into(),
            None => Rc::from([self.draft_leg()]),
        };
        *cache = Some((inputs, legs.clone()));
        legs
    }

    fn draft_leg(&self) -> Leg {
        let envelope = Rc::new(Envelope::new(0, self.sources.draft.clone()));
        let question = self.ask_today(&envelope);
        let mut leg = self.leg(question, &envelope);
        let declared = self.playback().declared();
        leg.caveats = declared.caveats(&question, &leg.explanation.route);
        leg.follow_on(declared, question.absent);
        leg.later_caveats = leg.onward.caveats(declared, question.absent, &leg.caveats);
        leg.later_caveats.truncate(LISTED);
        leg
    }

    /// About the topology as it is now.
    pub(super) fn ask_today<'e>(&'e self, envelope: &'e Envelope) -> Question<'e> {
        envelope.question(self.playback().broker().router(), &self.sources.diagram.scene().absent)
    }

    /// One with no caveats or later steps yet.
    pub(super) fn leg(&self, question: Question, envelope: &Rc<Envelope>) -> Leg {
        let queue = self.panel.queue.as_ref().filter(|it| question.router.queues().contains(*it));
        Leg {
            envelope: envelope.clone(),
            explanation: question.explain(self.limit()),
            caveats: Vec::new(),
            why_not: queue.map(|queue| question.why_not(queue)),
            onward: Onward::default(),
            later_caveats: Vec::new(),
            detour: None,
        }
    }
}
