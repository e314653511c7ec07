//! All that starts with `[`.

use super::bytes::{self, ByteSet};
use super::error::Problem;
use super::escapes::Escape;
use super::parser::{Item, Parse, Parser};
use super::tree::{Anchor, Node};

impl<'a> Parser<'a> {
    /// Follows the `[`.
    pub fn class(&mut self) -> Parse<Item> {
        let start = self.at - 1;
        if self.eat("[:<:]]") {
            return Ok(word_edge(0));
        } else if self.eat("[:>:]]") {
            return Ok(word_edge(1));
        } else if self.posix_text().is_some() {
            return self.fail(Problem::PosixClassOutsideClass, start);
        }
        self.skip_quote_marks();
        let is_negated = !self.is_quoting && self.eat("^");
        let mut set = ByteSet::default();
        // A `]` that comes first is a member.
        self.add_member(&mut set, start)?;
        loop {
            self.skip_quote_marks();
            if !self.is_quoting && self.eat("]") {
                return Ok(Item::repeatable(Node::Set(set.inverted_if(is_negated))));
            }
            self.add_member(&mut set, start)?;
        }
    }

    /// Reads a byte, a range or a set such as `\d`.
    fn add_member(&mut self, set: &mut ByteSet, class_start: usize) -> Parse<()> {
        self.skip_quote_marks();
        let start = self.at;
        let low = match self.class_atom(class_start)? {
            Escape::Byte(byte) => byte,
            Escape::Set(members) => {
                set.add(members);
                return Ok(());
            }
        };
        let high = if self.eat_range_dash() {
            // Escapes that mean something outside a class are letters in it, but end no range.
            let is_special =
                matches!(self.rest(), [b'\\', letter, ..] if b"ABCGKRXZkz".contains(letter));
            match self.class_atom(class_start)? {
                Escape::Byte(high) if high >= low && (self.is_quoting || !is_special) => high,
                _ => return self.fail(Problem::BadRange, start),
            }
        } else {
            low
        };
        for byte in low..=high {
            set.insert(byte, self.flags.ignores_case);
        }
        Ok(())
    }

    /// Reads a `-`, unless it is quoted or the last in the class.
    fn eat_range_dash(&mut self) -> bool {
        while self.eat("\\E") {
            self.is_quoting = false;
        }
        let dash = self.at;
        if self.is_quoting || !self.eat("-") {
            return false;
        }
        self.skip_quote_marks();
        let is_last = !self.is_quoting && self.peek() == Some(b']');
        if is_last {
            self.at = dash;
        }
        !is_last
    }

    fn class_atom(&mut self, class_start: usize) -> Parse<Escape> {
        let start = self.at;
        match self.next_byte() {
            None => self.fail(Problem::UnclosedClass, class_start),
            Some(byte) if self.is_quoting => Ok(Escape::Byte(byte)),
            Some(b'\\') => self.escape(),
            Some(b'[') if self.posix_text().is_some() => self.posix_class(start).map(Escape::Set),
            Some(byte) => Ok(Escape::Byte(byte)),
        }
    }

    /// Follows the `[` of `[:alpha:]` or `[:^alpha:]`.
    fn posix_class(&mut self, start: usize) -> Parse<ByteSet> {
        let text = self.posix_text().unwrap_or_default();
        let name = text.strip_prefix(b"^").unwrap_or(text);
        match bytes::posix_class(name, self.flags.ignores_case) {
            Some(members) if self.peek() == Some(b':') => {
                self.at += text.len() + "::]".len();
                Ok(members.inverted_if(text.starts_with(b"^")))
            }
            _ => self.fail(Problem::UnknownPosixClass, start),
        }
    }

    /// What stands between the marks, if the `[` just read starts `[:…:]`, `[.….]` or `[=…=]`.
    fn posix_text(&self) -> Option<&'a [u8]> {
        let (&mark, text) = self.rest().split_first().filter(|(mark, _)| b":.=".contains(mark))?;
        let mut length = 0;
        loop {
            length += match text[length..] {
                [b'\\', b']' | b'\\', ..] => 2,
                [b'[', next, ..] if next == mark => return None,
                [] | [b']', ..] => return None,
                [byte, b']', ..] if byte == mark => return Some(&text[..length]),
                _ => 1,
            };
        }
    }
}

/// The start of a word, or its end if the word's byte is one step back.
fn word_edge(steps_back: usize) -> Item {
    let word =
        Node::Sequence(vec![Node::StepBack(steps_back), Node::Set(ByteSet::of(&bytes::is_word))]);
    let look = Node::Look { is_negated: false, body: Box::new(word) };
    Item::repeatable(Node::Sequence(vec![Node::Anchor(Anchor::WordBoundary), look]))
}
