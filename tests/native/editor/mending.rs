//! Finding a fault in someone's definitions, mending it, and adding a retry loop.

use crate::support::user::{self, User, buttons};
use hoplab::analysis::{Code, Finding, Subject};
use hoplab::document::{Change, Mend};
use hoplab::editor::canvas::Gesture;
use hoplab::editor::{Action, DocumentMsg, Editor, InspectorMsg, Msg, PanelMsg, ProblemsMsg};
use hoplab::editor::{Source, Tab, example};
use hoplab::form::Section;
use hoplab::formats::import_file;
use hoplab::player::{DiagramMsg, Model};
use hoplab::scene::Item;
use hoplab::topology::{Kind, Message, NodeId, Queue};

const SLIP: &str = "exchange orders topic\nqueue billingg\nbind orders -> billing order.#";

fn queue(name: &str) -> NodeId {
    NodeId::new(Kind::Queue, name)
}

fn open(text: &str) -> Editor {
    let mut editor = user::open(text);
    editor.analyse();
    editor
}

fn offers(sections: Vec<Section<Msg>>, label: &str) -> bool {
    buttons(sections).iter().any(|it| it.label == label)
}

#[track_caller]
fn press(editor: &mut Editor, tab: Tab, label: &str) {
    editor.press(tab, label);
    editor.analyse();
}

fn is_in_view(editor: &Editor, id: &NodeId) -> bool {
    editor.viewport().visible().inset(1.0).contains_rect(editor.scene().nodes[id].area)
}

/// `SLIP` among too much to read at once.
fn crowded() -> String {
    let pair = |at| format!("\nexchange x{at} fanout\nqueue q{at}\nbind x{at} -> q{at}");
    SLIP.to_string() + &(0..120).map(pair).collect::<String>()
}

#[test]
fn each_missing_thing_is_mended_by_one_press_and_unmended_by_one_undo() {
    let bound = "exchange strays fanout\nqueue lost\nbind strays -> lost\n";
    for (text, label) in [
        (SLIP.into(), "Use billingg"),
        (SLIP.into(), "Rename it to billing"),
        (SLIP.into(), "Declare the queue"),
        (SLIP.into(), "Remove the binding"),
        ("queue a\nbind nowhere -> a k".into(), "Declare the exchange"),
        (format!("{bound}queue a x-dead-letter-exchange=stray"), "Use strays"),
        (format!("{bound}exchange a topic alternate-exchange=stray"), "Use strays"),
        (format!("{bound}consumer finder lots"), "Use lost"),
    ] {
        let errors = |editor: &Editor| {
            let findings = hoplab::analysis::check(editor.vhost());
            findings.iter().filter(|it| !it.missing().is_empty()).count()
        };
        let mut editor = open(&text);
        let before = editor.document().clone();
        assert_eq!(errors(&editor), 1, "{text}");
        editor.send(PanelMsg::Show(Tab::Problems));
        press(&mut editor, Tab::Problems, label);
        assert_eq!((errors(&editor), editor.tab()), (0, Tab::Problems), "{label}");
        editor.undo();
        assert_eq!(*editor.document(), before, "{label}");
    }
}

#[test]
fn a_queue_that_is_bound_is_neither_renamed_nor_moved_for_a_slip() {
    let mut editor = open(&format!("{SLIP}\nbind orders -> billingg paid"));
    assert!(!offers(editor.sections(Tab::Problems), "Rename it to billing"));
    let area = editor.scene().nodes[&queue("billingg")].area;
    press(&mut editor, Tab::Problems, "Use billingg");
    assert_eq!(editor.scene().nodes[&queue("billingg")].area, area);
}

#[test]
fn why_not_names_the_binding_that_misses_a_queue_by_a_letter() {
    let mut editor = open(SLIP);
    editor.send(Msg::go_to(Item::Node(queue("billingg"))));
    assert!(offers(editor.sections(Tab::Inspect), "Use billingg"));
    press(&mut editor, Tab::Inspect, "Why not here?");
    assert!(!offers(editor.sections(Tab::Why), "Bind it to orders"));
    press(&mut editor, Tab::Why, "Use billingg");
    assert!(editor.sections(Tab::Why)[0].title.ends_with("reaches billingg"));
}

#[test]
fn what_is_shown_or_renamed_is_in_view_and_under_no_notice() {
    let mut editor = open("");
    editor.open_file("shop.hoplab", &crowded()).unwrap();
    editor.analyse();
    assert_eq!(editor.offers()[0], Action::Problems);
    editor.send(Msg::go_to(Item::Node(queue("billingg"))));
    assert!(editor.notice().is_none());
    press(&mut editor, Tab::Problems, "Show");
    assert!(is_in_view(&editor, &queue("billing")));
    assert!(is_in_view(&editor, &NodeId::new(Kind::Exchange, "orders")));
    editor.send(Msg::go_to(Item::Node(queue("billingg"))));
    editor.rename(&queue("billingg"), "billing");
    assert!(is_in_view(&editor, &queue("billing")));
}

#[test]
fn a_retry_loop_is_one_step_takes_no_name_in_use_and_is_all_in_view() {
    let mut editor = open(&(crowded() + "\nqueue q7.wait"));
    let before = editor.document().clone();
    editor.send(Msg::go_to(Item::Node(queue("q7"))));
    press(&mut editor, Tab::Inspect, "Add a retry loop");
    press(&mut editor, Tab::Inspect, "Build it");
    let shown: Vec<_> = editor.scene().nodes.keys().map(|id| &*id.name).collect();
    assert_eq!(
        shown,
        ["x7", "q7.retry", "q7.again", "q7", "q7.wait-2", "q7.parked", "q7.worker", ""]
    );
    assert!(editor.scene().nodes.keys().all(|id| is_in_view(&editor, id)));
    assert_eq!(editor.problems().count(), 1, "the slip alone");
    assert!(!offers(editor.sections(Tab::Inspect), "Add a retry loop"));
    editor.undo();
    assert_eq!(*editor.document(), before);
}

#[test]
fn a_retry_loop_that_the_broker_would_refuse_changes_nothing() {
    let long = "q".repeat(250);
    for (name, settings) in [(&*long, ""), ("log", "x-queue-type=stream")] {
        let mut editor = open(&format!("queue {name} {settings}"));
        let before = editor.document().clone();
        assert!(editor.try_send(InspectorMsg::AddRetryLoop(name.into())).is_err(), "{name}");
        assert_eq!(*editor.document(), before);
    }
}

#[test]
fn arrows_do_not_aim_dead_letters_at_their_own_queue() {
    let mut editor = open("queue upper\nqueue lower");
    editor.select([Item::Node(queue("lower"))]);
    editor.key("d");
    editor.key("ArrowUp");
    let Gesture::Wiring { wire, .. } = editor.canvas().gesture() else { panic!("no wire") };
    assert_eq!(wire.target, Some(queue("upper")));
}

#[test]
fn a_link_into_a_large_diagram_opens_on_the_way_that_its_message_takes() {
    let mut editor = open("");
    let link = Source::Address {
        fragment: "link".into(),
        message: Some(Message::new("x7", "k")),
        focus: None,
    };
    editor.send(DocumentMsg::Open(crowded().into(), link));
    assert!(editor.viewport().is_legible() && is_in_view(&editor, &queue("q7")));
    assert_eq!((editor.tab(), &*editor.player().draft().routing_key), (Tab::Why, "k"));
    editor.send(DiagramMsg::Unfocus);
    assert_eq!(editor.workspace().visiting(), Some("link"), "looking around is no edit");
}

#[test]
fn a_long_list_of_notes_starts_folded() {
    for (exchanges, is_folded) in [(3, false), (30, true)] {
        let lines =
            (0..exchanges).map(|at| format!("exchange x{at} x-plugin-{at}\nbind x{at} -> q key\n"));
        let mut editor = Editor::with_document(example());
        editor.load(&format!("queue q\n{}", lines.collect::<String>())).unwrap();
        editor.analyse();
        assert_eq!(
            (editor.problems().count(), editor.sections(Tab::Problems)[1].folded),
            (0, is_folded)
        );
    }
}

#[test]
fn findings_with_one_cause_are_one_card_and_one_press() {
    let lines = (0..3).map(|at| format!("queue q{at} x-mesage-ttl=5\n"));
    let mut editor = open(&lines.collect::<String>());
    let before = editor.document().clone();
    assert_eq!((editor.problems().count(), editor.sections(Tab::Problems)[0].rows.len()), (1, 1));
    assert!(editor.problems().badge(&queue("q2")).is_some());
    press(&mut editor, Tab::Problems, "Write x-message-ttl (3 places)");
    assert_eq!(editor.problems().count(), 0);
    assert_eq!(editor.offers(), [Action::Undo]);

    editor.undo();
    assert_eq!(*editor.document(), before);
    editor.analyse();
    press(&mut editor, Tab::Problems, "List all 3");
    assert_eq!(editor.sections(Tab::Problems)[0].rows.len(), 3);
    press(&mut editor, Tab::Problems, "Write x-message-ttl");
    assert_eq!(editor.sections(Tab::Problems)[0].rows.len(), 2);
}

#[test]
fn a_mend_that_an_edit_may_have_overtaken_is_not_offered() {
    let mut editor = open("queue q x-mesage-ttl=5");
    editor.rename(&queue("q"), "p");
    assert!(!offers(editor.sections(Tab::Problems), "Write x-message-ttl"));
    editor.analyse();
    assert!(offers(editor.sections(Tab::Problems), "Write x-message-ttl"));
}

#[test]
fn nothing_in_use_is_renamed_and_nothing_is_declared_on_a_guess() {
    for (text, label) in [
        (format!("exported-by 4.2.5\n{SLIP}"), "Rename it to billing"),
        (format!("exported-by 4.2.5\n{SLIP}"), "Declare the queue"),
        (format!("{SLIP}\nconsumer clerk billingg"), "Rename it to billing"),
        ("queue q\nbind amq.topics -> q k".into(), "Declare the exchange"),
        ("queue q\nbind amq.topics -> q k".into(), "Rename it to amq.topics"),
    ] {
        let editor = open(&text);
        assert!(offers(editor.sections(Tab::Problems), "Remove the binding"), "{text}");
        assert!(!offers(editor.sections(Tab::Problems), label), "{text}");
    }
}

#[test]
fn a_finding_of_the_import_stays_until_it_is_mended_or_overtaken() {
    let mut editor = open("");
    editor.load("queue jobs\nvhost other\nqueue q").unwrap();
    let mut quorum = Queue::new("jobs");
    quorum.arguments.insert("x-queue-type", "quorum");
    let mend = Mend { label: "Mend it".into(), changes: vec![Change::PutQueue(quorum.into())] };
    let finding =
        Finding::new(Code::ImportDiffers, Subject::Node(queue("jobs")), "Differs.".into());
    editor.send(ProblemsMsg::AwaitImported);
    editor.send(ProblemsMsg::KeepImported(
        editor.workspace().slot(),
        vec![("/".into(), Finding { mends: vec![mend], ..finding })],
    ));
    let count = |editor: &mut Editor| {
        editor.analyse();
        editor.problems().count()
    };
    assert_eq!(count(&mut editor), 1);
    editor.send(DocumentMsg::ShowVhost(Some("other".into())));
    assert_eq!(count(&mut editor), 0);
    editor.send(DocumentMsg::ShowVhost(Some("/".into())));
    assert_eq!(count(&mut editor), 1);

    press(&mut editor, Tab::Problems, "Mend it");
    assert_eq!(count(&mut editor), 0);
    editor.undo();
    assert_eq!(count(&mut editor), 1);
    editor.load("queue jobs").unwrap();
    assert_eq!(count(&mut editor), 0, "it is another document's");
    editor.send(Action::Back);
    assert_eq!(count(&mut editor), 1);
    editor.rename(&queue("jobs"), "work");
    assert_eq!(count(&mut editor), 0);
}

#[test]
fn opening_a_file_says_what_a_broker_would_make_of_it() {
    let source = include_str!("../../formats/definitions/hand-written.json");
    assert_eq!(import_file(source).unwrap().imports, Some(false), "a broker refuses it");
    let verdict = hoplab::formats::Note::WouldBeRefused;
    let mut editor = open("");
    editor.open_file("definitions.json", source).unwrap();
    assert!(
        crate::support::user::notes(editor.sections(Tab::Overview)).contains(&verdict.to_string())
    );
}
