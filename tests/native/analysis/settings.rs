//! Settings that the broker takes, and that do not do what their author meant.

use super::{bound, findings, finds, silent};
use hoplab::analysis::Code;

const PARKED: &str = "exchange dead fanout; queue parked; bind dead -> parked";

#[test]
fn unknown_argument() {
    let code = Code::UnknownArgument;
    for (typed, meant) in [
        ("dead-letter-exchange", "x-dead-letter-exchange"),
        ("x-dead-letter-exchage", "x-dead-letter-exchange"),
        ("x_message_ttl", "x-message-ttl"),
        ("X-Max-Length", "x-max-length"),
        ("maxLength", "x-max-length"),
        ("x-max-lenght", "x-max-length"),
        ("x-max-length-byte", "x-max-length-bytes"),
        ("x-expire", "x-expires"),
        ("x-ttl", "x-message-ttl"),
    ] {
        finds(code, &format!("queue q {typed}=1"), &format!("“{typed}”. Write {meant}."));
    }
    finds(code, "queue q x-message-ttl=1 message-ttl=2", "goes by x-message-ttl");
    finds(code, "exchange e direct x-alternate-exchange=f", "Write alternate-exchange");
    finds(code, "exchange e x-consistent-hash x-hash-header=h", "Write hash-header");
    finds(code, "queue q alternate-exchange=e", "on the exchange");
    finds(code, &bound("fanout x-message-ttl=5", &[""]), "on the queue");
    finds(code, &bound("topic", &["# x-message-ttl=5"]), "on the queue");

    for own in ["owner", "x-team", "x-message-id", "x-min-length", "ttl", "x-consumer-timeout"] {
        silent(code, &format!("queue q {own}=1"));
    }
    silent(code, "exchange e fanout x-expires=9; queue q x-expires=9; bind e -> q x-expires=9");
    silent(code, &bound("headers", &["x-expires=5 x-match=all-with-x"]));
}

#[test]
fn expires_before_ttl() {
    let code = Code::ExpiresBeforeTtl;
    let waiting = |rest: &str| format!("{PARKED}; queue wait x-dead-letter-exchange=dead {rest}");
    finds(code, &waiting("x-message-ttl=1500 x-expires=1000"), "its messages wait 1500 ms");
    finds(code, &waiting("x-message-ttl=500 x-expires=1000"), "in the last 500 ms");
    finds(code, &waiting("x-message-ttl=5; policy tidy ^wait expires=9"), "in place of tidy");
    finds(code, &waiting("x-expires=9; policy slow ^wait message-ttl=5"), "Remove x-expires");
    finds(code, &waiting("x-expires=9; publish \"\" wait expiration=50"), "waiting to expire");
    silent(code, &waiting("x-expires=1000"));
    silent(code, &waiting("x-message-ttl=0 x-expires=1000"));
    silent(code, &waiting("x-message-ttl=1500 x-expires=1000; consumer c wait"));
    silent(code, "queue cache x-message-ttl=1500 x-expires=1000");
}

#[test]
fn dead_letters_to_itself() {
    let code = Code::DeadLettersToItself;
    let covered = |pattern: &str, key: &str| {
        format!(
            "exchange work direct; exchange dead topic; queue job.a; queue job.a.dead
            bind work -> job.a job.a; bind dead -> job.a.dead {key}
            policy dlx {pattern} apply-to=queues dead-letter-exchange=dead"
        )
    };
    for key in ["job.a", "#"] {
        finds(code, &covered("^job", key), "queue job.a.dead: Its dead letters go to dead");
        silent(code, &covered("^job.a$", key));
    }
    finds(code, "exchange e fanout; queue q x-dead-letter-exchange=e; bind e -> q", "elsewhere");
    finds(code, "queue q x-dead-letter-exchange=\"\" x-dead-letter-routing-key=q", "(default)");
    let shared = "exchange e direct; queue dead; bind e -> q work; bind e -> dead failed";
    finds(
        code,
        &format!("{shared}; queue q x-dead-letter-exchange=e"),
        "the key “work” leads straight back",
    );
    silent(
        code,
        &format!("{shared}; queue q x-dead-letter-exchange=e x-dead-letter-routing-key=failed"),
    );
}

#[test]
fn ignored_key() {
    let code = Code::IgnoredKey;
    let keyed = |one: &str, other: &str| {
        format!("exchange e fanout; queue a; queue b; bind e -> a {one}; bind e -> b {other}")
    };
    finds(code, &keyed("mail", "bills"), "a and b each get every message");
    finds(code, &keyed("order.*", "#"), "“order.*”");
    let sender = "queue q x-dead-letter-exchange=e x-dead-letter-routing-key=a";
    finds(code, &format!("{}; {sender}", keyed("a", "b")), "ignores keys");
    for (one, other) in [("", ""), ("k", "k"), ("a", "b"), ("", "#"), ("label", ""), ("e", "b")] {
        silent(code, &keyed(one, other));
    }
    silent(code, &bound("fanout", &["order.*"]));
}

#[test]
fn silent_discard() {
    let code = Code::SilentDiscard;
    let worked =
        |queue: &str| format!("consumer c jobs behaviour=reject requeue; queue jobs {queue}");
    finds(code, &worked("x-queue-type=quorum"), "after 21 deliveries");
    finds(
        code,
        &worked("x-queue-type=quorum; policy p jobs delivery-limit=2"),
        "after 3 deliveries",
    );
    silent(code, &worked(""));
    silent(code, &worked("x-queue-type=quorum x-delivery-limit=-1"));
    silent(
        code,
        &worked(&format!("x-queue-type=quorum; {PARKED}; policy p jobs dead-letter-exchange=dead")),
    );
    silent(code, "queue jobs x-queue-type=quorum; consumer c jobs behaviour=reject");
}

#[test]
fn what_a_file_leaves_out_is_not_simulated() {
    let text = "omitted shovel mover exchange=out; exchange out fanout; exchange e fanout
        bind e -> out; queue q x-dead-letter-exchange=out";
    let all = findings(text);
    let said: Vec<_> = all.iter().map(|it| (it.code, it.subject.to_string())).collect();
    assert_eq!(said, [(Code::NotSimulated, "shovel mover".into())], "the shovel is bound to out");
}

#[test]
fn a_binding_with_no_key_covers_nothing() {
    for kind in ["direct", "topic"] {
        silent(Code::RedundantBinding, &bound(kind, &["routing_key=null", "\"\""]));
    }
    finds(Code::UnroutableKeys, &bound("topic", &["routing_key=null", "*.#"]), "an empty key");
}
