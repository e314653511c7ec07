//! What a diff says of declarations, settings, findings and imports.

use super::{change, diff};
use hoplab::compare::Diff;

fn changes(diff: &Diff) -> Vec<&str> {
    diff.entities.iter().map(|it| &*it.text).collect()
}

#[test]
fn spelling_makes_no_difference() {
    let text = "exchange in headers\nqueue q\nbind in -> q h=1";
    let json = r#"{"bindings": [{"source": "in", "destination": "q", "destination_type": "queue",
            "vhost": "/", "routing_key": "", "arguments": {"x-match": "all", "h": 1}}],
        "queues": [{"name": "q", "vhost": "/", "durable": true, "auto_delete": false,
            "arguments": {"x-queue-type": "classic"}, "description": "Any"}],
        "exchanges": [{"name": "in", "vhost": "/", "type": "headers", "durable": true},
            {"name": "amq.topic", "vhost": "/", "type": "topic", "durable": true}]}"#;
    let saved = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    for diff in [diff(text, &saved), diff(&saved, text)] {
        assert!(!diff.has_difference(), "{}", diff.to_text());
    }
}

#[test]
fn a_policy_that_hides_another_takes_its_settings_away() {
    let shared = "exchange dead fanout\nqueue jobs\npolicy dlx .* dead-letter-exchange=dead";
    let diff = change(shared, "", "policy cap ^jobs$ priority=1 max-length=5");
    let queue = "The queue “jobs” changes. The policy “cap” now hides “dlx”. Its dead letters are \
        now dropped, and went to “dead”. In effect, “max-length” is now “5”, by the policy “cap”.";
    assert_eq!(changes(&diff), [queue, "The policy “cap” is added."]);
    assert!(diff.not_imported.is_empty());
}

#[test]
fn a_limit_that_a_tighter_one_overrules_changes_no_queue() {
    let [old, new] = [10, 20].map(|limit| format!("policy cap q max-length={limit}"));
    let diff = change("queue q x-max-length=5", &old, &new);
    assert_eq!(changes(&diff), ["The policy “cap” changes: “max-length” goes from “10” to “20”."]);
}

#[test]
fn dead_letters_follow_the_bindings_of_their_exchange() {
    let shared = "exchange dead direct\nqueue parked\nqueue other\nbind amq.direct -> jobs print
        queue jobs x-dead-letter-exchange=dead";
    let diff = change(shared, "bind dead -> parked print", "bind dead -> other print");
    let sentence = "The queue “jobs” changes. Its dead letters with keys such as “print” now reach \
        “other”, and did reach “parked”.";
    assert_eq!(changes(&diff)[0], sentence);
}

#[test]
fn an_import_neither_removes_nor_redeclares() {
    let old =
        "queue q x-max-length=1\nbind amq.topic -> q a\npolicy p q expires=5000\nconsumer c q";
    let diff = diff(old, "queue q x-max-length=2\npolicy p q expires=6000");
    let left: Vec<_> = diff.not_imported.iter().map(|it| &*it.text).collect();
    let binding = "An import does not remove the binding from “amq.topic” to “q” with the key “a”. \
        Unbind it on the broker.";
    let queue =
        "An import does not change “x-max-length” of the queue “q”. It has to be deleted first.";
    assert_eq!(left, [queue, binding]);
}

#[test]
fn only_new_findings_are_listed() {
    let diff = change("queue q\nbind amq.topic -> nobody a", "", "bind amq.direct -> q a.*");
    let codes: Vec<_> = diff.findings.iter().map(|(_, it)| it.code.name()).collect();
    assert!(codes.contains(&"literal-wildcard"), "{codes:?}");
    assert!(diff.findings.iter().all(|(_, it)| !it.subject.to_string().contains("nobody")));
}

#[test]
fn what_a_running_broker_makes_up_is_left_out() {
    let shared = "exchange in topic alternate-exchange=amq.fanout\nqueue q\nbind amq.fanout -> q";
    let running = "exported-by 4.2.5\nqueue amq.gen-abc\nbind in -> amq.gen-abc #
        queue mine exclusive\nbind in -> mine a\nconsumer worker q";
    assert_eq!(change(shared, "", running).to_text(), "No difference.");
    // An export has the binding of an exclusive queue, and not the queue.
    let export = "exported-by 4.2.5\nbind in -> mine a";
    assert_eq!(change(shared, export, running).to_text(), "No difference.");
    assert_eq!(
        changes(&change(shared, "", "queue mine exclusive")),
        ["The queue “mine” is added."]
    );
}

#[test]
fn an_internal_exchange_that_an_export_leaves_out_is_no_drift() {
    let shared =
        "exported-by 4.2.5\nqueue q\nbind inner -> q a\nbind amq.topic -> (exchange) inner #";
    assert_eq!(change(shared, "", "exchange inner direct internal").to_text(), "No difference.");
}

#[test]
fn markdown_keeps_names_as_text_and_fits_in_a_comment() {
    let markdown = diff("", "queue \"`a` <b>\"\nqueue \"”@all <i>\"").to_markdown();
    assert!(markdown.contains("- The queue `` `a` <b> `` is added."), "{markdown}");
    assert!(markdown.contains("\\@&#8203;all \\<i\\>"), "{markdown}");

    let many: String = (0..900).map(|n| format!("queue q{n}\nbind amq.fanout -> q{n}\n")).collect();
    let diff = diff(&many, "");
    let markdown = diff.to_markdown();
    assert!(markdown.len() < 65_536 && markdown.contains("more, which `hoplab diff` lists."));
    let last = &serde_json::json!(diff.to_json())["routes"][899];
    assert_eq!(last["old"]["more_queues"], 850);
    assert_eq!(last["old"]["queues"][49], last["queue"]);
}
