//! `hoplab diff`.

use super::{answer, hoplab};
use hoplab::jobs::{Job, Task};
use serde_json::json;

const FILE: &str = "www/examples/orders.hoplab";
const ORDERS: &str = include_str!("../../../www/examples/orders.hoplab");

#[test]
fn the_json_has_each_row_with_both_fates_and_is_that_of_the_job() {
    let narrowed = ORDERS.replace("audit order.#", "audit order.*");
    let (status, json) = answer(&format!("diff {FILE} - --json"), &narrowed);
    assert_eq!((status, &json["undecided"]), (1, &json!([])));
    let lost = json!({
        "change": "lost", "vhost": "/", "exchange": "orders", "queue": "audit",
        "example": {"routing_key": "order"}, "old": {"queues": ["audit"]}, "new": {"queues": ["lost"]},
        "text": "“audit” no longer gets keys such as “order” from “orders”. \
            That example now reaches “lost”.",
    });
    assert_eq!(json["routes"][0], lost);
    let removed = json!({
        "change": "removed", "kind": "binding", "vhost": "/", "name": "orders -> audit order.#",
        "source": "orders", "destination": "audit", "destination_type": "queue",
        "routing_key": "order.#",
        "text": "The binding from “orders” to “audit” with the key “order.#” is removed.",
    });
    assert_eq!(json["entities"][0], removed);

    let job = Job { task: Task::Diff, inputs: vec![ORDERS.into(), narrowed] };
    let of_job = Job::from_json(&job.into_json()).unwrap().run().unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&of_job).unwrap(), json);
}

#[test]
fn no_difference_is_status_0() {
    let (status, output, _) = hoplab(&format!("diff - {FILE}"), ORDERS);
    assert_eq!((status, &*output), (0, "No difference.\n"));
}

#[test]
fn vhost_picks_one_that_either_file_has() {
    let more = format!("{ORDERS}\nvhost shop\nqueue carts");
    assert_eq!(hoplab(&format!("diff {FILE} - --vhost /"), &more).0, 0);
    let (status, json) = answer(&format!("diff {FILE} - --vhost shop --json"), &more);
    assert_eq!((status, &json["entities"][1]["name"]), (1, &json!("carts")));
}

#[test]
fn trouble_is_status_2_and_names_its_cause() {
    for (arguments, input, cause) in [
        ("- -".into(), ORDERS, "only one of OLD and NEW"),
        (format!("{FILE} -"), "", "standard input"),
        (format!("{FILE} -"), "{\"queues\": [", "standard input"),
        (format!("nowhere.json {FILE}"), "", "nowhere.json"),
        (format!("{FILE} {FILE} --vhost shop"), "", "shop"),
        (format!("{FILE} {FILE} --json --markdown"), "", "--markdown"),
    ] {
        let (status, output, errors) = hoplab(&format!("diff {arguments}"), input);
        assert_eq!((status, &*output), (2, ""), "{arguments}");
        assert!(errors.contains(cause), "{arguments}: {errors}");
    }
}
