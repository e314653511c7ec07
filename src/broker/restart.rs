//! A clean stop and start.

use super::queue::QueueType;
use super::{Broker, ConsumerId, Deletion, EventKind, Exit, Parting, Release};
use crate::topology::{Binding, Destination, Name, sort_by};
use std::rc::Rc;

impl Broker {
    pub(super) fn restart(&mut self) {
        let cause = self.record(None, EventKind::Restarted);
        self.shovels = Default::default();
        // Every consumer goes before any message comes back, so none is delivered on the way down.
        for (name, client) in std::mem::take(&mut self.clients) {
            for (tag, queue) in client.consuming {
                let consumer = ConsumerId { client: name.clone(), tag };
                self.dismiss_consumer(&queue, consumer, Parting::Disconnected, cause);
            }
            for held in client.unacked.iter().filter(|it| !it.is_orphan) {
                self.take_back(&held.delivery, Release::Disconnected, cause);
            }
            self.record(cause, EventKind::Disconnected { client: name });
        }
        // Connections close while the queues still run. So what comes back can overflow, and its
        // dead letters must survive the restart like any other message.
        let names: Vec<Name> = self.queues.keys().cloned().collect();
        for name in &names {
            let queue = &self.queues[name];
            if !(queue.declared.auto_delete && queue.line.is_abandoned()) {
                self.after_requeue(name, cause);
            }
        }
        self.deliver_mail();
        let rings = self.rings_after_restart();
        for name in names {
            let queue = &mut self.queues[&name];
            queue.forget_publishers();
            if !queue.declared.durable || queue.owner.is_some() {
                self.remove_queue(&name, Deletion::Restart, cause);
            } else if queue.declared.auto_delete && queue.line.is_abandoned() {
                self.remove_queue(&name, Deletion::AutoDelete, cause);
            } else if queue.settings.kind == QueueType::Classic {
                for copy in queue.ready.take_where(|it| !it.envelope.message.persistent) {
                    self.discard(&name, copy, Exit::Restart, cause);
                }
            }
        }
        for (exchange, order) in rings {
            self.router.deal_slots(&exchange, &order);
        }
        for name in self.queues.keys().cloned().collect::<Vec<Name>>() {
            self.forget_tries(&name);
            self.apply_settings(&name, cause);
        }
    }

    /// Each ring keeps its slots, even those of a transient queue. Then the bindings that have none
    /// get theirs, in sorted order.
    fn rings_after_restart(&self) -> Vec<(Name, Vec<Rc<Binding>>)> {
        let queue_of = |binding: &Binding| match &binding.destination {
            Destination::Queue(name) => self.queue(name),
            Destination::Exchange(_) => None,
        };
        let mut rings = Vec::new();
        for exchange in self.router.exchanges() {
            let Some(ring) = self.router.ring(&exchange.name) else { continue };
            let mut all: Vec<_> = self.router.bindings_from(&exchange.name).cloned().collect();
            all.retain(|it| queue_of(it).is_none_or(|queue| queue.declared.durable));
            sort_by(&mut all, |a, b| {
                let (from, to) = (&a.destination, &b.destination);
                let by_kind = from.type_name().cmp(to.type_name());
                a.key.cmp(&b.key).then(by_kind).then(from.name().cmp(to.name()))
            });
            let mut order = ring.bindings();
            order.append(&mut all);
            // These queues go before the broker stops, and are unbound as usual.
            order.retain(|it| {
                queue_of(it).is_none_or(|queue| {
                    queue.owner.is_none()
                        && !(queue.declared.auto_delete && queue.line.is_abandoned())
                })
            });
            rings.push((exchange.name.clone(), order));
        }
        rings
    }
}
