//! Explanations: the confusions that people report, and agreement with the router.

use crate::support::{self, QUEUES, for_seeds, vhost};
use hoplab::broker::Envelope;
use hoplab::document::{Provisioned, Vhost};
use hoplab::explain::{Amendment, Break, Details, binding_for};
use hoplab::routing::{Route, Via};
use hoplab::topology::{Binding, Destination, Message};
use std::rc::Rc;

fn envelope(message: &Message) -> Envelope {
    Envelope::new(0, Rc::new(message.clone()))
}

/// All that is said of the document's first `publish`.
fn told(text: &str) -> String {
    let vhost = vhost(text);
    let (built, envelope) = (vhost.provision(), envelope(&vhost.messages[0]));
    let question = built.ask(&envelope);
    let explanation = question.explain(3);
    let mut lines = vec![explanation.headline()];
    lines.extend(explanation.fate(envelope.message.mandatory).map(String::from));
    for stop in &explanation.stops {
        lines.push(stop.heading());
        for verdict in &stop.verdicts {
            lines.push(format!(
                "{} {} {}",
                verdict.mark(),
                verdict.binding.key,
                verdict.sentence()
            ));
            lines.extend(question.offers(verdict).iter().map(Amendment::label));
        }
        lines.extend(stop.alternate.iter().map(|(_, it)| it.reason().into()));
    }
    lines.join("\n")
}

#[track_caller]
fn says(text: &str, phrases: &[&str]) {
    let told = told(text);
    phrases.iter().for_each(|it| assert!(told.contains(it), "“{it}” is not in:\n{told}"));
}

fn one_binding(kind: &str, terms: &str, message: &str) -> String {
    format!("exchange e {kind}\nqueue q\nbind e -> q {terms}\npublish e {message}")
}

#[test]
fn a_star_takes_exactly_one_word() {
    let topic = |pattern, key| one_binding("topic", pattern, key);
    says(&topic("a.*.z", "a.b.c.z"), &["Dropped", "* takes one word only", "a.#.z would match"]);
    says(&topic("a.*", "a.b.c.d"), &["* takes one word only", "Change the binding to a.#"]);
    says(&topic("*.z", "a.b.z"), &["#.z would match"]);
    says(&topic("a.*.z", "a.z"), &["exactly one word, never none", "Try a.x.z"]);
    says(&topic("a.*.z", "a..z"), &["reaches q", "* took an empty word"]);
    says(&topic("*", "\"\""), &["The empty key has no words"]);
    says(&topic("order*", "orders"), &["only as whole words"]);
    says(&topic("a.b", "a.B"), &["Word 2 must be “b”, but is “B”. Case counts."]);
}

#[test]
fn a_hash_takes_any_number_of_words() {
    for (pattern, key, took) in [
        ("a.#.b", "a.b", "# took no words"),
        ("a.#", "a", "# took no words"),
        ("#", "\"\"", "# took no words"),
        ("#.b", "x.y.b", "# took the 2 words “x.y”"),
    ] {
        says(&one_binding("topic", pattern, key), &["reaches q", took]);
    }
}

#[test]
fn a_direct_key_differs_in_a_named_way() {
    let unheard = "Dropped, and without mandatory the publisher is not told.";
    for (wanted, key, why) in [
        ("k", "\"\"", "An empty key is no broadcast"),
        ("\"\"", "k", "no catch-all"),
        ("k", "K", "Case counts"),
        ("k", "\"k \"", "only in white space"),
        ("k.*", "k.a", "has no wildcards"),
    ] {
        says(&one_binding("direct", wanted, key), &[unheard, why]);
    }
    says(&one_binding("direct", "k", "\"\" mandatory"), &["Returned to the publisher"]);
    says("queue audit\npublish \"\" audti", &["no queue has the key as its name", "Try audit"]);
}

#[test]
fn conditions_that_start_with_x_are_ignored() {
    let headers = |terms| one_binding("headers", terms, "k a=1");
    says(&headers("x-priority=1"), &["reaches q", "matches everything", "all-with-x"]);
    says(&headers("x-priority=1 x-match=any"), &["matches nothing", "any-with-x"]);
    says(&headers("x-priority=1 a=1"), &["reaches q", "ignores x-priority"]);
    says(&headers("x-priority=1 x-match=all-with-x"), &["Dropped", "x-priority is missing"]);
}

#[test]
fn x_match_counts_only_on_the_binding() {
    let phrases = ["Dropped", "The binding is “all”, and b is missing.", "only on the binding"];
    says(&one_binding("headers x-match=any", "a=1 b=2", "k a=1"), &phrases);
    says(&one_binding("headers", "a=1 b=2", "k a=1 x-match=any"), &phrases);
}

#[test]
fn a_header_that_differs_in_type_or_name_is_pointed_out() {
    says(&one_binding("headers", "a=1", "k a=\"1\""), &["the integer 1, but is the string \"1\""]);
    says(&one_binding("headers", "a=1", "k A=1"), &["“A” is another name"]);
}

#[test]
fn a_plugin_is_named_and_never_guessed() {
    let text = one_binding("x-recent-history", "k", "k");
    says(&text, &["unknown route", "rabbitmq_recent_history_exchange", "not simulated", "? k"]);
    assert!(!told(&text).contains("Dropped"));
}

#[test]
fn alternates_and_repeats_are_explained() {
    let text = |alternate, key| {
        format!(
            "exchange e topic alternate-exchange={alternate}\nexchange rest fanout\nexchange void fanout
            queue q\nbind e -> q a.*\nbind e -> q *.b\nbind e -> void v\nbind rest -> q\npublish e {key}"
        )
    };
    says(&text("rest", "a.b"), &["only one copy", "Not used, because a binding matched."]);
    says(&text("rest", "z"), &["Used, because no binding matched."]);
    says(&text("rest", "v"), &["even though that leads to no queue"]);
    says(&text("gone", "z"), &["the alternate exchange does not exist"]);
}

#[test]
fn matches_and_the_nearest_misses_come_first() {
    let far: String = (0..300).map(|it| format!("bind e -> q far.away.{it}\n")).collect();
    let told = told(&format!(
        "exchange e topic\nqueue q\n{far}bind e -> q a.b.x\nbind e -> q a.B.c\nbind e -> q a.#\npublish e a.b.c"
    ));
    let listed = told.lines().filter(|it| it.starts_with(['✓', '✕']));
    let keys: Vec<_> = listed.filter_map(|it| it.split(' ').nth(1)).collect();
    assert_eq!(keys, ["a.#", "a.B.c", "a.b.x", "far.away.0"]);
    assert!(told.contains("1 of 303 bindings matches"));
}

#[test]
fn no_key_is_offered_that_would_stop_upstream() {
    let text = |last| {
        format!(
            "exchange e topic\nexchange f topic\nqueue q\nbind e -> f a.*\nbind f -> q {last}\npublish e a.b"
        )
    };
    says(&text("a.c"), &["Try a.c"]);
    assert!(!told(&text("z.b")).contains("Try"));
}

#[test]
fn why_not_names_the_kind_of_break() {
    let answer = |text: &str| {
        let built = vhost(&format!("queue q\nqueue other\n{text}")).provision();
        let envelope = envelope(&Message::new("e", "k"));
        let answer = built.ask(&envelope).why_not(&"q".into());
        let reason =
            if let Break::Binding(it) = &answer.at { it.sentence() } else { String::new() };
        answer.sentence("e") + &reason
    };
    for (text, phrase) in [
        ("exchange e direct\nbind e -> q k", "It does reach q."),
        ("exchange e direct", "q has no bindings"),
        ("exchange e direct\nexchange f fanout\nbind f -> q", "q is bound to f"),
        ("exchange e direct\nexchange f fanout\nbind e -> f j\nbind f -> q", "between e and f"),
        (
            "exchange e fanout alternate-exchange=f\nexchange f fanout\nbind e -> other\nbind f -> q",
            "alternate route of e",
        ),
        ("exchange e direct alternate-exchange=f\nbind f -> q", "it has no exchange “f”"),
        (
            "exchange e x-recent-history alternate-exchange=f\nexchange f fanout\nbind f -> q",
            "is unknown",
        ),
        (
            "exchange e direct\nexchange f x-recent-history\nbind e -> q K\nbind e -> f k\nbind f -> q",
            "is unknown",
        ),
    ] {
        assert!(answer(text).contains(phrase), "{text}\n{}", answer(text));
    }
}

fn route(built: &Provisioned, message: &Message) -> Route {
    built.broker.router().route(&message.exchange, envelope(message).address())
}

fn takes(route: &Route, binding: &Binding) -> bool {
    let mut hops = route.visits.iter().flat_map(|visit| &visit.hops);
    hops.any(|hop| matches!(&hop.via, Via::Bindings(all) if all.iter().any(|it| **it == *binding)))
}

fn with_binding(vhost: &Vhost, binding: &Binding) -> Provisioned {
    let mut vhost = vhost.clone();
    vhost.bindings.push(binding.clone());
    vhost.provision()
}

#[test]
fn every_binding_on_the_way_gets_the_routers_verdict() {
    for_seeds(600, |rng| {
        let (built, message) = (support::topology(rng).provision(), support::message(rng));
        let explanation = built.ask(&envelope(&message)).explain(usize::MAX);
        let route = route(&built, &message);
        assert_eq!(explanation.stops.len(), route.visits.len());
        for stop in &explanation.stops {
            let bindings = built.broker.router().bindings_from(&stop.exchange.name);
            assert_eq!(stop.verdicts.len(), bindings.count());
            assert!(stop.verdicts.is_sorted_by_key(|it| !it.matched));
            for verdict in &stop.verdicts {
                assert_eq!(verdict.matched, takes(&route, &verdict.binding), "{verdict:?}");
                assert!(verdict.sentence().ends_with('.'));
                if let Details::Words(alignment) = verdict.details() {
                    assert_eq!(alignment.first_fault().is_none(), verdict.matched);
                }
            }
        }
    });
}

#[test]
fn every_offer_makes_the_message_match() {
    for_seeds(400, |rng| {
        let (vhost, message) = (support::topology(rng), support::message(rng));
        let (built, envelope) = (vhost.provision(), envelope(&message));
        let question = built.ask(&envelope);
        for verdict in question.explain(usize::MAX).stops.iter().flat_map(|it| &it.verdicts) {
            for offer in question.offers(verdict) {
                let mut amended = message.clone();
                match &offer {
                    Amendment::Key(key) => amended.routing_key = key.clone(),
                    Amendment::Headers(new) => {
                        new.iter().for_each(|(name, it)| amended.headers.insert(name, it.clone()))
                    }
                    Amendment::Widen(new) | Amendment::Add(new) => {
                        let both = with_binding(&vhost, new);
                        assert!(takes(&route(&both, &message), new), "{offer:?} {verdict:?}");
                        for _ in 0..if matches!(offer, Amendment::Widen(_)) { 30 } else { 0 } {
                            let other =
                                Message { exchange: new.source.clone(), ..support::message(rng) };
                            let route = route(&both, &other);
                            assert!(
                                takes(&route, new) || !takes(&route, &verdict.binding),
                                "{offer:?} {verdict:?}"
                            );
                        }
                        continue;
                    }
                }
                assert!(takes(&route(&built, &amended), &verdict.binding), "{offer:?} {verdict:?}");
            }
        }
        let (exchange, queue) = (vhost.exchange(&message.exchange).unwrap(), "p".into());
        let new = binding_for(exchange, Destination::Queue(queue), envelope.address()).unwrap();
        assert!(takes(&route(&with_binding(&vhost, &new), &message), &new));
    });
}

#[test]
fn why_not_names_a_real_break() {
    for_seeds(500, |rng| {
        let (vhost, message) = (support::topology(rng), support::message(rng));
        let (built, envelope) = (vhost.provision(), envelope(&message));
        let (route, router) = (route(&built, &message), built.broker.router());
        let visit = |name: &str| route.visits.iter().find(|it| *it.exchange == *name).unwrap();
        for queue in QUEUES.map(Rc::<str>::from) {
            let answer = built.ask(&envelope).why_not(&queue);
            assert_eq!(matches!(answer.at, Break::Nowhere), route.queues.contains(&queue));
            let past_the_break = match &answer.at {
                Break::Nowhere => continue,
                Break::Unknown(_) | Break::Chance | Break::Delayed(_) => {
                    panic!("there is no plugin")
                }
                Break::Binding(verdict) => {
                    visit(&verdict.binding.source);
                    assert!(!verdict.matched && !takes(&route, &verdict.binding));
                    verdict.binding.destination.clone()
                }
                Break::Alternate(at) => {
                    assert!(matches!(visit(at).hops[0].via, Via::Bindings(_)));
                    Destination::Exchange(router.alternate(at).unwrap().clone())
                }
                Break::NoPath(_) => {
                    let mut near = vec![Destination::Exchange(message.exchange.clone())];
                    for at in 0.. {
                        let Some(node) = near.get(at).cloned() else { break };
                        let Destination::Exchange(name) = node else { continue };
                        let bound = router.bindings_from(&name).map(|it| it.destination.clone());
                        for next in
                            bound.chain(router.alternate(&name).cloned().map(Destination::Exchange))
                        {
                            near.extend((!near.contains(&next)).then_some(next));
                        }
                    }
                    assert!(!near.contains(&Destination::Queue(queue)));
                    continue;
                }
            };
            match past_the_break {
                Destination::Queue(name) => assert_eq!((name, answer.further_misses), (queue, 0)),
                Destination::Exchange(exchange) => {
                    let onward = self::route(&built, &Message { exchange, ..message.clone() });
                    assert!(answer.further_misses > 0 || onward.queues.contains(&queue));
                }
            }
        }
    });
}
