//! Turns a pattern's tree into instructions for the matcher.

use super::bytes::ByteSet;
use super::parser::Parsed;
use super::tree::{Anchor, Count, Greed, Node, Reference};

/// The index of an instruction.
pub type Address = usize;
/// The index of a number that the matcher keeps, and restores when it backtracks.
pub type Register = usize;

pub enum Instruction {
    /// Takes one byte.
    Take(ByteSet),
    /// Takes several.
    TakeRun(ByteSet, Count),
    Assert(Anchor),
    StepBack(usize),
    /// Goes on, and tries the address if that fails.
    OrElse(Address),
    /// Goes to the address, and comes back here if that fails.
    First(Address),
    Jump(Address),
    /// Jumps unless the position is still the one saved: a turn that takes nothing ends a loop.
    JumpIfMoved(Register, Address),
    SavePosition(Register),
    RestorePosition(Register),
    /// Saves how many choices there are to go back to.
    SaveChoices(Register),
    /// Forgets the choices made since then.
    DropChoices(Register),
    /// The group has captured from the saved position to here.
    Capture {
        group: usize,
        from: Register,
    },
    /// Takes again what the first of these groups that has captured anything took.
    TakeCaptured {
        groups: Vec<usize>,
        ignores_case: bool,
    },
    AssertCaptured(Vec<usize>),
    Fail,
}

/// It has matched when it runs past its last instruction.
pub struct Program {
    pub instructions: Vec<Instruction>,
    pub register_count: usize,
}

/// The two registers with the start and the end of what a group captured.
pub fn registers_of(group: usize) -> (Register, Register) {
    (2 * group, 2 * group + 1)
}

impl Program {
    pub fn new(parsed: &Parsed) -> Program {
        let (first_free, _) = registers_of(parsed.group_count + 1);
        let mut writer = Writer { parsed, code: Vec::new(), register_count: first_free };
        writer.write(&parsed.root);
        Program { instructions: writer.code, register_count: writer.register_count }
    }
}

struct Writer<'a> {
    parsed: &'a Parsed,
    code: Vec<Instruction>,
    register_count: usize,
}

impl Writer<'_> {
    fn write(&mut self, node: &Node) {
        match node {
            Node::Literal { byte, ignores_case } => {
                self.code.push(Instruction::Take(ByteSet::single(*byte, *ignores_case)))
            }
            Node::Set(set) => self.code.push(Instruction::Take(*set)),
            Node::LineBreakOr(set) => {
                let pair = [b'\r', b'\n'].map(|byte| Node::Literal { byte, ignores_case: false });
                self.write_atomic(&Node::Group(vec![Node::Sequence(pair.into()), Node::Set(*set)]));
            }
            Node::Anchor(anchor) => self.code.push(Instruction::Assert(*anchor)),
            Node::StepBack(length) => self.code.push(Instruction::StepBack(*length)),
            Node::Fail | Node::Opaque => self.code.push(Instruction::Fail),
            Node::Sequence(items) => {
                for item in items {
                    self.write(item);
                }
            }
            Node::Group(alternatives) => self.write_alternatives(alternatives),
            Node::Capture { number, body } => {
                let from = self.save(Instruction::SavePosition);
                self.write(body);
                self.code.push(Instruction::Capture { group: *number, from });
            }
            Node::Atomic(body) => self.write_atomic(body),
            Node::Look { is_negated: false, body } => {
                let position = self.save(Instruction::SavePosition);
                self.write_atomic(body);
                self.code.push(Instruction::RestorePosition(position));
            }
            Node::Look { is_negated: true, body } => {
                self.write_conditional(body, &Node::Fail, &Node::EMPTY)
            }
            Node::Conditional { test, yes, no } => self.write_conditional(test, yes, no),
            Node::Repeat { body, count } => self.write_repeat(body, *count),
            Node::BackReference { to, ignores_case } => {
                let groups = self.groups(to);
                self.code.push(Instruction::TakeCaptured { groups, ignores_case: *ignores_case });
            }
            Node::HasCaptured(reference) => {
                self.code.push(Instruction::AssertCaptured(self.groups(reference)))
            }
        }
    }

    fn write_alternatives(&mut self, alternatives: &[Node]) {
        let Some((last, others)) = alternatives.split_last() else { return };
        let mut exits = Vec::new();
        for alternative in others {
            let choice = self.reserve();
            self.write(alternative);
            exits.push(self.reserve());
            self.point_here(choice, Instruction::OrElse);
        }
        self.write(last);
        for exit in exits {
            self.point_here(exit, Instruction::Jump);
        }
    }

    fn write_atomic(&mut self, body: &Node) {
        let choices = self.save(Instruction::SaveChoices);
        self.write(body);
        self.code.push(Instruction::DropChoices(choices));
    }

    fn write_conditional(&mut self, test: &Node, yes: &Node, no: &Node) {
        let choices = self.save(Instruction::SaveChoices);
        let choice = self.reserve();
        self.write(test);
        self.code.push(Instruction::DropChoices(choices));
        self.write(yes);
        let exit = self.reserve();
        self.point_here(choice, Instruction::OrElse);
        self.write(no);
        self.point_here(exit, Instruction::Jump);
    }

    fn write_repeat(&mut self, body: &Node, count: Count) {
        match body {
            Node::Literal { byte, ignores_case } => {
                self.code.push(Instruction::TakeRun(ByteSet::single(*byte, *ignores_case), count));
            }
            Node::Set(set) => self.code.push(Instruction::TakeRun(*set, count)),
            _ if count.greed == Greed::Possessive => {
                let choices = self.save(Instruction::SaveChoices);
                self.write_copies(body, count);
                self.code.push(Instruction::DropChoices(choices));
            }
            _ => self.write_copies(body, count),
        }
    }

    /// As in PCRE, a group is written out for each turn. With no limit, the last copy is a loop.
    fn write_copies(&mut self, body: &Node, count: Count) {
        let copies = count.max.unwrap_or(count.min.max(1));
        let mut exits = Vec::new();
        for copy in 1..=copies {
            if copy > count.min {
                exits.push(self.reserve());
            }
            if copy < copies || count.max.is_some() {
                self.write(body);
                continue;
            }
            let top = self.code.len();
            let position = self.save(Instruction::SavePosition);
            self.write(body);
            exits.push(self.reserve());
            self.code.push(Instruction::JumpIfMoved(position, top));
        }
        let leave =
            if count.greed == Greed::Lazy { Instruction::First } else { Instruction::OrElse };
        for exit in exits {
            self.point_here(exit, leave);
        }
    }

    fn groups(&self, reference: &Reference) -> Vec<usize> {
        match reference {
            Reference::Number(number) => vec![*number],
            Reference::Name(name) => {
                let named = self.parsed.names.iter().filter(|(known, _)| known == name);
                named.map(|(_, number)| *number).collect()
            }
        }
    }

    /// Writes an instruction that saves something in a new register.
    fn save(&mut self, instruction: fn(Register) -> Instruction) -> Register {
        let register = self.register_count;
        self.register_count += 1;
        self.code.push(instruction(register));
        register
    }

    /// Leaves room for an instruction that points ahead.
    fn reserve(&mut self) -> Address {
        self.code.push(Instruction::Fail);
        self.code.len() - 1
    }

    fn point_here(&mut self, reserved: Address, instruction: fn(Address) -> Instruction) {
        self.code[reserved] = instruction(self.code.len());
    }
}
