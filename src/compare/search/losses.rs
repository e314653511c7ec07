//! Where two versions of one exchange differ.

use super::facts::{Guard, Probe};
use super::graph::Node;
use super::{Budget, OutOfBudget};
use crate::topology::Destination;
use rustc_hash::FxHashSet;

/// For showing that the guards to one destination only say the same in other words. It spares
/// searches, and no answer depends on it.
const COVER_BUDGET: Budget = Budget(100_000);

impl Node {
    /// Each destination to which this exchange may send a message that the other does not, with
    /// guards of which such a message satisfies one.
    pub fn losses(&self, other: &Node, budget: &mut Budget) -> Vec<(Destination, Vec<Guard>)> {
        let mut losses = Vec::new();
        for (to, guards) in &self.exits {
            losses.push((to, uncovered(guards, other.guards_to(to), budget)));
        }
        for alternate in &self.alternates {
            let mut starts = Vec::new();
            if other.alternates.contains(alternate) {
                // The other keeps from the alternate what only it has an exit for.
                for (to, guards) in &other.exits {
                    starts.extend(uncovered(guards, self.guards_to(to), budget));
                }
            } else {
                starts.push(Guard::new());
            }
            losses.push((&alternate.0, starts));
        }
        losses.retain(|(_, starts)| !starts.is_empty());
        losses.into_iter().map(|(to, starts)| (to.clone(), starts)).collect()
    }
}

/// The guards that may hold where none of the others does, without what they suppose of choices.
fn uncovered(guards: &[Guard], others: &[Guard], budget: &mut Budget) -> Vec<Guard> {
    if guards == others {
        return Vec::new();
    }
    let shared: FxHashSet<&Guard> = others.iter().collect();
    let mut own: Vec<Guard> = guards.iter().filter(|it| !shared.contains(it)).cloned().collect();
    if !others.is_empty() {
        budget.within(COVER_BUDGET, |budget| {
            own.retain(|guard| !is_covered(guard, others, budget).unwrap_or(false));
        });
    }
    for guard in &mut own {
        guard.retain(|literal| !literal.is_choice());
    }
    own
}

/// True only if one of the others holds wherever the guard does.
fn is_covered(guard: &Guard, others: &[Guard], budget: &mut Budget) -> Result<bool, OutOfBudget> {
    let mut settled = guard.clone();
    while let Some(probe) = Probe::satisfying(&settled, budget)? {
        budget.spend(3 * others.len())?;
        let holds = |other: &&Guard| other.iter().all(|literal| probe.holds(literal));
        let Some(other) = others.iter().find(holds) else { return Ok(false) };
        let mut open = other.iter().filter(|literal| !settled.contains(literal));
        match (open.next(), open.next()) {
            (None, _) => return Ok(true),
            (Some(only), None) => settled.push(only.negated()),
            (Some(_), Some(_)) => return Ok(false),
        }
    }
    Ok(true)
}
