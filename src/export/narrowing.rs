//! The part of a vhost that a focus needs.
//!
//! That is what lies upstream and downstream of its nodes, and as much more as it takes for a
//! message that enters any exchange of the part to reach the same of its queues as in the whole.

use crate::broker::Broker;
use crate::broker::policy::{covers_exchange, covers_queue};
use crate::document::{
    Anchor, Comments, Density, Document, Expectation, Flow, List, Omitted, Vhost,
};
use crate::exchange_types::delayed::X_DELAY;
use crate::topology::{EdgeId, Kind, Link, Message, Name, NodeId, Policy, PolicyId, Set};
use std::rc::Rc;

/// A document of that part alone. `message` is one whose whole route it must hold too.
///
/// A lesson's steps and the comments at the top may speak of anything, so they are left out.
pub fn narrowed(
    document: &Document,
    vhost: &Vhost,
    focus: &[NodeId],
    message: Option<&Message>,
) -> Document {
    let broker = vhost.provision().broker;
    let flow = Flow::of(vhost, &broker);
    let mut wanted = flow.upstream(focus);
    wanted.extend(flow.downstream(focus, |_| true));
    // A consumer decides which messages stay in its queue, and which become dead letters.
    for edge in flow.edges() {
        if edge.link == Link::Consume && wanted.contains(&edge.from) {
            wanted.insert(edge.to.clone());
        }
    }
    if let Some(message) = message {
        wanted.extend(stops_of(message, &broker));
    }
    let part = Part { kept: Needs::of(wanted, &flow, vhost), whole: vhost, broker: &broker };
    Document {
        title: document.title.clone(),
        vhosts: vec![Rc::new(part.vhost(focus))],
        comments: Comments::default(),
        steps: List::default(),
    }
}

/// The exchanges and queues on a message's route.
fn stops_of(message: &Message, broker: &Broker) -> Vec<NodeId> {
    let mut stops = vec![Kind::Exchange.named(&message.exchange)];
    // Once as it is, and once as it goes on after a delay.
    let mut due = message.clone();
    due.headers.remove(X_DELAY);
    for message in [message.clone(), due] {
        let route = broker.preview(&Rc::new(message)).unwrap_or_default();
        stops.extend(route.visits.iter().map(|visit| Kind::Exchange.named(&visit.exchange)));
        stops.extend(route.possible_queues().iter().map(|queue| Kind::Queue.named(queue)));
    }
    stops
}

/// Works out what the wanted nodes need. Each set only grows, and is its own list of work to do.
struct Needs<'a> {
    flow: &'a Flow,
    kept: Set<NodeId>,
    /// What messages end in among the kept nodes, and the exchanges that can route there.
    leading: Set<NodeId>,
    /// The exchanges where one binding can take a message away from another way out.
    choosing: Set<NodeId>,
}

impl Needs<'_> {
    fn of(wanted: Set<NodeId>, flow: &Flow, vhost: &Vhost) -> Set<NodeId> {
        let mut needs =
            Needs { flow, kept: wanted, leading: Set::default(), choosing: Set::default() };
        let mut hashing = Set::default();
        for exchange in vhost.exchanges.iter().filter(|it| it.may_choose_among_bindings()) {
            hashing.insert(Kind::Exchange.named(&exchange.name));
        }
        let (mut kept_done, mut leading_done) = (0, 0);
        loop {
            if let Some(node) = needs.kept.get_index(kept_done).cloned() {
                needs.follow_kept(&node);
                kept_done += 1;
            } else if let Some(node) = needs.leading.get_index(leading_done).cloned() {
                needs.follow_leading(&node, &hashing);
                leading_done += 1;
            } else {
                return needs.kept;
            }
        }
    }

    fn follow_kept(&mut self, node: &NodeId) {
        if node.kind != Kind::Exchange {
            self.leading.insert(node.clone());
        }
        for edge in self.flow.leaving(node) {
            let is_needed = match edge.link {
                Link::Binding => self.leading.contains(&edge.to) || self.choosing.contains(node),
                Link::Consume => false,
                // Its declaration names the other end, which must not be missing.
                _ => true,
            };
            if is_needed {
                self.kept.insert(edge.to.clone());
            }
        }
        if node.kind.is_client() {
            for edge in self.flow.arriving(node) {
                self.kept.insert(edge.from.clone());
            }
        }
    }

    fn follow_leading(&mut self, node: &NodeId, hashing: &Set<NodeId>) {
        for edge in self.flow.arriving(node).into_iter().filter(|edge| edge.link.is_routing()) {
            let exchange = &edge.from;
            self.leading.insert(exchange.clone());
            // An alternate exchange gets only what none of the bindings takes.
            let is_choice = edge.link == Link::Alternate || hashing.contains(exchange);
            let starts_choosing = is_choice && self.choosing.insert(exchange.clone());
            if self.kept.contains(exchange) {
                self.kept.insert(node.clone());
                if starts_choosing {
                    self.follow_kept(exchange);
                }
            }
        }
    }
}

/// Cuts a vhost down to some of its nodes.
struct Part<'a> {
    kept: Set<NodeId>,
    whole: &'a Vhost,
    broker: &'a Broker,
}

impl Part<'_> {
    fn has(&self, kind: Kind, name: &Name) -> bool {
        self.kept.contains(&kind.named(name))
    }

    fn vhost(&self, focus: &[NodeId]) -> Vhost {
        let mut part = self.whole.clone();
        part.exchanges.remove_where(|exchange| !self.has(Kind::Exchange, &exchange.name));
        part.queues.remove_where(|queue| !self.has(Kind::Queue, &queue.name));
        part.clients.remove_where(|client| !self.kept.contains(&client.id()));
        part.bindings.remove_where(|binding| {
            let edge = EdgeId::from(binding);
            !self.kept.contains(&edge.from) || !self.kept.contains(&edge.to)
        });
        part.messages.remove_where(|message| !self.is_about_part(message));
        part.expectations.remove_where(|Expectation { message, queues, .. }| {
            let is_by_name = message.exchange.is_empty() && !queues.is_empty();
            let has_start = is_by_name || self.has(Kind::Exchange, &message.exchange);
            !has_start || queues.iter().any(|queue| !self.has(Kind::Queue, queue))
        });
        self.narrow_policies(&mut part);
        self.narrow_origin(&mut part);
        self.narrow_annotations(&mut part, focus);
        part.settle_comments(self.whole);
        part.comments.reanchor(&|anchor| match anchor {
            Anchor::End | Anchor::Nth("omitted", _) => None,
            _ => Some(anchor.clone()),
        });
        // Where they stood in the whole, the nodes would have gaps between them.
        part.places = Rc::default();
        part.density = Density::default();
        part
    }

    /// One that goes only to queues that are left out would seem to be lost.
    fn is_about_part(&self, message: &Message) -> bool {
        let mut queues = stops_of(message, self.broker);
        queues.retain(|stop| stop.kind == Kind::Queue);
        let reaches_part = queues.iter().any(|queue| self.kept.contains(queue));
        if message.exchange.is_empty() {
            return reaches_part;
        }
        self.has(Kind::Exchange, &message.exchange) && (reaches_part || queues.is_empty())
    }

    fn narrow_policies(&self, part: &mut Vhost) {
        let policies = self.broker.policies();
        let mut matching: Vec<&Rc<Policy>> = Vec::new();
        for node in self.kept.iter().filter(|node| node.kind == Kind::Exchange) {
            matching.extend(policies.for_exchange(&node.name));
            matching.extend(policies.undecided_for_exchange(&node.name));
        }
        for queue in part.queues.iter() {
            for policies in self.broker.policies_by_kind() {
                matching.extend(policies.for_queue(queue));
            }
            matching.extend(self.broker.undecided_for_queue(queue));
        }
        let mut needed: Set<PolicyId> = matching.into_iter().map(|policy| policy.id()).collect();
        // One that the broker refuses explains why a node lacks its settings.
        for policy in self.whole.policies.iter() {
            if !self.broker.has_policy(&policy.id()) && may_cover(policy, part) {
                needed.insert(policy.id());
            }
        }
        part.policies.remove_where(|policy| !needed.contains(&policy.id()));
    }

    /// Keeps what an answer about the part would have a caveat for.
    fn narrow_origin(&self, part: &mut Vhost) {
        let mut keys = part.policies.iter().flat_map(|policy| policy.definition.iter());
        let is_federated = keys.any(|(key, _)| key.starts_with("federation-"));
        let mut origin = (*part.origin).clone();
        origin.omitted.retain(|omitted| match omitted {
            Omitted::Shovel { source, .. } => {
                source.as_ref().is_some_and(|source| self.kept.contains(&NodeId::from(source)))
            }
            Omitted::FederationUpstream { .. } => is_federated,
            Omitted::Unread { .. } => true,
            Omitted::TopicPermission { exchange } | Omitted::BindingOrder { exchange } => {
                self.has(Kind::Exchange, exchange)
            }
        });
        part.origin = Rc::new(origin);
    }

    fn narrow_annotations(&self, part: &mut Vhost, focus: &[NodeId]) {
        part.groups.update_all(&|group| {
            group.members.retain(|member| self.kept.contains(member));
            if focus.iter().any(|node| group.members.contains(node)) {
                group.is_closed = false;
            }
        });
        part.groups.remove_where(|group| group.members.is_empty());
        let groups: Set<NodeId> = part.groups.iter().map(|group| group.id()).collect();
        let is_kept = |about: &NodeId| self.kept.contains(about) || groups.contains(about);
        part.notes.remove_where(|note| !note.about.as_ref().is_some_and(is_kept));
    }
}

fn may_cover(policy: &Policy, part: &Vhost) -> bool {
    part.queues.iter().any(|queue| covers_queue(policy, queue) != Some(false))
        || part.exchanges.iter().any(|it| covers_exchange(policy, &it.name) != Some(false))
}
