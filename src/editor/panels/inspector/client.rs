//! What the inspectors of producers, consumers and STOMP clients share.

use super::message::message_card;
use super::{LISTED, remainder};
use crate::broker::Verdict;
use crate::document::{Client, Role};
use crate::editor::form::{Binder, Button, Control, Field, Row, Section};
use crate::editor::{Editor, Way};
use crate::topology::{Kind, Name, NodeId};

impl<T: 'static> Binder<T> {
    pub(super) fn of_client(
        owner: &str,
        name: &Name,
        part: impl Fn(&mut Client) -> Option<&mut T> + 'static,
    ) -> Binder<T> {
        let name = name.clone();
        Binder::new(owner, move |editor, change| {
            editor.change_client(&name, &|it| part(it).into_iter().for_each(change))
        })
    }
}

impl Client {
    pub(super) fn connection_field(&self, label: &'static str, help: &str) -> Row {
        let name = self.name.clone();
        let set = move |editor: &mut Editor, value: &crate::topology::Value| {
            editor.change_client(&name, &|it| it.is_connected = value.flag())
        };
        Field::new(label, Control::Toggle, self.is_connected, set).help(help).into()
    }
}

impl Editor {
    pub(super) fn inspect_client(&self, client: &Client, head: Section) -> Vec<Section> {
        match &client.role {
            Role::Producer(it) => self.inspect_producer(client, it, head),
            Role::Consumer(it) => self.inspect_consumer(client, it, head),
            Role::Stomp(it) => self.inspect_stomp(client, it, head),
        }
    }

    /// A menu for the one node that a producer or a consumer is connected to.
    pub(super) fn link_field(&self, label: &'static str, client: &Client) -> Row {
        let (id, current) = (
            client.id(),
            match &client.role {
                Role::Producer(it) => it.target.as_ref().map(NodeId::from),
                _ => client
                    .consumer()
                    .and_then(|it| it.queue.as_ref())
                    .map(|name| Kind::Queue.named(name)),
            },
        );
        let mut targets = self.targets(&id);
        targets.extend(current.clone().filter(|it| !targets.contains(it)));
        let value =
            targets.iter().position(|it| Some(it) == current.as_ref()).map(|at| at.to_string());
        let (choices, edge) = (super::node_choices("Nothing", &targets), client.edge());
        let field = Field::new(
            label,
            Control::Choice(choices),
            &*value.unwrap_or_default(),
            move |editor, value| {
                match value.text().parse().ok().and_then(|at: usize| targets.get(at)) {
                    Some(to) => editor.connect(&id, to, Way::Onward)?,
                    None => {
                        editor.edit(|vhost| vhost.remove_edges(&|it| Some(it) == edge.as_ref()))
                    }
                }
                Ok(())
            },
        );
        field.into()
    }

    pub(super) fn deliveries(&self, client: &Name, is_settled_by_user: bool) -> Vec<Section> {
        let Some(shown) = self.playback.shown().client(client) else { return Vec::new() };
        let held = shown.unacked.iter().take(LISTED).map(|delivery| {
            let mut card = message_card(&delivery.copy);
            let verdicts =
                [("Requeue", Verdict::Requeue), ("Reject", Verdict::Reject), ("Ack", Verdict::Ack)];
            for (label, verdict) in verdicts.into_iter().filter(|_| is_settled_by_user) {
                let delivery = delivery.clone();
                card.buttons.insert(
                    0,
                    Button::new(label, move |editor| editor.playback.settle(&delivery, verdict)),
                );
            }
            card
        });
        let unacked =
            [Row::Messages(held.collect())].into_iter().chain(remainder(shown.unacked.len()));
        let received =
            Row::Messages(shown.received.iter().map(|it| message_card(&it.copy)).collect());
        vec![
            Section::open(format!("Unacked: {}", shown.unacked.len()), unacked.collect()),
            Section::folded(
                format!("Received: {}, newest first", shown.received_count),
                vec![received],
            ),
        ]
    }
}
