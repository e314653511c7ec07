//! Whether a value is of the kind that the broker expects in its place.

use crate::broker::policy::Pattern;
use crate::formats::remarks::Expected;
use crate::topology::Value;

pub(super) fn fits(value: &Value, expected: Expected) -> bool {
    match (expected, value) {
        (Expected::Text | Expected::ExchangeType | Expected::Tags, Value::Text(_))
        | (Expected::Word, Value::Text(_) | Value::Bool(_) | Value::Null)
        | (Expected::Flag, Value::Bool(_))
        | (Expected::Number, Value::Int(_) | Value::Float(_))
        | (Expected::Whole, Value::Int(_))
        | (Expected::Object, Value::Nested(_))
        | (Expected::List, Value::List(_))
        | (Expected::DeleteAfter, Value::Int(0..)) => true,
        (Expected::Pattern, Value::Text(pattern)) => Pattern::new(pattern).is_ok(),
        (Expected::Base64, Value::Text(text)) => is_base64(text),
        (Expected::Tags, Value::List(tags)) => !tags.iter().any(|it| matches!(it, Value::Float(_))),
        (Expected::Uri, Value::Text(uri)) => is_amqp_uri(uri),
        (Expected::Uri, Value::List(uris)) => uris.iter().all(|uri| fits(uri, expected)),
        (Expected::DeleteAfter, Value::Text(text)) => text == "never" || text == "queue-length",
        (Expected::OneOf(names), Value::Text(text)) => names.contains(&text.as_str()),
        // To Erlang, an empty list is also an empty string.
        (Expected::Base64, Value::List(items)) => items.is_empty(),
        _ => false,
    }
}

/// Whether it is `[]`, which Erlang takes for an empty table or string in many places.
pub(super) fn is_empty_list(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.is_empty())
}

/// With padding, and with any white space.
fn is_base64(text: &str) -> bool {
    let letters = text.replace([' ', '\t', '\r', '\n'], "");
    let digits = letters.strip_suffix("==").or(letters.strip_suffix('=')).unwrap_or(&letters);
    letters.len().is_multiple_of(4)
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// As far as people get it wrong: the scheme, the port and the path.
fn is_amqp_uri(uri: &str) -> bool {
    let Some((scheme, rest)) = uri.split_once("://") else { return false };
    let before_query = rest.split('?').next().unwrap_or_default();
    let (authority, vhost) = before_query.split_once('/').unwrap_or((before_query, ""));
    let host = authority.rsplit(['@', ']']).next().unwrap_or_default();
    let port = host.split_once(':').map_or("", |(_, port)| port);
    matches!(&*scheme.to_ascii_lowercase(), "amqp" | "amqps")
        && !vhost.contains('/')
        && port.bytes().all(|byte| byte.is_ascii_digit())
}
