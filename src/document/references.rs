//! The ways in which things name each other, other than by bindings.

use super::{Acts, Client, Role, Vhost};
use crate::broker::Act;
use crate::topology::{
    Destination, EdgeId, End, Exchange, Frame, Kind, Link, Message, Name, NodeId, Queue, Table,
};

/// Gives the new name of a node, if it has one.
pub(super) type Renamer<'a> = &'a dyn Fn(Kind, &str) -> Option<Name>;

/// Follows renames in arguments (whose dead-letter keys start with `x-`) or in a policy.
pub(super) fn rename_in_table(table: &mut Table, prefix: &str, new: Renamer) {
    let [exchange, key] = ["exchange", "routing-key"].map(|it| format!("{prefix}dead-letter-{it}"));
    let by_queue_name = (table.text(&exchange) == Some("")).then_some((&*key, Kind::Queue));
    for (field, kind) in [
        (Exchange::ALTERNATE, Kind::Exchange),
        (&exchange, Kind::Exchange),
        ("federation-upstream", Kind::Upstream),
    ]
    .into_iter()
    .chain(by_queue_name)
    {
        if let Some(name) = table.text(field).and_then(|name| new(kind, name)) {
            table.insert(field, &*name);
        }
    }
}

pub(super) fn rename_destination(destination: &mut Destination, new: Renamer) {
    let id = NodeId::from(&*destination);
    if let Some(name) = new(id.kind, &id.name) {
        *destination = destination.with_name(name);
    }
}

pub(super) fn rename_reply_to(message: &mut Message, new: Renamer) {
    if let Some(name) = message.reply_to().and_then(|name| new(Kind::Queue, &name)) {
        message.properties.insert(Message::REPLY_TO, &*name);
    }
}

pub(super) fn rename_in_frame(frame: &mut Frame, new: Renamer) {
    let Some(id) = frame.target().as_ref().map(NodeId::from) else { return };
    let (Some(name), Some(old)) = (new(id.kind, &id.name), frame.header("destination")) else {
        return;
    };
    let (mut parts, name): (Vec<_>, _) = (old.split('/').collect(), name.replace('/', "%2F"));
    let at = if id.kind == Kind::Exchange { 2 } else { parts.len() - 1 };
    parts[at] = &name;
    frame.set("destination", Some(&parts.join("/")));
}

impl Client {
    pub(super) fn follow_renames(&mut self, new: Renamer) {
        self.name = new(self.id().kind, &self.name).unwrap_or(self.name.clone());
        match &mut self.role {
            Role::Producer(producer) => {
                if let Some(target) = &mut producer.target {
                    rename_destination(target, new);
                }
                for message in &mut producer.messages {
                    rename_reply_to(message, new);
                }
            }
            Role::Consumer(consumer) => {
                consumer.queue =
                    consumer.queue.take().map(|name| new(Kind::Queue, &name).unwrap_or(name));
                for to in [&mut consumer.acts.target, &mut consumer.acts.park].into_iter().flatten()
                {
                    rename_destination(to, new);
                }
            }
            Role::Stomp(stomp) => {
                for frame in &mut stomp.subscriptions {
                    rename_in_frame(frame, new);
                }
                rename_in_frame(&mut stomp.send, new);
            }
            Role::Shovel(shovel) => {
                for end in End::BOTH {
                    if let Some(mut node) = shovel.local_node(end) {
                        rename_destination(&mut node, new);
                        shovel.settings.insert(&end.key(node.type_name()), &**node.name());
                    }
                }
            }
            Role::Upstream(_) => {}
        }
    }

    /// The edge of a producer, a consumer or a shovel's source. A STOMP client's edges are the broker's to say.
    pub fn edge(&self) -> Option<EdgeId> {
        match &self.role {
            Role::Producer(producer) => {
                Some(Link::Publish.between(self.id(), entrance(producer.target.as_ref()?)))
            }
            Role::Consumer(consumer) => {
                Some(Link::Consume.between(Kind::Queue.named(consumer.queue.as_ref()?), self.id()))
            }
            Role::Shovel(shovel) => {
                Some(Link::Consume.between((&shovel.local_node(End::Source)?).into(), self.id()))
            }
            Role::Stomp(_) | Role::Upstream(_) => None,
        }
    }

    /// The edge along which a consumer publishes for this reason.
    pub fn edge_of(&self, act: Act) -> EdgeId {
        let to = self.acts().and_then(|acts| acts.destination(act));
        Link::Publish.between(self.id(), to.map_or(NodeId::new(Kind::Exchange, ""), entrance))
    }

    /// [`Client::edge`], and those along which a consumer or a shovel publishes.
    pub fn edges(&self) -> Vec<EdgeId> {
        let mut edges = Vec::from_iter(self.edge());
        for act in self.acts().map(Acts::all).unwrap_or_default() {
            edges.push(self.edge_of(act));
        }
        if let Some(target) = self.shovel_end(End::Target) {
            edges.push(Link::Publish.between(self.id(), entrance(&target)));
        }
        edges
    }

    fn unlink(&mut self, is_unwanted: &dyn Fn(&EdgeId) -> bool) {
        let (id, is_cut) = (self.id(), self.edge().is_some_and(|edge| is_unwanted(&edge)));
        let is_cut_off = |to: &mut Destination| {
            is_unwanted(&Link::Publish.between(id.clone(), entrance(to)))
                || matches!(to, Destination::Queue(_))
                    && is_unwanted(&Link::QueueName.between(entrance(to), (&*to).into()))
        };
        let replies = self.edge_of(Act::Reply);
        match &mut self.role {
            Role::Producer(producer) => _ = producer.target.take_if(is_cut_off),
            Role::Consumer(consumer) => {
                consumer.queue.take_if(|_| is_cut);
                consumer.acts.target.take_if(is_cut_off);
                consumer.acts.park.take_if(is_cut_off);
                consumer.acts.replies &= !is_unwanted(&replies);
            }
            Role::Shovel(shovel) => {
                if is_cut {
                    shovel.set_node(End::Source, None);
                }
                if shovel.local_node(End::Target).as_mut().is_some_and(is_cut_off) {
                    shovel.set_node(End::Target, None);
                }
            }
            Role::Upstream(_) => {}
            Role::Stomp(stomp) => stomp.subscriptions.retain(|frame| {
                !frame.target().is_some_and(|from| {
                    is_unwanted(&Link::Consume.between((&from).into(), id.clone()))
                })
            }),
        }
    }
}

/// The exchange that a message is published to, for it to get to `target`.
pub(crate) fn entrance(target: &Destination) -> NodeId {
    match target {
        Destination::Exchange(name) => Kind::Exchange.named(name),
        Destination::Queue(_) => NodeId::new(Kind::Exchange, ""),
    }
}

impl Vhost {
    pub(crate) fn remove_edges(&mut self, is_unwanted: &dyn Fn(&EdgeId) -> bool) {
        self.bindings.remove_where(|binding| is_unwanted(&binding.into()));
        let is_cut = |link: Link, from: NodeId, to: Option<&str>| {
            to.is_some_and(|to| is_unwanted(&link.between(from, NodeId::new(Kind::Exchange, to))))
        };
        self.exchanges.update_where(
            |it| {
                is_cut(
                    Link::Alternate,
                    Kind::Exchange.named(&it.name),
                    it.arguments.text(Exchange::ALTERNATE),
                )
            },
            |it| _ = it.arguments.remove(Exchange::ALTERNATE),
        );
        self.queues.update_where(
            |it| {
                is_cut(
                    Link::DeadLetter,
                    Kind::Queue.named(&it.name),
                    it.arguments.text(Queue::DEAD_LETTER_EXCHANGE),
                )
            },
            |it| it.dead_letter_to(None),
        );
        self.clients.update_all(&|it| it.unlink(is_unwanted));
        self.notes.update_all(&|note| {
            if note.tie().is_some_and(|tie| is_unwanted(&tie)) {
                note.about = None;
            }
        });
    }
}
