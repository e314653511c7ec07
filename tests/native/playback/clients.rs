use super::{counts, logged, notice, open, play, received, select, send, set, source};
use crate::support::user::{User, rows};
use hoplab::broker::Settlement;
use hoplab::document::Role;
use hoplab::editor::{Action, CanvasMsg, Edit, Editor, Tab};
use hoplab::form::{Content, Row};
use hoplab::playback::{Fate, Path};
use hoplab::player::{Light, Model, SimulationMsg, TraceMsg};
use hoplab::scene::Port;
use hoplab::topology::{Kind, Link, Message, NodeId};

fn fed(text: &str) -> Editor {
    open(text, [source("q", None)])
}

#[test]
fn a_producer_cycles_through_its_messages_and_keeps_its_place_when_renamed() {
    let mut editor = fed("queue q");
    let mut client = (**editor.vhost().client("source").unwrap()).clone();
    let Role::Producer(producer) = &mut client.role else { panic!("no producer") };
    producer.messages =
        ["a", "b", "c"].map(|body| Message { body: body.into(), ..Message::default() }).into();
    editor.send(Edit::SetClient(client));
    send(&mut editor, 4);
    play(&mut editor, 5);
    editor.rename(&NodeId::new(Kind::Producer, "source"), "well");
    editor.send(SimulationMsg::SendFrom("well".into(), 1));
    play(&mut editor, 5);
    let shown = editor.playback().shown();
    let bodies = shown.queue("q").unwrap().ready.iter().map(|it| &*it.envelope.message.body);
    assert_eq!(bodies.collect::<String>(), "abcab");
    assert_eq!(shown.client("well").unwrap().sent_count, 5);
}

#[test]
fn prefetch_turns_round_robin_into_fair_dispatch() {
    for (prefetch, slow) in [(0, &[1, 3, 5, 7, 9][..]), (1, &[1, 7])] {
        let mut editor = fed(&format!(
            "queue q\nconsumer slow q work=4500 prefetch={prefetch}\nconsumer fast q prefetch={prefetch}"
        ));
        send(&mut editor, 10);
        play(&mut editor, 40);
        assert_eq!(received(&editor, "slow"), slow);
        assert_eq!(received(&editor, "fast").len(), 10 - slow.len());
        assert_eq!(counts(&editor, "q"), (0, 0));
    }
}

#[test]
fn each_behaviour_settles_as_it_says() {
    for (settings, unacked, dead, deliveries) in [
        ("behaviour=auto", 0, 0, 6),
        ("behaviour=ack", 0, 0, 6),
        ("behaviour=manual", 6, 0, 6),
        ("behaviour=reject", 0, 6, 6),
        ("behaviour=reject reject-every=3", 0, 2, 6),
        ("behaviour=reject reject-key=*", 0, 6, 6),
        ("behaviour=reject reject-key=other", 0, 0, 6),
        ("behaviour=reject reject-every=3 requeue", 0, 0, 8),
    ] {
        let mut editor = fed(&format!(
            "exchange dlx fanout\nqueue dead\nbind dlx -> dead\nqueue q x-dead-letter-exchange=dlx\nconsumer c q {settings}"
        ));
        send(&mut editor, 6);
        play(&mut editor, 30);
        let seen = (counts(&editor, "q"), counts(&editor, "dead").0, received(&editor, "c").len());
        assert_eq!(seen, ((0, unacked), dead, deliveries), "{settings}");
    }
}

#[test]
fn a_second_click_on_one_message_settles_nothing_more() {
    let mut editor = fed("queue q\nconsumer c q behaviour=manual prefetch=1");
    send(&mut editor, 3);
    play(&mut editor, 5);
    let first = editor.playback().shown().client("c").unwrap().unacked[0].clone();
    for _ in 0..2 {
        editor.send(SimulationMsg::Settle("c".into(), first.tag, Settlement::Ack));
    }
    play(&mut editor, 5);
    assert_eq!(counts(&editor, "q"), (1, 1));
}

#[test]
fn a_disconnect_gives_back_what_was_held() {
    let mut editor = fed("queue q\nconsumer c q behaviour=manual prefetch=2");
    send(&mut editor, 3);
    select(&mut editor, Kind::Consumer, "c");
    for (is_connected, expected) in [(false, (3, 0)), (true, (1, 2))] {
        set(&mut editor, "Connected", is_connected);
        play(&mut editor, 5);
        assert_eq!(counts(&editor, "q"), expected);
    }
    assert!(editor.playback().broker().unacked("c").all(|it| it.copy.redelivered));
}

#[test]
fn through_renames_and_new_prefetches_each_message_is_acked_once() {
    let mut editor = fed("queue q\nconsumer c q prefetch=2");
    send(&mut editor, 10);
    select(&mut editor, Kind::Consumer, "c");
    for (label, value) in [("Name", "d"), ("Prefetch", "3"), ("Name", "e"), ("Prefetch", "1")] {
        play(&mut editor, 2);
        set(&mut editor, label, value);
    }
    play(&mut editor, 30);
    let acks = editor.playback().log.newest_first().filter(|it| it.text().starts_with("Acked"));
    let mut acked: Vec<_> = acks.map(|it| it.envelope().unwrap().id).collect();
    acked.sort_unstable();
    assert_eq!(acked, Vec::from_iter(1..=10));
    assert_eq!((counts(&editor, "q"), notice(&editor)), ((0, 0), ""));
}

#[test]
fn a_reconnect_that_takes_its_queue_along_says_so() {
    for (flag, label) in [("auto-delete", "Prefetch"), ("exclusive", "Name")] {
        let mut editor = fed(&format!("queue q {flag}\nconsumer c q behaviour=manual prefetch=1"));
        send(&mut editor, 3);
        select(&mut editor, Kind::Consumer, "c");
        set(&mut editor, label, "2");
        assert!(notice(&editor).contains("3 messages"), "{flag}: {}", notice(&editor));
        send(&mut editor, 1);
        play(&mut editor, 10);
        assert_eq!(counts(&editor, "q"), (0, 1));
    }
}

#[test]
fn a_changed_queue_says_what_it_lost_and_a_renamed_one_loses_nothing() {
    for flag in ["", "auto-delete", "exclusive"] {
        let mut editor = fed(&format!("queue q {flag}\nconsumer c q behaviour=manual prefetch=1"));
        send(&mut editor, 3);
        select(&mut editor, Kind::Queue, "q");
        set(&mut editor, "Name", "r");
        play(&mut editor, 10);
        if flag.is_empty() {
            assert_eq!((counts(&editor, "r"), notice(&editor)), ((2, 1), ""));
            set(&mut editor, "Maximum length", "9");
        }
        assert!(notice(&editor).contains("3 messages"), "{flag}: {}", notice(&editor));
    }
}

#[test]
fn each_end_has_its_own_mark_and_its_cause_in_the_log() {
    for (arguments, fate, cause) in [
        ("x-message-ttl=500", Fate::Expired, "Expired in q"),
        ("x-max-length=1", Fate::Overflowed, "Pushed out of q"),
        ("x-max-length=1 x-overflow=reject-publish", Fate::Nacked, "gets a nack"),
        ("x-message-ttl=500 x-dead-letter-exchange=\"\"", Fate::CycleCut, "cuts a cycle"),
    ] {
        let mut editor = fed(&format!("queue q {arguments}"));
        send(&mut editor, 2);
        let mark = Path::End(NodeId::new(Kind::Queue, "q"), fate);
        let mut is_marked = false;
        for _ in 0..100 {
            editor.tick(100.0);
            is_marked |= editor.playback().dots().any(|(dot, _)| dot.path == mark);
        }
        assert!(is_marked && logged(editor.playback(), cause) > 0, "{arguments}");
    }
}

#[test]
fn a_policy_limits_a_live_queue_and_the_inspector_says_which_value_wins() {
    let mut editor = fed("queue q x-max-length=5");
    send(&mut editor, 4);
    editor.press(Tab::Inspect, "Add a policy");
    set(&mut editor, "Pattern", "^q$");
    let policy = editor.vhost().policies.iter().next().unwrap().clone();
    let mut limiting = (*policy).clone();
    limiting.definition.insert("max-length", 2);
    editor.send(Edit::ReplacePolicy(policy, limiting));
    play(&mut editor, 10);
    assert_eq!(counts(&editor, "q"), (2, 0));
    select(&mut editor, Kind::Queue, "q");
    let facts = rows(editor.sections(Tab::Inspect)).find_map(|row| match row {
        Row::Content(Content::Facts(facts)) => Some(facts),
        _ => None,
    });
    assert_eq!(facts.unwrap()[0].1, "2, from the policy, which wins over the argument's 5");
    editor.undo();
    assert_eq!(editor.playback().broker().queue("q").unwrap().settings.max_length, Some(5));
}

#[test]
fn a_restart_says_what_survived_and_consumers_wait_to_be_reconnected() {
    let mut editor = fed("queue q\nqueue brief transient\nconsumer c q behaviour=manual");
    send(&mut editor, 1);
    select(&mut editor, Kind::Producer, "source");
    set(&mut editor, "Persistent", true);
    send(&mut editor, 2);
    editor.send(Action::Restart);
    assert_eq!(notice(&editor), "Restarted. 2 messages survived, and 1 did not. Gone: brief.");
    play(&mut editor, 5);
    assert_eq!(counts(&editor, "q"), (2, 0));
    editor.send(Action::Reconnect);
    play(&mut editor, 5);
    assert_eq!(counts(&editor, "q"), (0, 2));
}

#[test]
fn following_lights_the_whole_journey_and_a_replay_changes_nothing() {
    let mut editor = fed("queue q x-message-ttl=500\nqueue dead\nqueue other\nconsumer idle other");
    let [from, to] = ["q", "dead"].map(|name| NodeId::new(Kind::Queue, name));
    editor.send(CanvasMsg::Connect { from, to, port: Port::Aside });
    send(&mut editor, 1);
    editor.send(TraceMsg::Follow(1));
    play(&mut editor, 10);
    for edge in editor.scene().edges.values() {
        assert_eq!(
            editor.player().trace().light(edge) == Light::Match,
            edge.id.link != Link::Consume
        );
    }
    let lines = logged(editor.playback(), "");
    editor.send(SimulationMsg::Replay(1));
    assert!(!editor.playback().is_at_rest());
    play(&mut editor, 10);
    assert_eq!((counts(&editor, "dead"), logged(editor.playback(), "")), ((1, 0), lines));
}
