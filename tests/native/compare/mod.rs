//! Diffs, and the search that they rest on.

mod brute_force;
mod entities;
mod routes;
mod search;

use hoplab::compare::Diff;
use hoplab::formats::import;

fn diff(old: &str, new: &str) -> Diff {
    Diff::between(&import(old).unwrap(), &import(new).unwrap(), None).unwrap()
}

/// What both have, and then what only the old one has and what only the new one has.
fn change(shared: &str, old: &str, new: &str) -> Diff {
    diff(&format!("{shared}\n{old}"), &format!("{shared}\n{new}"))
}
