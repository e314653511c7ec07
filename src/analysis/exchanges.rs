//! What an exchange does with the keys that its bindings leave over, and where those bindings lead.

use super::bindings::{Siblings, sample_message};
use super::patterns::{Coverage, Patterns};
use super::{Analysis, Code, Subject, Task};
use crate::routing::headers::X_MATCH;
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, Kind, Map, Message, Name, listed,
};
use std::rc::Rc;

/// What one question about patterns may cost.
const QUESTION_BUDGET: usize = 50_000;

impl Analysis {
    pub(super) fn find_fruitful(&mut self) {
        let router = self.built.broker.router();
        let mut alternate_of = Map::<Destination, Vec<Name>>::default();
        for exchange in router.exchanges() {
            let mut bindings = router.bindings_from(&exchange.name);
            if matches!(exchange.kind, ExchangeType::Other(_))
                || bindings.any(|it| matches!(it.destination, Destination::Queue(_)))
            {
                self.fruitful.insert(exchange.name.clone());
            }
            if let Some(alternate) = router.alternate(&exchange.name) {
                alternate_of
                    .entry(Destination::Exchange(alternate.clone()))
                    .or_default()
                    .push(exchange.name.clone());
            }
        }
        for at in 0.. {
            let Some(node) = self.fruitful.get_index(at).cloned().map(Destination::Exchange) else {
                break;
            };
            self.fruitful.extend(
                router
                    .bindings_to(&node)
                    .map(|it| it.source.clone())
                    .chain(alternate_of.swap_remove(&node).unwrap_or_default()),
            );
        }
    }

    pub(super) fn is_fruitful(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Queue(_)) || self.fruitful.contains(destination.name())
    }

    /// Asks within the budget, and notes what is too hard to decide.
    pub(super) fn gap(
        &mut self,
        patterns: &Patterns,
        pattern: &str,
        counts: &dyn Fn(usize) -> bool,
        subject: Subject,
    ) -> Coverage {
        let allowed = QUESTION_BUDGET.min(self.budget);
        let mut left = allowed;
        let coverage = patterns.cover(pattern, counts, &mut left);
        self.spend(allowed - left);
        self.undecided.extend((coverage == Coverage::Unknown).then_some(subject));
        coverage
    }

    pub(super) fn check_exchange(&mut self, exchange: &Exchange) {
        let (name, subject) = (&exchange.name, || Subject::exchange(&exchange.name));
        let bindings: Vec<Rc<Binding>> = self.router().bindings_from(name).cloned().collect();
        if Exchange::is_predeclared(name) && bindings.is_empty() {
            return;
        }
        if let ExchangeType::Other(kind) = &exchange.kind {
            let message = format!(
                "Its type, {kind}, is up to {}. A route through it is reported as unknown.",
                exchange.kind.plugin().unwrap_or("a plugin")
            );
            self.report(Code::NotSimulated, subject(), message, None);
        } else {
            self.check_leftovers(exchange, &bindings);
            self.check_dead_end(exchange, &bindings);
            let mut pairs = Map::<Destination, Vec<Rc<Binding>>>::default();
            bindings
                .into_iter()
                .for_each(|it| pairs.entry(it.destination.clone()).or_default().push(it));
            self.tasks.extend(
                pairs
                    .into_values()
                    .rev()
                    .map(|it| Task::Bindings(Siblings::new(&exchange.kind, it))),
            );
        }
        if exchange.kind == ExchangeType::Headers && exchange.arguments.get(X_MATCH).is_some() {
            let message = "x-match does nothing on an exchange, so a binding without its own is “all”. Move it to the arguments of each binding.";
            self.report(Code::HeadersMistake, subject(), message.into(), None);
        }
    }

    fn check_leftovers(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        let (name, alternate) = (&exchange.name, self.router().alternate(&exchange.name).cloned());
        let absence = alternate.as_ref().and_then(|it| self.absence(&Kind::Exchange.named(it)));
        if alternate.is_some() && absence.is_none() {
            return;
        }
        let example = self.unmatched_message(exchange, bindings);
        if let Some(cause) = absence {
            self.report(Code::MissingExchange, Subject::exchange(name), format!("What no binding matches is dropped, because its alternate exchange is missing. {cause}"), example);
        } else if let Some(example) = example {
            let message = match (&exchange.kind, &*example.routing_key) {
                _ if bindings.is_empty() => "It has no bindings, so it drops every message.".into(),
                (ExchangeType::Headers, _) => {
                    "It drops a message that matches no binding, such as one with no headers."
                        .into()
                }
                (_, "") => "It drops a message with an empty key.".into(),
                (_, key) => format!("It drops keys that match no binding, such as “{key}”."),
            };
            self.report(
                Code::UnroutableKeys,
                Subject::exchange(name),
                message + " An alternate exchange would catch that.",
                Some(example),
            );
        }
    }

    fn unmatched_message(
        &mut self,
        exchange: &Exchange,
        bindings: &[Rc<Binding>],
    ) -> Option<Message> {
        let keys: Vec<&str> = bindings.iter().map(|it| &*it.key).collect();
        let key = match exchange.kind {
            ExchangeType::Topic => match self.gap(
                &Patterns::new(&keys),
                "#",
                &|_| true,
                Subject::exchange(&exchange.name),
            ) {
                Coverage::Gap(key) => key,
                _ => return None,
            },
            _ => (1..).map(|length| "x".repeat(length)).find(|key| !keys.contains(&&**key))?,
        };
        let message = Message::new(&exchange.name, &key);
        self.route(&message).visits.first()?.hops.is_empty().then_some(message)
    }

    fn check_dead_end(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        if let Some(first) = bindings.first()
            && !bindings.iter().any(|it| self.is_fruitful(&it.destination))
        {
            let ends: crate::topology::Set<Name> =
                bindings.iter().map(|it| it.destination.name().clone()).collect();
            let ends = listed(&ends.into_iter().collect::<Vec<_>>());
            let message = format!(
                "Its bindings lead to {ends} and on to no queue, so what matches them is dropped. Bind a queue at the end."
            );
            let example = Some(sample_message(&exchange.kind, first))
                .filter(|it| self.route(it).queues.is_empty());
            self.report(Code::DeadEnd, Subject::exchange(&exchange.name), message, example);
        }
    }
}
