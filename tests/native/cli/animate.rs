//! `convert --to svg --animate`.

use super::hoplab;
use crate::support::manual::read;
use crate::support::{for_seeds, topology};
use hoplab::export::Animation;
use hoplab::scene::{Sketch, View};
use hoplab::topology::Message;
use std::rc::Rc;

const RETRY: &str = "exchange jobs direct\nexchange again fanout
queue work x-dead-letter-exchange=again
queue wait x-message-ttl=30000 x-dead-letter-exchange=jobs\nqueue parked
bind jobs -> work pdf\nbind again -> wait\npublish jobs pdf
consumer worker work behaviour=reject";

/// The picture, and standard error.
fn animated(source: &str, options: &str) -> (String, String) {
    let (status, svg, errors) = hoplab(&format!("convert - --to svg --animate{options}"), source);
    assert_eq!(status, 0, "{errors}");
    (svg, errors)
}

/// The lines of each `<text>`, joined by `|`.
fn texts(svg: &str) -> Vec<String> {
    let texts = svg.split("<text ").skip(1).map(|rest| rest.split("</text>").next().unwrap());
    let lines = |text: &str| {
        let lines = text.split("<tspan").map(|line| line.split_once('>').unwrap().1);
        lines.collect::<Vec<_>>().join("|").replace("</tspan>", "")
    };
    texts.map(lines).collect()
}

/// "KEY: OUTCOME" for each row. The legend follows the last of its bands.
fn legend(svg: &str) -> Vec<String> {
    let rows = svg.lines().filter(|line| line.starts_with("<circle")).map(texts);
    rows.map(|row| format!("{}: {}", row[1], row[2])).collect()
}

fn rows(source: &str) -> Vec<String> {
    legend(&animated(source, "").0)
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let (svg, errors) = animated(read("docs/demo.hoplab"), "");
    assert!(svg == read("docs/demo.svg"), "make it again as docs/demo.hoplab says");
    assert_eq!(errors, "");
    assert!(read("README.md").contains("(docs/demo.svg)"));
    let expected = [
        "order.pay.success: → billing → invoicer|→ audit",
        "order.shipped: → audit",
        "order.pay.failed: → billing → invoicer ✕ rejected → parked|→ audit",
        "refund.asked: ✕ dropped",
    ];
    assert_eq!(legend(&svg), expected);
}

#[test]
fn messages_take_every_kind_of_way() {
    let source =
        "exchange a topic alternate-exchange=other\nexchange b fanout\nexchange other fanout
queue behind\nqueue rest\nqueue named\nbind a -> b k.*\nbind b -> behind\nbind other -> rest
publish a k.1\npublish a z\npublish \"\" named\npublish b \"\"";
    assert_eq!(
        rows(source),
        ["k.1: → behind", "z: → rest", "named: → named", "(empty key): → behind"]
    );
}

#[test]
fn only_the_bindings_that_match_are_lit() {
    let (svg, _) =
        animated("exchange x topic\nqueue q\nbind x -> q a.*\nbind x -> q b.*\npublish x a.1", "");
    let count = |key: &str| texts(&svg).iter().filter(|it| *it == key).count();
    assert_eq!((count("a.*"), count("b.*")), (2, 1));
}

#[test]
fn a_long_retry_is_shortened_and_an_endless_one_ends() {
    let lap = "pdf: → work → worker ✕ rejected → wait ◷ expired after 30 s";
    let row = |source: &str| rows(source).join("\n").replace('|', "");
    assert_eq!(
        row(&format!("{RETRY} attempts=7 park=parked")),
        format!("{lap} ↻ 5 more times → parked")
    );
    assert_eq!(row(RETRY), format!("{lap} ↻ and so on"));
    let then_another = rows(&format!("{RETRY}\npublish \"\" parked"));
    assert_eq!(then_another[1], "parked: → parked");
}

#[test]
fn a_producer_sends_again_only_where_that_shows_something_new() {
    let source = "queue work\nproducer app -> work every=1s\nconsumer one work";
    assert_eq!(rows(source), ["work: → work → one"]);
    assert_eq!(
        rows(&format!("{source}\nconsumer two work")),
        ["work: → work → one", "work: → work → two"]
    );
}

#[test]
fn a_queue_that_expires_while_one_message_waits_is_there_for_the_next() {
    let source = "queue brief x-expires=1000\npublish \"\" brief\nexchange x fanout\nbind x -> brief\npublish x k";
    assert_eq!(rows(source), ["brief: → brief", "k: → brief"]);
}

#[test]
fn a_closed_group_stands_for_its_members() {
    let source = "exchange x fanout\nqueue inner1\nqueue inner2\nbind x -> inner1\nbind x -> inner2
group Team inner1 inner2 closed\npublish x k";
    let (svg, _) = animated(source, "");
    assert_eq!(legend(&svg), ["k: → Team"]);
    assert!(!svg.contains("inner"));
}

#[test]
fn a_document_with_no_message_gets_samples_and_is_told_so() {
    let (svg, errors) =
        animated("exchange x direct\nqueue a\nqueue b\nbind x -> a one\nbind x -> b two", "");
    assert_eq!(legend(&svg), ["one: → a", "two: → b"]);
    assert!(errors.contains("samples") && errors.contains("publish EXCHANGE KEY"), "{errors}");
    assert_eq!(rows("queue alone"), ["alone: → alone"]);
    let (svg, errors) = animated("exchange x direct", "");
    assert!(errors.contains("nothing moves") && !svg.contains("@keyframes"), "{errors}");
}

#[test]
fn a_focus_neither_names_what_it_hides_nor_calls_it_dropped() {
    let source =
        "exchange x topic\nqueue mine\nqueue hidden\nbind x -> mine *.mine\nbind x -> hidden both.*
bind x -> hidden hidden.key\npublish x hidden.key\npublish x both.mine\npublish x none";
    let (svg, _) = animated(source, " --focus mine");
    assert_eq!(legend(&svg), ["both.mine: → mine|(and outside this picture)", "none: ✕ dropped"]);
    assert!(!svg.contains("hidden"));
}

#[test]
fn a_focus_finds_the_queue_that_the_broker_named_for_a_subscriber() {
    let source =
        "stomp first\nsubscribe first /exchange/x/a\nstomp second\nsubscribe second /exchange/y/b
exchange x topic\nexchange y topic\npublish x a\npublish y b";
    let rows = legend(&animated(source, " --focus second").0);
    assert!(
        rows.len() == 1 && rows[0].starts_with("b: ") && rows[0].ends_with("→ second"),
        "{rows:?}"
    );
}

#[test]
fn a_message_shows_only_what_routes_it() {
    let source = "exchange h headers\nqueue q\nbind h -> q x-match=any format=pdf token=open
publish h \"\" format=pdf token=SECRET authorization=SECRET body=SECRET @correlation-id=SECRET";
    let (svg, _) = animated(source, "");
    assert_eq!(legend(&svg), ["format=pdf token=…: → q"]);
    assert!(!svg.contains("SECRET") && !svg.contains("authorization"));
}

#[test]
fn much_traffic_stays_within_bounds_and_says_what_is_missing() {
    let queues: String = (0..400).map(|at| format!("queue q{at}\nbind x -> q{at}\n")).collect();
    let messages: String = (0..500).map(|at| format!("publish x k{at}\n")).collect();
    let (svg, errors) = animated(&format!("exchange x fanout\n{queues}{messages}"), "");
    assert!(errors.contains("leaves out 490 more") && errors.contains("--focus"), "{errors}");
    assert!(svg.len() < 3_000_000 && svg.contains("further than is drawn"), "{}", svg.len());
    for runaway in ["multiplying-loop", "skip"] {
        let (svg, _) = animated(read(&format!("tests/runaways/{runaway}.hoplab")), "");
        assert!(svg.len() < 1_000_000 && !legend(&svg).is_empty(), "{runaway}");
    }
}

#[test]
fn another_format_is_refused() {
    let (status, output, errors) = hoplab("convert - --to mermaid --animate", "queue q");
    assert!(
        status != 0 && output.is_empty() && errors.contains("--animate needs --to svg"),
        "{errors}"
    );
}

#[test]
fn the_legend_names_the_queues_that_the_broker_routes_to() {
    for_seeds(40, |rng| {
        let mut vhost = topology(rng);
        let Some(binding) = vhost.bindings.iter().next().cloned() else { return };
        let message = Rc::new(Message::new(&binding.source, &binding.key));
        let Ok(route) = vhost.provision().broker.preview(&message) else { return };
        vhost.messages.push(message);
        let (vhost, view) = (Rc::new(vhost), View::default());
        let svg = Animation::new(&vhost, Sketch::new(&vhost, &view), "").svg;
        let row = legend(&svg).remove(0).replace('|', "");
        let outcome = row.split_once(": ").unwrap().1;
        for queue in &route.queues {
            assert!(outcome.contains(&**queue) || outcome.contains(" more"), "{queue} in {row}");
        }
        assert!(!svg.contains("NaN"));
    });
}
