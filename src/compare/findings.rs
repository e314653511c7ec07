//! The findings that only the new version has.

use super::expectations;
use super::sides::Side;
use crate::analysis::{Code, Finding, Subject};
use crate::document::Vhost;
use crate::formats::Import;
use crate::topology::Name;
use rustc_hash::{FxHashMap, FxHashSet};

/// Those of the analysis.
pub fn of_vhost(old: Side, new: Side) -> Vec<(Name, Finding)> {
    let vhost = new.vhost.name.clone();
    let mut found = new.into_findings();
    if !found.is_empty() {
        let mut known = Known::of(old.into_findings().iter().map(|it| (&vhost, it)));
        found.retain(|finding| !known.take(&vhost, finding));
    }
    found.into_iter().map(|finding| (vhost.clone(), finding)).collect()
}

/// The expectations of the new version that fail, unless the old one had them and failed them too.
pub fn of_expectations(old: &Vhost, new: &Vhost) -> Vec<Finding> {
    let mut found = expectations::findings(new);
    if !found.is_empty() {
        let known = expectations::findings(old);
        let known: FxHashSet<String> = known.iter().map(|it| it.subject.to_string()).collect();
        found.retain(|finding| !known.contains(&finding.subject.to_string()));
    }
    found
}

/// Those that reading the files gave.
pub fn of_files(old: &Import, new: &Import, only: Option<&str>) -> Vec<(Name, Finding)> {
    let mut known = Known::of(old.findings.iter().map(|(vhost, finding)| (vhost, finding)));
    let is_new = |(vhost, finding): &&(Name, Finding)| {
        // A file is imported whole, so what stops that matters to each of its vhosts.
        let stops_all = matches!(finding.code, Code::ImportFails | Code::BootFails);
        (stops_all || only.is_none_or(|name| *name == **vhost)) && !known.take(vhost, finding)
    };
    new.findings.iter().filter(is_new).cloned().collect()
}

/// How many findings the old version has of each code about each subject. Their words may differ.
struct Known(FxHashMap<(Name, &'static str, String), usize>);

impl Known {
    fn of<'a>(findings: impl Iterator<Item = (&'a Name, &'a Finding)>) -> Known {
        let mut counts = FxHashMap::default();
        for (vhost, finding) in findings {
            *counts.entry(identity(vhost, finding)).or_default() += 1;
        }
        Known(counts)
    }

    /// Whether one like it is left. Each is taken once.
    fn take(&mut self, vhost: &Name, finding: &Finding) -> bool {
        let count = self.0.get_mut(&identity(vhost, finding)).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    }
}

fn identity(vhost: &Name, finding: &Finding) -> (Name, &'static str, String) {
    let subject = match &finding.subject {
        // The 3 in `users[3]` changes with the order of the file.
        Subject::Entry(place) => place.split('[').next().unwrap_or_default().into(),
        other => other.to_string(),
    };
    (vhost.clone(), finding.code.name(), subject)
}
