//! All that Compare shows in the page, finished, so that the editor's wasm needs little code for it.

use super::search::Budget;
use super::sides::Side;
use super::{Change, Diff, Direction, Entity, EntityChange, Fate, RouteChange, entities, wording};
use crate::analysis::Severity;
use crate::document::{Document, Vhost, VhostError};
use crate::exchange_types::headers::X_MATCH;
use crate::formats::fields::{Object, list};
use crate::formats::{Import, definitions, write_message};
use crate::topology::{Binding, Kind, Name, NodeId, Set, Value, duration, listed, plural};
use std::rc::Rc;

/// The page stands still while it searches, and does so after each edit.
const BUDGET: Budget = Budget(30_000_000);
/// The most entries of one list.
const MAX_ENTRIES: usize = 500;
/// The most parts that are marked for each kind of change. More removed ones would bury the diagram.
const MAX_MARKS: usize = 500;

/// Compares the vhost `name` of the open document, `new`, with that of `old`.
///
/// The answer has a `summary`, and `lists` of `entries`. `added`, `changed` and `removed` are each
/// a document of just those parts, if there are any.
pub fn answer(mut old: Document, new: Document, name: &str) -> Result<Value, VhostError> {
    let after = new.vhost(name)?.clone();
    let mut remarks = Vec::new();
    // The export of one vhost seldom says what that was called.
    if let ([only], [_]) = (&mut old.vhosts[..], &new.vhosts[..])
        && only.name != after.name
    {
        remarks.push(format!("Its vhost “{}” is compared with “{name}”.", only.name));
        Rc::make_mut(only).name = after.name.clone();
    }
    remarks.extend(other_vhosts(&old, &new, name));
    let before = old.vhost(name).map_or_else(|_| Rc::new(Vhost::new(name)), Rc::clone);
    let diff = Diff::within(&Import::from(old), &Import::from(new), Some(name), BUDGET)?;

    let mut answer = Object::default().with("lists", list(lists(&diff)));
    for (change, vhost) in
        [(Change::Added, &after), (Change::Changed, &after), (Change::Removed, &before)]
    {
        let rows = diff.entities.iter().filter(|it| it.change == change);
        let drawn: Vec<_> = rows.filter(|it| node_of(&it.entity).is_some()).collect();
        if drawn.len() > MAX_MARKS {
            remarks.push(format!(
                "The canvas marks {MAX_MARKS} of the {} {} parts.",
                drawn.len(),
                change.name()
            ));
        }
        if !drawn.is_empty() {
            let vhosts = vec![Rc::new(parts(vhost, &drawn[..drawn.len().min(MAX_MARKS)]))];
            let json = definitions::write(&Document { vhosts, ..Document::default() }).to_string();
            answer = answer.with(change.name(), &*json);
        }
    }
    remarks.insert(0, summary(&diff));
    Ok(answer.with("summary", &*remarks.join(" ")).into())
}

fn other_vhosts(old: &Document, new: &Document, shown: &str) -> Option<String> {
    let names: Set<Name> = new.vhosts.iter().chain(&old.vhosts).map(|it| it.name.clone()).collect();
    let differs = |name: &&Name| {
        let ([before, after], _) = Side::pair(old, new, name);
        !entities::compare(&before, &after, Default::default()).is_empty()
    };
    let others = names.iter().filter(|name| ***name != *shown).filter(differs);
    let others: Vec<_> = others.map(|name| format!("“{name}”")).collect();
    (!others.is_empty()).then(|| format!("Other vhosts that differ: {}.", listed(&others)))
}

fn routes(diff: &Diff, direction: Direction) -> impl Iterator<Item = &RouteChange> {
    diff.routes.iter().chain(&diff.dead_letters).filter(move |it| it.direction == direction)
}

fn summary(diff: &Diff) -> String {
    if !diff.has_difference() {
        return "No difference.".into();
    }
    let [lost, gained] = [Direction::Lost, Direction::Gained].map(|it| routes(diff, it).count());
    let routes = match (lost, gained, diff.undecided.len()) {
        (0, 0, 0) => "No route is lost or gained".into(),
        (_, _, 0) => format!("{} lost, {gained} gained", plural(lost, "route")),
        (_, _, open) => {
            format!("{} lost, {gained} gained, {open} undecided", plural(lost, "route"))
        }
    };
    let mut counts = Vec::new();
    for (change, sign) in [(Change::Added, "+"), (Change::Removed, "−"), (Change::Changed, "Δ")]
    {
        let count = diff.entities.iter().filter(|it| it.change == change).count();
        if count > 0 {
            counts.push(format!("{count} {} ({sign})", change.name()));
        }
    }
    if counts.is_empty() {
        format!("{routes}.")
    } else {
        format!("{routes}. Parts: {}.", counts.join(", "))
    }
}

/// Those that have entries, with what happens to messages first.
fn lists(diff: &Diff) -> Vec<Object> {
    let findings = diff.findings.iter().filter(|(_, it)| it.severity > Severity::Note);
    let findings = findings.map(|(_, it)| {
        Object::default().with("text", &*it.message).with("title", &*it.subject.to_string())
    });
    let undecided = diff.undecided.iter().map(|it| {
        let ends = it.ends.as_ref().map(|(exchange, queue)| format!("{exchange} → {queue}"));
        Object::default().with_some("title", ends.as_deref()).with("text", &*it.text)
    });
    let of = |direction| routes(diff, direction).map(route).collect();
    let all: [(&str, Vec<Object>); 5] = [
        ("Lost routes", of(Direction::Lost)),
        ("Gained routes", of(Direction::Gained)),
        ("Undecided", undecided.collect()),
        ("Parts", diff.entities.iter().map(part).collect()),
        ("New problems", findings.collect()),
    ];
    let mut lists = Vec::new();
    for (title, mut entries) in all.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        let heading = match entries.len() {
            count @ ..=MAX_ENTRIES => format!("{title} ({count})"),
            count => format!("{title} (the first {MAX_ENTRIES} of {count})"),
        };
        entries.truncate(MAX_ENTRIES);
        lists.push(Object::default().with("heading", &*heading).with("entries", list(entries)));
    }
    lists
}

fn route(row: &RouteChange) -> Object {
    let [before, now] = &row.fates;
    let change = if row.direction == Direction::Lost { Change::Removed } else { Change::Added };
    let example = (!now.is_refused).then(|| write_message(&row.example));
    // The fates say the rest better than a further sentence does.
    let what = row.text.replace(&wording::now_reaches(now), "");
    let text = format!("{what}\nBefore: {}.\nNow: {}.", fate(before), fate(now));
    Object::default()
        .with("change", change.name())
        .with("title", &*format!("{} → {}", row.example.exchange, row.queue))
        .with("text", &*text)
        .with_some("example", example.as_deref())
        .with("kind", Kind::Queue.as_str())
        .with("name", &*row.queue)
}

fn fate(fate: &Fate) -> String {
    let mut ends = Vec::new();
    if !fate.queues.is_empty() {
        ends.push(listed(&fate.queues));
    }
    if !fate.by_chance.is_empty() {
        ends.push(format!("by chance {}", listed(&fate.by_chance)));
    }
    ends.extend(fate.wait.map(|wait| format!("held for {}", duration(wait))));
    match ends.is_empty() {
        true if fate.is_refused => "refused".into(),
        true => "no queue".into(),
        false => ends.join("; "),
    }
}

fn part(row: &EntityChange) -> Object {
    let node = node_of(&row.entity);
    Object::default()
        .with("change", row.change.name())
        .with("title", &*row.entity.name())
        .with("text", &*row.text)
        .with_some("kind", node.as_ref().map(|it| it.kind.as_str()))
        .with_some("name", node.as_ref().map(|it| &*it.name))
}

/// Where to look for it on the canvas.
fn node_of(entity: &Entity) -> Option<NodeId> {
    match entity {
        Entity::Node(id) => Some(id.clone()),
        Entity::Binding(binding) => Some((&binding.destination).into()),
        Entity::Vhost(_) | Entity::Policy(_) | Entity::Expectation(_) => None,
    }
}

/// A vhost of just these parts of `whole`.
fn parts(whole: &Vhost, rows: &[&EntityChange]) -> Vhost {
    let mut nodes = Set::<NodeId>::default();
    let mut bindings = Set::<Binding>::default();
    for row in rows {
        match &row.entity {
            Entity::Node(id) => drop(nodes.insert(id.clone())),
            Entity::Binding(binding) => drop(bindings.insert(in_one_spelling(binding))),
            Entity::Vhost(_) | Entity::Policy(_) | Entity::Expectation(_) => {}
        }
    }
    let mut parts = Vhost::new(&whole.name);
    (parts.exchanges, parts.queues) = (whole.exchanges.clone(), whole.queues.clone());
    (parts.bindings, parts.clients) = (whole.bindings.clone(), whole.clients.clone());
    parts.exchanges.remove_where(|it| !nodes.contains(&Kind::Exchange.named(&it.name)));
    parts.queues.remove_where(|it| !nodes.contains(&Kind::Queue.named(&it.name)));
    parts.clients.remove_where(|it| !nodes.contains(&it.id()));
    parts.bindings.remove_where(|it| !bindings.contains(&in_one_spelling(it)));
    parts
}

/// A diff respells bindings, and the canvas knows them as they are written.
fn in_one_spelling(binding: &Binding) -> Binding {
    let mut binding = Binding { lacks_key: false, ..binding.clone() };
    if binding.arguments.text(X_MATCH) == Some("all") {
        binding.arguments.remove(X_MATCH);
    }
    binding
}
