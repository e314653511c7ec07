//! The text form of a document: one statement a line. `docs/documents.md` has the grammar.

mod read;
mod tokens;

pub use read::read;
pub use tokens::{read_pairs, write_pairs};
