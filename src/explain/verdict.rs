//! One binding against one message, and what would make them match.

use super::Question;
use super::ruler::Ruler;
use crate::exchange_types::{Address, Amendment, Comparison, Details};
use crate::topology::{Binding, Destination, Exchange, MAX_NAME_BYTES, Name};
use std::rc::Rc;

/// Whether one binding matches one message, and why.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The binding. For the default exchange, it is one whose key is the queue's name.
    pub binding: Rc<Binding>,
    /// Whether the message matches it.
    pub matched: bool,
    /// It matches, but its destination has the message already.
    pub is_repeat: bool,
    /// The key that comes nearest: the routing key, or one from `CC` or `BCC`.
    pub key: Name,
    /// Whether `key` is from `CC` or `BCC`.
    pub is_copy_key: bool,
    /// Why it matches or not. [`Verdict::sentence`] words it.
    pub reason: Reason,
}

/// The grounds of a verdict.
#[derive(Clone, Debug)]
pub enum Reason {
    /// What the type of its exchange found.
    Compared(Rc<dyn Comparison>),
    /// A random exchange has no other destination.
    OnlyChoice,
    /// A random exchange may pick it, or another.
    Chance,
    /// A random exchange picked it, if it matched, or else another.
    Picked,
    /// The file gave it no key, so it matches none.
    NoKey,
    /// The type of its exchange is not simulated.
    Unknown,
    /// The broker does not have the binding. With the end that it lacks, if that is why.
    Absent(Option<Destination>),
}

impl Question<'_> {
    /// The verdict on one binding, as if the message had got to its exchange.
    pub fn judge(&self, binding: &Rc<Binding>) -> Verdict {
        let is_implicit = binding.source.is_empty() && !self.absent.contains(binding);
        let exists = is_implicit || self.router.is_bound(binding);
        let Some(exchange) = self.router.exchange(&binding.source).filter(|_| exists) else {
            return self.judge_absent(binding);
        };
        let mut ruler = Ruler::new(self, exchange);
        let (distance, key_at) = ruler.nearest_key(binding);
        let source = &binding.source;
        let (matched, reason) = match self.address.seed {
            _ if !self.router.is_random(source) => (distance == 0, ruler.reason(binding, key_at)),
            _ if !self.router.has_choice(source) => (true, Reason::OnlyChoice),
            Some(seed) => (self.router.pick(source, seed) == Some(binding), Reason::Picked),
            None => (false, Reason::Chance),
        };
        Verdict {
            binding: binding.clone(),
            matched,
            is_repeat: false,
            key: self.address.keys[key_at].clone(),
            is_copy_key: key_at > 0,
            reason,
        }
    }

    fn judge_absent(&self, binding: &Rc<Binding>) -> Verdict {
        let ends = [Destination::Exchange(binding.source.clone()), binding.destination.clone()];
        Verdict {
            binding: binding.clone(),
            matched: false,
            is_repeat: false,
            key: self.address.keys[0].clone(),
            is_copy_key: false,
            reason: Reason::Absent(ends.into_iter().find(|end| !self.router.contains(end))),
        }
    }

    /// Whether the message would match a binding of an exchange that exists, if the broker had it.
    pub(crate) fn would_match(&self, binding: &Binding) -> bool {
        let source = self.router.exchange(&binding.source);
        source.is_some_and(|source| Ruler::new(self, source).distance(binding) == 0)
    }

    /// The changes that would make a miss match, less those that would stop the message before it
    /// gets to the binding.
    pub fn offers(&self, verdict: &Verdict) -> Vec<Amendment> {
        let mut offers = verdict.amendments();
        offers.retain(|amendment| self.still_visits(&verdict.binding.source, amendment));
        offers
    }

    fn still_visits(&self, exchange: &Name, amendment: &Amendment) -> bool {
        if exchange == self.exchange {
            return true;
        }
        let mut keys = self.address.keys.to_vec();
        let mut headers = self.address.headers.clone();
        match amendment {
            Amendment::Widen(_) | Amendment::Add(_) => return true,
            Amendment::Key(key) => keys[0] = key.clone(),
            Amendment::Headers(changed) => {
                for (name, value) in changed.iter() {
                    headers.insert(name, value.clone());
                }
            }
        }
        let route = self
            .router
            .route(self.exchange, Address { keys: &keys, headers: &headers, ..self.address });
        route.visits.iter().any(|visit| visit.exchange == *exchange)
    }
}

impl Verdict {
    /// Whether nobody can say that it matches, or that it does not.
    pub fn is_open(&self) -> bool {
        matches!(self.reason, Reason::Unknown | Reason::Chance)
    }

    /// The words or the conditions that were compared one by one.
    pub fn details(&self) -> Details<'_> {
        match &self.reason {
            Reason::Compared(comparison) => comparison.details(),
            _ => Details::None,
        }
    }

    fn amendments(&self) -> Vec<Amendment> {
        if self.matched {
            return Vec::new();
        }
        let mut amendments = match &self.reason {
            Reason::Compared(comparison) => comparison.amendments(&self.binding, &self.key),
            Reason::NoKey => {
                let key = self.key.clone();
                vec![Amendment::Widen(Binding { key, lacks_key: false, ..(*self.binding).clone() })]
            }
            _ => Vec::new(),
        };
        amendments.retain(is_possible);
        amendments
    }
}

/// False for a key that is too long for AMQP, and for a change of no headers.
fn is_possible(amendment: &Amendment) -> bool {
    match amendment {
        Amendment::Key(key) => key.len() <= MAX_NAME_BYTES,
        Amendment::Widen(binding) | Amendment::Add(binding) => binding.key.len() <= MAX_NAME_BYTES,
        Amendment::Headers(headers) => !headers.is_empty(),
    }
}

/// A binding that this message matches. `None` if the exchange takes none that is sure to.
pub fn binding_for(exchange: &Exchange, to: Destination, address: Address) -> Option<Binding> {
    exchange.rules().binding_for(Binding::new(&exchange.name, to, ""), address)
}
