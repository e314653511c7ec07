//! A diff as JSON, for `hoplab diff --json` and for the page.

use super::search::Doubt;
use super::wording;
use super::{Change, Diff, Entity, EntityChange, Fate, Field, RouteChange, Undecided};
use crate::analysis::Finding;
use crate::formats::fields::{Object, list};
use crate::topology::{Name, Value};

/// The most queues that a row lists for one version. A fanout to n queues may have n rows.
const LISTED_QUEUES: usize = 50;

impl Diff {
    /// `docs/command-line.md` describes it.
    pub fn to_json(&self) -> Value {
        let leftovers = self
            .not_imported
            .iter()
            .map(|it| entity(it.change, &it.vhost, &it.entity).with("text", &*it.text));
        Object::default()
            .with("routes", list(self.routes.iter().map(route)))
            .with("entities", list(self.entities.iter().map(entity_change)))
            .with("undecided", list(self.undecided.iter().map(undecided)))
            .with("dead_letters", list(self.dead_letters.iter().map(route)))
            .with("findings", list(self.findings.iter().map(|(vhost, it)| finding(vhost, it))))
            .with("not_imported", list(leftovers))
            .into()
    }
}

fn route(row: &RouteChange) -> Object {
    let example = Object::default()
        .with("routing_key", &*row.example.routing_key)
        .with_any("headers", &row.example.headers);
    Object::default()
        .with("change", row.direction.name())
        .with("vhost", &*row.vhost)
        .with("exchange", &*row.example.exchange)
        .with("queue", &*row.queue)
        .with("example", example)
        .with("old", fate(&row.fates[0], &row.queue))
        .with("new", fate(&row.fates[1], &row.queue))
        .with("text", &*row.text)
}

fn fate(fate: &Fate, queue: &Name) -> Object {
    let left_off = fate.queues.len().saturating_sub(LISTED_QUEUES);
    Object::default()
        .with("queues", some_of(&fate.queues, queue))
        .unless("more_queues", left_off as i64, 0)
        .with_any("by_chance", some_of(&fate.by_chance, queue))
        .with_some("delayed_ms", fate.wait.map(u64::cast_signed))
        .with_any("hashed", fate.is_hashed)
        .with_any("refused", fate.is_refused)
}

/// The first of these sorted names. The row's own queue is never left off.
fn some_of(names: &[Name], own: &Name) -> Value {
    let mut listed: Vec<&str> = names.iter().take(LISTED_QUEUES).map(|name| &**name).collect();
    if names.binary_search(own).is_ok_and(|at| at >= LISTED_QUEUES) {
        listed[LISTED_QUEUES - 1] = own;
    }
    list(listed)
}

fn entity(change: Change, vhost: &str, entity: &Entity) -> Object {
    let object = Object::default()
        .with("change", change.name())
        .with("kind", entity.kind())
        .with("vhost", vhost)
        .with("name", &*entity.name());
    let Entity::Binding(binding) = entity else { return object };
    object
        .with("source", &*binding.source)
        .with("destination", &**binding.destination.name())
        .with("destination_type", binding.destination.type_name())
        .with("routing_key", &*binding.key)
        .with_any("arguments", &binding.arguments)
}

fn entity_change(row: &EntityChange) -> Object {
    entity(row.change, &row.vhost, &row.entity)
        .with_any("fields", list(row.fields.iter().map(field)))
        .with_any("settings", list(row.settings.iter().map(field)))
        .with("text", &*row.text)
}

fn field(field: &Field) -> Object {
    Object::default()
        .with("name", &*field.name)
        .with_some("old", field.old.clone())
        .with_some("new", field.new.clone())
}

fn undecided(row: &Undecided) -> Object {
    let (cause, at) = match &row.doubt {
        Doubt::Budget => ("budget", None),
        Doubt::Unread => ("unread", None),
        Doubt::KeyTooLong => ("long-key", None),
        Doubt::SpecialHeader => ("special-header", None),
        Doubt::Plugin(exchange) => ("plugin", Some(exchange)),
        Doubt::Hash(exchange) => ("hash", Some(exchange)),
        Doubt::Chance(exchange) => ("random", Some(exchange)),
        Doubt::Policy(exchange) => ("policy", Some(exchange)),
    };
    Object::default()
        .with("change", row.direction.name())
        .with("vhost", &*row.vhost)
        .with_some("exchange", row.ends.as_ref().map(|(exchange, _)| &**exchange))
        .with_some("queue", row.ends.as_ref().map(|(_, queue)| &**queue))
        .with("cause", cause)
        .with_some("at", at.map(|exchange| &**exchange))
        .with("text", &*row.text)
}

fn finding(vhost: &str, finding: &Finding) -> Object {
    Object::default()
        .with("code", finding.code.name())
        .with("severity", finding.severity.name())
        .with("vhost", vhost)
        .with("subject", &*finding.subject.to_string())
        .with_some("example", finding.example.as_ref().map(|it| Object::default().message(it)))
        .with("message", &*finding.message)
        .with("text", &*wording::finding(finding))
}
