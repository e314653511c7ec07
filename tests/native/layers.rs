//! Holds the order of the modules that `lib.rs` and `editor/mod.rs` declare.

use std::fs;
use std::path::{Path, PathBuf};

const SRC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// Without comment lines.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    lines.join("\n")
}

/// Those that a file declares, in order.
fn modules(file: &str) -> Vec<String> {
    let code = code_of(&Path::new(SRC).join(file));
    let names = code
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let names: Vec<_> = names.map(String::from).collect();
    assert!(names.len() > 5, "{file} was not understood: {names:?}");
    names
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.is_file() && path.extension() == Some("rs".as_ref()) => vec![path.into()],
        Err(_) => vec![],
    }
}

/// Each file of a module, from `src`, and its code.
fn sources(module: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(SRC).join(module);
    let files = [rust_files(&folder), rust_files(&folder.with_extension("rs"))].concat();
    assert!(!files.is_empty(), "{module} has no files");
    files.iter().map(|file| (file.strip_prefix(SRC).unwrap().into(), code_of(file))).collect()
}

/// How many `super::` lead from a file to the crate's root.
fn depth(file: &Path) -> usize {
    file.components().count() - usize::from(file.ends_with("mod.rs"))
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// The name after each `prefix`. Where a list in braces follows, all the names in it.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for path in code.split(prefix).skip(1) {
        if path.starts_with('{') {
            names.extend(words(path.split(';').next().unwrap()));
        } else {
            names.extend(words(path).next());
        }
    }
    names
}

#[test]
fn each_module_uses_only_those_declared_before_it() {
    let modules = modules("lib.rs");
    for (position, module) in modules.iter().enumerate() {
        for (file, code) in sources(module) {
            let to_root = "super::".repeat(depth(&file));
            let file = file.display();
            assert!(!code.contains(&to_root), "{file}: say crate:: instead");
            assert!(!code.contains("crate::{"), "{file}: give each module its own `use` line");
            for used in names_after("crate::", &code) {
                let is_later = modules[position + 1..].iter().any(|later| later == used);
                assert!(!is_later, "{file} uses {used}, which is declared after {module}");
            }
        }
    }
}

#[test]
fn the_player_knows_nothing_of_the_editor() {
    let modules = modules("lib.rs");
    let order = [
        "playback", "scene", "export", "jobs", "form", "player", "still", "library", "editor", "ui",
    ];
    assert_eq!(modules[modules.len() - order.len()..], order);
    for (file, code) in [sources("player"), sources("bin/hoplab-player")].concat() {
        let used = words(&code).find(|word| ["editor", "Editor", "library"].contains(word));
        assert_eq!(used, None, "in {}", file.display());
    }
}

#[test]
fn each_part_of_the_editor_uses_only_those_declared_before_it() {
    let parts = modules("editor/mod.rs");
    let root = code_of(&Path::new(SRC).join("editor/mod.rs"));
    // The messages name what every part works with.
    for (position, part) in parts.iter().enumerate().filter(|(_, part)| *part != "messages") {
        let mut later: Vec<&str> = parts[position + 1..].iter().map(String::as_str).collect();
        // What the root imports from a part can be reached through the root.
        for name in later.clone() {
            later.extend(names_after(&format!("use {name}::"), &root));
        }
        if !["commands", "update"].contains(&part.as_str()) {
            later.push("Editor");
        }
        for (file, code) in sources(&format!("editor/{part}")) {
            let code = code.replace(&"super::".repeat(depth(&file) - 1), "crate::editor::");
            for used in names_after("crate::editor::", &code) {
                let is_later = !used.is_empty() && later.contains(&used);
                assert!(!is_later, "{} uses {used}, which comes after {part}", file.display());
            }
        }
    }
}

#[test]
fn the_editors_own_methods_stand_in_at_most_three_files() {
    let mut files = [sources("editor"), sources("ui")].concat();
    files.retain(|(_, code)| code.contains("impl Editor ") || code.contains(" for Editor "));
    let files: Vec<_> = files.into_iter().map(|(file, _)| file).collect();
    assert!((1..=3).contains(&files.len()), "{files:?}");
}

#[test]
fn only_the_ui_knows_the_outside_world() {
    let outside =
        ["std::fs", "std::time", "std::env", "std::net", "web_sys", "js_sys", "gloo::", "yew::"];
    for module in modules("lib.rs").iter().filter(|module| *module != "ui") {
        for (file, code) in sources(module) {
            let used = outside.iter().find(|name| code.contains(*name));
            assert_eq!(used, None, "in {}", file.display());
        }
    }
}
