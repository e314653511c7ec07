//! What a wasm's memory holds when it starts.

use crate::Result;
use std::ops::Range;
use wasmparser::{Data, DataKind, Operator, Parser, Payload};

/// The bytes from address 0 to just past the last data.
pub fn initial(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut memory = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let Payload::DataSection(section) = payload? else { continue };
        for segment in section {
            let segment = segment?;
            let range = range_of(&segment).ok_or("A data segment has no fixed address")?;
            // wasm-opt leaves out the zeros that a number ends in.
            memory.resize(memory.len().max(range.end + 4), 0);
            memory[range].copy_from_slice(segment.data);
        }
    }
    Ok(memory)
}

/// The addresses that a segment fills.
pub fn range_of(segment: &Data) -> Option<Range<usize>> {
    let DataKind::Active { offset_expr, .. } = &segment.kind else { return None };
    let Ok(Operator::I32Const { value }) = offset_expr.get_operators_reader().read() else {
        return None;
    };
    Some(value as usize..value as usize + segment.data.len())
}
