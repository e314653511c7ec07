//! Bindings that do not do what they seem to, or that add nothing.

use super::patterns::{Coverage, Patterns};
use super::{Analysis, BATCH, Code, Subject, Task};
use crate::explain::sample_key;
use crate::routing::headers::{Mode, X_MATCH};
use crate::routing::topic::words;
use crate::routing::{Address, Router, Via};
use crate::topology::{
    Binding, Exchange, ExchangeType, Map, Message, Name, Set, Table, Value, listed,
};
use std::rc::Rc;

/// The bindings between one pair of nodes, and how far they have been checked.
pub(super) struct Siblings {
    kind: ExchangeType,
    all: Vec<Rc<Binding>>,
    /// They are checked from the last, so that of two equal ones the first stays.
    unchecked: usize,
    /// One that is reported cannot be what makes another redundant.
    is_redundant: Vec<bool>,
    patterns: Option<Patterns>,
    /// The first binding with each key.
    firsts: Option<Map<Name, usize>>,
    /// The headers bindings that have not been reported, indexed.
    kept: Option<Router>,
}

impl Siblings {
    pub fn new(kind: &ExchangeType, all: Vec<Rc<Binding>>) -> Box<Siblings> {
        Box::new(Siblings {
            kind: kind.clone(),
            unchecked: all.len(),
            is_redundant: vec![false; all.len()],
            all,
            patterns: None,
            firsts: None,
            kept: None,
        })
    }
}

/// The conditions that a headers exchange compares.
pub(super) fn conditions(binding: &Binding) -> (Mode, Table) {
    let mode = Mode::of(&binding.arguments).unwrap_or_default();
    (
        mode,
        binding
            .arguments
            .iter()
            .filter(|(name, _)| mode.counts(name))
            .map(|(name, value)| (name, value.clone()))
            .collect(),
    )
}

/// False for “any” with no condition.
pub(super) fn can_match(kind: &ExchangeType, binding: &Binding) -> bool {
    *kind != ExchangeType::Headers || !least_headers(binding).is_empty()
}

/// One that matches the binding, if any can.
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

impl Analysis {
    pub(super) fn check_bindings(&mut self, mut siblings: Box<Siblings>) {
        let enough = self.budget.saturating_sub(100 * BATCH);
        for at in (0..siblings.unchecked).rev().take(BATCH) {
            siblings.unchecked = at;
            let binding = siblings.all[at].clone();
            self.check_wildcards(&siblings.kind, &binding);
            self.check_conditions(&siblings.kind, &binding);
            if siblings.all.len() > 1 && self.is_redundant(&mut siblings, at) {
                siblings.is_redundant[at] = true;
                let why = match siblings.kind {
                    ExchangeType::Fanout => " A fanout exchange ignores keys.",
                    ExchangeType::Direct => " A direct exchange ignores arguments.",
                    _ => "",
                };
                let to = binding.destination.name();
                let message = format!(
                    "The other bindings from {} to {to} match all that this one does, and {to} gets one copy.{why} Remove it.",
                    binding.source
                );
                self.report(
                    Code::RedundantBinding,
                    Subject::binding(&binding),
                    message,
                    Some(sample_message(&siblings.kind, &binding)),
                );
            }
            if self.budget < enough {
                break;
            }
        }
        if siblings.unchecked > 0 {
            self.tasks.push(Task::Bindings(siblings));
        }
    }

    fn is_redundant(&mut self, siblings: &mut Siblings, at: usize) -> bool {
        let Siblings { kind, all, is_redundant, patterns, firsts, kept, .. } = siblings;
        let (binding, counts) = (&all[at], |other: usize| other != at && !is_redundant[other]);
        match kind {
            ExchangeType::Topic => {
                let patterns = patterns.get_or_insert_with(|| {
                    Patterns::new(&all.iter().map(|it| &*it.key).collect::<Vec<_>>())
                });
                self.gap(patterns, &binding.key, &counts, Subject::binding(binding))
                    == Coverage::Covered
            }
            ExchangeType::Direct => {
                firsts.get_or_insert_with(|| {
                    all.iter().enumerate().rev().map(|(at, it)| (it.key.clone(), at)).collect()
                })[&binding.key]
                    < at
            }
            ExchangeType::Headers if self.budget == 0 => {
                self.undecided.push(Subject::binding(binding));
                false
            }
            ExchangeType::Headers => {
                let kept = kept.get_or_insert_with(|| {
                    let mut router = Router::default();
                    router.add_exchange(Exchange::new(&binding.source, kind.clone()).into());
                    all.iter().for_each(|it| _ = router.bind(it));
                    router
                });
                let least = least_headers(binding);
                let is_covered = !least.is_empty()
                    && least.iter().all(|headers| {
                        let address = Address { keys: &[Name::default()], headers };
                        let route = kept.route(&binding.source, address);
                        let matching = match route.visits[0].hops.first().map(|hop| &hop.via) {
                            Some(Via::Bindings(all)) => all.len(),
                            _ => 0,
                        };
                        self.spend(20 + matching);
                        matching > 1
                    });
                is_covered && kept.unbind(binding)
            }
            _ => at > 0,
        }
    }

    fn check_wildcards(&mut self, kind: &ExchangeType, binding: &Rc<Binding>) {
        let key = &binding.key;
        let message = match kind {
            ExchangeType::Direct if key.contains(['*', '#']) => {
                Some(format!("A direct exchange has no wildcards, so only the very key “{key}” matches. Make {} a topic exchange, or bind each key.", binding.source))
            }
            ExchangeType::Topic => words(key).find(|word| word.len() > 1 && word.contains(['*', '#'])).map(|word| {
                format!("* and # are wildcards only as whole words, so “{word}” matches only itself. Put a dot between the word and the wildcard.")
            }),
            _ => None,
        };
        if let Some(message) = message {
            let example = Message::new(&binding.source, &key.replace(['*', '#'], "x"));
            self.report(Code::LiteralWildcard, Subject::binding(binding), message, Some(example));
        }
        if *kind == ExchangeType::Topic && words(key).filter(|word| *word == "#").count() > 2 {
            self.report(
                Code::BreaksIn43,
                Subject::binding(binding),
                "From RabbitMQ 4.3.5, a binding key with more than two # is refused. Use fewer."
                    .into(),
                None,
            );
        }
    }

    fn check_conditions(&mut self, kind: &ExchangeType, binding: &Rc<Binding>) {
        if binding.arguments.is_empty() && *kind != ExchangeType::Headers {
            return;
        }
        let (mode, counted) = conditions(binding);
        let names =
            || binding.arguments.iter().map(|(name, _)| name).filter(|name| *name != X_MATCH);
        let ignored: Set<Name> =
            names().filter(|name| !mode.counts(name)).map(Name::from).collect();
        let misspelt =
            names().find(|name| name.replace(['-', '_', ' '], "").eq_ignore_ascii_case("xmatch"));
        let mut example = Message::new(&binding.source, &binding.key);
        let message = match (kind, misspelt) {
            (ExchangeType::Headers, Some(name)) => format!("“{name}” does not set how it matches. Write x-match."),
            (ExchangeType::Headers, _) if counted.is_empty() && !ignored.is_empty() => {
                if mode.any {
                    example.headers = binding.arguments.clone();
                    example.headers.remove(X_MATCH);
                }
                let (ignored, reach) = (listed(&ignored.into_iter().collect::<Vec<_>>()), if mode.any { "nothing" } else { "everything" });
                format!("It matches {reach}, because conditions that start with x- are ignored: {ignored}. Set x-match to {}.", Mode { with_x: true, ..mode }.name())
            }
            (ExchangeType::Headers, _) if counted.is_empty() && mode.any => "It matches nothing, because “any” needs a condition. Add one, or use “all” to match everything.".into(),
            (ExchangeType::Headers, _) if counted.is_empty() && !matches!(&*binding.key, "" | "#") => {
                example.routing_key = Name::default();
                "It matches everything, because a headers exchange ignores the key. Add conditions as arguments, or use another type of exchange.".into()
            }
            (ExchangeType::Headers, _) => return,
            _ if binding.arguments.get(X_MATCH).is_some() && names().next().is_some() => {
                example = sample_message(kind, binding);
                format!("Its conditions are ignored, because {} is a {} exchange. Only a headers exchange looks at x-match.", binding.source, kind.as_str())
            }
            _ => return,
        };
        self.report(Code::HeadersMistake, Subject::binding(binding), message, Some(example));
    }
}

/// The smallest sets of headers that match. More headers never spoil a match, so these decide it.
/// A null stays one: only another null accepts it, as it would any value.
pub(super) fn least_headers(binding: &Binding) -> Vec<Table> {
    let (mode, all) = conditions(binding);
    let alone =
        |(name, value): (&str, &Value)| Table::from_fields(vec![(name.into(), value.clone())]);
    if mode.any { all.iter().map(alone).collect() } else { vec![all] }
}
