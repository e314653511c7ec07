//! A quorum queue that dead-letters at least once, from its settings to what it shows.

use super::{counts, logged, notice, open, play, select, send, set, source};
use crate::support::user::User;
use hoplab::broker::{Command, Envelope};
use hoplab::document::Vhost;
use hoplab::formats::read_document;
use hoplab::onward::Onward;
use hoplab::playback::{Clock, Playback};
use hoplab::topology::{Kind, Message};
use std::rc::Rc;

const QUEUE: &str = "queue q x-queue-type=quorum x-message-ttl=0 x-dead-letter-exchange=dlx";
const STRATEGY: &str = "x-overflow=reject-publish x-dead-letter-strategy=at-least-once";
const ROUTE: &str = "bind dlx -> dead";

fn vhost(more: &str) -> Rc<Vhost> {
    let text = format!("exchange dlx fanout\nqueue dead\n{QUEUE} {STRATEGY}\n{more}");
    read_document(&text).unwrap().vhosts[0].clone()
}

fn holding(messages: usize) -> Playback {
    let mut playback = Playback::new(vhost(""), Clock::default());
    for _ in 0..messages {
        playback.publish(Rc::new(Message::new("", "q"))).unwrap();
    }
    settle(&mut playback);
    playback
}

fn settle(playback: &mut Playback) {
    assert!((0..2000).any(|_| (playback.tick(250.0), playback.is_at_rest()).1));
}

fn held(playback: &Playback, queue: &str) -> usize {
    playback.shown().queue(queue).unwrap().held.len()
}

#[test]
fn it_is_set_in_inspect_and_turning_it_off_says_what_is_lost() {
    let mut editor = open(&format!("exchange dlx fanout\n{QUEUE}"), [source("q", None)]);
    select(&mut editor, Kind::Queue, "q");
    set(&mut editor, "At least once", true);
    send(&mut editor, 2);
    play(&mut editor, 5);
    assert_eq!((counts(&editor, "q"), held(editor.playback(), "q")), ((0, 0), 2));
    assert_eq!(logged(editor.playback(), "Held in q"), 2);
    assert_eq!(logged(editor.playback(), "ropped"), 0);
    set(&mut editor, "At least once", false);
    assert!(notice(&editor).contains("q lost 2 messages"), "{}", notice(&editor));
    editor.send(hoplab::player::SimulationMsg::SendFrom("source".into(), 1));
    play(&mut editor, 5);
    assert_eq!(held(editor.playback(), "q"), 0);
}

#[test]
fn the_clock_rests_until_there_is_a_route_and_a_backlog_then_leaves_whole_and_in_order() {
    let mut playback = holding(5000);
    assert_eq!((held(&playback, "q"), playback.held()), (5000, 5000));
    assert!(!playback.is_moving());
    playback.sync(vhost(ROUTE));
    assert_eq!(playback.broker().next_deadline(), Some(180_000));
    playback.skip();
    settle(&mut playback);
    assert_eq!(held(&playback, "q"), 0);
    let dead = &playback.shown().queue("dead").unwrap().ready;
    assert!(dead.iter().map(|copy| copy.envelope.id).eq(1..=5000));
}

#[test]
fn renaming_the_queue_keeps_what_it_holds() {
    let mut playback = holding(3);
    let mut renamed = (*vhost("")).clone();
    renamed.rename(&Kind::Queue.named(&"q".into()), &"r".into());
    playback.sync(Rc::new(renamed));
    settle(&mut playback);
    assert_eq!((held(&playback, "r"), playback.take_loss()), (3, None));
}

#[test]
fn any_wait_for_a_route_takes_little_work() {
    let mut broker = vhost("").provision().broker;
    broker.apply(Command::Publish(Rc::new(Message::new("", "q"))));
    broker.apply(Command::Purge("dead".into()));
    assert_eq!(broker.apply(Command::Advance(u64::MAX)).events, []);
    assert_eq!(broker.queue("q").unwrap().held.copies().len(), 1);
}

#[test]
fn later_steps_and_findings_say_held_exactly_where_the_broker_holds() {
    let ends = ["", "exchange dlx fanout", "exchange dlx fanout\nbind dlx -> q"];
    for (end, strategy) in ends.into_iter().flat_map(|end| [(end, STRATEGY), (end, "")]) {
        let document = read_document(&format!("{QUEUE} {strategy}\n{end}")).unwrap();
        let mut broker = document.vhosts[0].provision().broker;
        let message = Rc::new(Message::new("", "q"));
        let (envelope, route) = (Envelope::new(0, message.clone()), broker.preview(&message));
        let onward = Onward::of(
            &broker,
            &Default::default(),
            &envelope.into(),
            &route.unwrap(),
            Onward::FOR_REPORT,
        );
        let findings = hoplab::analysis::check(&document.vhosts[0]);
        broker.apply(Command::Publish(message));
        let is_held = broker.queue("q").unwrap().held.copies().len() == 1;
        assert_eq!(is_held, !strategy.is_empty());
        let step = onward.steps[0].sentence();
        assert_eq!(step.contains("is held"), is_held, "{step}");
        assert_eq!(findings.iter().any(|it| it.message.contains("are held")), is_held, "{end}");
    }
}

#[test]
fn a_strategy_that_has_no_effect_is_pointed_out() {
    let document = read_document(&format!("{QUEUE} x-dead-letter-strategy=at-least-once")).unwrap();
    let says_so = |vhost: &Rc<Vhost>| {
        hoplab::analysis::check(vhost).iter().any(|it| it.message.contains("at most once"))
    };
    assert!(says_so(&document.vhosts[0]));
    assert!(!says_so(&vhost(ROUTE)));
}

#[test]
fn a_delayed_exchange_gets_a_copy_at_each_try() {
    let exchange = "exchange dlx x-delayed-message x-delayed-type=fanout";
    let text = format!("{exchange}\nqueue dead\n{QUEUE} {STRATEGY}\n{ROUTE}");
    let mut broker = read_document(&text).unwrap().vhosts[0].provision().broker;
    let mut message = Message::new("", "q");
    message.headers.insert("x-delay", 1000);
    broker.apply(Command::Publish(Rc::new(message)));
    broker.apply(Command::Advance(200_000));
    assert_eq!(broker.queue("dead").unwrap().ready.len(), 2);
    assert_eq!(broker.queue("q").unwrap().held.copies().len(), 1);
}
