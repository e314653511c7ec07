//! Lights the way that one message takes, and fades the rest.

use crate::broker::{MessageId, What};
use crate::editor::scene::{Edge, Label};
use crate::editor::{Editor, Item, Request, Tab};
use crate::playback::{Journey, Path};
use crate::routing::{Route, Via};
use crate::topology::{EdgeId, Kind, Link, NodeId, Set};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// No message is in the spotlight.
    Plain,
    Match,
    /// The message came past and did not take it.
    Miss,
    /// The message never came this way.
    Aside,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spotlight {
    taken: Set<Item>,
    visited: Set<NodeId>,
    /// It shows the draft, and so follows edits. A message that was sent does not.
    is_preview: bool,
    /// How many moments of a followed message it shows.
    moments: usize,
}

impl Spotlight {
    pub(in crate::editor) fn on(route: &Route, is_preview: bool) -> Spotlight {
        let mut spotlight = Spotlight { is_preview, ..Spotlight::default() };
        spotlight.add(route);
        spotlight
    }

    fn add(&mut self, route: &Route) {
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

    fn light(&self, item: &Item, edge: &EdgeId) -> Light {
        if self.taken.contains(item) {
            Light::Match
        } else if edge.link == Link::Binding && self.visited.contains(&edge.from) {
            Light::Miss
        } else {
            Light::Aside
        }
    }
}

impl Editor {
    pub fn light(&self, edge: &Edge) -> Light {
        self.spotlight
            .as_ref()
            .map_or(Light::Plain, |it| it.light(&Item::Edge(edge.id.clone()), &edge.id))
    }

    pub fn label_lights(&self, edge: &Edge) -> Vec<Light> {
        let light = |label: &Label| {
            self.spotlight.as_ref().map_or(Light::Plain, |it| it.light(&label.item, &edge.id))
        };
        edge.labels.iter().map(light).collect()
    }

    /// Lights a message's whole journey, and lists it.
    pub fn follow(&mut self, message: MessageId) {
        (self.followed, self.spotlight) = (Some(message), None);
        self.show_tab(Tab::Log);
        self.requests.push(Request::FocusPanel);
        self.light_journey();
    }

    pub fn unfollow(&mut self) {
        (self.followed, self.spotlight) = (None, None);
    }

    /// The journey is `None` once it is too long ago.
    pub fn followed(&self) -> Option<(MessageId, Option<&Journey>)> {
        self.followed.map(|id| (id, self.playback.journeys.of(id)))
    }

    pub(in crate::editor) fn light_journey(&mut self) {
        let Some((_, Some(journey))) = self.followed() else { return };
        let moments = journey.moments.len();
        if self.spotlight.as_ref().is_some_and(|it| it.moments == moments) {
            return;
        }
        let mut spotlight = Spotlight { moments, ..Spotlight::default() };
        for what in journey.moments.iter().map(|it| &it.event.what) {
            if let What::Published { route, .. } | What::DeadLettered { route, .. } = what {
                spotlight.add(route);
            }
            if let Some(Path::Along(edge)) = Path::of(what, self.playback.clients()) {
                spotlight.taken.insert(Item::Edge(edge));
            }
        }
        self.spotlight = Some(spotlight);
    }

    pub(in crate::editor) fn light_draft(&mut self) {
        self.followed = None;
        self.spotlight = self.preview().ok().map(|route| Spotlight::on(&route, true));
    }

    /// After an edit, a past message's way may no longer be there.
    pub(in crate::editor) fn relight(&mut self) {
        if self.spotlight.take().is_some_and(|spotlight| spotlight.is_preview) {
            self.light_draft();
        }
    }
}
