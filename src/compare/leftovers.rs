//! What importing the new version over the old does not do.
//!
//! An import adds what is missing and replaces policies and parameters. It removes nothing, and
//! passes over an exchange or a queue that exists.

use super::entities::{Change, Entity, EntityChange};
use super::wording;
use crate::topology::{Kind, Name};

/// A change that an import does not make.
#[derive(Clone, Debug)]
pub struct Leftover {
    /// Whether the entity would have to be removed or changed.
    pub change: Change,
    /// The name of its vhost.
    pub vhost: Name,
    /// What stays as it is.
    pub entity: Entity,
    /// That as a sentence, with what to do.
    pub text: String,
}

impl Leftover {
    /// Where a whole vhost goes, that is said once.
    pub(super) fn of(row: &EntityChange, vhost_stays: bool) -> Option<Leftover> {
        let kind = if let Entity::Node(id) = &row.entity { Some(id.kind) } else { None };
        let is_program = kind.is_some_and(|it| it.is_client() && !it.is_link());
        let is_said = !vhost_stays && !matches!(row.entity, Entity::Vhost(_));
        let is_fixed = matches!(kind, Some(Kind::Exchange | Kind::Queue)) && !row.fields.is_empty();
        let text = match row.change {
            Change::Removed if !is_program && !is_said => wording::not_removed(&row.entity),
            Change::Changed if is_fixed => wording::not_changed(&row.entity, &row.fields),
            _ => return None,
        };
        let (change, vhost, entity) = (row.change, row.vhost.clone(), row.entity.clone());
        Some(Leftover { change, vhost, entity, text })
    }
}
