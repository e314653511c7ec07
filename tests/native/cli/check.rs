//! `hoplab check`, as a process.

use crate::cli::{answer, hoplab};
use serde_json::json;

const SHOP: &str =
    "exchange e topic\nqueue z\nqueue a\nbind e -> z #\nbind e -> a k.*\nbind e -> a \"\"";
const TWO_VHOSTS: &str = r#"{"vhosts": [{"name": "good"}, {"name": "bad"}],
    "exchanges": [{"name": "e", "type": "fanout", "vhost": "good", "durable": true, "auto_delete": false, "arguments": {}}],
    "queues": [{"name": "q", "vhost": "good", "durable": true, "auto_delete": false, "arguments": {}},
        {"name": "q", "vhost": "bad", "durable": true, "auto_delete": false, "arguments": {"x-dead-letter-exchange": "e"}}],
    "bindings": [{"source": "e", "destination": "q", "destination_type": "queue", "vhost": "good", "routing_key": "", "arguments": {}}]}"#;

#[test]
fn check_fails_only_on_an_error_and_covers_every_vhost() {
    let (status, mut it) = answer("check - --json", TWO_VHOSTS);
    assert!(it["findings"][0]["message"].take().as_str().unwrap().contains("no exchange “e”"));
    let finding = json!({
        "code": "missing-exchange", "severity": "error", "vhost": "bad", "subject": "queue q", "message": null,
        "example": {"exchange": "", "routing_key": "q", "expiration": "1000"},
    });
    assert_eq!((status, it), (1, json!({"findings": [finding], "imports": true})));
    let sound = json!({"findings": [], "imports": true});
    assert_eq!(answer("check - --vhost good --json", TWO_VHOSTS), (0, sound));
    let (status, text, _) = hoplab("check -", &format!("{SHOP}\nbind e -> z k"));
    assert_eq!(status, 0);
    assert!(
        text.starts_with("warning[redundant-binding]")
            && text.ends_with("0 errors, 1 warning, 0 notes\n"),
        "{text}"
    );
}

const SLIPS: &str = "queue a x-mesage-ttl=1\nqueue b x-mesage-ttl=2\nqueue c transient";

#[test]
fn the_report_shows_each_cause_once_and_counts_the_notes() {
    let (status, text, _) = hoplab("check -", SLIPS);
    let expected = "warning[unknown-argument] queue a
  The broker ignores the argument “x-mesage-ttl”. Write x-message-ttl.
  The same cause affects queue b.

--notes lists the notes.
0 errors, 2 warnings, 1 note
";
    assert_eq!((status, &*text), (0, expected));
    assert!(hoplab("check - --notes", SLIPS).1.contains("note[breaks-in-4.3] queue c"));
    let (_, all) = answer("check - --json", SLIPS);
    assert_eq!((all["findings"].as_array().unwrap().len(), all.get("imports")), (3, None));
}

#[test]
fn warnings_can_be_denied_and_codes_allowed() {
    let status = |flags: &str, text: &str| hoplab(&format!("check - {flags}"), text).0;
    assert_eq!(status("--deny warnings", SLIPS), 1);
    assert_eq!(status("--deny warnings", "queue c transient"), 0);
    assert_eq!(status("--deny warnings --allow dead-end --allow unknown-argument", SLIPS), 0);
    assert_eq!(status("--allow dangling-binding", "consumer c gone"), 0);

    let (_, text, _) = hoplab("check - --allow unknown-argument", SLIPS);
    assert!(text.starts_with("--allow passes over 2 findings.") && text.contains("0 warnings"));
    let (_, all) = answer("check - --json --allow unknown-argument", SLIPS);
    assert_eq!(all["findings"][0]["allowed"], true);

    let (status, _, error) = hoplab("check - --allow dead-ends", SLIPS);
    assert!(
        status == 2 && error.contains("'dead-ends'") && error.contains("'dead-end'"),
        "{error}"
    );
}

#[test]
fn a_file_that_does_not_import_fails_whatever_is_allowed() {
    let file = r#"{"vhosts": [{"name": "/"}], "bindings": [{"vhost": "/", "source": "amq.topic",
        "destination": "gone", "destination_type": "queue", "routing_key": "", "arguments": {}}]}"#;
    let (status, all) = answer("check - --json", file);
    assert_eq!((status, &all["imports"]), (1, &json!(false)));
    let (status, text, _) = hoplab("check - --allow dangling-binding --allow import-fails", file);
    assert!(status == 1 && text.contains("does not import this file"), "{text}");
}

#[test]
fn a_name_cannot_forge_a_line_of_the_report() {
    let file = r#"{"queues": [{"name": "q", "arguments": {"x-dead-letter-exchange": "a\nforged\u001b"}}]}"#;
    let (_, text, _) = hoplab("check -", file);
    assert!(text.contains("forged") && !text.contains("\nforged") && !text.contains('\u{1b}'));
}

#[test]
fn the_manual_has_every_code_with_its_severity() {
    let page = crate::support::manual::read("docs/problems.md");
    for code in hoplab::analysis::Code::all() {
        let row = format!("| `{}` | {} |", code.name(), code.severity().name());
        assert!(page.contains(&row), "{row}");
        assert_eq!(hoplab::analysis::Code::named(code.name()), Some(code));
    }
}
