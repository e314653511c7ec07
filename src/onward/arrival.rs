//! What becomes of a message in a queue that it reaches, by what was observed there.

use crate::broker::queue::{Origin, Overflow, QueueType, effective};
use crate::document::{Declared, Observed};
use crate::topology::{Name, duration, listed};

/// Who takes it or what ends it, and what the queue held. `None` unless the vhost was pulled.
pub fn on_arrival(Declared { vhost, broker, .. }: Declared, name: &Name) -> Option<String> {
    vhost.observed_at()?;
    let (queue, live) = (vhost.queue(name)?, broker.queue(name)?);
    let (seen, settings) = (Observed::of(queue), &live.settings);
    let setter = |key| match effective(queue, &live.policies, key) {
        Some((_, Origin::Policy(policy))) => format!("The {}", policy.id()),
        _ => format!("Its argument x-{key}"),
    };
    let mut takers = Vec::new();
    for client in vhost.clients.iter() {
        let takes =
            client.consumer().is_some_and(|it| it.observed && it.queue.as_ref() == Some(name));
        // A pull lists the active one first.
        if takes && (takers.is_empty() || !settings.single_active) {
            takers.push(client.name.clone());
        }
    }
    let is_full = settings.max_length.is_some_and(|max| seen.ready.unwrap_or(0) as u64 >= max);
    let is_offered = settings.kind == QueueType::Classic && seen.consumers != Some(0);
    let mut text = match (settings.ttl, &takers[..]) {
        _ if is_full && settings.overflow != Overflow::DropHead => {
            format!("{} refuses it while the queue is as full. ", setter("max-length"))
        }
        (Some(0), _) => {
            let unless = if is_offered { ", unless a consumer is free for it" } else { "" };
            format!("{} expires it at once{unless}. ", setter("message-ttl"))
        }
        (Some(ttl), []) => {
            format!("{} expires it after {}. ", setter("message-ttl"), duration(ttl))
        }
        (None, []) => String::new(),
        (_, [taker]) => format!("The consumer {taker} takes it. "),
        _ => format!("One of the consumers {} takes it. ", listed(&takers)),
    };
    text += &vhost.observation(queue).unwrap_or_default();
    Some(text.trim_end().to_string()).filter(|text| !text.is_empty())
}
