//! `hoplab route` says what its answer rests on, and nothing that the answer does not rest on.

use crate::cli::{answer, hoplab};
use serde_json::{Value, json};

fn codes(answer: &Value) -> Vec<&str> {
    let caveats = answer["caveats"].as_array().into_iter().flatten();
    caveats.map(|caveat| caveat["code"].as_str().unwrap()).collect()
}

#[test]
fn a_node_that_only_an_exports_bindings_name_is_there_and_of_unknown_type() {
    let line = "route tests/faults/ctl-export.json --exchange events";
    let (_, routed) = answer(&format!("{line} --json"), "");
    assert_eq!(routed["queues"], json!(["amq.gen-9ztflpNE0o1mJbGAetNK8Q"]));
    assert_eq!(routed["unknown_beyond"], json!(["inner"]));
    assert_eq!(codes(&routed), ["not-in-export", "not-in-export"]);
    let (_, text, errors) = hoplab(line, "");
    assert!(text.contains("and perhaps more") && !text.contains("Dropped"), "{text}");
    assert_eq!(errors, "");
    let (_, text, _) = hoplab(&format!("{line} --why-not q"), "");
    assert!(text.starts_with("Whether it gets past inner is unknown"), "{text}");
}

#[test]
fn a_refused_queue_is_named_with_the_brokers_reason() {
    let line = "route tests/faults/refused-queue.hoplab --exchange orders";
    for more in ["", " --why-not billing"] {
        let (status, text, _) = hoplab(&format!("{line}{more}"), "");
        assert_eq!((status, text.matches("billing is declared, but the broker").count()), (0, 1));
        assert!(text.contains("x-message-ttl") && !text.contains("Dropped"), "{text}");
    }
    assert_eq!(codes(&answer(&format!("{line} --json"), "").1), ["refused"]);
    assert_eq!(codes(&answer(&format!("{line} --keys - --json"), "k").1), ["refused"]);
    let (status, _, errors) =
        hoplab("route - --exchange e", "exchange e topic alternate-exchange=1");
    assert!(status == 2 && errors.contains("declared, but the broker refuses it"), "{errors}");
}

#[test]
fn only_what_the_message_meets_is_a_caveat() {
    let file = json!({
        "exchanges": [{"name": "e", "type": "direct"}],
        "queues": [{"name": "plain"}, {"name": "limited"}, {"name": "moved"}, {"name": "odd"}],
        "bindings": (["plain", "limited", "moved", "odd", "gone"].map(|name| json!(
            {"source": "e", "destination": name, "destination_type": "queue", "routing_key": name}))),
        "policies": [{"name": "p", "pattern": "^odd", "definition": {"max-length": "five"}}],
        "parameters": [
            {"component": "operator_policy", "name": "cap", "vhost": "/",
             "value": {"pattern": "^lim", "apply-to": "queues", "definition": {"max-length": 0}}},
            {"component": "shovel", "name": "s", "vhost": "/",
             "value": {"src-uri": "amqp://", "src-queue": "moved", "dest-uri": "amqp://"}}],
    });
    for (key, expected) in [
        ("plain", &[][..]),
        ("nothing", &[]),
        ("limited", &[]),
        ("moved", &[]),
        ("odd", &["refused"]),
        ("gone", &["undeclared"]),
    ] {
        let line = format!("route - --exchange e --key {key} --json");
        assert_eq!(codes(&answer(&line, &file.to_string()).1), expected, "{key}");
    }
}

#[test]
fn the_vhost_is_named_with_the_others_that_could_be_meant() {
    let line = "route tests/faults/two-vhosts.hoplab --exchange orders";
    let (_, text, _) = hoplab(line, "");
    assert!(text.contains("vhost “/”. There is an exchange orders in “shop” too"), "{text}");
    let (_, routed) = answer(&format!("{line} --json"), "");
    assert_eq!((&routed["vhost"], &routed["other_vhosts"]), (&json!("/"), &json!(["shop"])));
    let (_, routed) = answer(&format!("{line} --vhost shop --json"), "");
    assert_eq!((&routed["queues"], &routed["other_vhosts"]), (&json!(["b"]), &Value::Null));
}

#[test]
fn a_binding_with_no_key_matches_none_where_keys_count() {
    for (kind, queues) in [("direct", json!([])), ("topic", json!([])), ("fanout", json!(["q"]))] {
        let text = format!("exchange e {kind}\nqueue q\nbind e -> q routing_key=null");
        let (_, routed) = answer("route - --exchange e --json", &text);
        assert_eq!(routed["queues"], queues, "{kind}");
        assert_eq!(routed["bindings"][0]["matched"], json!(kind == "fanout"));
    }
}

#[test]
fn slashes_are_explained_and_never_offered() {
    let text =
        "queue a\nqueue b\nbind amq.topic -> a sensors.*.temp\nbind amq.topic -> b sensors/+/temp";
    let (_, words, _) = hoplab("route - --exchange amq.topic --key sensors/a1/temp", text);
    let offers: Vec<&str> =
        words.lines().map(str::trim).filter(|it| it.starts_with(['T', 'A', 'C'])).collect();
    assert!(offers.contains(&"Try sensors.a1.temp"), "{words}");
    assert!(offers.contains(&"Also bind with sensors.*.temp"), "{words}");
    assert!(!words.contains("Try sensors/") && !words.contains(".sensors/"), "{words}");
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let file = "tests/faults/control-characters.json";
    for line in [
        format!("route {file} --exchange e --key a"),
        format!("route {file} --exchange e --key a\u{9b}\r --json"),
        format!("route {file} --exchange e --keys -"),
        format!("route {file} --exchange e --why-not q\u{1b}[31mRE"),
        format!("check {file} --notes"),
        format!("convert {file} --to text"),
        format!("convert {file} --to definitions"),
    ] {
        let (_, output, errors) = hoplab(&line, "a\n\u{1b}[2J");
        let printed = output + &errors;
        assert!(printed.contains("\\u001b"), "{line}: {printed}");
        assert!(!printed.contains(|it: char| it.is_control() && it != '\n'), "{line}");
    }
}
