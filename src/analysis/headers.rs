//! Conditions on headers that do not do what they seem to.

use super::bindings::rebinding;
use super::slips::letters;
use super::wording::Remedy;
use super::{Analysis, Fault, Finding, Subject};
use crate::document::{Change, Mend};
use crate::exchange_types::Matching;
use crate::exchange_types::headers::{Mode, X_MATCH, compared_conditions};
use crate::topology::{Binding, Exchange, ExchangeType, Message, Table};
use std::rc::Rc;

/// The smallest sets of headers that match. More headers never spoil a match, so these decide it.
/// A null stays one: only another null accepts it, as it would any value.
pub(super) fn least_headers(binding: &Binding) -> Vec<Table> {
    let (mode, all) = compared_conditions(binding);
    if mode.any { each_alone(&all) } else { vec![all] }
}

fn each_alone(headers: &Table) -> Vec<Table> {
    let alone = headers.iter().map(|(name, value)| vec![(name.into(), value.clone())]);
    alone.map(Table::from_fields).collect()
}

/// The names of its arguments, other than `x-match`.
fn names(binding: &Binding) -> impl Iterator<Item = &str> {
    binding.arguments.iter().map(|(name, _)| name).filter(|name| *name != X_MATCH)
}

impl Analysis {
    /// `kind` is the type of the binding's source.
    pub(super) fn check_conditions(&mut self, kind: &ExchangeType, binding: &Rc<Binding>) {
        if kind.rules().matching() == Matching::Conditions {
            if let Some(finding) = mistake_in(binding) {
                self.add(finding);
            }
        } else if binding.arguments.get(X_MATCH).is_some() && names(binding).next().is_some() {
            let exchange = binding.source.clone();
            let fault = Fault::ConditionsOnOtherType { exchange, kind: kind.clone() };
            let example = (!binding.lacks_key).then(|| kind.sample_message(binding));
            self.add(Finding::of(fault, Subject::binding(binding)).shown_by(example));
        }
    }

    pub(super) fn check_stray_mode(&mut self, exchange: &Exchange, bindings: &[Rc<Binding>]) {
        if exchange.arguments.get(X_MATCH).is_none() {
            return;
        }
        let is_headers = exchange.rules().matching() == Matching::Conditions;
        let subject = Subject::exchange(&exchange.name);
        let mut finding = Finding::of(Fault::ModeOnExchange { is_headers }, subject);
        if is_headers {
            let example = bindings.iter().find_map(|binding| partial_match(binding));
            finding = finding.shown_by(example).mended_by(move_mode(exchange, bindings));
        }
        self.add(finding);
    }
}

/// For a binding of a headers exchange.
fn mistake_in(binding: &Rc<Binding>) -> Option<Finding> {
    let found = |fault| Finding::of(fault, Subject::binding(binding));
    let mut example = Message::new(&binding.source, &binding.key);
    if let Some(name) = names(binding).find(|name| letters(name) == "xmatch") {
        let finding = found(Fault::MisspeltMode { name: name.into() });
        return Some(finding.shown_by(example).mended_by(respell_mode(binding, name)));
    }
    let (mode, counted) = compared_conditions(binding);
    if !counted.is_empty() {
        return None;
    }
    let ignored: Vec<String> = names(binding).map(String::from).collect();
    if !ignored.is_empty() {
        if mode.any {
            example.headers = binding.arguments.clone();
            example.headers.remove(X_MATCH);
        }
        let with_x = Mode { with_x: true, ..mode }.name();
        let changes = rebinding(binding, |mended| mended.arguments.insert(X_MATCH, with_x));
        let fault = Fault::IgnoredConditions { names: ignored, is_any: mode.any, mode: with_x };
        Some(found(fault).shown_by(example).mended_by(Remedy::SetMode(with_x).by(changes)))
    } else if mode.any {
        Some(found(Fault::AnyOfNothing).shown_by(example))
    } else if !matches!(&*binding.key, "" | "#") {
        Some(found(Fault::KeyOnHeaders).shown_by(Message::new(&binding.source, "")))
    } else {
        None
    }
}

fn respell_mode(binding: &Rc<Binding>, name: &str) -> Option<Mend> {
    let mode = binding.arguments.text(name).filter(|mode| Mode::NAMES.contains(mode))?;
    if binding.arguments.get(X_MATCH).is_some() {
        return None;
    }
    let changes = rebinding(binding, |mended| {
        mended.arguments.remove(name);
        mended.arguments.insert(X_MATCH, mode);
    });
    Some(Remedy::Write(X_MATCH).by(changes))
}

/// A message that meets one condition of several, where the binding needs all for want of a mode.
fn partial_match(binding: &Binding) -> Option<Message> {
    let (_, all) = compared_conditions(binding);
    if all.len() < 2 || binding.arguments.get(X_MATCH).is_some() {
        return None;
    }
    Some(Message { headers: each_alone(&all).swap_remove(0), ..Message::new(&binding.source, "") })
}

fn move_mode(exchange: &Exchange, bindings: &[Rc<Binding>]) -> Option<Mend> {
    let mode = exchange.arguments.text(X_MATCH).filter(|mode| Mode::NAMES.contains(mode))?;
    let mut mended = exchange.clone();
    mended.arguments.remove(X_MATCH);
    let mut changes = vec![Change::PutExchange(mended.into())];
    for binding in bindings {
        // One with no condition matches everything, and with “any” would match nothing.
        if binding.arguments.get(X_MATCH).is_none() && !compared_conditions(binding).1.is_empty() {
            changes.extend(rebinding(binding, |mended| mended.arguments.insert(X_MATCH, mode)));
        }
    }
    (changes.len() > 1).then(|| Remedy::MoveModeToBindings.by(changes))
}
