//! One vhost of each document, without what a broker makes up while it runs.

use super::{Undecided, pulled};
use crate::analysis::{self, Finding};
use crate::broker::Broker;
use crate::document::{Document, Provisioned, Vhost};
use crate::topology::{Destination, Kind, Name, Queue, Set};
use std::rc::Rc;

/// One of the two versions of a vhost.
pub struct Side {
    /// Empty if the document lacks it.
    pub vhost: Rc<Vhost>,
    /// The document has it, or every broker does.
    pub exists: bool,
    built: Provisioned,
}

impl Side {
    /// The old and the new version of the vhost of this name, and what a pull left out of them.
    pub fn pair(old: &Document, new: &Document, name: &Name) -> ([Side; 2], Vec<Undecided>) {
        let found = [old, new].map(|it| it.vhosts.iter().find(|vhost| vhost.name == *name));
        let mut vhosts = found.map(|it| it.map_or_else(|| Vhost::new(name), |it| (**it).clone()));
        let unread = pulled::align(&mut vhosts);
        let sides = [0, 1].map(|at| {
            let vhost = lasting_part(&vhosts[at], &vhosts[1 - at]);
            let exists = found[at].is_some() || **name == *Vhost::DEFAULT;
            Side { built: vhost.provision(), vhost: Rc::new(vhost), exists }
        });
        (sides, unread)
    }

    /// It has all of the vhost that it accepts.
    pub fn broker(&self) -> &Broker {
        &self.built.broker
    }

    /// Those of the analysis.
    pub fn into_findings(self) -> Vec<Finding> {
        analysis::check_provisioned(&self.vhost, self.built)
    }
}

/// Whether it belongs to one connection of a running broker.
fn is_passing(queue: &Queue, vhost: &Vhost) -> bool {
    queue.exclusive && vhost.origin.exported_by.is_some()
}

fn lasting_part(own: &Vhost, other: &Vhost) -> Vhost {
    let mut vhost = own.clone();
    let mut passing: Set<&Name> =
        own.queues.iter().filter(|it| is_passing(it, own)).map(|it| &it.name).collect();

    // An export has only the bindings of exclusive queues and of internal exchanges. What it leaves
    // out is no difference from a pulled broker, which has them whole.
    let other_passing = other.queues.iter().filter(|it| is_passing(it, other));
    let other_internal = other.exchanges.iter().filter(|it| it.internal);
    if other_passing.clone().next().is_some() || other_internal.clone().next().is_some() {
        let presumed = own.presumed_nodes();
        let names = other_passing.map(|queue| &queue.name);
        passing.extend(names.filter(|name| presumed.contains(&Kind::Queue.named(name))));
        for exchange in other_internal {
            if presumed.contains(&Kind::Exchange.named(&exchange.name)) {
                vhost.exchanges.push(exchange.clone());
            }
        }
    }

    let is_left_out = |name: &Name| Queue::is_generated(name) || passing.contains(&name);
    vhost.queues.remove_where(|queue| is_left_out(&queue.name));
    vhost.bindings.remove_where(
        |binding| matches!(&binding.destination, Destination::Queue(name) if is_left_out(name)),
    );
    vhost
}
