//! Findings about a topology, each with an example that shows it and a mend, where there can be one.
//!
//! The work comes in small steps, so that a page can do it between keystrokes. It declares the vhost
//! on a broker of its own, takes a `Survey` of that, and then checks one thing at a time. A check
//! reports a [`Fault`], for which `wording` has the sentence.

mod absences;
mod arguments;
mod arrivals;
mod bindings;
mod clients;
mod code;
mod cycles;
mod dead_letters;
mod exchanges;
mod fanouts;
mod fault;
mod finding;
mod groups;
mod headers;
pub mod patterns;
mod policies;
mod queues;
mod refusals;
mod slips;
mod survey;
mod wildcards;
mod wording;

pub use code::{Code, Severity};
pub use fault::{Catcher, Dropped, Fault};
pub use finding::{Finding, Missing, Subject, gravest_first};
pub use groups::{Cause, Group, group};

use crate::broker::queue::{Origin, effective};
use crate::broker::{Broker, Command};
use crate::document::{Provisioned, Vhost};
use crate::routing::{Address, Route, Router, Visit};
use crate::topology::{Exchange, Message, NodeId, PolicyId, Set};
use patterns::{Coverage, Patterns};
use std::rc::Rc;

/// How many declarations or bindings one step takes.
const BATCH: usize = 200;
/// The partial matches and route hops that one analysis may look at, in all.
const BUDGET: usize = 20_000_000;
/// What one question about patterns may cost.
const QUESTION_BUDGET: usize = 50_000;

enum Task {
    /// From this command on.
    Provision(usize),
    Refusal(usize),
    /// The bindings of an export, from this one on.
    PresumedEnds(usize),
    Exchange(Rc<Exchange>),
    /// Those between one pair of nodes.
    Bindings(Box<bindings::Siblings>),
    Queue(usize),
    /// It comes after the queues, since it needs to know what became of their dead letters.
    Unmatched(Rc<Exchange>),
    Policies,
    Clients,
    Omissions,
}

/// The analysis of one vhost, under way.
pub struct Analysis {
    vhost: Rc<Vhost>,
    /// The nodes that only the bindings of an export name.
    presumed: Set<NodeId>,
    /// The vhost with those nodes too, which is what is declared on `built`.
    complete: Vhost,
    built: Provisioned,
    /// The last is next.
    tasks: Vec<Task>,
    survey: survey::Survey,
    trails: dead_letters::Trails,
    suggestions: absences::Suggestions,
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

/// As [`check`], for a caller that is done with what [`Vhost::provision`] gave it.
pub(crate) fn check_provisioned(vhost: &Rc<Vhost>, built: Provisioned) -> Vec<Finding> {
    // The analysis connects other clients than that broker has.
    if !vhost.clients.is_empty() {
        return check(vhost);
    }
    let presumed = vhost.presumed_nodes();
    let complete = vhost.with_presumed(&presumed);
    let tasks = vec![Task::Provision(usize::MAX)];
    let mut analysis =
        Analysis { presumed, complete, built, tasks, ..Analysis::new(vhost.clone()) };
    while analysis.step() {}
    analysis.finish()
}

impl Analysis {
    /// One that has yet to take its first step.
    pub fn new(vhost: Rc<Vhost>) -> Analysis {
        Analysis {
            presumed: Set::default(),
            complete: Vhost::default(),
            built: Provisioned::new(vhost.config()),
            vhost,
            tasks: vec![Task::Provision(0)],
            survey: Default::default(),
            trails: Default::default(),
            suggestions: Default::default(),
            budget: BUDGET,
            undecided: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Does a little work. False when there is none left.
    pub fn step(&mut self) -> bool {
        let Some(task) = self.tasks.pop() else { return false };
        match task {
            Task::Provision(from) => self.provision(from),
            Task::Refusal(at) => self.check_refusal(at),
            Task::PresumedEnds(from) => self.check_presumed_ends(from),
            Task::Exchange(exchange) => self.check_exchange(&exchange),
            Task::Bindings(siblings) => self.check_bindings(siblings),
            Task::Queue(at) => self.check_queue(&self.vhost.queues[at].clone()),
            Task::Unmatched(exchange) => self.check_unmatched(&exchange),
            Task::Policies => self.check_policies(),
            Task::Clients => self.check_clients(),
            Task::Omissions => self.report_omissions(),
        }
        true
    }

    /// What it found, the gravest first.
    pub fn finish(mut self) -> Vec<Finding> {
        if let Some(first) = self.undecided.first().cloned() {
            let fault = Fault::BudgetExhausted { undecided: self.undecided.len() };
            self.add(Finding::of(fault, first));
        }
        gravest_first(self.findings)
    }

    fn provision(&mut self, from: usize) {
        if from == 0 {
            self.presumed = self.vhost.presumed_nodes();
            self.complete = self.vhost.with_presumed(&self.presumed);
        }
        let batch: Vec<Command> = self.complete.commands(from).take(BATCH).collect();
        if batch.is_empty() {
            self.connect_stomp_clients();
            self.survey = survey::Survey::of(&self.vhost, &self.built);
            self.plan_checks();
            return;
        }
        for command in batch {
            self.built.apply(command);
        }
        self.tasks.push(Task::Provision(from + BATCH));
    }

    fn plan_checks(&mut self) {
        let mut tasks: Vec<Task> = (0..self.built.refused.len()).map(Task::Refusal).collect();
        if !self.presumed.is_empty() {
            tasks.push(Task::PresumedEnds(0));
        }
        tasks.extend(self.router().exchanges().cloned().map(Task::Exchange));
        tasks.extend((0..self.vhost.queues.len()).map(Task::Queue));
        tasks.extend(self.router().exchanges().cloned().map(Task::Unmatched));
        tasks.extend([Task::Policies, Task::Clients, Task::Omissions]);
        tasks.reverse();
        self.tasks = tasks;
    }

    fn report_omissions(&mut self) {
        for omitted in &self.vhost.origin.clone().omitted {
            let subject = Subject::Entry(wording::omitted_entry(omitted));
            self.add(Finding::of(Fault::Omitted(omitted.clone()), subject));
        }
    }

    fn router(&self) -> &Router {
        self.built.broker.router()
    }

    fn route(&mut self, message: &Message) -> Route {
        let address = Address {
            keys: &message.keys(),
            headers: &message.headers,
            properties: &message.properties,
            seed: None,
        };
        let mut route = self.router().route(&message.exchange, address);
        self.spend(route.visits.iter().map(|visit| 20 * (1 + visit.hops.len())).sum());
        // The message stands for many, and where a hash sends it says nothing of the others.
        let has_choice =
            |visit: &Visit| visit.ring.as_ref().is_some_and(|it| it.shares().len() > 1);
        if let Some(at) = route.visits.iter().position(has_choice) {
            route.visits[at].simulated = false;
            route.queues.clear();
        }
        // Nor is it lost where it waits, or where chance decides.
        for visit in &mut route.visits {
            visit.simulated &= !visit.is_undecided && visit.delay.wait().is_none();
        }
        route
    }

    /// Asks within the budget whether the patterns that count cover another, and notes what is too
    /// hard to decide.
    fn gap(
        &mut self,
        patterns: &Patterns,
        pattern: &str,
        counts: &dyn Fn(usize) -> bool,
        subject: Subject,
    ) -> Coverage {
        let allowed = QUESTION_BUDGET.min(self.budget);
        let mut left = allowed;
        let coverage = patterns.cover(pattern, counts, &mut left);
        self.spend(allowed - left);
        if coverage == Coverage::Unknown {
            self.undecided.push(subject);
        }
        coverage
    }

    fn spend(&mut self, work: usize) {
        self.budget = self.budget.saturating_sub(work);
    }

    /// Whether an empty broker takes the declaration. No mend may make one that it refuses.
    fn accepts(&self, declaration: Command) -> bool {
        Broker::new(self.vhost.config()).apply(declaration).refusal.is_none()
    }

    /// An example that could not be published is left out.
    fn add(&mut self, mut finding: Finding) {
        finding.example.take_if(|example| self.built.broker.check_publish(example).is_err());
        self.findings.push(finding);
    }

    /// Adds a finding whose sentence is already written.
    fn report(&mut self, code: Code, subject: Subject, message: String, example: Option<Message>) {
        self.add(Finding::new(code, subject, message).shown_by(example));
    }

    /// The policy that gives a queue this setting, unless the queue's own argument does.
    fn policy_behind(&self, queue: &str, key: &str) -> Option<PolicyId> {
        let live = self.built.broker.queue(queue)?;
        match effective(&live.declared, &live.policies, key)? {
            (_, Origin::Policy(policy)) => Some(policy.id()),
            (_, Origin::Argument) => None,
        }
    }
}
