//! The text form of a document: one statement a line. `docs/text-form.md` has the grammar.

mod annotations;
mod clients;
mod comments;
mod lesson;
mod origin;
mod read;
mod rules;
mod statement;
mod tokens;
mod write;
mod write_lesson;

pub use read::{read, read_diagram, read_file, read_unjudged};
pub use rules::{Rule, read_rules};
pub(super) use tokens::comment_lines;
pub use tokens::{read_pairs, write_pairs};
pub use write::{write, write_expectation, write_in_order};
