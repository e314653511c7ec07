//! Keys on a fanout exchange that were meant to choose among its queues.

use super::bindings::rebinding;
use super::wording::Remedy;
use super::{Analysis, Fault, Finding, Subject};
use crate::document::{Change, Mend};
use crate::exchange_types::topic::{matches, sample_key, words};
use crate::topology::{Binding, Exchange, ExchangeType, Message, Name, Set};
use std::rc::Rc;

/// How many bindings, times known keys, are compared before another type is offered.
const MOST_COMPARISONS: usize = 100_000;

fn is_pattern(key: &str) -> bool {
    words(key).any(|word| word == "*" || word == "#")
}

impl Analysis {
    /// `pairs` has the fanout's bindings, by their destinations.
    pub(super) fn check_ignored_keys(&mut self, fanout: &Exchange, pairs: &[Vec<Rc<Binding>>]) {
        let no_keys = Set::default();
        let sent = self.survey.sent_keys.get(&fanout.name).unwrap_or(&no_keys);
        // Client libraries bind with the queue's name when they are given no key. Such keys are
        // meant to choose only if somebody sends with them.
        let is_own_name = |binding: &Binding| binding.key == *binding.destination.name();
        let are_names_sent = pairs
            .iter()
            .flatten()
            .any(|binding| is_own_name(binding) && sent.contains(&binding.key));
        let chooses = |binding: &Rc<Binding>| {
            !matches!(&*binding.key, "" | "#" | "*")
                && binding.key != fanout.name
                && (are_names_sent || !is_own_name(binding))
        };
        let choosy: Vec<&Vec<Rc<Binding>>> =
            pairs.iter().filter(|pair| pair.iter().all(chooses)).collect();
        let Some(first) = choosy.first() else { return };
        let first_keys = keys_of(first);
        let do_keys_differ = choosy.iter().any(|pair| keys_of(pair) != first_keys);
        // One pattern is enough beside a queue that asks for everything.
        let is_lone_pattern =
            choosy.len() < pairs.len() && first_keys.iter().any(|key| is_pattern(key));
        if !do_keys_differ && !is_lone_pattern {
            return;
        }

        let keyed: Vec<Rc<Binding>> = choosy.iter().copied().flatten().cloned().collect();
        let fault = Fault::IgnoredKeys {
            keys: keys_of(&keyed).into_iter().collect(),
            destinations: pairs.iter().map(|pair| pair[0].destination.name().clone()).collect(),
            is_built_in: Exchange::is_predeclared(&fanout.name),
        };
        let is_all_keyed = choosy.len() == pairs.len();
        let retyping = if is_all_keyed { self.retyping(fanout, &keyed, sent) } else { None };
        let finding = Finding::of(fault, Subject::exchange(&fanout.name))
            .shown_by(Message::new(&fanout.name, &sample_key(&keyed[0].key, 1)))
            .mended_by(retyping)
            .mended_by(key_removal(&keyed));
        self.add(finding);
    }

    /// `None` if a message that the diagram sends could then be dropped.
    fn retyping(&self, fanout: &Exchange, all: &[Rc<Binding>], sent: &Set<Name>) -> Option<Mend> {
        let name = &fanout.name;
        let gets_other_keys = self.survey.get_kept_keys.contains(name)
            || !self.survey.feeders(name, self.router()).is_empty();
        if Exchange::is_predeclared(name) || gets_other_keys {
            return None;
        }
        let keys = keys_of(all);
        let patterns: Vec<&Name> = keys.iter().filter(|key| is_pattern(key)).collect();
        let is_bound =
            |key: &Name| keys.contains(key) || patterns.iter().any(|pattern| matches(pattern, key));
        if patterns.len() * sent.len() > MOST_COMPARISONS || !sent.iter().all(is_bound) {
            return None;
        }
        let kind = if patterns.is_empty() { ExchangeType::Direct } else { ExchangeType::Topic };
        let retyped = Exchange { kind: kind.clone(), ..fanout.clone() };
        Some(Remedy::Retype(&kind).by(vec![Change::PutExchange(retyped.into())]))
    }
}

fn keys_of(bindings: &[Rc<Binding>]) -> Set<Name> {
    bindings.iter().map(|binding| binding.key.clone()).collect()
}

/// It changes no route, and says what the exchange does.
fn key_removal(bindings: &[Rc<Binding>]) -> Mend {
    let mut changes = Vec::new();
    for binding in bindings {
        changes.extend(rebinding(binding, |mended| mended.key = Name::default()));
    }
    Remedy::RemoveKeys.by(changes)
}
