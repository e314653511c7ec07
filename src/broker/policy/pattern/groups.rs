//! All that starts with `(`: groups, look-arounds, flags, conditions and verbs.

use super::bytes;
use super::error::{Construct, Problem};
use super::parser::{Item, Parse, Parser};
use super::tree::{Node, Reference};

const MAX_NAME_BYTES: usize = 32;

impl Parser<'_> {
    /// Follows the `(`.
    pub fn group(&mut self) -> Parse<Item> {
        let start = self.at - 1;
        if let [b'*', next, ..] = self.rest()
            && (*next == b':' || bytes::is_letter(*next))
        {
            return self.verb(start).map(Item::unrepeatable);
        }
        // PCRE reads `(?!)` as `(*FAIL)`, unless a quantifier follows at once.
        if let [b'?', b'!', b')', next, ..] = self.rest()
            && !b"*+?{".contains(next)
        {
            self.at += "?!)".len();
            return Ok(Item::unrepeatable(Node::Fail));
        }
        let node = if !self.eat("?") {
            self.capture(None, start)?
        } else if self.eat("|") {
            Node::Group(self.body(true, start)?)
        } else if self.eat(">") {
            Node::Atomic(Box::new(Node::Group(self.body(false, start)?)))
        } else if self.eat("(") {
            self.conditional(start)?
        } else if let Some(look) = self.look_around(start)? {
            look
        } else if self.eat("<>") {
            return self.fail(Problem::BadGroupName, start);
        } else if self.eat("P<") || self.eat("<") {
            self.capture(Some(">"), start)?
        } else if self.eat("'") {
            self.capture(Some("'"), start)?
        } else {
            return self.reference_or_flags(start);
        };
        Ok(Item::repeatable(node))
    }

    /// The alternatives and the `)`. Flags that are set inside end here.
    fn body(&mut self, share_numbers: bool, start: usize) -> Parse<Vec<Node>> {
        let outer_flags = self.flags;
        self.descend(start)?;
        let alternatives = self.alternatives(share_numbers)?;
        self.depth -= 1;
        self.flags = outer_flags;
        self.expect(")", Problem::UnclosedGroup, start)?;
        Ok(alternatives)
    }

    /// `name_end` closes the group's name, if it has one.
    fn capture(&mut self, name_end: Option<&str>, start: usize) -> Parse<Node> {
        self.last_group += 1;
        let number = self.last_group;
        self.group_count = self.group_count.max(number);
        if let Some(end) = name_end {
            let name = self.name(end, start)?;
            self.add_name(name, number, start)?;
        }
        let earlier_references = self.back_references.len();
        let body = Box::new(Node::Group(self.body(false, start)?));
        let capture = Node::Capture { number, body };
        // PCRE makes a group atomic if it refers back to itself.
        let is_own = |reference: &Reference| match reference {
            Reference::Number(other) => *other == number,
            Reference::Name(name) => self.names.iter().any(|it| it.0 == *name && it.1 == number),
        };
        if self.back_references[earlier_references..].iter().any(is_own) {
            return Ok(Node::Atomic(Box::new(capture)));
        }
        Ok(capture)
    }

    fn add_name(&mut self, name: Vec<u8>, number: usize, start: usize) -> Parse<()> {
        for (other_name, other_number) in &self.names {
            match (*other_name == name, *other_number == number) {
                (true, true) => return Ok(()),
                (true, false) if self.flags.allows_repeated_names => {}
                (false, false) => {}
                _ => return self.fail(Problem::RepeatedGroupName, start),
            }
        }
        self.names.push((name, number));
        Ok(())
    }

    /// A group's name, and the text that ends it.
    pub fn name(&mut self, end: &str, start: usize) -> Parse<Vec<u8>> {
        let name = self.take_while(bytes::is_word);
        if name.first().is_some_and(u8::is_ascii_digit) || name.len() > MAX_NAME_BYTES {
            return self.fail(Problem::BadGroupName, start);
        }
        self.expect(end, Problem::BadGroupName, start)?;
        Ok(name.to_vec())
    }

    /// Follows the `(?`, and reads nothing if no look-around is there.
    fn look_around(&mut self, start: usize) -> Parse<Option<Node>> {
        let Some(opening) = ["=", "!", "<=", "<!"].into_iter().find(|it| self.eat(it)) else {
            return Ok(None);
        };
        let mut alternatives = self.body(false, start)?;
        if opening.starts_with('<') {
            for alternative in &mut alternatives {
                let length = match alternative.fixed_length() {
                    Some(length) => length,
                    // The length of what is left out is not known, so the broker may be content.
                    None if self.not_simulated.is_some() => 0,
                    None => return self.fail(Problem::VariableLookBehind, start),
                };
                let rest = std::mem::replace(alternative, Node::EMPTY);
                *alternative = Node::Sequence(vec![Node::StepBack(length), rest]);
            }
        }
        let body = Box::new(Node::Group(alternatives));
        Ok(Some(Node::Look { is_negated: opening.ends_with('!'), body }))
    }

    /// Follows the `(?(`.
    fn conditional(&mut self, start: usize) -> Parse<Node> {
        let is_definition = self.rest().starts_with(b"DEFINE)");
        self.descend(start)?;
        let test = Box::new(self.condition(start)?);
        self.depth -= 1;
        let mut branches = self.body(false, start)?.into_iter().map(Box::new);
        if branches.len() > if is_definition { 1 } else { 2 } {
            return self.fail(Problem::BadCondition, start);
        }
        let yes = branches.next().unwrap_or_else(|| Box::new(Node::EMPTY));
        let no = branches.next().unwrap_or_else(|| Box::new(Node::Group(vec![Node::EMPTY])));
        Ok(Node::Conditional { test, yes, no })
    }

    fn condition(&mut self, start: usize) -> Parse<Node> {
        if self.eat("?C") {
            self.callout(start)?;
            self.expect("(", Problem::BadCondition, start)?;
        }
        if self.eat("?") {
            return match self.look_around(start)? {
                Some(look) => Ok(look),
                None => self.fail(Problem::BadCondition, start),
            };
        }
        if self.eat("DEFINE)") {
            return Ok(Node::Fail);
        }
        let reference = if let Some(number) = self.group_number(start)? {
            self.expect(")", Problem::BadCondition, start)?;
            if number == 0 {
                return self.fail(Problem::NoSuchGroup, start);
            }
            Reference::Number(number)
        } else if self.eat("<") {
            Reference::Name(self.name(">)", start)?)
        } else if self.eat("'") {
            Reference::Name(self.name("')", start)?)
        } else if self.eat("R&") {
            let name = self.name(")", start)?;
            return Ok(self.call(Reference::Name(name), start));
        } else {
            let name = self.name(")", start)?;
            if name.starts_with(b"R") && name[1..].iter().all(u8::is_ascii_digit) {
                return Ok(self.leave_out(Construct::Recursion));
            }
            Reference::Name(name)
        };
        self.references.push((reference.clone(), start));
        Ok(Node::HasCaptured(reference))
    }

    /// Reads `2`, or `-1` or `+1`, which count from here. Reads nothing if none is there.
    pub fn group_number(&mut self, start: usize) -> Parse<Option<usize>> {
        let before = self.at;
        let sign = ["-", "+"].into_iter().find(|sign| self.eat(sign));
        let Some(number) = self.number(10, usize::MAX) else {
            self.at = before;
            return Ok(None);
        };
        match sign {
            None => Ok(Some(number)),
            Some("+") if number > 0 => Ok(Some(self.last_group.saturating_add(number))),
            Some("-") if (1..=self.last_group).contains(&number) => {
                Ok(Some(self.last_group + 1 - number))
            }
            Some(_) => self.fail(Problem::NoSuchGroup, start),
        }
    }

    /// Follows the `(?`.
    fn reference_or_flags(&mut self, start: usize) -> Parse<Item> {
        let node = if self.eat("P=") {
            let name = self.name(")", start)?;
            self.back_reference(Reference::Name(name), start)
        } else if self.eat("P>") || self.eat("&") {
            let name = self.name(")", start)?;
            self.call(Reference::Name(name), start)
        } else if self.eat("R)") {
            self.leave_out(Construct::Recursion)
        } else if let Some(number) = self.group_number(start)? {
            self.expect(")", Problem::UnclosedGroup, start)?;
            self.call(Reference::Number(number), start)
        } else if self.eat("C") {
            self.callout(start)?;
            return Ok(Item::unrepeatable(Node::EMPTY));
        } else {
            return self.set_flags(start);
        };
        Ok(Item::repeatable(node))
    }

    /// Follows the `(?C`. Erlang has nothing to call, so it does nothing.
    fn callout(&mut self, start: usize) -> Parse<()> {
        if self.number(10, usize::MAX).is_some_and(|number| number > 255) {
            return self.fail(Problem::UnknownGroupKind, start);
        }
        self.expect(")", Problem::UnknownGroupKind, start)
    }

    /// Follows the `(?` of `(?i)` or `(?i-x:…)`, either of which may have no letters.
    fn set_flags(&mut self, start: usize) -> Parse<Item> {
        let outer_flags = self.flags;
        let mut value = true;
        loop {
            match self.next_byte() {
                Some(b'-') => value = false,
                Some(b'i') => self.flags.ignores_case = value,
                Some(b'm') => self.flags.is_multiline = value,
                Some(b's') => self.flags.dot_takes_all = value,
                Some(b'x') => self.flags.is_extended = value,
                Some(b'U') => self.flags.is_ungreedy = value,
                Some(b'J') => self.flags.allows_repeated_names = value,
                Some(b'X') => self.flags.refuses_unknown_escapes = value,
                Some(b')') => return Ok(Item::unrepeatable(Node::EMPTY)),
                Some(b':') => break,
                _ => return self.fail(Problem::UnknownGroupKind, start),
            }
        }
        let alternatives = self.body(false, start)?;
        self.flags = outer_flags;
        Ok(Item::repeatable(Node::Group(alternatives)))
    }

    /// Follows the `(` of `(*FAIL)` and the like.
    fn verb(&mut self, start: usize) -> Parse<Node> {
        self.at += 1;
        let name = self.take_while(bytes::is_letter);
        let argument = if self.eat(":") { self.take_while(|byte| byte != b')') } else { &[] };
        self.expect(")", Problem::UnknownVerb, start)?;
        match (name, argument.len()) {
            (b"F" | b"FAIL", 0) => Ok(Node::Fail),
            (b"ACCEPT" | b"COMMIT", 0)
            | (b"PRUNE" | b"SKIP" | b"THEN", 0..=255)
            | (b"MARK" | b"", 1..=255) => Ok(self.leave_out(Construct::Verb)),
            _ => self.fail(Problem::UnknownVerb, start),
        }
    }

    pub fn back_reference(&mut self, to: Reference, start: usize) -> Node {
        self.references.push((to.clone(), start));
        self.back_references.push(to.clone());
        Node::BackReference { to, ignores_case: self.flags.ignores_case }
    }

    /// A group that is run again, as a subroutine.
    pub fn call(&mut self, group: Reference, start: usize) -> Node {
        self.references.push((group, start));
        self.leave_out(Construct::Recursion)
    }
}
