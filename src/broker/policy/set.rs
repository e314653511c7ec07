//! The policies of a vhost, and which of them match a name.

use super::keys;
use super::pattern::{Construct, Pattern};
use crate::broker::queue::QueueType;
use crate::topology::{BrokerVersion, Map, Name, Policy, Queue, sort_by};
use std::cmp::Reverse;
use std::rc::Rc;

/// An exchange or a queue, as far as a policy looks at it.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    name: &'a str,
    /// `None` for an exchange.
    queue_type: Option<QueueType>,
}

impl<'a> Target<'a> {
    pub(super) fn exchange(name: &'a str) -> Target<'a> {
        Target { name, queue_type: None }
    }

    pub(super) fn queue(queue: &'a Queue) -> Target<'a> {
        Target { name: &queue.name, queue_type: Some(QueueType::of(queue)) }
    }
}

/// A policy, ready to be matched.
pub(super) struct Entry {
    policy: Rc<Policy>,
    pattern: Pattern,
    takes_exchanges: bool,
    /// Those that it is meant for, and that have all of its keys.
    queue_types: Vec<QueueType>,
}

impl Entry {
    pub(super) fn new(policy: Rc<Policy>, pattern: Pattern, release: BrokerVersion) -> Entry {
        let mut queue_types = match &*policy.apply_to {
            "all" | "queues" => vec![QueueType::Classic, QueueType::Quorum, QueueType::Stream],
            "classic_queues" => vec![QueueType::Classic],
            "quorum_queues" => vec![QueueType::Quorum],
            "streams" => vec![QueueType::Stream],
            _ => Vec::new(),
        };
        for (key, _) in policy.definition.iter() {
            queue_types.retain(|&kind| !keys::passes_over(key, kind, release));
        }
        // None of an operator policy's keys mean anything to an exchange.
        let takes_exchanges =
            !policy.is_operator && matches!(&*policy.apply_to, "all" | "exchanges");
        Entry { policy, pattern, takes_exchanges, queue_types }
    }

    /// `None` if the pattern's match is undecided.
    pub(super) fn covers(&self, target: Target) -> Option<bool> {
        let is_eligible = match target.queue_type {
            Some(kind) => self.queue_types.contains(&kind),
            None => self.takes_exchanges && !target.name.is_empty(),
        };
        if is_eligible { self.pattern.matches(target.name) } else { Some(false) }
    }

    /// The broker leaves a tie of priorities open. Here the name decides.
    fn rank(&self) -> (Reverse<i64>, &str) {
        (Reverse(self.policy.priority), &self.policy.name)
    }
}

/// The policies that are set.
///
/// A vhost may have a policy for each of thousands of queues. So each is filed under a piece of
/// text that every name it matches must contain, and a name is tried only against those whose text
/// it has.
#[derive(Default)]
pub struct Policies {
    /// Highest priority first.
    ranked: Vec<Rc<Entry>>,
    by_name: Map<Name, Rc<Entry>>,
    /// By [`Pattern::required_text`], which may be empty.
    by_text: Map<Vec<u8>, Vec<Rc<Entry>>>,
    /// The lengths that the keys of `by_text` have had.
    text_lengths: Vec<usize>,
}

impl Policies {
    /// Highest priority first.
    pub fn iter(&self) -> impl Iterator<Item = &Rc<Policy>> {
        self.ranked.iter().map(|entry| &entry.policy)
    }

    /// Those that match. Only the first applies, even if none of its keys mean anything here.
    pub fn for_exchange(&self, name: &str) -> impl Iterator<Item = &Rc<Policy>> {
        self.matching(Target::exchange(name))
    }

    /// Those that match. One with a key that this type of queue lacks does not.
    pub fn for_queue(&self, queue: &Queue) -> impl Iterator<Item = &Rc<Policy>> {
        self.matching(Target::queue(queue))
    }

    /// The policies whose match Hoplab could not decide, and that would apply to this exchange if
    /// they matched. With none, the policy that applies is certain.
    pub fn undecided_for_exchange(&self, name: &str) -> Vec<&Rc<Policy>> {
        self.undecided(Target::exchange(name))
    }

    /// As [`Policies::undecided_for_exchange`], for a queue.
    pub fn undecided_for_queue(&self, queue: &Queue) -> Vec<&Rc<Policy>> {
        self.undecided(Target::queue(queue))
    }

    /// What the pattern of this policy holds that Hoplab does not simulate. Without any, a match is
    /// undecided only where it takes too many steps.
    pub fn not_simulated(&self, policy: &str) -> Option<Construct> {
        self.get(policy)?.pattern.not_simulated()
    }

    fn matching(&self, target: Target) -> impl Iterator<Item = &Rc<Policy>> {
        let candidates = self.candidates(target.name).into_iter();
        let matching = candidates.filter(move |entry| entry.covers(target) == Some(true));
        matching.map(|entry| &entry.policy)
    }

    fn undecided(&self, target: Target) -> Vec<&Rc<Policy>> {
        let mut undecided = Vec::new();
        // One that ties with the winner counts too, since the broker may pick either.
        let mut least_priority = i64::MIN;
        for entry in self.candidates(target.name) {
            if entry.policy.priority < least_priority {
                break;
            }
            match entry.covers(target) {
                Some(true) => least_priority = entry.policy.priority,
                Some(false) => {}
                None => undecided.push(&entry.policy),
            }
        }
        undecided
    }

    /// Those that may match this name, highest priority first.
    fn candidates(&self, name: &str) -> Vec<&Entry> {
        if self.ranked.is_empty() {
            return Vec::new();
        }
        let name = Pattern::folded(name);
        let mut found: Vec<&Entry> = Vec::new();
        for &length in self.text_lengths.iter().filter(|&&length| length <= name.len()) {
            let last_start = if length == 0 { 0 } else { name.len() - length };
            for start in 0..=last_start {
                if let Some(entries) = self.by_text.get(&name[start..start + length]) {
                    found.extend(entries.iter().map(Rc::as_ref));
                }
            }
        }
        sort_by(&mut found, |a, b| a.rank().cmp(&b.rank()));
        found.dedup_by(|a, b| std::ptr::eq(*a, *b));
        found
    }

    pub(super) fn get(&self, name: &str) -> Option<&Rc<Entry>> {
        self.by_name.get(name)
    }

    /// No other may have its name.
    pub(super) fn insert(&mut self, entry: Rc<Entry>) {
        let text = entry.pattern.required_text();
        if !self.text_lengths.contains(&text.len()) {
            self.text_lengths.push(text.len());
        }
        self.by_text.entry(text.to_vec()).or_default().push(entry.clone());
        self.by_name.insert(entry.policy.name.clone(), entry.clone());
        let position = self.ranked.partition_point(|other| other.rank() < entry.rank());
        self.ranked.insert(position, entry);
    }

    pub(super) fn remove(&mut self, name: &str) {
        let Some(entry) = self.by_name.swap_remove(name) else { return };
        self.ranked.retain(|other| !Rc::ptr_eq(other, &entry));
        if let Some(entries) = self.by_text.get_mut(entry.pattern.required_text()) {
            entries.retain(|other| !Rc::ptr_eq(other, &entry));
        }
    }
}
