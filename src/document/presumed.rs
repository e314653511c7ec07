//! What an export must have had, and does not list.
//!
//! A broker has no binding without both of its ends. `rabbitmqctl export_definitions` leaves out
//! internal exchanges, and every export leaves out exclusive queues, but their bindings stay.

use super::Vhost;
use crate::topology::{EdgeId, Exchange, ExchangeType, Kind, NodeId, Queue, Set};

impl Vhost {
    /// The nodes that only the bindings of an export name. Any other file has none.
    pub fn presumed_nodes(&self) -> Set<NodeId> {
        let mut presumed = Set::default();
        if self.origin.exported_by.is_none() {
            return presumed;
        }
        let declared: Set<NodeId> = self.nodes().collect();
        for binding in self.bindings.iter() {
            let edge = EdgeId::from(&**binding);
            for end in [edge.from, edge.to] {
                let is_the_brokers = end.kind == Kind::Exchange
                    && (end.name.is_empty() || end.name.starts_with("amq."));
                if !is_the_brokers && !declared.contains(&end) {
                    presumed.insert(end);
                }
            }
        }
        presumed
    }

    /// This vhost with those nodes declared, and the queues that its shovels declare. The
    /// exchanges among them are of unknown type.
    pub(crate) fn with_presumed(&self, presumed: &Set<NodeId>) -> Vhost {
        let mut vhost = self.clone();
        for node in presumed {
            if node.kind == Kind::Queue {
                vhost.queues.push(Queue::new(&node.name));
            } else {
                vhost.exchanges.push(Exchange::new(&node.name, ExchangeType::unknown()));
            }
        }
        for queue in vhost.shovel_queues() {
            vhost.queues.push(queue);
        }
        vhost
    }
}
