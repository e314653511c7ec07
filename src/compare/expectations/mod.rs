//! Checks expectations. Only the command line and the engine's wasm may reach this.
//!
//! One that cannot be shown to hold fails, so that a typo, a plugin, chance or a spent budget
//! never passes for success. Each counter-example is routed by the broker before it is reported.

mod patterns;
mod reach;
mod wording;

use crate::analysis::{Code, Finding, Subject};
use crate::broker::Envelope;
use crate::compare::search::{Budget, Graph};
use crate::document::{Claim, Expectation, Provisioned, Vhost};
use crate::exchange_types::topic::words;
use crate::explain::nearest_name;
use crate::formats::fields::{Object, list};
use crate::formats::text::write_expectation;
use crate::topology::{Kind, Message, Name, Set, Value};
use reach::Reach;
use std::rc::Rc;

/// Why an expectation does not hold, or cannot be shown to.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// The message that shows it. Where no one message is at fault, it is one that fits.
    pub example: Message,
    /// In whole sentences.
    pub why: String,
    /// A queue that the example should reach, and does not.
    pub missed: Option<Name>,
}

impl Failure {
    /// As `check` reports it.
    pub fn finding(self, expectation: &Expectation) -> Finding {
        let subject = Subject::Entry(write_expectation(expectation));
        let finding = Finding::new(Code::ExpectationFailed, subject, self.why);
        Finding { example: Some(self.example), ..finding }
    }

    /// One that is no single message's fault.
    pub fn of_all(expectation: &Expectation, why: String) -> Failure {
        Failure { example: sample(expectation), why, missed: None }
    }
}

/// Holds expectations against one vhost.
pub struct Checker<'a> {
    built: &'a Provisioned,
    /// Made when the first pattern needs it.
    graph: Option<Graph<'a>>,
    /// What is left for searches among keys and headers.
    budget: usize,
}

impl<'a> Checker<'a> {
    /// One whose searches may together cost as much as ten of the hardest.
    pub fn new(built: &'a Provisioned) -> Checker<'a> {
        Checker { built, graph: None, budget: 10 * Budget::QUESTION.0 }
    }

    /// The expectation need not be one of the vhost's own.
    pub fn check(&mut self, expectation: &Expectation) -> Result<(), Box<Failure>> {
        self.check_names(expectation).map_err(|why| Failure::of_all(expectation, why))?;
        self.try_message(expectation, sample(expectation))?;
        match expectation.claim {
            Claim::Exactly => Ok(()),
            Claim::All | Claim::None => self.search(expectation),
        }
    }

    fn check_names(&self, expectation: &Expectation) -> Result<(), String> {
        self.built.check_publish(&sample(expectation)).map_err(wording::unpublishable)?;
        if expectation.queues.is_empty() && expectation.claim != Claim::Exactly {
            return Err(wording::NO_QUEUES.into());
        }
        let known = self.built.broker.router().queues();
        let Some(queue) = expectation.queues.iter().find(|it| !known.contains(*it)) else {
            return Ok(());
        };
        Err(match self.built.declared().refusal_of(&Kind::Queue.named(queue)) {
            Some(refusal) => refusal.to_string(),
            None if self.built.broker.router().exchange(queue).is_some() => {
                wording::not_a_queue(queue)
            }
            None => wording::no_such_queue(queue, nearest_name(queue, &mut known.iter())),
        })
    }

    /// Holds one message to what the expectation says of its queues.
    fn try_message(&self, expectation: &Expectation, example: Message) -> Result<(), Box<Failure>> {
        let envelope = Envelope::new(0, Rc::new(example.clone()));
        let question = self.built.ask(&envelope);
        let reach = Reach::of(self.built, &question);
        let listed: Set<Name> = expectation.queues.iter().cloned().collect();
        let is_unwanted = |queue: &Name| match expectation.claim {
            Claim::Exactly => !listed.contains(queue),
            Claim::All => false,
            Claim::None => listed.contains(queue),
        };
        let wanted = listed.iter().filter(|_| expectation.claim != Claim::None);
        let lacking = wanted.filter(|queue| !reach.sure.contains(*queue));
        let surplus = reach.sure.iter().chain(reach.doubtful.keys()).filter(|it| is_unwanted(it));

        // What is certain to be wrong comes before what only may be.
        let (unsure, missed): (Vec<Name>, Vec<Name>) =
            lacking.cloned().partition(|queue| reach.doubtful.contains_key(queue));
        let (possible, reached): (Vec<Name>, Vec<Name>) =
            surplus.cloned().partition(|queue| reach.doubtful.contains_key(queue));
        let why = if !missed.is_empty() || !reached.is_empty() {
            wording::wrong_queues(&example, &question, &reach.route, &missed, &reached)
        } else if let Some(queue) = unsure.first().or(possible.first()) {
            wording::in_doubt(&example, queue, &reach.doubtful[queue])
        } else {
            return Ok(());
        };
        let missed = missed.first().or(unsure.first()).cloned();
        Err(Box::new(Failure { example, why, missed }))
    }
}

/// One for each of the vhost's own expectations that fails.
pub fn findings(vhost: &Vhost) -> Vec<Finding> {
    if vhost.expectations.is_empty() {
        return Vec::new();
    }
    let built = vhost.provision();
    let mut checker = Checker::new(&built);
    vhost.expectations.iter().filter_map(|it| Some(checker.check(it).err()?.finding(it))).collect()
}

/// For the editor: `{"verdicts": […]}`, each of which is empty, or an example with its `why`.
pub(crate) fn verdicts(vhost: &Vhost) -> String {
    let built = vhost.provision();
    let mut checker = Checker::new(&built);
    let verdicts = vhost.expectations.iter().map(|expectation| match checker.check(expectation) {
        Ok(()) => Object::default(),
        Err(failure) => Object::default()
            .message(&failure.example)
            .with("why", &*failure.why)
            .with_some("missed", failure.missed.as_deref()),
    });
    Value::from(Object::default().with("verdicts", list(verdicts))).to_string()
}

/// The expectation's message, or the plainest that fits its pattern.
fn sample(expectation: &Expectation) -> Message {
    let mut message = expectation.message.clone();
    if expectation.claim != Claim::Exactly {
        let parts = words(&message.routing_key);
        let filled: Vec<_> =
            parts.map(|it| if matches!(it, "*" | "#") { "x" } else { it }).collect();
        message.routing_key = filled.join(".").into();
    }
    message
}
