//! What a file lists twice.

use super::fields::Object;
use super::remarks::{Cause, Remark};
use super::{EntryKind, LeftOut, Note};
use crate::analysis::Subject;
use crate::document::{List, Vhost};
use crate::topology::{Kind, Name, Set, Table, Value};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Duplicates {
    equal: Vec<Subject>,
    pub differing: Vec<Remark>,
}

impl Duplicates {
    /// Declaring a node again does not change it, but setting a policy again replaces it.
    pub fn remove_from(&mut self, vhost: &mut Vhost) {
        let name = &vhost.name;
        self.by_name(name, &mut vhost.exchanges, Object::exchange, |exchange| {
            (exchange.name.clone(), Subject::Node(Kind::Exchange.named(&exchange.name)))
        });
        self.by_name(name, &mut vhost.queues, Object::queue, |queue| {
            (queue.name.clone(), Subject::Node(Kind::Queue.named(&queue.name)))
        });
        self.by_name(name, &mut vhost.policies, Object::policy, |policy| {
            (policy.id().to_string().into(), Subject::Policy(policy.id()))
        });
        vhost.order_policies();

        let all = vhost.bindings.clone();
        vhost.bindings.remove_duplicates();
        let mut kept = vhost.bindings.iter().peekable();
        for binding in all.iter() {
            if kept.next_if(|next| Rc::ptr_eq(next, binding)).is_none() {
                self.equal.push(Subject::Binding(binding.clone()));
            }
        }
    }

    fn by_name<T: PartialEq>(
        &mut self,
        vhost: &Name,
        list: &mut List<T>,
        write: fn(Object, &T) -> Object,
        identify: fn(&T) -> (Name, Subject),
    ) {
        let mut names = Set::<Name>::default();
        let mut kept = Vec::new();
        let all = std::mem::take(list);
        for item in all.iter() {
            let (name, subject) = identify(item);
            let (at, is_new) = names.insert_full(name);
            if is_new {
                kept.push(item);
            } else if kept[at] == item {
                self.equal.push(subject);
            } else {
                let fields = differing_fields(&**kept[at], item, write);
                let cause = if let Subject::Policy(_) = subject {
                    kept[at] = item;
                    Cause::PolicyTwice(fields)
                } else {
                    Cause::NodeTwice(fields)
                };
                self.differing.push(Remark { vhost: vhost.clone(), subject, cause });
            }
        }
        for item in kept {
            list.push(item.clone());
        }
    }

    /// For the summary of an import.
    pub fn note(&self) -> Option<Note> {
        (!self.equal.is_empty()).then(|| Note::Merged(self.equal.clone()))
    }

    /// What the document lacks for it.
    pub fn left_out(&self) -> Option<LeftOut> {
        let count = self.differing.len();
        (count > 0).then_some(LeftOut::Entries(count, EntryKind::Repeated))
    }
}

/// The fields and arguments in which two entries differ.
pub(super) fn differing_fields<T>(
    first: &T,
    second: &T,
    write: fn(Object, &T) -> Object,
) -> Vec<String> {
    let [first, second] = [first, second].map(|it| flattened(write(Object::default(), it).into()));
    let names: Set<&str> = first.iter().chain(second.iter()).map(|(name, _)| name).collect();
    let differing = names.into_iter().filter(|name| first.get(name) != second.get(name));
    differing.map(|name| name.trim_start_matches('.').into()).collect()
}

/// An argument's name follows a dot, which keeps it apart from a field of the same name.
fn flattened(entry: Value) -> Table {
    let Value::Nested(fields) = entry else { return Table::default() };
    let mut flat = Vec::new();
    for (name, value) in fields {
        match value {
            Value::Nested(inner) if name == "arguments" || name == "definition" => {
                flat.extend(inner.into_iter().map(|(name, value)| (format!(".{name}"), value)));
            }
            value => flat.push((name, value)),
        }
    }
    Table::from_fields(flat)
}
