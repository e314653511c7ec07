//! Each finding, beside the nearest sound topology, which must stay silent.

use super::{bound, findings, finds, silent};
use hoplab::analysis::Code;
use serde_json::{Value, json};

#[test]
fn dangling_binding() {
    let code = Code::DanglingBinding;
    finds(code, "exchange orders topic; queue q; bind order -> q k", "Is “orders” meant?");
    finds(code, "exchange e topic; queue audit; bind e -> audti k", "Is “audit” meant?");
    finds(code, "queue q; queue e; bind e -> q", "the name of a queue");
    finds(code, "queue jobs; consumer c job", "Is “jobs” meant?");
    silent(code, "queue q; queue unbound; bind amq.topic -> q k");
    let refused = findings("exchange e direct; queue Q; queue q x-max-length=-1; bind e -> q");
    assert!(refused.iter().all(|it| it.code != code), "the refusal says it all: {refused:#?}");
}

#[test]
fn missing_exchange() {
    let code = Code::MissingExchange;
    finds(code, "exchange dead fanout; queue q x-dead-letter-exchange=deadd", "Is “dead” meant?");
    finds(code, "exchange e direct alternate-exchange=gone", "alternate exchange is missing");
    finds(code, "exchange e x-random alternate-exchange=gone", "alternate exchange is missing");
    silent(code, "queue p; queue q x-dead-letter-exchange=\"\" x-dead-letter-routing-key=p");
    silent(code, "exchange e direct alternate-exchange=amq.fanout");
}

fn with_subscription(destination: &str) -> String {
    let frame = json!({"command": "SUBSCRIBE", "headers": {"id": "0", "destination": destination}});
    json!({
        "exchanges": [{"name": "e", "type": "fanout"}],
        "bindings": [{"source": "e", "destination": "amq.topic", "destination_type": "exchange"}],
        "hoplab": {"clients": [{"kind": "stomp", "name": "browser", "subscriptions": [frame]}]},
    })
    .to_string()
}

#[test]
fn a_stomp_destination_must_exist() {
    let code = Code::DanglingBinding;
    let client = |subscribed: &str, sent: &str| {
        let frame =
            |command, to| json!({"command": command, "headers": {"id": "0", "destination": to}});
        json!({
            "exchanges": [{"name": "events", "type": "topic"}],
            "queues": [{"name": "jobs"}],
            "hoplab": {"clients": [{"kind": "stomp", "name": "browser",
                "subscriptions": [frame("SUBSCRIBE", subscribed)], "send": frame("SEND", sent)}]},
        })
        .to_string()
    };
    for (misspelt, meant) in [("/exchange/event/k", "“events”"), ("/amq/queue/job", "“jobs”")]
    {
        finds(code, &client(misspelt, "/topic/k"), meant);
        finds(code, &client("/topic/k", misspelt), meant);
    }
    silent(code, &client("/exchange/events/k", "/amq/queue/jobs"));
    silent(code, &client("/amq/queue/new", "/queue/new"));
}

#[test]
fn invalid_declaration() {
    let code = Code::InvalidDeclaration;
    finds(code, "queue q x-message-ttl=-1", "x-message-ttl");
    finds(code, "exchange amq.mine direct", "amq.");
    finds(code, &bound("headers", &["a=1 x-match=some"]), "x-match");
    finds(code, &with_subscription("/topic/greetings/42"), "Write /topic/greetings.42");
    finds(code, &with_subscription("/exchange/e/a/b"), "Write /exchange/e/a.b");
    silent(code, &with_subscription("/topic/greetings.42"));
    silent(code, "queue q x-message-ttl=0; exchange amq.topic topic");
}

#[test]
fn literal_wildcard() {
    let code = Code::LiteralWildcard;
    finds(code, &bound("direct", &["order.*"]), "no wildcards");
    finds(code, &bound("topic", &["a.order*"]), "“order*” matches only itself");
    finds(code, "queue q; bind amq.direct -> q a.*", "or use a topic exchange");
    finds(code, &bound("topic", &["site/+/temp"]), "Write “site.*.temp”");
    finds(code, &bound("topic", &["site/#"]), "Write “site.#”");
    finds(code, &bound("topic", &["site.+.temp"]), "Write “site.*.temp”");
    silent(code, &bound("topic", &["errors/client", "c++.*", "a/b.#"]));
    silent(code, &bound("topic", &["order.*.#"]));
    silent(code, &bound("fanout", &["order*"]));
}

#[test]
fn redundant_binding() {
    let code = Code::RedundantBinding;
    finds(code, &bound("topic", &["a.*", "a.#"]), "q a.*");
    finds(code, &bound("topic", &["a", "a.*.#", "a.#"]), "q a.#");
    finds(code, &bound("topic", &["#.*", "*.#"]), "q *.#");
    finds(code, &bound("fanout", &["a", "b"]), "ignores keys");
    finds(code, &bound("direct", &["a", "a h=1"]), "ignores arguments");
    finds(code, &bound("headers", &["a=1 b=2", "a=1"]), "Remove it");
    silent(code, &bound("topic", &["a.*", "*.b", "a.*.*.#"]));
    silent(code, &bound("headers", &["a=1", "a=\"1\""]));
    silent(code, &(bound("topic", &["#"]) + "; queue p; bind e -> p a"));
}

#[test]
fn unroutable_keys() {
    let code = Code::UnroutableKeys;
    finds(code, &bound("topic", &["\"\"", "*", "*.*.*.#"]), "“x.x”");
    finds(code, &bound("topic", &["*.#"]), "an empty key");
    finds(code, &bound("headers", &["a=1"]), "no headers");
    finds(
        code,
        &(bound("fanout", &[""]) + "; exchange f fanout; bind e -> f"),
        "what e passes to it",
    );
    silent(code, &bound("topic", &["\"\"", "*", "*.*.#"]));
    silent(code, &bound("fanout", &[""]));
    silent(code, &bound("headers", &[""]));
    silent(code, &bound("direct alternate-exchange=amq.fanout", &["k"]));
}

#[test]
fn dead_end() {
    let (code, chain) = (Code::DeadEnd, "exchange e topic; bind e -> f #; queue q");
    finds(code, &format!("{chain}; exchange f fanout"), "exchange e: Its bindings lead to f");
    finds(code, "exchange e fanout; bind e -> e", "no queue");
    silent(code, &format!("{chain}; exchange f fanout; bind f -> q"));
    silent(code, &format!("{chain}; exchange f x-recent-history"));
    silent(
        code,
        &format!("{chain}; exchange f direct alternate-exchange=amq.fanout; bind amq.fanout -> q"),
    );
    silent(code, &with_subscription("/topic/news"));
    silent(code, "exchange e fanout");
}

#[test]
fn headers_mistake() {
    let code = Code::HeadersMistake;
    finds(code, &bound("headers", &["x-priority=1"]), "all-with-x");
    finds(code, &bound("headers", &["x-priority=1 x-match=any"]), "matches nothing");
    finds(code, &bound("headers", &["x-match=any"]), "matches nothing");
    finds(code, &bound("headers", &["a=1 x_match=any"]), "Write x-match");
    finds(code, &bound("headers", &["order.paid"]), "ignores the key");
    finds(code, &bound("headers x-match=any", &["a=1 b=2"]), "nothing on an exchange");
    finds(code, &bound("topic", &["k a=1 x-match=all"]), "e is a topic exchange");
    finds(code, "queue q x-match=all", "nothing on a queue");
    for terms in ["", "x-match=all", "x-priority=1 x-match=all-with-x", "k a=1 b=2 x-match=any"] {
        silent(code, &bound("headers", &[terms]));
    }
}

#[test]
fn dead_letter_unroutable() {
    let code = Code::DeadLetterUnroutable;
    let text = |settings: &str, onward: &str| {
        format!(
            "exchange e topic; exchange d topic; queue dead; queue q x-dead-letter-exchange=d {settings}; bind e -> q a.#; bind d -> dead {onward}"
        )
    };
    finds(code, &text("", "a.*.#"), "the key “a” reaches no queue");
    finds(code, &text("x-dead-letter-routing-key=b", "a.#"), "with the key “b”");
    finds(code, "exchange d fanout; queue q x-dead-letter-exchange=d", "nothing leads from d");
    finds(
        code,
        "queue q x-dead-letter-exchange=\"\" x-dead-letter-routing-key=p",
        "no queue is named “p”",
    );
    silent(code, &text("", "a.#"));
    silent(code, &text("x-dead-letter-routing-key=b", "b"));
}

#[test]
fn dead_letters_are_followed_with_the_keys_that_they_carry() {
    let code = Code::DeadLetterUnroutable;
    let retry = |settings: &str, kind: &str| {
        format!(
            "exchange main topic; exchange later {kind}; queue work x-dead-letter-exchange=later {settings}
            queue retry x-message-ttl=5000 x-dead-letter-exchange=main; bind main -> work order.*; bind later -> retry #"
        )
    };
    for kind in ["topic", "fanout"] {
        silent(code, &retry("", kind));
        finds(
            code,
            &retry("x-dead-letter-routing-key=again", kind),
            "queue retry: Its dead letters keep their keys, and from main the key “again”",
        );
    }
    let narrowed = |onward: &str| {
        format!(
            "exchange e topic; exchange f topic; exchange d direct; queue dead; queue q x-dead-letter-exchange=d; bind e -> f paid; bind f -> q #; bind d -> dead {onward}"
        )
    };
    silent(code, &narrowed("paid"));
    finds(code, &narrowed("other"), "“paid”");
}

#[test]
fn dead_letter_cycle() {
    let code = Code::DeadLetterCycle;
    let pair = |a: &str, b: &str| {
        let to = "x-dead-letter-exchange=\"\" x-dead-letter-routing-key";
        format!("queue a {a} {to}=b; queue b {b} {to}=a")
    };
    finds(code, &pair("x-message-ttl=5", "x-message-ttl=5"), "a → b → a");
    finds(code, &pair("x-message-ttl=5", "x-max-length=1"), "a → b → a");
    finds(code, "queue a x-message-ttl=5 x-dead-letter-exchange=\"\"", "a → a");
    silent(code, &pair("", "x-message-ttl=5"));
    silent(code, &pair("x-max-length=1 x-overflow=reject-publish", "x-message-ttl=5"));
}

#[test]
fn shadowed_policy() {
    let code = Code::ShadowedPolicy;
    let text = |pattern: &str, priority: i64, definition: Value| {
        json!({"queues": [{"name": "a"}, {"name": "b"}], "policies": [
            {"name": "wide", "pattern": ".*", "apply-to": "queues", "definition": {"max-length": 9}},
            {"name": "own", "pattern": pattern, "apply-to": "queues", "priority": priority, "definition": definition},
        ]})
        .to_string()
    };
    finds(code, &text("^a", 1, json!({"message-ttl": 5})), "copy max-length into own");
    finds(code, &text("^a", -1, json!({"max-length": 5})), "policy own: It matches a");
    finds(code, &text("^a", 0, json!({"max-length": 5})), "may pick either");
    silent(code, &text("^a", 1, json!({"max-length": 5})));
    silent(code, &text("^c", 1, json!({"message-ttl": 5})));
}

#[test]
fn not_simulated() {
    let code = Code::NotSimulated;
    let delayed = "x-delayed-message x-delayed-type=x-jms-topic";
    finds(code, &bound(delayed, &["a*"]), "rabbitmq_jms_topic_exchange");
    finds(code, "queue q x-queue-type=stream", "stream");
    finds(code, "consumer c amq.rabbitmq.reply-to behaviour=auto", "direct reply-to");
    silent(code, "queue q x-queue-type=quorum");
    silent(Code::LiteralWildcard, &bound(delayed, &["a*", "#"]));
}

#[test]
fn breaks_in_4_3() {
    let code = Code::BreaksIn43;
    finds(code, "queue q transient", "4.3.0");
    finds(code, &bound("topic", &["#.a.#.b.#"]), "4.3.5");
    silent(code, "queue q transient exclusive");
    silent(code, &bound("topic", &["#.a.#"]));
}

#[test]
fn a_budget_that_runs_out_is_owned_up_to() {
    // Whether each word was an `a` must be remembered for the next 24, and each # doubles the ways.
    let nasty = format!("{}z", "#.a.".repeat(40));
    let window = format!("#.a{}", ".*".repeat(24));
    let text = bound("topic", &["#.z", &window, &nasty]);
    finds(Code::BudgetExhausted, &text, "ran out of its budget");
    silent(Code::BudgetExhausted, &bound("topic", &["#.a.*.*", "#.a.#.z"]));
}

#[test]
fn wide_topologies_are_decided_within_the_budget() {
    let each = |line: &dyn Fn(usize) -> String| (0..5000).map(line).collect::<String>();
    let dead_letters = each(&|it| {
        format!(
            "queue q{it} x-dead-letter-exchange=d\nbind e -> q{it} k{it}.*\nbind d -> z k{it}.#\n"
        )
    });
    let headers = each(&|it| format!("bind h -> z a={it}\n"));
    let chain = each(&|it| format!("exchange f{it} fanout\nbind f{it} -> f{}\n", it + 1));
    let rest = "exchange e topic; exchange d topic; exchange h headers; queue z; queue f5000";
    silent(Code::BudgetExhausted, &(dead_letters + &headers + &chain + rest));
}
