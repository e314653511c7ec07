//! Later steps that consumers take: the words, and agreement with what is played.

use crate::support::{for_seeds, pick, vhost};
use hoplab::broker::{Envelope, EventKind};
use hoplab::document::Provisioned;
use hoplab::formats::reports;
use hoplab::onward::{Onward, Step, feeders};
use hoplab::playback::{Clock, Playback};
use hoplab::topology::Name;
use std::collections::BTreeSet;
use std::rc::Rc;

const RETRY: &str = "queue q x-dead-letter-exchange=\"\" x-dead-letter-routing-key=wait
queue wait x-message-ttl=1000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=q\n";
const PIPELINE: &str = "exchange in direct\nexchange out direct\nqueue q\nqueue z\nqueue other
bind in -> q job\nbind out -> z done\nbind out -> other failed\nconsumer c q -> out key=done\n";

/// Of the document's first `publish`.
fn follow(text: &str) -> (Provisioned, Rc<Envelope>, Onward) {
    let vhost = vhost(text);
    let built = vhost.provision();
    let envelope = Rc::new(Envelope::new(0, vhost.messages[0].clone()));
    let route = built.broker.preview(&envelope.message).unwrap();
    let onward = Onward::of(&built.broker, &vhost, &envelope, &route, Onward::FOR_PREVIEW);
    (built, envelope, onward)
}

fn told(text: &str) -> Vec<String> {
    let steps = follow(text).2.steps;
    steps.iter().filter(|step| step.relay().is_some()).map(Step::sentence).collect()
}

fn why_not(text: &str, queue: &str) -> String {
    let (built, envelope, onward) = follow(text);
    let question = built.ask(&envelope);
    let direct = question.why_not(&queue.into());
    let detour = onward.detour(&built.broker, built.declared().vhost, question, &direct).unwrap();
    onward.tell(&detour, &direct, &envelope.exchange).join(" ")
}

#[test]
fn each_act_has_its_words() {
    let cases = [
        ("-> x key=k", "", "From q, c publishes it on to x, and it reaches z with the key k."),
        ("-> z", "", "From q, c publishes it on to z."),
        ("-> q", "", "From q, c publishes it on to q. It has been in q before, so this is a loop."),
        ("then=reply", "@reply-to=z", "From q, c replies to z."),
        (
            "then=reply",
            "@reply-to=amq.rabbitmq.reply-to",
            "From q, c replies straight to the requester, with no queue.",
        ),
        ("then=reply", "", "From q: c cannot reply: the message has no reply-to."),
        (
            "behaviour=reject requeue attempts=3 park=z",
            "",
            "In q, after 3 attempts c parks it in z.",
        ),
    ];
    for (settings, request, sentence) in cases {
        let text = format!(
            "exchange x fanout\nqueue q\nqueue z\nbind x -> z\nconsumer c q {settings}\npublish \"\" q {request}"
        );
        assert_eq!(told(&text), [sentence]);
    }
}

#[test]
fn it_parks_only_what_can_come_back_often_enough() {
    let rest = "queue z\npublish \"\" q\nconsumer c q behaviour=reject attempts=3 park=z";
    assert_eq!(told(&format!("{RETRY}{rest}")), ["In q, after 3 attempts c parks it in z."]);
    assert_eq!(told(&format!("{RETRY}{rest} reject-key=other")), [""; 0]);
    assert_eq!(told(&format!("queue q x-dead-letter-exchange=amq.fanout\n{rest}")), [""; 0]);
    let limited = "queue q x-queue-type=quorum x-delivery-limit";
    assert_eq!(told(&format!("{limited}=1\n{rest} requeue")), [""; 0]);
    assert_eq!(told(&format!("{limited}=2\n{rest} requeue")).len(), 1);
}

#[test]
fn the_json_names_the_cause_and_the_consumer() {
    let (built, envelope, _) = follow(&format!("{PIPELINE}publish in job"));
    let json = hoplab::topology::Value::from(reports::route(&built, &envelope)).to_string();
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    let expected = serde_json::json!([{"from": "q", "cause": "consumer", "consumer": "c",
        "exchange": "out", "routing_key": "done", "queues": ["z"]}]);
    assert_eq!(report["then"], expected);
}

#[test]
fn why_not_goes_through_consumers() {
    let sent = format!("{PIPELINE}publish in job");
    assert!(why_not(&sent, "z").starts_with("It can reach z later, by way of c."));
    assert!(why_not(&sent, "other").contains("That is as c publishes it."));
    let missed = why_not(&format!("{PIPELINE}publish in jbo"), "z");
    assert!(missed.starts_with("z gets messages by way of q, which this message does not reach."));
    let apart = why_not(&format!("{PIPELINE}publish amq.direct job"), "z");
    assert!(apart.ends_with("It can get what is published by c."), "{apart}");
}

#[test]
fn a_queue_is_fed_by_the_consumers_whose_messages_can_reach_it() {
    let vhost = vhost(&format!(
        "{PIPELINE}queue r\nqueue p\nconsumer d z -> other then=reply attempts=2 park=p\npublish in job @reply-to=r"
    ));
    let broker = vhost.provision().broker;
    for (queue, expected) in [
        ("z", "c Forward"),
        ("other", "d Forward"),
        ("r", "d Reply"),
        ("p", "d Park(2)"),
        ("q", ""),
    ] {
        let found =
            feeders(&broker, &vhost, &queue.into()).into_iter().filter_map(|it| it.consumer);
        assert_eq!(found.map(|(by, act)| format!("{by} {act:?}")).collect::<String>(), expected);
    }
}

#[test]
fn every_queue_that_a_played_message_reaches_was_foreseen() {
    for_seeds(150, |rng| {
        let queues = ["a", "b", "c", "d", "e"];
        let mut text = String::from("exchange x direct\npublish \"\" a @reply-to=e\n");
        for queue in queues {
            let dead = format!(
                "x-dead-letter-exchange=x x-dead-letter-routing-key={}",
                pick(rng, &queues)
            );
            text +=
                &format!("queue {queue} {}\nbind x -> {queue} {queue}\n", pick(rng, &["", &dead]));
            let onward =
                [String::new(), "then=reply".into(), format!("-> x key={}", pick(rng, &queues))];
            text += &format!(
                "consumer on-{queue} {queue} {} behaviour={} attempts={} park={}\n",
                onward[rng.usize(..3)],
                pick(rng, &["ack", "reject", "reject requeue", "reject reject-every=2"]),
                rng.usize(..4),
                pick(rng, &queues)
            );
        }
        let (_, envelope, onward) = follow(&text);
        let mut foreseen = BTreeSet::from([Name::from("a")]);
        foreseen.extend(onward.steps.iter().flat_map(|step| step.queues.clone()));
        let mut playback = Playback::new(vhost(&text), Clock::default());
        playback.take_news();
        playback.publish(envelope.message.clone()).unwrap();
        for _ in 0..60 {
            playback.tick(100.0);
            playback.skip();
        }
        for event in playback.take_news() {
            if let EventKind::Enqueued { queue, .. } = event.what {
                assert!(foreseen.contains(&queue), "{queue} in\n{text}");
            }
        }
    });
}
