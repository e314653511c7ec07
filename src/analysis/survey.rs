//! Facts about the whole vhost, gathered once so that no check has to search for them.

use crate::broker::{Broker, Command};
use crate::document::{Acts, Behaviour, Omitted, Provisioned, Vhost};
use crate::routing::{Address, Router};
use crate::topology::{Destination, EdgeId, End, Kind, Map, Message, Name, NodeId, Set};

#[derive(Default)]
pub(super) struct Survey {
    /// Declared, but not on the broker.
    pub refused: Set<NodeId>,
    /// The exchanges from which some way leads to a queue, or may.
    pub reaching_queues: Set<Name>,
    /// The exchanges that a shovel takes messages from, through a binding of its own.
    pub shovelled: Set<Name>,
    /// For each alternate exchange, those that it is the alternate of.
    pub alternate_of: Map<Name, Vec<Name>>,
    /// For an exchange, a missing or refused node that it would lead to.
    pub cut_off_from: Map<Name, NodeId>,
    /// The same, for an exchange and the key of one binding.
    pub cut_off_keys: Map<(Name, Name), NodeId>,
    /// The absent nodes that dead letters or other exchanges' messages would have reached.
    missed: Set<NodeId>,
    pub dead_letter_exchanges: Set<Name>,
    /// Those that get dead letters, or a consumer's messages, with the keys that they had before.
    pub get_kept_keys: Set<Name>,
    /// The queues that the diagram sends to by name.
    pub named_queues: Set<Name>,
    /// For each exchange, the keys that the diagram is known to send there.
    pub sent_keys: Map<Name, Set<Name>>,
    /// The queues that get a message with an expiration of its own.
    pub get_expiring: Set<Name>,
    /// The queues and exchanges that a client or a shovel uses.
    pub used: Set<NodeId>,
    /// The queues that a client or a shovel consumes from.
    pub consumed: Set<Name>,
    /// For a queue, a consumer that puts messages back until the queue gives up.
    pub requeuers: Map<Name, Name>,
}

impl Survey {
    pub fn of(vhost: &Vhost, built: &Provisioned) -> Survey {
        let router = built.broker.router();
        let mut survey = Survey::default();
        survey.note_refusals(built);
        survey.note_dead_lettering(built);
        survey.note_clients(vhost, &built.broker);
        survey.note_shovels(vhost);
        survey.used.extend(vhost.federation_links(&built.broker).into_iter().map(|link| link.to));
        survey.note_alternates(router);
        survey.find_reaching_queues(built);
        survey.spread_cuts(router);
        survey.note_missed();
        survey
    }

    pub fn may_reach_queue(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Queue(_))
            || self.reaching_queues.contains(destination.name())
    }

    /// Whether the lack of this node may be the cause of other findings.
    pub fn is_missed(&self, node: &NodeId) -> bool {
        self.missed.contains(node)
            || node.kind == Kind::Queue && self.named_queues.contains(&node.name)
    }

    fn note_refusals(&mut self, built: &Provisioned) {
        for (command, _) in &built.refused {
            match command {
                Command::DeclareExchange(exchange) => {
                    self.refused.insert(Kind::Exchange.named(&exchange.name));
                }
                Command::DeclareQueue(queue) => {
                    self.refused.insert(Kind::Queue.named(&queue.name));
                }
                Command::Bind(binding) if !built.broker.router().contains(&binding.destination) => {
                    let end = NodeId::from(&binding.destination);
                    let key = (binding.source.clone(), binding.key.clone());
                    self.cut_off_keys.insert(key, end.clone());
                    self.cut_off_from.entry(binding.source.clone()).or_insert(end);
                }
                _ => {}
            }
        }
    }

    fn note_dead_lettering(&mut self, built: &Provisioned) {
        for queue in built.broker.queues() {
            let Some(exchange) = &queue.settings.dead_letter_exchange else { continue };
            if !exchange.is_empty() {
                self.dead_letter_exchanges.insert(exchange.clone());
            }
            if let Some(key) = &queue.settings.dead_letter_key {
                self.note_key(exchange, key);
            } else {
                self.get_kept_keys.insert(exchange.clone());
            }
        }
    }

    fn note_key(&mut self, exchange: &Name, key: &Name) {
        if exchange.is_empty() {
            self.named_queues.insert(key.clone());
        } else {
            self.sent_keys.entry(exchange.clone()).or_default().insert(key.clone());
        }
    }

    fn note_message(&mut self, message: &Message, router: &Router) {
        self.note_key(&message.exchange, &message.routing_key);
        if message.expiration.is_some() {
            let address = Address {
                keys: &message.keys(),
                headers: &message.headers,
                properties: &message.properties,
                seed: None,
            };
            self.get_expiring.extend(router.route(&message.exchange, address).possible_queues());
        }
    }

    fn note_acts(&mut self, acts: &Acts) {
        for act in acts.all() {
            match (acts.destination(act), acts.key_for(act)) {
                (Some(Destination::Queue(name)), _) => _ = self.named_queues.insert(name.clone()),
                (Some(Destination::Exchange(name)), Some(key)) => self.note_key(name, key),
                (Some(Destination::Exchange(name)), None) => {
                    self.get_kept_keys.insert(name.clone());
                }
                (None, _) => {}
            }
        }
    }

    fn note_clients(&mut self, vhost: &Vhost, broker: &Broker) {
        let router = broker.router();
        self.named_queues.extend(vhost.requests().iter().filter_map(|it| it.reply_to()));
        for message in vhost.messages.iter() {
            self.note_message(message, router);
        }
        for client in vhost.clients.iter() {
            for EdgeId { from, to, .. } in client.edges() {
                self.used.extend([from, to]);
            }
            if let Some(acts) = client.acts() {
                self.note_acts(acts);
            }
            if let Some(producer) = client.producer() {
                for message in (0..producer.messages.len()).filter_map(|at| producer.message(at)) {
                    self.note_message(&message, router);
                }
            }
            if let Some(consumer) = client.consumer()
                && let Some(queue) = &consumer.queue
            {
                self.consumed.insert(queue.clone());
                let limit = broker.queue(queue).and_then(|it| it.settings.delivery_limit);
                let gives_up_first = (1..=limit.unwrap_or(0).saturating_add(1))
                    .contains(&consumer.acts.attempts.into());
                if consumer.behaviour == Behaviour::Reject && consumer.requeue && !gives_up_first {
                    self.requeuers.entry(queue.clone()).or_insert(client.name.clone());
                }
            }
            if let Some(stomp) = client.stomp() {
                for source in stomp.subscriptions.iter().filter_map(|frame| frame.target()) {
                    self.note_taker(&source);
                }
                if let Some(target) = stomp.send.target() {
                    self.used.insert(NodeId::from(&target));
                }
            }
        }
    }

    fn note_taker(&mut self, source: &Destination) {
        self.used.insert(source.into());
        if let Destination::Queue(name) = source {
            self.consumed.insert(name.clone());
        }
    }

    fn note_shovels(&mut self, vhost: &Vhost) {
        let mut sources = Vec::new();
        for omitted in &vhost.origin.omitted {
            if let Omitted::Shovel { source, .. } = omitted {
                sources.extend(source.clone());
            }
        }
        for client in vhost.clients.iter() {
            sources.extend(client.shovel_end(End::Source));
            let (Some(shovel), Some(target)) = (client.shovel(), client.shovel_end(End::Target))
            else {
                continue;
            };
            self.used.insert(NodeId::from(&target));
            if let (Some(exchange), Some(key)) = shovel.address() {
                self.note_key(&exchange, &key);
            }
        }
        for source in sources {
            self.note_taker(&source);
            if let Destination::Exchange(name) = source {
                self.shovelled.insert(name);
            }
        }
    }

    fn note_alternates(&mut self, router: &Router) {
        for exchange in router.exchanges() {
            if let Some(alternate) = router.alternate(&exchange.name) {
                self.alternate_of.entry(alternate.clone()).or_default().push(exchange.name.clone());
            }
        }
    }

    /// The exchanges that pass messages to this one.
    pub fn feeders(&self, exchange: &Name, router: &Router) -> Vec<Name> {
        let node = Destination::Exchange(exchange.clone());
        let mut feeders = self.alternate_of.get(exchange).cloned().unwrap_or_default();
        feeders.extend(router.bindings_to(&node).map(|binding| binding.source.clone()));
        feeders
    }

    fn find_reaching_queues(&mut self, built: &Provisioned) {
        let router = built.broker.router();
        for exchange in router.exchanges() {
            let name = &exchange.name;
            let is_unknown = !exchange.routing_type().is_simulated()
                || self.shovelled.contains(name)
                || router.is_alternate_unknown(name);
            let mut bindings = router.bindings_from(name);
            if is_unknown || bindings.any(|it| matches!(it.destination, Destination::Queue(_))) {
                self.reaching_queues.insert(name.clone());
            }
        }
        // The set grows while it is walked.
        let mut at = 0;
        while let Some(name) = self.reaching_queues.get_index(at) {
            let feeders = self.feeders(name, router);
            self.reaching_queues.extend(feeders);
            at += 1;
        }
    }

    /// An exchange that leads nowhere is cut off from what those after it are cut off from.
    fn spread_cuts(&mut self, router: &Router) {
        let mut at = 0;
        while let Some((name, end)) = self.cut_off_from.get_index(at) {
            let end = end.clone();
            for feeder in self.feeders(name, router) {
                if !self.reaching_queues.contains(&feeder) {
                    self.cut_off_from.entry(feeder).or_insert(end.clone());
                }
            }
            at += 1;
        }
    }

    fn note_missed(&mut self) {
        for (exchange, end) in &self.cut_off_from {
            if !self.reaching_queues.contains(exchange) {
                self.missed.insert(end.clone());
            }
        }
        for ((exchange, _), end) in &self.cut_off_keys {
            if self.dead_letter_exchanges.contains(exchange) {
                self.missed.insert(end.clone());
            }
        }
    }
}
