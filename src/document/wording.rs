//! Caveats and errors in plain words.

use super::{Caveat, NodeError, PublishError, VhostError};
use crate::explain::Explanation;
use crate::topology::{Kind, listed};
use std::fmt;

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Caveat::RefusedNode { node, refusal } => write!(
                f,
                "The {} {} is declared, but the broker refuses it. {refusal}",
                node.kind.noun(),
                node.name
            ),
            Caveat::RefusedBinding { binding, refusal } => write!(
                f,
                "The broker refuses the binding from {} to {}. {refusal}",
                binding.source,
                binding.destination.name()
            ),
            Caveat::UndeclaredNode { node } => write!(
                f,
                "The {} {} is not declared here. If a program declares it, it can get this too.",
                node.kind.noun(),
                node.name
            ),
            Caveat::PresumedNode { node } if node.kind == Kind::Queue => write!(
                f,
                "The export names {} only in bindings. It is taken to be an exclusive queue, \
                 which exports leave out.",
                node.name
            ),
            Caveat::PresumedNode { node } => write!(
                f,
                "The export names {} only in bindings, so its type and the route beyond it are \
                 unknown. rabbitmqctl leaves internal exchanges out; the HTTP export has them.",
                node.name
            ),
            Caveat::RefusedPolicy { policy, node, refusal } => write!(
                f,
                "The broker refuses the {policy}, so it does not apply to {}. {refusal}",
                node.title()
            ),
            Caveat::UndecidedPolicy { policy, node } => write!(
                f,
                "Whether the {policy} applies to {} is unknown: its pattern is not simulated.",
                node.title()
            ),
            Caveat::Shovel { shovel, node } => write!(
                f,
                "The shovel {shovel} is not simulated, and may take messages from {}.",
                node.title()
            ),
            Caveat::Link { link, setting: Some(setting) } => {
                write!(f, "The setting {setting} of the shovel {} is not simulated.", link.name)
            }
            Caveat::Link { link, .. } => write!(
                f,
                "The {} {} may take this message too, if its address names this broker. That is \
                 not simulated.",
                link.kind.noun(),
                link.name
            ),
            Caveat::Unread(what) => {
                write!(f, "The pull could not read {what}, which may change this.")
            }
            Caveat::TopicPermission { exchange } => write!(
                f,
                "The topic permissions on {exchange} are not simulated, and may refuse the key."
            ),
            Caveat::BindingOrder { exchange, are_shares_sure: false } => write!(
                f,
                "Neither the shares of {exchange} nor the queue for a key are sure: a destination \
                 is bound twice, and a definitions file does not record the order of binding."
            ),
            Caveat::BindingOrder { exchange, .. } => write!(
                f,
                "The shares of {exchange} are sure, but the queue for a key is not: it depends on \
                 the order of binding, which a definitions file does not record."
            ),
            Caveat::Plugin { exchange } => write!(
                f,
                "The route beyond {} is unknown: its type, {}, is not simulated.",
                exchange.name,
                exchange.routing_type().as_str()
            ),
        }
    }
}

impl fmt::Display for VhostError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            VhostError::NotFound { name, known } => {
                write!(f, "there is no vhost “{name}”, only {}", quoted_list(known))
            }
            VhostError::Ambiguous(names) => {
                write!(f, "name a vhost: {} could each be meant", quoted_list(names))
            }
        }
    }
}

impl fmt::Display for NodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let NodeError { name, vhost, meant } = self;
        write!(f, "the vhost “{vhost}” has no exchange, queue or client “{name}” to focus on")?;
        match meant {
            Some(meant) => write!(f, ". Is “{meant}” meant?"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for PublishError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PublishError::Refused(refusal) => refusal.fmt(f),
            PublishError::Misspelt { refusal, meant } => write!(f, "{refusal} Is “{meant}” meant?"),
            PublishError::ExchangeRefused { exchange, refusal } => {
                let node = Kind::Exchange.named(&exchange.as_str().into());
                Caveat::RefusedNode { node, refusal: refusal.clone() }.fmt(f)
            }
        }
    }
}

/// As in “a”, “b” and “c”.
pub(crate) fn quoted_list(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("“{name}”")).collect();
    listed(&quoted)
}

/// The answer in one line, which does not sound sure where a caveat may overturn it.
pub fn headline(explanation: &Explanation, caveats: &[Caveat]) -> String {
    let route = &explanation.route;
    if route.is_lost() && caveats.iter().any(Caveat::may_save_message) {
        format!("{}, as far as is known", explanation.headline())
    } else if caveats.iter().any(|it| matches!(it, Caveat::BindingOrder { .. })) {
        explanation.headline() + ", if bound in the file's order"
    } else {
        explanation.headline()
    }
}

/// What becomes of a message that reaches no queue, where no caveat puts that in doubt.
pub fn fate(
    explanation: &Explanation,
    caveats: &[Caveat],
    is_mandatory: bool,
) -> Option<&'static str> {
    if caveats.iter().any(Caveat::may_save_message) { None } else { explanation.fate(is_mandatory) }
}
