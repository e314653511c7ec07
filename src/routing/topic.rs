//! A topic exchange matches dot-separated words, where `*` takes one word and `#` any number.

use super::{Address, BindingId, Index, forget};
use crate::topology::{Binding, Name};
use rustc_hash::FxHashMap;
use slab::Slab;

/// The empty key has no words. In any other, empty words count: `a.` has two.
pub fn words(key: &str) -> impl Iterator<Item = &str> + Clone {
    key.split('.').skip(usize::from(key.is_empty()))
}

/// For one pattern, where an index is not worth building.
pub fn matches(pattern: &str, key: &str) -> bool {
    let key: Vec<&str> = words(key).collect();
    // `taken[n]`: the pattern so far can take exactly the first n words.
    let mut taken = vec![false; key.len() + 1];
    taken[0] = true;
    for part in words(pattern) {
        if part == "#" {
            (1..taken.len()).for_each(|n| taken[n] |= taken[n - 1]);
        } else {
            (1..taken.len())
                .rev()
                .for_each(|n| taken[n] = taken[n - 1] && (part == "*" || part == key[n - 1]));
            taken[0] = false;
        }
    }
    taken[key.len()]
}

const ROOT: usize = 0;

#[derive(Default)]
struct Node {
    literals: FxHashMap<Name, usize>,
    star: Option<usize>,
    hash: Option<usize>,
    /// The node stands for a `#`, so it can take another word and stay where it is.
    repeats: bool,
    bindings: Vec<BindingId>,
}

impl Node {
    fn child(&self, word: &str) -> Option<usize> {
        match word {
            "*" => self.star,
            "#" => self.hash,
            _ => self.literals.get(word).copied(),
        }
    }

    fn set_child(&mut self, word: &str, child: Option<usize>) {
        match (word, child) {
            ("*", _) => self.star = child,
            ("#", _) => self.hash = child,
            (_, Some(child)) => drop(self.literals.insert(word.into(), child)),
            (_, None) => drop(self.literals.remove(word)),
        }
    }

    fn is_unused(&self) -> bool {
        self.bindings.is_empty() && self.literals.is_empty() && self.star.or(self.hash).is_none()
    }
}

/// Patterns that share their first words share nodes.
pub struct Trie {
    nodes: Slab<Node>,
}

impl Default for Trie {
    fn default() -> Trie {
        let mut nodes = Slab::with_capacity(1);
        nodes.insert(Node::default());
        Trie { nodes }
    }
}

impl Trie {
    pub fn of<'a>(patterns: impl Iterator<Item = &'a str>) -> Trie {
        let mut trie = Trie::default();
        patterns.enumerate().for_each(|(id, pattern)| trie.add(id, pattern));
        trie
    }

    /// The partial matches before any word.
    pub fn start(&self) -> Vec<usize> {
        let mut frontier = Vec::new();
        self.enter(ROOT, &mut frontier);
        frontier
    }

    /// The partial matches after one more word. `None` is a word that no pattern has.
    pub fn step(&self, frontier: &[usize], word: Option<&str>) -> Vec<usize> {
        let mut next = Vec::new();
        for &at in frontier {
            let node = &self.nodes[at];
            let steps = [
                word.and_then(|word| node.literals.get(word).copied()),
                node.star,
                node.repeats.then_some(at),
            ];
            steps.into_iter().flatten().for_each(|step| self.enter(step, &mut next));
        }
        next.sort_unstable();
        next.dedup();
        next
    }

    /// The patterns, by position, that are complete at this frontier.
    pub fn complete(&self, frontier: &[usize]) -> impl Iterator<Item = usize> {
        frontier.iter().flat_map(|&at| &self.nodes[at].bindings).copied()
    }

    fn add(&mut self, id: BindingId, pattern: &str) {
        let mut at = ROOT;
        for word in words(pattern) {
            at = self.nodes[at].child(word).unwrap_or_else(|| {
                let child = self.nodes.insert(Node { repeats: word == "#", ..Node::default() });
                self.nodes[at].set_child(word, Some(child));
                child
            });
        }
        self.nodes[at].bindings.push(id);
    }

    /// Adds a node to a frontier, with the `#`s after it, which may take no word.
    fn enter(&self, node: usize, frontier: &mut Vec<usize>) {
        frontier.extend(std::iter::successors(Some(node), |&node| self.nodes[node].hash));
    }
}

impl Index for Trie {
    fn insert(&mut self, id: BindingId, binding: &Binding) {
        self.add(id, &binding.key);
    }

    fn remove(&mut self, id: BindingId, binding: &Binding) {
        let mut path = Vec::new();
        let mut at = ROOT;
        for word in words(&binding.key) {
            let Some(child) = self.nodes[at].child(word) else { return };
            path.push((at, word));
            at = child;
        }
        forget(&mut self.nodes[at].bindings, id);
        while self.nodes[at].is_unused()
            && let Some((parent, word)) = path.pop()
        {
            self.nodes.remove(at);
            self.nodes[parent].set_child(word, None);
            at = parent;
        }
    }

    /// Follows all partial matches at once, each node once, so many `#`s cost no backtracking.
    fn find(&self, address: Address, found: &mut Vec<BindingId>) {
        for key in address.keys {
            let frontier =
                words(key).fold(self.start(), |frontier, word| self.step(&frontier, Some(word)));
            found.extend(self.complete(&frontier));
        }
    }
}
