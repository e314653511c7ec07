//! `hoplab diff`.

use super::{answer, hoplab};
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

/// A folder of these files, and its path from the project's root.
fn folder(name: &str, files: &[(&str, &str)]) -> String {
    let folder = format!("target/tmp/diff-{name}");
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder);
    std::fs::create_dir_all(&path).unwrap();
    for (name, text) in files {
        std::fs::write(path.join(name), text).unwrap();
    }
    folder
}

const NAMELESS: &str = r#"{"queues": [{"name": "q", "durable": true, "auto_delete": false}]}"#;

#[test]
fn a_file_that_names_no_vhost_takes_the_name_of_its_counterpart() {
    let files = [("one.json", NAMELESS), ("bare", "queue q"), ("named", "vhost /\nqueue q")];
    let folder = folder("vhosts", &files);
    let (shop, two) = ("vhost shop\nqueue q", "queue other\nvhost shop\nqueue q");
    for (file, option, other, status) in [
        ("one.json", "", shop, 0),
        ("one.json", "", "vhost /\nvhost spare\nvhost shop\nqueue q", 0),
        ("one.json", " --vhost shop", two, 0),
        ("one.json", " --vhost shop", "queue q", 0),
        ("one.json", "", two, 1),
        ("bare", "", shop, 0),
        ("bare", " --vhost shop", shop, 0),
        ("bare", " --vhost shop", two, 1),
        ("bare", "", "vhost /\nvhost shop\nqueue q", 1),
        ("named", "", shop, 1),
    ] {
        for line in
            [format!("diff {folder}/{file} -{option}"), format!("diff - {folder}/{file}{option}")]
        {
            let found = hoplab(&line, other);
            assert_eq!(found.0, status, "{line} with {other}: {found:?}");
        }
    }
}

#[test]
fn expectations_differ_only_between_files_that_can_hold_them() {
    let topology = "queue q\nqueue r\n";
    let old = format!("{topology}expect-none amq.topic a.* -> q r");
    let line = format!("diff {}/old - --json", folder("expectations", &[("old", &old)]));
    let changes = |new: &str| {
        let rows = answer(&line, new).1["entities"].as_array().unwrap().clone();
        let rows = rows.into_iter().filter(|row| row["kind"] == "expectation");
        rows.map(|row| row["change"].as_str().unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!((hoplab(&line, topology).0, changes(topology)), (1, vec!["removed".into()]));
    assert_eq!(changes(&old.replace("q r", "q")), ["changed"]);
    assert_eq!(changes(&old.replace("a.*", "b.*")), ["removed", "added"]);
    assert!(changes(&old.replace("q r", "r q")).is_empty());
    assert!(changes(NAMELESS).is_empty());
    assert!(changes(r#"{"rabbit_version": "4.2.0", "queues": []}"#).is_empty());
    assert_eq!(changes(r#"{"hoplab": {}, "queues": []}"#), ["removed"]);
}

#[test]
fn a_folder_is_called_one_and_names_the_text_files_that_it_passes_over() {
    let folder = folder("mixed", &[("one.json", NAMELESS), ("more.hoplab", "queue r")]);
    let (_, output, errors) = hoplab(&format!("check {folder}"), "");
    assert!(output.contains("the definitions in this folder."), "{output}");
    assert!(errors.contains("passed over") && errors.contains("more.hoplab"), "{errors}");
}
