use super::{Demo, Plan};
use crate::broker::Command;
use crate::document::Vhost;
use crate::topology::{Binding, Message, Table, Value};
use std::fmt::Write;

const TEMPLATE: &str = include_str!("template.java");
const ON_ESCAPES: &str = "
// What is not ASCII is written as Unicode escapes, since Java before 18 reads a source file in the
// machine's own encoding. The broker gets the names as they are in the diagram.";
/// Java limits a method to 64 kB.
const STATEMENTS_PER_METHOD: usize = 100;
/// It limits a string constant likewise, and a UTF-16 unit takes up to three bytes there.
const UNITS_PER_LITERAL: usize = 20_000;

/// A Java program that declares the vhost's topology.
pub fn java(vhost: &Vhost) -> String {
    let plan = Plan::of(vhost);
    let declarations: Vec<String> = plan.declarations.iter().filter_map(declaration).collect();
    let publishes: Vec<String> = plan.messages.iter().map(|it| publish(it)).collect();

    let mut methods = String::new();
    let mut main_calls = String::new();
    for name in write_methods(&mut methods, "declare", &declarations) {
        _ = writeln!(main_calls, "            {name}(channel);");
    }
    let mut demo_calls = String::new();
    for (stage, statements) in [("declareCopy", copies(&plan.demo)), ("publish", publishes)] {
        for name in write_methods(&mut methods, stage, &statements) {
            _ = writeln!(demo_calls, "        {name}(channel);");
        }
    }
    let mut remarks =
        plan.remarks.iter().map(|it| format!("// {it}")).collect::<Vec<_>>().join("\n");
    if methods.contains("\\u") {
        remarks += ON_ESCAPES;
    }
    super::fill(TEMPLATE, &[remarks, text(&plan.url), main_calls, demo_calls, methods])
}

/// Writes as many methods as the statements need, and gives their names.
fn write_methods(methods: &mut String, stage: &str, statements: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for (part, chunk) in statements.chunks(STATEMENTS_PER_METHOD).enumerate() {
        let name = if part == 0 { stage.into() } else { format!("{stage}{}", part + 1) };
        _ = write!(
            methods,
            "    static void {name}(Channel channel) throws IOException {{\n        {}\n    }}\n\n",
            chunk.join("\n        ")
        );
        names.push(name);
    }
    names
}

fn copies(demo: &Demo) -> Vec<String> {
    let mut statements = Vec::new();
    for exchange in &demo.exchanges {
        statements.push(format!(
            "copyExchange(channel, {}, {}, {}, {});",
            text(&exchange.name),
            text(exchange.kind.as_str()),
            text(&exchange.alternate),
            arguments(&exchange.arguments)
        ));
    }
    for queue in &demo.queues {
        statements.push(format!("listen(channel, {});", text(queue)));
    }
    for binding in &demo.bindings {
        statements.push(bind(binding, copy));
    }
    statements
}

fn copy(name: &str) -> String {
    format!("copy({})", text(name))
}

/// `name` writes the name of either end.
fn bind(binding: &Binding, name: fn(&str) -> String) -> String {
    format!(
        "channel.{}Bind({}, {}, {}, {});",
        binding.destination.type_name(),
        name(binding.destination.name()),
        name(&binding.source),
        text(&binding.key),
        arguments(&binding.arguments)
    )
}

/// In ASCII, because before Java 18 a source file is read in the machine's own encoding: it is
/// then refused, or declares other names. Java reads `\u000a` as a real line break, so control
/// characters are in octal.
fn text(text: &str) -> String {
    let (mut literal, mut is_split) = (String::from('"'), false);
    for (at, unit) in text.encode_utf16().enumerate() {
        // Not `+`, which the compiler would fold into one constant again.
        if at > 0 && at % UNITS_PER_LITERAL == 0 {
            literal += if is_split { "\").concat(\"" } else { "\".concat(\"" };
            is_split = true;
        }
        _ = match unit {
            0x22 | 0x5c => write!(literal, "\\{}", char::from(unit as u8)),
            0x20..0x7f => write!(literal, "{}", char::from(unit as u8)),
            ..0x80 => write!(literal, "\\{unit:03o}"),
            _ => write!(literal, "\\u{unit:04x}"),
        };
    }
    literal + if is_split { "\")" } else { "\"" }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Text(content) => text(content),
        Value::Int(number) => format!("{number}L"),
        Value::List(items) => format!(
            "Arrays.asList(new Object[] {{{}}})",
            items.iter().map(literal).collect::<Vec<_>>().join(", ")
        ),
        Value::Nested(fields) => format!(
            "table({})",
            fields
                .iter()
                .map(|(name, value)| format!("{}, {}", text(name), literal(value)))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        _ => value.to_string(),
    }
}

fn arguments(table: &Table) -> String {
    if table.is_empty() { "null".into() } else { literal(&table.into()) }
}

fn declaration(command: &Command) -> Option<String> {
    Some(match command {
        Command::DeclareExchange(exchange) => format!(
            "channel.exchangeDeclare({}, {}, {}, {}, {}, {});",
            text(&exchange.name),
            text(exchange.kind.as_str()),
            exchange.durable,
            exchange.auto_delete,
            exchange.internal,
            arguments(&exchange.arguments)
        ),
        Command::DeclareQueue(queue) => format!(
            "channel.queueDeclare({}, {}, {}, {}, {});",
            text(&queue.name),
            queue.durable,
            queue.exclusive,
            queue.auto_delete,
            arguments(&queue.arguments)
        ),
        Command::Bind(binding) => bind(binding, text),
        _ => return None,
    })
}

fn publish(message: &Message) -> String {
    let properties = [
        (!message.headers.is_empty()).then(|| format!(".headers({})", arguments(&message.headers))),
        message.persistent.then(|| ".deliveryMode(2)".into()),
        message.priority.map(|priority| format!(".priority({priority})")),
        message.expiration.as_deref().map(|millis| format!(".expiration({})", text(millis))),
        super::timestamp(message).map(|seconds| format!(".timestamp(new Date({seconds}L * 1000))")),
    ];
    let others = super::properties(message)
        .map(|([_, name, _], message)| format!(".{name}({})", text(&message)));
    let properties: String = properties.into_iter().flatten().chain(others).collect();
    format!(
        "channel.basicPublish({}, {}, {}, properties(){properties}.build(), utf8({}));",
        copy(&message.exchange),
        text(&message.routing_key),
        message.mandatory,
        text(&message.body)
    )
}
