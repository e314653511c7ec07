//! Shovels and federation links: read from files, run, explained and edited. The broker's rules are
//! in `conformance/cases/shovels.jsonl`.

use crate::support::user::{self, User};
use crate::support::{self, EXCHANGES, QUEUES, for_seeds, manual, pick, vhost};
use hoplab::analysis::{Severity, check};
use hoplab::broker::{Command, Envelope, EventKind};
use hoplab::document::{Client, Document, Role};
use hoplab::editor::{Editor, Tab};
use hoplab::export::{Format, narrowed};
use hoplab::form::{Content, Row};
use hoplab::formats::{definitions, import, read_document, reports, text};
use hoplab::onward::{Onward, Step};
use hoplab::player::{Model, SimulationMsg};
use hoplab::scene::Item;
use hoplab::topology::{Kind, Link, Message, NodeId, Set, Value};
use serde_json::{Value as Json, json};
use std::rc::Rc;

fn parameter(component: &str, name: &str, value: Json) -> Json {
    json!({"vhost": "/", "component": component, "name": name, "value": value})
}

fn file(parameters: Json) -> String {
    let (vhosts, queues) =
        (json!([{"name": "/"}, {"name": "a/b"}]), json!([{"vhost": "/", "name": "q"}]));
    json!({"vhosts": vhosts, "queues": queues, "parameters": parameters}).to_string()
}

/// The lines of the text form that declare links, each after its vhost's name.
fn links(document: &Document) -> Vec<String> {
    let mut lines = Vec::new();
    for vhost in &document.vhosts {
        let text = text::write(&document.only(vhost));
        let own = text.lines().filter(|it| it.starts_with("shovel") || it.starts_with("upstream"));
        lines.extend(own.map(|line| format!("{}: {line}", vhost.name)));
    }
    lines
}

fn read_shovel(value: Json) -> Vec<String> {
    links(&read_document(&file(json!([parameter("shovel", "s", value)]))).unwrap())
}

fn route(text: &str, exchange: &str, key: &str) -> Json {
    let envelope = Rc::new(Envelope::new(0, Rc::new(Message::new(exchange, key))));
    json!(Value::from(reports::route(&vhost(text).provision(), &envelope)))
}

fn told(text: &str, exchange: &str, key: &str) -> Vec<String> {
    let (broker, message) = (vhost(text).provision().broker, Rc::new(Message::new(exchange, key)));
    let route = broker.preview(&message).unwrap();
    let onward =
        Onward::of(&broker, &vhost(text), &Rc::new(Envelope::new(0, message)), &route, 20_000);
    onward.steps.iter().map(Step::sentence).collect()
}

fn ready(editor: &Editor, queue: &str) -> usize {
    editor.playback().broker().queue(queue).unwrap().ready.len()
}

fn choose(editor: &mut Editor, label: &str, choice: &str) {
    let fields = user::fields(editor.sections(Tab::Inspect));
    let field = fields.iter().find(|it| it.label == label).expect(label);
    let hoplab::form::Control::Choice(choices) = &field.control else { panic!("no menu") };
    editor.set_field(field, &*choices.iter().find(|it| it.1 == choice).expect(choice).0);
}

#[test]
fn of_an_address_only_the_verdict_is_kept() {
    let (here, away) = (
        "/: shovel s src-queue=q dest-queue=r",
        "/: shovel s src-queue=q dest-elsewhere=true dest-queue=r",
    );
    let across = [
        "/: shovel s src-queue=q dest-queue=r dest-vhost=a/b",
        "a/b: shovel s src-queue=q src-vhost=/ dest-queue=r",
    ];
    for (uri, expected) in [
        (json!("amqp://"), &[here][..]),
        (json!("amqp:///%2f"), &[here]),
        (json!("amqps://u:p@LOCALHOST:5671?heartbeat=5"), &[here]),
        (json!(["amqp://u:p@[::1]", "amqp://far.invalid"]), &[here]),
        (json!("amqp://u:p@127.0.0.1/a%2Fb?heartbeat=5"), &across),
        (json!("amqp://localhost:5673"), &[away]),
        (json!("amqp://far.invalid/a%2Fb"), &[away]),
        (json!("amqp://localhost/p@far.invalid"), &[away]),
        (json!("localhost"), &[away]),
        (json!(5), &[away]),
    ] {
        let value =
            json!({"src-uri": "amqp://", "src-queue": "q", "dest-uri": uri, "dest-queue": "r"});
        assert_eq!(read_shovel(value), expected, "{uri}");
    }
}

#[test]
fn older_names_and_amqp_10_addresses_are_read() {
    let old =
        json!({"src-uri": "amqp://", "src-queue": "q", "dest-uri": "amqp://", "prefetch-count": 5});
    assert_eq!(read_shovel(old), ["/: shovel s src-prefetch-count=5 src-queue=q"]);
    let new = json!({"src-uri": "amqp://", "src-address": "/queues/q", "dest-uri": "amqp://", "dest-address": "/exchanges/x/k"});
    assert_eq!(read_shovel(new), ["/: shovel s src-queue=q dest-exchange=x dest-exchange-key=k"]);
}

#[test]
fn the_export_of_one_vhost_has_its_shovels_at_home() {
    let value = json!({"src-uri": "amqp:///shop", "src-queue": "q", "dest-uri": "amqp:///other", "dest-queue": "q"});
    let file = json!({"queues": [{"name": "q"}], "parameters": [{"component": "shovel", "name": "s", "value": value}]});
    assert_eq!(
        links(&read_document(&file.to_string()).unwrap()),
        ["/: shovel s src-queue=q dest-queue=q dest-vhost=other"]
    );
}

#[test]
fn no_address_or_user_gets_any_further() {
    let far = "amqps://SECRET:SECRET@SECRET.invalid:4711/SECRET?keyfile=SECRET";
    let near = "amqp://SECRET:SECRET/SECRET@[::1]/?password=SECRET";
    let source = file(json!([
        parameter(
            "shovel",
            "out",
            json!({"src-uri": near, "src-queue": "q", "dest-uri": [far, far], "dest-queue": "r",
            "dest-publish-properties": {"user_id": "SECRET", "priority": 1}, "internal_owner": {"name": "SECRET"}, "other": far})
        ),
        parameter(
            "shovel",
            "in",
            json!({"src-uri": far, "src-address": far, "dest-uri": near, "dest-queue": "q"})
        ),
        parameter(
            "shovel",
            "odd",
            json!({"src-uri": near, "src-queue": "q", "dest-uri": far, "ack-mode": far, "reconnect-delay": [far]})
        ),
        parameter("shovel", "broken", json!(far)),
        parameter(
            "federation-upstream",
            "up",
            json!({"uri": far, "exchange": "x", "consumer-tag": "SECRET"})
        ),
        parameter("federation-upstream-set", "set", json!([{"upstream": "up", "uri": far}])),
    ]));
    let opened = import(&source).unwrap();
    let document = &opened.document;
    assert_eq!(links(document).len(), 5);
    let mut editor = user::open("");
    editor.open_file("definitions.json", &source).unwrap();
    editor.publish_and_wait(Message::new("", "q"));
    // All that is stored or shared is written from the document.
    let mut outputs = vec![format!("{opened:?}"), definitions::write(document).to_string()];
    outputs.extend(editor.playback().log.newest_first().map(|it| it.text().to_string()));
    for (format, ..) in Format::ALL {
        let view = editor.player().view();
        outputs.push(support::exported(format.write(document, &document.vhosts[0], &view)));
    }
    for output in outputs {
        assert!(!["SECRET", "4711", "[::1]"].iter().any(|it| output.contains(it)), "{output}");
    }
    let typed = read_document(&format!("shovel s src-queue=q src-uri=\"{far}\"")).unwrap_err();
    let saved = json!({"hoplab": {"clients": [{"kind": "shovel", "name": "s", "settings": {"src-uri": far}}]}});
    for error in [typed.to_string(), read_document(&saved.to_string()).unwrap_err().to_string()] {
        assert!(error.contains("src-uri") && !error.contains("SECRET"), "{error}");
    }
}

#[test]
fn an_export_of_definitions_has_no_links_and_says_so() {
    let document = read_document("shovel s src-queue=a dest-queue=b\nupstream hq").unwrap();
    assert!(json!(definitions::write(&document))["parameters"].is_null());
    assert!(definitions::note_on_links(&document).unwrap().contains("does not set up s and hq"));
    assert_eq!(definitions::note_on_links(&Document::default()), None);
}

#[test]
fn policies_say_what_is_federated_with_which_upstream() {
    let text = r#"exchange a topic; exchange a.inner topic internal; exchange b topic; queue c; exchange d topic
        upstream eu sets=["west"]; upstream us
        policy one ^a federation-upstream=us
        policy set ^b federation-upstream-set=west
        policy all ^c federation-upstream-set=all
        policy like ^d federation-upstream-pattern=^u
        policy wins ^d priority=-1 federation-upstream=eu"#;
    let mut editor = user::open(&text.replace("; ", "\n"));
    let drawn = |editor: &Editor| {
        let edges = editor.scene().edges.keys().filter(|edge| edge.from.kind == Kind::Upstream);
        edges.map(|edge| format!("{}>{}", edge.from.name, edge.to.name)).collect::<Vec<_>>()
    };
    assert_eq!(drawn(&editor), ["eu>b", "eu>c", "us>a", "us>d", "us>c"]);
    editor.rename(&NodeId::new(Kind::Upstream, "us"), "uk");
    assert_eq!(drawn(&editor), ["eu>b", "eu>c", "uk>a", "uk>d", "uk>c"]);
}

#[test]
fn the_manuals_example_runs_and_is_told_to_its_end() {
    let text = &manual::examples("docs/shovels.md", "hoplab")[0];
    let mut editor = user::open(text);
    let id = editor.publish(Message::new("orders", "paid.eu"));
    editor.settle();
    assert_eq!(["eu", "audit", "outbox"].map(|queue| ready(&editor, queue)), [0, 1, 0]);
    let moments = &editor.playback().journeys.of(id).unwrap().moments;
    assert_eq!(
        moments.iter().filter(|it| matches!(it.event.what, EventKind::Delivered { .. })).count(),
        3
    );
    assert_eq!(
        told(text, "orders", "paid.eu"),
        [
            "The shovel mover takes it from eu, in turn with any consumers, and it reaches outbox with the key outbox.",
            "The shovel copier copies it from orders, and it reaches audit with the key audit.",
            "The shovel export takes it from outbox, in turn with any consumers, and it leaves for orders elsewhere.",
        ]
    );
    let answer = route(text, "orders", "paid.eu");
    assert_eq!((&answer["queues"], &answer["shovels"]), (&json!(["eu"]), &json!(["copier"])));
    let row = |it: &Json| {
        json!([
            it["from"],
            it["cause"],
            it["shovel"],
            it["routing_key"],
            it["queues"],
            it["leaves"]
        ])
    };
    assert_eq!(
        json!(answer["then"].as_array().unwrap().iter().map(row).collect::<Vec<_>>()),
        json!([
            ["eu", "shovel", "mover", "outbox", ["outbox"], null],
            ["orders", "shovel", "copier", "audit", ["audit"], null],
            ["outbox", "shovel", "export", "outbox", [], true],
        ])
    );
    let findings = check(&vhost(text));
    assert!(findings.iter().all(|it| it.severity == Severity::Note), "{findings:?}");
}

#[test]
fn why_not_here_and_the_feeds_follow_links() {
    let text = "exchange in direct\nexchange out direct\nqueue a\nqueue b\nqueue c\nbind in -> a k
        bind out -> b k\nbind out -> c other\nshovel s src-queue=a dest-exchange=out
        shovel t src-queue=far src-elsewhere=true dest-queue=b\nshovel u src-queue=b dest-elsewhere=true dest-queue=far
        upstream hq\npolicy p ^out federation-upstream=hq\nstomp web\nsubscribe web /amq/queue/b";
    let built = vhost(text).provision();
    let answer = |key, queue: &str| {
        let envelope = Rc::new(Envelope::new(0, Rc::new(Message::new("in", key))));
        let route = built.broker.preview(&envelope.message).unwrap();
        let onward =
            Onward::of(&built.broker, &vhost(text), &envelope, &route, Onward::FOR_PREVIEW);
        let direct = built.ask(&envelope).why_not(&queue.into());
        let detour =
            onward.detour(&built.broker, &vhost(text), built.ask(&envelope), &direct).unwrap();
        onward.tell(&detour, &direct, &envelope.exchange).remove(0)
    };
    assert_eq!(answer("k", "b"), "It does reach b, by the shovel s.");
    assert!(answer("k", "c").contains("as s publishes it"), "{}", answer("k", "c"));
    assert!(answer("x", "b").starts_with("b gets messages by way of a"));

    let mut editor = user::open(text);
    editor.select([Item::Node(NodeId::new(Kind::Queue, "b"))]);
    editor.press(Tab::Inspect, "Why not here?");
    let text = |row| if let Row::Content(Content::Text(text)) = row { Some(text) } else { None };
    let said =
        user::rows(editor.sections(Tab::Why)).filter_map(text).collect::<Vec<_>>().join("\n");
    for line in [
        "The shovel s brings messages from a, through out if their own keys match.",
        "The shovel t brings messages from far elsewhere.",
        "Federation brings messages from hq to out.",
        "The shovel u takes its messages to far elsewhere.",
        "It is consumed by web.",
    ] {
        assert!(said.contains(line), "{line} is not in:\n{said}");
    }
}

#[test]
fn what_is_not_simulated_is_a_caveat_of_the_answer_that_meets_it() {
    for link in [
        "shovel s src-queue=q dest-queue=r src-delete-after=queue-length",
        "shovel s src-queue=q src-elsewhere=true dest-queue=r dest-elsewhere=true",
        "upstream u vhost=/ queue=q",
    ] {
        let text = format!("queue q\nqueue other\n{link}");
        assert_eq!(route(&text, "", "q")["caveats"][0]["code"], "not-simulated", "{link}");
        assert!(route(&text, "", "other")["caveats"].is_null());
    }
}

#[test]
fn a_loop_is_stopped_with_nothing_lost() {
    let text = "queue q\nshovel round src-queue=q";
    assert!(told(text, "", "q")[0].ends_with("goes round without end."));
    let mut editor = user::open(text);
    editor.publish(Message::new("", "q"));
    assert!(editor.playback().clock.is_paused());
    assert!(editor.notice().unwrap().text.contains("The shovel round moved too much"));
    assert_eq!(ready(&editor, "q"), 1);
    assert!(editor.playback().has_cut_off_clients());
    assert!(editor.playback().broker().work() < 2 * hoplab::playback::WORK_LIMITS.instant);
}

#[test]
fn a_shovel_waits_for_its_exchange_and_starts_with_the_broker() {
    let mut editor = user::open("queue q\nqueue r\nshovel s src-queue=q dest-exchange=gone");
    editor.publish(Message::new("", "q"));
    assert_eq!(ready(&editor, "q"), 1);
    assert!(editor.playback().trouble("s").unwrap().contains("gone"));
    editor.select([Item::Node(NodeId::new(Kind::Shovel, "s"))]);
    choose(&mut editor, "Destination", "r (queue)");
    assert_eq!((ready(&editor, "q"), ready(&editor, "r")), (0, 1));
    editor.send(SimulationMsg::Restart);
    editor.publish(Message::new("", "q"));
    assert_eq!((ready(&editor, "q"), editor.playback().trouble("s")), (0, None));
    choose(&mut editor, "Destination", "Elsewhere");
    assert_eq!(
        links(editor.document()),
        ["/: shovel s src-queue=q dest-elsewhere=true dest-queue=r"]
    );
}

#[test]
fn a_shovel_is_added_from_a_queue_and_follows_edits() {
    let mut editor = user::open("queue q");
    editor.publish(Message::new("", "q"));
    editor.select([Item::Node(NodeId::new(Kind::Queue, "q"))]);
    editor.press(Tab::Inspect, "Add a shovel");
    assert_eq!(ready(&editor, "q.moved"), 1);
    editor.rename(&NodeId::new(Kind::Queue, "q.moved"), "r");
    assert_eq!(links(editor.document()), ["/: shovel q.shovel src-queue=q dest-queue=r"]);
    assert_eq!(ready(&editor, "r"), 1);

    // Without a destination it must not fall back on each message's own, which is a loop.
    editor.select([Item::Node(NodeId::new(Kind::Queue, "r"))]);
    editor.key("Delete");
    editor.publish(Message::new("", "q"));
    assert_eq!((ready(&editor, "q"), editor.playback().clock.is_paused()), (1, false));
    editor.undo();
    assert_eq!((ready(&editor, "q"), ready(&editor, "r")), (0, 1));
}

#[test]
fn a_focus_keeps_the_way_through_a_shovel() {
    let text = "exchange x fanout\nqueue a\nqueue b\nqueue other\nupstream hq\npolicy p ^x federation-upstream=hq
        shovel s src-exchange=x dest-queue=a\nshovel t src-queue=a dest-queue=b\nshovel u src-queue=other dest-elsewhere=true";
    let document = read_document(text).unwrap();
    let part = narrowed(&document, &document.vhosts[0], &[NodeId::new(Kind::Queue, "b")], None);
    let names: Vec<_> = part.vhosts[0].nodes().map(|node| node.name.to_string()).collect();
    assert_eq!(names, ["x", "a", "b", "hq", "s", "t"]);
    let editor = Editor::with_document(part);
    assert_eq!(editor.scene().edges.keys().filter(|edge| edge.link == Link::Consume).count(), 2);
}

#[test]
fn the_later_steps_foresee_every_queue_that_a_shovel_fills() {
    for_seeds(300, |rng| {
        let mut vhost = support::topology(rng);
        for name in ["s", "t"] {
            vhost.clients.push(Client::new(name, Role::Shovel(support::shovel(rng))));
        }
        let mut broker = vhost.provision().broker;
        broker.set_work_limits(hoplab::broker::WorkLimits { instant: 500, command: 500 });
        let message = Rc::new(match rng.bool() {
            true => Message::new("", pick(rng, &QUEUES)),
            false => Message { exchange: pick(rng, &EXCHANGES).into(), ..support::message(rng) },
        });
        let route = broker.preview(&message).unwrap();
        let envelope = Rc::new(Envelope::new(0, message.clone()));
        let onward = Onward::of(&broker, &vhost, &envelope, &route, Onward::FOR_REPORT);
        let mut foreseen: Set<_> = route.queues.iter().cloned().collect();
        foreseen.extend(onward.steps.iter().flat_map(|step| step.queues.clone()));
        for event in broker.apply(Command::Publish(message)).events {
            if let EventKind::Enqueued { queue, .. } = event.what {
                assert!(foreseen.contains(&queue), "{queue} is not in {foreseen:?}");
            }
        }
    });
}

#[test]
fn what_reads_a_stream_says_that_it_is_not_simulated_and_is_counted_by_its_kind() {
    let text =
        "queue s x-queue-type=stream\nshovel mover src-queue=s dest-queue=q\nconsumer reader s";
    let editor = user::open(text);
    for node in [Kind::Shovel.named(&"mover".into()), Kind::Consumer.named(&"reader".into())] {
        assert_eq!(editor.scene().nodes[&node].caption, "not simulated");
    }
    assert!(editor.document().inventory().ends_with("1 client, 1 shovel"));
}
