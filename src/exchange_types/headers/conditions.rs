//! A headers binding's conditions, one by one, and what would meet them.

use super::{Mode, X_MATCH, satisfies, wording};
use crate::exchange_types::{Amendment, Comparison, Details, Gauge};
use crate::topology::{Binding, Exchange, Name, Table, Value};
use std::rc::Rc;

/// One argument of a binding, compared with the headers of a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The name of the header.
    pub name: String,
    /// The value that it must have. A null asks only that the header be there.
    pub wanted: Value,
    /// What the message has.
    pub outcome: ConditionResult,
}

/// How a message stands to one condition.
#[derive(Clone, Debug, PartialEq)]
pub enum ConditionResult {
    /// The header has this value, which meets the condition.
    Met(Value),
    /// The header has this value, which does not.
    Differs(Value),
    /// There is no such header. With one whose name differs only in case or space, if there is one.
    Missing(Option<String>),
    /// The condition does not count, because its name starts with `x-`.
    Ignored,
}

impl Condition {
    pub(super) fn is_met(&self) -> bool {
        matches!(self.outcome, ConditionResult::Met(_))
    }
}

pub(super) struct HeadersGauge<'a> {
    pub exchange: &'a Exchange,
    pub headers: &'a Table,
}

impl HeadersGauge<'_> {
    fn outcome(&self, mode: Mode, name: &str, wanted: &Value) -> ConditionResult {
        if !mode.counts(name) {
            return ConditionResult::Ignored;
        }
        match self.headers.get(name) {
            Some(found) if satisfies(wanted, Some(found)) => ConditionResult::Met(found.clone()),
            Some(found) => ConditionResult::Differs(found.clone()),
            None => {
                let mut names = self.headers.iter().map(|(other, _)| other);
                let similar = names.find(|other| other.trim().eq_ignore_ascii_case(name.trim()));
                ConditionResult::Missing(similar.map(String::from))
            }
        }
    }

    /// A header with another value is nearer than one that is missing.
    fn cost(&self, name: &str, wanted: &Value) -> usize {
        match self.headers.get(name) {
            found if satisfies(wanted, found) => 0,
            Some(_) => 2,
            None => 3,
        }
    }

    fn total_cost(&self, arguments: &Table) -> usize {
        let mode = Mode::of(arguments).unwrap_or_default();
        let counted = arguments.iter().filter(|(name, _)| mode.counts(name));
        let costs = counted.map(|(name, wanted)| self.cost(name, wanted));
        if mode.any { costs.min().unwrap_or(usize::MAX) } else { costs.sum() }
    }
}

impl Gauge for HeadersGauge<'_> {
    fn distance(&mut self, binding: &Binding, _: usize) -> usize {
        self.total_cost(&binding.arguments)
    }

    fn compare(&self, binding: &Binding, _: usize) -> Rc<dyn Comparison> {
        let mode = Mode::of(&binding.arguments).unwrap_or_default();
        let mut conditions = Vec::new();
        for (name, wanted) in binding.arguments.iter().filter(|(name, _)| *name != X_MATCH) {
            let outcome = self.outcome(mode, name, wanted);
            conditions.push(Condition { name: name.into(), wanted: wanted.clone(), outcome });
        }
        let has_mode = |table: &Table| table.get(X_MATCH).is_some();
        Rc::new(HeadersComparison {
            mode,
            conditions,
            matched: self.total_cost(&binding.arguments) == 0,
            has_stray_mode: !has_mode(&binding.arguments)
                && (has_mode(&self.exchange.arguments) || has_mode(self.headers)),
        })
    }
}

#[derive(Debug)]
pub(super) struct HeadersComparison {
    pub mode: Mode,
    pub conditions: Vec<Condition>,
    pub matched: bool,
    /// `x-match` is on the exchange or the message, and not on the binding.
    pub has_stray_mode: bool,
}

impl HeadersComparison {
    /// The headers that the message lacks. For “any”, the first is enough.
    fn headers_to_set(&self) -> Table {
        let mut headers = Table::default();
        for Condition { name, wanted, outcome } in &self.conditions {
            let is_unmet =
                matches!(outcome, ConditionResult::Differs(_) | ConditionResult::Missing(_));
            if is_unmet && (!self.mode.any || headers.is_empty()) {
                headers.insert(name, wanted.clone());
            }
        }
        headers
    }

    /// “Any” if one condition is met, or else a binding that asks for the message's own values.
    fn change_of_binding(&self, binding: &Binding) -> Option<Amendment> {
        let mut binding = binding.clone();
        if self.conditions.iter().any(Condition::is_met) {
            binding.arguments.insert(X_MATCH, Mode { any: true, ..self.mode }.name());
            return Some(Amendment::Widen(binding));
        }
        let mut has_copied_one = false;
        for Condition { name, outcome, .. } in &self.conditions {
            match outcome {
                ConditionResult::Differs(found) => {
                    binding.arguments.insert(name, found.clone());
                    has_copied_one = true;
                }
                ConditionResult::Missing(_) => binding.arguments.set(name, None),
                ConditionResult::Met(_) | ConditionResult::Ignored => {}
            }
        }
        has_copied_one.then_some(Amendment::Add(binding))
    }
}

impl Comparison for HeadersComparison {
    fn sentence(&self, _: &Binding, _: &Name) -> String {
        wording::sentence(self)
    }

    fn amendments(&self, binding: &Binding, _: &Name) -> Vec<Amendment> {
        let mut amendments = vec![Amendment::Headers(self.headers_to_set())];
        if let Some(change) = self.change_of_binding(binding) {
            amendments.push(change);
        }
        amendments
    }

    fn details(&self) -> Details<'_> {
        Details::Conditions(&self.conditions)
    }
}
