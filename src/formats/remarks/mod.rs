//! What reading a file notices about it, and how that becomes findings.

mod mends;
pub(super) mod wording;

use crate::analysis::{Code, Finding, Severity, Subject};
use crate::document::{Document, Vhost};
use crate::topology::{Map, Name, NodeId};

/// One thing that is wrong with one part of a file.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remark {
    pub vhost: Name,
    pub subject: Subject,
    pub cause: Cause,
}

/// None of these holds a value from a user, a permission or a parameter, which may be secret.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    // What fails an import.
    Encoding(&'static str),
    TooLarge,
    NotAnObject,
    Missing(&'static str, Expected),
    Malformed(&'static str, Expected),
    UnknownSetting(Name),
    UnlistedVhost,
    UnlistedUser,
    TwoPasswords,
    ShovelSource,
    ShovelDestination,
    ShovelCountsWithoutAcks,
    /// With the broker's own advice.
    Refused(String),
    Mirroring,
    MisspeltType {
        typed: Name,
        meant: Name,
    },
    NullArgument(Name),
    MissingEnd(NodeId),
    ReservedQueue,

    // What stops a fresh node.
    OneVhostAtBoot {
        says_so: bool,
    },
    DefaultVhostAtBoot,
    GuestAtBoot,
    LogExchangeAtBoot,

    // What an import takes otherwise than it was meant.
    RepeatedField,
    Misspelt {
        typed: Name,
        meant: Name,
    },
    OutsideArguments(Name),
    Unusable(&'static str, Expected),
    Skipped,
    SkippedInOneVhost,
    NoKey,
    DefaultExchange {
        is_harmless: bool,
    },
    TypeField {
        stated: Name,
        made: Name,
    },
    DefaultOutsideMetadata(Name),
    OddFlag(&'static str),
    Exclusive {
        was_drawn: bool,
    },
    LineBreak,
    EmptyName,
    /// With the broker's own advice.
    QueueNotMade(String),
    OverQueueLimit(i64),
    UnknownHashing,

    // What is listed twice, with the fields that differ.
    NodeTwice(Vec<String>),
    PolicyTwice(Vec<String>),
    RepeatedUser,
}

/// What a field must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Expected {
    Text,
    /// Erlang makes an atom of it, which also works for `null` and booleans.
    Word,
    Flag,
    Number,
    Whole,
    Object,
    List,
    Pattern,
    Base64,
    Tags,
    Uri,
    DeleteAfter,
    ExchangeType,
    OneOf(&'static [&'static str]),
}

impl Cause {
    pub fn code(&self) -> Code {
        use Cause::*;
        match self {
            Encoding(_)
            | TooLarge
            | NotAnObject
            | Missing(..)
            | Malformed(..)
            | UnknownSetting(_)
            | UnlistedVhost
            | UnlistedUser
            | TwoPasswords
            | ShovelSource
            | ShovelDestination
            | ShovelCountsWithoutAcks
            | Refused(_)
            | Mirroring
            | MisspeltType { .. }
            | NullArgument(_)
            | MissingEnd(_)
            | ReservedQueue => Code::ImportFails,
            OneVhostAtBoot { .. } | DefaultVhostAtBoot | GuestAtBoot | LogExchangeAtBoot => {
                Code::BootFails
            }
            RepeatedField
            | Misspelt { .. }
            | OutsideArguments(_)
            | Unusable(..)
            | Skipped
            | SkippedInOneVhost
            | NoKey
            | DefaultExchange { .. }
            | TypeField { .. }
            | DefaultOutsideMetadata(_)
            | OddFlag(_)
            | Exclusive { .. }
            | LineBreak
            | EmptyName
            | QueueNotMade(_)
            | OverQueueLimit(_)
            | UnknownHashing => Code::ImportDiffers,
            NodeTwice(_) | PolicyTwice(_) | RepeatedUser => Code::DuplicateEntry,
        }
    }

    fn severity(&self) -> Severity {
        match self {
            Cause::OneVhostAtBoot { says_so: true }
            | Cause::DefaultExchange { is_harmless: true }
            | Cause::Exclusive { was_drawn: true } => Severity::Note,
            _ => self.code().severity(),
        }
    }

    pub fn fails_import(&self) -> bool {
        self.code() == Code::ImportFails
    }
}

/// The remarks of one vhost that have one cause, and so make one finding.
pub(super) struct Group {
    pub vhost: Name,
    pub cause: Cause,
    /// Never empty.
    pub subjects: Vec<Subject>,
}

pub(super) fn grouped(remarks: impl IntoIterator<Item = Remark>) -> Vec<Group> {
    let mut groups = Map::<(Name, Cause), Vec<Subject>>::default();
    for Remark { vhost, subject, cause } in remarks {
        let subjects = groups.entry((vhost, cause)).or_default();
        if subjects.last() != Some(&subject) {
            subjects.push(subject);
        }
    }
    groups.into_iter().map(|((vhost, cause), subjects)| Group { vhost, cause, subjects }).collect()
}

impl Group {
    /// With the name of its vhost. `more` are further sentences.
    pub fn finding(&self, document: &Document, more: &[String]) -> (Name, Finding) {
        let mut sentences = vec![wording::explanation(&self.cause, &self.vhost)];
        if self.subjects.len() > 1 {
            sentences.push(wording::likewise(&self.subjects[1..]));
        }
        sentences.extend_from_slice(more);
        let own = document.vhosts.iter().find(|vhost| vhost.name == self.vhost);
        // A permission, say, may name a vhost that the document does not have.
        let vhost: &Vhost = own.unwrap_or(&document.vhosts[0]);
        let finding = Finding {
            severity: self.cause.severity(),
            mends: mends::mend(self, vhost).into_iter().collect(),
            ..Finding::new(self.cause.code(), self.subjects[0].clone(), sentences.join(" "))
        };
        (vhost.name.clone(), finding)
    }
}
