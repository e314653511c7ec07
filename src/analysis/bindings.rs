//! The checks of each binding, and the bindings that add nothing.

use super::absences::removal;
use super::headers::{conditions, least_headers};
use super::patterns::{Coverage, Patterns};
use super::{Analysis, BATCH, Fault, Finding, Subject, Task};
use crate::document::Change;
use crate::explain::sample_key;
use crate::routing::{Address, Router, Via};
use crate::topology::{Binding, Exchange, ExchangeType, Map, Message, Name};
use std::rc::Rc;

/// The bindings between one pair of nodes, and how far they have been checked.
pub(super) struct Siblings {
    kind: ExchangeType,
    all: Vec<Rc<Binding>>,
    /// They are checked from the last, so that of two equal ones the first stays.
    unchecked: usize,
    /// One that is reported cannot be what makes another redundant.
    is_redundant: Vec<bool>,
    /// For a topic exchange.
    patterns: Option<Patterns>,
    /// For a direct exchange: the first binding with each key.
    firsts: Map<Name, usize>,
    /// For a headers exchange: the bindings that have not been reported, indexed.
    kept: Option<Router>,
}

impl Siblings {
    pub fn new(kind: &ExchangeType, mut all: Vec<Rc<Binding>>) -> Box<Siblings> {
        all.retain(|binding| !is_keyless(kind, binding));
        Box::new(Siblings {
            kind: kind.clone(),
            unchecked: all.len(),
            is_redundant: vec![false; all.len()],
            all,
            patterns: None,
            firsts: Map::default(),
            kept: None,
        })
    }

    fn repeats_a_key(&mut self, at: usize) -> bool {
        if self.firsts.is_empty() {
            for (position, binding) in self.all.iter().enumerate() {
                self.firsts.entry(binding.key.clone()).or_insert(position);
            }
        }
        self.firsts[&self.all[at].key] < at
    }
}

/// Whether a file gave it no key where it needs one, so that it matches nothing.
pub(super) fn is_keyless(kind: &ExchangeType, binding: &Binding) -> bool {
    binding.lacks_key && kind.reads_keys()
}

/// False for one with no key, and for “any” with no condition.
pub(super) fn can_match(kind: &ExchangeType, binding: &Binding) -> bool {
    if *kind == ExchangeType::Headers {
        !least_headers(binding).is_empty()
    } else {
        !is_keyless(kind, binding)
    }
}

/// A message that matches the binding, if any can. `kind` is the type of its source.
pub fn sample_message(kind: &ExchangeType, binding: &Binding) -> Message {
    match kind {
        ExchangeType::Topic => Message::new(&binding.source, &sample_key(&binding.key, 1)),
        ExchangeType::Headers => Message {
            headers: conditions(binding).1,
            ..Message::new(&binding.source, &binding.key)
        },
        _ => Message::new(&binding.source, &binding.key),
    }
}

/// The changes that put an edited binding in the place of this one.
pub(super) fn rebinding(binding: &Rc<Binding>, edit: impl FnOnce(&mut Binding)) -> Vec<Change> {
    let mut edited = (**binding).clone();
    edit(&mut edited);
    vec![Change::RemoveBinding(binding.clone()), Change::AddBinding(edited.into())]
}

impl Analysis {
    pub(super) fn check_bindings(&mut self, mut siblings: Box<Siblings>) {
        let enough = self.budget.saturating_sub(100 * BATCH);
        let kind = siblings.kind.clone();
        for at in (0..siblings.unchecked).rev().take(BATCH) {
            siblings.unchecked = at;
            let binding = siblings.all[at].clone();
            self.check_wildcards(&kind, &binding);
            self.check_conditions(&kind, &binding);
            self.check_binding_arguments(&kind, &binding);
            if siblings.all.len() > 1 && self.is_redundant(&mut siblings, at) {
                siblings.is_redundant[at] = true;
                self.report_redundant(&kind, &binding);
            }
            if self.budget < enough {
                break;
            }
        }
        if siblings.unchecked > 0 {
            self.tasks.push(Task::Bindings(siblings));
        }
    }

    fn report_redundant(&mut self, kind: &ExchangeType, binding: &Rc<Binding>) {
        let fault = Fault::Redundant {
            source: binding.source.clone(),
            destination: binding.destination.name().clone(),
            kind: kind.clone(),
        };
        let finding = Finding::of(fault, Subject::binding(binding));
        self.add(finding.shown_by(sample_message(kind, binding)).mended_by(removal(binding)));
    }

    fn is_redundant(&mut self, siblings: &mut Siblings, at: usize) -> bool {
        match siblings.kind {
            ExchangeType::Topic => self.is_pattern_covered(siblings, at),
            ExchangeType::Direct => siblings.repeats_a_key(at),
            ExchangeType::Headers => self.are_conditions_covered(siblings, at),
            ExchangeType::Fanout => at > 0,
            ExchangeType::Other(_) => false,
        }
    }

    fn is_pattern_covered(&mut self, siblings: &mut Siblings, at: usize) -> bool {
        let Siblings { all, is_redundant, patterns, .. } = siblings;
        let patterns = patterns.get_or_insert_with(|| {
            Patterns::new(&all.iter().map(|binding| &*binding.key).collect::<Vec<_>>())
        });
        let counts = |other: usize| other != at && !is_redundant[other];
        self.gap(patterns, &all[at].key, &counts, Subject::binding(&all[at])) == Coverage::Covered
    }

    fn are_conditions_covered(&mut self, siblings: &mut Siblings, at: usize) -> bool {
        let Siblings { all, kept, .. } = siblings;
        let binding = &all[at];
        if self.budget == 0 {
            self.undecided.push(Subject::binding(binding));
            return false;
        }
        let kept = kept.get_or_insert_with(|| {
            let mut router = Router::default();
            router.add_exchange(Exchange::new(&binding.source, ExchangeType::Headers).into());
            for sibling in all.iter() {
                router.bind(sibling);
            }
            router
        });
        let least = least_headers(binding);
        for headers in &least {
            let route = kept.route(&binding.source, Address { keys: &[Name::default()], headers });
            let matching = match route.visits[0].hops.first().map(|hop| &hop.via) {
                Some(Via::Bindings(bindings)) => bindings.len(),
                _ => 0,
            };
            self.spend(20 + matching);
            if matching < 2 {
                return false;
            }
        }
        !least.is_empty() && kept.unbind(binding)
    }
}
