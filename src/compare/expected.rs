//! What two versions of a vhost expect otherwise.

use super::{Change, Diff, Entity, EntityChange, Field, wording};
use crate::document::{Claim, Document, Expectation, Vhost};
use crate::formats::fields::list;
use crate::topology::{Map, Message, Name};
use std::collections::BTreeSet;
use std::rc::Rc;

impl Diff {
    /// Adds the expectations that differ. It is for two files that both have a place for them,
    /// which only the reader of those files knows.
    pub fn add_expectations(&mut self, old: &Document, new: &Document, only: Option<&str>) {
        // A pull has none because no broker does, and not because they were taken out.
        let is_bare_pull = |it: &Document| {
            it.vhosts.iter().any(|vhost| vhost.observed_at().is_some())
                && it.vhosts.iter().all(|vhost| vhost.expectations.is_empty())
        };
        if is_bare_pull(old) || is_bare_pull(new) {
            return;
        }
        for name in super::vhost_names(old, new, only).unwrap_or_default() {
            let vhosts = [old, new].map(|it| it.vhosts.iter().find(|vhost| vhost.name == name));
            self.entities.extend(compare(&name, vhosts));
        }
        self.entities.sort_by(|one, other| one.vhost.cmp(&other.vhost));
    }
}

/// An expectation is known by its claim and its message. Its queues may be spread over lines.
fn compare(name: &Name, vhosts: [Option<&Rc<Vhost>>; 2]) -> Vec<EntityChange> {
    let mut versions = Map::<(Claim, Message), [Option<BTreeSet<Name>>; 2]>::default();
    for (side, vhost) in vhosts.into_iter().enumerate() {
        for it in vhost.iter().flat_map(|vhost| vhost.expectations.iter()) {
            let queues = &mut versions.entry((it.claim, it.message.clone())).or_default()[side];
            queues.get_or_insert_default().extend(it.queues.iter().cloned());
        }
    }
    let mut rows = Vec::new();
    for ((claim, message), queues) in versions {
        let value = |queues: &BTreeSet<Name>| Some(list(queues.iter().map(|it| &**it)));
        let (change, queues, fields) = match queues {
            [Some(old), None] => (Change::Removed, old, vec![]),
            [None, Some(new)] => (Change::Added, new, vec![]),
            [Some(old), Some(new)] if old != new => {
                let field = Field { name: "queues".into(), old: value(&old), new: value(&new) };
                (Change::Changed, old, vec![field])
            }
            _ => continue,
        };
        let queues = queues.into_iter().collect();
        let entity = Entity::Expectation(Rc::new(Expectation { claim, message, queues }));
        let text = match change {
            Change::Changed => wording::changed(&entity, &fields, &[]),
            _ => wording::one_sided(change, &entity),
        };
        rows.push(EntityChange {
            change,
            vhost: name.clone(),
            entity,
            fields,
            settings: vec![],
            text,
        });
    }
    rows.sort_by_cached_key(|it| it.entity.name());
    rows
}
