//! Which queues a message reaches: one index per exchange type, and the walk across exchanges.

mod direct;
mod fanout;
pub mod headers;
mod locality;
mod router;
mod tally;
pub mod topic;
mod walk;

pub use router::Router;
pub use tally::Tally;
pub use walk::{Hop, Route, Via, Visit};

use crate::topology::{Binding, ExchangeType, Name, Table};

/// A binding's slot in the router.
type BindingId = usize;

/// What exchanges look at in a message.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    /// The routing key, then those from `CC` and `BCC`. Every exchange tries them all.
    pub keys: &'a [Name],
    pub headers: &'a Table,
}

/// An exchange's bindings, compiled for its type.
trait Index {
    fn insert(&mut self, id: BindingId, binding: &Binding);
    fn remove(&mut self, id: BindingId, binding: &Binding);
    /// Appends the bindings that match, in any order and perhaps more than once.
    fn find(&self, key: &str, headers: &Table, found: &mut Vec<BindingId>);
}

/// `None` for a plugin's type, whose rules are not known here.
fn index_for(kind: &ExchangeType) -> Option<Box<dyn Index>> {
    match kind {
        ExchangeType::Direct => Some(Box::<direct::Direct>::default()),
        ExchangeType::Fanout => Some(Box::<fanout::Fanout>::default()),
        ExchangeType::Topic => Some(Box::<topic::Trie>::default()),
        ExchangeType::Headers => Some(Box::<headers::Headers>::default()),
        ExchangeType::Other(_) => None,
    }
}

fn forget(ids: &mut Vec<BindingId>, id: BindingId) {
    if let Some(position) = ids.iter().rposition(|&other| other == id) {
        ids.swap_remove(position);
    }
}
