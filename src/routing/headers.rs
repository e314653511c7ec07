//! A headers exchange compares a binding's arguments with the message's headers.

use super::{BindingId, Index, forget};
use crate::topology::{Binding, Table, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

pub const X_MATCH: &str = "x-match";

/// What a binding's `x-match` argument asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    /// One condition is enough.
    pub any: bool,
    /// Arguments that start with `x-` are conditions too.
    pub with_x: bool,
}

impl Mode {
    pub const NAMES: [&str; 4] = ["all", "any", "all-with-x", "any-with-x"];

    /// `None` if `x-match` holds something that the broker refuses.
    pub fn of(arguments: &Table) -> Option<Mode> {
        let Some(value) = arguments.get(X_MATCH) else { return Some(Mode::default()) };
        let name = value.as_text().filter(|name| Self::NAMES.contains(name))?;
        Some(Mode { any: name.starts_with("any"), with_x: name.ends_with("with-x") })
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.any) + 2 * usize::from(self.with_x)]
    }

    /// Whether the argument of this name is compared with the headers.
    pub fn counts(self, name: &str) -> bool {
        name != X_MATCH && (self.with_x || !name.starts_with("x-"))
    }
}

/// A null in a binding only asks that the header be there.
pub fn satisfies(wanted: &Value, header: Option<&Value>) -> bool {
    header.is_some_and(|value| *wanted == Value::Null || wanted == value)
}

struct Rule {
    any: bool,
    conditions: Table,
    /// The buckets that list this rule.
    filed_under: Vec<u64>,
}

impl Rule {
    fn matches(&self, headers: &Table) -> bool {
        let mut verdicts =
            self.conditions.iter().map(|(name, wanted)| satisfies(wanted, headers.get(name)));
        if self.any { verdicts.any(|met| met) } else { verdicts.all(|met| met) }
    }
}

/// Files each rule under conditions of which a matching message must meet at least one, so that a
/// message is compared only with rules that share a header with it.
#[derive(Default)]
pub(super) struct Headers {
    rules: FxHashMap<BindingId, Rule>,
    buckets: FxHashMap<u64, Vec<BindingId>>,
}

/// The bucket of `all` rules with nothing to compare, which every message visits.
const UNCONDITIONAL: u64 = 0;

fn bucket(name: &str, value: &Value) -> u64 {
    FxBuildHasher.hash_one((name, value))
}

impl Index for Headers {
    fn insert(&mut self, id: BindingId, binding: &Binding) {
        let mode = Mode::of(&binding.arguments).unwrap_or_default();
        let counted = binding.arguments.iter().filter(|(name, _)| mode.counts(name));
        let conditions: Table = counted.map(|(name, value)| (name, value.clone())).collect();
        let buckets = conditions.iter().map(|(name, value)| bucket(name, value));
        let filed_under = if mode.any {
            buckets.collect()
        } else {
            let emptiest = buckets.min_by_key(|key| self.buckets.get(key).map_or(0, Vec::len));
            vec![emptiest.unwrap_or(UNCONDITIONAL)]
        };
        for &key in &filed_under {
            self.buckets.entry(key).or_default().push(id);
        }
        self.rules.insert(id, Rule { any: mode.any, conditions, filed_under });
    }

    fn remove(&mut self, id: BindingId, _: &Binding) {
        for key in self.rules.remove(&id).into_iter().flat_map(|rule| rule.filed_under) {
            let ids = self.buckets.entry(key).or_default();
            forget(ids, id);
            if ids.is_empty() {
                self.buckets.remove(&key);
            }
        }
    }

    fn find(&self, _: &str, headers: &Table, found: &mut Vec<BindingId>) {
        let shared = headers
            .iter()
            .flat_map(|(name, value)| [bucket(name, value), bucket(name, &Value::Null)]);
        for ids in shared.chain([UNCONDITIONAL]).filter_map(|key| self.buckets.get(&key)) {
            found.extend(ids.iter().filter(|id| self.rules[id].matches(headers)));
        }
    }
}
