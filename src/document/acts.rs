//! What a consumer publishes: its finished work, a reply, or a message that it gives up on.

use super::{Client, Consumer, Vhost};
use crate::broker::{Act, Broker, Envelope, Exit, Relay, Stored};
use crate::topology::{Destination, Exchange, Message, Name, Table, Value, plural};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The settings for that. By default a consumer publishes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Acts {
    /// Where it publishes each message that it acks. A queue is reached through the default exchange.
    pub target: Option<Destination>,
    /// The key for an exchange there. `None` keeps each message's own.
    pub key: Option<Name>,
    /// It answers each message that it acks, at the message's `reply-to`.
    pub replies: bool,
    /// It gives up on a message that fails this often. 0 is never.
    pub attempts: u16,
    /// Where it publishes what it gives up on, before it acks that.
    pub park: Option<Destination>,
}

impl Acts {
    /// The values that `attempts` may have.
    pub const ATTEMPTS: RangeInclusive<i64> = 0..=1000;

    /// What it does with a message that it is about to ack, in order.
    pub fn on_success(&self) -> Vec<Act> {
        let mut acts = Vec::from_iter(self.target.is_some().then_some(Act::Forward));
        acts.extend(self.replies.then_some(Act::Reply));
        acts
    }

    /// Those, and then parking if it has a limit and a place.
    pub fn all(&self) -> Vec<Act> {
        let mut acts = self.on_success();
        acts.extend((self.attempts > 0 && self.park.is_some()).then_some(Act::Park(self.attempts)));
        acts
    }

    /// `None` for a reply, where each message names its own.
    pub fn destination(&self, act: Act) -> Option<&Destination> {
        match act {
            Act::Forward => self.target.as_ref(),
            Act::Reply | Act::Shovel => None,
            Act::Park(_) => self.park.as_ref(),
        }
    }

    /// The key that it gives a message for an exchange. `None` keeps the message's own.
    pub fn key_for(&self, act: Act) -> Option<&Name> {
        self.key.as_ref().filter(|_| act == Act::Forward)
    }

    /// Whether a failure of this delivery from `queue` is the last that it allows. A consumer that
    /// requeues counts deliveries, and any other reads `x-death`.
    pub(crate) fn is_last_attempt(&self, copy: &Stored, queue: &Name, requeues: bool) -> bool {
        let failures = if requeues { copy.returns.into() } else { copy.envelope.rejections(queue) };
        self.attempts > 0 && failures + 1 >= self.attempts.into()
    }

    /// What the consumer `by` publishes because of `received`.
    pub fn sequel(&self, by: &Name, act: Act, received: &Envelope) -> Envelope {
        let mut message = match act {
            Act::Reply => reply(&received.message),
            _ => copy_of(received, act != Act::Forward),
        };
        match self.destination(act) {
            Some(Destination::Queue(queue)) => message.routing_key = queue.clone(),
            Some(Destination::Exchange(exchange)) => {
                message.routing_key = self.key_for(act).unwrap_or(received.routing_key()).clone();
                message.exchange = exchange.clone();
            }
            None => {}
        }
        let mut sequel = Envelope::new(received.id, Rc::new(message));
        sequel.relay = Some(Rc::new(Relay::after(received, by, act)));
        sequel
    }

    /// Why a sequel cannot be published, as a sentence.
    pub fn obstacle(&self, sequel: &Envelope, broker: &Broker) -> Option<String> {
        let Relay { by, act, .. } = &**sequel.relay.as_ref()?;
        match *act {
            Act::Reply if sequel.routing_key().is_empty() => {
                Some(format!("{by} cannot reply: the message has no reply-to."))
            }
            Act::Park(attempts) if self.park.is_none() => Some(format!(
                "After {} {by} gives up, and drops it: it has no place to park it.",
                plural(attempts.into(), "attempt")
            )),
            _ => {
                let refusal = broker.check_publish(&sequel.message).err()?;
                let exchange = Exchange::title(&sequel.exchange);
                Some(format!("{by} cannot publish it to {exchange}, so it is lost. {refusal}"))
            }
        }
    }
}

fn reply(request: &Message) -> Message {
    let mut reply = Message::new("", &request.reply_to().unwrap_or_default());
    let id = request.properties.get(Message::CORRELATION_ID);
    reply.properties.set(Message::CORRELATION_ID, id.cloned());
    Message { body: request.body.clone(), ..reply }
}

/// Its body, headers and properties, less `CC`, which would route it again, and its expiration.
fn copy_of(received: &Envelope, keeps_deaths: bool) -> Message {
    let mut headers = Table::default();
    for (name, value) in received.headers.iter() {
        let is_of_death =
            ["x-death", "x-first-death-", "x-last-death-"].map(|it| name.starts_with(it));
        if name != "CC" && (keeps_deaths || !is_of_death.contains(&true)) {
            headers.insert(name, value.clone());
        }
    }
    if keeps_deaths {
        headers.set("x-death", received.x_death());
    }
    let Message { body, properties, persistent, priority, .. } = (*received.message).clone();
    Message { headers, body, properties, persistent, priority, ..Message::default() }
}

impl Envelope {
    /// How often it was rejected from this queue, by its `x-death`.
    pub(crate) fn rejections(&self, queue: &Name) -> u64 {
        let Some(Value::List(entries)) = self.x_death() else { return 0 };
        for entry in entries {
            let Value::Nested(fields) = entry else { continue };
            let entry = Table::from_fields(fields);
            if entry.text("queue") == Some(queue)
                && entry.text("reason") == Exit::Rejected.death_reason()
            {
                return entry.get("count").and_then(Value::as_int).unwrap_or(0).unsigned_abs();
            }
        }
        0
    }
}

impl Client {
    /// What it publishes, if it is a consumer.
    pub fn acts(&self) -> Option<&Acts> {
        self.consumer().map(|consumer| &consumer.acts)
    }
}

impl Vhost {
    /// The consumers that are drawn for a queue, with their names.
    pub fn consumers_of(&self, queue: &Name) -> impl Iterator<Item = (&Name, &Consumer)> {
        let consumers = self.clients.iter().filter_map(|it| Some((&it.name, it.consumer()?)));
        consumers.filter(move |(_, consumer)| consumer.queue.as_ref() == Some(queue))
    }

    /// Whether any of its consumers replies.
    pub fn has_replier(&self) -> bool {
        self.clients.iter().any(|client| client.acts().is_some_and(|acts| acts.replies))
    }

    /// The messages with a `reply-to` that it offers or that its producers send, if anyone replies.
    pub fn requests(&self) -> Vec<Rc<Message>> {
        if !self.has_replier() {
            return Vec::new();
        }
        let mut messages = self.messages.to_vec();
        for producer in self.clients.iter().filter_map(|client| client.producer()) {
            messages.extend((0..producer.messages.len()).filter_map(|at| producer.message(at)));
        }
        messages.retain(|message| message.reply_to().is_some());
        messages
    }
}
