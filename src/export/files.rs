//! Names a download, so that it is never taken for a file of which it holds only a part.

use super::Format;
use crate::document::Document;
use crate::formats::Import;
use crate::formats::fields::{Fields, Object, list, parse_json};
use crate::topology::{Name, Value, fold_case};

/// The file that a document was opened from. Only this browser keeps it: no link or file holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// The file's name, or what stands in for it, such as "Pasted text".
    pub name: String,
    /// What it holds and the document does not, such as "2 users".
    pub left_out: Vec<String>,
    /// Whether it placed any node. Once opened, a document places all.
    pub has_positions: bool,
}

impl SourceFile {
    /// What to remember of the file of this name, which was read as `import`.
    pub fn of(name: &str, import: &Import) -> SourceFile {
        SourceFile {
            name: name.into(),
            left_out: import.left_out.iter().map(ToString::to_string).collect(),
            has_positions: import.document.vhosts.iter().any(|vhost| !vhost.places.is_empty()),
        }
    }

    /// As the browser stores it.
    pub fn to_json(&self) -> String {
        let left_out = list(self.left_out.iter().map(String::as_str));
        let object = Object::default()
            .with("name", &*self.name)
            .with("left_out", left_out)
            .with("has_positions", self.has_positions);
        Value::from(object).to_string()
    }

    /// `None` for text that [`SourceFile::to_json`] did not write.
    pub fn from_json(json: &str) -> Option<SourceFile> {
        let mut fields = Fields::of(parse_json(json).ok()?).ok()?;
        let left_out = fields.list("left_out").ok()?;
        Some(SourceFile {
            name: fields.text("name").ok()??,
            left_out: left_out.iter().filter_map(Value::as_text).map(String::from).collect(),
            has_positions: fields.flag("has_positions").ok()?,
        })
    }
}

/// What a download holds.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// The whole document, as JSON.
    Document,
    /// What a link would hold, as JSON. The text is [`Shared::lacks`](super::Shared::lacks).
    Excerpt(&'a str),
    /// An export. Some formats hold only the vhost of this name.
    Export(Format, &'a Name),
}

/// A part of a file that a download does not hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Lack {
    /// It was left out on opening. The text is one of [`SourceFile::left_out`].
    Unread(String),
    /// Other vhosts.
    Vhosts(Vec<Name>),
    /// What a link leaves out, in words.
    Unshared(String),
    /// Producers, consumers and STOMP clients.
    Clients,
    /// The messages that the author offers.
    Messages,
    /// What must hold of the routes.
    Expectations,
    /// Groups and notes.
    Annotations,
    /// Comments, which an export for a broker never holds.
    Comments,
    /// A lesson's steps, which it never holds either.
    Steps,
    /// Where the nodes are.
    Positions,
}

/// What a download is called, and what it lacks of the file that the document came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Download {
    /// The name of the file.
    pub name: String,
    /// Empty if the document came from no file.
    pub lacks: Vec<Lack>,
}

/// What a broker's export is called, and so what a diagram is called that began as one.
const BROKER_FILE: &str = "definitions.json";

impl Download {
    /// `source` is the file that the document was opened from, where that is known.
    pub fn of(content: Content, document: &Document, source: Option<&SourceFile>) -> Download {
        let (usual, suffix) = match content {
            Content::Document => (format!("{}.json", document.name()), "hoplab"),
            Content::Excerpt(_) => (format!("{}.json", document.name()), "shared"),
            Content::Export(format, _) => (format.file_name(document.name()), "export"),
        };
        let mut lacks = lacks_of_document(content, document);
        let Some(source) = source else {
            // It may have come by a link, from a file that this browser never saw.
            let is_saved_as_export =
                !matches!(content, Content::Export(..)) && is_same_name(&usual, BROKER_FILE);
            let is_part = matches!(content, Content::Excerpt(_)) && !lacks.is_empty();
            let name = if is_saved_as_export || is_part { suffixed(&usual, suffix) } else { usual };
            return Download { name, lacks: Vec::new() };
        };
        for (place, part) in source.left_out.iter().enumerate() {
            lacks.insert(place, Lack::Unread(part.clone()));
        }
        let drops_positions =
            matches!(content, Content::Export(Format::Definitions | Format::Text, _));
        if source.has_positions && drops_positions {
            lacks.push(Lack::Positions);
        }

        // `a-hoplab.json` was itself named so as not to replace `a.json`.
        let is_from_copy = ["hoplab", "shared", "export"]
            .iter()
            .any(|suffix| is_copy(&source.name, &usual, suffix));
        let is_at_risk = |name: &str| !lacks.is_empty() && is_same_name(name, &source.name);
        let mut name =
            if is_from_copy || is_at_risk(&usual) { suffixed(&usual, suffix) } else { usual };
        if is_at_risk(&name) {
            name = suffixed(&name, "2");
        }
        Download { name, lacks }
    }
}

fn lacks_of_document(content: Content, document: &Document) -> Vec<Lack> {
    let vhosts = &document.vhosts;
    let mut lacks = Vec::new();
    match content {
        Content::Document | Content::Excerpt("") => {}
        Content::Excerpt(parts) => lacks.push(Lack::Unshared(parts.into())),
        Content::Export(Format::Definitions, _) => {
            if vhosts.iter().any(|vhost| !vhost.clients.is_empty()) {
                lacks.push(Lack::Clients);
            }
            if vhosts.iter().any(|vhost| !vhost.messages.is_empty()) {
                lacks.push(Lack::Messages);
            }
            if vhosts.iter().any(|vhost| !vhost.expectations.is_empty()) {
                lacks.push(Lack::Expectations);
            }
            if vhosts.iter().any(|vhost| vhost.annotations().next().is_some()) {
                lacks.push(Lack::Annotations);
            }
            if document.has_comments() {
                lacks.push(Lack::Comments);
            }
            if !document.steps.is_empty() {
                lacks.push(Lack::Steps);
            }
        }
        Content::Export(Format::Text, _) => {}
        Content::Export(_, shown) => {
            let names = vhosts.iter().map(|vhost| vhost.name.clone());
            let others: Vec<Name> = names.filter(|name| name != shown).collect();
            if !others.is_empty() {
                lacks.push(Lack::Vhosts(others));
            }
        }
    }
    lacks
}

fn suffixed(name: &str, suffix: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    format!("{stem}-{suffix}.{extension}")
}

/// Also with a number after the suffix, such as a browser adds.
fn is_copy(name: &str, original: &str, suffix: &str) -> bool {
    let without_digits = |name: &str| letters(name).replace(|it: char| it.is_ascii_digit(), "");
    without_digits(name) == without_digits(&suffixed(original, suffix))
}

fn is_same_name(one: &str, other: &str) -> bool {
    letters(one) == letters(other)
}

/// File systems ignore case, and browsers replace punctuation in a download's name.
fn letters(name: &str) -> String {
    fold_case(name).chars().filter(|letter| letter.is_alphanumeric()).collect()
}
