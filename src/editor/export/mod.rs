//! The document in other forms. Pictures are made from the scene, and so live here.

mod credentials;
mod excerpt;
mod files;
mod mermaid;
mod snippets;
mod svg;
pub(super) mod wording;

pub use excerpt::{Credential, Excerpt, Owner, Scope};
pub use files::{Content, Download, Lack, SourceFile};
pub use snippets::{Snippets, iframe};

use super::Editor;
use crate::formats::{code, definitions, text};
use crate::topology::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Definitions,
    Text,
    Mermaid,
    Svg,
    Java,
    Python,
}

impl Format {
    /// Each with its name and its label.
    pub const ALL: [(Format, &str, &str); 6] = [
        (Format::Definitions, "definitions", "definitions.json, for a broker"),
        (Format::Svg, "svg", "Picture: SVG or PNG"),
        (Format::Mermaid, "mermaid", "Mermaid diagram"),
        (Format::Java, "java", "Java, with amqp-client"),
        (Format::Python, "python", "Python, with pika"),
        (Format::Text, "text", "Hoplab's text form"),
    ];

    pub fn named(name: &str) -> Option<Format> {
        Format::ALL.into_iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0)
    }

    fn file_name(self, title: &str) -> String {
        match self {
            Format::Definitions => "definitions.json".into(),
            Format::Java => "Topology.java".into(),
            Format::Python => "topology.py".into(),
            Format::Text => format!("{title}.hoplab"),
            Format::Mermaid => format!("{title}.mmd"),
            Format::Svg => format!("{title}.svg"),
        }
    }
}

pub fn pretty(json: impl Into<Value>) -> String {
    serde_json::to_string_pretty(&json.into()).unwrap_or_default() + "\n"
}

/// XML cannot hold most control characters at all, so they become their pictures.
fn visible(letter: char) -> char {
    match letter {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(' '),
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => letter,
    }
}

impl Editor {
    /// Definitions and text hold every vhost, and the others the one on show.
    pub fn export(&self, format: Format) -> String {
        match format {
            Format::Definitions => pretty(definitions::write_for_broker(self.document())),
            Format::Text => text::write(self.document()),
            Format::Mermaid => mermaid::write(&self.scene),
            Format::Svg => svg::write(&self.scene, self.document().name()),
            Format::Java => code::java(self.vhost()),
            Format::Python => code::python(self.vhost()),
        }
    }
}
