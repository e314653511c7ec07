//! What can be wrong with a line of the text form.

use crate::topology::Kind;

/// Why a line of the text form cannot be read.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyntaxError {
    /// A word starts with a curly or a single quote.
    WrongQuotes,
    /// A quote or a bracket is left open, or holds no JSON.
    Unclosed,
    /// Text follows a closing quote or bracket without a space.
    NoSpaceAfterQuote,
    /// Nothing stands before an `=`.
    PairWithoutName,
    /// Nothing follows an `=`.
    PairWithoutValue,
    /// This word stands where only pairs may.
    NotAPair(String),

    /// The statement lacks a part.
    Missing {
        /// What it lacks.
        part: Part,
        /// The name of a pair that stands in its place, and may be meant as that part.
        pair: Option<String>,
    },
    /// A word is none of those that may stand there.
    Unknown {
        /// What the word has to name.
        term: Term,
        /// The word, cut short if it is long.
        typed: String,
        /// What to write instead.
        hint: Hint,
    },
    /// A word or a pair is left over.
    Unexpected {
        /// The word or the pair's name, cut short if it is long.
        typed: String,
        /// What to write instead.
        hint: Hint,
    },
    /// An option holds no whole number in its range.
    BadNumber {
        /// The option's name.
        option: &'static str,
        /// The least and the most that it takes.
        range: (i64, i64),
        /// What it holds.
        typed: String,
    },
    /// A message's `priority` holds this, which is no priority, so it may be meant as a header.
    BadPriority(String),
    /// This is no version of RabbitMQ.
    BadVersion(String),
    /// A `bind` has no arrow after its exchange.
    BindWithoutArrow,
    /// A `producer` has no arrow before its destination.
    ProducerWithoutArrow,
    /// A `note` has more words after its text, and no arrow before them.
    NoteWithoutArrow,

    /// A name is declared twice in one vhost.
    DeclaredTwice {
        /// What it names.
        kind: Declaration,
        /// The name.
        name: String,
        /// The fields and arguments in which the two differ, if any.
        differing: Vec<String>,
    },
    /// The vhost of this name is begun a second time.
    VhostReopened(String),
    /// A client's name is empty.
    EmptyClientName,
    /// A `send` names this client, and no producer or STOMP client above has that name.
    UnknownSender(String),
    /// A `subscribe` names this client, and no STOMP client above has that name.
    UnknownSubscriber(String),
    /// A group's name is blank.
    EmptyGroupName,
    /// A `group` or a `note` names something that its vhost does not have.
    UnknownNode {
        /// The name.
        name: String,
        /// One that is close to it.
        meant: Option<String>,
    },
    /// The group of this name is listed as a member.
    GroupInGroup(String),
    /// A node is a member of a second group.
    InTwoGroups {
        /// What it is.
        kind: Kind,
        /// Its name.
        name: String,
        /// The first group.
        group: String,
    },

    /// This statement of a lesson comes before the first `step`.
    OutsideStep(String),
    /// A step has choices, and none is marked as right.
    NoRightChoice,
    /// A goal's count is no whole number.
    BadCount,
}

/// What a statement declares by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration {
    /// By `exchange`.
    Exchange,
    /// By `queue`.
    Queue,
    /// By `policy`.
    Policy,
    /// By `operator-policy`.
    OperatorPolicy,
    /// By `producer`, `consumer` or `stomp`, which share their names.
    Client,
    /// By `group`.
    Group,
}

/// A part that a statement must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// One of a fixed set of words.
    Keyword(Term),
    /// The name of what is declared.
    Name,
    /// The document's title.
    Title,
    /// The name of an exchange.
    Exchange,
    /// The exchange of a `publish`, which is empty for the default one.
    PublishExchange,
    /// The name of a queue.
    Queue,
    /// The name of a client.
    Client,
    /// The name of a node of any kind.
    Node,
    /// The name after an arrow.
    Destination,
    /// A policy's pattern.
    Pattern,
    /// The version in `exported-by`.
    Version,
    /// What a note says.
    NoteText,
    /// What a step says.
    StepText,
    /// A button's label.
    Label,
    /// The answer that a choice gives.
    Answer,
    /// What a step's moral says.
    Moral,
    /// How many messages a goal asks for.
    Count,
    /// The pattern of a `published` goal.
    KeyPattern,
    /// The arrow and the queues of a goal.
    Queues,
}

/// What a word from a fixed set names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// The first word of a line.
    Statement,
    /// The type of an exchange.
    ExchangeType,
    /// What a consumer does with a message.
    Behaviour,
    /// That of a group.
    Colour,
    /// What `set` sets.
    Setting,
    /// The kind of thing that is `omitted`.
    Omission,
    /// What a lesson does.
    Move,
    /// What a lesson waits for.
    Goal,
    /// What a `saw` goal looks for.
    Event,
}

/// What to write in place of a word that cannot be read.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// This word is close to it.
    Meant(String),
    /// These are the words that may stand there.
    OneOf(Vec<&'static str>),
    /// These are the statement's flags and options.
    Options(Vec<&'static str>),
    /// It looks like a comment that starts with `#`.
    Comment,
    /// It looks like the rest of a text with spaces.
    Quote,
    /// It follows a `#`, so it may be either of those.
    CommentOrQuote,
    /// It is an arrow in the wrong place.
    Arrow,
    /// `durable` was given a value.
    DurableIsDefault,
    /// The key was written as a pair.
    BareKey,
    /// This flag was given a value.
    BareFlag(String),
    /// This option is repeated, or lacks its value.
    OnceWithValue(String),
    /// A pair is repeated, or is a flag.
    OnceWithoutValue,
    /// This looks like an argument, and has no value.
    ArgumentValue(String),
}
