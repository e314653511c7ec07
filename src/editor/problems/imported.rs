//! What was noticed when a file was opened, and which of it still holds.

use crate::analysis::{Finding, Subject};
use crate::document::{Change, Document, List, Vhost};
use crate::editor::Context;
use crate::library::Slot;
use crate::topology::{Binding, Kind, Map, Name, NodeId, PolicyId, Set};
use std::hash::Hash;
use std::rc::Rc;

/// For each slot of a document that came from a file. Any of them can come back on show.
#[derive(Default)]
pub(super) struct ImportFindings(Map<Slot, Opened>);

struct Opened {
    /// As it was read.
    document: Rc<Document>,
    /// Each with the name of its vhost. `None` until the judge has answered.
    findings: Option<Vec<(Name, Finding)>>,
}

impl ImportFindings {
    /// For the document that has just been opened.
    pub fn expect(&mut self, cx: Context) {
        let opened = Opened { document: cx.document().clone(), findings: None };
        self.0.insert(cx.workspace.slot(), opened);
    }

    /// Whether the judge has yet to answer for the document on show.
    pub fn is_awaited(&self, cx: Context) -> bool {
        self.0.get(&cx.workspace.slot()).is_some_and(|opened| opened.findings.is_none())
    }

    /// Returns whether there are any, and they were awaited.
    pub fn keep(&mut self, slot: Slot, findings: Vec<(Name, Finding)>) -> bool {
        let awaited = self.0.get_mut(&slot).filter(|opened| opened.findings.is_none());
        let Some(opened) = awaited else { return false };
        let has_any = !findings.is_empty();
        opened.findings = Some(findings);
        if !has_any {
            // Nothing will be compared with it, and it may be large.
            opened.document = Rc::default();
        }
        has_any
    }

    /// Those of the vhost on show that no edit has overtaken.
    pub fn standing(&self, cx: Context) -> Vec<Finding> {
        let Some(opened) = self.0.get(&cx.workspace.slot()) else { return Vec::new() };
        let Some(findings) = &opened.findings else { return Vec::new() };
        let now = cx.vhost();
        let Ok(then) = opened.document.vhost(&now.name) else { return Vec::new() };
        let edited = Edited::between(then, now);
        let known: Set<&Name> = opened.document.vhosts.iter().map(|vhost| &vhost.name).collect();
        let mut standing = Vec::new();
        for (vhost, finding) in findings {
            let is_here = *vhost == now.name || !known.contains(vhost);
            if is_here && !edited.overtakes(finding) {
                standing.push(finding.clone());
            }
        }
        standing
    }
}

/// What differs between two versions of a vhost.
struct Edited {
    nodes: Set<NodeId>,
    policies: Set<PolicyId>,
    bindings: Set<Rc<Binding>>,
}

fn differing<T: Eq + Hash>(then: &List<T>, now: &List<T>) -> impl Iterator<Item = Rc<T>> + use<T> {
    let changes = now.changes_since(then);
    changes.removed.into_iter().chain(changes.added)
}

impl Edited {
    fn between(then: &Vhost, now: &Vhost) -> Edited {
        let exchanges = differing(&then.exchanges, &now.exchanges);
        let queues = differing(&then.queues, &now.queues);
        let mut nodes: Set<NodeId> = exchanges.map(|it| Kind::Exchange.named(&it.name)).collect();
        nodes.extend(queues.map(|it| Kind::Queue.named(&it.name)));
        Edited {
            nodes,
            policies: differing(&then.policies, &now.policies).map(|it| it.id()).collect(),
            bindings: differing(&then.bindings, &now.bindings).collect(),
        }
    }

    /// Whether its subject was edited, or what a mend of it would change. Such a mend is either
    /// made already, or would undo the edit.
    fn overtakes(&self, finding: &Finding) -> bool {
        let has_subject = match &finding.subject {
            Subject::Node(node) => self.nodes.contains(node),
            Subject::Binding(binding) => self.bindings.contains(binding),
            Subject::Policy(id) => self.policies.contains(id),
            Subject::Entry(_) => false,
        };
        let mut changes = finding.mends.iter().flat_map(|mend| &mend.changes);
        has_subject || changes.any(|change| self.has_target_of(change))
    }

    fn has_target_of(&self, change: &Change) -> bool {
        match change {
            Change::PutExchange(it) => self.nodes.contains(&Kind::Exchange.named(&it.name)),
            Change::PutQueue(it) => self.nodes.contains(&Kind::Queue.named(&it.name)),
            Change::PutPolicy(policy) => self.policies.contains(&policy.id()),
            Change::RemovePolicy(policy) | Change::ExemptFromPolicy { policy, .. } => {
                self.policies.contains(policy)
            }
            Change::AddBinding(binding) | Change::RemoveBinding(binding) => {
                self.bindings.contains(binding)
            }
            Change::PutExpectation(_) | Change::RemoveExpectation(_) => false,
        }
    }
}
