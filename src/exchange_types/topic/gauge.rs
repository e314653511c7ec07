//! One pattern against one message, and what would make them match.

use super::{Alignment, alignment, matches, mqtt, wording, words};
use crate::exchange_types::{Amendment, Comparison, Details, Gauge, with_key};
use crate::topology::{Binding, Name};
use std::rc::Rc;

pub(super) struct PatternGauge<'a> {
    keys: &'a [Name],
    /// The words of each key, split once for all the bindings.
    words: Vec<Vec<&'a str>>,
    scratch: Vec<u32>,
}

impl<'a> PatternGauge<'a> {
    pub fn new(keys: &'a [Name]) -> PatternGauge<'a> {
        let words = keys.iter().map(|key| words(key).collect()).collect();
        PatternGauge { keys, words, scratch: Vec::new() }
    }
}

impl Gauge for PatternGauge<'_> {
    fn distance(&mut self, binding: &Binding, key_at: usize) -> usize {
        alignment::distance(&binding.key, &self.words[key_at], &mut self.scratch)
    }

    fn compare(&self, binding: &Binding, key_at: usize) -> Rc<dyn Comparison> {
        Rc::new(Alignment::of(&binding.key, &self.keys[key_at]))
    }
}

impl Comparison for Alignment {
    fn sentence(&self, binding: &Binding, key: &Name) -> String {
        wording::sentence(self, &binding.key, key)
    }

    fn amendments(&self, binding: &Binding, key: &Name) -> Vec<Amendment> {
        if mqtt::is_filter(&binding.key) {
            let pattern = mqtt::translate(&binding.key);
            if !matches(&pattern, &mqtt::translate(key)) {
                return Vec::new();
            }
            return vec![Amendment::Add(with_key(binding, &pattern))];
        }
        if mqtt::is_topic(key) {
            let translated = Alignment::of(&binding.key, &mqtt::translate(key));
            return vec![Amendment::Key(translated.mended_key(&binding.key).into())];
        }
        let (pattern, only_widens) = self.mended_pattern(key);
        let mended = with_key(binding, &pattern);
        let change = if only_widens { Amendment::Widen(mended) } else { Amendment::Add(mended) };
        vec![Amendment::Key(self.mended_key(&binding.key).into()), change]
    }

    fn details(&self) -> Details<'_> {
        Details::Words(self)
    }
}
