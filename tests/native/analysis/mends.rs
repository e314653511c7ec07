//! Each mend makes what a person would have written.

use super::{bound, findings};
use crate::support::vhost;
use hoplab::analysis::{Severity, check, group};
use hoplab::document::Vhost;
use std::rc::Rc;

fn read(text: &str) -> Rc<Vhost> {
    vhost(&text.replace("; ", "\n"))
}

fn mended(text: &str, label: &str) -> Rc<Vhost> {
    let mut vhost = read(text);
    let mends: Vec<_> = group(check(&vhost)).iter().flat_map(|it| it.mends()).collect();
    let mend = mends.iter().find(|it| it.label == label);
    mend.unwrap_or_else(|| panic!("no “{label}” among {mends:#?}")).apply(Rc::make_mut(&mut vhost));
    let left = check(&vhost);
    assert!(left.iter().all(|it| it.severity == Severity::Note), "{label}: {left:#?}");
    vhost
}

/// `text` has `wrong` once, and the mend must turn it into `right`.
#[track_caller]
fn rewrites(text: &str, label: &str, wrong: &str, right: &str) {
    assert_eq!(mended(text, label), read(&text.replace(wrong, right)));
}

#[test]
fn spellings() {
    rewrites("queue q max-length=5", "Write x-max-length", "max", "x-max");
    rewrites("queue q x-ttl=\"5\"", "Write x-message-ttl", "x-ttl=\"5\"", "x-message-ttl=5");
    rewrites("queue q x-expires=5 expires=6", "Remove expires", " expires=6", "");
    rewrites("queue q x-message-ttl=\"5\" id=\"7\"", "Write x-message-ttl=5", "\"5\"", "5");
    rewrites("policy p .* x-max-length=5", "Write max-length", "x-max", "max");
    rewrites(&bound("topic", &["a/+/b"]), "Write a.*.b", "a/+/b", "a.*.b");
    rewrites(&bound("headers", &["a=1 x_match=any"]), "Write x-match", "x_", "x-");
    rewrites(&bound("headers", &["a=1 x-match=ANY"]), "Set x-match to any", "ANY", "any");
    let with_x = "x-a=1 x-match=all-with-x";
    rewrites(&bound("headers", &["x-a=1"]), "Set x-match to all-with-x", "x-a=1", with_x);
}

#[test]
fn types_and_keys() {
    rewrites(&bound("direct", &["a.*", "b.#"]), "Make it a topic exchange", "direct", "topic");
    let keyed = "exchange e fanout; queue a; queue b; bind e -> a one; bind e -> b two";
    rewrites(keyed, "Make it a direct exchange", "fanout", "direct");
    rewrites(keyed, "Remove the keys", "one; bind e -> b two", "; bind e -> b");
    let redundant = bound("fanout", &["a", "b", "c"]);
    assert_eq!(mended(&redundant, "Remove the binding (2 places)"), read(&bound("fanout", &["a"])));
    let stray = mended(&bound("headers x-match=any", &["a=1 b=2"]), "Move it to the bindings");
    assert_eq!(stray, read(&bound("headers", &["a=1 b=2 x-match=any"])));
}

#[test]
fn dead_letters() {
    let to = "x-dead-letter-exchange=\"\" x-dead-letter-routing-key";
    let waiting = format!("queue a; queue w x-expires=1 x-message-ttl=2 {to}=a");
    rewrites(&waiting, "Remove x-expires", "x-expires=1", "");
    let worked = "consumer c a behaviour=reject requeue; queue a x-queue-type=quorum";
    let parked = format!("quorum {to}=a.dead; queue a.dead");
    rewrites(worked, "Add a dead-letter queue", "quorum", &parked);
}

#[test]
fn queues_are_left_out_of_a_policy_that_keeps_the_others() {
    for pattern in ["^job", "job", "^none|job", ".*"] {
        let text = format!(
            "exchange d fanout; queue job; queue job.dead; queue job.audit
            bind d -> job.dead; bind d -> job.audit; policy p {pattern} dead-letter-exchange=d"
        );
        let built = mended(&text, "Leave it out of p (2 places)").provision();
        let covered: Vec<_> = built.broker.queues().map(|it| it.policies.user.is_some()).collect();
        assert_eq!(covered, [true, false, false], "{pattern}");
    }
}

#[test]
fn no_mend_is_offered_that_would_do_harm() {
    let keyed = "exchange e fanout; queue a; queue b; bind e -> a one; bind e -> b two";
    let dead = "exchange d fanout; queue q; bind d -> q";
    for (text, label) in [
        ("queue q x-delivery-limt=3".into(), "Write"),
        ("queue q; bind amq.direct -> q a.*".into(), "Make"),
        (bound("direct", &["order*"]), "Make"),
        (format!("{keyed}; queue all; bind e -> all"), "Make"),
        (format!("{keyed}; publish e three"), "Make"),
        (format!("{keyed}; queue q x-dead-letter-exchange=e"), "Make"),
        (format!("{dead}; policy p q dead-letter-exchange=d max-length=9"), "Leave"),
        (format!("{dead}; bind amq.fanout -> q; policy p q dead-letter-exchange=d"), "Leave"),
    ] {
        let all = findings(&text);
        assert_eq!(all[0].severity, Severity::Warning, "{text}");
        assert!(
            !all.iter().flat_map(|it| &it.mends).any(|it| it.label.starts_with(label)),
            "{text}"
        );
    }
}
