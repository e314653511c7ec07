//! Connections: what each has been delivered, and what its end undoes.

use super::{Broker, Cause, Deletion, EventKind, Parting, Release, Stored, stomp};
use crate::topology::{Map, Name, Set};
use std::collections::VecDeque;
use std::rc::Rc;

/// Counts one connection's deliveries from 1.
pub type DeliveryTag = u64;

/// Names one consumer among those of all connections.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConsumerId {
    /// The connection that it belongs to.
    pub client: Name,
    /// Tells one connection's consumers apart.
    pub tag: Name,
}

impl ConsumerId {
    /// The one consumer of a connection of its own.
    pub fn sole(client: &Name) -> ConsumerId {
        ConsumerId { client: client.clone(), tag: client.clone() }
    }
}

/// A message that a queue has handed to a consumer.
#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    /// What the client settles it by.
    pub tag: DeliveryTag,
    /// Who got it.
    pub consumer: ConsumerId,
    /// The queue that it came from.
    pub queue: Name,
    /// The message, as that queue held it.
    pub copy: Stored,
}

pub(super) struct Unacked {
    pub delivery: Rc<Delivery>,
    /// Its queue is gone. The client does not know, and may still settle it, to no effect.
    pub is_orphan: bool,
}

#[derive(Default)]
pub(super) struct Client {
    pub deliveries_made: DeliveryTag,
    /// Oldest first.
    pub unacked: VecDeque<Unacked>,
    /// The queue of each consumer tag.
    pub consuming: Map<Name, Name>,
    pub stomp: stomp::Session,
}

impl Broker {
    /// A connection opens when it is first used.
    pub(super) fn client(&mut self, name: &Name) -> &mut Client {
        self.clients.entry(name.clone()).or_default()
    }

    /// What a client has yet to settle, oldest first.
    pub fn unacked(&self, client: &str) -> impl Iterator<Item = &Rc<Delivery>> {
        self.clients.get(client).into_iter().flat_map(|it| &it.unacked).map(|it| &it.delivery)
    }

    /// Those of a client's unacked deliveries that a queue still waits to hear of.
    pub fn outstanding(&self, client: &str) -> impl Iterator<Item = &Rc<Delivery>> {
        let unacked = self.clients.get(client).into_iter().flat_map(|it| &it.unacked);
        unacked.filter(|it| !it.is_orphan).map(|it| &it.delivery)
    }

    pub(crate) fn is_consuming(&self, consumer: &ConsumerId) -> bool {
        self.clients
            .get(&consumer.client)
            .is_some_and(|it| it.consuming.contains_key(&consumer.tag))
    }

    pub(super) fn disconnect(&mut self, name: &Name, cause: Cause) {
        let client = self.clients.shift_remove(name).unwrap_or_default();
        self.close_channel(name);
        self.shovels.forget(name);
        let cause = self.record(cause, EventKind::Disconnected { client: name.clone() });
        let held: Vec<_> =
            client.unacked.into_iter().filter(|it| !it.is_orphan).map(|it| it.delivery).collect();
        for (tag, queue) in &client.consuming {
            let consumer = ConsumerId { client: name.clone(), tag: tag.clone() };
            self.dismiss_consumer(queue, consumer, Parting::Disconnected, cause);
        }
        let used: Set<&Name> =
            client.consuming.values().chain(held.iter().map(|it| &it.queue)).collect();
        for queue in used {
            let mut last = cause;
            for delivery in held.iter().filter(|it| it.queue == *queue) {
                last = self.take_back(delivery, Release::Disconnected, cause);
            }
            self.after_consumer_left(queue, last);
        }
        let owned = self.queues.values().filter(|queue| queue.owner.as_ref() == Some(name));
        for queue in owned.map(|it| it.declared.name.clone()).collect::<Vec<_>>() {
            self.remove_queue(&queue, Deletion::OwnerLeft, cause);
        }
    }

    /// Ends the unacked copies of a queue that is being deleted.
    pub(super) fn orphan_deliveries(&mut self, queue: &Name, cause: Cause) {
        let unacked = self.clients.values_mut().flat_map(|client| &mut client.unacked);
        for held in unacked.filter(|it| !it.is_orphan && it.delivery.queue == *queue) {
            held.is_orphan = true;
            let delivery = held.delivery.clone();
            self.journal
                .record(cause, EventKind::Released { delivery, why: Release::QueueDeleted });
        }
    }
}
