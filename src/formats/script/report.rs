//! What the clients would have seen, in the shape of a recording.

use super::step::{SHOVEL_PREFIX, STOMP_PREFIX};
use crate::broker::{Broker, EventKind, Outcome, Parting, Stored};
use crate::formats::fields::{Object, list};
use crate::topology::{Frame, Map, Message, Queue, Table, Value};

pub fn step(outcome: &Outcome) -> Value {
    let mut seen = Seen::default();
    match outcome.events.first().map(|event| &event.what) {
        // A restart ends every client, and so nobody sees anything.
        Some(EventKind::Restarted) => {}
        first => {
            let has_confirms = matches!(first, Some(EventKind::Published { .. }));
            for event in outcome.events.iter() {
                seen.note(&event.what, has_confirms);
            }
        }
    }
    seen.cancelled.sort_unstable();
    let frames = seen.frames.into_iter().map(|(client, mut frames)| {
        frames.sort_by_key(|frame| frame.header("subscription").unwrap_or_default());
        (client, list(frames.into_iter().map(frame)))
    });
    let deliveries = seen
        .deliveries
        .into_iter()
        .map(|(client, all)| (client, list(all.into_iter().map(message))));
    Object::default()
        .with_some("error", outcome.refusal.as_ref().map(|refusal| refusal.code as i64))
        .with_any("returned", seen.returned)
        .with_any("nacked", seen.nacked)
        .with_any("deliveries", &deliveries.collect::<Table>())
        .with_any("cancelled", list(seen.cancelled))
        .with_any("frames", &frames.collect::<Table>())
        .with_any("closed", list(seen.closed))
        .with_any("halted", seen.halted)
        .into()
}

/// About how much memory the report of this step takes.
pub fn step_bytes(outcome: &Outcome) -> u64 {
    let deliveries = outcome.events.iter().filter_map(|event| match &event.what {
        EventKind::Delivered { delivery, .. } | EventKind::Replied { delivery } => {
            Some(&delivery.copy)
        }
        _ => None,
    });
    deliveries.map(message_bytes).sum()
}

/// About how much memory the report of the queues takes.
pub fn queue_bytes(broker: &Broker) -> u64 {
    broker.queues().flat_map(|queue| queue.ready.iter()).map(message_bytes).sum()
}

fn message_bytes(copy: &Stored) -> u64 {
    const OBJECT_BYTES: u64 = 400;
    copy.envelope.size() + OBJECT_BYTES * (1 + copy.envelope.deaths.len() as u64)
}

#[derive(Default)]
struct Seen<'a> {
    returned: bool,
    nacked: bool,
    halted: bool,
    deliveries: Map<&'a str, Vec<&'a Stored>>,
    cancelled: Vec<&'a str>,
    frames: Map<&'a str, Vec<&'a Frame>>,
    closed: Vec<&'a str>,
}

impl<'a> Seen<'a> {
    fn note(&mut self, what: &'a EventKind, has_confirms: bool) {
        let is_amqp =
            |client: &str| !client.starts_with(STOMP_PREFIX) && !client.starts_with(SHOVEL_PREFIX);
        match what {
            EventKind::Unroutable { returned, .. } => self.returned |= returned,
            EventKind::Nacked { envelope, .. } => {
                self.nacked |=
                    has_confirms && envelope.deaths.is_empty() && envelope.relay.is_none()
            }
            EventKind::Halted { .. } | EventKind::ShovelStopped { refusal: None, .. } => {
                self.halted = true
            }
            EventKind::Delivered { delivery, .. } | EventKind::Replied { delivery }
                if is_amqp(&delivery.consumer.client) =>
            {
                self.deliveries.entry(&delivery.consumer.client).or_default().push(&delivery.copy);
            }
            EventKind::Unsubscribed { consumer, why: Parting::QueueDeleted, .. }
                if is_amqp(&consumer.client) =>
            {
                self.cancelled.push(&consumer.client);
            }
            EventKind::FrameSent { client, frame }
                if ["MESSAGE", "ERROR"].contains(&&*frame.command) =>
            {
                self.frames.entry(client.trim_start_matches(STOMP_PREFIX)).or_default().push(frame);
            }
            EventKind::Disconnected { client } => {
                self.closed.extend(client.strip_prefix(STOMP_PREFIX))
            }
            _ => {}
        }
    }
}

/// An exclusive queue cannot be read from outside.
pub fn queues(broker: &Broker) -> Value {
    let queues = broker.queues().map(|queue| {
        let messages =
            queue.owner.is_none().then(|| list(queue.in_delivery_order().map(|it| message(&it))));
        (&*queue.declared.name, messages.unwrap_or(Value::Null))
    });
    Value::from(&queues.collect::<Table>())
}

fn message(copy: &Stored) -> Object {
    let envelope = &copy.envelope;
    let deaths = envelope.deaths.iter().map(|death| {
        Object::default()
            .with("queue", &*death.queue)
            .with_some("reason", death.why.death_reason())
            .with("count", death.count as i64)
    });
    let reply_to = envelope.message.properties.text(Message::REPLY_TO);
    Object::default()
        .with("body", &*envelope.message.body)
        .with("exchange", &*envelope.exchange)
        .with("routing_key", &**envelope.routing_key())
        .with_any("redelivered", copy.redelivered)
        .with_some("reply_to", reply_to.filter(|it| Queue::is_reply_address(it)))
        .with_any("x-death", list(deaths))
        .with_some("x-death", envelope.x_death().filter(|_| envelope.deaths.is_empty()))
}

fn frame(frame: &Frame) -> Object {
    let is_message = frame.command == "MESSAGE";
    let names = ["destination", "subscription", if is_message { "reply-to" } else { "message" }];
    let start = Object::default().with("command", &*frame.command);
    let view = names.into_iter().fold(start, |view, name| view.with_some(name, frame.header(name)));
    view.with_some("body", is_message.then_some(&*frame.body))
        .with_any("redelivered", frame.header("redelivered") == Some("true"))
}
