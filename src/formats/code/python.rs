use super::{Demo, Plan};
use crate::broker::Command;
use crate::broker::rules::stripped;
use crate::document::Vhost;
use crate::topology::{Binding, Message, Name, Table, Value};

const TEMPLATE: &str = include_str!("template.py");

/// A Python program that declares the vhost's topology.
pub fn python(vhost: &Vhost) -> String {
    let plan = Plan::of(vhost);
    let block = |lines: Vec<String>| {
        if lines.is_empty() { "    pass".into() } else { format!("    {}", lines.join("\n    ")) }
    };
    super::fill(
        TEMPLATE,
        &[
            plan.remarks.iter().map(|it| format!("# {it}")).collect::<Vec<_>>().join("\n"),
            text(&plan.url),
            block(plan.declarations.iter().filter_map(declaration).collect()),
            block(copies(&plan.demo)),
            block(plan.messages.iter().map(|it| publish(it)).collect()),
        ],
    )
}

fn copies(demo: &Demo) -> Vec<String> {
    let mut statements = Vec::new();
    for exchange in &demo.exchanges {
        statements.push(format!(
            "copy_exchange(channel, {}, {}, alternate={}{})",
            text(&exchange.name),
            text(exchange.kind.as_str()),
            text(&exchange.alternate),
            arguments(&exchange.arguments)
        ));
    }
    for queue in &demo.queues {
        statements.push(format!("listen(channel, {})", text(queue)));
    }
    for binding in &demo.bindings {
        statements.push(bind(binding, copy));
    }
    statements
}

fn copy(name: &Name) -> String {
    format!("copy({})", text(name))
}

/// `name` writes the name of either end.
fn bind(binding: &Binding, name: fn(&Name) -> String) -> String {
    format!(
        "channel.{}_bind({}, {}, routing_key={}{})",
        binding.destination.type_name(),
        name(binding.destination.name()),
        name(&binding.source),
        text(&binding.key),
        arguments(&binding.arguments)
    )
}

/// A JSON string is a Python string too.
fn text(text: &str) -> String {
    Value::from(text).to_string()
}

/// As the broker will have it. pika waits for ever if a queue is declared under another name.
fn name(name: &Name) -> String {
    text(&stripped(name))
}

fn literal(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        Value::Nested(fields) => format!(
            "{{{}}}",
            fields
                .iter()
                .map(|(name, value)| format!("{}: {}", text(name), literal(value)))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        _ => value.to_string(),
    }
}

fn flags(all: &[(&str, bool)]) -> String {
    all.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!(", {name}=True")).collect()
}

fn arguments(table: &Table) -> String {
    if table.is_empty() { String::new() } else { format!(", arguments={}", literal(&table.into())) }
}

fn declaration(command: &Command) -> Option<String> {
    Some(match command {
        Command::DeclareExchange(exchange) => {
            let flags = flags(&[
                ("durable", exchange.durable),
                ("auto_delete", exchange.auto_delete),
                ("internal", exchange.internal),
            ]);
            format!(
                "channel.exchange_declare({}, {}{flags}{})",
                name(&exchange.name),
                text(exchange.kind.as_str()),
                arguments(&exchange.arguments)
            )
        }
        Command::DeclareQueue(queue) => {
            let flags = flags(&[
                ("durable", queue.durable),
                ("auto_delete", queue.auto_delete),
                ("exclusive", queue.exclusive),
            ]);
            format!(
                "channel.queue_declare({}{flags}{})",
                name(&queue.name),
                arguments(&queue.arguments)
            )
        }
        Command::Bind(binding) => bind(binding, name),
        _ => return None,
    })
}

fn publish(message: &Message) -> String {
    let properties = [
        (!message.headers.is_empty())
            .then(|| format!("headers={}", literal(&(&message.headers).into()))),
        message.persistent.then(|| "delivery_mode=2".into()),
        message.priority.map(|priority| format!("priority={priority}")),
        message.expiration.as_deref().map(|millis| format!("expiration={}", text(millis))),
        super::timestamp(message).map(|seconds| format!("timestamp={seconds}")),
    ];
    let others = super::properties(message)
        .map(|([.., name], message)| format!("{name}={}", text(&message)));
    let properties = properties.into_iter().flatten().chain(others).collect::<Vec<_>>().join(", ");
    let properties = if properties.is_empty() {
        properties
    } else {
        format!(", pika.BasicProperties({properties})")
    };
    format!(
        "channel.basic_publish({}, {}, {}{properties}{})",
        copy(&message.exchange),
        text(&message.routing_key),
        text(&message.body),
        flags(&[("mandatory", message.mandatory)])
    )
}
