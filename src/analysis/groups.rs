//! Findings with one cause, which a reader is shown as one.

use super::{Code, Finding, Severity, gravest_first, wording};
use crate::document::{Change, Mend};
use crate::topology::{Map, Name, NodeId, PolicyId, Set};

/// What several findings may come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A node that is missing or refused.
    Node(NodeId),
    /// A policy that gives many queues the same fault.
    Policy(Code, PolicyId),
    /// An exchange whose type gives many bindings the same fault.
    ExchangeType(Name),
    /// A queue whose dead letters come back to it.
    Loop(Name),
    /// The lack of an alternate exchange.
    NoAlternate,
    /// The lack of bindings.
    NoBindings,
    /// Findings that say the very same thing.
    Message(Code, String),
}

/// Findings with one cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Never empty. The gravest is first.
    findings: Vec<Finding>,
}

/// Gathers findings by their causes, the gravest first. Notes are kept apart from faults.
pub fn group(findings: Vec<Finding>) -> Vec<Group> {
    let mut groups = Map::<(bool, Cause), Group>::default();
    for finding in gravest_first(findings) {
        let key = (finding.severity == Severity::Note, cause_of(&finding));
        groups.entry(key).or_insert(Group { findings: Vec::new() }).findings.push(finding);
    }
    groups.into_values().collect()
}

fn cause_of(finding: &Finding) -> Cause {
    finding.cause.clone().unwrap_or_else(|| Cause::Message(finding.code, finding.message.clone()))
}

impl Group {
    /// The finding that speaks for all.
    pub fn lead(&self) -> &Finding {
        &self.findings[0]
    }

    /// All of them, the lead first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What they have in common.
    pub fn cause(&self) -> Cause {
        cause_of(self.lead())
    }

    /// A sentence that names the findings other than the lead, if there are any.
    pub fn others(&self) -> Option<String> {
        let others = &self.findings[1..];
        (!others.is_empty()).then(|| wording::others(self.lead(), others))
    }

    /// The lead's mends, each joined with the mends of the same name that the others have.
    pub fn mends(&self) -> Vec<Mend> {
        self.lead().mends.iter().map(|mend| self.join(&mend.label)).collect()
    }

    fn join(&self, label: &str) -> Mend {
        let mut distinct = Set::<&[Change]>::default();
        for finding in &self.findings {
            for mend in finding.mends.iter().filter(|mend| mend.label == label) {
                distinct.insert(&mend.changes);
            }
        }
        Mend {
            label: wording::repeated(label, distinct.len()),
            changes: distinct.into_iter().flatten().cloned().collect(),
        }
    }
}
