//! A message, wherever one is written or listed.

use crate::broker::Stored;
use crate::broker::rules::MAX_TTL;
use crate::editor::form::{Binder, Button, Control, MessageCard, Row};
use crate::topology::{Exchange, Message, Value};

/// The fields of a message but for its exchange and key.
pub fn message_fields(form: &Binder<Message>, message: &Message) -> Vec<Row> {
    let expiration = message.expiration.as_deref().map_or(Value::Null, Value::from);
    vec![
        form.field("Body", "", Control::Lines, (*message.body).into(), |it, value| {
            it.body = value.text().into()
        }),
        form.field(
            "Headers",
            "CC and BCC take a list of more routing keys: [\"a\", \"b\"].",
            Control::Table,
            (&message.headers).into(),
            |it, value| it.headers = value.table(),
        ),
        form.toggle(
            "Mandatory",
            "Return it to the publisher if it reaches no queue.",
            message.mandatory,
            |it, value| it.mandatory = value.flag(),
        ),
        form.toggle(
            "Persistent",
            "Survives a restart, in a durable queue.",
            message.persistent,
            |it, value| it.persistent = value.flag(),
        ),
        form.field(
            "Priority",
            "0 to 255. Counts only in a queue with priorities.",
            Control::Number("none", 0..=255),
            Value::or_null(message.priority.map(i64::from)),
            |it, value| it.priority = value.number(),
        ),
        form.field(
            "Expiration (ms)",
            "How long it may wait in a queue.",
            Control::Number("never", 0..=MAX_TTL),
            expiration,
            |it, value| it.expiration = value.as_int().map(|number| number.to_string()),
        ),
    ]
}

pub(super) fn message_card(copy: &Stored) -> MessageCard {
    let (envelope, message, id) = (&copy.envelope, &copy.envelope.message, copy.envelope.id);
    let mut facts = Vec::new();
    let mut fact =
        |name: &str, value: Option<String>| facts.extend(value.map(|it| (name.into(), it)));
    fact("exchange", Some(Exchange::title(&envelope.exchange).into()));
    fact("redelivered", copy.redelivered.then(|| "yes".into()));
    fact("persistent", message.persistent.then(|| "yes".into()));
    fact("priority", message.priority.map(|priority| priority.to_string()));
    fact("expiration", envelope.expiration().map(|it| format!("{it} ms")));
    for death in &envelope.deaths {
        let reason = death.why.death_reason().unwrap_or_default();
        fact("x-death", Some(format!("{reason} in {}, count {}", death.queue, death.count)));
    }
    // The x-first-death and x-last-death headers only repeat the above.
    let is_repeat = |name: &str| {
        !envelope.deaths.is_empty() && name.starts_with("x-") && name.contains("st-death-")
    };
    for (name, value) in envelope.headers.iter().chain(message.properties.iter()) {
        fact(name, (!is_repeat(name)).then(|| value.to_string()));
    }
    MessageCard {
        id,
        routing_key: envelope.routing_key().to_string(),
        body: message.body.clone(),
        facts,
        buttons: vec![Button::new("Follow", move |editor| editor.follow(id))],
    }
}
