//! The sentences of a diff. All that a user wrote stands in curly quotes.

use super::entities::{Change, Entity, Field};
use super::routes::{Direction, Fate, RouteChange};
use super::search::Doubt;
use crate::analysis::Finding;
use crate::topology::{
    Binding, Destination, Message, Name, Policy, PolicyId, Queue, Value, duration, listed,
};

pub const OTHER_SETTINGS: &str = "It has other settings.";

fn quoted(text: &str) -> String {
    format!("“{text}”")
}

/// `shown` is the example, or one that fares the same and reads better.
pub fn route(row: &RouteChange, shown: &Message, is_published: bool) -> String {
    let [old, new] = &row.fates;
    let is_lost = row.direction == Direction::Lost;
    let (having, lacking) = if is_lost { (old, new) } else { (new, old) };
    let gets = match (is_lost, having.queues.binary_search(&row.queue).is_ok()) {
        (true, true) => "no longer gets",
        (true, false) => "can no longer get",
        (false, true) => "now gets",
        (false, false) => "can now get",
    };
    let what = such_as(shown, is_published);
    let (queue, exchange) = (quoted(&row.queue), quoted(&row.example.exchange));
    let mut text = format!("{queue} {gets} {what} from {exchange}");
    match lacking.wait {
        Some(wait) if is_lost => text += &format!(" at once: they wait for {}", duration(wait)),
        Some(wait) => text += &format!(" at once: they waited for {}", duration(wait)),
        None if lacking.is_refused && is_lost => text += ", to which clients can no longer publish",
        None if lacking.is_refused => text += ", to which clients could not publish",
        None => {}
    }
    text.push('.');
    if is_lost && !new.is_refused && new.wait.is_none() && !new.queues.is_empty() {
        text += &now_reaches(new);
    }
    if old.is_hashed || new.is_hashed {
        text += " On a broker, the keys that a hash sends there depend on the order of binding.";
    }
    text
}

pub fn now_reaches(fate: &Fate) -> String {
    format!(" That example now reaches {}.", queues(fate))
}

fn such_as(example: &Message, is_published: bool) -> String {
    let noun = if is_published { "messages" } else { "dead letters" };
    let (key, headers) = (quoted(&example.routing_key), quoted(&example.headers.to_string()));
    match (example.routing_key.is_empty(), example.headers.is_empty()) {
        (true, true) => format!("{noun} such as one with the empty key"),
        (true, false) => format!("{noun} with headers such as {headers}"),
        (false, true) if is_published => format!("keys such as {key}"),
        (false, true) => format!("{noun} with keys such as {key}"),
        (false, false) => {
            format!("{noun} such as one with the key {key} and the headers {headers}")
        }
    }
}

fn queues(fate: &Fate) -> String {
    match fate.queues.len() {
        0 => "no queue".into(),
        1..=5 => listed(&fate.queues.iter().map(|name| quoted(name)).collect::<Vec<_>>()),
        count => format!("{count} queues"),
    }
}

pub fn undecided(direction: Direction, ends: Option<&(Name, Name)>, doubt: &Doubt) -> String {
    let Some((exchange, queue)) = ends else {
        return format!("More routes may be {}: there are too many to search.", direction.name());
    };
    let why = match doubt {
        Doubt::Budget => "the bindings are too intricate to search".into(),
        Doubt::KeyTooLong => "the only example found has a key of over 255 bytes".into(),
        Doubt::Plugin(name) => format!("the type of {} is not simulated", quoted(name)),
        Doubt::Hash(name) => format!("that depends on the hash of {}", quoted(name)),
        Doubt::Chance(name) => format!("that depends on the random pick of {}", quoted(name)),
        Doubt::Policy(name) => format!("it is undecided which policy applies to {}", quoted(name)),
        Doubt::Unread => "the pull could not read all".into(),
        Doubt::SpecialHeader => "a binding asks for a header that the broker itself acts on".into(),
    };
    let verb = if direction == Direction::Lost { "lose" } else { "gain" };
    format!("{} may {verb} messages from {}: {why}.", quoted(queue), quoted(exchange))
}

/// `key` is that with which the message came, if it keeps that.
pub fn rerouted(key: Option<&str>, old: &Fate, new: &Fate) -> String {
    let which = match key {
        Some("") => " with the empty key".into(),
        Some(key) => format!(" with keys such as {}", quoted(key)),
        None => String::new(),
    };
    format!("Its dead letters{which} now reach {}, and did reach {}.", queues(new), queues(old))
}

/// It follows "the".
fn named(entity: &Entity) -> String {
    match entity {
        Entity::Vhost(name) => format!("vhost {}", quoted(name)),
        Entity::Node(id) => format!("{} {}", id.kind.noun(), quoted(&id.name)),
        Entity::Policy(id) => policy(id),
        Entity::Binding(it) => binding(it),
        Entity::Expectation(_) => format!("expectation {}", quoted(&entity.name())),
    }
}

fn policy(id: &PolicyId) -> String {
    format!("{} {}", id.noun(), quoted(&id.name))
}

fn binding(binding: &Binding) -> String {
    let to = match &binding.destination {
        Destination::Queue(name) => quoted(name),
        Destination::Exchange(name) => format!("the exchange {}", quoted(name)),
    };
    let mut terms = Vec::new();
    if binding.lacks_key {
        terms.push("no key".into());
    } else if !binding.key.is_empty() {
        terms.push(format!("the key {}", quoted(&binding.key)));
    }
    if !binding.arguments.is_empty() {
        terms.push(quoted(&binding.arguments.to_string()));
    }
    let with = if terms.is_empty() { "" } else { " with " };
    format!("binding from {} to {to}{with}{}", quoted(&binding.source), listed(&terms))
}

pub fn one_sided(change: Change, entity: &Entity) -> String {
    format!("The {} is {}.", named(entity), change.name())
}

pub fn changed(entity: &Entity, fields: &[Field], effects: &[String]) -> String {
    let mut text = format!("The {} changes", named(entity));
    for (number, field) in fields.iter().enumerate() {
        text += if number == 0 { ": " } else { "; " };
        text += &field_change(field);
    }
    text.push('.');
    for sentence in effects {
        text.push(' ');
        text += sentence;
    }
    text
}

fn value(value: &Value) -> String {
    quoted(&value.to_typed())
}

fn field_change(field: &Field) -> String {
    let name = quoted(&field.name);
    match (&field.old, &field.new) {
        (Some(old), Some(new)) => format!("{name} goes from {} to {}", value(old), value(new)),
        (Some(old), None) => format!("{name} is no longer set, and was {}", value(old)),
        (None, Some(new)) => format!("{name} is now {}", value(new)),
        (None, None) => format!("{name} is not set"),
    }
}

/// `by` is the policy that gives the new value, if one does.
pub fn setting(setting: &Field, by: Option<&Policy>) -> String {
    let by = by.map(|it| format!(", by the {}", policy(&it.id()))).unwrap_or_default();
    let is_dead_letters = Queue::DEAD_LETTER_EXCHANGE.strip_prefix("x-") == Some(&setting.name);
    match (&setting.old, &setting.new) {
        (Some(old), None) if is_dead_letters => {
            format!("Its dead letters are now dropped, and went to {}.", value(old))
        }
        (Some(old), Some(new)) if is_dead_letters => {
            format!("Its dead letters now go to {} and not to {}{by}.", value(new), value(old))
        }
        (None, Some(new)) if is_dead_letters => {
            format!("Its dead letters now go to {}{by}.", value(new))
        }
        _ => format!("In effect, {}{by}.", field_change(setting)),
    }
}

/// `is_hidden` says that the old one still matches.
pub fn other_policy(old: Option<PolicyId>, new: Option<PolicyId>, is_hidden: bool) -> String {
    match (old, new) {
        (Some(old), Some(new)) if is_hidden => {
            format!("The {} now hides {}.", policy(&new), quoted(&old.name))
        }
        (Some(old), Some(new)) => {
            format!("The {} now applies in place of {}.", policy(&new), quoted(&old.name))
        }
        (Some(old), None) => format!("The {} no longer applies.", policy(&old)),
        (None, Some(new)) => format!("The {} now applies.", policy(&new)),
        (None, None) => "No policy applies.".into(),
    }
}

pub fn finding(finding: &Finding) -> String {
    let (severity, code) = (finding.severity.name(), finding.code.name());
    format!("{severity}[{code}] {}: {}", quoted(&finding.subject.to_string()), finding.message)
}

pub fn not_removed(entity: &Entity) -> String {
    let remedy = if matches!(entity, Entity::Binding(_)) { "Unbind" } else { "Delete" };
    format!("An import does not remove the {}. {remedy} it on the broker.", named(entity))
}

pub fn not_changed(entity: &Entity, fields: &[Field]) -> String {
    let names: Vec<String> = fields.iter().map(|field| quoted(&field.name)).collect();
    format!(
        "An import does not change {} of the {}. It has to be deleted first.",
        listed(&names),
        named(entity)
    )
}
