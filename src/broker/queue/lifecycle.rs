//! Declaring, emptying and deleting queues.

use super::{LiveQueue, QueueType};
use crate::broker::equivalence::queue_difference;
use crate::broker::publish::Letter;
use crate::broker::{
    Broker, Cause, Config, Deletion, EventKind, Exit, Parting, Reason, Refusal, ReplyCode, rules,
};
use crate::topology::{Destination, Name, Queue};
use std::rc::Rc;

fn locked(name: &Name) -> Refusal {
    ReplyCode::ResourceLocked.with(Reason::QueueLocked(name.to_string()))
}

impl Broker {
    /// Returns the queue's name, which the broker makes up if there is none.
    pub(in crate::broker) fn declare_queue(
        &mut self,
        client: &Name,
        mut queue: Rc<Queue>,
    ) -> Result<Name, Refusal> {
        let mut name = rules::stripped(&queue.name);
        // What an export holds is declared by the main client. What others declare is new.
        let exported_by = self.config.exported_by.filter(|_| **client == *Broker::MAIN_CLIENT);
        let config = Config { exported_by, ..self.config.clone() };
        // A document's own queue would be drawn and never exist, so that is refused instead.
        let is_drawn = config.takes_exports && ["", Broker::MAIN_CLIENT].contains(&&**client);
        if name.starts_with(Queue::REPLY_TO) && !is_drawn {
            return self.declare_reply_queue(client, name);
        }
        rules::check_queue_name(&name, &config)?;
        let owner = queue.exclusive.then(|| client.clone());
        if let Some(existing) = self.queues.get(&name) {
            if existing.owner != owner {
                return Err(locked(&name));
            }
            if let Some(difference) = queue_difference(&existing.declared, &queue) {
                return Err(difference.refusal(&name));
            }
            self.renew_lease(&name);
            return Ok(name);
        }
        rules::check_queue(&queue, &config)?;
        if name.is_empty() {
            name = self.generate_name("amq.gen");
        }
        if name != queue.name {
            Rc::make_mut(&mut queue).name = name.clone();
        }
        let policies = self.applied_to(&queue);
        self.router.add_queue(name.clone());
        let live = LiveQueue::new(queue.clone(), owner, policies, self.config.release());
        self.queues.insert(name.clone(), live);
        self.record(None, EventKind::QueueDeclared(queue));
        self.renew_lease(&name);
        Ok(name)
    }

    /// The queue, unless it is missing or exclusive to another client.
    pub(in crate::broker) fn accessible_queue(
        &mut self,
        client: &Name,
        name: &Name,
    ) -> Result<&mut LiveQueue, Refusal> {
        match self.queues.get_mut(name) {
            None => Err(Refusal::missing_queue(name)),
            Some(queue) if queue.owner.as_ref().is_some_and(|it| it != client) => Err(locked(name)),
            Some(queue) => Ok(queue),
        }
    }

    pub(in crate::broker) fn delete_queue(
        &mut self,
        client: &Name,
        name: &Name,
        if_unused: bool,
        if_empty: bool,
    ) -> Result<(), Refusal> {
        let name = rules::stripped(name);
        if !self.queues.contains_key(&name) {
            return Ok(());
        }
        let queue = self.accessible_queue(client, &name)?;
        if queue.settings.kind == QueueType::Quorum && (if_unused || if_empty) {
            return Err(ReplyCode::NotImplemented.with(Reason::ConditionalQuorumDelete));
        } else if if_empty && !queue.ready.is_empty() {
            return Err(ReplyCode::PreconditionFailed.with(Reason::QueueNotEmpty(name.to_string())));
        } else if if_unused && !queue.line.is_empty() {
            return Err(ReplyCode::PreconditionFailed.with(Reason::QueueInUse(name.to_string())));
        }
        self.remove_queue(&name, Deletion::Requested, None);
        Ok(())
    }

    pub(in crate::broker) fn remove_queue(&mut self, name: &Name, why: Deletion, cause: Cause) {
        self.empty(name, Exit::QueueDeleted, cause);
        self.release_held(name, None, cause);
        self.orphan_deliveries(name, cause);
        let Some(mut queue) = self.queues.swap_remove(name) else { return };
        self.timers.stop(&mut queue.head_timer);
        self.timers.stop(&mut queue.lease_timer);
        for consumer in queue.line.consumers() {
            self.dismiss_consumer(name, consumer.clone(), Parting::QueueDeleted, cause);
        }
        let unbound = self.router.remove(&Destination::Queue(name.clone()));
        let deleted = self.record(cause, EventKind::QueueDeleted { name: name.clone(), why });
        self.after_unbinding(unbound, deleted);
    }

    pub(in crate::broker) fn purge(&mut self, client: &Name, name: &Name) -> Result<(), Refusal> {
        if self.accessible_queue(client, name)?.settings.kind == QueueType::Stream {
            return Err(ReplyCode::NotImplemented.with(Reason::StreamPurge));
        }
        self.empty(name, Exit::Purged, None);
        self.queues[name].taken = 0;
        Ok(())
    }

    pub(in crate::broker) fn move_messages(
        &mut self,
        from: &Name,
        to: &Name,
    ) -> Result<(), Refusal> {
        self.queue(to).ok_or_else(|| Refusal::missing_queue(to))?;
        for letter in self.empty(from, Exit::Moved, None) {
            self.enqueue(Letter { queue: to.clone(), ..letter });
        }
        self.release_held(from, Some(to), None);
        Ok(())
    }

    fn empty(&mut self, name: &Name, why: Exit, cause: Cause) -> Vec<Letter> {
        let mut removed = Vec::new();
        while let Some(copy) = self.queues.get_mut(name).and_then(LiveQueue::take_head) {
            let envelope = copy.envelope.clone();
            removed.push(Letter {
                queue: name.clone(),
                envelope,
                cause: self.discard(name, copy, why, cause),
                publisher: None,
            });
        }
        removed
    }
}
