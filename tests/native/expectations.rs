//! Expectations: how a document keeps them, and how they are checked.

use crate::support::{self, EXCHANGES, QUEUES, for_seeds, manual, naive, pick, vhost};
use fastrand::Rng;
use hoplab::compare::expectations::{Checker, Failure};
use hoplab::document::{Claim, Document, Expectation, Vhost};
use hoplab::export::{Excerpt, Scope, narrowed};
use hoplab::formats::text::{read_rules, write_expectation};
use hoplab::formats::{definitions, import_diagram, read_document, text};
use hoplab::topology::{Kind, Message, NodeId, Table, Value};
use std::rc::Rc;

const SHOP: &str = "exchange orders topic
queue audit
queue billing
queue stats
bind orders -> audit order.#
bind orders -> billing order.*.success
bind orders -> stats #.failed
";

/// Of the one expectation in the text.
fn failure(text: &str) -> Option<Failure> {
    let vhost = vhost(text);
    let [expectation] = &vhost.expectations[..] else { panic!("{text}") };
    Checker::new(&vhost.provision()).check(expectation).err().map(|it| *it)
}

#[track_caller]
fn holds(topology: &str, line: &str) {
    assert_eq!(failure(&format!("{topology}\n{line}")), None, "{line}");
}

#[track_caller]
fn fails(topology: &str, line: &str, part: &str) -> Message {
    let failure = failure(&format!("{topology}\n{line}")).expect(line);
    assert!(failure.why.contains(part), "{line}: {}", failure.why);
    failure.example
}

fn lines(vhost: &Vhost) -> Vec<String> {
    vhost.expectations.iter().map(|it| write_expectation(it)).collect()
}

#[test]
fn one_message_must_reach_exactly_its_queues() {
    holds(SHOP, "expect orders order.pay.failed -> stats audit audit");
    holds(SHOP, "expect orders refund ->");
    holds(SHOP, "EXPECT orders refund");
    holds(SHOP, "expect orders refund CC=[\"order\"] -> audit");
    holds(SHOP, "expect \"\" billing -> billing");
    fails(SHOP, "expect orders order.# -> audit billing", "does not reach billing");
    let line = "expect orders order.pay.failed -> audit billing";
    assert_eq!(
        failure(&format!("{SHOP}{line}")).unwrap().why,
        "The key “order.pay.failed” does not reach billing. The nearest path breaks between orders \
         and billing. Word 3 must be “success”, but is “failed”. It reaches stats, and should not. \
         It goes from orders to stats by the binding “#.failed”."
    );
}

#[test]
fn a_pattern_stands_for_every_key_that_fits() {
    holds(SHOP, "expect-all orders order.# -> audit");
    holds(SHOP, "expect-all orders order.#.failed -> audit stats");
    holds(SHOP, "expect-none orders #.test -> billing stats");
    let key = |line, part| fails(SHOP, line, part).routing_key.to_string();
    assert_eq!(key("expect-all orders order.#.success -> billing", "not reach"), "order.success");
    assert_eq!(key("expect-none orders #.test -> audit", "should not"), "order.test");
    assert_eq!(key("expect-none \"\" * -> stats", "by its name"), "stats");
    holds(SHOP, "expect-none \"\" *.* -> stats");
    holds(SHOP, "expect-all \"\" stats -> stats");
    fails(SHOP, "expect-all \"\" #.stats -> stats", "does not reach");
}

const LOGS: &str = "exchange logs headers alternate-exchange=rest
exchange rest fanout
queue pager
queue other
bind logs -> pager level=error team=db
bind rest -> other";

#[test]
fn headers_that_a_pattern_does_not_give_may_be_anything() {
    holds(LOGS, "expect logs level=error team=db -> pager");
    holds(LOGS, "expect logs level=error -> other");
    holds(LOGS, "expect-all logs # level=error team=db -> pager");
    holds(LOGS, "expect-none logs # level=info -> pager");
    holds(LOGS, "expect-all logs # level=info -> other");
    holds(LOGS, "expect-none logs # level=null -> pager");
    fails(LOGS, "expect-none logs # BCC=[\"k\"] -> pager", "cannot be checked with BCC");
    for line in ["expect-none logs # -> pager", "expect-all logs # level=error -> other"] {
        let headers = fails(LOGS, line, "team=db").headers;
        assert_eq!(headers, text::read_pairs("level=error team=db").unwrap());
    }
}

#[test]
fn a_name_that_means_nothing_fails() {
    fails(SHOP, "expect-none orders #.test -> biling", "Is “billing” meant?");
    fails(SHOP, "expect ordres k ->", "Is “orders” meant?");
    fails(SHOP, "expect-none orders # -> orders", "is an exchange");
    fails(SHOP, "expect-none orders #.test ->", "names no queue");
    fails("exchange e topic internal", "expect e k ->", "internal");
    fails("queue q x-max-length=-1", "expect-none amq.topic # -> q", "refuses");
}

#[test]
fn what_cannot_be_known_fails_only_where_it_matters() {
    let through = |kind| {
        format!(
            "exchange in topic\nexchange mid {kind}\nqueue a\nqueue b\nqueue c\n\
             bind in -> mid go.*\nbind in -> c go.#\nbind mid -> a 1\nbind mid -> b 1"
        )
    };
    let unordered = format!("{}\nomitted binding-order mid", through("x-consistent-hash"));
    for (topology, cause) in [
        (through("x-recent-history"), "not simulated"),
        (through("x-random"), "by chance"),
        (unordered, "order in which"),
    ] {
        fails(&topology, "expect in go.on -> c a b", cause);
        fails(&topology, "expect in go.on -> c", cause);
        fails(&topology, "expect-all in go.* -> a", cause);
        fails(&topology, "expect-none in # -> b", cause);
        holds(&topology, "expect in go -> c");
        holds(&topology, "expect-all in go.# -> c");
        holds(&topology, "expect-none in *.*.* -> a b");
    }
    let hashed = through("x-consistent-hash");
    for queue in ["a", "b"] {
        fails(&hashed, &format!("expect-all in go.* -> {queue}"), "does not reach");
        fails(&hashed, &format!("expect-none in # -> {queue}"), "should not");
    }
    let verdicts = ["a", "b"].map(|it| failure(&format!("{hashed}\nexpect-all in go.on -> {it}")));
    assert_eq!(verdicts.iter().flatten().count(), 1, "one key has one hash");
    let delayed = "exchange d x-delayed-message x-delayed-type=topic\nqueue q\nbind d -> q k";
    holds(delayed, "expect d k -> q");
    holds(delayed, "expect-all d k -> q");
    fails(delayed, "expect-none d # x-delay=500 -> q", "waits at d");
}

#[test]
fn a_spent_budget_is_a_failure() {
    // Eleven pigeons in ten holes: each message has two in one, or leaves one out. No search is quick at that.
    let mut topology =
        String::from("exchange e headers\nqueue q\nexchange rest fanout\nbind rest -> q\n");
    for pigeon in 0..11 {
        topology +=
            &format!("exchange p{pigeon} headers alternate-exchange=rest\nbind e -> p{pigeon}\n");
        for hole in 0..10 {
            topology += &format!("bind p{pigeon} -> amq.fanout p{pigeon}={hole}\n");
            for other in 0..pigeon {
                topology += &format!("bind e -> q p{pigeon}={hole} p{other}={hole}\n");
            }
        }
    }
    fails(&topology, "expect-all e # -> q", "too many");
}

fn random_expectation(rng: &mut Rng) -> Expectation {
    let claim = pick(rng, &[Claim::Exactly, Claim::All, Claim::None]);
    let mut message = Message::new(pick(rng, &EXCHANGES), &support::key(rng));
    if rng.usize(..3) == 0 {
        message.headers = support::table(rng);
    }
    let queues = (0..rng.usize(1..3)).map(|_| pick(rng, &QUEUES).into()).collect();
    Expectation { claim, message, queues }
}

/// Every key of up to four words, of those that the generators know and one other.
fn all_keys() -> Vec<String> {
    let mut keys = vec![Vec::new()];
    for at in 0.. {
        if keys[at].len() == 4 {
            break;
        }
        for word in ["a", "q", "", "z"] {
            keys.push([&keys[at][..], &[word]].concat());
        }
    }
    keys.iter().map(|words| words.join(".")).collect()
}

#[test]
fn verdicts_agree_with_trying_every_message() {
    let keys = all_keys();
    let held = std::cell::Cell::new(0);
    for_seeds(150, |rng| {
        let vhost = support::topology(rng);
        let built = vhost.provision();
        let mut checker = Checker::new(&built);
        for _ in 0..6 {
            let it = random_expectation(rng);
            let is_broken_by = |message: &Message| {
                let reached = built.broker.preview(&Rc::new(message.clone())).unwrap().queues;
                let has_all = it.queues.iter().all(|queue| reached.contains(queue));
                match it.claim {
                    Claim::Exactly => !has_all || reached.iter().any(|q| !it.queues.contains(q)),
                    Claim::All => !has_all,
                    Claim::None => it.queues.iter().any(|queue| reached.contains(queue)),
                }
            };
            let fits = |key: &str| match it.claim {
                Claim::Exactly => *key == *it.message.routing_key,
                _ => {
                    naive::topic_matches(&naive::words(&it.message.routing_key), &naive::words(key))
                }
            };
            if let Err(failure) = checker.check(&it) {
                let Message { routing_key, headers, .. } = &failure.example;
                assert!(is_broken_by(&failure.example) && fits(routing_key), "{it:?} {failure:?}");
                assert!(it.message.headers.iter().all(|(name, is)| headers.get(name) == Some(is)));
                continue;
            }
            assert!(!is_broken_by(&it.message) || !fits(&it.message.routing_key), "{it:?}");
            if it.claim == Claim::Exactly {
                continue;
            }
            held.set(held.get() + 1);
            for key in keys.iter().filter(|key| fits(key)) {
                for round in 0..8 {
                    let mut message = Message::new(&it.message.exchange, key);
                    message.headers =
                        if round == 0 { Table::default() } else { support::table(rng) };
                    for (name, value) in it.message.headers.iter() {
                        message.headers.insert(name, value.clone());
                    }
                    assert!(!is_broken_by(&message), "{it:?} is broken by {message:?}");
                }
            }
        }
    });
    assert!(held.get() > 50, "only {} patterns held", held.get());
}

#[test]
fn both_forms_keep_them_with_their_comments() {
    let source = format!(
        "{SHOP}\n// Why.\nexpect orders k n=1 -> \"mandatory\"  // One.\n\
         expect-all orders \"\" -> audit\nexpect-none orders # -> gone  // Three.\n"
    );
    let document = read_document(&source).unwrap();
    assert!(text::write(&document).ends_with(&source[SHOP.len()..]), "{}", text::write(&document));
    let json = definitions::write(&document).to_string();
    assert_eq!(read_document(&json).unwrap(), document);
    assert_eq!(import_diagram(&json).unwrap().document, document);
    assert_eq!(import_diagram(&source).unwrap().document, document);

    for_seeds(300, |rng| {
        let mut vhost = Vhost::new("/");
        let queues = ["->", "", "a b", "persistent", "x=1", "//", "#", "@q"];
        let queues = (0..rng.usize(..3)).map(|_| pick(rng, &queues).into()).collect();
        let message = support::message(rng);
        vhost.expectations.push(Expectation { message, queues, ..random_expectation(rng) });
        let document = Document { vhosts: vec![Rc::new(vhost)], ..Document::default() };
        for written in [text::write(&document), definitions::write(&document).to_string()] {
            assert_eq!(read_document(&written).as_ref(), Ok(&document), "{written}");
        }
    });
}

#[test]
fn a_line_that_cannot_be_read_is_refused_with_its_place() {
    for (source, cause) in [
        ("expect", "line 1, column 7"),
        ("expect orders k audit", "line 1, column 17: “->”"),
        ("expect-all orders -> audit", "line 1, column 19: the pattern"),
        ("expect-al orders # -> audit", "Is “expect-all” meant?"),
        ("expect orders k -> a -> b", "line 1, column 22"),
    ] {
        for error in [read_document(source).unwrap_err(), read_rules(source).unwrap_err()] {
            assert!(error.to_string().contains(cause), "{source}: {error}");
        }
    }
    assert!(read_rules("\nqueue q").unwrap_err().to_string().starts_with("line 2, column 1"));
    let json = r#"{"queues": [], "hoplab": {"format": 1, "expectations": [{"claim": "hope"}]}}"#;
    assert!(read_document(json).unwrap_err().to_string().contains("hoplab.expectations[0]"));
}

#[test]
fn a_link_holds_no_credential_of_theirs_and_they_still_hold() {
    let source = "exchange e headers\nqueue q\nbind e -> q token=hunter2\nexpect e token=hunter2 -> q\n\
                  expect e api-key=swordfish ->";
    let excerpt = Excerpt::of(&read_document(source).unwrap(), 0, Scope::Shown, None);
    assert!(!excerpt.json.contains("hunter2") && !excerpt.json.contains("swordfish"));
    assert!(excerpt.credentials.iter().any(|it| it.field == "api-key"));
    let shared = vhost(&excerpt.json);
    assert_eq!(shared.expectations.len(), 2);
    assert!(
        shared.expectations.iter().all(|it| Checker::new(&shared.provision()).check(it).is_ok())
    );
    assert_ne!(shared.expectations[0].message.headers.get("token"), None::<&Value>);
}

#[test]
fn an_excerpt_keeps_those_that_it_has_all_the_names_for() {
    let document = read_document(&format!(
        "{SHOP}expect orders order.pay.failed -> audit stats // Gone.\nexpect \"\" stats ->\n\
         expect-all orders order.# -> audit // Kept.\nexpect \"\" audit -> audit\nexpect orders k ->"
    ))
    .unwrap();
    let part = narrowed(&document, &document.vhosts[0], &[NodeId::new(Kind::Queue, "audit")], None);
    let kept =
        ["expect-all orders order.# -> audit", "expect \"\" audit -> audit", "expect orders k ->"];
    assert_eq!(lines(&part.vhosts[0]), kept);
    let written = text::write(&part);
    assert!(written.contains("-> audit  // Kept.") && !written.contains("Gone"), "{written}");
}

#[test]
fn a_diff_lists_those_that_the_change_breaks() {
    let old = format!("{SHOP}expect-all orders order.# -> audit\nexpect orders k -> stats");
    let new = old.replace("audit order.#", "audit order.*");
    let [old, new] = [old, new].map(|it| hoplab::import(&it).unwrap());
    let found = hoplab::compare::Diff::between(&old, &new, None).unwrap().findings;
    let failed = found.iter().filter(|it| it.1.code.name() == "expectation-failed");
    let subjects: Vec<_> = failed.map(|it| it.1.subject.to_string()).collect();
    assert_eq!(subjects, ["expect-all orders order.# -> audit"]);
}

#[test]
fn those_in_the_manual_hold() {
    let examples = manual::examples("docs/text-form.md", "hoplab");
    let vhost = vhost(examples.iter().find(|it| it.contains("expect-all")).unwrap());
    assert_eq!(vhost.expectations.len(), 3);
    for it in vhost.expectations.iter() {
        assert_eq!(Checker::new(&vhost.provision()).check(it), Ok(()));
    }
}
