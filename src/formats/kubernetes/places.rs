//! Where each part of a topology is written.

use crate::analysis::{Finding, Subject};
use crate::formats::definitions::json::text_in;
use crate::formats::fields::Fields;
use crate::topology::{Kind, Map, Name, NodeId, PolicyId, Value};
use std::fmt;
use std::rc::Rc;

/// A line of a file. It prints as `queues.yaml:12`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// As the user named it, or its folder.
    pub file: Name,
    /// From 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Finds the lines that a finding is about. The default knows of none.
#[derive(Default)]
pub struct Places {
    /// By vhost and subject.
    declared: Map<(Name, String), Vec<Place>>,
    /// The first binding that names each node, for those that nothing declares.
    named: Map<(Name, String), Place>,
    /// A shovel is also drawn in the vhosts of its ends.
    links: Map<String, Place>,
    /// By subject and message, for findings that came with their place.
    exact: Map<(String, String), Vec<Place>>,
    /// For a finding about the whole.
    pub(super) start: Option<Place>,
}

impl Places {
    /// There are several for what is declared more than once.
    pub fn of(&self, vhost: &Name, finding: &Finding) -> &[Place] {
        if self.start.is_none() {
            return &[];
        }
        let id = (vhost.clone(), key(&finding.subject));
        let exact = self.exact.get(&(id.1.clone(), finding.message.clone()));
        match exact.or(self.declared.get(&id)) {
            Some(places) => places,
            None => {
                let named = self.named.get(&id).or(self.links.get(&id.1));
                named.map_or(self.start.as_slice(), std::slice::from_ref)
            }
        }
    }

    pub(super) fn add_finding(&mut self, finding: &Finding, place: Place) {
        self.exact.entry((key(&finding.subject), finding.message.clone())).or_default().push(place);
    }

    /// Takes note of an entry of a definitions file.
    pub(super) fn add(&mut self, vhost: &Name, section: &str, entry: &Value, place: &Place) {
        let Some(subject) = subject(section, entry) else { return };
        if let Subject::Binding(binding) = &subject {
            for end in [Kind::Exchange.named(&binding.source), NodeId::from(&binding.destination)] {
                let id = (vhost.clone(), key(&Subject::Node(end)));
                self.named.entry(id).or_insert_with(|| place.clone());
            }
        }
        self.declared.entry((vhost.clone(), key(&subject))).or_default().push(place.clone());
        if let Subject::Node(node) = &subject
            && node.kind.is_link()
        {
            self.links.entry(key(&subject)).or_insert_with(|| place.clone());
        }
    }
}

fn subject(section: &str, entry: &Value) -> Option<Subject> {
    if section == "bindings" {
        return Some(Subject::Binding(Rc::new(Fields::of(entry.clone()).ok()?.binding().ok()?)));
    }
    let name = Name::from(text_in(entry, "name")?);
    Some(match (section, text_in(entry, "component")) {
        ("exchanges", _) => Subject::Node(Kind::Exchange.named(&name)),
        ("queues", _) => Subject::Node(Kind::Queue.named(&name)),
        ("policies", _) => Subject::Policy(PolicyId { name, is_operator: false }),
        (_, Some("operator_policy")) => Subject::Policy(PolicyId { name, is_operator: true }),
        (_, Some("shovel")) => Subject::Node(Kind::Shovel.named(&name)),
        (_, Some("federation-upstream")) => Subject::Node(Kind::Upstream.named(&name)),
        _ => return None,
    })
}

fn key(subject: &Subject) -> String {
    match subject {
        Subject::Binding(binding) => {
            let kind = NodeId::from(&binding.destination).kind.noun();
            format!("{subject} {kind} {}", Value::from(&binding.arguments))
        }
        _ => subject.to_string(),
    }
}
