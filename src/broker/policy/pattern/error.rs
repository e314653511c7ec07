//! What can be wrong with a pattern, and what Hoplab leaves undecided.

/// Why the broker refuses a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternError {
    /// What is wrong.
    pub problem: Problem,
    /// The character at which the faulty part starts, counted from 1.
    pub position: usize,
}

impl std::error::Error for PatternError {}

/// The kinds of fault that PCRE finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A quantifier has nothing before it, as in `*.orders`.
    NothingToRepeat,
    /// Out of order, or above 65,535.
    BadCount,
    /// A `(` has no `)`.
    UnclosedGroup,
    /// A `)` has no `(`.
    UnopenedGroup,
    /// A `[` has no `]`.
    UnclosedClass,
    /// A range in a class runs backwards, as in `[z-a]`.
    BadRange,
    /// As in `[[:letter:]]`.
    UnknownPosixClass,
    /// As in `[:digit:]`, with one pair of brackets.
    PosixClassOutsideClass,
    /// The pattern ends in a lone backslash.
    TrailingBackslash,
    /// A backslash starts an escape that PCRE does not have.
    BadEscape,
    /// A character's code is malformed, or does not fit in a byte.
    BadCharacterCode,
    /// `\p` names no Unicode property.
    UnknownProperty,
    /// What follows `(?` is no kind of group and no flag.
    UnknownGroupKind,
    /// A group's name is not closed, is too long, or has a wrong character.
    BadGroupName,
    /// Two groups share a name, or one has two.
    RepeatedGroupName,
    /// A reference names a group that the pattern does not have.
    NoSuchGroup,
    /// A look-behind has no fixed length.
    VariableLookBehind,
    /// A conditional group has no valid condition, or over two branches.
    BadCondition,
    /// What follows `(*` is no verb.
    UnknownVerb,
    /// The compiled pattern would be over PCRE's limit.
    TooLarge,
}

/// What the broker accepts in a pattern, and Hoplab does not simulate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// As in `(?R)` or `(?1)`.
    Recursion,
    /// As in `(*SKIP)`.
    Verb,
    /// As in `(*UTF8)`.
    LeadingOption,
    /// So large that the broker may refuse it, or nested too deep to be read here.
    Size,
}
