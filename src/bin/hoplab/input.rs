//! Reads a file, or standard input for `-`, as text.

use super::output::warn;
use encoding_rs::{Encoding, UTF_8};
use hoplab::document::Document;
use hoplab::formats::definitions::judge_unopened;
use hoplab::formats::{Import, import_file, limits};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<String, String> {
    Ok(decode(path).map_err(|cause| blame(path, cause))?.0)
}

/// For `check`: the document, and all that was noticed in reading it. A definitions file that
/// cannot be opened may still get a verdict.
pub fn import(path: &Path) -> Result<Import, String> {
    let (source, encoding) = decode(path).map_err(|cause| blame(path, cause))?;
    let mut import = match import_file(&source) {
        Ok(import) => import,
        Err(error) => judge_unopened(&source, &error).ok_or_else(|| blame(path, error))?,
    };
    if encoding != UTF_8 {
        import.was_encoded_in(encoding.name());
    }
    Ok(import)
}

pub fn document(path: &Path) -> Result<Document, String> {
    Ok(open(path)?.document)
}

/// All that is merged or left out goes to standard error, since the output will lack it.
pub fn document_to_convert(path: &Path) -> Result<Document, String> {
    let import = open(path)?;
    for note in &import.notes {
        warn(blame(path, note));
    }
    Ok(import.document)
}

fn open(path: &Path) -> Result<Import, String> {
    import_file(&read(path)?).map_err(|error| blame(path, error))
}

fn blame(path: &Path, cause: impl Display) -> String {
    format!("{}: {cause}", name(path))
}

fn decode(path: &Path) -> Result<(String, &'static Encoding), String> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| error.to_string())?)
    };
    let mut bytes = Vec::new();
    let mut bounded = source.take(limits::FILE_BYTES as u64 + 1);
    bounded.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    limits::check_file_size(bytes.len())?;
    // A byte-order mark, such as PowerShell writes, overrides UTF-8.
    match UTF_8.decode(&bytes) {
        (text, encoding, false) => Ok((text.into_owned(), encoding)),
        (text, encoding, true) => {
            let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            Err(format!("line {line}: this is not {} text. Save it as UTF-8.", encoding.name()))
        }
    }
}
