//! Looks among all keys that fit a pattern, and all headers, for a message that breaks a claim.

use super::{Checker, Failure, wording};
use crate::compare::search::{Answer, Budget, Condition, Doubt, Graph};
use crate::document::{Claim, Expectation};
use crate::exchange_types::delayed::X_DELAY;
use crate::topology::Message;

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
}
