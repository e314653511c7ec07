//! What a writer pastes into a page to show a diagram there.

use super::Excerpt;
use crate::formats::{self, ReadError, text};
use crate::topology::{Table, Value};

/// The height of an iframe for which none is chosen. It cannot follow its diagram.
pub(super) const IFRAME_HEIGHT: u32 = 440;
/// Holds the place of an iframe's fragment. An escaped address has no line break.
const FRAGMENT: char = '\n';

/// The attributes `theme`, `height` and `autoplay`, as the Embed dialog's fields give them.
#[derive(Clone, Debug, Default)]
pub struct Styling(pub Table);

impl Styling {
    pub(super) fn height(&self) -> Option<u32> {
        self.0.get("height")?.text().parse().ok()
    }

    /// Those that are set, as in `theme=dark`, with each value between `quote`s.
    pub(super) fn words(&self, quote: &str) -> Vec<String> {
        let theme =
            self.0.get("theme").map(Value::text).filter(|it| ["light", "dark"].contains(it));
        let mut words = Vec::new();
        words.extend(theme.map(|theme| format!("theme={quote}{theme}{quote}")));
        words.extend(self.height().map(|height| format!("height={quote}{height}{quote}")));
        words.extend(self.0.get("autoplay").is_some_and(Value::flag).then(|| "autoplay".into()));
        words
    }

    /// The words, each after a space.
    fn suffix(&self, quote: &str) -> String {
        self.words(quote).iter().map(|word| format!(" {word}")).collect()
    }
}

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
        Snippets::styled(excerpt, site, &Styling::default())
    }

    /// The same, with attributes of the writer's choice.
    pub fn styled(excerpt: &Excerpt, site: &str, styling: &Styling) -> Result<Snippets, ReadError> {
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
        // Some Markdown readers take only known tags for HTML. The `<pre>` keeps the lines apart,
        // both from a host that collapses white space and for a reader whose script did not load.
        let (styled, text) = (styling.suffix("\""), inert(&source));
        let element =
            format!("<div><hop-lab{attributes}{styled}><pre>\n{text}</pre></hop-lab></div>");
        let script = format!("{}hoplab.js", escaped_attribute(site));
        // Blank lines tell which statement a comment belongs to.
        let block =
            fenced(if document.has_comments() { &whole } else { &source }, &styling.suffix(""));
        Ok(Snippets {
            html: format!("<script type=\"module\" src=\"{script}\"></script>\n{element}"),
            // Not every name can be a word after a fence. A block that
            // holds only what is in focus needs none.
            markdown: if attributes.is_empty() || excerpt.is_narrowed { block } else { element },
        })
    }
}

/// An iframe whose address still lacks its fragment. The browser packs that.
pub(super) fn iframe(site: &str, styling: &Styling) -> String {
    let mut words = styling.words("");
    words.retain(|word| !word.starts_with("height="));
    let query = if words.is_empty() { String::new() } else { format!("?{}", words.join("&")) };
    format!(
        "<iframe src=\"{}#{FRAGMENT}\" title=\"RabbitMQ diagram\" width=\"100%\" height=\"{}\" \
         frameborder=\"0\" loading=\"lazy\"></iframe>",
        escaped_attribute(&format!("{site}embed.html{query}")),
        styling.height().unwrap_or(IFRAME_HEIGHT)
    )
}

/// Completes [`Shared::iframe`](super::Shared::iframe) with what a link has after its `#`.
pub fn fill_iframe(iframe: &str, fragment: &str) -> String {
    iframe.replace(FRAGMENT, &fragment.replace('&', "&amp;"))
}

fn fenced(source: &str, words: &str) -> String {
    let longest_run = source.split(|letter| letter != '`').map(str::len).fold(2, usize::max);
    let fence = "`".repeat(longest_run + 1);
    format!("{fence}hoplab{words}\n{source}{fence}")
}

/// HTML that stays as it is in a host that reads Markdown or a template within tags, as MDX and
/// Vue do. A mark that has no partner, and an underscore within a word, are left readable.
fn inert(text: &str) -> String {
    let text = escaped(text);
    let paired = ['*', '`', '~', '$'].map(|mark| text.matches(mark).nth(1).map(|_| mark));
    let mut safe = String::new();
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let is_markup = match letter {
            '{' => true,
            '_' => {
                !before.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            '\\' => after.starts_with(|next: char| next.is_ascii_punctuation()),
            ']' => after.starts_with('('),
            _ => paired.contains(&Some(letter)),
        };
        if is_markup {
            safe += &format!("&#{};", u32::from(letter));
        } else {
            safe.push(letter);
        }
    }
    safe
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn escaped_attribute(text: &str) -> String {
    escaped(text).replace('"', "&quot;").replace('\n', "&#10;").replace('\r', "&#13;")
}
