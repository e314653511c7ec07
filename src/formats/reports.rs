//! Answers for programs, as JSON. The command line and the JavaScript API share these shapes.

use super::fields::{Object, list};
use crate::document::Caveat;
use crate::explain::Explanation;
use crate::routing::{Route, Tally};
use crate::topology::{Table, Value};

/// `{"queues": […]}`, sorted.
pub fn queues(route: &Route) -> Object {
    let names: Table = route.queues.iter().map(|name| (&**name, Value::Null)).collect();
    let unknown =
        route.visits.iter().filter(|visit| !visit.simulated).map(|visit| &*visit.exchange);
    Object::default()
        .with("queues", list(names.iter().map(|(name, _)| name)))
        .with_any("unknown_beyond", list(unknown))
}

/// The queues, a verdict on each binding, and what that rests on.
pub fn explanation(explanation: &Explanation, caveats: &[Caveat]) -> Object {
    let verdicts = explanation.stops.iter().flat_map(|stop| &stop.verdicts).map(|verdict| {
        Object::default()
            .with("source", &*verdict.binding.source)
            .destination(&verdict.binding.destination)
            .with("routing_key", &*verdict.binding.key)
            .with("arguments", &verdict.binding.arguments)
            .with("matched", verdict.matched)
            .with("reason", &*verdict.sentence())
    });
    queues(&explanation.route)
        .with("bindings", list(verdicts))
        .with_any("caveats", caveat_list(caveats))
}

fn caveat_list(caveats: &[Caveat]) -> Value {
    list(caveats.iter().map(|caveat| {
        Object::default().with("code", caveat.code()).with("message", &*caveat.to_string())
    }))
}

/// The totals of many keys, and what they rest on.
pub fn tally(tally: &Tally, caveats: &[Caveat]) -> Object {
    let number = |count: usize| Value::Int(count as i64);
    let queues = tally.queues.iter().map(|(name, count)| (name.to_string(), number(*count)));
    Object::default()
        .with("keys", number(tally.keys))
        .with("deliveries", number(tally.deliveries))
        .with("unrouted", number(tally.unrouted))
        .unless("unknown", number(tally.uncertain), number(0))
        .with("queues", Value::Nested(queues.collect()))
        .with_any("caveats", caveat_list(caveats))
}
