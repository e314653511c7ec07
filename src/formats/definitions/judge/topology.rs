//! Exchanges, policies, queues and bindings.
//!
//! An import goes past the channel, and so past some of the checks that a client meets: it takes
//! any name, for one. So the broker's rules are asked about a stand-in that has only the rest.

use super::expected::fits;
use super::{Entry, Judge, spelling};
use crate::broker::policy::check_policy;
use crate::broker::{Broker, Command, Config, Refusal, rules};
use crate::document::Vhost;
use crate::explain::nearest_name;
use crate::formats::definitions::json::fields_of;
use crate::formats::definitions::queue_types::{self, ARGUMENT};
use crate::formats::remarks::{Cause, Expected, Remark};
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, Kind, MAX_NAME_BYTES, Name, Policy, Queue, Table,
    Value,
};
use std::rc::Rc;

const STAND_IN: &str = "stand-in";
/// The plugins' types that are common enough for a near miss to be a slip.
const PLUGIN_TYPES: [&str; 5] =
    ["x-delayed-message", "x-consistent-hash", "x-recent-history", "x-modulus-hash", "x-random"];
/// A stream is not made if one of these is out of its range, but the import goes on.
const STREAM_SIZES: [&str; 2] = ["x-stream-filter-size-bytes", "x-stream-max-segment-size-bytes"];

impl<'a> Judge<'a> {
    pub(super) fn exchange(&mut self, entry: &Entry<'a>) {
        let name = entry.text("name");
        if name.is_some_and(|name| name.is_empty() || name.starts_with("amq.")) {
            if !self.is_of_one_vhost && entry.get("vhost").is_none() {
                self.remark(entry, Cause::Missing("vhost", Expected::Text));
            }
            return;
        }
        self.require_vhost(entry);
        // An import passes over what exists.
        if name.is_some_and(|name| self.made(entry).exchanges.contains_key(name)) {
            return;
        }
        self.check_lax_name(entry);
        for flag in ["durable", "auto_delete", "internal"] {
            if entry.get(flag).is_some_and(|value| !fits(value, Expected::Flag)) {
                self.remark(entry, Cause::OddFlag(flag));
            }
        }
        let mut arguments = self.arguments(entry);
        arguments.remove(Exchange::ALTERNATE);
        self.require(entry, "type", Expected::ExchangeType);
        let exchange = entry
            .text("type")
            .map(|kind| Rc::new(Exchange { arguments, ..Exchange::new(STAND_IN, kind.into()) }));
        if let Some(cause) = exchange.as_deref().and_then(exchange_fault) {
            self.remark(entry, cause);
        }
        if let Some(name) = name {
            self.made(entry).exchanges.insert(name, exchange);
        }
    }

    pub(super) fn policy(&mut self, entry: &Entry<'a>) {
        self.require_vhost(entry);
        if self.require(entry, "name", Expected::Word) && entry.text("name").is_none() {
            self.remark(entry, Cause::Unusable("name", Expected::Text));
        }
        self.allow(entry, "priority", Expected::Number);
        self.allow(entry, "apply-to", Expected::Text);
        self.require(entry, "pattern", Expected::Text);
        if self.require(entry, "definition", Expected::Object) {
            self.check_policy(entry, entry.text("pattern").unwrap_or_default());
        }
    }

    /// Asks the broker's rules about the entry's `definition` and `apply-to`, with this pattern.
    pub(super) fn check_policy(&mut self, entry: &Entry<'a>, pattern: &str) {
        let definition = entry.get("definition").map_or(&[][..], fields_of);
        let policy = Policy {
            is_operator: entry.section == "parameters",
            apply_to: entry.text("apply-to").unwrap_or("all").into(),
            definition: Table::from_fields(definition.to_vec()),
            ..Policy::new(STAND_IN, pattern)
        };
        if definition.iter().any(|(key, _)| key.starts_with("ha-")) {
            self.remark(entry, Cause::Mirroring);
        } else if let Err(refusal) = check_policy(&policy, &Config::for_documents()) {
            self.remark(entry, refused(refusal));
        }
    }

    pub(super) fn queue(&mut self, entry: &Entry<'a>) {
        self.require_vhost(entry);
        self.require(entry, "name", Expected::Text);
        let Some(name) = entry.text("name").filter(|name| !name.starts_with("amq.")) else {
            return;
        };
        if self.made(entry).queues.contains_key(name) {
            return;
        }
        self.check_line_break(entry);
        if name.is_empty() {
            self.remark(entry, Cause::EmptyName);
        }
        let has_flags = self.allow(entry, "durable", Expected::Flag)
            & self.allow(entry, "auto_delete", Expected::Flag);
        if let Some(Value::List(items)) = entry.get("arguments")
            && !items.is_empty()
        {
            self.remark(entry, Cause::Malformed("arguments", Expected::Object));
        }
        let queue = self.as_declared(entry);
        let kind = queue.arguments.text(ARGUMENT).unwrap_or("classic");
        if let Some(stated) = entry.text("type").and_then(queue_types::named)
            && stated != kind
        {
            self.remark(entry, Cause::TypeField { stated: stated.into(), made: kind.into() });
        }
        if entry.get("exclusive") == Some(&Value::Bool(true)) {
            let was_drawn = fields_of(self.file).iter().any(|(name, _)| name == "hoplab");
            self.remark(entry, Cause::Exclusive { was_drawn });
        }
        let made = self.made(entry);
        let limit = made.max_queues.filter(|limit| (0..=made.queues.len() as i64).contains(limit));
        match (queue_fault(&queue), limit) {
            (Some(cause), _) if cause.fails_import() => self.remark(entry, cause),
            (Some(cause), _) if has_flags => return self.remark(entry, cause),
            (_, Some(limit)) => return self.remark(entry, Cause::OverQueueLimit(limit)),
            _ => {}
        }
        self.made(entry).queues.insert(name, kind.into());
    }

    /// A stand-in, with the type that the vhost gives it if it names none.
    fn as_declared(&mut self, entry: &Entry<'a>) -> Queue {
        let mut queue = Queue {
            durable: entry.get("durable") != Some(&Value::Bool(false)),
            auto_delete: entry.get("auto_delete") == Some(&Value::Bool(true)),
            arguments: self.arguments(entry),
            ..Queue::new(STAND_IN)
        };
        let is_shared = entry.get("exclusive").is_none_or(|it| *it == Value::Bool(false));
        let can_be_replicated = queue.durable && !queue.auto_delete && is_shared;
        let default = self.made(entry).default_queue_type.filter(|it| *it != "undefined");
        match queue.arguments.get(ARGUMENT) {
            Some(stated) if stated.as_text() != Some("undefined") => {}
            None if !can_be_replicated => {}
            _ => queue.arguments.set(ARGUMENT, default.map(Value::from)),
        }
        queue
    }

    pub(super) fn binding(&mut self, entry: &Entry<'a>) {
        self.require_vhost(entry);
        let kinds = Expected::OneOf(&["queue", "exchange"]);
        let has_ends = self.require(entry, "source", Expected::Text)
            & self.require(entry, "destination", Expected::Text)
            & self.require(entry, "destination_type", kinds);
        self.allow(entry, "routing_key", Expected::Word);
        if let Some(Value::Bool(_)) = entry.get("routing_key") {
            self.remark(entry, Cause::Unusable("routing_key", Expected::Text));
        }
        let arguments = self.arguments(entry);
        let (Some(from), Some(to)) = (entry.text("source"), entry.text("destination")) else {
            return;
        };
        let key = entry.text("routing_key");
        let source = self.existing_exchange(entry, from);
        let queue_type = match entry.text("destination_type") {
            _ if !has_ends => None,
            Some("queue") => self.existing_queue(entry, to),
            _ => self.existing_exchange(entry, to).and(None),
        };
        let Some(source) = source else { return };
        if from.is_empty() {
            let cause = Cause::DefaultExchange { is_harmless: key == Some(to) };
            self.remarks.push(Remark { vhost: entry.vhost.clone(), subject: entry.place(), cause });
        } else if key.is_none() && needs_key(&source) {
            self.remark(entry, Cause::Missing("routing_key", Expected::Text));
        } else if let Err(refusal) = check_binding(source.clone(), key, arguments, queue_type) {
            self.remark(entry, refused(refusal));
        } else if key.is_none()
            && reads_key(&source)
            && !spelling::is_misspelt(entry, "routing_key")
        {
            self.remark(entry, Cause::NoKey);
        }
    }

    /// An end of a binding. If there is none, the import fails.
    fn existing_exchange(&mut self, binding: &Entry<'a>, name: &str) -> Option<Rc<Exchange>> {
        if let Some(exchange) = self.made(binding).exchanges.get(name) {
            return exchange.clone();
        }
        // Only the default vhost has these, and the second comes with a plugin.
        let is_for_reports = matches!(name, "amq.rabbitmq.log" | "amq.rabbitmq.event")
            && &*binding.vhost == Vhost::DEFAULT;
        let kind = match Exchange::predeclared().find(|it| *it.name == *name) {
            Some(built_in) => built_in.kind,
            None if is_for_reports => {
                if name == "amq.rabbitmq.log" {
                    self.remark(binding, Cause::LogExchangeAtBoot);
                }
                ExchangeType::Topic
            }
            None => {
                self.remark(binding, Cause::MissingEnd(Kind::Exchange.named(&name.into())));
                return None;
            }
        };
        Some(Rc::new(Exchange::new(STAND_IN, kind)))
    }

    /// The type of a binding's destination. If there is none, the import fails.
    fn existing_queue(&mut self, binding: &Entry<'a>, name: &str) -> Option<Name> {
        let kind = self.made(binding).queues.get(name).cloned();
        if name.starts_with("amq.") {
            self.remark(binding, Cause::ReservedQueue);
        } else if kind.is_none() {
            self.remark(binding, Cause::MissingEnd(Kind::Queue.named(&name.into())));
        }
        kind
    }

    /// Without those that only a client's AMQP could not carry.
    fn arguments(&mut self, entry: &Entry<'a>) -> Table {
        match entry.get("arguments") {
            Some(Value::List(items)) if items.is_empty() || entry.section == "queues" => {}
            Some(Value::List(_)) => {
                self.remark(entry, Cause::Unusable("arguments", Expected::Object))
            }
            _ => drop(self.allow(entry, "arguments", Expected::Object)),
        }
        let fields = entry.get("arguments").map_or(&[][..], fields_of);
        if let Some((name, _)) = fields.iter().find(|(_, value)| has_null(value)) {
            self.remark(entry, Cause::NullArgument(name.as_str().into()));
        }
        let kept = fields.iter().filter(|it| it.0.len() <= MAX_NAME_BYTES && !has_null(&it.1));
        Table::from_fields(kept.cloned().collect())
    }

    fn check_lax_name(&mut self, entry: &Entry<'a>) {
        if self.allow(entry, "name", Expected::Word) && entry.text("name").is_none() {
            self.remark(entry, Cause::Unusable("name", Expected::Text));
        }
        self.check_line_break(entry);
    }

    fn check_line_break(&mut self, entry: &Entry<'a>) {
        if entry.text("name").is_some_and(|name| name.contains(['\r', '\n'])) {
            self.remark(entry, Cause::LineBreak);
        }
    }
}

fn refused(refusal: Refusal) -> Cause {
    Cause::Refused(refusal.advice())
}

/// A type that starts with `x-` is taken to be that of some plugin.
fn exchange_fault(exchange: &Exchange) -> Option<Cause> {
    let typed = exchange.kind.as_str();
    if typed.starts_with("x-") && exchange.kind.plugin().is_none() {
        let known = PLUGIN_TYPES.map(Name::from);
        if let Some(meant) = nearest_name(typed, &mut known.iter()) {
            return Some(Cause::MisspeltType { typed: typed.into(), meant });
        }
    }
    rules::check_exchange(exchange, &Config::for_documents()).err().map(refused)
}

/// A wrong argument fails the import. What only the queue's type objects to does not.
fn queue_fault(queue: &Queue) -> Option<Cause> {
    let config = Config::for_documents();
    let refusal = rules::check_queue(queue, &config).err()?;
    let mut tame = Queue { arguments: queue.arguments.clone(), ..Queue::new(STAND_IN) };
    if queue.arguments.text(ARGUMENT) == Some("stream") {
        for size in STREAM_SIZES {
            if let Some(Value::Int(0..)) = tame.arguments.get(size) {
                tame.arguments.remove(size);
            }
        }
    }
    Some(match rules::check_queue(&tame, &config) {
        Ok(()) => Cause::QueueNotMade(refusal.advice()),
        Err(refusal) => refused(refusal),
    })
}

fn needs_key(exchange: &Exchange) -> bool {
    matches!(exchange.routing_type().as_str(), "x-consistent-hash" | "x-local-random")
}

fn reads_key(exchange: &Exchange) -> bool {
    exchange.routing_type().compares_keys()
}

/// `queue_type` is that of the destination, if it is a queue.
fn check_binding(
    source: Rc<Exchange>,
    key: Option<&str>,
    arguments: Table,
    queue_type: Option<Name>,
) -> Result<(), Refusal> {
    let key = key.filter(|key| key.len() <= MAX_NAME_BYTES).unwrap_or_default();
    let destination = match queue_type {
        Some(_) => Destination::Queue(STAND_IN.into()),
        None => Destination::Exchange(STAND_IN.into()),
    };
    let binding = Binding { arguments, ..Binding::new(STAND_IN, destination, key) };
    if source.kind.is_built_in() {
        return rules::check_binding(&binding, &source.kind);
    }
    // A plugin may also look at the destination, so this takes a whole broker.
    let mut queue = Queue::new(STAND_IN);
    queue.arguments.set(ARGUMENT, queue_type.as_deref().map(Value::from));
    let mut broker = Broker::new(Config::for_documents());
    for end in [Command::DeclareExchange(source), Command::DeclareQueue(Rc::new(queue))] {
        if broker.apply(end).refusal.is_some() {
            // That end has a remark of its own.
            return Ok(());
        }
    }
    broker.apply(Command::Bind(Rc::new(binding))).refusal.map_or(Ok(()), Err)
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(has_null),
        Value::Nested(fields) => fields.iter().any(|(_, value)| has_null(value)),
        _ => *value == Value::Null,
    }
}
