//! The changes that make a document what the author of its file meant.

use super::{Cause, Group, wording};
use crate::analysis::Subject;
use crate::document::{Change, Mend, Vhost};
use crate::formats::fields::{Fields, Object};
use crate::topology::{
    Binding, Exchange, Kind, NodeId, Policy, PolicyId, Queue, Set, Table, Value,
};
use std::rc::Rc;

const QUEUE_TYPE: &str = "x-queue-type";

/// Changes the fields of an entry, as a file has them.
type Edit<'a> = &'a dyn Fn(&mut Table);

pub(super) fn mend(group: &Group, vhost: &Vhost) -> Option<Mend> {
    let edited = |edit: Edit| edit_each(&group.subjects, vhost, edit);
    let changes = match &group.cause {
        Cause::NoKey => edited(&|_| {}),
        Cause::Misspelt { typed, meant } if &**meant != "vhost" => edited(&|entry| {
            let value = entry.remove(typed);
            entry.set(meant, value);
        }),
        Cause::OutsideArguments(name) => edited(&|entry| {
            let value = entry.remove(name);
            edit_table(entry, "arguments", &|arguments| arguments.set(name, value.clone()));
        }),
        Cause::TypeField { stated, .. } => edited(&|entry| {
            edit_table(entry, "arguments", &|arguments| arguments.insert(QUEUE_TYPE, &**stated));
        }),
        Cause::MisspeltType { meant, .. } => edited(&|entry| entry.insert("type", &**meant)),
        Cause::Mirroring => edited(&|entry| {
            edit_table(entry, "definition", &|definition| {
                let others = definition.iter().filter(|(key, _)| !key.starts_with("ha-"));
                *definition = others.map(|(key, value)| (key, value.clone())).collect();
            });
        }),
        _ => return None,
    };
    (!changes.is_empty()).then(|| Mend { label: wording::mend_label(&group.cause), changes })
}

fn edit_table(entry: &mut Table, field: &str, edit: Edit) {
    let mut table = table_of(entry.remove(field).unwrap_or(Value::Null));
    edit(&mut table);
    entry.insert(field, &table);
}

fn table_of(object: Value) -> Table {
    Fields::of(object).map(|mut fields| fields.rest()).unwrap_or_default()
}

/// What cannot be read after the edit is left as it is.
fn edit_each(subjects: &[Subject], vhost: &Vhost, edit: Edit) -> Vec<Change> {
    let edited = |written: Object| {
        let mut entry = table_of(written.into());
        edit(&mut entry);
        Fields::from(entry)
    };
    let mut nodes = Set::<NodeId>::default();
    let mut policies = Set::<PolicyId>::default();
    let mut bindings = Set::<Rc<Binding>>::default();
    for subject in subjects {
        match subject {
            Subject::Node(node) => drop(nodes.insert(node.clone())),
            Subject::Policy(id) => drop(policies.insert(id.clone())),
            Subject::Binding(binding) => drop(bindings.insert(binding.clone())),
            Subject::Entry(_) => {}
        }
    }
    let mut changes = Vec::new();
    for old in vhost.exchanges.iter().filter(|it| nodes.contains(&Kind::Exchange.named(&it.name))) {
        let mut entry = edited(Object::default().exchange(old));
        if let Ok(new) = entry.exchange() {
            changes.push(Change::PutExchange(Rc::new(Exchange { extras: entry.extras(), ..new })));
        }
    }
    for old in vhost.queues.iter().filter(|it| nodes.contains(&Kind::Queue.named(&it.name))) {
        let mut entry = edited(Object::default().queue(old));
        if let Ok(new) = entry.queue()
            && new != **old
        {
            changes.push(Change::PutQueue(Rc::new(Queue { extras: entry.extras(), ..new })));
        }
    }
    for old in vhost.bindings.iter().filter(|it| bindings.contains(*it)) {
        let mut entry = edited(Object::default().binding(old));
        if let Ok(new) = entry.binding() {
            changes.push(Change::RemoveBinding(old.clone()));
            changes.push(Change::AddBinding(Rc::new(Binding { extras: entry.extras(), ..new })));
        }
    }
    for old in vhost.policies.iter().filter(|it| policies.contains(&it.id())) {
        let mut entry = edited(Object::default().policy(old));
        match entry.policy() {
            Ok(new) if new.definition.is_empty() => changes.push(Change::RemovePolicy(old.id())),
            Ok(new) => {
                changes.push(Change::PutPolicy(Rc::new(Policy {
                    is_operator: old.is_operator,
                    extras: entry.extras(),
                    ..new
                })));
            }
            Err(_) => {}
        }
    }
    changes
}
