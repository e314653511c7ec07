//! How the router finds the bindings that match.

use super::Ring;
use crate::topology::{Binding, Name, Table};
use std::rc::Rc;

/// A binding's slot in the router.
pub(crate) type BindingId = usize;

/// What exchanges look at in a message.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    /// The routing key, then those from `CC` and `BCC`. There is always at least one.
    pub keys: &'a [Name],
    /// The headers, without `BCC`.
    pub headers: &'a Table,
    /// The properties, which only a consistent hash reads.
    pub properties: &'a Table,
    /// What random exchanges pick by. `None` for a message that is only asked about.
    pub seed: Option<u64>,
}

/// An exchange's bindings, compiled for its type.
pub(crate) trait Index {
    /// Adds a binding that is not in the index.
    fn insert(&mut self, id: BindingId, binding: &Binding);
    /// Removes a binding that is in the index.
    fn remove(&mut self, id: BindingId, binding: &Binding);
    /// Appends the bindings that match, in any order and perhaps more than once.
    fn find(&self, key: &str, headers: &Table, properties: &Table, found: &mut Vec<BindingId>);
    /// Its slots, if the order of binding decides where a message goes.
    fn ring(&self) -> Option<&Rc<Ring>> {
        None
    }
}

/// Removes one id from a list whose order does not matter.
pub(super) fn remove_id(ids: &mut Vec<BindingId>, id: BindingId) {
    if let Some(position) = ids.iter().rposition(|&other| other == id) {
        ids.swap_remove(position);
    }
}
