//! What is named and not declared, and what may be meant by it.

use super::slips::Speller;
use super::wording::Remedy;
use super::{Analysis, BATCH, Fault, Finding, Missing, Subject, Task};
use crate::document::{Change, Mend};
use crate::topology::{Binding, Destination, EdgeId, Exchange, Kind, Map, Name, NodeId};
use std::rc::Rc;

/// Exchanges that a broker makes by itself once it is set up to.
pub(super) const OPTIONAL_BUILT_INS: [&str; 2] = ["amq.rabbitmq.log", "amq.rabbitmq.event"];

/// The declared names of each kind, indexed when the first of that kind is missed.
pub(super) type Suggestions = Map<Kind, Speller>;

impl Analysis {
    /// `None` if the node is declared. One that is refused has a finding of its own.
    pub(super) fn absence(&mut self, node: &NodeId) -> Option<Missing> {
        if self.is_on_broker(node) || self.survey.refused.contains(node) {
            return None;
        }
        Some(self.describe(node))
    }

    fn is_on_broker(&self, node: &NodeId) -> bool {
        node.as_destination().is_some_and(|node| self.router().contains(&node))
    }

    fn describe(&mut self, node: &NodeId) -> Missing {
        let other_kind = if node.kind == Kind::Queue { Kind::Exchange } else { Kind::Queue };
        let namesake = other_kind.named(&node.name);
        let is_other_kind = !node.name.is_empty()
            && self.is_on_broker(&namesake)
            && !self.presumed.contains(&namesake);
        let meant = if is_other_kind { None } else { self.meant_by(node) };
        Missing {
            node: node.clone(),
            is_meant_unused: meant.as_ref().is_some_and(|meant| self.is_unused(meant)),
            meant,
            is_other_kind,
            is_presumed: self.presumed.contains(node),
        }
    }

    fn meant_by(&mut self, node: &NodeId) -> Option<NodeId> {
        let speller = self.suggestions.entry(node.kind).or_insert_with(|| {
            let built_in = Exchange::predeclared().map(|it| Kind::Exchange.named(&it.name));
            let mut speller = Speller::default();
            for known in self.vhost.nodes().chain(built_in) {
                if known.kind == node.kind && !known.name.is_empty() {
                    speller.learn(&known.name);
                }
            }
            speller
        });
        speller.meant(&node.name).map(|name| node.kind.named(&name))
    }

    /// Whether it could be renamed without harm. What an export lists is live on some broker.
    fn is_unused(&self, node: &NodeId) -> bool {
        let Some(destination) = node.as_destination() else { return false };
        let name = &node.name;
        let is_named = match destination {
            Destination::Queue(_) => self.survey.named_queues.contains(name),
            Destination::Exchange(_) => {
                self.router().bindings_from(name).next().is_some()
                    || self.survey.cut_off_from.contains_key(name)
                    || self.survey.dead_letter_exchanges.contains(name)
                    || self.survey.alternate_of.contains_key(name)
                    || self.survey.sent_keys.contains_key(name)
            }
        };
        self.vhost.origin.exported_by.is_none()
            && !node.is_predeclared()
            && !is_named
            && !self.survey.used.contains(node)
            && self.router().bindings_to(&destination).next().is_none()
    }

    /// For a binding that the broker refused for want of an end.
    pub(super) fn check_dangling(&mut self, binding: &Rc<Binding>) {
        if OPTIONAL_BUILT_INS.contains(&&*binding.source) {
            let fault = Fault::OptionalBuiltIn { exchange: binding.source.clone() };
            return self.add(Finding::of(fault, Subject::binding(binding)));
        }
        let ends: Vec<Missing> =
            ends_of(binding).iter().filter_map(|end| self.absence(end)).collect();
        if ends.is_empty() {
            return;
        }
        let source = self.router().exchange(&binding.source);
        let example = source.map(|source| source.routing_type().sample_message(binding));
        self.add(dangling(binding, ends).shown_by(example).mended_by(removal(binding)));
    }

    /// The bindings of an export that name what it does not list.
    pub(super) fn check_presumed_ends(&mut self, from: usize) {
        let bindings = self.vhost.bindings.clone();
        for binding in bindings.iter().skip(from).take(BATCH) {
            let mut ends = Vec::new();
            for end in ends_of(binding) {
                if self.presumed.contains(&end) {
                    ends.push(self.describe(&end));
                }
            }
            if ends.is_empty() {
                continue;
            }
            // An exclusive queue is bound by its client. An internal exchange needs its bindings.
            let is_needless = ends.iter().all(|end| end.node.kind == Kind::Queue);
            self.add(dangling(binding, ends).mended_by(is_needless.then(|| removal(binding))));
        }
        if from + BATCH < bindings.len() {
            self.tasks.push(Task::PresumedEnds(from + BATCH));
        }
    }

    /// As `absence`, for an exchange.
    pub(super) fn absent_exchange(&mut self, name: &Name) -> Option<Missing> {
        self.absence(&Kind::Exchange.named(name))
    }
}

fn ends_of(binding: &Binding) -> Vec<NodeId> {
    let EdgeId { from, to, .. } = binding.into();
    if from == to { vec![from] } else { vec![from, to] }
}

fn dangling(binding: &Rc<Binding>, mut ends: Vec<Missing>) -> Finding {
    // Nobody means to bind an exchange to itself.
    let own_ends = ends_of(binding);
    for end in &mut ends {
        end.meant.take_if(|meant| own_ends.contains(meant));
    }
    Finding::of(Fault::DanglingBinding(ends), Subject::binding(binding))
}

/// The mend that removes a binding.
pub(super) fn removal(binding: &Rc<Binding>) -> Mend {
    Remedy::RemoveBinding.by(vec![Change::RemoveBinding(binding.clone())])
}
