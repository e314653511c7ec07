//! `hoplab route`, as a process.

use crate::cli::{answer, hoplab};
use crate::onward::DELAY;
use serde_json::{Value, json};

const EXAMPLE: &str = "www/examples/orders.hoplab";
const SHOP: &str =
    "exchange e topic\nqueue z\nqueue a\nbind e -> z #\nbind e -> a k.*\nbind e -> a \"\"";
const TWO_VHOSTS: &str = r#"{"exchanges": [{"name": "e", "type": "fanout", "vhost": "good"}],
    "queues": [{"name": "q", "vhost": "good"}, {"name": "q", "vhost": "bad", "arguments": {"x-dead-letter-exchange": "e"}}],
    "bindings": [{"source": "e", "destination": "q", "destination_type": "queue", "vhost": "good"}]}"#;

#[test]
fn route_gives_sorted_queues_and_a_reason_for_each_binding() {
    let (status, it) = answer("route - --exchange e --key k.1 --json", SHOP);
    assert_eq!((status, &it["queues"]), (0, &json!(["a", "z"])));
    let fields = ["source", "destination", "routing_key", "matched", "reason"];
    let rows = it["bindings"].as_array().unwrap().iter();
    assert_eq!(
        rows.map(|row| fields.map(|name| row[name].clone()).into()).collect::<Vec<Value>>(),
        [
            json!(["e", "z", "#", true, "# took the 2 words “k.1”."]),
            json!(["e", "a", "k.*", true, "* took “1”."]),
            json!([
                "e",
                "a",
                "",
                false,
                "An empty binding key matches only the empty key. # matches all."
            ]),
        ]
    );
    let nothing = answer("route - --exchange amq.direct --json", SHOP);
    assert_eq!(nothing, (0, json!({"queues": [], "bindings": [], "then": []})));
}

#[test]
fn a_header_is_json_where_it_parses_as_json() {
    let text = "exchange e headers\nqueue n\nqueue s\nqueue w\nbind e -> n h=1\nbind e -> s h=\"1\"\nbind e -> w h=\"a=b\"";
    for (value, queue) in [("1", "n"), ("\"1\"", "s"), ("a=b", "w")] {
        let (_, it) = answer(&format!("route - --exchange e --header h={value} --json"), text);
        assert_eq!(it["queues"], json!([queue]));
    }
}

#[test]
fn route_explains_in_words() {
    let start = format!("route {EXAMPLE} --exchange orders --key order.pay.failed");
    let (_, all, _) = hoplab(&start, "");
    assert!(
        all.starts_with("order.pay.failed reaches audit\n")
            && all.contains("Try order.pay.success"),
        "{all}"
    );
    let (_, why_not, _) = hoplab(&format!("{start} --why-not billing"), "");
    assert!(
        why_not.starts_with("The nearest path breaks between orders and billing."),
        "{why_not}"
    );
}

#[test]
fn keys_are_counted_whatever_ends_their_lines() {
    let line = format!("route {EXAMPLE} --exchange orders --keys - --json");
    let counts =
        json!({"keys": 2, "deliveries": 2, "unrouted": 0, "queues": {"audit": 1, "lost": 1}});
    for keys in ["order\nx\n", "order\nx", "\u{feff}order\r\nx\r\n", "order\rx\r"] {
        assert_eq!(answer(&line, keys), (0, counts.clone()), "{keys:?}");
    }
    assert!(hoplab(&line, "order\n\nx").2.contains("Line 2 is blank"));
    assert!(hoplab(&line, "order \n").2.contains("Line 1 starts or ends with white space"));
    let (_, table, _) = hoplab(&format!("route {EXAMPLE} --exchange= --keys -"), "audit\nnone");
    assert_eq!(table, "none   (unrouted)\naudit  audit\n\n2 keys, 1 delivery, 1 unrouted\n");
}

#[test]
fn what_cannot_be_used_is_named_and_gives_status_2() {
    let (keys, long) =
        (format!("route {EXAMPLE} --exchange orders --keys -"), format!("k\n{}", "k".repeat(256)));
    for (line, input, cause) in [
        ("route - --exchange ee", SHOP, "Is “e” meant?"),
        ("route - --exchange e --why-not aa", SHOP, "no queue “aa”. Is “a” meant?"),
        ("route - --exchange e --header h", SHOP, "NAME=VALUE"),
        ("route - --exchange e --keys -", SHOP, "both"),
        ("route - --exchange e --key k --keys k", SHOP, "cannot be used with"),
        ("route - --exchange e --keys missing.txt", SHOP, "missing.txt"),
        ("route - --exchange e", "exchange e fanout internal", "internal"),
        ("route -", SHOP, "--exchange"),
        (&keys, &long, "line 2"),
        ("check - --vhost none", TWO_VHOSTS, "only “good” and “bad”"),
        ("check -", "queue q\nbind", "standard input: line 2"),
    ] {
        let (status, output, errors) = hoplab(line, input);
        assert_eq!((status, &*output), (2, ""), "{line}");
        assert!(errors.contains(cause), "{line}: {errors}");
    }
}

#[test]
fn route_says_where_the_message_goes_next() {
    let command = "route - --exchange in --key later";
    let (_, it) = answer(&format!("{command} --json"), DELAY);
    assert_eq!(it["queues"], json!(["wait"]));
    assert_eq!(
        it["then"],
        json!([
            {"from": "wait", "cause": "expired", "after_ms": 5000, "exchange": "out", "routing_key": "jobs", "queues": ["jobs"]},
            {"from": "wait", "cause": "rejected", "exchange": "out", "routing_key": "jobs", "queues": ["jobs"]},
            {"from": "jobs", "cause": "rejected", "exchange": "", "routing_key": "parked", "queues": ["parked"]},
        ])
    );
    let (_, words, _) = hoplab(command, DELAY);
    assert!(words.contains("Then:\n  Waits 5 s in wait, then reaches jobs"), "{words}");
    let (_, words, _) = hoplab(&format!("{command} --why-not jobs"), DELAY);
    assert!(words.starts_with("It does reach jobs, after 5 s.\n"), "{words}");
}

#[test]
fn a_property_is_the_messages_own_or_is_refused() {
    let file = "queue q x-dead-letter-exchange=amq.fanout\nqueue dead\nbind amq.direct -> q\nbind amq.fanout -> dead";
    let route = |property: &str| {
        super::hoplab(&format!("route - --exchange amq.direct --json --property {property}"), file)
    };
    let answer: serde_json::Value = serde_json::from_str(&route("expiration=5").1).unwrap();
    let steps = answer["then"].as_array().unwrap();
    assert!(steps.iter().any(|it| it["cause"] == "expired" && it["after_ms"] == 5), "{answer}");
    for property in ["priority=3", "delivery_mode=2", "persistent=true", "message-id=a"] {
        assert_eq!(route(property).0, 0, "{property}");
    }
    for (property, cause) in [
        ("colour=red", "correlation-id, delivery-mode, expiration"),
        ("priority=256", "0 to 255"),
        ("delivery-mode=3", "1 or 2"),
        ("persistent=maybe", "true or false"),
        ("expiration=soon", "soon"),
    ] {
        let (status, _, errors) = route(property);
        assert!(status == 2 && errors.contains(cause), "{property}: {errors}");
    }
}
