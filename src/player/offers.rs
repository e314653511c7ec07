//! The author's messages and senders, as buttons under a compact diagram.

use super::{ComposerMsg, Msg, SimulationMsg};
use crate::document::{Client, Vhost};
use crate::form::Button;
use crate::topology::{Exchange, Message};

const MAX_OFFERS: usize = 30;

/// One button for each message of the vhost, and one for each client that can send.
pub fn offers(vhost: &Vhost) -> Vec<Button<Msg>> {
    let mut buttons = Vec::new();
    for message in vhost.messages.iter().take(MAX_OFFERS) {
        let send = ComposerMsg::ComposeAndSend(message.clone());
        buttons.push(Button::new(label(message, vhost), send));
    }
    for client in vhost.clients.iter().filter(|client| can_send(client)) {
        let send = SimulationMsg::SendFrom(client.name.clone(), 1);
        buttons.push(Button::new(format!("Send from {}", client.name), send));
    }
    buttons.truncate(MAX_OFFERS);
    buttons
}

fn can_send(client: &Client) -> bool {
    client.producer().is_some()
        || client.stomp().is_some_and(|stomp| stomp.send.header("destination").is_some())
}

/// As little as tells the message from the others.
fn label(message: &Message, vhost: &Vhost) -> String {
    let mut label = format!("{} {}", message.routing_key, message.headers).trim().to_string();
    let has_twin = vhost.messages.iter().any(|other| {
        other.exchange == message.exchange
            && other.routing_key == message.routing_key
            && other.headers == message.headers
            && other.body != message.body
    });
    if label.is_empty() {
        label += if message.body.is_empty() { "(empty key)" } else { &message.body };
    } else if has_twin && !message.body.is_empty() {
        label += &format!(": {}", message.body);
    }
    if vhost.messages.iter().any(|other| other.exchange != message.exchange) {
        label += &format!(" → {}", Exchange::title(&message.exchange));
    }
    label
}
