//! Taking a document elsewhere: as a file in some format, a link, or part of a page.

mod credentials;
mod excerpt;
mod files;
mod narrowing;
mod snippets;
pub mod wording;

pub use excerpt::{Credential, Excerpt, Focusing, Owner, Scope};
pub use files::{Content, Download, Lack, SourceFile};
pub use narrowing::narrowed;
pub use snippets::{Snippets, iframe};

use crate::document::{Document, Vhost};
use crate::formats::{definitions, text};
use crate::jobs::{Job, Task};
use crate::scene::{Scene, mermaid, svg};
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

/// An export, or the way to it.
pub enum Written {
    /// The text.
    Now(String),
    /// The job whose answer is the text.
    Later(Job),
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

    /// Definitions and text hold the whole document. The others hold one vhost, or its picture.
    pub fn write(self, document: &Document, vhost: &Vhost, picture: &dyn Fn() -> Scene) -> Written {
        let program = |task| {
            let source = definitions::write(document).to_string();
            Written::Later(Job { task, inputs: vec![source, vhost.name.to_string()] })
        };
        let text = match self {
            Format::Definitions => pretty(definitions::write_for_broker(document)),
            Format::Text => text::write(document),
            Format::Mermaid => mermaid::write(&picture()),
            Format::Svg => svg::write(&picture(), document.name()),
            Format::Java => return program(Task::Java),
            Format::Python => return program(Task::Python),
        };
        Written::Now(text)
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
    format!("{:#}\n", json.into())
}
