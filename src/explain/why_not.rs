//! Where the nearest path to a queue breaks.

use super::ruler::Ruler;
use super::{Question, Verdict};
use crate::topology::{Binding, Destination, Exchange, Map, Name, Set};
use std::collections::VecDeque;
use std::rc::Rc;

pub struct WhyNot {
    pub queue: Name,
    pub at: Break,
    /// The nodes between the break and the queue.
    pub onward: Vec<Name>,
    /// How many more steps of that path would miss.
    pub further_misses: usize,
}

pub enum Break {
    /// The message gets there.
    Nowhere,
    Binding(Verdict),
    /// This exchange matched a binding, so its alternate was not used.
    Alternate(Name),
    /// It gets to this exchange, whose routing is not simulated, so nothing can be said.
    Unknown(Name),
    /// With the exchanges that the queue is bound to.
    NoPath(Vec<Name>),
}

/// One way into a node: from an exchange, by a binding or, with none, as its alternate.
type Inlet = (Name, Option<Rc<Binding>>);

impl Question<'_> {
    pub fn why_not(&self, queue: &Name) -> WhyNot {
        let route = self.router.route(self.exchange, self.address);
        let answer =
            |at| WhyNot { queue: queue.clone(), at, onward: Vec::new(), further_misses: 0 };
        let goal = Destination::Queue(queue.clone());
        if route.queues.contains(queue) {
            return answer(Break::Nowhere);
        } else if self.exchange.is_empty() {
            return answer(Break::Binding(self.judge(&Rc::new(Binding::new("", goal, queue)))));
        }
        let visited: Set<Name> = route.visits.iter().map(|it| it.exchange.clone()).collect();
        let unbound = self.unbound_inlets();
        let open_ends: Set<&Name> =
            route.visits.iter().filter(|it| !it.simulated).map(|it| &it.exchange).collect();
        let is_unknown = |exchange: &Name, binding: &Option<Rc<Binding>>| {
            open_ends.contains(exchange) && (binding.is_none() || !self.router.simulates(exchange))
        };

        // Backwards from the queue, cheapest first: each node's misses on the way, and its next node.
        let mut settled = Map::<Destination, (usize, Option<Destination>)>::default();
        let mut pending = VecDeque::from([(goal.clone(), 0, None)]);
        let mut nearest: Option<((usize, usize), Inlet, Destination)> = None;
        while let Some((node, misses, next)) = pending.pop_front() {
            if settled.contains_key(&node) {
                continue;
            }
            settled.insert(node.clone(), (misses, next));
            let bound =
                self.router.bindings_to(&node).map(|it| (it.source.clone(), Some(it.clone())));
            for inlet in bound.chain(unbound.get(&node).into_iter().flatten().cloned()) {
                let Some(exchange) = self.router.exchange(&inlet.0) else { continue };
                let distance = self.distance_of(exchange, inlet.1.as_deref());
                let source = Destination::Exchange(inlet.0.clone());
                if visited.contains(&inlet.0) {
                    // It may be passed on here, so no other break is sure to stop it.
                    let distance = if is_unknown(&inlet.0, &inlet.1) { 0 } else { distance };
                    if nearest.as_ref().is_none_or(|(rank, ..)| (misses, distance) < *rank) {
                        nearest = Some(((misses, distance), inlet, node.clone()));
                    }
                } else if distance == 0 {
                    pending.push_front((source, misses, Some(node.clone())));
                } else {
                    pending.push_back((source, misses + 1, Some(node.clone())));
                }
            }
        }
        // An alternate exchange that is unknown may be any that leads to the queue.
        let undecided = open_ends.iter().find(|name| self.router.simulates(name));
        if let (None, Some(&name)) = (&nearest, undecided) {
            return answer(Break::Unknown(name.clone()));
        }
        let Some(((further_misses, _), (exchange, binding), node)) = nearest else {
            // A binding that the broker lacks is the likeliest cause of there being no path.
            let broken = self.absent.iter().find(|it| settled.contains_key(&it.destination));
            let feeders: Set<Name> =
                self.router.bindings_to(&goal).map(|it| it.source.clone()).collect();
            return answer(broken.map_or_else(
                || Break::NoPath(feeders.into_iter().collect()),
                |it| Break::Binding(self.judge(it)),
            ));
        };
        let path = std::iter::successors(Some(&node), |node| settled[*node].1.as_ref());
        let onward = path.filter(|node| **node != goal).map(|node| node.name().clone()).collect();
        let at = match binding {
            _ if is_unknown(&exchange, &binding) => Break::Unknown(exchange),
            Some(binding) => Break::Binding(self.judge(&binding)),
            None => Break::Alternate(exchange),
        };
        WhyNot { onward, further_misses, ..answer(at) }
    }

    /// The ways in that are not the router's bindings: alternates, and bindings that are absent.
    fn unbound_inlets(&self) -> Map<Destination, Vec<Inlet>> {
        let mut inlets = Map::<Destination, Vec<Inlet>>::default();
        for name in self.router.exchanges().map(|it| &it.name) {
            if let Some(alternate) = self.router.alternate(name) {
                inlets
                    .entry(Destination::Exchange(alternate.clone()))
                    .or_default()
                    .push((name.clone(), None));
            }
        }
        for binding in self.absent {
            inlets
                .entry(binding.destination.clone())
                .or_default()
                .push((binding.source.clone(), Some(binding.clone())));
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
