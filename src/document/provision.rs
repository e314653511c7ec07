//! A vhost declared on a broker of its own, for asking questions of.

use super::{Declared, PublishError, Vhost};
use crate::broker::{Broker, Command, Config, Envelope, Refusal};
use crate::explain::{Question, nearest_name};
use crate::routing::Router;
use crate::topology::{Binding, Kind, Map, Message, NodeId, Set};
use std::rc::Rc;

/// A broker on which a vhost has been declared, and what that broker refused. See
/// [`Vhost::provision`].
pub struct Provisioned {
    /// It has all of the vhost that it accepted, with no messages, and no clients but shovels.
    pub broker: Broker,
    /// The declarations that failed, in order.
    pub refused: Vec<(Command, Refusal)>,
    /// The bindings among those refused.
    pub absent: Vec<Rc<Binding>>,
    vhost: Vhost,
    refused_nodes: Map<NodeId, Refusal>,
    presumed: Set<NodeId>,
}

impl Vhost {
    /// What declares this vhost, in order, from the nth command on.
    pub fn commands(&self, from: usize) -> impl Iterator<Item = Command> {
        let mut skip = from;
        let mut start = |length: usize| {
            let at = skip.min(length);
            skip -= at;
            at
        };
        let policies =
            self.policies[start(self.policies.len())..].iter().cloned().map(Command::SetPolicy);
        let exchanges = self.exchanges[start(self.exchanges.len())..]
            .iter()
            .cloned()
            .map(Command::DeclareExchange);
        let queues =
            self.queues[start(self.queues.len())..].iter().cloned().map(Command::DeclareQueue);
        policies
            .chain(exchanges)
            .chain(queues)
            .chain(self.bindings[start(self.bindings.len())..].iter().cloned().map(Command::Bind))
    }

    /// That of a broker which holds this vhost.
    pub fn config(&self) -> Config {
        Config { exported_by: self.origin.exported_by, ..Config::for_documents() }
    }

    /// Declares it, with what an export implies and does not list.
    pub fn provision(&self) -> Provisioned {
        let mut provisioned = Provisioned::new(self.config());
        provisioned.vhost = self.clone();
        provisioned.presumed = self.presumed_nodes();
        for command in self.with_presumed(&provisioned.presumed).commands(0) {
            provisioned.apply(command);
        }
        for client in self.clients.iter() {
            if let Some(start) = client.start() {
                provisioned.broker.apply_as(&client.name, start);
            }
        }
        provisioned
    }
}

impl Default for Provisioned {
    fn default() -> Provisioned {
        Provisioned::new(Config::for_documents())
    }
}

impl Provisioned {
    /// A broker on which nothing is declared yet.
    pub fn new(config: Config) -> Provisioned {
        Provisioned {
            broker: Broker::new(config),
            refused: Vec::new(),
            absent: Vec::new(),
            vhost: Vhost::default(),
            refused_nodes: Map::default(),
            presumed: Set::default(),
        }
    }

    /// Carries out one declaration, and keeps its refusal if it has one.
    pub fn apply(&mut self, command: Command) {
        if let Some(refusal) = self.broker.apply(command.clone()).refusal {
            match &command {
                Command::Bind(binding) => self.absent.push(binding.clone()),
                Command::DeclareExchange(exchange) => {
                    self.refused_nodes
                        .insert(Kind::Exchange.named(&exchange.name), refusal.clone());
                }
                Command::DeclareQueue(queue) => {
                    self.refused_nodes.insert(Kind::Queue.named(&queue.name), refusal.clone());
                }
                _ => {}
            }
            self.refused.push((command, refusal));
        }
    }

    /// For asking what an answer rests on.
    pub fn declared(&self) -> Declared<'_> {
        Declared {
            vhost: &self.vhost,
            broker: &self.broker,
            refused: &self.refused_nodes,
            presumed: &self.presumed,
        }
    }

    /// As the broker's own check, but with why the exchange is missing, or the name that may be meant.
    pub fn check_publish(&self, message: &Message) -> Result<(), PublishError> {
        let Err(refusal) = self.broker.check_publish(message) else { return Ok(()) };
        let router = self.broker.router();
        let exchange = &message.exchange;
        if router.exchange(exchange).is_some() {
            return Err(PublishError::Refused(refusal));
        }
        if let Some(refusal) = self.refused_nodes.get(&Kind::Exchange.named(exchange)) {
            let exchange = exchange.to_string();
            return Err(PublishError::ExchangeRefused { exchange, refusal: refusal.clone() });
        }
        let mut names = router.exchanges().map(|other| &other.name).filter(|name| !name.is_empty());
        Err(match nearest_name(exchange, &mut names) {
            Some(meant) => PublishError::Misspelt { refusal, meant: meant.to_string() },
            None => PublishError::Refused(refusal),
        })
    }

    /// Puts a message to this topology, for explaining where it goes and where it does not.
    pub fn ask<'a>(&'a self, envelope: &'a Envelope) -> Question<'a> {
        envelope.question(self.broker.router(), &self.absent)
    }
}

impl Envelope {
    /// Puts this message to a router. `absent` are bindings that were asked for and refused.
    pub fn question<'a>(&'a self, router: &'a Router, absent: &'a [Rc<Binding>]) -> Question<'a> {
        Question { router, absent, exchange: self.entrance(), address: self.address() }
    }
}
