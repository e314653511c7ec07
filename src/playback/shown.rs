//! The broker's state as far as the picture has got.

use super::{Clients, Path};
use crate::broker::{Deletion, Delivery, Event, EventKind, MessageId, Ready, Reception, Stored};
use crate::topology::{EdgeId, Frame, Kind, Link, Map, Millis, Name, NodeId, Queue, Set};
use std::collections::VecDeque;
use std::rc::Rc;

const DEPTHS_KEPT: usize = 240;
const HISTORY_KEPT: usize = 50;

#[derive(Debug)]
pub struct ShownQueue {
    pub declared: Rc<Queue>,
    pub ready: Ready,
    pub unacked: usize,
    /// The dead letters that it could not hand over, oldest first.
    pub held: VecDeque<Stored>,
    /// The count of ready messages from each time on.
    pub depths: VecDeque<(Millis, usize)>,
    /// Broker time and picture time at its latest event.
    pub(super) last_event: (Millis, Millis),
}

#[derive(Debug, Default)]
pub struct ShownClient {
    /// Oldest first.
    pub unacked: VecDeque<Rc<Delivery>>,
    /// The latest deliveries, newest first.
    pub received: VecDeque<Rc<Delivery>>,
    pub received_count: usize,
    pub sent_count: usize,
    /// The confirms and returns that a producer has heard.
    pub acks: usize,
    pub nacks: usize,
    pub returns: usize,
    /// What became of a producer's latest messages, newest first, and whether it had confirms.
    pub answers: VecDeque<(MessageId, Reception, bool)>,
    /// The queue of each consumer tag.
    pub consuming: Map<Name, Name>,
    /// Newest first.
    pub frames: VecDeque<Rc<Frame>>,
}

#[derive(Debug, Default)]
pub struct Shown {
    queues: Map<Name, ShownQueue>,
    clients: Map<Name, ShownClient>,
    /// The client of each connection, also of a closed one whose events may still be on their way.
    owners: Map<Name, Name>,
    /// The messages that wait at each exchange, soonest first.
    pub delayed: Map<Name, VecDeque<Stored>>,
    /// What the broker removed by itself. It stays on the canvas as a ghost.
    gone: Map<NodeId, Deletion>,
    /// The edges that only a message reveals: to a queue by its name, and from a STOMP client.
    pub used_edges: Set<EdgeId>,
    /// Grows whenever something appears on the canvas or leaves it.
    pub shape: u64,
}

fn remember<T>(history: &mut VecDeque<T>, item: T) {
    history.truncate(HISTORY_KEPT - 1);
    history.push_front(item);
}

impl Shown {
    pub fn queue(&self, name: &str) -> Option<&ShownQueue> {
        self.queues.get(name)
    }

    pub fn queues(&self) -> impl Iterator<Item = &ShownQueue> {
        self.queues.values()
    }

    pub fn client(&self, name: &str) -> Option<&ShownClient> {
        self.clients.get(name)
    }

    pub fn ready(&self, queue: &str) -> usize {
        self.queue(queue).map_or(0, |queue| queue.ready.len())
    }

    pub fn why_gone(&self, node: &NodeId) -> Option<Deletion> {
        self.gone.get(node).copied()
    }

    pub(super) fn keep_clients(&mut self, clients: &Clients) {
        let is_kept = |name: &Name| clients.get(name).is_some_and(|it| it.name == *name);
        self.clients.retain(|name, _| is_kept(name));
        self.owners.retain(|_, name| is_kept(name));
        for (connection, client) in clients {
            self.clients.entry(client.name.clone()).or_default();
            self.owners.insert(connection.clone(), client.name.clone());
        }
    }

    fn owner(&mut self, connection: &Name) -> Option<&mut ShownClient> {
        self.clients.get_mut(self.owners.get(connection)?)
    }

    pub(super) fn rename_client(&mut self, from: &Name, to: Name) {
        let client = self.clients.swap_remove(from).unwrap_or_default();
        let (unacked, consuming) = Default::default();
        self.clients.insert(to, ShownClient { unacked, consuming, ..client });
    }

    pub(super) fn arrive(&mut self, delivery: Rc<Delivery>, auto_ack: bool) {
        let Some(client) = self.owner(&delivery.consumer.client) else { return };
        if !auto_ack {
            client.unacked.push_back(delivery.clone());
        }
        client.received_count += 1;
        remember(&mut client.received, delivery);
    }

    /// `now` is picture time.
    pub(super) fn apply(&mut self, event: &Event, now: Millis, clients: &Clients) {
        self.shape += u64::from(self.reshape(&event.what, clients));
        self.follow_delay(&event.what);
        if let Some(queue) = event.what.queue().and_then(|name| self.queues.get_mut(name)) {
            queue.apply(event, now);
        }
        if let Some(client) = client_of(&event.what).and_then(|name| self.owner(name)) {
            client.apply(&event.what);
        }
    }

    fn follow_delay(&mut self, what: &EventKind) {
        let (EventKind::Delayed { exchange, copy, .. }
        | EventKind::DelayEnded { exchange, copy, .. }) = what
        else {
            return;
        };
        let waiting = self.delayed.entry(exchange.clone()).or_default();
        match waiting.binary_search_by_key(&(copy.deadline, copy.id), |it| (it.deadline, it.id)) {
            Ok(at) => drop(waiting.remove(at)),
            Err(at) => waiting.insert(at, copy.clone()),
        }
    }

    /// True if the canvas needs other nodes or edges now.
    fn reshape(&mut self, what: &EventKind, clients: &Clients) -> bool {
        match what {
            EventKind::ExchangeDeclared(exchange) => {
                self.set_gone(Kind::Exchange.named(&exchange.name), None)
            }
            EventKind::ExchangeDeleted { name, why } => {
                self.set_gone(Kind::Exchange.named(name), Some(*why))
            }
            EventKind::QueueDeclared(queue) => {
                let (ready, depths) = Default::default();
                let shown = ShownQueue {
                    declared: queue.clone(),
                    ready,
                    unacked: 0,
                    held: VecDeque::new(),
                    depths,
                    last_event: (0, 0),
                };
                self.queues.insert(queue.name.clone(), shown);
                self.set_gone(Kind::Queue.named(&queue.name), None);
            }
            EventKind::QueueDeleted { name, why } => {
                let id = Kind::Queue.named(name);
                self.queues.swap_remove(name);
                self.used_edges.retain(|edge| edge.to != id);
                self.set_gone(id, Some(*why).filter(|_| !Queue::is_generated(name)));
            }
            EventKind::Published { .. } | EventKind::Hopped { .. } => {
                let Some(Path::Along(edge)) = Path::of(what, clients) else { return false };
                return (edge.link == Link::QueueName
                    || matches!(edge.from.kind, Kind::Stomp | Kind::Shovel))
                    && self.used_edges.insert(edge);
            }
            EventKind::Subscribed { .. }
            | EventKind::Unsubscribed { .. }
            | EventKind::Disconnected { .. } => {}
            _ => return false,
        }
        true
    }

    fn set_gone(&mut self, node: NodeId, why: Option<Deletion>) {
        match why.filter(|why| *why != Deletion::Requested) {
            Some(why) => self.gone.insert(node, why),
            None => self.gone.swap_remove(&node),
        };
    }
}

fn client_of(what: &EventKind) -> Option<&Name> {
    match what {
        EventKind::Published { client, .. }
        | EventKind::Answered { client, .. }
        | EventKind::FrameReceived { client, .. }
        | EventKind::FrameSent { client, .. } => Some(client),
        EventKind::Subscribed { consumer, .. } | EventKind::Unsubscribed { consumer, .. } => {
            Some(&consumer.client)
        }
        EventKind::Released { delivery, .. } => Some(&delivery.consumer.client),
        _ => None,
    }
}

impl ShownQueue {
    fn apply(&mut self, event: &Event, now: Millis) {
        match &event.what {
            EventKind::Enqueued { copy, .. } | EventKind::Requeued { copy, .. } => {
                self.ready.insert(copy.clone())
            }
            EventKind::Held { copy, .. } => self.held.push_back(copy.clone()),
            EventKind::Unheld { copy, .. } => {
                let position = self.held.iter().position(|it| it.id == copy.id);
                position.and_then(|at| self.held.remove(at));
            }
            EventKind::Removed { copy, .. } => drop(self.ready.remove(copy)),
            EventKind::Delivered { delivery, auto_ack } => {
                self.ready.remove(&delivery.copy);
                self.unacked += usize::from(!auto_ack);
            }
            EventKind::Released { .. } => self.unacked = self.unacked.saturating_sub(1),
            _ => {}
        }
        self.last_event = (event.time, now);
        // One sample for each tenth of a second, so that the plot reaches some way back.
        self.depths.pop_back_if(|(time, _)| *time / 100 == event.time / 100);
        if self.depths.back().is_none_or(|(_, depth)| *depth != self.ready.len()) {
            self.depths.push_back((event.time, self.ready.len()));
        }
        if self.depths.len() > DEPTHS_KEPT {
            self.depths.pop_front();
        }
    }
}

impl ShownClient {
    fn apply(&mut self, what: &EventKind) {
        match what {
            EventKind::Published { .. } => self.sent_count += 1,
            &EventKind::Answered { ref envelope, reception, has_confirms, .. } => {
                self.acks += usize::from(has_confirms && reception != Reception::Refused);
                self.nacks += usize::from(has_confirms && reception == Reception::Refused);
                self.returns += usize::from(reception == Reception::Returned);
                // An answer from a short way can overtake an earlier one.
                self.answers.truncate(HISTORY_KEPT - 1);
                let place = self.answers.iter().take_while(|(id, ..)| *id > envelope.id).count();
                self.answers.insert(place, (envelope.id, reception, has_confirms));
            }
            EventKind::FrameReceived { frame, .. } | EventKind::FrameSent { frame, .. } => {
                remember(&mut self.frames, frame.clone())
            }
            EventKind::Subscribed { consumer, queue } => {
                _ = self.consuming.insert(consumer.tag.clone(), queue.clone())
            }
            EventKind::Unsubscribed { consumer, queue, .. }
                if self.consuming.get(&consumer.tag) == Some(queue) =>
            {
                self.consuming.shift_remove(&consumer.tag);
            }
            EventKind::Released { delivery, .. } => {
                let position = self.unacked.iter().position(|it| Rc::ptr_eq(it, delivery));
                position.and_then(|at| self.unacked.remove(at));
            }
            _ => {}
        }
    }
}
