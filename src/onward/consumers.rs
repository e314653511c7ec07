//! The later steps that consumers take: onward, in reply, and to a parking place.

use super::{Cause, Step};
use crate::broker::queue::Settings;
use crate::broker::{Act, Envelope, Relay};
use crate::document::{Behaviour, Consumer};
use crate::topology::{Exchange, Name, Queue, listed, plural};

/// What this consumer can publish because of this message in its queue.
pub(super) fn acts(
    consumer: &Consumer,
    envelope: &Envelope,
    queue: &Name,
    settings: &Settings,
) -> Vec<Act> {
    let rejects = consumer.behaviour == Behaviour::Reject;
    let is_suspect = consumer.suspects(envelope);
    let always_fails = rejects && is_suspect && consumer.reject_every == 1;
    let mut acts = if always_fails { Vec::new() } else { consumer.acts.on_success() };

    let attempts = consumer.acts.attempts;
    let is_manual = consumer.behaviour == Behaviour::Manual;
    let outlasts_limit = settings.delivery_limit.is_none_or(|limit| limit + 1 >= attempts.into());
    let by_requeues = outlasts_limit && (is_manual || consumer.requeue);
    // A rejected message has another attempt only if it is known to come back.
    let by_rejections = (is_manual || !consumer.requeue) && envelope.rejections(queue) > 0;
    let can_fail = is_manual || rejects && is_suspect;
    if attempts > 0 && can_fail && (attempts == 1 || by_requeues || by_rejections) {
        acts.push(Act::Park(attempts));
    }
    acts
}

impl Step {
    /// Which consumer takes this step, and why. `None` if none does.
    pub fn relay(&self) -> Option<&Relay> {
        self.envelope.relay.as_deref().filter(|_| self.causes[0] == Cause::Consumer)
    }

    /// Whether it answers by direct reply-to. The address is known only once a request is sent.
    pub(super) fn is_direct_reply(&self) -> bool {
        self.relay().is_some_and(|relay| relay.act == Act::Reply)
            && self.envelope.routing_key().starts_with(Queue::REPLY_TO)
    }

    /// `outcome` says where the consumer's message gets to.
    pub(super) fn relay_sentence(&self, Relay { by, act, .. }: &Relay, outcome: &str) -> String {
        let from = &self.from;
        if let Some(obstacle) = &self.obstacle {
            return format!("From {from}: {obstacle}");
        }
        if self.is_direct_reply() {
            return format!("From {from}, {by} replies straight to the requester, with no queue.");
        }
        let exchange = &self.envelope.exchange;
        let is_by_name = exchange.is_empty() && !self.queues.is_empty();
        let to = if is_by_name { listed(&self.queues) } else { Exchange::title(exchange).into() };
        let mut text = match *act {
            Act::Forward | Act::Shovel => format!("From {from}, {by} publishes it on to {to}"),
            Act::Reply => format!("From {from}, {by} replies to {}", self.envelope.routing_key()),
            Act::Park(attempts) => {
                let attempts = plural(attempts.into(), "attempt");
                format!("In {from}, after {attempts} {by} parks it in {to}")
            }
        };
        if !is_by_name {
            text += &format!(", and it {outcome}");
        }
        text += ".";
        if let Some(queue) = &self.retried {
            text += &format!(" It has been in {queue} before, so this is a loop.");
        }
        text
    }
}
