//! What shovels and federation add to a vhost.

use super::{Client, Role, Vhost};
use crate::broker::policy::Pattern;
use crate::broker::{Broker, Command};
use crate::topology::{
    Destination, EdgeId, End, Exchange, Link, NodeId, Policy, Queue, Shovel, Upstream,
};

impl Client {
    /// Its settings, if it is a shovel.
    pub fn shovel(&self) -> Option<&Shovel> {
        if let Role::Shovel(shovel) = &self.role { Some(shovel) } else { None }
    }

    /// Its settings, if it is a federation upstream.
    pub fn upstream(&self) -> Option<&Upstream> {
        if let Role::Upstream(upstream) = &self.role { Some(upstream) } else { None }
    }

    /// What starts it, if it is a shovel that takes messages from this vhost.
    pub fn start(&self) -> Option<Command> {
        let shovel = self.shovel().filter(|it| it.is_complete() && it.is_here(End::Source))?;
        let own_queue = format!("{}{}", Shovel::OWN_QUEUE, self.name).into();
        self.is_connected.then(|| Command::StartShovel { shovel: shovel.clone(), own_queue })
    }

    /// The exchange or queue at a shovel's end, if that is in this vhost.
    pub fn shovel_end(&self, end: End) -> Option<Destination> {
        self.shovel()?.local_node(end)
    }
}

impl Vhost {
    /// The queues that it does not declare, and that its shovels do.
    pub fn shovel_queues(&self) -> Vec<Queue> {
        let mut queues: Vec<Queue> = Vec::new();
        for client in self.clients.iter() {
            for end in End::BOTH {
                if let Some(queue) = client.shovel().and_then(|it| it.queue_to_declare(end))
                    && self.queue(&queue.name).is_none()
                    && queues.iter().all(|other| other.name != queue.name)
                {
                    queues.push(queue);
                }
            }
        }
        queues
    }

    /// An edge from each upstream to each exchange and queue that a policy federates with it.
    pub fn federation_links(&self, broker: &Broker) -> Vec<EdgeId> {
        let mut links = Vec::new();
        for client in self.clients.iter() {
            let Some(upstream) = client.upstream() else { continue };
            let mut naming = Vec::new();
            for policy in broker.policies().iter().filter(|it| names(it, &client.name, upstream)) {
                naming.push(&policy.name);
            }
            if naming.is_empty() {
                continue;
            }
            let mut link = |policy: Option<&std::rc::Rc<Policy>>, to: Destination| {
                if policy.is_some_and(|policy| naming.contains(&&policy.name)) {
                    links.push(Link::Publish.between(client.id(), NodeId::from(&to)));
                }
            };
            for exchange in broker.router().exchanges() {
                // A wide pattern would bring all the built-in exchanges on to the canvas.
                let is_idle = Exchange::is_predeclared(&exchange.name)
                    && broker.router().bindings_from(&exchange.name).next().is_none();
                if !exchange.internal && !is_idle {
                    let policy = broker.policies().for_exchange(&exchange.name).next();
                    link(policy, Destination::Exchange(exchange.name.clone()));
                }
            }
            for queue in self.queues.iter().filter_map(|queue| broker.queue(&queue.name)) {
                link(queue.policies.user.as_ref(), Destination::Queue(queue.declared.name.clone()));
            }
        }
        links
    }
}

/// Whether a policy turns federation on with this upstream.
fn names(policy: &Policy, name: &str, upstream: &Upstream) -> bool {
    let text = |key| policy.definition.text(key);
    let fits = |pattern| Pattern::new(pattern).is_ok_and(|it| it.matches(name) == Some(true));
    text("federation-upstream") == Some(name)
        || text("federation-upstream-set").is_some_and(|set| upstream.is_in_set(set))
        || text("federation-upstream-pattern").is_some_and(fits)
}
