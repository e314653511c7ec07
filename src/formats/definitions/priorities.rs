//! A broker takes any number as a policy's priority. A document has whole ones.

use crate::topology::{Value, sorted};

/// Rounds the priorities of these entries, and raises those that would lose their lead by it.
/// Returns whether any was a decimal.
pub(super) fn make_whole(policies: &mut [Value]) -> bool {
    let priorities: Vec<(f64, &mut Value)> = policies.iter_mut().filter_map(priority).collect();
    if priorities.iter().all(|(_, value)| value.as_int().is_some()) {
        return false;
    }
    let mut previous: Option<(f64, i64)> = None;
    for (number, value) in sorted(priorities, |(number, _)| *number) {
        let whole = match previous {
            Some((earlier, whole)) if earlier == number => whole,
            Some((_, whole)) => whole.saturating_add(1).max(number.round() as i64),
            None => number.round() as i64,
        };
        *value = Value::Int(whole);
        previous = Some((number, whole));
    }
    true
}

/// A policy that has none is given its default, since that too has its place in the order.
fn priority(policy: &mut Value) -> Option<(f64, &mut Value)> {
    let Value::Nested(fields) = policy else { return None };
    let at = fields.iter().position(|(name, _)| name == "priority").unwrap_or(fields.len());
    if at == fields.len() {
        fields.push(("priority".into(), Value::Int(0)));
    }
    let value = &mut fields[at].1;
    Some((value.as_number()?, value))
}
