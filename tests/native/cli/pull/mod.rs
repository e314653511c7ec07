//! `hoplab pull`, against answers that `./dev oracle --only pull --record` got from real brokers.

mod connection;
mod mock;

pub use mock::Mock;

use super::call;
use crate::support::manual::{examples, read};
use hoplab::document::{Behaviour, Document, Observed, Vhost};
use hoplab::formats::{read_document, text};
use hoplab::topology::{Kind, Set};
use mock::{Answers, recording};
use serde_json::{Value, json};
use std::process::Command;

const PASSWORD: &str = "s3cret/@:ü";
const LOGIN: &str = "watcher:s3cret%2F@:%C3%BC";
const TOKEN: &str = "d2F0Y2hlcjpzM2NyZXQvQDrDvA==";
const SHOP: &str = "shop/eu ü%";
const IN_SHOP: &str = "shop%2Feu%20%C3%BC%25";
const DEFINITIONS: &str = "tests/pull/definitions.json";

fn pull(arguments: &[&str]) -> (i32, String, String) {
    pull_with(arguments, &[])
}

/// No output of any test may hold a credential or an address of a link.
fn pull_with(arguments: &[&str], variables: &[(&str, &str)]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hoplab"));
    command.arg("pull").args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env_remove("HOPLAB_USER").env_remove("HOPLAB_PASSWORD").envs(variables.iter().copied());
    let done = command.output().unwrap();
    let [output, errors] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
    for secret in ["s3cret", TOKEN, "watcher", "guest", "mover", "amqp:/"] {
        assert!(!output.contains(secret) && !errors.contains(secret), "{secret}: {output}{errors}");
    }
    (done.status.code().unwrap(), output, errors)
}

#[track_caller]
fn fails(arguments: &[&str], cause: &str) {
    let (status, output, errors) = pull(arguments);
    assert!(status == 2 && output.is_empty() && errors.contains(cause), "{cause}: {errors}");
}

/// The document, and standard error.
fn pulled(answers: Answers) -> (String, String) {
    let (status, output, errors) = pull(&[&Mock::serving(answers).url()]);
    assert_eq!(status, 0, "{errors}");
    (output, errors)
}

fn shop(document: &str) -> Vhost {
    (**read_document(document).unwrap().vhost(SHOP).unwrap()).clone()
}

fn why_not(document: &str, key: &str, queue: &str) -> String {
    call(&["route", "-", "--exchange", "orders", "--key", key, "--why-not", queue], document).1
}

fn entries<'a>(answers: &'a mut Answers, kind: &str) -> &'a mut Vec<Value> {
    answers.get_mut(&format!("{kind}/{IN_SHOP}")).unwrap().1.as_array_mut().unwrap()
}

#[test]
fn it_has_what_exports_leave_out() {
    for version in ["4.2.5", "3.13.7"] {
        let (document, errors) = pulled(recording(version));
        let vhost = shop(&document);
        assert_eq!(vhost.origin.exported_by.unwrap().to_string(), version);
        assert!(vhost.exchange("inner").unwrap().internal);
        assert_eq!(vhost.queues.iter().filter(|it| it.exclusive).count(), 1, "not the shovel's");
        assert_eq!(vhost.policies.iter().filter(|it| it.is_operator).count(), 2);
        let names: Vec<&str> = vhost.clients.iter().map(|it| &*it.name).collect();
        assert_eq!(names.len(), 5, "{names:?}");
        assert!(["carry", "copy", "hq", "biller", "tail"].iter().all(|it| names.contains(it)));
        let biller = vhost.client("biller").unwrap().consumer().unwrap();
        assert_eq!((biller.count, biller.prefetch, biller.behaviour), (3, 1, Behaviour::Manual));

        let answer = why_not(&document, "order.eu.paid", "billing");
        assert!(answer.contains("The consumer biller takes it. Observed at 2"), "{answer}");
        assert!(answer.contains(" UTC: 7 ready, 3 unacked, and 3 consumers."), "{answer}");
        let answer = why_not(&document, "flash.x", "flash");
        assert!(answer.contains("The operator policy at-once expires it at once."), "{answer}");
        assert!(!why_not(&document, "other", "billing").contains("Observed"));
        assert!(
            errors.contains("in “closed”, could not read the exchanges and queues"),
            "{errors}"
        );
        assert_eq!(call(&["check", "-"], &document).0, 0);

        let whole = read_document(&document).unwrap();
        let again = read_document(&text::write(&whole)).unwrap();
        assert_eq!(again, whole);
        assert_eq!(text::write(&again), text::write(&whole), "with the extras");
    }
}

#[test]
fn without_statistics_it_says_what_it_lacks() {
    let (document, errors) = pulled(recording("4.2.5-no-statistics"));
    assert!(errors.contains("the consumers. The broker's statistics are disabled."), "{errors}");
    let answer = why_not(&document, "order.eu.paid", "billing");
    assert!(answer.contains("7 ready, 3 unacked") && !answer.contains("no consumer"), "{answer}");
}

#[test]
fn one_vhost_is_read_alone() {
    let broker = Mock::recorded("4.2.5");
    let document = read_document(&pull(&[&broker.url(), "--vhost", SHOP]).1).unwrap();
    assert_eq!(document.vhosts.len(), 1);
    assert!(!broker.heard().iter().any(|it| it.contains("queues/%2F")));
    fails(&[&broker.url(), "--vhost", "shop"], "It sees “/”, “closed” and “shop/eu ü%”");
    fails(&[&broker.url(), "--vhost", "closed"], "may not read “closed”");
}

#[test]
fn a_deletion_between_pages_hides_no_queue() {
    let broker = Mock::hooked(|path, answers| {
        let queues = answers.get_mut("queues/%2F").unwrap().1.as_array_mut().unwrap();
        if path.starts_with("queues/%2F?page=1&") {
            queues.extend(
                (0..1000).map(|it| json!({"name": format!("q/{it}"), "messages_ready": it})),
            );
        } else if path.starts_with("queues/%2F?page=2&") {
            queues.retain(|it| !["q/0", "q/1", "q/2"].iter().any(|gone| it["name"] == *gone));
            queues.push(json!({"name": "late"}));
        }
        None
    });
    let (_, output, errors) = pull(&[&broker.url(), "--vhost", "/"]);
    let Document { vhosts, .. } = read_document(&output).unwrap();
    assert!(vhosts[0].queue("late").is_some());
    for number in 0..1000 {
        let depth = vhosts[0].queue(&format!("q/{number}")).and_then(|it| Observed::of(it).ready);
        assert_eq!(depth, (number >= 3).then_some(number));
    }
    assert!(errors.contains("read 500 of 1002 queues in “/”"), "{errors}");
}

#[test]
fn policies_that_are_withheld_are_taken_from_the_queues() {
    let settings = |document: &str| {
        let (vhost, mut all) = (shop(document), Vec::new());
        let broker = vhost.provision().broker;
        all.extend(vhost.queues.iter().map(|it| broker.queue(&it.name).unwrap().settings.clone()));
        all
    };
    let whole = settings(&pulled(recording("4.2.5")).0);
    for withheld in [&["policies"][..], &["operator-policies"], &["policies", "operator-policies"]]
    {
        let mut answers = recording("4.2.5");
        for kind in withheld {
            answers.insert(format!("{kind}/{IN_SHOP}"), (401, json!({})));
        }
        let (document, errors) = pulled(answers);
        assert_eq!(settings(&document), whole);
        assert!(errors.contains("Each queue has what was in effect on it"), "{errors}");
        let answer = why_not(&document, "flash.x", "flash");
        assert!(answer.contains("operator policy at-once expires it at once"), "{answer}");
        let caveat = "could not read what the policy else sets on exchanges";
        assert_eq!(answer.contains(caveat), withheld[0] == "policies", "{answer}");
    }
}

#[test]
fn shovels_are_missed_only_where_there_may_be_some() {
    let mut answers = recording("4.2.5");
    answers.insert("shovels".into(), (404, json!({})));
    assert!(
        why_not(&pulled(answers.clone()).0, "k", "audit").contains("could not read the shovels")
    );
    answers.insert("nodes".into(), (200, json!([{"enabled_plugins": ["rabbitmq_management"]}])));
    assert!(!pulled(answers).1.contains("shovels"));
}

#[test]
fn of_parameters_no_address_is_kept() {
    let mut answers = recording("4.2.5");
    let far = "amqps://mover:s3cret@s3cret.invalid/s3cret";
    let parameter = |component, value| json!({"vhost": SHOP, "component": component, "name": "far", "value": value});
    let shovel =
        json!({"src-uri": [far], "src-queue": "in", "dest-uri": far, "ack-mode": "no-ack"});
    let parameters = json!([parameter("shovel", shovel), parameter("other", json!(far))]);
    answers.insert("parameters".into(), (200, parameters));
    assert!(pulled(answers).0.contains("no-ack"));
}

#[test]
fn the_active_consumer_takes_it_and_a_full_queue_refuses_it() {
    let mut answers = recording("4.2.5");
    let consumer = |tag, status| json!({"consumer_tag": tag, "activity_status": status, "queue": {"name": "audit"}});
    entries(&mut answers, "consumers")
        .extend([consumer("a", "waiting"), consumer("b", "single_active")]);
    for queue in entries(&mut answers, "queues") {
        if queue["name"] == "audit" {
            queue["arguments"]["x-single-active-consumer"] = true.into();
        } else if queue["name"] == "billing" {
            queue["arguments"] = json!({"x-max-length": 7, "x-overflow": "reject-publish"});
        }
    }
    let document = pulled(answers).0;
    assert!(why_not(&document, "order.x", "audit").contains("The consumer b takes it."));
    assert!(why_not(&document, "order.x.paid", "billing").contains("x-max-length refuses it"));
}

#[test]
fn drift_is_what_the_file_lacks_and_nothing_that_the_broker_makes_up() {
    let changes = |file: &str, document: &str| {
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("pull-drift.json");
        std::fs::write(&path, file).unwrap();
        let (status, output, _) = call(&["diff", path.to_str().unwrap(), "-"], document);
        (status, output)
    };
    for version in ["4.2.5", "3.13.7", "4.2.5-no-statistics"] {
        let document = pulled(recording(version)).0;
        let (status, report) = changes(read(DEFINITIONS), &document);
        assert!(status == 1 && report.contains("at-once") && report.contains("carry"), "{report}");

        let mut file: Value = serde_json::from_str(read(DEFINITIONS)).unwrap();
        let parameter = |component, name, value| json!({"vhost": SHOP, "component": component, "name": name, "value": value});
        let shovel = |mut value: Value| {
            value["src-uri"] = format!("amqp:///{IN_SHOP}").into();
            (value["dest-uri"], value["dest-queue"]) = ("amqp://".into(), "plain".into());
            value
        };
        let cap = |pattern, definition| json!({"pattern": pattern, "apply-to": "queues", "definition": definition});
        file["parameters"] = json!([
            parameter("operator_policy", "at-once", cap("^flash$", json!({"message-ttl": 0}))),
            parameter("operator_policy", "cap", cap(r"^mail\.us$", json!({"max-length": 10}))),
            parameter(
                "shovel",
                "carry",
                shovel(json!({"src-queue": "outbox", "ack-mode": "on-confirm"}))
            ),
            parameter(
                "shovel",
                "copy",
                shovel(json!({"src-exchange": "orders", "src-exchange-key": "copy.#"}))
            ),
            parameter("federation-upstream", "hq", json!({"uri": "amqp://", "max-hops": 1})),
        ]);
        file["vhosts"].as_array_mut().unwrap().push(json!({"name": "closed"}));
        let (status, report) = changes(&file.to_string(), &document);
        assert_eq!(status, 0, "{version}: {report}");

        file["queues"].as_array_mut().unwrap().push(json!({"vhost": "closed", "name": "hidden"}));
        let (status, report) = changes(&file.to_string(), &document);
        assert!(
            status == 1 && report.contains("could not read the topology of closed"),
            "{report}"
        );
        assert!(!report.contains("hidden"), "{report}");
    }
}

#[test]
fn what_was_observed_follows_a_rename_and_is_not_copied() {
    let mut vhost = shop(&pulled(recording("4.2.5")).0);
    vhost.rename(&Kind::Queue.named(&"billing".into()), &"bills".into());
    let originals = [Kind::Queue.named(&"bills".into()), Kind::Consumer.named(&"biller".into())];
    let copies = vhost.duplicate(&Set::from_iter(originals), Default::default());
    let observation = |name| vhost.observation(vhost.queue(name).unwrap());
    assert!(observation("bills").unwrap().contains("7 ready"));
    assert_eq!(observation(&copies[0].name), None);
    assert!(!vhost.client(&copies[1].name).unwrap().consumer().unwrap().observed);
}

#[cfg(unix)]
#[test]
fn the_examples_in_the_manual_work() {
    let folder = super::examples::desk("pull");
    let without_time = |text: &str| {
        let (before, rest) = text.split_once("Observed at ").unwrap();
        format!("{before}{}", rest.split_once(" UTC").unwrap().1)
    };
    let [first, drift] = examples("docs/pull.md", "sh")[..] else { panic!("two are checked") };
    super::examples::run(first.trim(), &folder);
    let (line, shown) = examples("docs/pull.md", "console")[0].split_once('\n').unwrap();
    let printed = super::examples::run(line.strip_prefix("$ ").unwrap(), &folder);
    assert!(without_time(&printed).starts_with(&without_time(shown)), "{printed}");
    std::fs::copy(folder.join("broker.json"), folder.join("definitions.json")).unwrap();
    super::examples::run(drift.trim(), &folder);
}

#[test]
fn a_consumer_with_no_name_is_named_after_its_queue_and_a_pull_lacks_no_expectation() {
    let mut answers = recording("4.2.5");
    entries(&mut answers, "consumers")
        .push(json!({"consumer_tag": "amq.ctag-1", "queue": {"name": "audit"}}));
    let document = pulled(answers).0;
    let answer = why_not(&document, "order.x", "audit");
    assert!(answer.contains("The consumer audit-reader takes it."), "{answer}");

    let text = super::hoplab("convert - --to text", &document).1;
    let file = format!("{}/expects.hoplab", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, text + "\nexpect-none amq.topic nothing -> audit\n").unwrap();
    assert_eq!(super::call(&["diff", &file, "-"], &document).1, "No difference.\n");
}
