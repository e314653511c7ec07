//! Client programs that declare a topology and, if asked, demonstrate it.
//!
//! Users' text goes only into string literals, never into a name or a comment.

mod demo;
mod java;
mod python;

pub use java::java;
pub use python::python;

use crate::broker::Command;
use crate::document::{Provisioned, Vhost};
use crate::exchange_types::Terms;
use crate::topology::{Destination, Exchange, ExchangeType, Message, Value, plural};
use demo::Demo;
use std::rc::Rc;

/// What a program does, whatever its language.
struct Plan {
    /// Only declarations and bindings.
    declarations: Vec<Command>,
    /// What `--demo` publishes.
    messages: Vec<Rc<Message>>,
    demo: Demo,
    /// What a reader should know, as lines of a comment.
    remarks: Vec<String>,
    url: String,
}

impl Plan {
    fn of(vhost: &Vhost) -> Plan {
        let (mut built, mut declarations, mut refused) = (Provisioned::default(), Vec::new(), 0);
        for command in vhost.commands(0) {
            built.apply(command.clone());
            let is_refused = built.refused.pop().is_some();
            match &command {
                Command::SetPolicy(_) => {}
                Command::DeclareExchange(exchange) if Exchange::is_predeclared(&exchange.name) => {}
                _ if is_refused => refused += 1,
                Command::DeclareQueue(queue) if is_reserved(&queue.name) => refused += 1,
                Command::Bind(binding) if matches!(&binding.destination, Destination::Queue(name) if is_reserved(name)) => {
                    refused += 1
                }
                _ => declarations.push(command),
            }
        }
        let broker = &built.broker;

        let producers = vhost.clients.iter().filter_map(|it| it.producer());
        let produced = producers.flat_map(|producer| {
            (0..producer.messages.len()).filter_map(|at| producer.message(at))
        });
        let mut messages: Vec<_> = vhost
            .messages
            .iter()
            .cloned()
            .chain(produced)
            // The demo consumes no direct replies, so a broker would refuse to let it ask for one.
            .map(|mut message| {
                if message.wants_direct_reply() {
                    Rc::make_mut(&mut message).properties.remove(Message::REPLY_TO);
                }
                message
            })
            .filter(|it| broker.check_publish(it).is_ok())
            .collect();
        if messages.is_empty() {
            messages.extend(samples(vhost).find(|it| broker.check_publish(it).is_ok()));
        }

        let demo = Demo::of(broker.router(), &messages);

        let mut remarks = vec![
            "Declares a topology. With --demo, it then publishes to a temporary copy of it, and"
                .into(),
            "prints what each queue gets. It never reads from a real queue, nor publishes to one."
                .into(),
        ];
        if !vhost.policies.is_empty() {
            remarks.push("AMQP cannot set policies. Import definitions.json for those.".into());
        }
        if refused > 0 {
            remarks.push(format!(
                "Left out: {} that a broker would refuse.",
                plural(refused, "declaration")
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
            demo,
            remarks,
            url: format!("amqp://guest:guest@localhost:5672/{}", escaped.collect::<String>()),
        }
    }
}

/// A broker's export may have such queues, but only a broker can make one.
fn is_reserved(queue: &str) -> bool {
    queue.starts_with("amq.")
}

/// Properties by their names in a document, in amqp-client and in pika. `user-id` is not among
/// them, since a broker refuses any but the name that the program logs in with.
const PROPERTIES: [[&str; 3]; 7] = [
    ["amqp-message-id", "messageId", "message_id"],
    ["app-id", "appId", "app_id"],
    ["content-encoding", "contentEncoding", "content_encoding"],
    ["content-type", "contentType", "content_type"],
    ["correlation-id", "correlationId", "correlation_id"],
    ["reply-to", "replyTo", "reply_to"],
    ["type", "type", "type"],
];

/// Those of [`PROPERTIES`] that the message has, each with its text.
fn properties(message: &Message) -> impl Iterator<Item = ([&'static str; 3], String)> {
    PROPERTIES.into_iter().filter_map(|names| Some((names, property(message, names[0])?)))
}

fn property(message: &Message, name: &str) -> Option<String> {
    Some(match message.properties.get(name)? {
        Value::Text(text) => text.clone(),
        other => other.to_string(),
    })
}

/// In seconds.
fn timestamp(message: &Message) -> Option<u64> {
    property(message, "timestamp")?.parse().ok().filter(|it| *it <= i64::MAX as u64 / 1000)
}

/// For a document that offers no message: one that matches a binding, or else names a queue.
fn samples(vhost: &Vhost) -> impl Iterator<Item = Rc<Message>> {
    let bound = vhost.bindings.iter().map(|binding| {
        let source = vhost.any_exchange(&binding.source);
        let kind = source.map_or_else(ExchangeType::unknown, |source| source.routing_type());
        match kind.rules().terms() {
            Terms::Conditions => {
                Message { headers: binding.arguments.clone(), ..Message::new(&binding.source, "") }
            }
            Terms::Key | Terms::Weight | Terms::Nothing => kind.sample_message(binding),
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
