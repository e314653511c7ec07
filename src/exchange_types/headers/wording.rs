//! What Hoplab says about a headers exchange.

use super::conditions::HeadersComparison;
use super::{Condition, ConditionResult, Mode};
use crate::exchange_types::Wording;
use crate::topology::listed;

pub(super) const WORDING: Wording = Wording {
    how_it_routes: "A binding matches on the message's headers. Keys are ignored.",
    key_help: Wording::KEY_IS_UNUSED,
    key_hint: "",
    why_redundant: None,
};

pub(super) fn sentence(comparison: &HeadersComparison) -> String {
    let mut ignored = Vec::new();
    let mut deciding = Vec::new();
    for condition in &comparison.conditions {
        if condition.outcome == ConditionResult::Ignored {
            ignored.push(&condition.name);
        } else if condition.is_met() == comparison.matched {
            deciding.push(condition.clause());
        }
    }
    let mode = comparison.mode.name();
    let mut text = if !deciding.is_empty() {
        format!("The binding is “{mode}”, and {}.", deciding.join("; "))
    } else if comparison.matched {
        format!("With no condition to check, “{mode}” matches everything.")
    } else {
        format!("With no condition to check, “{mode}” matches nothing.")
    };
    if !ignored.is_empty() {
        text += &format!(
            " It ignores {}, as it does all names that start with x-. Use {} to count them.",
            listed(&ignored),
            Mode { with_x: true, ..comparison.mode }.name()
        );
    }
    if comparison.has_stray_mode {
        text += " x-match counts only on the binding, not on the exchange or the message.";
    }
    text
}

impl Condition {
    fn clause(&self) -> String {
        let Condition { name, wanted, outcome } = self;
        match outcome {
            ConditionResult::Met(found) => format!("{name} is {found}"),
            ConditionResult::Differs(found) if found.type_name() != wanted.type_name() => {
                format!(
                    "{name} must be the {} {wanted}, but is the {} {found}",
                    wanted.type_name(),
                    found.type_name()
                )
            }
            ConditionResult::Differs(found) => format!("{name} must be {wanted}, but is {found}"),
            ConditionResult::Missing(Some(other)) => {
                format!("{name} is missing (“{other}” is another name)")
            }
            ConditionResult::Missing(None) | ConditionResult::Ignored => {
                format!("{name} is missing")
            }
        }
    }
}
