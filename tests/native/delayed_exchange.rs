//! The delayed-message exchange. No recorded case holds it: these follow the plugin's source.

use crate::cli::answer;
use crate::support::answers::{has, route, why};
use crate::support::user::{self, User, open};
use crate::support::{self, for_seeds, pick, vhost};
use hoplab::analysis::{self, Code};
use hoplab::broker::{Broker, Command, Envelope, EventKind};
use hoplab::editor::{Action, Edit, Editor, Tab};
use hoplab::onward::Onward;
use hoplab::player::{TraceMsg, WhyMsg};
use hoplab::scene::{Activity, Item};
use hoplab::topology::{Binding, Destination, ExchangeType, Kind, Message, NodeId, Queue, Value};
use serde_json::json;
use std::rc::Rc;

const LATER: &str = "exchange x x-delayed-message x-delayed-type=topic
queue jobs\nqueue mail\nbind x -> jobs job.*\nbind x -> mail mail.#\n";
const SPARE: &str = "exchange x x-delayed-message x-delayed-type=direct alternate-exchange=spare
exchange spare fanout\nqueue jobs\nqueue rest\nbind x -> jobs job.a\nbind spare -> rest";

fn delayed(delay: impl Into<Value>) -> Message {
    let mut message = Message::new("x", "job.a");
    message.headers.insert("x-delay", delay);
    message
}

fn broker_with(document: &str, message: Message) -> Broker {
    let mut broker = vhost(document).provision().broker;
    broker.apply(Command::Publish(Rc::new(message))).into_result().unwrap();
    broker
}

fn ready(broker: &Broker, queue: &str) -> usize {
    broker.queue(queue).unwrap().ready.len()
}

fn status(editor: &Editor) -> String {
    let node = &editor.scene().nodes[&NodeId::new(Kind::Exchange, "x")];
    Activity::of(node, editor.playback()).status
}

#[test]
fn only_a_positive_delay_within_the_timers_range_holds_a_message() {
    let cases = [
        ("1", Some(1)),
        ("4294967295", Some(4_294_967_295)),
        ("\"+250\"", Some(250)),
        ("99.9", Some(99)),
        ("0.5", None),
        ("0", None),
        ("-5", None),
        ("\"-5\"", None),
        ("4294967296", None),
        ("\"99999999999999999999999\"", None),
        ("true", None),
        ("[5]", None),
    ];
    for (typed, wait) in cases {
        let broker = broker_with(LATER, delayed(Value::from_typed(typed)));
        assert_eq!(broker.next_deadline(), wait, "{typed}");
        assert_eq!(ready(&broker, "jobs"), usize::from(wait.is_none()), "{typed}");
    }
    let text = route(LATER, "--key job.a --header x-delay=5s");
    has(&text, &["unknown route", "no whole number"]);
}

#[test]
fn a_message_outlasts_a_restart_and_meets_the_bindings_of_its_due_time() {
    let mut broker = broker_with(LATER, delayed(Value::Int(5000)));
    broker.apply(Command::Restart);
    broker.apply(Command::Advance(4999));
    assert_eq!(ready(&broker, "jobs"), 0);
    let late = Binding::new("x", Destination::Queue("mail".into()), "#");
    broker.apply(Command::Bind(Rc::new(late)));
    broker.apply(Command::Advance(1));
    assert_eq!((ready(&broker, "jobs"), ready(&broker, "mail")), (1, 1));
    let copy = broker.queue("jobs").unwrap().ready.iter().next().unwrap();
    assert_eq!(copy.envelope.headers.get("x-delay"), Some(&Value::Int(-5000)));
}

#[test]
fn a_waiting_message_counts_as_unrouted() {
    let mut broker = broker_with(SPARE, delayed(Value::Int(10)));
    assert_eq!((ready(&broker, "jobs"), ready(&broker, "rest")), (0, 1));
    broker.apply(Command::Advance(10));
    assert_eq!((ready(&broker, "jobs"), ready(&broker, "rest")), (1, 1));
    has(&route(SPARE, "--key job.a --header x-delay=10"), &["Used at once as well"]);

    let mut broker = vhost(LATER).provision().broker;
    let mandatory = Message { mandatory: true, ..delayed(Value::Int(10)) };
    let events = broker.apply(Command::Publish(Rc::new(mandatory))).events;
    assert!(matches!(events.last().unwrap().what, EventKind::Unroutable { returned: true, .. }));
    broker.apply(Command::Advance(10));
    assert_eq!(ready(&broker, "jobs"), 1);
}

#[test]
fn route_has_the_wait_as_a_later_step() {
    // The exchange and the queue share a name, which is no loop.
    let document = "exchange x x-delayed-message x-delayed-type=direct\nqueue parked
queue x x-dead-letter-exchange=x x-dead-letter-routing-key=park\nbind x -> x k\nbind x -> parked park";
    let (_, found) = answer("route - --json --exchange x --key k --header x-delay=5000", document);
    assert_eq!(found["queues"], json!([]));
    let expected = json!([
        {"from": "x", "cause": "delayed", "after_ms": 5000, "exchange": "x", "routing_key": "k", "queues": ["x"]},
        {"from": "x", "cause": "rejected", "exchange": "x", "routing_key": "park", "queues": ["parked"]},
    ]);
    assert_eq!(found["then"], expected);

    let text = route(LATER, "--key job.a --header x-delay=5000");
    has(&text, &["job.a waits 5 s at x\n", "then reaches jobs with the key job.a", "4.2"]);
    assert!(!text.contains("Dropped"), "{text}");
    has(&route(LATER, "--key job.a"), &["job.a reaches jobs\n"]);
}

#[test]
fn why_not_looks_past_the_wait() {
    let ask = |queue| route(LATER, &format!("--key job.a --header x-delay=5000 --why-not {queue}"));
    has(&ask("jobs"), &["It does reach jobs, after 5 s."]);
    has(&ask("mail"), &["breaks between x and mail. That is after its wait at x.", "Try mail"]);
}

#[test]
fn the_later_steps_foresee_what_the_broker_does() {
    for_seeds(300, |rng| {
        let mut topology = support::topology(rng);
        let mut exchanges = Vec::new();
        for old in topology.exchanges.iter() {
            let mut exchange = (**old).clone();
            if rng.bool() {
                exchange.arguments.insert("x-delayed-type", old.kind.as_str());
                exchange.kind = ExchangeType::from("x-delayed-message");
            }
            exchanges.push(exchange);
        }
        topology.exchanges = exchanges.into_iter().collect();
        topology.queues = topology.queues.iter().map(|it| Queue::new(&it.name)).collect();
        let mut broker = Rc::new(topology).provision().broker;
        let mut message = support::message(rng);
        message.expiration = None;
        message.headers.insert("x-delay", Value::Int(pick(rng, &[0, 7, 7, 7])));
        let message = Rc::new(message);
        let Ok(first) = broker.preview(&message) else { return };
        let envelope = Rc::new(Envelope::new(0, message.clone()));
        let steps =
            Onward::of(&broker, &Default::default(), &envelope, &first, Onward::FOR_REPORT).steps;
        let mut foreseen = first.queues;
        foreseen.extend(steps.into_iter().flat_map(|step| step.queues));
        broker.apply(Command::Publish(message));
        broker.apply(Command::Advance(7));
        assert_eq!(broker.next_deadline(), None, "a message waits only once");
        for queue in broker.queues() {
            let copies = foreseen.iter().filter(|it| **it == queue.declared.name).count();
            assert_eq!(queue.ready.len(), copies);
        }
    });
}

#[test]
fn waiting_messages_are_shown_skipped_to_and_explained() {
    let mut editor = open(LATER);
    editor.type_key("job.a");
    editor.press(Tab::Why, "Try x-delay=5000");
    has(&why(&editor), &["Key “job.a” waits 5 s at x\n"]);
    let id = editor.publish(delayed(Value::Int(60_000)));
    for _ in 0..40 {
        editor.tick(50.0);
    }
    assert_eq!((status(&editor), editor.playback().held()), ("1 waiting".into(), 1));
    assert_eq!(editor.playback().skip_target(), Some(60_000));
    // Its edit declares the exchange anew, which loses no message.
    let mut exchange = (*editor.vhost().exchanges[0]).clone();
    exchange.durable = false;
    editor.send(Edit::SetExchange(exchange));
    editor.send(Action::Skip);
    editor.settle();
    assert_eq!((status(&editor), editor.playback().shown().ready("jobs")), (String::new(), 1));
    editor.send(TraceMsg::Follow(id));
    editor.send(WhyMsg::AskWhyNot(Some("mail".into())));
    let phrases =
        ["waits 1 min at x\n", "Key “job.a” reaches jobs\nAfter its wait", "between x and mail"];
    has(&why(&editor), &phrases);
}

#[test]
fn inspect_keeps_the_routing_when_an_exchange_starts_to_delay() {
    let mut editor = open("exchange x topic\nqueue jobs\nbind x -> jobs job.*");
    editor.select([Item::Node(NodeId::new(Kind::Exchange, "x"))]);
    for (kind, argument) in [("x-delayed-message", Some("topic")), ("direct", None)] {
        let fields = user::fields(editor.sections(Tab::Inspect));
        editor.set_field(fields.iter().find(|it| it.label == "Type").unwrap(), kind);
        assert_eq!(editor.vhost().exchanges[0].arguments.text("x-delayed-type"), argument);
    }
}

#[test]
fn its_bindings_are_analysed_as_those_of_the_type_that_routes() {
    let codes = |kind: &str| {
        let text =
            format!("exchange x {kind}\nqueue q\nbind x -> q a.*\nbind x -> q #\nbind x -> q b*");
        let findings = analysis::check(&vhost(&text));
        Vec::from_iter(findings.iter().map(|finding| finding.code))
    };
    let mut delayed = codes("x-delayed-message x-delayed-type=topic");
    assert!(delayed.contains(&Code::BreaksIn43));
    delayed.retain(|code| *code != Code::BreaksIn43);
    assert!(delayed.len() > 1);
    assert_eq!(delayed, codes("topic"));
}
