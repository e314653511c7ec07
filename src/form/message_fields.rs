//! A message, wherever one is written.

use super::{Binder, Control, Row};
use crate::broker::rules::MAX_TTL;
use crate::exchange_types::delayed::{MAX_DELAY, X_DELAY};
use crate::topology::{Message, Value};

/// The fields of a message but for its exchange and key. `meets_delay` puts one for `x-delay` first.
pub fn message_fields<M: 'static>(
    form: &Binder<Message, M>,
    message: &Message,
    meets_delay: bool,
) -> Vec<Row<M>> {
    let mut rows = vec![
        form.row(("body", "Body"), "", Control::Lines, (*message.body).into(), |message, value| {
            message.body = value.text().into()
        }),
        form.row(
            ("headers", "Headers"),
            "CC and BCC take a list of more routing keys: [\"a\", \"b\"].",
            Control::Table,
            (&message.headers).into(),
            |message, value| message.headers = value.table(),
        ),
        form.row(
            ("reply-to", "Reply to"),
            "The queue for a consumer's answer, or amq.rabbitmq.reply-to to get it directly.",
            Control::Text("none"),
            message.reply_to().as_deref().unwrap_or_default().into(),
            |message, value| {
                message.properties.set(Message::REPLY_TO, value.filled().map(Value::from))
            },
        ),
        form.row(
            ("correlation-id", "Correlation id"),
            "The answer carries it too.",
            Control::Text("none"),
            (*message.properties.get(Message::CORRELATION_ID).map(Value::cell).unwrap_or_default())
                .into(),
            |message, value| {
                message.properties.set(Message::CORRELATION_ID, value.filled().map(Value::from))
            },
        ),
        form.toggle(
            ("mandatory", "Mandatory"),
            "Return it to the publisher if it reaches no queue.",
            message.mandatory,
            |message, value| message.mandatory = value.flag(),
        ),
        form.toggle(
            ("persistent", "Persistent"),
            "Survives a restart, in a durable queue.",
            message.persistent,
            |message, value| message.persistent = value.flag(),
        ),
        form.row(
            ("priority", "Priority"),
            "0 to 255. Counts only in a queue with priorities.",
            Control::Number("none", 0..=255),
            Value::or_null(message.priority.map(i64::from)),
            |message, value| message.priority = value.number(),
        ),
        form.row(
            ("expiration", "Expiration (ms)"),
            "How long it may wait in a queue.",
            Control::Number("never", 0..=MAX_TTL),
            message.expiration.as_deref().map_or(Value::Null, Value::from),
            |message, value| message.expiration = value.as_int().map(|millis| millis.to_string()),
        ),
        form.row(
            ("properties", "Properties"),
            "Such as amqp-message-id or timestamp.",
            Control::Table,
            (&message.properties).into(),
            |message, value| message.properties = value.table(),
        ),
    ];
    if meets_delay {
        let delay = form.row(
            ("delay", "Delay (ms)"),
            "The header x-delay: how long a delayed exchange holds it.",
            Control::Number("none", 0..=MAX_DELAY),
            message.headers.get(X_DELAY).cloned().unwrap_or(Value::Null),
            |message, value| message.headers.set(X_DELAY, value.as_int().map(Value::Int)),
        );
        rows.insert(0, delay);
    }
    rows
}
