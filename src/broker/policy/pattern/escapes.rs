//! All that starts with a backslash, apart from `\Q` and `\E`.

use super::bytes::{self, ByteSet};
use super::error::Problem;
use super::parser::{Item, Parse, Parser};
use super::properties::property;
use super::tree::{Anchor, Node, Reference};

/// What an escape means both inside and outside a class.
pub enum Escape {
    Byte(u8),
    Set(ByteSet),
}

impl Parser<'_> {
    /// Follows a backslash outside a class.
    pub fn escaped_item(&mut self) -> Parse<Item> {
        let start = self.at - 1;
        let anchor = |anchor| Ok(Item::unrepeatable(Node::Anchor(anchor)));
        let node = match self.next_byte() {
            Some(b'A' | b'G') => return anchor(Anchor::Start),
            Some(b'z') => return anchor(Anchor::End),
            Some(b'Z') => return anchor(Anchor::LastLineEnd),
            Some(b'b') => return anchor(Anchor::WordBoundary),
            Some(b'B') => return anchor(Anchor::NoWordBoundary),
            // It moves the start of the match, which a policy does not look at.
            Some(b'K') => return Ok(Item::unrepeatable(Node::EMPTY)),
            Some(b'C') => Node::Set(ByteSet::ALL),
            Some(b'R') => Node::LineBreakOr(ByteSet::of(&bytes::is_vertical_space)),
            Some(b'X') => Node::LineBreakOr(ByteSet::ALL),
            Some(b'N') => self.not_line_break(start)?,
            Some(b'g') => self.g_reference(start)?,
            Some(b'k') => self.k_reference(start)?,
            _ => {
                self.at = start + 1;
                if let Some(number) = self.back_reference_number() {
                    self.back_reference(Reference::Number(number), start)
                } else {
                    match self.escape()? {
                        Escape::Byte(byte) => return Ok(self.literal(byte)),
                        Escape::Set(set) => Node::Set(set),
                    }
                }
            }
        };
        Ok(Item::repeatable(node))
    }

    /// From 8 up, a number refers back only if so many groups have opened. Otherwise it is octal.
    fn back_reference_number(&mut self) -> Option<usize> {
        let start = self.at;
        if self.peek() != Some(b'0')
            && let Some(number) = self.number(10, usize::MAX)
            && (number < 8 || number <= self.last_group || number > i32::MAX as usize)
        {
            return Some(number);
        }
        self.at = start;
        None
    }

    fn not_line_break(&mut self, start: usize) -> Parse<Node> {
        let after = self.at;
        if self.peek() == Some(b'{') && self.bounds().is_none() {
            return self.fail(Problem::BadEscape, start);
        }
        self.at = after;
        Ok(Node::Set(ByteSet::single(b'\n', false).inverted_if(true)))
    }

    /// Follows the `\g` of `\g1`, `\g{-1}` or `\g{name}`, or of a call such as `\g<1>`.
    fn g_reference(&mut self, start: usize) -> Parse<Node> {
        let end = self.opening_of_name().unwrap_or("");
        let is_call = matches!(end, ">" | "'");
        let number =
            if is_call || self.peek() != Some(b'+') { self.group_number(start)? } else { None };
        let reference = match number {
            Some(0) if !is_call => return self.fail(Problem::NoSuchGroup, start),
            Some(number) => {
                self.expect(end, Problem::BadEscape, start)?;
                Reference::Number(number)
            }
            None if end.is_empty() => return self.fail(Problem::BadEscape, start),
            None => Reference::Name(self.name(end, start)?),
        };
        Ok(if is_call {
            self.call(reference, start)
        } else {
            self.back_reference(reference, start)
        })
    }

    /// Follows the `\k` of `\k<name>`.
    fn k_reference(&mut self, start: usize) -> Parse<Node> {
        let Some(end) = self.opening_of_name() else { return self.fail(Problem::BadEscape, start) };
        let name = self.name(end, start)?;
        Ok(self.back_reference(Reference::Name(name), start))
    }

    /// Reads the bracket before a name, and returns the one that must follow it.
    fn opening_of_name(&mut self) -> Option<&'static str> {
        let pairs = [("{", "}"), ("<", ">"), ("'", "'")];
        pairs.into_iter().find(|(opening, _)| self.eat(opening)).map(|(_, closing)| closing)
    }

    /// Follows a backslash that stands for one byte or one of several.
    pub fn escape(&mut self) -> Parse<Escape> {
        let start = self.at - 1;
        let Some(letter) = self.next_byte() else {
            return self.fail(Problem::TrailingBackslash, start);
        };
        let set = |is_member: fn(u8) -> bool| {
            Ok(Escape::Set(ByteSet::of(&is_member).inverted_if(letter.is_ascii_uppercase())))
        };
        let code = match letter {
            b'd' | b'D' => return set(|byte| byte.is_ascii_digit()),
            b'w' | b'W' => return set(bytes::is_word),
            b's' | b'S' => return set(bytes::is_space),
            b'h' | b'H' => return set(bytes::is_horizontal_space),
            b'v' | b'V' => return set(bytes::is_vertical_space),
            b'p' | b'P' => return self.property(letter == b'P', start).map(Escape::Set),
            b'a' => Some(0x07),
            b'b' => Some(0x08),
            b't' => Some(0x09),
            b'n' => Some(0x0A),
            b'f' => Some(0x0C),
            b'r' => Some(0x0D),
            b'e' => Some(0x1B),
            b'c' => {
                let letter = self.next_byte().filter(u8::is_ascii);
                letter.map(|letter| usize::from(letter.to_ascii_uppercase() ^ 0x40))
            }
            b'0'..=b'7' => {
                self.at -= 1;
                self.number(8, 3)
            }
            b'o' => self.code_in_braces(8),
            b'x' if self.peek() == Some(b'{') => self.code_in_braces(16),
            b'x' => self.number(16, 2).or(Some(0)),
            b'L' | b'l' | b'U' | b'u' | b'N' => return self.fail(Problem::BadEscape, start),
            b'g' => Some(letter.into()),
            _ if letter.is_ascii_alphabetic() && self.flags.refuses_unknown_escapes => {
                return self.fail(Problem::BadEscape, start);
            }
            _ => Some(letter.into()),
        };
        match code.and_then(|code| u8::try_from(code).ok()) {
            Some(byte) => Ok(Escape::Byte(byte)),
            None => self.fail(Problem::BadCharacterCode, start),
        }
    }

    fn code_in_braces(&mut self, radix: u32) -> Option<usize> {
        if !self.eat("{") {
            return None;
        }
        self.number(radix, usize::MAX).filter(|_| self.eat("}"))
    }

    /// Follows the `\p` of `\pL`, `\p{Lu}` or `\p{^Lu}`.
    fn property(&mut self, mut is_negated: bool, start: usize) -> Parse<ByteSet> {
        let members = if self.eat("{") {
            is_negated ^= self.eat("^");
            property(self.take_while(|byte| byte != b'}')).filter(|_| self.eat("}"))
        } else {
            self.next_byte().and_then(|letter| property(&[letter]))
        };
        match members {
            Some(members) => Ok(members.inverted_if(is_negated)),
            None => self.fail(Problem::UnknownProperty, start),
        }
    }
}
