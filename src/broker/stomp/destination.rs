//! Destinations, read and written.

use super::Fault;
use crate::topology::Name;

/// The exchange behind `/topic/`, unless the broker is configured otherwise.
pub const TOPIC_EXCHANGE: &str = "amq.topic";

/// What a destination stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Endpoint {
    /// `/exchange/name/key`
    Exchange(Name, Name),
    /// `/topic/key`
    Topic(Name),
    /// `/queue/name`, or a bare name, which is declared on first use.
    Queue(Name),
    /// `/amq/queue/name` or `/reply-queue/name`, which is not.
    ExistingQueue(Name),
    /// `/temp-queue/name`, which is only for `reply-to`.
    Temporary(Name),
}

fn unescape(text: &str) -> Name {
    text.replace("%2F", "/").into()
}

impl Endpoint {
    /// Reads the value of a `destination` or `reply-to` header.
    pub fn parse(text: &str) -> Result<Endpoint, Fault> {
        let parts: Vec<&str> = text.split('/').collect();
        let (prefix, rest, make): (_, _, fn(Name) -> Endpoint) = match &parts[..] {
            [name] => return Ok(Endpoint::Queue(unescape(name))),
            ["", "reply-queue", _, ..] => {
                ("/reply-queue/", &[&text["/reply-queue/".len()..]][..], Endpoint::ExistingQueue)
            }
            ["", "exchange", rest @ ..] => return exchange(rest),
            ["", "topic", rest @ ..] => ("/topic/", rest, Endpoint::Topic),
            ["", "queue", rest @ ..] => ("/queue/", rest, Endpoint::Queue),
            ["", "amq", "queue", rest @ ..] => ("/amq/queue/", rest, Endpoint::ExistingQueue),
            ["", "temp-queue", rest @ ..] => ("/temp-queue/", rest, Endpoint::Temporary),
            _ => return Err(Fault::UnknownDestination),
        };
        match rest {
            [name] if !name.is_empty() => Ok(make(unescape(name))),
            _ => Err(invalid(prefix, rest)),
        }
    }

    /// The exchange and key that it stands for. A configured topic exchange takes the place of
    /// `amq.topic` even in `/exchange/amq.topic/`.
    pub fn route(&self, topic_exchange: &Name) -> Result<(Name, Name), Fault> {
        match self {
            Endpoint::Exchange(name, key) if &**name != TOPIC_EXCHANGE => {
                Ok((name.clone(), key.clone()))
            }
            Endpoint::Exchange(_, key) | Endpoint::Topic(key) => {
                Ok((topic_exchange.clone(), key.clone()))
            }
            Endpoint::Queue(name) if name.is_empty() => Err(invalid("/queue/", &[])),
            Endpoint::Queue(name) | Endpoint::ExistingQueue(name) => {
                Ok((Name::default(), name.clone()))
            }
            Endpoint::Temporary(_) => Err(Fault::TemporaryDestination),
        }
    }
}

fn exchange(parts: &[&str]) -> Result<Endpoint, Fault> {
    match parts {
        [] | ["", ..] => Err(invalid("/exchange/", &[])),
        [name] => Ok(Endpoint::Exchange(unescape(name), Name::default())),
        [name, key] => Ok(Endpoint::Exchange(unescape(name), unescape(key))),
        [name, rest @ ..] => Err(invalid(&format!("/exchange/{name}/"), rest)),
    }
}

fn invalid(prefix: &str, rest: &[&str]) -> Fault {
    let words: Vec<&str> = rest.iter().copied().filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        Fault::DestinationWithoutName { prefix: prefix.into() }
    } else {
        Fault::SlashInDestination { prefix: prefix.into(), dotted: words.join(".") }
    }
}

/// A MESSAGE's destination comes from the message, not from the subscription.
pub(super) fn written(exchange: &str, key: &str) -> String {
    match (exchange, key) {
        ("", _) => format!("/queue/{}", escape(key)),
        (TOPIC_EXCHANGE, _) => format!("/topic/{}", escape(key)),
        (_, "") => format!("/exchange/{}", escape(exchange)),
        _ => format!("/exchange/{}/{}", escape(exchange), escape(key)),
    }
}

fn escape(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'/' | b'%' | ..32 | 128.. => format!("%{byte:02X}"),
        _ => char::from(byte).into(),
    });
    escaped.collect()
}
