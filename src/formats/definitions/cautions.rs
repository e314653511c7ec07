//! Where a broker that imports the definitions would not end up with what Hoplab shows.

use crate::broker::Command;
use crate::document::{Document, Provisioned, Vhost};
use crate::topology::{Destination, Exchange, Value};

/// For each vhost, the first thing that fails an import, and the first name that it reads otherwise.
pub fn cautions(document: &Document) -> Vec<String> {
    let mut cautions = Vec::new();
    for vhost in &document.vhosts {
        let place = match document.vhosts.len() {
            1 => String::new(),
            _ => format!(" in the vhost “{}”", vhost.name),
        };
        let failures = failures(vhost);
        if let Some((subject, cause)) = failures.first() {
            let more = match failures.len() - 1 {
                0 => String::new(),
                count => format!(", and on {count} more"),
            };
            cautions.push(format!("An import will fail on {subject}{place}{more}. {cause}"));
        }
        let exchanges = vhost.exchanges.iter().map(|it| &it.name);
        let mut names = exchanges.chain(vhost.queues.iter().map(|it| &it.name));
        cautions.extend(names.find(|name| name.contains(['\r', '\n'])).map(|name| {
            format!(
                "An import keeps the line break in {}{place}. Clients and Hoplab take it out, \
                 so choose another name.",
                Value::from(&**name)
            )
        }));
    }
    cautions
}

/// Each with its cause.
fn failures(vhost: &Vhost) -> Vec<(String, String)> {
    let (mut built, mut failures) = (Provisioned::default(), Vec::new());
    for command in vhost.commands(0) {
        built.apply(command.clone());
        let mut cause = built.refused.pop().map(|(_, refusal)| String::from(refusal));
        // An import passes over what belongs to the broker.
        let (subject, arguments) = match &command {
            Command::SetPolicy(it) => (format!("the policy “{}”", it.name), &it.definition),
            Command::DeclareExchange(it) if !is_the_brokers(&it.name) => {
                (format!("the exchange “{}”", it.name), &it.arguments)
            }
            Command::DeclareQueue(it) if !is_the_brokers(&it.name) => {
                (format!("the queue “{}”", it.name), &it.arguments)
            }
            // Hoplab does not simulate the exchanges for logs and traces.
            Command::Bind(it)
                if !it.source.is_empty() && !it.source.starts_with("amq.rabbitmq.") =>
            {
                if matches!(&it.destination, Destination::Queue(name) if is_the_brokers(name)) {
                    cause = Some("It makes no queue whose name starts with “amq.”.".into());
                }
                let to = it.destination.name();
                (format!("the binding from “{}” to “{to}”", it.source), &it.arguments)
            }
            _ => continue,
        };
        let null = arguments.iter().find(|(_, value)| has_null(value)).map(|(name, _)| {
            format!("It allows no null, as in “{name}”. Only a client can declare that.")
        });
        failures.extend(cause.or(null).map(|cause| (subject, cause)));
    }
    failures
}

fn is_the_brokers(name: &str) -> bool {
    Exchange::is_predeclared(name) || name.starts_with("amq.")
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(has_null),
        Value::Nested(fields) => fields.iter().any(|(_, value)| has_null(value)),
        _ => *value == Value::Null,
    }
}
