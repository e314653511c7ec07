//! Holds each exchange type's decisions in its own module.

use hoplab::topology::ExchangeType;
use std::fs;
use std::path::{Path, PathBuf};

const SRC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// The types' modules, and the enum's own file.
const MAY_BRANCH: [&str; 2] = ["exchange_types", "topology/exchange_type.rs"];

/// Where the name of a type is a string that means something else: a STOMP destination, a lesson.
const HAS_NAMESAKES: [&str; 2] = ["broker/stomp", "editor/lesson"];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => vec![path.into()],
        Err(_) => vec![],
    }
}

/// The code without comment lines, on one line and with single spaces.
fn flattened(text: &str) -> String {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Whether what stands between these two texts is compared or is a pattern, and no plain value.
fn is_tested(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(['&', '*', ' ']);
    let after = after.trim_start_matches([')', ' ']);
    let is_in_matches = before.rsplit_once("matches!(").is_some_and(|(_, inside)| {
        let mut depth = 1;
        inside.chars().all(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth > 0
        })
    });
    let after_tuple = after.trim_start_matches([',', '.', '_', ')', ' ']);
    is_in_matches
        || ["==", "!=", "== Some(", "!= Some(", " |"].iter().any(|start| before.ends_with(start))
        || ["==", "!=", "= ", "| ", "if "].iter().any(|end| after.starts_with(end))
        || after.starts_with("=>")
        || after.starts_with(',') && after_tuple.starts_with("=>") && !before.ends_with("=>")
}

/// The spellings that this code branches on.
fn branches(text: &str, spellings: &[String]) -> Vec<String> {
    let code = flattened(text);
    let mut found = Vec::new();
    for spelling in spellings {
        for (at, _) in code.match_indices(spelling) {
            if is_tested(&code[..at], &code[at + spelling.len()..]) {
                found.push(spelling.clone());
            }
        }
    }
    // These have no use as values. A plugin's type is made from its name.
    for spelling in ["ExchangeType::Other", "ExchangeType::*", "ExchangeType::{"] {
        if code.contains(spelling) {
            found.push(spelling.into());
        }
    }
    found
}

fn variants() -> Vec<String> {
    ExchangeType::BUILT_IN.iter().map(|kind| format!("ExchangeType::{kind:?}")).collect()
}

fn variants_and_names() -> Vec<String> {
    let names = ExchangeType::BUILT_IN.map(|kind| format!("{:?}", kind.as_str()));
    variants().into_iter().chain(names).collect()
}

#[test]
fn only_the_types_modules_branch_on_a_type() {
    let files = rust_files(Path::new(SRC));
    assert!(files.len() > 100, "the sources were not found");
    let mut offences = Vec::new();
    for file in files {
        let inside = file.strip_prefix(SRC).unwrap();
        let is_under = |places: &[&str]| places.iter().any(|place| inside.starts_with(place));
        if is_under(&MAY_BRANCH) {
            continue;
        }
        let spellings = if is_under(&HAS_NAMESAKES) { variants() } else { variants_and_names() };
        for spelling in branches(&fs::read_to_string(&file).unwrap(), &spellings) {
            offences.push(format!("{}: {spelling}", inside.display()));
        }
    }
    assert!(offences.is_empty(), "ask the type's `Rules` instead: {offences:#?}");
}

#[test]
fn the_scan_tells_a_branch_from_a_value() {
    let spellings = variants_and_names();
    for branch in [
        "match kind { ExchangeType::Topic => 1, _ => 2 }",
        "match kind { Some(ExchangeType::Topic) => 1, _ => 2 }",
        "match kind { ExchangeType::Fanout if key.is_empty() => 1, _ => 2 }",
        "match (kind, count) { (ExchangeType::Topic, _) => 1, _ => 2 }",
        "if *kind\n    == ExchangeType::Headers {}",
        "if kind != &ExchangeType::Fanout {}",
        "if ExchangeType::Direct == kind {}",
        "if let ExchangeType::Direct = kind {}",
        "matches!(kind_of(name), ExchangeType::Direct)",
        "matches!(kind, ExchangeType::Other(_))",
        "use ExchangeType::*;",
        "if kind.as_str() == \"topic\" {}",
        "matches!(name, \"direct\" | \"topic\")",
    ] {
        assert!(!branches(branch, &spellings).is_empty(), "missed: {branch}");
    }
    for value in [
        "Exchange::new(name, ExchangeType::Fanout)",
        "let kind = if is_aside { ExchangeType::Fanout } else { ExchangeType::Topic };",
        "match port { Port::Aside => ExchangeType::Fanout, _ => ExchangeType::Topic }",
        "if matches!(port, Port::Aside) { add(ExchangeType::Fanout) }",
        "// kind == ExchangeType::Topic",
    ] {
        assert_eq!(branches(value, &spellings), [""; 0], "in: {value}");
    }
}

#[test]
fn every_built_in_type_is_registered() {
    for kind in ExchangeType::BUILT_IN {
        assert!(kind.is_simulated(), "{kind:?}");
    }
    assert!(!ExchangeType::unknown().is_simulated());
}
