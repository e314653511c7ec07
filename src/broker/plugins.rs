//! What the exchange types of plugins refuse.

use super::Refusal;
use super::queue::QueueType;
use super::reason::Reason;
use super::shape::Shape;
use crate::exchange_types::consistent_hash::{HASH_HEADER, HASH_PROPERTY, HASHED_PROPERTIES};
use crate::exchange_types::delayed::{DELAYED, DELAYED_TYPE};
use crate::topology::{Binding, Exchange, ExchangeType, Value};

const CONSISTENT_HASH: &str = "x-consistent-hash";
const HASHED_PROPERTY: Shape = Shape::OneOf(&HASHED_PROPERTIES);

pub(super) fn check_exchange(exchange: &Exchange) -> Result<(), Refusal> {
    let check = |name: &str, shape: Shape| match exchange.arguments.get(name) {
        Some(value) => shape.check(name, value),
        None => Ok(()),
    };
    let has = |name: &str| exchange.arguments.get(name).is_some();
    let checked =
        check_delayed_type(exchange).and_then(|()| match exchange.routing_type().as_str() {
            CONSISTENT_HASH if has(HASH_HEADER) && has(HASH_PROPERTY) => {
                Err(Reason::TwoHashSources)
            }
            CONSISTENT_HASH => {
                check(HASH_HEADER, Shape::Text).and(check(HASH_PROPERTY, HASHED_PROPERTY))
            }
            "x-recent-history" => check("x-recent-history-length", Shape::POSITIVE),
            _ => Ok(()),
        });
    checked.map_err(Reason::over_amqp)
}

fn check_delayed_type(exchange: &Exchange) -> Result<(), Reason> {
    if !exchange.delays() {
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
    let reason = match source.routing_type().as_str() {
        "x-local-random" if !binding.key.is_empty() => Reason::LocalRandomKey,
        "x-local-random" if queue_type != Some(QueueType::Classic) => {
            Reason::LocalRandomDestination
        }
        _ => return Ok(()),
    };
    Err(reason.over_amqp())
}
