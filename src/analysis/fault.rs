//! Each case that the analysis reports, with the data of its sentence.

use super::{Code, Missing};
use crate::broker::Refusal;
use crate::document::Omitted;
use crate::topology::{ExchangeType, Millis, Name, PolicyId};

/// What a finding says, as data.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// One end of a binding is not declared, or both.
    DanglingBinding(Vec<Missing>),
    /// A client's queue or exchange is not declared.
    DanglingClient(Missing),
    /// A STOMP destination names what is not declared.
    DanglingDestination {
        /// The destination, as the client wrote it.
        destination: String,
        /// What it names.
        missing: Missing,
    },
    /// A queue's dead-letter exchange is not declared.
    MissingDeadLetterExchange(Missing),
    /// An exchange's alternate is not declared.
    MissingAlternate(Missing),

    /// The broker refuses a declaration.
    Refused(Refusal),
    /// The broker refuses a STOMP destination, with this message and advice.
    RefusedDestination {
        /// The destination, as the client wrote it.
        destination: String,
        /// The `message` header of the broker's ERROR frame.
        message: String,
        /// What to change.
        advice: String,
    },
    /// An export has a queue whose name a broker made up.
    GeneratedName,

    /// A direct exchange has a pattern for a key.
    WildcardOnDirect {
        /// The binding key.
        key: Name,
        /// The direct exchange.
        exchange: Name,
        /// Whether making it a topic exchange would help.
        can_be_topic: bool,
    },
    /// A word of a topic pattern has a wildcard in it.
    WildcardInWord {
        /// The word.
        word: String,
    },
    /// A topic pattern is spelt as MQTT spells it.
    MqttFilter {
        /// The binding key.
        key: Name,
        /// The topic pattern that was meant.
        pattern: String,
    },
    /// The other bindings between the same two nodes match all that this one does.
    Redundant {
        /// The exchange that the bindings lead from.
        source: Name,
        /// The node that they lead to.
        destination: Name,
        /// The type of the source.
        kind: ExchangeType,
    },
    /// A fanout's bindings have keys that were meant to choose.
    IgnoredKeys {
        /// The keys.
        keys: Vec<Name>,
        /// The nodes that all get every message.
        destinations: Vec<Name>,
        /// The exchange is predeclared, so its type cannot change.
        is_built_in: bool,
    },

    /// An exchange drops some messages.
    Unmatched {
        /// One such message.
        dropped: Dropped,
        /// What would catch them.
        catcher: Catcher,
    },
    /// An exchange has no bindings.
    Unbound {
        /// An exchange that passes messages to it.
        feeder: Option<Name>,
    },
    /// An exchange's bindings lead to these exchanges, and on to no queue.
    DeadEnd {
        /// The exchanges that its bindings lead to.
        ends: Vec<Name>,
    },

    /// A binding spells `x-match` this way.
    MisspeltMode {
        /// The name of the argument, as it is written.
        name: String,
    },
    /// All of a binding's conditions start with `x-`.
    IgnoredConditions {
        /// The names of the conditions.
        names: Vec<String>,
        /// The binding is `any`, so it matches nothing. Otherwise it matches everything.
        is_any: bool,
        /// The value of `x-match` that would count them.
        mode: &'static str,
    },
    /// A binding is `any`, with no condition.
    AnyOfNothing,
    /// A headers binding has a key and no condition.
    KeyOnHeaders,
    /// A binding has conditions, and its exchange is of another type.
    ConditionsOnOtherType {
        /// The source of the binding.
        exchange: Name,
        /// Its type.
        kind: ExchangeType,
    },
    /// An exchange has `x-match`.
    ModeOnExchange {
        /// It is a headers exchange, whose bindings could use the mode.
        is_headers: bool,
    },
    /// A queue has `x-match`.
    ModeOnQueue,

    /// An argument is nearly one that the broker knows.
    MisspeltArgument {
        /// The name, as it is written.
        name: String,
        /// The name that the broker knows.
        meant: &'static str,
        /// The argument that was meant is there too.
        is_set: bool,
    },
    /// An exchange or a binding has an argument of queues.
    QueueArgumentElsewhere {
        /// The name, as it is written.
        name: String,
        /// The name that a queue knows.
        meant: &'static str,
    },
    /// A queue or a binding has an argument of exchanges.
    ExchangeArgumentElsewhere {
        /// The name, as it is written.
        name: String,
        /// The name that an exchange knows.
        meant: &'static str,
    },

    /// A quorum queue asks for at-least-once dead-lettering, and lacks `reject-publish`.
    StrategyIgnored,
    /// Nothing leads from a dead-letter exchange to a queue.
    DeadLettersLeadNowhere {
        /// The dead-letter exchange.
        exchange: Name,
    },
    /// A dead letter with this key reaches no queue.
    DeadLetterKeyLost {
        /// The dead-letter exchange.
        exchange: Name,
        /// The routing key of the dead letter.
        key: Name,
        /// The queue sets no key, so the message keeps its own.
        is_kept: bool,
    },
    /// Dead letters go through these queues and back to the first, with no rejection.
    DeadLetterCycle {
        /// The queues, in the order in which the dead letters pass them.
        queues: Vec<Name>,
    },
    /// A queue's dead letters come straight back.
    DeadLettersReturn {
        /// The dead-letter exchange.
        exchange: Name,
        /// The routing key with which they come back.
        key: Name,
        /// The policy that sets the dead-letter exchange, if one does.
        policy: Option<PolicyId>,
    },
    /// A queue can expire with waiting messages.
    ExpiresWhileWaiting {
        /// How long the queue may go unused.
        expires: Millis,
        /// The queue's time to live for messages. With none, they have their own.
        ttl: Option<Millis>,
        /// The policy that sets the expiry, if one does.
        policy: Option<PolicyId>,
    },
    /// A consumer requeues, and the queue discards a message after this many deliveries.
    SilentDiscard {
        /// The consumer that requeues.
        consumer: Name,
        /// How often a message is delivered before it is discarded.
        deliveries: u64,
    },

    /// An exchange has a plugin's type.
    PluginExchange(ExchangeType),
    /// An exchange needs the delayed-message plugin.
    DelayedExchange,
    /// A queue is a stream.
    Stream,
    /// Something uses an exchange that only some brokers have.
    OptionalBuiltIn {
        /// The name of the exchange.
        exchange: Name,
    },
    /// A client is connected to the name that stands for a queue in direct reply-to.
    DirectReplyTo,
    /// The file has something that changes where messages go.
    Omitted(Omitted),
    /// A queue is neither durable nor exclusive.
    TransientQueue,
    /// A topic pattern has more than two `#`.
    ManyHashes,
    /// Some questions were left undecided.
    BudgetExhausted {
        /// How many.
        undecided: usize,
    },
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
            | Fault::StrategyIgnored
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
            Fault::TransientQueue | Fault::ManyHashes | Fault::DelayedExchange => Code::BreaksIn43,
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
