//! Writes a wasm again, in the form that gzip likes best.

use crate::names::ShortNames;
use crate::{Result, locals, memory, order, places};
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{
    CodeSection, DataSection, ExportSection, FunctionSection, ImportSection, MemArg, Module,
};
use wasmparser::{BinaryReader, FunctionBody, Parser, Payload, TypeRef};

type Reencoded<T> = std::result::Result<T, reencode::Error<Infallible>>;

/// The new wasm, and the names that its glue must now use.
pub fn rewrite(wasm: &[u8]) -> Result<(Vec<u8>, ShortNames)> {
    let mut memory = memory::initial(wasm)?;
    let erased = places::erase(&mut memory);
    let mut names = Vec::new();
    let mut imported_functions = 0;
    let mut parameters_by_type = Vec::new();
    let mut types = Vec::new();
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let import = import?;
                    names.push(import.name);
                    imported_functions += usize::from(matches!(import.ty, TypeRef::Func(_)));
                }
            }
            Payload::ExportSection(section) => {
                for export in section {
                    names.push(export?.name);
                }
            }
            Payload::TypeSection(section) => {
                for signature in section.into_iter_err_on_gc_types() {
                    parameters_by_type.push(signature?.params().len());
                }
            }
            Payload::FunctionSection(section) => {
                types = section.into_iter().collect::<wasmparser::Result<_>>()?;
            }
            Payload::CodeSectionEntry(body) => {
                let parameters = parameters_by_type[types[bodies.len()] as usize];
                let mut operators = locals::operators_of(&body)?;
                places::forget(&mut operators, &erased);
                bodies.push(locals::pin_frame_pointer(&body, operators, parameters)?);
            }
            _ => {}
        }
    }

    let order = order::by_likeness(&bodies.iter().map(Vec::as_slice).collect::<Vec<_>>());
    // Imported functions have the first indexes, and keep them.
    let mut new_indexes: Vec<usize> = (0..imported_functions + order.len()).collect();
    for (new, old) in order.iter().enumerate() {
        new_indexes[imported_functions + old] = imported_functions + new;
    }

    let mut rewriter =
        Rewriter { names: ShortNames::of(&names), memory, types, bodies, order, new_indexes };
    let mut module = Module::new();
    rewriter.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let rewritten = module.finish();
    wasmparser::validate(&rewritten)?;
    Ok((rewritten, rewriter.names))
}

struct Rewriter {
    names: ShortNames,
    memory: Vec<u8>,
    /// By old position, the type of each function that has a body.
    types: Vec<u32>,
    /// By old position. They still call each other by their old indexes.
    bodies: Vec<Vec<u8>>,
    /// The old position of each function that has a body.
    order: Vec<usize>,
    /// By a function's old index.
    new_indexes: Vec<usize>,
}

impl Reencode for Rewriter {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Reencoded<u32> {
        Ok(self.new_indexes[old as usize] as u32)
    }

    /// Alignment is only a hint, which x86 and ARM do not need. One value for all repeats best.
    fn mem_arg(&mut self, old: wasmparser::MemArg) -> Reencoded<MemArg> {
        Ok(MemArg { align: 0, ..utils::mem_arg(self, old)? })
    }

    fn parse_data(&mut self, data: &mut DataSection, old: wasmparser::Data) -> Reencoded<()> {
        let bytes = memory::range_of(&old).map_or(old.data, |range| &self.memory[range]).to_vec();
        utils::parse_data(self, data, wasmparser::Data { data: &bytes, ..old })
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        _: wasmparser::FunctionSectionReader,
    ) -> Reencoded<()> {
        for &old in &self.order {
            functions.function(self.types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        _: wasmparser::CodeSectionReader,
    ) -> Reencoded<()> {
        let bodies = std::mem::take(&mut self.bodies);
        for old in self.order.clone() {
            self.parse_function_body(code, FunctionBody::new(BinaryReader::new(&bodies[old], 0)))?;
        }
        Ok(())
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: wasmparser::ImportSectionReader,
    ) -> Reencoded<()> {
        for import in section.into_imports() {
            let import = import?;
            let entity = self.entity_type(import.ty)?;
            imports.import(import.module, self.names.get(import.name), entity);
        }
        Ok(())
    }

    fn parse_export(
        &mut self,
        exports: &mut ExportSection,
        export: wasmparser::Export,
    ) -> Reencoded<()> {
        let name = self.names.get(export.name).to_string();
        utils::parse_export(self, exports, wasmparser::Export { name: &name, ..export })
    }

    /// They say only which tools made the file.
    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: wasmparser::CustomSectionReader,
    ) -> Reencoded<()> {
        Ok(())
    }
}
