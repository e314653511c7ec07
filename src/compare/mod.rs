//! What a change does to messages: exact questions about all keys and headers at once.
//!
//! Only the command line and the engine's wasm may reach this, or the page's download grows.

mod dead_letters;
mod entities;
pub mod expectations;
mod expected;
mod findings;
mod json;
mod leftovers;
pub mod page;
mod pulled;
mod report;
mod routes;
pub mod search;
mod settings;
mod sides;
mod wording;

pub use entities::{Change, Entity, EntityChange, Field};
pub use leftovers::Leftover;
pub use routes::{Direction, Fate, RouteChange, Undecided};

use crate::analysis::{Finding, Severity};
use crate::document::{Document, VhostError};
use crate::formats::Import;
use crate::topology::Name;
use search::Budget;
use sides::Side;

/// What the searches of one diff may cost together: a few seconds.
const BUDGET: Budget = Budget(150_000_000);

/// How two documents differ. The order of their entries counts only on a ring, where both know it.
#[derive(Debug, Default)]
pub struct Diff {
    /// One for each exchange that clients can publish to, queue and direction in which they differ.
    pub routes: Vec<RouteChange>,
    /// The same for the internal exchanges that queues send their dead letters to.
    pub dead_letters: Vec<RouteChange>,
    /// What is declared otherwise, or has other settings in effect.
    pub entities: Vec<EntityChange>,
    /// The rows of `routes` that may be missing.
    pub undecided: Vec<Undecided>,
    /// Those that only the new one has, each with the name of its vhost.
    pub findings: Vec<(Name, Finding)>,
    /// What stays as it is when the new one is imported over the old.
    pub not_imported: Vec<Leftover>,
    /// Whether a reader has to be told the vhost of each row.
    names_vhosts: bool,
}

impl Diff {
    /// Compares every vhost, or `only` that one, which one of the two must have.
    pub fn between(old: &Import, new: &Import, only: Option<&str>) -> Result<Diff, VhostError> {
        Diff::within(old, new, only, BUDGET)
    }

    /// As [`Diff::between`], with this budget for its searches.
    pub fn within(
        old: &Import,
        new: &Import,
        only: Option<&str>,
        mut budget: Budget,
    ) -> Result<Diff, VhostError> {
        let names = vhost_names(&old.document, &new.document, only)?;
        let mut diff = Diff { names_vhosts: names.len() > 1, ..Diff::default() };
        for name in &names {
            let (sides, unread) = Side::pair(&old.document, &new.document, name);
            diff.undecided.extend(unread);
            diff.add_vhost(sides, &mut budget);
        }
        diff.findings.extend(findings::of_files(old, new, only));
        diff.findings.sort_by_cached_key(|(vhost, finding)| {
            let gravity = std::cmp::Reverse(finding.severity);
            (vhost.clone(), gravity, finding.code.name(), finding.subject.to_string())
        });
        Ok(diff)
    }

    /// Whether they differ, or may. A warning about the spelling of a file is no difference.
    pub fn has_difference(&self) -> bool {
        !self.routes.is_empty()
            || !self.entities.is_empty()
            || !self.undecided.is_empty()
            || self.findings.iter().any(|(_, finding)| finding.severity == Severity::Error)
    }

    fn add_vhost(&mut self, [old, new]: [Side; 2], budget: &mut Budget) {
        let routes = routes::compare([&old, &new], budget);
        let rerouted = dead_letters::rerouted([&old, &new], &routes.affected, budget);
        let entities = entities::compare(&old, &new, rerouted);
        self.not_imported.extend(entities.iter().filter_map(|it| Leftover::of(it, new.exists)));
        let broken = findings::of_expectations(&old.vhost, &new.vhost);
        self.findings.extend(broken.into_iter().map(|it| (new.vhost.name.clone(), it)));
        if !entities.is_empty() {
            self.findings.extend(findings::of_vhost(old, new));
        }
        self.entities.extend(entities);
        self.routes.extend(routes.published);
        self.dead_letters.extend(routes.dead_lettered);
        self.undecided.extend(routes.undecided);
    }
}

fn vhost_names(
    old: &Document,
    new: &Document,
    only: Option<&str>,
) -> Result<Vec<Name>, VhostError> {
    if let Some(name) = only {
        return Ok(vec![old.vhost(name).or_else(|_| new.vhost(name))?.name.clone()]);
    }
    let mut names: Vec<Name> =
        old.vhosts.iter().chain(&new.vhosts).map(|vhost| vhost.name.clone()).collect();
    names.sort_unstable();
    names.dedup();
    Ok(names)
}
