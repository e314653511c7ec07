//! Policy patterns, exports of other releases, and what plugins refuse.
//!
//! The recordings hold what a broker can show. These are the rules that they cannot.

use crate::support::{for_seeds, pick, vhost};
use hoplab::analysis::{Code, Finding, check};
use hoplab::broker::equivalence::{exchange_difference, queue_difference};
use hoplab::broker::policy::{Construct, Pattern, Problem, covers_queue};
use hoplab::broker::{Broker, Command};
use hoplab::document::Vhost;
use hoplab::topology::{BrokerVersion, Exchange, ExchangeType, Message, Policy, Queue, Table};
use serde_json::{Value, json};
use std::rc::Rc;

/// A pattern, and a name on which it backtracks without end.
const SLOW: (&str, &str) = ("^(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");

fn table(fields: Value) -> Table {
    serde_json::from_value(fields).unwrap()
}

fn policy(name: &str, pattern: &str, priority: i64, definition: Value) -> Policy {
    Policy { priority, definition: table(definition), ..Policy::new(name, pattern) }
}

/// Lines may be parted by `;`.
fn document(release: Option<&str>, text: &str, policies: &[Policy]) -> Rc<Vhost> {
    let mut vhost = (*vhost(&text.replace("; ", "\n"))).clone();
    Rc::make_mut(&mut vhost.origin).exported_by = release.and_then(BrokerVersion::parse);
    for policy in policies {
        vhost.policies.push(policy.clone());
    }
    Rc::new(vhost)
}

fn refusals(vhost: &Vhost) -> Vec<String> {
    vhost.provision().refused.iter().map(|(_, refusal)| refusal.to_string()).collect()
}

fn findings(code: Code, vhost: &Rc<Vhost>) -> Vec<Finding> {
    check(vhost).into_iter().filter(|finding| finding.code == code).collect()
}

#[test]
fn a_refused_pattern_has_a_cause_and_a_place() {
    let cases = [
        ("*.dlq", Problem::NothingToRepeat, 1),
        ("^订(a", Problem::UnclosedGroup, 3),
        ("ab)", Problem::UnopenedGroup, 3),
        ("a[b", Problem::UnclosedClass, 2),
        ("[az-a]", Problem::BadRange, 3),
        ("a(?<!b+)", Problem::VariableLookBehind, 2),
        (r"(a)\2", Problem::NoSuchGroup, 4),
        (r"a\p{Alpha}", Problem::UnknownProperty, 2),
        ("(*.dlq)", Problem::NothingToRepeat, 2),
        ("(?2)(a)", Problem::NoSuchGroup, 1),
        ("((ab){999}){999}", Problem::TooLarge, 1),
    ];
    for (pattern, problem, position) in cases {
        let error = Pattern::new(pattern).err().expect(pattern);
        assert_eq!((error.problem, error.position), (problem, position), "{pattern}");
    }
    let refused = refusals(&document(None, "", &[policy("p", "^(a", 0, json!({"expires": 1}))]));
    assert!(refused[0].contains("character 2") && refused[0].contains("400"), "{refused:?}");
}

#[test]
fn what_is_valid_and_not_simulated_is_accepted_and_undecided() {
    let deep = format!("{}a{}", "(".repeat(5000), ")".repeat(5000));
    let cases = [
        ("(a)(?1)", Construct::Recursion),
        ("a(*SKIP)b", Construct::Verb),
        (r"(*UTF8)\x{100}", Construct::LeadingOption),
        (&deep, Construct::Size),
    ];
    for (source, construct) in cases {
        let pattern = Pattern::new(source).unwrap();
        assert_eq!((pattern.not_simulated(), pattern.matches("aa")), (Some(construct), None));
    }
    let slow = Pattern::new(SLOW.0).unwrap();
    assert_eq!(
        [SLOW.1, "aa", "aa!"].map(|name| slow.matches(name)),
        [None, Some(true), Some(false)]
    );
}

#[test]
fn no_pattern_panics() {
    let parts =
        r"( ) (? [ ] { } * + ? | \ ^ $ - : < > = ! ' # P Q E g k p x 0 1 2 , a é (a) [: (?( (*";
    let parts: Vec<&str> = parts.split(' ').collect();
    for_seeds(5000, |rng| {
        let source: String = (0..rng.usize(..9)).map(|_| pick(rng, &parts)).collect();
        match Pattern::new(&source) {
            Ok(pattern) => {
                assert!(pattern.matches("aé1").is_some() || pattern.not_simulated().is_some());
            }
            Err(error) => {
                assert!((1..=source.chars().count()).contains(&error.position), "{source}")
            }
        }
    });
}

#[test]
fn the_index_finds_what_trying_every_policy_finds() {
    let patterns =
        ["^a", "ab", "(?i)AB$", "^(a)b.", "a|c", "", "b+c", "(?!a)b", "^abc$", "(?:ab)?c"];
    for_seeds(100, |rng| {
        let mut broker = Broker::default();
        for name in ["a", "ab", "abc", "AB", "cab", "bc", "abab"] {
            broker.apply(Command::DeclareQueue(Rc::new(Queue::new(name))));
        }
        for _ in 0..12 {
            let name = pick(rng, &["p", "q", "r", "s"]);
            let set = policy(name, pick(rng, &patterns), rng.i64(0..3), json!({"max-length": 1}));
            let is_set = rng.u8(..4) > 0;
            broker.apply(if is_set {
                Command::SetPolicy(set.into())
            } else {
                Command::DeletePolicy(name.into())
            });
            for queue in broker.queues() {
                let policies = broker.policies();
                let covers =
                    |policy: &&Rc<Policy>| covers_queue(policy, &queue.declared) == Some(true);
                let tried: Vec<_> = policies.iter().filter(covers).collect();
                assert_eq!(policies.for_queue(&queue.declared).collect::<Vec<_>>(), tried);
                assert_eq!(queue.policies.user.as_ref(), tried.first().copied());
            }
        }
    });
}

#[test]
fn an_undecided_policy_counts_only_where_it_could_win() {
    for (priority, is_in_doubt) in [(0, false), (1, true), (2, true)] {
        let policies = [
            policy("wide", "", 1, json!({"max-length": 1})),
            policy("slow", SLOW.0, priority, json!({"expires": 1})),
        ];
        let broker = document(None, "", &policies).provision().broker;
        let undecided = broker.policies().undecided_for_queue(&Queue::new(SLOW.1));
        assert_eq!(undecided.len(), usize::from(is_in_doubt));
        assert_eq!(broker.policies().undecided_for_exchange(SLOW.1), undecided);
        assert!(broker.policies().undecided_for_exchange("b").is_empty());
    }
}

#[test]
fn an_undecided_match_is_a_note_and_shadows_nothing() {
    let policies = [
        policy("slow", SLOW.0, 2, json!({"expires": 1})),
        policy("middle", "", 1, json!({"max-length": 1})),
        policy("low", "", 0, json!({"message-ttl": 1})),
    ];
    let queue = format!("queue \"{}\"", SLOW.1);
    let vhost = document(None, &queue, &policies);
    assert!(refusals(&vhost).is_empty());
    assert!(findings(Code::NotSimulated, &vhost)[0].message.contains(SLOW.1));
    assert!(findings(Code::ShadowedPolicy, &vhost).is_empty());
    assert_eq!(findings(Code::ShadowedPolicy, &document(None, &queue, &policies[1..])).len(), 1);
}

#[test]
fn a_route_is_unknown_while_an_undecided_policy_may_give_an_alternate() {
    let mut broker = document(None, "exchange e direct", &[]).provision().broker;
    let message = Rc::new(Message { exchange: "e".into(), ..Message::default() });
    let cases =
        [(json!({"alternate-exchange": "amq.fanout"}), false), (json!({"expires": 1}), true)];
    for (definition, is_certain) in cases {
        broker.apply(Command::SetPolicy(policy("p", "(e)(?1)?", 0, definition).into()));
        assert_eq!(broker.preview(&message).unwrap().is_certain(), is_certain);
        broker.apply(Command::DeletePolicy("p".into()));
        assert!(broker.preview(&message).unwrap().is_certain());
    }
}

#[test]
fn an_export_keeps_a_policy_with_keys_of_its_own_release() {
    for (release, key) in
        [("3.12.14", "ha-mode"), ("4.3.0", "delayed-retry-type"), ("4.2.5", "own")]
    {
        let policies = [policy("p", "", 0, json!({key: "all", "max-length": 5}))];
        let export = document(Some(release), "queue q", &policies);
        assert_eq!(export.provision().broker.queue("q").unwrap().settings.max_length, Some(5));
        assert!(findings(Code::NotSimulated, &export)[0].message.contains(key));
        assert!(refusals(&document(None, "queue q", &policies))[0].contains(key));
    }
}

#[test]
fn a_policy_passes_over_the_queues_that_it_did_in_that_release() {
    let cases = [
        ("3.12.14", json!({"ha-mode": "all"}), [true, false]),
        ("3.9.29", json!({"message-ttl": 1}), [true, false]),
        ("3.10.0", json!({"message-ttl": 1}), [true, true]),
        ("3.9.29", json!({"delivery-limit": 1}), [true, true]),
        ("3.10.0", json!({"delivery-limit": 1}), [false, true]),
        ("3.13.7", json!({"queue-leader-locator": "balanced"}), [false, true]),
        ("4.0.0", json!({"queue-leader-locator": "balanced"}), [true, true]),
    ];
    for (release, definition, applies) in cases {
        let policies = [policy("p", "", 0, definition)];
        let export = document(Some(release), "queue c; queue q x-queue-type=quorum", &policies);
        let broker = export.provision().broker;
        let found = ["c", "q"].map(|name| broker.queue(name).unwrap().policies.user.is_some());
        assert_eq!(found, applies, "{release} {policies:?}");
    }
}

#[test]
fn the_default_delivery_limit_came_with_4_0() {
    for (release, limit) in [(Some("3.13.7"), None), (Some("4.0.0"), Some(20)), (None, Some(20))] {
        let mut broker = document(release, "queue q x-queue-type=quorum", &[]).provision().broker;
        assert_eq!(broker.queue("q").unwrap().settings.delivery_limit, limit);
        broker.apply(Command::SetPolicy(policy("p", "", 0, json!({"expires": 1})).into()));
        assert_eq!(broker.queue("q").unwrap().settings.delivery_limit, limit);
    }
}

#[test]
fn an_export_has_what_some_release_accepted_and_nothing_else() {
    let old = [
        "queue q x-delivery-limit=3",
        "queue q x-queue-type=quorum x-max-priority=5",
        "queue q x-message-ttl=999999999999999",
        "exchange amq.rabbitmq.log topic",
    ];
    for text in old {
        assert_eq!(refusals(&document(Some("3.8.9"), text, &[])), [""; 0], "{text}");
        assert_eq!(refusals(&document(None, text, &[])).len(), 1, "{text}");
    }
    let broker = document(Some("3.8.9"), old[1], &[]).provision().broker;
    assert_eq!(broker.queue("q").unwrap().settings.max_priority, 0);

    let prefixed = [policy("p", "", 0, json!({"x-message-ttl": 5}))];
    let edited = document(Some("3.8.9"), "queue q x-message-ttl=soon", &prefixed);
    assert_eq!(refusals(&edited).len(), 2);
}

#[test]
fn plugins_refuse_what_they_cannot_use() {
    let cases = [
        ("x-delayed-message", "k", Some("needs the argument x-delayed-type")),
        ("x-delayed-message x-delayed-type=Topic", "k", Some("x-delayed-type is \"Topic\"")),
        ("x-delayed-message x-delayed-type=topic", "k", None),
        ("x-delayed-message x-delayed-type=x-consistent-hash", "k", Some("weight")),
        ("x-consistent-hash", "0", Some("weight")),
        ("x-consistent-hash", "1.5", Some("weight")),
        ("x-consistent-hash hash-header=id", "02", None),
        ("x-consistent-hash hash-header=1", "1", Some("541")),
        ("x-consistent-hash hash-property=type", "1", Some("hash-property is")),
        ("x-consistent-hash hash-header=a hash-property=timestamp", "1", Some("either")),
        ("x-recent-history x-recent-history-length=0", "k", Some("from 1 up")),
        ("x-local-random", "k", Some("no binding key")),
        ("x-local-random", "", None),
    ];
    for (exchange, key, phrase) in cases {
        let text = format!("exchange e {exchange}; queue q; bind e -> q {key}");
        let refused = refusals(&document(None, &text, &[]));
        match phrase {
            Some(phrase) => assert!(refused[0].contains(phrase), "{text}: {refused:?}"),
            None => assert_eq!(refused, [""; 0], "{text}"),
        }
    }
    let both = json!({"federation-upstream": "a", "federation-upstream-set": "all"});
    assert!(refusals(&document(None, "", &[policy("p", "", 0, both)]))[0].contains("only one"));
}

#[test]
fn a_redeclaration_is_told_what_differs() {
    let queue = |arguments| Queue { arguments: table(arguments), ..Queue::new("jobs") };
    let cases = [
        (json!({"x-expires": 6}), json!({}), "with x-expires 6, and is declared again without it"),
        (json!({}), json!({"x-expires": 6}), "without x-expires, and is declared again with 6"),
        (
            json!({}),
            json!({"x-queue-type": "quorum"}),
            "\"classic\", and is declared again with \"quorum\"",
        ),
    ];
    for (existing, wanted, phrase) in cases {
        let mut broker = Broker::default();
        broker.apply(Command::DeclareQueue(queue(existing).into()));
        let refusal = broker.apply(Command::DeclareQueue(queue(wanted).into())).refusal.unwrap();
        assert!(refusal.advice().contains(phrase), "{refusal}");
    }
    let harmless = queue(json!({"x-queue-type": "classic", "owner": "shop"}));
    assert_eq!(queue_difference(&queue(json!({})), &harmless), None);

    let [direct, topic] =
        [ExchangeType::Direct, ExchangeType::Topic].map(|it| Exchange::new("e", it));
    assert_eq!(exchange_difference(&direct, &topic).unwrap().field, "type");
}
