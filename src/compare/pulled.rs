//! Keeps out of a diff what a running broker adds by itself, and what it did not show to a pull.

use super::{Direction, Undecided};
use crate::compare::search::Doubt;
use crate::document::{Observed, Role, Vhost};
use crate::topology::{BrokerVersion, Kind, NodeId, Set, Shovel, Value};
use std::rc::Rc;

/// How federation starts the names of the exchanges and queues that it makes upstream.
const FEDERATION: &str = "federation: ";

/// Takes that out of both versions. Returns a row for each part that could not be compared.
pub fn align(vhosts: &mut [Vhost; 2]) -> Vec<Undecided> {
    let Some(pulled) = vhosts.iter().find(|vhost| vhost.observed_at().is_some()) else {
        return Vec::new();
    };
    let release = pulled.origin.exported_by.filter(|it| it.major != BrokerVersion::MODELLED.major);
    let mut parts = Vec::new();
    for vhost in vhosts.iter_mut() {
        // A file means what that broker makes of it, with the defaults of its release.
        if vhost.origin.exported_by.is_none() {
            Rc::make_mut(&mut vhost.origin).exported_by = release;
        }
        // A broker has these once it has run its shovels.
        if vhost.observed_at().is_none() {
            vhost.shovel_queues().into_iter().for_each(|queue| vhost.queues.push(queue));
        }
        if let Some(Value::List(lacking)) = vhost.extras.get(Observed::LACKING) {
            parts.extend(lacking.iter().filter_map(Value::as_text).map(String::from));
        }
    }
    let mut undecided = Vec::new();
    for part in parts {
        let [old, new] = vhosts.each_mut().map(|vhost| remove(vhost, &part));
        if old || new {
            let (vhost, part) = (vhosts[0].name.clone(), part.replace('_', " "));
            let text =
                format!("The pull could not read the {part} of {vhost}, so that is not compared.");
            let direction = if old { Direction::Lost } else { Direction::Gained };
            undecided.push(Undecided { vhost, direction, ends: None, doubt: Doubt::Unread, text });
        }
    }
    for vhost in vhosts.iter_mut() {
        let is_the_brokers =
            |node: &NodeId| node.name.starts_with(FEDERATION) && !node.kind.is_client();
        vhost.remove_nodes(&vhost.nodes().filter(is_the_brokers).collect());
    }
    // Such as `amq.rabbitmq.log`, which no file can declare.
    for (from, to) in [(0, 1), (1, 0)] {
        for exchange in vhosts[from].exchanges.clone().iter() {
            if exchange.name.starts_with("amq.rabbitmq.")
                && vhosts[to].exchange(&exchange.name).is_none()
            {
                vhosts[to].exchanges.push(exchange.clone());
            }
        }
    }
    undecided
}

/// Returns whether it had anything of that part which bears on routes.
fn remove(vhost: &mut Vhost, part: &str) -> bool {
    let before = vhost.nodes().count() + vhost.bindings.len() + vhost.policies.len();
    match part {
        "topology" => *vhost = Vhost::new(&vhost.name),
        "policies" => vhost.policies.remove_where(|policy| !policy.is_operator),
        "operator_policies" => vhost.policies.remove_where(|policy| policy.is_operator),
        "shovels" => {
            let shovels: Set<NodeId> = vhost.nodes().filter(|it| it.kind == Kind::Shovel).collect();
            vhost.remove_nodes(&shovels);
        }
        "shovel_settings" => vhost.clients.update_all(&|client| {
            if let Role::Shovel(shovel) = &mut client.role {
                Shovel::OPTIONS[2..].iter().for_each(|option| shovel.settings.set(option, None));
            }
        }),
        // They change the route of no message that is published here.
        "upstreams" => {
            vhost.clients.remove_where(|client| client.upstream().is_some());
            return false;
        }
        _ => {}
    }
    before != vhost.nodes().count() + vhost.bindings.len() + vhost.policies.len()
}
