//! Prints a document, leaving out what is usual. Reading that back gives the same, but for positions.

use super::clients::usual_id;
use super::statement::NOT_ARGUMENTS;
use super::tokens::{pair, word};
use crate::document::{
    Behaviour, Client, Consumer, Document, Omitted, Origin, Producer, Role, Stomp, Vhost,
};
use crate::topology::{
    Destination, Exchange, Extras, Frame, Message, Name, Policy, Set, Table, Value,
};

/// The text form of a document. It leaves out the positions of the nodes.
pub fn write(document: &Document) -> String {
    let mut text = Text::default();
    if !document.title.is_empty() {
        text.line("title").name(&document.title);
    }
    for vhost in &document.vhosts {
        if document.vhosts.len() > 1
            || &*vhost.name != Vhost::DEFAULT
            || vhost.extras.iter().next().is_some()
        {
            text.paragraph().line("vhost").name(&vhost.name).extras(&vhost.extras);
        }
        text.origin(&vhost.origin);
        text.queues = vhost.queues.iter().map(|it| it.name.clone()).collect();
        text.exchanges = vhost.exchanges.iter().map(|it| it.name.clone()).collect();
        text.topology(vhost);
        text.paragraph();
        if let Some(name) = &vhost.stomp_topic_exchange {
            text.line("set stomp.default_topic_exchange").name(name);
        }
        for client in vhost.clients.iter() {
            text.client(client);
        }
        text.paragraph();
        for message in vhost.messages.iter() {
            text.line("publish").name(&message.exchange).message(message);
        }
    }
    if text.written.is_empty() { text.written } else { text.written + "\n" }
}

#[derive(Default)]
struct Text {
    written: String,
    wants_gap: bool,
    queues: Set<Name>,
    exchanges: Set<Name>,
}

impl Text {
    fn paragraph(&mut self) -> &mut Text {
        self.wants_gap = true;
        self
    }

    fn line(&mut self, keyword: &str) -> &mut Text {
        let wants_gap = std::mem::take(&mut self.wants_gap);
        if !self.written.is_empty() {
            self.written += if wants_gap { "\n\n" } else { "\n" };
        }
        self.written += keyword;
        self
    }

    fn flag(&mut self, is_set: bool, text: &str) -> &mut Text {
        if is_set {
            self.written.push(' ');
            self.written += text;
        }
        self
    }

    fn name(&mut self, name: &str) -> &mut Text {
        self.flag(true, &word(name))
    }

    fn number(&mut self, name: &str, value: i64, usual: i64) -> &mut Text {
        self.flag(value != usual, &format!("{name}={value}"))
    }

    /// For an option that is read as a string whatever it looks like.
    fn text(&mut self, name: &str, text: Option<&str>) -> &mut Text {
        let Some(text) = text else { return self };
        let typed = Value::from_typed(text);
        let is_plain = matches!(typed, Value::Int(_) | Value::Bool(_)) && typed.to_string() == text;
        self.flag(true, &pair(name, &if is_plain { typed } else { text.into() }))
    }

    /// A name that is also one of the statement's `options` is quoted.
    fn table(&mut self, table: &Table, options: &[&str]) -> &mut Text {
        let reserved = [options, &NOT_ARGUMENTS].concat();
        for (name, value) in table.iter() {
            self.flag(true, &pair(&pair_name(name, &reserved), value));
        }
        self
    }

    fn marked(&mut self, name: &str, value: &Value) {
        let spelt = word(name);
        self.flag(true, &pair(&format!("@{spelt}"), value));
    }

    fn extras(&mut self, extras: &Extras) {
        for (name, value) in extras.iter() {
            self.marked(name, value);
        }
    }

    fn arrow(&mut self, destination: &Destination) -> &mut Text {
        let name = destination.name();
        let reads_as_exchange = !self.queues.contains(name)
            && (self.exchanges.contains(name) || Exchange::is_predeclared(name));
        let is_misread = reads_as_exchange != matches!(destination, Destination::Exchange(_));
        self.flag(true, "->").flag(is_misread, &format!("({})", destination.type_name())).name(name)
    }

    fn topology(&mut self, vhost: &Vhost) {
        self.paragraph();
        for exchange in vhost.exchanges.iter() {
            let name = exchange.kind.as_str();
            // Without quotes, the reader takes any other type for a typo.
            let kind = if exchange.kind.is_built_in() || name.starts_with("x-") {
                word(name)
            } else {
                Value::from(name).to_string()
            };
            self.line("exchange")
                .name(&exchange.name)
                .flag(true, &kind)
                .flag(!exchange.durable, "transient")
                .flag(exchange.auto_delete, "auto-delete");
            self.flag(exchange.internal, "internal")
                .table(&exchange.arguments, &[])
                .extras(&exchange.extras);
        }
        for queue in vhost.queues.iter() {
            self.line("queue")
                .name(&queue.name)
                .flag(!queue.durable, "transient")
                .flag(queue.auto_delete, "auto-delete");
            self.flag(queue.exclusive, "exclusive")
                .table(&queue.arguments, &[])
                .extras(&queue.extras);
        }
        self.paragraph();
        for binding in vhost.bindings.iter() {
            self.line("bind")
                .name(&binding.source)
                .arrow(&binding.destination)
                .flag(!binding.key.is_empty(), &word(&binding.key))
                .flag(binding.lacks_key && binding.key.is_empty(), "routing_key=null")
                .table(&binding.arguments, &[])
                .extras(&binding.extras);
        }
        self.paragraph();
        for policy in vhost.policies.iter() {
            self.line("policy").policy(policy);
        }
    }

    fn policy(&mut self, policy: &Policy) {
        self.name(&policy.name)
            .name(&policy.pattern)
            .text("apply-to", Some(&*policy.apply_to).filter(|it| *it != "all"))
            .number("priority", policy.priority, 0)
            .table(&policy.definition, &["apply-to", "priority"])
            .extras(&policy.extras);
    }

    fn origin(&mut self, origin: &Origin) {
        if let Some(version) = origin.exported_by {
            self.line("exported-by").name(&version.to_string());
        }
        for omitted in &origin.omitted {
            self.line("omitted").name(omitted.kind());
            match omitted {
                Omitted::OperatorPolicy(policy) => self.policy(policy),
                Omitted::Shovel { name, source: Some(source) } => {
                    self.name(name).text(source.type_name(), Some(source.name()));
                }
                Omitted::Shovel { name, source: None }
                | Omitted::FederationUpstream { name }
                | Omitted::TopicPermission { exchange: name } => {
                    self.name(name);
                }
            }
        }
    }

    fn message(&mut self, message: &Message) {
        self.flag(
            !message.routing_key.is_empty() || message.mandatory || message.persistent,
            &word(&message.routing_key),
        );
        self.table(&message.headers, &["body", "priority", "expiration"])
            .flag(message.mandatory, "mandatory")
            .flag(message.persistent, "persistent");
        self.number("priority", message.priority.map_or(-1, i64::from), -1)
            .text("expiration", message.expiration.as_deref());
        for (name, value) in message.properties.iter() {
            self.marked(name, value);
        }
        self.text("body", Some(&*message.body).filter(|body| !body.is_empty()));
    }

    fn client(&mut self, client: &Client) {
        self.line(client.id().kind.as_str()).name(&client.name);
        match &client.role {
            Role::Producer(producer) => self.producer(client, producer),
            Role::Consumer(consumer) => {
                _ = self.consumer(consumer).flag(!client.is_connected, "disconnected")
            }
            Role::Stomp(stomp) => {
                self.flag(!client.is_connected, "disconnected").stomp(&client.name, stomp)
            }
        }
    }

    fn producer(&mut self, client: &Client, producer: &Producer) {
        let usual = Producer::default();
        if let Some(target) = &producer.target {
            self.arrow(target);
        }
        self.number("every", producer.every.map_or(0, u64::cast_signed), 0)
            .number("burst", producer.burst.into(), usual.burst.into())
            .flag(!client.is_connected, "stopped");
        if producer.messages != usual.messages {
            for message in &producer.messages {
                self.line("send").name(&client.name).message(message);
            }
        }
    }

    fn consumer(&mut self, consumer: &Consumer) -> &mut Text {
        if let Some(queue) = &consumer.queue {
            self.name(queue);
        }
        self.number("prefetch", consumer.prefetch.into(), 0).number(
            "work",
            consumer.work.cast_signed(),
            Consumer::default().work.cast_signed(),
        );
        self.text(
            "behaviour",
            (consumer.behaviour != Behaviour::Ack).then(|| consumer.behaviour.name()),
        )
        .number("reject-every", consumer.reject_every.into(), 1);
        self.text("reject-key", consumer.reject_key.as_deref())
            .flag(consumer.requeue, "requeue")
            .number("priority", consumer.priority, 0)
            .flag(consumer.exclusive, "exclusive")
    }

    fn stomp(&mut self, name: &str, stomp: &Stomp) {
        for (at, frame) in stomp.subscriptions.iter().enumerate() {
            self.line("subscribe").name(name).frame(frame, Some(usual_id(at)));
        }
        if stomp.send != Stomp::default().send {
            self.line("send").name(name).frame(&stomp.send, None);
        }
    }

    fn frame(&mut self, frame: &Frame, usual_id: Option<String>) {
        let first = |wanted: &str| frame.headers.iter().position(|(name, _)| name == wanted);
        let (destination, id) = (first("destination"), first("id"));
        let usual_place = destination.map_or(0, |at| at + 1);
        for (at, (name, value)) in frame.headers.iter().enumerate() {
            if Some(at) == destination {
                self.name(value);
            } else if Some(at) != id {
                self.text(&pair_name(name, &["body", "id"]), Some(value));
            } else if at != usual_place || usual_id.as_ref() != Some(value) {
                self.text("id", Some(value));
            }
        }
        self.flag(usual_id.is_some() && id.is_none(), "id=null")
            .text("body", Some(&*frame.body).filter(|body| !body.is_empty()));
    }
}

fn pair_name(name: &str, options: &[&str]) -> String {
    if options.iter().any(|option| option.eq_ignore_ascii_case(name)) {
        Value::from(name).to_string()
    } else {
        word(name)
    }
}
