//! Reads a file, a folder, or standard input for `-`.

use super::folder;
use super::output::warn;
use encoding_rs::{Encoding, UTF_8};
use hoplab::document::Document;
use hoplab::formats::definitions::judge_unopened;
use hoplab::formats::kubernetes::{self, Places};
use hoplab::formats::{
    Import, Note, ReadError, ReadErrorKind, foreign, import_file, is_json, limits,
};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

/// What `--cluster` names. It holds for every input of a call.
pub static CLUSTERS: OnceLock<Vec<String>> = OnceLock::new();

/// What a file is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Text,
    /// JSON with the `hoplab` key.
    Saved,
    /// Any other definitions file, or resources for Kubernetes.
    Foreign,
}

/// A document, and what `diff` must know of the file that it came from.
pub struct Source {
    pub name: String,
    pub import: Import,
    pub places: Places,
    pub form: Form,
    /// If not, it has one vhost, which is `/` for want of a name.
    pub names_vhost: bool,
}

impl Source {
    pub fn open(path: &Path) -> Result<Source, String> {
        load(path, false)
    }

    /// `text` is that of a file which is itself the document.
    fn new(path: &Path, import: Import, places: Places, text: Option<&str>) -> Source {
        let is_saved = |text: &str| {
            text.contains("\"hoplab\"")
                && serde_json::from_str::<serde_json::Value>(text)
                    .is_ok_and(|it| it.get("hoplab").is_some())
        };
        let opens_vhost = |line: &str| {
            line.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case("vhost"))
        };
        let has_home = !import.notes.iter().any(|note| matches!(note, Note::WithoutVhost(_)));
        let (form, names_vhost) = match text {
            Some(text) if !is_json(text) => (Form::Text, text.lines().any(opens_vhost)),
            Some(text) if is_saved(text) => (Form::Saved, has_home),
            _ => (Form::Foreign, has_home),
        };
        let names_vhost = names_vhost || import.document.vhosts.len() > 1;
        Source { name: name(path), import, places, form, names_vhost }
    }
}

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<String, String> {
    Ok(decode(path).map_err(|cause| blame(path, cause))?.0)
}

/// For `check`: the document, and all that was noticed in reading it. A definitions file that
/// cannot be opened may still get a verdict.
pub fn import(path: &Path) -> Result<(Import, Places), String> {
    load(path, true).map(|it| (it.import, it.places))
}

pub fn document(path: &Path) -> Result<Document, String> {
    Ok(Source::open(path)?.import.document)
}

/// All that is merged or left out goes to standard error, since the output will lack it.
pub fn document_to_convert(path: &Path) -> Result<Document, String> {
    let import = Source::open(path)?.import;
    for note in &import.notes {
        warn(blame(path, note));
    }
    Ok(import.document)
}

fn load(path: &Path, judges_unopened: bool) -> Result<Source, String> {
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
    Ok(Source::new(path, import, Places::default(), Some(&text)))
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
        if folder::has_extension(&file, &[folder::TEXT_FORM]) {
            let cause = "this is Hoplab's text form, which is not read as part of a folder. \
                Name the file itself.";
            warn(format!("passed over {}", blame(&file, cause)));
            continue;
        }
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
) -> Result<Source, String> {
    let clusters = CLUSTERS.get().map_or(&[][..], Vec::as_slice);
    let topology = kubernetes::read(files, kubernetes::Options { clusters, judges_unopened })
        .map_err(|error| error.describe(&name(path)))?;
    for unread in &topology.unread {
        warn(format!("passed over {}", unread.describe(&name(path))));
    }
    Ok(Source::new(path, topology.import, topology.places, None))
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
