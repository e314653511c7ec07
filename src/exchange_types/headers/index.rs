//! Finds the headers bindings that match, without comparing them all.

use super::{compared_conditions, satisfies};
use crate::exchange_types::index::{BindingId, Index, remove_id};
use crate::topology::{Binding, Table, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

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
pub(super) struct Buckets {
    rules: FxHashMap<BindingId, Rule>,
    buckets: FxHashMap<u64, Vec<BindingId>>,
}

/// The bucket of `all` rules with nothing to compare, which every message visits.
const UNCONDITIONAL: u64 = 0;

fn bucket(name: &str, value: &Value) -> u64 {
    FxBuildHasher.hash_one((name, value))
}

impl Index for Buckets {
    fn insert(&mut self, id: BindingId, binding: &Binding) {
        let (mode, conditions) = compared_conditions(binding);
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
            remove_id(ids, id);
            if ids.is_empty() {
                self.buckets.remove(&key);
            }
        }
    }

    fn find(&self, _: &str, headers: &Table, _: &Table, found: &mut Vec<BindingId>) {
        let shared = headers
            .iter()
            .flat_map(|(name, value)| [bucket(name, value), bucket(name, &Value::Null)]);
        for ids in shared.chain([UNCONDITIONAL]).filter_map(|key| self.buckets.get(&key)) {
            found.extend(ids.iter().filter(|id| self.rules[id].matches(headers)));
        }
    }
}
