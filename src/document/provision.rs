//! A vhost declared on a broker of its own, for asking questions of.

use super::Vhost;
use crate::broker::{Broker, Command, Config, Envelope, Refusal};
use crate::explain::Question;
use crate::routing::Router;
use crate::topology::Binding;
use std::rc::Rc;

pub struct Provisioned {
    pub broker: Broker,
    pub refused: Vec<(Command, Refusal)>,
    /// The bindings among those refused.
    pub absent: Vec<Rc<Binding>>,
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

    pub fn provision(&self) -> Provisioned {
        let mut provisioned = Provisioned::new(self.config());
        self.commands(0).for_each(|command| provisioned.apply(command));
        provisioned
    }
}

impl Default for Provisioned {
    fn default() -> Provisioned {
        Provisioned::new(Config::for_documents())
    }
}

impl Provisioned {
    pub fn new(config: Config) -> Provisioned {
        Provisioned { broker: Broker::new(config), refused: Vec::new(), absent: Vec::new() }
    }

    pub fn apply(&mut self, command: Command) {
        if let Some(refusal) = self.broker.apply(command.clone()).refusal {
            if let Command::Bind(binding) = &command {
                self.absent.push(binding.clone());
            }
            self.refused.push((command, refusal));
        }
    }

    /// As the broker's own check, but with the name that may be meant.
    pub fn check_publish(&self, message: &crate::topology::Message) -> Result<(), String> {
        self.broker.check_publish(message).map_err(|refusal| {
            let mut names =
                self.broker.router().exchanges().map(|it| &it.name).filter(|it| !it.is_empty());
            match crate::explain::nearest_name(&message.exchange, &mut names)
                .filter(|name| *name != message.exchange && !message.exchange.is_empty())
            {
                Some(name) if refusal.code == crate::broker::Code::NotFound => {
                    format!("{refusal} Is “{name}” meant?")
                }
                _ => refusal.into(),
            }
        })
    }

    pub fn ask<'a>(&'a self, envelope: &'a Envelope) -> Question<'a> {
        envelope.question(self.broker.router(), &self.absent)
    }
}

impl Envelope {
    pub fn question<'a>(&'a self, router: &'a Router, absent: &'a [Rc<Binding>]) -> Question<'a> {
        Question { router, absent, exchange: &self.exchange, address: self.address() }
    }
}
