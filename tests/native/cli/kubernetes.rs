//! Topologies that are kept for Kubernetes, and files in languages that are not read.

use super::{answer, hoplab};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

const SHOP: &str = "tests/kubernetes/shop";

/// Five lines, of which the fourth is the `spec`.
fn resource(kind: &str, label: &str, spec: &str) -> String {
    format!(
        "apiVersion: rabbitmq.com/v1beta1\nkind: {kind}\nmetadata: {{name: {label}}}\n\
         spec: {{{spec}, rabbitmqClusterReference: {{name: rabbit}}}}\n---\n"
    )
}

fn secret(name: &str, key: &str, value: &str) -> String {
    let value = STANDARD.encode(value);
    format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: {name}}}\ndata:\n  {key}: {value}\n---\n"
    )
}

fn converted(yaml: &str) -> serde_json::Value {
    answer("convert - --to definitions", yaml).1
}

fn refusal(yaml: &str) -> String {
    let (status, output, errors) = hoplab("check -", yaml);
    assert_eq!((status, &*output), (2, ""), "{errors}");
    errors
}

/// The code and the line of each finding but the notes.
fn findings(yaml: &str) -> Vec<(String, u64)> {
    let report = answer("check - --json", yaml).1;
    let faults =
        report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    faults.map(|it| (it["code"].as_str().unwrap().into(), it["line"].as_u64().unwrap())).collect()
}

#[test]
fn a_folder_is_one_topology_and_findings_name_the_file_and_line() {
    let route = answer(&format!("route {SHOP} --exchange orders --key order.a.success --json"), "");
    assert_eq!(route.1["queues"], json!(["audit", "billing"]));

    let (status, report) = answer(&format!("check {SHOP} --json"), "");
    assert_eq!((status, report.get("imports")), (1, None));
    let first = &report["findings"][0];
    assert_eq!(
        (&first["file"], &first["line"]),
        (&json!(format!("{SHOP}/billing.yaml")), &json!(17))
    );
    let text = hoplab(&format!("check {SHOP}"), "").1;
    assert!(text.contains(&format!("\n  at {SHOP}/billing.yaml:17\n")), "{text}");
}

#[test]
fn either_side_of_a_diff_may_be_yaml_or_a_folder() {
    let orders = include_str!("../../kubernetes/shop/orders.yaml");
    let (status, report) = answer(&format!("diff - {SHOP} --json"), orders);
    assert_eq!((status, &report["routes"][0]["queue"]), (1, &json!("billing")));
    assert!(report["findings"].to_string().contains("billing.yaml:17"), "{report}");
    let definitions = hoplab(&format!("convert {SHOP} --to definitions"), "").1;
    assert_eq!(hoplab(&format!("diff {SHOP} -"), &definitions).0, 0);
}

#[test]
fn resources_get_the_operators_defaults() {
    let file = converted(&[
        resource("Exchange", "e", "name: e"),
        resource("Queue", "q", "name: q"),
        resource("Queue", "r", "name: r, type: quorum, durable: yes, arguments: {x-queue-type: classic, x-message-ttl: 6e+04}"),
        resource("Binding", "b", "source: e, destination: q, destinationType: queue"),
        resource("Policy", "p", "name: p, pattern: q, definition: {max-length: 1_000}"),
        resource("OperatorPolicy", "o", "name: o, pattern: q, definition: {max-length: 5}"),
    ].concat());
    let (exchange, queues) = (&file["exchanges"][0], &file["queues"]);
    assert_eq!(
        (&exchange["type"], &exchange["durable"], &exchange["vhost"]),
        (&json!("direct"), &json!(false), &json!("/"))
    );
    assert_eq!(queues[0]["durable"], false);
    assert_eq!(queues[1]["arguments"], json!({"x-queue-type": "quorum", "x-message-ttl": 60000}));
    assert_eq!(file["bindings"][0]["routing_key"], "");
    assert_eq!(
        (&file["policies"][0]["apply-to"], &file["policies"][0]["definition"]),
        (&json!("all"), &json!({"max-length": 1000}))
    );
    assert_eq!(file["parameters"][0]["value"]["apply-to"], "queues");
}

#[test]
fn a_vhost_gives_its_queues_their_type() {
    let yaml = resource("Queue", "q", "name: q, vhost: shop, durable: true")
        + &resource("Vhost", "v", "name: shop, defaultQueueType: quorum");
    assert_eq!(converted(&yaml)["queues"][0]["arguments"]["x-queue-type"], "quorum");
}

#[test]
fn a_super_stream_is_an_exchange_and_its_partitions() {
    let route = |spec, key| {
        answer(
            &format!("route - --exchange s --key {key} --json"),
            &resource("SuperStream", "s", spec),
        )
        .1["queues"]
            .clone()
    };
    assert_eq!(route("name: s", "2"), json!(["s-2"]));
    assert_eq!(route("name: s", "3"), json!([]));
    assert_eq!(route("name: s, partitions: 2, routingKeys: [eu, us]", "us"), json!(["s-us"]));
    assert!(
        refusal(&resource("SuperStream", "s", "name: s, routingKeys: [eu]"))
            .contains("3 partitions")
    );
    assert!(
        refusal(&resource("SuperStream", "s", "name: s, partitions: 9999999999"))
            .contains("at most")
    );
}

#[test]
fn a_shovel_is_followed_where_its_secret_says_that_it_stays() {
    let shovel = [
        resource("Queue", "a", "name: a"),
        resource("Queue", "b", "name: b"),
        resource("Shovel", "s", "name: s, srcQueue: a, destQueue: b, uriSecret: {name: uris}"),
        resource("Federation", "f", "name: f, uriSecret: {name: uris}"),
    ]
    .concat();
    let uris = secret("uris", "srcUri", "amqp://")
        + &secret("uris", "destUri", "amqp://joe:hunter2@rabbit")
        + &secret("uris", "uri", "amqp://joe:hunter2@far");
    let whole = shovel.clone() + &uris;
    let route = answer("route - --exchange= --key a --json", &whole).1;
    assert_eq!(
        (&route["then"][0]["cause"], &route["then"][0]["queues"]),
        (&json!("shovel"), &json!(["b"]))
    );
    for call in ["check - --notes", "convert - --to definitions", "convert - --to text"] {
        let (_, output, errors) = hoplab(call, &whole);
        assert!(!(output + &errors).contains("hunter2"));
    }
    assert!(
        hoplab("check - --notes", &shovel)
            .1
            .contains("in the Secret “uris”, and these files lack them")
    );
}

#[test]
fn definitions_in_a_secret_are_judged_as_the_file_is_and_never_repeated() {
    let file = r#"{"vhosts": [{"name": "/"}], "users": [{"name": "joe", "password": "hunter2", "tags": ""}],
        "queues": [{"name": "q", "vhost": "/", "durable": true}]}"#;
    let yaml = secret("s", "load_definition.json", file);
    assert_eq!(converted(&yaml), converted(file));
    assert_eq!(answer("check - --json", &yaml).1["imports"], true);

    let broken = [
        file.replace("true", "\"hunter2\""),
        file.replace("\"hunter2\"", "hunter2"),
        file.replace("\"q\"", "[\"hunter2\"]"),
    ];
    for file in broken {
        for call in ["check -", "convert - --to definitions"] {
            let (status, output, errors) =
                hoplab(call, &secret("s", "load_definition.json", &file));
            let all = output + &errors;
            assert!(
                status != 0
                    && !all.contains("hunter2")
                    && (all.contains("line 5") || all.contains("input:5")),
                "{all}"
            );
        }
    }
}

#[test]
fn lists_anchors_json_and_windows_files_say_the_same() {
    let plain = converted(
        &(resource("Queue", "a", "name: a, durable: true")
            + &resource("Queue", "b", "name: b, durable: true")),
    );
    let list = "kind: List\napiVersion: v1\nitems:\n\
        - &first\n  apiVersion: rabbitmq.com/v1beta1\n  kind: Queue\n  spec: &spec {name: a, durable: true}\n\
        - <<: *first\n  spec: {name: b, <<: *spec}\n";
    assert_eq!(converted(list), plain);
    assert_eq!(converted(&format!("\u{feff}{}", list.replace('\n', "\r\n"))), plain);
    let item = |name| json!({"apiVersion": "rabbitmq.com/v1beta1", "kind": "Queue", "spec": {"name": name, "durable": true}});
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [item("a"), item("b")]});
    assert_eq!(converted(&list.to_string()), plain);
    assert_eq!(converted(&format!("{list:#}")), plain);
}

#[test]
fn what_the_operator_takes_otherwise_than_it_was_meant_is_found() {
    let first = resource("Exchange", "e", "name: e");
    let has = |second: String, code: &str, line| {
        let found = findings(&(first.clone() + &second));
        assert!(found.contains(&(code.into(), line)), "{second}{found:?}");
    };
    has(resource("Queue", "q", "name: q, auto_delete: true"), "import-differs", 9);
    has(resource("Binding", "b", "source: e, destination: e"), "import-differs", 9);
    has(resource("Binding", "b", "destination: e"), "import-fails", 9);
    has(resource("Exchange", "e", "name: other"), "duplicate-entry", 6);
    has(resource("Exchange", "f", "name: e, type: topic"), "duplicate-entry", 1);
    let transient = hoplab("check -", &resource("Queue", "q", "name: q, type: quorum"));
    assert!(transient.0 == 1 && transient.1.contains("at standard input:1"), "{transient:?}");
}

#[test]
fn resources_of_two_clusters_are_named_and_one_can_be_chosen() {
    let yaml = resource("Queue", "a", "name: a")
        + &resource("Queue", "b", "name: b").replace("name: rabbit}", "name: other}");
    assert!(refusal(&yaml).contains("“rabbit” (standard input:1) and “other” (standard input:6)"));
    let queues = |options| {
        answer(&format!("convert - --to definitions {options}"), &yaml).1["queues"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!((queues("--cluster other"), queues("--cluster other --cluster rabbit")), (1, 2));
    assert!(
        hoplab("check - --cluster third", &yaml)
            .2
            .contains("no resource is for the cluster “third”")
    );
}

#[test]
fn bad_input_is_refused_with_its_line() {
    let queue = |spec| resource("Queue", "q", spec);
    let mut bomb = String::from("apiVersion: v1\na0: &a0 [x, x]\n");
    for level in 1..60 {
        bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    for (yaml, cause) in [
        (queue("name: {{ .Values.name }}"), "line 4: this is a Helm template"),
        (queue("name: \"{{ .Values.name }}\""), "line 4: this is a Helm template"),
        (
            format!("{{{{- if .Values.on }}}}\n{}", queue("name: q")),
            "line 1: this is a Helm template",
        ),
        (queue("name: q, durable: \"true\""), "line 4: “durable” must be true or false"),
        (queue("durable: true"), "line 4: the “spec” of this Queue has no “name”"),
        (queue("name: @q"), "line 4: not valid YAML"),
        (
            queue("name: a").replace("---\n", "") + &queue("name: b"),
            "line 5: “apiVersion” is written twice",
        ),
        (
            queue("name: q").replace("kind: Queue", "kind: Queu"),
            "line 1: Hoplab knows no “kind” “Queu”",
        ),
        (queue("name: q").replace(".com/", ".io/"), "line 1: “apiVersion” must be"),
        (bomb, "the aliases stand for over the limit"),
        (format!("apiVersion: v1\na: {}", "[".repeat(200)), "line 2"),
        ("apiVersion: v1\na: &a [*a]".into(), "line 2: this alias"),
        ("apiVersion: v1\nkind: Service\n".into(), "there is no topology here"),
    ] {
        let errors = refusal(&yaml);
        assert!(errors.contains(cause), "{yaml}\n{errors}");
    }
}

#[test]
fn braces_in_other_resources_are_no_template() {
    let rule = "apiVersion: v1\nkind: ConfigMap\ndata:\n  alert: |\n    {{ $labels.queue }} is full\n---\n";
    assert_eq!(
        converted(&format!("{rule}{}", resource("Queue", "q", "name: q")))["queues"][0]["name"],
        "q"
    );
}

#[test]
fn other_languages_are_refused_by_name_here_and_in_the_page() {
    for (source, name) in [
        ("# Queues\nresource \"rabbitmq_queue\" \"q\" {\n  name = \"q\"\n}\n", "Terraform"),
        ("asyncapi: 3.0.0\nchannels: {}\n", "AsyncAPI"),
        ("{\n  \"asyncapi\": \"2.6.0\"\n}", "AsyncAPI"),
        ("#!/bin/sh\nkubectl apply -f - <<END\napiVersion: v1\nEND\n", "a shell script"),
        ("set -e\nrabbitmqadmin declare queue name=q\n", "a shell script"),
    ] {
        for said in [
            refusal(source),
            hoplab::formats::import_file_unjudged(source).unwrap_err().to_string(),
        ] {
            assert!(
                said.contains(&format!("this is {name}")) && said.contains("hoplab pull URL"),
                "{said}"
            );
        }
    }
    let in_page =
        hoplab::formats::import_file_unjudged(&resource("Queue", "q", "name: q")).unwrap_err();
    assert!(in_page.to_string().contains("hoplab convert FILE --to text"));
}

#[test]
fn no_damaged_file_panics() {
    use hoplab::formats::kubernetes::{File, Options, read};
    let whole = [
        include_str!("../../kubernetes/shop/orders.yaml"),
        include_str!("../../kubernetes/shop/billing.yaml"),
    ]
    .join("---\n");
    let mut rng = fastrand::Rng::with_seed(17);
    let mut opened = 0;
    for _ in 0..500 {
        let mut text = whole.clone();
        let at = rng.usize(..text.len() - 4);
        text.replace_range(
            at..at + rng.usize(..4),
            rng.choice(["", "{", "&a ", "*a", "\n", "- ", "é", "\t", "? ", "\""]).unwrap(),
        );
        opened +=
            usize::from(read(&[File { name: "a.yaml".into(), text }], Options::default()).is_ok());
    }
    assert!((50..450).contains(&opened), "{opened}");
}
