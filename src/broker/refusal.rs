//! The broker's "no", with its code and a sentence that says what to change.

use super::reason::Reason;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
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

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::AccessRefused => "ACCESS_REFUSED",
            Code::BadRequest => "BAD_REQUEST",
            Code::InternalError => "INTERNAL_ERROR",
            Code::InternalServerError => "INTERNAL_SERVER_ERROR",
            Code::ResourceLocked => "RESOURCE_LOCKED",
            Code::NotAllowed => "NOT_ALLOWED",
            Code::NotImplemented => "NOT_IMPLEMENTED",
            Code::NotFound => "NOT_FOUND",
            Code::PreconditionFailed => "PRECONDITION_FAILED",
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
    pub code: Code,
    pub advice: String,
}

impl Refusal {
    pub(super) fn missing(kind: &str, name: &str) -> Refusal {
        Code::NotFound.because(format!("There is no {kind} “{name}”. Declare it first."))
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
