//! Reads examples out of the project's Markdown. A page is named by its path from the root.

use std::fs;
use std::path::Path;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn read(page: &str) -> &'static str {
    fs::read_to_string(root().join(page)).expect(page).leak()
}

/// The prose of a page, and the language and the text of each fenced block.
pub fn split(page: &str) -> (String, Vec<(&'static str, &'static str)>) {
    let (mut rest, mut prose, mut blocks) = (read(page), String::new(), Vec::new());
    while let Some(start) = rest.find("\n```") {
        prose += &rest[..start];
        let (opening, body) = rest[start + 1..].split_once('\n').unwrap();
        let language = opening.trim_start_matches('`');
        let closing = format!("\n{}\n", &opening[..opening.len() - language.len()]);
        let end = body.find(&closing).unwrap_or_else(|| panic!("{page}: a block has no end"));
        blocks.push((language, &body[..=end]));
        rest = &body[end + closing.len() - 1..];
    }
    (prose + rest, blocks)
}

/// The page's blocks in this language, of which there is at least one.
pub fn examples(page: &str, language: &str) -> Vec<&'static str> {
    let blocks = split(page).1.into_iter().filter(|it| it.0 == language);
    let found: Vec<_> = blocks.map(|it| it.1).collect();
    assert!(!found.is_empty(), "{page} has no block of {language}");
    found
}

/// The cells of each row of the table that has this first line.
pub fn table(page: &str, head: &str) -> Vec<Vec<&'static str>> {
    let lines = read(page).lines().skip_while(|it| *it != head).skip(2);
    let rows = lines.map_while(|it| it.strip_prefix("| ")?.strip_suffix(" |"));
    rows.map(|it| it.split(" | ").collect()).collect()
}
