//! Lights the way that one message takes, and fades the rest.

use super::{ChromeMsg, FocusTarget, Out, Signal, Simulation, TraceMsg};
use crate::broker::{Envelope, EventKind, MessageId};
use crate::onward::Onward;
use crate::playback::{Journey, Path, Playback};
use crate::routing::{Route, Via};
use crate::scene::{Edge, Item};
use crate::topology::{EdgeId, Kind, Link, Message, NodeId, Set};
use std::rc::Rc;

/// How an edge or a label is lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// No message is in the spotlight.
    Plain,
    Match,
    /// The message can come this way later, or by chance.
    Later,
    /// The message came past and did not take it.
    Miss,
    /// The message never came this way.
    Aside,
}

#[derive(Default)]
struct Spotlight {
    taken: Set<Item>,
    visited: Set<NodeId>,
    /// It shows the draft, and so follows edits. A message that was sent does not.
    is_preview: bool,
    /// How many moments of a followed message it shows.
    moments: usize,
    /// What the message can take and visit after its first queues.
    later: Option<Box<Spotlight>>,
}

impl Spotlight {
    fn on_route(
        playback: &Playback,
        envelope: &Rc<Envelope>,
        route: &Route,
        is_preview: bool,
    ) -> Spotlight {
        let mut spotlight = Spotlight { is_preview, ..Spotlight::default() };
        spotlight.add(route);
        if route.visits.iter().any(|visit| visit.is_undecided) {
            // The ways that chance decides are lit as faintly as later ones.
            let mut sure = Route { by_chance: Vec::new(), ..route.clone() };
            sure.visits.retain(|visit| visit.is_sure && !visit.is_undecided);
            spotlight =
                Spotlight { is_preview, later: Some(Box::new(spotlight)), ..Spotlight::default() };
            spotlight.add(&sure);
        }
        for step in
            Onward::of(playback.broker(), playback.vhost(), envelope, route, Onward::FOR_PREVIEW)
                .steps
        {
            let later = spotlight.later.get_or_insert_default();
            if let Some(relay) = step.relay() {
                let consumer = Kind::Consumer.named(&relay.by);
                let delivery =
                    Link::Consume.between(Kind::Queue.named(&step.from), consumer.clone());
                later.taken.insert(Item::Edge(delivery));
                if step.obstacle.is_none() {
                    let exchange = Kind::Exchange.named(&step.envelope.exchange);
                    later.taken.insert(Item::Edge(Link::Publish.between(consumer, exchange)));
                }
            } else if let Some(live) = &step.shovel {
                let (queue, shovel) =
                    (Kind::Queue.named(&live.queue), Kind::Shovel.named(&live.name));
                later.taken.insert(Item::Edge(Link::Consume.between(queue, shovel.clone())));
                let exchange = Kind::Exchange.named(&step.envelope.exchange);
                later.taken.insert(Item::Edge(Link::Publish.between(shovel.clone(), exchange)));
                later.visited.insert(shovel);
            } else if let Some(queue) = step.queue() {
                let exchange = Kind::Exchange.named(&step.envelope.exchange);
                let edge = Link::DeadLetter.between(Kind::Queue.named(queue), exchange);
                later.taken.insert(Item::Edge(edge));
            }
            later.add(&step.route);
        }
        spotlight
    }

    fn on_journey(journey: &Journey, playback: &Playback) -> Spotlight {
        let mut spotlight = Spotlight { moments: journey.event_count(), ..Spotlight::default() };
        for moment in &journey.moments {
            let what = &moment.event.what;
            if let EventKind::Published { route, .. }
            | EventKind::DeadLettered { route, .. }
            | EventKind::DelayEnded { route, .. } = what
            {
                spotlight.add(route);
            }
            if let Some(Path::Along(edge)) = Path::of(what, playback.clients()) {
                spotlight.taken.insert(Item::Edge(edge));
            }
        }
        spotlight
    }

    fn takes(&self, item: &Item, edge: &Edge) -> bool {
        let is_taken = |id: &EdgeId| self.taken.contains(&Item::Edge(id.clone()));
        self.taken.contains(item) || edge.bundled.iter().any(is_taken)
    }

    fn visits_any(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().any(|id| self.visited.contains(id))
    }

    fn add(&mut self, route: &Route) {
        self.visited.extend(route.possible_queues().iter().map(|queue| Kind::Queue.named(queue)));
        for visit in route.visits.iter().filter(|visit| visit.simulated) {
            self.visited.insert(Kind::Exchange.named(&visit.exchange));
            for hop in &visit.hops {
                self.taken.insert(Item::Edge(hop.edge(&visit.exchange)));
                if let Via::Bindings(bindings) = &hop.via {
                    self.taken.extend(bindings.iter().cloned().map(Item::Binding));
                }
            }
        }
    }
}

/// See the module.
#[derive(Default)]
pub struct Trace {
    spotlight: Option<Spotlight>,
    followed: Option<MessageId>,
    /// The simulation's count of edits when this last looked.
    seen_edits: u64,
}

impl Trace {
    /// The past message whose journey is lit.
    pub fn followed(&self) -> Option<MessageId> {
        self.followed
    }

    /// Of an edge as a whole.
    pub fn light(&self, edge: &Edge) -> Light {
        self.light_of(&Item::Edge(edge.id.clone()), edge)
    }

    /// Of one item on an edge. A bundle is lit as the brightest of its edges.
    pub fn light_of(&self, item: &Item, edge: &Edge) -> Light {
        let Some(spotlight) = &self.spotlight else { return Light::Plain };
        let is_passed =
            |id: &EdgeId| id.link == Link::Binding && spotlight.visited.contains(&id.from);
        if spotlight.takes(item, edge) {
            Light::Match
        } else if spotlight.later.as_ref().is_some_and(|later| later.takes(item, edge)) {
            Light::Later
        } else if edge.stands_for().iter().any(is_passed) {
            Light::Miss
        } else {
            Light::Aside
        }
    }

    /// Of a closed group: whether the message comes to one of these nodes, at once or later.
    pub fn light_of_group(&self, nodes: &[NodeId]) -> Light {
        match &self.spotlight {
            Some(lit) if lit.visits_any(nodes) => Light::Match,
            Some(Spotlight { later: Some(later), .. }) if later.visits_any(nodes) => Light::Later,
            _ => Light::Plain,
        }
    }

    pub(super) fn update(
        &mut self,
        msg: TraceMsg,
        simulation: &Simulation,
        draft: &Rc<Message>,
        out: &mut Out,
    ) {
        match msg {
            TraceMsg::Follow(message) => {
                self.clear();
                self.followed = Some(message);
                out.effect(Signal::Followed);
                out.send(ChromeMsg::SetPanelOpen(true));
                out.focus(FocusTarget::Panel);
            }
            TraceMsg::LightDraft => self.light_draft(simulation, draft),
            TraceMsg::LightRoute(envelope, route) => {
                self.followed = None;
                self.spotlight =
                    Some(Spotlight::on_route(simulation.playback(), &envelope, &route, false));
            }
            TraceMsg::RelightDraft => self.relight(simulation, draft),
            TraceMsg::Dim if self.followed.is_some() => {}
            TraceMsg::Dim | TraceMsg::Clear => self.clear(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.followed = None;
        self.spotlight = None;
    }

    pub(super) fn refresh(&mut self, simulation: &Simulation, draft: &Rc<Message>) {
        if self.seen_edits != simulation.edits() {
            self.seen_edits = simulation.edits();
            self.relight(simulation, draft);
        }
        let playback = simulation.playback();
        let Some(journey) = self.followed.and_then(|id| playback.journeys.of(id)) else { return };
        if self.spotlight.as_ref().is_none_or(|lit| lit.moments != journey.event_count()) {
            self.spotlight = Some(Spotlight::on_journey(journey, playback));
        }
    }

    /// After an edit, a past message's way may no longer be there.
    fn relight(&mut self, simulation: &Simulation, draft: &Rc<Message>) {
        if self.spotlight.take().is_some_and(|spotlight| spotlight.is_preview) {
            self.light_draft(simulation, draft);
        }
    }

    fn light_draft(&mut self, simulation: &Simulation, draft: &Rc<Message>) {
        let broker = simulation.playback().broker();
        let (envelope, route) =
            (Rc::new(Envelope::new(0, draft.clone())), broker.preview(draft).ok());
        self.followed = None;
        self.spotlight =
            route.map(|route| Spotlight::on_route(simulation.playback(), &envelope, &route, true));
    }
}
