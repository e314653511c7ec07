//! Everything that is read from or written as text.

mod clients;
pub mod code;
pub mod definitions;
mod duplicates;
mod entities;
pub mod error;
pub mod fields;
pub mod foreign;
pub mod frames;
mod judgement;
pub mod keys;
#[cfg(feature = "cli")]
pub mod kubernetes;
pub mod limits;
mod note;
mod remarks;
pub mod reports;
pub mod script;
pub mod text;
mod unusable;
mod wording;

pub use error::{ReadError, ReadErrorKind};
pub use judgement::Judgement;
pub use note::{EntryKind, LeftOut, Note};
pub use unusable::unusable;

use crate::analysis::Finding;
use crate::document::Document;
use crate::topology::{Message, Name};

/// A document, and what else its source had to say.
#[derive(Debug)]
pub struct Import {
    /// The topology that was read.
    pub document: Document,
    /// A short summary, for whoever opens the file.
    pub notes: Vec<Note>,
    /// For a definitions file, whether RabbitMQ accepts it over HTTP.
    pub imports: Option<bool>,
    /// What is wrong with the file, and cannot be seen in the document. Each has its vhost's name.
    pub findings: Vec<(Name, Finding)>,
    /// What the file has and the document lacks, such as "3 users".
    pub left_out: Vec<LeftOut>,
}

impl From<Document> for Import {
    fn from(document: Document) -> Import {
        Import {
            document,
            notes: Vec::new(),
            imports: None,
            findings: Vec::new(),
            left_out: Vec::new(),
        }
    }
}

/// Reads a document in either of its forms, JSON or text.
pub fn import(source: &str) -> Result<Import, ReadError> {
    import_with(source, definitions::read, text::read_file)
        .map_err(|error| or_foreign(error, source))
}

/// As [`import`], with no verdict and no findings. The editor gets those as a [`Judgement`].
pub fn import_unjudged(source: &str) -> Result<Import, ReadError> {
    import_with(source, definitions::read_before_judging, text::read_unjudged)
        .map_err(|error| or_foreign(error, source))
}

fn or_foreign(error: ReadError, source: &str) -> ReadError {
    foreign::refusal(source).map_or(error, |it| ReadErrorKind::Foreign(it).into())
}

/// As [`import`], with no findings and no lesson. The player needs neither, so its wasm lacks their code.
pub fn import_diagram(source: &str) -> Result<Import, ReadError> {
    import_with(source, definitions::read_diagram, text::read_diagram)
}

/// One of the functions that read a document.
pub type Reader = fn(&str) -> Result<Import, ReadError>;

fn import_with(source: &str, read_json: Reader, read_text: Reader) -> Result<Import, ReadError> {
    limits::check_file_size(source.len())?;
    let source = without_bom(source);
    if is_json(source) {
        return read_json(source);
    }
    read_text(source).map_err(|error| json_after_text(source).unwrap_or(error))
}

/// Whether it is to be read as JSON, and not as the text form.
pub fn is_json(source: &str) -> bool {
    without_bom(source).trim_start().starts_with(['{', '['])
}

/// A comment, a Markdown fence or a tool's output often comes along with JSON.
fn json_after_text(source: &str) -> Option<ReadError> {
    let line = source.lines().position(|line| line.starts_with('{'))? + 1;
    Some(ReadError::at(line, 1, ReadErrorKind::JsonAfterText))
}

/// As `import`, but a file with nothing in it is more likely a failed export than a blank canvas.
pub fn import_file(source: &str) -> Result<Import, ReadError> {
    refuse_empty(source).and_then(|()| import(source))
}

/// As [`import_file`], with no verdict and no findings.
pub fn import_file_unjudged(source: &str) -> Result<Import, ReadError> {
    refuse_empty(source).and_then(|()| import_unjudged(source))
}

fn refuse_empty(source: &str) -> Result<(), ReadError> {
    if without_bom(source).trim_start().is_empty() && source.len() <= limits::FILE_BYTES {
        return Err(ReadErrorKind::Empty.into());
    }
    Ok(())
}

/// For a caller that shows no findings, so text that declares a name twice is refused.
pub fn read_document(source: &str) -> Result<Document, ReadError> {
    import_with(source, definitions::read_unjudged, text::read).map(|it| it.document)
}

/// The opposite of [`read_message`].
pub fn write_message(message: &Message) -> String {
    crate::topology::Value::from(fields::Object::default().message(message)).to_string()
}

/// Reads `{"exchange", "routing_key", "headers", "body", …}`.
pub fn read_message(json: &str) -> Result<Message, ReadError> {
    let mut fields = fields::Fields::of(fields::parse_json(json)?)?;
    let message = fields.message()?;
    fields.finish()?;
    Ok(message)
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
