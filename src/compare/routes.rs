//! The exchanges and queues between which some message gets in only one of two versions.
//!
//! Such a message takes a path in one, and in the other it fails at some edge of that path. So only
//! the pairs around an edge that differs are searched, and only for the messages that edge loses.

use super::search::{Answer, Budget, Doubt, Goal, Graph, Guard, OutOfBudget, Ways, search};
use super::sides::Side;
use super::wording;
use crate::document::Omitted;
use crate::routing::{Address, Router};
use crate::topology::{Destination, Map, Message, Millis, Name, Queue, Set};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What asking about one pair costs, whatever its search does. It bounds the number of rows.
const PAIR_COST: usize = 500;

/// Which of the two versions has the route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// The old one.
    Lost,
    /// The new one.
    Gained,
}

impl Direction {
    /// As the JSON spells it.
    pub fn name(self) -> &'static str {
        if self == Direction::Lost { "lost" } else { "gained" }
    }
}

/// Some message to an exchange reaches a queue at once in only one of the two versions.
#[derive(Clone, Debug)]
pub struct RouteChange {
    /// In which.
    pub direction: Direction,
    /// The name of the vhost.
    pub vhost: Name,
    /// The queue.
    pub queue: Name,
    /// The shortest such message, which names the exchange.
    pub example: Message,
    /// What becomes of the example in the old version, and in the new.
    pub fates: [Rc<Fate>; 2],
    /// All of that as a sentence.
    pub text: String,
}

/// What one version does with a message at once.
#[derive(Debug, Default, PartialEq)]
pub struct Fate {
    /// The exchange is missing, or closed to clients.
    pub is_refused: bool,
    /// Those that it is sure to reach, sorted.
    pub queues: Vec<Name>,
    /// Those that it reaches if a random pick suits, sorted.
    pub by_chance: Vec<Name>,
    /// How long a delayed exchange holds it.
    pub wait: Option<Millis>,
    /// It meets a hash that has several destinations.
    pub is_hashed: bool,
}

/// A route that may have changed.
#[derive(Clone, Debug)]
pub struct Undecided {
    /// The name of the vhost.
    pub vhost: Name,
    /// Whether it may be lost or gained.
    pub direction: Direction,
    /// The exchange and the queue. `None` stands for all that the budget did not get to.
    pub ends: Option<(Name, Name)>,
    /// Why it is not known.
    pub doubt: Doubt,
    /// All of that as a sentence.
    pub text: String,
}

/// How the routes of one vhost differ.
#[derive(Default)]
pub struct Routes {
    pub published: Vec<RouteChange>,
    pub dead_lettered: Vec<RouteChange>,
    pub undecided: Vec<Undecided>,
    /// The exchanges from which some message may go another way.
    pub affected: FxHashSet<Name>,
}

/// `sides` has the old version first.
pub fn compare(sides: [&Side; 2], budget: &mut Budget) -> Routes {
    let rings = rings_that_differ(sides);
    let graphs = &sides.map(|side| Graph::of(side.broker()).with_order_of(rings.clone()));
    let queues = sides.iter().flat_map(|side| side.broker().queues());
    let mut comparison = Comparison {
        vhost: &sides[0].vhost.name,
        graphs,
        dead_letter_exchanges: queues
            .filter_map(|it| it.settings.dead_letter_exchange.clone())
            .collect(),
        fates: FxHashMap::default(),
        readable: FxHashMap::default(),
        routes: Routes::default(),
    };
    for direction in [Direction::Lost, Direction::Gained] {
        if comparison.search_all(direction, budget).is_err() {
            comparison.leave_undecided(direction, None, Doubt::Budget);
        }
    }
    let mut routes = comparison.routes;
    for rows in [&mut routes.published, &mut routes.dead_lettered] {
        rows.sort_by_cached_key(|it| (it.direction, it.example.exchange.clone(), it.queue.clone()));
    }
    routes.undecided.sort_by_cached_key(|it| (it.direction, it.ends.clone()));
    routes
}

/// The consistent-hash exchanges whose slots lie otherwise, where both versions know their order.
fn rings_that_differ(sides: [&Side; 2]) -> FxHashSet<Name> {
    if sides.iter().any(|side| side.vhost.observed_at().is_some()) {
        return FxHashSet::default();
    }
    let routers = sides.map(|side| side.broker().router());
    let differs = |name: &Name| {
        let [Some(old), Some(new)] = routers.map(|router| router.ring(name)) else { return false };
        let [old, new] = [old, new]
            .map(|ring| ring.shares().iter().map(|it| (&it.binding.destination, &it.slots)));
        old.ne(new)
    };
    let mut names: FxHashSet<Name> =
        routers[0].exchanges().map(|it| it.name.clone()).filter(differs).collect();
    for omitted in sides.iter().flat_map(|side| &side.vhost.origin.omitted) {
        if let Omitted::BindingOrder { exchange } = omitted {
            names.remove(exchange);
        }
    }
    names
}

struct Comparison<'a> {
    vhost: &'a Name,
    graphs: &'a [Graph<'a>; 2],
    dead_letter_exchanges: FxHashSet<Name>,
    /// Many rows have one example, which may reach many queues.
    fates: FxHashMap<Message, [Rc<Fate>; 2]>,
    /// For each exchange, what a sentence shows in place of the message with the empty key.
    readable: FxHashMap<Name, Message>,
    routes: Routes,
}

/// A place at which one version may drop messages that the other passes on.
struct Gap {
    /// The exchanges from which a message can get there.
    entrances: Rc<Set<Name>>,
    /// Where the other passes them.
    to: Destination,
    /// Each such message satisfies one of these.
    starts: Vec<Guard>,
}

impl<'a> Comparison<'a> {
    /// The version that has the routes of this direction, and the one that lacks them.
    fn graphs(&self, direction: Direction) -> (&'a Graph<'a>, &'a Graph<'a>) {
        let [old, new] = self.graphs;
        if direction == Direction::Lost { (old, new) } else { (new, old) }
    }

    fn search_all(&mut self, direction: Direction, budget: &mut Budget) -> Result<(), OutOfBudget> {
        let (having, lacking) = self.graphs(direction);
        let gaps = gaps(having, lacking, budget)?;
        let mut by_queue = Map::<Name, Vec<&Gap>>::default();
        for gap in &gaps {
            let beyond = having.downstream(&gap.to);
            budget.spend(4 * beyond.len() + gap.entrances.len())?;
            self.routes.affected.extend(gap.entrances.iter().cloned());
            for destination in beyond {
                if let Destination::Queue(name) = destination
                    && !Queue::is_generated(&name)
                {
                    by_queue.entry(name).or_default().push(gap);
                }
            }
        }
        for (queue, gaps) in &by_queue {
            self.search_queue(direction, queue, gaps, budget)?;
        }
        Ok(())
    }

    fn search_queue(
        &mut self,
        direction: Direction,
        queue: &Name,
        gaps: &[&Gap],
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        let (having, lacking) = self.graphs(direction);
        let ways = [Ways::to(having, queue, budget)?, Ways::to(lacking, queue, budget)?];
        let mut by_entrance = Map::<&Name, Vec<&Gap>>::default();
        for gap in gaps {
            budget.spend(gap.entrances.len())?;
            for exchange in gap.entrances.iter() {
                by_entrance.entry(exchange).or_default().push(gap);
            }
        }
        for (exchange, gaps) in by_entrance {
            let is_published = is_open(having, exchange);
            let takes_dead_letters =
                self.dead_letter_exchanges.contains(exchange) && !is_open(lacking, exchange);
            if exchange.is_empty() || !is_published && !takes_dead_letters {
                continue;
            }
            let starts: Set<&Guard> = gaps.iter().flat_map(|gap| &gap.starts).collect();
            let starts: Vec<Guard> = starts.into_iter().cloned().collect();
            budget.spend(PAIR_COST + gaps.len() + starts.len())?;
            let goals = [
                Goal { ways: &ways[0], exchange, must_reach: true },
                Goal { ways: &ways[1], exchange, must_reach: false },
            ];
            // What is refused misses every queue.
            let goals =
                if is_published && !is_open(lacking, exchange) { &goals[..1] } else { &goals };
            match budget.within(Budget::QUESTION, |budget| search(goals, &starts, budget)) {
                Answer::Found(example) => self.add(direction, queue, example, is_published, budget),
                Answer::Impossible => {}
                Answer::Undecided(doubt) => {
                    self.leave_undecided(direction, Some((exchange.clone(), queue.clone())), doubt);
                }
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        direction: Direction,
        queue: &Name,
        example: Message,
        is_published: bool,
        budget: &mut Budget,
    ) {
        let fates = self.fates_of(&example, is_published, budget);
        let shown = self.readable(&example, is_published, budget);
        let mut row = RouteChange {
            direction,
            vhost: self.vhost.clone(),
            queue: queue.clone(),
            example,
            fates,
            text: String::new(),
        };
        row.text = wording::route(&row, &shown, is_published);
        let rows =
            if is_published { &mut self.routes.published } else { &mut self.routes.dead_lettered };
        rows.push(row);
    }

    fn fates_of(
        &mut self,
        example: &Message,
        is_published: bool,
        budget: &mut Budget,
    ) -> [Rc<Fate>; 2] {
        let fates = self.fates.entry(example.clone()).or_insert_with(|| {
            self.graphs.each_ref().map(|graph| {
                let is_refused = is_published && !is_open(graph, &example.exchange);
                let refused = Fate { is_refused, ..Fate::default() };
                Rc::new(if is_refused { refused } else { Fate::of(graph.router, example, budget) })
            })
        });
        fates.clone()
    }

    /// The empty key sounds like an edge case, so a word takes its place where that fares the same.
    fn readable(&mut self, example: &Message, is_published: bool, budget: &mut Budget) -> Message {
        if !example.routing_key.is_empty() || !example.headers.is_empty() {
            return example.clone();
        }
        if let Some(known) = self.readable.get(&example.exchange) {
            return known.clone();
        }
        let fates = self.fates_of(example, is_published, budget);
        let mut others = ["x", "y"].map(|key| Message::new(&example.exchange, key)).into_iter();
        let alike = others.find(|it| self.fates_of(it, is_published, budget) == fates);
        let shown = alike.unwrap_or_else(|| example.clone());
        self.readable.insert(example.exchange.clone(), shown.clone());
        shown
    }

    fn leave_undecided(&mut self, direction: Direction, ends: Option<(Name, Name)>, doubt: Doubt) {
        let text = wording::undecided(direction, ends.as_ref(), &doubt);
        let vhost = self.vhost.clone();
        self.routes.undecided.push(Undecided { vhost, direction, ends, doubt, text });
    }
}

impl Fate {
    /// Routes the message. A budget that this uses up ends the work that comes next.
    pub(super) fn of(router: &Router, message: &Message, budget: &mut Budget) -> Fate {
        let (headers, properties) = (&message.headers, &message.properties);
        let address = Address { keys: &message.keys(), headers, properties, seed: None };
        let route = router.route(&message.exchange, address);
        _ = budget.spend(route.visits.iter().map(|visit| 10 * (1 + visit.hops.len())).sum());
        let mut rings = route.visits.iter().filter_map(|visit| visit.ring.as_ref());
        let (is_hashed, wait) = (rings.any(|ring| ring.shares().len() > 1), route.wait());
        let [queues, by_chance] = [route.queues, route.by_chance].map(|mut names| {
            names.retain(|name| !Queue::is_generated(name));
            names.sort_unstable();
            names
        });
        Fate { is_refused: false, queues, by_chance, wait, is_hashed }
    }
}

/// Whether clients can publish to it.
fn is_open(graph: &Graph, exchange: &str) -> bool {
    graph.router.exchange(exchange).is_some_and(|it| !it.internal)
}

fn gaps(having: &Graph, lacking: &Graph, budget: &mut Budget) -> Result<Vec<Gap>, OutOfBudget> {
    let mut differing: Vec<_> = having.router.exchanges().collect();
    differing.retain(|exchange| !having.shares(exchange, lacking));
    differing.sort_unstable_by_key(|exchange| &exchange.name);
    let mut gaps = Vec::new();
    for name in differing.into_iter().map(|exchange| &exchange.name) {
        if is_open(having, name) && !is_open(lacking, name) {
            let entrances = Rc::new(Set::from_iter([name.clone()]));
            let to = Destination::Exchange(name.clone());
            gaps.push(Gap { entrances, to, starts: vec![Guard::new()] });
        }
        let losses = having.node(name).losses(lacking.node(name), budget);
        if !losses.is_empty() {
            let entrances = Rc::new(having.upstream(name));
            budget.spend(4 * entrances.len())?;
            let gap = |(to, starts)| Gap { entrances: entrances.clone(), to, starts };
            gaps.extend(losses.into_iter().map(gap));
        }
    }
    Ok(gaps)
}
