//! What the inspectors of producers, consumers and STOMP clients share.

use super::message_card::message_card;
use super::{Inspector, LISTED, consumer, links, node, producer, remainder, stomp};
use crate::broker::Settlement;
use crate::document::{Client, Role};
use crate::editor::{CanvasMsg, Context, Edit, Msg};
use crate::form::{Binder, Button, Field, Row, Section};
use crate::player::SimulationMsg;
use crate::scene::{Item, Port};
use crate::topology::{Kind, Name, NodeId, Value};

pub(super) fn sections(
    client: &Client,
    head: Section<Msg>,
    inspector: &Inspector,
    cx: Context,
) -> Vec<Section<Msg>> {
    match &client.role {
        Role::Producer(role) => producer::sections(client, role, head, cx),
        Role::Consumer(role) => consumer::sections(client, role, head, cx),
        Role::Shovel(role) => links::shovel(client, role, head, cx),
        Role::Upstream(role) => links::upstream(client, role, head, cx),
        Role::Stomp(role) => stomp::sections(client, role, head, inspector, cx),
    }
}

pub(super) fn binder(client: &Client) -> Binder<Client, Msg> {
    Binder::new("", client.clone(), |client| Edit::SetClient(client).into())
}

pub(super) fn connection_field(client: &Client, label: &str, help: &str) -> Row<Msg> {
    binder(client).toggle(("connected", label), help, client.is_connected, |client, value| {
        client.is_connected = value.flag()
    })
}

/// A menu for the one node that a producer or a consumer is connected to.
pub(super) fn link_field((id, label): (&str, &str), client: &Client, cx: Context) -> Row<Msg> {
    let current = match &client.role {
        Role::Producer(producer) => producer.target.as_ref().map(NodeId::from),
        Role::Consumer(consumer) => consumer.queue.as_ref().map(|name| Kind::Queue.named(name)),
        Role::Stomp(_) | Role::Shovel(_) | Role::Upstream(_) => None,
    };
    let node = client.id();
    let is_consumer = node.kind == Kind::Consumer;
    let mut targets =
        if is_consumer { node::lasting(Kind::Queue, cx) } else { node::targets(&node, cx) };
    let (control, value) = node::menu(&mut targets, current);
    let disconnect = Edit::Remove(client.edge().map(Item::Edge).into_iter().collect());
    let choose = move |value: &Value| {
        let Some(other) = node::chosen(&targets, value) else { return disconnect.clone().into() };
        let (from, to) = if is_consumer { (other, node.clone()) } else { (node.clone(), other) };
        CanvasMsg::Connect { from, to, port: Port::Onward }.into()
    };
    Field::new(id, label, control, value, choose).into()
}

pub(super) fn deliveries(
    client: &Name,
    is_settled_by_user: bool,
    cx: Context,
) -> Vec<Section<Msg>> {
    let Some(shown) = cx.playback().shown().client(client) else { return Vec::new() };
    let mut held = Vec::new();
    for delivery in shown.unacked.iter().take(LISTED) {
        let mut card = message_card(&delivery.copy);
        if is_settled_by_user {
            let choices = [
                ("Ack", Settlement::Ack),
                ("Reject", Settlement::Reject),
                ("Requeue", Settlement::Requeue),
            ];
            for (place, (label, settlement)) in choices.into_iter().enumerate() {
                let holder = delivery.consumer.client.clone();
                let settle = SimulationMsg::Settle(holder, delivery.tag, settlement);
                card.buttons.insert(place, Button::new(label, settle));
            }
        }
        held.push(card);
    }
    let mut unacked = vec![Row::Messages(held)];
    unacked.extend(remainder(shown.unacked.len()));
    let received = shown.received.iter().map(|delivery| message_card(&delivery.copy)).collect();
    vec![
        Section::open(format!("Unacked: {}", shown.unacked.len()), unacked),
        Section::folded(
            format!("Received: {}, newest first", shown.received_count),
            vec![Row::Messages(received)],
        ),
    ]
}
