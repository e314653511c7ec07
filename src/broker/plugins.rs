//! What the exchange types of plugins refuse.

use super::queue::QueueType;
use super::reason::Reason;
use super::shape::Shape;
use super::{Refusal, rules};
use crate::exchange_types::consistent_hash::{HASH_HEADER, HASH_PROPERTY, HASHED_PROPERTIES};
use crate::topology::{Binding, Exchange, ExchangeType, Value};

const DELAYED: &str = "x-delayed-message";
const DELAYED_TYPE: &str = "x-delayed-type";
const CONSISTENT_HASH: &str = "x-consistent-hash";
const HASHED_PROPERTY: Shape = Shape::OneOf(&HASHED_PROPERTIES);

/// The type whose rules hold. A delayed exchange hands everything on to the one that it names.
fn routing_type(exchange: &Exchange) -> &str {
    match exchange.kind.as_str() {
        DELAYED => exchange.arguments.text(DELAYED_TYPE).unwrap_or(DELAYED),
        own => own,
    }
}

pub(super) fn check_exchange(exchange: &Exchange) -> Result<(), Refusal> {
    let check = |name: &str, shape: Shape| match exchange.arguments.get(name) {
        Some(value) => shape.check(name, value),
        None => Ok(()),
    };
    let has = |name: &str| exchange.arguments.get(name).is_some();
    let checked = check_delayed_type(exchange).and_then(|()| match routing_type(exchange) {
        CONSISTENT_HASH if has(HASH_HEADER) && has(HASH_PROPERTY) => Err(Reason::TwoHashSources),
        CONSISTENT_HASH => {
            check(HASH_HEADER, Shape::Text).and(check(HASH_PROPERTY, HASHED_PROPERTY))
        }
        "x-recent-history" => check("x-recent-history-length", Shape::POSITIVE),
        _ => Ok(()),
    });
    checked.map_err(Reason::over_amqp)
}

fn check_delayed_type(exchange: &Exchange) -> Result<(), Reason> {
    if exchange.kind.as_str() != DELAYED {
        return Ok(());
    }
    let routes = |name: &str| {
        ExchangeType::from(name).is_built_in() || name.starts_with("x-") && name != DELAYED
    };
    match exchange.arguments.get(DELAYED_TYPE) {
        None => Err(Reason::NoDelayedType),
        Some(Value::Text(name)) if routes(name) => Ok(()),
        Some(other) => Err(Reason::UnknownDelayedType(other.clone())),
    }
}

/// `queue_type` is that of the destination, if it is a queue.
pub(super) fn check_binding(
    binding: &Binding,
    source: &Exchange,
    queue_type: Option<QueueType>,
) -> Result<(), Refusal> {
    let reason = match routing_type(source) {
        "x-local-random" if !binding.key.is_empty() => Reason::LocalRandomKey,
        "x-local-random" if queue_type != Some(QueueType::Classic) => {
            Reason::LocalRandomDestination
        }
        other => return rules::check_binding(binding, &ExchangeType::from(other)),
    };
    Err(reason.over_amqp())
}
