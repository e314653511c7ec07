//! Runs a program on a name. It backtracks through a list of its own, and never recurses.

use super::bytes::{self, ByteSet};
use super::program::{Address, Instruction, Program, Register, registers_of};
use super::tree::{Anchor, Count, Greed};

const UNSET: usize = usize::MAX;

/// Where to go on if the way being tried fails.
struct Choice {
    address: Address,
    position: usize,
    /// How long `overwritten` was.
    writes: usize,
}

struct Matcher<'a> {
    name: &'a [u8],
    /// That of the next instruction.
    address: Address,
    position: usize,
    choices: Vec<Choice>,
    registers: Vec<usize>,
    /// What each write to a register replaced, so that backtracking can undo it.
    overwritten: Vec<(Register, usize)>,
    steps: usize,
}

/// Whether the program matches from some place in the name, or `None` beyond the limit; and the
/// steps that it took.
pub fn search(program: &Program, name: &[u8], step_limit: usize) -> (Option<bool>, usize) {
    let is_anchored = match program.instructions.first() {
        Some(Instruction::Assert(Anchor::Start)) => true,
        // A leading `.*` that can take the whole name reaches all that a later start would.
        Some(Instruction::TakeRun(set, Count { max: None, .. })) => {
            name.iter().all(|&byte| set.contains(byte))
        }
        _ => false,
    };
    let last_start = if is_anchored { 0 } else { name.len() };
    let later_starts =
        (1..=last_start).rev().map(|position| Choice { address: 0, position, writes: 0 });
    let mut matcher = Matcher {
        name,
        address: 0,
        position: 0,
        choices: later_starts.collect(),
        registers: vec![UNSET; program.register_count],
        overwritten: Vec::new(),
        steps: 0,
    };
    while let Some(instruction) = program.instructions.get(matcher.address) {
        matcher.address += 1;
        matcher.steps += 1;
        if matcher.steps > step_limit {
            return (None, matcher.steps);
        }
        if !matcher.execute(instruction) && !matcher.backtrack() {
            return (Some(false), matcher.steps);
        }
    }
    (Some(true), matcher.steps)
}

impl<'a> Matcher<'a> {
    /// False if this way fails.
    fn execute(&mut self, instruction: &Instruction) -> bool {
        match *instruction {
            Instruction::Take(ref set) => {
                if !self.name.get(self.position).is_some_and(|&byte| set.contains(byte)) {
                    return false;
                }
                self.position += 1;
            }
            Instruction::TakeRun(ref set, count) => return self.take_run(set, count),
            Instruction::Assert(anchor) => return self.is_at(anchor),
            Instruction::StepBack(length) => match self.position.checked_sub(length) {
                Some(position) => self.position = position,
                None => return false,
            },
            Instruction::OrElse(address) => self.keep_choice(address, self.position),
            Instruction::First(address) => {
                self.keep_choice(self.address, self.position);
                self.address = address;
            }
            Instruction::Jump(address) => self.address = address,
            Instruction::JumpIfMoved(register, address) => {
                if self.registers[register] != self.position {
                    self.address = address;
                }
            }
            Instruction::SavePosition(register) => self.write(register, self.position),
            Instruction::RestorePosition(register) => self.position = self.registers[register],
            Instruction::SaveChoices(register) => self.write(register, self.choices.len()),
            Instruction::DropChoices(register) => self.choices.truncate(self.registers[register]),
            Instruction::Capture { group, from } => {
                let (start, end) = registers_of(group);
                self.write(start, self.registers[from]);
                self.write(end, self.position);
            }
            Instruction::TakeCaptured { ref groups, ignores_case } => {
                return self
                    .captured(groups)
                    .is_some_and(|text| self.take_text(text, ignores_case));
            }
            Instruction::AssertCaptured(ref groups) => return self.captured(groups).is_some(),
            Instruction::Fail => return false,
        }
        true
    }

    /// False if no choice is left.
    fn backtrack(&mut self) -> bool {
        let Some(choice) = self.choices.pop() else { return false };
        for (register, value) in self.overwritten.drain(choice.writes..).rev() {
            self.registers[register] = value;
        }
        self.address = choice.address;
        self.position = choice.position;
        true
    }

    fn keep_choice(&mut self, address: Address, position: usize) {
        self.choices.push(Choice { address, position, writes: self.overwritten.len() });
    }

    fn write(&mut self, register: Register, value: usize) {
        self.overwritten.push((register, self.registers[register]));
        self.registers[register] = value;
    }

    fn take_run(&mut self, set: &ByteSet, count: Count) -> bool {
        let ahead = self.name[self.position..].iter().take(count.max.unwrap_or(usize::MAX));
        let length = ahead.take_while(|&&byte| set.contains(byte)).count();
        self.steps += length;
        if length < count.min {
            return false;
        }
        let (shortest, longest) = (self.position + count.min, self.position + length);
        if count.greed == Greed::Greedy {
            for end in shortest..longest {
                self.keep_choice(self.address, end);
            }
        } else if count.greed == Greed::Lazy {
            for end in (shortest + 1..=longest).rev() {
                self.keep_choice(self.address, end);
            }
        }
        self.position = if count.greed == Greed::Lazy { shortest } else { longest };
        true
    }

    fn captured(&self, groups: &[usize]) -> Option<&'a [u8]> {
        groups.iter().find_map(|&group| {
            let (start, end) = registers_of(group);
            self.name.get(self.registers[start]..self.registers[end])
        })
    }

    fn take_text(&mut self, text: &[u8], ignores_case: bool) -> bool {
        let Some(ahead) = self.name.get(self.position..self.position + text.len()) else {
            return false;
        };
        self.steps += text.len();
        self.position += text.len();
        let fold = |&byte: &u8| if ignores_case { bytes::lower_case(byte) } else { byte };
        ahead.iter().map(fold).eq(text.iter().map(fold))
    }

    fn is_at(&self, anchor: Anchor) -> bool {
        let (before, after) = self.name.split_at(self.position);
        let is_word = |byte: Option<&u8>| byte.is_some_and(|&byte| bytes::is_word(byte));
        match anchor {
            Anchor::Start => before.is_empty(),
            Anchor::End => after.is_empty(),
            Anchor::LastLineEnd => after.is_empty() || after == b"\n",
            Anchor::LineStart => {
                before.is_empty() || (before.ends_with(b"\n") && !after.is_empty())
            }
            Anchor::LineEnd => after.is_empty() || after.starts_with(b"\n"),
            Anchor::WordBoundary => is_word(before.last()) != is_word(after.first()),
            Anchor::NoWordBoundary => is_word(before.last()) == is_word(after.first()),
        }
    }
}
