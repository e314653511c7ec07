//! Keys that look like patterns, and match only themselves.

use super::bindings::rebinding;
use super::wording::Remedy;
use super::{Analysis, Cause, Fault, Finding, Subject};
use crate::document::Change;
use crate::exchange_types::Matching;
use crate::exchange_types::topic::{sample_key, words};
use crate::topology::{Binding, Exchange, ExchangeType, Message};
use std::rc::Rc;

impl Analysis {
    /// `kind` is the type of the binding's source.
    pub(super) fn check_wildcards(&mut self, kind: &ExchangeType, binding: &Rc<Binding>) {
        match kind.rules().matching() {
            Matching::EqualKey if binding.key.contains(['*', '#']) => {
                self.report_pattern_on_direct(binding)
            }
            Matching::Pattern => self.check_pattern(binding),
            Matching::EqualKey
            | Matching::Conditions
            | Matching::Everything
            | Matching::Chance
            | Matching::Opaque => {}
        }
    }

    fn check_pattern(&mut self, binding: &Rc<Binding>) {
        let subject = || Subject::binding(binding);
        if let Some(pattern) = from_mqtt(&binding.key) {
            let example = Message::new(&binding.source, &sample_key(&pattern, 1));
            let changes = rebinding(binding, |mended| mended.key = (*pattern).into());
            let mend = Remedy::Write(&pattern).by(changes);
            let fault = Fault::MqttFilter { key: binding.key.clone(), pattern };
            self.add(Finding::of(fault, subject()).shown_by(example).mended_by(mend));
        } else if let Some(word) = word_with_wildcard(&binding.key) {
            let fault = Fault::WildcardInWord { word: word.into() };
            self.add(Finding::of(fault, subject()).shown_by(filled_in(binding)));
        }
        if words(&binding.key).filter(|word| *word == "#").count() > 2 {
            self.add(Finding::of(Fault::ManyHashes, subject()));
        }
    }

    fn report_pattern_on_direct(&mut self, binding: &Rc<Binding>) {
        let Some(exchange) = self.router().exchange(&binding.source).cloned() else { return };
        let can_be_topic =
            !Exchange::is_predeclared(&exchange.name) && word_with_wildcard(&binding.key).is_none();
        let fault = Fault::WildcardOnDirect {
            key: binding.key.clone(),
            exchange: exchange.name.clone(),
            can_be_topic,
        };
        let mut finding =
            Finding::of(fault, Subject::binding(binding)).shown_by(filled_in(binding));
        if can_be_topic {
            // Its other keys have no wildcards, and so match the same on a topic exchange.
            let topic = Exchange { kind: ExchangeType::Topic, ..(*exchange).clone() };
            let mend =
                Remedy::Retype(&ExchangeType::Topic).by(vec![Change::PutExchange(topic.into())]);
            finding = finding.caused_by(Cause::ExchangeType(exchange.name.clone())).mended_by(mend);
        }
        self.add(finding);
    }
}

/// A message that the binding's author would expect it to match.
fn filled_in(binding: &Binding) -> Message {
    Message::new(&binding.source, &binding.key.replace(['*', '#'], "x"))
}

fn word_with_wildcard(key: &str) -> Option<&str> {
    words(key).find(|word| word.len() > 1 && word.contains(['*', '#']))
}

/// The topic pattern for a key that has MQTT's `+`, or a wildcard beside a slash.
fn from_mqtt(key: &str) -> Option<String> {
    let is_filter = words(key).any(|word| {
        let is_wildcard = |level| matches!(level, "+" | "#" | "*");
        word == "+" || word.contains('/') && word.split('/').any(is_wildcard)
    });
    if !is_filter {
        return None;
    }
    let levels = key.split(['/', '.']).map(|level| if level == "+" { "*" } else { level });
    Some(levels.collect::<Vec<_>>().join("."))
}
