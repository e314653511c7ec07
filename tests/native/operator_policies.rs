//! Operator policies in documents. What they do to messages is in the recordings.

use crate::support::vhost;
use hoplab::analysis::{Code, check};
use hoplab::document::Document;
use hoplab::formats::{LeftOut, definitions, text};
use serde_json::{Value, json};

const BOTH: &str = "\
queue jobs x-max-length=5

// The team's.
policy cap ^jobs max-length=4
// The operator's.
operator-policy cap ^j apply-to=queues priority=2 max-length=3
";

fn from_text(source: &str) -> Document {
    text::read(source).unwrap().document
}

fn from_json(file: &Value) -> Document {
    definitions::read(&file.to_string()).unwrap().document
}

fn saved(document: &Document) -> Value {
    json!(definitions::write(document))
}

fn max_length(document: &Document) -> Option<u64> {
    document.vhosts[0].provision().broker.queue("jobs").unwrap().settings.max_length
}

fn file_with(value: Value) -> Value {
    json!({
        "vhosts": [{"name": "/"}],
        "queues": [{"vhost": "/", "name": "jobs", "durable": true, "auto_delete": false}],
        "parameters": [{"vhost": "/", "component": "operator_policy", "name": "cap", "value": value}],
    })
}

#[test]
fn one_is_kept_apart_from_the_policy_of_its_name() {
    let document = from_text(BOTH);
    assert_eq!(max_length(&document), Some(3));
    assert_eq!(text::write(&document), BOTH);
    let file = saved(&document);
    let value = json!({"pattern": "^j", "apply-to": "queues", "priority": 2, "definition": {"max-length": 3}});
    assert_eq!(file["parameters"], file_with(value)["parameters"]);
    assert_eq!(file["policies"].as_array().unwrap().len(), 1);
    let again = definitions::read(&file.to_string()).unwrap();
    assert_eq!((again.imports, again.left_out), (Some(true), vec![]));
    assert_eq!(again.document, document);
    assert!(check(&document.vhosts[0]).iter().all(|it| it.code != Code::ShadowedPolicy));
}

#[test]
fn the_order_of_the_two_kinds_survives_saving() {
    let document = from_text("operator-policy a . expires=1\npolicy b . expires=2");
    assert_eq!(from_json(&saved(&document)), document);
}

#[test]
fn a_lesson_can_set_one() {
    let document =
        from_text("queue jobs\nstep \"Cap it\"\nfirst operator-policy cap . max-length=1");
    assert!(text::write(&document).contains("first operator-policy cap"));
    assert_eq!(from_json(&saved(&document)), document);
}

#[test]
fn those_that_earlier_documents_list_as_omitted_apply_and_keep_their_comments() {
    let expected = from_text(
        "// On the shovel.\nomitted shovel s\nqueue jobs\n\
         // On the cap.\noperator-policy cap ^j max-length=3",
    );
    let earlier = "// On the cap.\nomitted operator-policy cap ^j max-length=3\n\
         // On the shovel.\nomitted shovel s\nqueue jobs";
    assert_eq!(from_text(earlier), expected);

    let mut file =
        saved(&from_text(&earlier.replace("operator-policy cap ^j max-length=3", "shovel t")));
    file["hoplab"]["origins"][0]["omitted"][0] = json!({
        "kind": "operator-policy", "name": "cap", "pattern": "^j", "apply-to": "all",
        "definition": {"max-length": 3}, "priority": 0,
    });
    assert_eq!(from_json(&file), expected);
    assert_eq!(max_length(&expected), Some(3));
}

#[test]
fn a_key_that_is_not_the_operators_is_reported_once() {
    let definition = json!({"max-length": 1, "dead-letter-exchange": "x"});
    let file = file_with(json!({"pattern": "", "priority": 0, "definition": definition}));
    let import = definitions::read(&file.to_string()).unwrap();
    assert_eq!((import.imports, import.findings.len()), (Some(false), 0));
    assert_eq!(max_length(&import.document), None);
    let findings = check(&import.document.vhosts[0]);
    let refused = findings.iter().find(|it| it.code == Code::InvalidDeclaration).unwrap();
    assert_eq!(refused.subject.to_string(), "operator policy cap");
    assert!(refused.message.contains("cannot set “dead-letter-exchange”"), "{}", refused.message);
}

#[test]
fn an_older_export_may_have_keys_of_its_own_release() {
    let mut file =
        file_with(json!({"pattern": "", "definition": {"ha-mode": "all", "max-length": 2}}));
    file["rabbit_version"] = json!("3.13.7");
    assert_eq!(max_length(&from_json(&file)), Some(2));
}

#[test]
fn an_unknown_setting_is_said_to_be_left_out() {
    let value =
        json!({"pattern": "", "priority": 1.5, "definition": {"max-length": 2}, "why": "?"});
    let import = definitions::read(&file_with(value).to_string()).unwrap();
    assert_eq!(import.left_out, [LeftOut::Field("parameters.value.why".into())]);
    assert_eq!((import.imports, max_length(&import.document)), (Some(false), Some(2)));
}

#[test]
fn findings_name_the_operator_policy_behind_them() {
    let findings = check(&vhost(
        "queue wait x-message-ttl=9000 x-dead-letter-exchange=amq.fanout\n\
         operator-policy high ^w priority=1 expires=5000\n\
         operator-policy low ^w max-length=1",
    ));
    let message = |code| &findings.iter().find(|it| it.code == code).unwrap().message;
    assert!(message(Code::ExpiresBeforeTtl).contains("out of the operator policy high"));
    assert!(
        message(Code::ShadowedPolicy)
            .contains("one operator policy applies there, and that is high")
    );
}
