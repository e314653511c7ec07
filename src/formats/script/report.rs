//! What a client would have seen, in the shape of a recording.

use crate::broker::{Broker, Outcome, Stored, What};
use crate::formats::fields::{Object, list};
use crate::topology::{Table, Value};

pub fn step(outcome: &Outcome) -> Value {
    let happened = || outcome.events.iter().map(|event| &event.what);
    Object::default()
        .with_some("error", outcome.refusal.as_ref().map(|refusal| refusal.code as i64))
        .with_any(
            "returned",
            happened().any(|it| matches!(it, What::Unroutable { returned: true, .. })),
        )
        .with_any("nacked", happened().any(|it| matches!(it, What::Nacked { .. })))
        .into()
}

pub fn queues(broker: &Broker) -> Value {
    let queues = broker.queues().map(|it| (&*it.declared.name, list(it.ready.iter().map(message))));
    Value::from(&queues.collect::<Table>())
}

fn message(copy: &Stored) -> Object {
    let envelope = &copy.envelope;
    Object::default()
        .with("body", &*envelope.message.body)
        .with("exchange", &*envelope.exchange)
        .with("routing_key", &**envelope.routing_key())
}
