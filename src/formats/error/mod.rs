//! Why input cannot be read. The sentences are in `wording`.

mod syntax;

pub use syntax::{Declaration, Hint, Part, SyntaxError, Term};

use crate::topology::Kind;
use std::sync::Arc;

/// Why some input cannot be used, and where in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// Line and column, from 1. An error in the shape of JSON has a path in its kind instead.
    pub place: Option<(usize, usize)>,
    /// Behind a pointer, so that every `Result` of the readers stays small.
    kind: Arc<ReadErrorKind>,
}

impl ReadError {
    /// What is wrong. It prints as the error does, without the line and column.
    pub fn kind(&self) -> &ReadErrorKind {
        &self.kind
    }

    pub(super) fn at(line: usize, column: usize, error: impl Into<ReadError>) -> ReadError {
        ReadError { place: Some((line, column)), ..error.into() }
    }

    pub(super) fn without_place(self) -> ReadError {
        ReadError { place: None, ..self }
    }

    /// Says in which section of a JSON file, and in which of its entries, this was found.
    pub(super) fn within(self, section: &'static str, index: Option<usize>) -> ReadError {
        ReadErrorKind::Within { section, index, error: self }.into()
    }
}

/// What is wrong with some input.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The file holds nothing but white space.
    Empty,
    /// The file is over [`limits::FILE_BYTES`](super::limits::FILE_BYTES).
    FileTooLarge,
    /// It has this many exchanges and queues, which is over [`limits::NODES`](super::limits::NODES).
    TooManyNodes(usize),
    /// It has this many bindings, which is over [`limits::BINDINGS`](super::limits::BINDINGS).
    TooManyBindings(usize),
    /// A name or a key is longer than AMQP allows.
    NameTooLong {
        /// Its first few characters.
        start: String,
        /// Its whole length.
        bytes: usize,
    },

    /// A line of the text form is wrong.
    Syntax(SyntaxError),

    /// The file is in another language. This holds what [`foreign`](super::foreign) says of it.
    Foreign(&'static str),
    /// JSON follows other text, such as a comment or a Markdown fence.
    JsonAfterText,
    /// The JSON ends before its brackets are closed.
    JsonCutOff,
    /// A comment stands in the JSON.
    CommentInJson,
    /// The text is no JSON. This holds the parser's own message.
    InvalidJson(String),
    /// A part of the JSON is wrong.
    Within {
        /// The path to the part, as in `queues` or `hoplab.clients`.
        section: &'static str,
        /// The entry, from 0, if the part is a list.
        index: Option<usize>,
        /// What is wrong there.
        error: ReadError,
    },
    /// This stands where an object must.
    NotAnObject(Found),
    /// An object lacks this field.
    MissingField(String),
    /// An object has this field, which nothing reads.
    UnknownField(String),
    /// A field holds something that it does not take.
    WrongField {
        /// The field's name.
        field: String,
        /// What it takes.
        wanted: FieldType,
        /// What it holds.
        found: Found,
    },
    /// A frame's `headers` is no object.
    HeadersNotAnObject,
    /// A frame's header holds something other than a string.
    HeaderNotText {
        /// The header's name.
        name: String,
        /// What it holds, as JSON.
        json: String,
    },

    /// The JSON has none of the sections of a definitions file.
    NotATopology,
    /// The document is in this format, which a later Hoplab wrote.
    NewerFormat(i64),
    /// The `name` of a client or a group is empty.
    EmptyName,
    /// Two clients of one vhost have this name.
    RepeatedClient(String),
    /// Two groups, or two notes, of one vhost have this name.
    RepeatedAnnotation(Kind, String),
    /// This node is listed twice as a member of a group.
    RepeatedMember(Kind, String),
    /// A `kind` is no kind of node that may stand there.
    UnknownNodeKind,
    /// This coordinate of a position is no number.
    BadCoordinate(&'static str),
    /// `exported_by` is no version of RabbitMQ.
    BadVersion,
    /// An entry of `omitted` has this `kind`, which is unknown.
    UnknownOmission(String),

    /// A case of a script has no list of `steps`.
    NoSteps,
    /// A step of a script has this `op`, which is unknown.
    UnknownOp(String),
    /// A step settles the message with this body, which its client never got.
    NeverDelivered(String),
    /// A script's result would list more messages than fit in memory.
    ResultTooLarge,

    /// The text holds no STOMP frame.
    NoFrame,
    /// The text holds more than one STOMP frame.
    SecondFrame,
    /// A line among a frame's headers has no colon.
    HeaderWithoutColon,
    /// A backslash in a frame's header starts no escape.
    BadHeaderEscape,
}

/// What a field of a JSON object must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// A string.
    Text,
    /// `true` or `false`.
    Flag,
    /// A whole number that fits the field's type.
    Integer,
    /// A whole number from the first to the second.
    Range(i64, i64),
    /// An array.
    List,
    /// An object.
    Object,
    /// `queue` or `exchange`.
    DestinationType,
    /// `producer`, `consumer` or `stomp`.
    ClientKind,
    /// The name of a consumer's behaviour.
    Behaviour,
    /// The colour of a group.
    Colour,
    /// How much room nodes take.
    Density,
    /// A keyword of the text form that fits the place.
    Keyword,
}

/// What stands in place of the value that was expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// A short value, as JSON.
    Json(String),
    /// A word that is none of those that the field takes.
    Word(String),
    /// Only the value's type, where the value is too long to repeat.
    Type(&'static str),
}

impl From<ReadErrorKind> for ReadError {
    fn from(kind: ReadErrorKind) -> ReadError {
        ReadError { place: None, kind: Arc::new(kind) }
    }
}

impl From<SyntaxError> for ReadError {
    fn from(error: SyntaxError) -> ReadError {
        ReadErrorKind::Syntax(error).into()
    }
}

impl std::error::Error for ReadError {}

impl From<ReadError> for String {
    fn from(error: ReadError) -> String {
        error.to_string()
    }
}

/// A line of a script that cannot be run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptError {
    /// The line is no JSON. The error's place is in the whole script.
    Json(ReadError),
    /// The line is JSON, but no case.
    Case {
        /// From 1.
        line: usize,
        /// What is wrong with the case.
        error: ReadError,
    },
}

impl std::error::Error for ScriptError {}
