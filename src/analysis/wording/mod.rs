//! Every sentence of the analysis, whole.

mod absences;
mod remedies;

pub(super) use remedies::{Remedy, repeated};

use super::{Catcher, Dropped, Fault, Finding, Severity, Subject};
use crate::document::Omitted;
use crate::exchange_types::delayed::PLUGIN_ENDS;
use crate::topology::{Exchange, ExchangeType, Millis, Name, PolicyId, listed, plural};
use absences::absence;

/// What will happen, and what to change.
pub(super) fn sentence(fault: &Fault) -> String {
    sentence_with(fault, "dropped")
}

/// The same, for a queue that dead-letters at least once.
pub(super) fn holding(fault: &Fault) -> String {
    format!(
        "{} Until then the queue that dead-letters at least once holds them, and they count \
         towards its length limits.",
        sentence_with(fault, "held")
    )
}

/// `fate` is what becomes of a dead letter that reaches no queue.
fn sentence_with(fault: &Fault, fate: &str) -> String {
    match fault {
        Fault::DanglingBinding(ends) => absences::dangling_binding(ends),
        Fault::DanglingClient(missing) => {
            format!("It is connected to nothing. {}", absence(missing))
        }
        Fault::DanglingDestination { destination, missing } => {
            format!("Its destination “{destination}” leads nowhere. {}", absence(missing))
        }
        Fault::MissingDeadLetterExchange(missing) => format!(
            "Its dead letters are {fate}, because its dead-letter exchange is missing. {}",
            absence(missing)
        ),
        Fault::MissingAlternate(missing) => format!(
            "What no binding matches is dropped, because its alternate exchange is missing. {}",
            absence(missing)
        ),

        Fault::Refused(refusal) => format!("The broker refuses it. {refusal}"),
        Fault::RefusedDestination { destination, message, advice } => {
            format!("{message} “{destination}”. {advice}")
        }
        Fault::GeneratedName => "A broker made this name up for one connection. No client may \
            declare it, and an import passes it over."
            .into(),

        Fault::WildcardOnDirect { key, exchange, can_be_topic: true } => format!(
            "A direct exchange has no wildcards, so only the very key “{key}” matches. Make \
             {exchange} a topic exchange, or bind each key."
        ),
        Fault::WildcardOnDirect { key, can_be_topic: false, .. } => format!(
            "A direct exchange has no wildcards, so only the very key “{key}” matches. Bind each \
             key, or use a topic exchange, where * and # stand for whole words."
        ),
        Fault::WildcardInWord { word } => format!(
            "* and # are wildcards only as whole words, so “{word}” matches only itself. Put a \
             dot between the word and the wildcard."
        ),
        Fault::MqttFilter { key, pattern } => format!(
            "“{key}” is an MQTT filter, and matches no MQTT topic here: in a binding, only dots \
             part words, and + is no wildcard. Write “{pattern}”."
        ),
        Fault::Redundant { source, destination, kind } => redundant(source, destination, kind),
        Fault::IgnoredKeys { keys, destinations, is_built_in } => {
            ignored_keys(keys, destinations, *is_built_in)
        }

        Fault::Unmatched { dropped, catcher } => {
            format!("{} {}", what_is_dropped(dropped), what_would_catch(catcher))
        }
        Fault::Unbound { feeder: None } => {
            "It has no bindings, so it drops every message until a queue is bound to it.".into()
        }
        Fault::Unbound { feeder: Some(feeder) } => format!(
            "It has no bindings, so it drops every message, also what {feeder} passes to it, \
             until a queue is bound to it."
        ),
        Fault::DeadEnd { ends } => format!(
            "Its bindings lead to {} and on to no queue, so what matches them is dropped. Bind a \
             queue at the end.",
            listed(ends)
        ),

        Fault::MisspeltMode { name } => {
            format!("“{name}” does not set how it matches. Write x-match.")
        }
        Fault::IgnoredConditions { names, is_any: true, mode } => format!(
            "It matches nothing, because conditions that start with x- are ignored: {}. Set \
             x-match to {mode}.",
            listed(names)
        ),
        Fault::IgnoredConditions { names, is_any: false, mode } => format!(
            "It matches everything, because conditions that start with x- are ignored: {}. Set \
             x-match to {mode}.",
            listed(names)
        ),
        Fault::AnyOfNothing => "It matches nothing, because “any” needs a condition. Add one, or \
            use “all” to match everything."
            .into(),
        Fault::KeyOnHeaders => "It matches everything, because a headers exchange ignores the \
            key. Add conditions as arguments, or use another type of exchange."
            .into(),
        Fault::ConditionsOnOtherType { exchange, kind } => format!(
            "Its conditions are ignored, because {exchange} is a {} exchange. Only a headers \
             exchange looks at x-match.",
            kind.as_str()
        ),
        Fault::ModeOnExchange { is_headers: true } => "x-match does nothing on an exchange, so a \
            binding without its own is “all”. Move it to the arguments of each binding."
            .into(),
        Fault::ModeOnExchange { is_headers: false } => "x-match does nothing on an exchange. It \
            belongs on the bindings of a headers exchange."
            .into(),
        Fault::ModeOnQueue => {
            "x-match does nothing on a queue. Move it to the arguments of the binding.".into()
        }

        Fault::MisspeltArgument { name, meant, is_set: false } => {
            format!("The broker ignores the argument “{name}”. Write {meant}.")
        }
        Fault::MisspeltArgument { name, meant, is_set: true } => {
            format!("The broker ignores the argument “{name}”, and goes by {meant}. Remove it.")
        }
        Fault::QueueArgumentElsewhere { name, meant } => {
            format!("The broker ignores the argument “{name}” here. Set {meant} on the queue.")
        }
        Fault::ExchangeArgumentElsewhere { name, meant } => {
            format!("The broker ignores the argument “{name}” here. Set {meant} on the exchange.")
        }

        Fault::StrategyIgnored => "It dead-letters at most once, because at-least-once needs the \
            overflow mode reject-publish. Set that too."
            .into(),
        Fault::DeadLettersLeadNowhere { exchange } => format!(
            "Its dead letters are {fate}, because nothing leads from {exchange} to a queue. \
             Bind one."
        ),
        Fault::DeadLetterKeyLost { exchange, key, is_kept } => {
            lost_key(exchange, key, *is_kept, fate)
        }
        Fault::DeadLetterCycle { queues } => format!(
            "Dead letters go round {} → {} with no rejection on the way, so they are {fate} \
             on their return. Break the loop, or have a consumer reject them.",
            queues.join(" → "),
            queues[0]
        ),
        Fault::DeadLettersReturn { exchange, key, policy } => {
            returning(Exchange::title(exchange), key, policy.as_ref())
        }
        Fault::ExpiresWhileWaiting { expires, ttl, policy } => {
            format!("{} {}", early_expiry(*expires, *ttl), how_not_to_expire(policy.as_ref()))
        }
        Fault::SilentDiscard { consumer, deliveries: 1 } => format!(
            "{consumer} requeues what it rejects, but the delivery limit is 0, so the queue \
             discards such a message at once. Give it a dead-letter exchange."
        ),
        Fault::SilentDiscard { consumer, deliveries } => format!(
            "{consumer} requeues what it rejects, and the queue's delivery limit discards a \
             message after {deliveries} deliveries. Give it a dead-letter exchange."
        ),

        Fault::PluginExchange(kind) => format!(
            "Its type, {}, is up to {}. A route through it is reported as unknown.",
            kind.as_str(),
            kind.plugin().unwrap_or("a plugin")
        ),
        Fault::Stream => "It is a stream. Messages are routed to it, but reading and retention \
            are not simulated."
            .into(),
        Fault::OptionalBuiltIn { exchange } => format!(
            "{exchange} exists only on a broker that is set up to publish to it, which is not \
             simulated."
        ),
        Fault::DirectReplyTo => {
            "With direct reply-to, replies go to the channel that asked, and this client is not \
             simulated as part of another. Give a producer's message the reply-to \
             amq.rabbitmq.reply-to, and that producer gets them."
                .into()
        }
        Fault::Omitted(omitted) => omission(omitted).into(),
        Fault::TransientQueue => "From RabbitMQ 4.3.0, a queue that is neither durable nor \
            exclusive is refused by default. Make it durable, with x-expires if it should go by \
            itself."
            .into(),
        Fault::DelayedExchange => PLUGIN_ENDS.into(),
        Fault::ManyHashes => {
            "From RabbitMQ 4.3.5, a binding key with more than two # is refused. Use fewer.".into()
        }
        Fault::BudgetExhausted { undecided } => format!(
            "The analysis ran out of its budget here, and left {} undecided. What it did report \
             is true, but there may be more.",
            plural(*undecided, "question"),
        ),
    }
}

fn redundant(source: &str, to: &str, kind: &ExchangeType) -> String {
    let fact = format!(
        "The other bindings from {source} to {to} match all that this one does, and {to} gets \
         one copy."
    );
    match kind.rules().wording().why_redundant {
        Some(why) => format!("{fact} {why} Remove it."),
        None => format!("{fact} Remove it."),
    }
}

fn ignored_keys(keys: &[Name], destinations: &[Name], is_built_in: bool) -> String {
    let quoted: Vec<String> = keys.iter().map(|key| format!("“{key}”")).collect();
    let advice = if is_built_in {
        "To choose by key, bind to amq.direct or amq.topic. Otherwise remove the keys."
    } else {
        "To choose by key, make it a direct or topic exchange. Otherwise remove the keys."
    };
    format!(
        "A fanout exchange ignores keys such as {}, so {} each get every message. {advice}",
        listed(&quoted),
        listed(destinations)
    )
}

fn what_is_dropped(dropped: &Dropped) -> String {
    match dropped {
        Dropped::NoHeaders => {
            "It drops a message that matches no binding, such as one with no headers.".into()
        }
        Dropped::Key(key) if key.is_empty() => "It drops a message with an empty key.".into(),
        Dropped::Key(key) => format!("It drops keys that match no binding, such as “{key}”."),
    }
}

fn what_would_catch(catcher: &Catcher) -> String {
    match catcher {
        Catcher::Alternate => "An alternate exchange would catch that.".into(),
        Catcher::AlternateByPolicy => {
            "An alternate exchange, set by a policy, would catch that.".into()
        }
        Catcher::ItselfFor(exchange) => format!(
            "It is meant to catch what {exchange} leaves over, and a fanout would catch it all."
        ),
    }
}

fn lost_key(exchange: &str, key: &str, is_kept: bool, fate: &str) -> String {
    match (exchange, is_kept) {
        ("", false) => format!(
            "Its dead letters are {fate}, because no queue is named “{key}”. Declare it, or \
             change the dead-letter key."
        ),
        ("", true) => format!(
            "Its dead letters keep their keys and go to the default exchange, and no queue is \
             named “{key}”. Set a dead-letter key that names a queue."
        ),
        (_, false) => format!(
            "Its dead letters go to {exchange} with the key “{key}”, which reaches no queue. \
             Bind that key, or change it."
        ),
        (_, true) => format!(
            "Its dead letters keep their keys, and from {exchange} the key “{key}” reaches no \
             queue. Bind it there, or set a dead-letter key."
        ),
    }
}

fn returning(exchange: &str, key: &str, policy: Option<&PolicyId>) -> String {
    let advice = match policy {
        Some(policy) => {
            format!("The {policy} sends them there. Narrow its pattern to leave this queue out.")
        }
        None => "Give it a dead-letter exchange or key that leads elsewhere.".into(),
    };
    format!(
        "Its dead letters go to {exchange}, where the key “{key}” leads straight back to it. A \
         rejected message returns at once, and an expired one is not taken back. {advice}"
    )
}

fn early_expiry(expires: Millis, ttl: Option<Millis>) -> String {
    match ttl {
        Some(ttl) if expires <= ttl => format!(
            "With no consumer it is deleted after {expires} ms, and its messages wait {ttl} ms, \
             so they are deleted with it and never dead-lettered."
        ),
        Some(ttl) => format!(
            "With no consumer it is deleted after {expires} ms, and publishing does not put that \
             off. A message that arrives in the last {ttl} ms is deleted with it and never \
             dead-lettered."
        ),
        None => format!(
            "With no consumer it is deleted after {expires} ms, and publishing does not put that \
             off. A message that is waiting to expire is deleted with it and never dead-lettered."
        ),
    }
}

fn how_not_to_expire(policy: Option<&PolicyId>) -> String {
    match policy {
        Some(policy) if policy.is_operator => {
            format!("Take expires out of the {policy}, or narrow its pattern.")
        }
        Some(policy) => format!("Give it a policy without expires, in place of {}.", policy.name),
        None => "Remove x-expires.".into(),
    }
}

fn omission(omitted: &Omitted) -> &'static str {
    match omitted {
        Omitted::Shovel { .. } => {
            "Its destination was not kept, so its messages seem to stay. Open its file again."
        }
        Omitted::FederationUpstream { .. } => {
            "Only its name was kept, so its links are not drawn. Open its file again."
        }
        Omitted::TopicPermission { .. } => {
            "Topic permissions are not simulated. The broker may refuse some users some keys."
        }
        Omitted::Unread { .. } => "The broker did not show this to the user that pulled it.",
        Omitted::BindingOrder { .. } => {
            "A definitions file does not record it. It decides which queue has which slots, so \
             a broker may send a key to another queue than is shown."
        }
    }
}

/// The subject of a finding about something that is left out.
pub(super) fn omitted_entry(omitted: &Omitted) -> String {
    match omitted {
        Omitted::Shovel { name, .. } => format!("shovel {name}"),
        Omitted::FederationUpstream { name } => format!("federation upstream {name}"),
        Omitted::TopicPermission { exchange } if exchange.is_empty() => "topic permission".into(),
        Omitted::TopicPermission { exchange } => format!("topic permission on {exchange}"),
        Omitted::Unread { what } => what.to_string(),
        Omitted::BindingOrder { exchange } => format!("order of binding on {exchange}"),
    }
}

/// Names the findings that have the same cause as `lead`.
pub(super) fn others(lead: &Finding, others: &[Finding]) -> String {
    let mut names = Vec::new();
    for finding in others {
        let subject = &finding.subject;
        names.push(match subject {
            _ if finding.code != lead.code => format!("{subject} ({})", finding.code.name()),
            // Bindings may differ in nothing else.
            Subject::Binding(binding) if !binding.arguments.is_empty() => {
                format!("{subject} ({})", binding.arguments)
            }
            _ => subject.to_string(),
        });
    }
    if lead.severity == Severity::Note {
        format!("There are similar notes on {}.", listed(&names))
    } else {
        format!("The same cause affects {}.", listed(&names))
    }
}
