//! Finding a fault in someone's definitions, mending it, and adding a retry loop.

use hoplab::analysis::{Code, Finding, Subject};
use hoplab::document::{Change, Mend};
use hoplab::editor::form::{Button, Row, Section};
use hoplab::editor::{Editor, Gesture, Item, Tab, actions};
use hoplab::formats::read_document;
use hoplab::topology::{Kind, Message, NodeId, Queue};

const SLIP: &str = "exchange orders topic\nqueue billingg\nbind orders -> billing order.#";

fn queue(name: &str) -> NodeId {
    NodeId::new(Kind::Queue, name)
}

fn open(text: &str) -> Editor {
    let mut editor = Editor::new(read_document(text).unwrap());
    while editor.analyse() {}
    editor
}

fn buttons(sections: Vec<Section>) -> Vec<Button> {
    let of_row = |row| match row {
        Row::Buttons(all) => all,
        Row::Card(it) => it.buttons,
        _ => Vec::new(),
    };
    sections.into_iter().flat_map(|it| it.rows).flat_map(of_row).collect()
}

fn offers(sections: Vec<Section>, label: &str) -> bool {
    buttons(sections).iter().any(|it| it.label == label)
}

fn press(editor: &mut Editor, panel: fn(&Editor) -> Vec<Section>, label: &str) {
    (buttons(panel(editor)).into_iter().find(|it| it.label == label).expect(label).deed)(editor);
    while editor.analyse() {}
}

fn is_in_view(editor: &Editor, id: &NodeId) -> bool {
    editor.viewport.visible().inset(1.0).contains_rect(editor.scene().nodes[id].area)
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
        editor.show_tab(Tab::Problems);
        press(&mut editor, Editor::problem_sections, label);
        assert_eq!((errors(&editor), editor.tab), (0, Tab::Problems), "{label}");
        editor.undo();
        assert_eq!(*editor.document(), before, "{label}");
    }
}

#[test]
fn a_queue_that_is_bound_is_neither_renamed_nor_moved_for_a_slip() {
    let mut editor = open(&format!("{SLIP}\nbind orders -> billingg paid"));
    assert!(!offers(editor.problem_sections(), "Rename it to billing"));
    let area = editor.scene().nodes[&queue("billingg")].area;
    press(&mut editor, Editor::problem_sections, "Use billingg");
    assert_eq!(editor.scene().nodes[&queue("billingg")].area, area);
}

#[test]
fn why_not_names_the_binding_that_misses_a_queue_by_a_letter() {
    let mut editor = open(SLIP);
    editor.go_to(Item::Node(queue("billingg")));
    assert!(offers(editor.inspector(), "Use billingg"));
    press(&mut editor, Editor::inspector, "Why not here?");
    assert!(!offers(editor.why(), "Bind it to orders"));
    press(&mut editor, Editor::why, "Use billingg");
    assert!(editor.why()[0].title.ends_with("reaches billingg"));
}

#[test]
fn what_is_shown_or_renamed_is_in_view_and_under_no_notice() {
    let mut editor = open("");
    editor.open_file("shop.hoplab", &crowded()).unwrap();
    while editor.analyse() {}
    let offer = editor.notice.as_ref().and_then(|it| it.offer);
    assert_eq!(offer.map(|it| it.label), Some(actions::PROBLEMS.label));
    editor.go_to(Item::Node(queue("billingg")));
    assert!(editor.notice.is_none());
    press(&mut editor, Editor::problem_sections, "Show");
    assert!(is_in_view(&editor, &queue("billing")));
    assert!(is_in_view(&editor, &NodeId::new(Kind::Exchange, "orders")));
    editor.go_to(Item::Node(queue("billingg")));
    editor.rename(&queue("billingg"), "billing").unwrap();
    assert!(is_in_view(&editor, &queue("billing")));
}

#[test]
fn a_retry_loop_is_one_step_takes_no_name_in_use_and_is_all_in_view() {
    let mut editor = open(&(crowded() + "\nqueue q7.wait"));
    let before = editor.document().clone();
    editor.go_to(Item::Node(queue("q7")));
    press(&mut editor, Editor::inspector, "Add a retry loop");
    let shown: Vec<_> = editor.scene().nodes.keys().map(|id| &*id.name).collect();
    assert_eq!(shown, ["x7", "q7.retry", "q7.again", "q7", "q7.wait-2"]);
    assert!(editor.scene().nodes.keys().all(|id| is_in_view(&editor, id)));
    assert_eq!(editor.problem_count(), 1, "the slip alone");
    assert!(!offers(editor.inspector(), "Add a retry loop"));
    editor.undo();
    assert_eq!(*editor.document(), before);
}

#[test]
fn a_retry_loop_that_the_broker_would_refuse_changes_nothing() {
    let long = "q".repeat(250);
    for (name, settings) in [(&*long, ""), ("log", "x-queue-type=stream")] {
        let mut editor = open(&format!("queue {name} {settings}"));
        let before = editor.document().clone();
        assert!(editor.add_retry_loop(&name.into()).is_err(), "{name}");
        assert_eq!(*editor.document(), before);
    }
}

#[test]
fn arrows_do_not_aim_dead_letters_at_their_own_queue() {
    let mut editor = open("queue upper\nqueue lower");
    editor.select([Item::Node(queue("lower"))]);
    editor.key("d", true);
    editor.key("ArrowUp", true);
    let Gesture::Wiring { wire, .. } = editor.gesture() else { panic!("no wire") };
    assert_eq!(wire.target, Some(queue("upper")));
}

#[test]
fn a_link_into_a_large_diagram_opens_on_the_way_that_its_message_takes() {
    let mut editor = open("");
    editor.visit(&crowded(), Some(Message::new("x7", "k")), "link").unwrap();
    assert!(editor.viewport.is_legible() && is_in_view(&editor, &queue("q7")));
    assert_eq!((editor.tab, &*editor.draft().routing_key), (Tab::Why, "k"));
    editor.unfocus();
    assert_eq!(editor.visiting(), Some("link"), "looking around is no edit");
}

#[test]
fn a_long_list_of_notes_starts_folded() {
    for (exchanges, is_folded) in [(3, false), (30, true)] {
        let lines =
            (0..exchanges).map(|at| format!("exchange x{at} x-plugin-{at}\nbind x{at} -> q key\n"));
        let mut editor = Editor::new(Editor::example());
        editor.load(&format!("queue q\n{}", lines.collect::<String>())).unwrap();
        while editor.analyse() {}
        assert_eq!((editor.problem_count(), editor.problem_sections()[1].folded), (0, is_folded));
    }
}

#[test]
fn findings_with_one_cause_are_one_card_and_one_press() {
    let lines = (0..3).map(|at| format!("queue q{at} x-mesage-ttl=5\n"));
    let mut editor = open(&lines.collect::<String>());
    let before = editor.document().clone();
    assert_eq!((editor.problem_count(), editor.problem_sections()[0].rows.len()), (1, 1));
    assert!(editor.badge(&queue("q2")).is_some());
    press(&mut editor, Editor::problem_sections, "Write x-message-ttl (3 places)");
    assert_eq!(editor.problem_count(), 0);
    assert_eq!(editor.notice.as_ref().unwrap().offer.unwrap().label, actions::UNDO.label);

    editor.undo();
    assert_eq!(*editor.document(), before);
    while editor.analyse() {}
    press(&mut editor, Editor::problem_sections, "List all 3");
    assert_eq!(editor.problem_sections()[0].rows.len(), 3);
    press(&mut editor, Editor::problem_sections, "Write x-message-ttl");
    assert_eq!(editor.problem_sections()[0].rows.len(), 2);
}

#[test]
fn a_mend_that_an_edit_may_have_overtaken_is_not_offered() {
    let mut editor = open("queue q x-mesage-ttl=5");
    editor.rename(&queue("q"), "p").unwrap();
    assert!(!offers(editor.problem_sections(), "Write x-message-ttl"));
    while editor.analyse() {}
    assert!(offers(editor.problem_sections(), "Write x-message-ttl"));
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
        assert!(offers(editor.problem_sections(), "Remove the binding"), "{text}");
        assert!(!offers(editor.problem_sections(), label), "{text}");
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
    editor.keep_import_findings(vec![("/".into(), Finding { mends: vec![mend], ..finding })]);
    let count = |editor: &mut Editor| {
        while editor.analyse() {}
        editor.problem_count()
    };
    assert_eq!(count(&mut editor), 1);
    editor.show_vhost(&"other".into());
    assert_eq!(count(&mut editor), 0);
    editor.show_vhost(&"/".into());
    assert_eq!(count(&mut editor), 1);

    press(&mut editor, Editor::problem_sections, "Mend it");
    assert_eq!(count(&mut editor), 0);
    editor.undo();
    assert_eq!(count(&mut editor), 1);
    editor.load("queue jobs").unwrap();
    assert_eq!(count(&mut editor), 0, "it is another document's");
    editor.undo();
    assert_eq!(count(&mut editor), 1);
    editor.rename(&queue("jobs"), "work").unwrap();
    assert_eq!(count(&mut editor), 0);
}
