//! Makes a wasm and its glue smaller under gzip, in place. All that changes in what they do is
//! that a panic no longer says where it happened.
//!
//! Trunk runs it after a release build, by way of `scripts/finish-site.sh`. `docs/performance.md`
//! gives what it saves over `wasm-opt` alone.

mod locals;
mod memory;
mod names;
mod order;
mod places;
mod wasm;

use std::error::Error;
use std::fs;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm_path, glue_path] = arguments.as_slice() else {
        return Err("Usage: shrink WASM GLUE".into());
    };
    let (wasm, names) = wasm::rewrite(&fs::read(wasm_path)?)?;
    let glue = names.replace_in(&fs::read_to_string(glue_path)?);
    fs::write(wasm_path, wasm)?;
    fs::write(glue_path, glue)?;
    Ok(())
}
