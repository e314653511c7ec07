//! Where an answer rests on a hash or a random pick, it is looked for by trying messages on the
//! routers themselves. That can find an example, and cannot show that there is none.

use super::facts::{Fact, Probe, spare_word};
use super::goal::{Choices, Goal, Trial};
use super::{Answer, Branch, Budget, Doubt, OutOfBudget, found, is_sure};
use crate::exchange_types::Delay;
use crate::exchange_types::consistent_hash::HASH_HEADER;
use crate::routing::Address;
use crate::topology::{Message, Name, Table};

/// For each destination of a ring, so that one with a fair share is all but sure to be hit.
const TRIES_A_SHARE: usize = 40;

/// `possible` meets the goals if the choices on its way happen to suit.
pub fn by_trying(
    goals: &[Goal],
    possible: &Branch,
    budget: &mut Budget,
) -> Result<Answer, OutOfBudget> {
    let trial = Trial { probe: &possible.probe, settled: &[], choices: Choices::Free };
    let (mut doubt, mut tries, mut hashed_headers) = (None, 0, Vec::new());
    for goal in goals {
        let Some(name) = trial.chooser(goal, budget)? else { continue };
        let router = goal.ways.graph.router;
        if let (Some(ring), Some(exchange)) = (router.ring(&name), router.exchange(&name)) {
            tries = tries.max(TRIES_A_SHARE * ring.shares().len());
            hashed_headers.extend(exchange.arguments.text(HASH_HEADER));
        }
        doubt.get_or_insert_with(|| doubt_about(goal, name));
    }
    let undecided = Answer::Undecided(doubt.unwrap_or(Doubt::Budget));

    // `#` may have taken no word, which leaves nothing to vary.
    let mut longer = possible.settled.clone();
    longer.push(Fact::KeyIs(possible.probe.key.clone()).is(false));
    let longer = Probe::satisfying(&longer, budget)?;
    for base in [Some(&possible.probe), longer.as_ref()].into_iter().flatten() {
        for number in 0..=tries {
            let probe = variant(base, number, &hashed_headers);
            if number > 0 && probe.key == base.key && probe.headers == base.headers {
                break;
            }
            match routers_agree(goals, &probe, budget) {
                Ok(true) => return Ok(found(goals[0].exchange, &probe)),
                Ok(false) => {}
                Err(OutOfBudget) => return Ok(undecided),
            }
        }
    }
    Ok(undecided)
}

fn doubt_about(goal: &Goal, exchange: Name) -> Doubt {
    let router = goal.ways.graph.router;
    if !router.simulates(&exchange) {
        Doubt::Plugin(exchange)
    } else if router.ring(&exchange).is_some() {
        Doubt::Hash(exchange)
    } else if router.is_random(&exchange) {
        Doubt::Chance(exchange)
    } else {
        Doubt::Policy(exchange)
    }
}

/// The probe with another word wherever any will do, and in the headers that are hashed.
fn variant(base: &Probe, number: usize, hashed_headers: &[&str]) -> Probe {
    let mut probe = base.clone();
    let (spare, other) = (spare_word(0), spare_word(number));
    let words = base.key.split('.').map(|word| if word == spare { &other } else { word });
    probe.key = words.collect::<Vec<_>>().join(".").into();
    for name in hashed_headers.iter().filter(|name| base.headers.get(name).is_none()) {
        probe.headers.insert(name, &*other);
    }
    probe
}

/// Whether a broker does more with one of its headers than the graph knows.
pub fn has_special_header(probe: &Probe) -> bool {
    Message::KEY_HEADERS.iter().any(|name| probe.headers.get(name).is_some())
        || Delay::of(&probe.headers) == Delay::Unreadable
}

/// Whether by the routers it can reach each queue that it should, and cannot reach the others.
pub fn routers_agree(
    goals: &[Goal],
    probe: &Probe,
    budget: &mut Budget,
) -> Result<bool, OutOfBudget> {
    let message = Message { headers: probe.headers.clone(), ..Message::new("", &probe.key) };
    let (keys, properties) = (message.keys(), &Table::default());
    let address = Address { keys: &keys, headers: &probe.headers, properties, seed: None };
    for goal in goals {
        let route = goal.ways.graph.router.route(goal.exchange, address);
        budget.spend(route.visits.iter().map(|visit| 20 * (1 + visit.hops.len())).sum())?;
        let may_reach = route.possible_queues().contains(goal.ways.queue.name());
        let is_known =
            may_reach || route.is_certain() || is_sure(std::slice::from_ref(goal), probe, budget)?;
        if may_reach != goal.must_reach || !is_known {
            return Ok(false);
        }
    }
    Ok(true)
}
