//! Events in plain words.

use super::{Receipt, Tone};
use crate::broker::{Deletion, Envelope, Exit, What};
use crate::routing::{Hop, Via};
use crate::topology::{Destination, Exchange, listed};

/// `None` for what is not worth a line in the log.
pub fn tone(what: &What) -> Option<Tone> {
    match what {
        What::Published { .. } | What::Removed { why: Exit::Purged, .. } => Some(Tone::Plain),
        What::Hopped { hop, .. } => {
            let ends_in_queue = hop.first && matches!(hop.to, Destination::Queue(_));
            (!ends_in_queue).then_some(Tone::Plain)
        }
        What::Enqueued { .. } => Some(Tone::Good),
        What::Removed { why: Exit::Moved, .. } => None,
        What::DeadEnd { .. } | What::Removed { .. } => Some(Tone::Warning),
        What::ExchangeDeleted { why, .. } | What::QueueDeleted { why, .. } => {
            (*why != Deletion::Requested).then_some(Tone::Warning)
        }
        What::Unroutable { .. } | What::Nacked { .. } => Some(Tone::Bad),
        What::ExchangeDeclared(_) | What::QueueDeclared(_) | What::Bound(_) | What::Unbound(_) => {
            None
        }
    }
}

fn key(envelope: &Envelope) -> String {
    match &**envelope.routing_key() {
        "" => "an empty key".into(),
        key => format!("the key “{key}”"),
    }
}

pub fn sentence(what: &What) -> String {
    match what {
        What::Published { envelope, .. } => {
            format!("Published to {} with {}.", Exchange::title(&envelope.exchange), key(envelope))
        }
        What::Hopped { from, hop, .. } => hopped(Exchange::title(from), hop),
        What::DeadEnd { exchange, simulated: true, .. } => {
            format!("No binding of {exchange} matches.")
        }
        What::DeadEnd { exchange, .. } => {
            format!("{exchange} is a plugin's exchange. Where it sends this is not simulated.")
        }
        What::Unroutable { envelope, returned, .. } => unroutable(envelope, *returned),
        What::Enqueued { queue, .. } => format!("Reached {queue}."),
        What::Nacked { queue, .. } => format!("Refused by {queue}, which is full."),
        What::Removed { queue, why, .. } => match why {
            Exit::Overflow => format!("Pushed out of {queue}, which is over its limit."),
            Exit::Purged => format!("Purged from {queue}."),
            Exit::QueueDeleted => format!("Lost when {queue} was deleted."),
            Exit::Moved => format!("Moved out of {queue}."),
        },
        What::ExchangeDeclared(exchange) => format!("Declared the exchange {}.", exchange.name),
        What::QueueDeclared(queue) => format!("Declared the queue {}.", queue.name),
        What::ExchangeDeleted { name, why } | What::QueueDeleted { name, why } => {
            format!("{name} was deleted: {}.", why.reason())
        }
        What::Bound(it) => format!("Bound {} to {}.", it.destination.name(), it.source),
        What::Unbound(it) => format!("Unbound {} from {}.", it.destination.name(), it.source),
    }
}

fn hopped(from: &str, hop: &Hop) -> String {
    let to = Exchange::title(hop.to.name());
    match (&hop.to, &hop.via, hop.first) {
        (Destination::Queue(_), _, true) => format!("{from} sent it to {to}."),
        (Destination::Queue(_), _, false) => {
            format!("{from} also leads to {to}, which gets one copy only.")
        }
        (_, _, false) => format!("{from} leads to {to}, which has routed it already."),
        (_, Via::Alternate, _) => {
            format!("No binding of {from} matches, so its alternate {to} gets it.")
        }
        _ => format!("{from} passed it to the exchange {to}."),
    }
}

fn unroutable(envelope: &Envelope, returned: bool) -> String {
    let cause = match envelope.exchange.is_empty() {
        true => format!("no queue is named “{}”", envelope.routing_key()),
        false => "it reached no queue".into(),
    };
    match returned {
        true => format!("Returned to the publisher: {cause}, and it is mandatory."),
        false => format!("Dropped: {cause}. It is not mandatory, so the publisher is not told."),
    }
}

impl Deletion {
    pub fn reason(self) -> &'static str {
        match self {
            Deletion::Requested => "a client asked for that",
            Deletion::AutoDelete => "it is auto-delete, and nothing uses it any more",
        }
    }
}

impl Receipt {
    /// The outcome in a sentence or two.
    pub fn summary(&self) -> (Tone, String) {
        let (envelope, route) = (&self.envelope, &self.route);
        let taken: Vec<_> = route.queues.iter().filter(|it| !self.nacked_by.contains(it)).collect();
        let mut parts = vec![format!("Message {} with {}:", envelope.id, key(envelope))];
        if !taken.is_empty() {
            parts.push(format!("reached {}.", listed(&taken)));
        }
        if !self.nacked_by.is_empty() {
            parts.push(format!("Nacked: no room in {}.", listed(&self.nacked_by)));
        }
        if !route.is_certain() {
            parts.push("It met a plugin's exchange, which is not simulated.".into());
        } else if route.queues.is_empty() {
            parts.push(unroutable(envelope, envelope.message.mandatory));
        }
        let is_good = !taken.is_empty() && self.nacked_by.is_empty();
        (if is_good { Tone::Good } else { Tone::Bad }, parts.join(" "))
    }
}
