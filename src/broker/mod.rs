//! One vhost of a RabbitMQ broker: commands in, events out.
//!
//! The broker is instant and deterministic. Time is an input, and nothing depends on hash order.

mod bindings;
mod clients;
mod command;
mod consumers;
mod dead_letters;
mod delays;
mod envelope;
pub mod equivalence;
mod event;
mod exchanges;
mod plugins;
pub mod policy;
mod publish;
pub mod queue;
mod reason;
mod refusal;
mod relay;
mod replies;
mod restart;
pub(crate) mod rules;
mod settling;
mod shape;
mod shovels;
pub mod stomp;
mod timers;
mod wording;
mod work;

pub use clients::{ConsumerId, Delivery, DeliveryTag};
pub use command::{Command, Settlement, Subscription};
pub use envelope::{CopyId, Death, Envelope, MessageId, Stored};
pub use event::{Deletion, Event, EventId, EventKind, Exit, Obstacle, Parting, Reception, Release};
pub use queue::{LiveQueue, Ready};
pub use reason::{Reason, ShortString};
pub use refusal::{Refusal, ReplyCode};
pub use relay::{Act, Relay};
pub use shape::Shape;
pub use shovels::LiveShovel;
pub use work::{BYTES_PER_UNIT, WorkLimits};

use crate::routing::Router;
use crate::topology::{BrokerVersion, Exchange, Map, Millis, Name, Set};
use event::{Cause, Journal};
use std::collections::VecDeque;
use std::rc::Rc;

/// How the broker was configured when it started.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// Takes what an export from another broker may hold: the exchange types and policy keys of
    /// plugins, which do nothing here, and the queue names that it generated.
    pub takes_exports: bool,
    /// The broker that exported what is declared here. What that broker had exists, whether or not
    /// the modelled release would accept it. Only what no release accepts is still refused.
    pub exported_by: Option<BrokerVersion>,
    /// `stomp.default_topic_exchange`: the exchange behind `/topic/`.
    pub stomp_topic_exchange: Name,
}

impl Config {
    pub(crate) fn for_documents() -> Config {
        Config { takes_exports: true, ..Config::default() }
    }

    /// The release whose defaults hold.
    pub fn release(&self) -> BrokerVersion {
        self.exported_by.unwrap_or(BrokerVersion::MODELLED)
    }
}

impl Default for Config {
    fn default() -> Config {
        Config {
            takes_exports: false,
            exported_by: None,
            stomp_topic_exchange: stomp::TOPIC_EXCHANGE.into(),
        }
    }
}

/// What one command did.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// All that followed from it, in order.
    pub events: Vec<Event>,
    /// A refused command changes nothing.
    pub refusal: Option<Refusal>,
}

impl Outcome {
    /// The events of a command that was carried out, or else its refusal.
    pub fn into_result(self) -> Result<Vec<Event>, Refusal> {
        match self.refusal {
            Some(refusal) => Err(refusal),
            None => Ok(self.events),
        }
    }
}

/// One vhost of a RabbitMQ broker. [`Broker::apply`] changes it, and the other methods read it.
pub struct Broker {
    config: Config,
    router: Router,
    queues: Map<Name, LiveQueue>,
    policies: policy::Policies,
    operator_policies: policy::Policies,
    clients: Map<Name, clients::Client>,
    /// The clients that have published since their channel opened. Queues know of no others.
    publishers: Set<Name>,
    durable_subscriptions: stomp::DurableNames,
    shovels: shovels::Shovels,
    timers: timers::Timers,
    /// Messages that are routed and that their queues have yet to take.
    mail: VecDeque<publish::Letter>,
    /// The queues that have dead letters to hand over at least once, before the broker rests.
    forwarding: Set<Name>,
    /// The queues that could not, and may still hold theirs.
    holding: Set<Name>,
    journal: Journal,
    budget: work::Budget,
    messages_published: MessageId,
    copies_made: CopyId,
    trips: u64,
    /// The number in the next generated queue name, where a real broker puts random letters.
    pub next_generated: u64,
}

impl Default for Broker {
    fn default() -> Broker {
        Broker::new(Config::default())
    }
}

impl Broker {
    /// The client that [`Broker::apply`] speaks for.
    pub const MAIN_CLIENT: &str = "main";

    /// A broker at time 0, with only the exchanges that every vhost has.
    pub fn new(config: Config) -> Broker {
        let mut router = Router::default();
        for exchange in Exchange::predeclared() {
            router.add_exchange(Rc::new(exchange));
        }
        Broker {
            config,
            router,
            queues: Map::default(),
            policies: policy::Policies::default(),
            operator_policies: policy::Policies::default(),
            clients: Map::default(),
            publishers: Set::default(),
            durable_subscriptions: Map::default(),
            shovels: shovels::Shovels::default(),
            timers: timers::Timers::default(),
            mail: VecDeque::new(),
            forwarding: Set::default(),
            holding: Set::default(),
            journal: Journal::default(),
            budget: work::Budget::default(),
            messages_published: 0,
            copies_made: 0,
            trips: 0,
            next_generated: 1,
        }
    }

    /// As [`Broker::apply_as`], for [`Broker::MAIN_CLIENT`].
    pub fn apply(&mut self, command: Command) -> Outcome {
        self.apply_as(&Broker::MAIN_CLIENT.into(), command)
    }

    /// Carries out a client's command, and all that follows from it, until the broker is at rest.
    pub fn apply_as(&mut self, client: &Name, command: Command) -> Outcome {
        self.begin_command();
        let can_close_channel = command.is_on_publishing_channel();
        let can_change_routes = command.can_change_routes();
        let refusal = self.dispatch(client, command).err();
        if can_close_channel && refusal.is_some() {
            self.close_channel(client);
        }
        if can_change_routes {
            self.expect_routes();
        }
        self.deliver_mail();
        self.run_shovels();
        Outcome { events: self.journal.take(), refusal }
    }

    fn dispatch(&mut self, client: &Name, command: Command) -> Result<(), Refusal> {
        match command {
            Command::DeclareExchange(exchange) => self.declare_exchange(exchange)?,
            Command::DeleteExchange { name, if_unused } => {
                self.delete_exchange(&name, if_unused)?
            }
            Command::DeclareQueue(queue) => _ = self.declare_queue(client, queue)?,
            Command::DeleteQueue { name, if_unused, if_empty } => {
                self.delete_queue(client, &name, if_unused, if_empty)?;
            }
            Command::Purge(name) => self.purge(client, &name)?,
            Command::MoveMessages { from, to } => self.move_messages(&from, &to)?,
            Command::Bind(binding) => self.bind(client, binding)?,
            Command::Unbind(binding) => self.unbind(client, binding)?,
            Command::SetPolicy(policy) => self.set_policy(policy)?,
            Command::DeletePolicy(id) => self.delete_policy(id)?,
            Command::Publish(message) => self.publish(client, message)?,
            Command::Relay(envelope) => self.relay(client, envelope)?,
            Command::Consume(subscription) => self.consume(subscription)?,
            Command::Cancel(consumer) => self.cancel(&consumer),
            Command::Settle { tag, multiple, settlement } => {
                self.settle(client, tag, multiple, settlement)?
            }
            Command::StartShovel { shovel, own_queue } => {
                self.start_shovel(client, shovel, own_queue)?
            }
            Command::Disconnect => self.disconnect(client, None),
            Command::Stomp(frame) => self.receive_frame(client, frame),
            Command::Advance(millis) => self.advance(millis, u64::MAX),
            Command::AdvanceInPart(millis) => self.advance(millis, timers::SLICE),
            Command::Restart => self.restart(),
        }
        Ok(())
    }

    /// The broker's clock, which only [`Command::Advance`] and [`Command::AdvanceInPart`] move.
    pub fn now(&self) -> Millis {
        self.journal.now
    }

    /// The configuration in effect.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn set_stomp_topic_exchange(&mut self, name: Name) {
        self.config.stomp_topic_exchange = name;
    }

    /// The exchanges and bindings that exist, for routing a message without publishing it.
    pub fn router(&self) -> &Router {
        &self.router
    }

    pub(crate) fn into_router(self) -> Router {
        self.router
    }

    /// The queue of this name, with its messages.
    pub fn queue(&self, name: &str) -> Option<&LiveQueue> {
        self.queues.get(name)
    }

    /// Every queue that exists.
    pub fn queues(&self) -> impl Iterator<Item = &LiveQueue> {
        self.queues.values()
    }

    fn record(&mut self, cause: Cause, what: EventKind) -> Cause {
        self.journal.record(cause, what)
    }

    fn generate_name(&mut self, prefix: &str) -> Name {
        loop {
            let name = Name::from(format!("{prefix}-{}", self.next_generated));
            self.next_generated += 1;
            if !self.queues.contains_key(&name) {
                return name;
            }
        }
    }
}
