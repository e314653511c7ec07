//! Findings about a topology, each with an example that shows it where there can be one.
//!
//! The work comes in small steps, so that a page can do it between keystrokes.

mod arrivals;
mod bindings;
mod clients;
mod dead_letters;
mod declarations;
mod exchanges;
mod finding;
pub mod patterns;
mod policies;

pub use bindings::sample_message;
pub use finding::{Code, Finding, Missing, Severity, Subject};

use crate::document::{Provisioned, Vhost};
use crate::routing::{Address, Route, Router};
use crate::topology::{Binding, Exchange, Kind, Map, Message, Name, NodeId, Set};
use std::rc::Rc;

/// How many declarations or bindings one step takes.
const BATCH: usize = 200;
/// The partial matches, route hops and names that one analysis may look at, in all.
const BUDGET: usize = 20_000_000;

enum Task {
    /// From this command on.
    Provision(usize),
    Refusal(usize),
    Exchange(Rc<Exchange>),
    /// Those between one pair of nodes.
    Bindings(Box<bindings::Siblings>),
    Queue(usize),
    Policies,
    Clients,
}

pub struct Analysis {
    vhost: Rc<Vhost>,
    built: Provisioned,
    /// The last is next.
    tasks: Vec<Task>,
    /// The exchanges from which some way leads to a queue, or may.
    fruitful: Set<Name>,
    /// The queues that the diagram sends to by name.
    named_queues: Set<Name>,
    dead_letter_exchanges: Set<Name>,
    /// The patterns of a dead-letter exchange that lead to a queue.
    onward: Map<Name, Rc<patterns::Patterns>>,
    /// Each queue and key whose dead letter has been followed.
    followed: Set<Name>,
    /// The queues that have been reported for each of the two faults of dead letters.
    losing: Set<Name>,
    in_cycles: Set<Name>,
    /// Declared, but not on the broker.
    refused: Set<NodeId>,
    suggestions: Map<NodeId, Option<Name>>,
    budget: usize,
    /// What could not be decided within the budget.
    undecided: Vec<Subject>,
    findings: Vec<Finding>,
}

/// All the findings, the gravest first.
pub fn check(vhost: &Rc<Vhost>) -> Vec<Finding> {
    let mut analysis = Analysis::new(vhost.clone());
    while analysis.step() {}
    analysis.finish()
}

impl Analysis {
    pub fn new(vhost: Rc<Vhost>) -> Analysis {
        Analysis {
            built: Provisioned::new(vhost.config()),
            vhost,
            tasks: vec![Task::Provision(0)],
            fruitful: Set::default(),
            named_queues: Set::default(),
            dead_letter_exchanges: Set::default(),
            onward: Map::default(),
            followed: Set::default(),
            losing: Set::default(),
            in_cycles: Set::default(),
            refused: Set::default(),
            suggestions: Map::default(),
            budget: BUDGET,
            undecided: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Does a little work. False when there is none left.
    pub fn step(&mut self) -> bool {
        match self.tasks.pop() {
            None => return false,
            Some(Task::Provision(from)) => self.provision(from),
            Some(Task::Refusal(at)) => self.check_refusal(at),
            Some(Task::Exchange(exchange)) => self.check_exchange(&exchange),
            Some(Task::Bindings(siblings)) => self.check_bindings(siblings),
            Some(Task::Queue(at)) => {
                let queue = self.vhost.queues[at].clone();
                self.check_queue(&queue);
                self.check_dead_letters(&queue.name);
            }
            Some(Task::Policies) => self.check_policies(),
            Some(Task::Clients) => self.check_clients(),
        }
        true
    }

    pub fn finish(mut self) -> Vec<Finding> {
        if let Some(first) = self.undecided.first().cloned() {
            let message = format!(
                "The analysis ran out of its budget here, and left {} undecided. What it did report is true, but there may be more.",
                crate::topology::plural(self.undecided.len(), "question"),
            );
            self.report(Code::BudgetExhausted, first, message, None);
        }
        let of = |severity| self.findings.iter().filter(move |it| it.severity == severity).cloned();
        of(Severity::Error).chain(of(Severity::Warning)).chain(of(Severity::Note)).collect()
    }

    fn provision(&mut self, from: usize) {
        let batch: Vec<_> = self.vhost.commands(from).take(BATCH).collect();
        if !batch.is_empty() {
            batch.into_iter().for_each(|command| self.built.apply(command));
            return self.tasks.push(Task::Provision(from + BATCH));
        }
        self.find_refused();
        self.subscribe_clients();
        self.find_fruitful();
        self.find_senders();
        let mut tasks: Vec<_> = (0..self.built.refused.len()).map(Task::Refusal).collect();
        tasks.extend(self.router().exchanges().cloned().map(Task::Exchange));
        tasks.extend(
            (0..self.vhost.queues.len()).map(Task::Queue).chain([Task::Policies, Task::Clients]),
        );
        tasks.reverse();
        self.tasks = tasks;
    }

    fn router(&self) -> &Router {
        self.built.broker.router()
    }

    fn route(&mut self, message: &Message) -> Route {
        let route = self
            .router()
            .route(&message.exchange, Address { keys: &message.keys(), headers: &message.headers });
        self.spend(route.visits.iter().map(|visit| 20 * (1 + visit.hops.len())).sum());
        route
    }

    fn spend(&mut self, work: usize) {
        self.budget = self.budget.saturating_sub(work);
    }

    /// An example that could not be published is left out.
    fn report(&mut self, code: Code, subject: Subject, message: String, example: Option<Message>) {
        let example = example.filter(|it| self.built.broker.check_publish(it).is_ok());
        self.findings.push(Finding { example, ..Finding::new(code, subject, message) });
    }
}

impl Subject {
    fn exchange(name: &Name) -> Subject {
        Subject::Node(Kind::Exchange.named(name))
    }

    fn queue(name: &Name) -> Subject {
        Subject::Node(Kind::Queue.named(name))
    }

    fn binding(binding: &Rc<Binding>) -> Subject {
        Subject::Binding(binding.clone())
    }
}
