//! A pattern as a tree. The parser limits its depth, so these functions may recurse.

use super::bytes::{ByteSet, lower_case};

/// A place in a name.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    End,
    /// The end, or before a line break that ends the name.
    LastLineEnd,
    LineStart,
    LineEnd,
    WordBoundary,
    NoWordBoundary,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Greed {
    Greedy,
    Lazy,
    /// Takes all that it can, and gives nothing back.
    Possessive,
}

#[derive(Clone, Copy)]
pub struct Count {
    pub min: usize,
    /// `None` for no limit.
    pub max: Option<usize>,
    pub greed: Greed,
}

/// What a back-reference or a condition names. Several groups may share a name.
#[derive(Clone)]
pub enum Reference {
    Number(usize),
    Name(Vec<u8>),
}

pub enum Node {
    Literal {
        byte: u8,
        ignores_case: bool,
    },
    Set(ByteSet),
    /// CR and LF together, or else one byte of the set.
    LineBreakOr(ByteSet),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    /// A group that does not capture, with its alternatives.
    Group(Vec<Node>),
    Capture {
        number: usize,
        body: Box<Node>,
    },
    Atomic(Box<Node>),
    /// The alternatives of a look-behind each start with a `StepBack`.
    Look {
        is_negated: bool,
        body: Box<Node>,
    },
    StepBack(usize),
    Repeat {
        body: Box<Node>,
        count: Count,
    },
    BackReference {
        to: Reference,
        ignores_case: bool,
    },
    /// Takes nothing, and matches if the group has captured something.
    HasCaptured(Reference),
    Conditional {
        test: Box<Node>,
        yes: Box<Node>,
        no: Box<Node>,
    },
    Fail,
    /// Stands for what is not simulated.
    Opaque,
}

impl Node {
    pub const EMPTY: Node = Node::Sequence(Vec::new());

    /// How many bytes it takes, if PCRE can tell that this is always the same.
    pub fn fixed_length(&self) -> Option<usize> {
        match self {
            Node::Literal { .. } | Node::Set(_) => Some(1),
            Node::Anchor(_) | Node::Look { .. } | Node::StepBack(_) => Some(0),
            Node::HasCaptured(_) | Node::Fail | Node::Opaque => Some(0),
            Node::BackReference { .. } | Node::LineBreakOr(_) => None,
            Node::Capture { body, .. } | Node::Atomic(body) => body.fixed_length(),
            Node::Sequence(items) => {
                items.iter().try_fold(0, |sum: usize, item| sum.checked_add(item.fixed_length()?))
            }
            Node::Group(alternatives) => {
                let length = alternatives.first()?.fixed_length()?;
                let is_same = |other: &Node| other.fixed_length() == Some(length);
                alternatives[1..].iter().all(is_same).then_some(length)
            }
            Node::Conditional { yes, no, .. } => {
                // PCRE overlooks that a missing second branch takes nothing.
                let length = yes.fixed_length()?;
                let is_missing = matches!(**no, Node::Group(ref none) if none.len() == 1);
                (is_missing || no.fixed_length() == Some(length)).then_some(length)
            }
            Node::Repeat { body, count } => {
                let is_skipped_group = count.max == Some(0) && !body.is_one_character();
                if count.max != Some(count.min) || is_skipped_group {
                    return None;
                }
                // PCRE overlooks that a line break which is repeated may be two bytes.
                if matches!(**body, Node::LineBreakOr(_)) && count.min != 1 {
                    return Some(count.min);
                }
                body.fixed_length()?.checked_mul(count.min)
            }
        }
    }

    fn is_one_character(&self) -> bool {
        matches!(self, Node::Literal { .. } | Node::Set(_) | Node::LineBreakOr(_))
    }

    /// About how many bytes PCRE compiles it to, if a set takes `set_size`.
    pub fn compiled_size(&self, set_size: usize) -> usize {
        const BRACKETS: usize = 6;
        let size_of = |node: &Node| node.compiled_size(set_size);
        let sum = |nodes: &[Node]| nodes.iter().map(size_of).fold(0, usize::saturating_add);
        let (inner, own) = match self {
            Node::Literal { .. } => (0, 2),
            Node::Set(_) => (0, set_size),
            Node::Anchor(_) | Node::LineBreakOr(_) | Node::Fail | Node::Opaque => (0, 1),
            Node::StepBack(_) | Node::BackReference { .. } | Node::HasCaptured(_) => (0, 3),
            Node::Sequence(items) => (sum(items), 0),
            Node::Group(alternatives) => (sum(alternatives), 3 + 3 * alternatives.len()),
            Node::Capture { body, .. } => (size_of(body), 2),
            Node::Atomic(body) | Node::Look { body, .. } => (size_of(body), 0),
            Node::Conditional { test, yes, no } => (
                [test, yes, no]
                    .map(|part| size_of(part))
                    .into_iter()
                    .fold(0, usize::saturating_add),
                0,
            ),
            Node::Repeat { body, .. } if matches!(**body, Node::Literal { .. } | Node::Set(_)) => {
                (size_of(body), 0)
            }
            // A group is written out once for each time that it may repeat.
            Node::Repeat { body, count } => {
                let optional = count.max.map_or(0, |max| max - count.min);
                let copies = (count.min + optional).max(1);
                (size_of(body).saturating_mul(copies), optional.saturating_sub(1) * (BRACKETS + 1))
            }
        };
        inner.saturating_add(own)
    }

    /// The longest run of literal bytes that every match holds, in lower case.
    pub fn required_text(&self) -> Vec<u8> {
        let mut runs = vec![Vec::new()];
        self.collect_runs(&mut runs);
        runs.into_iter().max_by_key(Vec::len).unwrap_or_default()
    }

    fn collect_runs(&self, runs: &mut Vec<Vec<u8>>) {
        match self {
            Node::Literal { byte, .. } => {
                if let Some(run) = runs.last_mut() {
                    run.push(lower_case(*byte));
                }
            }
            Node::Sequence(items) => {
                for item in items {
                    item.collect_runs(runs);
                }
            }
            Node::Group(alternatives) if alternatives.len() == 1 => {
                alternatives[0].collect_runs(runs)
            }
            Node::Capture { body, .. } | Node::Atomic(body) => body.collect_runs(runs),
            _ => runs.push(Vec::new()),
        }
    }
}
