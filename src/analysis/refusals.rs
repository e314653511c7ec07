//! What the broker refuses, and the respellings that it would take.

use super::absences::{OPTIONAL_BUILT_INS, removal};
use super::bindings::rebinding;
use super::wording::Remedy;
use super::{Analysis, Cause, Fault, Finding, Subject};
use crate::broker::{self, Command};
use crate::document::{Change, Mend};
use crate::exchange_types::headers::{Mode, X_MATCH};
use crate::topology::{Binding, Destination, Exchange, ExchangeType, Policy, Queue, Table, Value};
use std::rc::Rc;

impl Analysis {
    pub(super) fn check_refusal(&mut self, at: usize) {
        let (command, refusal) = self.built.refused[at].clone();
        let (subject, mend) = match &command {
            Command::Bind(binding) if refusal.code == broker::ReplyCode::NotFound => {
                return self.check_dangling(binding);
            }
            Command::Bind(binding) => (Subject::binding(binding), mend_binding(binding)),
            // An import passes over these, which old exports and hand-written files list.
            Command::DeclareExchange(exchange)
                if exchange.name.is_empty() || OPTIONAL_BUILT_INS.contains(&&*exchange.name) =>
            {
                return;
            }
            Command::DeclareExchange(exchange) => {
                (Subject::exchange(&exchange.name), self.mend_exchange(exchange))
            }
            Command::DeclareQueue(queue) => (Subject::queue(&queue.name), self.mend_queue(queue)),
            Command::SetPolicy(policy) => (Subject::Policy(policy.id()), self.mend_policy(policy)),
            _ => return,
        };
        let mut cause = None;
        if let Subject::Node(node) = &subject {
            if self.presumed.contains(node) {
                return;
            }
            // What follows from the refusal is shown with it. Otherwise like refusals are one.
            if self.survey.is_missed(node) {
                cause = Some(Cause::Node(node.clone()));
            }
        }
        self.add(Finding::of(Fault::Refused(refusal), subject).caused_by(cause).mended_by(mend));
    }

    fn mend_exchange(&self, exchange: &Exchange) -> Option<Mend> {
        let kind = ExchangeType::from(&*exchange.kind.as_str().trim().to_ascii_lowercase());
        let mended = Rc::new(Exchange { kind: kind.clone(), ..exchange.clone() });
        let is_taken = self.accepts(Command::DeclareExchange(mended.clone()));
        (is_taken && kind != exchange.kind)
            .then(|| Remedy::Retype(&kind).by(vec![Change::PutExchange(mended)]))
    }

    fn mend_queue(&self, queue: &Queue) -> Option<Mend> {
        respellings(&queue.arguments).into_iter().find_map(|(written, arguments)| {
            let mended = Rc::new(Queue { arguments, ..queue.clone() });
            self.accepts(Command::DeclareQueue(mended.clone()))
                .then(|| Remedy::Write(&written).by(vec![Change::PutQueue(mended)]))
        })
    }

    fn mend_policy(&self, policy: &Policy) -> Option<Mend> {
        let mut candidates = respellings(&policy.definition);
        candidates.extend(without_prefixes(&policy.definition));
        candidates.into_iter().find_map(|(written, definition)| {
            let mended = Rc::new(Policy { definition, ..policy.clone() });
            self.accepts(Command::SetPolicy(mended.clone()))
                .then(|| Remedy::Write(&written).by(vec![Change::PutPolicy(mended)]))
        })
    }
}

fn mend_binding(binding: &Rc<Binding>) -> Option<Mend> {
    // Every queue has this binding without being given it.
    if binding.source.is_empty() && binding.destination == Destination::Queue(binding.key.clone()) {
        return Some(removal(binding));
    }
    let written = binding.arguments.text(X_MATCH)?;
    let mode = written.trim().to_ascii_lowercase();
    if mode == written || !Mode::NAMES.contains(&&*mode) {
        return None;
    }
    let changes = rebinding(binding, |mended| mended.arguments.insert(X_MATCH, &*mode));
    Some(Remedy::SetMode(&mode).by(changes))
}

/// The number or flag that a string spells, as in `"30000"`.
pub(super) fn unquoted(value: &Value) -> Option<Value> {
    let typed = Value::from_typed(value.as_text()?);
    matches!(typed, Value::Int(_) | Value::Bool(_)).then_some(typed)
}

/// The table with one value out of its quotes, for each value that has some, and then with all of
/// them. Each comes with what is written anew.
fn respellings(table: &Table) -> Vec<(String, Table)> {
    /// A table with more is not worth trying each of.
    const MOST_VALUES: usize = 8;
    let mut candidates = Vec::new();
    let mut all = table.clone();
    let mut changed = Table::default();
    let quoted = table.iter().filter_map(|(name, value)| Some((name, unquoted(value)?)));
    for (name, value) in quoted.take(MOST_VALUES) {
        let mut one = table.clone();
        one.insert(name, value.clone());
        candidates.push((format!("{name}={value}"), one));
        all.insert(name, value.clone());
        changed.insert(name, value);
    }
    if changed.len() > 1 {
        candidates.push((changed.to_string(), all));
    }
    candidates
}

/// A policy's keys without the `x-` that only arguments have.
fn without_prefixes(definition: &Table) -> Option<(String, Table)> {
    let mut mended = definition.clone();
    let mut keys = Vec::new();
    for (name, value) in definition.iter() {
        let Some(key) = name.strip_prefix("x-") else { continue };
        if definition.get(key).is_some() {
            return None;
        }
        mended.remove(name);
        mended.insert(key, value.clone());
        keys.push(key);
    }
    (!keys.is_empty()).then(|| (keys.join(", "), mended))
}
