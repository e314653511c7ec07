//! The kinds of finding, by the names that reports and `--allow` use.

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing, and no fault.
    Note,
    /// It works, but not as its author is likely to think.
    Warning,
    /// Something is refused or missing.
    Error,
}

impl Severity {
    /// The order of a report.
    pub const GRAVEST_FIRST: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// A kind of finding. `docs/problems.md` has the rule of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// A binding or a client names a node that is not there.
    DanglingBinding,
    /// A dead-letter or alternate exchange is not there.
    MissingExchange,
    /// The broker refuses it.
    InvalidDeclaration,
    /// A key looks like a pattern, and is none.
    LiteralWildcard,
    /// Other bindings do all that it does.
    RedundantBinding,
    /// An exchange drops some messages.
    UnroutableKeys,
    /// No binding of an exchange leads to a queue.
    DeadEnd,
    /// Conditions on headers are ignored.
    HeadersMistake,
    /// A dead letter reaches no queue.
    DeadLetterUnroutable,
    /// Dead letters go round, and are dropped.
    DeadLetterCycle,
    /// A policy matches, and another applies.
    ShadowedPolicy,
    /// Hoplab does not model it.
    NotSimulated,
    /// RabbitMQ 4.3 refuses it.
    BreaksIn43,
    /// Some questions were left undecided.
    BudgetExhausted,
    /// A broker refuses the file.
    ImportFails,
    /// A fresh node does not start on the file.
    BootFails,
    /// A broker imports it otherwise than was meant.
    ImportDiffers,
    /// Two entries of one name differ.
    DuplicateEntry,
    /// The broker ignores an argument that is nearly one it knows.
    UnknownArgument,
    /// A queue can be deleted with messages that wait to be dead-lettered.
    ExpiresBeforeTtl,
    /// A queue's dead letters come straight back.
    DeadLettersToItself,
    /// Keys on a fanout were meant to choose.
    IgnoredKey,
    /// Requeued messages are discarded at the delivery limit.
    SilentDiscard,
    /// An expectation does not hold, or cannot be shown to.
    ExpectationFailed,
}

/// Each code in the order of its declaration, with its name and its usual severity.
const CODES: [(Code, &str, Severity); 24] = [
    (Code::DanglingBinding, "dangling-binding", Severity::Error),
    (Code::MissingExchange, "missing-exchange", Severity::Error),
    (Code::InvalidDeclaration, "invalid-declaration", Severity::Error),
    (Code::LiteralWildcard, "literal-wildcard", Severity::Warning),
    (Code::RedundantBinding, "redundant-binding", Severity::Warning),
    (Code::UnroutableKeys, "unroutable-keys", Severity::Note),
    (Code::DeadEnd, "dead-end", Severity::Warning),
    (Code::HeadersMistake, "headers-mistake", Severity::Warning),
    (Code::DeadLetterUnroutable, "dead-letter-unroutable", Severity::Warning),
    (Code::DeadLetterCycle, "dead-letter-cycle", Severity::Warning),
    (Code::ShadowedPolicy, "shadowed-policy", Severity::Warning),
    (Code::NotSimulated, "not-simulated", Severity::Note),
    (Code::BreaksIn43, "breaks-in-4.3", Severity::Note),
    (Code::BudgetExhausted, "budget-exhausted", Severity::Note),
    (Code::ImportFails, "import-fails", Severity::Error),
    (Code::BootFails, "boot-fails", Severity::Warning),
    (Code::ImportDiffers, "import-differs", Severity::Warning),
    (Code::DuplicateEntry, "duplicate-entry", Severity::Warning),
    (Code::UnknownArgument, "unknown-argument", Severity::Warning),
    (Code::ExpiresBeforeTtl, "expires-before-ttl", Severity::Warning),
    (Code::DeadLettersToItself, "dead-letters-to-itself", Severity::Warning),
    (Code::IgnoredKey, "ignored-key", Severity::Warning),
    (Code::SilentDiscard, "silent-discard", Severity::Warning),
    (Code::ExpectationFailed, "expectation-failed", Severity::Error),
];

impl Code {
    /// Every code.
    pub fn all() -> impl Iterator<Item = Code> {
        CODES.iter().map(|(code, _, _)| *code)
    }

    /// The code that reports spell this way.
    pub fn named(name: &str) -> Option<Code> {
        Code::all().find(|code| code.name() == name)
    }

    /// As reports spell it.
    pub fn name(self) -> &'static str {
        let (_, name, _) = CODES[self as usize];
        name
    }

    /// That of most findings with this code.
    pub fn severity(self) -> Severity {
        let (_, _, severity) = CODES[self as usize];
        severity
    }
}
