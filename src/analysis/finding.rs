//! One thing that the analysis or an import has to say.

use super::{Cause, Code, Fault, Severity, wording};
use crate::broker::queue::Settings;
use crate::document::Mend;
use crate::topology::{Binding, Kind, Message, Name, NodeId, PolicyId};
use std::fmt;
use std::rc::Rc;

/// Something that is wrong with a topology, or worth knowing about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// Mostly that of its code.
    pub severity: Severity,
    /// What it is about.
    pub subject: Subject,
    /// What will happen, and what to change.
    pub message: String,
    /// What the message says, as data. `None` where another module wrote the message.
    pub fault: Option<Fault>,
    /// What it has in common with other findings. With `None`, that can only be its message.
    pub cause: Option<Cause>,
    /// Publishing it shows the finding.
    pub example: Option<Message>,
    /// The changes that put it right, of which one is enough.
    pub mends: Vec<Mend>,
}

impl Finding {
    /// One of the code's usual severity, with no example and no mend.
    pub fn new(code: Code, subject: Subject, message: String) -> Finding {
        Finding {
            code,
            severity: code.severity(),
            subject,
            message,
            fault: None,
            cause: None,
            example: None,
            mends: Vec::new(),
        }
    }

    /// The nodes that it names and that are not there.
    pub fn missing(&self) -> &[Missing] {
        self.fault.as_ref().map_or(&[], Fault::missing)
    }

    pub(super) fn of(fault: Fault, subject: Subject) -> Finding {
        let mut finding = Finding::new(fault.code(), subject, wording::sentence(&fault));
        // With two missing ends it has two causes, and a group would hide one of them.
        if let [missing] = fault.missing() {
            finding.cause = Some(Cause::Node(missing.node.clone()));
        }
        finding.fault = Some(fault);
        finding
    }

    /// For a fault of dead letters, where their queue holds them and drops none.
    pub(super) fn holding(mut self, settings: &Settings) -> Finding {
        if let Some(fault) = self.fault.as_ref().filter(|_| settings.holds_dead_letters) {
            self.message = wording::holding(fault);
        }
        self
    }

    pub(super) fn shown_by(self, example: impl Into<Option<Message>>) -> Finding {
        Finding { example: example.into(), ..self }
    }

    pub(super) fn caused_by(self, cause: impl Into<Option<Cause>>) -> Finding {
        Finding { cause: cause.into(), ..self }
    }

    pub(super) fn mended_by(mut self, mend: impl Into<Option<Mend>>) -> Finding {
        if let Some(mend) = mend.into() {
            self.mends.push(mend);
        }
        self
    }
}

/// Sorts by severity, and otherwise keeps the order.
pub fn gravest_first(findings: Vec<Finding>) -> Vec<Finding> {
    let rank = |finding: &Finding| -f64::from(finding.severity as u8);
    crate::topology::sorted(findings, rank).collect()
}

/// An exchange or a queue that something names, and that is not declared.
#[derive(Clone, Debug, PartialEq)]
pub struct Missing {
    /// The missing name.
    pub node: NodeId,
    /// The node whose name is a typo away.
    pub meant: Option<NodeId>,
    /// Nothing uses `meant` and no broker is known to have it, so the typo may be in its name.
    pub is_meant_unused: bool,
    /// A queue has the missing exchange's name, or an exchange the missing queue's.
    pub is_other_kind: bool,
    /// The file is an export, so the broker may well have the node.
    pub is_presumed: bool,
}

impl Missing {
    /// Whether its name is the broker's to give.
    pub(crate) fn is_reserved(&self) -> bool {
        self.node.name.starts_with("amq.")
    }
}

/// What a finding is about.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// An exchange, a queue or a client.
    Node(NodeId),
    /// One binding.
    Binding(Rc<Binding>),
    /// A policy or an operator policy.
    Policy(PolicyId),
    /// A part of the file that is no part of the diagram, such as `users[0]`.
    Entry(String),
}

impl Subject {
    pub(super) fn exchange(name: &Name) -> Subject {
        Subject::Node(Kind::Exchange.named(name))
    }

    pub(super) fn queue(name: &Name) -> Subject {
        Subject::Node(Kind::Queue.named(name))
    }

    pub(super) fn binding(binding: &Rc<Binding>) -> Subject {
        Subject::Binding(binding.clone())
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Subject::Node(id) => write!(f, "{} {}", id.kind.noun(), id.title()),
            Subject::Policy(id) => id.fmt(f),
            Subject::Entry(place) => f.write_str(place),
            Subject::Binding(binding) => {
                write!(f, "binding {} -> {}", binding.source, binding.destination.name())?;
                if !binding.key.is_empty() {
                    write!(f, " {}", binding.key)?;
                }
                Ok(())
            }
        }
    }
}
