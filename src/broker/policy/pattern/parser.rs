//! Reads a pattern into a tree, and refuses what PCRE refuses.
//!
//! Sequences and quantifiers are read here, and the rest in `groups`, `escapes` and `classes`.

use super::bytes::{self, ByteSet};
use super::error::{Construct, PatternError, Problem};
use super::tree::{Anchor, Count, Greed, Node, Reference};

/// How deep groups are followed. It bounds the recursion of all that walks the tree.
const MAX_DEPTH: usize = 50;
const MAX_COUNT: usize = 65_535;
/// PCRE's limit on the bytes of a compiled pattern.
const MAX_SIZE: usize = 65_535;
/// Those that may stand at the very start, as in `(*UTF8)`.
const LEADING_OPTIONS: [&str; 14] = [
    "UTF8)",
    "UTF)",
    "UCP)",
    "NO_AUTO_POSSESS)",
    "NO_START_OPT)",
    "LIMIT_MATCH=",
    "LIMIT_RECURSION=",
    "CR)",
    "LF)",
    "CRLF)",
    "ANY)",
    "ANYCRLF)",
    "BSR_ANYCRLF)",
    "BSR_UNICODE)",
];

pub type Parse<T> = Result<T, PatternError>;

/// The options that `(?i)` and the like set.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignores_case: bool,
    pub is_multiline: bool,
    pub dot_takes_all: bool,
    pub is_extended: bool,
    pub is_ungreedy: bool,
    pub allows_repeated_names: bool,
    pub refuses_unknown_escapes: bool,
}

pub struct Parsed {
    pub root: Node,
    pub group_count: usize,
    pub names: Vec<(Vec<u8>, usize)>,
    pub not_simulated: Option<Construct>,
}

#[derive(Default)]
pub struct Parser<'a> {
    pub source: &'a [u8],
    pub at: usize,
    pub flags: Flags,
    /// Between `\Q` and `\E`.
    pub is_quoting: bool,
    pub depth: usize,
    /// The number of the group that opened last.
    pub last_group: usize,
    pub group_count: usize,
    pub names: Vec<(Vec<u8>, usize)>,
    /// Each with its place. They may point ahead, so they are checked at the end.
    pub references: Vec<(Reference, usize)>,
    /// Those of the references that are back-references.
    pub back_references: Vec<Reference>,
    pub not_simulated: Option<Construct>,
}

/// One part of a sequence.
pub struct Item {
    pub node: Node,
    pub is_repeatable: bool,
}

impl Item {
    pub fn repeatable(node: Node) -> Item {
        Item { node, is_repeatable: true }
    }

    pub fn unrepeatable(node: Node) -> Item {
        Item { node, is_repeatable: false }
    }
}

pub fn parse(source: &str) -> Parse<Parsed> {
    // PCRE reads a C string.
    let source = source.split('\0').next().unwrap_or_default();
    let mut parser = Parser { source: source.as_bytes(), ..Parser::default() };
    let after_star = source.strip_prefix("(*").unwrap_or_default();
    let root = if LEADING_OPTIONS.iter().any(|option| after_star.starts_with(option)) {
        // These change how the rest is read, so nothing can be said of it.
        parser.leave_out(Construct::LeadingOption)
    } else {
        match parser.whole() {
            // That limit is not the broker's.
            Err(_) if parser.depth > MAX_DEPTH => parser.leave_out(Construct::Size),
            result => result?,
        }
    };
    let Parser { group_count, names, not_simulated, .. } = parser;
    Ok(Parsed { root, group_count, names, not_simulated })
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Parse<Node> {
        let root = Node::Group(self.alternatives(false)?);
        if self.peek().is_some() {
            return self.fail(Problem::UnopenedGroup, self.at);
        }
        for (reference, place) in &self.references {
            let exists = match reference {
                Reference::Number(number) => *number <= self.group_count,
                Reference::Name(name) => self.names.iter().any(|(known, _)| known == name),
            };
            if !exists {
                return self.fail(Problem::NoSuchGroup, *place);
            }
        }
        // A set takes one byte if it is like `\d`, and 33 if it is like `[a-z]`.
        if root.compiled_size(1) > MAX_SIZE {
            return self.fail(Problem::TooLarge, 0);
        } else if root.compiled_size(33) > MAX_SIZE * 9 / 10 {
            self.leave_out(Construct::Size);
        }
        Ok(root)
    }

    /// Enters a group, or gives up on the whole pattern.
    pub fn descend(&mut self, start: usize) -> Parse<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { self.fail(Problem::TooLarge, start) } else { Ok(()) }
    }

    /// Up to the `)` that ends them. Flags that one sets hold for the later ones too.
    pub fn alternatives(&mut self, share_numbers: bool) -> Parse<Vec<Node>> {
        let first_number = self.last_group;
        let mut highest_number = first_number;
        let mut alternatives = Vec::new();
        loop {
            if share_numbers {
                self.last_group = first_number;
            }
            alternatives.push(self.sequence()?);
            highest_number = highest_number.max(self.last_group);
            if !self.eat("|") {
                self.last_group = highest_number;
                return Ok(alternatives);
            }
        }
    }

    fn sequence(&mut self) -> Parse<Node> {
        let mut items = Vec::new();
        let mut is_repeatable = false;
        loop {
            self.skip_unseen()?;
            let start = self.at;
            let Some(byte) = self.peek() else { break };
            if !self.is_quoting && matches!(byte, b'|' | b')') {
                break;
            }
            let item = match self.quantifier()? {
                None => self.item(byte)?,
                Some(count) => match items.pop() {
                    Some(body) if is_repeatable => Item::unrepeatable(repeat(body, count)),
                    _ => return self.fail(Problem::NothingToRepeat, start),
                },
            };
            is_repeatable = item.is_repeatable;
            match item.node {
                Node::Sequence(parts) => items.extend(parts),
                node => items.push(node),
            }
        }
        Ok(Node::Sequence(items))
    }

    fn item(&mut self, byte: u8) -> Parse<Item> {
        self.at += 1;
        let anchor = |anchor| Ok(Item::unrepeatable(Node::Anchor(anchor)));
        match byte {
            _ if self.is_quoting => Ok(self.literal(byte)),
            b'(' => self.group(),
            b'[' => self.class(),
            b'\\' => self.escaped_item(),
            b'^' if self.flags.is_multiline => anchor(Anchor::LineStart),
            b'^' => anchor(Anchor::Start),
            b'$' if self.flags.is_multiline => anchor(Anchor::LineEnd),
            b'$' => anchor(Anchor::LastLineEnd),
            b'.' if self.flags.dot_takes_all => Ok(Item::repeatable(Node::Set(ByteSet::ALL))),
            b'.' => {
                Ok(Item::repeatable(Node::Set(ByteSet::single(b'\n', false).inverted_if(true))))
            }
            _ => Ok(self.literal(byte)),
        }
    }

    pub fn literal(&self, byte: u8) -> Item {
        Item::repeatable(Node::Literal { byte, ignores_case: self.flags.ignores_case })
    }

    /// Passes what may stand between an item and its quantifier.
    fn skip_unseen(&mut self) -> Parse<()> {
        loop {
            let start = self.at;
            self.skip_quote_marks();
            if self.is_quoting {
                return Ok(());
            }
            self.skip_layout();
            let comment = self.at;
            if self.eat("(?#") {
                self.take_while(|byte| byte != b')');
                self.expect(")", Problem::UnclosedGroup, comment)?;
            }
            if self.at == start {
                return Ok(());
            }
        }
    }

    /// Passes any `\Q` and `\E`.
    pub fn skip_quote_marks(&mut self) {
        loop {
            if self.eat("\\E") {
                self.is_quoting = false;
            } else if !self.is_quoting && self.eat("\\Q") {
                self.is_quoting = true;
            } else {
                return;
            }
        }
    }

    /// Passes the spaces and comments of extended mode.
    fn skip_layout(&mut self) {
        while self.flags.is_extended {
            self.take_while(bytes::is_space);
            if !self.eat("#") {
                return;
            }
            self.take_while(|byte| byte != b'\n');
        }
    }

    fn quantifier(&mut self) -> Parse<Option<Count>> {
        let start = self.at;
        let (min, max) = if self.is_quoting {
            return Ok(None);
        } else if self.eat("*") {
            (0, None)
        } else if self.eat("+") {
            (1, None)
        } else if self.eat("?") {
            (0, Some(1))
        } else if let Some(bounds) = self.bounds() {
            bounds
        } else {
            return Ok(None);
        };
        if min > MAX_COUNT || max.is_some_and(|max| max < min || max > MAX_COUNT) {
            return self.fail(Problem::BadCount, start);
        }
        self.skip_layout();
        let greed = if self.eat("+") {
            Greed::Possessive
        } else if self.eat("?") == self.flags.is_ungreedy {
            Greed::Greedy
        } else {
            Greed::Lazy
        };
        Ok(Some(Count { min, max, greed }))
    }

    /// Reads `{2}`, `{2,}` or `{2,5}`. Any other brace is plain text, and is left unread.
    pub fn bounds(&mut self) -> Option<(usize, Option<usize>)> {
        let start = self.at;
        if self.eat("{")
            && let Some(min) = self.number(10, usize::MAX)
        {
            let max = if self.eat(",") { self.number(10, usize::MAX) } else { Some(min) };
            if self.eat("}") {
                return Some((min, max));
            }
        }
        self.at = start;
        None
    }

    /// Reads up to so many digits, if there are any.
    pub fn number(&mut self, radix: u32, most_digits: usize) -> Option<usize> {
        let start = self.at;
        let mut number: usize = 0;
        while self.at - start < most_digits
            && let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix))
        {
            number = number.saturating_mul(radix as usize).saturating_add(digit as usize);
            self.at += 1;
        }
        (self.at > start).then_some(number)
    }

    pub fn leave_out(&mut self, construct: Construct) -> Node {
        self.not_simulated.get_or_insert(construct);
        Node::Opaque
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.source[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn next_byte(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        Some(byte)
    }

    /// Reads this text, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text.as_bytes());
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str, problem: Problem, place: usize) -> Parse<()> {
        if self.eat(text) { Ok(()) } else { self.fail(problem, place) }
    }

    pub fn take_while(&mut self, is_wanted: fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| is_wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }

    /// `place` is a byte's offset.
    pub fn fail<T>(&self, problem: Problem, place: usize) -> Parse<T> {
        let starts_character = |byte: &&u8| !(0x80..0xC0).contains(*byte);
        let position = self.source.iter().take(place + 1).filter(starts_character).count();
        Err(PatternError { problem, position })
    }
}

fn repeat(body: Node, mut count: Count) -> Node {
    // PCRE ignores a quantifier on `(?(DEFINE)…)`.
    if matches!(&body, Node::Conditional { test, .. } if matches!(**test, Node::Fail)) {
        return body;
    }
    // To look around twice is to look once.
    if matches!(body, Node::Look { .. }) {
        if count.min > 0 {
            return body;
        }
        count.max = Some(count.max.map_or(1, |max| max.min(1)));
    }
    Node::Repeat { body: Box::new(body), count }
}
