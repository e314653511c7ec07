//! A scene as a Mermaid flowchart.

use super::captions::ANY_KEY;
use super::{Edge, Node, Scene, binding_text};
use crate::topology::{Kind, Link};
use std::fmt::Write;

/// More bindings than this between one pair are given as a count.
const MAX_KEYS: usize = 8;

/// Mermaid places the nodes itself.
pub fn write(scene: &Scene) -> String {
    let number = |id| scene.nodes.get_index_of(id).unwrap_or_default();
    let mut text = String::from("flowchart LR\n");
    for node in scene.nodes.values().filter(|node| !node.is_heading()) {
        write_node(&mut text, number(&node.id), node);
    }
    for heading in scene.nodes.values().filter(|node| node.is_heading()) {
        let title = label(std::slice::from_ref(&heading.title));
        _ = writeln!(text, "    subgraph n{}[{title}]", number(&heading.id));
        for member in heading.group.iter().flat_map(|group| &group.members) {
            _ = writeln!(text, "        n{}", number(member));
        }
        text += "    end\n";
    }
    for edge in scene.edges.values() {
        let arrow = match edge.id.link {
            Link::Note => "-.-",
            link if link.is_dashed() => "-.->",
            _ => "-->",
        };
        let lines = lines_on(edge, scene);
        let words = if lines.is_empty() { String::new() } else { format!("|{}|", label(&lines)) };
        let (from, to) = (number(&edge.id.from), number(&edge.id.to));
        _ = writeln!(text, "    n{from} {arrow}{words} n{to}");
    }
    text
}

fn write_node(text: &mut String, number: usize, node: &Node) {
    let (open, close) = match node.id.kind {
        Kind::Exchange => ("{{", "}}"),
        Kind::Queue => ("[", "]"),
        Kind::Group => ("[[", "]]"),
        Kind::Note => (">", "]"),
        Kind::Shovel | Kind::Upstream => ("[/", "/]"),
        Kind::Producer | Kind::Consumer | Kind::Stomp => ("([", "])"),
    };
    let lines = match node.id.kind {
        Kind::Note => node.title.lines().map(String::from).collect(),
        Kind::Consumer => vec![node.title.clone(), node.caption.clone()],
        _ => vec![node.id.title().into(), node.caption.clone()],
    };
    _ = writeln!(text, "    n{number}{open}{}{close}", label(&lines));
    if node.ghost.is_some() {
        _ = writeln!(text, "    style n{number} stroke-dasharray: 5 4");
    }
}

fn lines_on(edge: &Edge, scene: &Scene) -> Vec<String> {
    if edge.bindings.len() > MAX_KEYS {
        return vec![format!("{} bindings", edge.bindings.len())];
    }
    let mut lines = Vec::new();
    for binding in &edge.bindings {
        lines.push(binding_text(binding, scene.type_of(&binding.source)));
    }
    if lines == [ANY_KEY] {
        lines.clear();
    } else if lines.is_empty() {
        lines.extend(edge.plain_text().map(String::from));
    }
    lines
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
