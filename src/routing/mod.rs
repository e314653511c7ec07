//! Which queues a message reaches: the walk across exchanges, each of which has its type's index.

mod chance;
mod locality;
mod router;
mod tally;
mod walk;
mod wording;

pub use crate::exchange_types::Address;
pub use router::Router;
pub use tally::Tally;
pub use walk::{Hop, Route, Via, Visit};
