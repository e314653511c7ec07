//! The broker's "no", with its code and a sentence that says what to change.

use super::reason::Reason;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyCode {
    /// From the HTTP API, through which policies are set.
    BadRequest = 400,
    AccessRefused = 403,
    NotFound = 404,
    ResourceLocked = 405,
    PreconditionFailed = 406,
    /// As `InternalError`, from the HTTP API.
    InternalServerError = 500,
    NotAllowed = 530,
    NotImplemented = 540,
    /// The broker crashed on a value that it could not read.
    InternalError = 541,
}

impl ReplyCode {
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
        self.because(reason.advice())
    }

    pub(super) fn because(self, advice: impl Into<String>) -> Refusal {
        Refusal { code: self, advice: advice.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: ReplyCode,
    pub advice: String,
}

impl Refusal {
    pub(super) fn missing(kind: &str, name: &str) -> Refusal {
        ReplyCode::NotFound.because(format!("There is no {kind} “{name}”. Declare it first."))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({} {})", self.advice, self.code as u16, self.code.name())
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> String {
        refusal.to_string()
    }
}

impl std::error::Error for Refusal {}
