//! Gives the frame pointer the same number in every function.
//!
//! Most instructions that touch memory name it, and its number otherwise depends on how many
//! parameters come before it. So the same code would be other bytes in each function.

use crate::Result;
use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{Function, ValType};
use wasmparser::{FunctionBody, Operator};

/// Past the parameters of nearly every function.
const FRAME_POINTER: usize = 8;

/// The instructions of a body.
pub fn operators_of<'a>(body: &FunctionBody<'a>) -> Result<Vec<Operator<'a>>> {
    Ok(body.get_operators_reader()?.into_iter().collect::<wasmparser::Result<_>>()?)
}

/// A body of these instructions, with its locals renumbered. Unused ones fill any gap before the
/// frame pointer.
pub fn pin_frame_pointer(
    body: &FunctionBody,
    operators: Vec<Operator>,
    parameters: usize,
) -> Result<Vec<u8>> {
    let pointer = frame_pointer(&operators).filter(|&it| parameters <= it.min(FRAME_POINTER));

    let mut types = Vec::new();
    for group in body.get_locals_reader()? {
        let (count, kind) = group?;
        types.extend(vec![RoundtripReencoder.val_type(kind)?; count as usize]);
    }
    if let Some(pointer) = pointer {
        let kind = types.remove(pointer - parameters);
        types.resize(types.len().max(FRAME_POINTER - parameters), ValType::I32);
        types.insert(FRAME_POINTER - parameters, kind);
    }

    let mut function = Function::new_with_locals_types(types);
    for mut operator in operators {
        if let Operator::LocalGet { local_index }
        | Operator::LocalSet { local_index }
        | Operator::LocalTee { local_index } = &mut operator
            && let Some(pointer) = pointer
        {
            *local_index = renumbered(*local_index as usize, pointer) as u32;
        }
        function.instruction(&RoundtripReencoder.instruction(operator)?);
    }
    Ok(function.into_raw_body())
}

/// The local that takes the stack pointer, once that is lowered. A wrong guess would cost only bytes.
fn frame_pointer(operators: &[Operator]) -> Option<usize> {
    use Operator::{GlobalGet, I32Const, I32Sub, LocalTee};
    operators.windows(4).find_map(|run| match run {
        [GlobalGet { .. }, I32Const { .. }, I32Sub, LocalTee { local_index }] => {
            Some(*local_index as usize)
        }
        _ => None,
    })
}

/// Where a local is after the one at `pointer` is taken out, and put back at [`FRAME_POINTER`].
fn renumbered(local: usize, pointer: usize) -> usize {
    if local == pointer {
        return FRAME_POINTER;
    }
    let without = local - usize::from(local > pointer);
    without + usize::from(without >= FRAME_POINTER)
}

#[cfg(test)]
mod tests {
    use super::*;
    use wasmparser::BinaryReader;

    /// It has two parameters, and reads one of them and a decimal beside its frame pointer.
    fn body(locals: &[ValType], pointer: u32, decimal: u32) -> Vec<u8> {
        let mut function = Function::new_with_locals_types(locals.iter().copied());
        let mut code = function.instructions();
        code.global_get(0).i32_const(16).i32_sub().local_tee(pointer).global_set(0);
        code.local_get(1).local_set(pointer).local_get(decimal).end();
        function.into_raw_body()
    }

    fn pinned(body: &[u8], parameters: usize) -> Vec<u8> {
        let body = FunctionBody::new(BinaryReader::new(body, 0));
        pin_frame_pointer(&body, operators_of(&body).unwrap(), parameters).unwrap()
    }

    #[test]
    fn every_local_keeps_its_type_and_its_uses() {
        use ValType::{F64, I32};
        let expected = body(&[F64, I32, I32, I32, I32, I32, I32], 8, 2);
        assert_eq!(pinned(&body(&[I32, F64], 2, 3), 2), expected);

        let late = body(&[I32, I32, I32, I32, I32, I32, F64, I32], 9, 8);
        assert_eq!(pinned(&late, 2), body(&[I32, I32, I32, I32, I32, I32, I32, F64], 8, 9));
    }

    #[test]
    fn parameters_keep_their_numbers() {
        let in_a_parameter = body(&[ValType::F64], 0, 2);
        assert_eq!(pinned(&in_a_parameter, 2), in_a_parameter);
        let after_many = body(&[ValType::I32, ValType::F64], 9, 10);
        assert_eq!(pinned(&after_many, 9), after_many);
    }

    #[test]
    fn no_two_locals_get_one_number() {
        for pointer in 0..20 {
            let mut numbers: Vec<_> = (0..20).map(|local| renumbered(local, pointer)).collect();
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..20));
        }
    }
}
