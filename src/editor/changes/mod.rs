//! Everything that changes the document, or puts another in its place.

pub(super) mod clients;
pub(super) mod connecting;
pub(super) mod documents;
pub(super) mod editing;
mod mending;
pub(super) mod opening;
mod retry;
pub(super) mod versions;
