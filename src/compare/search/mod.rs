//! The shortest message that reaches some queues and misses others, decided over all routing keys
//! and headers. Messages have one key: `CC` and `BCC` are not searched.
//!
//! The search tries the shortest message that agrees with what it has settled so far. If that
//! fails, its walk shows the few things of which one must be otherwise, and each makes a branch.
//! The shortest branch goes first, so the first success is the shortest. When no branch is left,
//! there is no such message.

mod facts;
mod goal;
mod graph;
mod keys;
mod losses;
mod tries;

pub use graph::Graph;

pub(super) use facts::Guard;
pub(super) use goal::{Goal, Ways};

use crate::exchange_types::topic::words;
use crate::topology::{MAX_NAME_BYTES, Message, Name, Set, Value};
use facts::{Fact, Literal, Probe};
use goal::{Choices, Trial};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The work after which a search gives up on the shortest message, and takes any.
const PATIENCE: usize = 500_000;

/// The work that searches may still do. A unit is about one step of one pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub usize);

/// The work was given up.
pub(super) struct OutOfBudget;

impl Budget {
    /// Enough for one question about tens of thousands of bindings.
    pub const QUESTION: Budget = Budget(4_000_000);

    pub(super) fn spend(&mut self, work: usize) -> Result<(), OutOfBudget> {
        let left = self.0.checked_sub(work);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OutOfBudget)
    }

    /// Does some work with no more than `limit` of this budget.
    pub(super) fn within<T>(&mut self, limit: Budget, work: impl FnOnce(&mut Budget) -> T) -> T {
        let allowed = self.0.min(limit.0);
        let mut part = Budget(allowed);
        let result = work(&mut part);
        self.0 -= allowed - part.0;
        result
    }
}

/// What is asked of the queues that a message reaches at once.
#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    /// At least one of these is among them, if only by a random pick.
    ReachesAny(&'a [Name]),
    /// At least one of these is not.
    MissesAny(&'a [Name]),
}

/// Whether there is such a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// One with the fewest words and headers, unless the search was very long. Its key is empty
    /// only if it must be, or plays no part.
    Found(Message),
    /// There is none.
    Impossible,
    /// There may be one.
    Undecided(Doubt),
}

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// The budget ran out.
    Budget,
    /// The shortest key that was found is longer than AMQP allows.
    KeyTooLong,
    /// It depends on this exchange, whose type is not simulated.
    Plugin(Name),
    /// It depends on the hash of this exchange.
    Hash(Name),
    /// It depends on the pick of this random exchange.
    Chance(Name),
    /// It depends on the alternate of this exchange, which an undecided policy may set.
    Policy(Name),
    /// It depends on a header that the broker itself acts on.
    SpecialHeader,
    /// It depends on what a broker did not show to a pull. No search gives this.
    Unread,
}

impl Graph<'_> {
    /// The shortest message into `exchange`, with a key that fits the topic pattern, whose queues
    /// satisfy the condition. No delayed exchange holds it. An exchange that is missing reaches no
    /// queue, and an internal one routes as any other.
    pub fn find(
        &self,
        exchange: &str,
        pattern: &str,
        condition: Condition,
        budget: &mut Budget,
    ) -> Answer {
        self.find_like(&Message::new(exchange, pattern), condition, budget)
    }

    /// As [`Graph::find`], among the messages that have the headers of `model`, and perhaps others.
    /// Its routing key is the pattern. It must have no `CC`, `BCC` or `x-delay`.
    pub fn find_like(&self, model: &Message, condition: Condition, budget: &mut Budget) -> Answer {
        let (Condition::ReachesAny(queues) | Condition::MissesAny(queues)) = condition;
        let must_reach = matches!(condition, Condition::ReachesAny(_));
        let (exchange, pattern) = (&model.exchange, model.routing_key.clone());
        let mut start = [vec![Fact::KeyFits(pattern).is(true), Fact::IsDelayed.is(false)]];
        for (name, value) in model.headers.iter() {
            start[0].extend(self.having_header(name, value));
        }
        let mut best = Answer::Impossible;
        for queue in queues {
            let answer = if exchange.is_empty() {
                self.find_by_name(queue, &start[0], must_reach, budget)
            } else if let Ok(ways) = Ways::to(self, queue, budget) {
                search(&[Goal { ways: &ways, exchange, must_reach }], &start, budget)
            } else {
                Answer::Undecided(Doubt::Budget)
            };
            best = best.or(answer);
        }
        best
    }

    /// What holds of a message with this header.
    fn having_header(&self, name: &str, value: &Value) -> Guard {
        let own = Fact::Header(Rc::new((name.into(), value.clone())));
        let mut literals = Set::from_iter([own.clone().is(true)]);
        // As a fact a null stands for any value, so each that a binding asks for is ruled out.
        if *value == Value::Null {
            let nodes = self.router.exchanges().map(|exchange| self.node(&exchange.name));
            let guards = nodes.flat_map(|node| node.exits.values().flatten());
            for Literal { fact, .. } in guards.flatten() {
                if matches!(fact, Fact::Header(header) if header.0 == name) && *fact != own {
                    literals.insert(fact.clone().is(false));
                }
            }
        }
        literals.into_iter().collect()
    }

    /// For the default exchange, which reaches a queue by its name.
    fn find_by_name(
        &self,
        queue: &Name,
        start: &Guard,
        must_reach: bool,
        budget: &mut Budget,
    ) -> Answer {
        let mut literals = start.clone();
        if self.router.queues().contains(queue) {
            literals.push(Fact::KeyIs(queue.clone()).is(must_reach));
        } else if must_reach {
            return Answer::Impossible;
        }
        match Probe::satisfying(&literals, budget) {
            Ok(Some(probe)) => found(&"".into(), &probe),
            Ok(None) => Answer::Impossible,
            Err(OutOfBudget) => Answer::Undecided(Doubt::Budget),
        }
    }
}

impl Answer {
    /// The answer to "this or that".
    fn or(self, other: Answer) -> Answer {
        let size = |it: &Message| size(&it.routing_key, it.headers.len());
        match (&self, &other) {
            (Answer::Found(a), Answer::Found(b)) if size(b) < size(a) => other,
            (Answer::Impossible, _) | (Answer::Undecided(_), Answer::Found(_)) => other,
            _ => self,
        }
    }
}

/// What "shortest" means. Only the first two are sure to be the least.
fn size(key: &str, header_count: usize) -> (bool, usize, usize) {
    (key.is_empty(), words(key).count() + header_count, key.len())
}

fn found(exchange: &Name, probe: &Probe) -> Answer {
    if probe.key.len() > MAX_NAME_BYTES {
        return Answer::Undecided(Doubt::KeyTooLong);
    }
    Answer::Found(Message { headers: probe.headers.clone(), ..Message::new(exchange, &probe.key) })
}

/// The shortest message that meets all the goals, which have one exchange. Only messages that
/// satisfy one of the `starts` are looked at.
pub(super) fn search(goals: &[Goal], starts: &[Guard], budget: &mut Budget) -> Answer {
    decide(goals, starts, budget).unwrap_or(Answer::Undecided(Doubt::Budget))
}

fn decide(goals: &[Goal], starts: &[Guard], budget: &mut Budget) -> Result<Answer, OutOfBudget> {
    let Some(possible) = shortest(goals, starts, Choices::Free, budget)? else {
        return Ok(Answer::Impossible);
    };
    let sure = if is_sure(goals, &possible.probe, budget)? {
        Some(possible.clone())
    } else {
        shortest(goals, starts, Choices::Adverse, budget)?
    };
    let Some(Branch { settled, mut probe }) = sure else {
        return tries::by_trying(goals, &possible, budget);
    };
    if !settled.iter().any(|literal| literal.is_about_key()) {
        let key = std::mem::take(&mut probe.key);
        if !is_sure(goals, &probe, budget)? {
            probe.key = key;
        }
    }
    if tries::has_special_header(&probe) && !tries::routers_agree(goals, &probe, budget)? {
        return Ok(Answer::Undecided(Doubt::SpecialHeader));
    }
    Ok(found(goals[0].exchange, &probe))
}

/// Whether the probe meets the goals whatever is chosen on its way.
fn is_sure(goals: &[Goal], probe: &Probe, budget: &mut Budget) -> Result<bool, OutOfBudget> {
    let trial = Trial { probe, settled: &[], choices: Choices::Adverse };
    for goal in goals {
        if trial.remedies(goal, budget)?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Some literals, and the shortest probe of which they hold.
#[derive(Clone)]
struct Branch {
    settled: Guard,
    probe: Probe,
}

/// The branches that have yet to be tried.
#[derive(Default)]
struct Branches {
    open: BTreeMap<Rank, Branch>,
    count: usize,
    /// Any example will do now, so the branch that is furthest on goes first.
    is_hurried: bool,
}

/// Depth if hurried, size, depth, and the order of adding. Depths are negated.
type Rank = (isize, (bool, usize, usize), isize, usize);

impl Branches {
    fn add(&mut self, settled: Guard, budget: &mut Budget) -> Result<(), OutOfBudget> {
        if let Some(probe) = Probe::satisfying(&settled, budget)? {
            self.insert(Branch { settled, probe });
        }
        Ok(())
    }

    fn insert(&mut self, branch: Branch) {
        self.count += 1;
        let size = size(&branch.probe.key, branch.probe.headers.len());
        let depth = -branch.settled.len().cast_signed();
        let urgency = if self.is_hurried { depth } else { 0 };
        self.open.insert((urgency, size, depth, self.count), branch);
    }

    fn hurry(&mut self) {
        if !std::mem::replace(&mut self.is_hurried, true) {
            for branch in std::mem::take(&mut self.open).into_values() {
                self.insert(branch);
            }
        }
    }
}

fn shortest(
    goals: &[Goal],
    starts: &[Guard],
    choices: Choices,
    budget: &mut Budget,
) -> Result<Option<Branch>, OutOfBudget> {
    let mut branches = Branches::default();
    for start in starts {
        branches.add(start.clone(), budget)?;
    }
    let hurry_at = budget.0.saturating_sub(PATIENCE);
    while let Some((_, branch)) = branches.open.pop_first() {
        if budget.0 < hurry_at {
            branches.hurry();
        }
        let trial = Trial { probe: &branch.probe, settled: &branch.settled, choices };
        let mut failures = Vec::new();
        for goal in goals {
            failures.extend(trial.remedies(goal, budget)?);
        }
        let Some(remedies) = failures.into_iter().min_by_key(Vec::len) else {
            return Ok(Some(branch));
        };
        // A later branch leaves out what the first few cover, or each order would be tried.
        let mut settled = branch.settled.clone();
        for (number, remedy) in remedies.into_iter().enumerate() {
            branches.add([&settled[..], &remedy[..]].concat(), budget)?;
            if let ([only], 0..8) = (&remedy[..], number) {
                settled.push(only.negated());
            }
        }
    }
    Ok(None)
}
