//! Makes the broker follow the document. An edit, an undo and an import all come through here.

use super::losses::Losses;
use super::{Playback, Timing, Tone, wording};
use crate::broker::{Command, EventKind};
use crate::document::{Changes, Vhost};
use crate::topology::{Binding, EdgeId, Kind, Map, Name, NodeId, Policy, PolicyId, Queue, Set};
use std::rc::Rc;

impl Playback {
    /// Makes the broker match this version of the vhost. [`Playback::take_loss`] then says which
    /// messages that cost.
    pub fn sync(&mut self, vhost: Rc<Vhost>) {
        self.presumed = vhost.presumed_nodes();
        self.vhost = vhost;
        let vhost = Rc::new(self.vhost.with_presumed(&self.presumed));
        let old = std::mem::replace(&mut self.declared, vhost.clone());
        let exchanges = vhost.exchanges.changes_since(&old.exchanges);
        let queues = vhost.queues.changes_since(&old.queues);
        let bindings = vhost.bindings.changes_since(&old.bindings);

        let new_exchanges = exchanges.added.iter().map(|it| Kind::Exchange.named(&it.name));
        let mut wanted: Set<_> = new_exchanges
            .chain(queues.added.iter().map(|it| Kind::Queue.named(&it.name)))
            .collect();
        let mut uprooted = wanted.clone();
        if vhost.topic_exchange() != old.topic_exchange() {
            uprooted.insert(Kind::Exchange.named(&old.topic_exchange()));
        }
        self.losses = Some(Losses::before(&queues));
        self.retire_clients(&uprooted);
        self.broker.set_stomp_topic_exchange(vhost.topic_exchange());
        self.sync_policies(vhost.policies.changes_since(&old.policies));

        if let Some((from, to)) = renamed(&queues) {
            self.declare(Kind::Queue.named(&to.name), Command::DeclareQueue(to.clone()));
            self.apply(Command::MoveMessages { from, to: to.name.clone() }).ok();
        }
        // An edit makes no ghosts: an auto-delete exchange that goes as a side effect comes back.
        let removed_exchanges = exchanges.removed.iter().map(|it| Kind::Exchange.named(&it.name));
        for node in
            removed_exchanges.chain(queues.removed.iter().map(|it| Kind::Queue.named(&it.name)))
        {
            self.refused.swap_remove(&node);
            let command = match node.kind {
                Kind::Queue => {
                    Command::DeleteQueue { name: node.name, if_unused: false, if_empty: false }
                }
                _ => Command::DeleteExchange { name: node.name, if_unused: false },
            };
            self.remove(command, &mut wanted);
        }
        for binding in bindings.removed {
            self.remove(Command::Unbind(binding), &mut wanted);
        }

        self.declare_nodes(&wanted);
        let is_declared = |edge: EdgeId| wanted.contains(&edge.from) || wanted.contains(&edge.to);
        for binding in bindings.added.into_iter().filter(|it| !is_declared((&**it).into())) {
            // A refused binding stays in the document, and is drawn as one that routes nothing.
            self.apply(Command::Bind(binding)).ok();
        }
        self.order_rings();
        self.connect_clients();
        if vhost.clients != old.clients
            || vhost.bindings != old.bindings
            || vhost.policies != old.policies
            || !wanted.is_empty()
        {
            self.measure_anew();
        }
        self.report_losses();
    }

    /// A broker puts a new binding last on its ring, and an edit or an undo may put it anywhere in
    /// the document. The document's order holds, so that a reload changes no route.
    fn order_rings(&mut self) {
        let mut orders = Map::<Name, Vec<Rc<Binding>>>::default();
        for exchange in self.declared.exchanges.iter().filter(|it| it.routing_type().has_ring()) {
            orders.insert(exchange.name.clone(), Vec::new());
        }
        if orders.is_empty() {
            return;
        }
        for binding in self.declared.bindings.iter() {
            if let Some(order) = orders.get_mut(&binding.source) {
                order.push(binding.clone());
            }
        }
        for (exchange, order) in &orders {
            self.broker.order_ring(exchange, order);
        }
    }

    /// A policy that the broker refuses stays in the document, and applies to nothing.
    fn sync_policies(&mut self, policies: Changes<Policy>) {
        let set = |policy: &&Rc<Policy>| self.apply(Command::SetPolicy((*policy).clone())).is_ok();
        let replaced: Set<PolicyId> = policies.added.iter().filter(set).map(|it| it.id()).collect();
        for policy in policies.removed.iter().filter(|it| !replaced.contains(&it.id())) {
            self.apply(Command::DeletePolicy(policy.id())).ok();
        }
    }

    fn report_losses(&mut self) {
        let Some(losses) = self.losses.take() else { return };
        let mut sentences = Vec::new();
        for (cause, loss) in &losses.by_cause {
            sentences.push(wording::loss(*cause, loss));
        }
        if !sentences.is_empty() {
            let text = sentences.join(" ");
            self.log.note(self.broker.now(), Tone::Warning, text.clone());
            self.loss = Some(text);
        }
    }

    /// The messages that the latest edit cost, in words, if it cost any.
    pub fn take_loss(&mut self) -> Option<String> {
        self.loss.take()
    }

    /// Declares these nodes as the document has them, with their bindings.
    pub fn declare_nodes(&mut self, nodes: &Set<NodeId>) {
        if nodes.is_empty() {
            return;
        }
        let vhost = self.declared.clone();
        let exchanges = vhost
            .exchanges
            .iter()
            .map(|it| (Kind::Exchange.named(&it.name), Command::DeclareExchange(it.clone())));
        let queues = vhost
            .queues
            .iter()
            .map(|it| (Kind::Queue.named(&it.name), Command::DeclareQueue(it.clone())));
        for (node, command) in exchanges.chain(queues).filter(|(node, _)| nodes.contains(node)) {
            self.declare(node, command);
        }
        for binding in vhost.bindings.iter() {
            let edge = EdgeId::from(&**binding);
            if nodes.contains(&edge.from) || nodes.contains(&edge.to) {
                self.apply(Command::Bind(binding.clone())).ok();
            }
        }
        self.order_rings();
    }

    fn declare(&mut self, node: NodeId, command: Command) {
        match self.apply(command) {
            Ok(()) => self.refused.swap_remove(&node),
            Err(refusal) => self.refused.insert(node, refusal),
        };
    }

    fn remove(&mut self, command: Command, casualties: &mut Set<NodeId>) {
        let events = self.broker.apply_as(&self.acting_client(&command), command).events;
        casualties.extend(events.iter().filter_map(|event| match &event.what {
            EventKind::ExchangeDeleted { name, .. } => Some(Kind::Exchange.named(name)),
            _ => None,
        }));
        self.show(events, Timing::Now);
    }
}

/// The old name and the new queue, if the only change to queues is that one got another name.
fn renamed(queues: &Changes<Queue>) -> Option<(Name, &Rc<Queue>)> {
    let ([old], [new]) = (&queues.removed[..], &queues.added[..]) else { return None };
    (Queue { name: new.name.clone(), ..(**old).clone() } == **new).then(|| (old.name.clone(), new))
}
