//! Takes the places of panics out: file, line and column. A panic still says what went wrong.
//!
//! This is what `-Zlocation-detail=none` does, which stable Rust lacks.

use rustc_hash::FxHashSet;
use wasmparser::Operator;

/// A `core::panic::Location` is four numbers: its file's address and length, its line and its column.
const LOCATION_BYTES: usize = 16;

/// Overwrites each location in the initial memory, and its file's name, with zeros. Gives their addresses.
pub fn erase(memory: &mut [u8]) -> FxHashSet<usize> {
    let starts = (0..memory.len()).step_by(4);
    let found: Vec<_> = starts.filter_map(|at| Some((at, file_of(memory, at)?))).collect();
    for (at, file) in &found {
        memory[*at..at + LOCATION_BYTES].fill(0);
        memory[file.clone()].fill(0);
    }
    found.into_iter().map(|(at, _)| at).collect()
}

/// Where the file's name is, if a location starts here.
fn file_of(memory: &[u8], at: usize) -> Option<std::ops::Range<usize>> {
    let (numbers, _) = memory.get(at..at + LOCATION_BYTES)?.as_chunks();
    let [start, length, line, column] =
        [0, 1, 2, 3].map(|n| u32::from_le_bytes(numbers[n]) as usize);
    // The compiler puts a NUL after the name, which no other string has.
    let name = memory.get(start..=start + length)?.strip_suffix(b".rs\0")?;
    let is_location = name.iter().all(u8::is_ascii_graphic) && line > 0 && column > 0;
    is_location.then_some(start..start + length)
}

/// Has each call that never returns pass address 0 for its location, where memory is zeros too.
/// Elsewhere the same number could be the end of whatever lies before the location.
pub fn forget(operators: &mut [Operator], erased: &FxHashSet<usize>) {
    use Operator::{Call, I32Const, Unreachable};
    for at in 0..operators.len() {
        if let [I32Const { value }, Call { .. }, Unreachable, ..] = &mut operators[at..]
            && erased.contains(&(*value as usize))
        {
            *value = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_goes_and_a_string_that_is_like_one_stays() {
        let numbers = |all: [u32; 4]| all.map(u32::to_le_bytes).concat();
        let (location, string) = (numbers([0, 7, 12, 5]), numbers([8, 7, 12, 5]));
        let mut memory = [b"main.rs\0docs.rs ", &location[..], &string].concat();
        assert_eq!(erase(&mut memory), FxHashSet::from_iter([16]));
        assert_eq!(memory, [b"\0\0\0\0\0\0\0\0docs.rs ", &[0; 16][..], &string].concat());
    }

    #[test]
    fn only_a_call_that_never_returns_forgets_its_location() {
        use Operator::{Call, I32Const, Nop, Unreachable};
        let call = |value, after| [I32Const { value }, Call { function_index: 1 }, after];
        let mut code = [call(16, Unreachable), call(16, Nop), call(20, Unreachable)].concat();
        forget(&mut code, &FxHashSet::from_iter([16]));
        assert_eq!(code, [call(0, Unreachable), call(16, Nop), call(20, Unreachable)].concat());
    }
}
