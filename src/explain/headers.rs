//! A headers binding's conditions, one by one.

use crate::routing::headers::{Mode, X_MATCH, satisfies};
use crate::topology::{Table, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub name: String,
    pub wanted: Value,
    pub outcome: ConditionResult,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConditionResult {
    Met(Value),
    Differs(Value),
    /// With a header whose name differs only in case or space, if there is one.
    Missing(Option<String>),
    /// Its name starts with `x-`.
    Ignored,
}

pub(super) fn conditions(mode: Mode, arguments: &Table, headers: &Table) -> Vec<Condition> {
    let conditions = arguments.iter().filter(|(name, _)| *name != X_MATCH).map(|(name, wanted)| {
        let outcome = match headers.get(name) {
            _ if !mode.counts(name) => ConditionResult::Ignored,
            Some(found) if satisfies(wanted, Some(found)) => ConditionResult::Met(found.clone()),
            Some(found) => ConditionResult::Differs(found.clone()),
            None => ConditionResult::Missing(
                headers
                    .iter()
                    .find(|(other, _)| other.trim().eq_ignore_ascii_case(name.trim()))
                    .map(|(other, _)| other.into()),
            ),
        };
        Condition { name: name.into(), wanted: wanted.clone(), outcome }
    });
    conditions.collect()
}

/// 0 for a match. A header with another value is nearer than one that is missing.
pub(super) fn distance(arguments: &Table, headers: &Table) -> usize {
    let mode = Mode::of(arguments).unwrap_or_default();
    let costs =
        arguments.iter().filter(|(name, _)| mode.counts(name)).map(|(name, wanted)| match headers
            .get(name)
        {
            found if satisfies(wanted, found) => 0,
            Some(_) => 2,
            None => 3,
        });
    if mode.any { costs.min().unwrap_or(usize::MAX) } else { costs.sum() }
}
