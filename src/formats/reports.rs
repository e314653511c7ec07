//! Answers for programs, as JSON. The command line and the JavaScript API share these shapes.

use super::fields::{Object, list};
use crate::broker::Envelope;
use crate::document::{Caveat, Provisioned};
use crate::explain::Explanation;
use crate::onward::{Cause, Onward};
use crate::routing::{Route, Tally};
use crate::topology::{Name, Shovel, Table, Value};
use std::rc::Rc;

/// `{"queues": […]}`, sorted.
pub fn queues(route: &Route) -> Object {
    Object::default()
        .with("queues", sorted_names(&route.queues))
        .with_any("shovels", copying_shovels(&route.queues))
        .with_any("by_chance", sorted_names(&route.by_chance))
        .with_any("one_of", choices(route))
        .with_any("unknown_beyond", unknown_beyond(route))
}

/// All that is said of one message.
pub fn route(built: &Provisioned, envelope: &Rc<Envelope>) -> Object {
    let question = built.ask(envelope);
    let explained = question.explain(usize::MAX);
    let caveats = built.declared().caveats(&question, &explained.route);
    let onward = Onward::of(
        &built.broker,
        built.declared().vhost,
        envelope,
        &explained.route,
        Onward::FOR_REPORT,
    );
    let later_caveats = onward.caveats(built.declared(), &built.absent, &caveats);
    explanation(&explained, &caveats)
        .with("then", later_steps(&onward))
        .with_any("then_cut_short", onward.is_cut_short)
        .with_any("then_caveats", caveat_list(&later_caveats))
}

/// One row for each cause of each step.
fn later_steps(onward: &Onward) -> Value {
    let names = |names: &[Name]| list(names.iter().map(|name| &**name));
    let mut rows = Vec::new();
    for step in &onward.steps {
        for &cause in &step.causes {
            let wait = if let Cause::Expired(wait) | Cause::Delayed(wait) = cause {
                Some(wait)
            } else {
                None
            };
            let row = Object::default()
                .with("from", &*step.origin())
                .with("cause", cause.code())
                .with_some("shovel", step.shovel.as_ref().map(|live| &*live.name))
                .with_any("leaves", step.leaves())
                .with_some("after_ms", wait.map(|wait| Value::Int(wait as i64)))
                .with_some("consumer", step.relay().map(|relay| &*relay.by))
                .with("exchange", &**step.envelope.entrance())
                .with("routing_key", &**step.envelope.routing_key())
                .with("queues", sorted_names(&step.queues))
                .with_any("shovels", copying_shovels(&step.queues))
                .with_any("by_chance", sorted_names(&step.route.by_chance))
                .with_any("one_of", choices(&step.route))
                .with_any("cycle", names(if cause == Cause::Rejected { &[] } else { &step.cycle }))
                .with_any("another_copy", names(&step.again))
                .with_any("unknown_beyond", unknown_beyond(&step.route));
            rows.push(row);
        }
    }
    list(rows)
}

/// The shovels whose own queues are among these.
fn copying_shovels(queues: &[Name]) -> Value {
    list(queues.iter().filter_map(|name| name.strip_prefix(Shovel::OWN_QUEUE)))
}

/// Without the queues of shovels, to which a broker gives random names.
fn sorted_names(names: &[Name]) -> Value {
    let names = names.iter().filter(|name| !name.starts_with(Shovel::OWN_QUEUE));
    let names: Table = names.map(|name| (&**name, Value::Null)).collect();
    list(names.iter().map(|(name, _)| name))
}

/// Each random exchange that has a choice, with what it chooses from.
fn choices(route: &Route) -> Value {
    let mut rows = Vec::new();
    for visit in route.visits.iter().filter(|visit| visit.is_undecided) {
        let destinations = visit.hops.iter().map(|hop| Object::default().destination(&hop.to));
        let row = Object::default().with("exchange", &*visit.exchange);
        rows.push(row.with("destinations", list(Vec::from_iter(destinations))));
    }
    list(rows)
}

fn unknown_beyond(route: &Route) -> Value {
    list(route.visits.iter().filter(|visit| !visit.simulated).map(|visit| &*visit.exchange))
}

/// The queues, a verdict on each binding, and what that rests on.
fn explanation(explanation: &Explanation, caveats: &[Caveat]) -> Object {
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
        .unless("delayed", number(tally.delayed), number(0))
        .unless("by_chance", number(tally.by_chance), number(0))
        .with("queues", Value::Nested(queues.collect()))
        .with_any("caveats", caveat_list(caveats))
}
