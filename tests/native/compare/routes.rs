//! The routes that a diff says are lost and gained.

use super::{change, diff};
use hoplab::compare::Diff;
use hoplab::compare::search::{Budget, Doubt};
use hoplab::formats::import;

/// Such as `lost in q a.b h=1`.
fn rows(diff: &Diff) -> Vec<String> {
    let rows = diff.routes.iter().map(|row| {
        let (direction, it) = (row.direction.name(), &row.example);
        format!("{direction} {} {} {} {}", it.exchange, row.queue, it.routing_key, it.headers)
    });
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn doubts(diff: &Diff) -> Vec<&str> {
    diff.undecided.iter().map(|it| &*it.text).collect()
}

const TOPIC: &str = "exchange in topic\nqueue p\nqueue q";

#[test]
fn a_narrower_pattern_loses_keys() {
    let diff = change(TOPIC, "bind in -> q order.#", "bind in -> q order.*");
    assert_eq!(rows(&diff), ["lost in q order"]);
    assert_eq!(diff.routes[0].text, "“q” no longer gets keys such as “order” from “in”.");
}

#[test]
fn other_patterns_for_the_same_keys_change_no_route() {
    let diff = change(TOPIC, "bind in -> q a.#", "bind in -> q a\nbind in -> q a.#.*");
    assert!(diff.routes.is_empty() && diff.undecided.is_empty());
    assert_eq!(diff.entities.len(), 3);
}

#[test]
fn a_new_binding_takes_messages_from_an_alternate_that_a_policy_sets() {
    let shared = "exchange rest fanout\nbind rest -> p\npolicy ae ^in$ alternate-exchange=rest";
    let diff = change(&format!("{TOPIC}\n{shared}"), "", "bind in -> q a.*");
    assert_eq!(rows(&diff), ["lost in p a.x", "gained in q a.x"]);
    assert!(diff.routes[0].text.ends_with("That example now reaches “q”."));
}

#[test]
fn an_example_has_the_key_and_the_headers_that_its_path_needs() {
    let shared = "exchange by headers internal\nqueue q\nbind amq.topic -> by a.*
        bind by -> (exchange) amq.topic";
    let diff = change(shared, "bind by -> q x-match=any h=1 k=2", "bind by -> q h=1");
    assert_eq!(rows(&diff), ["lost amq.topic q a.x k=2"]);
}

#[test]
fn what_only_one_side_has_gets_rows_but_for_the_default_exchange() {
    let old =
        "exchange in fanout\nqueue q\nbind in -> q\nvhost gone\nqueue r\nbind amq.direct -> r k";
    let diff = diff(old, "exchange in fanout internal\nqueue q\nqueue p\nbind in -> q");
    assert_eq!(rows(&diff), ["lost in q", "lost amq.direct r k"]);
    assert_eq!(&*diff.routes[1].vhost, "gone");
    assert!(diff.routes[0].text.ends_with("to which clients can no longer publish."));
}

#[test]
fn a_delayed_exchange_routes_as_its_type_but_not_at_once() {
    let delayed = "exchange in x-delayed-message x-delayed-type=topic";
    let diff = change("queue q\nbind in -> q a", "exchange in topic", delayed);
    assert_eq!(rows(&diff), ["lost in q a x-delay=1000"]);
    let diff = change(&format!("{delayed}\nqueue q"), "bind in -> q a", "bind in -> q *");
    assert_eq!(rows(&diff), ["gained in q x"]);
}

#[test]
fn a_plugin_is_undecided_only_where_the_change_meets_it() {
    let shared = format!("{TOPIC}\nexchange last x-lvc\nbind last -> p k");
    let diff = change(&shared, "bind in -> last a.#", "bind in -> last a.#\nbind in -> q a");
    assert_eq!((rows(&diff), doubts(&diff)), (vec!["gained in q a".into()], vec![]));
    let diff = change(&shared, "bind in -> last a.#", "bind in -> last a.*");
    assert!(diff.routes.is_empty() && diff.has_difference());
    assert_eq!(
        doubts(&diff),
        ["“p” may lose messages from “in”: the type of “last” is not simulated."]
    );
}

#[test]
fn a_queue_that_joins_a_ring_takes_keys_from_the_others() {
    for arguments in ["", "hash-header=user"] {
        let shared =
            format!("exchange in x-consistent-hash {arguments}\nqueue p\nqueue q\nbind in -> p 1");
        let diff = change(&shared, "", "bind in -> q 1");
        let ends: Vec<_> = diff.routes.iter().map(|it| (it.direction.name(), &*it.queue)).collect();
        assert_eq!((ends, doubts(&diff)), (vec![("lost", "p"), ("gained", "q")], vec![]));
    }
}

#[test]
fn a_random_exchange_is_decided_where_a_queue_has_no_chance() {
    let diff = change("exchange in x-random\nqueue p\nqueue q\nbind in -> p", "", "bind in -> q");
    assert_eq!(diff.routes.len(), 1);
    assert_eq!(diff.routes[0].text, "“q” can now get keys such as “x” from “in”.");
    let doubt = "“p” may lose messages from “in”: that depends on the random pick of “in”.";
    assert_eq!(doubts(&diff), [doubt]);
}

#[test]
fn an_internal_exchange_has_rows_only_for_dead_letters() {
    let shared = "exchange dead topic internal\nqueue q x-dead-letter-exchange=dead\nqueue p";
    let diff = change(shared, "bind dead -> p a.#", "bind dead -> p a");
    assert!(diff.routes.is_empty());
    let text = "“p” no longer gets dead letters with keys such as “a.x” from “dead”.";
    assert_eq!(diff.dead_letters.iter().map(|it| &*it.text).collect::<Vec<_>>(), [text]);
}

#[test]
fn many_patterns_and_long_chains_are_decided() {
    let patterns: String = (0..200).map(|n| format!("\nbind in -> q #.a{n}.#.b{n}.#")).collect();
    let diff = change(&format!("{TOPIC}{patterns}"), "bind in -> q #.a7.#", "");
    assert_eq!((rows(&diff), doubts(&diff)), (vec!["lost in q a7".into()], vec![]));

    let level = |n: usize| {
        let (higher, next) = ("*.".repeat(n), n + 1);
        format!(
            "exchange e{n} topic internal\nbind e{n} -> e{next} {higher}0.#\nbind e{n} -> e{next} {higher}1.#\n"
        )
    };
    let chain = (0..28).map(level).collect::<String>()
        + "exchange e28 topic\nqueue q\nbind amq.fanout -> e0";
    let diff = change(&chain, "bind e28 -> q #.sales", "");
    assert_eq!((diff.routes.len(), doubts(&diff)), (2, vec![]));
}

#[test]
fn a_budget_that_runs_out_says_so() {
    let [old, new] =
        ["a.#", "a.*"].map(|key| import(&format!("{TOPIC}\nbind in -> q {key}")).unwrap());
    let diff = Diff::within(&old, &new, None, Budget(100)).unwrap();
    assert!(diff.routes.is_empty());
    assert_eq!(diff.undecided[0].doubt, Doubt::Budget);
}

#[test]
fn the_order_of_a_ring_counts_where_both_sides_know_it() {
    let ring = |arguments: &str, order: [&str; 3]| {
        let bindings = order.map(|queue| format!("queue {queue}\nbind in -> {queue} 1\n")).concat();
        format!("exchange in x-consistent-hash {arguments}\n{bindings}")
    };
    let (before, after) = (["a", "b", "c"], ["b", "a", "c"]);
    let swapped = diff(&ring("", before), &ring("", after));
    let ends: Vec<_> = swapped.routes.iter().map(|it| (it.direction.name(), &*it.queue)).collect();
    assert_eq!(ends, [("lost", "a"), ("lost", "b"), ("gained", "a"), ("gained", "b")]);
    assert!(swapped.undecided.is_empty());

    let by_id = "hash-property=message_id";
    let swapped = diff(&ring(by_id, before), &ring(by_id, after));
    assert_eq!(swapped.undecided[0].doubt, Doubt::Hash("in".into()));

    let foreign = serde_json::json!({
        "exchanges": [{"name": "in", "type": "x-consistent-hash", "durable": true}],
        "queues": after.map(|name| serde_json::json!({"name": name, "durable": true})),
        "bindings": after.map(|name| serde_json::json!({
            "source": "in", "destination": name, "destination_type": "queue", "routing_key": "1"
        })),
    });
    let unknown = diff(&ring("", before), &foreign.to_string());
    assert!(unknown.routes.is_empty() && unknown.undecided.is_empty());
}

#[test]
fn a_sentence_has_the_empty_key_only_where_that_matters() {
    let diff = change("exchange in fanout\nqueue q", "bind in -> q", "");
    assert_eq!(rows(&diff), ["lost in q"]);
    assert_eq!(diff.routes[0].text, "“q” no longer gets keys such as “x” from “in”.");
    let diff = change("exchange in direct\nqueue q", "bind in -> q \"\"", "");
    assert!(diff.routes[0].text.contains("one with the empty key"));
}
