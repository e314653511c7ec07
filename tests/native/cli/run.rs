//! `hoplab run`, as a process.

use super::call;
use serde_json::{Value, json};

const CASE: &str = concat!(
    r#"{"steps": [{"op": "declare_queue", "name": "订单"},"#,
    r#"{"op": "publish", "routing_key": "订单", "body": "m"},"#,
    r#"{"op": "purge", "queue": "missing"}]}"#
);

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    results: Vec<Value>,
    errors: String,
}

fn hoplab(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let (status, results, errors) = call(arguments, input);
    let results = results.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    Run { status, results, errors }
}

fn success(cases: usize) -> Run {
    let result = json!({
        "steps": [{}, {}, {"error": 404}],
        "queues": {"订单": [{"body": "m", "exchange": "", "routing_key": "订单"}]},
    });
    Run { status: 0, results: vec![result; cases], errors: String::new() }
}

#[test]
fn each_line_of_standard_input_runs_on_a_fresh_broker() {
    for arguments in [&["run"][..], &["run", "-"]] {
        assert_eq!(hoplab(arguments, format!("{CASE}\n\n{CASE}")), success(2));
    }
}

#[test]
fn a_file_of_the_corpus_runs_as_it_is() {
    let recorded = include_str!("../../conformance/cases/basics.jsonl").lines();
    let recorded = recorded.map(|it| serde_json::from_str::<Value>(it).unwrap()["expect"].take());
    let run = hoplab(&["run", "tests/conformance/cases/basics.jsonl"], "");
    assert_eq!((run.status, run.results), (0, recorded.collect()));
}

#[test]
fn files_from_windows_are_read() {
    let text = format!("\u{feff}{CASE}\r\n{CASE}\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(hoplab(&["run"], text), success(2));
    assert_eq!(hoplab(&["run"], utf16), success(2));
}

#[test]
fn an_unusable_line_is_named_and_gives_status_2() {
    let lines: [(&[u8], &str); 7] = [
        (br#"{"steps": [}"#, "column 12: not valid JSON"),
        (b"{\n  \"steps\": []\n}", "one whole JSON case on each line"),
        (br#"{"step": []}"#, "“steps”"),
        (br#"{"steps": [{"op": "fly"}]}"#, "steps[0]: unknown op “fly”"),
        (br#"{"steps": [{"op": "bind"}]}"#, "“source” is missing"),
        (br#"{"steps": [{"op": "publish", "routingkey": "k"}]}"#, "unknown field “routingkey”"),
        (b"{\"name\": \"caf\xe9\"}", "not UTF-8"),
    ];
    for (line, cause) in lines {
        let run = hoplab(&["run"], [CASE.as_bytes(), b"\n\n", line].concat());
        assert_eq!(run.status, 2, "{run:?}");
        assert!(run.errors.starts_with("hoplab: standard input: line 3"), "{run:?}");
        assert!(run.errors.contains(cause), "{run:?}");
    }
}

#[test]
fn an_unusable_call_is_named_and_gives_status_2() {
    for arguments in [&["run", "missing.jsonl"][..], &["run", "tests"], &["fly"]] {
        let run = hoplab(arguments, "");
        assert_eq!((run.status, run.results.len()), (2, 0), "{run:?}");
        assert!(run.errors.contains(arguments.last().unwrap()), "{run:?}");
    }
}
