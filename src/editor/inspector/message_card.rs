//! A message, wherever one is listed.

use crate::broker::Stored;
use crate::editor::Msg;
use crate::form::{Button, MessageCard};
use crate::player::TraceMsg;
use crate::topology::Exchange;

pub(super) fn message_card(copy: &Stored) -> MessageCard<Msg> {
    let envelope = &copy.envelope;
    let message = &envelope.message;
    let mut facts = Vec::new();
    let mut add = |name: &str, value: String| facts.push((name.into(), value));
    add("exchange", Exchange::title(&envelope.exchange).into());
    if copy.redelivered {
        add("redelivered", "yes".into());
    }
    if message.persistent {
        add("persistent", "yes".into());
    }
    if let Some(priority) = message.priority {
        add("priority", priority.to_string());
    }
    if let Some(millis) = envelope.expiration() {
        add("expiration", format!("{millis} ms"));
    }
    for death in &envelope.deaths {
        let reason = death.why.death_reason().unwrap_or_default();
        add("x-death", format!("{reason} in {}, count {}", death.queue, death.count));
    }
    for (name, value) in envelope.headers.iter().chain(message.properties.iter()) {
        let repeats_a_death =
            name.starts_with("x-first-death-") || name.starts_with("x-last-death-");
        if envelope.deaths.is_empty() || !repeats_a_death {
            add(name, value.to_string());
        }
    }
    MessageCard {
        id: envelope.id,
        routing_key: envelope.routing_key().to_string(),
        body: message.body.to_string(),
        facts,
        buttons: vec![Button::new("Follow", TraceMsg::Follow(envelope.id))],
    }
}
