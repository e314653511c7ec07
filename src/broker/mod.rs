//! One vhost of a RabbitMQ broker: commands in, events out.
//!
//! The broker is instant and deterministic. Time is an input, and nothing depends on hash order.

mod bindings;
mod command;
mod envelope;
mod event;
mod exchanges;
mod publish;
mod queues;
mod ready;
mod refusal;
pub mod rules;

pub use command::Command;
pub use envelope::{CopyId, Envelope, MessageId, Stored};
pub use event::{Deletion, Event, EventId, Exit, What};
pub use queues::LiveQueue;
pub use ready::Ready;
pub use refusal::{Code, Refusal};

use crate::routing::Router;
use crate::topology::{Exchange, Map, Millis, Name};
use event::{Cause, Journal};
use std::rc::Rc;

/// How the broker was configured when it started.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    /// Accept `x-` exchange types as if their plugins were on. Nothing is routed through them.
    pub plugin_exchanges: bool,
}

/// What one command did.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub events: Vec<Event>,
    /// A refused command changes nothing.
    pub refusal: Option<Refusal>,
}

pub struct Broker {
    config: Config,
    router: Router,
    queues: Map<Name, LiveQueue>,
    journal: Journal,
    messages_published: MessageId,
    copies_made: CopyId,
}

impl Default for Broker {
    fn default() -> Broker {
        Broker::new(Config::default())
    }
}

impl Broker {
    pub fn new(config: Config) -> Broker {
        let mut router = Router::default();
        Exchange::predeclared().for_each(|exchange| router.add_exchange(Rc::new(exchange)));
        Broker {
            config,
            router,
            queues: Map::default(),
            journal: Journal::default(),
            messages_published: 0,
            copies_made: 0,
        }
    }

    /// Carries out a command, and all that follows from it, until the broker is at rest.
    pub fn apply(&mut self, command: Command) -> Outcome {
        let refusal = self.dispatch(command).err();
        Outcome { events: self.journal.take(), refusal }
    }

    fn dispatch(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::DeclareExchange(exchange) => self.declare_exchange(exchange),
            Command::DeleteExchange { name, if_unused } => self.delete_exchange(&name, if_unused),
            Command::DeclareQueue(queue) => self.declare_queue(queue),
            Command::DeleteQueue { name, if_empty } => self.delete_queue(&name, if_empty),
            Command::Purge(name) => self.purge(&name),
            Command::MoveMessages { from, to } => self.move_messages(&from, &to),
            Command::Bind(binding) => self.bind(binding),
            Command::Unbind(binding) => self.unbind(binding),
            Command::Publish(message) => self.publish(message),
        }
    }

    pub fn now(&self) -> Millis {
        self.journal.now
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn router(&self) -> &Router {
        &self.router
    }

    pub fn queue(&self, name: &str) -> Option<&LiveQueue> {
        self.queues.get(name)
    }

    pub fn queues(&self) -> impl Iterator<Item = &LiveQueue> {
        self.queues.values()
    }

    fn record(&mut self, cause: Cause, what: What) -> Cause {
        self.journal.record(cause, what)
    }
}
