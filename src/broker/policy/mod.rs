//! Policies: which one applies to what, and putting a change into effect.

mod applied;
mod keys;
mod pattern;
mod set;

pub use applied::Applied;
pub use keys::check_policy;
pub(crate) use keys::{KEYS, LATER_KEYS, MIRRORING_KEYS, PLUGIN_KEYS, is_operator_key, shape_of};
pub use pattern::{Construct, Pattern, PatternError, Problem};
pub use set::Policies;

use super::{Broker, EventKind, Reason, Refusal, ReplyCode};
use crate::topology::{BrokerVersion, Destination, Exchange, Name, Policy, PolicyId, Queue};
use set::{Entry, Target};
use std::rc::Rc;

/// Whether a policy that need not be set would match this queue, by its `apply-to`, its keys and
/// its pattern. `None` if the pattern is invalid, or its match undecided.
pub fn covers_queue(policy: &Policy, queue: &Queue) -> Option<bool> {
    covers(policy, Target::queue(queue))
}

/// As [`covers_queue`], for an exchange.
pub fn covers_exchange(policy: &Policy, name: &str) -> Option<bool> {
    covers(policy, Target::exchange(name))
}

fn covers(policy: &Policy, target: Target) -> Option<bool> {
    let pattern = Pattern::new(&policy.pattern).ok()?;
    Entry::new(Rc::new(policy.clone()), pattern, BrokerVersion::MODELLED).covers(target)
}

impl Broker {
    /// The policies that are set, without the operator policies.
    pub fn policies(&self) -> &Policies {
        &self.policies
    }

    /// The policies that are set, and then the operator policies.
    pub fn policies_by_kind(&self) -> [&Policies; 2] {
        [&self.policies, &self.operator_policies]
    }

    /// What applies to a queue, which need not exist.
    pub fn applied_to(&self, queue: &Queue) -> Applied {
        let [user, operator] =
            self.policies_by_kind().map(|it| it.for_queue(queue).next().cloned());
        Applied { user, operator }
    }

    /// The policies of both kinds that may apply to a queue, and whose match is undecided.
    pub fn undecided_for_queue(&self, queue: &Queue) -> Vec<&Rc<Policy>> {
        let mut undecided = self.policies.undecided_for_queue(queue);
        undecided.append(&mut self.operator_policies.undecided_for_queue(queue));
        undecided
    }

    /// Whether this policy is set.
    pub fn has_policy(&self, id: &PolicyId) -> bool {
        self.policies_by_kind()[usize::from(id.is_operator)].get(&id.name).is_some()
    }

    fn policies_like(&mut self, id: &PolicyId) -> &mut Policies {
        if id.is_operator { &mut self.operator_policies } else { &mut self.policies }
    }

    pub(super) fn set_policy(&mut self, policy: Rc<Policy>) -> Result<(), Refusal> {
        let pattern = keys::checked_pattern(&policy, &self.config)?;
        let entry = Entry::new(policy.clone(), pattern, self.config.release());
        self.replace_policy(&policy.id(), Some(Rc::new(entry)));
        Ok(())
    }

    pub(super) fn delete_policy(&mut self, id: PolicyId) -> Result<(), Refusal> {
        if !self.has_policy(&id) {
            let reason =
                if id.is_operator { Reason::NoSuchOperatorPolicy } else { Reason::NoSuchPolicy };
            return Err(ReplyCode::NotFound.with(reason(id.name.to_string())));
        }
        self.replace_policy(&id, None);
        Ok(())
    }

    /// Looks again only at what the old or the new policy of this name may match.
    fn replace_policy(&mut self, id: &PolicyId, new: Option<Rc<Entry>>) {
        let old = self.policies_like(id).get(&id.name).cloned();
        let is_affected =
            |target| old.iter().chain(&new).any(|entry| entry.covers(target) != Some(false));
        let mut exchanges = Vec::new();
        for exchange in self.router.exchanges() {
            if is_affected(Target::exchange(&exchange.name)) {
                let before = self.policies.for_exchange(&exchange.name).next().cloned();
                exchanges.push((exchange.clone(), before));
            }
        }
        let queues = self.queues.values().map(|queue| &queue.declared);
        let queues: Vec<Rc<Queue>> =
            queues.filter(|queue| is_affected(Target::queue(queue))).cloned().collect();

        self.policies_like(id).remove(&id.name);
        if let Some(entry) = new {
            self.policies_like(id).insert(entry);
        }
        for (exchange, before) in exchanges {
            self.review_exchange(&exchange, before);
        }
        for queue in queues {
            self.review_queue(&queue, id.is_operator);
        }
    }

    fn review_exchange(&mut self, exchange: &Exchange, before: Option<Rc<Policy>>) {
        self.choose_alternate(exchange);
        let policy = self.policies.for_exchange(&exchange.name).next().cloned();
        if policy != before {
            let to = Destination::Exchange(exchange.name.clone());
            self.record(None, EventKind::PolicyApplied { to, policy, is_operator: false });
        }
    }

    fn review_queue(&mut self, queue: &Queue, is_operator: bool) {
        let policies = self.applied_to(queue);
        let Some(live) = self.queues.get_mut(&queue.name) else { return };
        if live.policies != policies {
            live.policies = policies.clone();
            let to = Destination::Queue(queue.name.clone());
            let policy = if is_operator { policies.operator } else { policies.user };
            let applied = self.record(None, EventKind::PolicyApplied { to, policy, is_operator });
            self.apply_settings(&queue.name, applied);
        }
    }

    /// The exchange's own argument wins over its policy.
    pub(super) fn choose_alternate(&mut self, exchange: &Exchange) {
        let own = exchange.arguments.text(Exchange::ALTERNATE);
        let policy = self.policies.for_exchange(&exchange.name).next();
        let by_policy = policy.and_then(|policy| policy.definition.text(Exchange::ALTERNATE));
        let undecided = self.policies.undecided_for_exchange(&exchange.name);
        let is_unknown = own.is_none()
            && undecided.iter().any(|it| it.definition.text(Exchange::ALTERNATE) != by_policy);
        self.router.set_alternate(&exchange.name, own.or(by_policy).map(Name::from));
        self.router.set_alternate_unknown(&exchange.name, is_unknown);
    }
}
