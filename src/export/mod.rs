//! Taking a document elsewhere: as a file in some format, a link, or part of a page.

mod animation;
mod credentials;
mod excerpt;
mod files;
mod hosting;
mod narrowing;
mod preview;
mod shared;
mod snippets;
mod view;
pub mod wording;

pub use animation::Animation;
pub use excerpt::{Credential, Excerpt, Focusing, Owner, Scope};
pub use files::{Content, Download, Lack, SourceFile};
pub use narrowing::narrowed;
pub use shared::{Choices, Shared};
pub use snippets::{Snippets, Styling, fill_iframe};
pub use view::{read_view, write_view};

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
    format!("{:#}\n", json.into())
}
