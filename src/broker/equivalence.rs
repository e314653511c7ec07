//! Declaring something again must describe it as it is. These are the broker's comparisons.

use super::queue::{QueueType, arguments_of};
use super::reason::Reason;
use super::{Refusal, ReplyCode};
use crate::topology::{Exchange, Name, Queue, Table, Value};

/// A field or argument on which two declarations of one name disagree.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// `type`, `durable`, `auto-delete`, `internal`, `exclusive`, or the name of an argument.
    pub field: &'static str,
    /// `None` for an argument that is not set.
    pub existing: Option<Value>,
    /// `None` for an argument that is not set.
    pub wanted: Option<Value>,
}

impl Difference {
    /// The 406 that the second declaration of `name` gets.
    pub fn refusal(self, name: &Name) -> Refusal {
        ReplyCode::PreconditionFailed
            .with(Reason::Inequivalent { name: name.to_string(), difference: self })
    }
}

/// The first difference that the broker objects to. Of the arguments, it compares only
/// `alternate-exchange`.
pub fn exchange_difference(existing: &Exchange, wanted: &Exchange) -> Option<Difference> {
    field("type", existing.kind.as_str(), wanted.kind.as_str())
        .or_else(|| field("durable", existing.durable, wanted.durable))
        .or_else(|| field("auto-delete", existing.auto_delete, wanted.auto_delete))
        .or_else(|| field("internal", existing.internal, wanted.internal))
        .or_else(|| argument(Exchange::ALTERNATE, &existing.arguments, &wanted.arguments))
}

/// The first difference that the broker objects to. It compares the arguments that the existing
/// queue's type takes, and naming a default is a difference, except for the type.
pub fn queue_difference(existing: &Queue, wanted: &Queue) -> Option<Difference> {
    let is_durable = |queue: &Queue| queue.durable && !queue.exclusive;
    let type_of = |queue: &Queue| {
        queue.arguments.get(QueueType::ARGUMENT).cloned().unwrap_or_else(|| "classic".into())
    };
    let mut names = arguments_of(QueueType::of(existing)).filter(|it| *it != QueueType::ARGUMENT);
    field("exclusive", existing.exclusive, wanted.exclusive)
        .or_else(|| field("durable", is_durable(existing), is_durable(wanted)))
        .or_else(|| field("auto-delete", existing.auto_delete, wanted.auto_delete))
        .or_else(|| field(QueueType::ARGUMENT, type_of(existing), type_of(wanted)))
        .or_else(|| names.find_map(|name| argument(name, &existing.arguments, &wanted.arguments)))
}

fn field<T: PartialEq + Into<Value>>(
    name: &'static str,
    existing: T,
    wanted: T,
) -> Option<Difference> {
    if existing == wanted {
        return None;
    }
    Some(Difference { field: name, existing: Some(existing.into()), wanted: Some(wanted.into()) })
}

fn argument(name: &'static str, existing: &Table, wanted: &Table) -> Option<Difference> {
    let (existing, wanted) = (existing.get(name), wanted.get(name));
    if existing == wanted {
        return None;
    }
    Some(Difference { field: name, existing: existing.cloned(), wanted: wanted.cloned() })
}
