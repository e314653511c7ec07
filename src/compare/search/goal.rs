//! Whether a probe reaches one queue, and what would have to be different for the opposite.

use super::facts::{Guard, Literal, Probe};
use super::graph::Graph;
use super::{Budget, OutOfBudget};
use crate::routing::Address;
use crate::topology::{Destination, Map, Name, Table};
use rustc_hash::FxHashMap;

/// The part of a graph that has paths to one queue.
pub struct Ways<'a> {
    pub graph: &'a Graph<'a>,
    pub queue: Destination,
    /// For each exchange, those of its destinations that lead there.
    onward: FxHashMap<Name, Vec<Destination>>,
}

impl<'a> Ways<'a> {
    pub fn to(graph: &'a Graph, queue: &Name, budget: &mut Budget) -> Result<Self, OutOfBudget> {
        let queue = Destination::Queue(queue.clone());
        let mut onward = FxHashMap::<Name, Vec<Destination>>::default();
        let mut pending = vec![queue.clone()];
        while let Some(to) = pending.pop() {
            let sources = graph.sources(&to);
            budget.spend(4 + 4 * sources.len())?;
            for source in sources {
                let destinations = onward.entry(source.clone()).or_default();
                if destinations.is_empty() {
                    pending.push(Destination::Exchange(source.clone()));
                }
                destinations.push(to.clone());
            }
        }
        Ok(Ways { graph, queue, onward })
    }

    fn from(&self, exchange: &Name) -> &[Destination] {
        self.onward.get(exchange).map_or(&[], Vec::as_slice)
    }
}

/// That a message which enters at an exchange reach a queue, or that it miss it.
pub struct Goal<'a> {
    pub ways: &'a Ways<'a>,
    pub exchange: &'a Name,
    pub must_reach: bool,
}

/// What is supposed of the choices that cannot be foreseen.
#[derive(Clone, Copy, PartialEq)]
pub enum Choices {
    /// They are as the probe says.
    Free,
    /// Each goes against the goal, so that what is found holds whatever is chosen.
    Adverse,
}

/// One probe, tried against goals.
pub struct Trial<'a> {
    pub probe: &'a Probe,
    /// What the search has settled. No remedy goes against it.
    pub settled: &'a [Literal],
    pub choices: Choices,
}

/// How a probe first got to a destination.
struct Arrival<'a> {
    from: Name,
    guard: &'a Guard,
    is_alternate: bool,
}

/// Each destination that a probe reaches. The entrance has no arrival.
type Walk<'a> = Map<Destination, Option<Arrival<'a>>>;

impl Trial<'_> {
    /// `None` if the probe meets the goal. Otherwise every message that does, and that agrees with
    /// what is settled, satisfies one of these guards, and the probe satisfies none.
    pub fn remedies(
        &self,
        goal: &Goal,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Guard>>, OutOfBudget> {
        let walk = self.walk(goal, budget)?;
        let mut remedies = match (goal.must_reach, walk.contains_key(&goal.ways.queue)) {
            (true, false) => self.ways_to_open(goal, &walk, budget)?,
            (false, true) => ways_to_close(goal, &walk),
            _ => return Ok(None),
        };
        budget.spend(remedies.len() * (2 + self.settled.len() / 8))?;
        remedies.retain(|guard| guard.iter().all(|literal| self.may_settle(literal)));
        Ok(Some(remedies))
    }

    /// The first exchange on the probe's way to the queue whose choice cannot be foreseen.
    pub fn chooser(&self, goal: &Goal, budget: &mut Budget) -> Result<Option<Name>, OutOfBudget> {
        let walk = self.walk(goal, budget)?;
        let chooses =
            |name: &Name| !goal.ways.from(name).is_empty() && goal.ways.graph.node(name).chooses;
        Ok(exchanges(&walk).find(|name| chooses(name)).cloned())
    }

    fn may_settle(&self, literal: &Literal) -> bool {
        let is_opposite = |it: &Literal| it.is_true != literal.is_true && it.fact == literal.fact;
        (self.choices == Choices::Free || !literal.is_choice())
            && !self.settled.iter().any(is_opposite)
    }

    /// `adverse` is what an adverse choice makes of a literal.
    fn holds(&self, guard: &Guard, adverse: bool) -> bool {
        guard.iter().all(|literal| match self.choices {
            Choices::Adverse if literal.is_choice() => adverse,
            _ => self.probe.holds(literal),
        })
    }

    /// Of the guards that hold, the one that leaves the fewest ways to break it.
    fn firmest<'g>(
        &self,
        guards: &'g [Guard],
        adverse: bool,
        budget: &mut Budget,
    ) -> Result<Option<&'g Guard>, OutOfBudget> {
        budget.spend(1 + guards.len() * (3 + self.probe.key.len() / 16))?;
        let holding = guards.iter().filter(|guard| self.holds(guard, adverse));
        Ok(holding.min_by_key(|guard| self.looseness(guard)))
    }

    fn looseness(&self, guard: &Guard) -> usize {
        guard.iter().filter(|literal| !self.settled.contains(literal)).count()
    }

    /// The guard of an exit that the probe takes, and that so keeps it from the alternate.
    fn blocker<'g>(
        &self,
        goal: &Goal<'g>,
        exchange: &Name,
        budget: &mut Budget,
    ) -> Result<Option<&'g Guard>, OutOfBudget> {
        let graph = goal.ways.graph;
        let node = graph.node(exchange);
        let exits: Vec<usize> = if node.chooses {
            (0..node.exits.len()).collect()
        } else {
            // The router's index spares a look at every exit.
            let (keys, properties) = ([self.probe.key.clone()], &Table::default());
            let address =
                Address { keys: &keys, headers: &self.probe.headers, properties, seed: None };
            let matches = graph.router.matches(exchange, address);
            let mut exits: Vec<usize> =
                matches.filter_map(|it| node.exits.get_index_of(&it.destination)).collect();
            budget.spend(exits.len())?;
            exits.sort_unstable();
            exits.dedup();
            exits
        };
        let mut blockers = Vec::new();
        for exit in exits {
            blockers.extend(self.firmest(&node.exits[exit], goal.must_reach, budget)?);
            if blockers.last().is_some_and(|guard| self.looseness(guard) == 0) {
                break;
            }
        }
        Ok(blockers.into_iter().min_by_key(|guard| self.looseness(guard)))
    }

    fn walk<'g>(&self, goal: &Goal<'g>, budget: &mut Budget) -> Result<Walk<'g>, OutOfBudget> {
        let mut walk = Walk::default();
        walk.insert(Destination::Exchange(goal.exchange.clone()), None);
        let mut at = 0;
        while let Some((place, _)) = walk.get_index(at) {
            at += 1;
            let Destination::Exchange(from) = place.clone() else { break };
            for to in goal.ways.from(&from) {
                if !walk.contains_key(to)
                    && let Some(arrival) = self.arrival(goal, &from, to, budget)?
                {
                    walk.insert(to.clone(), Some(arrival));
                }
            }
        }
        Ok(walk)
    }

    fn arrival<'g>(
        &self,
        goal: &Goal<'g>,
        from: &Name,
        to: &Destination,
        budget: &mut Budget,
    ) -> Result<Option<Arrival<'g>>, OutOfBudget> {
        let node = goal.ways.graph.node(from);
        if let Some(guard) = self.firmest(node.guards_to(to), !goal.must_reach, budget)? {
            return Ok(Some(Arrival { from: from.clone(), guard, is_alternate: false }));
        }
        for (_, guard) in node.alternates.iter().filter(|it| it.0 == *to) {
            if self.holds(guard, !goal.must_reach) && self.blocker(goal, from, budget)?.is_none() {
                return Ok(Some(Arrival { from: from.clone(), guard, is_alternate: true }));
            }
        }
        Ok(None)
    }

    /// A message that gets to the queue takes some edge out of what the probe reaches.
    fn ways_to_open(
        &self,
        goal: &Goal,
        walk: &Walk,
        budget: &mut Budget,
    ) -> Result<Vec<Guard>, OutOfBudget> {
        let mut remedies = Vec::new();
        for from in exchanges(walk) {
            for to in goal.ways.from(from).iter().filter(|to| !walk.contains_key(*to)) {
                let node = goal.ways.graph.node(from);
                remedies.extend_from_slice(node.guards_to(to));
                for (_, guard) in node.alternates.iter().filter(|it| it.0 == *to) {
                    if !self.holds(guard, false) {
                        remedies.push(guard.clone());
                    } else if let Some(blocker) = self.blocker(goal, from, budget)? {
                        remedies.extend(breaches(blocker));
                    }
                }
            }
        }
        Ok(remedies)
    }
}

/// A message that misses the queue fails at some edge of the probe's path to it.
fn ways_to_close(goal: &Goal, walk: &Walk) -> Vec<Guard> {
    let mut remedies = Vec::new();
    let mut place = goal.ways.queue.clone();
    while let Some(arrival) = &walk[&place] {
        remedies.extend(breaches(arrival.guard));
        if arrival.is_alternate {
            remedies.extend(goal.ways.graph.node(&arrival.from).exits.values().flatten().cloned());
        }
        place = Destination::Exchange(arrival.from.clone());
    }
    remedies
}

/// The ways in which a guard can fail.
fn breaches(guard: &Guard) -> impl Iterator<Item = Guard> {
    guard.iter().map(|literal| vec![literal.negated()])
}

fn exchanges<'w>(walk: &'w Walk) -> impl Iterator<Item = &'w Name> {
    walk.keys().filter(|it| matches!(it, Destination::Exchange(_))).map(Destination::name)
}
