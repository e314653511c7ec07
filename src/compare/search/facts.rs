//! What a binding asks of a message, and the shortest message of which some such things are true.

use super::keys::shortest_key;
use super::{Budget, OutOfBudget};
use crate::exchange_types::delayed::X_DELAY;
use crate::exchange_types::{Delay, topic};
use crate::topology::{Destination, Name, Table, Value};
use std::rc::Rc;

/// Something that is true or false of a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    KeyIs(Name),
    KeyFits(Name),
    /// It has this header. A null asks for no particular value.
    Header(Rc<(String, Value)>),
    /// Its `x-delay` makes a delayed exchange hold it.
    IsDelayed,
    /// An exchange whose choice cannot be foreseen sends it there. Exchanges with equal
    /// fingerprints choose alike.
    Chosen {
        fingerprint: u64,
        to: Destination,
    },
}

/// A fact, or its negation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub fact: Fact,
    pub is_true: bool,
}

/// Literals that must all hold.
pub type Guard = Vec<Literal>;

impl Fact {
    pub fn is(self, is_true: bool) -> Literal {
        Literal { fact: self, is_true }
    }

    fn header(&self) -> Option<&str> {
        match self {
            Fact::Header(header) => Some(&header.0),
            Fact::IsDelayed => Some(X_DELAY),
            Fact::KeyIs(_) | Fact::KeyFits(_) | Fact::Chosen { .. } => None,
        }
    }
}

impl Literal {
    pub fn negated(&self) -> Literal {
        self.fact.clone().is(!self.is_true)
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.fact, Fact::Chosen { .. })
    }

    pub fn is_about_key(&self) -> bool {
        matches!(self.fact, Fact::KeyIs(_) | Fact::KeyFits(_))
    }
}

/// A message, with the choices that are supposed to be made about it.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    pub key: Name,
    pub headers: Table,
    chosen: Vec<Fact>,
}

impl Probe {
    /// The shortest of which all the literals hold, if there is any.
    pub fn satisfying(
        literals: &[Literal],
        budget: &mut Budget,
    ) -> Result<Option<Probe>, OutOfBudget> {
        budget.spend(20 + literals.len())?;
        let mut probe = Probe::default();
        for literal in literals.iter().filter(|it| it.is_true) {
            if literal.is_choice() {
                probe.chosen.push(literal.fact.clone());
            } else if let Some(name) = literal.fact.header()
                && probe.headers.get(name).is_none()
            {
                budget.spend(literals.len())?;
                let Some(value) = value_for(name, literals) else { return Ok(None) };
                probe.headers.insert(name, value);
            }
        }
        if !literals.iter().all(|it| it.is_about_key() || probe.holds(it)) {
            return Ok(None);
        }
        Ok(shortest_key(literals, budget)?.map(|key| Probe { key: key.into(), ..probe }))
    }

    pub fn holds(&self, literal: &Literal) -> bool {
        let is_true = match &literal.fact {
            Fact::KeyIs(key) => *key == self.key,
            Fact::KeyFits(pattern) => topic::matches(pattern, &self.key),
            Fact::Header(header) => {
                let (name, wanted) = &**header;
                self.headers.get(name).is_some_and(|it| *wanted == Value::Null || it == wanted)
            }
            Fact::IsDelayed => Delay::of(&self.headers).wait().is_some(),
            Fact::Chosen { .. } => self.chosen.contains(&literal.fact),
        };
        is_true == literal.is_true
    }
}

/// A value of this header that suits all the literals about it.
fn value_for(name: &str, literals: &[Literal]) -> Option<Value> {
    let about: Vec<&Literal> =
        literals.iter().filter(|it| it.fact.header() == Some(name)).collect();
    let demanded = about.iter().find_map(|literal| match &literal.fact {
        Fact::Header(header) if literal.is_true && header.1 != Value::Null => Some(&header.1),
        _ => None,
    });
    let suits = |value: &Value| {
        let mut probe = Probe::default();
        probe.headers.insert(name, value.clone());
        can_be_seen(name, value) && about.iter().all(|literal| probe.holds(literal))
    };
    if let Some(value) = demanded {
        return Some(value.clone()).filter(suits);
    }
    // Each literal rules out one value at most, or else all of a kind.
    let is_delayed = about.contains(&&Fact::IsDelayed.is(true));
    let spare = |number: usize| match name {
        X_DELAY if is_delayed => Value::Int(1000 + number as i64),
        X_DELAY => Value::Int(-(number as i64)),
        "CC" => Value::List(vec![Value::Null; number]),
        _ => Value::Text(spare_word(number)),
    };
    (0..=about.len()).map(spare).find(suits)
}

/// A broker hides `BCC` from exchanges, and refuses a `CC` that is no list.
fn can_be_seen(name: &str, value: &Value) -> bool {
    name != "BCC" && (name != "CC" || matches!(value, Value::List(_)))
}

/// `x`, `x2`, `x3`: what an example has where anything will do.
pub fn spare_word(number: usize) -> String {
    if number == 0 { "x".into() } else { format!("x{}", number + 1) }
}
