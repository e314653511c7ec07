//! A scene as a Mermaid flowchart.

use super::{Scene, binding_text};
use crate::topology::Kind;
use std::fmt::Write;

/// More bindings than this between one pair are given as a count.
const MAX_KEYS: usize = 8;

/// Mermaid places the nodes itself.
pub fn write(scene: &Scene) -> String {
    let mut text = String::from("flowchart LR\n");
    for (number, node) in scene.nodes.values().enumerate() {
        let (open, close) = match node.id.kind {
            Kind::Exchange => ("{{", "}}"),
            Kind::Queue => ("[", "]"),
            _ => ("([", "])"),
        };
        _ = writeln!(
            text,
            "    n{number}{open}{}{close}",
            label(&[node.id.title().into(), node.caption.clone()])
        );
        if node.ghost.is_some() {
            _ = writeln!(text, "    style n{number} stroke-dasharray: 5 4");
        }
    }
    for edge in scene.edges.values() {
        let [from, to] =
            [&edge.id.from, &edge.id.to].map(|id| scene.nodes.get_index_of(id).unwrap_or_default());
        let kind = scene.type_of(&edge.id.from.name);
        let lines: Vec<String> = match edge.bindings.len() {
            1..=MAX_KEYS if !edge.labels.is_empty() => {
                edge.bindings.iter().map(|it| binding_text(it, kind)).collect()
            }
            _ => edge.labels.iter().map(|it| it.text.clone()).collect(),
        };
        let on_arrow =
            if lines.is_empty() { String::new() } else { format!("|{}|", label(&lines)) };
        _ = writeln!(
            text,
            "    n{from} {}{on_arrow} n{to}",
            if edge.id.link.is_dashed() { "-.->" } else { "-->" }
        );
    }
    text
}

/// Mermaid reads labels as Markdown and HTML, so all punctuation that could mean anything there
/// is written as an entity.
fn label(lines: &[String]) -> String {
    let escaped = lines.iter().filter(|line| !line.is_empty()).map(|line| {
        let is_safe = |at: usize, letter: char| {
            let (before, after) = line.split_at(at);
            match letter {
                // Mermaid takes a whole line that has "direction TB" anywhere for that statement.
                ' ' => at > 0 && !before.ends_with("direction"),
                '-' | '(' | ')' | ',' | '·' => at > 0,
                '.' => at > 0 && !after.starts_with(". "),
                '_' => {
                    before.ends_with(char::is_alphanumeric)
                        && after[1..].starts_with(char::is_alphanumeric)
                }
                _ => letter.is_alphanumeric(),
            }
        };
        line.char_indices()
            .map(|(at, letter)| (at, super::visible(letter)))
            .map(|(at, letter)| {
                if is_safe(at, letter) { letter.into() } else { format!("#{};", u32::from(letter)) }
            })
            .collect::<String>()
    });
    format!("\"{}\"", escaped.collect::<Vec<_>>().join("<br>"))
}
