use crate::document::Mend;
use crate::topology::{Binding, Message, Name, NodeId};
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub subject: Subject,
    /// What will happen, and what to change.
    pub message: String,
    /// Publishing it shows the finding.
    pub example: Option<Message>,
    /// What it refers to in vain.
    pub missing: Vec<Missing>,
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
            example: None,
            missing: Vec::new(),
            mends: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Missing {
    pub node: NodeId,
    /// The one with nearly that name.
    pub meant: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Node(NodeId),
    Binding(Rc<Binding>),
    Policy(Name),
    /// A part of the file that is no part of the diagram, such as `users[0]`.
    Entry(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    DanglingBinding,
    MissingExchange,
    InvalidDeclaration,
    LiteralWildcard,
    RedundantBinding,
    UnroutableKeys,
    DeadEnd,
    HeadersMistake,
    DeadLetterUnroutable,
    DeadLetterCycle,
    ShadowedPolicy,
    NotSimulated,
    BreaksIn43,
    BudgetExhausted,
    ImportFails,
    BootFails,
    ImportDiffers,
    DuplicateEntry,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::DanglingBinding => "dangling-binding",
            Code::MissingExchange => "missing-exchange",
            Code::InvalidDeclaration => "invalid-declaration",
            Code::LiteralWildcard => "literal-wildcard",
            Code::RedundantBinding => "redundant-binding",
            Code::UnroutableKeys => "unroutable-keys",
            Code::DeadEnd => "dead-end",
            Code::HeadersMistake => "headers-mistake",
            Code::DeadLetterUnroutable => "dead-letter-unroutable",
            Code::DeadLetterCycle => "dead-letter-cycle",
            Code::ShadowedPolicy => "shadowed-policy",
            Code::NotSimulated => "not-simulated",
            Code::BreaksIn43 => "breaks-in-4.3",
            Code::BudgetExhausted => "budget-exhausted",
            Code::ImportFails => "import-fails",
            Code::BootFails => "boot-fails",
            Code::ImportDiffers => "import-differs",
            Code::DuplicateEntry => "duplicate-entry",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Code::DanglingBinding
            | Code::MissingExchange
            | Code::InvalidDeclaration
            | Code::ImportFails => Severity::Error,
            Code::UnroutableKeys
            | Code::NotSimulated
            | Code::BreaksIn43
            | Code::BudgetExhausted => Severity::Note,
            _ => Severity::Warning,
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Subject::Node(id) => write!(f, "{} {}", id.kind.noun(), id.title()),
            Subject::Policy(name) => write!(f, "policy {name}"),
            Subject::Entry(place) => f.write_str(place),
            Subject::Binding(it) if it.key.is_empty() => {
                write!(f, "binding {} -> {}", it.source, it.destination.name())
            }
            Subject::Binding(it) => {
                write!(f, "binding {} -> {} {}", it.source, it.destination.name(), it.key)
            }
        }
    }
}
