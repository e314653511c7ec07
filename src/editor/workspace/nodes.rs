//! The edits that add, rename and link nodes.

use super::EditError;
use crate::broker::{ShortString, rules};
use crate::document::{Client, Role, Vhost};
use crate::topology::{EdgeId, End, Exchange, ExchangeType};
use crate::topology::{Kind, Link, NodeId, Queue};

/// Does nothing if the name is taken.
pub(super) fn add(vhost: &mut Vhost, id: &NodeId, kind: ExchangeType) {
    if vhost.declares(id) || id.kind.is_client() && vhost.client(&id.name).is_some() {
        return;
    }
    let role = match id.kind {
        Kind::Exchange => return vhost.exchanges.push(Exchange::new(&id.name, kind)),
        Kind::Queue => return vhost.queues.push(Queue::new(&id.name)),
        Kind::Producer => Role::Producer(Default::default()),
        Kind::Consumer => Role::Consumer(Default::default()),
        Kind::Stomp => Role::Stomp(Default::default()),
        Kind::Shovel => Role::Shovel(Default::default()),
        Kind::Upstream => Role::Upstream(Default::default()),
        // Neither is anything without members or a text.
        Kind::Group | Kind::Note => return,
    };
    vhost.clients.push(Client::new(&id.name, role));
}

/// Gives the node under its new name.
pub(super) fn rename(vhost: &mut Vhost, id: &NodeId, typed: &str) -> Result<NodeId, EditError> {
    let renamed = id.kind.named(&rules::stripped(&typed.into()));
    if renamed == *id {
        return Ok(renamed);
    }
    check_name(vhost, id, &renamed)?;
    // Where a node and a ghost become one, the node stays put unless nothing holds it there.
    let (real, ghost) = if vhost.declares(id) { (id, &renamed) } else { (&renamed, id) };
    let place = vhost.places.get(if is_bound(vhost, real) { real } else { ghost }).copied();
    vhost.rename(id, &renamed.name);
    if let Some(centre) = place {
        vhost.place(renamed.clone(), centre);
    }
    Ok(renamed)
}

fn check_name(vhost: &Vhost, old: &NodeId, new: &NodeId) -> Result<(), EditError> {
    let name = &new.name;
    if name.trim().is_empty() {
        return Err(EditError::NodeNeedsName(new.kind));
    }
    if vhost.declares(old) && new.is_predeclared() {
        return Err(EditError::NameIsBuiltIn(name.clone()));
    }
    if vhost.declares(old) && vhost.declares(new) {
        return Err(EditError::NodeNameIsTaken(new.kind, name.clone()));
    }
    if new.kind.is_client() && vhost.client(name).is_some() {
        return Err(EditError::ClientNameIsTaken(name.clone()));
    }
    if new.as_destination().is_none() {
        rules::check_length(ShortString::Name, name)?;
    } else if !new.is_predeclared() {
        rules::check_unreserved(name)?;
    }
    Ok(())
}

fn is_bound(vhost: &Vhost, node: &NodeId) -> bool {
    let mut edges = vhost.bindings.iter().map(|binding| EdgeId::from(&**binding));
    edges.any(|edge| edge.from == *node || edge.to == *node)
}

pub(super) fn link(vhost: &mut Vhost, EdgeId { from, to, link }: &EdgeId) {
    match link {
        Link::Alternate => vhost.exchanges.update_where(
            |exchange| exchange.name == from.name,
            |exchange| exchange.arguments.insert(Exchange::ALTERNATE, &*to.name),
        ),
        Link::DeadLetter => vhost.queues.update_where(
            |queue| queue.name == from.name,
            |queue| queue.dead_letter_to(to.as_destination().as_ref()),
        ),
        Link::Publish | Link::Consume if from.kind.is_client() => {
            link_client(vhost, from, to, *link)
        }
        Link::Publish | Link::Consume => link_client(vhost, to, from, *link),
        Link::Binding | Link::QueueName | Link::Note => {}
    }
}

fn link_client(vhost: &mut Vhost, client: &NodeId, other: &NodeId, link: Link) {
    let escaped = other.name.replace('/', "%2F");
    let has_patterns = vhost
        .any_exchange(&other.name)
        .is_some_and(|exchange| exchange.routing_type().has_patterns());
    let has_ring = vhost.any_exchange(&other.name).is_some_and(|it| it.routing_type().has_ring());
    let path = match other.kind {
        Kind::Queue => format!("/amq/queue/{escaped}"),
        _ if link == Link::Consume && has_patterns => format!("/exchange/{escaped}/#"),
        _ if link == Link::Consume && has_ring => format!("/exchange/{escaped}/1"),
        _ => format!("/exchange/{escaped}"),
    };
    vhost.clients.update_where(
        |candidate| candidate.name == client.name,
        |client| match &mut client.role {
            Role::Producer(producer) => producer.target = other.as_destination(),
            Role::Consumer(consumer) if link == Link::Publish => {
                consumer.acts.target = other.as_destination()
            }
            Role::Consumer(consumer) => {
                (consumer.queue, consumer.observed) = (Some(other.name.clone()), false)
            }
            Role::Shovel(shovel) => {
                let end = if link == Link::Consume { End::Source } else { End::Target };
                shovel.set_node(end, other.as_destination().as_ref());
                shovel.settings.remove(&end.key("vhost"));
                shovel.settings.remove(&end.key("elsewhere"));
            }
            Role::Upstream(_) => {}
            Role::Stomp(stomp) if link == Link::Consume => stomp.subscribe(&path),
            Role::Stomp(stomp) => stomp.send.set("destination", Some(&path)),
        },
    );
}
