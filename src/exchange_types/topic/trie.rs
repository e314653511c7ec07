//! All the patterns of one exchange. A key follows every partial match at once, each node once, so
//! many `#`s cost no backtracking.

use super::links::{Links, NOWHERE};
use super::vocabulary::{UNKNOWN, Vocabulary, Word};
use super::words;
use crate::exchange_types::index::{BindingId, Index, remove_id};
use crate::topology::{Binding, Table};
use std::cell::{Cell, RefCell};

/// No link leads to the root, so it can have the number that stands for none.
const ROOT: u32 = NOWHERE;

#[derive(Default)]
struct Node {
    /// Has the bit of each word that may lead on from here. It spares most failed look-ups.
    sieve: u64,
    star: u32,
    hash: u32,
    /// The node stands for a `#`, so it can take another word and stay where it is.
    repeats: bool,
    /// For a `#`, the latest search that reached it.
    reached_by: Cell<u64>,
    children: u32,
    bindings: Vec<BindingId>,
}

#[inline(always)]
fn bit_of(word: Word) -> u64 {
    u64::from(word != UNKNOWN) << (word % 64)
}

/// Patterns that share their first words share nodes.
pub struct Trie {
    nodes: Vec<Node>,
    unused: Vec<u32>,
    vocabulary: Vocabulary,
    literals: Links,
    search: Cell<u64>,
    /// Room for two frontiers, each with a place for every node.
    scratch: RefCell<[Vec<u32>; 2]>,
}

impl Default for Trie {
    fn default() -> Trie {
        Trie {
            nodes: vec![Node::default()],
            unused: Vec::new(),
            vocabulary: Vocabulary::default(),
            literals: Links::default(),
            search: Cell::new(0),
            scratch: RefCell::new([vec![ROOT], vec![ROOT]]),
        }
    }
}

/// Matching word by word, for the analysis. A frontier is the nodes of the partial matches.
impl Trie {
    /// The trie of these patterns, which it knows by their positions.
    pub fn of<'a>(patterns: impl Iterator<Item = &'a str>) -> Trie {
        let mut trie = Trie::default();
        for (id, pattern) in patterns.enumerate() {
            trie.add(id, pattern);
        }
        trie
    }

    /// The frontier before the first word.
    pub fn start(&self) -> Vec<usize> {
        let [frontier, _] = &mut *self.scratch.borrow_mut();
        let length = self.begin(frontier);
        in_order(&frontier[..length])
    }

    /// The frontier after one more word. `None` is a word that no pattern has.
    pub fn step(&self, frontier: &[usize], word: Option<&str>) -> Vec<usize> {
        self.search.set(self.search.get() + 1);
        for &at in frontier {
            self.nodes[at].reached_by.set(self.search.get());
        }
        let word = word.map_or(UNKNOWN, |word| self.vocabulary.read(word.as_bytes(), &mut 0));
        let [room, next] = &mut *self.scratch.borrow_mut();
        for (place, &at) in room.iter_mut().zip(frontier) {
            *place = at as u32;
        }
        let length = self.advance(room, frontier.len(), word, next);
        in_order(&next[..length])
    }

    /// The patterns, by position, that are complete at this frontier.
    pub fn complete(&self, frontier: &[usize]) -> impl Iterator<Item = usize> {
        frontier.iter().flat_map(|&at| &self.nodes[at].bindings).copied()
    }
}

fn in_order(frontier: &[u32]) -> Vec<usize> {
    let mut nodes: Vec<usize> = frontier.iter().map(|&at| at as usize).collect();
    crate::topology::sort_indexes(&mut nodes, &|at| at as f64);
    nodes
}

/// Each of these writes a frontier at the start of a buffer, and returns its length. They index
/// plain slices, since ranges and `Vec`s become calls when compiled for size.
impl Trie {
    #[inline(always)]
    fn begin(&self, frontier: &mut [u32]) -> usize {
        self.search.set(self.search.get() + 1);
        enter(&self.nodes, self.search.get(), ROOT, frontier, 0)
    }

    #[inline(always)]
    fn advance(&self, frontier: &[u32], width: usize, word: Word, next: &mut [u32]) -> usize {
        let nodes = self.nodes.as_slice();
        let search = self.search.get();
        let bit = bit_of(word);
        let mut length = 0;
        let mut position = 0;
        while position < width {
            let at = frontier[position];
            let node = &nodes[at as usize];
            if node.repeats {
                next[length] = at;
                length += 1;
            }
            if node.star != NOWHERE {
                length = enter(nodes, search, node.star, next, length);
            }
            if node.sieve & bit != 0 {
                let child = self.literals.follow(at, word.into());
                if child != NOWHERE {
                    length = enter(nodes, search, child, next, length);
                }
            }
            position += 1;
        }
        length
    }
}

/// Adds a node with the `#`s after it, which may take no word. Only a `#` can be reached twice.
#[inline(always)]
fn enter(
    nodes: &[Node],
    search: u64,
    mut at: u32,
    frontier: &mut [u32],
    mut length: usize,
) -> usize {
    loop {
        frontier[length] = at;
        length += 1;
        at = nodes[at as usize].hash;
        if at == NOWHERE || nodes[at as usize].reached_by.replace(search) == search {
            return length;
        }
    }
}

impl Trie {
    fn child(&self, parent: u32, word: &str) -> u32 {
        match word {
            "*" => self.nodes[parent as usize].star,
            "#" => self.nodes[parent as usize].hash,
            _ => self.literals.follow(parent, self.vocabulary.read(word.as_bytes(), &mut 0).into()),
        }
    }

    /// Adds a child or, with `NOWHERE`, takes one away.
    fn set_child(&mut self, parent: u32, word: &str, child: u32) {
        let node = &mut self.nodes[parent as usize];
        node.children = if child == NOWHERE { node.children - 1 } else { node.children + 1 };
        match word {
            "*" => node.star = child,
            "#" => node.hash = child,
            _ if child == NOWHERE => {
                self.literals.remove(parent, self.vocabulary.learn(word).into())
            }
            _ => {
                let word = self.vocabulary.learn(word);
                node.sieve |= bit_of(word);
                self.literals.insert(parent, word.into(), child);
            }
        }
    }

    fn add(&mut self, id: BindingId, pattern: &str) {
        let mut at = ROOT;
        for word in words(pattern) {
            let parent = at;
            at = self.child(parent, word);
            if at == NOWHERE {
                at = self.unused.pop().unwrap_or_else(|| {
                    self.nodes.push(Node::default());
                    for room in self.scratch.get_mut() {
                        room.push(ROOT);
                    }
                    self.nodes.len() as u32 - 1
                });
                self.nodes[at as usize] = Node { repeats: word == "#", ..Node::default() };
                self.set_child(parent, word, at);
            }
        }
        self.nodes[at as usize].bindings.push(id);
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
            path.push((at, word));
            at = self.child(at, word);
        }
        remove_id(&mut self.nodes[at as usize].bindings, id);

        while let Node { children: 0, bindings, .. } = &self.nodes[at as usize]
            && bindings.is_empty()
            && let Some((parent, word)) = path.pop()
        {
            self.unused.push(at);
            self.set_child(parent, word, NOWHERE);
            at = parent;
        }
    }

    fn find(&self, key: &str, _: &Table, _: &Table, found: &mut Vec<BindingId>) {
        let mut scratch = self.scratch.borrow_mut();
        let [frontier, next] = &mut *scratch;
        let mut frontier = frontier.as_mut_slice();
        let mut next = next.as_mut_slice();
        let mut length = self.begin(frontier);
        let mut at = usize::from(key.is_empty());
        while at <= key.len() && length > 0 {
            let word = self.vocabulary.read(key.as_bytes(), &mut at);
            length = self.advance(frontier, length, word, next);
            (frontier, next) = (next, frontier);
        }
        while length > 0 {
            length -= 1;
            for &id in &self.nodes.as_slice()[frontier[length] as usize].bindings {
                found.push(id);
            }
        }
    }
}
