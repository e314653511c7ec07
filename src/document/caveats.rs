//! What an answer about a route rests on besides what is simulated.
//!
//! A file may hold things that the broker refuses, that Hoplab leaves out, or that it cannot
//! decide. An answer names those that its message meets, and no others.

use super::{Client, Omitted, Vhost};
use crate::broker::policy::{check_policy, covers_exchange, covers_queue};
use crate::broker::{Broker, Refusal};
use crate::explain::Question;
use crate::routing::{Route, Tally, Via};
use crate::topology::{
    Binding, Destination, EdgeId, End, Exchange, Kind, Map, Name, NodeId, PolicyId, Set,
};
use std::rc::Rc;

/// One reason why a real broker may do otherwise than an answer says.
#[derive(Clone, Debug, PartialEq)]
pub enum Caveat {
    /// The message would get to this node, which the file declares and the broker refuses.
    RefusedNode {
        /// The exchange or queue.
        node: NodeId,
        /// Why the broker refuses it.
        refusal: Refusal,
    },
    /// The broker refuses a binding of an exchange on the way.
    RefusedBinding {
        /// The binding that the broker does not have.
        binding: Rc<Binding>,
        /// Why the broker refuses it.
        refusal: Refusal,
    },
    /// The message would get to this node, which the file does not declare.
    UndeclaredNode {
        /// The exchange or queue that is missing.
        node: NodeId,
    },
    /// The message gets to a node that only the bindings of an export name.
    PresumedNode {
        /// The exchange or queue that is taken to exist.
        node: NodeId,
    },
    /// The broker refuses a policy that may be meant for this node.
    RefusedPolicy {
        /// The policy.
        policy: PolicyId,
        /// What it would apply to.
        node: NodeId,
        /// Why the broker refuses it.
        refusal: Refusal,
    },
    /// Whether the policy's pattern matches this node could not be decided.
    UndecidedPolicy {
        /// The policy.
        policy: PolicyId,
        /// What it may apply to.
        node: NodeId,
    },
    /// A shovel may take messages from this node.
    Shovel {
        /// The shovel's name.
        shovel: Name,
        /// Its source, which the message reaches.
        node: NodeId,
    },
    /// A shovel or an upstream that the message meets does something that is not simulated.
    Link {
        /// The shovel or the upstream.
        link: NodeId,
        /// The setting that is not simulated. `None` if it is its taking of messages at all.
        setting: Option<&'static str>,
    },
    /// Topic permissions may refuse the key.
    TopicPermission {
        /// The exchange that has the permissions.
        exchange: Name,
    },
    /// The file does not say in which order a ring's bindings were made.
    BindingOrder {
        /// The consistent-hash exchange.
        exchange: Name,
        /// False if a destination is bound twice, since only its first weight counts.
        are_shares_sure: bool,
    },
    /// The broker did not show this to `hoplab pull`.
    Unread(Name),
    /// A plugin decides where the message goes from here.
    Plugin {
        /// The exchange whose type is not simulated.
        exchange: Rc<Exchange>,
    },
}

impl Caveat {
    /// Its name in JSON.
    pub fn code(&self) -> &'static str {
        match self {
            Caveat::RefusedNode { .. }
            | Caveat::RefusedBinding { .. }
            | Caveat::RefusedPolicy { .. } => "refused",
            Caveat::UndeclaredNode { .. } => "undeclared",
            Caveat::PresumedNode { .. } => "not-in-export",
            Caveat::Shovel { .. } | Caveat::TopicPermission { .. } | Caveat::Unread(_) => {
                "left-out"
            }
            Caveat::BindingOrder { .. } => "order-unknown",
            Caveat::UndecidedPolicy { .. } | Caveat::Plugin { .. } | Caveat::Link { .. } => {
                "not-simulated"
            }
        }
    }

    /// Whether the author's broker may well keep a message that reaches no queue here.
    pub fn may_save_message(&self) -> bool {
        !matches!(self, Caveat::TopicPermission { .. } | Caveat::Link { setting: Some(_), .. })
    }
}

/// A vhost, and what a broker made of it.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    /// What was asked for.
    pub vhost: &'a Vhost,
    /// What exists.
    pub broker: &'a Broker,
    /// The exchanges and queues that the broker refused.
    pub refused: &'a Map<NodeId, Refusal>,
    /// See [`Vhost::presumed_nodes`].
    pub presumed: &'a Set<NodeId>,
}

/// Where one message, or any of many, went.
struct Reach<'a> {
    /// Nearest first, each with whether a message matched none of its bindings.
    exchanges: Vec<(&'a Name, bool)>,
    queues: Vec<&'a Name>,
}

impl Reach<'_> {
    fn has(&self, node: &Destination) -> bool {
        match node {
            Destination::Queue(queue) => self.queues.contains(&queue),
            Destination::Exchange(exchange) => self.exchanges.iter().any(|it| it.0 == exchange),
        }
    }
}

impl Declared<'_> {
    /// For one message and its route.
    pub fn caveats(&self, question: &Question, route: &Route) -> Vec<Caveat> {
        let exchanges = route
            .visits
            .iter()
            .map(|visit| (&visit.exchange, visit.hops.iter().all(|hop| hop.via == Via::Alternate)));
        let queues = route.possible_queues();
        let reach = Reach { exchanges: exchanges.collect(), queues: queues.iter().collect() };
        let mut caveats =
            self.of_absent(&reach, question.absent, &|binding| question.would_match(binding));
        if question.exchange.is_empty() {
            let named = question.address.keys.iter().map(|key| Kind::Queue.named(key));
            caveats.extend(named.filter_map(|node| self.refusal_of(&node)));
        }
        caveats.extend(self.of_reach(&reach));
        caveats
    }

    /// For many keys. `absent` are the bindings that the broker does not have.
    pub fn caveats_of_tally(&self, tally: &Tally, absent: &[Rc<Binding>]) -> Vec<Caveat> {
        let reach = Reach {
            exchanges: tally.exchanges.iter().map(|name| (name, true)).collect(),
            queues: tally.queues.iter().map(|(name, _)| name).collect(),
        };
        let mut caveats = self.of_absent(&reach, absent, &|_| true);
        caveats.extend(self.of_reach(&reach));
        caveats
    }

    /// For a node that is declared and refused.
    pub fn refusal_of(&self, node: &NodeId) -> Option<Caveat> {
        let refusal = self.refused.get(node)?.clone();
        Some(Caveat::RefusedNode { node: node.clone(), refusal })
    }

    /// For a node that the broker does not have. `None` if it had it, and deleted it.
    fn why_missing(&self, node: NodeId, declared: &Set<NodeId>) -> Option<Caveat> {
        if declared.contains(&node) {
            self.refusal_of(&node)
        } else {
            Some(Caveat::UndeclaredNode { node })
        }
    }

    /// The ways that the message would take if the broker had all that the file names.
    fn of_absent(
        &self,
        reach: &Reach,
        absent: &[Rc<Binding>],
        would_match: &dyn Fn(&Binding) -> bool,
    ) -> Vec<Caveat> {
        let router = self.broker.router();
        let visited: Set<&Name> = reach.exchanges.iter().map(|(name, _)| *name).collect();
        let mut caveats = Vec::new();
        let mut missing = Set::default();
        for binding in absent.iter().filter(|binding| visited.contains(&binding.source)) {
            if !router.contains(&binding.destination) {
                if would_match(binding) {
                    missing.insert(EdgeId::from(&**binding).to);
                }
            } else if let Err(refusal) = self.broker.check_binding(binding) {
                caveats.push(Caveat::RefusedBinding { binding: binding.clone(), refusal });
            }
        }
        for (name, _) in reach.exchanges.iter().filter(|(_, is_unmatched)| *is_unmatched) {
            if let Some(alternate) = router.alternate(name)
                && router.exchange(alternate).is_none()
            {
                missing.insert(Kind::Exchange.named(alternate));
            }
        }
        if !missing.is_empty() {
            let declared = self.vhost.nodes().collect();
            caveats.extend(missing.into_iter().filter_map(|it| self.why_missing(it, &declared)));
        }
        caveats
    }

    fn of_reach(&self, reach: &Reach) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        for &(name, is_unmatched) in &reach.exchanges {
            self.of_exchange(name, is_unmatched, &mut caveats);
        }
        for name in &reach.queues {
            self.of_queue(name, &mut caveats);
        }
        self.of_refused_policies(reach, &mut caveats);
        for omitted in &self.vhost.origin.omitted {
            caveats.extend(self.of_omitted(omitted, reach));
        }
        for client in self.vhost.clients.iter().filter(|client| client.is_connected) {
            caveats.extend(self.of_link(client, reach));
        }
        caveats
    }

    fn of_link(&self, client: &Client, reach: &Reach) -> Option<Caveat> {
        let (source, setting) = if let Some(shovel) = client.shovel() {
            // A shovel runs on a broker for a reason, so one of its addresses may well name it.
            let is_foreign = End::BOTH.into_iter().all(|end| shovel.has(end, "elsewhere"));
            let setting = shovel.unsimulated_setting().filter(|_| shovel.is_here(End::Source));
            (shovel.node(End::Source).filter(|_| is_foreign || setting.is_some())?, setting)
        } else {
            let settings = &client.upstream()?.settings;
            settings.text("vhost").filter(|vhost| **vhost == *self.vhost.name)?;
            match settings.text("exchange") {
                Some(exchange) => (Destination::Exchange(exchange.into()), None),
                None => (Destination::Queue(settings.text("queue")?.into()), None),
            }
        };
        reach.has(&source).then(|| Caveat::Link { link: client.id(), setting })
    }

    fn of_exchange(&self, name: &Name, is_unmatched: bool, caveats: &mut Vec<Caveat>) {
        let router = self.broker.router();
        let node = Kind::Exchange.named(name);
        let Some(exchange) = router.exchange(name) else { return };
        if self.presumed.contains(&node) {
            caveats.push(Caveat::PresumedNode { node });
        } else if !router.simulates(name) {
            caveats.push(Caveat::Plugin { exchange: exchange.clone() });
        } else if is_unmatched && router.is_alternate_unknown(name) {
            for policy in self.broker.policies().undecided_for_exchange(name) {
                let policy = policy.id();
                caveats.push(Caveat::UndecidedPolicy { policy, node: node.clone() });
            }
        }
    }

    fn of_queue(&self, name: &Name, caveats: &mut Vec<Caveat>) {
        let node = Kind::Queue.named(name);
        if self.presumed.contains(&node) {
            caveats.push(Caveat::PresumedNode { node });
        } else if let Some(queue) = self.broker.queue(name) {
            for policy in self.broker.undecided_for_queue(&queue.declared) {
                let policy = policy.id();
                caveats.push(Caveat::UndecidedPolicy { policy, node: node.clone() });
            }
        }
    }

    /// Each once, with the first node on the route that it may be meant for.
    fn of_refused_policies(&self, reach: &Reach, caveats: &mut Vec<Caveat>) {
        for policy in self.vhost.policies.iter().filter(|it| !self.broker.has_policy(&it.id())) {
            let Err(refusal) = check_policy(policy, self.broker.config()) else { continue };
            let has_alternate =
                !policy.is_operator && policy.definition.get(Exchange::ALTERNATE).is_some();
            let exchange = reach.exchanges.iter().find(|(name, is_unmatched)| {
                has_alternate && *is_unmatched && covers_exchange(policy, name) != Some(false)
            });
            let has_queue_keys = policy.definition.len() > usize::from(has_alternate);
            let queue = self.covered_queue(policy, reach).filter(|_| has_queue_keys);
            let node = match (exchange, queue) {
                (Some((name, _)), _) => Kind::Exchange.named(name),
                (None, Some(name)) => Kind::Queue.named(name),
                (None, None) => continue,
            };
            caveats.push(Caveat::RefusedPolicy { policy: policy.id(), node, refusal });
        }
    }

    fn covered_queue<'r>(
        &self,
        policy: &crate::topology::Policy,
        reach: &Reach<'r>,
    ) -> Option<&'r Name> {
        reach.queues.iter().copied().find(|name| {
            let queue = self.broker.queue(name);
            queue.is_some_and(|queue| covers_queue(policy, &queue.declared) != Some(false))
        })
    }

    fn of_omitted(&self, omitted: &Omitted, reach: &Reach) -> Option<Caveat> {
        match omitted {
            Omitted::Shovel { name, source } => {
                let source = source.as_ref()?;
                reach
                    .has(source)
                    .then(|| Caveat::Shovel { shovel: name.clone(), node: source.into() })
            }
            Omitted::TopicPermission { exchange } => {
                let (entrance, _) = reach.exchanges.first()?;
                (*entrance == exchange)
                    .then(|| Caveat::TopicPermission { exchange: exchange.clone() })
            }
            Omitted::BindingOrder { exchange } => {
                reach.exchanges.iter().find(|(name, _)| *name == exchange)?;
                let router = self.broker.router();
                let shares = router.ring(exchange)?.shares().len();
                let are_shares_sure = router.bindings_from(exchange).count() <= shares;
                let exchange = exchange.clone();
                (shares > 1).then_some(Caveat::BindingOrder { exchange, are_shares_sure })
            }
            Omitted::Unread { what } => Some(Caveat::Unread(what.clone())),
            // It brings messages from elsewhere, and changes the route of none that is published here.
            Omitted::FederationUpstream { .. } => None,
        }
    }
}
