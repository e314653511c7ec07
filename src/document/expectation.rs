//! What the author says must hold of the routes. `crate::compare::expectations` checks it.

use crate::topology::{Message, Name};

/// A claim about the queues that messages reach. The names in it may be of nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expectation {
    /// What it says of the queues.
    pub claim: Claim,
    /// Its routing key is a topic pattern, unless the claim is [`Claim::Exactly`].
    pub message: Message,
    /// As the author listed them.
    pub queues: Vec<Name>,
}

/// What an expectation says of its queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// The message reaches these, and no others.
    Exactly,
    /// Every key that fits the pattern reaches at least these.
    All,
    /// No key that fits the pattern reaches any of these.
    None,
}

impl Claim {
    /// As both forms of a document spell it.
    pub fn keyword(self) -> &'static str {
        ["expect", "expect-all", "expect-none"][self as usize]
    }

    /// The opposite of [`Claim::keyword`].
    pub fn named(keyword: &str) -> Option<Claim> {
        [Claim::Exactly, Claim::All, Claim::None].into_iter().find(|it| it.keyword() == keyword)
    }
}
