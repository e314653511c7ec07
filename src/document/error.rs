//! Why a question about a document has no answer. The sentences are in `wording`.

use crate::broker::Refusal;
use crate::topology::Name;

/// Why no vhost of a document could be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VhostError {
    /// No vhost has the name that was asked for.
    NotFound {
        /// The name that was asked for.
        name: String,
        /// The names that the document has.
        known: Vec<String>,
    },
    /// No name was given, and each of these vhosts could be meant.
    Ambiguous(Vec<String>),
}

/// A name means no node of a vhost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeError {
    /// The name that was asked for.
    pub name: String,
    /// Where it was looked for.
    pub vhost: Name,
    /// The name that may be meant.
    pub meant: Option<Name>,
}

/// Why a message cannot be published to a provisioned vhost.
#[derive(Clone, Debug, PartialEq)]
pub enum PublishError {
    /// The broker refuses the message.
    Refused(Refusal),
    /// The message's exchange does not exist, and another has nearly its name.
    Misspelt {
        /// The broker's answer to the message.
        refusal: Refusal,
        /// The exchange that may be meant.
        meant: String,
    },
    /// The document declares the message's exchange, and the broker refused to make it.
    ExchangeRefused {
        /// The exchange's name.
        exchange: String,
        /// The broker's answer to its declaration.
        refusal: Refusal,
    },
}

impl std::error::Error for VhostError {}

impl std::error::Error for NodeError {}

impl std::error::Error for PublishError {}

impl From<VhostError> for String {
    fn from(error: VhostError) -> String {
        error.to_string()
    }
}

impl From<PublishError> for String {
    fn from(error: PublishError) -> String {
        error.to_string()
    }
}
