//! What a writer pastes into a page to show a diagram there.

use super::Excerpt;
use crate::formats::{self, ReadError, text};

/// An excerpt in the text form, wrapped for a page.
#[derive(Clone, Debug)]
pub struct Snippets {
    /// For any page, with its script tag.
    pub html: String,
    /// For a docs site whose pages have the script.
    pub markdown: String,
}

impl Snippets {
    /// `site` is the address of the playground, ending in a slash.
    pub fn of(excerpt: &Excerpt, site: &str) -> Result<Snippets, ReadError> {
        let document = formats::read_document(&excerpt.json)?;
        let whole = text::write(&document);
        // A blank line would end a block of HTML in Markdown.
        let source = whole.replace("\n\n", "\n");
        let mut attributes = String::new();
        if document.main_vhost() != 0 {
            attributes += &format!(" vhost=\"{}\"", escaped_attribute(&document.vhosts[0].name));
        }
        if let Some(focus) = &excerpt.focus {
            attributes += &format!(" focus=\"{}\"", escaped_attribute(focus));
        }
        // Some Markdown readers take only known tags for HTML, and would make emphasis of a `*`.
        let element = format!("<div><hop-lab{attributes}>\n{}</hop-lab></div>", escaped(&source));
        let script = format!("{}hoplab.js", escaped_attribute(site));
        // Blank lines tell which statement a comment belongs to.
        let block = fenced(if document.has_comments() { &whole } else { &source });
        Ok(Snippets {
            html: format!("<script type=\"module\" src=\"{script}\"></script>\n{element}"),
            // Each kind of docs site has its own way to give a fenced block attributes. One that
            // holds only what is in focus needs none.
            markdown: if attributes.is_empty() || excerpt.is_narrowed { block } else { element },
        })
    }
}

/// `fragment` is what a link has after its `#`.
pub fn iframe(site: &str, fragment: &str) -> String {
    format!(
        "<iframe src=\"{}\" title=\"RabbitMQ diagram\" width=\"100%\" height=\"440\" \
         frameborder=\"0\" loading=\"lazy\"></iframe>",
        escaped_attribute(&format!("{site}embed.html#{fragment}"))
    )
}

fn fenced(source: &str) -> String {
    let longest_run = source.split(|letter| letter != '`').map(str::len).fold(2, usize::max);
    let fence = "`".repeat(longest_run + 1);
    format!("{fence}hoplab\n{source}{fence}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn escaped_attribute(text: &str) -> String {
    escaped(text).replace('"', "&quot;").replace('\n', "&#10;").replace('\r', "&#13;")
}
