//! The ways in which a message can leave one queue.

use crate::broker::queue::{Overflow, QueueType, Settings};
use crate::broker::{Envelope, Exit};
use crate::topology::Millis;

/// What moves a message on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It has waited this long.
    Expired(Millis),
    /// An exchange has held it this long, for its `x-delay`.
    Delayed(Millis),
    /// The queue has no room for it even when empty.
    NeverFits,
    /// Newer messages push it out of a full queue.
    PushedOut,
    /// A full queue refuses it.
    TurnedAway,
    /// It came back more often than this.
    DeliveryLimit(u64),
    /// A consumer rejects it.
    Rejected,
    /// A consumer publishes it, or an answer to it. See [`Step::relay`](super::Step::relay).
    Consumer,
    /// A shovel takes it.
    Shovel,
}

impl Cause {
    /// Its name in JSON.
    pub fn code(self) -> &'static str {
        match self {
            Cause::Delayed(_) => "delayed",
            Cause::Consumer => "consumer",
            Cause::Shovel => "shovel",
            _ => self.exit().death_reason().unwrap_or_default(),
        }
    }

    /// How long it takes, if it happens with no client's help.
    pub fn wait(self) -> Option<Millis> {
        match self {
            Cause::Expired(wait) | Cause::Delayed(wait) => Some(wait),
            Cause::NeverFits | Cause::Shovel => Some(0),
            _ => None,
        }
    }

    pub(super) fn exit(self) -> Exit {
        match self {
            Cause::Expired(_) | Cause::Delayed(_) => Exit::Expired,
            Cause::NeverFits | Cause::PushedOut | Cause::TurnedAway => Exit::Overflow,
            Cause::DeliveryLimit(_) => Exit::DeliveryLimit,
            Cause::Rejected | Cause::Consumer | Cause::Shovel => Exit::Rejected,
        }
    }
}

/// What can make a queue dead-letter this message. What happens by itself comes first, and a
/// rejection last.
pub(super) fn causes(settings: &Settings, envelope: &Envelope) -> Vec<Cause> {
    let ttl = [settings.ttl, envelope.expiration()].into_iter().flatten().min();
    let has_limit = settings.max_length.is_some() || settings.max_bytes.is_some();
    let never_fits = settings.max_length == Some(0)
        || settings.max_bytes.is_some_and(|limit| envelope.size() > limit);
    let is_classic = settings.kind == QueueType::Classic;
    let mut causes = Vec::from_iter(ttl.map(Cause::Expired));
    if !is_classic && settings.ttl == Some(0) {
        // Unlike a classic queue, it does not offer the message to a free consumer first.
        return causes;
    }
    match settings.overflow {
        // It never gets in, so nothing else can happen to it.
        Overflow::RejectPublish if never_fits && is_classic => return Vec::new(),
        Overflow::RejectPublishDlx if never_fits => return vec![Cause::NeverFits],
        // A free consumer still gets it. A classic queue trims before it expires, a quorum queue after.
        Overflow::DropHead if never_fits && is_classic => causes = vec![Cause::NeverFits],
        Overflow::DropHead if never_fits && ttl != Some(0) => causes.insert(0, Cause::NeverFits),
        Overflow::DropHead if has_limit => causes.push(Cause::PushedOut),
        Overflow::RejectPublishDlx if has_limit => causes.push(Cause::TurnedAway),
        _ => {}
    }
    causes.extend(settings.delivery_limit.map(Cause::DeliveryLimit));
    causes.push(Cause::Rejected);
    causes
}
