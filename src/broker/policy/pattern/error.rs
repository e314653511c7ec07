//! What can be wrong with a pattern, and what Hoplab leaves undecided.

/// Why the broker refuses a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternError {
    pub problem: Problem,
    /// The character at which the faulty part starts, counted from 1.
    pub position: usize,
}

/// The kinds of fault that PCRE finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    NothingToRepeat,
    /// Out of order, or above 65,535.
    BadCount,
    UnclosedGroup,
    UnopenedGroup,
    UnclosedClass,
    BadRange,
    UnknownPosixClass,
    PosixClassOutsideClass,
    TrailingBackslash,
    BadEscape,
    BadCharacterCode,
    UnknownProperty,
    UnknownGroupKind,
    BadGroupName,
    RepeatedGroupName,
    NoSuchGroup,
    VariableLookBehind,
    BadCondition,
    UnknownVerb,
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
