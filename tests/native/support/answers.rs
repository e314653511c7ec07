//! Answers as text, from the Why panel and the command line.

use crate::cli::hoplab;
use hoplab::editor::{Editor, Tab};
use hoplab::form::{Content, Row};

/// All the words of the Why panel.
pub fn why(editor: &Editor) -> String {
    let mut lines = Vec::new();
    for section in editor.sections(Tab::Why) {
        lines.push(section.title);
        for row in section.rows {
            match row {
                Row::Content(Content::Note(_, text) | Content::Text(text)) => lines.push(text),
                Row::Card(card) => {
                    lines.extend(card.cells.iter().map(|it| format!("{} {}", it.wanted, it.found)));
                    lines
                        .push(format!("{} {} {} {}", card.mark, card.title, card.aside, card.text));
                }
                _ => {}
            }
        }
    }
    lines.join("\n")
}

#[track_caller]
pub fn has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "“{phrase}” is not in:\n{text}");
    }
}

/// What `hoplab route` prints for a message to the exchange `x`.
pub fn route(document: &str, options: &str) -> String {
    let (status, text, errors) = hoplab(&format!("route - --exchange x {options}"), document);
    assert_eq!(status, 0, "{errors}");
    text
}
