//! Why a declaration or a policy is refused. The sentences are in `wording`.

use super::equivalence::Difference;
use super::policy::PatternError;
use super::queue::QueueType;
use super::shape::Shape;
use super::{Refusal, ReplyCode};
use crate::topology::{Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reason {
    WrongValue {
        name: String,
        value: Value,
        wanted: Shape,
    },
    Inequivalent {
        name: Name,
        difference: Difference,
    },
    ArgumentOfOtherType {
        name: &'static str,
        kind: QueueType,
    },
    DeadLetterKeyAlone,
    NotDurable(QueueType),
    StreamHeader(&'static str),

    EmptyPolicy,
    UnknownPolicyKey(String),
    /// The key, without the `x-` that it was given.
    PrefixedPolicyKey(&'static str),
    MirroringKey(String),
    KeyOfLaterRelease(String),
    SeveralUpstreamKeys,
    ShardKeyAlone,
    BadPattern {
        pattern: String,
        error: PatternError,
    },

    NoDelayedType,
    UnknownDelayedType(Value),
    TwoHashSources,
    BadWeight(Name),
    LocalRandomKey,
    LocalRandomDestination,
}

impl Reason {
    /// The refusal of a declaration.
    pub(super) fn over_amqp(self) -> Refusal {
        let crashes = match &self {
            Reason::WrongValue { value: Value::Text(text), wanted: Shape::Age, .. } => {
                !starts_with_digit(text)
            }
            Reason::WrongValue { name, value, .. } => {
                name.starts_with("hash-") && value.as_text().is_none()
            }
            _ => false,
        };
        let code = if crashes { ReplyCode::InternalError } else { ReplyCode::PreconditionFailed };
        code.with(self)
    }

    /// The refusal of a policy.
    pub(super) fn over_http(self) -> Refusal {
        let crashes = match &self {
            Reason::WrongValue { value, wanted: Shape::Age, .. } => {
                !value.as_text().is_some_and(starts_with_digit)
            }
            _ => false,
        };
        let code = if crashes { ReplyCode::InternalServerError } else { ReplyCode::BadRequest };
        code.with(self)
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}
