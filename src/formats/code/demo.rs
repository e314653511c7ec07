//! What a program's `--demo` sets up: a temporary copy of the topology, to publish into.
//!
//! The real queues cannot be used safely. Reading one counts against the delivery limit of whatever
//! it holds, and publishing to one can push its oldest message out. Nor can a program see the
//! policies and further bindings that a broker has.

use super::is_reserved;
use crate::routing::Router;
use crate::topology::{Binding, Destination, ExchangeType, Message, Name, Set, Table};
use std::rc::Rc;

/// All that some messages can reach. Names are the real ones, and the program makes its own of them.
#[derive(Default)]
pub(super) struct Demo {
    pub exchanges: Vec<ExchangeCopy>,
    pub queues: Set<Name>,
    pub bindings: Vec<Rc<Binding>>,
}

pub(super) struct ExchangeCopy {
    pub name: Name,
    pub kind: ExchangeType,
    /// Its own name if it has none. An argument overrules a policy, which could lead out of the copy.
    pub alternate: Name,
    /// Without the alternate exchange.
    pub arguments: Table,
}

impl Demo {
    pub fn of(router: &Router, messages: &[Rc<Message>]) -> Demo {
        let mut demo = Demo::default();
        let mut reached: Set<Name> = messages.iter().map(|it| it.exchange.clone()).collect();
        let mut next = 0;
        while let Some(name) = reached.get_index(next).cloned() {
            next += 1;
            let Some(exchange) = router.exchange(&name) else { continue };
            // As an alternate, the default exchange routes nothing.
            let alternate = router
                .alternate(&name)
                .filter(|alternate| !alternate.is_empty() && router.exchange(alternate).is_some())
                .unwrap_or(&name)
                .clone();
            reached.insert(alternate.clone());

            let bindings = if name.is_empty() {
                bindings_by_name(router, messages)
            } else {
                router.bindings_from(&name).cloned().collect()
            };
            for binding in bindings {
                match &binding.destination {
                    Destination::Queue(queue) if is_reserved(queue) => continue,
                    Destination::Queue(queue) => demo.queues.insert(queue.clone()),
                    Destination::Exchange(exchange) => reached.insert(exchange.clone()),
                };
                demo.bindings.push(binding);
            }

            let mut arguments = exchange.arguments.clone();
            arguments.remove(crate::topology::Exchange::ALTERNATE);
            let kind = exchange.kind.clone();
            demo.exchanges.push(ExchangeCopy { name, kind, alternate, arguments });
        }
        demo
    }
}

/// The copy of the default exchange is a direct one, and needs a binding for each queue that is named.
fn bindings_by_name(router: &Router, messages: &[Rc<Message>]) -> Vec<Rc<Binding>> {
    let by_name = messages.iter().filter(|message| message.exchange.is_empty());
    let keys: Set<Name> = by_name.flat_map(|message| message.keys()).collect();
    keys.into_iter()
        .filter(|key| router.queues().contains(key))
        .map(|key| Rc::new(Binding::new("", Destination::Queue(key.clone()), &key)))
        .collect()
}
