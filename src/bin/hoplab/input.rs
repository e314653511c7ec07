//! Reads a file, or standard input for `-`, as text.

use hoplab::document::Document;
use hoplab::formats::{import_file, limits};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<String, String> {
    decode(path).map_err(|cause| format!("{}: {cause}", name(path)))
}

/// What may change a result, such as an operator policy that is left out, goes to standard error.
pub fn document(path: &Path) -> Result<Document, String> {
    import(path, false)
}

/// All that is merged or left out goes to standard error, since the output will lack it.
pub fn document_to_convert(path: &Path) -> Result<Document, String> {
    import(path, true)
}

fn import(path: &Path, tells_all: bool) -> Result<Document, String> {
    let import = import_file(&read(path)?).map_err(|error| format!("{}: {error}", name(path)))?;
    if tells_all || import.notes.iter().any(|note| note.is_warning) {
        import.notes.iter().for_each(|note| eprintln!("hoplab: {}: {}", name(path), note.text));
    }
    Ok(import.document)
}

fn decode(path: &Path) -> Result<String, String> {
    let source: Box<dyn Read> = match path == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| error.to_string())?),
    };
    let mut bytes = Vec::new();
    let mut bounded = source.take(limits::FILE_BYTES as u64 + 1);
    bounded.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    limits::check_file_size(bytes.len())?;
    // A byte-order mark, such as PowerShell writes, overrides UTF-8.
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, encoding, true) => {
            let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            Err(format!("line {line}: this is not {} text. Save it as UTF-8.", encoding.name()))
        }
    }
}
