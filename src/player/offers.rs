//! The author's messages and senders, as buttons under a compact diagram.

use super::{ComposerMsg, Msg, SimulationMsg};
use crate::document::{Client, Vhost};
use crate::form::Button;
use crate::playback::Playback;
use crate::scene::Scene;
use crate::topology::{Exchange, Kind, Message};
use std::rc::Rc;

const MAX_OFFERS: usize = 30;

/// One button for each message of the vhost, and one for each client that can send, but for those
/// that a focus hides.
pub fn offers(playback: &Playback, scene: &Scene) -> Vec<Button<Msg>> {
    let vhost = playback.vhost();
    let mut buttons = Vec::new();
    for message in messages_in_sight(playback, scene).iter().take(MAX_OFFERS) {
        let send = ComposerMsg::ComposeAndSend(message.clone());
        buttons.push(Button::new(label(message, vhost), send).repeating());
    }
    for client in vhost.clients.iter().filter(|client| can_send(client)) {
        if scene.hidden.contains(&client.id()) {
            continue;
        }
        let send = SimulationMsg::SendFrom(client.name.clone(), 1);
        buttons.push(Button::new(format!("Send from {}", client.name), send).repeating());
    }
    buttons.truncate(MAX_OFFERS);
    buttons
}

/// Those of the vhost's messages whose outcome no focus hides.
pub(super) fn messages_in_sight(playback: &Playback, scene: &Scene) -> Vec<Rc<Message>> {
    let mut messages = playback.vhost().messages.to_vec();
    messages.retain(|message| !goes_unseen(message, playback, scene));
    messages
}

/// Whether a focus hides the message's exchange, or all of the queues that it reaches.
pub fn goes_unseen(message: &Rc<Message>, playback: &Playback, scene: &Scene) -> bool {
    if scene.hidden.is_empty() {
        return false;
    }
    let is_hidden = |kind: Kind, name| scene.hidden.contains(&kind.named(name));
    let queues = playback.broker().preview(message).unwrap_or_default().possible_queues();
    is_hidden(Kind::Exchange, &message.exchange)
        || !queues.is_empty() && queues.iter().all(|queue| is_hidden(Kind::Queue, queue))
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
