//! The sentences of the findings about policies.

use super::Remark;
use crate::broker::policy::Construct;
use crate::topology::{Name, PolicyId, listed};

const UNKNOWN_REACH: &str = "Where the policy applies is unknown, and so is what depends on it.";
const OTHERS_APPLY: &str = "The policy's other keys apply.";

pub(super) fn sentence(remark: &Remark, policy: &PolicyId) -> String {
    match remark {
        Remark::Shadowed { nodes, winner, is_tie, lost_keys } => {
            shadowed(policy, nodes, winner, *is_tie, lost_keys)
        }
        Remark::Construct(construct) => format!("{} {UNKNOWN_REACH}", not_simulated(*construct)),
        Remark::TooManySteps(names) => format!(
            "Its pattern takes more steps on {} than Hoplab allows, so whether it applies there is \
             unknown. A pattern with no repeat inside a repeat is quicker, on a broker too.",
            listed(names)
        ),
        Remark::PluginKeys(keys) if keys.len() == 1 => {
            format!("{} belongs to a plugin, and is not simulated. {OTHERS_APPLY}", keys[0])
        }
        Remark::PluginKeys(keys) => {
            format!("{} belong to plugins, and are not simulated. {OTHERS_APPLY}", listed(keys))
        }
        Remark::MirroringKeys { keys, are_in_effect: true } => format!(
            "Mirroring ({}) is not simulated, and changes no route. {OTHERS_APPLY}",
            listed(keys)
        ),
        Remark::MirroringKeys { keys, are_in_effect: false } => format!(
            "Mirroring ({}) has had no effect since RabbitMQ 4.0. {OTHERS_APPLY}",
            listed(keys)
        ),
        Remark::LaterKeys(keys) => {
            format!("What RabbitMQ 4.3 added ({}) is not simulated. {OTHERS_APPLY}", listed(keys))
        }
        Remark::ForeignKeys(keys) => format!(
            "What it sets for {} is unknown to RabbitMQ 4.2 without plugins, and is not \
             simulated. {OTHERS_APPLY}",
            listed(keys)
        ),
    }
}

fn not_simulated(construct: Construct) -> &'static str {
    match construct {
        Construct::Recursion => "Its pattern calls a group, as (?1) does, which is not simulated.",
        Construct::Verb => "Its pattern has a verb such as (*SKIP), which is not simulated.",
        Construct::LeadingOption => {
            "Its pattern starts with an option such as (*UTF8), which is not simulated."
        }
        Construct::Size => "Its pattern is too large, or nested too deep, to be simulated.",
    }
}

fn shadowed(
    policy: &PolicyId,
    nodes: &[Name],
    winner: &Name,
    is_tie: bool,
    lost_keys: &[String],
) -> String {
    let mut sentences = vec![format!(
        "It matches {}, but only one {} applies there, and that is {winner}.",
        listed(nodes),
        policy.noun()
    )];
    if is_tie {
        sentences.push("Their priorities are equal, so a real broker may pick either.".into());
    }
    if lost_keys.is_empty() {
        sentences.push("Change its priority or its pattern, or remove it.".into());
    } else {
        sentences.push(format!(
            "{} are not merged: copy {} into {winner}, or change the priorities.",
            if policy.is_operator { "Operator policies" } else { "Policies" },
            listed(lost_keys)
        ));
    }
    sentences.join(" ")
}
