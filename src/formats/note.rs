//! What the reader of a file is told about input that could be read. The sentences are in `wording`.

use crate::analysis::Subject;

/// Something that the reader of a file should be told. It prints as a whole sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// These were listed again without a difference, and are kept once.
    Merged(Vec<Subject>),
    /// This many entries repeat a name with a difference, and are not kept.
    RepeatsDropped(usize),
    /// This many entries name no vhost, and went to `/`.
    WithoutVhost(usize),
    /// Some policy had a decimal priority, so all were rounded in a way that keeps their order.
    PrioritiesMadeWhole,
    /// The file has these parts, and the document lacks them.
    LeftOut(Vec<LeftOut>),
    /// Whether RabbitMQ would import the file is not known yet. One of the next three follows.
    BeingJudged,
    /// Nothing in the file makes an import fail.
    NothingRefused,
    /// The judge could not be asked.
    NotJudged,
    /// RabbitMQ would not import the file.
    WouldBeRefused,
    /// This many bindings have an end that is not declared.
    DanglingBindings(usize),
    /// This many exchanges are of types that are not simulated.
    PluginExchanges(usize),
    /// This line of a list of keys is blank.
    BlankKey(usize),
    /// This line of a list of keys starts or ends with white space.
    PaddedKey(usize),
}

impl Note {
    /// Whether messages may go another way here than the file's author expects.
    pub fn is_warning(&self) -> bool {
        matches!(self, Note::RepeatsDropped(_) | Note::WouldBeRefused | Note::NotJudged)
    }

    /// Whether it is the verdict on the file, or holds its place.
    pub fn is_verdict(&self) -> bool {
        use Note::*;
        matches!(self, BeingJudged | NothingRefused | NotJudged | WouldBeRefused)
    }
}

/// A part of a file that its document lacks. It prints as an item of a list, such as "3 users".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LeftOut {
    /// This many entries of one kind.
    Entries(usize, EntryKind),
    /// The section or the field at this path, which Hoplab does not read.
    Field(String),
    /// The second value of a field that an object has twice.
    RepeatedField(String),
    /// Bindings from the default exchange, which a broker stores and never uses.
    DefaultExchangeBindings,
}

/// A kind of entry that a document has no place for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryKind {
    /// A second, different declaration of a name.
    Repeated,
    /// From `users`.
    User,
    /// From `permissions`.
    Permission,
    /// From `topic_permissions`.
    TopicPermission,
    /// From `global_parameters`.
    GlobalParameter,
    /// From `parameters`, with the component `operator_policy`.
    OperatorPolicy,
    /// From `parameters`, with the component `shovel`. Only its addresses are left out.
    Shovel,
    /// From `parameters`, with the component `federation-upstream`. Only its address is left out.
    FederationUpstream,
    /// From `parameters`, with any other component.
    Parameter,
}
