//! Consumers that publish onward, reply, and give up.

use super::{counts, field, logged, notice, open, play, received, select, send, set, source};
use crate::support::user::User;
use hoplab::broker::{Envelope, Settlement};
use hoplab::document::{Acts, Flow};
use hoplab::editor::{CanvasMsg, Edit, Editor, Tab};
use hoplab::formats::read_document;
use hoplab::playback::{MAX_HELD, wording};
use hoplab::player::SimulationMsg;
use hoplab::scene::{Item, Port};
use hoplab::topology::{Destination, Kind, Link, NodeId, Set, Value};
use std::rc::Rc;

const RETRY: &str = "queue q x-dead-letter-exchange=\"\" x-dead-letter-routing-key=wait
queue wait x-message-ttl=1000 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=q
queue parked\n";

/// With one message sent to `q`, and time for all that follows.
fn run(text: &str) -> Editor {
    let has_source = text.contains("producer source");
    let mut editor = open(text, (!has_source).then(|| source("q", None)));
    send(&mut editor, 1);
    play(&mut editor, 60);
    editor
}

fn head(editor: &Editor, queue: &str) -> Rc<Envelope> {
    editor.playback().shown().queue(queue).unwrap().ready.iter().next().unwrap().envelope.clone()
}

fn acts(editor: &Editor) -> Acts {
    editor.vhost().client("c").unwrap().acts().unwrap().clone()
}

fn story(editor: &Editor) -> Vec<String> {
    let moments = &editor.playback().journeys.of(1).unwrap().moments;
    let told = moments.iter().map(|it| &it.event.what).filter(|it| wording::tone(it).is_some());
    told.map(wording::sentence).collect()
}

#[test]
fn finished_work_goes_on_with_its_own_key_or_a_given_one() {
    for behaviour in ["ack", "auto"] {
        for (option, queue) in [("", "same"), ("key=new", "other")] {
            let editor = run(&format!(
                "queue q\nqueue same\nqueue other\nconsumer c q -> x {option} behaviour={behaviour}
                 exchange x direct\nbind x -> same q\nbind x -> other new"
            ));
            assert_eq!((editor.playback().held(), counts(&editor, queue)), (1, (1, 0)));
        }
    }
}

#[test]
fn a_pipeline_is_one_story_in_order() {
    for (behaviour, delivered, ack) in [
        ("ack", "Delivered from q to c.", 1),
        ("auto", "Delivered from q to c, which needs no ack.", 0),
    ] {
        let editor = run(&format!("queue q\nqueue z\nconsumer c q -> z behaviour={behaviour}"));
        let mut expected = vec![
            "Published by source to (default) with the key “q”.",
            "Reached q.",
            delivered,
            "Published on by c to (default) with the key “z”.",
        ];
        expected.extend(["Acked by c."].repeat(ack));
        expected.push("Reached z.");
        assert_eq!(story(&editor), expected);
    }
}

#[test]
fn what_goes_on_keeps_its_content_but_not_cc_or_its_expiration() {
    let editor = run("queue q\nqueue z\nqueue cc\nconsumer c q -> z\nproducer source -> q
        send source \"\" body=hi a=1 CC=[\"cc\"] persistent expiration=9000000 @reply-to=r");
    let message = &head(&editor, "z").message;
    assert_eq!((&*message.body, message.persistent, &message.expiration), ("hi", true, &None));
    assert_eq!(Vec::from_iter(message.headers.iter()), [("a", &Value::Int(1))]);
    assert_eq!((message.reply_to().as_deref(), counts(&editor, "cc")), (Some("r"), (1, 0)));
}

#[test]
fn a_reply_has_the_correlation_id_and_no_reply_to() {
    let editor = run("queue q\nqueue r\nconsumer c q then=reply\nproducer source -> q
        send source \"\" a=1 @reply-to=r @correlation-id=x1");
    let reply = head(&editor, "r");
    assert_eq!(Vec::from_iter(reply.message.properties.iter()), [("correlation-id", &"x1".into())]);
    assert_eq!((reply.id, &*reply.exchange, reply.headers.len()), (1, "", 0));
}

#[test]
fn what_cannot_be_published_says_why_and_is_acked() {
    for (settings, why) in [
        ("then=reply", "c cannot reply: the message has no reply-to."),
        ("-> (exchange) gone", "c cannot publish it to gone, so it is lost."),
        ("-> inner", "c cannot publish it to inner, so it is lost."),
        ("behaviour=reject attempts=1", "After 1 attempt c gives up, and drops it"),
    ] {
        let editor =
            run(&format!("queue q\nexchange inner fanout internal\nconsumer c q {settings}"));
        assert!(story(&editor)[3].starts_with(why), "{:?}", story(&editor));
        assert_eq!((logged(editor.playback(), "Acked by c"), editor.playback().held()), (1, 0));
    }
}

#[test]
fn it_parks_on_the_last_attempt_by_either_count() {
    for attempts in 1..6 {
        for (queues, requeue) in
            [(RETRY, ""), ("queue q x-queue-type=quorum\nqueue parked\n", "requeue")]
        {
            let editor = run(&format!(
                "{queues}consumer c q -> nowhere behaviour=reject {requeue} attempts={attempts} park=parked"
            ));
            assert_eq!(received(&editor, "c"), [1].repeat(attempts));
            assert_eq!((counts(&editor, "parked"), editor.playback().held()), ((1, 0), 1));
            assert_eq!(logged(editor.playback(), "Published on"), 0);
            let has_deaths = head(&editor, "parked").headers.get("x-death").is_some();
            assert_eq!(has_deaths, attempts > 1 && requeue.is_empty());
        }
    }
}

#[test]
fn a_last_attempt_that_succeeds_is_not_parked() {
    let mut editor =
        run(&format!("{RETRY}queue z\nconsumer c q -> z behaviour=manual attempts=2 park=parked"));
    let settle = |editor: &mut Editor, verdict| {
        let tag = editor.playback().broker().unacked("c").next().unwrap().tag;
        editor.send(SimulationMsg::Settle("c".into(), tag, verdict));
        play(editor, 20);
    };
    settle(&mut editor, Settlement::Reject);
    settle(&mut editor, Settlement::Ack);
    assert_eq!((counts(&editor, "z"), counts(&editor, "parked")), ((1, 0), (0, 0)));
    assert!(head(&editor, "z").headers.is_empty());
    send(&mut editor, 1);
    settle(&mut editor, Settlement::Reject);
    settle(&mut editor, Settlement::Reject);
    assert_eq!((counts(&editor, "z"), counts(&editor, "parked")), ((1, 0), (1, 0)));
}

#[test]
fn a_loop_with_no_working_time_pauses_even_if_it_multiplies() {
    for settings in ["work=0", "behaviour=auto"] {
        for second in ["", "bind x -> p"] {
            let editor = run(&format!(
                "exchange x fanout\nqueue q\nqueue p\nbind x -> q\n{second}
                 consumer c q -> x {settings}\nconsumer d p -> x {settings}"
            ));
            assert!(notice(&editor).contains("loop of consumers 50 times"), "{}", notice(&editor));
            assert!(editor.playback().clock.is_paused() && editor.playback().held() < 200);
        }
    }
}

#[test]
fn a_slow_loop_goes_on_and_many_consumers_at_once_are_no_loop() {
    let editor = run("queue q\nconsumer c q -> q work=500");
    assert!(!editor.playback().clock.is_paused() && received(&editor, "c").len() > 10);
    assert!(editor.playback().held() < MAX_HELD);

    let mut text = String::from("exchange x fanout\nqueue q\nqueue z\nconsumer c q -> x\n");
    for at in 0..80 {
        text +=
            &format!("queue q{at}\nbind x -> q{at}\nconsumer c{at} q{at} -> z behaviour=auto\n");
    }
    assert_eq!(counts(&run(&text), "z"), (80, 0));
}

#[test]
fn settings_follow_renames_and_deletions() {
    let mut editor = open(
        "exchange x fanout\nqueue q\nqueue p\nconsumer c q -> x then=reply attempts=2 park=p
         producer source -> q\nsend source \"\" @reply-to=p",
        [],
    );
    editor.rename(&NodeId::new(Kind::Exchange, "x"), "y");
    editor.rename(&NodeId::new(Kind::Queue, "p"), "r");
    assert_eq!(acts(&editor).target, Some(Destination::Exchange("y".into())));
    assert_eq!(acts(&editor).park, Some(Destination::Queue("r".into())));
    assert_eq!(editor.vhost().requests()[0].reply_to().as_deref(), Some("r"));
    let gone = [NodeId::new(Kind::Exchange, "y"), NodeId::new(Kind::Queue, "r")];
    editor.send(Edit::Remove(Set::from_iter(gone.map(Item::Node))));
    assert_eq!(acts(&editor), Acts { replies: true, attempts: 2, ..Acts::default() });
}

#[test]
fn a_wire_from_a_consumer_gives_it_a_queue_first_and_then_a_target() {
    let mut editor = open("queue q\nqueue z\nconsumer c", []);
    for queue in ["q", "z"] {
        let (from, to) = (NodeId::new(Kind::Consumer, "c"), NodeId::new(Kind::Queue, queue));
        editor.send(CanvasMsg::Connect { from, to, port: Port::Onward });
    }
    let client = editor.vhost().client("c").unwrap().clone();
    assert_eq!(client.consumer().unwrap().queue.as_deref(), Some("q"));
    assert_eq!(acts(&editor).target, Some(Destination::Queue("z".into())));
    assert!(client.edges().iter().all(|edge| editor.scene().edges.contains_key(edge)));

    set(&mut editor, "Consumes from", "1");
    assert_eq!(editor.vhost().client("c").unwrap().consumer().unwrap().queue.as_deref(), Some("z"));
    editor.send(Edit::Remove(Set::from_iter([Item::Edge(client.edges()[1].clone())])));
    assert_eq!(acts(&editor), Acts::default());
}

#[test]
fn a_retry_loop_takes_the_answers_and_leaves_no_requeue() {
    let mut editor = open("queue q\nconsumer c q behaviour=reject requeue", [source("q", None)]);
    select(&mut editor, Kind::Queue, "q");
    editor.press(Tab::Inspect, "Add a retry loop");
    assert_eq!(field(&editor, "Attempts").value, Value::Int(3));
    set(&mut editor, "Delay (ms)", "700");
    set(&mut editor, "Attempts", "4");
    editor.press(Tab::Inspect, "Build it");
    assert_eq!(
        editor.vhost().queue("q.wait").unwrap().arguments.get("x-message-ttl"),
        Some(&Value::Int(700))
    );
    send(&mut editor, 1);
    play(&mut editor, 60);
    assert_eq!((received(&editor, "c").len(), counts(&editor, "q.parked")), (4, (1, 0)));

    editor.undo();
    editor.press(Tab::Inspect, "Add a retry loop");
    set(&mut editor, "Attempts", "");
    editor.press(Tab::Inspect, "Build it");
    assert_eq!((editor.vhost().queues.len(), acts(&editor)), (2, Acts::default()));
}

#[test]
fn flow_leads_through_consumers_and_each_reply_to_its_own_queue() {
    let document = read_document(
        "exchange x fanout\nqueue a\nqueue b\nqueue ra\nqueue other\nqueue ro\nbind x -> b
         consumer first a -> x\nconsumer second b then=reply\nconsumer third other then=reply
         publish \"\" a @reply-to=ra\npublish \"\" other @reply-to=ro",
    )
    .unwrap();
    let vhost = &document.vhosts[0];
    let flow = Flow::of(vhost, &vhost.provision().broker);
    let reached = flow.downstream(&[NodeId::new(Kind::Queue, "a")], |_: Link| true);
    let names: Vec<&str> = reached.iter().map(|id| &*id.name).collect();
    assert_eq!(names, ["a", "first", "x", "b", "second", "ra"]);
}

#[test]
fn a_queue_may_still_be_called_reply() {
    let editor = open("queue reply\nconsumer c reply", []);
    assert_eq!(acts(&editor), Acts::default());
    let error = read_document("consumer c q then=repl").unwrap_err().to_string();
    assert!(error.contains("“reply”"), "{error}");
}
