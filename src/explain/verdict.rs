//! One binding against one message, and what would make them match.

use super::{
    Alignment, Condition, ConditionResult, Difference, Question, direct, headers, mqtt, topic,
};
use crate::routing::Address;
use crate::routing::headers::{Mode, X_MATCH};
use crate::routing::topic::{matches, words};
use crate::topology::{Binding, Destination, Exchange, ExchangeType, MAX_NAME_BYTES, Name, Table};
use std::rc::Rc;

pub(super) const FARTHEST: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub binding: Rc<Binding>,
    pub matched: bool,
    /// It matches, but its destination has the message already.
    pub is_repeat: bool,
    /// The key that comes nearest: the routing key, or one from `CC` or `BCC`.
    pub key: Name,
    pub is_copy_key: bool,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Fanout,
    Direct(Difference),
    Topic(Alignment),
    Headers {
        mode: Mode,
        conditions: Vec<Condition>,
        /// `x-match` is on the exchange or the message, and not on the binding.
        has_stray_mode: bool,
    },
    /// The file gave it no key, so it matches none.
    NoKey,
    /// Its exchange is a plugin's, or of unknown type.
    Unknown,
    /// The broker does not have the binding. With the end that it lacks, if that is why.
    Absent(Option<Destination>),
}

/// A change that makes a miss match.
#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    Key(Name),
    /// Headers to set.
    Headers(Table),
    /// A binding that matches all that the old one did, and more.
    Widen(Binding),
    Add(Binding),
}

/// Measures how far bindings are from matching one message, cheaply. 0 is a match.
pub(super) struct Gauge<'a> {
    kind: &'a ExchangeType,
    address: Address<'a>,
    words: Vec<Vec<&'a str>>,
    row: Vec<u32>,
}

impl<'a> Gauge<'a> {
    pub fn new(kind: &'a ExchangeType, address: Address<'a>) -> Gauge<'a> {
        Gauge {
            kind,
            address,
            words: address.keys.iter().map(|key| words(key).collect()).collect(),
            row: Vec::new(),
        }
    }

    pub fn distance(&mut self, binding: &Binding) -> usize {
        self.nearest_key(binding).0
    }

    fn nearest_key(&mut self, binding: &Binding) -> (usize, usize) {
        let mut nearest = (FARTHEST, 0);
        for (at, key) in self.address.keys.iter().enumerate() {
            let distance = match self.kind {
                _ if binding.lacks_key && self.kind.reads_keys() => 1,
                ExchangeType::Fanout => 0,
                ExchangeType::Direct => direct::distance(&binding.key, key),
                ExchangeType::Topic => {
                    topic::distance(&binding.key, &self.words[at], &mut self.row)
                }
                ExchangeType::Headers => {
                    headers::distance(&binding.arguments, self.address.headers)
                }
                ExchangeType::Other(_) => FARTHEST,
            };
            nearest = nearest.min((distance, at));
        }
        nearest
    }
}

impl Question<'_> {
    pub fn judge(&self, binding: &Rc<Binding>) -> Verdict {
        let (binding, headers) = (binding.clone(), self.address.headers);
        let exists = binding.source.is_empty() && !self.absent.contains(&binding)
            || self.router.is_bound(&binding);
        let Some(exchange) = self.router.exchange(&binding.source).filter(|_| exists) else {
            let ends = [Destination::Exchange(binding.source.clone()), binding.destination.clone()];
            let reason = Reason::Absent(ends.into_iter().find(|end| !self.router.contains(end)));
            return Verdict {
                binding,
                matched: false,
                is_repeat: false,
                key: self.address.keys[0].clone(),
                is_copy_key: false,
                reason,
            };
        };
        let (distance, at) = Gauge::new(&exchange.kind, self.address).nearest_key(&binding);
        let key = self.address.keys[at].clone();
        let reason = match exchange.kind {
            _ if binding.lacks_key && exchange.kind.reads_keys() => Reason::NoKey,
            ExchangeType::Fanout => Reason::Fanout,
            ExchangeType::Direct => Reason::Direct(Difference::between(&binding.key, &key)),
            ExchangeType::Topic => Reason::Topic(Alignment::of(&binding.key, &key)),
            ExchangeType::Headers => {
                let mode = Mode::of(&binding.arguments).unwrap_or_default();
                let has_stray_mode = binding.arguments.get(X_MATCH).is_none()
                    && exchange.arguments.get(X_MATCH).or(headers.get(X_MATCH)).is_some();
                Reason::Headers {
                    mode,
                    conditions: headers::conditions(mode, &binding.arguments, headers),
                    has_stray_mode,
                }
            }
            ExchangeType::Other(_) => Reason::Unknown,
        };
        Verdict {
            binding,
            matched: distance == 0,
            is_repeat: false,
            key,
            is_copy_key: at > 0,
            reason,
        }
    }

    /// Whether the message would match a binding of an exchange that exists, if the broker had it.
    pub fn would_match(&self, binding: &Binding) -> bool {
        let source = self.router.exchange(&binding.source);
        source.is_some_and(|source| Gauge::new(&source.kind, self.address).distance(binding) == 0)
    }

    /// A verdict's amendments, less those that would stop the message before the binding.
    pub fn offers(&self, verdict: &Verdict) -> Vec<Amendment> {
        let source = &verdict.binding.source;
        let mut offers = verdict.amendments();
        offers.retain(|amendment| {
            let (mut keys, mut headers) =
                (self.address.keys.to_vec(), self.address.headers.clone());
            match amendment {
                _ if source == self.exchange => return true,
                Amendment::Widen(_) | Amendment::Add(_) => return true,
                Amendment::Key(key) => keys[0] = key.clone(),
                Amendment::Headers(new) => {
                    new.iter().for_each(|(name, value)| headers.insert(name, value.clone()))
                }
            }
            let route =
                self.router.route(self.exchange, Address { keys: &keys, headers: &headers });
            route.visits.iter().any(|visit| visit.exchange == *source)
        });
        offers
    }
}

impl Verdict {
    fn amendments(&self) -> Vec<Amendment> {
        let with_key =
            |key: &str| Binding { key: key.into(), lacks_key: false, ..(*self.binding).clone() };
        let mut all = match &self.reason {
            _ if self.matched => Vec::new(),
            Reason::Direct(_) if self.binding.source.is_empty() => {
                vec![Amendment::Key(self.binding.key.clone())]
            }
            Reason::Direct(_) => {
                vec![Amendment::Key(self.binding.key.clone()), Amendment::Add(with_key(&self.key))]
            }
            Reason::NoKey => vec![Amendment::Widen(with_key(&self.key))],
            Reason::Topic(_) if mqtt::is_filter(&self.binding.key) => {
                let pattern = mqtt::translate(&self.binding.key);
                let is_meant = matches(&pattern, &mqtt::translate(&self.key));
                is_meant.then(|| Amendment::Add(with_key(&pattern))).into_iter().collect()
            }
            Reason::Topic(_) if mqtt::is_topic(&self.key) => {
                let alignment = Alignment::of(&self.binding.key, &mqtt::translate(&self.key));
                vec![Amendment::Key(alignment.mended_key(&self.binding.key).into())]
            }
            Reason::Topic(alignment) => {
                let (pattern, only_widens) = alignment.mended_pattern(&self.key);
                let change = if only_widens { Amendment::Widen } else { Amendment::Add };
                vec![
                    Amendment::Key(alignment.mended_key(&self.binding.key).into()),
                    change(with_key(&pattern)),
                ]
            }
            Reason::Headers { mode, conditions, .. } => self.header_amendments(*mode, conditions),
            Reason::Fanout | Reason::Unknown | Reason::Absent(_) => Vec::new(),
        };
        all.retain(|it| match it {
            Amendment::Key(key)
            | Amendment::Widen(Binding { key, .. })
            | Amendment::Add(Binding { key, .. }) => key.len() <= MAX_NAME_BYTES,
            Amendment::Headers(headers) => !headers.is_empty(),
        });
        all
    }

    fn header_amendments(&self, mode: Mode, conditions: &[Condition]) -> Vec<Amendment> {
        let (mut headers, mut binding) = (Table::default(), (*self.binding).clone());
        let has_one_met = conditions.iter().any(|it| matches!(it.outcome, ConditionResult::Met(_)));
        for Condition { name, wanted, outcome } in conditions {
            let (ConditionResult::Differs(_) | ConditionResult::Missing(_)) = outcome else {
                continue;
            };
            if !mode.any || headers.is_empty() {
                headers.insert(name, wanted.clone());
            }
            if !has_one_met {
                binding.arguments.set(
                    name,
                    if let ConditionResult::Differs(found) = outcome {
                        Some(found.clone())
                    } else {
                        None
                    },
                );
            }
        }
        let has_one_to_copy =
            conditions.iter().any(|it| matches!(it.outcome, ConditionResult::Differs(_)));
        let change = if has_one_met {
            binding.arguments.insert(X_MATCH, Mode { any: true, ..mode }.name());
            Some(Amendment::Widen(binding))
        } else {
            has_one_to_copy.then_some(Amendment::Add(binding))
        };
        [Amendment::Headers(headers)].into_iter().chain(change).collect()
    }
}

/// A binding that this message matches.
pub fn binding_for(exchange: &Exchange, to: Destination, address: Address) -> Option<Binding> {
    let mut binding = Binding::new(&exchange.name, to, "");
    match exchange.kind {
        ExchangeType::Other(_) => return None,
        _ if exchange.name.is_empty() => return None,
        ExchangeType::Direct | ExchangeType::Topic => binding.key = address.keys[0].clone(),
        ExchangeType::Fanout => {}
        ExchangeType::Headers => {
            binding.arguments = address.headers.clone();
            binding.arguments.insert(X_MATCH, "all");
        }
    }
    Some(binding)
}
