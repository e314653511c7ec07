//! Whether a file will load, and what reading it notices.

use crate::cli::call;
use hoplab::analysis::{self, Code, Finding, Severity};
use hoplab::broker::queue::QueueType;
use hoplab::document::Vhost;
use hoplab::formats::definitions::{self, judge_unopened};
use hoplab::formats::{Import, import, read_document};
use hoplab::routing::Address;
use hoplab::topology::{Table, Value};
use serde_json::{Value as Json, json};

const CASES: &str = include_str!("../../formats/imports/cases.jsonl");
const MUTATIONS: &str = include_str!("../../formats/imports/mutations.jsonl");

fn judged(text: &str) -> Result<Import, String> {
    import(text).or_else(|error| judge_unopened(text, &error).ok_or(error.to_string()))
}

fn all_findings(import: &Import) -> Vec<Finding> {
    let noticed = import.findings.iter().map(|(_, finding)| finding.clone());
    import.document.vhosts.iter().flat_map(analysis::check).chain(noticed).collect()
}

fn compare(text: &str, expect: &Json) -> Result<(), String> {
    let import = match judged(text) {
        Err(error) if error.contains("over the limit of 255") => return Ok(()),
        other => other?,
    };
    let findings = all_findings(&import);
    if import.imports != expect["imports"].as_bool() {
        return Err(format!("imports is {:?}: {findings:?}", import.imports));
    }
    if import.imports == Some(false) {
        let says_why = findings.iter().any(|finding| finding.severity == Severity::Error);
        return says_why.then_some(()).ok_or("no error says why".into());
    }
    if findings.iter().any(|finding| finding.code == Code::ImportFails) {
        return Err("it imports, but a finding says otherwise".into());
    }
    let Ok(vhost) = import.document.vhost("v0") else { return Ok(()) };
    let broker = vhost.provision().broker;
    let made = vhost.queues.iter().filter(|queue| broker.queue(&queue.name).is_some());
    let types: Json = made.map(|queue| (&*queue.name, QueueType::of(queue).name())).collect();
    let wanted = expect.get("queue_types").unwrap_or(&types);
    // Hoplab may refuse or keep what an import does not, as long as it says so.
    let is_flagged = |code| findings.iter().any(|finding| finding.code == code);
    let has_same_names = types.as_object().unwrap().keys().eq(wanted.as_object().unwrap().keys());
    if types != *wanted && (has_same_names || findings.is_empty()) {
        return Err(format!("the queues are {types}"));
    }
    let is_simulated = vhost.exchange("x").is_some_and(|x| x.kind.is_simulated());
    for (answer, key) in [("empty_key_is_routed", ""), ("key_is_routed", "k")] {
        let Some(wanted) = expect[answer].as_bool() else { continue };
        if is_simulated && !is_flagged(Code::InvalidDeclaration) {
            let address = Address {
                keys: &[key.into()],
                headers: &Table::default(),
                properties: &Table::default(),
                seed: None,
            };
            let queues = broker.router().route("x", address).queues;
            if queues.is_empty() == wanted {
                return Err(format!("the key “{key}” reaches {} queues", queues.len()));
            }
        }
    }
    Ok(())
}

#[test]
fn every_recorded_import_agrees() {
    let mut differences = Vec::new();
    for line in CASES.lines().chain(MUTATIONS.lines()) {
        let case: Json = serde_json::from_str(line).unwrap();
        let text = case["text"].as_str().map_or_else(|| case["file"].to_string(), String::from);
        if let Err(difference) = compare(&text, &case["expect"]) {
            differences.push(format!("{}: {difference:.300}", case["name"]));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// A file that loads, with these fields of its sections' only entries changed. `null` removes one.
fn file(changes: Json) -> String {
    let mut file = json!({
        "vhosts": [{"name": "v"}],
        "exchanges": [{"vhost": "v", "name": "x", "type": "direct"}],
        "queues": [{"vhost": "v", "name": "q"}],
        "bindings": [{"vhost": "v", "source": "x", "destination": "q",
                      "destination_type": "queue", "routing_key": "k"}],
    });
    for (section, change) in changes.as_object().unwrap() {
        let Some(fields) = change.as_object() else {
            file[section] = change.clone();
            continue;
        };
        let entry = file[section][0].as_object_mut().unwrap();
        entry.extend(fields.clone());
        entry.retain(|_, value| !value.is_null());
    }
    file.to_string()
}

fn only_finding(text: &str) -> Finding {
    let import = judged(text).unwrap();
    assert_eq!(import.findings.len(), 1, "{text}: {:?}", import.findings);
    import.findings[0].1.clone()
}

#[test]
fn each_mistake_is_one_finding_that_says_what_to_change() {
    let guest = json!([{"user": "guest", "vhost": "v", "configure": "", "write": "", "read": ""}]);
    let twice = json!([{"vhost": "v", "name": "q"},
                       {"vhost": "v", "name": "q", "arguments": {"x-expires": 5}}]);
    assert_eq!(import(&file(json!({}))).unwrap().findings, []);
    for (changes, code, words) in [
        (json!({"exchanges": {"type": null}}), Code::ImportFails, "without “type”"),
        (json!({"exchanges": {"type": "x-randon"}}), Code::ImportFails, "“x-random” meant"),
        (json!({"queues": {"durable": "true"}}), Code::ImportFails, "what it exports will load"),
        (json!({"vhosts": []}), Code::ImportFails, "the vhost “v”. List it"),
        (json!({"users": [{"name": "u"}]}), Code::ImportFails, "without “tags”"),
        (json!({"permissions": guest}), Code::BootFails, "no user “guest”"),
        (json!({"bindings": {"routing_key": null}}), Code::ImportDiffers, "no message has"),
        (
            json!({"bindings": {"routing_key": null, "routingKey": "k"}}),
            Code::ImportDiffers,
            "Write “routing_key”",
        ),
        (json!({"bindings": {"source": ""}}), Code::ImportDiffers, "default exchange"),
        (json!({"queues": {"type": "quorum"}}), Code::ImportDiffers, "makes a classic queue"),
        (json!({"queues": {"exclusive": true}}), Code::ImportDiffers, "no queue exclusive"),
        (json!({"queues": {"x-expires": 5}}), Code::ImportDiffers, "into “arguments”"),
        (json!({"vhosts": {"default_queue_type": "quorum"}}), Code::ImportDiffers, "“metadata”"),
        (json!({"exchanges": {"durable": "true"}}), Code::ImportDiffers, "without quotes"),
        (json!({"Policies": [{}]}), Code::ImportDiffers, "Write “policies”"),
        (json!({"queues": twice}), Code::DuplicateEntry, "differ in “x-expires”"),
    ] {
        let finding = only_finding(&file(changes));
        assert!(finding.code == code && finding.message.contains(words), "{finding:?}");
    }
}

#[test]
fn what_the_analysis_reports_is_not_said_again() {
    for changes in [
        json!({"bindings": {"destination": "gone"}}),
        json!({"rabbit_version": "4.2.5", "bindings": {"source": "inner", "destination": "amq.gen-1"}}),
        json!({"queues": {"arguments": {"x-message-ttl": "5"}}}),
        json!({"queues": {"durable": false, "arguments": {"x-queue-type": "quorum"}}}),
    ] {
        let import = import(&file(changes)).unwrap();
        assert_eq!((import.imports, import.findings), (Some(false), Vec::new()));
    }
}

#[test]
fn many_entries_with_one_mistake_are_one_finding() {
    let queues = ["q", "r", "s"].map(|name| json!({"name": name}));
    let finding = only_finding(&file(json!({"queues": queues})));
    assert!(finding.message.contains("The same holds for queue “r” and queue “s”."), "{finding:?}");
}

fn mended(text: &str) -> Vhost {
    let mut vhost = Vhost::clone(&read_document(text).unwrap().vhosts[0]);
    only_finding(text).mends[0].apply(&mut vhost);
    vhost
}

#[test]
fn a_mend_gives_what_the_right_file_would() {
    let quorum = json!({"queues": {"arguments": {"x-queue-type": "quorum"}}});
    for (wrong, right) in [
        (json!({"queues": {"type": "quorum"}}), quorum.clone()),
        (json!({"queues": {"x-queue-type": "quorum"}}), quorum),
        (json!({"queues": {"autoDelete": true}}), json!({"queues": {"auto_delete": true}})),
        (json!({"bindings": {"routing_key": null}}), json!({"bindings": {"routing_key": ""}})),
        (json!({"bindings": {"routing_key": null, "routing-key": "k"}}), json!({})),
    ] {
        let mut document = read_document(&file(right)).unwrap();
        assert_eq!(mended(&file(wrong.clone())), *document.vhosts[0]);
        document.vhosts[0] = mended(&file(wrong)).into();
        let written = Value::from(definitions::write_for_broker(&document)).to_string();
        assert_eq!(import(&written).unwrap().findings, []);
    }
}

#[test]
fn only_the_import_of_an_old_export_fails() {
    let definition = json!({"ha-mode": "all", "alternate-exchange": "amq.fanout"});
    let policies = json!([{"vhost": "v", "name": "p", "pattern": "", "definition": definition}]);
    let text = file(json!({"rabbit_version": "3.12.14", "policies": policies}));
    let finding = only_finding(&text);
    assert!(finding.message.ends_with("3.12.14, and it is only the import into 4.2 that fails."));
    assert_eq!(mended(&text).policies[0].definition.to_string(), "alternate-exchange=amq.fanout");
}

#[test]
fn a_file_without_vhosts_imports_but_does_not_boot() {
    for (text, severity) in [
        (r#"{"queues": [{"name": "q", "vhost": "/"}]}"#, Severity::Warning),
        (r#"{"rabbit_version": "3.8.9", "queues": [{"name": "q"}]}"#, Severity::Warning),
        (include_str!("../../formats/definitions/single-vhost.json"), Severity::Note),
    ] {
        let finding = only_finding(text);
        assert_eq!((finding.code, finding.severity), (Code::BootFails, severity));
        assert_eq!(import(text).unwrap().imports, Some(true));
    }
}

#[test]
fn decimal_priorities_keep_their_order() {
    let policy = |priority: &Json| {
        json!({"vhost": "v", "name": priority.to_string(), "pattern": "", "priority": priority,
               "definition": {"max-length": 1}})
    };
    let policies = [json!(1.4), json!(9), json!(1), json!(1.2)].each_ref().map(policy);
    let document = read_document(&file(json!({"policies": policies}))).unwrap();
    let priorities: Vec<_> = document.vhosts[0].policies.iter().map(|it| it.priority).collect();
    assert_eq!(priorities, [3, 9, 1, 2]);
}

#[test]
fn text_that_declares_a_name_twice_names_what_differs() {
    let text = "queue jobs x-expires=600000\nqueue jobs\n";
    assert!(only_finding(text).message.contains("differ in “x-expires”"));
    assert_eq!(import(text).unwrap().document.vhosts[0].queues[0].arguments.len(), 1);
    assert!(read_document(text).unwrap_err().to_string().contains("differ in “x-expires”"));
    let policies = only_finding("policy p a max-length=1\npolicy p b max-length=1");
    assert!(policies.message.contains("differ in “pattern”. The last replaces"));
}

#[test]
fn no_finding_repeats_a_secret() {
    let text = file(json!({
        "users": [{"name": "SECRET", "password_hash": "SECRET!", "tags": 1, "hashing_algorithm": "SECRET"}],
        "permissions": [{"user": "SECRET2", "vhost": "v", "configure": "(SECRET"}],
        "parameters": [{"vhost": "v", "component": "shovel", "name": "s", "value": {"src-uri": "SECRET"}}],
    }));
    let import = import(&text).unwrap();
    assert!(import.findings.len() > 5 && !format!("{import:?}").contains("SECRET"));
}

#[test]
fn check_fails_a_file_that_it_cannot_open_or_that_a_broker_cannot_read() {
    let in_utf_16 = format!("\u{feff}{}", file(json!({})));
    for (bytes, words) in [
        (file(json!({"queues": {"durable": 1}})).into_bytes(), "what “durable” holds"),
        (in_utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(), "Save it as UTF-8"),
        ((file(json!({})) + &" ".repeat(10_000_000)).into_bytes(), "over 10 MB"),
    ] {
        let (status, output, errors) = call(&["check", "-"], bytes);
        assert!(status == 1 && output.contains(words) && errors.is_empty(), "{output}{errors}");
    }
}
