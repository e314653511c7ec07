//! The broker's "no", with its code and a sentence that says what to change.

use super::reason::Reason;
use std::fmt;
use std::sync::Arc;

/// The number with which RabbitMQ answers a command that it refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyCode {
    /// From the HTTP API, through which policies are set.
    BadRequest = 400,
    /// The name or the exchange is reserved, or another consumer has the queue to itself.
    AccessRefused = 403,
    /// Something that the command names does not exist.
    NotFound = 404,
    /// The queue is exclusive to another connection.
    ResourceLocked = 405,
    /// An argument is invalid, or disagrees with what exists.
    PreconditionFailed = 406,
    /// As `InternalError`, from the HTTP API.
    InternalServerError = 500,
    /// A consumer tag is used twice.
    NotAllowed = 530,
    /// This type of queue cannot do that, or Hoplab does not simulate it.
    NotImplemented = 540,
    /// The broker crashed on a value that it could not read.
    InternalError = 541,
}

impl ReplyCode {
    /// As RabbitMQ spells it, such as `NOT_FOUND`.
    pub fn name(self) -> &'static str {
        match self {
            ReplyCode::AccessRefused => "ACCESS_REFUSED",
            ReplyCode::BadRequest => "BAD_REQUEST",
            ReplyCode::InternalError => "INTERNAL_ERROR",
            ReplyCode::InternalServerError => "INTERNAL_SERVER_ERROR",
            ReplyCode::ResourceLocked => "RESOURCE_LOCKED",
            ReplyCode::NotAllowed => "NOT_ALLOWED",
            ReplyCode::NotImplemented => "NOT_IMPLEMENTED",
            ReplyCode::NotFound => "NOT_FOUND",
            ReplyCode::PreconditionFailed => "PRECONDITION_FAILED",
        }
    }

    pub(super) fn with(self, reason: Reason) -> Refusal {
        Refusal { code: self, reason: Arc::new(reason) }
    }
}

/// Why the broker did not carry out a command. It prints as its advice, followed by its code.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The code that RabbitMQ replies with.
    pub code: ReplyCode,
    /// Behind a pointer, so that every `Result` of the broker stays small. Unlike the rest of
    /// the broker, an error may be sent to another thread.
    reason: Arc<Reason>,
}

impl Refusal {
    /// What is wrong, as data.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }

    /// What is wrong and what to change, in whole sentences.
    pub fn advice(&self) -> String {
        self.reason.advice()
    }

    pub(super) fn missing_exchange(name: &str) -> Refusal {
        ReplyCode::NotFound.with(Reason::NoSuchExchange(name.into()))
    }

    pub(super) fn missing_queue(name: &str) -> Refusal {
        ReplyCode::NotFound.with(Reason::NoSuchQueue(name.into()))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({} {})", self.advice(), self.code as u16, self.code.name())
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> String {
        refusal.to_string()
    }
}

impl std::error::Error for Refusal {}
