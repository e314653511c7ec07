//! What a producer hears back: confirms, returns and direct replies.

use super::{logged, open, play, received, select, send, set};
use crate::support::manual;
use crate::support::user::User;
use hoplab::broker::Reception;
use hoplab::editor::Editor;
use hoplab::formats::read_document;
use hoplab::playback::{Fate, Path};
use hoplab::scene::Activity;
use hoplab::topology::{Kind, Message, NodeId};
use std::rc::Rc;

/// The first message is taken, the second refused, the third dropped and the fourth returned.
const FOUR_FATES: &str = "exchange x direct
queue q x-max-length=1 x-overflow=reject-publish
bind x -> q k
producer source -> x
send source k
send source k
send source other
send source other mandatory";

const RPC: &str = "queue rpc
producer source -> rpc
send source \"\" @reply-to=amq.rabbitmq.reply-to @correlation-id=a
consumer server rpc then=reply work=2s";

fn status(editor: &Editor) -> String {
    let node = &editor.scene().nodes[&NodeId::new(Kind::Producer, "source")];
    Activity::of(node, editor.playback()).status
}

/// Every path that a dot or a mark takes in this many seconds.
fn paths(editor: &mut Editor, seconds: usize) -> Vec<Path> {
    let mut seen = Vec::new();
    for _ in 0..seconds * 10 {
        editor.tick(100.0);
        seen.extend(editor.playback().dots().map(|(dot, _)| dot.path.clone()));
    }
    seen
}

#[test]
fn with_confirms_an_unroutable_message_is_acked_and_a_refused_one_nacked() {
    let mut editor = open(FOUR_FATES, []);
    select(&mut editor, Kind::Producer, "source");
    set(&mut editor, "Confirms", true);
    send(&mut editor, 4);
    assert_eq!(status(&editor), "1 sent", "nothing is heard before the dot lands");
    let seen = paths(&mut editor, 5);
    assert_eq!(status(&editor), "4 sent\n3 acked · 1 nacked\n1 returned");
    for fate in [Fate::Acked, Fate::Nacked, Fate::Returned] {
        assert!(seen.contains(&Path::End(NodeId::new(Kind::Producer, "source"), fate)), "{fate:?}");
    }
    assert_eq!(logged(editor.playback(), "Acked, though it reached no queue"), 1);
}

#[test]
fn without_confirms_only_a_return_is_heard() {
    let mut editor = open(FOUR_FATES, []);
    send(&mut editor, 4);
    play(&mut editor, 5);
    assert_eq!(status(&editor), "4 sent\n1 returned");
    let answers = &editor.playback().shown().client("source").unwrap().answers;
    assert!(answers.contains(&(2, Reception::Refused, false)));
    assert_eq!(answers.len(), 3);
}

#[test]
fn a_dead_letter_that_is_refused_or_lost_is_no_nack() {
    let text = "queue q x-max-length=0 x-dead-letter-exchange=\"\" x-dead-letter-routing-key=full
queue full x-max-length=0 x-overflow=reject-publish
producer source -> q confirms";
    let mut editor = open(text, []);
    send(&mut editor, 1);
    play(&mut editor, 5);
    assert_eq!(status(&editor), "1 sent\n1 acked");
}

#[test]
fn a_queue_may_be_called_confirms() {
    for (line, confirms) in [("-> confirms", false), ("confirms -> confirms", true)] {
        let document = read_document(&format!("queue confirms\nproducer p {line}")).unwrap();
        let producer = document.vhosts[0].clients[0].producer().unwrap();
        assert_eq!(producer.confirms, confirms);
        assert_eq!(&**producer.target.as_ref().unwrap().name(), "confirms");
    }
}

#[test]
fn each_producer_gets_the_direct_replies_to_its_own_requests() {
    let other = "producer other -> rpc\nsend other \"\" @reply-to=amq.rabbitmq.reply-to";
    let mut editor = open(&format!("{RPC}\n{other}"), []);
    send(&mut editor, 1);
    editor.send(hoplab::player::SimulationMsg::SendFrom("other".into(), 1));
    let seen = paths(&mut editor, 10);
    assert_eq!((received(&editor, "source"), received(&editor, "other")), (vec![1], vec![2]));
    let edge = editor.playback().clients()["source"].reply_edge();
    assert!(editor.scene().edges.contains_key(&edge));
    assert!(seen.contains(&Path::Along(edge)));
    let reply = &editor.playback().shown().client("source").unwrap().received[0];
    assert_eq!(reply.copy.envelope.message.properties.text("correlation-id"), Some("a"));
    assert_eq!(editor.scene().nodes.len(), 5, "no queue is drawn for the replies");
}

#[test]
fn a_reply_to_a_requester_that_has_gone_is_lost() {
    let mut editor = open(RPC, []);
    send(&mut editor, 1);
    play(&mut editor, 1);
    select(&mut editor, Kind::Producer, "source");
    set(&mut editor, "Every (ms)", 60_000);
    set(&mut editor, "Running", false);
    set(&mut editor, "Running", true);
    send(&mut editor, 1);
    play(&mut editor, 10);
    assert_eq!(received(&editor, "source"), [2]);
    assert_eq!(logged(editor.playback(), "its requester has gone"), 1);
}

#[test]
fn the_publish_bar_gets_its_direct_reply_too() {
    let mut playback = hoplab::playback::Playback::new(
        read_document(RPC).unwrap().vhosts[0].clone(),
        Default::default(),
    );
    let mut request = Message::new("", "rpc");
    request.properties.insert("reply-to", "amq.rabbitmq.reply-to");
    playback.publish(Rc::new(request)).unwrap();
    (0..100).for_each(|_| _ = playback.tick(100.0));
    assert_eq!(logged(&playback, "straight to you"), 1);
}

#[test]
fn the_manuals_client_gets_its_reply() {
    let mut editor = open(manual::examples("docs/clients.md", "hoplab")[0], []);
    editor.send(hoplab::player::SimulationMsg::SendFrom("client".into(), 1));
    play(&mut editor, 10);
    assert_eq!(received(&editor, "client"), [1]);
}
