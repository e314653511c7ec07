//! What the broker refuses, what does not exist, and what a later release will refuse.

use super::bindings::sample_message;
use super::{Analysis, BUDGET, Code, Missing, Severity, Subject};
use crate::broker::queue::QueueType;
use crate::broker::{self, Command};
use crate::explain::nearest_name;
use crate::routing::headers::X_MATCH;
use crate::topology::{Binding, EdgeId, Kind, Name, NodeId, Queue};
use std::rc::Rc;

/// Exchanges that a broker makes by itself once it is set up to.
const OPTIONAL_BUILT_INS: [&str; 2] = ["amq.rabbitmq.log", "amq.rabbitmq.event"];

impl Analysis {
    pub(super) fn find_refused(&mut self) {
        self.refused.extend(self.built.refused.iter().filter_map(|(command, _)| match command {
            Command::DeclareExchange(it) => Some(Kind::Exchange.named(&it.name)),
            Command::DeclareQueue(it) => Some(Kind::Queue.named(&it.name)),
            _ => None,
        }));
    }

    pub(super) fn check_refusal(&mut self, at: usize) {
        let (command, refusal) = self.built.refused[at].clone();
        let subject = match &command {
            Command::Bind(binding) if refusal.code == broker::Code::NotFound => {
                return self.check_dangling(binding);
            }
            Command::Bind(binding) => Subject::binding(binding),
            // An import passes over these, which old exports and hand-written files list.
            Command::DeclareExchange(it)
                if it.name.is_empty() || OPTIONAL_BUILT_INS.contains(&&*it.name) =>
            {
                return;
            }
            Command::DeclareExchange(it) => Subject::exchange(&it.name),
            Command::DeclareQueue(it) => Subject::queue(&it.name),
            Command::SetPolicy(it) => Subject::Policy(it.name.clone()),
            _ => return,
        };
        self.report(
            Code::InvalidDeclaration,
            subject,
            format!("The broker refuses it. {refusal}"),
            None,
        );
    }

    fn check_dangling(&mut self, binding: &Rc<Binding>) {
        let EdgeId { from, to, .. } = (&**binding).into();
        let ends = [from, to];
        let causes: Vec<String> = ends.iter().filter_map(|end| self.absence(end)).collect();
        if OPTIONAL_BUILT_INS.contains(&&*binding.source) {
            let message = format!(
                "{} exists only on a broker that is set up to publish to it, which is not simulated.",
                binding.source
            );
            self.report(Code::NotSimulated, Subject::binding(binding), message, None);
        } else if !causes.is_empty() {
            let source = self.router().exchange(&binding.source);
            let example = source.map(|it| sample_message(&it.kind, binding));
            self.report(
                Code::DanglingBinding,
                Subject::binding(binding),
                format!("It routes nothing. {}", causes.join(" ")),
                example,
            );
            ends.into_iter().for_each(|end| self.blame(end));
        }
    }

    /// Adds a node to what the latest finding misses, if `absence` has found it absent.
    pub(super) fn blame(&mut self, node: NodeId) {
        if let (Some(finding), Some(meant)) =
            (self.findings.last_mut(), self.suggestions.get(&node))
        {
            let meant = meant.as_ref().map(|name| node.kind.named(name));
            finding.missing.push(Missing { node, meant });
        }
    }

    /// Says that a node does not exist, and what to do. `None` if it does, or if it is declared
    /// and refused, which has a finding of its own.
    pub(super) fn absence(&mut self, node: &NodeId) -> Option<String> {
        if self.router().contains(&node.as_destination()?) || self.refused.contains(node) {
            return None;
        }
        let other =
            if node.kind == Kind::Queue { Kind::Exchange } else { Kind::Queue }.named(&node.name);
        let is_other_kind = self.router().contains(&other.as_destination()?);
        if !self.suggestions.contains_key(node) {
            // A suggestion is a courtesy, and must leave most of the budget to the findings.
            let nearest = (self.budget > BUDGET / 4 * 3).then(|| {
                self.spend(10 * (self.vhost.exchanges.len() + self.vhost.queues.len()));
                self.nearest(node)
            });
            let nearest = nearest.flatten().filter(|_| !is_other_kind);
            self.suggestions.insert(node.clone(), nearest);
        }
        let advice = match &self.suggestions[node] {
            _ if is_other_kind => format!(
                "That is the name of {} {}. Declare it, or change the reference.",
                if other.kind == Kind::Queue { "a" } else { "an" },
                other.kind.noun()
            ),
            Some(name) => format!("Is “{name}” meant? If not, declare it."),
            None => "Declare it, or remove the reference.".into(),
        };
        Some(format!("There is no {} “{}”. {advice}", node.kind.noun(), node.name))
    }

    fn nearest(&self, node: &NodeId) -> Option<Name> {
        let built_in: Vec<Name> =
            crate::topology::Exchange::predeclared().map(|it| it.name).collect();
        match node.kind {
            Kind::Queue => {
                nearest_name(&node.name, &mut self.vhost.queues.iter().map(|it| &it.name))
            }
            _ => nearest_name(
                &node.name,
                &mut self.vhost.exchanges.iter().map(|it| &it.name).chain(&built_in[1..]),
            ),
        }
    }

    pub(super) fn check_queue(&mut self, queue: &Queue) {
        let subject = || Subject::queue(&queue.name);
        if queue.name.starts_with("amq.gen-") {
            let message = "A broker made this name up for one connection. No client may declare it, and an import passes it over.";
            self.report(Code::InvalidDeclaration, subject(), message.into(), None);
            self.findings.last_mut().into_iter().for_each(|it| it.severity = Severity::Note);
        }
        if QueueType::of(queue) == QueueType::Stream {
            self.report(Code::NotSimulated, subject(), "It is a stream. Messages are routed to it, but reading and retention are not simulated.".into(), None);
        }
        if !queue.durable && !queue.exclusive {
            let message = "From RabbitMQ 4.3.0, a queue that is neither durable nor exclusive is refused by default. Make it durable, with x-expires if it should go by itself.";
            self.report(Code::BreaksIn43, subject(), message.into(), None);
        }
        if queue.arguments.get(X_MATCH).is_some() {
            self.report(
                Code::HeadersMistake,
                subject(),
                "x-match does nothing on a queue. Move it to the arguments of the binding.".into(),
                None,
            );
        }
    }
}
