//! Client programs that declare a topology, publish and consume.
//!
//! Users' text goes only into string literals, never into a name or a comment.

mod java;
mod python;

pub use java::java;
pub use python::python;

use crate::broker::Command;
use crate::broker::queue::QueueType;
use crate::document::Vhost;
use crate::explain::sample_key;
use crate::topology::{Destination, Exchange, ExchangeType, Message, Name, Queue, Set, plural};
use std::rc::Rc;

/// What a program does, whatever its language.
struct Plan {
    /// Only declarations and bindings.
    declarations: Vec<Command>,
    messages: Vec<Rc<Message>>,
    /// Queues, each with its prefetch.
    consumed: Vec<(Name, u16)>,
    /// What a reader should know, as lines of a comment.
    remarks: Vec<String>,
    url: String,
}

impl Plan {
    fn of(vhost: &Vhost) -> Plan {
        let built = vhost.provision();
        let (broker, is_reserved) = (&built.broker, |name: &str| name.starts_with("amq."));
        let is_declarable = |command: &Command| match command {
            Command::DeclareExchange(it) => broker.router().exchange(&it.name).is_some(),
            Command::DeclareQueue(it) => broker.queue(&it.name).is_some() && !is_reserved(&it.name),
            Command::Bind(it) => {
                broker.router().is_bound(it)
                    && !matches!(&it.destination, Destination::Queue(name) if is_reserved(name))
            }
            _ => false,
        };
        let is_needed = |command: &Command| {
            !matches!(command, Command::SetPolicy(_))
                && !matches!(command, Command::DeclareExchange(it) if Exchange::is_predeclared(&it.name))
        };
        let (declarations, refused): (Vec<_>, Vec<_>) =
            vhost.commands(0).filter(is_needed).partition(is_declarable);

        let producers = vhost.clients.iter().filter_map(|it| it.producer());
        let produced =
            producers.flat_map(|it| (0..it.messages.len()).filter_map(|at| it.message(at)));
        let mut messages: Vec<_> = vhost
            .messages
            .iter()
            .cloned()
            .chain(produced)
            .filter(|it| broker.check_publish(it).is_ok())
            .collect();
        if messages.is_empty() {
            messages.extend(samples(vhost).find(|it| broker.check_publish(it).is_ok()));
        }

        let is_consumable =
            |queue: &Queue| QueueType::of(queue) != QueueType::Stream && !is_reserved(&queue.name);
        let (mut consumed, mut seen) = (Vec::new(), Set::<Name>::default());
        for consumer in vhost.clients.iter().filter_map(|it| it.consumer()) {
            let queue = consumer.queue.clone().filter(|name| {
                broker.queue(name).is_some_and(|it| is_consumable(&it.declared))
                    && seen.insert(name.clone())
            });
            consumed.extend(queue.map(|name| (name, consumer.prefetch)));
        }
        if consumed.is_empty() {
            consumed.extend(
                broker
                    .queues()
                    .filter(|it| is_consumable(&it.declared))
                    .map(|it| (it.declared.name.clone(), 0)),
            );
        }

        let mut remarks = vec![
            "Declares a topology, publishes to it, and prints what its queues get.".into(),
            "It acks all that it reads, so run it against a broker of your own.".into(),
        ];
        if !vhost.policies.is_empty() {
            remarks.push("AMQP cannot set policies. Import definitions.json for those.".into());
        }
        if !refused.is_empty() {
            remarks.push(format!(
                "Left out: {} that a broker would refuse.",
                plural(refused.len(), "declaration")
            ));
        }
        let escaped = vhost.name.bytes().map(|byte| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte).into()
            } else {
                format!("%{byte:02X}")
            }
        });
        Plan {
            declarations,
            messages,
            consumed,
            remarks,
            url: format!("amqp://guest:guest@localhost:5672/{}", escaped.collect::<String>()),
        }
    }
}

/// For a document that offers no message: one that matches a binding, or else names a queue.
fn samples(vhost: &Vhost) -> impl Iterator<Item = Rc<Message>> {
    let bound = vhost.bindings.iter().map(|it| {
        match vhost.any_exchange(&it.source).map(|source| source.kind.clone()) {
            Some(ExchangeType::Topic) => Message::new(&it.source, &sample_key(&it.key, 1)),
            Some(ExchangeType::Headers) => {
                Message { headers: it.arguments.clone(), ..Message::new(&it.source, "") }
            }
            _ => Message::new(&it.source, &it.key),
        }
    });
    bound
        .chain(vhost.queues.iter().map(|it| Message::new("", &it.name)))
        .map(|it| Rc::new(Message { body: "hello".into(), ..it }))
}

/// Puts the parts in place of the template's `@@`s, in order.
fn fill(template: &str, parts: &[String]) -> String {
    template
        .split("@@")
        .zip(parts.iter().map(String::as_str).chain([""]))
        .flat_map(|(fixed, part)| [fixed, part])
        .collect()
}
