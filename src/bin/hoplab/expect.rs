//! The expectations that `check` checks: the document's own, and those of `--expect`.

use super::input;
use super::output::{print, warn};
use hoplab::analysis::Finding;
use hoplab::compare::expectations::{Checker, Failure};
use hoplab::document::{Document, Expectation, Vhost, VhostError};
use hoplab::formats::fields::Object;
use hoplab::formats::text::{Rule, read_rules};
use hoplab::formats::{self, ReadError};
use hoplab::topology::{Map, Name, listed, plural};
use std::path::PathBuf;

/// A file, and a line in it.
type Place = (String, usize);

/// What came of all the expectations.
#[derive(Default)]
pub struct Outcome {
    /// Each with its vhost's name.
    pub findings: Vec<(Name, Finding)>,
    /// By a finding's message, which starts with its place if it has one.
    places: Map<String, Place>,
    held: usize,
    /// Those about another vhost than the one that was asked for.
    skipped: usize,
}

impl Outcome {
    /// `only` is the vhost that `--vhost` names.
    pub fn of(document: &Document, files: &[PathBuf], only: Option<&str>) -> Result<Self, String> {
        let mut outcome = Outcome::default();
        let mut by_vhost = Map::<Name, Vec<(Expectation, Option<Place>)>>::default();
        for vhost in &document.vhosts {
            let own = vhost.expectations.iter().map(|it| ((**it).clone(), None));
            by_vhost.insert(vhost.name.clone(), own.collect());
        }
        for file in files {
            let name = input::name(file);
            let rules = rules_in(&input::read(file)?).map_err(|it| format!("{name}: {it}"))?;
            if rules.is_empty() {
                warn(format!("{name}: there is no expectation in it."));
            }
            for rule in rules {
                let place = (rule.line > 0).then(|| (name.clone(), rule.line));
                let expectation = &rule.expectation;
                // Above any `vhost` line, it is about the vhost that `route` would choose.
                let named = rule.vhost.as_deref().or(only);
                match document.vhost_with_exchange(named, &expectation.message.exchange) {
                    Ok(vhost) => by_vhost[&vhost.name].push((rule.expectation, place)),
                    Err(cause) => {
                        let failure = Failure::of_all(expectation, lacks_vhost(&cause));
                        let vhost = named.unwrap_or(Vhost::DEFAULT).into();
                        outcome.add(vhost, failure.finding(expectation), place);
                    }
                }
            }
        }
        for vhost in &document.vhosts {
            let expectations = std::mem::take(&mut by_vhost[&vhost.name]);
            if only.is_some_and(|name| *name != *vhost.name) {
                outcome.skipped += expectations.len();
            } else if !expectations.is_empty() {
                outcome.check(expectations, vhost);
            }
        }
        Ok(outcome)
    }

    fn check(&mut self, expectations: Vec<(Expectation, Option<Place>)>, vhost: &Vhost) {
        let built = vhost.provision();
        let mut checker = Checker::new(&built);
        for (expectation, place) in expectations {
            match checker.check(&expectation) {
                Ok(()) => self.held += 1,
                Err(failure) => self.add(vhost.name.clone(), failure.finding(&expectation), place),
            }
        }
    }

    fn add(&mut self, vhost: Name, mut finding: Finding, place: Option<Place>) {
        if let Some((file, line)) = place {
            finding.message = format!("{file}:{line}: {}", finding.message);
            self.places.insert(finding.message.clone(), (file, line));
        }
        self.findings.push((vhost, finding));
    }

    /// Adds `file` and `line` to the JSON of a finding about a line of `--expect`.
    pub fn with_place(&self, entry: Object, finding: &Finding) -> Object {
        match self.places.get(&finding.message) {
            Some((file, line)) => entry.with("file", &**file).with("line", *line as i64),
            None => entry,
        }
    }

    /// `None` if there are no expectations.
    pub fn totals(&self) -> Option<Object> {
        let counts =
            [("held", self.held), ("failed", self.findings.len()), ("skipped", self.skipped)];
        let with = |totals: Object, (name, count)| totals.with(name, count as i64);
        counts.iter().any(|it| it.1 > 0).then(|| counts.into_iter().fold(Object::default(), with))
    }

    pub fn print_totals(&self) -> Result<(), String> {
        let checked = self.held + self.findings.len();
        if checked > 0 {
            print(format!("{} of {} met.", self.held, plural(checked, "expectation")))?;
        }
        if self.skipped > 0 {
            print(format!("--vhost passes over {}.", plural(self.skipped, "expectation")))?;
        }
        Ok(())
    }
}

/// Those of a file of expectations, or of a diagram that the page has saved. JSON gives no lines.
fn rules_in(source: &str) -> Result<Vec<Rule>, ReadError> {
    if !formats::is_json(source) {
        return read_rules(source);
    }
    let mut rules = Vec::new();
    for vhost in &formats::read_document(source)?.vhosts {
        for expectation in vhost.expectations.iter() {
            let expectation = (**expectation).clone();
            rules.push(Rule { vhost: Some(vhost.name.clone()), expectation, line: 0 });
        }
    }
    Ok(rules)
}

fn lacks_vhost(cause: &VhostError) -> String {
    match cause {
        VhostError::Ambiguous(names) => {
            format!("The vhosts {} have this exchange. Put a “vhost” line above.", listed(names))
        }
        VhostError::NotFound { .. } => format!("It cannot be checked: {cause}."),
    }
}
