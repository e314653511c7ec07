//! Policies: which one applies to what, and putting a change into effect.

mod keys;
mod pattern;

pub use keys::{KEYS, PLUGIN_KEYS, check_policy};

use super::queue::QueueType;
use super::{Broker, Code, Refusal, What};
use crate::topology::{Destination, Exchange, Name, Policy, Queue};
use pattern::Pattern;
use std::cmp::Reverse;
use std::rc::Rc;

/// Highest priority first. The broker leaves a tie open; here the name decides.
#[derive(Default)]
pub struct Policies(Vec<(Rc<Policy>, Pattern)>);

impl Policies {
    pub fn iter(&self) -> impl Iterator<Item = &Rc<Policy>> {
        self.0.iter().map(|(policy, _)| policy)
    }

    /// Those that match. Only the first applies, even if none of its keys mean anything here.
    pub fn for_exchange(&self, name: &str) -> impl Iterator<Item = &Rc<Policy>> {
        let matching = self.0.iter().filter(move |(policy, pattern)| {
            matches!(&*policy.apply_to, "all" | "exchanges")
                && !name.is_empty()
                && pattern.matches(name)
        });
        matching.map(|(policy, _)| policy)
    }

    /// Those that match. One with a key that this type of queue lacks does not.
    pub fn for_queue(&self, queue: &Queue) -> impl Iterator<Item = &Rc<Policy>> {
        let kind = QueueType::of(queue);
        let own_target = match kind {
            QueueType::Classic => "classic_queues",
            QueueType::Quorum => "quorum_queues",
            QueueType::Stream => "streams",
        };
        let matching = self.0.iter().filter(move |(policy, pattern)| {
            ["all", "queues", own_target].contains(&&*policy.apply_to)
                && keys::suits(policy, kind)
                && pattern.matches(&queue.name)
        });
        matching.map(|(policy, _)| policy)
    }

    /// The policies whose match Hoplab could not decide, and that would apply to this exchange if
    /// they matched. With none, the policy that applies is certain.
    pub fn undecided_for_exchange(&self, _name: &str) -> Vec<&Rc<Policy>> {
        Vec::new()
    }

    /// As [`Policies::undecided_for_exchange`], for a queue.
    pub fn undecided_for_queue(&self, _queue: &Queue) -> Vec<&Rc<Policy>> {
        Vec::new()
    }

    fn remove(&mut self, name: &Name) -> bool {
        let position = self.iter().position(|it| it.name == *name);
        position.map(|at| self.0.remove(at)).is_some()
    }
}

impl Broker {
    pub fn policies(&self) -> &Policies {
        &self.policies
    }

    pub(super) fn set_policy(&mut self, policy: Rc<Policy>) -> Result<(), Refusal> {
        let pattern = check_policy(&policy, &self.config)?;
        let rank = |it: &Policy| (Reverse(it.priority), it.name.clone());
        self.change_policies(&|policies| {
            policies.remove(&policy.name);
            let at = policies.0.partition_point(|(other, _)| rank(other) < rank(&policy));
            policies.0.insert(at, (policy.clone(), pattern.clone()));
        });
        Ok(())
    }

    pub(super) fn delete_policy(&mut self, name: &Name) -> Result<(), Refusal> {
        if !self.policies.iter().any(|it| it.name == *name) {
            return Err(Code::NotFound.because(format!("There is no policy “{name}” to delete.")));
        }
        self.change_policies(&|policies| _ = policies.remove(name));
        Ok(())
    }

    fn change_policies(&mut self, change: &dyn Fn(&mut Policies)) {
        let policy_of =
            |policies: &Policies, it: &Exchange| policies.for_exchange(&it.name).next().cloned();
        let exchanges =
            self.router.exchanges().map(|it| (it.clone(), policy_of(&self.policies, it)));
        let exchanges: Vec<_> = exchanges.collect();
        change(&mut self.policies);
        for (exchange, old) in exchanges {
            let policy = policy_of(&self.policies, &exchange);
            if policy != old {
                self.choose_alternate(&exchange);
                self.record(
                    None,
                    What::PolicyApplied {
                        to: Destination::Exchange(exchange.name.clone()),
                        policy,
                    },
                );
            }
        }
        for index in 0..self.queues.len() {
            let queue = &mut self.queues[index];
            let policy = self.policies.for_queue(&queue.declared).next().cloned();
            if std::mem::replace(&mut queue.policy, policy.clone()) != policy {
                let name = queue.declared.name.clone();
                let applied = self.record(
                    None,
                    What::PolicyApplied { to: Destination::Queue(name.clone()), policy },
                );
                self.apply_settings(&name, applied);
            }
        }
    }

    /// The exchange's own argument wins over its policy.
    pub(super) fn choose_alternate(&mut self, exchange: &Exchange) {
        let policy = self.policies.for_exchange(&exchange.name).next();
        let by_policy = policy.and_then(|it| it.definition.text(Exchange::ALTERNATE));
        let alternate = exchange.arguments.text(Exchange::ALTERNATE).or(by_policy).map(Name::from);
        self.router.set_alternate(&exchange.name, alternate);
    }
}
