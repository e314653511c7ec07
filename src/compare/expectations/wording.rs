//! Why an expectation fails, in whole sentences.

use super::reach::Doubt;
use crate::compare::search;
use crate::document::PublishError;
use crate::explain::{Break, Question};
use crate::formats::text::write_pairs;
use crate::routing::{Route, Via};
use crate::topology::{Destination, Exchange, Message, Name, listed};

pub(super) const NO_QUEUES: &str = "It names no queue, so it says nothing. List them after “->”.";

pub(super) fn unpublishable(cause: PublishError) -> String {
    format!("The broker would refuse the message. {cause}")
}

pub(super) fn not_a_queue(name: &str) -> String {
    format!("“{name}” is an exchange, and only queues can follow “->”.")
}

pub(super) fn no_such_queue(name: &str, meant: Option<Name>) -> String {
    match meant {
        Some(meant) => format!("There is no queue “{name}”. Is “{meant}” meant?"),
        None => format!("There is no queue “{name}”."),
    }
}

/// As the subject of a sentence.
fn described(message: &Message) -> String {
    let key = match &*message.routing_key {
        "" => "The empty key".into(),
        key => format!("The key “{key}”"),
    };
    if message.headers.is_empty() {
        key
    } else {
        format!("{key} with {}", write_pairs(&message.headers))
    }
}

/// What it misses and should reach, and what it reaches and should not. The first of each gets its reason.
pub(super) fn wrong_queues(
    message: &Message,
    question: &Question,
    route: &Route,
    missed: &[Name],
    reached: &[Name],
) -> String {
    let mut sentences = Vec::new();
    let mut subject = described(message);
    if let Some(queue) = missed.first() {
        sentences.push(format!("{subject} does not reach {}.", listed(missed)));
        let why_not = question.why_not(queue);
        sentences.push(why_not.sentence(question.exchange));
        if let Break::Binding(verdict) = &why_not.at {
            sentences.push(verdict.sentence());
        }
        subject = "It".into();
    }
    if let Some(queue) = reached.first() {
        sentences.push(format!("{subject} reaches {}, and should not.", listed(reached)));
        sentences.push(format!("It goes {}.", way_to(queue, route).join(", then ")));
    }
    sentences.join(" ")
}

/// Each step from the exchange that the message enters.
fn way_to(queue: &Name, route: &Route) -> Vec<String> {
    let mut steps = Vec::new();
    let mut to = Destination::Queue(queue.clone());
    // An exchange is visited after the one that leads to it.
    for visit in route.visits.iter().rev() {
        let Some(hop) = visit.hops.iter().find(|hop| hop.first && hop.to == to) else { continue };
        let by = match &hop.via {
            Via::Bindings(bindings) if !bindings[0].arguments.is_empty() => {
                format!("by the binding with {}", write_pairs(&bindings[0].arguments))
            }
            Via::Bindings(bindings) if bindings[0].key.is_empty() => "by a binding".into(),
            Via::Bindings(bindings) => format!("by the binding “{}”", bindings[0].key),
            Via::QueueName => "by its name".into(),
            Via::Alternate => "as its alternate exchange".into(),
        };
        steps.push(format!("from {} to {} {by}", Exchange::title(&visit.exchange), to.name()));
        to = Destination::Exchange(visit.exchange.clone());
    }
    steps.reverse();
    steps
}

pub(super) fn in_doubt(message: &Message, queue: &Name, doubt: &Doubt) -> String {
    let subject = described(message);
    match doubt {
        Doubt::Chance(at) => {
            format!("{subject} reaches {queue} only by chance, since {at} picks a way at random.")
        }
        Doubt::Delay(at) => format!(
            "{subject} waits at {at}, and may reach {queue} later. \
             Leave out x-delay to check where it goes then."
        ),
        Doubt::Order(at) => format!(
            "This is undecided. {subject} may or may not reach {queue}: that depends on the \
             order in which the bindings of {at} were made, which the file does not say."
        ),
        Doubt::Unknown(at) => format!(
            "This is undecided. {subject} may or may not reach {queue}, \
             since its routing at {at} is not simulated."
        ),
    }
}

pub(super) fn special_header(name: &str) -> String {
    format!("This is undecided, since a pattern cannot be checked with {name}. Use “expect”.")
}

/// Of a search among all keys and headers.
pub(super) fn undecided(doubt: &search::Doubt) -> String {
    let cause = match doubt {
        search::Doubt::Unread => "the pull could not read all".into(),
        search::Doubt::Budget => {
            "there are too many kinds of key and header to try. Narrow the pattern".into()
        }
        search::Doubt::KeyTooLong => "the only key found to break it is too long to publish".into(),
        search::Doubt::Plugin(at) => format!("it depends on {at}, whose routing is not simulated"),
        search::Doubt::Hash(at) => format!("it depends on the hash of {at}"),
        search::Doubt::Chance(at) => format!("it depends on the way that {at} picks by chance"),
        search::Doubt::Policy(at) => {
            format!("it depends on a policy that may give {at} an alternate exchange")
        }
        search::Doubt::SpecialHeader => {
            "it depends on a header or a property that the broker itself acts on".into()
        }
    };
    format!("This is undecided, since {cause}.")
}
