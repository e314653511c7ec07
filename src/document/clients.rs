//! The programs around the broker: producers, consumers and STOMP clients.

use super::Acts;
use crate::broker::rules::MAX_TTL;
use crate::broker::stomp::Endpoint;
use crate::broker::{ConsumerId, Envelope, Settlement, Stored, Subscription};
use crate::topology::{
    Destination, EdgeId, Frame, Kind, Link, Message, Millis, Name, NodeId, Shovel, Upstream,
};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Each client is a connection of its own, so no two of any kind share a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Client {
    /// Also the name of its connection to the broker.
    pub name: Name,
    /// If false, it is drawn and does nothing.
    pub is_connected: bool,
    /// What kind of program it is, with its settings.
    pub role: Role,
}

/// What a client does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It publishes over AMQP.
    Producer(Producer),
    /// It consumes over AMQP.
    Consumer(Consumer),
    /// It sends and subscribes over STOMP.
    Stomp(Stomp),
    /// It moves messages, within this vhost or across its border.
    Shovel(Shovel),
    /// Federation fetches messages from it.
    Upstream(Upstream),
}

/// A program that publishes, at a steady pace or when asked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Producer {
    /// A queue is reached through the default exchange.
    pub target: Option<Destination>,
    /// Sent in turn. Never empty. The target decides the exchange of each.
    pub messages: Vec<Message>,
    /// `None` for one that sends only when asked.
    pub every: Option<Millis>,
    /// How many messages it sends at once when asked for a burst.
    pub burst: u16,
    /// It asks the broker to ack or nack each message.
    pub confirms: bool,
}

/// A program that takes messages from one queue.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Consumer {
    /// `None` until it is connected to one.
    pub queue: Option<Name>,
    /// 0 is no limit.
    pub prefetch: u16,
    /// How long one message takes. It works on one at a time.
    pub work: Millis,
    /// How much less or more than `work` a message may take. See [`Consumer::work_on`].
    pub vary: Millis,
    /// Decides which messages take less, and which more.
    pub seed: u32,
    /// How many consumers of this kind it stands for, each with a connection of its own.
    pub count: u16,
    /// What it does with each message.
    pub behaviour: Behaviour,
    /// Of the messages that have `reject_key`, it rejects every nth and acks the others.
    pub reject_every: u16,
    /// A topic pattern.
    pub reject_key: Option<Name>,
    /// What it rejects returns to the queue.
    pub requeue: bool,
    /// What it publishes.
    pub acts: Acts,
    /// Its `x-priority`. A queue prefers consumers with a higher one.
    pub priority: i64,
    /// It asks to be the queue's only consumer.
    pub exclusive: bool,
    /// `hoplab pull` saw it on a broker, with these settings.
    pub observed: bool,
}

/// How a consumer settles its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Behaviour {
    /// It sends no acks, so a message is gone once it is delivered.
    AutoAck,
    /// It acks each message after working on it.
    Ack,
    /// It rejects some or all messages after working on them.
    Reject,
    /// Waits for the user to settle each message.
    Manual,
}

/// A program that speaks STOMP, such as a web page.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stomp {
    /// SUBSCRIBE frames. The queues that they make belong to the broker, and are not saved.
    pub subscriptions: Vec<Frame>,
    /// The SEND frame behind its button.
    pub send: Frame,
}

impl Behaviour {
    /// In the order in which they are offered.
    pub const ALL: [Behaviour; 4] =
        [Behaviour::Ack, Behaviour::AutoAck, Behaviour::Reject, Behaviour::Manual];

    /// As saved documents spell it.
    pub fn name(self) -> &'static str {
        match self {
            Behaviour::AutoAck => "auto",
            Behaviour::Ack => "ack",
            Behaviour::Reject => "reject",
            Behaviour::Manual => "manual",
        }
    }

    /// The opposite of [`Behaviour::name`], in any case.
    pub fn named(name: &str) -> Option<Behaviour> {
        Behaviour::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }
}

impl Default for Producer {
    fn default() -> Producer {
        Producer {
            target: None,
            messages: vec![Message::default()],
            every: None,
            burst: 10,
            confirms: false,
        }
    }
}

impl Default for Consumer {
    fn default() -> Consumer {
        Consumer {
            queue: None,
            prefetch: 0,
            work: 1000,
            vary: 0,
            seed: 0,
            count: 1,
            behaviour: Behaviour::Ack,
            reject_every: 1,
            reject_key: None,
            requeue: false,
            acts: Acts::default(),
            priority: 0,
            exclusive: false,
            observed: false,
        }
    }
}

impl Default for Stomp {
    fn default() -> Stomp {
        Stomp { subscriptions: Vec::new(), send: Frame::new("SEND") }
    }
}

impl Client {
    /// A client that is connected.
    pub fn new(name: &str, role: Role) -> Client {
        Client { name: name.into(), is_connected: true, role }
    }

    /// Its node in the diagram.
    pub fn id(&self) -> NodeId {
        let kind = match self.role {
            Role::Producer(_) => Kind::Producer,
            Role::Consumer(_) => Kind::Consumer,
            Role::Stomp(_) => Kind::Stomp,
            Role::Shovel(_) => Kind::Shovel,
            Role::Upstream(_) => Kind::Upstream,
        };
        kind.named(&self.name)
    }

    /// Its settings, if it is a producer.
    pub fn producer(&self) -> Option<&Producer> {
        if let Role::Producer(producer) = &self.role { Some(producer) } else { None }
    }

    /// Its settings, if it is a consumer.
    pub fn consumer(&self) -> Option<&Consumer> {
        if let Role::Consumer(consumer) = &self.role { Some(consumer) } else { None }
    }

    /// Its frames, if it is a STOMP client.
    pub fn stomp(&self) -> Option<&Stomp> {
        if let Role::Stomp(stomp) = &self.role { Some(stomp) } else { None }
    }

    /// The way of its direct replies.
    pub fn reply_edge(&self) -> EdgeId {
        Link::QueueName.between(NodeId::new(Kind::Exchange, ""), self.id())
    }

    /// The time between messages, for a producer that is sending by itself.
    pub(crate) fn pace(&self) -> Option<Millis> {
        self.producer().filter(|it| it.target.is_some() && self.is_connected)?.every
    }

    /// What a consumer asks of the broker, if it is connected to a queue.
    pub fn subscription(&self) -> Option<Subscription> {
        let consumer = self.consumer().filter(|_| self.is_connected)?;
        Some(Subscription {
            consumer: ConsumerId::sole(&self.name),
            queue: consumer.queue.clone()?,
            prefetch: consumer.prefetch,
            auto_ack: consumer.behaviour == Behaviour::AutoAck,
            priority: consumer.priority.into(),
            exclusive: consumer.exclusive,
        })
    }
}

impl Producer {
    /// The values that `every` may have.
    pub const EVERY: RangeInclusive<i64> = 1..=MAX_TTL;
    /// The values that `burst` may have.
    pub const BURST: RangeInclusive<i64> = 1..=1000;

    /// Whether it consumes direct replies, because one of its messages asks for them.
    pub fn gets_replies(&self) -> bool {
        self.messages.iter().any(Message::wants_direct_reply)
    }

    /// What it sends when it has sent this many before.
    pub fn message(&self, sent: usize) -> Option<Rc<Message>> {
        let message = self.messages.get(sent % self.messages.len().max(1))?.clone();
        Some(Rc::new(match self.target.clone()? {
            Destination::Exchange(exchange) => Message { exchange, ..message },
            Destination::Queue(routing_key) => {
                Message { exchange: Name::default(), routing_key, ..message }
            }
        }))
    }
}

impl Consumer {
    /// The values that `work` may have.
    pub const WORK: RangeInclusive<i64> = 0..=MAX_TTL;
    /// The values that `seed` may have.
    pub const SEED: RangeInclusive<i64> = 0..=u32::MAX as i64;
    /// The values that `count` may have.
    pub const COUNT: RangeInclusive<i64> = 1..=1000;
    /// The values that `reject_every` may have.
    pub const REJECT_EVERY: RangeInclusive<i64> = 1..=1000;

    /// Whether it settles messages by itself, after `work`.
    pub(crate) fn is_worker(&self) -> bool {
        matches!(self.behaviour, Behaviour::Ack | Behaviour::Reject)
    }

    /// `vary`, but no more than `work`, so that `work` is always the mean.
    pub fn spread(&self) -> Millis {
        self.vary.min(self.work)
    }

    /// How long this attempt at a message takes: any time within the spread, all equally likely.
    /// It does not depend on who works on it, so more consumers meet the same jobs.
    pub fn work_on(&self, copy: &Stored) -> Millis {
        // Each part goes through SplitMix64's mixer.
        let mut bits = 0u64;
        for part in [self.seed.into(), copy.id, copy.returns.into()] {
            bits = (bits ^ part).wrapping_add(0x9e37_79b9_7f4a_7c15);
            bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^= bits >> 31;
        }
        self.work - self.spread() + bits % (2 * self.spread() + 1)
    }

    /// Whether the message has the key to reject. With no such key, all have.
    pub(crate) fn suspects(&self, envelope: &Envelope) -> bool {
        let has_key =
            |pattern: &Name| crate::exchange_types::topic::matches(pattern, envelope.routing_key());
        self.reject_key.as_ref().is_none_or(has_key)
    }

    /// `suspects` counts the messages so far that had the key to reject.
    pub(crate) fn settlement(&self, envelope: &Envelope, suspects: &mut usize) -> Settlement {
        if self.behaviour != Behaviour::Reject || !self.suspects(envelope) {
            return Settlement::Ack;
        }
        *suspects += 1;
        match (suspects.is_multiple_of(self.reject_every.into()), self.requeue) {
            (false, _) => Settlement::Ack,
            (true, true) => Settlement::Requeue,
            (true, false) => Settlement::Reject,
        }
    }
}

impl Stomp {
    /// An `id` that none of its subscriptions has.
    fn free_id(&self) -> String {
        let is_free =
            |id: &String| !self.subscriptions.iter().any(|it| it.header("id") == Some(id));
        (self.subscriptions.len() + 1..)
            .map(|number| format!("sub-{number}"))
            .find(is_free)
            .unwrap_or_default()
    }

    /// Adds a subscription, with an `id` of its own.
    pub fn subscribe(&mut self, destination: &str) {
        let id = self.free_id();
        self.subscriptions
            .push(Frame::new("SUBSCRIBE").with("destination", destination).with("id", &id));
    }
}

impl Frame {
    /// The exchange or queue that the destination names.
    pub fn target(&self) -> Option<Destination> {
        match Endpoint::parse(self.header("destination")?).ok()? {
            Endpoint::Exchange(name, _) => Some(Destination::Exchange(name)),
            Endpoint::Queue(name) | Endpoint::ExistingQueue(name) => Some(Destination::Queue(name)),
            Endpoint::Topic(_) | Endpoint::Temporary(_) => None,
        }
    }
}
