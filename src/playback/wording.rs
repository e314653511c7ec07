//! Events in plain words.

use super::acting::ROUNDS_PER_INSTANT;
use super::holdings::Limit;
use super::losses::{Loss, LossCause};
use super::{Receipt, Tone, time_of_day};
use crate::broker::{
    Act, Death, Deletion, Delivery, Envelope, EventKind, Exit, Obstacle, Parting, Reception,
    Release, Settlement,
};
use crate::routing::{Hop, Via};
use crate::topology::{Destination, Exchange, Message, duration, listed, plural, sorted};
use std::fmt;

/// `None` for what is not worth a line in the log.
pub fn tone(what: &EventKind) -> Option<Tone> {
    match what {
        EventKind::Published { .. } | EventKind::Removed { why: Exit::Purged, .. } => {
            Some(Tone::Plain)
        }
        EventKind::Hopped { hop, .. } => {
            let ends_in_queue = hop.first && matches!(hop.to, Destination::Queue(_));
            (!ends_in_queue).then_some(Tone::Plain)
        }
        EventKind::Enqueued { .. } | EventKind::Replied { .. } => Some(Tone::Good),
        EventKind::Held { .. } => Some(Tone::Warning),
        EventKind::Unheld { is_lost: true, .. } | EventKind::ReplyLost { .. } => Some(Tone::Bad),
        EventKind::Answered { has_confirms: true, .. } => Some(Tone::Plain),
        EventKind::DelayEnded { route, .. } if route.visits.is_empty() => Some(Tone::Bad),
        EventKind::Delayed { .. } | EventKind::DelayEnded { .. } => Some(Tone::Plain),
        EventKind::Removed { why: Exit::Moved | Exit::Rejected, .. } => None,
        EventKind::DeadEnd { .. }
        | EventKind::Removed { .. }
        | EventKind::DeadLettered { .. }
        | EventKind::Restarted => Some(Tone::Warning),
        EventKind::ExchangeDeleted { why, .. } | EventKind::QueueDeleted { why, .. } => {
            (*why != Deletion::Requested).then_some(Tone::Warning)
        }
        EventKind::Unroutable { .. }
        | EventKind::Nacked { .. }
        | EventKind::DeadLetterLost { .. }
        | EventKind::CycleCut { .. }
        | EventKind::Unsent { .. }
        | EventKind::Halted { .. } => Some(Tone::Bad),
        EventKind::Delivered { .. } => Some(Tone::Plain),
        EventKind::Released { why: Release::Settled(Settlement::Ack), .. } => Some(Tone::Good),
        EventKind::Released { .. } | EventKind::Unsubscribed { why: Parting::QueueDeleted, .. } => {
            Some(Tone::Warning)
        }
        EventKind::FrameSent { frame, .. } => (frame.command == "ERROR").then_some(Tone::Bad),
        _ => None,
    }
}

fn key(envelope: &Envelope) -> String {
    match &**envelope.routing_key() {
        "" => "an empty key".into(),
        key => format!("the key “{key}”"),
    }
}

pub fn sentence(what: &EventKind) -> String {
    match what {
        EventKind::Published { client, envelope, .. } => published(client, envelope),
        EventKind::ShovelStopped { shovel, .. } => format!("The shovel {shovel} stopped."),
        EventKind::Unsent { why, .. } => why.clone(),
        EventKind::Hopped { from, hop, envelope } => hopped(Exchange::title(from), hop, envelope),
        EventKind::Delayed { exchange, wait, .. } => {
            format!("Waits {} at {exchange}, for its x-delay.", duration(*wait))
        }
        EventKind::DelayEnded { exchange, route, .. } if route.visits.is_empty() => {
            format!("Dropped: it is due, and {exchange} no longer exists.")
        }
        EventKind::DelayEnded { exchange, .. } => {
            format!("Due at {exchange}, which routes it now.")
        }
        EventKind::DeadEnd { exchange, simulated: true, .. } => {
            format!("No binding of {exchange} matches.")
        }
        EventKind::DeadEnd { exchange, .. } => {
            format!("Where {exchange} sends this is not simulated.")
        }
        EventKind::Unroutable { envelope, returned, .. } => unroutable(envelope, *returned),
        EventKind::Enqueued { queue, .. } => format!("Reached {queue}."),
        EventKind::Nacked { queue, envelope } if envelope.deaths.is_empty() => {
            format!("Refused by {queue}, which is full. A publisher with confirms gets a nack.")
        }
        EventKind::Nacked { queue, envelope } if envelope.is_kept => {
            format!("Refused by {queue}, which is full.")
        }
        EventKind::Nacked { queue, .. } => {
            format!("Refused by {queue}, which is full. Nobody is told.")
        }
        EventKind::Removed { queue, why, copy } => match why {
            Exit::Overflow => format!("Pushed out of {queue}, which is over its limit."),
            Exit::Expired => format!("Expired in {queue}."),
            Exit::Rejected => format!("Rejected from {queue}."),
            Exit::DeliveryLimit => {
                format!("Given up by {queue} after {} deliveries, its limit.", copy.returns)
            }
            Exit::Purged => format!("Purged from {queue}."),
            Exit::QueueDeleted => format!("Lost when {queue} was deleted."),
            Exit::Moved => format!("Moved out of {queue}."),
            Exit::Restart => format!("Lost from {queue} in the restart: it is not persistent."),
        },
        EventKind::DeadLettered { queue, envelope, .. } => {
            format!(
                "Dead-lettered from {queue} to {} with {}.",
                Exchange::title(&envelope.exchange),
                key(envelope)
            )
        }
        EventKind::DeadLetterLost { queue, exchange, .. } => {
            format!("Dropped: {exchange}, the dead-letter exchange of {queue}, does not exist.")
        }
        EventKind::Held { queue, why, .. } => held(queue, *why),
        EventKind::Unheld { queue, is_lost: true, .. } => {
            format!(
                "Lost: {queue} held it, and was deleted or no longer dead-letters at least once."
            )
        }
        EventKind::Unheld { queue, .. } => format!("No longer held in {queue}."),
        EventKind::Replied { delivery } => {
            let client = &*delivery.consumer.client;
            let client = if client.is_empty() { "you" } else { client };
            format!("Delivered straight to {client} as a direct reply, with no queue between.")
        }
        EventKind::ReplyLost { .. } => {
            "Dropped: its requester has gone, and a direct reply is stored nowhere.".into()
        }
        EventKind::Answered { client, reception, has_confirms, .. } => {
            format!("{client}: {}", answer(*reception, *has_confirms).1)
        }
        EventKind::CycleCut { queue, envelope } => format!(
            "{} on its return to {queue}: the broker cuts a cycle with no rejection in it. {}",
            if envelope.is_kept { "Stopped" } else { "Dropped" },
            history(envelope)
        ),
        EventKind::Halted { queue, .. } => {
            format!(
                "Not dead-lettered from {queue}: dead letters multiply with no time passing, past what Hoplab follows."
            )
        }
        EventKind::Delivered { delivery, auto_ack } => format!(
            "{} from {} to {}{}.",
            if delivery.copy.redelivered { "Delivered again" } else { "Delivered" },
            delivery.queue,
            delivery.consumer.client,
            if *auto_ack { ", which needs no ack" } else { "" }
        ),
        EventKind::Released { delivery, why } => released(delivery, *why),
        EventKind::Requeued { queue, .. } => format!("Ready again in {queue}."),
        EventKind::Subscribed { consumer, queue } => {
            format!("{} consumes from {queue}.", consumer.client)
        }
        EventKind::Unsubscribed { consumer, queue, why } => {
            let because = if *why == Parting::QueueDeleted { ", which was deleted" } else { "" };
            format!("{} no longer consumes from {queue}{because}.", consumer.client)
        }
        EventKind::Disconnected { client } => format!("{client} disconnected."),
        EventKind::FrameReceived { client, frame } => format!("{client} sent {}.", frame.command),
        EventKind::FrameSent { client, frame } => {
            let message = frame.header("message").unwrap_or_default();
            format!("{client} got {} “{message}”. {}", frame.command, frame.body)
        }
        EventKind::PolicyApplied { to, policy: Some(policy), .. } => {
            format!("The {} applies to {}.", policy.id(), to.name())
        }
        EventKind::PolicyApplied { to, is_operator, .. } => {
            format!(
                "No {}policy applies to {}.",
                if *is_operator { "operator " } else { "" },
                to.name()
            )
        }
        EventKind::Restarted => "The broker restarted.".into(),
        EventKind::ExchangeDeclared(exchange) => {
            format!("Declared the exchange {}.", exchange.name)
        }
        EventKind::QueueDeclared(queue) => format!("Declared the queue {}.", queue.name),
        EventKind::ExchangeDeleted { name, why } | EventKind::QueueDeleted { name, why } => {
            format!("{name} was deleted: {}.", why.reason())
        }
        EventKind::Bound(binding) => {
            format!("Bound {} to {}.", binding.destination.name(), binding.source)
        }
        EventKind::Unbound(binding) => {
            format!("Unbound {} from {}.", binding.destination.name(), binding.source)
        }
    }
}

/// For a publish by this client, which is the user if it has no name.
pub fn published(client: &str, envelope: &Envelope) -> String {
    let way = format!("to {} with {}", Exchange::title(&envelope.exchange), key(envelope));
    match envelope.relay.as_ref().map(|relay| relay.act) {
        None if client.is_empty() => format!("Published {way}."),
        None => format!("Published by {client} {way}."),
        Some(Act::Forward) => format!("Published on by {client} {way}."),
        Some(Act::Shovel) => format!("Published anew by the shovel {client} {way}."),
        Some(Act::Reply) => match envelope.message.properties.get(Message::CORRELATION_ID) {
            Some(id) => format!("Answered by {client}, {way} and the correlation id {id}."),
            None => format!("Answered by {client}, {way}. The request had no correlation id."),
        },
        Some(Act::Park(attempts)) => {
            let attempts = plural(attempts.into(), "attempt");
            format!("Parked by {client} after {attempts}: published {way}.")
        }
    }
}

fn held(queue: &str, why: Obstacle) -> String {
    let because = match why {
        Obstacle::NoExchange => "its dead-letter exchange does not exist",
        Obstacle::NoRoute => "its dead letter reaches no queue",
        Obstacle::Cycle => "its dead letter would go round a cycle",
        Obstacle::Refused => "a full queue refuses its dead letter",
        Obstacle::Backlog => "32 older dead letters are stuck ahead of it",
    };
    format!("Held in {queue}, which dead-letters at least once: {because}.")
}

/// What a producer hears of one message, and what it does not.
pub fn answer(reception: Reception, has_confirms: bool) -> (Tone, &'static str) {
    let text = match (reception, has_confirms) {
        (Reception::Taken, _) => return (Tone::Good, "Acked. The broker has taken it."),
        (Reception::Dropped, true) => {
            "Acked, though it reached no queue. Only a mandatory message is returned."
        }
        (Reception::Dropped, false) => "Nothing heard. It reached no queue, and is not mandatory.",
        (Reception::Returned, true) => "Returned, and then acked. It reached no queue.",
        (Reception::Returned, false) => "Returned. It reached no queue.",
        (Reception::Refused, true) => "Nacked. A full queue refused it.",
        (Reception::Refused, false) => {
            "Nothing heard. A full queue refused it, and a nack comes only with confirms."
        }
    };
    (Tone::Warning, text)
}

fn released(delivery: &Delivery, why: Release) -> String {
    let (client, queue) = (&delivery.consumer.client, &delivery.queue);
    match why {
        Release::Settled(Settlement::Ack) => format!("Acked by {client}."),
        Release::Settled(Settlement::Reject) => format!("Rejected by {client}, without requeue."),
        Release::Settled(Settlement::Requeue) => {
            format!("Rejected by {client}, and requeued in {queue}.")
        }
        Release::Disconnected => format!("Back to {queue}: {client} disconnected before it acked."),
        Release::QueueDeleted => format!("Lost, unacked, when {queue} was deleted."),
    }
}

/// A message's `x-death`. The header merges the repeats of a loop, so then it is no sequence.
pub fn history(envelope: &Envelope) -> String {
    let name = |death: &Death| {
        format!("{} in {}", death.why.death_reason().unwrap_or_default(), death.queue)
    };
    let has_repeats = envelope.deaths.iter().any(|death| death.count > 1);
    let mut parts = Vec::new();
    for death in sorted(&envelope.deaths, |death| death.rank as f64) {
        parts.push(match death.count {
            _ if !has_repeats => name(death),
            1 => format!("{} once", name(death)),
            count => format!("{} {count} times", name(death)),
        });
    }
    match &envelope.deaths[..] {
        [latest, _, ..] if has_repeats => format!(
            "Its history, in the order in which each first happened: {}. The latest: {}.",
            parts.join(", "),
            name(latest)
        ),
        _ => format!("Its history: {}.", parts.join(", then ")),
    }
}

/// Marks the gap in a journey that is too long to keep whole.
pub fn left_out(count: usize) -> String {
    format!("Left out: {} in the middle of its journey.", plural(count, "event"))
}

/// Marks the trips that Why does not explain.
pub fn trips_left_out(shown: usize, all: u64) -> String {
    format!("It was dead-lettered {all} times. Below are its publish and {shown} of those trips.")
}

pub(super) fn loss(cause: LossCause, loss: &Loss) -> String {
    let queues = listed(&Vec::from_iter(&loss.queues));
    let messages = plural(loss.messages, "message");
    match cause {
        LossCause::Redeclared => {
            format!("A queue cannot be changed, only declared anew, so {queues} lost {messages}.")
        }
        LossCause::Deleted => format!(
            "Deleting {queues} lost {messages}. Undo brings back a queue, but not its messages."
        ),
        LossCause::ClientLeft => format!(
            "An exclusive or auto-delete queue goes when its client disconnects or reconnects, \
             so {queues} lost {messages}."
        ),
        LossCause::Unheld => {
            format!("No longer dead-lettering at least once, {queues} dropped {messages} on hold.")
        }
        LossCause::Limited => {
            format!("This change brought a limit or a TTL to bear, so {queues} gave up {messages}.")
        }
    }
}

/// For an edit, or an undo, that puts another vhost on show.
pub fn lost_with_vhost(vhost: &str, messages: usize) -> String {
    let messages = plural(messages, "message");
    format!("Only the vhost on show runs, so the queues of “{vhost}” lost {messages}.")
}

pub(super) fn paused_at(limit: &Limit) -> String {
    format!("Paused. {limit}")
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Messages(queue) => write!(
                f,
                "The broker holds 100,000 messages, Hoplab's limit, and {queue} keeps growing. \
                 Purge it, limit it or consume it faster."
            ),
            Limit::Shovelling(shovel) => write!(
                f,
                "The shovel {shovel} moved too much at once, so Hoplab stopped it. If messages come \
                 back to its source, a broker would move them round for ever."
            ),
            Limit::Bytes(queue) => write!(
                f,
                "The broker holds 100 MB of bodies and headers, Hoplab's limit, and {queue} has \
                 the most messages. Purge it, limit it or consume it faster."
            ),
            Limit::Multiplying(queue) => write!(
                f,
                "Dead letters multiply with no time passing, past what Hoplab follows. It dropped \
                 the rest, starting at {queue}, so a real broker would have more. Break the loop, \
                 or send them to fewer queues."
            ),
            Limit::Rejections { client, message, times } => write!(
                f,
                "{client} has rejected message {message} {times} times with no time passing, and \
                 would go on for ever. Give it some working time, or break the loop."
            ),
            Limit::Relays { client, message } => write!(
                f,
                "Message {message} has gone round a loop of consumers {ROUNDS_PER_INSTANT} times with no \
                 time passing, and would go on for ever. Give {client} some working time, or break the loop."
            ),
            Limit::Skip { reached, wanted } => write!(
                f,
                "So much happens before the deadline at {} that this skip got only to {}. \
                 Skip again, or stop or slow the producers.",
                time_of_day(*wanted),
                time_of_day(*reached)
            ),
        }
    }
}

fn hopped(from: &str, hop: &Hop, envelope: &Envelope) -> String {
    let to = Exchange::title(hop.to.name());
    match (&hop.to, &hop.via, hop.first) {
        (Destination::Queue(_), _, true) => format!("{from} sent it to {to}."),
        (Destination::Queue(_), _, false) => {
            format!("{from} also leads to {to}, which gets one copy only.")
        }
        (_, _, false) => format!("{from} leads to {to}, which has routed it already."),
        (_, Via::Alternate, _) if envelope.delay().is_some() => {
            format!("{from} routes it nowhere for now, so its alternate {to} gets it.")
        }
        (_, Via::Alternate, _) => {
            format!("No binding of {from} matches, so its alternate {to} gets it.")
        }
        _ => format!("{from} passed it to the exchange {to}."),
    }
}

fn unroutable(envelope: &Envelope, returned: bool) -> String {
    let cause = if envelope.entrance().is_empty() {
        format!("no queue is named “{}”", envelope.routing_key())
    } else {
        "it reached no queue".into()
    };
    if returned {
        format!("Returned to the publisher: {cause}, and it is mandatory.")
    } else if envelope.delayed_at.is_some() {
        format!("Dropped after its delay: {cause}. Nobody is told.")
    } else if !envelope.deaths.is_empty() {
        format!("The dead letter was dropped: {cause}.")
    } else {
        format!("Dropped: {cause}. It is not mandatory, so the publisher is not told.")
    }
}

impl Deletion {
    pub fn reason(self) -> &'static str {
        match self {
            Deletion::Requested => "a client asked for that",
            Deletion::AutoDelete => "it is auto-delete, and nothing uses it any more",
            Deletion::Expired => "it went unused for longer than its expiry",
            Deletion::OwnerLeft => "it is exclusive, and its connection closed",
            Deletion::Restart => "it is not durable, and the broker restarted",
        }
    }
}

impl Receipt {
    /// The outcome in a sentence or two.
    pub fn summary(&self) -> (Tone, String) {
        let (envelope, route) = (&self.envelope, &self.route);
        let taken: Vec<_> = route.queues.iter().filter(|it| !self.nacked_by.contains(it)).collect();
        let mut parts = vec![format!("Message {} with {}.", envelope.id, key(envelope))];
        if !taken.is_empty() {
            parts.push(format!("Reached {}.", listed(&taken)));
        }
        if !self.nacked_by.is_empty() {
            parts.push(format!("Nacked: no room in {}.", listed(&self.nacked_by)));
        }
        if let Some(wait) = route.wait() {
            parts.push(format!("Delayed by {}.", duration(wait)));
        }
        let is_awaited = route.wait().is_some() && !envelope.message.mandatory;
        if !route.is_certain() {
            parts.push("The rest of its route is not simulated.".into());
        } else if route.queues.is_empty() && !is_awaited {
            parts.push(unroutable(envelope, envelope.message.mandatory));
        }
        let is_good = (is_awaited || !taken.is_empty()) && self.nacked_by.is_empty();
        (if is_good { Tone::Good } else { Tone::Bad }, parts.join(" "))
    }
}
