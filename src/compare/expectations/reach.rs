//! The queues that one message is sure to reach, and those that it only may.

use crate::document::{Caveat, Provisioned};
use crate::explain::Question;
use crate::routing::{Route, Router, Visit};
use crate::topology::{Destination, Map, Name, Set};

/// Why the way on from an exchange, which it names, is not one for sure.
#[derive(Clone)]
pub(super) enum Doubt {
    /// A random exchange picks it.
    Chance(Name),
    /// A delayed exchange holds the message.
    Delay(Name),
    /// A hash picks it, by an order of bindings that the file does not keep.
    Order(Name),
    /// Its routing is not simulated.
    Unknown(Name),
}

pub(super) struct Reach {
    pub route: Route,
    pub sure: Set<Name>,
    /// None of these is sure.
    pub doubtful: Map<Name, Doubt>,
}

impl Reach {
    pub fn of(built: &Provisioned, question: &Question) -> Reach {
        let route = question.router.route(question.exchange, question.address);
        let caveats = built.declared().caveats(question, &route);
        let visits: Map<&Name, &Visit> = route.visits.iter().map(|it| (&it.exchange, it)).collect();
        let mut sure = Set::default();
        let mut doubtful = Map::default();
        for visit in &route.visits {
            let Some(doubt) = doubt_at(visit, &caveats) else { continue };
            let queues = match doubt {
                Doubt::Chance(_) => queues_from(&visit.exchange, &|name| hops(&visits, name)),
                _ => queues_beyond(question.router, &visit.exchange),
            };
            for queue in queues {
                doubtful.entry(queue).or_insert_with(|| doubt.clone());
            }
        }
        let sure_hops = |name: &Name| match visits.get(name).and_then(|it| doubt_at(it, &caveats)) {
            Some(Doubt::Chance(_) | Doubt::Order(_)) => Vec::new(),
            _ => hops(&visits, name),
        };
        sure.extend(queues_from(question.exchange, &sure_hops));
        doubtful.retain(|queue, _| !sure.contains(queue));
        Reach { route, sure, doubtful }
    }
}

fn doubt_at(visit: &Visit, caveats: &[Caveat]) -> Option<Doubt> {
    let name = visit.exchange.clone();
    let is_unordered =
        |it: &Caveat| matches!(it, Caveat::BindingOrder { exchange, .. } if *exchange == name);
    if !visit.simulated {
        Some(Doubt::Unknown(name))
    } else if visit.delay.wait().is_some() {
        Some(Doubt::Delay(name))
    } else if visit.is_undecided {
        Some(Doubt::Chance(name))
    } else if caveats.iter().any(is_unordered) {
        Some(Doubt::Order(name))
    } else {
        None
    }
}

fn hops(visits: &Map<&Name, &Visit>, exchange: &Name) -> Vec<Destination> {
    visits.get(exchange).iter().flat_map(|visit| &visit.hops).map(|hop| hop.to.clone()).collect()
}

/// The queues that any message at all could get to from an exchange.
fn queues_beyond(router: &Router, exchange: &Name) -> Vec<Name> {
    queues_from(exchange, &|name| {
        if router.is_alternate_unknown(name) {
            return router.queues().iter().cloned().map(Destination::Queue).collect();
        }
        let bound = router.bindings_from(name).map(|binding| binding.destination.clone());
        bound.chain(router.alternate(name).cloned().map(Destination::Exchange)).collect()
    })
}

fn queues_from(start: &Name, exits: &dyn Fn(&Name) -> Vec<Destination>) -> Vec<Name> {
    let mut seen = Set::from_iter([Destination::Exchange(start.clone())]);
    let mut queues = Vec::new();
    let mut done = 0;
    while let Some(node) = seen.get_index(done).cloned() {
        done += 1;
        match node {
            Destination::Exchange(name) => seen.extend(exits(&name)),
            Destination::Queue(name) => queues.push(name),
        }
    }
    queues
}
