//! Connects the document's clients to the broker, and keeps them so through edits.

use super::{Playback, Timing, Tone};
use crate::broker::stomp::subscription_tag;
use crate::broker::{
    Command, ConsumerId, Deletion, Delivery, EventKind, Exit, Refusal, Settlement,
};
use crate::document::{Client, Role};
use crate::topology::{Frame, Kind, Name, NodeId, Set, listed, plural};
use std::rc::Rc;

impl Playback {
    /// Ends the connections and subscriptions that the document no longer has as they were.
    pub(super) fn retire_clients(&mut self, redeclared: &Set<NodeId>) {
        let new = super::crews::connections(&self.vhost);
        let renamed = renamed(&self.clients, &new);
        for (name, old) in &self.clients.clone() {
            let kept = new.get(name);
            // What a subscription is bound to takes the binding with it when it is declared anew.
            let mut frames = old.stomp().into_iter().flat_map(|it| &it.subscriptions);
            let lost_source = frames.any(|frame| {
                self.source_of(frame).is_some_and(|source| redeclared.contains(&source))
            });
            let is_uprooted =
                lost_source || old.edge().is_some_and(|edge| redeclared.contains(&edge.from));
            let connection = |client: &Client| {
                (client.id(), client.is_connected, client.subscription(), client.start())
            };
            if is_uprooted || kept.is_none_or(|it| connection(it) != connection(old)) {
                self.perform(name, Command::Disconnect, Timing::Now).ok();
                self.subscribed.swap_remove(name);
            }
            if kept.and_then(|it| it.stomp()).map(|it| &it.send) != old.stomp().map(|it| &it.send)
                || kept.and_then(|it| it.shovel()) != old.shovel()
            {
                self.shown.used_edges.retain(|edge| edge.from != old.id());
            }
            if kept != Some(old) {
                let pace = |client: &Client| {
                    let every = client.producer().map(|producer| producer.every);
                    let work = client.consumer().map(|consumer| consumer.work);
                    (every, work)
                };
                let actor = &mut self.actors[name];
                actor.due.take_if(|_| kept.is_none_or(|client| pace(client) != pace(old)));
                actor.unsent = 0;
                actor.is_cut_off = false;
                actor.trouble = None;
            }
        }
        if let Some((from, to)) = renamed {
            self.hand_over(&from, to, &new);
        }
        self.actors.retain(|name, _| new.contains_key(name));
        for name in new.keys() {
            self.actors.entry(name.clone()).or_default();
        }
        self.shown.keep_clients(&new);
        self.clients = new;
    }

    /// A renamed client keeps its counts, and its place in its list of messages.
    fn hand_over(&mut self, from: &Name, to: Name, new: &super::Clients) {
        let client = &self.clients[from];
        if client.edge().is_some() || client.stomp().is_some_and(|it| *it != Default::default()) {
            // What is still in flight goes by the old name.
            self.catch_up_at_once();
        }
        let mut actors = std::mem::take(&mut self.actors);
        for (old, new) in self.clients.keys().zip(new.keys()) {
            self.actors.insert(new.clone(), std::mem::take(&mut actors[old]));
        }
        self.shown.rename_client(from, to);
    }

    fn source_of(&self, subscription: &Frame) -> Option<NodeId> {
        let topic = || Kind::Exchange.named(&self.broker.config().stomp_topic_exchange);
        Some(subscription.target().as_ref().map_or_else(topic, NodeId::from))
    }

    pub fn connect_clients(&mut self) {
        for (name, client) in &self.clients.clone() {
            match &client.role {
                _ if !client.is_connected || self.actors[name].is_cut_off => {}
                Role::Consumer(_) => self.connect_consumer(name, client),
                Role::Stomp(stomp) => self.follow_subscriptions(&client.name, &stomp.subscriptions),
                Role::Shovel(_) => self.connect_shovel(client),
                Role::Producer(_) | Role::Upstream(_) => {}
            }
            self.wake(name);
        }
    }

    /// As programs do, a consumer declares its queue when it connects. An exclusive queue so
    /// comes to belong to it.
    fn connect_consumer(&mut self, name: &Name, client: &Client) {
        let Some(mut subscription) = client.subscription() else { return };
        subscription.consumer = ConsumerId::sole(name);
        let queue = Kind::Queue.named(&subscription.queue);
        if self.broker.is_consuming(&subscription.consumer) {
            return;
        }
        if self.broker.queue(&queue.name).is_some_and(|it| it.owner.as_deref() == Some("")) {
            self.apply(Command::DeleteQueue {
                name: queue.name.clone(),
                if_unused: false,
                if_empty: false,
            })
            .ok();
        }
        if self.broker.queue(&queue.name).is_none() {
            self.declare_nodes(&Set::from_iter([queue]));
        }
        let refusal = self.perform(name, Command::Consume(subscription), Timing::Now).err();
        self.set_trouble(name, refusal.map(String::from));
    }

    /// One that the broker stopped tries again after each edit, as a real one does every few seconds.
    fn connect_shovel(&mut self, client: &Client) {
        let Some(start) = client.start() else { return };
        let name = &client.name;
        if self.broker.is_consuming(&ConsumerId::sole(name)) {
            return;
        }
        self.set_trouble(name, None);
        if let Err(refusal) = self.perform(name, start, Timing::Now) {
            self.set_trouble(name, Some(refusal.into()));
        } else if self.trouble(name).is_none() && !self.broker.is_consuming(&ConsumerId::sole(name))
        {
            self.set_trouble(
                name,
                Some("Streams are not simulated, so it moves nothing here.".into()),
            );
        }
    }

    /// After an overload it waits to be reconnected, so that an edit does not set it off again.
    pub(super) fn note_stopped(&mut self, name: &Name, refusal: &Option<Refusal>) {
        match refusal {
            Some(refusal) => self.set_trouble(name, Some(format!("It cannot publish. {refusal}"))),
            None => {
                self.cut_off(name, "Hoplab stopped it, since it moved too much at once.".into())
            }
        }
    }

    fn follow_subscriptions(&mut self, name: &Name, wanted: &[Frame]) {
        let sent = self.subscribed.insert(name.clone(), wanted.to_vec()).unwrap_or_default();
        for old in sent.iter().filter(|it| !wanted.contains(it)) {
            let consumer =
                subscription_tag(old).map(|tag| ConsumerId { client: name.clone(), tag });
            if consumer.is_ok_and(|it| self.broker.is_consuming(&it)) {
                let mut frame = Frame { command: "UNSUBSCRIBE".into(), ..old.clone() };
                frame.headers.retain(|(name, _)| {
                    ["id", "destination", "durable", "x-queue-name"].contains(&&**name)
                });
                self.send_frame(name, frame);
            }
        }
        for new in wanted.iter().filter(|it| !sent.contains(it)) {
            self.send_frame(name, new.clone());
        }
    }

    /// Does nothing for a client that is offline.
    pub fn send_frame(&mut self, name: &Name, frame: Frame) {
        if !self.is_online(name) {
            return;
        }
        let events = self.broker.apply_as(name, Command::Stomp(Rc::new(frame))).events;
        for event in &events {
            if let EventKind::Bound(binding) = &event.what {
                self.subscription_bindings.push(binding.clone());
            }
        }
        let error = events.iter().find_map(|event| match &event.what {
            EventKind::FrameSent { client, frame }
                if client == name && frame.command == "ERROR" =>
            {
                Some(frame.clone())
            }
            _ => None,
        });
        let advice = error
            .map(|it| format!("ERROR {}. {}", it.header("message").unwrap_or_default(), it.body));
        if events
            .iter()
            .any(|it| matches!(&it.what, EventKind::Disconnected { client } if client == name))
        {
            self.cut_off(
                name,
                format!(
                    "The broker closed the connection. {}",
                    advice.as_deref().unwrap_or_default()
                ),
            );
        }
        self.alarm =
            advice.map(|advice| (Tone::Bad, format!("{name}: {advice}"))).or(self.alarm.take());
        self.show(events, Timing::Now);
    }

    pub fn is_online(&self, name: &str) -> bool {
        self.clients.get(name).is_some_and(|it| it.is_connected && !self.actors[name].is_cut_off)
    }

    fn cut_off(&mut self, name: &Name, why: String) {
        self.subscribed.swap_remove(name);
        (self.actors[name].is_cut_off, self.actors[name].trouble) = (true, Some(why));
    }

    pub fn has_cut_off_clients(&self) -> bool {
        self.actors.values().any(|actor| actor.is_cut_off)
    }

    /// Reconnects one client that was cut off, or all.
    pub fn reconnect(&mut self, only: Option<&Name>) {
        for (name, actor) in &mut self.actors {
            if only.is_none_or(|it| *it == self.clients[name].name) {
                actor.is_cut_off = false;
                actor.trouble = None;
            }
        }
        self.shown.shape += 1;
        self.connect_clients();
    }

    /// Settles a delivery for the user. It may have been settled since it was shown.
    pub fn settle(&mut self, delivery: &Rc<Delivery>, settlement: Settlement) {
        let name = &delivery.consumer.client;
        if !self.broker.unacked(name).any(|it| Rc::ptr_eq(it, delivery)) {
            return;
        }
        if self.clients.get(name).is_some_and(|it| it.stomp().is_some()) {
            let mut frame = Frame::new(if settlement == Settlement::Ack { "ACK" } else { "NACK" })
                .with("id", &delivery.stomp_id());
            frame.set("requeue", (settlement == Settlement::Reject).then_some("false"));
            self.send_frame(name, frame);
        } else {
            self.conclude(delivery, settlement, Timing::Now).ok();
        }
    }

    /// Restarts the broker, and says what survived. Consumers stay away, so that it can be seen.
    pub fn restart(&mut self) -> String {
        self.catch_up_at_once();
        let events = self.broker.apply(Command::Restart).events;
        let (mut lost, mut queues) = (0, Vec::new());
        for event in &events {
            match &event.what {
                EventKind::Removed { why: Exit::Restart | Exit::QueueDeleted, .. } => lost += 1,
                EventKind::QueueDeleted { name, why: Deletion::Restart | Deletion::AutoDelete }
                    if !name.starts_with(crate::topology::Shovel::OWN_QUEUE) =>
                {
                    queues.push(name.clone())
                }
                _ => {}
            }
        }
        for (name, client) in &self.clients.clone() {
            if client.is_connected && client.producer().is_none() && !client.id().kind.is_link() {
                self.cut_off(name, "The restart ended its connection.".into());
            }
        }
        self.show(events, Timing::Now);
        let gone =
            if queues.is_empty() { String::new() } else { format!(" Gone: {}.", listed(&queues)) };
        let survivors = plural(self.held(), "message");
        // Shovels start with the broker.
        self.connect_clients();
        format!("Restarted. {survivors} survived, and {lost} did not.{gone}")
    }
}

/// The old name and the new, if the only change to clients is that one got another name.
fn renamed(old: &super::Clients, new: &super::Clients) -> Option<(Name, Name)> {
    let mut changed = old.values().zip(new.values()).filter(|(old, new)| old != new);
    let (from, to) = changed.next().filter(|_| old.len() == new.len())?;
    (from.name != to.name && from.role == to.role && changed.all(|(other, _)| other == from))
        .then(|| (from.name.clone(), to.name.clone()))
}
