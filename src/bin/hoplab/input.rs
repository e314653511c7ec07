//! Reads a file, a folder, or standard input for `-`.

use super::folder;
use super::output::warn;
use encoding_rs::{Encoding, UTF_8};
use hoplab::document::Document;
use hoplab::formats::definitions::judge_unopened;
use hoplab::formats::kubernetes::{self, Places};
use hoplab::formats::{Import, ReadError, ReadErrorKind, foreign, import_file, limits};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

/// What `--cluster` names. It holds for every input of a call.
pub static CLUSTERS: OnceLock<Vec<String>> = OnceLock::new();

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<String, String> {
    Ok(decode(path).map_err(|cause| blame(path, cause))?.0)
}

/// For `check`: the document, and all that was noticed in reading it. A definitions file that
/// cannot be opened may still get a verdict.
pub fn import(path: &Path) -> Result<(Import, Places), String> {
    load(path, true)
}

pub fn document(path: &Path) -> Result<Document, String> {
    Ok(open(path)?.0.document)
}

/// All that is merged or left out goes to standard error, since the output will lack it.
pub fn document_to_convert(path: &Path) -> Result<Document, String> {
    let (import, _) = open(path)?;
    for note in &import.notes {
        warn(blame(path, note));
    }
    Ok(import.document)
}

/// The document with what was noticed in reading it, or an error if it cannot be opened.
pub fn open(path: &Path) -> Result<(Import, Places), String> {
    load(path, false)
}

fn load(path: &Path, judges_unopened: bool) -> Result<(Import, Places), String> {
    if path != "-" && path.is_dir() {
        return read_manifests(path, &read_folder(path)?, judges_unopened);
    }
    let (text, encoding) = decode(path).map_err(|cause| blame(path, cause))?;
    let mut import = match import_file(&text) {
        Ok(import) => import,
        Err(error) if is_for_kubernetes(path, &text, &error) => {
            return read_manifests(
                path,
                &[kubernetes::File { name: name(path), text }],
                judges_unopened,
            );
        }
        Err(error) => {
            let verdict = judges_unopened.then(|| judge_unopened(&text, &error));
            verdict.flatten().ok_or_else(|| blame(path, error))?
        }
    };
    if encoding != UTF_8 {
        import.was_encoded_in(encoding.name());
    }
    Ok((import, Places::default()))
}

/// For text that is no document.
fn is_for_kubernetes(path: &Path, text: &str, error: &ReadError) -> bool {
    let is_yaml = folder::has_extension(path, &["yaml", "yml"]) || text.starts_with("---");
    match error.kind() {
        ReadErrorKind::Foreign(language) => *language == foreign::KUBERNETES || is_yaml,
        ReadErrorKind::NotATopology => text.contains("\"apiVersion\""),
        ReadErrorKind::Empty => false,
        _ => is_yaml || text.contains("rabbitmq.com/v1"),
    }
}

fn read_folder(path: &Path) -> Result<Vec<kubernetes::File>, String> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for file in folder::files(path)? {
        let text = match read(&file) {
            Ok(text) => text,
            // These are only looked at to be named.
            Err(_) if folder::has_extension(&file, &["tf", "sh"]) => continue,
            Err(cause) => return Err(cause),
        };
        bytes += text.len();
        if bytes > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(blame(
                path,
                format!("its files are together over the limit of {limit} MB"),
            ));
        }
        files.push(kubernetes::File { name: name(&file), text });
    }
    Ok(files)
}

fn read_manifests(
    path: &Path,
    files: &[kubernetes::File],
    judges_unopened: bool,
) -> Result<(Import, Places), String> {
    let clusters = CLUSTERS.get().map_or(&[][..], Vec::as_slice);
    let topology = kubernetes::read(files, kubernetes::Options { clusters, judges_unopened })
        .map_err(|error| error.describe(&name(path)))?;
    for unread in &topology.unread {
        warn(format!("passed over {}", unread.describe(&name(path))));
    }
    Ok((topology.import, topology.places))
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
