//! Where a message can go after the queues that its publish reaches.
//!
//! It is worked out from each queue's settings in effect, from its consumers, and from the
//! message. Nothing is published, and what the queues hold now plays no part.

mod arrival;
mod consumers;
mod detour;
mod exits;
mod search;
mod shovels;
mod wording;

pub use arrival::on_arrival;
pub use detour::{Detour, Feeder, exchanges_before, feeders, shovel_may_feed};
pub use exits::Cause;
pub use wording::occasion;

use crate::broker::{Broker, Envelope, LiveShovel};
use crate::document::{Caveat, Declared, Vhost};
use crate::routing::Route;
use crate::topology::{Binding, Destination, Kind, Millis, Name};
use std::rc::Rc;

/// How many steps are checked for caveats, and how many of those are kept.
const MAX_CHECKED: usize = 32;

/// All the later steps of one message.
#[derive(Default)]
pub struct Onward {
    /// Each once, nearest to the publish first.
    pub steps: Vec<Step>,
    /// There are more than the budget allowed for.
    pub is_cut_short: bool,
}

/// One trip out of a queue, or out of an exchange that delays.
pub struct Step {
    /// The queue or the exchange that the message leaves.
    pub from: Name,
    /// Each of these sends it the same way. Never empty. One that needs no client comes first.
    pub causes: Vec<Cause>,
    /// The shovel that takes it, if that is the cause.
    pub shovel: Option<Rc<LiveShovel>>,
    /// The message as it leaves.
    pub envelope: Rc<Envelope>,
    /// Its way from there, which visits nothing if the exchange does not exist.
    pub route: Route,
    /// Why its consumer cannot publish it, as a sentence. It then has no route.
    pub obstacle: Option<String>,
    /// The queues that it can reach, sorted.
    pub queues: Vec<Name>,
    /// The queues of the route that it has died in on the shortest way here. The broker drops it
    /// there, unless it was rejected since.
    pub cycle: Vec<Name>,
    /// Its queue dead-letters at least once, and so holds it if it reaches no queue.
    pub is_kept: bool,
    /// The queues that had a copy of their own on the way here, and get another by this step, or
    /// by those that it makes the message take again.
    pub again: Vec<Name>,
    /// The queue that gets the message once more, if this step closes a loop.
    pub retried: Option<Name>,
    /// The step that brought it to `from`. `None` if the publish did.
    pub previous: Option<usize>,
    /// How long after the publish this happens if no client does anything. `None` if it then does not.
    pub unaided: Option<Millis>,
}

impl Onward {
    /// A budget that a keystroke can afford: some hundreds of steps.
    pub const FOR_PREVIEW: usize = 20_000;
    /// A budget for an answer that is asked for once.
    pub const FOR_REPORT: usize = 500_000;

    /// Follows a message from the queues of its route. `vhost` has the clients. A unit of the
    /// budget is about one hop.
    pub fn of(
        broker: &Broker,
        vhost: &Vhost,
        envelope: &Rc<Envelope>,
        route: &Route,
        budget: usize,
    ) -> Onward {
        search::follow(broker, vhost, envelope, route, budget)
    }

    /// The nearest step that reaches this queue.
    pub fn step_to(&self, queue: &Name) -> Option<usize> {
        self.steps.iter().position(|step| step.reaches(queue))
    }

    /// Whether making this binding match would take the message round a delay: it gets to the
    /// binding's destination later by itself.
    pub fn would_bypass(&self, binding: &Binding) -> bool {
        let mut unaided = self.steps.iter().filter(|step| step.unaided.is_some());
        unaided.any(|step| match &binding.destination {
            Destination::Queue(queue) => step.reaches(queue),
            Destination::Exchange(name) => step.route.visits.iter().any(|it| it.exchange == *name),
        })
    }

    /// What the first few steps rest on, apart from what is `known` of the publish.
    pub fn caveats(
        &self,
        declared: Declared,
        absent: &[Rc<Binding>],
        known: &[Caveat],
    ) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        for step in self.steps.iter().take(MAX_CHECKED) {
            let question = step.envelope.question(declared.broker.router(), absent);
            let refused = declared.refusal_of(&Kind::Exchange.named(question.exchange));
            for caveat in declared.caveats(&question, &step.route).into_iter().chain(refused) {
                if caveats.len() < MAX_CHECKED
                    && !known.contains(&caveat)
                    && !caveats.contains(&caveat)
                {
                    caveats.push(caveat);
                }
            }
        }
        caveats
    }

    /// The steps from the publish to this one, which is the last.
    pub fn way_to(&self, last: usize) -> Vec<&Step> {
        let mut way = vec![&self.steps[last]];
        while let Some(previous) = way[way.len() - 1].previous {
            way.push(&self.steps[previous]);
        }
        way.reverse();
        way
    }
}

impl Step {
    /// The queue that it leaves. `None` if it waited at an exchange.
    pub fn queue(&self) -> Option<&Name> {
        self.envelope.delayed_at.is_none().then_some(&self.from)
    }

    /// Whether the message can get to this queue by this step.
    pub fn reaches(&self, queue: &Name) -> bool {
        self.queues.binary_search(queue).is_ok()
    }

    /// Whether nobody can get the message after this step, or not if it is left alone.
    pub fn loses_it(&self) -> bool {
        let is_dropped =
            self.unaided.is_some() && self.cycle.len() == self.route.possible_queues().len();
        self.route.is_certain()
            && !self.is_direct_reply()
            && !self.leaves()
            && self.route.wait().is_none()
            && (self.queues.is_empty() || is_dropped)
    }
}
