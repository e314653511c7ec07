//! Gives each word of the patterns a number, so that the trie compares no text.
//!
//! A word and its closing dot are read eight bytes at a time, and each such piece is a link from
//! the number of the pieces before it. That finds the word's end and its number in one pass.

use super::links::{Links, NOWHERE};

pub type Word = u32;

/// The number of every word that no pattern has.
pub const UNKNOWN: Word = NOWHERE;
const START: u32 = u32::MAX;

/// Words are never forgotten: each costs a few bytes, and only a binding adds one.
#[derive(Default)]
pub struct Vocabulary {
    pieces: Links,
}

impl Vocabulary {
    pub fn learn(&mut self, word: &str) -> Word {
        let mut number = START;
        let mut at = 0;
        while at <= word.len() {
            let before = number;
            let (piece, _) = next_piece(word.as_bytes(), &mut at);
            number = self.pieces.follow(before, piece);
            if number == NOWHERE {
                number = self.pieces.len() as u32 + 1;
                self.pieces.insert(before, piece, number);
            }
        }
        number
    }

    /// The word that starts at `at`, which moves past it and its dot.
    #[inline(always)]
    pub fn read(&self, key: &[u8], at: &mut usize) -> Word {
        let mut number = START;
        loop {
            let (piece, is_last) = next_piece(key, at);
            // No link starts nowhere, so an unknown word stays unknown.
            number = self.pieces.follow(number, piece);
            if is_last {
                return number;
            }
        }
    }
}

/// Up to eight bytes, and whether a dot ended them.
#[inline(always)]
fn next_piece(key: &[u8], at: &mut usize) -> (u64, bool) {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let bytes = eight_bytes(key, *at);
    let zero_at_dots = bytes ^ (EACH_BYTE * b'.' as u64);
    // The lowest bit that is set here is the top bit of the first dot.
    let dots = zero_at_dots.wrapping_sub(EACH_BYTE) & !zero_at_dots & (EACH_BYTE << 7);
    let up_to_dot = dots ^ dots.wrapping_sub(1);
    *at += up_to_dot.count_ones() as usize / 8;
    (bytes & up_to_dot, dots != 0)
}

/// As if a dot followed the key.
#[inline(always)]
fn eight_bytes(key: &[u8], at: usize) -> u64 {
    let left = key.len() - at;
    // Near the end, the last eight bytes are loaded, and those before `at` are shifted out.
    let start = if left < 8 { key.len().saturating_sub(8) } else { at };
    let bytes = match key.split_at_checked(start) {
        Some((_, &[a, b, c, d, e, f, g, h, ..])) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => key.iter().rfold(0, |later, &byte| (later << 8) | u64::from(byte)),
    };
    let dot = if left < 8 { (b'.' as u64) << (8 * left) } else { 0 };
    let skipped = 4 * (at - start);
    (bytes >> skipped >> skipped) | dot
}
