//! Holds the order of the modules that `lib.rs` declares.

use std::fs;
use std::path::{Path, PathBuf};

const SRC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn modules() -> Vec<String> {
    let lib = fs::read_to_string(Path::new(SRC).join("lib.rs")).unwrap();
    let names = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    names.map(String::from).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => vec![path.into()],
        Err(_) => vec![],
    }
}

/// Each file of a module, and its text without comment lines.
fn sources(module: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(SRC).join(module);
    let files = rust_files(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
    let read = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let code: Vec<_> = text.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
        (file, code.join("\n"))
    };
    files.into_iter().map(read).collect()
}

#[test]
fn each_module_uses_only_those_declared_before_it() {
    let modules = modules();
    assert!(modules.len() > 5, "lib.rs was not understood: {modules:?}");
    for (position, module) in modules.iter().enumerate() {
        for (file, code) in sources(module) {
            let inside = file.strip_prefix(SRC).unwrap();
            let depth = inside.components().count() - usize::from(file.ends_with("mod.rs"));
            let file = inside.display();
            assert!(!code.contains(&"super::".repeat(depth)), "{file}: say crate:: instead");
            for path in code.split("crate::").skip(1) {
                let used = path.split(|it: char| !it.is_alphanumeric() && it != '_').next();
                let used = used.unwrap_or_default();
                assert!(!used.is_empty(), "{file}: give each module its own `use crate::` line");
                let is_later = modules[position + 1..].iter().any(|later| later == used);
                assert!(!is_later, "{file} uses {used}, which is declared after {module}");
            }
        }
    }
}

#[test]
fn only_the_ui_knows_the_outside_world() {
    let outside =
        ["std::fs", "std::time", "std::env", "std::net", "web_sys", "js_sys", "gloo::", "yew::"];
    for (file, code) in modules().iter().filter(|it| *it != "ui").flat_map(|it| sources(it)) {
        let used = outside.iter().find(|name| code.contains(*name));
        assert_eq!(used, None, "in {}", file.display());
    }
}
