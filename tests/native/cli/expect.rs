//! `hoplab check` with expectations, as a process.

use crate::cli::{answer, hoplab};
use serde_json::json;

const CHECK: &str = "check www/examples/orders.hoplab --expect -";

#[test]
fn a_diagram_that_the_page_has_saved_serves_as_the_file() {
    let text = "exchange orders topic\nqueue audit\nexpect orders order.x -> audit\nexpect orders order.y ->";
    let saved = hoplab::formats::definitions::write(&hoplab::read_document(text).unwrap());
    let (status, report) = answer(&format!("{CHECK} --json"), &format!("\u{feff}{saved}"));
    assert_eq!(report["expectations"], json!({"held": 1, "failed": 1, "skipped": 0}));
    assert_eq!((status, &report["findings"][0]["line"]), (1, &json!(null)));
}

#[test]
fn a_failure_names_its_line_and_has_an_example() {
    let rules = "\u{feff}// Billing.\r\nexpect-all orders order.*.success -> billing\r\n\r\n\
                 expect-none orders order.pay.* -> billing\r\n";
    let (status, report) = answer(&format!("{CHECK} --json"), rules);
    assert_eq!(report["expectations"], json!({"held": 1, "failed": 1, "skipped": 0}));
    let why = "standard input:4: The key “order.pay.success” reaches billing, and should not. \
               It goes from orders to billing by the binding “order.*.success”.";
    let finding = json!({
        "code": "expectation-failed", "severity": "error", "vhost": "/", "message": why,
        "subject": "expect-none orders order.pay.* -> billing", "file": "standard input", "line": 4,
        "example": {"exchange": "orders", "routing_key": "order.pay.success"},
    });
    assert_eq!((status, &report["findings"][0]), (1, &finding));
    let (status, text, _) = hoplab(CHECK, rules);
    assert!(
        status == 1 && text.contains(why) && text.contains("1 of 2 expectations met."),
        "{text}"
    );
    assert_eq!(hoplab(&format!("{CHECK} --allow expectation-failed"), rules).0, 0);
}

#[test]
fn those_of_the_document_are_checked_in_their_own_vhost() {
    let source = "vhost a\nqueue q\nexpect \"\" q -> q\nvhost b\nexpect \"\" q -> q";
    let (status, report) = answer("check - --json", source);
    assert_eq!((status, &report["findings"][0]["vhost"]), (1, &json!("b")));
    let (status, text, _) = hoplab("check - --vhost a", source);
    assert!(status == 0 && text.contains("--vhost passes over 1 expectation."), "{text}");
}

#[test]
fn a_rule_finds_its_vhost_or_fails() {
    let file = format!("{}/vhosts.hoplab", env!("CARGO_TARGET_TMPDIR"));
    let source = "vhost a\nexchange e topic\nexchange only topic\nvhost b\nexchange e topic";
    std::fs::write(&file, source).unwrap();
    for (options, rules, status, part) in [
        ("", "expect only k ->", 0, "1 of 1"),
        (
            "",
            "vhost b\nexpect e k ->\nvhost a\nexpect only k ->\nvhost b\nexpect e j ->",
            0,
            "3 of 3",
        ),
        ("", "expect e k ->", 1, "Put a “vhost” line"),
        ("", "vhost b\nexpect only k ->", 1, "only"),
        (" --vhost b", "expect e k ->", 0, "1 of 1"),
        (" --vhost b", "vhost c\nexpect e k ->", 1, "“c”"),
    ] {
        let (got, text, errors) = hoplab(&format!("check {file} --expect -{options}"), rules);
        assert!(got == status && text.contains(part), "{rules}: {text}{errors}");
    }
}

#[test]
fn rules_that_cannot_be_used_say_so() {
    for (call, rules, status, cause) in [
        (CHECK, "\nexpect orders k audit", 2, "standard input: line 2, column 17"),
        (CHECK, "", 2, "empty"),
        (CHECK, "queue q", 2, "line 1, column 1"),
        (CHECK, "// Nothing yet.", 0, "no expectation"),
        ("check - --expect -", "", 2, "standard input"),
        ("check - --expect missing.rules", "queue q", 2, "missing.rules"),
    ] {
        let (got, _, errors) = hoplab(call, rules);
        assert!(got == status && errors.contains(cause), "{call}: {errors}");
    }
}
