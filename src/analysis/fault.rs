//! Each case that the analysis reports, with the data of its sentence.

use super::{Code, Missing};
use crate::broker::Refusal;
use crate::document::Omitted;
use crate::topology::{ExchangeType, Millis, Name};

/// What a finding says, as data.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// One end of a binding is not declared, or both.
    DanglingBinding(Vec<Missing>),
    /// A client's queue or exchange is not declared.
    DanglingClient(Missing),
    /// A STOMP destination names what is not declared.
    DanglingDestination { destination: String, missing: Missing },
    /// A queue's dead-letter exchange is not declared.
    MissingDeadLetterExchange(Missing),
    /// An exchange's alternate is not declared.
    MissingAlternate(Missing),

    /// The broker refuses a declaration.
    Refused(Refusal),
    /// The broker refuses a STOMP destination, with this message and advice.
    RefusedDestination { destination: String, message: String, advice: String },
    /// An export has a queue whose name a broker made up.
    GeneratedName,

    /// A direct exchange has a pattern for a key. `can_be_topic` is false if retyping is no help.
    WildcardOnDirect { key: Name, exchange: Name, can_be_topic: bool },
    /// A word of a topic pattern has a wildcard in it.
    WildcardInWord { word: String },
    /// A topic pattern is spelt as MQTT spells it.
    MqttFilter { key: Name, pattern: String },
    /// The other bindings between the same two nodes match all that this one does.
    Redundant { source: Name, destination: Name, kind: ExchangeType },
    /// A fanout's bindings have keys that were meant to choose.
    IgnoredKeys { keys: Vec<Name>, destinations: Vec<Name>, is_built_in: bool },

    /// An exchange drops some messages.
    Unmatched { dropped: Dropped, catcher: Catcher },
    /// An exchange has no bindings. `feeder` is an exchange that passes messages to it.
    Unbound { feeder: Option<Name> },
    /// An exchange's bindings lead to these exchanges, and on to no queue.
    DeadEnd { ends: Vec<Name> },

    /// A binding spells `x-match` this way.
    MisspeltMode { name: String },
    /// All of a binding's conditions start with `x-`. `mode` would count them.
    IgnoredConditions { names: Vec<String>, is_any: bool, mode: &'static str },
    /// A binding is `any`, with no condition.
    AnyOfNothing,
    /// A headers binding has a key and no condition.
    KeyOnHeaders,
    /// A binding has conditions, and its exchange is of another type.
    ConditionsOnOtherType { exchange: Name, kind: ExchangeType },
    /// An exchange has `x-match`.
    ModeOnExchange { is_headers: bool },
    /// A queue has `x-match`.
    ModeOnQueue,

    /// An argument is nearly one that the broker knows. `is_set` if that one is there too.
    MisspeltArgument { name: String, meant: &'static str, is_set: bool },
    /// An exchange or a binding has an argument of queues.
    QueueArgumentElsewhere { name: String, meant: &'static str },
    /// A queue or a binding has an argument of exchanges.
    ExchangeArgumentElsewhere { name: String, meant: &'static str },

    /// Nothing leads from a dead-letter exchange to a queue.
    DeadLettersLeadNowhere { exchange: Name },
    /// A dead letter with this key reaches no queue. `is_kept` if the queue sets no key.
    DeadLetterKeyLost { exchange: Name, key: Name, is_kept: bool },
    /// Dead letters go through these queues and back to the first, with no rejection.
    DeadLetterCycle { queues: Vec<Name> },
    /// A queue's dead letters come straight back. `policy` sets its dead-letter exchange.
    DeadLettersReturn { exchange: Name, key: Name, policy: Option<Name> },
    /// A queue can expire with waiting messages. With no `ttl` they have their own.
    ExpiresWhileWaiting { expires: Millis, ttl: Option<Millis>, policy: Option<Name> },
    /// A consumer requeues, and the queue discards a message after this many deliveries.
    SilentDiscard { consumer: Name, deliveries: u64 },

    /// An exchange has a plugin's type.
    PluginExchange(ExchangeType),
    /// A queue is a stream.
    Stream,
    /// Something uses an exchange that only some brokers have.
    OptionalBuiltIn { exchange: Name },
    /// A client uses direct reply-to.
    DirectReplyTo,
    /// The file has something that changes where messages go.
    Omitted(Omitted),
    /// A queue is neither durable nor exclusive.
    TransientQueue,
    /// A topic pattern has more than two `#`.
    ManyHashes,
    /// This many questions were left undecided.
    BudgetExhausted { undecided: usize },
}

/// A message that matches no binding.
#[derive(Clone, Debug, PartialEq)]
pub enum Dropped {
    /// One with this key.
    Key(Name),
    /// One with no headers.
    NoHeaders,
}

/// What would catch the messages that an exchange drops.
#[derive(Clone, Debug, PartialEq)]
pub enum Catcher {
    /// An alternate exchange.
    Alternate,
    /// A built-in exchange takes no arguments, so only a policy can give it an alternate.
    AlternateByPolicy,
    /// The exchange itself, which is the alternate of this one.
    ItselfFor(Name),
}

impl Fault {
    /// The kind of finding that it makes.
    pub fn code(&self) -> Code {
        match self {
            Fault::DanglingBinding(_)
            | Fault::DanglingClient(_)
            | Fault::DanglingDestination { .. } => Code::DanglingBinding,
            Fault::MissingDeadLetterExchange(_) | Fault::MissingAlternate(_) => {
                Code::MissingExchange
            }
            Fault::Refused(_) | Fault::RefusedDestination { .. } | Fault::GeneratedName => {
                Code::InvalidDeclaration
            }
            Fault::WildcardOnDirect { .. }
            | Fault::WildcardInWord { .. }
            | Fault::MqttFilter { .. } => Code::LiteralWildcard,
            Fault::Redundant { .. } => Code::RedundantBinding,
            Fault::IgnoredKeys { .. } => Code::IgnoredKey,
            Fault::Unmatched { .. } | Fault::Unbound { .. } => Code::UnroutableKeys,
            Fault::DeadEnd { .. } => Code::DeadEnd,
            Fault::MisspeltMode { .. }
            | Fault::IgnoredConditions { .. }
            | Fault::AnyOfNothing
            | Fault::KeyOnHeaders
            | Fault::ConditionsOnOtherType { .. }
            | Fault::ModeOnExchange { .. }
            | Fault::ModeOnQueue => Code::HeadersMistake,
            Fault::MisspeltArgument { .. }
            | Fault::QueueArgumentElsewhere { .. }
            | Fault::ExchangeArgumentElsewhere { .. } => Code::UnknownArgument,
            Fault::DeadLettersLeadNowhere { .. } | Fault::DeadLetterKeyLost { .. } => {
                Code::DeadLetterUnroutable
            }
            Fault::DeadLetterCycle { .. } => Code::DeadLetterCycle,
            Fault::DeadLettersReturn { .. } => Code::DeadLettersToItself,
            Fault::ExpiresWhileWaiting { .. } => Code::ExpiresBeforeTtl,
            Fault::SilentDiscard { .. } => Code::SilentDiscard,
            Fault::PluginExchange(_)
            | Fault::Stream
            | Fault::OptionalBuiltIn { .. }
            | Fault::DirectReplyTo
            | Fault::Omitted(_) => Code::NotSimulated,
            Fault::TransientQueue | Fault::ManyHashes => Code::BreaksIn43,
            Fault::BudgetExhausted { .. } => Code::BudgetExhausted,
        }
    }

    pub(super) fn missing(&self) -> &[Missing] {
        match self {
            Fault::DanglingBinding(ends) => ends,
            Fault::DanglingClient(missing)
            | Fault::DanglingDestination { missing, .. }
            | Fault::MissingDeadLetterExchange(missing)
            | Fault::MissingAlternate(missing) => std::slice::from_ref(missing),
            _ => &[],
        }
    }
}
