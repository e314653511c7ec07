//! The checks of each binding, and the bindings that add nothing.

use super::absences::removal;
use super::headers::least_headers;
use super::patterns::{Coverage, Patterns};
use super::{Analysis, BATCH, Fault, Finding, Subject, Task};
use crate::document::Change;
use crate::exchange_types::Matching;
use crate::routing::{Address, Router, Via};
use crate::topology::{Binding, Exchange, ExchangeType, Map, Name, Table};
use std::rc::Rc;

/// The bindings between one pair of nodes, and how far they have been checked.
pub(super) struct Siblings {
    kind: ExchangeType,
    all: Vec<Rc<Binding>>,
    /// They are checked from the last, so that of two equal ones the first stays.
    unchecked: usize,
    /// One that is reported cannot be what makes another redundant.
    is_redundant: Vec<bool>,
    /// For patterns.
    patterns: Option<Patterns>,
    /// For equal keys: the first binding with each key.
    firsts: Map<Name, usize>,
    /// For conditions: the bindings that have not been reported, indexed.
    kept: Option<Router>,
}

impl Siblings {
    pub fn new(kind: &ExchangeType, mut all: Vec<Rc<Binding>>) -> Box<Siblings> {
        all.retain(|binding| !kind.is_keyless(binding));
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

/// False for one with no key, and for “any” with no condition.
pub(super) fn can_match(kind: &ExchangeType, binding: &Binding) -> bool {
    match kind.rules().matching() {
        Matching::Conditions => !least_headers(binding).is_empty(),
        Matching::EqualKey | Matching::Pattern => !binding.lacks_key,
        Matching::Everything | Matching::Chance | Matching::Opaque => true,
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
        self.add(finding.shown_by(kind.sample_message(binding)).mended_by(removal(binding)));
    }

    fn is_redundant(&mut self, siblings: &mut Siblings, at: usize) -> bool {
        match siblings.kind.rules().matching() {
            Matching::Pattern => self.is_pattern_covered(siblings, at),
            Matching::EqualKey => siblings.repeats_a_key(at),
            Matching::Conditions => self.are_conditions_covered(siblings, at),
            Matching::Everything => at > 0,
            Matching::Chance | Matching::Opaque => false,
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
        let Siblings { kind, all, kept, .. } = siblings;
        let binding = &all[at];
        if self.budget == 0 {
            self.undecided.push(Subject::binding(binding));
            return false;
        }
        let kept = kept.get_or_insert_with(|| {
            let mut router = Router::default();
            router.add_exchange(Exchange::new(&binding.source, kind.clone()).into());
            for sibling in all.iter() {
                router.bind(sibling);
            }
            router
        });
        let least = least_headers(binding);
        for headers in &least {
            let address = Address {
                keys: &[Name::default()],
                headers,
                properties: &Table::default(),
                seed: None,
            };
            let route = kept.route(&binding.source, address);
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
