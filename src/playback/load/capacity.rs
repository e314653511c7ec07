//! How many messages a queue's consumers can take, worked out from their settings.

use crate::broker::queue::{LiveQueue, QueueType};
use crate::document::Client;
use crate::playback::Playback;
use std::rc::Rc;

/// Rates are in messages a millisecond.
#[derive(Default)]
pub(super) struct Capacity<'a> {
    /// The consumers that get messages.
    pub consumers: usize,
    /// Those of them that take time over each.
    pub workers: usize,
    /// The fastest stream that piles up nowhere.
    pub rate: f64,
    /// What that would be if all were kept busy.
    pub ideal_rate: f64,
    /// The worker of which one more would help most, and the rate that it would add.
    pub best: Option<(&'a Rc<Client>, f64)>,
    /// Messages pile up in a consumer with no prefetch limit, where no limit of the queue applies.
    pub is_unlimited: bool,
    /// No message is worked on more often, since each worker gives up by then.
    pub most_attempts: f64,
    /// The queue lets only one consumer work.
    pub is_exclusive: bool,
}

impl Playback {
    pub(super) fn capacity(&self, queue: &LiveQueue) -> Capacity<'_> {
        let mut capacity = Capacity {
            is_exclusive: queue.settings.single_active || queue.declared.exclusive,
            ..Capacity::default()
        };
        let mut all = Vec::new();
        // One with no prefetch limit never misses its turn. So the slowest such sets the pace for
        // its priority, and lower ones get nothing.
        let (mut floor, mut pace) = (i64::MIN, f64::INFINITY);
        for (subscription, _) in queue.consumers() {
            let id = &subscription.consumer;
            let client = self.clients.get(&id.client);
            let Some(client) = client.filter(|_| !queue.is_standing_by(id)) else { continue };
            let worker = client.consumer().filter(|it| it.is_worker());
            let rate = match worker {
                Some(worker) => 1.0 / worker.work as f64,
                None if subscription.auto_ack || client.shovel().is_some() => f64::INFINITY,
                None => 0.0,
            };
            let priority = subscription.priority.as_int().unwrap_or(0);
            if subscription.auto_ack || subscription.prefetch == 0 {
                capacity.is_unlimited = true;
                if priority > floor || priority == floor && rate < pace {
                    (floor, pace) = (priority, rate);
                }
            }
            capacity.is_exclusive |=
                subscription.exclusive && queue.settings.kind == QueueType::Classic;
            capacity.ideal_rate += rate;
            let giving_up = worker.filter(|it| it.acts.attempts > 0 && !it.requeue);
            let attempts = giving_up.map_or(f64::INFINITY, |it| it.acts.attempts.into());
            capacity.most_attempts = capacity.most_attempts.max(attempts);
            all.push((worker.and(Some(client)), priority, rate));
        }
        for (worker, priority, rate) in all.into_iter().filter(|it| it.1 >= floor) {
            let rate = if priority == floor { rate.min(pace) } else { rate };
            capacity.consumers += 1;
            capacity.workers += usize::from(worker.is_some());
            capacity.rate += rate;
            if let Some(worker) = worker.filter(|_| rate > capacity.best.map_or(0.0, |it| it.1)) {
                capacity.best = Some((worker, rate));
            }
        }
        capacity
    }
}
