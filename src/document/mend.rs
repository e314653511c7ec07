//! A change that puts a finding right, as data.

use super::{Expectation, Vhost};
use crate::topology::{Binding, Exchange, Name, Policy, PolicyId, Queue, Set};
use std::rc::Rc;

/// What one press does about a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    /// The button's text.
    pub label: String,
    /// They are made together, and undone together.
    pub changes: Vec<Change>,
}

/// One part of a mend.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Replaces the exchange of that name, or adds it.
    PutExchange(Rc<Exchange>),
    /// Replaces the queue of that name, or adds it.
    PutQueue(Rc<Queue>),
    /// Replaces the policy of that name, or adds it.
    PutPolicy(Rc<Policy>),
    /// Removes the policy of that name.
    RemovePolicy(PolicyId),
    /// Narrows a policy's pattern, so that it matches all that it did but one name.
    ExemptFromPolicy {
        /// The policy.
        policy: PolicyId,
        /// The exchange or queue that it must no longer match.
        name: Name,
    },
    /// Adds a binding, unless it is there.
    AddBinding(Rc<Binding>),
    /// Removes a binding. Removals come before all other changes.
    RemoveBinding(Rc<Binding>),
    /// Replaces the one with that claim and message, or adds it.
    PutExpectation(Rc<Expectation>),
    /// Removes an expectation.
    RemoveExpectation(Rc<Expectation>),
}

impl Change {
    /// Leaves a name out of a policy. `None` if the pattern would not survive being put in a group.
    pub(crate) fn exempt(policy: &Policy, name: &Name) -> Option<Change> {
        let is_fragile = ["(*", "#", "\\Q", "(?R"].iter().any(|it| policy.pattern.contains(it));
        let change = Change::ExemptFromPolicy { policy: policy.id(), name: name.clone() };
        (!is_fragile).then_some(change)
    }
}

impl Mend {
    /// Makes the changes.
    pub fn apply(&self, vhost: &mut Vhost) {
        let mut removed = Set::<&Binding>::default();
        for change in &self.changes {
            if let Change::RemoveBinding(binding) = change {
                removed.insert(binding);
            }
        }
        vhost.bindings.remove_where(|binding| removed.contains(binding));

        let mut put = Vhost::default();
        for change in &self.changes {
            match change {
                Change::PutExchange(exchange) => put.exchanges.push(exchange.clone()),
                Change::PutQueue(queue) => put.queues.push(queue.clone()),
                Change::PutPolicy(policy) => put.policies.push(policy.clone()),
                Change::RemovePolicy(id) => vhost.policies.remove_where(|it| it.id() == *id),
                Change::ExemptFromPolicy { policy, name } => vhost.policies.update_where(
                    |candidate| candidate.id() == *policy,
                    |policy| policy.pattern = all_but(name, &policy.pattern),
                ),
                Change::AddBinding(binding) => vhost.bindings.push(binding.clone()),
                Change::RemoveBinding(_) => {}
                Change::PutExpectation(new) => put.expectations.push(new.clone()),
                Change::RemoveExpectation(old) => {
                    vhost.expectations.remove_where(|it| it == &**old)
                }
            }
        }
        vhost.bindings.remove_duplicates();
        vhost.merge(&put);
        vhost
            .expectations
            .merge(&put.expectations, |a, b| a.claim == b.claim && a.message == b.message);
    }
}

/// A pattern that matches what `pattern` does, other than `name`.
fn all_but(name: &str, pattern: &str) -> String {
    let mut literal = String::new();
    for letter in name.chars() {
        if "\\.+*?()|[]{}^$".contains(letter) {
            literal.push('\\');
        }
        literal.push(letter);
    }
    match pattern.strip_prefix('^') {
        _ if matches!(pattern, "" | ".*") => format!("^(?!{literal}$)"),
        Some(rest) if !rest.contains('|') => format!("^(?!{literal}$){rest}"),
        _ => format!("^(?!{literal}$).*(?:{pattern})"),
    }
}
