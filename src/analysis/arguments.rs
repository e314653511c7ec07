//! Arguments that the broker keeps and ignores, though they were meant for it.

use super::refusals::unquoted;
use super::slips::{is_within, letters};
use super::wording::Remedy;
use super::{Analysis, Fault, Finding, Subject};
use crate::broker::Command;
use crate::broker::queue::effective;
use crate::document::{Change, Mend};
use crate::exchange_types::Terms;
use crate::topology::{Binding, Destination, Exchange, ExchangeType, Queue, Table};
use std::rc::Rc;

/// What RabbitMQ up to 4.3 reads from a queue's arguments.
const OF_QUEUES: [&str; 29] = [
    "x-consumer-disconnected-timeout",
    "x-consumer-timeout",
    "x-dead-letter-exchange",
    "x-dead-letter-routing-key",
    "x-dead-letter-strategy",
    "x-delayed-retry-max",
    "x-delayed-retry-min",
    "x-delayed-retry-type",
    "x-delivery-limit",
    "x-expires",
    "x-initial-cluster-size",
    "x-max-age",
    "x-max-in-memory-bytes",
    "x-max-in-memory-length",
    "x-max-length",
    "x-max-length-bytes",
    "x-max-priority",
    "x-message-ttl",
    "x-overflow",
    "x-queue-leader-locator",
    "x-queue-master-locator",
    "x-queue-mode",
    "x-queue-type",
    "x-queue-version",
    "x-quorum-initial-group-size",
    "x-quorum-target-group-size",
    "x-single-active-consumer",
    "x-stream-filter-size-bytes",
    "x-stream-max-segment-size-bytes",
];

/// What plugins read from the arguments of their exchanges: the type, and the argument.
const OF_PLUGINS: [(&str, &str); 4] = [
    ("x-consistent-hash", "hash-header"),
    ("x-consistent-hash", "hash-property"),
    ("x-delayed-message", "x-delayed-type"),
    ("x-recent-history", "x-recent-history-length"),
];

/// Names that people remember for the real ones, and that are more than a typo away.
const MISREMEMBERED: [(&str, &str); 9] = [
    ("x-dead-letter-key", "x-dead-letter-routing-key"),
    ("x-dlx", "x-dead-letter-exchange"),
    ("x-expiry", "x-expires"),
    ("x-max-len", "x-max-length"),
    ("x-max-bytes", "x-max-length-bytes"),
    ("x-msg-ttl", "x-message-ttl"),
    ("x-priority", "x-max-priority"),
    ("x-ttl", "x-message-ttl"),
    ("x-alternative-exchange", "alternate-exchange"),
];

/// The known argument that `name` is, or nearly is.
fn resembled(name: &str, known: &[&'static str]) -> Option<&'static str> {
    if let Some(same) = known.iter().find(|known| **known == name) {
        return Some(same);
    }
    if let Some((_, meant)) = MISREMEMBERED.iter().find(|(wrong, _)| *wrong == name) {
        return known.contains(meant).then_some(meant);
    }
    let typed = stem(name);
    // The longer the name, the more typos it takes to make it somebody's own.
    let most_edits = match typed.len() {
        ..6 => 0,
        6..12 => 1,
        _ => 2,
    };
    let stems: Vec<String> = known.iter().map(|known| stem(known)).collect();
    (0..=most_edits).find_map(|edits| {
        let is_near = |stem: &String| is_within(typed.as_bytes(), stem.as_bytes(), edits);
        stems.iter().position(is_near).map(|at| known[at])
    })
}

/// An argument's name without its `x-`, its case and its punctuation.
fn stem(name: &str) -> String {
    let letters = letters(name);
    letters.strip_prefix('x').unwrap_or(&letters).into()
}

/// The table with one argument under another name, and out of its quotes if that is asked for.
fn renamed(arguments: &Table, name: &str, meant: &str, unquotes: bool) -> Option<Table> {
    let mut arguments = arguments.clone();
    let value = arguments.remove(name)?;
    arguments.insert(meant, if unquotes { unquoted(&value)? } else { value });
    Some(arguments)
}

impl Analysis {
    pub(super) fn check_queue_arguments(&mut self, queue: &Queue) {
        for (name, _) in queue.arguments.iter() {
            let subject = Subject::queue(&queue.name);
            if let Some(meant) = resembled(name, &OF_QUEUES) {
                let declare = |arguments| {
                    let queue = Rc::new(Queue { arguments, ..queue.clone() });
                    (Command::DeclareQueue(queue.clone()), Change::PutQueue(queue))
                };
                self.check_spelling(subject, &queue.arguments, name, meant, &declare);
            } else if let Some(meant) = resembled(name, &[Exchange::ALTERNATE]) {
                let fault = Fault::ExchangeArgumentElsewhere { name: name.into(), meant };
                self.add(Finding::of(fault, subject));
            }
        }
    }

    pub(super) fn check_exchange_arguments(&mut self, exchange: &Exchange) {
        let mut known = vec![Exchange::ALTERNATE];
        for (kind, argument) in OF_PLUGINS {
            if kind == exchange.kind.as_str() {
                known.push(argument);
            }
        }
        for (name, _) in exchange.arguments.iter() {
            let subject = Subject::exchange(&exchange.name);
            if let Some(meant) = resembled(name, &known) {
                let declare = |arguments| {
                    let exchange = Rc::new(Exchange { arguments, ..exchange.clone() });
                    (Command::DeclareExchange(exchange.clone()), Change::PutExchange(exchange))
                };
                self.check_spelling(subject, &exchange.arguments, name, meant, &declare);
            } else if let Some(meant) = misplaced(name, &exchange.kind) {
                // Some libraries give a queue and its exchange the same arguments, which is harmless.
                let has_it = |binding: &Rc<Binding>| self.has_setting(&binding.destination, meant);
                let is_in_effect = self.router().bindings_from(&exchange.name).any(has_it);
                if !is_in_effect {
                    let fault = Fault::QueueArgumentElsewhere { name: name.into(), meant };
                    self.add(Finding::of(fault, subject));
                }
            }
        }
    }

    /// `kind` is the type of its source. On a headers exchange, any argument may be a condition.
    pub(super) fn check_binding_arguments(&mut self, kind: &ExchangeType, binding: &Rc<Binding>) {
        if kind.rules().terms() == Terms::Conditions {
            return;
        }
        for (name, _) in binding.arguments.iter() {
            let fault = if let Some(meant) = misplaced(name, kind)
                && !self.has_setting(&binding.destination, meant)
            {
                Fault::QueueArgumentElsewhere { name: name.into(), meant }
            } else if let Some(meant) = resembled(name, &[Exchange::ALTERNATE])
                && self.router().alternate(&binding.source).is_none()
            {
                Fault::ExchangeArgumentElsewhere { name: name.into(), meant }
            } else {
                continue;
            };
            self.add(Finding::of(fault, Subject::binding(binding)));
        }
    }

    /// Whether it is a queue with this argument, or with a policy that stands for it.
    fn has_setting(&self, destination: &Destination, argument: &str) -> bool {
        let Destination::Queue(name) = destination else { return false };
        let key = argument.trim_start_matches("x-");
        let queue = self.built.broker.queue(name);
        queue.is_some_and(|it| effective(&it.declared, &it.policies, key).is_some())
    }

    /// `declare` gives the node with other arguments, as a command to try and as a change to offer.
    fn check_spelling(
        &mut self,
        subject: Subject,
        arguments: &Table,
        name: &str,
        meant: &'static str,
        declare: &dyn Fn(Table) -> (Command, Change),
    ) {
        if name == meant {
            return;
        }
        let is_set = arguments.get(meant).is_some();
        let mend: Option<Mend> = if is_set {
            let mut rest = arguments.clone();
            rest.remove(name);
            let (_, change) = declare(rest);
            Some(Remedy::RemoveArgument(name).by(vec![change]))
        } else {
            [false, true].into_iter().find_map(|unquotes| {
                let (command, change) = declare(renamed(arguments, name, meant, unquotes)?);
                self.accepts(command).then(|| Remedy::Write(meant).by(vec![change]))
            })
        };
        let fault = Fault::MisspeltArgument { name: name.into(), meant, is_set };
        self.add(Finding::of(fault, subject).mended_by(mend));
    }
}

/// The argument of queues that an exchange of this type, or its binding, has to no effect. Without the
/// `x-` it may well be the user's own, and a plugin may read anything.
fn misplaced(name: &str, kind: &ExchangeType) -> Option<&'static str> {
    if !kind.is_built_in() {
        return None;
    }
    OF_QUEUES.into_iter().find(|known| *known == name)
}
