//! Where the nearest path to a queue breaks.

use super::ruler::Ruler;
use super::{Delay, Question, Verdict};
use crate::routing::{Route, Visit};
use crate::topology::{Binding, Destination, Exchange, Map, Name, Set};
use std::collections::VecDeque;
use std::rc::Rc;

/// Why a message does not reach one queue.
pub struct WhyNot {
    /// The queue that was asked about.
    pub queue: Name,
    /// Where the nearest path to it breaks.
    pub at: Break,
    /// The nodes between the break and the queue.
    pub onward: Vec<Name>,
    /// How many more steps of that path would miss.
    pub further_misses: usize,
}

/// What stops a message on its way to a queue.
pub enum Break {
    /// The message gets there.
    Nowhere,
    /// It gets there if random exchanges happen to pick that way.
    Chance,
    /// This exchange holds it for now.
    Delayed(Name),
    /// This binding does not match, or the broker does not have it.
    Binding(Verdict),
    /// This exchange matched a binding, so its alternate was not used.
    Alternate(Name),
    /// It gets to this exchange, whose routing is not simulated, so nothing can be said.
    Unknown(Name),
    /// No path leads to the queue. With the exchanges that it is bound to.
    NoPath(Vec<Name>),
}

/// One way into a node.
#[derive(Clone)]
struct Inlet {
    exchange: Name,
    /// `None` if the node is the exchange's alternate.
    binding: Option<Rc<Binding>>,
}

impl Inlet {
    fn by(binding: &Rc<Binding>) -> Inlet {
        Inlet { exchange: binding.source.clone(), binding: Some(binding.clone()) }
    }
}

/// The best way from a node to the queue.
struct Path {
    misses: usize,
    /// `None` at the queue itself.
    next: Option<Destination>,
}

/// A step that the message does not take, from an exchange that it visits towards the queue.
struct Gap {
    inlet: Inlet,
    to: Destination,
    further_misses: usize,
    distance: usize,
    /// The message may well take it, since the exchange's routing is unknown.
    is_unknown: bool,
}

impl Gap {
    fn is_nearer_than(&self, other: &Gap) -> bool {
        (self.further_misses, self.distance) < (other.further_misses, other.distance)
    }
}

/// The nodes that lead to the queue, each with its best way there.
type Paths = Map<Destination, Path>;

impl Question<'_> {
    /// Why the message does not reach this queue.
    pub fn why_not(&self, queue: &Name) -> WhyNot {
        let route = self.router.route(self.exchange, self.address);
        let answer =
            |at| WhyNot { queue: queue.clone(), at, onward: Vec::new(), further_misses: 0 };
        let goal = Destination::Queue(queue.clone());
        if route.queues.contains(queue) {
            return answer(Break::Nowhere);
        }
        if route.by_chance.contains(queue) {
            return answer(Break::Chance);
        }
        if self.exchange.is_empty() {
            return answer(Break::Binding(self.judge(&Rc::new(Binding::new("", goal, queue)))));
        }
        let (paths, nearest) = self.search_back(&goal, &route);
        let Some(gap) = nearest else {
            return answer(self.break_without_path(&goal, &route, &paths));
        };
        let path = std::iter::successors(Some(&gap.to), |node| paths[*node].next.as_ref());
        let onward = path.filter(|node| **node != goal).map(|node| node.name().clone()).collect();
        let holds = |it: &Visit| it.exchange == gap.inlet.exchange && it.delay.wait().is_some();
        let at = if route.visits.iter().any(holds) {
            Break::Delayed(gap.inlet.exchange)
        } else if gap.is_unknown {
            Break::Unknown(gap.inlet.exchange)
        } else if let Some(binding) = &gap.inlet.binding {
            Break::Binding(self.judge(binding))
        } else {
            Break::Alternate(gap.inlet.exchange)
        };
        WhyNot { onward, further_misses: gap.further_misses, ..answer(at) }
    }

    /// Searches backwards from the queue, fewest misses first, up to the exchanges of the route.
    fn search_back(&self, goal: &Destination, route: &Route) -> (Paths, Option<Gap>) {
        let visits: Map<&Name, &Visit> =
            route.visits.iter().map(|visit| (&visit.exchange, visit)).collect();
        let unbound = self.unbound_inlets();
        let mut paths = Paths::default();
        let mut pending = VecDeque::from([(goal.clone(), Path { misses: 0, next: None })]);
        let mut nearest: Option<Gap> = None;
        while let Some((node, path)) = pending.pop_front() {
            if paths.contains_key(&node) {
                continue;
            }
            let misses = path.misses;
            paths.insert(node.clone(), path);
            let bound = self.router.bindings_to(&node).map(Inlet::by);
            for inlet in bound.chain(unbound.get(&node).into_iter().flatten().cloned()) {
                let Some(exchange) = self.router.exchange(&inlet.exchange) else { continue };
                let distance = self.distance_of(exchange, inlet.binding.as_deref());
                if let Some(visit) = visits.get(&inlet.exchange) {
                    let is_unknown = !visit.simulated
                        && (inlet.binding.is_none()
                            || visit.delay == Delay::Unreadable
                            || !self.router.simulates(&inlet.exchange));
                    // It may be passed on here, so no other break is sure to stop it.
                    let distance = if is_unknown { 0 } else { distance };
                    let gap = Gap {
                        inlet,
                        to: node.clone(),
                        further_misses: misses,
                        distance,
                        is_unknown,
                    };
                    if nearest.as_ref().is_none_or(|other| gap.is_nearer_than(other)) {
                        nearest = Some(gap);
                    }
                    continue;
                }
                let source = Destination::Exchange(inlet.exchange);
                let next = Some(node.clone());
                if distance == 0 {
                    pending.push_front((source, Path { misses, next }));
                } else {
                    pending.push_back((source, Path { misses: misses + 1, next }));
                }
            }
        }
        (paths, nearest)
    }

    /// The answer where no exchange of the route is known to lead to the queue.
    fn break_without_path(&self, goal: &Destination, route: &Route, paths: &Paths) -> Break {
        // An alternate exchange that is unknown may be any that leads to the queue.
        for visit in &route.visits {
            if !visit.simulated
                && visit.delay != Delay::Unreadable
                && self.router.simulates(&visit.exchange)
            {
                return Break::Unknown(visit.exchange.clone());
            }
        }
        // A binding that the broker lacks is the likeliest cause of there being no path.
        for binding in self.absent {
            if paths.contains_key(&binding.destination) {
                return Break::Binding(self.judge(binding));
            }
        }
        let feeders: Set<Name> =
            self.router.bindings_to(goal).map(|binding| binding.source.clone()).collect();
        Break::NoPath(feeders.into_iter().collect())
    }

    /// The ways in that are not the router's bindings: alternates, and bindings that are absent.
    fn unbound_inlets(&self) -> Map<Destination, Vec<Inlet>> {
        let mut inlets = Map::<Destination, Vec<Inlet>>::default();
        for exchange in self.router.exchanges() {
            if let Some(alternate) = self.router.alternate(&exchange.name) {
                let inlet = Inlet { exchange: exchange.name.clone(), binding: None };
                inlets.entry(Destination::Exchange(alternate.clone())).or_default().push(inlet);
            }
        }
        for binding in self.absent {
            inlets.entry(binding.destination.clone()).or_default().push(Inlet::by(binding));
        }
        inlets
    }

    /// 0 if a message that got to the exchange would go this way.
    fn distance_of(&self, exchange: &Exchange, binding: Option<&Binding>) -> usize {
        const UNUSED_ALTERNATE: usize = 12;
        let mut ruler = Ruler::new(self, exchange);
        if let Some(binding) = binding {
            return ruler.distance(binding) + usize::from(!self.router.is_bound(binding));
        }
        let mut bindings = self.router.bindings_from(&exchange.name);
        let has_match = bindings.any(|binding| ruler.distance(binding) == 0);
        if has_match { UNUSED_ALTERNATE } else { 0 }
    }
}
