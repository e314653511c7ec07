//! Why the plugin answers with an ERROR frame. The sentences are in the broker's `wording`.

use crate::broker::Refusal;
use std::fmt;

/// What an ERROR frame reports. It prints as the frame's `message`, followed by its advice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// The broker refused what the plugin asked of it.
    Refused(Refusal),
    /// STOMP has no such command.
    UnknownCommand(String),
    /// BEGIN, COMMIT or ABORT, which are not simulated.
    TransactionCommand,
    /// A frame names a transaction, and none has begun.
    NoTransaction,
    /// The plugin cannot read a header, and gives no cause itself.
    UnreadableHeader {
        /// The header's name.
        header: String,
        /// What it must hold.
        wanted: HeaderFormat,
    },
    /// The `destination` header is missing.
    NoDestination,
    /// The destination starts with no known prefix.
    UnknownDestination,
    /// Nothing follows the destination's prefix.
    DestinationWithoutName {
        /// As in `/queue/`.
        prefix: String,
    },
    /// The destination's name or key holds a slash.
    SlashInDestination {
        /// All that comes before the name or key.
        prefix: String,
        /// The name or key, with dots for its slashes.
        dotted: String,
    },
    /// A `/temp-queue/` is used outside `reply-to`.
    TemporaryDestination,
    /// A SEND has a `message-id`, which only the broker sets.
    MessageIdGiven,
    /// A subscription's `id` starts with `/temp-queue/`.
    ReservedId,
    /// A frame has neither an `id` nor a destination to name its subscription by.
    NoSubscriptionId,
    /// A durable subscription has no `id`.
    DurableWithoutId,
    /// The connection already has a subscription with this `id`.
    DuplicateId,
    /// An UNSUBSCRIBE names no current subscription.
    UnknownSubscription,
    /// An ACK or NACK has no `id`.
    NoAckId,
    /// The `id` of an ACK or NACK does not have the three parts of an `ack` header.
    BadAckId,
    /// The `id` of an ACK or NACK does not end in a delivery tag.
    BadAckNumber,
    /// An ACK or NACK is for a subscription that has ended.
    SubscriptionEnded,
    /// The broker cancelled a subscription, because its queue was deleted.
    QueueDeleted,
}

/// What the plugin requires of a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderFormat {
    /// Any value, as long as the header is there.
    Present,
    /// `true` or `false`.
    Flag,
    /// A whole number.
    Integer,
    /// A destination that can be parsed.
    Destination,
    /// Anything that does not start with `/temp-queue/`.
    UnreservedId,
    /// `auto`, `client` or `client-individual`.
    AckMode,
    /// `first`, `last`, `next`, `offset=N` or `timestamp=N`.
    StreamOffset,
}

impl Fault {
    /// Whether the broker closes the connection after the ERROR frame.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Fault::Refused(_) | Fault::DuplicateId)
    }

    pub(super) fn unreadable(header: &str, wanted: HeaderFormat) -> Fault {
        Fault::UnreadableHeader { header: header.into(), wanted }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Fault {
        Fault::Refused(refusal)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}. {}", self.message(), self.advice())
    }
}

impl std::error::Error for Fault {}
