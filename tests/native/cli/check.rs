//! `hoplab check`, as a process.

use crate::cli::{answer, hoplab};
use serde_json::json;

const SHOP: &str =
    "exchange e topic\nqueue z\nqueue a\nbind e -> z #\nbind e -> a k.*\nbind e -> a \"\"";
const TWO_VHOSTS: &str = r#"{"exchanges": [{"name": "e", "type": "fanout", "vhost": "good"}],
    "queues": [{"name": "q", "vhost": "good"}, {"name": "q", "vhost": "bad", "arguments": {"x-dead-letter-exchange": "e"}}],
    "bindings": [{"source": "e", "destination": "q", "destination_type": "queue", "vhost": "good"}]}"#;

#[test]
fn check_fails_only_on_an_error_and_covers_every_vhost() {
    let (status, mut it) = answer("check - --json", TWO_VHOSTS);
    assert!(it["findings"][0]["message"].take().as_str().unwrap().contains("no exchange “e”"));
    let finding = json!({
        "code": "missing-exchange", "severity": "error", "vhost": "bad", "subject": "queue q", "message": null,
        "example": {"exchange": "", "routing_key": "q", "expiration": "1000"},
    });
    assert_eq!((status, it), (1, json!({"findings": [finding]})));
    assert_eq!(answer("check - --vhost good --json", TWO_VHOSTS), (0, json!({"findings": []})));
    let (status, text, _) = hoplab("check -", &format!("{SHOP}\nbind e -> z k"));
    assert_eq!(status, 0);
    assert!(
        text.starts_with("warning[redundant-binding]")
            && text.ends_with("0 errors, 1 warning, 0 notes\n"),
        "{text}"
    );
}
