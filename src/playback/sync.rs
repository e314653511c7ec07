//! Makes the broker follow the document. An edit, an undo and an import all come through here.

use super::Playback;
use crate::broker::{Command, What};
use crate::document::{Changes, Vhost};
use crate::topology::{EdgeId, Kind, Name, NodeId, Queue, Set};
use std::rc::Rc;

impl Playback {
    pub fn sync(&mut self, vhost: Rc<Vhost>) {
        let old = std::mem::replace(&mut self.vhost, vhost.clone());
        let exchanges = vhost.exchanges.changes_since(&old.exchanges);
        let queues = vhost.queues.changes_since(&old.queues);
        let bindings = vhost.bindings.changes_since(&old.bindings);

        if let Some((from, to)) = renamed(&queues) {
            self.declare(Kind::Queue.named(&to.name), Command::DeclareQueue(to.clone()));
            self.apply(Command::MoveMessages { from, to: to.name.clone() }).ok();
        }
        // An edit makes no ghosts: an auto-delete exchange that goes as a side effect comes back.
        let mut wanted = Set::default();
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

        wanted.extend(exchanges.added.iter().map(|it| Kind::Exchange.named(&it.name)));
        wanted.extend(queues.added.iter().map(|it| Kind::Queue.named(&it.name)));
        self.declare_nodes(&wanted);
        for binding in bindings.added {
            // A refused binding stays in the document, and is drawn as one that routes nothing.
            self.apply(Command::Bind(binding)).ok();
        }
    }

    /// Declares these nodes as the document has them, with their bindings.
    pub fn declare_nodes(&mut self, nodes: &Set<NodeId>) {
        if nodes.is_empty() {
            return;
        }
        let vhost = self.vhost.clone();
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
    }

    fn declare(&mut self, node: NodeId, command: Command) {
        match self.apply(command) {
            Ok(()) => self.refused.swap_remove(&node),
            Err(refusal) => self.refused.insert(node, refusal),
        };
    }

    fn remove(&mut self, command: Command, casualties: &mut Set<NodeId>) {
        let events = self.broker.apply(command).events;
        casualties.extend(events.iter().filter_map(|event| match &event.what {
            What::ExchangeDeleted { name, .. } => Some(Kind::Exchange.named(name)),
            _ => None,
        }));
        self.show(events);
    }
}

/// The old name and the new queue, if the only change to queues is that one got another name.
fn renamed(queues: &Changes<Queue>) -> Option<(Name, &Rc<Queue>)> {
    let ([old], [new]) = (&queues.removed[..], &queues.added[..]) else { return None };
    (Queue { name: new.name.clone(), ..(**old).clone() } == **new).then(|| (old.name.clone(), new))
}
