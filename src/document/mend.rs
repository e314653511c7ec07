//! A change that puts a finding right, as data.

use super::Vhost;
use crate::topology::{Binding, Exchange, Name, Policy, Queue};
use std::rc::Rc;

/// What one press does about a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    /// The button's text.
    pub label: String,
    pub changes: Vec<Change>,
}

/// Each `Put` replaces what has that name, or adds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    PutExchange(Rc<Exchange>),
    PutQueue(Rc<Queue>),
    PutPolicy(Rc<Policy>),
    RemovePolicy(Name),
    AddBinding(Rc<Binding>),
    RemoveBinding(Rc<Binding>),
}

impl Mend {
    pub fn apply(&self, vhost: &mut Vhost) {
        for change in &self.changes {
            let mut added = Vhost::default();
            match change {
                Change::PutExchange(exchange) => added.exchanges.push(exchange.clone()),
                Change::PutQueue(queue) => added.queues.push(queue.clone()),
                Change::PutPolicy(policy) => added.policies.push(policy.clone()),
                Change::AddBinding(binding) => added.bindings.push(binding.clone()),
                Change::RemovePolicy(name) => vhost.policies.remove_where(|it| it.name == *name),
                Change::RemoveBinding(old) => vhost.bindings.remove_where(|it| *it == **old),
            }
            vhost.merge(&added);
        }
    }
}
