//! What the broker refuses whatever its state, so that an editor can ask before it tries.

use super::reason::{Reason, ShortString};
use super::{Config, Refusal, ReplyCode, plugins};
use crate::exchange_types::delayed::DELAYED;
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, MAX_NAME_BYTES, Message, Name, Queue, Table,
    Value,
};

/// Ten years, the longest that the broker will wait for anything.
pub const MAX_TTL: i64 = 315_360_000_000;

/// Declaring, binding and deleting remove line breaks from names. Publishing does not.
pub fn stripped(name: &Name) -> Name {
    if name.contains(['\r', '\n']) { name.replace(['\r', '\n'], "").into() } else { name.clone() }
}

/// Refuses a string that is longer than AMQP allows.
pub fn check_length(part: ShortString, text: &str) -> Result<(), Refusal> {
    if text.len() <= MAX_NAME_BYTES {
        return Ok(());
    }
    Err(ReplyCode::PreconditionFailed.with(Reason::TooLong { part, bytes: text.len() }))
}

fn check_names_in(table: &Table, part: ShortString) -> Result<(), Refusal> {
    table.iter().try_for_each(|(name, _)| check_length(part, name))
}

/// Refuses a name that is too long, or that starts with `amq.`.
pub fn check_unreserved(name: &str) -> Result<(), Refusal> {
    check_length(ShortString::Name, name)?;
    if name.starts_with("amq.") {
        return Err(ReplyCode::AccessRefused.with(Reason::ReservedName));
    }
    Ok(())
}

pub(super) fn check_not_default(exchange: &str) -> Result<(), Refusal> {
    if exchange.is_empty() {
        return Err(ReplyCode::AccessRefused.with(Reason::DefaultExchange));
    }
    Ok(())
}

pub(super) fn check_type(kind: &ExchangeType, config: &Config) -> Result<(), Refusal> {
    let name = kind.as_str();
    if kind.is_simulated() || name == DELAYED || config.takes_exports && name.starts_with("x-") {
        return Ok(());
    }
    Err(ReplyCode::PreconditionFailed.with(Reason::UnknownExchangeType(name.into())))
}

/// Checks the type, the name and the arguments of an exchange that does not exist yet.
pub fn check_exchange(exchange: &Exchange, config: &Config) -> Result<(), Refusal> {
    check_type(&exchange.kind, config)?;
    check_not_default(&exchange.name)?;
    if config.exported_by.is_none() {
        check_unreserved(&exchange.name)?;
        check_names_in(&exchange.arguments, ShortString::ArgumentName)?;
        plugins::check_exchange(exchange)?;
        check_type(&exchange.routing_type(), config)?;
    }
    match exchange.arguments.get(Exchange::ALTERNATE) {
        None | Some(Value::Text(_)) => Ok(()),
        Some(other) => Err(ReplyCode::PreconditionFailed.with(Reason::BadAlternate(other.clone()))),
    }
}

pub(super) fn check_queue_name(name: &str, config: &Config) -> Result<(), Refusal> {
    if config.exported_by.is_some() {
        Ok(())
    } else if config.takes_exports && Queue::is_generated(name) {
        check_length(ShortString::Name, name)
    } else {
        check_unreserved(name)
    }
}

/// Checks the name and the arguments of a queue that does not exist yet.
pub fn check_queue(queue: &Queue, config: &Config) -> Result<(), Refusal> {
    check_queue_name(&queue.name, config)?;
    check_names_in(&queue.arguments, ShortString::ArgumentName)?;
    super::queue::check_arguments(queue, config).map_err(Reason::over_amqp)
}

pub(super) fn check_binding_ends(binding: &Binding) -> Result<(), Refusal> {
    if let Destination::Exchange(name) = &binding.destination {
        check_not_default(name)?;
    }
    check_not_default(&binding.source)
}

/// `kind` is the type of the binding's source.
pub fn check_binding(binding: &Binding, kind: &ExchangeType) -> Result<(), Refusal> {
    check_binding_ends(binding)?;
    check_length(ShortString::BindingKey, &binding.key)?;
    check_names_in(&binding.arguments, ShortString::ArgumentName)?;
    let checked = kind.rules().check_binding(binding);
    checked.map_err(|error| ReplyCode::PreconditionFailed.with(Reason::BadBinding(error)))
}

/// The message's own time to live, if it has one.
pub fn expiration(message: &Message) -> Result<Option<u64>, Refusal> {
    let Some(text) = &message.expiration else { return Ok(None) };
    match text.parse::<i64>() {
        Ok(millis @ 0..=MAX_TTL) => Ok(Some(millis.unsigned_abs())),
        _ => Err(ReplyCode::PreconditionFailed.with(Reason::BadExpiration(text.clone()))),
    }
}

/// Checks a message's key, headers and expiration, whichever exchange it is for.
pub fn check_message(message: &Message) -> Result<(), Refusal> {
    check_length(ShortString::RoutingKey, &message.routing_key)?;
    check_names_in(&message.headers, ShortString::HeaderName)?;
    expiration(message)?;
    for header in Message::KEY_HEADERS {
        if let Some(value) = message.headers.get(header)
            && !matches!(value, Value::List(_))
        {
            let reason = Reason::BadKeyHeader { header, value: value.clone() };
            return Err(ReplyCode::PreconditionFailed.with(reason));
        }
    }
    Ok(())
}
