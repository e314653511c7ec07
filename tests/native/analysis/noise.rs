//! What is not said, and what is said once.

use super::{bound, findings, finds, silent};
use hoplab::analysis::{Code, Fault, group};

/// For each group, the code of its lead and how many findings it has.
fn shown(text: &str) -> Vec<(&'static str, usize)> {
    group(findings(text)).iter().map(|it| (it.lead().code.name(), it.findings().len())).collect()
}

#[test]
fn a_dead_letter_exchange_is_noted_only_if_a_dead_letter_may_be_dropped() {
    let code = Code::UnroutableKeys;
    let text = |settings: &str| {
        format!(
            "exchange e fanout; exchange d direct; queue dead; bind d -> dead failed; bind e -> q
            queue q x-dead-letter-exchange=d {settings}"
        )
    };
    silent(code, &text("x-dead-letter-routing-key=failed"));
    finds(code, &text(""), "exchange d");
    finds(code, &text("x-dead-letter-routing-key=other"), "exchange d");
}

#[test]
fn advice_fits_the_exchange() {
    let code = Code::UnroutableKeys;
    let alternate = bound("direct", &["k"]) + "; exchange main direct alternate-exchange=e";
    finds(code, &alternate, "a fanout would catch it all");
    finds(code, "queue q; bind amq.topic -> q k", "set by a policy");
    finds(code, "exchange e fanout", "until a queue is bound");
}

#[test]
fn a_slip_is_told_from_a_name_of_the_same_family() {
    let meant = |declared: &str, typed: &str| {
        let all = findings(&format!("queue {declared}; bind amq.fanout -> {typed}"));
        all[0].missing()[0].meant.is_some()
    };
    for (declared, typed) in [
        ("orders.created", "orders_created"),
        ("OrderCreated", "ordercreated"),
        ("customer_events", "customers_events"),
        ("billing", "biling"),
        ("notifications", "notifcatons"),
        ("süße.grüße", "süße.grüsße"),
    ] {
        assert!(meant(declared, typed), "{typed}");
    }
    for (declared, typed) in [
        ("orders.eu", "orders.us"),
        ("shard1", "shard2"),
        ("queueA", "queueB"),
        ("a", "b"),
        ("orders.dlq", "orders.dlx"),
        ("mail", "main"),
        ("orders.created", "orders.updated"),
        ("user.subscribed", "user.unsubscribed"),
    ] {
        assert!(!meant(declared, typed), "{typed}");
    }
    let own_source = findings("exchange orders topic; bind orders -> (exchange) order");
    assert_eq!(own_source[0].missing()[0].meant, None);
}

#[test]
fn findings_with_one_cause_are_one_group() {
    let thrice = |line: &dyn Fn(usize) -> String| (0..3).map(line).collect::<String>();
    let one_missing = thrice(&|at| format!("queue q{at} x-dead-letter-exchange=gone; "));
    assert_eq!(shown(&(one_missing + "bind gone -> q0")), [("dangling-binding", 4)]);

    let dead_letters = thrice(&|at| format!("queue q{at} x-dead-letter-exchange=d; "));
    let cut_off = dead_letters + "exchange d fanout; bind d -> dead";
    assert_eq!(shown(&cut_off), [("dangling-binding", 4)]);
    let refused = cut_off + "; queue dead x-max-length=-1";
    assert_eq!(shown(&refused), [("invalid-declaration", 4)]);

    let own_keys = thrice(&|at| format!("queue q{at}; bind amq.direct -> q{at} k{at}; "));
    let by_policy = own_keys + "policy back ^q dead-letter-exchange=amq.direct";
    assert_eq!(shown(&by_policy), [("dead-letters-to-itself", 3)]);

    let notes = thrice(&|at| format!("exchange e{at} direct; bind e{at} -> q k; "));
    assert_eq!(shown(&(notes + "queue q")), [("unroutable-keys", 3)]);
    assert_eq!(shown("consumer a one; consumer b two"), [("dangling-binding", 1); 2]);
}

#[test]
fn nothing_is_concluded_from_what_an_export_leaves_out() {
    let text = "exchange events fanout; queue q; queue work x-dead-letter-exchange=inner
        exchange other direct alternate-exchange=inner
        bind events -> (exchange) inner; bind inner -> q; exchange live fanout; bind live -> amq.gen-1";
    let all = findings(&format!("exported-by 4.2.5; {text}"));
    assert_eq!(all.len(), 3, "{all:#?}");
    for (finding, reason) in all.iter().zip(["internal", "internal", "exclusive"]) {
        assert!(matches!(finding.fault, Some(Fault::DanglingBinding(_))), "{finding:#?}");
        assert!(finding.message.contains(reason), "{finding:#?}");
        assert!(!finding.message.contains("routes nothing"), "{finding:#?}");
        assert_eq!(finding.mends.len(), usize::from(reason == "exclusive"));
    }
    assert!(findings(text).iter().any(|it| it.code == Code::MissingExchange));
}
