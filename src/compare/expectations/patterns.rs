//! Looks among all keys that fit a pattern, and all headers, for a message that breaks a claim.

use super::{Checker, Failure, wording};
use crate::compare::search::{Answer, Budget, Condition, Doubt, Graph};
use crate::document::{Claim, Expectation};
use crate::exchange_types::delayed::X_DELAY;
use crate::exchange_types::{Reads, topic::words};
use crate::topology::Message;
use std::rc::Rc;

/// Each search adds this to the budget, so that easy ones are decided however many there are.
const ALLOWANCE: usize = 20_000;

impl Checker<'_> {
    pub(super) fn search(&mut self, expectation: &Expectation) -> Result<(), Box<Failure>> {
        let Expectation { claim, message: model, queues } = expectation;
        let undecided = |why| Err(Box::new(Failure::of_all(expectation, why)));
        let mut special = Message::KEY_HEADERS.into_iter().chain([X_DELAY]);
        if let Some(header) = special.find(|name| model.headers.get(name).is_some()) {
            return undecided(wording::special_header(header));
        }
        if self.has_one_route(model) {
            return Ok(());
        }
        let condition = match claim {
            Claim::None => Condition::ReachesAny(queues),
            Claim::All | Claim::Exactly => Condition::MissesAny(queues),
        };
        self.budget += ALLOWANCE;
        let allowed = self.budget.min(Budget::QUESTION.0);
        let mut left = Budget(allowed);
        let graph = self.graph.get_or_insert_with(|| Graph::of(&self.built.broker));
        let answer = graph.find_like(model, condition, &mut left);
        self.budget -= allowed - left.0;

        match answer {
            Answer::Impossible => Ok(()),
            Answer::Undecided(doubt) => undecided(wording::undecided(&doubt)),
            Answer::Found(Message { routing_key, mut headers, .. }) => {
                for (name, value) in model.headers.iter() {
                    headers.insert(name, value.clone());
                }
                self.try_message(expectation, Message { routing_key, headers, ..model.clone() })?;
                // The search knows nothing of properties, which an exchange may hash.
                undecided(wording::undecided(&Doubt::SpecialHeader))
            }
        }
    }

    /// Whether all that fits goes where the sample went. That settles even a hash of the key.
    fn has_one_route(&self, model: &Message) -> bool {
        if words(&model.routing_key).any(|word| matches!(word, "*" | "#")) {
            return false;
        }
        let broker = &self.built.broker;
        let route = broker.preview(&Rc::new(model.clone())).unwrap_or_default();
        let mut met = route.visits.iter().filter_map(|it| broker.router().exchange(&it.exchange));
        met.all(|exchange| matches!(exchange.reads(), Reads::Key | Reads::Nothing))
    }
}
