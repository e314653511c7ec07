//! What an exchange does with the keys that its bindings leave over, and where those bindings lead.

use super::bindings::{Siblings, can_match, conditions, least_headers, sample_message};
use super::patterns::{Coverage, Patterns};
use super::{Analysis, Code, Subject, Task};
use crate::routing::headers::X_MATCH;
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, Kind, Map, Message, Name, Set, Table, listed,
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
        self.check_leftovers(exchange, &bindings);
        self.check_stray_mode(exchange, &bindings);
        if let ExchangeType::Other(kind) = &exchange.kind {
            let message = format!(
                "Its type, {kind}, is up to {}. A route through it is reported as unknown.",
                exchange.kind.plugin().unwrap_or("a plugin")
            );
            self.report(Code::NotSimulated, subject(), message, None);
        } else {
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
    }

    fn check_stray_mode(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        let (message, example) = match exchange.kind {
            _ if exchange.arguments.get(X_MATCH).is_none() => return,
            ExchangeType::Other(_) => return,
            ExchangeType::Headers => (
                "x-match does nothing on an exchange, so a binding without its own is “all”. Move it to the arguments of each binding.",
                bindings.iter().find_map(|binding| {
                    let (_, all) = conditions(binding);
                    let headers = all.iter().take(1).map(|(name, it)| (name, it.clone())).collect();
                    (all.len() > 1 && binding.arguments.get(X_MATCH).is_none())
                        .then(|| Message { headers, ..Message::new(&exchange.name, "") })
                }),
            ),
            _ => (
                "x-match does nothing on an exchange. It belongs on the bindings of a headers exchange.",
                None,
            ),
        };
        self.report(
            Code::HeadersMistake,
            Subject::exchange(&exchange.name),
            message.into(),
            example,
        );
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
            alternate.iter().for_each(|it| self.blame(Kind::Exchange.named(it)));
        } else if let Some(example) = example {
            let message = match (&exchange.kind, &*example.routing_key) {
                _ if bindings.is_empty() => {
                    let node = Destination::Exchange(name.clone());
                    let feeder = self.router().bindings_to(&node).next();
                    let fed = feeder.map(|it| format!(", also what {} passes to it", it.source));
                    format!(
                        "It has no bindings, so it drops every message{}.",
                        fed.unwrap_or_default()
                    )
                }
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
            ExchangeType::Other(_) => return None,
            ExchangeType::Fanout if !bindings.is_empty() => return None,
            ExchangeType::Headers
                if bindings.iter().any(|it| least_headers(it).iter().any(Table::is_empty)) =>
            {
                return None;
            }
            _ => (1..).map(|length| "x".repeat(length)).find(|key| !keys.contains(&&**key))?,
        };
        Some(Message::new(&exchange.name, &key))
    }

    fn check_dead_end(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        if !bindings.is_empty() && !bindings.iter().any(|it| self.is_fruitful(&it.destination)) {
            let ends: Set<Name> = bindings.iter().map(|it| it.destination.name().clone()).collect();
            let ends = listed(&ends.into_iter().collect::<Vec<_>>());
            let message = format!(
                "Its bindings lead to {ends} and on to no queue, so what matches them is dropped. Bind a queue at the end."
            );
            // A binding that can match nothing would leave its sample to the alternate exchange.
            let live = bindings.iter().find(|it| can_match(&exchange.kind, it));
            let example = live.map(|it| sample_message(&exchange.kind, it));
            self.report(Code::DeadEnd, Subject::exchange(&exchange.name), message, example);
        }
    }
}
