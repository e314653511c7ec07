//! The broker's state as far as the picture has got.

use crate::broker::{Deletion, Ready, What};
use crate::topology::{Kind, Map, Name, NodeId};

#[derive(Debug, Default)]
pub struct ShownQueue {
    pub ready: Ready,
}

#[derive(Debug, Default)]
pub struct Shown {
    queues: Map<Name, ShownQueue>,
    /// What the broker removed by itself. It stays on the canvas as a ghost.
    gone: Map<NodeId, Deletion>,
    /// Grows whenever something appears on the canvas or leaves it.
    pub shape: u64,
}

impl Shown {
    pub fn queue(&self, name: &str) -> Option<&ShownQueue> {
        self.queues.get(name)
    }

    pub fn ready(&self, queue: &str) -> usize {
        self.queue(queue).map_or(0, |queue| queue.ready.len())
    }

    pub fn why_gone(&self, node: &NodeId) -> Option<Deletion> {
        self.gone.get(node).copied()
    }

    pub(super) fn apply(&mut self, what: &What) {
        match what {
            What::ExchangeDeclared(exchange) => {
                self.set_gone(Kind::Exchange.named(&exchange.name), None)
            }
            What::ExchangeDeleted { name, why } => {
                self.set_gone(Kind::Exchange.named(name), Some(*why))
            }
            What::QueueDeclared(queue) => {
                self.queues.insert(queue.name.clone(), ShownQueue::default());
                self.set_gone(Kind::Queue.named(&queue.name), None);
            }
            What::QueueDeleted { name, why } => {
                self.queues.swap_remove(name);
                self.set_gone(Kind::Queue.named(name), Some(*why));
            }
            _ => {
                if let Some(queue) = what.queue().and_then(|name| self.queues.get_mut(name)) {
                    queue.apply(what);
                }
            }
        }
    }

    fn set_gone(&mut self, node: NodeId, why: Option<Deletion>) {
        let before = match why.filter(|why| *why != Deletion::Requested) {
            Some(why) => self.gone.insert(node.clone(), why),
            None => self.gone.swap_remove(&node),
        };
        self.shape += u64::from(before != self.why_gone(&node));
    }
}

impl ShownQueue {
    fn apply(&mut self, what: &What) {
        match what {
            What::Enqueued { copy, .. } => self.ready.insert(copy.clone()),
            What::Removed { copy, .. } => drop(self.ready.remove(copy)),
            _ => {}
        }
    }
}
