//! Lights the way that one message takes, and fades the rest.

use super::scene::Edge;
use super::{Editor, Item};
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
}

impl Spotlight {
    pub(super) fn on(route: &Route, is_preview: bool) -> Spotlight {
        let mut spotlight = Spotlight { is_preview, ..Spotlight::default() };
        for visit in route.visits.iter().filter(|visit| visit.simulated) {
            spotlight.visited.insert(Kind::Exchange.named(&visit.exchange));
            for hop in &visit.hops {
                spotlight.taken.insert(Item::Edge(hop.edge(&visit.exchange)));
                if let Via::Bindings(bindings) = &hop.via {
                    spotlight.taken.extend(bindings.iter().cloned().map(Item::Binding));
                }
            }
        }
        spotlight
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
    /// How an edge is lit, and each of its labels.
    pub fn lights(&self, edge: &Edge) -> (Light, Vec<Light>) {
        let light = |item: &Item| {
            self.spotlight.as_ref().map_or(Light::Plain, |it| it.light(item, &edge.id))
        };
        (
            light(&Item::Edge(edge.id.clone())),
            edge.labels.iter().map(|label| light(&label.item)).collect(),
        )
    }

    pub(super) fn light_draft(&mut self) {
        self.spotlight = self.preview().ok().map(|route| Spotlight::on(&route, true));
    }

    /// After an edit, a past message's way may no longer be there.
    pub(super) fn relight(&mut self) {
        if self.spotlight.take().is_some_and(|spotlight| spotlight.is_preview) {
            self.light_draft();
        }
    }
}
